//! Tables typed in pages, compared with the spec of Birch.

mod formats;
mod layouts;
mod listings;
mod silence;
mod wording;

use crate::support::{BIRCH, Site};

/// A Markdown table, from rows that `;` separates.
fn table(rows: &str) -> String {
    let mut lines: Vec<String> =
        rows.split(';').map(|row| format!("|{}|\n", row.trim_start_matches('\n'))).collect();
    lines.insert(1, format!("|{}\n", "---|".repeat(lines[0].matches('|').count() - 1)));
    lines.concat()
}

/// The text of each cell that is reported, with the finding's rule.
fn reported(site: &Site, path: &str, page: &str) -> Vec<(String, String)> {
    site.write(path, page);
    let run = site.check();
    let cell = |finding: &serde_json::Value| {
        assert_eq!(finding["file"], path, "{finding}");
        let line = page.lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap();
        let rest = line.chars().skip(finding["column"].as_u64().unwrap() as usize - 1);
        let text: String = rest.take_while(|c| *c != '|').collect();
        (text.trim().to_owned(), finding["rule"].as_str().unwrap().to_owned())
    };
    run.findings()
        .iter()
        .filter(|finding| finding["rule"].as_str().unwrap().contains("table"))
        .filter(|finding| finding["rule"] != "missing-table-row")
        .map(cell)
        .collect()
}

/// Each case is a table in which `RIGHT→WRONG` marks the cells to spoil, one at a time.
#[track_caller]
fn finds_each_wrong_cell(site: &Site, cases: &[&str]) {
    for case in cases {
        let spoilt = |wrong: Option<usize>| {
            let mut count = 0;
            let mut choose = |cell: &str| match cell.split_once('→') {
                Some((right, other)) => {
                    count += 1;
                    (if wrong == Some(count - 1) { other } else { right }).to_owned()
                }
                None => cell.to_owned(),
            };
            let rows: Vec<String> = case
                .split(';')
                .map(|row| row.split('|').map(&mut choose).collect::<Vec<_>>().join("|"))
                .collect();
            reported(site, "content/birch/page.md", &table(&rows.join(";")))
        };
        assert_eq!(spoilt(None), [], "{case}");
        for (index, (_, wrong)) in
            case.split(['|', ';']).filter_map(|cell| cell.split_once('→')).enumerate()
        {
            assert_eq!(
                spoilt(Some(index)),
                [(wrong.to_owned(), "table-mismatch".to_owned())],
                "{case}"
            );
        }
    }
}

#[test]
fn a_finding_has_both_values_and_both_places() {
    let site = Site::birch().page("birch/jobs.md", table("Partition|Time limit;`batch`|72 hours"));
    let findings = site.check().exits(1).findings();
    assert_eq!(
        findings[0]["message"],
        "this table gives `72 hours` as the `max_time` of partition `batch`, but the spec has 2 days"
    );
    assert_eq!((&findings[0]["line"], &findings[0]["column"]), (&3.into(), &10.into()));
    let line = BIRCH.lines().position(|line| line.contains("2-00:00:00")).unwrap() + 1;
    assert_eq!(findings[0]["related"][0]["line"], line);
}

#[test]
fn partitions_are_compared_in_the_spellings_that_authors_use() {
    finds_each_wrong_cell(
        &Site::birch(),
        &[
            "Partition|Nodes|Max nodes per job|Time limit;`batch`|120→32|32→120|48 hours→7 days;`debug`|4|2→4|30 min→30 h;`gpu`|8→9|4|1-00:00:00→unlimited",
            "name|nodes;**batch** (default)|120→121",
            "Partition|Max time (D-HH:MM:SS)|Job size;`--partition=batch`|2-00:00:00→3-00:00:00|1-32 nodes→1-64 nodes;debug|00:30:00|256",
            "Partition|GPUs per node;gpu|4 x A100→4 x V100",
            "Queue|Walltime;[batch](#x)|2 days→**3 days**",
            "Partition|Max<br>runtime (hours)|Default time|Nodes;batch*|48→24|1 h→2 h|1 - 32→1 - 64;debug|0.5→1||1–2→1–4",
            "Partition|Nodes|Time limit;batch|32|48 hours (2 days)→72 hours (3 days);gpu|4→8|24 h;debug|2|30 min",
            "Partition|Cores/node|Memory per node|GPUs per node|Node type;batch|128→64|256 GB→512 GB|0|standard→accelerated;gpu|64|480 GiB→1 TB|4× A100→8× A100|accelerated",
            "Partition|Max memory|Max CPUs;debug|120 GiB per node→240 GiB per node|128 per node→256 per node",
            "Partition|Default / max time|Default|QoS;batch|1 h / 48 h→2 h / 48 h|yes|normal, long→normal, express;gpu|- / 24 h|no→yes|",
            "Partition|Node list|GPU;debug|`n[001-004]`→`n[001-008]`|;gpu||NVIDIA A100 80GB→NVIDIA H100 80GB",
            "Partition|Time limit;batch|~~24 h~~ 48 h<sup>1</sup>→~~48 h~~ 24 h",
        ],
    );
}

