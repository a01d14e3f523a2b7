//! Tells what the reader is to replace from what the reader is to type.
//!
//! Brackets and ellipses are placeholders by their form. Bare words, such as `PARTITION` or
//! `my_qos`, are so only if no cluster has that name, or one that it could be a slip for.

use std::cell::OnceCell;

use crate::shell::angle_placeholder;
use crate::slurm::Word;
use crate::spec::Spec;
use crate::suggest;

const LONGEST: usize = 100;

/// Words that describe a value and are none.
const GENERIC: &[&str] = &[
    "a",
    "account",
    "amount",
    "an",
    "arg",
    "argument",
    "cluster",
    "constraint",
    "core",
    "count",
    "cpu",
    "d",
    "date",
    "day",
    "dd",
    "desired",
    "duration",
    "end",
    "example",
    "feature",
    "file",
    "first",
    "flag",
    "gb",
    "gpu",
    "gres",
    "h",
    "hh",
    "host",
    "hostname",
    "hour",
    "id",
    "in",
    "index",
    "job",
    "jobid",
    "key",
    "last",
    "limit",
    "list",
    "m",
    "max",
    "mb",
    "mem",
    "memory",
    "min",
    "minute",
    "mm",
    "model",
    "mpi",
    "n",
    "name",
    "node",
    "nodelist",
    "nodename",
    "num",
    "number",
    "of",
    "opt",
    "option",
    "param",
    "parameter",
    "partition",
    "partitionname",
    "per",
    "proc",
    "processes",
    "qos",
    "qosname",
    "queue",
    "queuename",
    "range",
    "rank",
    "resource",
    "runtime",
    "second",
    "size",
    "some",
    "ss",
    "start",
    "step",
    "task",
    "the",
    "thread",
    "time",
    "total",
    "type",
    "unit",
    "val",
    "value",
    "walltime",
];

/// Generic words that clusters also use as names.
const ALSO_NAMES: &[&str] =
    &["cpu", "gpu", "mem", "memory", "mpi", "max", "day", "hour", "core", "node", "gb"];

/// Values that Slurm itself spells in capitals.
const KEYWORDS: &[&str] = &[
    "ALL",
    "ARRAY_TASKS",
    "BEGIN",
    "END",
    "FAIL",
    "INFINITE",
    "INVALID_DEPEND",
    "NIL",
    "NONE",
    "REQUEUE",
    "STAGE_OUT",
    "TIME_LIMIT",
    "UNLIMITED",
];

/// The options whose values are names that a cluster defines.
const NAMING: &[&str] = &[
    "partition",
    "p",
    "qos",
    "q",
    "constraint",
    "C",
    "prefer",
    "clusters",
    "cluster",
    "M",
    "gres",
];

/// The names that the site's clusters define, gathered when first needed.
pub(super) struct Vocabulary<'a> {
    specs: &'a [Spec],
    names: OnceCell<Vec<&'a str>>,
}

impl<'a> Vocabulary<'a> {
    pub(super) fn new(specs: &'a [Spec]) -> Self {
        Self { specs, names: OnceCell::new() }
    }

    fn names(&self) -> &[&'a str] {
        self.names.get_or_init(|| {
            let mut names = vec!["gpu"];
            for cluster in self.specs.iter().map(|spec| &spec.cluster) {
                names.extend(
                    cluster.partitions.keys().chain(cluster.qos.keys()).map(String::as_str),
                );
                names.extend(cluster.feature_names());
            }
            names.sort_unstable();
            names.dedup();
            names
        })
    }

    /// Marks the placeholders among the arguments of one command or directive.
    pub(super) fn mark(&self, words: &mut [Word]) {
        let mut before = String::new();
        for word in words {
            let (option, start) = match split_option(&word.text) {
                Some((name, start)) => (name, start),
                None => (before.as_str(), 0),
            };
            let in_name = by_form(&word.text[..start], "");
            let value = &word.text[start..];
            let bare = (!option.is_empty()).then(|| self.bare(value, option)).flatten();
            let in_value = by_form(value, option).into_iter().chain(bare).map(|at| start + at);
            let first = word.unknown_from.into_iter().chain(in_name).chain(in_value).min();
            let awaits_value = start > 0 && value.is_empty() && !word.text.ends_with('=');
            before = if awaits_value { option.to_owned() } else { String::new() };
            word.unknown_from = first;
        }
    }

