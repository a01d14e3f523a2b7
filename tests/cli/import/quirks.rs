//! Settings and output that Slurm reads in a way of its own.

use super::*;

const HEAD: &str = "ClusterName=alpha\nSelectType=select/cons_tres\nEnforcePartLimits=ALL\n";
const FOUR_NODES: &str = "NodeName=n[1-4] Sockets=2 CoresPerSocket=8 RealMemory=64000\n";

fn quirks() -> Site {
    Site::new().with_copy("tests/fixtures/slurm-quirks", "")
}

fn conf(lines: &str) -> Site {
    Site::new().file("slurm.conf", format!("{HEAD}{lines}"))
}

fn import_as_json(site: &Site, files: &[&str]) -> Run {
    import(site, &[&["--format", "json"], files].concat())
}

fn lint(site: &Site, options: &str) -> Vec<String> {
    site.write("job.sh", format!("#!/bin/bash\n#SBATCH {options}\nhostname\n"));
    site.run(&["lint", "--cluster", "alpha", "--format", "json", "job.sh"]).rules()
}

#[track_caller]
fn has(site: &Site, expected: &[(&str, &str)]) {
    for (key, text) in expected {
        assert_eq!(value(site, key).unwrap_or_default(), *text, "{key}\n{}", site.read(SPEC));
    }
}

/// What scontrol prints for a node of 16 cores in the partition `main`.
fn printed_node(name: &str, state: &str) -> String {
    format!(
        "NodeName={name} CoresPerSocket=8\n   CPUAlloc=0 CPUTot=16\n   Gres=(null)\n   \
         RealMemory=64000 Sockets=2\n   State={state} ThreadsPerCore=1\n   Partitions=main\n\n"
    )
}

fn printed_partition(nodes: &str) -> String {
    format!(
        "PartitionName=main\n   Default=YES QoS=N/A\n   MaxTime=1-00:00:00\n   Nodes={nodes}\n   \
         State=UP TotalNodes=9\n   MaxMemPerNode=UNLIMITED\n\n"
    )
}

