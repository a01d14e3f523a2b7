//! Blogs. The addresses and texts are those that Material gives for the same input.

use regex::Regex;

use crate::preview::Preview;
use crate::support::{Site, files_in};
use crate::withhold::{SECRET, assert_no_secret};

const AUTHORS: &str = "authors:\n  ada: {name: Ada Oak, description: Operations, slug: oak}\n";

pub fn post(keys: &str, text: &str) -> String {
    format!("---\n{keys}\n---\n\n{text}\n")
}

/// A site whose one blog has these keys of `site.toml`.
pub fn blog(keys: &str) -> Site {
    let top = "title = 'Docs'\nbase_url = 'https://example.org/hpc/'\n";
    Site::new().file("site.toml", format!("{top}[[blog]]\n{keys}"))
}

pub fn mkdocs(settings: &str) -> Site {
    Site::empty()
        .file("mkdocs.yml", format!("site_name: A\nsite_url: https://example.org/\n{settings}"))
        .file("docs/index.md", "# Home\n")
}

/// Builds without a finding, and the same again from the imported settings.
#[track_caller]
pub fn build_and_import(site: Site) -> Site {
    assert_eq!(site.check().places(), [""; 0]);
    let site = site.build();
    site.run(&["import", "mkdocs"]).exits(0);
    site.run(&["build", "--strict", "--out", "again"]).exits(0);
    assert!(files_in(&site.path("public")) == files_in(&site.path("again")));
    site
}

/// What the first group holds at each match.
pub fn all(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn pages_in(site: &Site, folder: &str) -> Vec<String> {
    let files = files_in(&site.path(&format!("public/{folder}"))).into_iter();
    let mut pages: Vec<_> =
        files.filter_map(|(path, _)| Some(path.strip_suffix("index.html")?.to_owned())).collect();
    pages.sort();
    pages
}

/// The main part of the page at `url`.
fn main_of(site: &Site, url: &str) -> String {
    all(r"(?s)<main(.*)</main>", &site.read(&format!("public/{url}index.html"))).remove(0)
}

fn listed(site: &Site, url: &str) -> Vec<String> {
    all(r#"<h2 id="[^"]*"><a href="[^"]*">(.*?)</a>"#, &main_of(site, url))
}

#[test]
fn posts_get_dated_addresses_and_listings_without_an_index_page() {
    let site = mkdocs("plugins: [{blog: {blog_dir: news}}]")
        .file(
            "docs/news/posts/a.md",
            post("date: 2024-03-05\ncategories: [A & B]", "# Stop: `oak`"),
        )
        .file("docs/news/posts/b.md", post("date: {created: 2025-1-2T23:30:00-02:00}", "# Größe"))
        .file("docs/news/posts/old/c_d.md", post("date: 2023-01-01\npin: yes", "Text"))
        .file("docs/news/posts/e.md", post("date: 2024-01-01\nslug: Own\ntitle: E", "Text"))
        .file("docs/news/posts/f.md", post("date: 2024-01-01\ndraft: true", SECRET));
    let site = build_and_import(site);
    assert_no_secret(&site, "public");
    let posts = ["2023/01/01/c-d/", "2024/01/01/Own/", "2024/03/05/stop-oak/", "2025/01/02/größe/"];
    let listings = ["archive/2023/", "archive/2024/", "archive/2025/", "category/a--b/"];
    assert_eq!(pages_in(&site, "news"), [&[""][..], &posts, &listings].concat());
    assert_eq!(listed(&site, "news/"), ["C d", "Größe", "Stop: <code>oak</code>", "E"]);
    assert_eq!(listed(&site, "news/archive/2024/"), ["Stop: <code>oak</code>", "E"]);
    assert!(main_of(&site, "news/category/a--b/").contains("<h1>A &amp; B</h1>"));
    let page = main_of(&site, "news/2024/03/05/stop-oak/");
    assert!(page.contains(">March 5, 2024<") && page.contains("1 min read"), "{page}");
}

#[test]
fn each_instance_of_the_plugin_has_its_own_formats() {
    let settings = "plugins:
  - blog:
      post_url_format: '{categories}/{date}/{slug}'
      post_url_date_format: YYYY/MMM
      post_url_max_categories: 2
      post_date_format: \"EEE d.M.yy 'at' HH:mm\"
      post_slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: none}}
      post_slugify_separator: _
      archive_date_format: MMMM yyyy
      archive_url_date_format: yyyy/MM
      categories_url_format: 'on/{slug}'
      authors_profiles: true
  - blog: {blog_dir: stops, post_dir: src, post_url_format: '{file}', archive: false, draft: true}
";
    let keys = "date: 2024-12-30 08:05:00\ncategories: [A, B c, D]\nauthors: [ada]";
    let site = mkdocs(settings)
        .file("docs/blog/.authors.yml", AUTHORS)
        .file("docs/blog/posts/a.md", post(keys, "# New Year"))
        .file("docs/src/b.md", post("date: 2024-01-01\ndraft: true", "# Soon"));
    let site = build_and_import(site);
    let own = ["", "a/b-c/2025/Dec/New_Year/", "archive/2024/12/", "author/oak/"];
    assert_eq!(pages_in(&site, "blog"), [&own[..], &["on/a/", "on/b-c/", "on/d/"]].concat());
    let archive = main_of(&site, "blog/archive/2024/12/");
    assert!(archive.contains("December 2024") && archive.contains("Mon 30.12.24 at 08:05"));
    assert!(main_of(&site, "blog/a/b-c/2025/Dec/New_Year/").contains("author/oak/\">Ada Oak"));
    assert_eq!(pages_in(&site, "stops"), ["", "b/"]);
    assert!(main_of(&site, "stops/").contains(">Draft<"));
}

