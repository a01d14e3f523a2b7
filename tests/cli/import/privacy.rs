//! Importing again never publishes what the spec withheld.

use super::*;
use crate::support::files_in;

const CONF: &str = "ClusterName=alpha\nNodeName=DEFAULT Sockets=1 CoresPerSocket=8 RealMemory=64000\n\
    NodeName=open[1-4]\nNodeName=big[1-2] RealMemory=128000\n";

/// A shown type with the hardware of the withheld one, and another with more memory.
fn site_with(withheld: &str) -> Site {
    let figures = "sockets = 1\ncores_per_socket = 8\nthreads_per_core = 1\nusable_memory";
    let text = format!(
        "name = \"Alpha\"\n\n[nodes.open]\nhosts = \"open[1-4]\"\n{figures} = \"64000M\"\n\n\
         [nodes.big]\nhosts = \"big[1-2]\"\n{figures} = \"128000M\"\n\n\
         [nodes.special]\n{figures} = \"64000M\"\n{withheld}\n"
    );
    Site::new().file(SPEC, text)
}

#[track_caller]
fn import_conf(site: &Site, lines: &str) {
    site.write("slurm.conf", format!("{CONF}{lines}\n"));
    import(site, &["slurm.conf"]).exits(0);
    assert_eq!(errors(&drift(site, &["slurm.conf"])), [""; 0], "{lines}\n{}", site.read(SPEC));
}

/// Builds the site, and says whether a word is in any file but the theme's own.
#[track_caller]
fn publishes(site: &Site, word: &str) -> bool {
    site.run(&["build"]).exits(0);
    let files = files_in(&site.path("public"));
    files.iter().any(|(_, bytes)| String::from_utf8_lossy(bytes).contains(word))
}

#[test]
fn withheld_hosts_stay_withheld_however_their_nodes_change() {
    for withheld in [
        "hosts = \"zork[1-4]\"\nhidden = true",
        "hosts = \"zork[1-4]\"\nhide_hosts = true",
        "count = 4",
    ] {
        for (change, nodes) in [
            ("split", "zork[1-2]\nNodeName=zork[3-4] RealMemory=9000"),
            ("merged with a shown type", "zork[1-2]\nNodeName=zork[3-4] RealMemory=128000"),
            ("regrouped", "zork[1-2] Feature=x\nNodeName=zork[3-4] Feature=y"),
            ("grown", "zork[1-6]"),
            ("grown by other hardware", "zork[1-4]\nNodeName=zork-gpu1 Gres=gpu:2"),
            ("grown by a shown type's hardware", "zork[1-4]\nNodeName=zork5 RealMemory=128000"),
            ("renamed", "xyzzy[1-4]"),
            ("partly renamed", "zork[1-2]\nNodeName=xyzzy[1-2]"),
            ("renamed and rebuilt", "xyzzy[1-4] CoresPerSocket=64 RealMemory=9000"),
        ] {
            let site = site_with(withheld);
            import_conf(&site, &format!("NodeName={nodes}\nPartitionName=all Nodes=ALL"));
            let text = site.read(SPEC);
            let leaks = publishes(&site, "zork") || publishes(&site, "xyzzy");
            assert!(!leaks && publishes(&site, "open[1-4]"), "{change}:\n{text}");
            if withheld.starts_with("count") {
                assert!(!text.contains("zork") && !text.contains("xyzzy"), "{change}:\n{text}");
            }
        }
    }
}

#[test]
fn shown_nodes_that_are_added_beside_withheld_ones_are_shown() {
    let site = site_with("hosts = \"zork[1-4]\"\nhidden = true");
    import_conf(&site, "NodeName=zork[1-4]\nNodeName=open5\nNodeName=amp[1-2] Gres=gpu:4");
    assert!(publishes(&site, "open[1-5]") && publishes(&site, "amp[1-2]"));
}

#[test]
fn a_withheld_entry_that_leaves_and_returns_is_still_withheld() {
    let site = site_with("hosts = \"zork[1-4]\"\nhidden = true\n[partitions.plugh]\nhidden = true");
    import_conf(&site, "PartitionName=all Nodes=ALL");
    assert_eq!((value(&site, "nodes.special"), value(&site, "partitions.plugh")), (None, None));
    import_conf(
        &site,
        "NodeName=zork[1-4]\nPartitionName=all Nodes=ALL\nPartitionName=plugh Nodes=big1",
    );
    assert!(!publishes(&site, "zork") && !publishes(&site, "plugh"));
}

#[test]
fn the_processor_of_a_hidden_type_that_is_gone_stays_hidden() {
    let site = site_with(
        "hosts = \"zork[1-4]\"\nhidden = true\ncpu = \"x\"\n[cpus.x]\nmodel = \"Plugh 9\"",
    );
    import_conf(&site, "PartitionName=all Nodes=ALL");
    assert_eq!(value(&site, "nodes.special"), None);
    assert!(!publishes(&site, "Plugh"));
}

#[test]
fn a_hidden_partition_or_qos_that_is_renamed_or_split_stays_hidden() {
    for partitions in [
        "PartitionName=plugh Nodes=open[1-2]",
        "PartitionName=staff Nodes=open1\nPartitionName=plugh Nodes=open2",
        "PartitionName=staff Nodes=open[1-2]\nPartitionName=plugh Nodes=zork1",
    ] {
        let site = site_with(
            "hosts = \"zork[1-4]\"\nhidden = true\n[partitions.staff]\nhosts = \"open[1-2]\"\n\
             hidden = true\n[qos.normal]\n[qos.urgent]\nhidden = true",
        );
        import_conf(
            &site,
            &format!("NodeName=zork[1-4]\nPartitionName=roomy Nodes=big[1-2]\n{partitions}"),
        );
        site.write("qos.txt", "Name|MaxWall\nnormal|\nplugh_qos|\n");
        import(&site, &["qos.txt"]).exits(0);
        assert!(!publishes(&site, "plugh") && publishes(&site, "roomy"), "{partitions}");
    }
}

#[test]
fn hosts_that_only_hidden_partitions_have_join_no_shown_type() {
    let site = Site::new();
    import_conf(
        &site,
        "NodeName=zork[1-2]\nPartitionName=a Nodes=open[1-4],big[1-2]\n\
         PartitionName=b Nodes=zork[1-2],open1 Hidden=YES",
    );
    assert_eq!(value(&site, "nodes.open.hosts").unwrap(), r#""open[1-4]""#);
    assert!(!publishes(&site, "zork"));
}

#[test]
fn partitions_alone_bring_no_withheld_host_into_view() {
    for withheld in ["hosts = \"zork[1-4]\"\nhide_hosts = true", "count = 4"] {
        let site =
            site_with(withheld).file("parts.conf", "PartitionName=a Nodes=open1,zork[4-19]\n");
        import(&site, &["parts.conf"]).exits(0);
        assert_eq!(value(&site, "partitions.a.node_count").unwrap(), "17");
        assert!(!publishes(&site, "zork"));
    }
}

#[test]
fn the_key_of_a_new_type_gives_no_host_or_hidden_feature_away() {
    let site = Site::new().file(SPEC, "name = \"Alpha\"\nhide_hosts = true\n");
    import_conf(&site, "NodeName=zork[1-4] CoresPerSocket=4");
    assert!(!publishes(&site, "zork"));

    let site = Site::new().file(SPEC, "name = \"Alpha\"\nfeatures.plugh.hidden = true\n");
    import_conf(&site, "NodeName=open5 Feature=plugh");
    assert!(!publishes(&site, "plugh"));
}
