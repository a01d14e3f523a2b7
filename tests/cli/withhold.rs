//! What a site keeps from its readers stays out of every byte that is published.

use crate::preview::{Preview, wait_for};
use crate::support::{Run, Site, files_in};

/// In the name or the text of whatever must not be published.
pub const SECRET: &str = "quokka";

fn mkdocs(settings: &str) -> Site {
    Site::empty()
        .file("mkdocs.yml", format!("site_name: A\nsite_url: https://example.org/\n{settings}"))
        .file("docs/index.md", "# Home\n")
}

#[track_caller]
pub fn assert_no_secret(site: &Site, folder: &str) {
    for (path, bytes) in files_in(&site.path(folder)) {
        let text = format!("{path} {}", String::from_utf8_lossy(&bytes).replace('\0', ""));
        assert!(!text.to_lowercase().contains(SECRET), "{path}");
    }
}

/// Builds a site without a warning or a secret, and the same again from its imported settings.
#[track_caller]
fn build_and_import(site: Site) -> Site {
    site.run(&["build", "--strict"]).exits(0);
    assert_no_secret(&site, "public");
    site.run(&["import", "mkdocs"]).exits(0);
    site.run(&["build", "--strict", "--out", "again"]).exits(0);
    assert!(files_in(&site.path("public")) == files_in(&site.path("again")));
    site
}

fn with_variables(site: &Site, variables: &[(&str, &str)], args: &[&str]) -> Run {
    let mut command = site.command(args);
    command.envs(variables.iter().copied());
    Run::of(command)
}

#[test]
fn every_way_to_exclude_a_path_holds() {
    let hidden = "internal/deep/quokka.md";
    for settings in [
        "plugins:\n  - exclude: {glob: ['internal/*.md']}",
        "plugins:\n  exclude: {glob: '*nal/d??p*', regex: ['.*[.]tmp$']}",
        "plugins:\n  - exclude: {regex: ['inter', 'open']}",
        "plugins:\n  - file-filter: {exclude_glob: ['internal/*']}",
        "plugins:\n  - group: {enabled: true, plugins: [{exclude: {glob: 'internal/*'}}]}",
        "exclude_docs: internal/\ndraft_docs: '!*.md'",
        "draft_docs: internal/",
        "exclude_docs: internal/\nextra:\n  clusterdoc: {exclude: [other/]}",
    ] {
        let site = mkdocs(settings).file(&format!("docs/{hidden}"), "# Quokka\n");
        let site = build_and_import(site.file("docs/a/open.md", "# Open\n"));
        assert!(site.path("public/a/open").exists(), "{settings}");
    }
}

#[test]
fn the_spec_of_an_excluded_folder_gives_no_page() {
    let site = mkdocs("plugins:\n  - exclude: {glob: 'next/*'}");
    build_and_import(site.file("docs/next/cluster.toml", "name = \"Quokka\"\n"));
}

#[test]
fn drafts_and_pages_with_a_password_are_nowhere() {
    let settings = "plugins: [blog, meta, encryptcontent, tags]\n\
                    nav: [index.md, {Quokka: staff.md}, blog]\n";
    let page = |keys: &str| format!("---\ntags: [A]\n{keys}\n---\n# Quokka\n");
    let site = mkdocs(settings)
        .file("docs/index.md", "# Home\n\n[TAGS]\n")
        .file("docs/staff.md", page("password: quokka"))
        .file("docs/level.md", page("level: staff"))
        .file("docs/header.md", "Password: quokka\n\n# Quokka\n")
        .file("docs/blog/posts/a.md", page("draft: true"))
        .file("docs/blog/posts/b.md", page("draft: yes"))
        .file("docs/blog/posts/new/.meta.yml", "draft: true\n")
        .file("docs/blog/posts/new/deep/c.md", page(""))
        .file("docs/blog/posts/new/ready.md", "---\ndate: 2020-01-01\ndraft: false\n---\n# Ready\n")
        .file("docs/open.md", "---\ndraft: true\npassword: ''\n---\n# No post\n");
    assert!(site.check().rules().contains(&"left-out".to_owned()));
    let site = build_and_import(site);
    assert!(
        site.path("public/blog/2020/01/01/ready").exists() && site.path("public/open").exists()
    );
}

