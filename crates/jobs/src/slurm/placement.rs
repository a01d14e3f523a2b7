//! Where a job goes: its Slurm cluster, partitions and QoS, named, defaulted or left open.

mod access;
mod candidate;
mod names;
mod node_fit;
mod selection;
mod shortage;
pub(super) mod unjudged;

use base::diagnostic::Diagnostic;
use base::suggest;
use spec::{Enforcement, List, State};

use self::candidate::{Outcome, Trial};
use super::cluster::bound::Fault;
use super::cluster::{ResolvedCluster, ResolvedPartition, Service};
use super::options::Opt;
use super::request::Request;
use super::request::demand::Demand;
use super::version::Version;
use crate::rules::{
    UNKNOWN_FEATURE, UNKNOWN_GRES, UNKNOWN_HOST, UNKNOWN_PARTITION, UNKNOWN_QOS,
    UNKNOWN_SLURM_CLUSTER,
};
use crate::submission::Command;
use crate::verdict::Verdict;

/// The most pairs of a partition and a QoS that are tried for a job that leaves them open.
const MAX_TRIALS: usize = 10_000;

/// The submit plugins that come with Slurm and choose neither a partition nor a QoS.
const PASSIVE_PLUGINS: &[&str] =
    &["cray_aries", "defaults", "logging", "pbs", "require_timelimit", "throttle"];

/// Those that choose only a partition.
const PARTITION_PLUGINS: &[&str] = &["all_partitions", "partition"];

