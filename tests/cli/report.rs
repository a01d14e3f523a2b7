//! Findings as they are printed.

use serde_json::json;

use crate::support::Site;

fn site() -> Site {
    Site::new()
        .page("gpu.md", "# GPUs\n")
        .page("gpu/index.md", "# GPUs\n")
        .page("a.md", "Jülich [x](gone.md)\n")
}

#[test]
fn a_person_gets_the_place_an_excerpt_and_a_summary() {
    let run = Site::new()
        .page("a.md", "# A\n\nSee [x](indx.md) or [y](https://example.org).\n")
        .run(&["check"])
        .exits(0);
    let expected = "warning[broken-link]: `indx.md` is not a page or file of the site
 --> content/a.md:3:9
  |
3 | See [x](indx.md) or [y](https://example.org).
  |         ^^^^^^^
  |
  = help: did you mean `index.md`?

";
    assert_eq!(run.stdout, expected);
    assert_eq!(
        run.stderr,
        "Checked 2 pages, 0 figures (0 skipped), 0 examples (0 skipped), 0 table cells (0 skipped), 1 link (1 skipped).\n\
         Found 0 errors, 1 warning, 0 notes.\n\
         To have figures checked too, draft a spec from the site's tables: `clusterdoc import pages --cluster ID`.\n"
    );
}

#[test]
fn json_has_the_promised_fields_with_columns_in_characters() {
    let found = site().check().exits(1).findings();
    let expected = json!({
        "rule": "broken-link", "severity": "warning", "message": "`gone.md` is not a page or file of the site",
        "file": "content/a.md", "line": 1, "column": 12, "help": "correct the path, or remove the link",
        "end_line": 1, "end_column": 19, "allowed": null, "related": [], "fix": null,
    });
    assert_eq!(found[0], expected);
    assert_eq!(
        found[1]["related"],
        json!([{ "file": "content/gpu.md", "line": 1, "column": 1, "message": "the other source" }])
    );
}

#[test]
fn annotations_name_files_from_the_top_of_the_repository() {
    let site = Site::empty()
        .file(".git/HEAD", "")
        .file("doc/site.toml", "title = \"A\"")
        .file("doc/content/a,b.md", "[x](100%25.md)");
    assert_eq!(
        site.run(&["check", "--root", "doc", "--format", "github"]).stdout,
        "::warning file=doc/content/a%2Cb.md,line=1,col=5,title=broken-link::`100%2525.md` is not a page or file of the site\
         %0Ahelp: correct the path, or remove the link\n"
    );
}

#[test]
fn the_concise_format_has_one_line_for_each_open_finding() {
    let site = site().page("b.md", "<!-- clusterdoc: expect broken-link -->\n[x](gone.md)\n");
    let run = site.run(&["check", "--format", "concise"]).exits(1);
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert_eq!(
        (lines[0], lines.len()),
        ("content/a.md:1:12: warning[broken-link]: `gone.md` is not a page or file of the site", 2)
    );
}

#[test]
fn gitlab_gets_one_report_whose_fingerprints_differ_and_outlive_a_moved_line() {
    let site = Site::empty().file(".git/HEAD", "").file("doc/site.toml", "title = 'A'");
    let report = |text: &str| {
        site.write("doc/content/index.md", text);
        let run = site.run(&["check", "--root", "doc", "--format", "gitlab"]).exits(0);
        serde_json::from_str::<Vec<serde_json::Value>>(&run.stdout).unwrap()
    };
    assert!(report("# Home\n").is_empty());
    let (first, moved) = (report("[x](a.md) [x](a.md)\n"), report("\n[x](a.md) [x](a.md)\n"));
    let expected = json!({
        "description": "`a.md` is not a page or file of the site", "check_name": "broken-link",
        "fingerprint": first[1]["fingerprint"], "severity": "minor",
        "location": { "path": "doc/content/index.md", "lines": { "begin": 2 } },
    });
    assert_eq!(moved[1], expected);
    assert_ne!(first[0]["fingerprint"], first[1]["fingerprint"]);
}

#[test]
fn an_authors_text_cannot_steer_a_terminal_or_a_ci_runner() {
    let site = Site::new().page(
        "a\n::error::x\u{1b}[2J.md",
        "\u{1b}]0;x\u{7} \u{9b} \u{202e} ##[error] [x](<\u{1b}[31m##[group].md>)\n",
    );
    for format in ["human", "concise", "json", "github", "gitlab"] {
        let mut command = site.command(&["check", "--format", format]);
        command.env_remove("NO_COLOR");
        let out = crate::support::Run::of(command).stdout;
        assert!(out.contains("broken-link"));
        assert!(
            !out.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}'])
                && !out.contains("##[")
                && !out.contains("\n::error"),
            "{out}"
        );
    }
}

#[test]
fn a_very_long_line_is_cut_around_the_place() {
    let run = Site::new()
        .page("a.md", format!("{0}[x](gone.md) {0}\n", "wörd ".repeat(2000)))
        .run(&["check"]);
    assert!(
        run.stdout.contains("content/a.md:1:10005")
            && run.stdout.contains("gone.md)")
            && run.stdout.len() < 1500,
        "{}",
        run.stdout
    );
}

#[test]
fn every_fault_is_found_in_one_run() {
    let site = site()
        .file("site.toml", "title = \"Docs\"\ncolour = 1\n[data]\nd = \"d.json\"\n")
        .file("d.json", "{\n  \"a\": ,\n}")
        .page("b/cluster.toml", "name = \"B\"\nnode = 1\n[partitions.a]\nmax_time = \"soon\"\n")
        .page("c.md", b"J\xfclich");
    // The errors of an unread spec come first.
    let expected = [
        "content/b/cluster.toml:2:1 unknown-key",
        "content/b/cluster.toml:4:12 invalid-value",
        "content/a.md:1:12 broken-link",
        "content/c.md:1:2 bad-encoding",
        "content/gpu/index.md:1:1 duplicate-output",
        "d.json:2:8 invalid-syntax",
        "site.toml:2:1 unknown-key",
    ];
    assert_eq!(site.check().exits(1).places(), expected);
}
