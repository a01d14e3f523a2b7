//! What a job asks for that could not be judged. A job that passes with such a gap counts as skipped.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::units::Limit;

use super::candidate::{SIZE_OPTIONS, Trial};
use super::names;
use crate::rules::UNJUDGED_JOB;
use crate::slurm::cluster::ResolvedCluster;
use crate::slurm::cluster::bound::{Bound, Resource, Scope};
use crate::slurm::cluster::nodes::Hardware;
use crate::slurm::options::Opt;
use crate::slurm::options::value::Value;
use crate::slurm::request::{Request, Setting};

/// `cause` is a clause that says what is not known.
pub fn note(at: &Span, cause: impl AsRef<str>) -> Diagnostic {
    let message = format!("the job is not fully judged: {}", cause.as_ref());
    Diagnostic::new(&UNJUDGED_JOB, at.clone(), message)
}

fn in_spec(at: &Span, cause: impl AsRef<str>) -> Diagnostic {
    note(at, cause).help("add it to the spec")
}

/// The first option that decides where a job fits, and whose value is left to the reader.
pub fn of_placeholders(request: &Request) -> Option<Diagnostic> {
    let mut names = [Opt::Partition, Opt::Qos, Opt::Clusters, Opt::Time, Opt::Constraint]
        .iter()
        .chain(SIZE_OPTIONS);
    let open =
        names.find_map(|&name| request.given(name).filter(|_| request.known(name).is_none()))?;
    Some(note(&open.span, format!("the value of `--{}` is not known", open.option)))
}

/// The first name in a job that the spec can neither confirm nor rule out.
pub fn of_names(machine: &ResolvedCluster, request: &Request) -> Option<Diagnostic> {
    let cluster = machine.cluster();
    let unconfirmed = |setting: &Setting| match &setting.value {
        Value::Constraint(constraint) if machine.features.is_none() => {
            let is_listed = |name: &&str| cluster.feature_names().any(|own| own == *name);
            let name = constraint.features().into_iter().find(|name| !is_listed(name))?;
            Some(format!("the spec does not list the feature `{name}`"))
        }
        Value::Hosts(hosts) if !hosts.is_empty() && machine.hosts.is_none() => {
            Some("the spec does not list every host".to_owned())
        }
        Value::Text if setting.option == Opt::Licenses && !names::knows_licenses(machine) => {
            Some("the spec does not list the licences".to_owned())
        }
        _ => None,
    };
    request.settings().iter().find_map(|s| Some(in_spec(&s.span, unconfirmed(s)?)))
}

/// The first thing that a trial without faults had to take on trust.
pub fn of_trial(trial: &Trial<'_>) -> Option<Diagnostic> {
    let asked = [Resource::Time, Resource::Nodes, Resource::Cpus, Resource::Memory];
    let gres = trial.demand.gres.iter().map(|gres| Resource::Gres(gres.name.clone()));
    destination(trial)
        .or_else(|| hosts_and_features(trial))
        .or_else(|| asked.into_iter().chain(gres).find_map(|resource| figure(trial, &resource)))
}

fn destination(trial: &Trial<'_>) -> Option<Diagnostic> {
    let (machine, request) = (trial.machine, trial.request);
    let scheduler = &machine.cluster().scheduler;
    if let Some(named) = request.known(Opt::Partition)
        && (trial.queue.name.is_empty() || trial.queue.partition.unnamed)
    {
        let cause = format!("the spec does not list the partition `{}`", named.text);
        return Some(in_spec(&named.span, cause));
    }
    let at = || request.span_of(&[Opt::Qos, Opt::Partition]);
    let is_enforced =
        scheduler.enforce_qos != Some(false) || scheduler.enforce_qos_limits != Some(false);
    let cause = match (trial.service, request.known(Opt::Qos)) {
        (Some(service), _) if service.qos.relative => {
            return Some(note(
                &at(),
                format!("the limits of QoS `{}` are percentages", service.name),
            ));
        }
        (Some(service), _) if !service.name.is_empty() => return None,
        _ if !is_enforced || machine.requires_qos(trial.queue) => return None,
        (Some(_), Some(named)) => format!("the spec does not list the QoS `{}`", named.text),
        (Some(_), None) => "only a QoS that the spec does not list could take it".to_owned(),
        (None, _) if scheduler.enforce_qos_limits == Some(true) && machine.services.is_empty() => {
            "Slurm enforces the limits of a QoS, and the spec lists none".to_owned()
        }
        (None, None) if !machine.services.is_empty() && trial.queue.partition.qos.is_none() => {
            "it names no QoS, and the spec marks none as the default".to_owned()
        }
        (None, _) => return None,
    };
    Some(in_spec(&at(), cause))
}

