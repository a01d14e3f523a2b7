//! The keys, host lists and models that the words of a cell or a title give.

use std::sync::LazyLock;

use base::hostlist::HostList;
use regex::Regex;

use crate::check::figures::models::{self, Device};
use crate::check::figures::referent::NodeTrait;

use crate::check::figures::tables::cell_value::without_remarks;
use crate::check::figures::tables::heading;
use crate::check::figures::vocabulary::{
    Cue, Descriptor, Noun, Term, term_at_start, terms_in, words_of,
};

/// What file systems are commonly called.
const AREAS: [&str; 9] =
    ["home", "scratch", "work", "project", "projects", "data", "store", "archive", "group"];
/// A longer name is a description.
const MOST_WORDS: usize = 6;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

/// Whether a row with this name adds up the others.
pub fn is_sum(name: &str) -> bool {
    words_of(name).first().is_some_and(|word| ["total", "totals", "sum", "all"].contains(&&**word))
}

/// Whether a name is that of a place for nodes, such as "Rack 2", or of a server of storage.
pub fn is_no_node(name: &str) -> bool {
    match &words_of(name)[..] {
        [thing, _] => heading::WORDS.is_other_thing(thing),
        [server] => ["mds", "mgs", "oss"].contains(&&**server),
        _ => false,
    }
}

/// Whether only its first letter is in upper case.
pub fn is_capitalised(word: &str) -> bool {
    word.len() > 2
        && word.starts_with(char::is_uppercase)
        && word.chars().skip(1).all(char::is_lowercase)
}

/// The count in "dual EPYC 7713", "single socket Xeon 8358" and "Xeon 8380 × 2".
pub fn sockets_in(processor: &str) -> Option<&str> {
    static TIMES: LazyLock<Regex> = LazyLock::new(|| pattern(r"[ )][x×] ?([1-8])$"));
    match words_of(processor).first()?.as_str() {
        "single" | "one" => Some("1"),
        "dual" | "two" => Some("2"),
        "four" => Some("4"),
        _ => Some(TIMES.captures(processor)?.get(1)?.as_str()),
    }
}

/// The partitions or QoS in a cell that holds nothing but names. A name with only its first letter
/// in upper case is taken to be typed so for the table's sake.
pub fn queues(text: &str) -> Option<Vec<String>> {
    static REMARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\([^)]*\)"));
    let text = REMARK.replace_all(text, "").replace(" and ", ",").replace(" or ", ",");
    let names = text.split([',', '\n', '/']).map(without_remarks).filter(|name| !name.is_empty());
    let name = |typed: &str| {
        let name = typed.strip_suffix(" partition").unwrap_or(typed);
        let is_name = name.starts_with(char::is_alphanumeric)
            && name.contains(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        is_name.then(|| if is_capitalised(name) { name.to_lowercase() } else { name.to_owned() })
    };
    names.map(name).collect::<Option<Vec<_>>>().filter(|names| !names.is_empty())
}

/// The host list that a cell starts with. A single host counts only below a heading for hosts.
pub fn hosts(text: &str, is_expected: bool) -> Option<HostList> {
    if let Some(range) = host_range(without_remarks(text)).filter(|_| is_expected) {
        return Some(range);
    }
    let text = without_remarks(text).replace(", ", ",").replace('\n', ",");
    let is_list = text.contains('[') || (is_expected && text.ends_with(char::is_numeric));
    // `n001-n016` is a range, though not in Slurm's spelling.
    static RANGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d(-[a-z]*|\.\.+)\d+(,|$)"));
    let is_plain = !text.contains(' ') && (text.contains('[') || !RANGE.is_match(&text));
    HostList::parse(text.trim_end_matches(',')).ok().filter(|_| is_list && is_plain)
}

/// `n001-n016`, which names its first and last host.
fn host_range(text: &str) -> Option<HostList> {
    static RANGE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^([a-z][a-z-]*)(\d+) ?(?:[-–]|to|\.\.+) ?([a-z][a-z-]*)(\d+)$"));
    let (_, [prefix, first, again, last]) = RANGE.captures(text)?.extract();
    HostList::parse(&format!("{prefix}[{first}-{last}]")).ok().filter(|_| prefix == again)
}

/// The hosts in a name such as "Fat nodes (f01-f16)".
pub fn hosts_in_name(name: &str) -> Option<HostList> {
    let (_, remark) = name.strip_suffix(')')?.rsplit_once('(')?;
    host_range(remark).or_else(|| hosts(remark, false))
}

