//! Options that exclude or need each other on any cluster.

use base::diagnostic::{Diagnostic, Rule, Severity};

use super::example::job;
use super::moment;
use super::numbers::FOR_EVER;
use super::request::Request;
use super::value::Value;
use super::version::{Dialect, Version};

pub static CONFLICTING_OPTIONS: Rule = Rule {
    name: "conflicting-options",
    severity: Severity::Error,
    properties: &[],
    summary: "Options exclude or contradict each other, or one needs another that is missing.",
    explanation: "Slurm refuses such a job on any cluster. For example, a job has only one of \
                  `--mem`, `--mem-per-cpu` and `--mem-per-gpu`, and at least one of its `--gpus` \
                  on each node.",
    failing: job!("#SBATCH --mem=4G\n#SBATCH --mem-per-cpu=1G"),
    passing: job!("#SBATCH --mem-per-cpu=1G"),
};

/// Options that exclude each other, each pair with the series from which that is so. `None` is for
/// all that have both.
const EXCLUSIVE_PAIRS: &[(&str, &str, Option<Version>)] = &[
    ("mem", "mem-per-cpu", None),
    ("mem", "mem-per-gpu", None),
    ("mem-per-cpu", "mem-per-gpu", None),
    ("cpus-per-task", "cpus-per-gpu", None),
    ("ntasks-per-gpu", "tres-per-task", None),
    ("ntasks-per-gpu", "gpus-per-task", None),
    ("ntasks-per-gpu", "gpus-per-socket", None),
    ("ntasks-per-gpu", "ntasks-per-node", None),
    ("core-spec", "thread-spec", None),
    ("quiet", "verbose", None),
    ("bb", "bbf", None),
    ("exclusive", "oversubscribe", Some(Version(23, 2))),
    ("exclusive", "overlap", Some(Version(21, 8))),
    ("exact", "whole", None),
    ("pty", "output", None),
    ("pty", "error", None),
    ("pty", "input", None),
    ("pty", "async", None),
    ("immediate", "async", None),
    ("relative", "nodelist", None),
    ("relative", "exclude", None),
    ("no-allocate", "exclude", None),
    ("no-allocate", "relative", None),
    ("wrap", "external", None),
];

pub type Conflict = Box<Diagnostic>;

pub fn conflict(request: &Request, options: [&str; 2], message: String, help: &str) -> Conflict {
    let mut finding =
        Diagnostic::new(&CONFLICTING_OPTIONS, request.place(&options), message).help(help);
    if let (Some(_), Some(other)) = (request.get(options[0]), request.typed(options[1])) {
        finding = finding.related(other.span.clone(), format!("`--{}` is given here", other.name));
    }
    Box::new(finding)
}

/// Options that the command refuses to take together, even for a step.
pub fn exclusive(request: &Request, dialect: &Dialect) -> Result<(), Conflict> {
    let has = |name: &str| request.typed(name).is_some();
    let applies = |since: &Option<Version>| since.is_none_or(|since| dialect.since(since));
    let pairs = EXCLUSIVE_PAIRS
        .iter()
        .filter(|(one, other, since)| has(one) && has(other) && applies(since));
    let pair = pairs.map(|&(one, other, _)| [one, other]).next();
    let Some([one, other]) = pair.or_else(|| asked_twice(request, dialect)) else { return Ok(()) };
    let message = format!("`--{one}` and `--{other}` exclude each other");
    Err(conflict(request, [other, one], message, "remove one of them"))
}

/// Two options that exclude each other only where they ask for the same thing.
fn asked_twice(request: &Request, dialect: &Dialect) -> Option<[&'static str; 2]> {
    if let Some(whole) = request.get("tres-per-task")
        && let Value::PerTask(each) = &whole.value
    {
        let is_apart =
            |name| request.typed(name).is_some_and(|s| s.span.range() != whole.span.range());
        let has_gpus = each.gres.iter().any(|(name, _)| name.is_gpu());
        for (name, is_asked) in
            [("cpus-per-task", each.cpus.is_some()), ("gpus-per-task", has_gpus)]
        {
            if is_asked && is_apart(name) {
                return Some([name, "tres-per-task"]);
            }
        }
    }
    let by_gres = matches!(request.value("gres"), Some(Value::Gres(list)) if list.iter().any(|g| g.0.is_gpu()));
    (by_gres && request.typed("gpus-per-node").is_some() && dialect.since(Version(26, 5)))
        .then_some(["gres", "gpus-per-node"])
}

/// Every conflict that the options of a job show before they are combined.
pub fn check(request: &Request, dialect: &Dialect) -> Result<(), Conflict> {
    exclusive(request, dialect)?;
    needed(request)?;
    in_order(request, dialect)?;
    nodes(request, dialect)
}

