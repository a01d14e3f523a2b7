//! Splits a cell into its figures, each with the heading that it answers. Nothing here needs a spec.

use std::sync::LazyLock;

use regex::Regex;
use spec::Scope;

use super::cell_value::{read_under, without_remarks};
use super::heading::{self, ColumnHeading, Topic};
use crate::check::figures::claim::{Bound, Quantity};
use crate::check::figures::models::{self, Device};
use crate::check::figures::value::Dimension;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellPart {
    pub text: String,
    pub heading: ColumnHeading,
    /// Set if it is one of several values for the same heading, as in "256 GB (thin), 1 TB (fat)".
    /// Holds the words that say what it is the value of, if any do.
    pub variant: Option<String>,
}

impl CellPart {
    pub fn new(text: &str, heading: ColumnHeading) -> Self {
        Self { text: text.trim().to_owned(), heading, variant: None }
    }

    fn is_readable(&self) -> bool {
        read_under(&self.text, &self.heading).is_some()
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

/// What stands between the items of a list. The comma in `1,024` and the slash in `GB/core` do not.
static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\n|; ?|, |,(?<next>[a-zA-Z])| (?:and/or|and|or|\+|/|\|) |/(?<digit>\d)")
});
/// A figure with its unit, and then words.
static FIGURE_AND_NOUN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?<bound>up to |max\.? |maximum (?:of )?)?(?<figure>(?:\d+ ?[-–] ?)?\d[\d,. ]*?(?: ?(?:[kmgtp]i?b|[kmgt]|million|h|hours?|days?|minutes?))?)(?: (?:of )?(?<noun>[a-z][a-z /]*))?$",
    )
});

/// The parts of a cell below a heading that asks these things. There are none if it is no list of
/// figures, nor an answer to the heading.
pub fn split(text: &str, headings: &[ColumnHeading]) -> Vec<CellPart> {
    let heading = match headings {
        [] => return Vec::new(),
        [only] => only,
        several => return one_for_each(text, several),
    };
    let whole = CellPart::new(text, heading.clone());
    if let Some(parts) = of_devices(text, heading) {
        return parts;
    }
    match heading.topic {
        // "Storage" may be a file system's size, or a node's disk if the rest of the column shows that.
        Topic::Names(spec::EntryKind::FileSystem)
            if text.starts_with(char::is_numeric) && text.contains(['G', 'T', 'P']) =>
        {
            let disk = ColumnHeading::bare(Topic::Figure(Quantity::Disk));
            let disk = ColumnHeading { unknown_words: vec!["storage".to_owned()], ..disk };
            let size = ColumnHeading { topic: Topic::Figure(Quantity::Size), ..heading.clone() };
            vec![CellPart::new(text, size), CellPart::new(text, disk)]
        }
        Topic::Resources | Topic::Notes => labelled(text, heading).unwrap_or_default(),
        Topic::Figure(Quantity::Size)
            if text.to_lowercase().trim_end_matches('s').ends_with(" node")
                && whole.is_readable()
                && !text.contains("per") =>
        {
            let nodes = ColumnHeading { topic: Topic::Figure(Quantity::Nodes), ..heading.clone() };
            vec![CellPart::new(text, nodes)]
        }
        Topic::Figure(Quantity::Cores) if whole.is_readable() && text.contains(" @ ") => {
            let clock = text.rsplit(" @ ").next().unwrap_or(text);
            vec![whole, CellPart::new(clock, ColumnHeading::bare(Topic::Figure(Quantity::Clock)))]
        }
        Topic::Figure(_) if !whole.is_readable() => {
            let parts = space_and_files(text, heading).or_else(|| variants(text, heading));
            let parts = parts.or_else(|| labelled(text, heading));
            parts.unwrap_or_else(|| vec![whole])
        }
        _ => vec![whole],
    }
}

