//! The grammars of options that ask for no resources, so that only their form matters.

use super::numbers;
use super::version::{Dialect, Version};
use crate::suggest;

const HINTS: &[&str] = &["compute_bound", "memory_bound", "multithread", "nomultithread"];

pub const MAIL_TYPES: &[&str] = &[
    "NONE",
    "BEGIN",
    "END",
    "FAIL",
    "REQUEUE",
    "ALL",
    "INVALID_DEPEND",
    "STAGE_OUT",
    "TIME_LIMIT",
    "TIME_LIMIT_90",
    "TIME_LIMIT_80",
    "TIME_LIMIT_50",
    "ARRAY_TASKS",
];

const SIGNALS: &[&str] = &[
    "HUP", "INT", "QUIT", "ABRT", "KILL", "ALRM", "TERM", "CHLD", "USR1", "USR2", "PIPE", "URG",
    "CONT", "STOP", "TSTP", "TTIN", "TTOU", "XCPU", "WINCH",
];

const GRES_FLAGS: &[&str] = &[
    "disable-binding",
    "enforce-binding",
    "allow-task-sharing",
    "multiple-tasks-per-sharing",
    "one-task-per-sharing",
];

const CPU_BINDINGS: &[&str] = &[
    "cores",
    "threads",
    "sockets",
    "ldoms",
    "none",
    "rank",
    "map_cpu",
    "mask_cpu",
    "rank_ldom",
    "map_ldom",
    "mask_ldom",
    "boards",
    "quiet",
    "verbose",
    "help",
    "core",
    "thread",
    "socket",
    "ldom",
    "board",
    "no",
    "q",
    "v",
    "mapcpu",
    "maskcpu",
    "mapldom",
    "maskldom",
];

const MEMORY_BINDINGS: &[&str] = &[
    "local", "none", "rank", "map_mem", "mask_mem", "prefer", "sort", "nosort", "quiet", "verbose",
    "help", "no", "p", "q", "v", "mapmem", "maskmem",
];

const RESOURCE_LIMITS: &[&str] = &[
    "ALL", "NONE", "AS", "CORE", "CPU", "DATA", "FSIZE", "MEMLOCK", "NOFILE", "NPROC", "RSS",
    "STACK",
];

const DEPENDENCIES: &[&str] =
    &["after", "afterany", "afterok", "afternotok", "aftercorr", "afterburstbuffer", "expand"];

