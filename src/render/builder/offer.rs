//! A partition with one QoS: the limits of the two together, as bounds.

use base::units::Limit;
use indexmap::IndexMap;
use jobs::amounts::{per, show_limit, written};
use jobs::slurm::cluster::{Hardware, JobLimits, JobQos};
use jobs::slurm::options::Opt;
use rustc_hash::FxHashSet;
use serde::Serialize;
use spec::{GPU, GresName, LimitKey, List, Origin, Qos, Resource, Scope, Side, SpecLimit};

use super::forbidden;
use super::formula::{Bound, Formula, name};
use super::required::{OpenPartition, is_word};

#[derive(Serialize)]
pub struct Offer {
    /// Empty for a job that names none.
    pub qos: String,
    /// Whether the script names it, which that of a default QoS need not.
    named: bool,
    pub asks: Vec<String>,
    bounds: Vec<Bound>,
    /// What to say of each field whose limit is not a figure.
    unknown: IndexMap<&'static str, String>,
}

/// A limit in words, with its unit.
pub fn shown(limit: &SpecLimit) -> String {
    show_limit(limit).replace('`', "")
}

/// The ways to submit to a partition, the usual one first.
pub fn all(open: OpenPartition) -> Vec<Offer> {
    let OpenPartition { cluster, partition, required } = open;
    let (facts, allowed_qos) = (cluster.facts(), &partition.settings.allowed_qos);
    let offer = |qos: &str, named, listed| Offer::new(open, qos, named, listed);
    let admits = |qos: &str| facts.allows_qos(&partition.name, qos);
    let by_name = |qos: &String| {
        let listed = facts.qos_named(qos);
        let is_valid =
            listed.map_or(!facts.is_complete(List::Qos), |(name, own)| !own.hidden && admits(name));
        (is_valid && is_word(qos) && !qos.contains(',')).then(|| offer(qos, true, listed))?
    };
    if let Some(qos) = required.qos.as_ref().filter(|qos| !qos.is_empty()) {
        return by_name(qos).into_iter().collect();
    }
    let default = facts.default_qos();
    let unnamed = match default {
        _ if required.qos.is_some() => None,
        Some((name, qos)) if admits(name) => {
            offer(if qos.hidden { "" } else { name }, false, default)
        }
        None if allowed_qos.is_none() => offer("", false, None),
        _ => None,
    };
    // A QoS that only carries the limits of a partition is not one that users are given.
    let carriers = facts.partitions.values().filter_map(|partition| partition.qos.as_ref());
    let carriers: FxHashSet<String> = carriers.map(|qos| qos.to_lowercase()).collect();
    let is_for_jobs = |qos: &&String| !carriers.contains(&qos.to_lowercase());
    let names: Vec<&String> = match allowed_qos {
        Some(allowed) => allowed.iter().collect(),
        None => facts.qos.keys().filter(is_for_jobs).collect(),
    };
    let is_new =
        |qos: &&String| unnamed.as_ref().is_none_or(|own| !own.qos.eq_ignore_ascii_case(qos));
    let named: Vec<Offer> = names.into_iter().filter(is_new).filter_map(by_name).collect();
    unnamed.into_iter().chain(named).collect()
}

impl Offer {
    /// `listed` is the spec's entry for the QoS, if it has one. `None` if the script would need an
    /// option that is forbidden.
    fn new(
        open: OpenPartition,
        qos: &str,
        named: bool,
        listed: Option<(&str, &Qos)>,
    ) -> Option<Self> {
        let job_qos = listed.map_or(JobQos::None, |(name, qos)| JobQos::Listed(name, qos));
        let forbidden = forbidden::bounds(open, job_qos, named.then_some(qos)).ok()?;
        let limits = open.cluster.limits(open.partition, job_qos);
        // The limits of a partition on each node are among the bounds of its kinds of node.
        let is_of_job =
            |it: &&SpecLimit| matches!(it.key.resource, Resource::Time | Resource::Nodes);
        let own = limits.of_partition.iter().filter(is_of_job);
        let bound = |limit: &SpecLimit| {
            let with = match (limit.origin, listed) {
                (Origin::JobQos(owner) | Origin::PartitionQos(owner), Some((name, _)))
                    if owner == name && !qos.is_empty() =>
                {
                    format!(" with QoS {qos}")
                }
                (Origin::Shared(_), _) => ", in a quota that partitions share".to_owned(),
                _ => String::new(),
            };
            bound(limit, limits.deny_on_limit, &with)
        };
        let reserves = listed.is_some_and(|(_, qos)| qos.requires_reservation);
        Some(Self {
            qos: qos.to_owned(),
            named,
            asks: reserves.then(|| Opt::Reservation.to_string()).into_iter().collect(),
            bounds: own.chain(&limits.of_qos).filter_map(bound).chain(forbidden).collect(),
            unknown: unknown_limits(open, &limits),
        })
    }
}