#[test]
fn qos_node_types_and_file_systems_are_compared() {
    finds_each_wrong_cell(
        &Site::birch(),
        &[
            "QoS|Max Walltime|Max nodes|Jobs Queued|Jobs Running;normal|48 hrs|32|200→100|50→No limit;long|168 hrs→96 hrs|4→8||",
            "QOS|Running (submitted) jobs per user;Normal|50 (200)→60 (200)",
            "Partition|QoS|Time limit|Max nodes;batch|normal|2 days→7 days|32; |long|7 days→8 days|4→5",
            "Node type|Count|CPU|Cores|Memory (GiB)|GPUs;Standard nodes|120→128|AMD EPYC 7713→AMD EPYC 7763|2 x 64→2 x 32|256→192|-;Accelerated|8|AMD EPYC 7713|64|512|4→2",
            "node type|number of nodes|total CPU sockets|total cores;standard|120|240→242|15,360→15 630",
            "File system|Path|Variable|Quota|Capacity|Purge|Backed up;Scratch|`/scratch/<user>`→`/work/<user>`|`$SCRATCH`→`$WORK`|20 TB→20 TiB|2 PB→3 PB|30 days→never|No→Yes",
            "Filesystem|Type|Purge policy;/scratch|Lustre→GPFS|Files are deleted after 30 days→Files older than 60 days are removed",
            "Node type|Threads per core;standard|1→2",
            " |Capacity|Cleaning;**$SCRATCH**|20 TB|30 days→60 days",
        ],
    );
}

#[test]
fn a_table_may_have_an_entry_in_each_column() {
    finds_each_wrong_cell(
        &Site::birch(),
        &[
            " |`batch`|`debug`;Time limit|48 h→12 h|30 min;Max nodes|32|2→3;Purpose|Most jobs|Tests",
            "Node type|standard|accelerated;Nodes|120|8→6;Memory|256 GiB→128 GiB|512 GiB",
        ],
    );
}

#[test]
fn a_list_of_properties_is_about_the_entry_that_its_heading_names() {
    let page =
        format!("## The `debug` partition\n\n{}", table("Limit|Value;Max time|1 hour;Max nodes|2"));
    assert_eq!(
        reported(&Site::birch(), "content/birch/page.md", &page),
        [("1 hour".into(), "table-mismatch".into())]
    );
}

#[test]
fn a_total_counts_shared_nodes_once_or_adds_up_the_rows() {
    finds_each_wrong_cell(
        &Site::birch(),
        &[
            "Node type|Nodes|Total cores;standard|120→121|15,360;accelerated|8|512;**Total**|**128**→**129**|15,872→15,782",
            "Partition|Nodes;batch|120;debug|4;gpu|8;Total|128→130",
            "Partition|Nodes;batch|120;debug|4;gpu|8;Total|132",
        ],
    );
}

#[test]
fn a_row_for_something_that_is_gone_is_reported_unless_the_row_says_so() {
    let site = Site::birch();
    for (rows, gone) in [
        ("Partition|Time limit;batch|48 h;`knl`|24 h", Some("`knl`")),
        ("Partition|Purpose;batch|Most jobs;knl|Many cores", Some("knl")),
        ("QoS|Max time;express|1 h", Some("express")),
        ("Node type|Nodes;standard|120;fat|4", Some("fat")),
        ("File system|Quota;scratch|20 TB;archive|1 PB", Some("archive")),
        (
            "Partition|Time limit;batch|48 h;~~knl~~|24 h;phi (retired)|24 h;**GPU partitions**| ;...|...",
            None,
        ),
        ("Node type|Nodes;standard|120;login|2", None),
    ] {
        let expected: Vec<_> =
            gone.map(|name| (name.to_owned(), "stale-table-row".to_owned())).into_iter().collect();
        assert_eq!(reported(&site, "content/birch/page.md", &table(rows)), expected, "{rows}");
    }
    site.write("content/birch/cluster.toml", format!("partial = [\"partitions\"]\n{BIRCH}"));
    assert_eq!(
        reported(
            &site,
            "content/birch/page.md",
            &table("Partition|Time limit;batch|48 h;knl|24 h")
        ),
        []
    );
}

