//! What a job asks for that the spec can neither confirm nor rule out. Each function gives a note
//! on the first such thing, and a job that passes with a note counts as skipped.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::units::Limit;
use spec::{Resource, Scope, Side, SpecLimit};

use super::names;
use super::trial::{Trial, size_options};
use crate::amounts::written;
use crate::rules::UNJUDGED_JOB;
use crate::slurm::cluster::{Hardware, JobQos, ResolvedCluster};
use crate::slurm::options::keywords::is_one_of;
use crate::slurm::options::{Opt, Value};
use crate::slurm::request::{Request, Setting};

/// `cause` is a clause that says what is not known.
pub fn note(at: &Span, cause: impl AsRef<str>) -> Diagnostic {
    let message = format!("the job is not fully judged: {}", cause.as_ref());
    Diagnostic::new(&UNJUDGED_JOB, at.clone(), message)
}

fn in_spec(at: &Span, cause: impl AsRef<str>) -> Diagnostic {
    note(at, cause).help("add it to the spec")
}

/// A job that is meant for some Slurm cluster of which the spec knows nothing.
pub fn of_slurm_cluster(cluster: &ResolvedCluster, request: &Request) -> Option<Diagnostic> {
    let (asked, facts) = (request.known(Opt::Clusters)?, cluster.facts());
    if facts.partitions.values().any(|partition| partition.cluster.is_some()) {
        return None;
    }
    let required =
        cluster.any_partition().flat_map(|it| cluster.required_values(it, Opt::Clusters));
    let names = facts.aliases.iter().chain([&facts.name, &cluster.spec.id]).map(String::as_str);
    let own: Vec<&str> = names.chain(required).chain(["all"]).collect();
    let other = asked.text.split(',').find(|name| !is_one_of(name, &own))?;
    let cause = format!("the spec does not know the Slurm cluster `{other}`");
    Some(note(&asked.span, cause).help("if it is this cluster, add the name to `aliases`"))
}

/// A job that leaves its partition or QoS to Slurm, and passes in one that is not the default.
pub fn of_guess(request: &Request, usual_partition: bool, usual_qos: bool) -> Option<Diagnostic> {
    let what = if !usual_partition && !request.may_have(Opt::Partition) {
        "partition"
    } else if !usual_qos && !request.may_have(Opt::Qos) {
        "QoS"
    } else {
        return None;
    };
    let cause = format!("it names no {what}, and the spec does not say which one it gets");
    Some(note(&request.submission.span, cause).help(format!("name a {what}")))
}

/// The first option that decides where a job fits, and whose value is left to the reader.
pub fn of_placeholders(request: &Request) -> Option<Diagnostic> {
    let others = [Opt::Partition, Opt::Qos, Opt::Clusters, Opt::Time, Opt::Constraint];
    let options = others.into_iter().chain(size_options());
    let mut given = options.filter_map(|option| request.given(option));
    let open = given.find(|setting| request.known(setting.option).is_none())?;
    Some(note(&open.span, format!("the value of `--{}` is not known", open.option)))
}

/// The first name in a job that the spec can neither confirm nor rule out.
pub fn of_names(cluster: &ResolvedCluster, request: &Request) -> Option<Diagnostic> {
    let unconfirmed = |setting: &Setting| match &setting.value {
        Value::Constraint(constraint) if cluster.features.is_none() => {
            let is_listed = |name: &&str| cluster.facts().feature_names().any(|own| own == *name);
            let name = constraint.features().into_iter().find(|name| !is_listed(name))?;
            Some(format!("the spec does not list the feature `{name}`"))
        }
        Value::Hosts(hosts) if !hosts.is_empty() && cluster.hosts.is_none() => {
            Some("the spec does not list every host".to_owned())
        }
        Value::Text if setting.option == Opt::Licenses && !names::knows_licenses(cluster) => {
            Some("the spec does not list the licences".to_owned())
        }
        _ => None,
    };
    request.settings.iter().find_map(|s| Some(in_spec(&s.span, unconfirmed(s)?)))
}

/// The first thing that a trial without faults had to take on trust.
pub fn of_trial(trial: &Trial) -> Option<Diagnostic> {
    let asked = [Resource::Time, Resource::Nodes, Resource::Cpus, Resource::Memory];
    let gres = trial.demand.gres.iter().map(|gres| gres.resource());
    destination(trial)
        .or_else(|| hosts_and_features(trial))
        .or_else(|| asked.into_iter().chain(gres).find_map(|resource| figure(trial, &resource)))
}

