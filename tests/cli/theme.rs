//! What the theme puts around a page. Its behaviour in a browser is tested in `tests/browser`.

mod material;

use crate::support::Site;

fn site_with(settings: &str) -> Site {
    Site::new().file("site.toml", format!("title = \"Docs\"\n{settings}"))
}

#[track_caller]
fn assert_holds(html: &str, parts: &[&str]) {
    for part in parts {
        assert!(html.contains(part), "{part} is not in:\n{html}");
    }
}

#[test]
fn a_page_has_breadcrumbs_contents_and_neighbours() {
    let site = Site::new()
        .page("jobs/index.md", "# Jobs\n")
        .page("jobs/gpu/a.md", "# A\n\n## Limits\n")
        .page("jobs/gpu/b.md", "# B\n")
        .build();
    assert_holds(
        &site.read("public/jobs/gpu/a/index.html"),
        &[
            "<title>A – Docs</title>",
            r#"Home</a></li><li><a href="../../">Jobs</a></li><li><a href="./">Gpu</a></li></ol>"#,
            r##"<p>On this page</p><ul><li><a href="#limits">Limits</a>"##,
            r#"<a href="../../" rel="prev"><small>Previous</small> Jobs</a>"#,
            r#"<a href="../b/" rel="next"><small>Next</small> B</a>"#,
        ],
    );
    assert!(!site.read("public/jobs/gpu/b/index.html").contains("rel=\"next\""));
}

