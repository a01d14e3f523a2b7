//! The files of the search index. `tests/browser/search.test.js` searches them.

use crate::support::{BIRCH, Site, files_in, repository};

fn index_files(site: &Site) -> Vec<(String, Vec<u8>)> {
    let mut files = files_in(&site.path("public/search"));
    files.retain(|(path, _)| path != "index.html");
    files
}

/// All of the index as one text, in lower case.
fn index_text(site: &Site) -> String {
    let bytes = index_files(site).into_iter().flat_map(|(_, bytes)| bytes).collect();
    String::from_utf8(bytes).unwrap().to_lowercase()
}

/// A site of many pages whose words differ.
fn large_site() -> Site {
    (0..40).fold(Site::new(), |site, page| {
        let words: Vec<_> = (0..900).map(|n| format!("w{}", (n * 7 + page * 131) % 4000)).collect();
        site.page(&format!("p{page:02}.md"), format!("# Page {page}\n\n{}\n", words.join(" ")))
    })
}

#[test]
fn hidden_entries_and_withheld_hosts_stay_out_of_the_index() {
    let spec = BIRCH.replace("format = 1", "format = 1\nhide_hosts = true")
        + "\n[partitions.staffonly]\nhidden = true\nnodes = [\"standard\"]\n";
    let generated = Site::new().page("birch/cluster.toml", &spec);
    let written = Site::new().page("birch/cluster.toml", &spec).page("birch/index.md", "# Birch\n");
    for site in [generated, written] {
        let index = index_text(&site.build());
        assert!(index.contains("debug"));
        assert!(!index.contains("staffonly") && !index.contains("n[001"), "{index}");
    }
}

#[test]
fn pages_sections_and_blocks_can_be_excluded() {
    let page = "# A\n\nkeptword\n\nblockword\n{ data-search-exclude }\n\n\
        ## Old { data-search-exclude }\n\nsectionword\n\n## New\n\nlaterword\n";
    let site = Site::new()
        .page("a.md", page)
        .page("b.md", "---\nsearch:\n  exclude: true\n---\n# B\n\npageword\n")
        .build();
    let index = index_text(&site);
    assert!(index.contains("keptword") && index.contains("laterword"));
    for word in ["blockword", "sectionword", "pageword"] {
        assert!(!index.contains(word), "{word}");
    }
}

#[test]
fn a_removed_page_leaves_the_index() {
    let site = Site::new().page("old.md", "# Old\n\nvanishing\n").build();
    assert!(index_text(&site).contains("vanishing"));
    std::fs::remove_file(site.path("content/old.md")).unwrap();
    assert!(!index_text(&site.build()).contains("vanishing"));
}

#[test]
fn an_edit_changes_few_files_of_the_index() {
    let site = large_site().build();
    let before = index_files(&site);
    let edited = site.read("content/p03.md") + "\nAn afterthought.\n";
    let after = index_files(&site.page("p03.md", edited).build());
    let changed: Vec<_> = after.iter().filter(|f| !before.contains(f)).map(|f| &f.0).collect();
    assert!(before.len() > 50 && (1..=6).contains(&changed.len()), "{changed:?}");
}

#[test]
fn the_index_is_the_same_for_any_number_of_threads() {
    let site = large_site();
    let with_threads = |count| {
        let mut command = site.command(&["build"]);
        assert!(command.env("RAYON_NUM_THREADS", count).output().unwrap().status.success());
        index_files(&site)
    };
    assert!(with_threads("1") == with_threads("5"));
}

#[test]
fn exclusion_is_read_as_material_reads_it() {
    let page = "# A\n\n[linkword](b.md){ data-search-exclude } *stressword*{ data-search-exclude }\n\n\
        - itemword\n  { data-search-exclude }\n- keptword\n\n\
        <div data-search-exclude markdown>\n## Inner\n\ndivword\n</div>\n";
    let with = |exclude, word| format!("---\nsearch:\n  exclude: {exclude}\n---\n# B\n\n{word}\n");
    let site = Site::new()
        .page("a.md", page)
        .page("b.md", with("yes", "yesword"))
        .page("c.md", with("1", "oneword"))
        .page("d.md", with("no", "noword"))
        .page("e.md", with("false", "falseword"))
        .build();
    let index = index_text(&site);
    let words = ["link", "stress", "item", "kept", "div", "yes", "one", "no", "false"];
    let found: Vec<_> =
        words.into_iter().filter(|it| index.contains(&format!("{it}word"))).collect();
    assert_eq!(found, ["kept", "no", "false"]);
}

