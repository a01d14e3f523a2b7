//! The settings of Material's theme in `mkdocs.yml` and `zensical.toml`.

use super::assert_holds;
use crate::support::{Run, Site, files_in};

fn material(settings: &str) -> Site {
    Site::empty()
        .file("mkdocs.yml", format!("site_name: Docs\n{settings}"))
        .file("docs/index.md", "# Home\n")
        .file("docs/jobs/a.md", "# A\n\n![Rack](../rack.svg)\n")
        .file("docs/rack.svg", "")
}

fn messages(site: &Site) -> Vec<String> {
    let findings = site.check().exits(0).findings();
    findings.iter().map(|finding| finding["message"].as_str().unwrap().to_owned()).collect()
}

const EVERYTHING: &str = r#"
repo_url: https://github.com/example/editors
theme:
  name: material
  font: false
  direction: rtl
  icon: { logo: material/server, repo: material/git, admonition: { note: octicons/tag-16 } }
  palette:
    - { scheme: grove, toggle: { icon: material/lamp, name: Dark } }
    - { scheme: slate, toggle: { icon: material/lamp, name: Light } }
  features: [navigation.tabs, navigation.tabs.sticky, navigation.sections, navigation.top,
             navigation.tracking, announce.dismiss, content.action.view, content.code.copy]
plugins:
  - glightbox: { loop: true, touchNavigation: false, width: 100%, auto_themed: true }
extra:
  generator: false
  homepage: https://example.org/
  alternate: [{ name: Suomeksi, link: /fi/, lang: fi }]
  analytics:
    provider: google
    property: G-GROVE
    feedback:
      title: Did this help?
      ratings: [{ icon: material/check, name: It did, data: 1, note: Good. }]
  consent:
    title: Biscuits
    description: We count <b>visits</b>.
    cookies: { chat: { name: Chat, checked: false }, github: GitHub }
"#;

#[test]
fn the_theme_carries_over_without_a_note_and_imports_whole() {
    let site = material(EVERYTHING).build();
    assert_eq!(messages(&site), [""; 0]);
    let html = site.read("public/jobs/a/index.html");
    assert_holds(
        &html,
        &[
            r#"dir="rtl""#,
            r#"data-md-color-scheme="grove""#,
            "--md-admonition-icon--note:url(\"data:image/svg+xml,%3Csvg",
            r#"class="cd-home" href="https://example.org/"><svg"#,
            r#"<a href="/fi/" hreflang="fi" lang="fi">Suomeksi</a>"#,
            r#"aria-label="Sections" data-sticky>"#,
            r#"<a class="md-tabs__link" href="./" aria-current="true">Jobs</a>"#,
            "https://github.com/example/editors/raw/master/docs/jobs/a.md",
            "Back to top",
            "&quot;loop&quot;:true",
            "&quot;touch_navigation&quot;:false",
            r#"data-google="G-GROVE" data-needs-consent"#,
            r#"title="It did" data-md-value="1"><svg"#,
            r#"name="analytics" checked> Google Analytics"#,
            r#"name="chat"> Chat"#,
        ],
    );
    assert!(!html.contains("name=\"github\"") && !html.contains("Reject"));
    let built = files_in(&site.path("public"));
    site.run(&["import", "mkdocs"]).exits(0);
    assert!(files_in(&site.build().path("public")) == built);
}

#[test]
fn zensical_asks_for_the_same_things() {
    let settings = "[project]\nsite_name = \"Docs\"\ntheme.features = [\"navigation.tabs\"]\n\
                    extra.analytics = { provider = \"google\", property = \"G-GROVE\" }\n\
                    [project.markdown_extensions.zensical.extensions.glightbox]\nauto_caption = true\n";
    let site = material("").file("zensical.toml", settings).build();
    let parts = ["md-tabs__list", "G-GROVE", "&quot;auto_caption&quot;:true"];
    assert_holds(&site.read("public/jobs/a/index.html"), &parts);
}

#[test]
fn what_the_theme_does_not_do_gets_a_note() {
    let settings = "theme:\n  features: [toc.integrate, navigation.path, navigation.instant]\n  \
                    font: { text: Lato }\n  icon: { logo: own/cpu }\n\
                    extra:\n  version: { provider: mike }\n  analytics: { provider: matomo }\n";
    let found = messages(&material(settings));
    assert_eq!(found.len(), 5, "{found:?}");
    let parts = [
        "the features `toc.integrate`, `navigation.instant` are ignored",
        "`theme.font`",
        "`own/cpu`",
        "`extra.version`",
        "analytics/matomo.html",
    ];
    assert_holds(&found.join("\n"), &parts);
}

#[test]
fn values_of_the_site_under_materials_names_are_no_fault() {
    let settings =
        "extra:\n  version: 2.1\n  status: up\n  homepage: [a]\n  alternate: no\n  tags: [a]\n";
    assert_eq!(messages(&material(settings).build()), [""; 0]);
}

fn with_banner(block: &str) -> Site {
    let main = format!("{{% extends 'base.html' %}}\r\n{block}");
    material(
        "theme: { custom_dir: own }\nextra: { outage: Monday, calm: false }\nplugins: [search]\n",
    )
    .file("own/main.html", main)
    .file("own/partials/news.html", "{# not yet #}New disks")
}