#[test]
fn a_page_outside_the_navigation_opens_the_section_of_its_folder() {
    let site = site_with("nav = [\"index.md\", { Apps = [\"apps/index.md\", \"apps/a.md\"] }]")
        .page("apps/index.md", "# Applications\n")
        .page("apps/a.md", "# Listed\n")
        .page("apps/old/b.md", "# Unlisted\n")
        .build();
    let html = site.read("public/apps/old/b/index.html");
    assert_holds(&html, &[">Listed</a>", r#"<li><a href="../../">Apps</a></li></ol>"#]);
    assert!(!html.contains("aria-current") && !html.contains("rel=\"prev\""));
}

#[test]
fn a_page_does_not_grow_with_the_site() {
    let entries = |pages: usize| {
        let site = Site::new();
        (0..pages).for_each(|n| site.write(&format!("content/all/{n:04}.md"), "Text.\n"));
        site.build().read("public/all/0040/index.html").matches("<li").count()
    };
    assert!(entries(750) < entries(75));
}

#[test]
fn a_page_without_a_heading_gets_its_title_as_one() {
    let site = Site::new().page("a.md", "---\ntitle: R & D\n---\nText.\n").build();
    assert!(site.article("a/").starts_with("<h1>R &amp; D</h1>"));
    assert_eq!(site.article("").matches("<h1").count(), 1);
}

#[test]
fn front_matter_hides_parts_of_the_frame() {
    let hide = "hide: [navigation, toc, path, footer, tags]";
    let text = |hide| format!("---\ntags: [GPU]\n{hide}\n---\n# Title\n\n## Part\n");
    let site = Site::new().page("x/a.md", text("")).page("x/b.md", text(hide)).build();
    for part in ["cd-column", "cd-contents", "cd-path", "cd-steps", "md-tags"] {
        assert!(site.read("public/x/a/index.html").contains(part), "{part}");
        assert!(!site.read("public/x/b/index.html").contains(part), "{part}");
    }
}

#[test]
fn icons_reach_the_navigation_and_tags_the_contents_of_their_listing() {
    let site = Site::new()
        .page("a.md", "---\nicon: material/server\ntags: [GPU]\n---\n# Nodes\n")
        .page("tags.md", "# Tags\n\n<!-- material/tags -->\n")
        .build();
    let html = site.read("public/tags/index.html");
    assert_holds(&html, &["</svg>Nodes</a>", r##"<li><a href="#tag%3Agpu">GPU</a>"##]);
    assert_holds(&site.read("public/a/index.html"), &[r#"href="../tags/#tag:gpu">GPU</a>"#]);
}

#[test]
fn every_theme_setting_reaches_the_page() {
    let settings = r#"
base_url = "https://example.org/hpc/"
language = "he"
description = "All about it"
announcement = 'See <a href="/status/">the status</a> or <a href="//example.com/">this</a>.'
copyright = "&copy; Centre"
[repository]
url = "https://gitlab.example.org/hpc/docs"
edit_url = "https://gitlab.example.org/hpc/docs/-/edit/main/{path}"
[theme]
logo = "logo.svg"
favicon = "logo.svg"
primary = "teal"
accent = "orangered"
scheme = "dark"
extra_css = ["own.css"]
extra_javascript = ["own.mjs", { path = "https://example.com/a.js", defer = true }]
social = [{ link = "https://www.example.com/centre", icon = "fontawesome/brands/mastodon" }]
"#;
    let site = site_with(settings).page("status.md", "# Status\n").page("a/b.md", "# B\n");
    let site = site.page("logo.svg", "").page("own.css", "").page("own.mjs", "").build();
    assert_holds(
        &site.read("public/a/b/index.html"),
        &[
            r#"<html lang="he" dir="rtl">"#,
            r#"<meta name="description" content="All about it">"#,
            r#"<link rel="canonical" href="https://example.org/hpc/a/b/">"#,
            r#"<a href="../../status/">the status</a> or <a href="//example.com/">"#,
            "&copy; Centre",
            r#"href="https://gitlab.example.org/hpc/docs" title="gitlab.example.org"><svg"#,
            r#"href="https://gitlab.example.org/hpc/docs/-/edit/main/a/b.md" rel="edit""#,
            r#"<img src="../../logo.svg""#,
            r#"<link rel="icon" href="../../logo.svg">"#,
            "--md-primary-fg-color:#00695c",
            "--cd-accent:orangered",
            r#"data-md-color-scheme="slate""#,
            r#"<link rel="stylesheet" href="../../own.css">"#,
            r#"<script src="../../own.mjs" type="module"></script>"#,
            r#"<script src="https://example.com/a.js" defer></script>"#,
            r#"title="example.com"><svg"#,
        ],
    );
}

#[test]
fn titles_stay_text_everywhere() {
    let matter = "---\ntitle: <x>\"\ndescription: <x>\"\ntags: [<x>]\n---\n## `<x>`\n";
    let site = Site::new().file("site.toml", "title = \"<x>\"\n");
    let site =
        site.page("a/index.md", matter).page("a/b.md", matter).page("a/c.md", matter).build();
    for page in ["a/b/index.html", "404.html", "search/index.html"] {
        let html = site.read(&format!("public/{page}"));
        assert!(html.contains("&lt;x&gt;") && !html.contains("<x>"), "{html}");
    }
}

#[test]
fn the_links_of_the_404_page_start_at_the_base_path() {
    let site = site_with("base_url = \"/hpc/\"\n[theme]\nlogo = \"logo.svg\"");
    let html = site.page("logo.svg", "").page("a.md", "# A\n").build().read("public/404.html");
    assert_holds(&html, &["\"/hpc/a/\"", "\"/hpc/logo.svg\"", "action=\"/hpc/search/\""]);
    for link in ["href=\"", "src=\""].iter().flat_map(|name| html.split(name).skip(1)) {
        assert!(link.starts_with("/hpc/") || link.starts_with('#'), "{link}");
    }
}

#[test]
fn the_sitemap_lists_the_pages() {
    let site =
        site_with("base_url = \"https://example.org/hpc\"").page("R&D ü.md", "# R\n").build();
    let sitemap = site.read("public/sitemap.xml");
    assert_holds(&sitemap, &["<loc>https://example.org/hpc/</loc>", "/hpc/R%26D%20%C3%BC/</loc>"]);
    assert_eq!(sitemap.matches("<url>").count(), 2);
}

#[test]
fn a_site_replaces_a_template_or_chooses_one_for_a_page() {
    let wide = "{% extends \"base.html\" %}{% block content %}{{ page.meta.motto }}{% endblock %}";
    let site = Site::new()
        .file("templates/partials/footer.html", "<footer>{{ page.url }} {{ root }}</footer>")
        .file("templates/wide.html", wide)
        .page("a.md", "---\ntemplate: wide.html\nmotto: Faster\n---\n")
        .build();
    assert_eq!(site.article("a/"), "Faster");
    assert_holds(&site.read("public/a/index.html"), &["<footer>a/ ../</footer>"]);
}

fn with_sections(settings: &str) -> Site {
    let paths = ["jobs/index", "jobs/gpu/a", "jobs/cpu/big/b", "data/disks/c", "data/d"];
    let site = site_with(&format!("[theme.navigation]\n{settings}"));
    let title = |path: &str| format!("# Page {}\n", path.rsplit('/').next().unwrap());
    paths.iter().fold(site, |site, path| site.page(&format!("{path}.md"), title(path))).build()
}

#[test]
fn a_page_carries_the_sections_that_its_column_shows() {
    for (settings, carried) in [
        ("", "a"),
        ("sections = true", "ad"),
        ("tabs = true", "a"),
        ("expand = true", "abcd"),
        ("tabs = true\nexpand = true", "ab"),
    ] {
        let html = with_sections(settings).read("public/jobs/gpu/a/index.html");
        let found = "abcd".chars().filter(|name| html.contains(&format!("\">Page {name}</a>")));
        assert_eq!(found.collect::<String>(), carried, "{settings}");
        assert_eq!(html.contains("md-tabs"), settings.contains("tabs"));
    }
}

#[test]
fn an_expanded_navigation_has_a_bounded_size() {
    let site = site_with("[theme.navigation]\nexpand = true");
    (0..600).for_each(|n| site.write(&format!("content/all/{}/{n}.md", n % 10), "Text.\n"));
    assert_eq!(site.build().read("public/index.html").matches("</li>").count(), 2 + 10);
}

#[test]
fn only_a_status_with_a_meaning_is_marked() {
    let page = |status| format!("---\nstatus: {status}\n---\n# Title\n");
    let site = site_with("[theme]\nstatuses = { beta = \"In <trial>\" }");
    let site = ["new", "beta", "private"]
        .iter()
        .fold(site, |site, it| site.page(&format!("{}.md", it.len()), page(it)));
    let html = site.build().read("public/index.html");
    assert_holds(&html, &["md-status--new", "title=\"In &lt;trial&gt;\""]);
    assert!(!html.contains("private"));
}

#[test]
fn optional_parts_load_only_where_they_are_used() {
    let image = "![Rack](rack.svg)\n";
    let site = site_with("[theme.zoom]\nenabled = true")
        .page("rack.svg", "")
        .page("a.md", image)
        .page("b.md", format!("---\nglightbox: false\n---\n{image}"))
        .page("c.md", format!("---\nglightbox-manual: true\n---\n{image}"))
        .build();
    for (page, has_zoom) in [("", false), ("a/", true), ("b/", false), ("c/", false)] {
        let html = site.read(&format!("public/{page}index.html"));
        assert_eq!(html.contains("zoom.js"), has_zoom, "{page}");
        for part in ["privacy", "contrast", "sections.css", "__md_"] {
            assert!(!html.contains(part), "{part}");
        }
    }
}

#[test]
fn links_and_html_of_the_theme_are_made_safe() {
    let settings = "[theme]\nhomepage = \"javascript:x()\"\n\
                    languages = [{ name = \"A\", link = \"javascript:x()\" }]\n\
                    consent.description = \"<!-- open\"\n";
    assert_eq!(site_with(settings).check().rules().len(), 3);
}