/// The partitions of a job: all that it names, or any one of several.
enum Partitions<'a> {
    Named(Vec<&'a ResolvedPartition>),
    AnyOf(Vec<&'a ResolvedPartition>),
}

/// The gap if the job is meant for some Slurm cluster of which the spec knows nothing.
pub fn goes_elsewhere(machine: &ResolvedCluster, request: &Request) -> Option<Diagnostic> {
    let clusters = request.known(Opt::Clusters)?;
    if machine.queues.iter().any(|queue| queue.partition.cluster.is_some()) {
        return None;
    }
    let cluster = machine.cluster();
    let queues = machine.queues.iter().chain([&machine.unlisted_queue]);
    let required = queues.flat_map(|queue| machine.required_values(queue, Opt::Clusters));
    let names = cluster.aliases.iter().chain([&cluster.name, &machine.spec.id]).map(String::as_str);
    let own: Vec<&str> = names.chain(required).chain(["all"]).collect();
    let other = clusters
        .text
        .split(',')
        .find(|name| !own.iter().any(|own| own.eq_ignore_ascii_case(name)))?;
    let cause = format!("the spec does not know the Slurm cluster `{other}`");
    Some(
        unjudged::note(&clusters.span, cause)
            .help("if it is this cluster, add the name to `aliases`"),
    )
}

pub fn judge(
    machine: &ResolvedCluster,
    request: &Request,
    demand: &Demand,
    command: Command,
    verdict: &mut Verdict,
) {
    if let Some(note) = goes_elsewhere(machine, request) {
        return verdict.note_unjudged(Some(note));
    }
    let unknown = names::check(machine, request, demand);
    if unknown.is_empty() {
        check(machine, request, demand, verdict);
        verdict.note_unjudged(unjudged::of_names(machine, request));
        return verdict.note_unjudged(unjudged::of_placeholders(request));
    }
    // Nodes that do not exist leave open in which partition the job was meant to run.
    let mut rest = request.without(&unknown);
    let is_of_nodes = |found: &Diagnostic| {
        [&UNKNOWN_GRES, &UNKNOWN_FEATURE, &UNKNOWN_HOST].iter().any(|rule| found.is(rule))
    };
    rest.partial |= !request.has(Opt::Partition) && unknown.iter().any(is_of_nodes);
    verdict.diagnostics.extend(unknown);
    if let Ok(demand) = Demand::new(&rest, command, &machine.dialect, &mut Vec::new()) {
        check(machine, &rest, &demand, verdict);
    }
}

fn check(machine: &ResolvedCluster, request: &Request, demand: &Demand, verdict: &mut Verdict) {
    let (partitions, services) = match (partitions(machine, request), services(machine, request)) {
        (Ok(partitions), Ok(services)) => (partitions, services),
        // The limits of a partition hold or fall with no QoS but those that the cluster has.
        (Ok(_), Err(unknown)) => {
            let request = request.without([&*unknown]);
            verdict.diagnostics.push(*unknown);
            return check(machine, &request, demand, verdict);
        }
        (Err(unknown), services) => {
            let all = [unknown].into_iter().chain(services.err());
            return verdict.diagnostics.extend(all.map(|finding| *finding));
        }
    };
    let lists: Vec<&[&ResolvedPartition]> = match &partitions {
        Partitions::Named(list) => vec![list],
        Partitions::AnyOf(queues) => queues.chunks(1).collect(),
    };
    if lists.len().saturating_mul(services.len()) > MAX_TRIALS {
        let cause = "it leaves too many partitions and QoS open";
        return verdict.note_unjudged(Some(unjudged::note(&request.span, cause)));
    }
    let mut nearest: Option<Vec<Fault>> = None;
    let mut first_gap = None;
    for (list_index, list) in lists.iter().enumerate() {
        for (service_index, &service) in services.iter().enumerate() {
            match submit(machine, request, demand, list, service) {
                Ok(trial) => {
                    let is_usual = [
                        lists.len() == 1 || list_index == 0 && trial.queue.partition.default,
                        service_index == 0,
                    ];
                    let Some(gap) = guess(&trial, is_usual).or_else(|| unjudged::of_trial(&trial))
                    else {
                        return;
                    };
                    first_gap.get_or_insert(gap);
                }
                Err(faults)
                    if nearest.as_ref().is_none_or(|own| distance(&faults) < distance(own)) =>
                {
                    nearest = Some(faults);
                }
                Err(_) => {}
            }
        }
    }
    if first_gap.is_some() {
        return verdict.note_unjudged(first_gap);
    }
    let others = match (lists.len() > 1, services.len() > 1) {
        (true, true) => "no other partition or QoS takes this job either",
        (true, false) => "no other partition takes this job either",
        (false, true) => "no other QoS takes this job either",
        (false, false) => "",
    };
    let explain = |Fault { mut finding, .. }| {
        if !others.is_empty() {
            let help = finding.help.take().unwrap_or_default();
            let help = help.split(", or choose").next().unwrap_or_default();
            finding.help =
                Some(if help.is_empty() { others.to_owned() } else { format!("{help}; {others}") });
        }
        finding
    };
    verdict.diagnostics.extend(nearest.into_iter().flatten().map(explain));
}

/// The gap if a job that leaves its partition or QoS to Slurm passes in one that it may not get.
fn guess(trial: &Trial<'_>, is_usual: [bool; 2]) -> Option<Diagnostic> {
    let request = trial.request;
    let mut choices = [(Opt::Partition, "partition"), (Opt::Qos, "QoS")].into_iter().zip(is_usual);
    let ((_, what), _) =
        choices.find(|((option, _), is_usual)| !is_usual && !request.may_have(*option))?;
    let cause = format!("it names no {what}, and the spec does not say which one it gets");
    Some(unjudged::note(&request.span, cause).help(format!("name a {what}")))
}

/// Whether a submit plugin may choose what a job leaves open. `unable` are those that cannot.
fn plugin_may_choose(machine: &ResolvedCluster, unable: &[&str]) -> bool {
    machine.cluster().scheduler.submit_plugins.iter().any(|name| {
        let name = name.trim_start_matches("job_submit/");
        !PASSIVE_PLUGINS.contains(&name) && !unable.contains(&name)
    })
}

fn distance(faults: &[Fault]) -> u64 {
    faults.iter().map(|fault| fault.distance).sum()
}

/// Submits to a list of partitions. The job needs only one of them to start, but some faults in
/// any of them get it refused.
fn submit<'a>(
    machine: &'a ResolvedCluster,
    request: &'a Request,
    demand: &'a Demand,
    list: &[&'a ResolvedPartition],
    service: Option<&'a Service>,
) -> Result<Trial<'a>, Vec<Fault>> {
    let takes_jobs =
        |queue: &&ResolvedPartition| matches!(queue.partition.state, State::Up | State::Down);
    let mut open: Vec<&ResolvedPartition> = list.iter().copied().filter(takes_jobs).collect();
    if open.is_empty() {
        open.extend(list.first());
    }
    let trials =
        open.iter().map(|queue| Trial::new(machine, request, demand, &open, queue, service));
    let mut tried: Vec<(Outcome, Trial<'a>)> = trials.map(|trial| (trial.run(), trial)).collect();
    let all_must_fit =
        machine.cluster().scheduler.enforce_partition_limits == Some(Enforcement::All);
    let refuses =
        |outcome: &Outcome| outcome.refuses_list || all_must_fit && outcome.breaks_partition;
    tried.sort_by_key(|(outcome, _)| (!refuses(outcome)).then(|| distance(&outcome.faults)));
    match tried.into_iter().next() {
        Some((outcome, trial)) if outcome.faults.is_empty() => Ok(trial),
        decisive => Err(decisive.map(|(outcome, _)| outcome.faults).unwrap_or_default()),
    }
}

fn partitions<'a>(
    machine: &'a ResolvedCluster,
    request: &Request,
) -> Result<Partitions<'a>, Box<Diagnostic>> {
    let cluster = machine.cluster();
    let all_named = machine.queues.iter().all(|queue| !queue.partition.unnamed);
    let complete = cluster.is_complete(List::Partitions)
        && (all_named || request.known(Opt::Partition).is_none());
    let clusters = request.known(Opt::Clusters).filter(|s| !s.text.eq_ignore_ascii_case("all"));
    let in_reach = |queue: &&ResolvedPartition| match (clusters, &queue.partition.cluster) {
        (Some(clusters), Some(own)) => {
            clusters.text.split(',').any(|name| name.eq_ignore_ascii_case(own))
        }
        _ => true,
    };
    let named = request.known(Opt::Partition);
    // Where only their names are unknown, a name that the spec lacks is one of those partitions.
    if let Some(setting) = named
        && cluster.is_complete(List::Partitions)
        && !setting.text.contains(',')
        && machine.queue(&setting.text).is_none()
    {
        let unnamed =
            machine.queues.iter().filter(|queue| queue.partition.unnamed).filter(in_reach);
        let unnamed: Vec<&ResolvedPartition> = unnamed.collect();
        if !unnamed.is_empty() {
            return Ok(Partitions::AnyOf(unnamed));
        }
    }
    let mut queues: Vec<&ResolvedPartition> = match named {
        Some(setting) => {
            let find = |name: &str| match machine.queue(name) {
                Some(queue) => Ok(alternate(machine, queue)),
                None if !complete => Ok(&machine.unlisted_queue),
                None => {
                    let shown = machine.queues.iter().filter(|queue| !queue.partition.hidden);
                    let message = format!("{} has no partition `{name}`", cluster.name);
                    let finding =
                        Diagnostic::new(&UNKNOWN_PARTITION, setting.span.clone(), message)
                            .related(machine.place("partitions"), "its partitions")
                            .help(suggest::help(name, shown.map(|queue| queue.name.as_str())));
                    Err(Box::new(finding))
                }
            };
            setting
                .text
                .split(',')
                .filter(|name| !name.is_empty())
                .map(find)
                .collect::<Result<_, _>>()?
        }
        None => {
            machine.queues.iter().chain((!complete).then_some(&machine.unlisted_queue)).collect()
        }
    };
    if let Some(setting) = clusters.filter(|_| !queues.iter().any(in_reach)) {
        let mut names: Vec<&str> =
            queues.iter().filter_map(|queue| queue.partition.cluster.as_deref()).collect();
        names.sort_unstable();
        names.dedup();
        let (subject, key) = match (named, queues.first()) {
            (Some(_), Some(queue)) => {
                (format!("{} does not belong", queue.label()), queue.key("cluster"))
            }
            _ => ("no partition belongs".to_owned(), "partitions".to_owned()),
        };
        let message = format!("{subject} to the Slurm cluster `{}`", setting.text);
        let finding = Diagnostic::new(&UNKNOWN_SLURM_CLUSTER, setting.span.clone(), message);
        return Err(Box::new(
            finding
                .related(machine.place(&key), "as the spec has it")
                .help(suggest::help(&setting.text, names)),
        ));
    }
    queues.retain(in_reach);
    if named.is_some() {
        return Ok(Partitions::Named(queues));
    }
    // A reservation or a submit plugin may choose another partition than the default.
    let open = request.may_be_unknown(&[Opt::Partition])
        || request
            .known(Opt::Reservation)
            .map_or(request.may_have(Opt::Reservation), |s| !s.text.is_empty())
        || plugin_may_choose(machine, &[]);
    queues.sort_by_key(|queue| !queue.partition.default);
    if !open && queues.first().is_some_and(|queue| queue.partition.default) {
        queues.retain(|queue| queue.partition.default);
    }
    Ok(Partitions::AnyOf(queues.into_iter().map(|queue| alternate(machine, queue)).collect()))
}

