//! Puts a trial through the checks that Slurm makes, in Slurm's order.

use base::diagnostic::Rule;
use spec::{Enforcement, LimitKey, Resource, Scope, Side, SpecLimit, State};

use super::node_fit::NodeNeeds;
use super::trial::{Trial, Usage, options_for, size_options};
use super::{access, forbidden, selection, shortage};
use crate::amounts::threshold;
use crate::rules::{
    CPUS_OVER_LIMIT, EXCEEDS_HARDWARE, GRES_OVER_LIMIT, JOBS_OVER_LIMIT, MEMORY_OVER_LIMIT,
    NODES_OVER_LIMIT, TIME_OVER_LIMIT,
};
use crate::slurm::cluster::JobQos;
use crate::slurm::options::{MemoryPer, Opt, Requirement, Value};
use crate::violation::{Basis, Cause, Violation};

static SIZE_RULES: [&Rule; 5] =
    [&NODES_OVER_LIMIT, &CPUS_OVER_LIMIT, &MEMORY_OVER_LIMIT, &GRES_OVER_LIMIT, &EXCEEDS_HARDWARE];

pub struct TrialOutcome<'c> {
    pub violations: Vec<Violation<'c>>,
    /// Whether a violation gets the job refused even if it lists another partition that fits.
    pub refuses_list: bool,
    /// Whether a violation does so under `EnforcePartLimits=ALL`.
    pub breaks_partition: bool,
}

/// When Slurm holds a job to the limits of its QoS.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moment {
    Submission,
    Allocation,
}

fn is(violation: &Violation, rule: &Rule) -> bool {
    violation.cause.rule().name == rule.name
}

impl<'c> TrialOutcome<'c> {
    pub fn of(trial: &Trial<'c, '_>) -> Self {
        let (settings, wrong_qos) = (&trial.partition.settings, access::qos_not_allowed(trial));
        if let Some(closed) = access::closed(trial) {
            let refuses_list = settings.root_only;
            let breaks_partition = settings.state == State::Down && wrong_qos.is_some();
            return Self { violations: vec![closed], refuses_list, breaks_partition };
        }
        let mut of_options = access::missing_options(trial);
        of_options.extend(forbidden::options(trial));
        let mut of_partition = Vec::from_iter(wrong_qos);
        of_partition.extend(partition_limits(trial));
        let needs = NodeNeeds::new(trial).map_err(|violation| of_partition.push(*violation));
        let of_qos = qos_limits(trial, &trial.requested(), Moment::Submission);

        let breaks_partition = !of_partition.is_empty();
        let is_refused = |it: &Violation| trial.limits.deny_on_limit || is(it, &JOBS_OVER_LIMIT);
        let refuses_list = !of_options.is_empty() || of_qos.iter().any(is_refused);
        let mut violations: Vec<_> =
            of_options.into_iter().chain(of_partition).chain(of_qos).collect();
        // Too much time is the only violation that says nothing about the job's nodes.
        if let Ok(needs) = needs
            && violations.iter().all(|it| is(it, &TIME_OVER_LIMIT))
        {
            violations.extend(allocation(trial, &needs));
        }
        Self { violations: one_for_each_slip(trial, violations), refuses_list, breaks_partition }
    }
}

fn time_limit<'c>(trial: &Trial<'c, '_>, limit: &SpecLimit<'c>) -> Option<Violation<'c>> {
    match trial.time {
        Some((time @ 1.., basis)) => trial.test(limit, time, basis),
        _ if threshold(limit) == Some(0) => trial.test(limit, 1, Basis::ShortestTime),
        _ => None,
    }
}

fn partition_limits<'c>(trial: &Trial<'c, '_>) -> Vec<Violation<'c>> {
    let (request, demand, limits) = (trial.request, trial.demand, &trial.limits);
    let mut found = Vec::new();
    if let Some(limit) = limits.partition_max(Resource::Time, Scope::Job) {
        found.extend(time_limit(trial, limit));
    }
    if let Some(limit) = limits.partition_max(Resource::Nodes, Scope::Job) {
        let is_spread = demand.tasks.is_some() && demand.max_nodes == demand.tasks;
        let basis = match request.known(Opt::Nodes) {
            None if is_spread => Basis::NodeForEachTask,
            _ => Basis::Typed,
        };
        found.extend(trial.test(limit, demand.max_nodes.unwrap_or(0).max(trial.min_nodes), basis));
    }
    let min_nodes = LimitKey::new(Side::Min, Resource::Nodes, Scope::Job);
    if let Some(limit) = limits.of_partition.iter().find(|limit| limit.key == min_nodes)
        && !request.may_be_unknown(&[Opt::Nodes])
    {
        let nodes = match trial.cluster.scheduler().enforce_partition_limits {
            None | Some(Enforcement::No) => trial.min_nodes,
            Some(_) => demand.min_nodes.unwrap_or(trial.min_nodes),
        };
        found.extend(trial.test(limit, nodes, Basis::Typed));
    }
    found.extend(shortest_time(trial).map(|cause| cause.at(request.span_of(&[Opt::TimeMin]))));
    found.extend(shortage::of_partition(trial));
    found
}

/// `--time-min` must be within the partition's limit, and within the default that stands for a
/// missing `--time`.
fn shortest_time<'c>(trial: &Trial<'c, '_>) -> Option<Cause<'c>> {
    let least = trial.request.number(Opt::TimeMin)?;
    let limit = trial.limits.partition_max(Resource::Time, Scope::Job)?;
    Cause::of_limit(limit, least, Basis::Typed).or(match trial.time {
        Some((default, Basis::PartitionDefault(partition))) if least > default => {
            Some(Cause::MinTimeOverDefault { partition, default })
        }
        _ => None,
    })
}

