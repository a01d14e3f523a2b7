//! Options that exclude or need each other on any cluster.

use base::diagnostic::Diagnostic;

use super::Request;
use crate::amounts::UNLIMITED;
use crate::rules::CONFLICTING_OPTIONS;
use crate::slurm::options::{Opt, Value, dates};
use crate::slurm::version::Version;

/// Options that exclude each other, each pair with the series from which that is so. `None` is for
/// all that have both.
const EXCLUSIVE_PAIRS: &[(Opt, Opt, Option<Version>)] = &[
    (Opt::Mem, Opt::MemPerCpu, None),
    (Opt::Mem, Opt::MemPerGpu, None),
    (Opt::MemPerCpu, Opt::MemPerGpu, None),
    (Opt::CpusPerTask, Opt::CpusPerGpu, None),
    (Opt::NtasksPerGpu, Opt::TresPerTask, None),
    (Opt::NtasksPerGpu, Opt::GpusPerTask, None),
    (Opt::NtasksPerGpu, Opt::GpusPerSocket, None),
    (Opt::NtasksPerGpu, Opt::NtasksPerNode, None),
    (Opt::CoreSpec, Opt::ThreadSpec, None),
    (Opt::Quiet, Opt::Verbose, None),
    (Opt::Bb, Opt::Bbf, None),
    (Opt::Exclusive, Opt::Oversubscribe, Some(Version(23, 2))),
    (Opt::Exclusive, Opt::Overlap, Some(Version(21, 8))),
    (Opt::Exact, Opt::Whole, None),
    (Opt::Pty, Opt::Output, None),
    (Opt::Pty, Opt::Error, None),
    (Opt::Pty, Opt::Input, None),
    (Opt::Pty, Opt::Async, None),
    (Opt::Immediate, Opt::Async, None),
    (Opt::Relative, Opt::Nodelist, None),
    (Opt::Relative, Opt::Exclude, None),
    (Opt::NoAllocate, Opt::Exclude, None),
    (Opt::NoAllocate, Opt::Relative, None),
    (Opt::Wrap, Opt::External, None),
];

/// Two options that contradict each other, or of which the first needs the second.
pub struct Conflict {
    options: [Opt; 2],
    message: String,
    help: String,
}

pub fn conflict(options: [Opt; 2], message: impl Into<String>, help: &str) -> Result<(), Conflict> {
    Err(Conflict { options, message: message.into(), help: help.to_owned() })
}

impl Conflict {
    pub fn finding(self, request: &Request) -> Diagnostic {
        let Self { options, message, help } = self;
        let finding =
            Diagnostic::new(&CONFLICTING_OPTIONS, request.span_of(&options), message).help(help);
        match request.known(options[0]).and(request.given(options[1])) {
            Some(other) => {
                finding.related(other.span.clone(), format!("`--{}` is given here", other.option))
            }
            None => finding,
        }
    }
}

/// Options that the command refuses to take together, even for a step.
pub fn exclusive(request: &Request) -> Result<(), Conflict> {
    let applies = |&&(one, other, since): &&(Opt, Opt, Option<Version>)| {
        let is_in_force = since.is_none_or(|since| request.dialect.since(since));
        request.has(one) && request.has(other) && is_in_force
    };
    let pair = EXCLUSIVE_PAIRS.iter().find(applies).map(|&(one, other, _)| [one, other]);
    let Some([one, other]) = pair.or_else(|| asked_twice(request)) else { return Ok(()) };
    let message = format!("`--{one}` and `--{other}` exclude each other");
    conflict([other, one], message, "remove one of them")
}

/// Two options that exclude each other only where they ask for the same thing.
fn asked_twice(request: &Request) -> Option<[Opt; 2]> {
    if let Some(whole) = request.known(Opt::TresPerTask)
        && let Value::PerTask(each) = &whole.value
    {
        let is_apart =
            |name| request.given(name).is_some_and(|s| s.span.range() != whole.span.range());
        let has_gpus = each.gres.iter().any(|(name, _)| name.is_gpu());
        if each.cpus.is_some() && is_apart(Opt::CpusPerTask) {
            return Some([Opt::CpusPerTask, Opt::TresPerTask]);
        } else if has_gpus && is_apart(Opt::GpusPerTask) {
            return Some([Opt::GpusPerTask, Opt::TresPerTask]);
        }
    }
    let by_gres = matches!(request.value(Opt::Gres), Some(Value::Gres(list)) if list.iter().any(|g| g.0.is_gpu()));
    (by_gres && request.has(Opt::GpusPerNode) && request.dialect.since(Version(26, 5)))
        .then_some([Opt::Gres, Opt::GpusPerNode])
}

/// Every conflict that the options of a job show before they are combined.
pub fn check(request: &Request) -> Result<(), Conflict> {
    exclusive(request)?;
    needed(request)?;
    in_order(request)?;
    nodes(request)
}

