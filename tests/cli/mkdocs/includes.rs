//! The plugin `include-markdown` and the extension `markdown_include`.

use crate::preview::Preview;
use crate::support::Site;

const SETTINGS: &str = "site_name: Docs\nexclude_docs: parts/\n\
    plugins:\n  - include-markdown:\n      heading_offset: 1\n\
    markdown_extensions:\n  - markdown_include.include:\n      base_path: docs\n";
const PART: &str =
    "Left out.\n\n<!--from-->\n# Quotas\n\nSee [storage](../storage.md).\n<!--to-->\n";
const HOME: &str = "# Home\n\n{%\n  include-markdown \"parts/quotas.md\"\n  start=\"<!--from-->\"\n  \
    end=\"<!--to-->\"\n%}\n\nWrite to {!parts/desk.txt!}.\n";

fn site() -> Site {
    (Site::empty().file("mkdocs.yml", SETTINGS).file("docs/index.md", HOME))
        .file("docs/storage.md", "# Storage\n")
        .file("docs/parts/quotas.md", PART)
        .file("docs/parts/desk.txt", "the desk\n")
}

#[test]
fn both_kinds_are_built_and_stay_so_after_an_import() {
    let site = site().build();
    let article = site.article("");
    for expected in ["<h2 id=\"quotas\">", "href=\"storage/\"", "Write to the desk."] {
        assert!(article.contains(expected), "{expected} in {article}");
    }
    assert!(!article.contains("Left out") && !article.contains("{%"), "{article}");
    assert_eq!(site.check().rules(), [""; 0]);
    site.run(&["import", "mkdocs"]).exits(0);
    assert_eq!(site.build().article(""), article);
}

#[test]
fn an_address_in_included_html_is_rewritten_too() {
    let site = (site().file("docs/a&b/part.txt", "<img src='plan.svg'> <a href=#top>Up</a>"))
        .file("docs/a&b/plan.svg", "<svg/>")
        .file("docs/index.md", "# Top\n\n{% include-markdown \"a&b/part.txt\" %}\n");
    assert_eq!(site.check().rules(), [""; 0]);
    let article = site.build().article("");
    assert!(article.contains("b/plan.svg'> <a href=#top>"), "{article}");
}

#[test]
fn files_as_windows_saves_them_give_the_same_page() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let windows =
        site().file("docs/index.md", saved(HOME)).file("docs/parts/quotas.md", saved(PART));
    assert_eq!(windows.build().article(""), site().build().article(""));
}

#[test]
fn a_fault_in_included_text_is_reported_once_in_its_own_file() {
    let script = "```bash\n#!/bin/bash\n#SBATCH --ntask-per-node=4\n```\n";
    let site = (site().file("docs/parts/job.md", script))
        .file("docs/a.md", "# A\n\n{% include-markdown \"./parts/job.md\" %}\n")
        .file("docs/b.md", "# B\n\n{!parts/job.md!}\n");
    assert_eq!(site.check().places(), ["docs/parts/job.md:3:9 unknown-option"]);
}

#[test]
fn nothing_outside_the_site_is_included() {
    let outside = Site::empty().file("notes.txt", "Private words\n");
    let path = outside.path("notes.txt").display().to_string();
    let site = site().file("docs/a.md", format!("{{% include \"{path}\" %}}\n\n{{!{path}!}}\n"));
    assert_eq!(
        site.check().places(),
        ["docs/a.md:1:1 forbidden-path", "docs/a.md:3:1 forbidden-path"]
    );
}

#[test]
fn an_option_that_the_plugin_lacks_or_cannot_read_has_its_place() {
    let settings =
        "site_name: Docs\nplugins:\n  - include-markdown:\n      dedant: true\n      order: best\n";
    assert_eq!(
        site().file("mkdocs.yml", settings).check().places(),
        ["mkdocs.yml:4:7 unsupported-setting", "mkdocs.yml:5:14 invalid-value"]
    );
}

#[test]
fn the_preview_follows_an_included_file() {
    let site =
        site().file("docs/a.md", "{% include \"../notice.txt\" %}\n").file("notice.txt", "Open");
    let preview = Preview::of(&site, &[]);
    preview.shows("a/", "<p>Open</p>");
    site.write("notice.txt", "Closed");
    preview.shows("a/", "<p>Closed</p>");
}

#[test]
fn the_preview_follows_the_files_of_a_pattern() {
    let site = (site().file("docs/a.md", "{% include \"../news/**/*.txt\" %}\n"))
        .file("news/1.txt", "One ")
        .file("news/.draft.txt", "Draft ");
    let preview = Preview::of(&site, &[]);
    preview.shows("a/", "<p>One</p>");
    site.write("news/later/2.txt", "Two");
    preview.shows("a/", "<p>One Two</p>");
}

#[test]
fn a_pattern_lists_nothing_outside_the_site() {
    let outside = Site::empty().file("notes.txt", "Private words\n");
    let pattern = outside.path("*.txt").display().to_string();
    let found = site().file("docs/a.md", format!("{{% include \"{pattern}\" %}}\n")).check();
    assert_eq!(found.places(), ["docs/a.md:1:1 forbidden-path"]);
    assert!(!found.stdout.contains("notes.txt"));
}

#[test]
fn a_file_is_read_in_the_encoding_that_its_tag_names() {
    let site = site().file("docs/parts/old.txt", b"Gr\xf6\xdfe");
    site.write("docs/a.md", "{% include \"parts/old.txt\" %}\n");
    assert_eq!(site.check().places(), ["docs/parts/old.txt:1:3 bad-encoding"]);
    site.write("docs/a.md", "{% include \"parts/old.txt\" encoding=\"latin-1\" %}\n");
    assert!(site.build().article("a/").ends_with("<p>Größe</p>"));
}

#[test]
fn what_jinja_withholds_is_left_out_of_included_text() {
    let settings = "site_name: Docs\nplugins: [macros, include-markdown]\nextra: {staff: false}\n";
    let site = (Site::empty().file("mkdocs.yml", settings))
        .file("docs/index.md", "{% include-markdown \"../part.md\" %}\n")
        .file("part.md", "Open{# a note #}{% if staff %} to staff{% endif %}\n")
        .build();
    assert!(site.article("").ends_with("<p>Open</p>"), "{}", site.article(""));
    site.write("part.md", "\n{% if is_staff() %}Call us.{% endif %}\n");
    assert!(site.check().places().contains(&"part.md:2:1 maybe-withheld".to_owned()));
}
