//! A partition's submit instructions against the rest of the spec.

use base::diagnostic::{Rule, Severity};
use base::suggest;
use indexmap::IndexSet;

use super::example;
use super::report::{Report, label, listed};
use crate::{Cluster, List, Members, Partition, QosRefusal, State};

pub static CLOSED_PARTITION_OFFERED: Rule = Rule {
    summary: "A partition that takes no jobs has submit instructions, or is the default.",
    explanation: "Readers who follow the instructions have their jobs refused. Remove them while \
                  the partition is disabled, inactive or retired. An inactive default is sound if \
                  a submit plugin or its `alternate` sends its jobs elsewhere, and otherwise only a \
                  warning in an imported spec.",
    failing: example!(
        "[partitions.large]",
        r#"state = "disabled""#,
        r#"required_options = ["--qos=large"]"#
    ),
    passing: example!("[partitions.large]", r#"state = "disabled""#),
    ..Rule::error("closed-partition-offered")
};

pub static SUBMIT_HOST_MISMATCH: Rule = Rule {
    summary: "A partition names a submit host that is not one of its system's.",
    explanation: "A partition belongs to the systems of its node types. It may name fewer submit \
                  hosts than they do, but no others.",
    failing: example!(
        r#"systems.big.submit_hosts = ["login8"]"#,
        r#"nodes.fat.system = "big""#,
        r#"partitions.fat = { nodes = ["fat"], submit_hosts = ["login1", "login8"] }"#,
    ),
    passing: example!(
        r#"systems.big.submit_hosts = ["login8"]"#,
        r#"nodes.fat.system = "big""#,
        r#"partitions.fat = { nodes = ["fat"], submit_hosts = ["login8"] }"#,
    ),
    ..Rule::error("submit-host-mismatch")
};

pub static SUBMISSION_MISMATCH: Rule = Rule {
    summary: "A partition's required options or QoS lists rule each other out.",
    explanation: "The `--partition`, `--clusters` and `--qos` in `required_options` must lead to \
                  this partition, and a QoS must be valid in the partitions that it names.",
    failing: example!(r#"partitions.long.required_options = ["--partition=short"]"#),
    passing: example!(r#"partitions.long.required_options = ["--partition=long"]"#),
    ..Rule::error("submission-mismatch")
};

pub fn check(report: &mut Report<'_>) {
    let cluster = report.cluster;
    for (name, partition, members) in report.partitions() {
        closed(report, name, partition);
        submit_hosts(report, name, partition, members);
        for (index, option) in partition.required_options.iter().enumerate() {
            let key = format!("partitions.{name}.required_options.{index}");
            required_option(report, &key, name, option);
        }
    }
    for (qos_name, qos) in &cluster.qos {
        for (index, name) in qos.partitions.iter().flatten().enumerate() {
            if report
                .count(
                    &format!("qos.{qos_name}.partitions.{index}"),
                    cluster.partitions.get(name),
                    "this partition",
                )
                .is_some()
                && let Some(refusal) = cluster.qos_refusal(name, qos_name)
            {
                let message =
                    format!("QoS `{qos_name}` is for partition `{name}`, which does not allow it");
                let key = format!("qos.{qos_name}.partitions.{index}");
                report
                    .add(&SUBMISSION_MISMATCH, &key, message)
                    .related(&refusal.place(name, qos_name), "this rules it out")
                    .help("correct one of the two lists");
            }
        }
    }
}

fn closed(report: &mut Report<'_>, name: &str, partition: &Partition) {
    // The other states pass with the maintenance that causes them.
    if partition.hidden
        || !matches!(partition.state, State::Inactive | State::Disabled | State::Retired)
    {
        return;
    }
    let (scheduler, is_inactive) = (&report.cluster.scheduler, partition.state == State::Inactive);
    let is_routed =
        is_inactive && (partition.alternate.is_some() || !scheduler.submit_plugins.is_empty());
    let is_from_slurm = is_inactive && scheduler.imported;
    let has_hosts = partition.submit_hosts.as_ref().is_some_and(|hosts| !hosts.is_empty());
    let offers = [
        ("required_options", !partition.required_options.is_empty(), "has submit instructions"),
        ("submit_hosts", has_hosts, "has submit hosts"),
        ("default", partition.default && !is_routed, "is the default"),
    ];
    let offers = offers.into_iter().filter(|&(_, given, _)| given);
    report.figures.checked += 1;
    if let Some((key, _, first)) = offers.clone().next() {
        let severity =
            if is_from_slurm && key == "default" { Severity::Warning } else { Severity::Error };
        let message = format!("partition `{name}` is {}, but {first}", partition.state.name());
        let places = offers
            .map(|(key, _, text)| label(format!("partitions.{name}.{key}"), format!("it {text}")));
        report
            .add(&CLOSED_PARTITION_OFFERED, &format!("partitions.{name}.state"), message)
            .severity(severity)
            .related_all(places)
            .help("remove what leads jobs to it, or correct its state");
    }
}

/// The key of the login host with this key or address, else the name itself.
fn login_key<'a>(cluster: &'a Cluster, name: &'a str) -> &'a str {
    let by_address =
        || cluster.login_hosts.iter().find(|(_, host)| host.address.as_deref() == Some(name));
    cluster.login_hosts.get_key_value(name).or_else(by_address).map_or(name, |(key, _)| key)
}

fn submit_hosts(report: &mut Report<'_>, name: &str, partition: &Partition, members: &Members<'_>) {
    let cluster = report.cluster;
    let Some(own) = &partition.submit_hosts else { return };
    let systems: Option<IndexSet<(&String, &Vec<String>)>> = (members.all_shares().iter())
        .map(|share| {
            let (key, system) = cluster.systems.get_key_value(share.node.system.as_ref()?)?;
            Some((key, system.submit_hosts.as_ref()?))
        })
        .collect();
    let Some(systems) = systems.filter(|systems| !systems.is_empty()) else { return };
    report.figures.checked += 1;
    let theirs: IndexSet<&str> =
        systems.iter().flat_map(|(_, hosts)| *hosts).map(|host| login_key(cluster, host)).collect();
    let others: Vec<&String> =
        own.iter().filter(|host| !theirs.contains(login_key(cluster, host))).collect();
    if !others.is_empty() {
        let theirs = listed(&theirs.into_iter().collect::<Vec<_>>());
        let message = format!(
            "partition `{name}` takes jobs from {}, but its system only from {theirs}",
            listed(&others)
        );
        let places = systems.iter().map(|(key, _)| {
            label(format!("systems.{key}.submit_hosts"), format!("the submit hosts of `{key}`"))
        });
        report
            .add(&SUBMIT_HOST_MISMATCH, &format!("partitions.{name}.submit_hosts"), message)
            .related_all(places)
            .help("correct one of the two lists");
    }
}

/// Checks the option `text`, which stands at `key` in the partition `name`.
fn required_option(report: &mut Report<'_>, key: &str, name: &str, text: &str) {
    let (cluster, partition) = (report.cluster, &report.cluster.partitions[name]);
    let Some((option, value)) = text.trim().split_once(['=', ' ']) else { return };
    let value = value.trim();
    // Anything but a plain name is a placeholder or a list.
    if !value.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.')) {
        return;
    }
    let at = format!("partitions.{name}");
    let fault = match option.trim_start_matches('-') {
        "partition" | "p" => (value != name).then(|| (at, format!("this is partition `{name}`"))),
        "clusters" | "cluster" | "M" => (partition.cluster.as_ref().filter(|&own| own != value))
            .map(|own| (format!("{at}.cluster"), format!("`{name}` is in cluster `{own}`"))),
        "qos" | "q" => {
            let known = cluster.qos_named(value).map(|(key, _)| key);
            let refusal = cluster.qos_refusal(name, value);
            if refusal.is_none() && known.is_none() && cluster.is_complete(List::Qos) {
                let help = suggest::help(value, cluster.qos.keys().map(String::as_str));
                let message = format!("there is no QoS `{value}`");
                return report.add(&super::references::UNKNOWN_REFERENCE, key, message).help(help);
            }
            refusal.map(|refusal| {
                let but = match refusal {
                    QosRefusal::ForOtherPartitions => format!("that QoS is not valid in `{name}`"),
                    _ => format!("`{name}` does not allow that QoS"),
                };
                (refusal.place(name, known.unwrap_or(value)), but)
            })
        }
        _ => return,
    };
    report.figures.checked += 1;
    if let Some((other, but)) = fault {
        report
            .add(&SUBMISSION_MISMATCH, key, format!("jobs must give `{text}`, but {but}"))
            .related(&other, but)
            .help("correct the option");
    }
}