#[test]
fn a_heading_in_a_tab_or_collapsible_heads_nothing_after_it() {
    let page = "# A\n\n## Outer\n\n=== \"One\"\n\n    ### Inner\n\n    first\n\n=== \"Two\"\n\n    second\n\n\
        ??? note \"More\"\n\n    ### Folded\n\n    third\n\nfourth\n";
    let index = index_text(&Site::new().page("a.md", page).build());
    let passages = "inner\tinner\tfirst\nouter\touter\tsecond more\n\
        folded\tfolded\tthird\nouter\touter\tfourth\n";
    assert!(index.contains(passages), "{index}");
}

#[test]
fn a_heading_in_a_collapsible_neither_extends_an_exclusion_nor_ends_one() {
    let page = "# A\n\n??? note\n\n    ## In { data-search-exclude }\n\n    oneword\n\ntwoword\n\n\
        ## Old { data-search-exclude }\n\n??? note\n\n    ## Folded\n\n    threeword\n\nfourword\n\n\
        ## New\n\nfiveword\n";
    let index = index_text(&Site::new().page("a.md", page).build());
    let words = ["one", "two", "three", "four", "five"];
    let found: Vec<_> =
        words.into_iter().filter(|it| index.contains(&format!("{it}word"))).collect();
    assert_eq!(found, ["two", "five"]);
}

fn mkdocs_site(options: &str) -> Site {
    Site::empty()
        .file("mkdocs.yml", format!("site_name: A\nplugins:\n  - search:\n{options}"))
        .file("docs/index.md", "# Home\n")
}

#[test]
fn search_can_be_turned_off() {
    let has_search = |site: &Site, out: &str| {
        let has_box = site.read(&format!("{out}/index.html")).contains("role=\"search\"");
        (has_box, site.path(&format!("{out}/search")).exists())
    };
    assert_eq!(has_search(&mkdocs_site("      enabled: true\n").build(), "public"), (true, true));
    let site = mkdocs_site("      enabled: false\n").build();
    assert_eq!(has_search(&site, "public"), (false, false));
    assert!(!site.read("public/404.html").contains("search/"));
    site.run(&["import", "mkdocs"]).exits(0);
    site.run(&["build", "--out", "again"]).exits(0);
    assert_eq!(has_search(&site, "again"), (false, false));
}

#[test]
fn each_option_of_the_plugin_that_has_no_effect_gets_a_note() {
    let met = "      lang: en\n      indexing: full\n      prebuild_index: true\n";
    assert!(mkdocs_site(met).check().exits(0).findings().is_empty());
    let unmet = "      lang: [en, fi]\n      indexing: titles\n      separator: '[ ]'\n      \
        pipeline: []\n      min_search_length: 2\n";
    let findings = mkdocs_site(unmet).check().exits(0).findings();
    let lines: Vec<_> = findings.iter().map(|finding| finding["line"].clone()).collect();
    assert_eq!(lines, [4, 5, 6, 7, 8]);
    assert!(findings.iter().all(|finding| finding["severity"] == "note"));
}

#[test]
fn readers_get_the_script_without_its_comments_and_with_its_lines_in_place() {
    let path = "assets/clusterdoc/js/search/engine.js";
    let source = std::fs::read_to_string(repository(path)).unwrap();
    let published = Site::new().build().read(&format!("public/{path}"));
    let is_comment = |line: &str| ["//", "/*", "*"].iter().any(|it| line.trim().starts_with(it));
    let expected = source.lines().map(|line| if is_comment(line) { "" } else { line });
    assert!(published.len() < source.len());
    assert_eq!(published.lines().collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}