/// `4 / 16`, `4 (16)` or `1h - 48h`, under a heading that asks as many things.
fn one_for_each(text: &str, headings: &[ColumnHeading]) -> Vec<CellPart> {
    let (first, last) = (&headings[0], &headings[headings.len() - 1]);
    let split_at = |separator: &str| {
        let (text, closing) = match separator {
            "(" => (text, ")"),
            _ => (without_remarks(text), ""),
        };
        let pieces: Vec<&str> = text.strip_suffix(closing)?.split(separator).collect();
        let parts = pieces.iter().zip(headings).map(|(text, it)| CellPart::new(text, it.clone()));
        let mut parts: Vec<CellPart> = parts.collect();
        if first.topic == last.topic {
            share_unit(&mut parts);
        }
        let is_read = |part: &CellPart| part.is_readable() || part.heading.measure().is_none();
        let is_split = separator == "/" || parts.iter().all(is_read);
        (pieces.len() == headings.len() && is_split).then_some(parts)
    };
    let separators = ["/", " - ", "–", " to ", "(", "\n", ", ", "-", ":", "x", "×"];
    let is_one_time =
        first.dimensions() == [Dimension::Time] && !text.contains(' ') && text.contains(':');
    let separators = &separators[..if is_one_time { 1 } else { separators.len() }];
    let parts = separators.iter().find_map(|separator| split_at(separator));
    parts.or_else(|| for_only_reader(text, headings)).unwrap_or_else(|| {
        let meant = match (first.bound, last.bound) {
            (Some(Bound::Min), Some(Bound::Max)) => last,
            _ if first.topic == last.topic || text.contains('/') => return Vec::new(),
            _ if first.bound.is_some() && first.dimensions() == last.dimensions() => {
                return Vec::new();
            }
            _ => first,
        };
        split(text, std::slice::from_ref(meant))
    })
}

/// "32 nodes", under "Cores / nodes", answers the one heading under which it can be read.
fn for_only_reader(text: &str, headings: &[ColumnHeading]) -> Option<Vec<CellPart>> {
    let all = headings.iter().map(|heading| split(text, std::slice::from_ref(heading)));
    let mut read = all.filter(|parts| !parts.is_empty() && parts.iter().all(CellPart::is_readable));
    read.next()
        .filter(|_| read.next().is_none() && headings.iter().all(|it| it.measure().is_some()))
}

/// In `256/512 GB`, the last unit is also that of the numbers before it.
fn share_unit(parts: &mut [CellPart]) {
    let Some((last, others)) = parts.split_last_mut() else { return };
    let unit = last.text.trim_start_matches(|c: char| !c.is_alphabetic()).split(' ').next();
    let unit = unit.map(str::to_lowercase).filter(|unit| heading::WORDS.units.contains_key(unit));
    for part in others.iter_mut().filter(|part| !part.text.contains(char::is_alphabetic)) {
        part.heading.unit = unit.clone().or(part.heading.unit.take());
    }
}

/// The items of a list. Nothing in parentheses separates them.
fn items(text: &str) -> Vec<&str> {
    let (mut items, mut start, mut depth, mut seen) = (Vec::new(), 0, 0, 0);
    for found in SEPARATOR.captures_iter(text) {
        let all = found.get_match();
        let passed = &text[seen..all.start()];
        depth += passed.matches('(').count() as isize - passed.matches(')').count() as isize;
        seen = all.start();
        if depth <= 0 {
            items.push(text[start..all.start()].trim());
            start = found.name("next").or(found.name("digit")).map_or(all.end(), |it| it.start());
        }
    }
    items.push(text[start..].trim());
    items.retain(|item| !item.is_empty());
    items
}

/// A quota such as `30 TB / 10M`, whose second figure counts files.
fn space_and_files(text: &str, heading: &ColumnHeading) -> Option<Vec<CellPart>> {
    let [space, files] = items(text)[..] else { return None };
    let of_files =
        ColumnHeading { topic: Topic::Figure(Quantity::Files), unit: None, ..heading.clone() };
    let parts = vec![CellPart::new(space, heading.clone()), CellPart::new(files, of_files)];
    let is_quota = heading.topic == Topic::Figure(Quantity::Quota) && space.ends_with('B');
    (is_quota && parts.iter().all(CellPart::is_readable)).then_some(parts)
}

