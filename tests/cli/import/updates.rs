//! Importing into a spec that an author has worked on.

use super::*;
use crate::support::BIRCH;

const BIRCH_CONF: &str = "ClusterName=birch\nSelectType=select/cons_tres\n\
    NodeName=n[001-120] Sockets=2 CoresPerSocket=64 RealMemory=245800 Feature=milan,hdr\n\
    NodeName=gpu[1-8] Sockets=1 CoresPerSocket=64 RealMemory=491520 Feature=ndr,milan Gres=gpu:a100:4\n\
    PartitionName=batch Default=YES Nodes=n[001-120] DefaultTime=60 MaxTime=2-0 MaxNodes=32 AllowQos=long,normal\n\
    PartitionName=debug Nodes=n[001-004] MaxTime=30 MaxNodes=2 MaxMemPerNode=122880\n\
    PartitionName=gpu Nodes=gpu[1-8] MaxTime=1-0 MaxNodes=4\n";

/// Birch's spec, which was written by hand, under the id that these tests use.
fn by_hand(conf: &str) -> Site {
    Site::new().file(SPEC, BIRCH).file("slurm.conf", conf)
}

#[test]
fn a_second_import_changes_only_the_figure_that_changed() {
    let site = imported();
    replace(
        &site,
        SPEC,
        "[nodes.rome]\n",
        "# Bought in 2021.\n[nodes.standard]\nmemory = \"256 GiB\"\n",
    );
    replace(&site, SPEC, "\"rome\"", "\"standard\"");
    replace(&site, SPEC, "count = 8 }", "count = 8, memory = \"80 GiB\" }");
    replace(&site, SPEC, "max_time = \"2 days\"", "max_time = \"48 hours\"");
    replace(
        &site,
        SPEC,
        "max_nodes = 16",
        "max_nodes = 16 # ask for more\ndescription = \"Most jobs\"\nmax_running_jobs_per_user = 9",
    );
    append(
        &site,
        SPEC,
        "\n[nodes.login]\nrole = \"login\"\nhosts = \"login[1-2]\"\n\n[filesystems.home]\nquota = \"50 GB\"\n",
    );
    let edited = site.read(SPEC);
    assert!(import(&site, &ALL).exits(0).stderr.contains("up to date"));
    assert_eq!(site.read(SPEC), edited);

    replace(&site, PARTITIONS, "MaxNodes=16", "MaxNodes=12");
    replace(&site, NODES, "gpu:a100:8", "gpu:a100:6");
    assert!(import(&site, &ALL).exits(0).stderr.contains("partitions.normal.max_nodes: 16 -> 12"));
    assert_eq!(
        site.read(SPEC),
        edited.replace("max_nodes = 16", "max_nodes = 12").replace("count = 8,", "count = 6,")
    );
}

#[test]
fn a_spec_with_windows_line_ends_keeps_them() {
    let site = imported();
    replace(&site, SPEC, "\n", "\r\n");
    let before = site.read(SPEC);
    replace(&site, PARTITIONS, "MaxNodes=16", "MaxNodes=12");
    import(&site, &ALL).exits(0);
    assert_eq!(site.read(SPEC), before.replace("max_nodes = 16", "max_nodes = 12"));
}

#[test]
fn a_value_that_differs_on_purpose_is_kept_and_is_no_drift() {
    let site = imported();
    replace(&site, SPEC, "max_nodes = 16", "max_nodes = 8");
    append(
        &site,
        SPEC,
        "\n[[allow]]\nrule = \"drift\"\nat = \"partitions.normal.max_nodes\"\nreason = \"A plugin enforces 8.\"\n",
    );
    import(&site, &ALL).exits(0);
    assert_eq!(value(&site, "partitions.normal.max_nodes").unwrap(), "8");
    assert_eq!(drift(&site, &ALL).exits(0).findings()[0]["allowed"], "A plugin enforces 8.");
    assert_eq!(drift(&site, &[QOS]).exits(0).stdout, "");

    replace(&site, PARTITIONS, "MaxNodes=16", "MaxNodes=8");
    let stale = drift(&site, &ALL).exits(0).findings();
    assert!(stale.len() == 1 && stale[0]["severity"] == "warning", "{stale:?}");
}

#[test]
fn what_slurm_no_longer_has_is_kept_as_a_comment() {
    let site = imported();
    replace(
        &site,
        SPEC,
        "[partitions.legacy]\n",
        "# Ask Bob.\n[partitions.legacy]\ndescription = \"The old nodes\"\n",
    );
    replace(&site, "alpha/partitions.conf", "PartitionName=legacy", "#");
    replace(&site, "alpha/nodes.conf", "NodeName=old", "#");
    import(&site, &["alpha/slurm.conf"]).exits(0);
    assert_eq!((value(&site, "partitions.legacy"), value(&site, "nodes.old")), (None, None));
    assert!(
        site.read(SPEC)
            .contains("# # Ask Bob.\n# [partitions.legacy]\n# description = \"The old nodes\"\n")
    );
    assert_eq!(errors(&site.check()), [""; 0]);
}