/// The name of a node type, without the word "nodes".
pub fn node_type(text: &str) -> Option<String> {
    let words = without_remarks(text).split_whitespace();
    let words: Vec<&str> =
        words.filter(|word| !["node", "nodes"].contains(&&*word.to_lowercase())).collect();
    (words.len() <= MOST_WORDS && text.contains(char::is_alphabetic) && !words.is_empty())
        .then(|| words.join(" "))
}

/// "GPU" for "Birch-GPU", where the words of the cluster's name are `birch`.
pub fn without_cluster(name: &str, cluster: &[String]) -> String {
    let rest = base::text::after_prefix(name, &cluster.join(" "));
    let rest = rest.and_then(|rest| rest.strip_prefix([' ', '-', '_']));
    rest.filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(name).to_owned()
}

/// The words of a title that tell some nodes from the others. Empty for "Compute node overview".
pub fn node_type_in_title(title: &str, cluster: &[String]) -> String {
    const GENERAL: [&str; 7] =
        ["overview", "details", "summary", "description", "information", "available", "table"];
    let title = if hosts_in_name(title).is_some() { without_remarks(title) } else { title };
    // "2.1. Fat nodes"
    let number = title.split_once(". ").filter(|(it, _)| !it.contains(char::is_alphabetic));
    let words = words_of(number.map_or(title, |(_, rest)| rest));
    let (mut own, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let (length, term) = term_at_start(&words[at..]).unzip();
        let is_general = match term {
            // "Type A"
            _ if at > 0 && words[at - 1] == "type" && words[at].len() == 1 => false,
            Some(Term::Noun { noun, .. }) => !matches!(noun, Noun::Gpu | Noun::Cpu),
            Some(Term::Descriptor(class)) => {
                matches!(class, Descriptor::Compute | Descriptor::Plain | Descriptor::Available)
            }
            Some(_) => true,
            None => GENERAL.contains(&&*words[at]) || cluster.contains(&words[at]),
        };
        let end = at + length.unwrap_or(1);
        own.extend(words[at..end].iter().filter(|_| !is_general).cloned());
        at = end;
    }
    own.join(" ")
}

/// Whether a title is a name for nodes, as "Fat nodes" is and "Running on fat nodes" is not.
pub fn is_title_of_nodes(title: &str) -> bool {
    let is_wording =
        |term: &Term| matches!(term, Term::Cue(cue) if !matches!(cue, Cue::The | Cue::A));
    words_of(without_remarks(title)).len() <= MOST_WORDS && !terms_in(title).iter().any(is_wording)
}

/// A name as a key of the spec.
pub fn key(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|it| !it.is_empty());
    let key = Vec::from_iter(words).join("_");
    // A short name such as `XL` is one that pages spell just so.
    if key.contains(|c: char| c.is_lowercase() || c == '_') { key.to_lowercase() } else { key }
}

/// The class of nodes that a name gives, such as that of "fat" and "high memory".
pub fn class(name: &str) -> Option<Descriptor> {
    use Descriptor::{HighMemory, Login, Standard, Transfer, Visual};
    terms_in(name).into_iter().find_map(|term| match term {
        Term::Descriptor(class @ (Standard | HighMemory | Login | Transfer | Visual)) => {
            Some(class)
        }
        _ => None,
    })
}

/// The key for nodes that a class such as "GPU" or "login" names.
pub fn of_traits(traits: &[NodeTrait]) -> Option<String> {
    let mut words = traits.iter().filter_map(|it| match it {
        NodeTrait::Word(word) => Some(word.to_lowercase()),
        _ => None,
    });
    let gpus = traits.iter().find_map(|it| match it {
        NodeTrait::Model(Device::Gpu, number) => Some(number.clone()),
        _ => None,
    });
    match (words.next(), words.next()) {
        (Some(word), None) if class(&word).is_some() => Some(key(&word)),
        (None, _) => gpus,
        (Some(word), None) if word == "gpu" => gpus.or(Some(word)),
        (Some(word), None) if word == "cpu" => Some(word),
        _ => None,
    }
}

/// Whether two names are the same but for case and punctuation, or are both nothing but one class.
pub fn are_alike(one: &str, other: &str) -> bool {
    let only_class = |name: &str| {
        let words = words_of(name);
        term_at_start(&words).filter(|(length, _)| *length == words.len()).and(class(name))
    };
    words_of(one).concat() == words_of(other).concat()
        || only_class(one).is_some_and(|class| only_class(other) == Some(class))
}

/// Whether a text names one processor, by its number or only by its family.
pub fn is_processor(text: &str) -> bool {
    let terms = terms_in(text);
    let has_number = models::numbers(text, Device::Processor).len() == 1;
    terms.contains(&Term::Descriptor(Descriptor::ProcessorBrand))
        && (has_number || (!text.contains(char::is_numeric) && terms.len() > 1 && text.len() < 30))
}