const INCLUDING: &str = "markdown_extensions: [pymdownx.snippets, markdown_include.include]\n\
                         exclude_docs: parts/\n";

#[test]
fn no_include_or_snippet_brings_in_a_page_with_a_password() {
    let tags = [
        "{% include-markdown \"sub/*.md\" %}",
        "{% include \"sub/enc.md\" %}",
        "{% include \"latin.md\" encoding=\"latin-1\" %}",
        "{!docs/sub/enc.md!}",
        "--8<-- \"docs/sub/enc.md\"",
        "--8<-- \"docs/sub/enc.md:4:4\"",
        "--8<-- \"docs/staff/deep/a.md\"",
        "--8<-- \"docs/broken.md\"",
        "--8<-- \"docs/parts/nested.md\"",
        "--8<-- \"link.txt\"",
    ];
    for tag in tags {
        let site = mkdocs(&format!("{INCLUDING}plugins: [meta, encryptcontent, include-markdown]"))
            .file("docs/index.md", format!("# Home\n\n{tag}\n"))
            .file("docs/sub/enc.md", "---\npassword: quokka\n---\nQuokka\n")
            .file("docs/latin.md", b"---\nlevel: staff\n---\nQuokka \xfc\n")
            .file("docs/broken.md", "---\ntitle: a: b\npassword: x\n---\nQuokka\n")
            .file("docs/staff/.meta.yml", "password: x\n")
            .file("docs/staff/deep/a.md", "Quokka\n")
            .file("docs/parts/nested.md", "--8<-- \"docs/sub/enc.md\"\n");
        std::os::unix::fs::symlink("docs/staff/deep/a.md", site.path("link.txt")).unwrap();
        assert!(site.check().exits(1).rules().contains(&"forbidden-path".to_owned()), "{tag}");
        site.run(&["build", "--allow-errors"]);
        assert!(site.path("public/index.html").exists(), "{tag}");
        assert_no_secret(&site, "public");
    }
}

#[test]
fn an_excluded_page_and_a_password_that_withholds_nothing_may_be_included() {
    for (plugins, file, text) in [
        ("[encryptcontent]", "docs/parts/a.md", "---\npassword: ''\n---\nWombat\n"),
        ("[encryptcontent]", "login.yml", "password: Wombat\n"),
        ("[search]", "docs/parts/a.md", "---\nlevel: easy\n---\nWombat\n"),
    ] {
        let site = mkdocs(&format!("{INCLUDING}plugins: {plugins}"))
            .file("docs/index.md", format!("# Home\n\n--8<-- \"{file}\"\n"))
            .file(file, text);
        site.run(&["build"]).exits(0);
        assert!(site.read("public/index.html").contains("Wombat"), "{text}");
    }
}

#[test]
fn a_post_is_a_draft_until_its_date_where_the_blog_says_so() {
    let post = |keys: &str, title: &str| format!("---\n{keys}\n---\n# {title}\n");
    let site = mkdocs("plugins: [{blog: {draft_if_future_date: true}}]")
        .file("docs/blog/posts/a.md", post("date: 2999-01-01", "Quokka"))
        .file("docs/blog/posts/b.md", post("date: {created: 2999-01-01T08:00:00+02:00}", "Quokka"))
        .file("docs/blog/posts/past.md", post("date: 2020-01-01", "Out"))
        .file(
            "docs/blog/posts/timed.md",
            post("date: {created: 2020-01-01 08:00:00}", "Out at eight"),
        )
        .file("docs/blog/posts/early.md", post("date: 2999-01-01\ndraft: false", "Out"))
        .file("docs/blog/posts-by-year.md", "# Out\n");
    let site = build_and_import(site);
    for url in ["2020/01/01/out", "2020/01/01/out-at-eight", "2999/01/01/out", "posts-by-year"] {
        assert!(site.article(&format!("blog/{url}/")).contains("Out"));
    }
}

#[test]
fn what_may_be_withheld_is_an_error_and_stays_out_when_that_is_accepted() {
    for (settings, text) in [
        ("plugins: [{blog: {draft_if_future_date: true}}]", "---\ndate: soon\n---\nQuokka"),
        ("plugins: [encryptcontent]", "---\ntitle: a: b\npassword: x\n---\nQuokka"),
        ("plugins: [macros]", "{% if is_staff() %}\nQuokka\n{% endif %}"),
        ("plugins: [macros]", "Text {# quokka"),
    ] {
        let site = mkdocs(settings).file("docs/blog/posts/a.md", text);
        assert!(site.check().exits(1).rules().contains(&"maybe-withheld".to_owned()), "{text}");
        site.run(&["check", "--write-baseline"]).exits(0);
        assert_no_secret(&site.build(), "public");
    }
}

