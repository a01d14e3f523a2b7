//! Node features against what is said of them elsewhere.

use base::diagnostic::Rule;
use base::suggest;
use rustc_hash::FxHashSet;

use super::example;
use super::report::Report;
use crate::List;

pub static FEATURE_MISMATCH: Rule = Rule {
    summary: "The features of a node type contradict a feature's `excludes` or a partition's list.",
    explanation: "Constraints in job examples are judged by these lists, so they must agree.",
    failing: example!(r#"features.hdr.excludes = ["edr"]"#, r#"nodes.a.features = ["hdr", "edr"]"#),
    passing: example!(
        r#"features.hdr.excludes = ["edr"]"#,
        r#"nodes.a.features = ["hdr"]"#,
        r#"nodes.b.features = ["edr"]"#,
    ),
    ..Rule::error("feature-mismatch")
};

pub fn check(report: &mut Report<'_>) {
    exclusions(report);
    if report.cluster.is_complete(List::Features) {
        partitions(report);
    }
}

fn exclusions(report: &mut Report<'_>) {
    let cluster = report.cluster;
    for (name, node) in &cluster.nodes {
        let own: indexmap::IndexSet<&String> = node.features.iter().flatten().collect();
        for feature in &own {
            let excluded = cluster.features.get(*feature).map_or(&[][..], |f| &f.excludes);
            for (index, other) in excluded.iter().enumerate() {
                if report.compared(own.contains(other)) {
                    let message = format!(
                        "`{name}` nodes have both `{feature}` and `{other}`, which never occur together"
                    );
                    report
                        .add(&FEATURE_MISMATCH, &format!("nodes.{name}.features"), message)
                        .related(&format!("features.{feature}.excludes.{index}"), "excluded here")
                        .help("correct the node type's features, or the exclusion");
                }
            }
        }
    }
}

fn partitions(report: &mut Report<'_>) {
    for (name, partition, members) in report.partitions() {
        let Some(features) = &partition.features else { continue };
        if !members.complete || members.shares.iter().any(|share| share.node.features.is_none()) {
            continue;
        }
        let of_nodes = || members.shares.iter().flat_map(|share| share.node.feature_names());
        let known: FxHashSet<&str> = of_nodes().collect();
        for (index, feature) in features.iter().enumerate() {
            if !report.compared(known.contains(feature.as_str())) {
                let message = format!("no node of partition `{name}` has the feature `{feature}`");
                let nodes = report.members_key(name);
                report
                    .add(&FEATURE_MISMATCH, &format!("partitions.{name}.features.{index}"), message)
                    .related(&nodes, "its nodes")
                    .help(suggest::help(feature, of_nodes()));
            }
        }
    }
}
