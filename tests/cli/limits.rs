//! Input past a limit is refused clearly, within 1 GiB of memory.

use std::process::Command;

use crate::support::{Run, Site};

fn capped(site: &Site) -> Run {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        "ulimit -v 1048576; exec \"$0\" check --format json",
        env!("CARGO_BIN_EXE_clusterdoc"),
    ]);
    command.current_dir(site.path(""));
    Run::of(command)
}

#[test]
fn an_ordinary_site_builds_under_the_cap() {
    capped(&Site::copy_of("tests/fixtures/birch")).exits(0);
}

#[test]
fn each_limit_is_named_in_a_finding() {
    let aliases: String = (1..12)
        .map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)))
        .collect();
    let doubling = (0..40)
        .map(|n| (format!("{n}.md"), format!("--8<-- \"{0}.md\"\n\n--8<-- \"{0}.md\"\n", n + 1)));
    let with_snippets = doubling
        .fold(Site::new().file("40.md", "x\n"), |site, (path, text)| site.file(&path, text));
    for (name, site) in [
        ("size", Site::new().page("a.md", "word ".repeat(2 << 20))),
        ("aliases", Site::new().page("a.md", format!("---\na0: &a0 x\n{aliases}---\n"))),
        (
            "YAML depth",
            Site::new()
                .page("a.md", format!("---\na: {}{}\n---\n", "[".repeat(100), "]".repeat(100))),
        ),
        ("nesting", Site::new().page("a.md", ">".repeat(100_000) + " a\n")),
        ("expansion", with_snippets.page("a.md", "--8<-- \"0.md\"\n")),
    ] {
        assert!(capped(&site).exits(1).rules().contains(&"limit-exceeded".to_owned()), "{name}");
    }
}

#[test]
fn deeply_nested_settings_and_data_are_refused() {
    let nested = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let data = |name: &str, text: String| {
        Site::new()
            .file("site.toml", format!("title = \"A\"\ndata.d = \"{name}\"\n"))
            .file(name, text)
    };
    for site in [
        Site::new().file("site.toml", format!("title = \"A\"\nnav = {nested}\n")),
        Site::new().page("cluster.toml", format!("name = \"A\"\nextra.a = {nested}\n")),
        data("d.json", nested.clone()),
        data("d.toml", format!("a = {nested}")),
        data("d.yml", nested.clone()),
    ] {
        assert_ne!(capped(&site).exits(1).rules(), [""; 0]);
    }
}

#[test]
fn a_file_of_too_many_values_is_refused_before_it_fills_the_memory() {
    let tables: String = (0..300_000).map(|n| format!("[qos.q{n}]\nmax_nodes=1\n")).collect();
    let data = |name: &str, text: String| {
        Site::new()
            .file("site.toml", format!("title = \"A\"\ndata.d = \"{name}\"\n"))
            .file(name, text)
    };
    for site in [
        Site::new().page("cluster.toml", format!("name = \"A\"\n{tables}")),
        data("d.toml", tables),
        data("d.json", format!("[{}0]", "{\"a\":0},".repeat(1_000_000))),
        data("d.yml", "- a: 0\n".repeat(1_000_000)),
        data("d.csv", "a\n".repeat(4_000_000)),
    ] {
        assert_eq!(capped(&site).exits(1).rules(), ["limit-exceeded"]);
    }
}

#[test]
fn a_million_cells_are_read_and_all_data_files_share_one_limit() {
    let table = format!("a,b,c,d\n{}", "1,2,3,x\n".repeat(250_000));
    let site = Site::new().file("d.csv", table).page("index.md", "{{ data.a[249999].d }}\n");
    let site = site.file("site.toml", "title = 'A'\ndata.a = 'd.csv'\n");
    capped(&site).exits(0);
    let files = "title = 'A'\n[data]\na = 'd.csv'\nb = 'd.csv'\nc = 'd.csv'\n";
    assert_eq!(capped(&site.file("site.toml", files)).places(), ["site.toml:4:5 limit-exceeded"]);
}

#[test]
fn a_spec_with_as_many_entries_as_are_allowed_is_not_too_large() {
    let names: Vec<String> = (0..50).map(|n| format!("\"n{n}\"")).collect();
    let types = (0..50).map(|n| format!("[nodes.n{n}]\n"));
    let partitions =
        (0..5000).map(|n| format!("[partitions.p{n}]\nnodes = [{}]\n", names.join(",")));
    let qos = (0..5000).map(|n| format!("[qos.q{n}]\nmax_nodes = 1\n"));
    let entries: String = types.chain(partitions).chain(qos).collect();
    capped(&Site::new().page("cluster.toml", format!("name = \"A\"\n{entries}"))).exits(0);
}

#[test]
fn a_table_too_large_for_the_memory_is_refused() {
    for table in ["a\n".repeat(200_002), format!("a,b,c\n{}", "1,2,3\n".repeat(170_000))] {
        let site = Site::new().file("site.toml", "title = 'A'\ndata.d = 'd.csv'\n");
        let site = site.file("d.csv", table).page("a.md", "{{ <data_table data={data.d} /> }}\n");
        assert_eq!(capped(&site).exits(1).rules(), ["invalid-component"]);
    }
}
