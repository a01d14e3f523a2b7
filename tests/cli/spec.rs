//! Specs checked against themselves, and the example site.

mod printed;
mod shared_with;

use serde_json::Value;

use crate::support::{BIRCH, Site, repository};

const SPEC: &str = "content/birch/cluster.toml";

fn example_site() -> Site {
    let settings = std::fs::read(repository("site.toml")).unwrap();
    Site::empty().with_copy("content", "content").file("site.toml", settings)
}

#[track_caller]
fn birch_with(old: &str, new: &str) -> Site {
    assert!(BIRCH.contains(old));
    Site::new().file(SPEC, BIRCH.replacen(old, new, 1))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn a_spec_with_only_a_name_is_valid() {
    let site = Site::new().page("a/cluster.toml", "name = \"A\"\n");
    assert_eq!(site.check().exits(0).stdout, "");
}

#[test]
fn a_wrong_total_shows_both_places_both_values_and_what_to_do() {
    let run = birch_with("gpus = 32", "gpus = 36").check().exits(1);
    assert_eq!(run.places(), [format!("{SPEC}:76:8 wrong-total")]);
    let finding = &run.findings()[0];
    assert_eq!(finding["message"], "Birch is said to have 36 GPUs, but its nodes add up to 32");
    assert_eq!(finding["related"][0]["line"], 25);
    assert_eq!(finding["related"][0]["message"], "8 nodes of 4 each: 32");
    assert!(text(&finding["help"]).contains("at = \"stated.gpus\""));
}

#[test]
fn a_limit_above_the_hardware_fails_only_a_strict_check() {
    let site = birch_with("\"120 GiB\"", "\"256 GB\"");
    assert_eq!(site.check().exits(0).rules(), ["unreachable-limit"]);
    site.run(&["check", "--strict"]).exits(1);
}

#[test]
fn a_misspelt_reference_gets_a_suggestion_and_no_further_findings() {
    let run = birch_with("[\"accelerated\"]", "[\"acelerated\"]").check().exits(1);
    assert_eq!(run.rules(), ["unknown-reference"]);
    assert_eq!(run.findings()[0]["help"], "did you mean `accelerated`?");
}

#[test]
fn every_ambiguous_value_is_refused_with_its_cause() {
    let spec = BIRCH.replace("\"24 hours\"", "\"48:00\"").replace("\"20 TB\"", "\"1,5 TB\"");
    let findings = Site::new().file(SPEC, spec).check().exits(1).findings();
    assert_eq!(findings.len(), 2);
    assert!(text(&findings[0]["message"]).contains("48 minutes to Slurm"));
    assert!(text(&findings[1]["help"]).contains("1.5 TB"));
}

#[test]
fn an_allowed_finding_fails_nothing_and_readers_see_its_reason() {
    let allow =
        "[[allow]]\nrule = \"wrong-total\"\nat = \"stated.gpus\"\nreason = \"Four are on order.\"";
    let site = birch_with("gpus = 32", &format!("gpus = 36\n{allow}"));
    assert_eq!(site.check().exits(0).findings()[0]["allowed"], "Four are on order.");
    site.run(&["build", "--strict"]).exits(0);
    assert!(site.article("birch/").contains("Four are on order."));

    let mended = birch_with("gpus = 32", &format!("gpus = 32\n{allow}"));
    assert_eq!(mended.check().exits(0).rules(), ["stale-allowance"]);
}

#[test]
fn the_example_site_builds_strictly_and_shows_each_reason_beside_its_figure() {
    let site = example_site();
    site.run(&["build", "--strict"]).exits(0);
    for (url, reason) in [
        ("leonardo/network/", "8 racks with 2 each hold 16"),
        ("leonardo/network/", "702 switch ports"),
        ("arc/", "each of them has that many"),
        ("lrz/partitions/", "marks this partition as disabled"),
        ("lrz/jobs/", "gives Teramem only lxlogin8"),
        ("ekman/", "four CPU partitions hold 45"),
        ("ekman/", "44 in the GPU node"),
    ] {
        assert!(site.article(url).contains(reason), "{url}: {reason}");
    }
    assert!(site.article("lrz/partitions/").contains("964 nodes"));
}

#[test]
fn removing_any_allowance_of_the_example_site_reports_its_contradiction() {
    let site = example_site();
    assert_eq!(site.check().exits(0).places(), [""; 0]);
    let mut reported = Vec::new();
    for cluster in ["leonardo", "arc", "lrz", "sherlock", "ekman"] {
        let path = format!("content/{cluster}/cluster.toml");
        let spec = site.read(&path);
        let parts: Vec<&str> = spec.split("[[allow]]").collect();
        for index in 1..parts.len() {
            site.write(&path, [&parts[..index], &parts[index + 1..]].concat().join("[[allow]]"));
            let findings = site.check().exits(1).findings();
            let open = findings.iter().filter(|finding| finding["allowed"].is_null());
            reported.extend(open.map(|finding| text(&finding["message"]).to_owned()));
        }
        site.write(&path, spec);
    }
    assert_eq!(
        reported,
        [
            "a `dcgp` cell has 18 L1 switches, but its racks hold 8 × 2 = 16",
            "the nodes of a `dcgp` cell have 624 ports up, but its L1 switches have 702 down",
            "node type `knl` is said to have 64 cores, but its nodes add up to 128",
            "node type `knl` is said to have 256 threads, but its nodes add up to 512",
            "partition `cm2_large` is disabled, but has submit instructions",
            "partition `teramem_inter` takes jobs from `lxlogin1`, `lxlogin2`, `lxlogin3`, \
             `lxlogin4`, but its system only from `lxlogin8`",
            "Ekman is said to have 34 nodes without GPUs, but its nodes add up to 45",
            "this node has 44 cores per socket, but the Intel Xeon Gold 6348 has 28 cores",
        ]
    );
}

/// The figures that agree do so because they were compared, not because they were skipped.
#[test]
fn changing_a_figure_that_agrees_in_the_example_site_is_reported() {
    let site = example_site();
    for (cluster, old, new, rule) in [
        ("leonardo", "count = 3456", "count = 3420", "wrong-total"),
        ("leonardo", "count = 1536", "count = 1248", "wrong-total"),
        ("leonardo", "cells = 23", "cells = 22", "wrong-total"),
        ("leonardo", "links_between_cells = 18", "links_between_cells = 17", "port-mismatch"),
        ("leonardo", "\"0.8:1\"", "\"0.9:1\"", "wrong-oversubscription"),
        ("leonardo", "\"1.05:1\"", "\"1.04:1\"", "wrong-oversubscription"),
        ("arc", "threads = 128", "threads = 64", "wrong-total"),
        ("lrz", "overlaps = [\"cm2_std\"]", "overlaps = [\"cm2_tiny\"]", "overlap-mismatch"),
        ("lrz", "\"48 hours\"", "\"1 hour\"\ndefault_time = \"2h\"", "figures-out-of-order"),
        ("lrz", "\"96 hours\"", "\"4 hours\"", "time-over-limit"),
        ("ekman", "cores = 14592", "cores = 14590", "wrong-total"),
        ("ekman", "threads = 1064", "threads = 1046", "wrong-total"),
    ] {
        let path = format!("content/{cluster}/cluster.toml");
        let spec = site.read(&path);
        site.write(&path, spec.replacen(old, new, 1));
        assert!(site.check().rules().contains(&rule.to_owned()), "{cluster}: {new}");
        site.write(&path, spec);
    }
}

#[test]
fn the_failing_constraint_of_the_example_site_really_fails() {
    let findings = example_site().check().exits(0).findings();
    let in_page = findings.iter().filter(|f| f["file"] == "content/sherlock/constraints.md");
    let rules: Vec<_> = in_page.map(|finding| &finding["rule"]).collect();
    assert_eq!(rules, ["unsatisfiable-constraint"]);
}