/// The partition that gets the jobs of one that takes none.
fn alternate<'a>(
    machine: &'a ResolvedCluster,
    queue: &'a ResolvedPartition,
) -> &'a ResolvedPartition {
    let is_closed =
        |queue: &ResolvedPartition| matches!(queue.partition.state, State::Drain | State::Inactive);
    let next = |queue: &&'a ResolvedPartition| machine.queue(queue.partition.alternate.as_deref()?);
    let chain = std::iter::successors(Some(queue), next).take(machine.queues.len());
    chain.into_iter().find(|queue| !is_closed(queue)).unwrap_or(queue)
}

/// The QoS that the job may have. `None` stands for one without limits or flags.
fn services<'a>(
    machine: &'a ResolvedCluster,
    request: &Request,
) -> Result<Vec<Option<&'a Service>>, Box<Diagnostic>> {
    let cluster = machine.cluster();
    let complete = cluster.is_complete(List::Qos);
    let default = machine.services.iter().find(|service| service.qos.default);
    if let Some(setting) = request.known(Opt::Qos).filter(|setting| !setting.text.is_empty()) {
        let is_listed = !machine.dialect.before(Version(24, 11));
        let find = |name: &str| match machine.service(name) {
            Some(service) => Ok(Some(service)),
            None if !complete => Ok(Some(&machine.unlisted_service)),
            None if cluster.scheduler.enforce_qos == Some(false) => Ok(None),
            None => {
                let shown = machine.services.iter().filter(|service| !service.qos.hidden);
                let message = format!("{} has no QoS `{name}`", cluster.name);
                let finding = Diagnostic::new(&UNKNOWN_QOS, setting.span.clone(), message)
                    .related(machine.place("qos"), "its QoS")
                    .help(suggest::help(name, shown.map(|service| service.name.as_str())));
                Err(Box::new(finding))
            }
        };
        return setting.text.split(|c| c == ',' && is_listed).map(find).collect();
    }
    let open = request.may_be_unknown(&[Opt::Qos]) || plugin_may_choose(machine, PARTITION_PLUGINS);
    if default.is_some() && !open {
        return Ok(vec![default]);
    }
    let mut any: Vec<Option<&Service>> = vec![default];
    if open {
        any.extend(machine.services.iter().filter(|service| !service.qos.default).map(Some));
        if cluster.partial.contains(&List::Qos) || !complete && request.has(Opt::Qos) {
            any.push(Some(&machine.unlisted_service));
        }
    }
    Ok(any)
}