/// The model in the description of a processor or GPU, without the figures around it.
pub fn model(line: &str) -> String {
    static FIGURES: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?ix) ^\d{1,2}(\ ?[x×]|\ ) | \b\d+[-\ ]?(cores?|c)\b | \b\d+(\.\d+)?\ ?(GHz|GiB|GB|G|W)\b
            | [x×]\ ?\d{1,2}\b | \((R|TM)\) | [®™*] | \b(processors?|CPUs?|GPUs?|accelerators?|each|with|per\ node|single|dual|sockets?)\b | /node\b",
        )
    });
    static REST: LazyLock<Regex> = LazyLock::new(|| pattern(r"[,@\[].*|\([^)]*(\d[^)]*)\)|\( *\)"));
    let line = line.split_once("nodes with ").map_or(line, |(_, rest)| rest);
    let line = FIGURES.replace_all(line, " ");
    let line = REST.replace_all(&line, " ");
    // A comma within parentheses leaves them open.
    let line = line.rsplit_once('(').filter(|it| !it.1.contains(')')).map_or(&*line, |it| it.0);
    Vec::from_iter(line.split_whitespace()).join(" ")
}

/// The variable that a text starts with, without its `$`.
pub fn variable(text: &str) -> Option<&str> {
    let name = text.strip_prefix('$')?.trim_start_matches('{');
    Some(base::text::leading(name, base::text::is_word)).filter(|name| !name.is_empty())
}

/// The path that a cell holds, if it holds only one.
pub fn path(text: &str) -> Option<&str> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^/(<[^>]*>|\[[^\]]*\]|[^\s,])+$"));
    Some(without_remarks(text)).filter(|text| PATH.is_match(text))
}

/// The key of the file system with this name, path or variable.
pub fn file_system(text: &str) -> Option<String> {
    let text = without_remarks(text.lines().next()?);
    let fixed = |folder: &&str| !folder.contains(['$', '<', '[', '{', '*']);
    let words: Vec<String> = if let Some(name) = variable(text) {
        vec![name.to_lowercase()]
    } else if let Some(path) = path(text) {
        let folders: Vec<&str> = path.split('/').skip(1).take_while(fixed).collect();
        let folders = folders.into_iter().filter(|it| !it.is_empty() && !it.starts_with("user"));
        // The first of several folders is often a mount point that all share.
        let folders: Vec<&str> = folders.collect();
        words_of(&folders[usize::from(folders.len() > 1 && !is_area(folders[0]))..].join(" "))
    } else {
        let is_general = |word: &String| {
            ["directory", "directories", "space", "storage", "filesystem", "file", "system", "area"]
                .contains(&word.as_str())
        };
        let words = words_of(text.split(['/', '$', ':']).next()?);
        words.into_iter().filter(|word| !is_general(word)).collect()
    };
    (1..=3).contains(&words.len()).then(|| words.join("_"))
}

/// Whether a word of the name is one that file systems commonly have.
pub fn is_area(name: &str) -> bool {
    words_of(name).iter().any(|word| AREAS.contains(&word.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_loses_the_figures_around_it() {
        for (line, expected) in [
            ("2x AMD EPYC 7713, 64-core, 2.0 GHz", "AMD EPYC 7713"),
            ("2 Intel(R) Xeon(R) Gold 6248 CPU @ 2.5GHz [20c/150W]", "Intel Xeon Gold 6248"),
            ("2 x AMD EPYC 7713 (64-core, 2.0 GHz)", "AMD EPYC 7713"),
            ("4 × A100 (80 GB)", "A100"),
            ("NVIDIA H100 x 4", "NVIDIA H100"),
        ] {
            assert_eq!(model(line), expected);
        }
    }

    #[test]
    fn a_file_system_is_named_by_a_word_a_path_or_a_variable() {
        for (text, key) in [
            ("Home directory", "home"),
            ("${SCRATCH}/runs", "scratch"),
            ("/gpfs/work/<project name>", "work"),
            ("/scratch/users/$USER", "scratch"),
        ] {
            assert_eq!(file_system(text).as_deref(), Some(key));
        }
    }

    #[test]
    fn only_names_and_host_lists_that_slurm_would_take_are_read() {
        assert_eq!(queues("Short* (default), gpu_A100").unwrap(), ["short", "gpu_A100"]);
        assert_eq!(queues("any of the above"), None);
        assert_eq!(hosts("n[01-16] (16)", false).map(|it| it.len()), Some(16));
        assert_eq!(hosts("n01 - n16", true), hosts("n[01-16]", true));
        assert_eq!(hosts("n01-m16", true), None);
    }
}
