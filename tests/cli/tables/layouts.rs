//! The ways in which a table says what it is about.

use super::{reported, table};
use crate::support::{Site, version};

pub const WREN: &str = r#"
name = "Wren"
cpus.small = { model = "AMD EPYC 7313", cores = 16, clock = "3.0 GHz", power = "155 W" }
cpus.large = { model = "Intel Xeon 8380", cores = 40, clock = "2.3 GHz", power = "270 W" }
nodes.thin = { hosts = "w[01-40]", cpu = "small", sockets = 2, memory = "192 GiB" }
nodes.bigmem = { hosts = "b[1-3]", cpu = "large", sockets = 4, memory = "3 TiB" }
partitions.day = { nodes = ["thin"], default_time = "1 hour", max_time = "24 hours", max_nodes = 12 }
partitions.week = { nodes = ["thin", "bigmem"], max_time = "7 days", max_nodes = 2 }
partitions.train = { nodes = ["ampere", "hopper"], max_time = "36 hours" }
qos.quick = { max_nodes = 2, max_time = "30 minutes", max_running_jobs_per_user = 5, max_cpus_per_user = 64 }
filesystems.home = { path = "/home", quota = "40 GB", file_quota = 200000 }
filesystems.work = { path = "/work", scope = "project", quota = "10 TB", file_quota = 3000000 }

[nodes.ampere]
hosts = "a[1-6]"
cpu = "small"
sockets = 1
memory = "512 GiB"
gpus = [{ model = "NVIDIA A100", count = 4, memory = "40 GB" }]

[nodes.hopper]
hosts = "h[1-5]"
cpu = "large"
sockets = 2
memory = "1 TiB"
gpus = [{ model = "NVIDIA H100", count = 8, memory = "80 GB" }]
"#;

const LARK: &str = r#"
name = "Lark"
nodes.only = { count = 90, cores_per_node = 48, memory = "96 GiB" }
partitions.day = { max_time = "12 hours" }
filesystems.home = { quota = "15 GB" }
"#;

pub fn wren() -> Site {
    Site::new().page("wren/cluster.toml", WREN).page("lark/cluster.toml", LARK)
}

/// The page checks clean, and each marked figure, once spoilt, gets one finding of `rule` on its line.
#[track_caller]
pub fn protects(site: &Site, path: &str, page: &str, rule: &str) {
    let found = |spoilt| {
        site.write(path, version(page, spoilt));
        let findings = site.check().findings().into_iter().filter(|it| it["severity"] != "note");
        Vec::from_iter(
            findings.map(|it| format!("{} {}", it["line"], it["rule"].as_str().unwrap())),
        )
    };
    assert_eq!(found(None), [""; 0], "{page}");
    for (index, (at, _)) in page.match_indices('«').enumerate() {
        let line = page[..at].matches('\n').count() + 1;
        assert_eq!(
            found(Some(index)),
            [format!("{line} {rule}")],
            "{}",
            version(page, Some(index))
        );
    }
}

#[track_caller]
fn protects_tables(path: &str, cases: &[(&str, &str)]) {
    let site = wren();
    for (above, rows) in cases {
        protects(&site, path, &format!("{above}\n\n{}", table(rows)), "table-mismatch");
    }
}

#[test]
fn rows_are_named_by_hosts_models_or_words() {
    protects_tables(
        "content/wren/page.md",
        &[
            ("", "Hostname|Sockets;`w[01-40]`|«2→4»"),
            ("", "Hosts (#nodes)|RAM;w01-w40 («40→44»)|«192→256» GB;b[1-3] (3)|3 TB"),
            (
                "",
                "Processor|Cores|TDP|Clock;EPYC 7313|«16→24»|155 W|3.0 GHz;Xeon 8380|40|«270→205» W|«2.3→2.8» GHz",
            ),
            ("", "Model|VRAM;NVIDIA A100|«40→80» GB;NVIDIA H100|80 GB"),
            ("", "Component|Count;Large memory nodes|«3→4»;Switches|7"),
        ],
    );
}

#[test]
fn a_row_without_a_known_name_is_about_the_node_type_that_its_figures_fit() {
    protects_tables(
        "content/wren/page.md",
        &[
            ("", "Nodes|Cores|Memory|GPUs;«40→42»|32|192 GB|0;6|16|«512→256» GB|4;5|80|1 TB|«8→4»"),
            ("", "Kind|Count|Cores|RAM;Alpha|40|«32→64»|192 GB;Beta|3|160|«3→2» TB"),
        ],
    );
}

