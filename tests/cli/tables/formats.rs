//! Tables in HTML and in data files.

use super::layouts::{protects, wren};

#[test]
fn a_header_in_html_may_span_columns_and_a_cell_rows() {
    let page = "<table>
<tr><th rowspan=\"2\">Partition</th><th colspan=\"2\">Time</th></tr>
<tr><th>Default</th><th>Maximum</th></tr>
<tr><td>day</td><td>«1→2»&nbsp;hour</td>
<td>«24→48» hours</td></tr>
</table>

<table>
<tr><td>Node type<td>Processor<td>Memory
<tr><td>thin<td rowspan=2>AMD EPYC 7313<td><b>«192→128» GB</b>
<tr><td>ampere<td>«512→256» GB
</table>
";
    protects(&wren(), "content/wren/page.md", page, "table-mismatch");
    protects(&wren(), "content/wren/page.md", &page.replace('\n', "\r\n"), "table-mismatch");
}

#[test]
fn a_finding_about_a_printed_data_file_is_in_that_file() {
    let site = wren()
        .file("site.toml", "title = \"Docs\"\n[data]\nqueues = \"queues.csv\"\n")
        .page("wren/page.md", "{{ <data_table data={data.queues} /> }}\n");
    let file = "\u{feff}Partition,Max time\r\nday,«24→99» hours\r\nweek,\"«7→8» days\"\r\n";
    protects(&site, "queues.csv", file, "table-mismatch");
    assert_eq!(site.check().findings().last().unwrap()["file"], "queues.csv");
}

#[test]
fn a_table_that_is_broken_or_huge_is_no_fault() {
    for page in [
        "<table><tr><td colspan=\"999999999\" rowspan=\"0\">Partition<tr></table>",
        "<table><caption>Nodes</caption><tr><th>Memory</th></tr></table>",
        "| Memory |\n|---|\n| Cores |\n",
        "| Partition | Time |\n|---|---|\n",
        "| Cores | Nodes |\n|---|---|\n| | |\n| Memory | |\n| Sockets | |\n",
    ] {
        wren().page("wren/page.md", page).check().exits(0);
    }
}
