//! QoS and file systems that one spec takes from another.

use crate::support::{Site, files_in};

const OWNER: &str = r#"name = "Oak"
nodes.big.count = 8
partitions.batch.nodes = ["big"]
partitions.gpu = {}
filesystems.work = { quota = "4 TB", nodes = ["big"], recommended_for = ["gpu", "batch"] }

[qos.short]
partitions = ["gpu", "batch"]
max_time = "2 hours"
max_nodes = 16
"#;

const TAKES: &str = "oak = { qos = ['short'], filesystems = ['work'] }";

fn site(owner: &str, takes: &str) -> Site {
    let taker = format!(
        "name = 'Elm'\nnodes.small.count = 32\n\
         partitions.batch = {{ nodes = ['small'], allowed_qos = ['short'] }}\n[shared_with]\n{takes}\n"
    );
    Site::new().page("oak/cluster.toml", owner).page("elm/cluster.toml", taker)
}

#[test]
fn a_taken_entry_is_printed_and_binds_jobs_with_its_place_in_the_owners_file() {
    let site = site(OWNER, TAKES)
        .page("elm/disks.md", "# Disks\n\n{{ cluster.filesystems.work.quota }} each.\n")
        .file("job.sh", "#!/bin/bash\n#SBATCH -p batch -q short -t 3:00:00\n");
    assert_eq!(site.check().exits(0).stdout, "");
    let lint = site.run(&["lint", "--cluster", "elm", "--format", "json", "job.sh"]).exits(1);
    assert_eq!(lint.rules(), ["time-over-limit"]);
    let limit = &lint.findings()[0]["related"][0];
    assert!(
        limit.to_string().contains("content/oak/cluster.toml") && limit["line"] == 9,
        "{limit}"
    );
    assert!(site.build().article("elm/disks/").contains("4 TB each."));
}

#[test]
fn a_fault_in_a_taken_entry_is_reported_once_and_allowed_once() {
    let faulty = format!("{OWNER}min_time = '3 hours'\n");
    let found = site(&faulty, TAKES).check().exits(1).places();
    assert_eq!(found, ["content/oak/cluster.toml:11:12 figures-out-of-order"]);
    let allow =
        "[[allow]]\nrule = 'figures-out-of-order'\nat = 'qos.short'\nreason = 'It is closed.'";
    site(&format!("{faulty}{allow}"), TAKES).run(&["check", "--strict"]).exits(0);
}

#[test]
fn what_cannot_be_taken_is_one_error_that_says_why() {
    let circle = format!("{OWNER}[shared_with]\nelm.qos = ['long']\n");
    for (owner, takes, message) in [
        (OWNER, "oka.qos = ['short']", "the site has no cluster `oka`"),
        (OWNER, "oak.qos = ['shrot']", "cluster `oak` has no QoS `shrot`"),
        (OWNER, "oak.qos = ['short', 'SHORT']", "this cluster already has the QoS `short`"),
        (OWNER, "elm.qos = ['short']", "QoS `short` is taken in a circle: `elm` from `elm`"),
        (&circle, TAKES, "cluster `elm` has no QoS `long`"),
        ("name = ''", TAKES, "the name is empty"),
    ] {
        let findings = site(owner, takes).check().exits(1).findings();
        let errors = findings.iter().filter(|it| it["severity"] == "error");
        assert_eq!(Vec::from_iter(errors.map(|it| &it["message"])), [message]);
    }
    let findings = site(&circle, "oak.qos = ['short', 'long']").check().exits(1).findings();
    assert_eq!(
        findings[0]["message"],
        "QoS `long` is taken in a circle: `elm` from `oak` from `elm`"
    );
}

#[test]
fn an_entry_can_be_taken_through_a_third_spec() {
    let site = site(OWNER, "ash.qos = ['short']")
        .page("ash/cluster.toml", "name = 'Ash'\nshared_with.oak.qos = ['short']")
        .build();
    assert!(site.article("elm/").contains("2 hours"));
}

#[test]
fn the_taker_does_not_publish_what_the_owner_hides() {
    let owner = format!(
        "{OWNER}description = 'Not for zq_part.'\n[qos.zq_part]\n[partitions.zq_part]\nhidden = true\n"
    );
    let site = site(&owner, "oak.qos = ['short', 'zq_part']").build();
    assert!(site.article("elm/").contains("Not for [withheld]."));
    for (path, bytes) in files_in(&site.path("public")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("zq_"), "{path}");
    }
}