#[test]
fn a_filter_that_cannot_be_followed_stops_build_and_preview() {
    for settings in [
        "plugins: [{exclude: {regex: '(?!index)'}}]",
        "plugins: [{exclude: {glob: [{a: b}]}}]",
        "plugins: [{encryptcontent: {global_password: !ENV NEVER_SET}}]",
        "plugins: [{encryptcontent: {password_inventory: {_global: x}}}]",
        "plugins: [{encryptcontent: {password_file: gone.yml}}]",
        "plugins: [{file-filter: {exclude_tag: [staff]}}]",
        "plugins: [mkdocs_exclude_tagged_files]",
        "hooks: [hook.py]",
        "exclude_docs: '[z-a]'",
    ] {
        let own = "\nextra:\n  clusterdoc:\n    rules: {unfollowed-filter: 'off'}\n";
        let site = mkdocs(&format!("{settings}{own}"))
            .file("hook.py", "def on_files(files, config):\n    files.remove(staff)\n")
            .file("docs/staff.md", "Quokka\n");
        site.run(&["check", "--write-baseline"]);
        site.check().exits(1);
        site.run(&["build", "--allow-errors"]).exits(1);
        assert!(!site.path("public").exists(), "{settings}");
        assert_eq!(Preview::of(&site, &[]).get("staff/").status, 404, "{settings}");
    }
    for slip in ["exclude = \"staff.md\"", "exlude = [\"staff.md\"]", "withhold.glob = [\"s*\"]"] {
        let site = Site::new().file("site.toml", format!("title = \"A\"\n{slip}\n"));
        site.run(&["build", "--allow-errors"]).exits(1);
    }
}

#[test]
fn plugins_that_withhold_nothing_do_not_stop_the_build() {
    let settings =
        "plugins: [awesome-pages, unused_files, markdown-filter, {select-files: {enabled: false}}]";
    mkdocs(settings).run(&["build", "--strict"]).exits(0);
}

#[test]
fn jinja_comments_are_cut_and_findings_keep_their_lines() {
    let text = "---\ntitle: \"Jobs{# quokka #}\"\n---\n{# quokka\nquokka #}\n## A {#here}\n\n\
                ```\necho ${#jobs[@]} {# quokka #}\n```\n\n\
                {% if staff %}quokka{% else %}Ask us.{% endif %} {% raw %}`{# shown #}`{% endraw %}\n";
    let site = mkdocs("plugins: [macros]\nmarkdown_extensions: [attr_list]\nextra: {staff: false}")
        .file("docs/a.md", text)
        .file("docs/b.md", "---\nrender_macros: false\n---\n{# plain #}\n");
    let site = build_and_import(site);
    for part in ["id=\"here\"", "echo ${#jobs[@]}", "Ask us. <code>{# shown #}</code>"] {
        assert!(site.article("a/").contains(part), "{part}: {}", site.article("a/"));
    }
    assert!(site.article("b/").contains("{# plain #}"));
    site.write("docs/a.md", format!("{text}\n{{# a #}}See [x](gone.md)\n"));
    assert_eq!(site.check().places(), ["docs/a.md:14:16 broken-link"]);
}

#[test]
fn a_name_is_undefined_unless_something_else_may_define_it() {
    let site = |settings: &str| {
        mkdocs(settings).file("docs/a.md", "{% if internal %}Quokka{% else %}Ask us.{% endif %}\n")
    };
    assert!(build_and_import(site("plugins: [macros]")).article("a/").contains("Ask us."));
    for site in [
        site("plugins: [macros]").file("main.py", ""),
        site("plugins: [{macros: {module_name: own}}]").file("own/__init__.py", ""),
        site("plugins: [{macros: {include_yaml: [a.yml]}}]"),
        site("plugins: [markdownextradata, macros]").file("_data/internal.yml", "a: [\n"),
        site("plugins: [macros]\nhooks: [a.py]"),
    ] {
        assert!(site.check().exits(1).rules().contains(&"maybe-withheld".to_owned()));
    }
}

