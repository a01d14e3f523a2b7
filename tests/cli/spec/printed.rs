//! Forbidden options, shared quotas, slices and the like, as readers see them.

use crate::support::{Site, files_in};

const SPEC: &str = r#"name = "A"
scheduler = { forbidden_options = ["--mem"], default_time = "90 minutes", max_time = "3 days", notes.max_time = "Longer on request." }
filesystems.work = { quota = "1 TB", group_quota = "25 TB", group_file_quota = 7000000 }
qos.low.forbidden_options = ["--no-requeue"]
wrappers.session.command = "salloc --partition=small"

[nodes.gpu]
count = 10
sockets = 2
slurm_sockets = 8
peak_flops = "80 TFLOPS"
gpus = [{ type = "g1", aliases = ["big"], count = 4, slices = [{ type = "1g", count = 7, memory = "10G" }] }]

[partitions]
small.nodes = ["gpu"]
large.nodes = ["gpu"]

[shared_limits.gpus]
partitions = ["small", "large"]
max_gpus_per_user = 12
"#;

#[test]
fn each_figure_is_in_the_table_where_a_reader_looks_for_it() {
    let tables: [(&str, &[&str]); 8] = [
        (
            "partitions",
            &[
                "3 days",
                "Longer on request.",
                "Default time",
                "Shared by the partitions small and large.",
            ],
        ),
        ("shared_limits", &["Shared by", "large", "Max GPUs per user", ">12<"]),
        ("submission", &["Forbidden options", "--mem"]),
        ("qos", &["Forbidden options", "--no-requeue"]),
        ("gpus", &["big", "7 × 1g (10 GiB)", ">40<"]),
        ("hardware", &["2 sockets", "Sockets in Slurm", "80 TFLOPS"]),
        ("overview", &["Peak performance", "800 TFLOPS"]),
        ("filesystems", &["Group quota", "25 TB", "7,000,000"]),
    ];
    let mut site = Site::new().page("a/cluster.toml", SPEC);
    for (name, _) in tables {
        site = site.page(&format!("a/{name}.md"), format!("# Table\n\n{{{{ <{name} /> }}}}\n"));
    }
    let site = site.build();
    for (name, parts) in tables {
        let html = site.article(&format!("a/{name}/"));
        for part in parts {
            assert!(html.contains(part), "{part} is not in:\n{html}");
        }
    }
    assert!(site.article("a/").contains("id=\"shared-gpus\""));
    assert!(!site.read("public/a/cluster.json").contains("salloc"));
}

#[test]
fn no_new_key_gives_a_hidden_entry_away() {
    let spec = r#"name = "A"
scheduler = { forbidden_options = ["--qos=zq_staff"], max_gres = { "gpu:zq_slice" = 1 } }
qos.zq_staff.hidden = true
nodes.open = { count = 2, gpus = [{ type = "g1", count = 1 }] }
[nodes.zq_node]
hidden = true
count = 1
gpus = [{ type = "zq_gpu", aliases = ["zq_alias"], count = 1, slices = [{ type = "zq_slice", count = 7 }] }]
[partitions]
open = { nodes = ["open", "zq_node"], forbidden_options = ["--gres=gpu:zq_alias"] }
zq_part.hidden = true
[shared_limits]
both = { partitions = ["open", "zq_part"], max_gres = { "gpu:zq_alias" = 1 }, description = "With zq_part." }
zq_part = { partitions = ["open"], max_cpus = 4 }
zq_only = { partitions = ["zq_part"], max_cpus = 4 }
"#;
    let site = Site::new().page("a/cluster.toml", spec).build();
    for (path, bytes) in files_in(&site.path("public")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("zq_"), "{path}");
    }
    assert!(site.article("a/").contains("id=\"shared-both\""));
}