    /// The offset of the first word in `value` that stands for a value of `option`.
    fn bare(&self, value: &str, option: &str) -> Option<usize> {
        // `$NAME` is no placeholder: Slurm does not expand it, and the model says so.
        let value = value.split('$').next().unwrap_or(value);
        if value.contains('[') && matches!(option, "nodelist" | "w" | "exclude" | "x") {
            return is_crossed_out(value).then_some(0);
        }
        let naming = NAMING.contains(&option);
        let is_feature = matches!(option, "constraint" | "C" | "prefer");
        let parts = |c: char| ",&|*()[]=@%/+ ".contains(c) || c == ':' && !is_feature;
        let mut start = 0;
        for item in value.split(parts) {
            if if naming { self.stands_for_name(item) } else { stands_for_value(item, option) } {
                return Some(start);
            }
            start += item.len() + 1;
        }
        None
    }

    fn stands_for_name(&self, item: &str) -> bool {
        let last = item.rsplit(':').next().unwrap_or(item);
        let only_names = parts_of(last).all(|part| ALSO_NAMES.contains(&singular(&part)));
        let describes = is_generic(last) && !only_names;
        let shouts = is_capitals(item) && item.len() > 1;
        let is_known = || self.names().contains(&item);
        let is_slip = || suggest::closest(item, self.names().iter().copied()).is_some();
        (is_letter(last) || is_crossed_out(item) || is_possessive(last) || describes) && !is_known()
            || shouts && !is_slip()
    }
}

/// The name of the option that a word starts with, and the offset of its value.
pub(super) fn split_option(word: &str) -> Option<(&str, usize)> {
    if let Some(long) = word.strip_prefix("--") {
        let name = long.split('=').next().unwrap_or(long);
        return Some((name, word.len().min(name.len() + 3)));
    }
    let short = word.strip_prefix('-')?.get(..1)?;
    Some((short, 2))
}

/// Whether an option is itself a pattern: `--option-name`, `--<flag>`.
pub(super) fn is_pattern(word: &Word) -> bool {
    let name = split_option(&word.text).map_or(word.text.as_str(), |(name, _)| name);
    let names_options = ["option", "opt", "flag", "param", "parameter", "key", "arg", "argument"];
    by_form(name, "") == Some(0)
        || is_generic(name) && parts_of(name).any(|part| names_options.contains(&singular(&part)))
}

fn stands_for_value(item: &str, option: &str) -> bool {
    if option == "mail-type" && suggest::closest(item, KEYWORDS.iter().copied()).is_some() {
        return false;
    }
    let without_unit = item.trim_end_matches('B').trim_end_matches(['M', 'G', 'T']);
    // `cores` is a value of `--cpu-bind`, so a single generic word could be a slip for a keyword.
    let has_keywords =
        ["hint", "bind", "distribution", "exclusive"].iter().any(|o| option.ends_with(o));
    is_letter(item)
        || is_letter(without_unit)
        || is_crossed_out(item)
        || is_possessive(item)
        || is_capitals(item) && !KEYWORDS.contains(&item)
        || is_generic(item) && !has_keywords
}

