//! Placeholders that are bare words: `N`, `hh:mm:ss`, `number_of_tasks`, `my_qos`, `nidXXXX`.

use std::sync::LazyLock;

use base::suggest;
use jobs::slurm::options::Opt;
use rustc_hash::FxHashSet;

use super::brackets::is_capitals;

/// Words that describe a value and are none.
const GENERIC: &str = "\
    a account amount an arg argument cluster constraint core count cpu d date day dd desired \
    duration end event example feature file first flag gb gib gpu gres h here hh hint host \
    hostname hour id in index job jobid key last limit list m mail max mb mem memory mib min \
    minute mm model mpi n name need new node nodelist nodename nr num number of opt option param \
    parameter part partition partitionname per proc process processes qos qosname quantity queue \
    queuename ram range rank requested required resource runtime sec second sequence signal size \
    some spec specific ss start state step task the thread time total type unit val value \
    walltime want";

/// Generic words that clusters also use as names.
const ALSO_NAMES: &str = "core cpu day gb gpu hour max mem memory mpi new node ram";

/// Values that Slurm itself spells in capitals.
const KEYWORDS: &str = "ALL ARRAY_TASKS BEGIN END FAIL INFINITE INVALID_DEPEND NIL NONE REQUEUE STAGE_OUT TIME_LIMIT UNLIMITED";

/// Whether `item` stands for a partition, QoS, feature or the like. `names` gives the real ones.
pub(super) fn stands_for_name<'a>(item: &str, names: impl Fn() -> &'a [&'a str]) -> bool {
    let last = item.rsplit(':').next().unwrap_or(item);
    let is_usual = |part: String| ALSO_NAMES.split(' ').any(|name| name == singular(&part));
    let describes = is_generic(last) && !parts_of(last).all(is_usual);
    let is_vague = is_letter(last) || is_crossed_out(item) || is_possessive(last) || describes;
    is_vague && !names().contains(&item)
        || is_capitals(item) && suggest::closest(item, names().iter().copied()).is_none()
}

/// Whether `item` stands for any other value of `option`, which was typed as `name`.
pub(super) fn stands_for_value(item: &str, name: &str, option: Option<Opt>) -> bool {
    // Their values are a few keywords, so any other word in capitals is a wrong one.
    let takes_keyword = matches!(option, Some(Opt::MailType | Opt::Exclusive | Opt::Hint));
    if takes_keyword && item.len() > 1 && is_capitals(item) {
        let describes = is_generic(item) || is_possessive(item) || is_crossed_out(item);
        return describes && suggest::closest(item, KEYWORDS.split(' ')).is_none();
    }
    // `cores` is a value of `--cpu-bind`, so a single generic word could be a slip for a keyword.
    let has_keywords =
        ["hint", "bind", "distribution", "exclusive"].iter().any(|o| name.ends_with(o));
    let is_word = |item: &str| {
        let without_unit = item.trim_end_matches('B').trim_end_matches(['M', 'G', 'T']);
        is_letter(item)
            || is_letter(without_unit)
            || is_capitals(item) && !KEYWORDS.split(' ').any(|keyword| keyword == item)
            || is_generic(item) && !has_keywords
    };
    // The upper end of a range, as in `1-N`.
    let after_number = item.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('-');
    item.contains(char::is_alphabetic)
        && (is_word(item)
            || after_number.is_some_and(is_word)
            || is_crossed_out(item)
            || is_possessive(item))
}

/// Whether several words describe one value: "your project", "JOB NAME", "number of nodes".
/// "my job" is more likely a name that lacks its quotation marks.
pub(super) fn is_phrase(words: &[&str]) -> bool {
    words.len() > 1
        && (words[0].eq_ignore_ascii_case("your")
            || words.iter().all(|word| is_capitals(word))
            || words.last().is_some_and(|last| last.eq_ignore_ascii_case("name"))
            || words.contains(&"of") && words.iter().all(|word| is_generic(word)))
}

/// Whether the name of an option stands for any option.
pub(super) fn stands_for_option(name: &str) -> bool {
    let kinds = ["option", "opt", "flag", "param", "parameter", "key", "arg", "argument"];
    parts_of(name).any(|part| kinds.contains(&singular(&part))) && is_generic(name)
}

fn is_letter(item: &str) -> bool {
    matches!(item.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

/// `xx`, `project_2xxx`, `nidXXXX`, `NN`.
pub(super) fn is_crossed_out(item: &str) -> bool {
    let is_run = |part: String| {
        ['x', 'y', 'z', 'n'].iter().any(|&c| part.len() > 1 && part.chars().all(|p| p == c))
    };
    ["xxx", "XX", "YY", "NNN"].iter().any(|run| item.contains(run)) || parts_of(item).any(is_run)
}

/// `your_project`, `myqos`.
fn is_possessive(item: &str) -> bool {
    parts_of(item).next().is_some_and(|first| {
        first.starts_with("your")
            || first.strip_prefix("my").is_some_and(|rest| rest.is_empty() || is_generic(rest))
    })
}

/// `number_of_nodes`, `hh`, `feature1`, `ntasks`.
fn is_generic(item: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| GENERIC.split(' ').collect());
    let is_listed = |word: &str| WORDS.contains(word) || WORDS.contains(singular(word));
    let is_word = |part: String| {
        let is_compound = |at: usize| {
            let halves = part
                .split_at_checked(at)
                .filter(|(a, b)| (a.len() > 1 || *a == "n") && b.len() > 1);
            halves.is_some_and(|(first, second)| is_listed(first) && is_listed(second))
        };
        is_listed(&part) || part.len() <= 24 && (1..part.len()).any(is_compound)
    };
    // A letter with digits is a model or a host: `a100`, `n001`.
    let letters = item.trim_end_matches(|c: char| c.is_ascii_digit());
    item.starts_with(|c: char| c.is_ascii_alphabetic())
        && (letters.len() == item.len() || letters.len() > 2 && letters.len() + 1 == item.len())
        && !letters.contains(|c: char| c.is_ascii_digit())
        && parts_of(item).all(is_word)
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

fn parts_of(item: &str) -> impl Iterator<Item = String> {
    let parts = item.split(|c: char| !c.is_alphabetic()).filter(|part| !part.is_empty());
    parts.map(str::to_lowercase)
}
