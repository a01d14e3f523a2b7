//! Feeds: a blog's own, and those of the plugin `rss`.

use std::process::Command;

use serde_json::Value;

use crate::blog::{all, blog, build_and_import, mkdocs, post};
use crate::support::{Run, Site};

#[test]
fn a_blog_has_a_feed_with_whole_addresses_that_every_page_tells_of() {
    let text =
        "# Oak & Elm\n\n[Home](../../index.md) ![Rack](rack.svg)\n\n<!-- more -->\n\nUntil noon.";
    let site = blog("")
        .page("blog/.authors.yml", "authors: {ada: {name: Ada Oak}}\n")
        .page("blog/posts/rack.svg", "<svg/>")
        .page("blog/posts/a.md", post("date: 2024-03-05 08:00:00 +01:00\nauthors: [ada]", text))
        .page("blog/posts/b.md", post("date: 2023-01-01\npin: true\ncategories: [GPU]", "# Old"))
        .build();
    let feed = site.read("public/blog/feed.xml");
    assert_eq!(all("<title>(.*)</title>", &feed), ["Blog – Docs", "Oak &amp; Elm", "Old"]);
    let dates = ["Tue, 05 Mar 2024 08:00:00 +0100", "Sun, 01 Jan 2023 00:00:00 +0000"];
    assert_eq!(all("<pubDate>(.*)<", &feed), dates);
    assert_eq!(all("<lastBuildDate>(.*)<", &feed), dates[..1]);
    let top = "https://example.org/hpc/";
    assert_eq!(all("<guid>(.*)<", &feed)[0], format!("{top}blog/2024/03/05/oak--elm/"));
    assert_eq!(all("(?:href|src)=&quot;(.*?)&", &feed), [top, &format!("{top}blog/rack.svg")]);
    for part in ["Until noon.", "<dc:creator>Ada Oak<", "<category>GPU<"] {
        assert!(feed.contains(part), "{part} is not in {feed}");
    }
    let links = all(
        r#"rel="alternate" type="application/rss\+xml"[^>]* href="(.*)""#,
        &site.read("public/index.html"),
    );
    assert_eq!(links, ["blog/feed.xml"]);
}

#[test]
fn the_plugin_chooses_pages_dates_summaries_and_file_names() {
    let settings = "plugins:
  - blog
  - rss:
      match_path: (?!index|old/).*
      length: 3
      abstract_chars_count: 12
      use_git: false
      pretty_print: true
      categories: [tags]
      url_parameters: {utm_source: a b}
      feeds_filenames: {rss_created: new.xml}
      date_from_meta: {as_creation: made, as_update: date.updated, datetime_format: '%d.%m.%Y', default_time: '09:30'}
";
    let dates = "date: {created: 2020-01-01, updated: 2025-01-01}";
    let site = mkdocs(settings)
        .file("docs/a.md", post("made: 03.02.2024\ntags: [Y, X]", "# A\n\nOne & two *three* four"))
        .file("docs/b.md", post("made: 2024-02-02\ndescription: a < b", "# B\n\nText"))
        .file("docs/c.md", post("made: 2024-02-01", "# C\n\nStart\n\n<!-- more -->\n\nRest"))
        .file("docs/d.md", post("made: 2024-03-01\ndraft: true", "# D"))
        .file("docs/old/e.md", post("made: 2024-03-01", "# E"))
        .file("docs/blog/posts/f.md", post(dates, "# F"));
    let site = build_and_import(site);
    assert_eq!(all("<item>\n<title>(.*)<", &site.read("public/new.xml")), ["A", "B", "C"]);
    assert_eq!(
        all("<item>\n<title>(.*)<", &site.read("public/feed_rss_updated.xml")),
        ["F", "A", "B"]
    );
    assert!(!site.path("public/blog/feed.xml").exists());
    let json: Value = serde_json::from_str(&site.read("public/feed_json_created.json")).unwrap();
    let summaries = [0, 1, 2].map(|at| json["items"][at]["content_html"].as_str().unwrap());
    assert_eq!(summaries, ["One &amp;…", "a &lt; b", "<p>Start</p>"]);
    assert_eq!(json["items"][0]["url"], "https://example.org/a/?utm_source=a%20b");
    assert_eq!(json["items"][0]["tags"][0], "X");
    assert_eq!(json["items"][1]["date_published"], "2024-02-02T09:30:00+00:00");
}

#[test]
fn git_dates_the_pages_that_have_none_and_the_others_are_left_out_with_a_note() {
    let site = mkdocs("plugins: [rss]");
    let git = |day: &str, args: &str| {
        let mut git = Command::new("git");
        git.args(
            "-c user.name=Test -c user.email=test@example.org".split(' ').chain(args.split(' ')),
        );
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").current_dir(site.path(""));
        git.env("GIT_AUTHOR_DATE", format!("{day}T12:00:00Z"));
        Run::of(git).exits(0);
    };
    for day in ["2024-01-01", "2024-06-01"] {
        site.write("docs/index.md", format!("# Home\n\n{day}\n"));
        ["init", "add .", "commit --no-gpg-sign -m Edit"].iter().for_each(|args| git(day, args));
    }
    site.write("docs/new.md", "# New\n");
    let findings = site.check().findings();
    assert_eq!(findings.len(), 1);
    assert_eq!(findings[0]["message"], "for lack of a date, the feed leaves out `new.md`");
    let site = site.build();
    let days = |file| all(r"<pubDate>..., (\d\d ...)", &site.read(file));
    assert_eq!(days("public/feed_rss_created.xml"), ["01 Jan"]);
    assert_eq!(days("public/feed_rss_updated.xml"), ["01 Jun"]);
    assert!(!site.read("public/index.html").contains("Last changed"));
}

#[test]
fn a_feed_that_cannot_be_right_is_reported() {
    let without_host = Site::new().file("site.toml", "title = 'A'\n[[blog]]\n");
    assert_eq!(without_host.check().rules(), ["unsupported-setting"]);
    for keys in ["rss = '../out.xml'", "rss = 'index.html'", "rss = 'blog'", "pages = '('"] {
        let site =
            blog(&format!("[[feeds]]\n{keys}")).page("index.md", post("date: 2024-01-01", ""));
        assert_eq!(site.check().rules(), ["invalid-value"], "{keys}");
        assert!(!site.build().path("out.xml").exists());
    }
}
