//! The grammars of options that ask for no resources, so that only their form matters.

use base::suggest;
use base::text::{after_prefix, among};

use super::{Opt, dates, numbers};
use crate::slurm::version::{SlurmDialect, Version};
use crate::submission::Command;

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

/// Keywords, each list with the series that brought it.
type KeywordsBySeries = [(Version, &'static [&'static str])];

const SIGNALS: &KeywordsBySeries = &[
    (Version::OLDEST, &["HUP", "INT", "QUIT", "ABRT", "KILL", "ALRM", "TERM", "USR1", "USR2"]),
    (Version::OLDEST, &["URG", "CONT", "STOP", "TSTP", "TTIN", "TTOU"]),
    (Version(20, 11), &["XCPU"]),
    (Version(23, 11), &["CHLD", "PIPE"]),
];

const SHARING: &KeywordsBySeries = &[
    (Version::OLDEST, &["user", "mcs", "exclusive", "oversubscribe"]),
    (Version(24, 5), &["topo"]),
    (Version(26, 5), &["allocation"]),
];

const GPU_BINDINGS: &KeywordsBySeries = &[
    (Version::OLDEST, &["closest", "map_gpu:", "mask_gpu:"]),
    (Version(20, 11), &["single:"]),
    (Version(21, 8), &["none", "per_task:"]),
    (Version(23, 11), &["map:", "mask:"]),
];

/// The two of each pair exclude each other.
const GRES_FLAGS: [[&str; 2]; 2] = [
    ["disable-binding", "enforce-binding"],
    ["multiple-tasks-per-sharing", "one-task-per-sharing"],
];

/// The furthest that `--nice` may go either way.
const MAX_NICE: u64 = 2_147_483_645;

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
    "one_thread",
    "quiet",
    "verbose",
    "help",
    "core",
    "thread",
    "socket",
    "ldom",
    "no",
    "q",
    "v",
    "mapcpu",
    "maskcpu",
    "mapldom",
    "maskldom",
];

const MEMORY_BINDINGS: &[&str] = &[
    "local", "none", "rank", "map_mem", "mask_mem", "prefer", "quiet", "verbose", "help", "no",
    "p", "q", "v", "mapmem", "maskmem",
];

const RESOURCE_LIMITS: &[&str] = &[
    "ALL", "NONE", "AS", "CORE", "CPU", "DATA", "FSIZE", "MEMLOCK", "NOFILE", "NPROC", "RSS",
    "STACK",
];

const DEPENDENCIES: &[&str] =
    &["after", "afterany", "afterok", "afternotok", "aftercorr", "afterburstbuffer", "expand"];

pub fn is_one_of(word: &str, words: &[&str]) -> bool {
    among(words, word).is_some()
}

fn one_of(word: &str, words: &[&'static str]) -> Result<(), String> {
    if is_one_of(word, words) { Ok(()) } else { Err(suggest::help(word, words.iter().copied())) }
}

fn each_of(list: &str, words: &[&'static str]) -> Result<(), String> {
    list.split(',').try_for_each(|word| one_of(word, words))
}

fn known(words: &KeywordsBySeries, dialect: &SlurmDialect) -> Vec<&'static str> {
    let lists = words.iter().filter(|(first, _)| !dialect.before(*first));
    lists.flat_map(|(_, words)| words.iter().copied()).collect()
}

fn ensure(holds: bool, help: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(help.to_owned()) }
}