pub fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn one_of(word: &str, words: &[&'static str]) -> Result<(), String> {
    match is_one_of(word, words) {
        true => Ok(()),
        false => Err(suggest::help(word, words.iter().copied())),
    }
}

fn each_of(list: &str, words: &[&'static str]) -> Result<(), String> {
    list.split(',').try_for_each(|word| one_of(word, words))
}

fn ensure(holds: bool, help: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| help.to_owned())
}

/// Checks the value of an option; the error says what to write. Options not named take any text.
pub fn check(option: &str, text: &str, dialect: &Dialect) -> Result<(), String> {
    match option {
        "hint" | "mem-bind" | "cpu-bind" | "gpu-bind" if text == "help" => Ok(()),
        "hint" => each_of(text, HINTS),
        "exclusive" if dialect.before(Version(24, 5)) => {
            one_of(text, &["user", "mcs", "exclusive", "oversubscribe"])
        }
        "exclusive" => {
            one_of(text, &["user", "mcs", "topo", "exclusive", "oversubscribe", "allocation"])
        }
        "gres-flags" if dialect.is_old() => one_of(text, &GRES_FLAGS[..2]),
        "gres-flags" => each_of(text, GRES_FLAGS),
        "kill-on-invalid-dep" => one_of(text, &["yes", "no"]),
        "no-kill" => one_of(text, &["off", "no", "set"]),
        "wait-all-nodes" => ensure(numbers::whole(text).is_some_and(|n| n <= 1), "write 0 or 1"),
        "open-mode" => {
            ensure(text.starts_with(['a', 'A', 't', 'T']), "write `append` or `truncate`")
        }
        "mail-type" if text.split(',').any(|word| is_one_of(word, MAIL_TYPES)) => Ok(()),
        "mail-type" => each_of(text, MAIL_TYPES),
        "profile" => {
            let kinds = ["none", "all", "energy", "task", "lustre", "network"];
            let text = text.to_ascii_lowercase();
            if kinds.iter().any(|kind| text.contains(kind)) {
                Ok(())
            } else {
                one_of(&text, &kinds)
            }
        }
        "cpu-bind" => binding(text, CPU_BINDINGS),
        "mem-bind" => binding(text, MEMORY_BINDINGS),
        "gpu-bind" => gpu_binding(text),
        "distribution" => distribution(text),
        "cpu-freq" => cpu_frequency(text),
        "gpu-freq" => {
            text.split(',').map(|item| item.trim_start_matches("memory=")).try_for_each(|level| {
                numbers::whole(level).map_or_else(
                    || one_of(level, &["low", "medium", "high", "highm1", "verbose"]),
                    |_| Ok(()),
                )
            })
        }
        "propagate" => each_of(&text.replace("RLIMIT_", ""), RESOURCE_LIMITS),
        "acctg-freq" => ensure(
            text.split(',').all(|item| item.rsplit('=').next().and_then(numbers::whole).is_some()),
            "write intervals in seconds, such as `task=30,energy=60`",
        ),
        "signal" => signal(text),
        "dependency" => dependency(text),
        "begin" | "deadline" => ensure(
            is_moment(text),
            "write a time such as `16:00`, `tomorrow`, `now+2hours` or `2030-01-20T12:34:00`",
        ),
        "switches" => {
            let count = text.split('@').next().and_then(numbers::whole);
            ensure(count.is_some_and(|count| count > 0), "write `count` or `count@time`")
        }
        "core-spec" | "thread-spec" => {
            ensure(numbers::whole(text).is_some(), "write a whole number")
        }
        "delay-boot" => ensure(numbers::minutes(text).is_some(), "write a number of minutes"),
        "nice" => ensure(
            !text.starts_with('-') || numbers::whole(&text[1..]).is_none_or(|n| n == 0),
            "only an administrator may give a negative value",
        ),
        _ => Ok(()),
    }
}

/// Keywords, some followed by a list of CPUs or masks, whose items also stand between commas.
fn binding(text: &str, words: &[&'static str]) -> Result<(), String> {
    let is_list_item =
        |item: &str| item.chars().all(|c| c.is_ascii_hexdigit() || "xX*.".contains(c));
    text.split([',', ';'])
        .filter(|item| !is_list_item(item))
        .try_for_each(|item| one_of(item.split([':', '=']).next().unwrap_or(item), words))
}

fn gpu_binding(text: &str) -> Result<(), String> {
    let text = text.to_ascii_lowercase();
    let text = text.strip_prefix("verbose,").unwrap_or(&text);
    let listed = ["map_gpu:", "mask_gpu:", "per_task:", "single:", "verbose"];
    ensure(
        text.starts_with(['c', 'n']) || listed.iter().any(|start| text.starts_with(start)),
        "write `closest`, `none`, `single:N`, `per_task:N`, `map_gpu:LIST` or `mask_gpu:LIST`",
    )
}

/// Slurm looks only at how each word starts.
fn cpu_frequency(text: &str) -> Result<(), String> {
    let starts = ["lo", "med", "hi", "co", "perf", "pow", "user", "onde", "sche"];
    let is_level = |word: &str| {
        numbers::leading(word).is_some() || starts.iter().any(|start| word.starts_with(start))
    };
    ensure(
        text.to_ascii_lowercase().split(['-', ':']).all(is_level),
        "write kilohertz, `low`, `medium` or `high`, a range of them, or a governor",
    )
}

fn distribution(text: &str) -> Result<(), String> {
    if text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("plane")) {
        let size = text.split_once('=').and_then(|(_, size)| numbers::leading(size));
        return ensure(size.is_some_and(|(size, _)| size > 0), "write `plane=SIZE`");
    }
    let (methods, packing) = text.split_once(',').unwrap_or((text, "pack"));
    one_of(packing, &["pack", "nopack"])?;
    let levels: Vec<&str> = methods.split(':').filter(|level| !level.is_empty()).collect();
    match levels[..] {
        [only] if is_one_of(only, &["hostfile", "pack", "nopack"]) => Ok(()),
        [only] => one_of(only, &["block", "cyclic", "arbitrary", "*"]),
        [nodes, ref within @ ..] if within.len() <= 2 => {
            one_of(nodes, &["block", "cyclic", "*"])?;
            within.iter().try_for_each(|level| one_of(level, &["block", "cyclic", "fcyclic", "*"]))
        }
        _ => Err("write up to three methods, as in `block:cyclic:cyclic`".to_owned()),
    }
}

fn signal(text: &str) -> Result<(), String> {
    let text = text.to_ascii_uppercase();
    let text = text.trim_start_matches(['R', 'B']);
    let text = text.strip_prefix(':').unwrap_or(text);
    let (name, seconds) = text.split_once('@').unwrap_or((text, ""));
    ensure(
        seconds.is_empty() || numbers::whole(seconds).is_some_and(|seconds| seconds <= 0xffff),
        "after `@` comes a number of seconds, up to 65535",
    )?;
    match numbers::whole(name) {
        Some(1..) => Ok(()),
        _ => one_of(name.strip_prefix("SIG").unwrap_or(name), SIGNALS),
    }
}

fn dependency(text: &str) -> Result<(), String> {
    let is_job = |id: &str| {
        numbers::leading(id)
            .is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with(['_', '+']))
    };
    // Lists of array tasks, as in `afterok:7_[1,3]`, hold commas of their own.
    if text.is_empty() || text.contains('[') {
        return Ok(());
    }
    text.split([',', '?']).try_for_each(|item| match item.split_once(':') {
        Some((kind, jobs)) => {
            one_of(kind, DEPENDENCIES)?;
            ensure(jobs.split(':').all(is_job), "after the colon come the numbers of jobs")
        }
        None => ensure(
            is_job(item) || is_one_of(item, &["singleton"]),
            "write `afterok:JOB` or the like, or `singleton`",
        ),
    })
}

