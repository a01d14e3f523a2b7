//! Kept blocks: what `--fix` writes between the markers, and when a block is stale.

mod conversion;
mod markers;
mod nightly;

use crate::support::{BIRCH, Site};

const PAGE: &str = "content/birch/jobs.md";
const SPEC: &str = "content/birch/cluster.toml";
const BEGIN: &str = "<!-- clusterdoc: begin partitions columns=\"max_time\" -->\n";
const END: &str = "<!-- clusterdoc: end -->\n";
const WRITTEN: &str = "<!-- clusterdoc: checksum 60ff807e -->

| Partition         | Time limit |
| ----------------- | ---------: |
| `batch` (default) |     2 days |
| `debug`           | 30 minutes |
| `gpu`             |   24 hours |

";
const ELM: &str = "name = \"Elm\"\n\n[partitions.wide]\nmax_time = \"5 days\"\n";

fn site(page: &str) -> Site {
    Site::birch().file(PAGE, page)
}

fn block(call: &str) -> String {
    format!("<!-- clusterdoc: begin {call} -->\n{END}")
}

/// Runs `--fix`, which must leave no finding.
#[track_caller]
fn fixed(site: Site) -> Site {
    site.run(&["check", "--fix"]).exits(0);
    assert_eq!(site.check().places(), [""; 0]);
    site
}

#[track_caller]
fn edit(site: &Site, path: &str, old: &str, new: &str) {
    let text = site.read(path);
    assert!(text.contains(old), "{old} is not in {text}");
    site.write(path, text.replace(old, new));
}

/// The message of the site's one finding, which is `stale-block`, and whether its fix is safe.
#[track_caller]
fn stale(site: &Site) -> (String, bool) {
    let run = site.check();
    assert_eq!(run.rules(), ["stale-block"]);
    let finding = &run.findings()[0];
    (finding["message"].as_str().unwrap().to_owned(), finding["fix"]["safe"].as_bool().unwrap())
}

/// The text of each cell and paragraph of an article, without tags.
fn texts(html: &str) -> Vec<String> {
    let pieces = regex::Regex::new(r"(?s)<(?:t[dh]|p|li)\b[^>]*>(.*?)</(?:t[dh]|p|li)>").unwrap();
    let tags = regex::Regex::new("<[^>]*>").unwrap();
    pieces.captures_iter(html).map(|it| tags.replace_all(&it[1], "").into_owned()).collect()
}

#[test]
fn an_empty_block_stops_the_build_until_it_is_filled() {
    let site = site(&format!("Before.\n{BEGIN}{END}After.\n"));
    assert_eq!(stale(&site), ("this block is empty".to_owned(), true));
    site.run(&["build"]).exits(1);
    let site = fixed(site).build();
    assert_eq!(site.read(PAGE), format!("Before.\n{BEGIN}{WRITTEN}{END}After.\n"));
    assert!(!site.article("birch/jobs/").contains("clusterdoc:"));
}

#[test]
fn every_table_has_the_cells_of_its_component() {
    let kinds = "overview systems hardware processors gpus features partitions shared_limits \
        submission qos login_hosts filesystems local_storage network cells switches timeline \
        discrepancies comparison";
    let (site, mut tables) = (Site::new().with_copy("content", "content"), 0);
    let specs = ["leonardo", "lrz"].map(|id| format!("cluster=\"{id}\""));
    let calls = kinds.split(' ').flat_map(|kind| match kind {
        "comparison" => vec![kind.to_owned()],
        _ => specs.iter().map(|cluster| format!("{kind} {cluster}")).collect(),
    });
    let calls = Vec::from_iter(calls);
    for (index, call) in calls.iter().enumerate() {
        site.write(&format!("content/kept/{index}.md"), block(call));
        site.write(&format!("content/called/{index}.md"), format!("{{{{ <{call} /> }}}}\n"));
    }
    site.run(&["check", "--fix"]);
    site.run(&["build", "--allow-errors"]);
    assert!(site.check().places().iter().all(|place| !place.starts_with("content/kept")));
    let letters = |folder: &str, index: usize| {
        let html = site.article(&format!("{folder}/{index}/"));
        let table = html.find("<table").zip(html.find("</table>")).map(|(a, b)| &html[a..b]);
        let cells = texts(&table.unwrap_or("").replace("&#39;", "'")).into_iter();
        Vec::from_iter(cells.map(|cell| cell.replace(['(', ')', ',', ' '], "")))
    };
    for (index, call) in calls.iter().enumerate() {
        assert_eq!(letters("kept", index), letters("called", index), "{call}");
        tables += usize::from(!letters("kept", index).is_empty());
    }
    assert!(tables > 20, "{tables}");
    let has_only_header =
        |index| site.article(&format!("kept/{index}/")).contains("<tbody>\n</tbody>");
    assert!(!(0..calls.len()).any(has_only_header));
}

