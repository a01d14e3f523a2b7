//! The plugin `table-reader`.

use crate::support::Site;

const QUEUES: &str = "queue,hours\nshort,2\nlong,1.10\n";

fn site(call: &str) -> Site {
    (Site::empty().file("mkdocs.yml", "site_name: Docs\nplugins: [table-reader]\n"))
        .file("docs/index.md", format!("# Home\n\n{{{{ {call} }}}}\n"))
}

/// The table of a page without findings, with bars between cells and semicolons between rows.
#[track_caller]
fn table(site: Site) -> String {
    assert_eq!(site.check().places(), [""; 0]);
    let article = site.build().article("");
    let cells = |row: &str| {
        let mut cells: Vec<&str> = row.split("</t").collect();
        cells.retain(|cell| cell.contains("<td") || cell.contains("<th"));
        let text = |cell: &str| cell.rsplit_once("<t").unwrap().1.split_once('>').unwrap().1.into();
        cells.into_iter().map(text).collect::<Vec<String>>().join("|")
    };
    let rows = article.split("<tr").skip(1).map(|row| cells(row.split("</tr>").next().unwrap()));
    rows.collect::<Vec<_>>().join("; ")
}

#[test]
fn every_format_gives_the_same_table_with_its_figures_as_typed() {
    let records = r#"[{"queue": "short", "hours": 2}, {"queue": "long", "hours": 1.10}]"#;
    let columns = r#"{"queue": {"0": "short", "1": "long"}, "hours": {"0": 2, "1": 1.10}}"#;
    let split = r#"{"columns": ["queue", "hours"], "data": [["short", 2], ["long", 1.10]]}"#;
    let list = "- queue: short\n  hours: 2\n- queue: long\n  hours: 1.10\n";
    for (call, text) in [
        ("read_csv('t')", QUEUES),
        ("read_csv('t')", "\u{feff}queue;hours\r\n\"short\";2\r\nlong;1.10"),
        ("read_csv(\"t\", sep = ':', dtype={'hours': 'str'})", "queue:hours\nshort:2\nlong:1.10"),
        (r"read_csv('t', sep=r'\s+', skiprows=1)", "Title\nqueue  hours\nshort 2\n long 1.10"),
        ("read_csv('t', header=None, names=['queue', 'hours'])", "short,2\nlong,1.10"),
        ("read_csv('t', comment='#', nrows=2)", "# A\nqueue,hours\nshort,2 # B\nlong,1.10\nx,1"),
        ("read_csv('t', index_col='key')", "key,queue,hours\na,short,2\nb,long,1.10"),
        ("read_csv('t', usecols=('hours', 0))", "queue,key,hours\nshort,a,2\nlong,b,1.10"),
        ("read_table('t')", "queue\thours\nshort\t2\nlong\t1.10"),
        ("read_fwf('t')", "queue hours\nshort     2\nlong   1.10"),
        ("read_json('t')", records),
        ("read_json('t')", columns),
        ("read_json('t', orient='split')", split),
        ("read_yaml('t')", list),
        ("read_yaml('t', record_path='all')", &format!("all:\n{list}")),
        ("read_raw('t')", "queue|hours\n-|-\nshort|2\nlong|1.10"),
    ] {
        assert_eq!(table(site(call).file("t", text)), "queue|hours; short|2; long|1.10", "{call}");
    }
}

#[test]
fn a_cell_keeps_its_bars_and_line_ends_and_no_cell_is_lost() {
    let site = site("read_csv('t.csv')").file("docs/t.csv", "a,b\n\"x|y\",\"1\n2\"\n,3,4\n");
    assert_eq!(table(site), "a|b|; x|y|1<br>2|; |3|4");
}

#[test]
fn a_table_stays_within_its_box_and_is_the_same_after_an_import() {
    let settings = "site_name: Docs\nmarkdown_extensions: [admonition]\n\
        plugins: [{table-reader: {data_path: data}}]\n";
    let page = "!!! note\n\n    {{ read_csv('t.csv', floatfmt='.1f', colalign=('center',)) }}\n";
    let site = site("").file("mkdocs.yml", settings).file("data/t.csv", QUEUES);
    let site = site.file("docs/index.md", page).build();
    let article = site.article("");
    assert!(article.contains("center") && article.contains(">2.0</td>"), "{article}");
    assert!(!article.contains("<pre") && article.contains("admonition"), "{article}");
    site.run(&["import", "mkdocs"]).exits(0);
    assert_eq!(site.build().article(""), article);
}

#[test]
fn a_finding_in_a_cell_is_at_its_line_of_the_file() {
    let csv = site("read_csv('t.csv')").file("t.csv", "a,b\n\nx,y\nz,[gone](gone.md)\n");
    let yaml = site("read_yaml('t.yml')").file("t.yml", "- a: x\n\n# B\n- a: '[gone](gone.md)'\n");
    for (site, file) in [(csv, "t.csv"), (yaml, "t.yml")] {
        let found = site.check().findings();
        assert_eq!(found.len(), 1, "{found:?}");
        assert_eq!((&found[0]["file"], &found[0]["line"]), (&file.into(), &4.into()));
    }
}

#[test]
fn a_table_from_a_file_is_compared_with_the_spec() {
    let settings = "title = \"Docs\"\nmarkdown.data_tables.enabled = true\n";
    let page = "# Limits\n\n{{ read_csv('limits.csv') }}\n";
    let site = Site::birch().file("site.toml", settings).page("birch/limits.md", page);
    let site = site.file("limits.csv", "Partition,Max time\nbatch,999 hours\n");
    let places = site.check().places();
    let is_mismatch = |it: &String| it.starts_with("limits.csv:2:") && it.ends_with("mismatch");
    assert!(places.iter().any(is_mismatch), "{places:?}");
}

#[test]
fn a_call_that_cannot_be_followed_is_reported_and_never_shown() {
    for (call, rule, severity, is_shown) in [
        ("read_csv('gone.csv')", "missing-snippet", "error", false),
        ("read_csv(t.csv)", "invalid-include", "error", false),
        ("read_csv('t.csv', usecols=['qeue'])", "invalid-include", "error", false),
        ("read_excel('t.xlsx')", "invalid-include", "warning", false),
        ("read_csv('t.csv', thousands=',')", "invalid-include", "warning", true),
        ("read_csv('/etc/hostname')", "forbidden-path", "error", false),
    ] {
        let site = site(call).file("t.csv", QUEUES);
        let found = site.check().findings();
        assert_eq!(found.len(), 1, "{call}: {found:?}");
        assert_eq!((&found[0]["rule"], &found[0]["severity"]), (&rule.into(), &severity.into()));
        site.run(&["build", "--allow-errors"]);
        let article = site.article("");
        assert!(!article.contains("{{") && article.contains("short") == is_shown, "{article}");
    }
}

#[test]
fn a_sign_that_only_the_cells_hold_parts_no_columns() {
    let site = site("read_csv('t.csv')").file("t.csv", "tools\nash; elm\noak; yew\n").build();
    assert!(site.article("").contains(">ash; elm</td>"));
}
