//! Adopting the checker step by step: the baseline, rule levels and comments in pages.

use crate::support::Site;

const BAD: &str = "```\n#SBATCH --hint=fast\n```\n";

#[test]
fn a_baseline_survives_moved_lines_and_lets_only_new_findings_fail() {
    let site = Site::new().page("a.md", format!("{BAD}\nSee [one](gone.md).\n"));
    site.check().exits(1);
    site.run(&["check", "--write-baseline"]).exits(0);
    site.write("content/a.md", format!("# Moved\n\nReworded: [one](gone.md)\n\n{BAD}"));
    site.run(&["build", "--strict"]).exits(0);
    assert_eq!(site.check().findings()[0]["allowed"], "recorded in clusterdoc-baseline.json");

    site.write("content/a.md", format!("Another [one](gone.md).\n\nSee [one](gone.md).\n\n{BAD}"));
    site.write("content/b.md", BAD);
    let places = site.check().exits(1).places();
    assert_eq!(places.len(), 2);
    assert!(
        places[0].starts_with("content/a.md:1:") && places[1].starts_with("content/b.md:2:"),
        "{places:?}"
    );
}

#[test]
fn entries_that_match_nothing_are_counted_and_dropped_when_written_again() {
    let site = Site::new().page("a.md", BAD);
    site.run(&["check", "--write-baseline"]).exits(0);
    site.write("content/a.md", "Mended.\n");
    assert!(site.check().exits(0).stderr.contains("records 1 finding"));
    site.run(&["check", "--write-baseline"]).exits(0);
    assert!(!site.read("clusterdoc-baseline.json").contains("a.md"));
}

#[test]
fn a_file_that_is_no_baseline_is_reported_and_kept() {
    for (text, rule) in [("<<<<<<< HEAD\n", "invalid-syntax"), ("{\"format\": 2}", "newer-format")]
    {
        let site = Site::new().file("clusterdoc-baseline.json", text);
        assert_eq!(
            site.run(&["check", "--write-baseline", "--format", "json"]).exits(1).rules(),
            [rule]
        );
        assert_eq!(site.read("clusterdoc-baseline.json"), text);
    }
}

#[test]
fn rules_are_raised_lowered_and_turned_off_by_path() {
    let settings = "title = \"Docs\"\n[rules]\nbroken-link = \"error\"\n\
        [[overrides]]\npaths = [\"content/old\"]\nrules = { broken-link = \"note\" }\n\
        [[overrides]]\npaths = [\"**/2019-*.md\"]\nrules = { broken-link = \"off\" }\n";
    let site = ["a.md", "old/b.md", "old/2019-c.md"]
        .iter()
        .fold(Site::new(), |site, path| site.page(path, "[x](gone.md)"));
    let found = site.file("site.toml", settings).check().exits(1).findings();
    let levels: Vec<String> =
        found.iter().map(|f| format!("{} {}", f["file"], f["severity"]).replace('"', "")).collect();
    assert_eq!(levels, ["content/a.md error", "content/old/b.md note"]);
}

#[test]
fn expect_allows_one_rule_in_one_block_and_ignore_drops_all() {
    let page = "<!-- clusterdoc: expect broken-link -->\n[a](gone.md) ![b](gone.png)\n\n[c](gone.md)\n\n\
                <!-- clusterdoc: ignore -->\n[d](gone.md)\n\n<!-- clusterdoc: expect broken-lnk -->\nText.\n";
    let run = Site::new().page("a.md", page).check();
    assert_eq!(
        run.places(),
        [
            "content/a.md:2:19 missing-image",
            "content/a.md:4:5 broken-link",
            "content/a.md:9:25 unknown-rule"
        ]
    );
    assert_eq!(run.findings()[0]["allowed"], "the page expects it");
}

#[test]
fn an_unreadable_spec_is_reported_once_and_silences_what_depends_on_it() {
    let site = Site::copy_of("tests/fixtures/birch").page("birch/cluster.toml", "name = \n");
    assert_eq!(site.check().exits(1).rules(), ["invalid-syntax"]);
}

#[test]
fn an_error_that_leaves_a_file_unread_cannot_be_accepted() {
    let site = Site::new()
        .file("site.toml", "title = \"Docs\"\nrules.unknown-key = \"off\"\n")
        .page("a/cluster.toml", "name = \"A\"\nnode = 1\n")
        .page("b.md", b"J\xfclich");
    assert!(site.run(&["check", "--write-baseline"]).exits(1).stderr.contains("cannot accept"));
    assert_eq!(site.check().exits(1).rules(), ["unknown-key", "bad-encoding"]);
}

const TOTAL: &str = "name = \"C\"\nnodes.a.count = 120\nstated.nodes = 121\n";

#[test]
fn the_baseline_is_left_alone_while_a_file_is_unread() {
    for (path, broken) in [
        ("content/c/cluster.toml", &b"[[["[..]),
        (
            "content/c/cluster.toml",
            b"name = \"C\"\nid = \"a b/\"\npartitions.a.max_time = \"48:00\"\n",
        ),
        ("content/a.md", b"J\xfclich"),
        ("templates/page.html", b"{% if %}"),
    ] {
        let site = Site::new().page("c/cluster.toml", TOTAL).page("a.md", BAD);
        site.run(&["check", "--write-baseline"]).exits(0);
        let before = site.read("clusterdoc-baseline.json");
        site.write(path, broken);
        let stderr = site.run(&["check", "--write-baseline"]).exits(1).stderr;
        assert!(stderr.contains("unchanged") && !stderr.contains("no longer occur"), "{stderr}");
        assert_eq!(site.read("clusterdoc-baseline.json"), before);
    }
}

#[test]
fn an_entry_excuses_a_finding_only_while_its_figures_stay() {
    let limit = |time: &str| format!("name = \"C\"\npartitions.a.max_time = \"{time}\"\n");
    let job = "```\n#!/bin/sh\n#SBATCH -p a -t 9-0\n```\n";
    for (before, after, rules) in [
        (TOTAL.to_owned(), TOTAL.replace("120", "12"), &["wrong-total"][..]),
        (limit("2 days"), limit("2 hours"), &["time-over-limit"]),
        (limit("2 days"), limit("3 days"), &["time-over-limit"]),
        (limit("2 days"), format!("\n\n{}", limit("2-00:00:00")), &[]),
    ] {
        let site = Site::new().page("c/cluster.toml", before).page("c/job.md", job);
        site.run(&["check", "--write-baseline"]).exits(0);
        site.write("content/c/cluster.toml", after);
        assert_eq!(site.check().rules(), rules);
    }
}

#[test]
fn an_entry_without_figures_matches_and_gains_them_when_written_again() {
    let entry = r#"{"file":"content/c/cluster.toml","rule":"wrong-total","text":"121","context":"stated.nodes = 121"}"#;
    let site = Site::new()
        .page("c/cluster.toml", TOTAL)
        .file("clusterdoc-baseline.json", format!(r#"{{"format":1,"findings":[{entry}]}}"#));
    site.check().exits(0);
    site.run(&["check", "--write-baseline"]).exits(0);
    assert!(site.read("clusterdoc-baseline.json").contains(r#""figures":["120","121"]"#));
}
