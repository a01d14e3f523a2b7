//! Redirects from a file, from a heading, and over a page.

use super::outline::mkdocs;
use crate::support::{Site, files_in};

fn site(moves: &str) -> Site {
    mkdocs("plugins: [redirects: {map_file: moves.yml}]", "index conda new g/index")
        .file("moves.yml", moves)
}

/// The ids that the page at `url` sends elsewhere, with their links.
fn moved(site: &Site, url: &str) -> String {
    let page = site.read(&format!("public/{url}index.html"));
    let (_, rest) = page.split_once("data-moved=\"").expect("the page has moved headings");
    rest.split('"').next().unwrap().replace("&quot;", "")
}

#[test]
fn a_file_holds_redirects_and_its_faults_are_reported_there() {
    let site = site("old.md : new.md\nlost.md: nwe.md\nodd.md: [a]\n");
    assert_eq!(
        site.check().places(),
        ["moves.yml:2:10 broken-redirect", "moves.yml:3:1 invalid-value"]
    );
    site.write("moves.yml", "old.md: new.md\n");
    site.run(&["import", "mkdocs"]).exits(0);
    assert!(site.build().read("public/old/index.html").contains("url=../new/\""));
}

#[test]
fn a_heading_that_left_a_page_is_followed_from_that_page() {
    let site = site("index.md#conda: conda.md\nindex.md#grüße: old.md#x\nold.md#x: new.md#new\n");
    site.write("docs/a.md", "[Conda](index.md#conda)\n");
    assert_eq!(site.check().rules(), [""; 0]);
    let site = site.build();
    assert_eq!(moved(&site, ""), "[[conda,conda/],[grüße,new/#new]]");
    assert!(site.article("").contains(">index<"));
    assert!(files_in(&site.path("public")).iter().all(|(path, _)| !path.contains('#')));
}

#[test]
fn the_headings_of_a_moved_page_may_go_different_ways() {
    let site = site("a.md#x: conda.md#conda\na.md: new.md\nb.md#y: conda.md#conda\n").build();
    assert_eq!(moved(&site, "a/"), "[[x,../conda/#conda]]");
    assert!(site.read("public/a/index.html").contains("url=../new/\""));
    assert!(site.read("public/b/index.html").contains("url=../conda/\""));
}

#[test]
fn in_an_mkdocs_site_a_redirect_takes_the_place_of_a_page() {
    let site = site("conda.md: new.md\nolder.md: conda.md\n");
    site.write("docs/conda.md", "# Outdated\n\nZebra.\n");
    site.write("docs/index.md", "[Conda](conda.md)\n");
    site.run(&["build", "--strict"]).exits(0);
    assert_eq!(site.check().places(), ["moves.yml:1:11 broken-redirect"]);
    assert!(site.read("public/conda/index.html").contains("url=../new/\""));
    assert!(site.read("public/older/index.html").contains("url=../new/\""));
    assert!(!site.read("public/sitemap.xml").contains("conda"));
    let has_text = |(_, bytes): &(_, Vec<u8>)| String::from_utf8_lossy(bytes).contains("ebra");
    assert!(!files_in(&site.path("public")).iter().any(has_text));
}

#[test]
fn a_circle_replaces_no_page() {
    let site = site("g.md: g/index.md\nold.md: g/index.md\nconda.md: new.md\nnew.md: conda.md\n");
    assert_eq!(site.check().rules(), ["broken-redirect"; 3]);
    let site = site.build();
    assert!(["g/", "conda/", "new/"].iter().all(|url| site.article(url).contains("<h1")));
    assert!(site.read("public/old/index.html").contains("url=../g/\""));
}

#[test]
fn of_two_redirects_from_one_address_the_last_counts() {
    let site = |last: &str| {
        let maps = format!("{{old.md: a.md, old/index.md: {last}}}");
        mkdocs(&format!("plugins: [redirects: {{redirect_maps: {maps}}}]"), "index a b")
    };
    assert_eq!(site("a.md").check().places(), [""; 0]);
    assert_eq!(site("b.md").check().exits(0).rules(), ["broken-redirect"]);
    assert!(site("b.md").build().read("public/old/index.html").contains("url=../b/"));
}

#[test]
fn a_redirect_to_a_draft_waits_for_it() {
    let site =
        mkdocs("plugins: [blog, redirects: {redirect_maps: {old.md: blog/posts/a.md}}]", "index")
            .file("docs/blog/posts/a.md", "---\ndate: 2024-01-01\ndraft: true\n---\n# Stop\n");
    assert_eq!(site.check().findings()[0]["severity"], "note");
    site.run(&["build", "--strict"]).exits(0);
    assert!(!site.path("public/old").exists());
}

#[test]
fn a_file_at_the_old_address_stays_with_a_warning() {
    let site = mkdocs("plugins: [redirects: {redirect_maps: {old.md: index.md}}]", "index")
        .file("docs/old/index.html", "Own");
    assert_eq!(site.check().exits(0).rules(), ["duplicate-output"]);
    assert_eq!(site.build().read("public/old/index.html"), "Own");
}
