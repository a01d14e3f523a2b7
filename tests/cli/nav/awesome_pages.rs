//! `.pages`, and `...` in `nav`.

use super::outline::{mkdocs, outline};

const PAGES: &str = "index B a n2 n10 jobs/index jobs/gpu jobs/mpi my_data/quota";

#[test]
fn entries_rests_and_options_arrange_a_folder() {
    let (jobs, data) = ("Jobs(index, gpu, mpi)", "My data(quota)");
    for (file, expected) in [
        ("", format!("index, B, a, n10, n2, {jobs}, {data}")),
        (
            "nav: [Work: jobs, More: [a.md, X: 'https://example.org']]",
            "Work(index, gpu, mpi), More(a, X)".into(),
        ),
        (
            "nav: [a.md, ..., '... | n*.md', '... | regex=^(?!.*md)']",
            format!("a, index, B, n10, n2, {jobs}, {data}"),
        ),
        ("arrange: [my_data, n2.md]", format!("{data}, n2, index, B, a, n10, {jobs}")),
        ("order: desc", format!("n2, n10, {data}, {jobs}, index, a, B")),
        ("sort_type: natural\nignore_case: true", format!("a, B, index, {jobs}, {data}, n2, n10")),
        ("order_by: title", format!("B, {jobs}, {data}, a, index, n10, n2")),
    ] {
        let site = mkdocs("plugins: [awesome-pages]", PAGES).file("docs/.pages", file);
        assert_eq!(outline(&site), expected, "{file}");
        assert_eq!(site.check().rules(), [""; 0], "{file}");
    }
}

#[test]
fn a_folders_file_names_hides_or_collapses_it() {
    let settings = "plugins: [awesome-pages: {filename: .order, collapse_single_pages: true}]";
    let site = mkdocs(settings, "index old/o one/only kept/k sys/a sys/z")
        .file("docs/old/.order", "hide: yes")
        .file("docs/kept/.order", "collapse: false")
        .file("docs/sys/.order", "title: Our systems\nnav: [z.md, ...]");
    assert_eq!(outline(&site), "index, Kept(k), only, Our systems(z, a)");
    assert!(site.article("old/o/").contains(">o<"));
}

#[test]
fn rest_entries_in_nav_match_whole_paths() {
    let nav = "nav: [index.md, ..., Flat: ['... | flat | jobs/*'], G: jobs/gpu.md]";
    let site = mkdocs(&format!("plugins: [awesome-pages]\n{nav}"), PAGES);
    let site = site.file("docs/my_data/.pages", "title: Data");
    assert_eq!(outline(&site), "index, B, a, n10, n2, Data(quota), Flat(index, mpi), G");
}

#[test]
fn faults_are_reported_at_their_line() {
    let file = "nav:\n  - gone.md\n  - ...\n  - ...\n  - '... | regex=('\norder: down\n";
    let site = mkdocs("plugins: [awesome-pages]", PAGES).file("docs/jobs/.pages", file);
    assert_eq!(
        site.check().exits(1).places(),
        [
            "docs/jobs/.pages:2:5 broken-nav-entry",
            "docs/jobs/.pages:4:5 invalid-value",
            "docs/jobs/.pages:5:5 invalid-value",
            "docs/jobs/.pages:6:8 invalid-value",
        ]
    );
}

#[test]
fn a_rest_entry_with_a_pattern_takes_no_link() {
    let site = mkdocs("plugins: [awesome-pages]\nnav: [Desk: 'https://example.org/', b.md]", "b")
        .file("docs/.pages", "nav: ['... | regex=^(?!a)']");
    assert_eq!(outline(&site), "b");
}
