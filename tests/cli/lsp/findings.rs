//! Findings in unsaved text.

use serde_json::{Value, json};

use super::editor::Editor;
use crate::support::{BIRCH, Site};

const SPEC: &str = "content/birch/cluster.toml";
const JOBS: &str = "content/birch/jobs.md";
const HOME: &str = "content/index.md";
const TABLE: &str = "| Partition | Time limit |\n|---|---|\n| `debug` | 30 minutes |\n";

/// The first findings for an unsaved text are those that `check` gives once it is saved.
#[track_caller]
fn agrees_with_check(site: &Site, editor: &mut Editor, path: &str, text: &str) -> Vec<String> {
    let shown = editor.places(path, text);
    site.write(path, text);
    let places = site.check().places();
    let in_file = places.iter().filter_map(|it| it.strip_prefix(&format!("{path}:")));
    assert_eq!(shown, Vec::from_iter(in_file));
    shown
}

#[test]
fn a_finding_has_its_rule_level_help_and_related_place() {
    let site = Site::birch().file(JOBS, TABLE);
    let mut editor = Editor::new(&site);
    assert_eq!(editor.places(JOBS, TABLE), [""; 0]);
    let found = editor.findings(JOBS, &TABLE.replace("30", "45")).remove(0);
    assert_eq!((&found["code"], &found["severity"]), (&json!("table-mismatch"), &json!(1)));
    let at = |character: u32| json!({ "line": 2, "character": character });
    assert_eq!(found["range"], json!({ "start": at(12), "end": at(22) }));
    assert!(found["message"].as_str().unwrap().contains("the spec has 30 minutes\nhelp: "));
    let related = &found["relatedInformation"][0]["location"];
    assert_eq!(related["uri"], editor.uri(SPEC));
    let line = related["range"]["start"]["line"].as_u64().unwrap() as usize;
    assert_eq!(BIRCH.lines().nth(line), Some("max_time = \"30 minutes\""));
    assert_eq!(site.read(JOBS), TABLE);
}

#[test]
fn levels_comments_and_the_baseline_apply() {
    let settings = "title = 'Docs'\nrules = { broken-fragment = 'note', missing-image = 'off' }\n";
    let site = Site::new().file("site.toml", settings).file(HOME, "[old](old.md)\n");
    site.run(&["check", "--write-baseline"]).exits(0);
    let text = "[new](new.md) ![a](a.png) [b](#b)\n\n[old](old.md)\n\n\
                <!-- clusterdoc: expect broken-link -->\n[c](c.md)\n\n\
                <!-- clusterdoc: expect broken-fragment -->\nText\n";
    let mut editor = Editor::new(&site);
    assert_eq!(editor.findings(HOME, text)[1]["severity"], 3);
    let found = agrees_with_check(&site, &mut editor, HOME, text);
    assert_eq!(found, ["1:7 broken-link", "1:31 broken-fragment", "8:25 unmet-expectation"]);
}

#[test]
fn snippets_specs_and_settings_have_the_findings_of_check() {
    let site =
        Site::birch().file("parts/limits.md", TABLE).file(JOBS, "--8<-- \"parts/limits.md\"\n");
    let mut editor = Editor::new(&site);
    editor.findings(HOME, "# Home\n");
    for (path, text, rule) in [
        ("parts/limits.md", TABLE.replace("30", "45"), "table-mismatch"),
        (SPEC, BIRCH.replace("gpus = 32", "gpus = 33"), "wrong-total"),
        (SPEC, BIRCH.replace("\"Birch\"", "\"Birch"), "syntax"),
        ("site.toml", "title = 'Docs'\nnav = ['gone.md']\n".to_owned(), "broken-nav-entry"),
        ("site.toml", "title = 'Docs\n".to_owned(), "syntax"),
    ] {
        let found = agrees_with_check(&site, &mut editor, path, &text);
        assert!(matches!(&found[..], [only] if only.contains(rule)), "{found:?}");
    }
    assert_eq!(editor.said(), [""; 0]);
}

#[test]
fn a_file_that_is_not_on_disk_counts_until_it_is_closed() {
    let site = Site::new();
    let mut editor = Editor::new(&site);
    assert_eq!(editor.places(HOME, "[New](new/deep/page.md#part)\n"), ["1:7 broken-link"]);
    let new = "content/new/deep/page.md";
    assert_eq!(
        editor.places(new, "## Part\n\n[a](../../index.md) [b](b.md)\n"),
        ["3:25 broken-link"]
    );
    editor.comes_to(HOME, &[]);
    editor.close(new);
    editor.comes_to(new, &[]);
    editor.comes_to(HOME, &["1:7 broken-link"]);
    assert!(!site.path("content/new").exists());
}

