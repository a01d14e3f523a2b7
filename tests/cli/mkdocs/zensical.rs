//! Sites whose settings are in `zensical.toml`.

use crate::support::{Run, Site};

const PAGE: &str = "# Größe\n\n!!! note\n    ==Marked==\n\n=== \"One\"\n    Text\n";

fn site(settings: &str) -> Site {
    let settings = format!("[project]\nsite_name = \"Zen\"\n{settings}");
    Site::empty().file("zensical.toml", settings).file("docs/index.md", PAGE)
}

#[test]
fn a_site_that_lists_no_extensions_has_the_default_ones() {
    let article = site("").build().article("");
    for expected in ["class=\"admonition note\"", "<mark>", "tabbed-set", "headerlink"] {
        assert!(article.contains(expected), "{expected} in {article}");
    }
}

#[test]
fn listed_extensions_replace_the_defaults_however_they_are_written() {
    for extensions in [
        "[project.markdown_extensions]\npymdownx.mark = {}\ntoc.slugify.kwds.case = \"lower\"\n",
        "markdown_extensions = [\"pymdownx.mark\", { toc.slugify = { object = \"pymdownx.slugs.slugify\", kwds.case = \"lower\" } }]\n",
    ] {
        let site =
            site(extensions).file("docs/index.md", "# Größe\n\n==Marked== ^^not^^\n").build();
        assert_eq!(
            site.article(""),
            "<h1 id=\"größe\">Größe</h1>\n<p><mark>Marked</mark> ^^not^^</p>"
        );
    }
}

#[test]
fn findings_have_their_places_in_the_file() {
    let site = site(
        "nav = [{ Guide = [\"index.md\", { Gone = \"gone.md\" }] }]\n\
         [project.markdown_extensions]\npymdownx.progressbar = {}\n\
         [project.extra.clusterdoc]\nclustre = \"birch\"\n",
    );
    assert_eq!(
        site.check().places(),
        [
            "zensical.toml:3:40 broken-nav-entry",
            "zensical.toml:5:10 unsupported-setting",
            "zensical.toml:7:11 unknown-key",
        ]
    );
    for (text, place) in [
        ("[project]\nsite_name = Zen\n", "zensical.toml:2:13 invalid-syntax"),
        ("project = 1\n", "zensical.toml:1:11 invalid-value"),
        ("[project]\n", "zensical.toml:1:1 invalid-value"),
    ] {
        site.write("zensical.toml", text);
        assert_eq!(site.check().exits(1).places(), [place]);
    }
}

#[test]
fn our_settings_and_its_switches_for_links_set_levels() {
    let severities = |settings: &str| {
        let found = site(settings).file("docs/a.md", "[a](gone.md)\n").check().findings();
        Vec::from_iter(found.iter().map(|finding| finding["severity"].clone()))
    };
    assert_eq!(severities(""), ["warning"]);
    assert_eq!(severities("extra.clusterdoc.rules.broken-link = \"error\"\n"), ["error"]);
    assert_eq!(severities("validation = false\n"), [""; 0]);
    assert_eq!(severities("validation.invalid_links = false\n"), [""; 0]);
}

#[test]
fn an_icon_that_lucide_lacks_is_reported_until_the_site_has_it() {
    let site = site("extra.clusterdoc.markdown.icon_paths = [\"icons\"]\n")
        .file("docs/index.md", ":lucide-check: :lucide-our-logo:\n");
    assert_eq!(site.check().places(), ["docs/index.md:1:16 unknown-icon"]);
    assert_eq!(site.file("icons/lucide/our-logo.svg", "<svg></svg>").check().rules(), [""; 0]);
}

#[test]
fn macros_as_an_extension_withhold_what_the_plugin_does() {
    let site = site("[project.markdown_extensions.zensical.extensions.macros]\n");
    let site = site.file("docs/index.md", "Open{# a private note #}\n").build();
    assert!(site.article("").ends_with("<p>Open</p>"), "{}", site.article(""));
}

#[test]
fn it_comes_before_mkdocs_yml_unless_only_that_has_our_settings() {
    let site = site("").file("mkdocs.yml", "site_name: Old\n").build();
    assert!(site.read("public/index.html").contains("Zen</title>"));
    assert_eq!(site.check().places(), ["mkdocs.yml:1:1 unsupported-setting"]);
    let site =
        site.file("mkdocs.yml", "site_name: Old\nextra: {clusterdoc: {language: de}}\n").build();
    assert!(site.read("public/index.html").contains("Old</title>"));
    assert_eq!(site.check().places(), ["zensical.toml:1:1 unsupported-setting"]);
}

#[test]
fn it_marks_the_root_and_is_imported_also_as_windows_saves_it() {
    let settings = "\u{feff}site_name = \"Zen\"\r\ndocs_dir = \"pages\"\r\n\
                    repo_url = \"https://github.com/a/b\"\r\ntheme.palette.primary = \"teal\"\r\n";
    let site = Site::empty().file("zensical.toml", settings).file("pages/index.md", PAGE).build();
    let page = site.read("public/index.html");
    assert!(page.contains("https://github.com/a/b/edit/master/pages/index.md"));
    let mut import = site.command(&["import", "mkdocs"]);
    import.current_dir(site.path("pages"));
    assert!(Run::of(import).exits(0).stderr.contains("in place of zensical.toml"));
    assert!(site.read("site.toml").contains("primary = \"teal\""));
    assert_eq!(site.build().read("public/index.html"), page);
}

#[test]
fn with_include_markdown_snippets_start_at_the_content_folder() {
    let site = site("[project.plugins.include-markdown]\n")
        .file("docs/part.txt", "From the part.\n")
        .file("docs/index.md", "# A\n\n--8<-- \"part.txt\"\n");
    assert!(site.build().article("").ends_with("\n<p>From the part.</p>"));
}
