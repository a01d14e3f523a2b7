//! Minimum, default and maximum in order.

use std::fmt::Display;

use base::diagnostic::{Rule, Severity};
use base::units::Limit;
use indexmap::IndexMap;

use super::example;
use super::report::Report;
use crate::{Figure, Partition, Qos, Scheduler};

pub static FIGURES_OUT_OF_ORDER: Rule = Rule {
    name: "figures-out-of-order",
    severity: Severity::Error,
    properties: &[],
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
};

/// The limits and defaults that are exact figures, by key.
pub type Figures = IndexMap<String, Figure>;

fn exact<T: Into<Figure>>(key: &str, limit: Option<Limit<T>>) -> Option<(String, Figure)> {
    Some((key.to_owned(), limit?.exact()?.into()))
}

fn exact_limits(limits: Vec<(String, Limit<Figure>)>) -> impl Iterator<Item = (String, Figure)> {
    limits.into_iter().filter_map(|(key, limit)| Some((key, limit.exact()?)))
}

pub fn of_partition(partition: &Partition) -> Figures {
    let defaults = [
        exact("default_time", partition.default_time),
        exact("default_memory_per_cpu", partition.default_memory_per_cpu),
        exact("default_memory_per_core", partition.default_memory_per_core),
        exact("default_memory_per_node", partition.default_memory_per_node),
        exact("default_memory_per_gpu", partition.default_memory_per_gpu),
        exact("default_cpus_per_gpu", partition.default_cpus_per_gpu),
    ];
    defaults.into_iter().flatten().chain(exact_limits(partition.figures())).collect()
}

/// Nothing for a QoS whose figures are percentages.
pub fn of_qos(qos: &Qos) -> Figures {
    exact_limits(qos.figures()).filter(|_| !qos.relative).collect()
}

pub fn of_scheduler(scheduler: &Scheduler) -> Figures {
    let figures = [
        exact("default_memory_per_cpu", scheduler.default_memory_per_cpu),
        exact("default_memory_per_core", scheduler.default_memory_per_core),
        exact("default_memory_per_node", scheduler.default_memory_per_node),
        exact("max_memory_per_cpu", scheduler.max_memory_per_cpu),
        exact("max_memory_per_core", scheduler.max_memory_per_core),
        exact("max_memory_per_node", scheduler.max_memory_per_node),
    ];
    figures.into_iter().flatten().collect()
}

/// The keys that `key` may not exceed.
fn ceilings(key: &str) -> Vec<String> {
    let (name, gres) = key.split_at(key.find('.').unwrap_or(key.len()));
    if let Some(resource) = name.strip_prefix("min_") {
        let scopes = ["", "_per_user", "_per_account", "_in_total"];
        let maxima = scopes.iter().map(|scope| format!("max_{resource}{scope}{gres}"));
        maxima.chain([format!("default_{resource}")]).collect()
    } else if let Some(resource) = name.strip_prefix("default_") {
        vec![format!("max_{resource}")]
    } else if let Some(scope) = name.strip_prefix("max_running_") {
        vec![format!("max_submitted_{scope}")]
    } else {
        Vec::new()
    }
}

pub fn check(report: &mut Report<'_>) {
    scheduling(report);
    hardware(report);
    let cluster = report.cluster;
    for (name, area) in &cluster.filesystems {
        let at = format!("filesystems.{name}");
        let (quota, most) =
            (area.quota.and_then(Limit::exact), area.max_quota.and_then(Limit::exact));
        ascending(
            report,
            &at,
            &[("quota", quota), ("max_quota", most), ("capacity", area.capacity)],
        );
        let files = [("file_quota", area.file_quota), ("max_file_quota", area.max_file_quota)];
        ascending(report, &at, &files.map(|(key, limit)| (key, limit.and_then(Limit::exact))));
    }
    for (index, event) in cluster.timeline.iter().enumerate() {
        if let Some((until, date)) = report.both(event.until, Some(event.date))
            && until.is_before(date)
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
    let figures = of_scheduler(&cluster.scheduler);
    below(report, ("scheduler", &figures), ("scheduler", &figures));
    for (name, qos) in &cluster.qos {
        let (at, figures) = (format!("qos.{name}"), of_qos(qos));
        below(report, (&at, &figures), (&at, &figures));
    }
    for (name, partition) in &cluster.partitions {
        let (at, mut figures) = (format!("partitions.{name}"), of_partition(partition));
        below(report, (&at, &figures), (&at, &figures));
        // No job starts if a minimum of one is above a maximum of the other.
        if let Some((qos_name, qos)) = partition.qos.as_ref().and_then(|qos| cluster.qos_named(qos))
            && !(qos.overrides_partition_max_nodes || qos.overrides_partition_min_nodes)
        {
            let (qos_at, mut of_qos) = (format!("qos.{qos_name}"), of_qos(qos));
            for limits in [&mut figures, &mut of_qos] {
                limits.retain(|key, _| !key.starts_with("default_") && !key.contains("_jobs_"));
            }
            below(report, (&at, &figures), (&qos_at, &of_qos));
            below(report, (&qos_at, &of_qos), (&at, &figures));
        }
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

/// Compares each figure of the table `low` with its ceilings in the table `high`.
fn below(report: &mut Report<'_>, low: (&str, &Figures), high: (&str, &Figures)) {
    for (key, &figure) in low.1 {
        let ceilings = ceilings(key);
        let known = ceilings.iter().filter_map(|other| Some((other.as_str(), *high.1.get(other)?)));
        if let Some(lowest) = known.min_by_key(|&(_, ceiling)| ceiling) {
            compare(report, (low.0, key, figure), (high.0, lowest.0, lowest.1));
        }
    }
}

/// Compares each known figure with the next known one.
fn ascending<T: Copy + Ord + Display>(
    report: &mut Report<'_>,
    at: &str,
    figures: &[(&str, Option<T>)],
) {
    let known = figures.iter().filter_map(|&(key, figure)| Some((at, key, figure?)));
    for (low, high) in known.clone().zip(known.skip(1)) {
        compare(report, low, high);
    }
}

/// Each side is a table, a key in it, and its figure.
fn compare<T: Ord + Display>(report: &mut Report<'_>, low: (&str, &str, T), high: (&str, &str, T)) {
    if report.count(Some(low.2 > high.2)) == Some(false) {
        return;
    }
    let other = format!("{}.{}", high.0, high.1);
    let named = if low.0 == high.0 { high.1 } else { &other };
    let message = format!("`{}` is {}, but `{named}` is only {}", low.1, low.2, high.2);
    // Slurm applies the lower count of jobs, and adds CPUs to a job that has too much memory for its own.
    let harmless = low.1.starts_with("max_running_") || low.1 == "default_memory_per_cpu";
    let is_slurms = report.cluster.scheduler.imported
        && matches!(low.0.split('.').next(), Some("scheduler" | "partitions" | "qos"))
        && ![low.1, high.1].contains(&"min_time");
    let help = match is_slurms {
        true => "correct one of the two figures in Slurm, and import again",
        false => "correct one of the two figures",
    };
    report
        .add(&FIGURES_OUT_OF_ORDER, &format!("{}.{}", low.0, low.1), message)
        .severity(if harmless || is_slurms { Severity::Warning } else { Severity::Error })
        .related(&other, high.2.to_string())
        .help(help);
}
