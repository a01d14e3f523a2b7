//! Names that sound like options of Slurm, such as `--memory` or `--mem-per-task`, and what is meant.
//!
//! Plugins add real options, so only two kinds of name count: one that consists wholly of the words
//! for a job's size, place and output, and one that extends an option of which no plugin has variants.

use std::cmp::Reverse;

use super::{Opt, OptionProperty::NeverExtended, TABLE};

/// The spellings of each word. The first stands for all.
const WORDS: &[&[&str]] = &[
    &["mem", "memory", "ram"],
    &["cpus", "cpu", "cores", "core", "procs", "proc", "processors"],
    &["tasks", "task", "processes", "ranks"],
    &["nodes", "node"],
    &["gpus", "gpu"],
    &["sockets", "socket"],
    &["threads", "thread"],
    &["time", "walltime", "runtime", "wallclock", "duration"],
    &["partition", "queue"],
    &["output", "out", "stdout", "log"],
    &["error", "err", "stderr"],
    &["input", "stdin"],
    &["mail", "email"],
    &["user", "address"],
    &["chdir", "workdir", "cwd", "directory"],
    &["account"],
    &["array"],
    &["constraint", "feature", "features"],
    &["dependency", "depend"],
    &["exclude"],
    &["exclusive"],
    &["gres"],
    &["job"],
    &["list"],
    &["name"],
    &["per"],
    &["qos"],
    &["reservation"],
    &["type"],
];

/// Words that go with the others, but do not tell one option from another.
const FILLERS: &[&str] = &[
    "n", "num", "number", "of", "count", "total", "size", "max", "min", "limit", "wall", "file",
    "working",
];

/// No option is longer, and splitting a name takes time.
const MAX_LENGTH: usize = 40;

/// The option among `options` that an invented name stands for. `typed` is in lower case.
pub fn meant(typed: &str, options: impl Iterator<Item = Opt>) -> Option<Opt> {
    let Some(words) = words(typed) else {
        let is_extended = |option: &Opt| {
            let rest = typed.strip_prefix(option.name());
            rest.is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_alphabetic()))
        };
        let all = TABLE.iter().map(|&(option, _)| option).filter(|option| option.is(NeverExtended));
        return all.filter(is_extended).max_by_key(|option| option.name().len());
    };
    let likeness = |option: Opt| {
        let own = self::words(option.name())?;
        let shared = own.iter().filter(|word| words.contains(word)).count();
        let is_same = own.len() == shared && shared == words.len();
        let rank = (is_same, own.first() == words.first(), shared, option.is(NeverExtended));
        (shared > 0).then_some(((rank, Reverse(own.len()), Reverse(option.name().len())), option))
    };
    options.filter_map(likeness).max().map(|(_, option)| option)
}

/// Whether a name has an option's words in other spellings, as `--walltime` has for `--time`.
pub fn is_synonym(typed: &str, option: &str) -> bool {
    words(typed).is_some_and(|typed| words(option) == Some(typed))
}

/// Whether a name says something else than an option that it resembles. `--cpus-per-node` is one
/// letter from `--gpus-per-node`, and no slip for it.
pub fn says_otherwise(typed: &str, option: &str) -> bool {
    let differing = typed.split('-').zip(option.split('-')).filter(|(one, other)| one != other);
    let mut meanings = differing.filter_map(|(one, other)| Some((words(one)?, words(other))));
    typed.split('-').count() == option.split('-').count()
        && meanings.any(|(one, other)| !one.is_empty() && Some(one) != other)
}

/// The words of a name less its fillers, if it consists of nothing else. Hyphens may be left out.
fn words(name: &str) -> Option<Vec<&'static str>> {
    let name = name.trim_start_matches('-');
    if name.is_empty() || name.len() > MAX_LENGTH {
        return name.is_empty().then(Vec::new);
    }
    let spellings = WORDS.iter().flat_map(|all| all.iter().map(|one| (*one, all.first().copied())));
    spellings.chain(FILLERS.iter().map(|filler| (*filler, None))).find_map(|(spelling, word)| {
        let rest = words(name.strip_prefix(spelling)?)?;
        Some(word.into_iter().chain(rest).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meant(typed: &str) -> Option<&'static str> {
        super::meant(typed, TABLE.iter().map(|&(option, _)| option)).map(Opt::name)
    }

    #[test]
    fn a_name_made_of_slurms_words_leads_to_the_nearest_option() {
        for (typed, option) in [
            ("memory", "mem"),
            ("mem-per-task", "mem-per-cpu"),
            ("memory-per-gpu", "mem-per-gpu"),
            ("cores-per-task", "cpus-per-task"),
            ("walltime", "time"),
            ("timelimit", "time"),
            ("num-nodes", "nodes"),
            ("queue", "partition"),
            ("name", "job-name"),
            ("output-file", "output"),
            ("email-address", "mail-user"),
            ("time-01:00:00", "time"),
            ("mem4g", "mem"),
        ] {
            assert_eq!(meant(typed), Some(option), "{typed}");
        }
    }

    #[test]
    fn the_options_of_plugins_are_not_taken_for_inventions() {
        let real = "container-image container-name container-workdir uenv view environment image \
                    volume module gpu-cmode gpu-mps gpu-srange nvmps mpibind use-env tmpdir memkind \
                    overcommit-memory job-reporting ear-policy cpu-power-cap disable-turbomode max";
        for name in real.split_whitespace() {
            assert_eq!(meant(name), None, "{name}");
        }
    }
}
