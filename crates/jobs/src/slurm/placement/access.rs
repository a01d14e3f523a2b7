//! Whether a partition takes a job at all, whatever its size.

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::units::Limit;
use spec::State;

use crate::rules::{CLOSED_PARTITION, MISSING_REQUIRED_OPTION, QOS_NOT_ALLOWED};
use crate::slurm::cluster::{ResolvedCluster, ResolvedPartition, Service};
use crate::slurm::options::Opt;
use crate::slurm::options::lookup::Requirement;
use crate::slurm::options::value::Value;
use crate::slurm::request::Request;

pub fn closed(
    machine: &ResolvedCluster,
    request: &Request,
    queue: &ResolvedPartition,
) -> Option<Diagnostic> {
    let partition = &queue.partition;
    let (state, key) = match partition.state {
        State::Up if partition.root_only => ("for root only", "root_only"),
        State::Up => return None,
        State::Drain => ("drained", "state"),
        state => (state.name(), "state"),
    };
    let message = format!("{} is {state}, so the job would never start", queue.label());
    let finding = Diagnostic::new(&CLOSED_PARTITION, request.span_of(&[Opt::Partition]), message);
    Some(
        finding
            .related(machine.place(&queue.key(key)), "its state")
            .help("choose another partition"),
    )
}

pub fn qos(
    machine: &ResolvedCluster,
    request: &Request,
    queue: &ResolvedPartition,
    service: Option<&Service>,
) -> Option<Diagnostic> {
    let service = service?;
    // A partition can name the QoS that it takes even where the spec describes none.
    let name = if service.name.is_empty() { &request.known(Opt::Qos)?.text } else { &service.name };
    if queue.admits(service) && name.split(',').any(|name| queue.allows(name)) {
        return None;
    }
    let which = if request.known(Opt::Qos).is_some() { "QoS" } else { "the default QoS" };
    let partition = &queue.partition;
    let key = match service.qos.partitions.as_ref().is_some_and(|only| !only.contains(&queue.name))
    {
        true => format!("qos.{name}.partitions"),
        false => {
            queue.key(if partition.allowed_qos.is_some() { "allowed_qos" } else { "denied_qos" })
        }
    };
    let usable = machine.services.iter().filter(|other| !other.qos.hidden && queue.admits(other));
    let mut usable: Vec<&str> = usable.map(|other| other.name.as_str()).collect();
    if machine.services.is_empty() {
        usable.extend(partition.allowed_qos.iter().flatten().map(String::as_str));
    }
    let help = match usable[..] {
        [] => "choose another partition".to_owned(),
        _ => format!("give `--qos` as `{}`, or choose another partition", usable.join("` or `")),
    };
    let message = format!("{} does not take jobs with {which} `{name}`", queue.label());
    let finding =
        Diagnostic::new(&QOS_NOT_ALLOWED, request.span_of(&[Opt::Qos, Opt::Partition]), message);
    Some(finding.related(machine.place(&key), "the restriction").help(help))
}

pub fn required_options(
    machine: &ResolvedCluster,
    request: &Request,
    queue: &ResolvedPartition,
    service: Option<&Service>,
) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let mut require = |option: &str, owner: &dyn Fn() -> (String, String)| {
        let Some((at, lack)) = unmet(machine, request, option) else { return };
        let (owner, key) = owner();
        let finding = Diagnostic::new(
            &MISSING_REQUIRED_OPTION,
            at,
            format!("{owner} requires `{option}`, {lack}"),
        );
        findings.push(
            finding
                .related(machine.place(&key), "the requirement")
                .help(format!("give `{option}`")),
        );
    };
    for option in &machine.cluster().scheduler.required_options {
        require(option, &|| ("the cluster".to_owned(), "scheduler.required_options".to_owned()));
    }
    for option in &queue.partition.required_options {
        require(option, &|| (queue.label(), queue.key("required_options")));
    }
    if machine
        .cluster()
        .scheduler
        .submit_plugins
        .iter()
        .any(|name| name.ends_with("require_timelimit"))
    {
        require("--time", &|| ("the cluster".to_owned(), "scheduler.submit_plugins".to_owned()));
    }
    if queue.partition.default_time.and_then(Limit::exact).is_some_and(|time| time.minutes() == 0) {
        require("--time", &|| (queue.label(), queue.key("default_time")));
    }
    if queue.partition.requires_reservation {
        require("--reservation", &|| (queue.label(), queue.key("requires_reservation")));
    } else if let Some(Service { name, .. }) =
        service.filter(|service| service.qos.requires_reservation)
    {
        require("--reservation", &|| {
            (format!("QoS `{name}`"), format!("qos.{name}.requires_reservation"))
        });
    }
    findings
}

/// Where and how the job falls short of a requirement such as `--mem`, `-A` or `--qos=large`.
fn unmet(machine: &ResolvedCluster, request: &Request, required: &str) -> Option<(Span, String)> {
    let required = Requirement::parse(required, &machine.dialect);
    let Some(setting) = required.option().and_then(|option| request.given(option)) else {
        return (!request
            .may_have_unread(required.option().map_or(required.name, |option| option.name())))
        .then(|| (request.span_of(&[Opt::Partition]), "which the job lacks".to_owned()));
    };
    if setting.text.is_empty() && matches!(setting.value, Value::Text) {
        return Some((setting.span.clone(), "which the job leaves empty".to_owned()));
    }
    // Only names are compared: a count or a placeholder in the spec is an example of a value.
    let value = required.literal_value()?;
    let is_name =
        [Opt::Qos, Opt::Clusters, Opt::Reservation, Opt::Account].contains(&setting.option);
    let differs =
        !request.text(setting.option)?.split(',').any(|own| own.eq_ignore_ascii_case(value));
    (is_name && differs)
        .then(|| (setting.span.clone(), format!("but the job has `{}`", setting.text)))
}
