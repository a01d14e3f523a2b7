//! `SUMMARY.md`, and wildcards in `nav`.

use super::outline::{mkdocs, outline};

const PAGES: &str = "index a z jobs/index jobs/gpu jobs/mpi my_data/quota";

#[test]
fn a_list_of_links_wildcards_and_folders_is_the_navigation() {
    for (file, expected) in [
        ("No list.", "index, SUMMARY, a, z, Jobs(index, gpu, mpi), My data(quota)"),
        ("* [Last](z.md)\n* [`First` *one*](a.md \"Title\")", "Last, First one"),
        ("1. [Work](jobs/)\n2. *.md\n3. [A](a.md)", "Work(index, gpu, mpi), index, z, A"),
        (
            "- More\n    - [Z][z]\n    - jobs/*.md\n- */\n\n[z]: z.md",
            "More(Z, index, gpu, mpi), My data(quota)",
        ),
        ("- [Work](jobs/index.md)\n\t- [G](jobs/gpu.md)\n  - [A](a.md)", "Work(index, G), A"),
        ("- [Z](z.md)\n\nText\n\n- [A](a.md)\n<!-- - [Old](z.md)\n- [Older](z.md) -->", "A"),
        ("- [A](a.md)\n\n<!--nav-->\n\n- [Z](z.md)\n\nText\n\n- [A](a.md)", "Z"),
    ] {
        let file = format!("# SUMMARY\n\n{file}\n");
        let site = mkdocs("plugins: [literate-nav]", PAGES).file("docs/SUMMARY.md", &file);
        assert_eq!(outline(&site), expected, "{file}");
    }
}

#[test]
fn the_options_choose_the_file_its_indentation_and_the_index() {
    let plugin = "literate-nav: {nav_file: menu.md, tab_length: 2, implicit_index: true}";
    let site =
        mkdocs(&format!("plugins: [{plugin}]\nnav: [Work: jobs/, Rest: '*.md', z.md]"), PAGES);
    let site = site.file("docs/jobs/menu.md", "- Kinds\n  - [MPI](mpi.md)\n  - *.md\n");
    assert_eq!(outline(&site), "Work(index, Kinds(MPI, gpu)), Rest(index, a), z");
}

#[test]
fn faults_are_reported_at_their_line() {
    let site = mkdocs("plugins: [literate-nav]", PAGES)
        .file("docs/jobs/SUMMARY.md", "- [Up](../)\n- Only words\n- *.rst\n- [G](gpu.md)\n");
    assert_eq!(
        site.check().exits(1).places(),
        [
            "docs/jobs/SUMMARY.md:1:3 broken-nav-entry",
            "docs/jobs/SUMMARY.md:2:3 invalid-value",
            "docs/jobs/SUMMARY.md:3:3 broken-nav-entry",
        ]
    );
}

#[test]
fn a_link_to_a_folder_is_not_broken_in_the_list_itself() {
    let site = mkdocs("plugins: [literate-nav]", "index jobs/a jobs/index apps/b")
        .file("docs/SUMMARY.md", "- [Jobs](jobs/)\n- [Apps](apps/)\n");
    assert_eq!(site.check().places(), [""; 0]);
    let list = site.build().article("SUMMARY/");
    assert!(list.contains("\"../jobs/\"") && list.contains("\"../apps/b/\""), "{list}");
}