#[test]
fn a_hook_that_makes_a_new_list_of_files_stops_the_build() {
    let hook = "def on_files(files, config):\n    kept = [f for f in files if is_open(f)]\n    \
                return Files(kept)\n";
    let site = mkdocs("hooks: [hook.py]").file("hook.py", hook);
    assert!(site.run(&["build", "--allow-errors"]).exits(1).stderr.contains("unfollowed-filter"));
}

#[test]
fn a_home_page_of_html_is_a_site() {
    let site = Site::empty().file("mkdocs.yml", "site_name: A\n").file("docs/index.html", "Moved");
    assert_eq!(site.build().read("public/index.html"), "Moved");
}

#[test]
fn the_marks_and_switches_of_the_macros_plugin_are_followed() {
    let settings = "plugins:\n  - macros:\n      render_by_default: false\n      force_render_paths: forced/\n      \
                    j2_comment_start_string: '[#'\n      j2_comment_end_string: '#]'\n";
    let site = mkdocs(settings)
        .file("docs/a.md", "---\nrender_macros: true\n---\n[# quokka #] {# text #}\n")
        .file("docs/forced/b.md", "[# quokka #]\n")
        .file("docs/c.md", "[# text #]\n");
    let site = build_and_import(site);
    assert!(site.article("a/").contains("{# text #}") && site.article("c/").contains("[# text #]"));
}

#[test]
fn search_and_unused_files_are_filtered_as_their_plugins_do() {
    let site = mkdocs("plugins: [exclude-unused-files, {exclude-search: {exclude: [old/*]}}]")
        .file("docs/old/a.md", "# A\n\nWombat ![](used.png)\n")
        .file("docs/old/used.png", "")
        .file("docs/assets/kept.png", "")
        .file("docs/quokka.pdf", "");
    let site = build_and_import(site);
    assert!(
        site.path("public/old/used.png").exists() && site.path("public/assets/kept.png").exists()
    );
    let index = files_in(&site.path("public/search"));
    assert!(index.iter().all(|(_, bytes)| !String::from_utf8_lossy(bytes).contains("ombat")));
}

#[test]
fn remarks_tags_and_languages_that_mkdocs_drops_are_dropped() {
    let comments = "<!-- quokka ü -->\n\nA <!-- quokka -->b\n\n<div><!--quokka--><i title=\"<!--\">c</i></div>\n";
    for (settings, text, shown) in [
        ("markdown_extensions: [pymdownx.striphtml]", comments, "A b</p>"),
        (
            "plugins: [{minify: {minify_html: true, htmlmin_opts: {remove_comments: true}}}]",
            comments,
            "<div><i title=\"<!--\">c",
        ),
        (
            "markdown_extensions: [pymdownx.snippets, {pymdownx.critic: {mode: accept}}]",
            "{--quokka\n\n--}{++a++}{~~quokka~>b~~}{==c==}\n\n--8<-- \"part.txt\"\n",
            "<p>abc</p>",
        ),
        (
            "markdown_extensions: [{pymdownx.critic: {mode: reject}}]",
            "{--a--}{++quokka++}{~~b~>quokka~~} {++ c",
            "<p>ab {++ c</p>",
        ),
        (
            "plugins: [{tags: {shadow_tags: [Quokka], shadow_tags_prefix: _}}]",
            "---\ntags: [Quokka, _quokka, Open]\n---\n[TAGS]\n",
            "tag:open",
        ),
    ] {
        let site = mkdocs(settings).file("docs/a.md", text).file("part.txt", "{>>quokka<<}\n");
        let article = build_and_import(site).article("a/");
        assert!(article.contains(shown), "{article}");
    }
    let site = mkdocs("plugins: [{i18n: {languages: [{locale: en}, {locale: de, build: false}]}}]");
    build_and_import(site.file("docs/index.de.md", "# Quokka\n"));
    let site = mkdocs("plugins: [{meta: {meta_file: keys.yml}}]");
    build_and_import(site.file("docs/keys.yml", "password: quokka\n"));
}