#[test]
fn what_cannot_be_read_with_confidence_raises_nothing() {
    let site = Site::birch();
    for rows in [
        "Partition|Time limit|Nodes;batch|72:00|most nodes;debug|45|~5;gpu|1.5 node-hours|-",
        "Partition|Nodes|Wall time|Speedup;batch|2|10 min|1.9;gpu|1|5 min|3.7",
        "Partition|Nodes|Time;batch|1|20 min;batch|2|11 min",
        "Program|Partition|Time;GROMACS|gpu|2 h;VASP|batch|6 h",
        "Partition|Idle nodes|Max GPU slices;gpu|3|7",
        "Name|Cores|Memory;standard.small|2|4 GB;gpu|14|117 GB;standard.large|4|8 GB",
        "Cluster|Partition|Time limit;Oak|batch|3 days; |knl|1 day",
        "Nodes|Time (s);1|289;2|154",
        "Partition|Nodes|Run time;batch|4|12 min;gpu|1|3 min",
        "Partition|Time limit;batch|7 days (with `--qos=long`);Note|subject to change",
        "Partition|Size|Mount point;boot|1 GB|/boot;swap|8 GB|-",
    ] {
        assert_eq!(reported(&site, "content/birch/page.md", &table(rows)), [], "{rows}");
    }
}

#[test]
fn a_column_that_is_all_wrong_is_reported_when_the_others_are_right() {
    let count = |rows| reported(&Site::birch(), "content/birch/page.md", &table(rows)).len();
    assert_eq!(count("Partition|Nodes|Time limit;batch|90|48 h;debug|3|30 min;gpu|6|24 h"), 3);
    assert_eq!(count("Partition|Nodes|Time;batch|1|1 h;debug|1|5 min;gpu|1|2 h"), 0);
}

#[test]
fn a_row_for_several_entries_must_hold_for_each() {
    let page = table("Partition|Nodes|Max time;`batch`, `gpu`|128|24 h");
    assert_eq!(
        reported(&Site::birch(), "content/birch/page.md", &page),
        [("24 h".into(), "table-mismatch".into())]
    );
}

#[test]
fn a_partition_cannot_be_larger_than_its_cluster() {
    let site = Site::new()
        .page("a/cluster.toml", "name = \"A\"\n[nodes.x]\ncount = 430\n[partitions.normal]\n");
    let page = table("name|nodes|max nodes per job;normal|1266|-");
    assert_eq!(
        reported(&site, "content/a/page.md", &page),
        [("1266".into(), "table-mismatch".into())]
    );
}

#[test]
fn installed_memory_is_not_held_against_the_usable_memory_of_an_import() {
    let site = Site::new()
        .page("birch/cluster.toml", "name = \"A\"\n[nodes.x]\nusable_memory = \"256000 MiB\"\n");
    finds_each_wrong_cell(
        &site,
        &["Node type|Memory;x|256 GB→512 GB", "Node type|Usable memory;x|250 GB→256 GB"],
    );
}

#[test]
fn the_cluster_comes_from_the_context_and_without_one_a_misfit_is_a_note() {
    let oak = "name = \"Oak\"\n[partitions.batch]\nmax_time = \"3 days\"\n";
    let site = Site::birch().page("oak/cluster.toml", oak);
    let severities = |page: String| {
        site.write("content/jobs.md", page);
        site.check()
            .findings()
            .iter()
            .map(|finding| finding["severity"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let (three, four) =
        (table("Partition|Time limit;batch|3 days"), table("Partition|Time limit;batch|4 days"));
    assert_eq!(severities(three.clone()), [""; 0]);
    assert_eq!(severities(format!("## On Birch\n\n{three}")), ["error"]);
    assert_eq!(severities(format!("## On Birch\n\n<!-- clusterdoc: ignore -->\n{three}")), [""; 0]);
    assert_eq!(severities(four), ["note"]);
}

#[test]
fn the_summary_counts_the_cells_that_were_checked_and_skipped() {
    let site = Site::birch().page(
        "birch/page.md",
        table(
            "Partition|Time limit|Purpose;batch|48 h|Most jobs;gpu|24 h|GPUs;debug|20 or 30|Tests",
        ),
    );
    let summary = site.run(&["check"]).exits(0).stderr;
    assert!(summary.contains("2 table cells (1 skipped)"), "{summary}");
}

#[test]
fn memory_for_a_core_is_not_that_for_one_of_its_threads() {
    let spec = "name = 'A'\nnodes.n = { cores_per_node = 8, threads_per_core = 2 }\n\
                [partitions.big]\nnodes = ['n']\nmax_memory_per_core = '60G'\n";
    let site = Site::new().page("a/cluster.toml", spec);
    for (heading, right, wrong) in [("core", "60 GB", "120 GB"), ("CPU", "30 GB", "60 GB")] {
        let said = |cell: &str| {
            let page = table(&format!("Partition|Max memory per {heading};big|{cell}"));
            reported(&site, "content/a/limits.md", &page).len()
        };
        assert_eq!((said(right), said(wrong)), (0, 1), "{heading}");
    }
}
