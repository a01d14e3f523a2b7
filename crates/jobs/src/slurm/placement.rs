//! Tries a job on the cluster.
//!
//! `names` checks that what the job names exists, and `destination` lists the partitions and QoS
//! that it may get. Each pair of those is a `trial`, whose `outcome` comes from `access`, the limits,
//! and a `selection` of nodes on which the job fits. If it passes, `unjudged` says what the spec
//! could not confirm.

mod access;
mod destination;
mod forbidden;
mod names;
mod node_fit;
mod outcome;
mod selection;
mod shortage;
mod trial;
pub(super) mod unjudged;

use base::diagnostic::Diagnostic;
use spec::{Enforcement, State};

use self::outcome::TrialOutcome;
pub use self::trial::Job;
use self::trial::Trial;
use super::cluster::{JobQos, ResolvedPartition};
use super::options::Opt;
use super::request::Demand;
use crate::rules::{UNKNOWN_FEATURE, UNKNOWN_GRES, UNKNOWN_HOST};
use crate::verdict::Verdict;
use crate::violation::Violation;

/// The most pairs of a partition and a QoS that are tried for a job that leaves them open.
const MAX_TRIALS: usize = 10_000;

pub fn judge<'c>(job: Job<'c, '_>, verdict: &mut Verdict<'c>) {
    let Job { cluster, request, .. } = job;
    if let Some(note) = unjudged::of_slurm_cluster(cluster, request) {
        return verdict.note_unjudged(Some(note));
    }
    let reported = verdict.diagnostics.len();
    names::check(job, verdict);
    let unknown = &verdict.diagnostics[reported..];
    if unknown.is_empty() {
        try_destinations(job, verdict);
        verdict.note_unjudged(unjudged::of_names(cluster, request));
        return verdict.note_unjudged(unjudged::of_placeholders(request));
    }
    // Nodes that do not exist leave open in which partition the job was meant to run.
    let mut rest = request.without(unknown);
    let is_of_nodes = |found: &Diagnostic| {
        [&UNKNOWN_GRES, &UNKNOWN_FEATURE, &UNKNOWN_HOST].iter().any(|rule| found.is(rule))
    };
    rest.partial |= !request.has(Opt::Partition) && unknown.iter().any(is_of_nodes);
    if let Ok(demand) = Demand::new(&rest, &mut Vec::new()) {
        try_destinations(Job { cluster, request: &rest, demand: &demand }, verdict);
    }
}

/// Tries each partition and QoS that the job may get, and reports the nearest miss if none takes it.
fn try_destinations<'c>(job: Job<'c, '_>, verdict: &mut Verdict<'c>) {
    let Job { cluster, request, .. } = job;
    let all_qos = destination::qos(cluster, request);
    let (lists, all_qos) = match (destination::partitions(cluster, request), all_qos) {
        (Ok(lists), Ok(all_qos)) => (lists, all_qos),
        // The job is still held to its partition's limits, with any QoS that the cluster has.
        (Ok(_), Err(unknown)) => {
            verdict.add([*unknown], &cluster.spec);
            let rest = request.without(verdict.diagnostics.last());
            return try_destinations(Job { request: &rest, ..job }, verdict);
        }
        (Err(unknown), qos) => {
            let both = [unknown].into_iter().chain(qos.err());
            return verdict.add(both.map(|it| *it), &cluster.spec);
        }
    };
    if lists.len().saturating_mul(all_qos.len()) > MAX_TRIALS {
        let cause = "it leaves too many partitions and QoS open";
        return verdict.note_unjudged(Some(unjudged::note(&request.submission.span, cause)));
    }
    let mut nearest: Option<Vec<Violation>> = None;
    let mut first_note = None;
    for (list_index, list) in lists.iter().enumerate() {
        for (qos_index, &qos) in all_qos.iter().enumerate() {
            match submit(job, list, qos) {
                Ok(trial) => {
                    let is_default = list_index == 0 && trial.partition.settings.default;
                    let guess =
                        unjudged::of_guess(request, lists.len() == 1 || is_default, qos_index == 0);
                    let Some(note) = guess.or_else(|| unjudged::of_trial(&trial)) else { return };
                    first_note.get_or_insert(note);
                }
                Err(found) => {
                    nearest = nearest.into_iter().chain([found]).min_by_key(|it| distance(it))
                }
            }
        }
    }
    if first_note.is_some() {
        return verdict.note_unjudged(first_note);
    }
    let (tried_other_partitions, tried_other_qos) = (lists.len() > 1, all_qos.len() > 1);
    let mark = |violation| Violation { tried_other_partitions, tried_other_qos, ..violation };
    verdict.add(nearest.into_iter().flatten().map(mark), &cluster.spec);
}

fn distance(violations: &[Violation]) -> u64 {
    violations.iter().map(|violation| violation.cause.distance()).sum()
}

/// Submits to a list of partitions. The job needs only one of them to start, but some violations
/// in any of them get it refused.
fn submit<'c, 'r>(
    job: Job<'c, 'r>,
    list: &[&'c ResolvedPartition],
    qos: JobQos<'c>,
) -> Result<Trial<'c, 'r>, Vec<Violation<'c>>> {
    let mut open = list.to_vec();
    open.retain(|partition| matches!(partition.settings.state, State::Up | State::Down));
    if open.is_empty() {
        open.extend(list.first());
    }
    let all_must_fit = job.cluster.scheduler().enforce_partition_limits == Some(Enforcement::All);
    let trials = open.iter().map(|partition| Trial::new(job, &open, partition, qos));
    // An outcome that refuses the whole list comes first, and then the nearest to passing.
    let decisive =
        trials.map(|trial| (TrialOutcome::of(&trial), trial)).min_by_key(|(outcome, _)| {
            let refuses = outcome.refuses_list || all_must_fit && outcome.breaks_partition;
            (!refuses).then(|| distance(&outcome.violations))
        });
    let Some((outcome, trial)) = decisive else { return Err(Vec::new()) };
    if outcome.violations.is_empty() { Ok(trial) } else { Err(outcome.violations) }
}
