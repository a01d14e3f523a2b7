//! Typed tables that become kept blocks, and those that must not.

use super::{BEGIN, ELM, END, PAGE, SPEC, WRITTEN, edit, site};
use crate::support::Site;

const CONVERT: [&str; 4] = ["check", "--keep-tables", "--fix", "--unsafe-fixes"];
const TYPED: &str = "| Partition | Time limit |\n|---|---|\n| batch | 48 h |\n| debug | 30 min |\n| gpu | 1-00:00:00 |\n";

/// What follows `begin` after the conversion, which must leave no finding.
#[track_caller]
fn call(site: &Site, path: &str) -> String {
    site.run(&CONVERT).exits(0);
    assert_eq!(site.run(&["check", "--keep-tables", "--format=json"]).places(), [""; 0]);
    let page = site.read(path);
    let (_, rest) = page.split_once("begin ").unwrap_or_else(|| panic!("not converted: {page}"));
    rest.split_once(" -->").unwrap().0.to_owned()
}

#[test]
fn only_the_flag_shows_and_converts_a_table_that_is_right() {
    let site = Site::copy_of("tests/fixtures/birch");
    let (path, hint) = ("content/birch/index.md", "1 typed table could be kept");
    let typed = site.read(path);
    assert_eq!(site.check().rules(), [""; 0]);
    assert!(!site.run(&["check", "--fix"]).stderr.contains(hint));
    for mode in ["--fix", "--diff"] {
        let run = site.run(&["check", mode, "--unsafe-fixes"]);
        assert!(run.stderr.lines().last().unwrap().starts_with(hint), "{}", run.stderr);
    }
    let run = site.run(&["check", "--keep-tables", "--fix", "--write-baseline", "--format=json"]);
    assert!(run.stderr.contains("Recorded 0 findings"), "{}", run.stderr);
    assert_eq!(run.exits(0).rules(), ["typed-table"]);
    assert_eq!(site.read(path), typed);
    assert_eq!(call(&site, path), "partitions columns=\"node_count, max_nodes, max_time\"");
}