#[test]
fn a_spec_and_a_snippet_that_are_not_on_disk_count_too() {
    let site = Site::new().file(JOBS, "--8<-- \"parts/limits.md\"\n");
    let mut editor = Editor::new(&site);
    editor.findings(JOBS, &site.read(JOBS));
    assert_eq!(editor.places(SPEC, BIRCH), [""; 0]);
    assert_eq!(
        editor.places("parts/limits.md", &TABLE.replace("30", "45")),
        ["3:13 table-mismatch"]
    );
}

#[test]
fn an_unsaved_spec_or_heading_changes_the_findings_of_other_files() {
    let site = Site::birch().file(JOBS, "## Limits\n");
    let mut editor = Editor::new(&site);
    assert_eq!(editor.places(HOME, &format!("{TABLE}\n[a](birch/jobs.md#limits)\n")), [""; 0]);
    editor.type_in(SPEC, &BIRCH.replace("30 minutes", "20 minutes"));
    editor.comes_to(HOME, &["3:13 table-mismatch"]);
    editor.type_in(JOBS, "## Bounds\n");
    editor.comes_to(HOME, &["3:13 table-mismatch", "5:5 broken-fragment"]);
    editor.close(SPEC);
    editor.close(JOBS);
    editor.comes_to(HOME, &[]);
}

#[test]
fn a_change_on_disk_is_noticed() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    assert_eq!(editor.places(HOME, &format!("{TABLE}\n[a](a.md)\n")), ["5:5 broken-link"]);
    site.write("content/a.md", "# A\n");
    editor.comes_to(HOME, &[]);
    site.write(SPEC, BIRCH.replace("30 minutes", "20 minutes"));
    editor.comes_to(HOME, &["3:13 table-mismatch"]);
}

#[test]
fn the_check_of_the_whole_site_does_not_take_back_the_first_findings() {
    let plugin = "```bash\nsrun --of-a-plugin a.out\n```\n";
    let site = Site::birch().page("a.md", plugin).file(JOBS, "{{ <partitions /> }}\n\n## Limits\n");
    let mut editor = Editor::new(&site);
    editor.findings("content/a.md", &format!("[a](index.md#later)\n\n{plugin}"));
    let text = format!("[a](birch/jobs.md#limits) [b](birch/jobs.md#gone)\n\n{plugin}");
    editor.findings(HOME, &text);
    let first = editor.findings(HOME, &format!("{text}\n## Later\n"));
    assert!(first.iter().any(|it| it["code"] == "broken-fragment"));
    // Only the check of the whole site can tell the other page of the new heading.
    let (other, own) = (editor.uri("content/a.md"), editor.uri(HOME));
    editor.wait(|it| it["params"]["uri"] == other && !it.to_string().contains("broken-fragment"));
    editor.said();
    let is_for_text = |it: &&Value| it["params"]["uri"] == own && it["params"]["version"] == 2;
    assert_eq!(editor.heard.iter().filter(is_for_text).count(), 1);
}

#[test]
fn a_burst_of_edits_ends_with_the_findings_of_the_last() {
    let site = Site::new();
    let mut editor = Editor::new(&site);
    (0..50).for_each(|lines| editor.type_in(HOME, &format!("{}[a](a.md)\n", "\n".repeat(lines))));
    assert_eq!(editor.places(HOME, "Text [a](a.md)\n"), ["1:10 broken-link"]);
    let versions = editor.heard.iter().filter_map(|it| it["params"]["version"].as_i64());
    assert!(versions.is_sorted());
}

#[test]
fn each_file_is_checked_in_the_site_above_it_or_else_in_that_of_the_workspace() {
    let site = Site::empty()
        .file(".git/HEAD", "")
        .file("doc/user/mkdocs.yml", "site_name: Docs\nmarkdown_extensions: [pymdownx.snippets]\n")
        .file("doc/user/docs/index.md", "--8<-- \"../../parts/a.md\"\n")
        .file("parts/a.md", "")
        .file("other/far/down/site.toml", "title = 'Other'\n");
    let mut editor = Editor::new(&site);
    for path in ["parts/a.md", "doc/user/docs/new.md", "other/far/down/content/index.md"] {
        assert_eq!(editor.places(path, "[a](gone.md)\n"), ["1:5 broken-link"], "{path}");
    }
    assert_eq!(editor.places("README.md", "[a](gone.md)\n"), [""; 0]);
}