/// `256/512 GB`, `256 GB (thin), 1 TB (fat)` or `thin: 256 GB, fat: 1 TB`.
fn variants(text: &str, heading: &ColumnHeading) -> Option<Vec<CellPart>> {
    let variant = |item: &str| {
        let (figure, words) = match (item.split_once(": "), item.split_once('(')) {
            (Some((words, figure)), _) if heading::read(words).is_empty() => (figure, words),
            (_, Some((figure, words)))
                if figure.contains(char::is_alphabetic) || words.ends_with(')') =>
            {
                (figure, words.split(')').next().unwrap_or(words))
            }
            _ => (item, ""),
        };
        CellPart { variant: Some(words.to_owned()), ..CellPart::new(figure, heading.clone()) }
    };
    let mut parts: Vec<CellPart> = items(text).into_iter().map(variant).collect();
    share_unit(&mut parts);
    // "min = 2" and "max = 16" are no two values of one figure.
    let bound = |part: &CellPart| read_under(&part.text, heading)?.bound;
    if let [low, high] = &mut parts[..]
        && (bound(low), bound(high)) == (Some(Bound::Min), Some(Bound::Max))
    {
        (low.variant, high.variant) = (None, None);
    }
    let is_list = parts.len() > 1 && !text.contains(" + ");
    (is_list && parts.iter().all(CellPart::is_readable)).then_some(parts)
}

/// Items that say what they count: `node=4,cpu=64`, `Max time: 2 days` or `32 cores and 128 GB`.
fn labelled(text: &str, column: &ColumnHeading) -> Option<Vec<CellPart>> {
    let items = items(text.trim_end_matches('.'));
    let parts: Vec<Option<CellPart>> = items.iter().map(|item| with_label(item, column)).collect();
    // Slurm's own lists are sure, whatever else they name. Words may depend on those beside them.
    let is_whole =
        parts.iter().all(Option::is_some) || items.iter().all(|it| it.contains(['=', ':']));
    Some(parts.into_iter().flatten().collect())
        .filter(|parts: &Vec<_>| is_whole && !parts.is_empty())
}

fn with_label(item: &str, column: &ColumnHeading) -> Option<CellPart> {
    let is_of_storage = matches!(column.topic, Topic::Figure(Quantity::Quota | Quantity::Size))
        && !column.needs_noun;
    let (label, figure) = match item.split_once('=').or_else(|| item.split_once(": ")) {
        Some((label, figure)) => (label.trim_start_matches("gres/").to_owned(), figure),
        None => {
            let found = FIGURE_AND_NOUN.captures(without_remarks(item))?;
            let figure = found.name("figure")?.as_str();
            let noun = match found.name("noun") {
                Some(noun) => noun.as_str(),
                None if !figure.ends_with(['B', 'b']) => return None,
                None if column.topic == Topic::Figure(Quantity::Quota) => "quota",
                None if is_of_storage || column.topic == Topic::Notes => "size",
                None => "memory",
            };
            (format!("{} {noun}", found.name("bound").map_or("", |_| "max")), figure)
        }
    };
    let [own] = <[_; 1]>::try_from(heading::read(&label)).ok()?;
    let topic = match own.topic {
        Topic::Names(spec::EntryKind::NodeType) => Topic::Figure(Quantity::Nodes),
        // "Default: 1 hour", under "Time".
        Topic::Default | Topic::Figure(Quantity::Size) if column.measure().is_some() => {
            column.topic
        }
        topic => topic,
    };
    let mut unknown_words = [&own.unknown_words[..], &column.unknown_words].concat();
    if column.topic == Topic::Notes && topic == Topic::Figure(Quantity::Size) {
        unknown_words.push(label.trim().to_owned());
    }
    let (bound, scope) = (own.bound.or(column.bound), own.scope.or(column.scope));
    let part = CellPart::new(figure, ColumnHeading { topic, bound, scope, unknown_words, ..own });
    part.is_readable().then_some(part)
}

