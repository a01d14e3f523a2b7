//! Figures that must be in order, such as a minimum, a default and a maximum.

use std::fmt::Display;

use base::diagnostic::{Rule, Severity};
use base::units::Limit;

use super::example;
use super::report::Report;
use crate::{LimitKey, Origin, Resource, Scope, Side, SpecLimit};

const HELP: &str = "correct one of the two figures";

pub static FIGURES_OUT_OF_ORDER: Rule = Rule {
    summary: "A minimum or default is above its maximum, or a part is larger than its whole.",
    explanation: "This holds for the limits of partitions and QoS, usable and installed memory, \
                  clock rates, quotas and dates. It is only a warning where Slurm copes: with more \
                  running than submitted jobs, with a default memory per CPU above the maximum, \
                  and with the limits of an imported spec, which Slurm really has.",
    failing: example!(
        "[partitions.debug]",
        r#"default_time = "1 hour""#,
        r#"max_time = "30 minutes""#
    ),
    passing: example!(
        "[partitions.debug]",
        r#"default_time = "10 minutes""#,
        r#"max_time = "30 minutes""#
    ),
    ..Rule::error("figures-out-of-order")
};

/// The keys whose figures that of `key` may not exceed.
fn ceilings(key: &LimitKey) -> Vec<LimitKey> {
    match (key.side, &key.resource) {
        (Side::Min, resource) => {
            let scopes = [Scope::Job, Scope::User, Scope::Account, Scope::Total];
            let maxima = scopes.map(|scope| LimitKey::max(resource.clone(), scope));
            maxima.into_iter().chain([key.with_side(Side::Default)]).collect()
        }
        (Side::Default, _) => vec![key.with_side(Side::Max)],
        (Side::Max, Resource::RunningJobs) => {
            vec![LimitKey::max(Resource::SubmittedJobs, key.scope)]
        }
        (Side::Max, _) => Vec::new(),
    }
}

pub fn check(report: &mut Report<'_>) {
    scheduling(report);
    hardware(report);
    let cluster = report.cluster;
    for (name, area) in &cluster.filesystems {
        let at = format!("filesystems.{name}");
        let [quota, most] = [area.quota, area.max_quota].map(|limit| limit?.exact());
        let sizes = [("quota", quota), ("max_quota", most), ("capacity", area.capacity)];
        ascending(report, &at, &sizes);
        let [quota, most] = [area.file_quota, area.max_file_quota].map(|limit| limit?.exact());
        ascending(report, &at, &[("file_quota", quota), ("max_file_quota", most)]);
        let of_group = area.group_quota.and_then(Limit::exact);
        ascending(report, &at, &[("group_quota", of_group), ("capacity", area.capacity)]);
    }
    for (index, event) in cluster.timeline.iter().enumerate() {
        if let Some((until, date)) = report.both(
            &format!("timeline.{index}.until"),
            event.until,
            Some(event.date),
            "its date",
        ) && until.is_before(date)
        {
            let message = format!("this ends on {until}, before it starts on {date}");
            report
                .add(&FIGURES_OUT_OF_ORDER, &format!("timeline.{index}.until"), message)
                .related(&format!("timeline.{index}.date"), "the start")
                .help("correct one of the two dates");
        }
    }
}

fn scheduling(report: &mut Report<'_>) {
    let cluster = report.cluster;
    let limits = cluster.scheduler.own_limits(Origin::Cluster);
    compare_limits(report, &limits, &limits);
    for (name, qos) in &cluster.qos {
        let limits = qos.absolute_limits(Origin::JobQos(name));
        compare_limits(report, &limits, &limits);
    }
    for (name, quota) in &cluster.shared_limits {
        let limits = quota.own_limits(Origin::Shared(name));
        compare_limits(report, &limits, &limits);
    }
    for (name, partition) in &cluster.partitions {
        let limits = partition.own_limits(Origin::Partition(name));
        compare_limits(report, &limits, &limits);
        let in_effect = cluster.limits_in_effect(Some((name, partition)), None).all;
        // Slurm itself settles the memory setting between the cluster and a partition.
        let from_elsewhere = Vec::from_iter(in_effect.into_iter().filter(|limit| {
            matches!(limit.origin, Origin::Cluster | Origin::Shared(_))
                && !limit.key.is_memory_setting()
                && limit.key.resource != Resource::RunningJobs
        }));
        compare_limits(report, &limits, &from_elsewhere);
        compare_limits(report, &from_elsewhere, &limits);
        // No job starts if a minimum of the partition is above a maximum of its QoS, or the other
        // way round. A job may ask for that same QoS, whose flags then lift some of the limits.
        let Some(qos) = cluster.partition_qos(partition) else { continue };
        let mut limits = cluster.limits_in_effect(Some((name, partition)), Some(qos)).all;
        limits.retain(|limit| {
            limit.key.side != Side::Default && limit.key.resource != Resource::RunningJobs
        });
        let (of_qos, own): (Vec<_>, Vec<_>) =
            limits.into_iter().partition(|limit| limit.origin.is_qos());
        compare_limits(report, &own, &of_qos);
        compare_limits(report, &of_qos, &own);
    }
}

