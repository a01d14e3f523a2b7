//! Whether a partition takes a job at all, whatever its size.

use base::diagnostic::{Diagnostic, Property, Rule, Severity};
use base::source::Span;
use base::units::Limit;
use spec::State;

use super::example::{batch, job};
use super::machine::{Machine, Queue, Service};
use super::options::Lookup;
use super::request::Request;
use super::settings::requirement;
use super::value::Value;

pub static CLOSED_PARTITION: Rule = Rule {
    name: "closed-partition",
    severity: Severity::Error,
    properties: &[Property::NeedsSpec],
    summary: "A job goes to a partition that starts no jobs for users.",
    explanation: "A partition that is down accepts the job and leaves it waiting for ever; one that \
                  is drained, inactive, disabled or for root only refuses it.",
    failing: job!(batch!("state = \"disabled\""), "#SBATCH --partition=batch"),
    passing: job!(batch!(""), "#SBATCH --partition=batch"),
};

const QOS_FOR_BATCH: &str =
    batch!("allowed_qos = [\"long\"]\n\n[qos.normal]\ndefault = true\n\n[qos.long]");

pub static QOS_NOT_ALLOWED: Rule = Rule {
    name: "qos-not-allowed",
    severity: Severity::Error,
    properties: &[Property::NeedsSpec],
    summary: "A job's QoS cannot be used in its partition.",
    explanation: "A job without `--qos` has the default QoS, which the partition may not allow.",
    failing: job!(QOS_FOR_BATCH, "#SBATCH --partition=batch"),
    passing: job!(QOS_FOR_BATCH, "#SBATCH --partition=batch --qos=long"),
};

pub static MISSING_REQUIRED_OPTION: Rule = Rule {
    name: "missing-required-option",
    severity: Severity::Error,
    properties: &[Property::NeedsSpec],
    summary: "A job lacks an option that the cluster, its partition or its QoS requires.",
    explanation: "`required_options` in the spec lists them, as `--mem` for any value or \
                  `--qos=large` for one. A fragment may leave them out, but not contradict them.",
    failing: job!(batch!("required_options = [\"--mem\"]"), "#SBATCH --time=10"),
    passing: job!(batch!("required_options = [\"--mem\"]"), "#SBATCH --time=10 --mem=1G"),
};

pub fn closed(machine: &Machine, request: &Request, queue: &Queue) -> Option<Diagnostic> {
    let partition = &queue.partition;
    let (state, key) = match partition.state {
        State::Up if partition.root_only => ("for root only", "root_only"),
        State::Up => return None,
        State::Drain => ("drained", "state"),
        state => (state.name(), "state"),
    };
    let message = format!("{} is {state}, so the job would never start", queue.label());
    let finding = Diagnostic::new(&CLOSED_PARTITION, request.place(&["partition"]), message);
    Some(
        finding
            .related(machine.place(&queue.key(key)), "its state")
            .help("choose another partition"),
    )
}

pub fn qos(
    machine: &Machine,
    request: &Request,
    queue: &Queue,
    service: Option<&Service>,
) -> Option<Diagnostic> {
    let service = service?;
    // A partition can name the QoS that it takes even where the spec describes none.
    let name = if service.name.is_empty() { &request.get("qos")?.text } else { &service.name };
    if queue.admits(service) && name.split(',').any(|name| queue.allows(name)) {
        return None;
    }
    let which = if request.get("qos").is_some() { "QoS" } else { "the default QoS" };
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
    let finding = Diagnostic::new(&QOS_NOT_ALLOWED, request.place(&["qos", "partition"]), message);
    Some(finding.related(machine.place(&key), "the restriction").help(help))
}

pub fn required_options(
    machine: &Machine,
    request: &Request,
    queue: &Queue,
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

/// The values that the cluster or a partition requires of an option.
pub fn required_values<'a>(
    machine: &'a Machine,
    queue: &'a Queue,
    name: &'a str,
) -> impl Iterator<Item = &'a str> {
    let all = machine
        .cluster()
        .scheduler
        .required_options
        .iter()
        .chain(&queue.partition.required_options);
    all.filter_map(move |option| match requirement(option, &machine.dialect) {
        (_, Lookup::Found(option), value) if option.canonical() == name && is_literal(value) => {
            Some(value)
        }
        _ => None,
    })
}

/// Whether all jobs of a partition have one QoS, so that its limits are those of the pair.
pub fn requires_qos(machine: &Machine, queue: &Queue) -> bool {
    required_values(machine, queue, "qos").next().is_some()
}

fn is_literal(value: &str) -> bool {
    !value.is_empty() && !value.contains(['<', '$', '['])
}

/// Where and how the job falls short of a requirement such as `--mem`, `-A` or `--qos=large`.
fn unmet(machine: &Machine, request: &Request, required: &str) -> Option<(Span, String)> {
    let (bare, found, value) = requirement(required, &machine.dialect);
    let name = if let Lookup::Found(option) = found { option.canonical() } else { bare };
    let Some(setting) = request.typed(name) else {
        return (!request.may_have(name))
            .then(|| (request.place(&["partition"]), "which the job lacks".to_owned()));
    };
    if setting.text.is_empty() && matches!(setting.value, Value::Text) {
        return Some((setting.span.clone(), "which the job leaves empty".to_owned()));
    }
    // Only names are compared: a count or a placeholder in the spec is an example of a value.
    let is_name =
        ["qos", "clusters", "reservation", "account"].contains(&name) && is_literal(value);
    let differs = request.get(name).is_some()
        && !setting.text.split(',').any(|own| own.eq_ignore_ascii_case(value));
    (is_name && differs)
        .then(|| (setting.span.clone(), format!("but the job has `{}`", setting.text)))
}