/// The figures in the description of a processor, each as the one group that matches. The count is first.
static OF_PROCESSOR: LazyLock<[(Regex, Quantity, Option<Scope>); 5]> = LazyLock::new(|| {
    [
        (
            pattern(
                r"\((?<figure>[1-8]) ?[x×]\)|^(?<first>[1-8])(?: ?[x×]| [A-Z][a-zA-Z]{2}| \d+-core)",
            ),
            Quantity::Sockets,
            Some(Scope::Node),
        ),
        (pattern(r"(?i)\b(?<figure>\d+)(?:-core|c)\b"), Quantity::Cores, Some(Scope::Socket)),
        (pattern(r"(?i)\b(?<figure>\d{1,3}) cores?\b"), Quantity::Cores, None),
        (pattern(r"(?i)\b(?<figure>\d(?:\.\d+)? ?GHz)"), Quantity::Clock, None),
        (pattern(r"\b(?<figure>\d+ ?W)\b"), Quantity::Power, None),
    ]
});
static OF_GPU: LazyLock<[(Regex, Quantity, Option<Scope>); 2]> = LazyLock::new(|| {
    [
        (
            pattern(
                r"(?:^|[ (][x×] ?)(?<first>\d{1,2})(?:\)| ?[x×]| [A-Z][a-zA-Z]{2}| [A-Z]\d|$)|\((?<figure>\d{1,2}) ?[x×]\)",
            ),
            Quantity::Gpus,
            None,
        ),
        (pattern(r"\b(?<figure>\d+ ?G(?:i?B)?)\b(?:[^/]|$|/[^s])"), Quantity::GpuMemory, None),
    ]
});

/// A line that goes on to describe the device above it: `64 cores/socket`, `2.6 GHz`, `40 GiB HBM2`.
static LONE_FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^[\d.]+ ?(?:cores?(?:/| per )(?:socket|cpu)|ghz|w|gi?b (?:hbm|gddr|vram)\w*)$")
});

/// `2 × EPYC 7713 (64-core, 2.0 GHz)` or `4 × A100 80 GB`, with one model on each line.
fn of_devices(text: &str, column: &ColumnHeading) -> Option<Vec<CellPart>> {
    let is_of_processor =
        matches!(column.topic, Topic::CpuModel | Topic::Figure(Quantity::Cpus | Quantity::Sockets));
    let is_of_gpu = matches!(column.topic, Topic::GpuModel | Topic::Figure(Quantity::Gpus));
    if !(is_of_processor || is_of_gpu) || column.bound.is_some() || text.contains(" or ") {
        return None;
    }
    let (mut parts, mut above) = (Vec::new(), None);
    // A bare number is a count, even if a processor has it as its model.
    for line in text.lines().filter(|line| line.contains(char::is_alphabetic)) {
        let mut gpus = models::numbers(line, Device::Gpu);
        gpus.retain(|number| is_of_gpu || models::is_usual_gpu(number));
        let processors = models::numbers(line, Device::Processor);
        let (topic, patterns) = match (gpus.len(), processors.len(), above.take()) {
            (1, ..) if is_of_gpu => (Some(Topic::GpuModel), &OF_GPU[..]),
            (1, 0, _) => (Some(Topic::GpuModel), &OF_GPU[..]),
            (0, 0, _) if is_of_processor && line.contains("-core") => {
                (Some(Topic::CpuModel), &OF_PROCESSOR[..])
            }
            (0, 1, _) if is_of_processor => (Some(Topic::CpuModel), &OF_PROCESSOR[..]),
            (0, 0, Some(patterns)) if LONE_FIGURE.is_match(line) => (None, patterns),
            _ => continue,
        };
        above = Some(if topic.is_some() { &patterns[1..] } else { patterns });
        let heading = |topic, scope| ColumnHeading {
            scope,
            unknown_words: column.unknown_words.clone(),
            ..ColumnHeading::bare(topic)
        };
        for (pattern, quantity, scope) in patterns {
            let found = pattern.captures(line).and_then(|it| it.iter().skip(1).flatten().next());
            let Some(figure) = found else { continue };
            if *quantity == Quantity::Clock && is_turbo(line, figure) {
                continue;
            }
            let scope = if *quantity == Quantity::Gpus { column.scope } else { *scope };
            parts.push(CellPart::new(figure.as_str(), heading(Topic::Figure(*quantity), scope)));
        }
        parts.extend(topic.map(|topic| CellPart::new(line, heading(topic, None))));
    }
    (!parts.is_empty()).then_some(parts)
}