fn hardware(report: &mut Report<'_>) {
    let cluster = report.cluster;
    for (name, cpu) in &cluster.cpus {
        let clocks =
            [("min_clock", cpu.min_clock), ("clock", cpu.clock), ("turbo_clock", cpu.turbo_clock)];
        ascending(report, &format!("cpus.{name}"), &clocks);
    }
    for (name, node) in &cluster.nodes {
        // High-bandwidth memory can be part of what Slurm hands out.
        if node.hbm.is_none() {
            let memory = [("usable_memory", node.usable_memory), ("memory", node.memory)];
            ascending(report, &format!("nodes.{name}"), &memory);
        }
        if let Some(local) = &node.local_storage {
            let most = local.max_size.and_then(Limit::exact);
            let sizes = [
                ("default_size", local.default_size),
                ("max_size", most),
                ("capacity", local.capacity),
            ];
            ascending(report, &format!("nodes.{name}.local_storage"), &sizes);
        }
    }
}

/// Compares each exact figure in `lows` with the lowest of its ceilings in `highs`.
fn compare_limits(report: &mut Report<'_>, lows: &[SpecLimit<'_>], highs: &[SpecLimit<'_>]) {
    for low in lows {
        let Some(figure) = low.value.exact() else { continue };
        let ceilings = ceilings(&low.key);
        let known =
            ceilings.iter().flat_map(|key| highs.iter().filter(move |high| high.key == *key));
        let known = known.filter_map(|high| Some((high, high.value.exact()?)));
        let lowest = known.min_by_key(|(_, ceiling)| ceiling.size());
        let Some((high, ceiling)) = lowest else { continue };
        if report.compared(figure.size() <= ceiling.size()) {
            continue;
        }
        // Slurm applies the lower count of jobs, and adds CPUs to a job that has too much memory
        // for those that it asks for.
        let is_harmless = low.key.resource == Resource::RunningJobs
            || low.key == LimitKey::new(Side::Default, Resource::Memory, Scope::Cpu);
        // Slurm has no shortest time, so that figure is always the author's.
        let is_from_slurm = report.cluster.scheduler.imported
            && low.key != LimitKey::new(Side::Min, Resource::Time, Scope::Job);
        let is_error = !is_harmless && !is_from_slurm;
        let other = if low.origin == high.origin { high.name() } else { high.place() };
        let message = format!("`{}` is {figure}, but `{other}` is only {ceiling}", low.name());
        let remedy = if is_from_slurm { " in Slurm, and import again" } else { "" };
        report
            .add(&FIGURES_OUT_OF_ORDER, &low.place(), message)
            .severity(if is_error { Severity::Error } else { Severity::Warning })
            .related(&high.place(), ceiling.to_string())
            .help(format!("{HELP}{remedy}"));
    }
}

/// Compares each known figure of the table `at` with the next known one.
fn ascending<T: Copy + Ord + Display>(
    report: &mut Report<'_>,
    at: &str,
    figures: &[(&str, Option<T>)],
) {
    let known = figures.iter().filter_map(|&(key, figure)| Some((key, figure?)));
    for ((key, figure), (other, ceiling)) in known.clone().zip(known.skip(1)) {
        if report.compared(figure > ceiling) {
            let message = format!("`{key}` is {figure}, but `{other}` is only {ceiling}");
            report
                .add(&FIGURES_OUT_OF_ORDER, &format!("{at}.{key}"), message)
                .related(&format!("{at}.{other}"), ceiling.to_string())
                .help(HELP);
        }
    }
}
