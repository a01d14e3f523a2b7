//! The options of Markdown extensions, and the notes about options that are ignored.

use crate::support::Site;

fn site(settings: &str, page: &str) -> Site {
    let settings = format!("site_name: Docs\n{settings}\n");
    Site::empty().file("mkdocs.yml", settings).file("docs/index.md", format!("# Home\n\n{page}\n"))
}

/// The article, which must be the same after an import, and have no findings.
#[track_caller]
fn article(extensions: &str, page: &str) -> String {
    let site = site(&format!("markdown_extensions: [{extensions}]"), page).build();
    assert_eq!(site.check().rules(), [""; 0]);
    let article = site.article("");
    site.run(&["import", "mkdocs"]).exits(0);
    assert_eq!(site.build().article(""), article);
    article
}

#[track_caller]
fn assert_holds(article: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(article.contains(part), "{part} in {article}"));
}

#[test]
fn every_option_that_is_not_read_has_a_note_at_its_place() {
    let settings = "site_dir: out\nplugins:\n  - tags:\n      tags_colour: red\n  \
        - include-markdown:\n      dedent: true\n      dednt: true\n  - minify:\n      \
        minify_js: true\n  - blog:\n      enabled: false\n      colour: red\n\
        markdown_extensions:\n  - pymdownx.keys:\n      separator: '-'\n  - pymdownx.tabbed:\n      \
        alternate_style: true\n  - toc:\n      permalink: true\n      unknown:\n\
        extra:\n  desk: { phone: 1 }";
    let run = site(settings, "").check();
    let mut notes: Vec<String> = (run.findings().iter())
        .map(|it| format!("{} {} {}", it["line"], it["severity"], it["message"]).replace('"', ""))
        .collect();
    notes.sort_by_key(|note| note.split(' ').next().unwrap().parse::<u32>().unwrap());
    let expected = [
        "2 note the setting `site_dir` is ignored",
        "5 note the option `tags_colour` of `tags` is ignored",
        "8 note the option `dednt` of `include-markdown` is ignored",
        "16 note the option `separator` of `pymdownx.keys` is ignored",
    ];
    assert_eq!(notes, expected);
}

#[test]
fn a_key_of_the_top_level_within_the_theme_is_a_warning() {
    let run = site("theme:\n  name: material\n  markdown_extensions: [admonition]", "").check();
    assert_eq!(run.findings().len(), 1);
    assert_eq!(run.findings()[0]["severity"], "warning");
    assert_eq!(run.findings()[0]["line"], 4);
}

#[test]
fn extensions_within_extra_and_the_options_of_headings_are_followed() {
    let toc = "markdown.extensions.extra, {toc: {permalink: '#', slugify: \
        !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}}}";
    let article = article(toc, "## Größe\n\nA[^1]\n\n[^1]: Note\n\n!!! note");
    assert_holds(&article, &["id=\"größe\"", ">#</a>", "footnote-ref", "!!! note"]);
}

#[test]
fn symbols_and_maths_marks_can_be_switched_off_one_by_one() {
    let symbols = "{pymdownx.smartsymbols: {fractions: false, copyright: false}}";
    assert_holds(&article(symbols, "Use 1/2 (c) (tm) 2nd"), &["Use 1/2 (c) ™ 2<sup>nd"]);
    let maths = "{pymdownx.arithmatex: {inline_syntax: [round], block_syntax: [square]}}";
    let article = article(maths, "Costs $a$ or \\(b\\)\n\n$$c$$\n\n\\[d\\]");
    assert_holds(&article, &["Costs $a$ or <span", "<mi>b</mi>", "$$c$$", "<mi>d</mi>"]);
}

#[test]
fn a_fraction_may_be_written_as_in_plain_tex() {
    let written = |tex: &str| article("pymdownx.arithmatex", &format!("$$ {tex} $$"));
    let infix = written("1 + {a_{i} \\over {b \\over c}} \\overline{x}");
    assert_eq!(infix, written("1 + {\\frac{a_{i}}{{\\frac{b}{c}}}} \\overline{x}"));
}

