//! What MkDocs itself does with folders, sections, and files that compete for an address.

use super::outline::{mkdocs, outline};
use crate::support::{BIRCH, Site};

const INDEXES: &str = "theme: {features: [navigation.indexes]}";

#[test]
fn folders_go_by_name_and_weights_do_not_count() {
    let site = mkdocs("", "index m a/y a-b/x").file("docs/z.md", "---\nweight: 1\n---\n# z\n");
    assert_eq!(outline(&site), "index, m, z, A(y), A b(x)");
}

#[test]
fn a_folder_has_its_own_name_and_not_the_title_of_its_index() {
    let site = mkdocs(INDEXES, "index disk_space/index disk_space/quota");
    assert_eq!(outline(&site), "index, Disk space+(quota)");
}

#[test]
fn not_in_nav_keeps_published_pages_out_of_the_folders() {
    let site = mkdocs("not_in_nav: |\n  /legal/\n  *-old.md", "index a a-old legal/terms");
    assert_eq!(outline(&site), "index, a");
    assert!(site.article("legal/terms/").contains("terms"));
}

#[test]
fn the_title_in_nav_heads_a_page_that_has_no_heading() {
    let site = mkdocs("nav: [index.md, From nav: b.md]", "index");
    let site = site.file("docs/b.md", "---\ntitle: From front matter\n---\nText.\n").build();
    assert!(site.article("b/").contains("<h1>From nav</h1>"));
    assert!(site.read("public/b/index.html").contains("<title>From front matter"));
}

#[test]
fn a_section_does_not_take_the_index_page_of_one_within_it() {
    let nav = "nav: [index.md, Training: [courses.md, Open day: [day/index.md]]]";
    let site = mkdocs(&format!("{INDEXES}\n{nav}"), "index courses day/index");
    assert_eq!(outline(&site), "index, Training(courses, Open day)");
}

#[test]
fn a_page_that_is_listed_twice_keeps_its_first_title() {
    let nav = "nav: [One: a.md, S: [s/index.md, Intro: s/index.md, Two: a.md]]";
    assert_eq!(outline(&mkdocs(&format!("{INDEXES}\n{nav}"), "a s/index")), "One, S+(One)");
}

#[test]
fn section_index_takes_only_a_first_page_without_a_title() {
    let nav = "nav: [S: [Overview: s/index.md, s/a.md], T: [t.md, u.md]]";
    let site = mkdocs(&format!("plugins: [section-index]\n{nav}"), "s/index s/a t u");
    assert_eq!(outline(&site), "S(Overview, a), T+(u)");
}

#[test]
fn an_index_page_takes_the_address_of_a_page_named_like_its_folder() {
    let site = mkdocs("", "index g g-h g/a g/index").file("docs/z.md", "[Flat](g.md) [a](g/a.md)");
    let findings = site.check().exits(0).findings();
    assert_eq!((findings.len(), &findings[0]["rule"]), (1, &"duplicate-output".into()));
    assert_eq!(outline(&site), "index, g-h, Z, G(index, a)");
    assert!(site.article("g/").contains("index") && site.article("z/").contains("\"../g/a/\""));
}

#[test]
fn two_names_for_one_file_are_no_fault() {
    let site = mkdocs("", "index g g/a");
    std::os::unix::fs::symlink("../g.md", site.path("docs/g/index.md")).unwrap();
    assert_eq!(site.check().rules(), [""; 0]);
    assert!(site.build().article("g/").contains(">g<"));
}

#[test]
fn a_file_named_like_a_leftover_is_published_only_if_a_page_refers_to_it() {
    let settings = "exclude_docs: private.tmp\nextra: {clusterdoc: {publish: [files/]}}";
    let links = "[a](input.orig) [b](job.tmp) [c](private.tmp) [d](old.bak/a.txt)";
    let site = mkdocs(settings, "").file("docs/index.md", links);
    let (wanted, unwanted) = (
        ["input.orig", "job.tmp"],
        ["index.md.orig", "files/a.bak", "a.rej", "private.tmp", "old.bak/a.txt"],
    );
    wanted.iter().chain(&unwanted).for_each(|name| site.write(&format!("docs/{name}"), "text\n"));
    assert_eq!(site.check().rules(), ["broken-link"; 2]);
    let site = site.build();
    let is_published = |name: &&str| site.path(&format!("public/{name}")).exists();
    assert!(wanted.iter().all(is_published) && !unwanted.iter().any(is_published));
}

#[test]
fn another_programs_cluster_toml_is_a_download() {
    let site = mkdocs("", "").file("docs/index.md", "[Settings](dask/cluster.toml)");
    let site = site.file("docs/dask/cluster.toml", "name = \"mine\"\nworkers = 4\nthreads = 2\n");
    assert_eq!(site.check().rules(), [""; 0]);
    let site = site.build();
    assert!(site.read("public/dask/cluster.toml").contains("workers"));
    for faulty in ["nmae = \"Birch\"\n", "workers = \n", &format!("workers = 4\n{BIRCH}")] {
        site.write("docs/dask/cluster.toml", faulty);
        site.run(&["build", "--allow-errors"]);
        site.check().exits(1);
        assert!(!site.path("public/dask/cluster.toml").exists(), "{faulty}");
    }
}

#[test]
fn a_link_with_the_sites_own_address_is_checked() {
    let links = ["hpc/a/", "hpc/a/#a", "hpc", "other/", "hpcx/", "hpc/removed/", "hpc/a/#gone"];
    let page = links.map(|path| format!("[x](https://docs.example.org/{path})\n")).concat();
    let site = mkdocs("site_url: https://docs.example.org/hpc/", "a").file("docs/index.md", page);
    assert_eq!(
        site.check().places(),
        ["docs/index.md:6:5 broken-link", "docs/index.md:7:5 broken-fragment"]
    );
    assert!(site.build().article("").contains("href=\"https://docs.example.org/hpc/a/\""));
}

#[test]
fn the_frozen_settings_still_arrange_a_site() {
    let site = Site::copy_of("tests/fixtures/format-1/site/arranged");
    assert_eq!(outline(&site), "Home, Running jobs");
    assert!(site.read("public/jobs/gpu/index.html").contains("About jobs."));
    assert!(site.read("public/old/index.html").contains("../jobs/gpu/"));
}

#[test]
fn a_title_shows_what_its_html_showed() {
    let nav = "nav: ['<b>Jobs</b> &amp; queues': ['A<br>&eacute;': a.md, 'Use <name>': b.md]]";
    assert_eq!(outline(&mkdocs(nav, "a b")), "Jobs &amp; queues(A é, Use &lt;name&gt;)");
}

#[test]
fn the_address_of_a_folders_page_is_a_link() {
    let site =
        mkdocs("nav: [index.md, Jobs: jobs/, Apps: apps/]", "index jobs/index jobs/a apps/b");
    assert_eq!(outline(&site), "index, Jobs, Apps(b)");
}

#[test]
fn a_heading_names_an_entry_only_if_nothing_comes_before_it() {
    let site = mkdocs("", "index").file("docs/gpu_jobs.md", "<!-- To do -->\n\n# Using GPUs\n");
    let site = site.file("docs/tools/index.md", "Text.\n").file("docs/tools/a.md", "# A\n");
    assert_eq!(outline(&site), "index, Gpu jobs, Tools(Index, A)");
    assert!(site.read("public/gpu_jobs/index.html").contains("<title>Using GPUs"));
}