/// What a job has of a resource on each node, and the field that decides it. Slurm compares the
/// request with a limit, if `is_request`, and later what it would allocate.
fn on_a_node(resource: &Resource, is_request: bool) -> Option<(Formula, &'static str)> {
    let given = if is_request { "" } else { "given_" };
    Some(match resource {
        Resource::Nodes => (1.into(), "nodes"),
        Resource::Cpus if is_request => (name("tasks") * name("cpus"), "tasks"),
        Resource::Cpus => (name("given_cpus"), "tasks"),
        Resource::Memory => (name(if is_request { "asked_mem" } else { "given_mem" }), "mem"),
        Resource::Gpus => (name(format!("{given}gpus")), "gpus"),
        Resource::Gres(gres) if gres.is_gpu() => {
            let kind = gres.kind.as_ref().map_or_else(String::new, |kind| format!(":{kind}"));
            (name(format!("{given}gpus{kind}")), "gpus")
        }
        Resource::Gres(_) => (0.into(), "gpus"),
        _ => return None,
    })
}

fn bound(limit: &SpecLimit, on_submission: bool, with: &str) -> Option<Bound> {
    // The builder keeps within an approximate limit too.
    let (figure, words) = (written(limit)?, shown(limit));
    let is_minimum = limit.key.side == Side::Min;
    let each = |resource: &Resource| {
        let (amount, field) = on_a_node(resource, is_minimum && on_submission)?;
        let also_asked = *resource == Resource::Memory && on_submission && !is_minimum;
        Some((if also_asked { amount.at_least(name("asked_mem")) } else { amount }, field))
    };
    let (amount, field) = match (&limit.key.resource, limit.key.scope) {
        (_, Scope::Socket) => return None,
        (_, Scope::Cpu) => (name("given_mem").over(name("given_cpus")), "mem"),
        (_, Scope::Core) => {
            ((name("given_mem") * name("core_cpus")).over(name("given_cpus")), "mem")
        }
        (Resource::Time, _) => (name("time"), "time"),
        (Resource::SubmittedJobs | Resource::RunningJobs, _) if figure > 0 => return None,
        (Resource::SubmittedJobs | Resource::RunningJobs, _) => (1.into(), "nodes"),
        (product, _) if let Some(inner) = product.minutes_of() => {
            (each(&inner)?.0 * name("nodes") * name("time"), "time")
        }
        (resource, Scope::Node) => each(resource)?,
        (resource, _) => each(resource).map(|(amount, field)| (amount * name("nodes"), field))?,
    };
    let scope = match limit.key.scope {
        _ if limit.key.resource == Resource::Time => "",
        Scope::Job | Scope::Gpu => " per job",
        scope => per(scope),
    };
    let is_rounded = matches!(limit.key.resource, Resource::Cpus) && !is_minimum;
    let counted = if is_rounded { ", counted as Slurm allocates them" } else { "" };
    Some(match is_minimum {
        true => amount.must_reach(figure, field, format!("at least {words}{scope}{with}")),
        false => {
            amount.must_not_exceed(figure, field, format!("at most {words}{scope}{with}{counted}"))
        }
    })
}

/// What to say of each field of the form whose limit is not a figure.
fn unknown_limits(open: OpenPartition, limits: &JobLimits) -> IndexMap<&'static str, String> {
    // What an import did not find, Slurm does not have.
    let is_imported = open.cluster.scheduler().imported;
    let lacks = |figure: &dyn Fn(&Hardware) -> Option<u64>| {
        open.partition.groups.iter().any(|group| figure(&group.hardware).is_none())
    };
    let any_gpu = GresName::parse(GPU);
    let fields = [
        ("nodes", Resource::Nodes, Scope::Job, !is_imported),
        ("tasks", Resource::Cpus, Scope::Node, lacks(&|node| node.cpus)),
        ("cpus", Resource::Cpus, Scope::Node, lacks(&|node| node.cpus)),
        ("mem", Resource::Memory, Scope::Node, lacks(&|node| node.usable_memory)),
        ("gpus", Resource::Gpus, Scope::Node, lacks(&|node| node.amount_of(&any_gpu))),
        ("time", Resource::Time, Scope::Job, !is_imported),
    ];
    let said = |(field, resource, scope, is_open): (&'static str, Resource, Scope, bool)| {
        let key = LimitKey::max(resource, scope);
        let own = || limits.all().filter(|limit| limit.key == key);
        let vague = own().find(|it| !matches!(it.value, Limit::Exactly(_) | Limit::Unlimited));
        match vague {
            Some(limit) => Some((field, format!("limit: {}", shown(limit)))),
            None => {
                (own().next().is_none() && is_open).then(|| (field, "limit unknown".to_owned()))
            }
        }
    };
    fields.into_iter().filter_map(said).collect()
}
