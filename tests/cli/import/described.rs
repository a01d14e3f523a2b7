//! What an author says beyond Slurm's own settings is no drift, and outlives an import.

use super::{SPEC, drift, errors, import, replace, value};
use crate::support::Site;

const CONF: &str = "ClusterName=alpha
NodeName=g[1-2] Sockets=8 CoresPerSocket=16 RealMemory=64000 Gres=gpu:big:2,gpu:1g.10gb:14
PartitionName=a Nodes=g[1-2] MaxTime=2-0
PartitionName=b Nodes=g[1-2]
";

const DESCRIBED: &str = r#"name = "Alpha"

[scheduler]
forbidden_options = ["--mem"]
max_time = "2 days"
max_running_jobs_per_user = 10

[nodes.gpu]
hosts = "g[1-2]"
sockets = 2
cores_per_socket = 64
slurm_sockets = 8
peak_flops = "80 TFLOPS"
gpus = [{ type = "g1", aliases = ["big"], count = 4, slices = [{ type = "1g.10gb", count = 14 }] }]

[partitions.a]
nodes = ["gpu"]
forbidden_options = ["--exclusive"]

[partitions.b]
nodes = ["gpu"]

[shared_limits.both]
partitions = ["a", "b"]
max_gpus_per_user = 4
"#;

const FILES: &[&str] = &["slurm.conf"];

fn site() -> Site {
    Site::new().file(SPEC, DESCRIBED).file("slurm.conf", CONF)
}

#[test]
fn a_described_cluster_has_no_drift_before_or_after_an_import() {
    let site = site();
    drift(&site, FILES).exits(0);
    import(&site, FILES).exits(0);
    let text = site.read(SPEC);
    assert_eq!(DESCRIBED.lines().find(|line| !text.lines().any(|own| own == *line)), None);
    assert_eq!(
        ["a", "b"].map(|it| value(&site, &format!("partitions.{it}.max_time"))),
        [None, None]
    );
    drift(&site, FILES).exits(0);
    site.run(&["check", "--strict"]).exits(0);
}

#[test]
fn a_change_in_slurm_is_still_drift_and_an_import_mends_it() {
    for (old, new, key) in [
        ("1g.10gb:14", "1g.10gb:7", "nodes.gpu.gpus.0.slices.0.count"),
        ("big:2", "big:6", "nodes.gpu.gpus"),
        ("Sockets=8 CoresPerSocket=16", "Sockets=4 CoresPerSocket=32", "nodes.gpu.slurm_sockets"),
        ("CoresPerSocket=16", "CoresPerSocket=24", "nodes.gpu.cores_per_socket"),
        ("MaxTime=2-0", "MaxTime=4-0", "partitions.a.max_time"),
    ] {
        let site = site();
        replace(&site, "slurm.conf", old, new);
        let found = errors(&drift(&site, FILES));
        assert!(
            matches!(&found[..], [one] if one.starts_with(&format!("`{key}` is"))),
            "{found:?}"
        );
        import(&site, FILES).exits(0);
        drift(&site, FILES).exits(0);
        assert_eq!(value(&site, "nodes.gpu.sockets").as_deref(), Some("2"));
        assert!(site.read(SPEC).contains("slices = [{ type = \"1g.10gb\""));
    }
}

#[test]
fn a_new_partition_inherits_the_limit_for_all() {
    let site = site().file("slurm.conf", format!("{CONF}PartitionName=c Nodes=g1\n"));
    import(&site, FILES).exits(0);
    assert!(value(&site, "partitions.c").is_some());
    assert_eq!(value(&site, "partitions.c.max_time"), None);
}

#[test]
fn a_taken_qos_is_compared_in_its_own_file_and_never_copied() {
    let taker =
        "name = 'Alpha'\nshared_with.oak.qos = ['short']\npartitions.a.allowed_qos = ['short']\n";
    let site = Site::new()
        .file(SPEC, taker)
        .page("oak/cluster.toml", "name = 'Oak'\nqos.short.max_time = '2 hours'\n")
        .file("qos.txt", "Name|MaxWall\nnormal|\nshort|02:00:00\n");
    import(&site, &["qos.txt"]).exits(0);
    drift(&site, &["qos.txt"]).exits(0);

    replace(&site, "qos.txt", "02:00:00", "04:00:00");
    assert_eq!(
        drift(&site, &["qos.txt"]).exits(1).places(),
        ["content/oak/cluster.toml:2:22 drift"]
    );
    import(&site, &["qos.txt"]).exits(0);
    assert_eq!([value(&site, "qos.short"), value(&site, "partial")], [None, None]);
    site.check().exits(0);
}
