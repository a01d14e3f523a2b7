//! Whether a partition takes a job at all, whatever its size.

use spec::{Origin, State};

use super::trial::Trial;
use crate::slurm::cluster::JobQos;
use crate::slurm::options::{Opt, Requirement, Value};
use crate::violation::{Cause, Violation};

pub fn closed<'c>(trial: &Trial<'c, '_>) -> Option<Violation<'c>> {
    let settings = &trial.partition.settings;
    let cause = Cause::Closed { partition: trial.partition.origin(), state: settings.state };
    let is_closed = settings.state != State::Up || settings.root_only;
    is_closed.then(|| cause.at(trial.request.span_of(&[Opt::Partition])))
}

pub fn qos_not_allowed<'c>(trial: &Trial<'c, '_>) -> Option<Violation<'c>> {
    let (facts, request, partition) =
        (trial.cluster.facts(), trial.request, &*trial.partition.name);
    let qos = match trial.qos {
        JobQos::Listed(name, _) => name,
        // A partition can name the QoS that it takes even where the spec describes none.
        JobQos::Unlisted => request.text(Opt::Qos)?,
        JobQos::None => return None,
    };
    if !trial.partition.is_listed() || qos.split(',').any(|name| facts.allows_qos(partition, name))
    {
        return None;
    }
    let list = facts.qos_refusal(partition, qos.split(',').next()?)?;
    let shown = facts.qos.iter().filter(|(_, other)| !other.hidden).map(|(name, _)| name.as_str());
    let mut usable: Vec<&str> = shown.filter(|name| facts.allows_qos(partition, name)).collect();
    if facts.qos.is_empty() {
        usable.extend(trial.partition.settings.allowed_qos.iter().flatten().map(String::as_str));
    }
    let is_named = request.known(Opt::Qos).is_some();
    let cause = Cause::QosNotAllowed { partition, qos: qos.to_owned(), is_named, list, usable };
    Some(cause.at(request.span_of(&[Opt::Qos, Opt::Partition])))
}

pub fn missing_options<'c>(trial: &Trial<'c, '_>) -> Vec<Violation<'c>> {
    let (scheduler, settings) = (trial.cluster.scheduler(), &trial.partition.settings);
    let mut missing = Vec::new();
    let mut require = |option, origin, field| missing.extend(unmet(trial, option, origin, field));
    let partition = trial.partition.origin();
    for option in &scheduler.required_options {
        require(option.as_str(), Origin::Cluster, "required_options");
    }
    for option in &settings.required_options {
        require(option, partition, "required_options");
    }
    if scheduler.submit_plugins.iter().any(|name| name.ends_with("require_timelimit")) {
        require(Opt::Time.long(), Origin::Cluster, "submit_plugins");
    }
    if let Some((0, origin)) = trial.partition.default_time() {
        require(Opt::Time.long(), origin, "default_time");
    }
    if settings.requires_reservation {
        require(Opt::Reservation.long(), partition, "requires_reservation");
    } else if let JobQos::Listed(name, qos) = trial.qos
        && qos.requires_reservation
    {
        require(Opt::Reservation.long(), Origin::JobQos(name), "requires_reservation");
    }
    missing
}

/// The violation if the job falls short of a requirement such as `--mem`, `-A` or `--qos=large`.
fn unmet<'c>(
    trial: &Trial,
    option: &'c str,
    origin: Origin<'c>,
    field: &'static str,
) -> Option<Violation<'c>> {
    let request = trial.request;
    let required = Requirement::parse(option, request.dialect);
    let cause = |given| Cause::MissingOption { option, origin, field, given };
    let Some(setting) = required.option().and_then(|option| request.given(option)) else {
        let may_have =
            request.may_have_unread(required.option().map_or(required.name, |it| it.name()));
        return (!may_have).then(|| cause(None).at(request.span_of(&[Opt::Partition])));
    };
    let is_empty = setting.text.is_empty() && matches!(setting.value, Value::Text);
    // Only names are compared: a count or a placeholder in the spec is an example of a value.
    let is_name =
        matches!(setting.option, Opt::Qos | Opt::Clusters | Opt::Reservation | Opt::Account);
    let differs = match (required.literal_value(), request.text(setting.option)) {
        (Some(name), Some(own)) => {
            is_name && !own.split(',').any(|it| it.eq_ignore_ascii_case(name))
        }
        _ => false,
    };
    (is_empty || differs).then(|| cause(Some(setting.text.clone())).at(setting.span.clone()))
}
