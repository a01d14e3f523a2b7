//! Sites that keep their `mkdocs.yml`, and `import mkdocs`.

mod data_tables;
mod includes;
mod options;
mod zensical;

use crate::support::{Run, Site, files_in};

const SETTINGS: &str = r#"INHERIT: shared/base.yml
site_name: First
site_name: !ENV [DOCS_NAME, "Cedar docs"]
site_url: https://example.org/hpc
docs_dir: pages
copyright: <b>Cedar</b> centre
repo_url: https://github.com/example/docs
edit_uri: edit/main/pages/
exclude_docs: |
  drafts/  # not yet
  *.py
  !keep.py
theme:
  logo: logo.svg
  custom_dir: overrides
  features: [navigation.indexes]
extra_css: [extra.css]
extra_javascript:
  - path: extra.js
    defer: true
plugins:
  - search
  - tags: { tags_file: tags.md }
  - redirects:
      redirect_maps:
        old.md: guide/index.md#grüße
  - print-site
  - social: { enabled: false }
hooks: [hook.py]
markdown_extensions:
  - admonition
  - toc:
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }
  - pymdownx.snippets:
      base_path: !relative $config_dir
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
extra:
  support: desk@example.org
  nothing: ~
nav:
  - index.md
  - "Guide: jobs":
      - guide/index.md
      - 2026: guide/year.md
  - Portal: https://example.org/portal
"#;

fn site() -> Site {
    Site::empty()
        .file("mkdocs.yml", SETTINGS)
        .file("shared/base.yml", "site_description: From the base\ntheme:\n  name: material\n  favicon: logo.svg\n  logo: other.svg\n")
        .file("shared/part.md", "A shared part.\n")
        .file("overrides/main.html", "{% extends \"base.html\" %}\n{% block announce %}Down on <b>Monday</b>{% endblock %}\n")
        .file("overrides/extra.css", "p { margin: 0 }")
        .file("templates/base.html", "{% jinja only %}")
        .file("pages/index.md", "# Home\n\n{{ site.extra.support }} ==as typed==\n\n--8<-- \"shared/part.md\"\n")
        .file("pages/guide/index.md", "---\ntags: [Jobs]\n---\n# Guide\n\n## Grüße\n\n!!! note\n    Inside.\n")
        .file("pages/guide/year.md", "Text. [Other site](/portal/)\n")
        .file("pages/tags.md", "# Tags\n")
        .file("pages/drafts/a.md", "[x](nowhere.md)")
        .file("pages/tool.py", "")
        .file("pages/keep.py", "")
        .file("pages/logo.svg", "<svg/>")
        .file("pages/extra.js", "")
}

#[test]
fn the_settings_carry_over() {
    let site = site();
    site.run(&["build", "--strict"]).exits(0);
    let page = site.read("public/guide/index.html");
    for part in [
        "Cedar docs",
        "From the base",
        "<b>Cedar</b> centre",
        "Down on <b>Monday</b>",
        "https://github.com/example/docs/edit/main/pages/guide/index.md",
        "https://example.org/hpc/guide/",
        "src=\"../logo.svg\"",
        "href=\"../extra.css\"",
        "src=\"../extra.js\"",
        "id=\"grüße\"",
        "class=\"admonition note\"",
        "../tags/#tag:jobs",
        ">2026<",
        "https://example.org/portal",
    ] {
        assert!(page.contains(part), "{part} is not in:\n{page}");
    }
    let home = site.article("");
    assert!(
        home.contains("desk@example.org ==as typed==") && home.contains("A shared part."),
        "{home}"
    );
    for (path, is_there) in [
        ("old", true),
        ("extra.css", true),
        ("keep.py", true),
        ("tool.py", false),
        ("drafts", false),
        ("main.html", false),
    ] {
        assert_eq!(site.path(&format!("public/{path}")).exists(), is_there, "{path}");
    }
}

#[test]
fn the_environment_is_read_where_the_settings_ask() {
    let site = site();
    let mut command = site.command(&["build", "--allow-env", "DOCS_NAME"]);
    command.env("DOCS_NAME", "From outside");
    Run::of(command).exits(0);
    assert!(site.read("public/index.html").contains("From outside"));
}

#[test]
fn each_thing_that_cannot_carry_over_gets_one_note() {
    let run = site().check().exits(0);
    let places =
        ["15:15", "27:5", "29:1"].map(|place| format!("mkdocs.yml:{place} unsupported-setting"));
    assert_eq!(run.places(), places);
    assert!(
        run.findings()
            .iter()
            .all(|finding| finding["severity"] == "note" && finding["help"].is_string())
    );
}

