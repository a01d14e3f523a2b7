//! The spec against itself.
//!
//! Each finding is at one key, which is also the place that an `[[allow]]` entry must name. A
//! comparison that lacks a figure says nothing, and counts as skipped.

mod allowances;
mod features;
mod flops;
mod gpus;
mod hardware;
mod network;
mod order;
mod partitions;
mod references;
mod report;
mod stated;
mod submission;
#[cfg(test)]
mod tests;
mod unreachable_limits;

use base::diagnostic::{Count, Diagnostic, Example, Findings, Rule};
use report::Report;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Spec;

pub static RULES: &[&Rule] = &[
    &DUPLICATE_CLUSTER_ID,
    &references::UNKNOWN_REFERENCE,
    &stated::WRONG_TOTAL,
    &hardware::HARDWARE_MISMATCH,
    &hardware::HOST_IN_TWO_NODE_TYPES,
    &features::FEATURE_MISMATCH,
    &partitions::PARTITION_SIZE_MISMATCH,
    &partitions::OVERLAP_MISMATCH,
    &partitions::SEVERAL_DEFAULTS,
    &submission::CLOSED_PARTITION_OFFERED,
    &submission::SUBMIT_HOST_MISMATCH,
    &submission::SUBMISSION_MISMATCH,
    &order::FIGURES_OUT_OF_ORDER,
    &unreachable_limits::UNREACHABLE_LIMIT,
    &network::RACK_MISMATCH,
    &network::PORT_MISMATCH,
    &network::WRONG_OVERSUBSCRIPTION,
    &allowances::STALE_ALLOWANCE,
];

/// A rule's example: a spec with these lines after its name.
macro_rules! example {
    ($($line:literal),+ $(,)?) => {
        base::diagnostic::Example::site(&[(
            "content/a/cluster.toml",
            concat!("name = \"A\"\n", $($line, "\n"),+),
        )])
    };
}

use example;

static DUPLICATE_CLUSTER_ID: Rule = Rule {
    summary: "Two specs have the same id.",
    explanation: "Pages and commands name a cluster by its id, which is the name of its folder \
                  unless the spec sets `id`. Give one of the two an `id` of its own.",
    failing: Example::site(&[
        ("content/old/gpu/cluster.toml", "name = \"A\"\n"),
        ("content/new/gpu/cluster.toml", "name = \"B\"\n"),
    ]),
    passing: Example::site(&[
        ("content/old/gpu/cluster.toml", "name = \"A\"\nid = \"old-gpu\"\n"),
        ("content/new/gpu/cluster.toml", "name = \"B\"\n"),
    ]),
    ..Rule::error("duplicate-cluster-id")
};

/// Every contradiction within each spec. Those that the author accepts carry their reason.
pub fn check(specs: &[Spec]) -> Findings {
    let mut findings = Findings::default();
    let mut by_id: FxHashMap<&str, &Spec> = FxHashMap::default();
    for spec in specs {
        let first = *by_id.entry(&spec.id).or_insert(spec);
        if !std::ptr::eq(first, spec) {
            findings.push(duplicate_id(spec, first));
        }
        findings.merge(check_one(spec, specs));
    }
    findings
}

fn check_one(spec: &Spec, all: &[Spec]) -> Findings {
    let cluster = &spec.cluster;
    let members = cluster.partitions.iter().map(|(name, p)| (name.as_str(), cluster.members(p)));
    let members = &members.collect();
    let mut report = Report {
        spec,
        cluster,
        members,
        found: Vec::new(),
        figures: Count::default(),
        skips: Vec::new(),
    };
    references::check(&mut report);
    hardware::check(&mut report);
    gpus::check(&mut report);
    features::check(&mut report);
    stated::check(&mut report);
    flops::check(&mut report);
    partitions::check(&mut report);
    submission::check(&mut report);
    order::check(&mut report);
    unreachable_limits::check(&mut report, &shared_qos(spec, all));
    network::check(&mut report);
    allowances::apply(report)
}

/// The QoS that `spec` takes from another cluster, and those that another takes from it.
fn shared_qos<'a>(spec: &Spec, all: &'a [Spec]) -> FxHashSet<&'a str> {
    let mut shared = FxHashSet::default();
    for taker in all.iter().filter(|taker| !taker.cluster.shared_with.is_empty()) {
        for name in taker.cluster.qos.keys() {
            let Some(file) = taker.taken_from(&format!("qos.{name}")) else { continue };
            if std::ptr::eq(taker, spec) || file.path == spec.places.source().path {
                shared.insert(name.as_str());
            }
        }
    }
    shared
}

fn duplicate_id(spec: &Spec, first: &Spec) -> Diagnostic {
    let place = |spec: &Spec| spec.places.exact("id").unwrap_or_else(|| spec.places.get("name"));
    let message = format!("the id `{}` is also that of {}", spec.id, first.cluster.name);
    Diagnostic::new(&DUPLICATE_CLUSTER_ID, place(spec), message)
        .related(place(first), "the other cluster")
        .help("set `id` in one of the two specs")
}