#[test]
fn slurm_conf_gives_what_a_real_slurm_made_of_it() {
    let (read, printed) = (quirks(), quirks());
    let outputs = ["scontrol-nodes-oneliner.txt", "scontrol-partitions-oneliner.txt"];
    import(&read, &["slurm.conf", "sacctmgr-qos.txt"]).exits(0);
    import(&printed, &[outputs[0], outputs[1], "scontrol-config.txt", "sacctmgr-qos.txt"]).exits(0);
    replace(&printed, SPEC, "version = \"22.05\"\n", "");
    assert_eq!(read.read(SPEC), printed.read(SPEC));
    has(
        &read,
        &[
            ("scheduler.licenses", "{ mesher = 2, plain = 1, solver = 5 }"),
            ("scheduler.default_memory_per_cpu", ""),
            ("nodes.cpu_x.usable_memory", r#""250 GiB""#),
            ("nodes.cpu_x.gres", r#"{ bw = 2000000000, scratch = "800G" }"#),
            ("nodes.cpu_x.features", r#"["x", "y", "z#1"]"#),
            ("partitions.zero.max_time", r#""0 minutes""#),
            ("partitions.free.max_memory_per_cpu", r#""unlimited""#),
            ("partitions.gone.allowed_qos", "[]"),
            ("partitions.gone.alternate", ""),
            ("partitions.quick.default_time", ""),
        ],
    );
    assert_eq!(errors(&read.check()), [""; 0]);
}

#[test]
fn columns_of_one_resource_say_what_the_lists_of_resources_say() {
    let site = quirks();
    import(&site, &["sacctmgr-qos-columns.txt"]).exits(0);
    let from_columns = spec(&site);
    has(&site, &[("qos.small.max_cpus", "8"), ("qos.small.max_memory_in_total", r#""1500 GiB""#)]);
    import(&site, &["sacctmgr-qos.txt"]).exits(0);
    assert_eq!(spec(&site), from_columns);
    assert!(errors(&drift(&site, &["sacctmgr-qos-table.txt"]))[0].contains("is cut off"));
}

#[test]
fn several_listings_of_qos_in_one_file_are_all_read() {
    let text = "$ sacctmgr -P show qos format=name,maxwall,flags\nName|MaxWall|Flags\na|01:00:00|\n\
                old||Deleted\n$ sacctmgr -P show qos format=descr,name,maxnodes\n\
                Descr|Name|MaxNodesPerJob\nfor c++|a|4\n";
    let site = Site::new().file("qos.txt", text);
    import(&site, &["qos.txt"]).exits(0);
    has(&site, &[("qos.a.max_time", r#""1 hour""#), ("qos.a.max_nodes", "4"), ("qos.old", "")]);
}

#[test]
fn what_slurm_would_refuse_or_misread_is_refused_at_its_place() {
    let reservation = "ReservationName=r StartTime=2030-01-01\n   NodeName=n1 CoreIDs=0-7\n";
    let two_in_one = printed_node("a", "IDLE") + &printed_node("b", "IDLE")[11..];
    for (text, place, cause) in [
        ("NodeName=n1\n  CPUs=8\n", "2:3", "`CPUs` belongs on a `NodeName` line"),
        ("PartitionName=a\nDefMemPerCPU=1 MaxTime=5\n", "2:16", "no `MaxTime` on a line after"),
        ("NodeName=a \\\nNodeName=b\n", "2:1", "`NodeName` is not a setting of a node"),
        ("NodeName=\"DEFAULT CPUs=8\"\nNodeName=a\n", "1:11", "all part of the node's name"),
        ("NodeName=a RealMemroy=9\n", "1:12", "`RealMemroy` is not a setting"),
        ("NodeName=a RealMemory=64G\n", "1:23", "not a plain number"),
        ("NodeName=a RealMemory=\n", "1:23", "has no value"),
        ("NodeName=a Gres=tmp:1.5T\n", "1:21", "not a count"),
        ("NodeName=a Feature=“x”\n", "1:20", "not a name"),
        ("PartitionName=a Hidden=Y\n", "1:24", "not `YES` or `NO`"),
        ("PartitionName=a Nodes=switch{s1}\n", "1:23", "depend on the topology"),
        ("Include conf.d/*.conf\n", "1:9", "does not expand"),
        ("Name|MaxGPUs\na|4\n", "1:6", "`MaxGPUs` is not a column"),
        ("Name|Server|Flags\nmatlab|flex|\n", "1:6", "`Server` is not a column"),
        ("Name|MaxJobs\na|1\nlines 1-2\nb|2\n", "3:1", "broke the listing"),
        ("Name,MaxJobs\na,1\n", "1:1", "no `|` between"),
        ("ClusterName=a\nMaxArraySze=50\n", "2:1", "`MaxArraySze` is not a setting"),
        ("ClusterName=a\nLicences=x:1\n", "2:1", "`Licences` is not a setting"),
        (reservation, "1:1", "lists reservations"),
        (&two_in_one, "9:1", "belong to no name"),
    ] {
        let run = import_as_json(&Site::new().file("a", text), &["a"]).exits(1);
        assert!(errors(&run)[0].contains(cause), "{text}: {:?}", errors(&run));
        assert_eq!(run.places(), [format!("a:{place} bad-slurm-output")], "{text}");
    }
}

#[test]
fn a_byte_that_is_not_utf8_matters_only_in_a_value_that_is_stored() {
    let site = conf("Include nodes.conf\n");
    site.write("nodes.conf", b"# r\xe9seau\nNodeName=a RealMemory=9 Reason=cass\xe9\n");
    assert_eq!(import_as_json(&site, &["slurm.conf"]).exits(0).stdout, "");
    site.write("nodes.conf", b"NodeName=a Feature=r\xe9seau\n");
    let run = import_as_json(&site, &["slurm.conf"]).exits(1);
    assert_eq!(run.places(), ["nodes.conf:1:21 bad-encoding"]);
}

#[test]
fn a_node_without_real_memory_has_one_mebibyte() {
    let site = conf("NodeName=n[1-4] CPUs=8\nPartitionName=main Nodes=ALL Default=YES\n");
    assert_eq!(import_as_json(&site, &["slurm.conf"]).exits(0).rules(), ["slurm-setting-gap"]);
    assert_eq!(lint(&site, "--mem=4G"), ["exceeds-hardware"]);
}

#[test]
fn a_key_of_a_newer_slurm_is_left_out_with_a_warning() {
    let site = conf("NodeName=a RealMemory=9 Cooling=water\n");
    let run = import_as_json(&site, &["slurm.conf"]).exits(0);
    assert_eq!(run.places(), ["slurm.conf:4:25 slurm-setting-gap"]);
}

#[test]
fn a_partition_may_choose_nodes_by_feature() {
    let site = conf(&format!(
        "{FOUR_NODES}NodeName=fat1 RealMemory=9 Feature=big\nPartitionName=a Nodes=feature{{big}},n1\n"
    ));
    import(&site, &["slurm.conf"]).exits(0);
    has(&site, &[("partitions.a.nodes", r#"["fat"]"#), ("partitions.a.hosts", r#""n1""#)]);
}

#[test]
fn dynamic_nodes_are_unknown_until_scontrol_lists_them() {
    let site = conf(
        "MaxNodeCount=64\nNodeSet=pool Feature=pool\nPartitionName=main Nodes=pool Default=YES\n",
    );
    assert!(import(&site, &["slurm.conf"]).exits(0).stdout.contains("show nodes"));
    has(&site, &[("partial", r#"["nodes"]"#), ("partitions.main.nodes", "")]);
    assert_eq!(lint(&site, "-N 2"), ["unjudged-job"]);

    site.write(
        "live.txt",
        printed_node("dyn1", "IDLE+DYNAMIC_FUTURE") + &printed_partition("dyn1"),
    );
    import(&site, &["live.txt"]).exits(0);
    has(&site, &[("partial", ""), ("partitions.main.nodes", r#"["dyn"]"#)]);
}

#[test]
fn a_name_that_the_author_put_in_partial_stays() {
    let site = conf(&format!("MaxNodeCount=64\n{FOUR_NODES}PartitionName=main Nodes=n1\n"));
    import(&site, &["slurm.conf"]).exits(0);
    replace(&site, SPEC, r#"["nodes"]"#, r#"["nodes", "partitions"] # of a second controller"#);
    site.write("live.txt", printed_node("n1", "IDLE") + &printed_partition("n1"));
    for _ in 0..2 {
        import(&site, &["live.txt"]).exits(0);
        has(&site, &[("partial", r#"["partitions"]"#)]);
    }
    let text = site.read(SPEC);
    assert!(text.contains("] # of a second") && !text.contains("An import added"), "{text}");
}

#[test]
fn what_a_filtered_configuration_lacks_comes_from_slurm_conf_or_is_unknown() {
    let printed = "MaxArraySize = 50\nSLURM_VERSION = 24.05.1\n";
    let site = conf("MaxArraySize=9\nDefMemPerCPU=100\n").file("config.txt", printed);
    assert_eq!(import_as_json(&site, &["config.txt"]).exits(0).rules(), ["slurm-setting-gap"]);
    let (array, enforced) = ("scheduler.max_array_size", "scheduler.enforce_partition_limits");
    has(&site, &[(array, "50"), (enforced, ""), ("scheduler.max_jobs", "")]);

    assert!(import_as_json(&site, &["config.txt", "slurm.conf"]).exits(0).rules().is_empty());
    let memory = "scheduler.default_memory_per_cpu";
    has(&site, &[(array, "50"), (enforced, r#""all""#), (memory, r#""100 MiB""#)]);
    drift(&site, &["config.txt"]).exits(0);
}

#[test]
fn a_partition_drifts_by_lifting_a_limit_on_memory_only_if_there_is_one() {
    let site = conf(&format!("{FOUR_NODES}PartitionName=a Nodes=n1 MaxMemPerNode=UNLIMITED\n"));
    import(&site, &["slurm.conf"]).exits(0);
    replace(&site, SPEC, "max_memory_per_cpu = \"unlimited\"\n", "");
    drift(&site, &["slurm.conf"]).exits(0);
    append(&site, "slurm.conf", "MaxMemPerCPU=100\n");
    import(&site, &["slurm.conf"]).exits(0);
    has(&site, &[("partitions.a.max_memory_per_cpu", r#""unlimited""#)]);
}

#[test]
fn a_qos_that_does_not_exist_opens_no_partition_and_is_no_drift() {
    let partitions =
        "PartitionName=a Nodes=n1 AllowQos=gone\nPartitionName=b Nodes=n1 DenyQos=gone\n";
    let site = conf(&format!("AccountingStorageEnforce=qos\n{FOUR_NODES}{partitions}"))
        .file("qos.txt", "Name|MaxWall\nnormal|\n");
    import(&site, &["slurm.conf", "qos.txt"]).exits(0);
    assert_eq!(lint(&site, "-p a -q normal"), ["qos-not-allowed"]);
    drift(&site, &["slurm.conf"]).exits(0);
    replace(&site, "slurm.conf", "AllowQos=gone", "AllowQos=gone,normal");
    drift(&site, &["slurm.conf"]).exits(1);
}

#[test]
fn the_reason_why_a_node_is_down_may_quote_gres_conf() {
    let site = conf("NodeName=n1 RealMemory=9 Reason=\"no line with Name=gpu\"\n");
    import(&site, &["slurm.conf"]).exits(0);
}

#[test]
fn cloud_nodes_that_scontrol_leaves_out_are_neither_gone_nor_an_error() {
    let listing = |names: &[&str]| {
        let nodes: String = names.iter().map(|name| printed_node(name, "IDLE+CLOUD")).collect();
        nodes + &printed_partition("cloud[1-9]")
    };
    let site = Site::new().file("live.txt", listing(&["cloud1", "cloud2"]));
    assert!(import(&site, &["live.txt"]).exits(0).stdout.contains("`cloud[3-9]`"));
    has(&site, &[("partial", r#"["nodes"]"#)]);
    site.check().exits(0);
    site.write("live.txt", listing(&["cloud2"]));
    drift(&site, &["live.txt"]).exits(0);
}

#[test]
fn a_reservation_in_a_session_changes_no_node_or_partition() {
    let reservation = "ReservationName=r StartTime=2030-01-01\n   Nodes=n1 PartitionName=main\n     \
                       NodeName=n1 CoreIDs=0-7\n   State=INACTIVE\n";
    let listing =
        printed_node("n1", "IDLE") + &printed_node("n2", "IDLE") + &printed_partition("n[1-2]");
    let site = Site::new().file("live.txt", listing + reservation);
    import(&site, &["live.txt"]).exits(0);
    has(&site, &[("partitions.main.nodes", r#"["cpu"]"#), ("partitions.main.state", "")]);
}

#[test]
fn an_inactive_default_is_sound_if_its_jobs_are_sent_elsewhere() {
    let (route, work) = (
        "PartitionName=route Nodes=ALL Default=YES State=INACTIVE",
        "PartitionName=work Nodes=ALL",
    );
    for (more, rules) in [
        ("\nJobSubmitPlugins=lua", &[][..]),
        (" Alternate=work", &[]),
        ("", &["closed-partition-offered"]),
    ] {
        let site = conf(&format!("{FOUR_NODES}{route}{more}\n{work}\n"));
        import(&site, &["slurm.conf"]).exits(0);
        assert_eq!(site.check().exits(0).rules(), rules);
    }
}