fn destination(trial: &Trial) -> Option<Diagnostic> {
    let (cluster, request, partition) = (trial.cluster, trial.request, trial.partition);
    if let Some(named) = request.known(Opt::Partition)
        && (!partition.is_listed() || partition.settings.unnamed)
    {
        let cause = format!("the spec does not list the partition `{}`", named.text);
        return Some(in_spec(&named.span, cause));
    }
    let at = || request.span_of(&[Opt::Qos, Opt::Partition]);
    let (scheduler, lists_qos) = (cluster.scheduler(), !cluster.facts().qos.is_empty());
    let is_enforced =
        scheduler.enforce_qos != Some(false) || scheduler.enforce_qos_limits != Some(false);
    let cause = match (trial.qos, request.text(Opt::Qos)) {
        (JobQos::Listed(name, qos), _) if qos.relative => {
            return Some(note(&at(), format!("the limits of QoS `{name}` are percentages")));
        }
        (JobQos::Listed(..), _) => return None,
        _ if !is_enforced || cluster.requires_qos(partition) => return None,
        (JobQos::Unlisted, Some(name)) => &format!("the spec does not list the QoS `{name}`"),
        (JobQos::Unlisted, None) => "only a QoS that the spec does not list could take it",
        (JobQos::None, _) if scheduler.enforce_qos_limits == Some(true) && !lists_qos => {
            "Slurm enforces the limits of a QoS, and the spec lists none"
        }
        (JobQos::None, None) if lists_qos && partition.settings.qos.is_none() => {
            "it names no QoS, and the spec marks none as the default"
        }
        (JobQos::None, _) => return None,
    };
    Some(in_spec(&at(), cause))
}

fn hosts_and_features(trial: &Trial) -> Option<Diagnostic> {
    let request = trial.request;
    let is_file = |s: &&Setting| {
        s.option == Opt::Nodefile || s.option == Opt::Nodelist && s.text.contains('/')
    };
    if let Some(file) = request.settings.iter().find(is_file) {
        return Some(note(&file.span, "its hosts are in a file"));
    }
    let constraint = request.known(Opt::Constraint)?;
    let cause = "its constraint holds only where `--prefer` cannot be met";
    trial.constraint().is_none().then(|| note(&constraint.span, cause))
}

/// A resource that the job asks for, and for which the spec has no sure figure.
fn figure(trial: &Trial, resource: &Resource) -> Option<Diagnostic> {
    let (partition, usage, gres) = (trial.partition, trial.requested(), resource.gres_name());
    let amount = match resource {
        Resource::Time => trial.request.number(Opt::Time),
        Resource::Memory => trial.demand.memory.and(usage.memory),
        // Every partition has a node and a CPU.
        Resource::Nodes | Resource::Cpus => usage.amount(resource).filter(|&count| count > 1),
        _ => usage.amount(resource),
    }?;
    let is_about_it = |limit: &&SpecLimit| match (limit.key.resource.gres_name(), &gres) {
        (Some(limited), Some(asked)) => limited.covers(asked),
        _ => limit.key.resource == *resource,
    };
    let limits = || trial.limits.all().filter(|it| it.key.side == Side::Max).filter(is_about_it);
    let is_unsure = |limit: &&SpecLimit| {
        let shares = match limit.key.scope {
            Scope::Node => usage.nodes,
            Scope::Core => usage.cpus.div_ceil(partition.most_core_cpus()),
            Scope::Cpu => usage.cpus,
            _ => 1,
        };
        !matches!(limit.value, Limit::Exactly(_) | Limit::Unlimited)
            && written(limit).is_none_or(|most| amount / shares.max(1) > most)
    };
    if let Some(limit) = limits().find(is_unsure) {
        let cause = format!("the limit of {} is \"{}\"", limit.origin, limit.value);
        return Some(note(&trial.span_of(resource), cause));
    }
    let of_nodes = |has: &dyn Fn(&Hardware) -> Option<u64>| {
        partition.groups.iter().all(|group| has(&group.hardware).is_some())
    };
    let is_counted =
        partition.size.is_some() || partition.groups.iter().all(|it| it.count.is_some());
    let (is_known, what) = match (resource, &gres) {
        (_, Some(gres)) => (of_nodes(&|node| node.amount_of(gres)), &*format!("count of `{gres}`")),
        // A limit that an import did not find, Slurm does not have.
        (Resource::Time, _) => {
            (trial.cluster.scheduler().imported && partition.is_listed(), "time limit")
        }
        (Resource::Nodes, _) => (is_counted, "number of nodes"),
        (Resource::Cpus, _) => (of_nodes(&|node| node.cpus), "number of CPUs"),
        _ => (of_nodes(&|node| node.memory), "size of memory"),
    };
    (!is_known && limits().next().is_none()).then(|| {
        let cause = format!("the spec gives no {what} for {}", partition.origin());
        in_spec(&trial.span_of(resource), cause)
    })
}