fn hosts_and_features(trial: &Trial<'_>) -> Option<Diagnostic> {
    let request = trial.request;
    let is_file = |s: &&Setting| {
        s.option == Opt::Nodefile || s.option == Opt::Nodelist && s.text.contains('/')
    };
    if let Some(file) = request.settings().iter().find(is_file) {
        return Some(note(&file.span, "its hosts are in a file"));
    }
    let constraint = request.known(Opt::Constraint).filter(|_| trial.constraint().is_none())?;
    Some(note(&constraint.span, "its constraint holds only where `--prefer` cannot be met"))
}

/// The gap if the job asks for a resource, and the spec has no sure figure to hold that against.
fn figure(trial: &Trial<'_>, resource: &Resource) -> Option<Diagnostic> {
    let (queue, terms, usage) = (trial.queue, &trial.terms, trial.requested());
    let amount = match resource {
        Resource::Time => trial.request.number(Opt::Time),
        Resource::Memory => trial.demand.memory.and(usage.memory),
        // Every partition has a node and a CPU.
        Resource::Nodes | Resource::Cpus => usage.amount(resource).filter(|&count| count > 1),
        _ => usage.amount(resource),
    }?;
    let is_about_it = |bound: &&Bound| match (&bound.resource, resource) {
        (Resource::Gres(limited), Resource::Gres(asked)) => limited.covers(asked),
        (limited, asked) => limited == asked,
    };
    let limits = terms.own.iter().chain(&terms.policy).copied().filter(is_about_it);
    let limits: Vec<&Bound> = limits.filter(|bound| bound.scope != Scope::Least).collect();
    let is_unsure = |bound: &&&Bound| {
        let shares = match bound.scope {
            Scope::Node => usage.nodes,
            Scope::Core => usage.cpus.div_ceil(queue.most_core_cpus()),
            Scope::Cpu => usage.cpus,
            _ => 1,
        };
        match bound.figure {
            Limit::Exactly(_) | Limit::Unlimited => false,
            _ => bound.written().is_none_or(|most| amount / shares.max(1) > most),
        }
    };
    if let Some(bound) = limits.iter().find(is_unsure) {
        let cause = format!("the limit of {} is \"{}\"", bound.owner, bound.figure);
        return Some(note(&trial.place(resource), cause));
    }
    let of_nodes = |has: &dyn Fn(&Hardware) -> Option<u64>| {
        queue.groups.iter().all(|group| has(&group.hardware).is_some())
    };
    let (is_known, what) = match resource {
        Resource::Time => (false, "time limit".to_owned()),
        Resource::Nodes => {
            let is_counted = queue.groups.iter().all(|group| group.count.is_some());
            (queue.size.is_some() || is_counted, "number of nodes".to_owned())
        }
        Resource::Cpus => (of_nodes(&|node| node.cpus), "number of CPUs".to_owned()),
        Resource::Gres(gres) => {
            (of_nodes(&|node| node.amount_of(gres)), format!("count of `{gres}`"))
        }
        _ => (of_nodes(&|node| node.memory), "size of memory".to_owned()),
    };
    // A limit that an import did not find, Slurm does not have.
    let has_no_limit = *resource == Resource::Time
        && trial.machine.cluster().scheduler.imported
        && !queue.name.is_empty();
    (limits.is_empty() && !is_known && !has_no_limit).then(|| {
        in_spec(&trial.place(resource), format!("the spec gives no {what} for {}", queue.label()))
    })
}
