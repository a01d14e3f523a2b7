//! `.nav.yml`.

use super::outline::{mkdocs, outline};
use crate::preview::Preview;
use crate::support::{BIRCH, Site};

const PAGES: &str = "index B a n2 n10 jobs/index jobs/gpu jobs/mpi my_data/quota";

fn site(top: &str) -> Site {
    mkdocs("plugins: [awesome-nav]", PAGES).file("docs/.nav.yml", top)
}

#[test]
fn entries_patterns_and_options_arrange_the_folders() {
    let (jobs, data) = ("Jobs(index, gpu, mpi)", "My data(quota)");
    for (file, expected) in [
        ("", format!("index, a, B, n2, n10, {jobs}, {data}")),
        ("nav: [n2.md, Start: index.md]", "n2, Start".to_owned()),
        ("nav: ['*.md', a.md]", "B, index, n2, n10, a".to_owned()),
        ("nav: ['*/', G: jobs/gpu.md]", format!("Jobs(index, mpi), {data}, G")),
        (
            "nav: [More: [Work: jobs, X: 'https://example.org']]",
            "More(Work(index, gpu, mpi), X)".into(),
        ),
        ("nav: ['**/@(gpu|quota).md', '!(n*|i*).md']", "gpu, quota, a, B".to_owned()),
        (
            "nav: [n10.md]\nappend_unmatched: yes\nignore: ['*/', '/[aB].md']",
            "n10, index, n2".into(),
        ),
        ("nav: [{glob: '*.md', sort: {type: alphabetical}}]", "B, a, index, n10, n2".to_owned()),
        (
            "nav: [{glob: '[jn]*', sort: {direction: desc, sections: first}}]",
            "Jobs(index, mpi, gpu), n10, n2".into(),
        ),
        ("nav: [my_data]\npreserve_directory_names: true", "my_data(quota)".to_owned()),
        ("nav: [my_data]\nflatten_single_child_sections: true", "quota".to_owned()),
    ] {
        let site = site(file);
        assert_eq!(outline(&site), expected, "{file}");
        assert_eq!(site.check().rules(), [""; 0], "{file}");
    }
}

#[test]
fn a_folders_file_names_it_or_hides_it_and_inherits_the_options() {
    let site = site("nav: ['*/']\nuse_index_title: true\nignore: mpi.md\nsort: {by: title}")
        .file("docs/jobs/index.md", "---\ntitle: Work\n---\n")
        .file("docs/jobs/.nav.yml", "ignore: [$inherit, index.md]\n")
        .file("docs/my_data/.nav.yml", "\u{feff}title: Zones\r\n");
    assert_eq!(outline(&site), "Work(gpu), Zones(quota)");
    site.write("docs/my_data/.nav.yml", "hide: true\n");
    assert_eq!(outline(&site), "Work(gpu)");
    assert!(site.article("my_data/quota/").contains("quota"));
}

#[test]
fn faults_are_reported_at_their_line_and_the_rest_still_counts() {
    let file = "nav:\n  - a.md\n  - jbos/gpu.md\n  - '*.rst'\n  - X: 'javascript:go()'\n  - .\n\
                sort: {by: size}\norder: desc\n";
    let site = site(file).file("docs/jobs/.nav.yml", "title: [\n");
    let mut places = site.check().places();
    places.retain(|place| !place.contains(":5:"));
    assert_eq!(
        places,
        [
            "docs/.nav.yml:3:5 broken-nav-entry",
            "docs/.nav.yml:4:5 broken-nav-entry",
            "docs/.nav.yml:6:5 broken-nav-entry",
            "docs/.nav.yml:7:12 invalid-value",
            "docs/.nav.yml:8:8 unsupported-setting",
            "docs/jobs/.nav.yml:1:8 invalid-syntax",
        ]
    );
    site.run(&["build", "--allow-errors"]);
    assert!(!site.read("public/index.html").contains("javascript:"));
}

#[test]
fn the_plugin_replaces_nav_but_our_own_nav_stands_for_the_top_file() {
    let site = mkdocs("plugins: [awesome-nav: {filename: .order}]\nnav: [a.md]", "a b");
    let site = site.file("docs/.order", "nav: [b.md, a.md]");
    assert_eq!(site.check().places(), ["mkdocs.yml:3:1 unsupported-setting"]);
    assert_eq!(outline(&site), "b, a");
    let settings =
        "title = 'Docs'\ncontent = 'docs'\nnav = ['*', 'a.md']\n[navigation.awesome_nav]\n";
    assert_eq!(outline(&site.file("site.toml", settings)), "b, a");
}

#[test]
fn a_withheld_page_leaves_no_trace_and_an_ignored_one_needs_to_be_named() {
    let site = mkdocs(
        "plugins: [awesome-nav]\nextra: {clusterdoc: {withhold: {drafts: [.]}}}",
        "a made notes",
    )
    .file("docs/soon.md", "---\ndraft: true\n---\n# Soon\n")
    .file(".gitignore", "made.md\nnotes.md\n")
    .file("docs/.nav.yml", "nav: [Secret: soon.md, soon.md, made.md, '*']");
    assert_eq!(outline(&site), "made, a");
    assert_eq!(site.check().rules(), ["left-out"]);
}

#[test]
fn generated_pages_are_added_unless_their_folder_is_hidden() {
    let site = site("nav: [a.md]").file("docs/birch/cluster.toml", BIRCH);
    assert!(outline(&site).starts_with("a, Birch+("));
    site.write("docs/birch/.nav.yml", "hide: true");
    assert_eq!(outline(&site), "a");
}

#[test]
fn folders_that_multiply_each_other_reach_a_limit() {
    let site = mkdocs("plugins: [awesome-nav]", &format!("{}a", "d/".repeat(30)));
    (0..30).for_each(|depth| {
        site.write(&format!("docs/{}.nav.yml", "d/".repeat(depth)), "nav: [d, d]")
    });
    assert_eq!(site.check().rules(), ["limit-exceeded"]);
}

#[test]
fn the_preview_follows_a_file_that_appears_changes_or_goes() {
    let site =
        mkdocs("plugins: [awesome-nav, meta, redirects: {map_file: moves.yml}]", "index jobs/a");
    let preview = Preview::of(&site, &[]);
    preview.settled();
    for title in ["First title", "Second title"] {
        site.write("docs/jobs/.nav.yml", format!("title: {title}\n"));
        preview.shows("", title);
        site.write("docs/jobs/.meta.yml", format!("description: About {title}\n"));
        preview.shows("jobs/a/", &format!("About {title}"));
    }
    std::fs::remove_file(site.path("docs/jobs/.nav.yml")).unwrap();
    preview.shows("", ">Jobs<");
    site.write("moves.yml", "index.md#old: jobs/a.md\n");
    preview.shows("", "data-moved");
}

#[test]
fn a_link_to_a_page_of_another_folder_leaves_it_its_place_and_title() {
    let site = mkdocs("plugins: [awesome-nav]", "a/own b/x b/y")
        .file("docs/a/.nav.yml", "nav: [own.md, Shared: ../b/x.md]");
    assert_eq!(outline(&site), "A(own, Shared), B(x, y)");
}

#[test]
fn a_path_from_the_top_names_its_page_in_any_folder() {
    let site = mkdocs("plugins: [awesome-nav]", "a/own b/x b/y")
        .file("docs/a/.nav.yml", "nav: [own.md, Shared: b/x.md]");
    assert_eq!(outline(&site), "A(own, Shared), B(Shared, y)");
}
