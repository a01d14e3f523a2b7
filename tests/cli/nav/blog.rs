//! A blog in each kind of navigation. The outlines are those that Material gives.

use super::outline::{mkdocs, outline};
use crate::blog::post;
use crate::support::Site;

const BLOG: &str = "{blog: {blog_dir: news}}";
const LISTINGS: &str = "Archive(2024), Categories(GPU)";

fn site(settings: &str) -> Site {
    mkdocs(settings, "index z")
        .file("docs/news/index.md", "# Latest\n")
        .file("docs/news/posts/a.md", post("date: 2024-01-01\ncategories: [GPU]", "# Stop"))
}

#[test]
fn listings_follow_the_blogs_own_page_in_its_section() {
    for plugin in ["search", "awesome-nav", "awesome-pages"] {
        let plugins = format!("plugins: [{plugin}, {BLOG}]");
        assert_eq!(outline(&site(&plugins)), format!("index, z, News(Latest, {LISTINGS})"));
        let theme = "theme: {name: material, features: [navigation.indexes]}";
        let with_indexes = site(&format!("{theme}\n{plugins}"));
        assert_eq!(outline(&with_indexes), format!("index, z, News+({LISTINGS})"));
    }
}

#[test]
fn a_blog_without_a_page_has_the_title_of_its_folder() {
    for plugin in ["search", "awesome-nav"] {
        let site = site(&format!("plugins: [{plugin}, {BLOG}]"));
        std::fs::remove_file(site.path("docs/news/index.md")).unwrap();
        assert_eq!(outline(&site), format!("index, z, News(Blog, {LISTINGS})"));
    }
}

#[test]
fn a_folders_file_may_name_the_blogs_page_anywhere() {
    let with = |file: &str| {
        outline(&site(&format!("plugins: [{BLOG}, awesome-nav]")).file("docs/.nav.yml", file))
    };
    let inside = with("nav: [{About: [{Updates: news/index.md}, z.md]}]");
    assert_eq!(inside, format!("About(Latest, z, {LISTINGS})"));
    assert_eq!(with("nav: [news/index.md, news/posts/a.md]"), "Latest, Stop");
    assert_eq!(with("flatten_single_child_sections: true"), "index, Latest, z");
}

#[test]
fn a_literate_list_may_have_the_posts() {
    let list = "- News\n    - [Updates](news/index.md)\n    - news/posts/*.md\n";
    let site = site(&format!("plugins: [{BLOG}, literate-nav]")).file("docs/SUMMARY.md", list);
    assert_eq!(outline(&site), format!("News(Latest, Stop, {LISTINGS})"));
}

#[test]
fn the_sections_are_named_in_the_language_of_the_theme() {
    let plugins = "plugins: [{blog: {blog_dir: news, categories_name: Themen}}]";
    let site = site(&format!("theme: {{name: material, language: de}}\n{plugins}"));
    assert_eq!(outline(&site), "index, z, News(Latest, Archiv(2024), Themen(GPU))");
}