fn is_letter(item: &str) -> bool {
    matches!(item.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

fn is_capitals(item: &str) -> bool {
    item.starts_with(|c: char| c.is_ascii_uppercase() || c == '_')
        && item.bytes().all(|byte| byte.is_ascii_uppercase() || b"_-".contains(&byte))
}

/// `xx`, `project_2xxx`, `nidXXXX`, `NN`.
fn is_crossed_out(item: &str) -> bool {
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
    let is_listed = |word: &str| GENERIC.contains(&word) || GENERIC.contains(&singular(word));
    let is_word = |part: String| {
        is_listed(&part) || ["num", "n"].iter().filter_map(|n| part.strip_prefix(n)).any(is_listed)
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

/// The offset of the first bracketed placeholder, ellipsis or list of alternatives.
fn by_form(text: &str, option: &str) -> Option<usize> {
    let is_expression = matches!(option, "constraint" | "C" | "prefer");
    text.char_indices()
        .map(|(at, _)| at)
        .find(|&at| {
            let rest = &text[at..];
            match rest.as_bytes()[0] {
                b'<' => rest.len() > 1,
                b'[' if is_expression => {
                    bracketed(rest).is_some_and(|n| !rest[..n].contains(['|', '&', '*']))
                }
                b'[' => bracketed(rest).is_some(),
                b'{' => !text[..at].ends_with('$'),
                b'|' => !is_expression,
                b'@' | b'%' => is_fenced_name(rest),
                _ => ["...", "…", "??", "⟨", "«"].iter().any(|sign| rest.starts_with(sign)),
            }
        })
        // Of `a|b`, the first is as open as the second.
        .map(|at| if text[at..].starts_with('|') { 0 } else { at })
}

/// `@NAME@` or `%NAME%`, which `sed` replaces.
fn is_fenced_name(text: &str) -> bool {
    let name = text[1..].split_once(&text[..1]).map_or("", |(name, _)| name);
    name.len() > 2 && is_capitals(name)
}

/// The length of `[some words]` or `{{ some words }}`. A range of hosts, `[01-04]`, is not one.
fn bracketed(text: &str) -> Option<usize> {
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let closing =
        [("{{", "}}"), ("[", "]")].into_iter().find(|(open, _)| text.starts_with(open))?.1;
    let inner = &text[1..text.find(closing)?];
    let is_words = inner.contains(char::is_alphabetic) || inner.contains(['.', '…']);
    // `[ -f x ]` is a command.
    (is_words && !inner.starts_with([' ', '[']) && !inner.contains('\n'))
        .then_some(1 + inner.len() + closing.len())
}

/// Makes each placeholder one word, for a shell and for sbatch, without moving any offset.
pub(super) fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find(['<', '[', '{']) {
        masked.push_str(&rest[..at]);
        rest = &rest[at..];
        let end = angle_placeholder(rest).or_else(|| bracketed(rest)).unwrap_or(1);
        masked.extend(rest[..end].chars().map(|c| if " \t#'\";()".contains(c) { '_' } else { c }));
        rest = &rest[end..];
    }
    masked + rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Span;

    /// The known part of the last word.
    fn known(line: &str) -> Option<String> {
        let spec = Spec::of("name = 'A'\n[partitions.debug]\n[partitions.queue1]\n[features.IB]\n");
        let mut words: Vec<Word> =
            mask(line).split(' ').map(|text| Word::known(text, Span::file("a.md"))).collect();
        Vocabulary::new(&[spec]).mark(&mut words);
        let last = words.pop().unwrap();
        last.unknown_from.map(|at| last.text[..at].to_owned())
    }

    #[test]
    fn a_placeholder_makes_the_rest_of_its_word_unknown() {
        let cases = [
            ("--account=<your project>", "--account="),
            ("-A [budget code]", ""),
            ("--nodes=<# of nodes>", "--nodes="),
            ("--gres=gpu:a100:<count>", "--gres=gpu:a100:"),
            ("--gres=gpu:a100:N", "--gres=gpu:a100:"),
            ("--gres=gpu:gpu_type:2", "--gres=gpu:"),
            ("--gres=gpu:gh200_xxx:1", "--gres=gpu:"),
            ("--nodelist=nidXXXX", "--nodelist="),
            ("--time=hh:mm:ss", "--time="),
            ("--time=D-HH:MM:SS", "--time="),
            ("-t hours:minutes:seconds", ""),
            ("--mem=XG", "--mem="),
            ("--mem=xGB", "--mem="),
            ("--ntasks=number_of_tasks", "--ntasks="),
            ("-Nnnodes", "-N"),
            ("--partition=PARTITION", "--partition="),
            ("--partition=partition_name", "--partition="),
            ("-p your-queue", ""),
            ("--qos=myqos", "--qos="),
            ("--partition=debug|batch", "--partition="),
            ("--partition=[debug|batch]", "--partition="),
            ("--constraint=feature1&feature2", "--constraint="),
            ("--nodes={{ nodes }}", "--nodes="),
            ("--nodes=@NODES@", "--nodes="),
            ("--account=???", "--account="),
            ("--hint=[no]multithread", "--hint="),
            ("--error=...", "--error="),
        ];
        for (line, expected) in cases {
            assert_eq!(known(line).as_deref(), Some(expected), "{line}");
        }
    }

    #[test]
    fn values_and_slips_for_them_stay_known() {
        for line in [
            "--nodelist=n[001-004]",
            "--nodelist=n001",
            "--constraint=[ib|opa]",
            "--constraint=IB",
            "--constraint=CPU_GEN:RME&CPU_GEN:SKX",
            "--partition=DEBUG",
            "--partition=queue1",
            "--partition=gpu_old",
            "--partition=gpus",
            "--partition=myriad",
            "--gres=gpu:a100:2",
            "--gres=gpu:A100:2",
            "--mem=4GiB",
            "--time=UNLIMITED",
            "--time=2h",
            "--nodes=two",
            "--mail-type=BEGN",
            "--hint=exclusive",
            "--account=$GROUP",
            "--account=${GROUP}",
            "--time=2 hours",
            "--array=1-9%2",
        ] {
            assert_eq!(known(line), None, "{line}");
        }
    }
}
