//! The files of the search index. `tests/browser/search.test.js` searches them.

use crate::support::{BIRCH, Site, files_in};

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