fn is_arbitrary(request: &Request) -> bool {
    request.text(Opt::Distribution).is_some_and(|text| text.starts_with("arbitrary"))
}

/// Options that need another.
fn needed(request: &Request) -> Result<(), Conflict> {
    let has = |name| request.has(name);
    let says = |option, word: &str| request.text(option).is_some_and(|text| text.contains(word));
    let counts_sockets = has(Opt::GpusPerSocket) && !has(Opt::ExtraNodeInfo);
    for (option, applies, needed) in [
        (Opt::Batch, has(Opt::Batch), Opt::Constraint),
        (Opt::GpusPerSocket, counts_sockets, Opt::SocketsPerNode),
        (Opt::Distribution, is_arbitrary(request) && !has(Opt::Nodefile), Opt::Nodelist),
        (Opt::GresFlags, says(Opt::GresFlags, "one-task-per-sharing"), Opt::TresPerTask),
    ] {
        if applies && !request.may_have(needed) {
            let message = format!("this `--{option}` needs `--{needed}`");
            return conflict([option, needed], message, &format!("add `--{needed}`"));
        }
    }
    if let (Some(batch), Some(all)) = (request.known(Opt::Batch), request.known(Opt::Constraint))
        && !batch.text.split(['&', '|']).any(|feature| all.text.contains(feature))
    {
        let message = format!("`{}` is not among the features of `--constraint`", batch.text);
        return conflict([Opt::Batch, Opt::Constraint], message, "name it there too");
    }
    Ok(())
}

/// Figures of which one may not exceed the other.
fn in_order(request: &Request) -> Result<(), Conflict> {
    let exceeds = |one: Option<u64>, other: Option<u64>| one.zip(other).is_some_and(|(a, b)| a > b);
    let number = |option| request.number(option);
    let seconds = |option| dates::seconds_from_now(request.text(option)?);
    let shortest = number(if request.may_have(Opt::TimeMin) { Opt::TimeMin } else { Opt::Time });
    let shortest = shortest.filter(|&minutes| minutes != UNLIMITED);
    if exceeds(number(Opt::TimeMin), number(Opt::Time)) {
        let message = "`--time-min` is longer than `--time`";
        conflict([Opt::TimeMin, Opt::Time], message, "shorten `--time-min`")
    } else if exceeds(seconds(Opt::Begin), seconds(Opt::Deadline)) {
        let message = "`--deadline` comes before `--begin`";
        conflict([Opt::Deadline, Opt::Begin], message, "move one of them")
    } else if exceeds(shortest, seconds(Opt::Deadline).map(|seconds| seconds / 60)) {
        let message = "the job cannot end by its `--deadline`";
        conflict([Opt::Deadline, Opt::Time], message, "move it, or ask for less time")
    } else if exceeds(number(Opt::NtasksPerCore), number(Opt::ThreadsPerCore))
        && request.dialect.since(Version(23, 2))
    {
        let message = "`--ntasks-per-core` is more than `--threads-per-core`";
        conflict([Opt::NtasksPerCore, Opt::ThreadsPerCore], message, "make them equal")
    } else {
        Ok(())
    }
}

/// Options that decide the number of nodes in ways that do not agree.
fn nodes(request: &Request) -> Result<(), Conflict> {
    if request.text(Opt::Nodelist) == Some("") && !request.may_have(Opt::Nodes) {
        let message = "an empty `--nodelist` gives the job no nodes";
        return conflict([Opt::Nodelist, Opt::Nodes], message, "name hosts, or remove the option");
    }
    if is_arbitrary(request) && request.has(Opt::Nodes) && request.dialect.since(Version(23, 11)) {
        let message = "`--nodes` and `--distribution=arbitrary` exclude each other";
        return conflict([Opt::Nodes, Opt::Distribution], message, "remove `--nodes`");
    }
    if let (Some(&Value::Nodes(least, most)), Some(size @ 1..)) =
        (request.value(Opt::Nodes), request.number(Opt::Segment))
        && most == Some(least)
        && least > size
        && !least.is_multiple_of(size)
        && request.dialect.since(Version(26, 5))
    {
        let message = format!("{least} nodes cannot be cut into segments of {size}");
        return conflict([Opt::Segment, Opt::Nodes], message, "make `--nodes` a multiple of it");
    }
    Ok(())
}

/// The fault of a heterogeneous job that is also an array.
pub fn array_of_components(request: &Request) -> Option<Diagnostic> {
    let message = "a heterogeneous job cannot be an array";
    let finding =
        Diagnostic::new(&CONFLICTING_OPTIONS, request.given(Opt::Array)?.span.clone(), message);
    Some(finding.help("submit one job for each index"))
}