#[test]
fn text_from_the_environment_needs_the_flag() {
    for settings in [
        "copyright: !ENV TOKEN",
        "copyright: !ENV [NEVER_SET, TOKEN, none]",
        "extra: {a: [!ENV TOKEN]}",
        "nav: [{A: !ENV TOKEN}]",
        "theme: {custom_dir: !ENV TOKEN}",
        "INHERIT: base.yml",
        "INHERIT: !ENV TOKEN",
    ] {
        let site = mkdocs(settings).file("base.yml", "site_description: !ENV TOKEN\n");
        for args in [&["check"][..], &["build", "--allow-errors"], &["import", "mkdocs"]] {
            let run = with_variables(&site, &[("TOKEN", SECRET)], args).exits(1);
            let said = run.stdout + &run.stderr;
            assert!(said.contains("--allow-env TOKEN") && !said.contains(SECRET), "{said}");
        }
        assert!(!site.path("public").exists() && !site.path("site.toml").exists());
    }
}

#[test]
fn switches_and_settings_that_are_not_read_need_no_flag() {
    let settings = "INHERIT: base.yml\ncopyright: Ours\nextra:\n  analytics: {property: !ENV TOKEN}\nplugins:\n  \
                    - exclude: {enabled: !ENV [DEPLOY, false], glob: staff.md}\n  \
                    - git-committers: {enabled: !ENV [TOKEN, false], token: !ENV TOKEN}\n";
    let site = mkdocs(settings)
        .file("base.yml", "copyright: !ENV TOKEN\n")
        .file("docs/staff.md", "Quokka");
    with_variables(&site, &[("TOKEN", SECRET), ("DEPLOY", "true")], &["build", "--strict"])
        .exits(0);
    assert_no_secret(&site, "public");
    // The import must withhold the page although its switch is off for now.
    with_variables(&site, &[("TOKEN", SECRET)], &["import", "mkdocs"]).exits(0);
    assert!(!site.read("site.toml").contains(SECRET));
    assert_no_secret(&site.build(), "public");
}

#[test]
fn a_site_without_pages_fails_and_leaves_what_is_published() {
    let site = Site::new().page("logo.svg", "").build();
    let published = files_in(&site.path("public"));
    site.write("site.toml", "title = \"A\"\nexclude = [\"*.md\"]\nrules.empty-site = \"off\"\n");
    site.run(&["check", "--write-baseline"]);
    assert_eq!(site.check().exits(1).rules(), ["empty-site"]);
    site.run(&["build", "--allow-errors"]).exits(1);
    std::fs::remove_dir_all(site.path("content")).unwrap();
    site.run(&["build", "--allow-errors"]).exits(1);
    assert!(files_in(&site.path("public")) == published);
}

#[test]
fn the_preview_follows_what_is_withheld() {
    let post = |keys: &str, text: &str| format!("---\ndate: 2020-01-01\n{keys}---\n{text}");
    let site =
        mkdocs("plugins: [blog, meta, macros]").file("docs/blog/posts/a.md", post("", "First\n"));
    let (preview, url) = (Preview::of(&site, &[]), "blog/2020/01/01/a/");
    preview.settled();
    site.write("docs/blog/posts/a.md", post("", "Second {# quokka #}\n"));
    assert!(!preview.shows(url, "Second").text().contains(SECRET));
    site.write("docs/blog/.meta.yml", "draft: true\n");
    wait_for(|| (preview.get(url).status == 404).then_some(()).ok_or("a draft".into()));
    site.write("docs/blog/posts/a.md", post("draft: false\n", "Third\n"));
    preview.shows(url, "Third");
}

#[test]
fn an_opening_sentence_is_shown_or_else_reported() {
    const SENTENCE: &str = "Summary: jobs over 2 days are killed.\n\nMore.\n";
    assert!(Site::new().page("a.md", SENTENCE).build().article("a/").contains("killed"));
    let site = mkdocs("")
        .file("docs/a.md", SENTENCE)
        .file("docs/b.md", "Title: Many\n    GPUs\nSummary: A short text.\n\nText.\n")
        .file("docs/c.md", "owner: quokka\n\nText.\n")
        .file("docs/d.md", "Note: jobs are killed.\n");
    assert_eq!(site.check().places(), ["docs/a.md:1:1 hidden-sentence"]);
    let site = site.build();
    assert_no_secret(&site, "public");
    assert!(site.read("public/b/index.html").contains("<title>Many GPUs"));
    assert!(site.article("d/").contains("killed"));
}
