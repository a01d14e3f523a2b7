//! `import slurm` and `drift`, on what a real Slurm printed for the invented cluster Alpha.

mod described;
mod files;
mod pages;
mod privacy;
mod quirks;
mod updates;

use crate::support::{Run, Site};

const SPEC: &str = "content/alpha/cluster.toml";
const NODES: &str = "alpha/scontrol-nodes.txt";
const PARTITIONS: &str = "alpha/scontrol-partitions.txt";
const CONFIG: &str = "alpha/scontrol-config.txt";
const QOS: &str = "alpha/sacctmgr-qos.txt";
const ALL: [&str; 4] = [NODES, PARTITIONS, CONFIG, QOS];

fn site() -> Site {
    Site::new().with_copy("tests/fixtures/slurm/alpha", "alpha")
}

fn import(site: &Site, files: &[&str]) -> Run {
    site.run(&[&["import", "slurm", "--cluster", "alpha"], files].concat())
}

fn drift(site: &Site, files: &[&str]) -> Run {
    site.run(&[&["drift", "--cluster", "alpha", "--format", "json"], files].concat())
}

fn imported() -> Site {
    let site = site();
    import(&site, &ALL).exits(0);
    site
}

fn spec(site: &Site) -> toml::Table {
    site.read(SPEC).parse().unwrap()
}

/// The value of a dotted key of the spec, as TOML.
fn value(site: &Site, key: &str) -> Option<String> {
    let spec = toml::Value::Table(spec(site));
    key.split('.').try_fold(&spec, |table, key| table.get(key)).map(ToString::to_string)
}

#[track_caller]
fn replace(site: &Site, path: &str, old: &str, new: &str) {
    let text = site.read(path);
    assert!(text.contains(old), "{path} lacks {old}");
    site.write(path, text.replace(old, new));
}

fn append(site: &Site, path: &str, text: &str) {
    site.write(path, site.read(path) + text);
}