#[test]
fn dates_follow_the_language_of_the_site() {
    for (language, url, shown) in [
        ("de", "2025/Dezember", "30. Dezember 2024"),
        ("fi", "2025/joulukuu", "30. joulukuuta 2024"),
        ("en-GB", "2025/December", "30 December 2024"),
        ("xx", "2025/December", "December 30, 2024"),
    ] {
        let settings =
            format!("title = 'A'\nlanguage = '{language}'\n[[blog]]\nurl_date_format = 'Y/LLLL'");
        let site = Site::new().file("site.toml", settings);
        let site = site.page("blog/posts/a.md", post("date: 2024-12-30", "# A")).build();
        assert!(main_of(&site, &format!("blog/{url}/a/")).contains(shown), "{language}");
    }
}

#[test]
fn listings_have_further_pages_and_may_have_a_text_of_their_own() {
    let site = blog("per_page = 2\nrepeat_text = true\ncategories.per_page = 0")
        .page("blog/index.md", "# News\n\nSee [home](../index.md).\n")
        .page("blog/category/stops.md", "# Planned stops\n\nWe warn early.\n");
    for day in 1..=5 {
        let keys = format!("date: 2024-01-0{day}\ncategories: [Stops]");
        site.write(&format!("content/blog/posts/{day}.md"), post(&keys, &format!("# P{day}")));
    }
    let site = site.build();
    assert_eq!(listed(&site, "blog/"), ["P5", "P4"]);
    assert_eq!(listed(&site, "blog/page/3/"), ["P1"]);
    assert_eq!(listed(&site, "blog/archive/2024/page/2/"), ["P3", "P2"]);
    assert_eq!(listed(&site, "blog/category/stops/").len(), 5);
    assert!(main_of(&site, "blog/category/stops/").contains("We warn early."));
    let second = main_of(&site, "blog/page/2/");
    assert!(second.contains("<h1>News</h1>") && second.contains("href=\"../../../\">home"));
    assert!(second.contains("stops/\">Planned stops</a>"));
    let links = all(r#"md-pagination__link" href="([^"]*)""#, &second);
    assert_eq!(links, ["../../", "../../", "../3/", "../3/"]);
}

#[test]
fn an_excerpt_keeps_its_links_ids_and_tabs_apart_from_the_other_posts() {
    let text = "# Stop\n\n[Home](../../index.md) [on](#later) ![Rack](img/rack.svg)\n\
                <a href='../../../../../'>raw</a>\n\n## Plan\n\n=== \"A\"\n    One\n\n\
                !!! note\n    Open <!-- more --> unseen\n\n## Later\n";
    let site = blog("")
        .page("index.md", "[Stop](blog/posts/a.md#plan) ![Rack](blog/posts/img/rack.svg)\n")
        .page("blog/posts/img/rack.svg", "<svg/>")
        .page("blog/posts/a.md", post("date: 2024-01-01", text))
        .page("blog/posts/b.md", post("date: 2024-01-02", text));
    assert_eq!(site.check().places(), [""; 0]);
    let site = site.build();
    assert!(site.path("public/blog/img/rack.svg").exists());
    let address = r#"(?:href|src)="([^"]*)""#;
    assert_eq!(
        all(address, &site.article("")),
        ["blog/2024/01/01/stop/#plan", "blog/img/rack.svg"]
    );
    let listing = main_of(&site, "blog/");
    let (first, own) =
        (all(r"(?s)<article(.*?)</article>", &listing).remove(0), "2024/01/02/stop/");
    let later = format!("{own}#later");
    assert_eq!(all(address, &first), [own, "../", &later, "img/rack.svg", "../", own]);
    assert_eq!(first.matches("<div").count(), first.matches("</div>").count());
    assert!(!listing.contains("unseen"));
    assert_eq!(all(r#"<h3 id="([^"]*)""#, &listing), ["plan", "plan_1"]);
    assert_eq!(all(r#"<input[^>]* name="([^"]*)""#, &listing), ["__tabbed_1", "__tabbed_1_2"]);
    assert_eq!(all(r#"<input[^>]* id="([^"]*)""#, &listing), all(r#"for="([^"]*)""#, &listing));
}

#[test]
fn a_post_is_checked_and_searched_once() {
    let text = "# Stop\n\nThe wombat is [down](gone.md).";
    let site = blog("").page("blog/posts/a.md", post("date: 2024-01-01\ncategories: [A]", text));
    assert_eq!(site.check().places(), ["content/blog/posts/a.md:8:22 broken-link"]);
    let site = site.build();
    let index = files_in(&site.path("public/search")).into_iter().flat_map(|(_, bytes)| bytes);
    assert_eq!(String::from_utf8_lossy(&Vec::from_iter(index)).matches("The wombat is").count(), 1);
}

#[test]
fn comments_that_a_site_withholds_still_end_an_excerpt() {
    let text = format!("Shown <!-- {SECRET} -->\n\n<!-- more -->\n\nLater");
    let site = blog("[withhold]\nhtml_comments = true");
    let site = site.page("blog/posts/a.md", post("date: 2024-01-01", &text)).build();
    assert_no_secret(&site, "public");
    let listing = main_of(&site, "blog/");
    assert!(listing.contains("Continue reading") && !listing.contains("Later"));
}

#[test]
fn the_navigation_has_listings_beside_the_blog_and_no_posts() {
    let titles = |nav: &str| {
        let site = mkdocs(&format!("plugins: [blog]\n{nav}"))
            .file("docs/blog/index.md", "# News\n")
            .file("docs/blog/posts/a.md", post("date: 2024-01-01\ncategories: [GPU]", "# Stop"))
            .build();
        let page = site.read("public/blog/index.html");
        let known = ["News", "Posts", "Stop", "Archive", "2024", "Categories", "Category", "GPU"];
        let shown = all(r">([^<>]+)<", &all(r#"(?s)id="cd-nav"(.*?)</nav>"#, &page)[0]);
        let shown: Vec<String> = shown.into_iter().filter(|it| known.contains(&&**it)).collect();
        (shown.join(" "), page.contains("cd-listings"))
    };
    for nav in ["", "nav: [index.md, {Centre: [blog/index.md]}]"] {
        let (shown, has_own_links) = titles(nav);
        assert!(shown.starts_with("News Archive") && shown.contains("Categories"), "{shown}");
        assert!(
            !has_own_links && !["Posts", "Stop", "Category"].iter().any(|it| shown.contains(it))
        );
    }
    assert_eq!(titles("nav: [index.md, blog/index.md]"), ("News".to_owned(), true));
}

#[test]
fn a_post_shows_its_related_links_and_its_neighbours() {
    let links = "links:\n  - jobs.md#limits\n  - More:\n    - Portal: https://example.org/p";
    let site = blog("")
        .page("jobs.md", "# Jobs\n\n## Limits\n")
        .page("blog/posts/a.md", post("date: 2024-01-01\npin: true", "# A"))
        .page("blog/posts/b.md", post(&format!("date: 2024-01-02\nreadtime: 9\n{links}"), "# B"))
        .build();
    let page = main_of(&site, "blog/2024/01/02/b/");
    for part in ["/jobs/#limits\">Jobs: Limits<", "/p\">Portal<", "01/a/\" rel=\"prev\"", "9 min"] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
}

#[test]
fn a_faulty_post_is_reported_at_its_place() {
    for (settings, keys, expected) in [
        ("", "title: A", "1:1 invalid-post"),
        ("", "date: 2024-02-30", "2:7 invalid-post"),
        ("", "date: {updated: 2024-02-01}", "2:1 invalid-post"),
        ("", "date: 2024-02-01\nslug: ../../../../../up", "3:7 invalid-post"),
        ("", "date: 2024-02-01\nslug: .git/config", "3:7 invalid-post"),
        ("", "date: 2024-02-01\nauthors: [adda]", "3:1 invalid-post"),
        ("", "date: 2024-02-01\nlinks: [gone.md]", "3:9 invalid-post"),
        ("categories.allowed = ['GPU']", "date: 2024-02-01\ncategories: [CPU]", "3:1 invalid-post"),
        ("excerpt_required = true", "date: 2024-02-01", "2:1 invalid-post"),
    ] {
        let site = blog(settings).page("blog/.authors.yml", AUTHORS);
        let site = site.page("blog/posts/a.md", post(keys, "Text"));
        assert_eq!(
            site.check().places(),
            [format!("content/blog/posts/a.md:{expected}")],
            "{keys}"
        );
    }
}

#[test]
fn a_format_that_cannot_be_followed_is_reported() {
    for keys in
        ["url = '{title}'", "page_url = 'more'", "url_date_format = '%Y'", "url = '../../{slug}'"]
    {
        let places = blog(keys).check().exits(1).places();
        assert!(matches!(&places[..], [one] if one.starts_with("site.toml:4:")), "{places:?}");
    }
}

#[test]
fn names_from_posts_and_authors_stay_text() {
    let authors = "authors:\n  x: {name: <i>X, description: <i>, url: 'javascript:go()'}\n";
    let keys = "date: 2024-01-01\ntitle: <i>T\ncategories: ['{{ a }} <i'] \nauthors: [x]";
    let site = blog("").page("blog/.authors.yml", authors).page("blog/posts/a.md", post(keys, ""));
    site.run(&["build", "--allow-errors"]).exits(0);
    for url in ["blog/", "blog/2024/01/01/t/", "blog/category/-a--i/"] {
        let page = main_of(&site, url);
        assert!(page.contains("&lt;i&gt;X") && page.contains("{{ a }} &lt;i"), "{page}");
        assert!(!page.contains("<i>") && !page.contains("javascript:"), "{page}");
    }
}

#[test]
fn a_blog_does_not_hide_that_a_site_is_empty() {
    let site =
        Site::empty().file("site.toml", "title = 'A'\n[[blog]]\n").page("logo.svg", "<svg/>");
    assert!(site.run(&["build"]).exits(1).stderr.contains("empty-site"));
}

#[test]
fn the_preview_follows_a_post_into_its_listings_and_its_feed() {
    let site = blog("").page("blog/posts/a.md", post("date: 2024-01-01", "# A\n\nFirst"));
    let preview = Preview::of(&site, &[]);
    preview.shows("blog/", "First");
    site.write("content/blog/posts/a.md", post("date: 2024-01-01", "# A\n\nSecond"));
    preview.shows("blog/", "Second");
    preview.shows("blog/feed.xml", "Second");
    site.write("content/blog/posts/a.md", post("date: 2025-01-01", "# A\n\nThird"));
    preview.shows("blog/archive/2025/", "Third");
    assert_eq!(preview.get("blog/2024/01/01/a/").status, 404);
}

#[test]
fn a_slug_is_made_before_jinja_runs() {
    let site = mkdocs("extra: {name: Oak}\nplugins: [macros, blog]")
        .file("docs/blog/posts/a.md", post("date: 2024-01-01", "# {{ name }} is down"))
        .file("docs/blog/posts/b.md", post("date: 2024-01-02\ntitle: Up {{ name }}", "Text"))
        .file("docs/blog/posts/c.md", post("date: 2024-01-03", "{% set a = 1 %}\n# Later"))
        .build();
    assert_eq!(
        pages_in(&site, "blog/2024"),
        ["01/01/-name--is-down/", "01/02/up--name-/", "01/03/c/"]
    );
    assert_eq!(listed(&site, "blog/"), ["Later", "Up Oak", "Oak is down"]);
}

#[test]
fn a_post_that_waits_for_its_date_may_write_it_in_any_way() {
    let site = mkdocs("plugins: [{blog: {draft_if_future_date: true}}]")
        .file("docs/blog/posts/a.md", post("date: 2024-01-31 08:00:00 +01:00", "# A"))
        .file("docs/blog/posts/b.md", post("date: 2024-1-5 8:00:00", "# B"))
        .file("docs/blog/posts/c.md", post("date: 2999-01-31 08:00:00 -5", SECRET))
        .build();
    assert_eq!(listed(&site, "blog/"), ["A", "B"]);
    assert_no_secret(&site, "public");
}

#[test]
fn of_two_posts_with_one_address_an_mkdocs_site_keeps_the_last() {
    let site = mkdocs("plugins: [{blog: {post_url_format: '{slug}'}}]")
        .file("docs/blog/posts/a.md", post("date: 2024-01-01", "# Stop\n\nIn January"))
        .file("docs/blog/posts/b.md", post("date: 2024-02-01", "# Stop\n\nIn February"));
    assert_eq!(site.check().exits(0).places(), ["docs/blog/posts/b.md:1:1 duplicate-output"]);
    assert!(site.build().article("blog/stop/").contains("In February"));
}

#[test]
fn a_meta_file_without_keys_publishes_no_post() {
    let site = mkdocs("plugins: [meta, blog]")
        .file("docs/blog/posts/.meta.yml", "draft:true\n")
        .file("docs/blog/posts/a.md", post("date: 2024-01-01", SECRET));
    assert!(site.check().exits(1).rules().contains(&"maybe-withheld".to_owned()));
    site.run(&["build", "--allow-errors"]).exits(0);
    assert_no_secret(&site, "public");
}

#[test]
fn an_unknown_key_of_an_author_gets_a_note() {
    let site =
        mkdocs("plugins: [blog]").file("docs/blog/.authors.yml", "authors:\n  a:\n    nmae: A\n");
    assert_eq!(site.check().places(), ["docs/blog/.authors.yml:3:11 unsupported-setting"]);
}
