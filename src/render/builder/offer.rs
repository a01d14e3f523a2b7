//! A partition with one QoS: the limits of the two together, as bounds.

use base::units::Limit;
use indexmap::IndexMap;
use jobs::amounts::{show_limit, written};
use jobs::slurm::cluster::nodes::Hardware;
use jobs::slurm::cluster::{JobLimits, JobQos, ResolvedCluster, ResolvedPartition};
use rustc_hash::FxHashSet;
use serde::Serialize;
use spec::{GresName, LimitKey, List, Origin, Qos, Resource, Scope, Side, SpecLimit};

use super::formula::{Bound, Formula, name};
use super::required::{Required, is_word};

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
pub fn all(
    machine: &ResolvedCluster,
    queue: &ResolvedPartition,
    required: &Required,
) -> Vec<Offer> {
    let (cluster, partition) = (machine.facts(), &queue.settings);
    let offer = |qos: &str, named, service| Offer::new(machine, queue, qos, named, service);
    let admits = |qos: &str| cluster.allows_qos(&queue.name, qos);
    let by_name = |qos: &String| {
        let service = cluster.qos_named(qos);
        let is_valid = service
            .map_or(!cluster.is_complete(List::Qos), |(name, own)| !own.hidden && admits(name));
        (is_valid && is_word(qos) && !qos.contains(',')).then(|| offer(qos, true, service))
    };
    if let Some(qos) = required.qos.as_ref().filter(|qos| !qos.is_empty()) {
        return by_name(qos).into_iter().collect();
    }
    let default = cluster.default_qos();
    let unnamed = match default {
        _ if required.qos.is_some() => None,
        Some((name, qos)) if admits(name) => {
            Some(offer(if qos.hidden { "" } else { name }, false, default))
        }
        None if partition.allowed_qos.is_none() => Some(offer("", false, None)),
        _ => None,
    };
    // A QoS that only carries the limits of a partition is not one that users are given.
    let carriers = cluster.partitions.values().filter_map(|partition| partition.qos.as_ref());
    let carriers: FxHashSet<String> = carriers.map(|qos| qos.to_lowercase()).collect();
    let is_for_jobs = |qos: &&String| !carriers.contains(&qos.to_lowercase());
    let names: Vec<&String> = match &partition.allowed_qos {
        Some(allowed) => allowed.iter().collect(),
        None => cluster.qos.keys().filter(is_for_jobs).collect(),
    };
    let is_new =
        |qos: &&String| unnamed.as_ref().is_none_or(|own| !own.qos.eq_ignore_ascii_case(qos));
    let named: Vec<Offer> = names.into_iter().filter(is_new).filter_map(by_name).collect();
    unnamed.into_iter().chain(named).collect()
}

impl Offer {
    fn new(
        machine: &ResolvedCluster,
        queue: &ResolvedPartition,
        qos: &str,
        named: bool,
        service: Option<(&str, &Qos)>,
    ) -> Self {
        let terms = machine
            .limits(queue, service.map_or(JobQos::None, |(name, qos)| JobQos::Listed(name, qos)));
        // The limits of a partition on each node are among the bounds of its kinds of node.
        let own = terms.of_partition.iter();
        let own =
            own.filter(|limit| matches!(limit.key.resource, Resource::Time | Resource::Nodes));
        let bound = |limit: &SpecLimit| {
            let with = match (limit.origin, service) {
                (Origin::JobQos(owner) | Origin::PartitionQos(owner), Some((name, _)))
                    if owner == name && !qos.is_empty() =>
                {
                    format!(" with QoS {qos}")
                }
                _ => String::new(),
            };
            bound(limit, terms.deny_on_limit, &with)
        };
        let reserves = service.is_some_and(|(_, qos)| qos.requires_reservation);
        Self {
            qos: qos.to_owned(),
            named,
            asks: reserves.then(|| "reservation".to_owned()).into_iter().collect(),
            bounds: own.chain(&terms.of_qos).filter_map(bound).collect(),
            unknown: unknown(machine, queue, &terms),
        }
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
        Scope::Node => " per node",
        Scope::Cpu => " per CPU",
        Scope::Core => " per core",
        Scope::User => " per user",
        Scope::Account => " per account",
        Scope::Total => " for all users",
        _ => " per job",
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

fn unknown(
    machine: &ResolvedCluster,
    queue: &ResolvedPartition,
    terms: &JobLimits<'_>,
) -> IndexMap<&'static str, String> {
    // What an import did not find, Slurm does not have.
    let is_imported = machine.facts().scheduler.imported;
    let lacks = |figure: &dyn Fn(&Hardware) -> Option<u64>| {
        queue.groups.iter().any(|group| figure(&group.hardware).is_none())
    };
    let any_gpu = GresName::parse("gpu");
    let fields = [
        ("nodes", Resource::Nodes, Scope::Job, !is_imported),
        ("tasks", Resource::Cpus, Scope::Node, lacks(&|node| node.cpus)),
        ("cpus", Resource::Cpus, Scope::Node, lacks(&|node| node.cpus)),
        (
            "mem",
            Resource::Memory,
            Scope::Node,
            lacks(&|node| node.memory.filter(|_| node.memory_is_usable)),
        ),
        ("gpus", Resource::Gpus, Scope::Node, lacks(&|node| node.amount_of(&any_gpu))),
        ("time", Resource::Time, Scope::Job, !is_imported),
    ];
    let said = |(field, resource, scope, is_open): (&'static str, Resource, Scope, bool)| {
        let key = LimitKey::max(resource, scope);
        let limits: Vec<_> = terms.all().filter(|limit| limit.key == key).collect();
        let vague = limits
            .iter()
            .find(|limit| !matches!(limit.value, Limit::Exactly(_) | Limit::Unlimited));
        match vague {
            Some(limit) => Some((field, format!("limit: {}", shown(limit)))),
            None => (limits.is_empty() && is_open).then(|| (field, "limit unknown".to_owned())),
        }
    };
    fields.into_iter().filter_map(said).collect()
}