#[test]
fn upgraded_nodes_leave_their_type_and_stay_in_their_partitions() {
    let site = imported();
    replace(
        &site,
        "alpha/nodes.conf",
        "NodeName=fat[1-2] ",
        "NodeName=fat3 Sockets=4 CoresPerSocket=18 RealMemory=6291456\nNodeName=fat[1-2,4] ",
    );
    replace(
        &site,
        "alpha/nodes.conf",
        "NODENAME=viz[1-2]",
        "NodeName=viz2 CPUs=4 RealMemory=8192\nNODENAME=viz1",
    );
    import(&site, &["alpha/slurm.conf"]).exits(0);
    assert_eq!(value(&site, "nodes.fat.hosts").unwrap(), r#""fat[1-2,4]""#);
    assert_eq!(value(&site, "nodes.viz.hosts").unwrap(), r#""viz1""#);
    assert_eq!(spec(&site)["partitions"]["viz"]["nodes"].as_array().unwrap().len(), 2);
    assert_eq!(drift(&site, &["alpha/slurm.conf"]).exits(0).stdout, "");
}

#[test]
fn an_author_may_split_a_type_by_what_slurm_does_not_know() {
    let site = imported();
    let text = site.read(SPEC);
    let fat = text.split("\n\n").find(|table| table.starts_with("[nodes.fat]")).unwrap();
    let half = |name: &str, host| fat.replace("nodes.fat", name).replace("fat[1-2]", host);
    replace(
        &site,
        SPEC,
        fat,
        &format!("{}\n\n{}", half("nodes.fat", "fat1"), half("nodes.fat_ssd", "fat2")),
    );
    replace(&site, SPEC, "\"fat\"", "\"fat\", \"fat_ssd\"");
    assert_eq!(drift(&site, &ALL).exits(0).stdout, "");
}

#[test]
fn a_spec_written_by_hand_is_compared_only_where_it_speaks() {
    let site = by_hand(BIRCH_CONF);
    let findings = drift(&site, &["slurm.conf"]).exits(0).findings();
    assert!(findings.len() == 1 && findings[0]["severity"] == "note", "{findings:?}");
    for (old, new, message) in [
        ("gpu[1-8]", "gpu[1-9]", "`nodes.accelerated.count` is 8 in the spec, but 9 in Slurm"),
        ("gpu[1-8]", "gpu[1-7]", "`nodes.accelerated.count` is 8 in the spec, but 7 in Slurm"),
        (
            "Sockets=2 CoresPerSocket=64",
            "Sockets=2 CoresPerSocket=48",
            "`nodes.standard.cores_per_socket` is 64 in the spec, but 48 in Slurm",
        ),
        (
            "RealMemory=491520",
            "RealMemory=409600",
            "`nodes.accelerated.usable_memory` is \"480 GiB\" in the spec, but \"400 GiB\" in Slurm",
        ),
        (
            "MaxTime=1-0",
            "MaxTime=12:00:00",
            "`partitions.gpu.max_time` is \"24 hours\" in the spec, but \"12 hours\" in Slurm",
        ),
    ] {
        assert_eq!(
            errors(&drift(&by_hand(&BIRCH_CONF.replace(old, new)), &["slurm.conf"]).exits(1)),
            [message]
        );
    }
}

#[test]
fn withheld_host_names_stay_out_of_the_spec() {
    let site = by_hand(&format!(
        "{}PartitionName=try Nodes=gpu[1-2],n001\n",
        BIRCH_CONF.replace("gpu[1-8]", "gpu[1-9]")
    ));
    import(&site, &["slurm.conf"]).exits(0);
    let text = site.read(SPEC);
    assert!(
        text.contains("count = 9 # host names are not published") && !text.contains("gpu["),
        "{text}"
    );
    assert_eq!(value(&site, "partitions.try.nodes").unwrap(), "{ accelerated = 2 }");
    assert_eq!(drift(&site, &["slurm.conf"]).exits(0).stdout, "");
}

#[test]
fn a_partition_may_state_the_limit_that_its_qos_sets() {
    let site = imported();
    replace(&site, QOS, "gres/gpu=16", "gres/gpu=16,node=3");
    import(&site, &ALL).exits(0);
    replace(
        &site,
        SPEC,
        "max_nodes = \"unlimited\"\ndefault_memory_per_cpu = \"4000 MiB\"",
        "max_nodes = 3\ndefault_memory_per_cpu = \"4000 MiB\"",
    );
    assert_eq!(drift(&site, &ALL).exits(0).stdout, "");
}

#[test]
fn additions_to_a_gpu_and_comments_on_features_stay_with_their_own() {
    let site = imported();
    replace(&site, SPEC, "{ type = \"t4\", count = 2 }", "{ model = \"Tesla T4\", count = 2 }");
    let features = "[\"CPU_MNF:INTEL\", \"CPU_GEN:BDW\", \"IB:FDR\"]";
    replace(
        &site,
        SPEC,
        features,
        "[\n  \"CPU_MNF:INTEL\", # maker\n  \"gone\", # old\n  \"IB:FDR\", # fabric\n]",
    );
    import(&site, &ALL).exits(0);
    let text = site.read(SPEC);
    assert!(
        text.contains("\"CPU_MNF:INTEL\", # maker\n  \"IB:FDR\", # fabric\n  \"CPU_GEN:BDW\",\n]"),
        "{text}"
    );
    let gpu = &spec(&site)["nodes"]["viz"]["gpus"][0];
    assert_eq!((gpu["model"].as_str(), gpu["type"].as_str()), (Some("Tesla T4"), Some("t4")));
}