fn is_arbitrary(request: &Request) -> bool {
    request.get("distribution").is_some_and(|setting| setting.text.starts_with("arbitrary"))
}

/// Options that need another.
fn needed(request: &Request) -> Result<(), Conflict> {
    let has = |name: &str| request.typed(name).is_some();
    let says = |name: &str, text: &str| request.get(name).is_some_and(|s| s.text.contains(text));
    for (option, applies, needed) in [
        ("batch", has("batch"), "constraint"),
        ("gpus-per-socket", has("gpus-per-socket") && !has("extra-node-info"), "sockets-per-node"),
        ("distribution", is_arbitrary(request) && !has("nodefile"), "nodelist"),
        ("gres-flags", says("gres-flags", "one-task-per-sharing"), "tres-per-task"),
    ] {
        if applies && !request.may_have(needed) {
            let message = format!("this `--{option}` needs `--{needed}`");
            return Err(conflict(request, [option, needed], message, &format!("add `--{needed}`")));
        }
    }
    if let (Some(batch), Some(all)) = (request.get("batch"), request.get("constraint"))
        && !batch.text.split(['&', '|']).any(|feature| all.text.contains(feature))
    {
        let message = format!("`{}` is not among the features of `--constraint`", batch.text);
        return Err(conflict(request, ["batch", "constraint"], message, "name it there too"));
    }
    Ok(())
}

/// Figures of which one may not exceed the other.
fn in_order(request: &Request, dialect: &Dialect) -> Result<(), Conflict> {
    let exceeds = |one: Option<u64>, other: Option<u64>| one.zip(other).is_some_and(|(a, b)| a > b);
    let number = |name: &str| request.number(name);
    let seconds = |name: &str| moment::seconds_from_now(&request.get(name)?.text);
    let shortest = number("time-min").or(number("time").filter(|_| !request.may_have("time-min")));
    let shortest = shortest.filter(|&minutes| minutes != FOR_EVER);
    let (options, message, help) = if exceeds(number("time-min"), number("time")) {
        (["time-min", "time"], "`--time-min` is longer than `--time`", "shorten `--time-min`")
    } else if exceeds(seconds("begin"), seconds("deadline")) {
        (["deadline", "begin"], "`--deadline` comes before `--begin`", "move one of them")
    } else if exceeds(shortest, seconds("deadline").map(|seconds| seconds / 60)) {
        (
            ["deadline", "time"],
            "the job cannot end by its `--deadline`",
            "move it, or ask for less time",
        )
    } else if exceeds(number("ntasks-per-core"), number("threads-per-core"))
        && dialect.since(Version(23, 2))
    {
        let message = "`--ntasks-per-core` is more than `--threads-per-core`";
        (["ntasks-per-core", "threads-per-core"], message, "make them equal")
    } else {
        return Ok(());
    };
    Err(conflict(request, options, message.to_owned(), help))
}

/// Options that decide the number of nodes in ways that do not agree.
fn nodes(request: &Request, dialect: &Dialect) -> Result<(), Conflict> {
    if request.get("nodelist").is_some_and(|s| s.text.is_empty()) && !request.may_have("nodes") {
        let message = "an empty `--nodelist` gives the job no nodes".to_owned();
        return Err(conflict(
            request,
            ["nodelist", "nodes"],
            message,
            "name hosts, or remove the option",
        ));
    }
    if is_arbitrary(request) && request.typed("nodes").is_some() && dialect.since(Version(23, 11)) {
        let message = "`--nodes` and `--distribution=arbitrary` exclude each other".to_owned();
        return Err(conflict(request, ["nodes", "distribution"], message, "remove `--nodes`"));
    }
    if let (Some(&Value::Nodes(least, most)), Some(size @ 1..)) =
        (request.value("nodes"), request.number("segment"))
        && most == Some(least)
        && least > size
        && !least.is_multiple_of(size)
        && dialect.since(Version(26, 5))
    {
        let message = format!("{least} nodes cannot be cut into segments of {size}");
        return Err(conflict(
            request,
            ["segment", "nodes"],
            message,
            "make `--nodes` a multiple of it",
        ));
    }
    Ok(())
}

/// The fault of a heterogeneous job that is also an array.
pub fn array_of_components(request: &Request) -> Option<Diagnostic> {
    let message = "a heterogeneous job cannot be an array";
    let finding =
        Diagnostic::new(&CONFLICTING_OPTIONS, request.typed("array")?.span.clone(), message);
    Some(finding.help("submit one job for each index"))
}