/// Whether the words and the offset from `now` are Slurm's. Dates are not checked for their range.
fn is_moment(text: &str) -> bool {
    const WORDS: &[&str] = &[
        "today",
        "tomorrow",
        "midnight",
        "noon",
        "elevenses",
        "fika",
        "teatime",
        "uts",
        "am",
        "pm",
        "t",
    ];
    const UNITS: &[&str] = &["", "second", "minute", "hour", "day", "week"];
    let text = text.to_ascii_lowercase();
    if let Some(offset) = text.strip_prefix("now") {
        let number = offset.trim_start().strip_prefix(['+', '-']).and_then(numbers::leading);
        let is_unit = |unit: &str| {
            UNITS.contains(&unit.strip_suffix('s').filter(|u| !u.is_empty()).unwrap_or(unit))
        };
        return offset.is_empty() || number.is_some_and(|(_, unit)| is_unit(unit.trim()));
    }
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let word = WORDS.iter().find_map(|word| rest.strip_prefix(word));
        match word
            .or_else(|| rest.strip_prefix(|c: char| c.is_ascii_digit() || " :/.-".contains(c)))
        {
            Some(shorter) => rest = shorter,
            None => return false,
        }
    }
    !text.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_grammar_takes_its_own_values_and_no_others() {
        for (option, good, bad) in [
            ("hint", "nomultithread", "nohyperthread"),
            ("exclusive", "user", "yes"),
            ("mail-type", "end,FAIL", "DONE"),
            ("open-mode", "append", "overwrite"),
            ("cpu-bind", "verbose,map_cpu:0,8,16*2", "corse"),
            ("cpu-bind", "mask_cpu:0xfe,fe00", "mask:0xfe"),
            ("mem-bind", "local", "near"),
            ("gpu-bind", "verbose,per_task:1", "map:0"),
            ("distribution", "block:cyclic,pack", "block:round"),
            ("distribution", "plane=4", "plane"),
            ("signal", "B:SIGUSR1@90", "USR1@2m"),
            ("signal", "10", "USR3"),
            ("dependency", "afterok:1:2_3,singleton", "afterok"),
            ("dependency", "after:7+10?afterany:8", "whenok:7"),
            ("begin", "now+2hours", "now+2h"),
            ("begin", "2030-01-20T12:34:00", "monday"),
            ("switches", "1@60", "one"),
            ("nice", "100", "-5"),
            ("cpu-freq", "2000000-high:OnDemand", "fast"),
            ("gpu-freq", "memory=877,high", "fast"),
            ("propagate", "STACK,core", "STACKS"),
            ("acctg-freq", "task=30,energy=60", "often"),
        ] {
            assert_eq!(check(option, good, &Dialect::default()), Ok(()), "{option}={good}");
            assert!(check(option, bad, &Dialect::default()).is_err(), "{option}={bad}");
        }
    }
}