#[test]
fn a_list_of_properties_takes_its_subject_from_what_stands_above() {
    protects_tables(
        "content/wren/page.md",
        &[
            ("## Large memory nodes", "Component|Details;Cores per node|«160→128»"),
            ("## GPU nodes\n\n### H100 nodes", "Item|Value;GPUs per node|«8→4»;Memory|«1→2» TB"),
            ("## Limits\n\nThe `week` partition allows:", "Limit|Value;Max time|«7→5» days"),
            (
                "## Compute nodes",
                "Part|Details;Memory per node|192 GB (thin), «3→2» TB (high memory)",
            ),
        ],
    );
    protects_tables("content/wren/work.md", &[("", "Property|Value;Quota|«10→20» TB;Files|3M")]);
}

#[test]
fn a_row_or_a_column_may_name_its_cluster() {
    protects_tables(
        "content/page.md",
        &[
            (
                "",
                "Partition|Cluster|Max time;day|Wren|«24→12» hours;day|Lark|«12→24» hours;day|Elm|5 hours",
            ),
            ("", "Directory|Quota;home (Wren)|«40→15» GB;home (Lark)|«15→40» GB;home (Elm)|1 GB"),
            ("", " |Lark|Elm;Nodes|«90→80»|7;Cores per node|«48→64»|48;Home quota|«15→25» GB|1 GB"),
        ],
    );
}

#[test]
fn a_table_that_names_no_cluster_is_about_the_one_that_its_other_cells_bear_out() {
    protects_tables(
        "content/page.md",
        &[("", "Partition|Max time|Max nodes;day|«24→48» h|12;week|7 days|«2→3»")],
    );
}

#[test]
fn each_figure_of_a_cell_is_judged() {
    protects_tables(
        "content/wren/page.md",
        &[
            ("", "Partition|Default/Max time;day|«1→2»h - «24→99»h"),
            ("", "QoS|Max size|MaxTRESPU;quick|«2→7» nodes|cpu=«64→32»,billing=9"),
            (
                "",
                "Node type|CPU|GPU;hopper|«2→4»x Xeon 8380 («40→32»-core)|«8→4» × H100 «80→94» GB",
            ),
            ("", "File system|Quota;work|«10→5» TB / «3→1»M"),
            ("", "QoS|Notes;quick|At most «5→9» running jobs per user."),
            ("", "Partition|Limits;day|«40→3» nodes total. Ask us for more."),
        ],
    );
}

#[test]
fn a_heading_that_is_not_understood_means_what_the_rest_of_its_column_shows() {
    protects_tables(
        "content/wren/page.md",
        &[("", "Partition|Laufzeit;day|«24→48» h;week|7 days;train|36 h")],
    );
}

#[test]
fn descriptions_without_headings_are_about_the_node_type_that_they_fit() {
    let rows = "Name|About;**«6→7» nodes for training**|16 cores per node<br>«512→384» GB memory per node<br>4 NVIDIA A100 GPUs per node";
    protects_tables("content/wren/page.md", &[("", rows)]);
}

#[test]
fn benchmarks_history_and_other_machines_give_no_finding() {
    let site = wren();
    for (above, rows) in [
        ("## Benchmark results", "Node type|Nodes|Cores;thin|2|64;bigmem|1|80"),
        ("", "Nodes|Cores|Memory;1|32|20 GB;2|64|40 GB"),
        ("## News\n\n### New limits", "Partition|Max time;day|6 hours"),
        ("## Virtual machines", "Name|Cores|Memory;thin|2|4 GB"),
        ("The Elm cluster has these partitions:", "Partition|Max time;day|6 hours"),
        ("", "Partition|Users|Max time;day|Staff|24 hours;day|Students|2 hours"),
        ("", "QoS|Max nodes;quick|At least 1"),
        ("", "Partition|GPUs;train|Any model except V100"),
        ("", "Partition|How to ask;Day|`-p day`;Sponsored|`-p day -q quick`"),
    ] {
        let page = format!("{above}\n\n{}", table(rows));
        assert_eq!(reported(&site, "content/wren/page.md", &page), [], "{page}");
    }
}

#[test]
fn a_table_with_all_partitions_but_one_gets_a_note_unless_another_table_has_that() {
    let two = table("Partition|Max time;day|24 h;week|7 days");
    let site = wren().page("wren/page.md", &two);
    let findings = site.check().exits(0).findings();
    assert_eq!(findings[0]["message"], "this table lists every partition of Wren but `train`");
    assert_eq!((findings.len(), &findings[0]["severity"]), (1, &"note".into()));
    site.write(
        "content/wren/page.md",
        format!("{two}\n{}", table("Partition|Max time;train|36 h")),
    );
    assert_eq!(site.check().rules(), [""; 0]);
    site.write("content/wren/page.md", &two);
    site.write("content/wren/cluster.toml", WREN.replace("train = {", "train = { hidden = true,"));
    assert_eq!(site.check().rules(), [""; 0]);
}
