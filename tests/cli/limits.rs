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