#[test]
fn a_section_that_a_hook_fills_in_is_only_a_note() {
    let pages = |site: Site| {
        site.file("docs/index.md", "# Home\n\n[a](apps.md#x) [b](#y)\n")
            .file("docs/apps.md", "<!-- generated here -->\n")
    };
    let levels = |settings: &str| -> Vec<String> {
        let found = pages(Site::empty().file("mkdocs.yml", settings)).check().findings();
        found
            .iter()
            .filter(|f| f["rule"] == "broken-fragment")
            .map(|f| f["severity"].to_string())
            .collect()
    };
    assert_eq!(levels("site_name: A\nhooks: [a.py]\n"), ["\"note\"", "\"warning\""]);
    assert_eq!(levels("site_name: A\n"), ["\"warning\"", "\"warning\""]);
}

#[test]
fn an_imported_site_toml_builds_the_same_site_and_overwrites_nothing() {
    let site = site().build();
    site.run(&["import", "mkdocs"]).exits(0);
    site.run(&["build", "--strict", "--out", "again"]).exits(0);
    assert!(files_in(&site.path("public")) == files_in(&site.path("again")));
    assert_eq!(site.read("mkdocs.yml"), SETTINGS);
    site.write("site.toml", "title = \"Mine\"\n");
    site.run(&["import", "mkdocs"]).exits(2);
    assert_eq!(site.read("site.toml"), "title = \"Mine\"\n");
}

#[test]
fn our_own_settings_go_under_extra_with_their_faults_in_place() {
    let own = "site_name: A\nextra:\n  clusterdoc:\n    announcment: Hello\n    rules:\n      broken-link: off\n      missing-image: fatal\n";
    let site = Site::empty().file("mkdocs.yml", own).file("docs/index.md", "[x](gone.md)\n");
    assert_eq!(
        site.check().exits(1).places(),
        ["mkdocs.yml:4:18 unknown-key", "mkdocs.yml:7:22 invalid-value"]
    );
}

#[test]
fn a_spec_that_mkdocs_is_told_to_leave_out_is_still_read() {
    let site = Site::empty()
        .file("mkdocs.yml", "site_name: A\nexclude_docs: |\n  cluster.toml\nextra:\n  clusterdoc:\n    cluster: birch\n")
        .file("docs/birch/cluster.toml", crate::support::BIRCH)
        .file("docs/index.md", "```\n#!/bin/sh\n#SBATCH -p debug -t 2:00:00\n```\n");
    assert_eq!(site.check().exits(1).rules(), ["time-over-limit"]);
}

#[test]
fn faulty_settings_are_reported_at_their_place() {
    for (settings, expected) in [
        ("site_name: [a\n", "mkdocs.yml:1:12 invalid-syntax"),
        ("- a\n", "mkdocs.yml:1:1 invalid-value"),
        ("docs_dir: docs\n", "mkdocs.yml:1:1 invalid-value"),
        ("site_name: A\ndocs_dir: gone\n", "mkdocs.yml:2:11 unreadable-file"),
        ("site_name: A\nINHERIT: mkdocs.yml\n", "mkdocs.yml:2:10 limit-exceeded"),
        ("site_name: A\nnav:\n  - A:\n      - B: gone.md\n", "mkdocs.yml:4:12 broken-nav-entry"),
        ("site_name: A\nextra:\n  clusterdoc:\n    format: 2\n", "mkdocs.yml:4:13 newer-format"),
    ] {
        let site = Site::empty().file("mkdocs.yml", settings).file("docs/index.md", "# Home\n");
        assert_eq!(site.check().places(), [expected], "{settings}");
    }
}

#[test]
fn what_mkdocs_builds_is_built_here_too() {
    let settings = "site_name: A\nexclude_docs: |\n  drafts/\n  !drafts/keep.md\n\
                    markdown_extensions:\n  - pymdownx.snippets:\n      base_path: !relative\n";
    let site = Site::empty()
        .file("mkdocs.yml", settings)
        .file("docs/search.md", "# Finding files\n\n{{ site.baseurl }}\n")
        .file("docs/drafts/gone.md", "# Gone\n")
        .file("docs/drafts/keep.md", "--8<-- \"b.txt\"\n")
        .file("docs/drafts/b.txt", "From beside the page.\n")
        .build();
    assert!(site.article("search/").contains("{{ site.baseurl }}"));
    assert!(site.article("drafts/keep/").contains("From beside the page."));
    assert!(!site.path("public/drafts/gone").exists());
}