#[test]
fn a_change_to_the_spec_or_the_arguments_is_one_finding_with_a_safe_fix() {
    let note = "max_nodes = 2\nnotes = { max_time = \"Ask for more.\" }";
    for (path, old, new, said) in [
        (
            SPEC,
            "\"30 minutes\"",
            "\"1 hour\"",
            "`Time limit` of `debug` is `30 minutes`, but the spec gives `1 hour`",
        ),
        (
            SPEC,
            "partitions.debug",
            "partitions.dev",
            "the row `debug` does not belong; the row `dev` is missing",
        ),
        (
            SPEC,
            "[partitions.gpu]",
            "[partitions.gpu]\nhidden = true",
            "the row `gpu` does not belong",
        ),
        (
            SPEC,
            "max_nodes = 2",
            note,
            "`Time limit` of `debug` is `30 minutes`, but the spec gives `30 minutes[1]`; the text `[1] Ask for more.` is missing",
        ),
        (PAGE, "max_time\"", "max_time, max_nodes\"", "the column `Max nodes per job` is missing"),
        (PAGE, "columns=", "rows=\"gpu, *\" columns=", "its parts are in another order"),
    ] {
        let site = site(&format!("{BEGIN}{WRITTEN}{END}"));
        crate::since::commit(&site);
        edit(&site, path, old, new);
        assert_eq!(stale(&site), (format!("this block is out of date: {said}"), true));
        assert_eq!(
            site.run(&["check", "--since", "HEAD", "--format=json"]).rules(),
            ["stale-block"]
        );
        let page = fixed(site).read(PAGE);
        assert_eq!(page.contains("gpu"), !new.contains("hidden"), "{page}");
    }
}

#[test]
fn what_an_author_typed_is_overwritten_only_by_unsafe_fixes() {
    for (old, new) in [
        ("24 hours |\n", "24 hours |\n\nAsk [us](gone.md) for more.\n"),
        ("24 hours |\n", "24 hours |\n| `knl` | 1 day |\n"),
        ("24 hours |\n", "24 hours | ask first |\n"),
        ("24 hours |\n", "24 hours |\n\n<!-- to do -->\n"),
        ("24 hours |\n", "24 hours |\n\n[us]: https://example.org\n"),
        ("24 hours |\n", "24 hours |\n\n{{ <qos /> }}\n"),
        ("24 hours", "24 hours (ask first)"),
        ("24 hours", "36 hours"),
        ("`gpu`", "[`gpu`](index.md)"),
        (" -->", " --> Mine."),
        ("Time limit", "Longest job"),
    ] {
        let typed = format!("{BEGIN}{}{END}", WRITTEN.replace(old, new));
        let site = site(&typed);
        assert!(!stale(&site).1, "{new}");
        site.run(&["check", "--fix"]).exits(1);
        assert_eq!(site.read(PAGE), typed);
        site.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
        assert_eq!(site.read(PAGE), format!("{BEGIN}{WRITTEN}{END}"));
    }
}