#[test]
fn the_block_has_the_columns_headings_and_rows_of_the_table() {
    for (table, expected) in [
        (
            "Queue | Max walltime (hh:mm:ss) | Nodes\n-|-|-\n**gpu** | 24:00:00 | 4",
            r#"partitions rows="gpu" columns="name=Queue, max_time=Max walltime, max_nodes=Nodes""#,
        ),
        (
            "QoS | Max jobs, running | Time<br>limit\n-|-|-\nnormal (default) | 50 jobs | -\nlong | | 7 days",
            r#"qos columns={["max_running_jobs_per_user=Max jobs, running", "max_time"]}"#,
        ),
        (
            "Node type | Count | RAM (GB) | Hosts\n-|-|-|-\nStandard nodes | 120 | 256 | `n[001-120]`\naccelerated | 8 | 512 |\nTotal | 128 | |",
            r#"hardware columns="count=Count, memory=RAM, hosts""#,
        ),
        (
            "| | Path | Quota | Backup |\n|-|-|-|-|\n| scratch | `/scratch/$USER` | 20 TB | No |",
            r#"filesystems columns="name=, path, quota, backed_up=Backup""#,
        ),
        ("Processor | Cores\n-|-\nmilan | 64", r#"processors columns="cores" transpose={false}"#),
        (
            "Partition | batch | debug | gpu\n-|-|-|-\nTime limit | 2 days | 30 min | 1 day\nMax nodes | 32 | 2 | 4",
            r#"partitions columns="max_time, max_nodes=Max nodes" transpose={true}"#,
        ),
    ] {
        assert_eq!(call(&site(&format!("{table}\n")), PAGE), expected);
    }
}

#[test]
fn a_table_stays_if_anything_typed_would_be_lost() {
    let with_column = |title: &str, cell: &str| {
        TYPED
            .replace(" |\n", &format!(" | {cell} |\n"))
            .replacen(cell, title, 1)
            .replace("|---|\n", "|---|---|\n")
    };
    let mut pages = vec![with_column("Notes", "Ask first"), with_column("Priority", "10")];
    pages.extend(
        [
            ("48 h", "48 h (ask for more)"),
            ("48 h", "48 h*"),
            ("48 h", "1–48 h"),
            ("48 h", "about 48 h"),
            ("48 h", "48 h[^a]"),
            ("48 h", "48 h<sup>1</sup>"),
            ("48 h", "48 h <!-- why -->"),
            ("48 h", "~~24 h~~ 48 h"),
            ("48 h", "{{ cluster.partitions.batch.max_time }}"),
            ("batch", "[batch](index.md)"),
            ("debug", "debug (for tests)"),
            ("Time limit", "[Time limit](index.md)"),
            ("| gpu", "| **GPUs** | |\n| gpu"),
            ("| gpu", "| All others | 1 h |\n| gpu"),
            ("00 |\n", "00 | lost |\n"),
            ("00 |\n", "00 |\n{: .wide }\n"),
            ("00 |\n", "00 |\n/// caption\nLimits\n///\n"),
            ("| Partition", "<!-- clusterdoc: ignore -->\n| Partition"),
        ]
        .map(|(old, new)| TYPED.replace(old, new) + "\n[^a]: Ask.\n"),
    );
    let site = site(TYPED);
    pages
        .iter()
        .enumerate()
        .for_each(|(at, page)| site.write(&format!("content/birch/{at}.md"), page));
    let notes = |site: &Site| {
        let mut places = site.run(&["check", "--keep-tables", "--format=json"]).places();
        places.retain(|place| place.ends_with("typed-table"));
        places
    };
    assert_eq!(notes(&site), [format!("{PAGE}:1:1 typed-table")]);
    // The row of a hidden entry is typed text too.
    edit(&site, SPEC, "[partitions.gpu]", "[partitions.gpu]\nhidden = true");
    assert!(!notes(&site).iter().any(|place| place.starts_with(PAGE)));
}

#[test]
fn a_stale_or_missing_row_has_the_conversion_as_its_fix() {
    for (typed, rule) in [
        (format!("{TYPED}| knl | 1 h |\n"), "stale-table-row"),
        (TYPED.replace("| gpu | 1-00:00:00 |\n", ""), "missing-table-row"),
    ] {
        let site = site(&typed);
        assert_eq!(site.check().rules(), [rule]);
        site.run(&["check", "--fix"]);
        assert_eq!(site.read(PAGE), typed);
        site.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
        assert_eq!(site.read(PAGE), format!("{BEGIN}{WRITTEN}{END}"));
    }
}

#[test]
fn a_wrong_cell_does_not_have_it_but_does_not_prevent_it() {
    let site = site(&TYPED.replace("48 h", "36 h"));
    assert!(!site.check().stdout.contains("kept block"));
    call(&site, PAGE);
    assert_eq!(site.read(PAGE), format!("{BEGIN}{WRITTEN}{END}"));
}

#[test]
fn the_block_stands_where_the_table_stood_and_names_a_cluster_that_is_not_the_pages() {
    let boxed = |text: &str| {
        let lines = text.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\r\n");
        format!("!!! note\r\n{}", String::from_iter(lines))
    };
    let site = site(&boxed(TYPED)).page("elm/cluster.toml", ELM);
    site.write("content/elm/other.md", format!("## Birch\n\n{TYPED}"));
    assert_eq!(
        call(&site, "content/elm/other.md"),
        r#"partitions cluster="birch" columns="max_time""#
    );
    assert_eq!(site.read(PAGE), boxed(&format!("{BEGIN}{WRITTEN}{END}")));
}

#[test]
fn a_partition_in_a_kept_block_is_not_missed_in_a_typed_table() {
    let typed = TYPED.replace("| gpu | 1-00:00:00 |\n", "");
    super::fixed(site(&format!("{typed}\n{}", super::block("partitions rows=\"gpu\""))));
}