/// Checks the value of an option; the error says what to write. Options not named take any text.
/// `command` is `None` where the option may belong to any.
pub fn check(
    option: Opt,
    text: &str,
    command: Option<Command>,
    dialect: &SlurmDialect,
) -> Result<(), String> {
    match option {
        Opt::Hint | Opt::MemBind | Opt::CpuBind if text == "help" => Ok(()),
        Opt::MemBind | Opt::Batch if text.is_empty() => {
            Err("add one, or remove the option".to_owned())
        }
        Opt::Hint => each_of(text, HINTS),
        Opt::Exclusive => one_of(text, &known(SHARING, dialect)),
        Opt::GresFlags => gres_flags(text, command, dialect),
        Opt::Requeue if dialect.since(Version(26, 5)) => one_of(text, &["expedite"]),
        Opt::OomKillStep => ensure(["0", "1"].contains(&text), "write 0 or 1"),
        Opt::GetUserEnv => {
            let mode = numbers::leading(text).map_or(text, |(_, mode)| mode);
            let is_valid = mode.is_empty() || mode.starts_with(['s', 'S', 'l', 'L']);
            ensure(is_valid, "write seconds, `S` or `L`, as in `10L`")
        }
        Opt::Priority => {
            ensure(!text.starts_with('-'), "write a number that is not negative, or `TOP`")
        }
        Opt::MemUpdate => {
            let parts = text.split_once('@');
            let is_valid = parts.is_some_and(|(margin, delay)| {
                numbers::whole(margin).is_some_and(|n| n > 0) && numbers::minutes(delay).is_some()
            });
            ensure(is_valid, "write `margin@delay`")
        }
        Opt::AccelBind => ensure(text.contains(['g', 'n', 'v']), "write some of `g`, `n` and `v`"),
        Opt::KillCommand => signal_name(text, dialect),
        Opt::TresBind => text.split('+').try_for_each(|item| {
            let how = item.strip_prefix("gres/").and_then(|item| item.split_once(':'));
            gpu_binding(how.ok_or("write `gres/NAME:BINDING`")?.1, dialect)
        }),
        Opt::KillOnInvalidDep => one_of(text, &["yes", "no"]),
        Opt::NoKill => one_of(text, &["off", "no", "set"]),
        Opt::WaitAllNodes => ensure(numbers::whole(text).is_some_and(|n| n <= 1), "write 0 or 1"),
        Opt::OpenMode => {
            ensure(text.starts_with(['a', 'A', 't', 'T']), "write `append` or `truncate`")
        }
        Opt::MailType if text.split(',').any(|word| is_one_of(word, MAIL_TYPES)) => Ok(()),
        Opt::MailType => each_of(text, MAIL_TYPES),
        Opt::Profile => {
            let kinds = ["none", "all", "energy", "task", "lustre", "network"];
            let text = text.to_ascii_lowercase();
            ensure(kinds.iter().any(|kind| text.contains(kind)), &suggest::help(&text, kinds))
        }
        Opt::CpuBind if dialect.since(Version(22, 5)) => binding(text, CPU_BINDINGS),
        Opt::CpuBind => binding(text, &[CPU_BINDINGS, &["boards", "board"]].concat()),
        Opt::MemBind if dialect.since(Version(25, 11)) => binding(text, MEMORY_BINDINGS),
        Opt::MemBind => binding(text, &[MEMORY_BINDINGS, &["sort", "nosort"]].concat()),
        // 19.05 ignores a binding that it cannot read.
        Opt::GpuBind if !dialect.before(Version(20, 2)) => gpu_binding(text, dialect),
        Opt::Distribution => distribution(text),
        Opt::CpuFreq => cpu_frequency(text),
        Opt::GpuFreq => ensure(
            text.split(',').map(|item| item.trim_start_matches("memory=")).all(|level| {
                numbers::whole(level).is_some()
                    || ["low", "medium", "high", "highm1", "verbose"].contains(&level)
            }),
            "write megahertz, `low`, `medium`, `highm1` or `high`",
        ),
        Opt::Propagate => each_of(&text.replace("RLIMIT_", ""), RESOURCE_LIMITS),
        Opt::AcctgFreq => ensure(
            text.split(',').filter(|item| !item.is_empty()).all(|item| {
                let (kind, seconds) = item.split_once('=').unwrap_or(("task", item));
                is_one_of(kind, &["task", "energy", "network", "filesystem"])
                    && numbers::leading(seconds).is_some()
            }),
            "write intervals in seconds, such as `task=30,energy=60`",
        ),
        Opt::Signal => signal(text, dialect),
        Opt::Dependency => dependency(text),
        Opt::Begin | Opt::Deadline => ensure(
            dates::is_date(text),
            "write a time such as `16:00`, `tomorrow`, `now+2hours` or `2030-01-20T12:34:00`",
        ),
        Opt::Switches => {
            let count = text.split('@').next().and_then(numbers::whole);
            ensure(count.is_some_and(|count| count > 0), "write `count` or `count@time`")
        }
        Opt::CoreSpec
        | Opt::Immediate
        | Opt::KillOnBadExit
        | Opt::Relative
        | Opt::ResvPorts
        | Opt::Wait => {
            ensure(text.is_empty() || numbers::whole(text).is_some(), "write a whole number")
        }
        Opt::ThreadSpec | Opt::Threads | Opt::MsgTimeout => {
            ensure(numbers::whole(text).is_some_and(|n| n > 0), "write a whole number above zero")
        }
        Opt::DelayBoot => ensure(numbers::minutes(text).is_some(), "write a number of minutes"),
        Opt::Nice if numbers::leading(text).is_some_and(|(n, _)| n > MAX_NICE) => {
            Err(format!("write at most {MAX_NICE}"))
        }
        Opt::Nice => ensure(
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

fn gres_flags(text: &str, command: Option<Command>, dialect: &SlurmDialect) -> Result<(), String> {
    if dialect.before(Version(23, 11)) {
        return one_of(text, &GRES_FLAGS[0]);
    }
    let given: Vec<&str> = text.split(',').collect();
    let of_steps = "allow-task-sharing";
    let is_srun = command.is_none_or(|command| command == Command::Srun);
    ensure(is_srun || !is_one_of(of_steps, &given), "only srun takes `allow-task-sharing`")?;
    each_of(text, &[GRES_FLAGS.as_flattened(), &[of_steps]].concat())?;
    match GRES_FLAGS.iter().find(|pair| pair.iter().all(|flag| is_one_of(flag, &given))) {
        Some([one, other]) => Err(format!("`{one}` and `{other}` exclude each other")),
        None => Ok(()),
    }
}

fn gpu_binding(text: &str, dialect: &SlurmDialect) -> Result<(), String> {
    let text = text.to_ascii_lowercase();
    let text = text.strip_prefix("verbose,").unwrap_or(&text);
    let kinds = known(GPU_BINDINGS, dialect);
    let is_it = |kind: &&str| match text.strip_prefix(kind) {
        Some(list) if kind.starts_with("map") => {
            list.chars().all(|c| c.is_ascii_digit() || ",*".contains(c))
        }
        Some(list) if kind.starts_with("mask") => {
            list.chars().all(|c| c.is_ascii_hexdigit() || "x,*".contains(c))
        }
        Some(_) => true,
        // Before 23.11, the first letter of `closest` or `none` is enough.
        None => {
            !dialect.since(Version(23, 11)) && !kind.ends_with(':') && text.starts_with(&kind[..1])
        }
    };
    ensure(kinds.iter().any(is_it), &format!("write one of `{}`", kinds.join("`, `")))
}

/// `least[-most[:governor]]`, or a governor alone. Slurm looks only at how each word starts.
fn cpu_frequency(text: &str) -> Result<(), String> {
    let text = text.to_ascii_lowercase();
    let is_governor = |word: &str| {
        ["co", "perf", "pow", "user", "onde", "sche"].iter().any(|s| word.starts_with(s))
    };
    // The named levels rank above any number.
    let level = |word: &str| {
        let named = ["lo", "med", "hi"].iter().position(|start| word.starts_with(start));
        named
            .map(|rank| (rank + 1, 0))
            .or(numbers::leading(word).map(|(kilohertz, _)| (0, kilohertz)))
    };
    let (range, governor) = text.split_once(':').map_or((&*text, None), |(r, g)| (r, Some(g)));
    let is_valid = match range.split_once('-') {
        Some((least, most)) => {
            level(least).zip(level(most)).is_some_and(|(least, most)| least <= most)
                && governor.is_none_or(is_governor)
        }
        None => governor.is_none() && (level(range).is_some() || is_governor(range)),
    };
    ensure(
        is_valid,
        "write kilohertz, `low`, `medium` or `high`, a governor, or `least-most:governor`",
    )
}

fn distribution(text: &str) -> Result<(), String> {
    if after_prefix(text, "plane").is_some() {
        let size = text.split_once('=').and_then(|(_, size)| numbers::whole(size));
        return ensure(size.is_some_and(|size| size > 0), "write `plane=SIZE`");
    }
    let (methods, packing) = text.split_once(',').unwrap_or((text, "pack"));
    if !packing.is_empty() {
        one_of(packing, &["pack", "nopack"])?;
    }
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

fn signal(text: &str, dialect: &SlurmDialect) -> Result<(), String> {
    let text = text.to_ascii_uppercase();
    let text =
        ['R', 'B', 'R'].iter().fold(&*text, |text, flag| text.strip_prefix(*flag).unwrap_or(text));
    let text = text.strip_prefix(':').unwrap_or(text);
    let (name, seconds) = text.split_once('@').unwrap_or((text, ""));
    ensure(
        seconds.is_empty() || numbers::whole(seconds).is_some_and(|seconds| seconds <= 0xffff),
        "after `@` comes a number of seconds, up to 65535",
    )?;
    signal_name(name, dialect)
}

fn signal_name(name: &str, dialect: &SlurmDialect) -> Result<(), String> {
    let name = name.to_ascii_uppercase();
    match numbers::whole(&name) {
        Some(1..) => Ok(()),
        _ => one_of(name.strip_prefix("SIG").unwrap_or(&name), &known(SIGNALS, dialect)),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_grammar_takes_its_own_values_and_no_others() {
        for (option, good, bad) in [
            (Opt::Hint, "nomultithread", "nohyperthread"),
            (Opt::Exclusive, "user", "yes"),
            (Opt::MailType, "end,FAIL", "DONE"),
            (Opt::OpenMode, "append", "overwrite"),
            (Opt::CpuBind, "verbose,map_cpu:0,8,16*2", "corse"),
            (Opt::CpuBind, "mask_cpu:0xfe,fe00", "mask:0xfe"),
            (Opt::MemBind, "local", "near"),
            (Opt::GpuBind, "verbose,per_task:1", "far:0"),
            (Opt::Distribution, "block:cyclic,pack", "block:round"),
            (Opt::Distribution, "plane=4", "plane"),
            (Opt::Signal, "B:SIGUSR1@90", "USR1@2m"),
            (Opt::Signal, "10", "USR3"),
            (Opt::Dependency, "afterok:1:2_3,singleton", "afterok"),
            (Opt::Dependency, "after:7+10?afterany:8", "whenok:7"),
            (Opt::Begin, "now+2hours", "now+2h"),
            (Opt::Begin, "2030-01-20T12:34:00", "monday"),
            (Opt::Switches, "1@60", "one"),
            (Opt::Nice, "100", "-5"),
            (Opt::CpuFreq, "2000000-high:OnDemand", "fast"),
            (Opt::GpuFreq, "memory=877,high", "fast"),
            (Opt::Propagate, "STACK,core", "STACKS"),
            (Opt::AcctgFreq, "task=30,energy=60", "often"),
        ] {
            assert_eq!(
                check(option, good, None, &SlurmDialect::default()),
                Ok(()),
                "{option}={good}"
            );
            assert!(check(option, bad, None, &SlurmDialect::default()).is_err(), "{option}={bad}");
        }
    }
}