#[test]
fn a_formatter_changes_nothing_and_a_right_table_without_a_checksum_is_only_noted() {
    let (checksum, _) = WRITTEN.split_once('\n').unwrap();
    let table = "Partition|Time limit  \n:--|---\n`batch` \\(default)|2   days\n`debug`|30 minutes\n`gpu`|24&#32;hours\n";
    for (checksum, is_safe) in [(checksum, true), ("", false)] {
        let site = site(&format!("{BEGIN}\n{checksum}\n\n\n{table}{END}"));
        let noted: &[&str] = if is_safe { &[] } else { &["stale-checksum"] };
        assert_eq!(site.check().exits(0).rules(), noted);
        edit(&site, SPEC, "\"30 minutes\"", "\"1 hour\"");
        assert_eq!(stale(&site).1, is_safe);
    }
}

#[test]
fn a_right_table_gets_its_checksum_and_nothing_else() {
    let quoted = |inside: &str| {
        let all = format!("{BEGIN}{}{END}", inside.replace("  ", ""));
        String::from_iter(all.lines().map(|line| format!("> {line}\r\n")))
    };
    for old in ["", "<!-- clusterdoc: checksum 00000001 -->\n"] {
        let (_, table) = WRITTEN.split_once('\n').unwrap();
        let site = fixed(site(&quoted(&format!("{old}{table}"))));
        assert_eq!(site.read(PAGE), quoted(WRITTEN));
        edit(&site, SPEC, "\"30 minutes\"", "\"1 hour\"");
        assert!(stale(&site).1);
    }
}

#[test]
fn an_entry_that_rows_names_leaves_the_table_when_it_is_renamed_or_hidden() {
    for new in ["[partitions.dev]", "[partitions.debug]\nhidden = true"] {
        let site = fixed(site(&block("partitions rows='debug, gpu' columns='max_time'")));
        edit(&site, SPEC, "[partitions.debug]", new);
        edit(&site, SPEC, "24 hours", "12 hours");
        let left = site.run(&["check", "--fix", "--format=json"]).exits(1);
        assert_eq!(left.rules(), ["invalid-component"]);
        let page = site.read(PAGE);
        assert!(page.contains("12 hours") && !page.contains("`debug`"), "{page}");
        edit(&site, PAGE, "debug, ", "");
        assert_eq!(site.check().places(), [""; 0]);
    }
}

#[test]
fn a_block_keeps_the_margin_and_the_line_ends_of_its_place() {
    for (opening, margin) in [
        ("!!! note\n", "    "),
        ("=== \"Tab\"\n\n", "\t"),
        ("1. Item\n\n", "    "),
        ("", "> "),
        ("- Item\n\n", "    > > "),
        ("<div markdown>\n\n", ""),
    ] {
        for line_end in ["\n", "\r\n"] {
            let page = |inside: &str| {
                let all = format!("{BEGIN}{inside}{END}");
                let lines = all.lines().map(|line| format!("{margin}{line}").trim_end().to_owned());
                let closing = if opening.contains("div") { "\n</div>\n" } else { "" };
                let lines = Vec::from_iter(lines).join("\n");
                format!("\u{feff}{opening}{lines}\n{closing}").replace('\n', line_end)
            };
            let site = fixed(site(&page(""))).build();
            assert_eq!(site.read(PAGE), page(WRITTEN));
            assert!(site.article("birch/jobs/").contains("<code>debug</code></td>"), "{opening}");
        }
    }
}

#[test]
fn the_next_item_of_a_tight_list_gets_the_blank_line_that_mkdocs_then_needs() {
    let site = fixed(site(&format!("- One\n    {BEGIN}    {END}- Two\n")));
    assert!(site.read(PAGE).ends_with(&format!("    {END}\n- Two\n")));
}

#[test]
fn a_snippet_is_written_in_its_own_file_unless_its_pages_disagree() {
    let include = "!!! note\n    --8<-- \"parts/limits.md\"\n";
    let site = site(include).page("birch/more.md", include).page("elm/cluster.toml", ELM);
    let site = fixed(site.file("parts/limits.md", format!("{BEGIN}{END}")));
    assert_eq!(site.read("parts/limits.md"), format!("{BEGIN}{WRITTEN}{END}"));
    assert_eq!(site.read(PAGE), include);

    site.write("content/elm/jobs.md", include);
    assert_eq!(site.check().places(), ["parts/limits.md:1:1 invalid-block"]);
    edit(&site, "parts/limits.md", "columns", "cluster=\"elm\" columns");
    assert!(fixed(site).read("parts/limits.md").contains("| `wide` "));
}