#[test]
fn any_character_can_be_escaped_where_the_site_says_so() {
    let page = "A \\q \\\" \\\\ \\é 5\\ GB `\\q`";
    let expected = "A q &quot; \\ é 5\u{a0}GB <code>\\q</code>";
    assert_holds(&article("{pymdownx.escapeall: {nbsp: true}}", page), &[expected]);
    assert_holds(&article("", page), &["A \\q \\&quot;"]);
}

#[test]
fn addresses_in_repositories_are_shortened() {
    let links = "{pymdownx.magiclink: {repo_url_shortener: true, user: acme, repo: tool}}";
    for (path, name) in [
        ("github.com/acme/tool/issues/3", "#3"),
        ("github.com/acme/other/pull/4", "other!4"),
        ("gitlab.com/acme/tool/-/merge_requests/5", "acme/tool!5"),
        ("github.com/else/tool/commit/0123456789abcdef", "else/tool@0123456"),
        ("github.com/else", "@else"),
        ("github.com/settings/keys", "https://github.com/settings/keys"),
        ("github.com/acme/tool/tree/main", "https://github.com/acme/tool/tree/main"),
    ] {
        let expected = format!("<a href=\"https://{path}\">{name}</a>");
        assert_holds(&article(links, &format!("See https://{path}.")), &[&expected]);
    }
}

#[test]
fn automatic_titles_are_the_names_of_languages() {
    let titles = "{pymdownx.highlight: {auto_title: true, auto_title_map: {Python: Script}}}";
    let article = article(titles, "```\na\n```\n\n```sh\nb\n```\n\n```py\nc\n```");
    assert_holds(&article, &[">Text Only<", ">Bash<", ">Script<"]);
}

#[test]
fn pages_are_read_as_python_markdown_reads_them() {
    assert_holds(&article("", "univer\u{2}sity"), &["university"]);
    let headings = "## tool <job_id>\n\n## see &lt;job_id&gt;\n\n[a](#tool) [b](#see-job_id)";
    assert_holds(&article("", headings), &["id=\"tool\"", "tool &lt;job_id&gt;"]);
    let definition = article("def_list", ": By hand.\n\n    Like this.");
    assert_holds(&definition, &["<dd>", "<p>Like this.</p>"]);
    assert_holds(
        &article("", "```text\na\n````\n\nb\n```\n\n## After"),
        &["a\n````\n\nb\n", "<h2"],
    );
    let slip = article("", "```text\na\n````\n\n## Between\n\n```text\nb\n```");
    assert_holds(&slip, &["<h2"]);
}

#[test]
fn a_label_that_is_not_defined_is_reported_unless_it_may_be_a_pattern() {
    let settings = "markdown_extensions: [footnotes]";
    let page = "See [the page][quota], [this][limit] and that[^note].[^2]\n\n\
        [limits]: https://example.org/\n[^notes]: Text.";
    let places = [5, 24, 46, 54].map(|column| format!("docs/index.md:3:{column} undefined-label"));
    assert_eq!(site(settings, page).check().places(), places);
    let patterns = "Names match [a-z][0-9] or [^a-z] or [^ab]+, m[i j][k], [-n 2][-p x], \
        [host][port] and \\[a b][c].[^1]\n\n[^1]: Text.";
    assert_eq!(site(settings, patterns).check().rules(), [""; 0]);
}

#[test]
fn videos_get_a_player() {
    let page = "![A tour](tour.mp4) ![type:video](https://example.org/embed/1) \
        ![type:video](tour.mp4){ width=300 }";
    let settings = "markdown_extensions: [attr_list]\n\
        plugins: [{mkdocs-video: {video_muted: true, css_style: {width: 50%}}}]";
    let site = site(settings, page).file("docs/tour.mp4", "");
    assert_eq!(site.check().rules(), [""; 0]);
    let article = site.build().article("");
    assert!(!article.contains("<img"), "{article}");
    assert_holds(
        &article,
        &[
            "src=\"tour.mp4\" aria-label=\"A tour\" controls=\"\" muted=\"\"></video>",
            "<iframe src=\"https://example.org/embed/1\" title=\"Video\"",
            "style=\"width:50%\"",
            "width=\"300\"",
        ],
    );
}