/// Whether the words next to a clock rate make it the highest.
fn is_turbo(line: &str, clock: regex::Match<'_>) -> bool {
    let before = line[..clock.start()].split_whitespace().next_back();
    let after = line[clock.end()..].split(',').next().and_then(|it| it.split_whitespace().next());
    before
        .into_iter()
        .chain(after)
        .any(|word| heading::is_among(word.trim_matches([':', '.', ')']), "turbo boost max"))
        || line[..clock.start()].ends_with("up to ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(heading: &str, text: &str) -> String {
        let show = |part: CellPart| {
            let ColumnHeading { topic, bound, .. } = part.heading;
            let name = part
                .heading
                .measure()
                .map_or(format!("{topic:?}"), |it| format!("{:?}", it.quantity));
            let value = read_under(&part.text, &part.heading).map(|it| it.typed.value.to_string());
            let variant = part.variant.filter(|words| !words.is_empty());
            let all = [bound.map(|it| format!("{it:?}")), Some(name), value, variant];
            Vec::from_iter(all.into_iter().flatten()).join(" ")
        };
        Vec::from_iter(split(text, &heading::read(heading)).into_iter().map(show)).join("; ")
    }

    #[test]
    fn each_figure_of_a_cell_gets_its_own_heading() {
        for (heading, text, parts) in [
            ("Sockets / cores", "2 / 48", "Sockets 2; Cores 48"),
            ("Default/max time", "1h - 12h", "Default Time 1 hour; Max Time 12 hours"),
            ("Default/max time", "12h", ""),
            ("Min/max time", "1-00:00:00", "Max Time 1 day"),
            ("Nodes (cores/node)", "80 (48c)", "Nodes 80; Cores 48"),
            ("Nodes (cores/node)", "80", "Nodes 80"),
            ("MaxTRES", "node=7,billing=9,gres/gpu=2", "Max Nodes 7; Max Gpus 2"),
            ("Max size", "16 cores or 64 GB memory", "Max Cores 16; Max Memory 64 GiB"),
            ("Quota", "50 GB / 1M files", "Quota 50 GB; Files 1,000,000"),
            ("Memory", "192/384 GB", "Memory 192 GiB; Memory 384 GiB"),
            ("Memory", "96 GB (thin), 1,536 GB (fat)", "Memory 96 GiB thin; Memory 1536 GiB fat"),
            ("Limits", "Max time: 2 days\nMax nodes: 4", "Max Time 2 days; Max Nodes 4"),
            ("Notes", "Jobs with 4 nodes, or more", ""),
            ("CPU", "2x EPYC 7713, 64-core", "Sockets 2; Cores 64; CpuModel"),
            ("CPU", "EPYC 7713 (2x)\n2.0 GHz", "Sockets 2; CpuModel; Clock 2.0 GHz"),
            ("CPU", "EPYC 7713, up to 3.6 GHz", "CpuModel"),
            ("Total CPUs", "1664", "Cpus 1,664"),
            ("GPUs", "A100 (4x), 600 GB/s", "Gpus 4; GpuModel"),
            ("GPUs", "4 × A100 (80 GB)", "Gpus 4; GpuMemory 80 GiB; GpuModel"),
        ] {
            assert_eq!(shown(heading, text), parts, "{text}");
        }
    }
}