#[test]
fn an_argument_names_the_cluster_before_a_comment_and_that_before_the_page() {
    let comment = "<!-- clusterdoc: cluster elm -->\n";
    for (page, row) in [
        (block("partitions cluster='elm'"), "`wide`"),
        (format!("{comment}{}", block("partitions")), "`wide`"),
        (format!("{comment}{}", block("partitions cluster=\"birch\"")), "`debug`"),
        (block("partitions\n  rows={[\"gpu\"]}\n  transpose={true}"), "`gpu`    |\n| ---"),
    ] {
        let page = fixed(site(&page).page("elm/cluster.toml", ELM)).read(PAGE);
        assert!(page.contains(row), "{page}");
    }
    let site = site(&format!("<!-- clusterdoc: ignore -->\n{BEGIN}Mine.\n{END}"));
    assert_eq!(site.check().places(), [""; 0]);
}

#[test]
fn the_text_of_a_spec_stays_text_with_jinja_and_every_extension() {
    let text = "a|b *c* _d_ <e> &amp; {{ site.title }} {# f {% g `h` [i](j) \\ $k$ ==l== ~m~ ^n^ \
                ++o++ :smile: --8<-- [^p]";
    let spec = format!(
        "name = 'Oak'\n[partitions.a]\ndescription = '{text}'\nnotes = {{ description = '{text}' }}\n\
         [filesystems.b]\npath = '{text}'\n"
    );
    let settings = "site_name: Docs\nplugins: [macros]\nmarkdown_extensions: [attr_list, footnotes, \
        pymdownx.arithmatex, pymdownx.caret, pymdownx.emoji, pymdownx.keys, pymdownx.mark, \
        pymdownx.snippets, pymdownx.tilde]\n";
    let page = block("partitions columns=\"description\"") + "\n" + &block("filesystems");
    let site = Site::empty().file("mkdocs.yml", settings).file("docs/cluster.toml", spec);
    let site = site.file("docs/index.md", page);
    site.run(&["check", "--fix"]).exits(0);
    site.run(&["build", "--out", "public"]).exits(0);
    let shown = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let (cell, note) = (format!("{shown}1"), format!("1 {shown}"));
    let expected =
        ["Partition", "Description", "a", &cell, &note, "File system", "Path", "b", &shown];
    assert_eq!(texts(&site.article("")), expected);
}

#[test]
fn a_comparison_links_to_the_pages_that_have_files_and_a_data_file_is_a_table_too() {
    let page = block("comparison columns=\"nodes\"") + &block("data_table data={data.apps}");
    let site = site(&page).page("elm/cluster.toml", ELM).page("elm/index.md", "# Elm\n");
    let site = site.file("site.toml", "title = 'Docs'\ndata.apps = 'apps.csv'\n");
    let page = fixed(site.file("apps.csv", "name,version\nvasp,6.10\n")).read(PAGE);
    for row in ["| Birch   ", "| [Elm](../elm/index.md) |", "| vasp | 6.10    |"] {
        assert!(page.contains(row), "{page}");
    }
}

#[test]
fn nothing_is_said_of_a_block_whose_spec_is_unread() {
    let page =
        format!("{BEGIN}{WRITTEN}{END}{}{}", block("comparison"), block("qos cluster='birch'"));
    let site = site(&page).page("elm/cluster.toml", ELM).page("elm/a.md", block("partitions"));
    site.write(SPEC, BIRCH.replace("\"Birch\"", "\"Birch"));
    let places = site.check().places();
    assert!(places.iter().all(|place| !place.starts_with(PAGE)), "{places:?}");
    assert!(places.contains(&"content/elm/a.md:1:1 stale-block".to_owned()), "{places:?}");
}

#[test]
fn code_that_python_markdown_would_misread_between_backticks_is_an_element() {
    let site = site(&block("filesystems"));
    edit(&site, SPEC, "/scratch/$USER", "/a&#b");
    assert!(fixed(site).read(PAGE).contains("| <code>/a&amp;#b</code> | `$SCRATCH` |"));
}
