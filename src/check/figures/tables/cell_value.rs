//! The figures that a cell states. A cell with anything else in it is not read.

use std::sync::LazyLock;

use base::units::{Decimal, Limit, parse_count};
use regex::Regex;
use spec::Scope;

use super::heading::{ColumnHeading, Topic, WORDS, scope_named};
use crate::check::figures::claim::{Bound, Quantity};
use crate::check::figures::value::{Dimension, Precision, TypedValue, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellValue {
    pub typed: TypedValue,
    /// What the cell itself says, as in "at least 4" and "384 per node".
    pub bound: Option<Bound>,
    pub scope: Option<Scope>,
}

const LEADS: [(&str, Bound); 10] = [
    ("up to", Bound::Max),
    ("at most", Bound::Max),
    ("maximum", Bound::Max),
    ("max", Bound::Max),
    ("≤", Bound::Max),
    ("<=", Bound::Max),
    ("at least", Bound::Min),
    ("minimum", Bound::Min),
    ("min", Bound::Min),
    ("≥", Bound::Min),
];

const ABOUT: [&str; 7] = ["~", "≈", "approximately", "approx.", "approx", "about", "ca."];

static MEMORY_SPEED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"-\d{4}\b( ?(mhz|mt/s))?|(@|\bat)? ?\b\d{4} ?(mhz|mt/s)").expect("it is valid")
});

/// A mark such as `※1`, `*2` or `[a]` at the end of a text.
static FOOTNOTE_MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:[※†‡]\d|\s\*\d|\[\^\w+\]|\[(?:[0-9a-z*]|default)\])$").expect("it is valid")
});

/// `2,1` or `3,84 TB`. With more digits, the comma may part thousands or the items of a list.
static DECIMAL_COMMA: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\d),(\d\d?(?: ?[a-z]|$))").expect("it is valid"));

/// Words after a count that only repeat the heading.
fn nouns(topic: Topic) -> &'static [&'static str] {
    match topic {
        Topic::Figure(Quantity::Nodes) | Topic::Figure(Quantity::Size) => &["node"],
        Topic::Figure(Quantity::Cores) | Topic::Figure(Quantity::Cpus) => {
            &["c", "core", "cpu", "cpu core"]
        }
        Topic::Figure(Quantity::Threads) => &["thread"],
        Topic::Figure(Quantity::Sockets) => &["x", "×", "socket"],
        Topic::Figure(Quantity::NumaDomains) => {
            &["domain", "numa domain", "numa region", "numa node"]
        }
        Topic::Figure(Quantity::Gpus) => &["x", "×", "gpu"],
        Topic::Figure(Quantity::Files) => &["file", "inode"],
        Topic::Figure(Quantity::Jobs)
        | Topic::Figure(Quantity::RunningJobs)
        | Topic::Figure(Quantity::SubmittedJobs)
        | Topic::Figure(Quantity::QueuedJobs) => &["job"],
        _ => &[],
    }
}

/// `text` without remarks in parentheses and footnote marks at its end.
pub fn without_remarks(text: &str) -> &str {
    let mut text = text;
    loop {
        text = text.trim_end_matches(|c| "*＊†‡※§¹²³⁴⁵⁶⁷⁸⁹. ".contains(c));
        if let Some(mark) = FOOTNOTE_MARK.find(text) {
            text = &text[..mark.start()];
            continue;
        }
        match text.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
            Some((before, _)) => text = before,
            None => return text.trim_start(),
        }
    }
}

/// The value of a text under a heading, in the first dimension that fits.
pub fn read_under(text: &str, heading: &ColumnHeading) -> Option<CellValue> {
    heading.dimensions().iter().find_map(|dimension| read(text, *dimension, heading))
}

/// `text` without the words after its figure that change nothing, as in `256 GB DDR4-3200 RAM`.
fn without_fillers(text: &str, dimension: Dimension) -> String {
    let text = match dimension {
        Dimension::Memory => MEMORY_SPEED.replace_all(text, ""),
        _ => text.into(),
    };
    let mut words = text.split_whitespace();
    let first = words.next();
    let rest = words.filter(|word| !WORDS.fillers.contains(word.trim_end_matches(',')));
    Vec::from_iter(first.into_iter().chain(rest)).join(" ")
}