/// The messages of the errors that are not allowed.
fn errors(run: &Run) -> Vec<String> {
    let open =
        run.findings().into_iter().filter(|f| f["severity"] == "error" && f["allowed"].is_null());
    open.map(|finding| finding["message"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_import_groups_nodes_into_named_types_and_gives_partitions_by_type() {
    let site = imported();
    let types: Vec<String> = spec(&site)["nodes"].as_table().unwrap().keys().cloned().collect();
    assert_eq!(types, ["amp", "fat", "milan", "old", "rome", "sky", "viz", "volta"]);
    for (key, expected) in [
        ("scheduler.version", r#""22.05""#),
        ("scheduler.default_memory_per_cpu", r#""1000 MiB""#),
        ("nodes.sky.hosts", r#""sky[1-2]-[01-04]""#),
        ("nodes.sky.threads_per_core", "2"),
        ("nodes.rome.usable_memory", r#""250 GiB""#),
        ("nodes.amp.gpus", r#"[{ type = "a100", count = 8 }]"#),
        ("nodes.amp.gres.tmpfs", r#""1500G""#),
        ("partitions.normal.nodes", r#"["milan", "rome", "sky"]"#),
        ("partitions.debug.hosts", r#""rome[001-002],sky1-01,volta01""#),
        ("partitions.wide.allocation", r#""node""#),
        ("partitions.long.max_time", r#""unlimited""#),
        ("partitions.legacy.state", r#""inactive""#),
        ("qos.long.max_memory", r#""1000 GiB""#),
        ("qos.part_gpu.max_gres_per_user.gpu:v100", "8"),
    ] {
        assert_eq!(value(&site, key).as_deref(), Some(expected), "{key}");
    }
}

#[test]
fn an_imported_cluster_checks_without_errors_and_has_a_page() {
    let site = imported();
    assert_eq!(errors(&site.check().exits(0)), [""; 0]);
    let page = site.build().article("alpha/");
    assert!(page.contains("bigmem") && page.contains("a100"), "{page}");
}

#[test]
fn every_layout_version_and_order_gives_the_same_spec() {
    let expected = spec(&imported());
    let oneliners = ["alpha/scontrol-partitions-oneliner.txt", "alpha/scontrol-nodes-oneliner.txt"];
    for files in [
        &[QOS, CONFIG, oneliners[0], oneliners[1]][..],
        &[QOS, CONFIG, oneliners[0], oneliners[1], NODES, PARTITIONS, "alpha/slurm.conf"],
        &[
            CONFIG,
            "alpha/26.05/scontrol-nodes.txt",
            "alpha/26.05/scontrol-partitions-oneliner.txt",
            "alpha/26.05/sacctmgr-qos.txt",
        ],
        &[CONFIG, QOS, "alpha/slurm.conf"],
        &["alpha/partitions.conf", CONFIG, "alpha/nodes.conf", QOS, "alpha/slurm.conf"],
    ] {
        let site = site();
        import(&site, files).exits(0);
        assert_eq!(spec(&site), expected, "{files:?}");
    }
}

#[test]
fn slurm_conf_says_what_scontrol_says() {
    let run = drift(&imported(), &["alpha/slurm.conf"]).exits(0);
    assert_eq!(run.stdout, "");
}

#[test]
fn files_imported_one_at_a_time_leave_no_drift() {
    for order in [[PARTITIONS, QOS, NODES, CONFIG], [QOS, CONFIG, NODES, PARTITIONS]] {
        let site = site();
        for file in order {
            import(&site, &[file]).exits(0);
            drift(&site, &[file]).exits(0);
        }
        assert_eq!(drift(&site, &ALL).exits(0).stdout, "");
    }
}

#[test]
fn drift_gives_both_values_and_both_places() {
    let site = imported();
    replace(&site, PARTITIONS, "MaxNodes=16", "MaxNodes=12");
    let run = drift(&site, &ALL).exits(1);
    assert_eq!(errors(&run), ["`partitions.normal.max_nodes` is 16 in the spec, but 12 in Slurm"]);
    let finding = &run.findings()[0];
    let line = site.read(SPEC).lines().position(|line| line == "max_nodes = 16").unwrap() + 1;
    assert_eq!((&finding["file"], &finding["line"]), (&SPEC.into(), &line.into()));
    assert_eq!(
        (&finding["related"][0]["file"], &finding["related"][0]["line"]),
        (&PARTITIONS.into(), &5.into())
    );
    drift(&site, &[NODES, CONFIG, QOS]).exits(0);
}

#[test]
fn each_kind_of_change_is_drift_until_it_is_imported() {
    for (file, old, new, key) in [
        (
            PARTITIONS,
            "MaxMemPerNode=64000",
            "MaxMemPerNode=UNLIMITED",
            "partitions.viz.max_memory_per_node",
        ),
        (
            PARTITIONS,
            "MinNodes=4 LLN=NO MaxCPUsPerNode=UNLIMITED",
            "MinNodes=4 LLN=NO MaxCPUsPerNode=8",
            "partitions.wide.max_cpus_per_node",
        ),
        (PARTITIONS, "State=INACTIVE", "State=UP", "partitions.legacy.state"),
        (PARTITIONS, "Nodes=milan[11-14]", "Nodes=milan[11-13]", "partitions.long.hosts"),
        (PARTITIONS, "Nodes=viz[1-2]", "Nodes=viz[1-2],fat1", "partitions.viz.nodes"),
        (PARTITIONS, "AllowQos=normal,wide", "AllowQos=ALL", "partitions.wide.allowed_qos"),
        (PARTITIONS, "PartitionName=viz", "PartitionName=vis", "partitions.viz"),
        (NODES, "RealMemory=256000", "RealMemory=256001", "nodes.rome.usable_memory"),
        (NODES, "Gres=gpu:t4:2", "Gres=gpu:l4:2", "nodes.viz.gpus"),
        (NODES, "Gres=gpu:t4:2", "Gres=(null)", "nodes.viz.gpus"),
        (NODES, "IB:FDR", "IB:FDR,slow", "nodes.old.features"),
        (NODES, "NodeName=fat2", "NodeName=fat3", "nodes.fat.hosts"),
        (CONFIG, "= 1001", "= 5001", "scheduler.max_array_size"),
        (CONFIG, "= 22.05.8", "= 23.02.1", "scheduler.version"),
        (QOS, "cpu=1024", "cpu=1024,node=9", "qos.normal.max_nodes"),
        (QOS, "wide|20", "broad||||||||||||||||||||||||| \nwide|20", "qos.broad"),
    ] {
        let site = imported();
        replace(&site, file, old, new);
        let found = errors(&drift(&site, &[file]).exits(1));
        assert!(
            found.len() <= 2
                && found.iter().any(|message| message.starts_with(&format!("`{key}`"))),
            "{new}: {found:?}"
        );
        import(&site, &[file]).exits(0);
        assert_eq!(drift(&site, &[file]).exits(0).stdout, "", "{new}");
    }
}

#[test]
fn passing_state_and_the_fields_of_a_live_node_are_no_drift() {
    let site = imported();
    for (old, new) in [
        ("CPUAlloc=0", "CPUAlloc=12"),
        ("State=IDLE ", "State=MIXED+DRAIN "),
        (" CoresPerSocket", " Arch=x86_64 CoresPerSocket"),
        ("gpu:a100:8,", "gpu:a100:8(S:0,1),"),
        ("   RealMemory", "   OS=Linux 5.14.0 #1 SMP Tue Jan 6 2026 \n   RealMemory"),
        (
            "ExtSensorsTemp=n/s",
            "ExtSensorsTemp=n/s\n   Reason=Low RealMemory=1 [ann@2026-12-01T10:00:00]\n   Comment=Gres=none",
        ),
    ] {
        replace(&site, NODES, old, new);
    }
    replace(&site, CONFIG, "22.05.8", "22.05.11");
    assert_eq!(drift(&site, &ALL).exits(0).stdout, "");
}

#[test]
fn private_settings_stay_out_and_hidden_partitions_stay_hidden() {
    let site = site();
    append(
        &site,
        "alpha/nodes.conf",
        "NodeName=vault[1-2] NodeAddr=10.9.8.[7-8] CPUs=8 RealMemory=9000 Reason=\"ask mallory\"\n",
    );
    append(&site, "alpha/slurm.conf", "Licenses=flex@licserver:4\n");
    replace(
        &site,
        "alpha/partitions.conf",
        "PartitionName=maint Nodes=ALL",
        "PartitionName=secret Hidden=YES Nodes=vault[1-2] AllowGroups=wheel AllowAccounts=acme AllocNodes=gateway",
    );
    import(&site, &["alpha/slurm.conf"]).exits(0);
    let text = site.read(SPEC);
    for private in
        ["10.9.8", "mallory", "licserver", "wheel", "acme", "gateway", "head1", "/var/spool"]
    {
        assert!(!text.contains(private), "{private}");
    }
    let site = site.build();
    for published in [site.article("alpha/"), site.read("public/alpha/cluster.json")] {
        assert!(!published.contains("secret") && !published.contains("vault"), "{published}");
    }
    // Without `--all`, scontrol does not list them.
    assert!(!errors(&drift(&site, &[PARTITIONS])).concat().contains("secret"));
}

#[test]
fn features_of_racks_do_not_split_a_node_type() {
    let racks: String = (1..=6).map(|rack| format!("NodeName=r{rack}n[1-8] Sockets=2 CoresPerSocket=8 RealMemory=64000 Feature=ib,rack{rack}\n")).collect();
    let site = site().file("slurm.conf", format!("ClusterName=alpha\n{racks}"));
    import(&site, &["slurm.conf"]).exits(0);
    assert_eq!(value(&site, "nodes.cpu.hosts").unwrap(), r#""r[1-6]n[1-8]""#);
    assert_eq!(value(&site, "nodes.cpu.features").unwrap(), r#"["ib"]"#);
    assert_eq!(value(&site, "nodes.cpu.host_features.rack2").unwrap(), r#""r2n[1-8]""#);
    assert_eq!(drift(&site, &["slurm.conf"]).exits(0).stdout, "");
}

#[test]
fn nodes_with_one_stem_are_named_by_what_tells_them_apart() {
    let conf = "ClusterName=alpha\nNodeName=DEFAULT Boards=2 SocketsPerBoard=1 CoresPerSocket=8 ThreadsPerCore=2\n\
                NodeName=nid[01-10] RealMemory=66560 MemSpecLimit=1024 CPUs=16\n\
                NodeName=nid[11-12] RealMemory=524288 CoreSpecCount=2\n\
                NodeName=nid13 RealMemory=65536 Gres=gpu:h100:4,bandwidth:lustre:no_consume:4G\n\
                NodeName=nid[14-99] State=FUTURE\nPartitionName=all Nodes=nid[01-99]\n";
    let site = site().file("slurm.conf", conf);
    import(&site, &["slurm.conf"]).exits(0);
    for (key, expected) in [
        ("nodes.cpu_64g.sockets", "2"),
        ("nodes.cpu_64g.cpus_per_node", "16"),
        ("nodes.cpu_512g.reserved_cores", "2"),
        ("nodes.h100.gres.bandwidth:lustre", r#""4G""#),
        ("partitions.all.nodes", r#"["cpu_64g", "cpu_512g", "h100"]"#),
    ] {
        assert_eq!(value(&site, key).as_deref(), Some(expected), "{key}\n{}", site.read(SPEC));
    }
}

#[test]
fn in_an_mkdocs_tree_the_lines_to_add_are_printed_and_work() {
    let site = Site::empty()
        .file("mkdocs.yml", "site_name: Docs\n")
        .file("docs/index.md", "# Home\n")
        .with_copy("tests/fixtures/slurm/alpha", "alpha");
    let run = import(&site, &ALL).exits(0);
    let lines: Vec<&str> =
        run.stderr.lines().skip_while(|line| !line.starts_with('#')).take(7).collect();
    assert!(
        lines.contains(&"exclude_docs: |") && lines.contains(&"    cluster: alpha"),
        "{}",
        run.stderr
    );
    append(&site, "mkdocs.yml", &(lines.join("\n") + "\n"));
    assert!(site.path("docs/alpha/cluster.toml").exists());
    assert!(!import(&site, &ALL).exits(0).stderr.contains("mkdocs.yml"));
    drift(&site, &ALL).exits(0);
}

#[test]
fn an_id_cannot_lead_out_of_the_content_folder_or_over_another_spec() {
    let other = "id = \"beta\"\nname = \"Beta\"\n";
    let site = site().file(SPEC, other);
    site.run(&["import", "slurm", "--cluster", "../x", NODES]).exits(2);
    import(&site, &ALL).exits(2);
    assert_eq!(site.read(SPEC), other);
    assert!(!site.path("x").exists());
}
