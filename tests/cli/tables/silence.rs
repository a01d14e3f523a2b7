//! A figure that is counted as checked is reported when it changes, and every other is counted as skipped.

use super::layouts::wren;
use super::table;
use crate::support::Site;
use crate::support::version;

/// The table cells that the summary counts as checked and as skipped.
fn counts(site: &Site) -> (usize, usize) {
    let summary = site.run(&["check"]).stderr;
    let (before, after) = summary.split_once(" table cell").unwrap();
    let skipped = after.split_once('(').unwrap().1.split(' ').next().unwrap();
    (before.rsplit(' ').next().unwrap().parse().unwrap(), skipped.parse().unwrap())
}

/// The notes of `--skipped` in one file, each with its line and its help.
fn notes(site: &Site, file: &str) -> Vec<String> {
    let notes = site.run(&["check", "--skipped", "--format", "json"]).findings().into_iter();
    let own = notes.filter(|it| it["rule"] == "skipped" && it["file"] == file);
    own.map(|it| {
        format!(
            "{}: {}; {}",
            it["line"],
            it["message"].as_str().unwrap(),
            it["help"].as_str().unwrap()
        )
    })
    .collect()
}

#[test]
fn exactly_the_checked_figures_are_reported_when_they_change() {
    // Every figure is marked. Each is changed downwards, since the hardware alone rules out more.
    for (path, rows) in [
        (
            "wren/a.md",
            "Partition|Max time|Max nodes|Priority;day|«24→17» h|«12→11»|«5→3»;train|«36→17» h|«4→3»|«7→3»",
        ),
        ("wren/a.md", "Partition|Nodes;train|«11→7»"),
        (
            "wren/a.md",
            "Partition|Nodes|Memory;day|«40→7»|«192→77» GB;week|«43→7»|«192→77» GB;train|«11→7»|«512→77» GB",
        ),
        ("wren/a.md", "Partition|Laufzeit;day|«24→17» h;week|«7→5» days"),
        ("wren/a.md", "Partition|Laufzeit;day|«24→17» h;week|«7→5» days;train|«36→17» h"),
        (
            "wren/a.md",
            "Node type|Count|Cores|Local disk;thin|«40→37»|«32→27»|«2→1» TB;Beta|«3→2»|«160→97»|«2→1» TB",
        ),
        ("wren/a.md", "Partition|Users|Max time;day|Staff|«24→17» h;day|Students|«2→1» h"),
        (
            "wren/a.md",
            "File system|Quota|Capacity;home|«40→17» GB|«9→7» TB;work|«10→7» TB|«2→1» PB",
        ),
        ("a.md", "Partition|Max time;week|«7→5» days"),
        ("a.md", "Partition|Max time|Max nodes;day|«24→17» h|«12→11»;week|«7→5» days|«2→1»"),
    ] {
        let (site, path, page) = (wren(), format!("content/{path}"), table(rows));
        site.write(&path, version(&page, None));
        let ((checked, skipped), figures) = (counts(&site), page.matches('«').count());
        assert_eq!(checked + skipped, figures, "{rows}");
        let is_reported = |&index: &usize| {
            site.write(&path, version(&page, Some(index)));
            site.check()
                .findings()
                .iter()
                .any(|it| it["severity"] == "error" && it["rule"] == "table-mismatch")
        };
        assert_eq!((0..figures).filter(is_reported).count(), checked, "{rows}");
    }
}

#[test]
fn a_note_says_where_and_why_and_what_would_help() {
    let site = wren().page("wren/a.md", table("Partition|Max nodes|Priority;day|12|5;train|4|7"));
    assert_eq!(
        notes(&site, "content/wren/a.md"),
        [
            "3: 2 cells of this table are skipped: its heading is not understood, or asks for something that a spec does not give; \
             reword the heading, as in \"Max nodes per job\", or print the figure from the spec's `extra`",
            "4: this cell is skipped: the spec does not give the `max_nodes` of partition `train`; add it to the spec",
        ]
    );
}

#[test]
fn without_a_spec_only_the_tables_that_look_like_a_clusters_are_counted() {
    let tables =
        ["Queue|Max time;day|24 h;week|7 days", "Version|Year;1.2|2020", "Nodes|Speedup;2|1.9"];
    let site = Site::new().page("a.md", tables.map(table).join("\n"));
    assert_eq!(counts(&site), (0, 2));
    assert!(notes(&site, "content/a.md")[0].contains("its cluster has no spec"));
}

#[test]
fn a_skipped_figure_of_the_spec_has_a_note_too() {
    let site =
        Site::new().page("a/cluster.toml", "name = 'A'\nnodes.x.count = 4\nstated.cores = 64\n");
    assert_eq!(
        notes(&site, "content/a/cluster.toml"),
        [
            "3: this figure is skipped: the spec does not give the count and this figure of every node type; add that to the spec"
        ]
    );
}