pub fn read(text: &str, dimension: Dimension, heading: &ColumnHeading) -> Option<CellValue> {
    let text = text.to_lowercase();
    // A figure that holds on a condition is not the entry's own.
    let remark = text.split_once('(').map_or("", |(_, remark)| remark);
    if ["with ", "if ", "for ", "via ", "using ", "when ", "only ", "on ", "by ", "qos", "-"]
        .iter()
        .any(|start| remark.starts_with(start))
    {
        return None;
    }
    // A clock rate may follow the cores, and a scope may stand in parentheses.
    let text = text.split(" @ ").next()?.replace("(per ", "per ");
    let text = if text.contains('(') { text.as_str() } else { text.trim_end_matches(')') };
    let text = without_fillers(without_remarks(text), dimension);
    let about = ABOUT.iter().find_map(|word| text.strip_prefix(word));
    let mut text = without_remarks(about.unwrap_or(&text));
    if heading.needs_noun && !text.contains("node") {
        return None;
    }
    // "Files are deleted after 30 days"
    if let Some((before, age)) =
        text.split_once("after ").or_else(|| text.split_once("older than "))
        && heading.topic == Topic::Figure(Quantity::Purge)
        && !before.contains(|c: char| c.is_ascii_digit())
    {
        text = age
            .trim_end_matches(" are deleted")
            .trim_end_matches(" are purged")
            .trim_end_matches(" are removed");
    }
    if heading.topic == Topic::Figure(Quantity::Purge) {
        text = text.strip_prefix("purged ").or(text.strip_prefix("yes, ")).unwrap_or(text);
    }
    if let Some((cores, rest)) = text.split_once(" on ").or_else(|| text.split_once(" in "))
        && rest.split(' ').skip(1).eq(["sockets"])
    {
        text = cores;
    }
    // Below a count is one less.
    if dimension != Dimension::Count && !text.starts_with("<=") {
        text = text.strip_prefix('<').map_or(text, str::trim_start);
    }
    let lead = LEADS.iter().find_map(|(lead, bound)| Some((text.strip_prefix(lead)?, *bound)));
    if let Some((rest, _)) = lead {
        text = rest.trim_start_matches(['.', ':', '=', ' ']);
    }
    let mut scope = None;
    if let Some((rest, words)) = text.rsplit_once(" per ").or_else(|| text.rsplit_once('/')) {
        (text, scope) = (rest.trim_end(), Some(scope_named(words.trim())?));
    }
    let figure = |text: &str, unit: Option<&str>| figure(text, dimension, heading.topic, unit);
    let unit = heading.unit.as_deref();
    let (from, figure) = match figure(text, unit) {
        Some(figure) => (None, figure),
        None => ["–", "—", "～", "〜", "~", "−", " to ", "...", "..", " - ", "-"].iter().find_map(
            |dash| {
                let (low, high) = text.split_once(dash)?;
                if dimension == Dimension::Time && low.trim() == "0" && *dash != "-" {
                    return Some((None, figure(high.trim(), unit)?));
                }
                let own_unit =
                    Decimal::split(high).ok().map(|(_, unit)| unit).filter(|unit| !unit.is_empty());
                let (low, high) =
                    (figure(low.trim(), own_unit.or(unit))?, figure(high.trim(), unit)?);
                (low.size() <= high.size()).then_some((Some(low), high))
            },
        )?,
    };
    let is_open = dimension == Dimension::Storage && text.ends_with(['k', 'm', 'g', 't', 'p']);
    let precision = match (about, dimension) {
        (None, _) => Precision::Exact,
        // A count is given so where it changes from day to day.
        (Some(_), Dimension::Count) => Precision::Rough,
        (Some(_), _) => Precision::About,
    };
    let typed = TypedValue { value: figure, from, precision, is_prefix_open: is_open };
    Some(CellValue { typed, bound: lead.map(|(_, bound)| bound), scope })
}

fn figure(text: &str, dimension: Dimension, topic: Topic, unit: Option<&str>) -> Option<Value> {
    let never = topic == Topic::Figure(Quantity::Purge)
        && ["no", "none", "never", "not purged", "no purge"].contains(&text);
    if never || text.parse() == Ok(Limit::<u64>::Unlimited) {
        return Some(Value::Unlimited);
    }
    let (times, text) =
        match text.split_once(['x', '×']).map(|(times, rest)| (parse_count(times), rest.trim())) {
            // `4 × A100`
            Some((Ok(times), rest))
                if topic == Topic::Figure(Quantity::Gpus)
                    && rest.starts_with(char::is_alphabetic)
                    && !rest.contains([',', '+', '×'])
                    && !rest.contains(" or ") =>
            {
                return Some(Value::Count(times));
            }
            Some((Ok(times), rest)) if dimension != Dimension::Time && !rest.is_empty() => {
                (times, rest)
            }
            _ => (1, text),
        };
    let text = &*DECIMAL_COMMA.replace(text, "$1.$2");
    let (number, rest) = Decimal::split(text).ok()?;
    let with_unit = match (rest, unit) {
        ("", Some(unit)) => format!("{text} {unit}"),
        _ => text.to_owned(),
    };
    match dimension {
        Dimension::Count => {
            let rest = rest.strip_suffix('s').unwrap_or(rest);
            let before_noun = nouns(topic).iter().rev().find_map(|noun| rest.strip_suffix(noun));
            let scale = match before_noun.unwrap_or(rest).trim_end() {
                "" if number.decimals() == 0 => 1,
                "k" if topic == Topic::Figure(Quantity::Files) => 1_000,
                "m" | "mio" | "million" if topic == Topic::Figure(Quantity::Files) => 1_000_000,
                _ => return None,
            };
            Value::Count(number.times(scale)?).times(times)
        }
        // `1-12` may be a day and a half, or a range of hours.
        Dimension::Time if rest.starts_with('-') && !rest.contains(':') => None,
        Dimension::Time => with_unit.parse().ok().map(Value::Time),
        Dimension::Memory => Value::Memory(with_unit.parse().ok()?).times(times),
        Dimension::Storage => Value::Storage(with_unit.parse().ok()?).times(times),
        Dimension::Frequency => with_unit.parse().ok().map(Value::Frequency),
        Dimension::Power => with_unit.parse().ok().map(Value::Power),
        Dimension::Flops => with_unit.parse().ok().map(Value::Flops),
    }
}