/// Applies the limits of the QoS to what the job requests, or to what it would be given.
fn qos_limits<'c>(trial: &Trial<'c, '_>, usage: &Usage, moment: Moment) -> Vec<Violation<'c>> {
    let (request, demand, denies) = (trial.request, trial.demand, trial.limits.deny_on_limit);
    let is_allocated = moment == Moment::Allocation;
    // Until nodes are chosen some amounts are guesses, and only a refusal acts on those.
    let acts_on_guesses = is_allocated || denies;
    let memory_is_known = matches!(demand.memory, Some(MemoryPer::Node(1..) | MemoryPer::Cpu(_)));
    let nodes_are_known = is_allocated
        || demand.max_nodes == Some(usage.nodes)
        || denies && request.dialect.up_to_22_05() && !request.may_be_unknown(&[Opt::Nodes]);
    let test = |limit: &SpecLimit<'c>| {
        let LimitKey { side, resource, scope } = &limit.key;
        let amount = match (resource, resource.minutes_of()) {
            (Resource::Time, _) if !is_allocated => return time_limit(trial, limit),
            (Resource::Memory, _) if !memory_is_known && !acts_on_guesses => return None,
            (Resource::SubmittedJobs, _) => match request.value(Opt::Array) {
                Some(Value::Array(array)) => array.tasks,
                _ => 1,
            },
            (Resource::RunningJobs, _) => 1,
            (_, Some(inner)) => usage.amount(&inner)?.saturating_mul(trial.time?.0),
            (_, None) => usage.amount(resource)?,
        };
        let is_default = *resource == Resource::Memory && demand.memory.is_none();
        let basis = if is_default { Basis::DefaultMemory } else { usage.basis };
        match scope {
            _ if *side == Side::Min && !(acts_on_guesses && cannot_grow(trial, resource)) => None,
            Scope::Job | Scope::User | Scope::Account | Scope::Total => {
                trial.test(limit, amount, basis)
            }
            Scope::Node if nodes_are_known => trial.test(limit, amount / usage.nodes.max(1), basis),
            Scope::Node | Scope::Socket | Scope::Core | Scope::Cpu | Scope::Gpu => None,
        }
    };
    trial.limits.of_qos.iter().filter_map(test).collect()
}

/// Whether no option that is unknown here could give the job more of a resource.
fn cannot_grow(trial: &Trial, resource: &Resource) -> bool {
    let (request, demand) = (trial.request, trial.demand);
    let is_typed = *resource == Resource::Nodes && demand.max_nodes.is_some();
    // No other option brings a generic resource that the job does not ask for at all.
    let is_absent = resource.gres_name().is_some()
        && demand.gres.is_empty()
        && !demand.exclusive
        && !request.may_be_unknown(&[options_for(resource), &[Opt::Exclusive]].concat());
    is_typed || is_absent || !request.may_be_unknown(&size_options())
}

/// Looks for nodes on which the job fits and stays within its limits.
fn allocation<'c>(trial: &Trial<'c, '_>, needs: &NodeNeeds) -> Vec<Violation<'c>> {
    let usages = match selection::usages(trial, needs) {
        Ok(usages) => usages,
        Err(shortage) => return vec![shortage.violation(trial, needs)],
    };
    // A QoS lifts the partition's limit only for a job that gives its number of nodes.
    let is_unsized = trial.cluster.scheduler().imported && !trial.request.may_have(Opt::Nodes);
    let unlifted = is_unsized.then(|| trial.cluster.limits(trial.partition, JobQos::None));
    let most =
        unlifted.as_ref().unwrap_or(&trial.limits).partition_max(Resource::Nodes, Scope::Job);
    let violations = |usage: &Usage| -> Vec<Violation> {
        let too_many = most.and_then(|limit| trial.test(limit, usage.nodes, usage.basis));
        too_many.into_iter().chain(qos_limits(trial, usage, Moment::Allocation)).collect()
    };
    usages.iter().map(violations).min_by_key(Vec::len).unwrap_or_default()
}

/// Drops the violations that only follow from another.
fn one_for_each_slip<'c>(trial: &Trial, mut all: Vec<Violation<'c>>) -> Vec<Violation<'c>> {
    let is_of_size = |violation: &Violation| SIZE_RULES.iter().any(|rule| is(violation, rule));
    // Too many nodes bring too much of all that nodes have.
    if let Some(first) = all.iter().position(|violation| is(violation, &NODES_OVER_LIMIT)) {
        let nodes = all.remove(first);
        all.retain(|violation| !is_of_size(violation));
        all.insert(first.min(all.len()), nodes);
    }
    let is_alike = |earlier: &Violation, later: &Violation| match (&earlier.cause, &later.cause) {
        (_, Cause::MissingOption { .. }) => false,
        (Cause::MissingOption { option, .. }, Cause::QosNotAllowed { .. }) => {
            Requirement::parse(option, trial.request.dialect).option() == Some(Opt::Qos)
        }
        (cause, _) => is(later, cause.rule()) || is_of_size(earlier) && is_of_size(later),
    };
    let mut kept: Vec<Violation> = Vec::new();
    for later in all {
        if !kept.iter().any(|it| it.span.range() == later.span.range() && is_alike(it, &later)) {
            kept.push(later);
        }
    }
    kept
}