#[test]
fn a_banner_carries_over_if_it_is_the_same_on_every_page() {
    for (body, shown) in [
        ("<b>Down</b> <!-- ask Kim -->today", "<b>Down</b> today"),
        ("{{ config.site_name }}: {{ config.extra.outage | upper }}{{ super() }}", "Docs: MONDAY"),
        (r#"<a href="{{ base_url }}/jobs/a/">A</a>"#, r#"<a href="../../jobs/a/">A</a>"#),
        (r#"<a href="{{ 'jobs/a/' | url }}">A</a>"#, r#"<a href="../../jobs/a/">A</a>"#),
        ("{% if config.extra.calm %}Calm{% else %}Storm{% endif %}", "Storm"),
        ("{% include 'partials/news.html' %}", "New disks"),
        (r#"<i>{% include ".icons/material/alert.svg" %}</i>"#, "<i><svg"),
    ] {
        let site = with_banner(&format!("{{%- block announce -%}}{body}{{% endblock announce %}}"));
        let html = site.build().read("public/jobs/a/index.html");
        assert_holds(&html, &[&format!("md-grid md-typeset\">{shown}")]);
    }
}

#[test]
fn a_banner_that_is_off_or_not_known_is_not_shown() {
    let block = |body: &str| format!("{{% block announce %}}{body}{{% endblock %}}");
    for (main, said) in [
        (format!("{{# {} #}}", block("Old")), "are not used"),
        (block("<!-- nothing now -->"), "are not used"),
        (block("{% if config.extra.calm %}Calm{% endif %}"), "are not used"),
        (block("{% if page.is_homepage %}A{% else %}B{% endif %}"), "needs `page.is_homepage`"),
        (block("{{ config.plugins }}"), "needs `config.plugins`"),
        (block("{% include '../mkdocs.yml' %}"), "cannot be read"),
        (
            block("{% for a in range(9999) %}{% for b in range(9999) %}x{% endfor %}{% endfor %}"),
            "cannot be run",
        ),
        (block("{% if %}"), "cannot be run"),
    ] {
        let site = with_banner(&main).build();
        assert!(!site.read("public/index.html").contains("md-banner"), "{main}");
        assert_holds(&messages(&site).join("\n"), &[said]);
    }
}

#[test]
fn analytics_from_a_variable_is_off_until_the_variable_is_allowed() {
    let partial = "<script>count('{{ config.extra.analytics.site }}')</script>";
    for analytics in ["provider: google, property: !ENV KEY", "provider: own, site: !ENV KEY"] {
        let settings =
            format!("theme: {{ custom_dir: own }}\nextra:\n  analytics: {{ {analytics} }}\n");
        let site =
            material(&settings).file("own/partials/integrations/analytics/own.html", partial);
        let build = |flags: &[&str]| {
            let mut command = site.command(&[&["build", "--strict"], flags].concat());
            command.env("KEY", "G-HUSH");
            let run = Run::of(command).exits(0);
            (run.stdout + &run.stderr, site.read("public/index.html"))
        };
        let (said, html) = build(&[]);
        assert!(said.contains("--allow-env KEY") && !said.contains("HUSH"), "{said}");
        assert!(!html.contains("HUSH") && !html.contains("cd-analytics"));
        assert_holds(&build(&["--allow-env", "KEY"]).1, &["G-HUSH"]);
    }
}

#[test]
fn analytics_that_readers_cannot_agree_to_is_off() {
    let settings = "extra:\n  analytics: { provider: google, property: G-GROVE }\n  \
                    consent: { cookies: { analytics: false } }\n";
    assert!(!material(settings).build().read("public/index.html").contains("G-GROVE"));
}

#[test]
fn the_name_of_the_site_is_read_as_html() {
    for (typed, title) in [
        ("Oak&reg; &amp; Elm", "Oak® &amp; Elm"),
        ("R&D <b>on</b><br>Oak", "R&amp;D on Oak"),
        ("1 < 2 &lt;script&gt;", "1 &lt; 2 &lt;script&gt;"),
    ] {
        let site = material("").file("mkdocs.yml", format!("site_name: {typed}\n"));
        assert_holds(&site.build().read("public/index.html"), &[&format!("<span>{title}</span>")]);
    }
}

#[test]
fn the_header_is_plain_in_zensicals_modern_variant() {
    let zensical = |theme: &str| {
        Site::empty()
            .file("zensical.toml", format!("[project]\nsite_name = 'Docs'\n{theme}"))
            .file("docs/index.md", "# Home\n")
    };
    for (site, is_plain) in [
        (zensical(""), true),
        (zensical("theme.variant = 'classic'"), false),
        (material(""), false),
        (material("theme: { variant: modern }"), true),
    ] {
        assert_eq!(messages(&site), [""; 0]);
        let html = site.build().read("public/index.html");
        assert_eq!(html.contains(".md-header,.md-tabs{background:"), is_plain);
    }
}

#[test]
fn a_page_in_the_place_of_the_search_page_has_the_whole_theme() {
    let parts = ["css/code.css", "role=\"search\" action"];
    let search_page = |site: Site| site.build().read("public/search/index.html");
    assert!(!search_page(material("")).contains(parts[0]));
    assert_holds(&search_page(material("").file("docs/search.md", "# On `grep`\n")), &parts);
}

#[test]
fn a_page_is_warned_of_if_its_template_is_in_jinja() {
    let page = |name: &str| format!("---\ntitle: A\ntemplate: {name}\n---\nText.\n");
    let site = material("extra: {clusterdoc: {theme: {overrides: true}}}")
        .file("docs/apps.md", page("apps.html"))
        .file("docs/usual.md", page("main.html"));
    assert_eq!(site.check().places(), ["docs/apps.md:3:11 needs-python"]);
    let site = site.file("templates/apps.html", "{% extends \"page.html\" %}");
    assert_eq!(site.check().rules(), [""; 0]);
}