/// A cell that says yes or no.
pub fn yes_or_no(text: &str) -> Option<bool> {
    let text = text.to_lowercase();
    let text = without_remarks(&text).trim_end_matches('\u{fe0f}');
    let text = text.strip_suffix(" backups").or(text.strip_suffix(" backup")).unwrap_or(text);
    match text.strip_prefix("yes, ").filter(|rest| rest.ends_with("ly")).unwrap_or(text) {
        "not backed up" => Some(false),
        "yes" | "y" | "true" | "✓" | "✔" | "✅" | "daily" | "nightly" | "weekly" => Some(true),
        "no" | "n" | "false" | "none" | "never" | "✗" | "✘" | "❌" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::check::figures::tables::heading;

    fn shown(heading: &str, text: &str, dimension: Dimension) -> Option<String> {
        let claim = read(text, dimension, &heading::read(heading)[0])?;
        let parts = [
            claim.bound.map(|b| format!("{b:?}")),
            claim.typed.from.map(|from| format!("{from} to")),
            Some(claim.typed.value.to_string()),
            claim.scope.map(|s| format!("per {s:?}")),
        ];
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn cells_are_read_as_authors_write_them() {
        use Dimension::*;
        for (heading, text, dimension, claim) in [
            ("Time", "72 hours (3 days)", Time, "72 hours"),
            ("Time", "1-00:00:00*", Time, "1 day"),
            ("Time (h)", "48", Time, "48 hours"),
            ("Time", "1 – 48 h", Time, "1 hour to 48 hours"),
            ("Time", "No limit", Time, "unlimited"),
            ("Nodes", "1 - 2", Count, "1 to 2"),
            ("Nodes", "20–200", Count, "20 to 200"),
            ("Nodes", "At least 4 096 nodes", Count, "Min 4,096"),
            ("CPUs", "384 per node", Count, "384 per Node"),
            ("CPUs", "384 (per job)", Count, "384 per Job"),
            ("Cores", "2 x 192 cores (x86) @ 2.25 GHz", Count, "384"),
            ("GPUs", "4× NVIDIA A100", Count, "4"),
            ("Files", "2.5M", Count, "2,500,000"),
            ("Memory (GiB)", "4 x 120", Memory, "480 GiB"),
            ("Memory", "up to 2 GB/core", Memory, "Max 2 GiB per Core"),
            ("Memory", "100 GiB per reserved GPU", Memory, "100 GiB per Gpu"),
            ("Memory", "512 GB DDR5-4800 RAM (16 DIMMs)", Memory, "512 GiB"),
            ("Nodes", "1 ～ 8 ※2", Count, "1 to 8"),
            ("Nodes", "max = 32 nodes[a]", Count, "Max 32"),
            ("Time", "0 – 24:00:00", Time, "1 day"),
            ("Disk", "3,84 TB", Storage, "3.84 TB"),
            ("Cores", "48c", Count, "48"),
            ("Quota", "20 TB", Storage, "20 TB"),
        ] {
            assert_eq!(shown(heading, text, dimension).as_deref(), Some(claim), "{text}");
        }
    }

    #[test]
    fn a_doubtful_cell_is_not_read() {
        use Dimension::*;
        for (heading, text, dimension) in [
            ("Time", "48:00", Time),
            ("Time", "48", Time),
            ("Time", "1-12", Time),
            ("Time", "1.5 node-hours", Time),
            ("Nodes", "32 cores and/or 128 GB memory", Count),
            ("Nodes", "1.024", Count),
            ("Nodes", "-", Count),
            ("Cores", "2×NVIDIA H100", Count),
            ("GPUs", "2 x A100 or 4 x V100", Count),
            ("Memory", "16,32 GiB", Memory),
            ("Memory", "256/512 GB", Memory),
            ("Memory", "256 GB (standard), 512 GB (large)", Memory),
        ] {
            assert_eq!(shown(heading, text, dimension), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn any_range_that_is_read_runs_upwards(text in "(max |[0-9]{1,20}|[ .,:x×–()/-]| per node|h|GB|ü){0,8}", heading in "[a-zA-Z/( ü]{0,20}") {
            for heading in heading::read(&heading).into_iter().chain(heading::read("GPUs (h)")) {
                for dimension in [Dimension::Count, Dimension::Time, Dimension::Memory, Dimension::Storage] {
                    let claim = read(&text, dimension, &heading);
                    prop_assert!(claim.is_none_or(|claim| claim.typed.from.is_none_or(|from| from.size() <= claim.typed.value.size())));
                }
            }
        }
    }
}
