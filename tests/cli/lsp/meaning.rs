//! The spec's figure on hover, and the jump to where it is written.

use std::fs;

use serde_json::Value;

use super::editor::Editor;
use crate::support::Site;

const PAGE: &str = "content/birch/jobs.md";
const DEBUG_TIME: &str = "max_time = \"30 minutes\"";

/// The hover must hold `words`, and the jump must lead to a line that starts with `line`.
#[track_caller]
fn means(editor: &mut Editor, path: &str, marked: &str, words: &str, line: &str) {
    let hover = editor.ask("hover", path, marked)["contents"]["value"].take();
    assert!(hover.as_str().is_some_and(|it| it.contains(words)), "{marked}\n{hover}");
    let target = editor.ask("definition", path, marked)[0].take();
    let text = fs::read_to_string(&target["uri"].as_str().unwrap()["file://".len()..]).unwrap();
    let found = text.lines().nth(target["range"]["start"]["line"].as_u64().unwrap() as usize);
    assert!(found.unwrap().starts_with(line), "{marked}\n{found:?}");
}

#[test]
fn a_value_shows_what_it_prints() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    for (marked, words, line) in [
        ("😀 {{ cluster.partitions.de‸bug.max_time }}", "**30 minutes**", DEBUG_TIME),
        ("{‸{ clusters.birch.partitions.debug.limits.max_time }}", "**30 minutes**", DEBUG_TIME),
        ("{{ cluster.cpus.milan.cores‸ * 2 }}", "**64**, and this prints **128**", "cores = 64"),
        ("{{ site.ti‸tle }}", "**Docs**", "title ="),
    ] {
        means(&mut editor, PAGE, marked, words, line);
    }
}

#[test]
fn a_typed_figure_shows_the_specs_whether_it_is_right_or_wrong() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    for figure in ["30 min‸utes", "4‸5 minutes"] {
        for text in [
            format!(
                "| Partition | Time limit |\n|---|---|\n| gpu | 1 day |\n| debug | {figure} |\n"
            ),
            format!("Jobs in the `debug` partition may run for up to {figure}.\n"),
        ] {
            means(
                &mut editor,
                PAGE,
                &text,
                "partition `debug`: the spec has 30 minutes",
                DEBUG_TIME,
            );
        }
    }
    let quota = "| File system | Quota |\n|---|---|\n| scratch | 2‸0 TB |\n";
    means(&mut editor, PAGE, quota, "20 TB", "quota =");
    means(
        &mut editor,
        PAGE,
        "Each standard node has 2‸56 GB of memory.\n",
        "256 GiB",
        "memory = \"256",
    );
    for text in ["The course takes 3‸0 minutes.\n", "We de‸bug with gdb.\n"] {
        assert_eq!(editor.ask("hover", PAGE, text), Value::Null, "{text}");
    }
}

#[test]
fn a_name_shows_its_limits() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    for marked in ["Use `de‸bug`.", "Use the de‸bug queue.", "```\nsrun -p gpu,de‸bug a\n```"]
    {
        means(&mut editor, PAGE, marked, "`max_time`: **30 minutes**", "[partitions.debug]");
    }
    means(&mut editor, "job.sh", "#!/bin/sh\n#SBATCH --qos=lo‸ng\n", "**7 days**", "[qos.long]");
}

#[test]
fn an_option_shows_the_limit_in_effect_for_its_job() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    for (lines, words, line) in [
        ("--ti‸me=5\n#SBATCH -p debug", "**30 minutes**, from partition `debug`", DEBUG_TIME),
        ("-t ‸5", "**2 days**, from partition `batch`", "max_time = \"2-00"),
        ("-q long -t‸ 5", "**7 days**, from QoS `long`", "max_time = \"7 days"),
        ("-p gpu\nsrun --gr‸es=gpu:1 a", "GPUs per `accelerated` node: **4**", "gpus = [{"),
        ("-p debug --m‸em=1G", "**120 GiB**", "max_memory_per_node"),
    ] {
        means(&mut editor, "job.sh", &format!("#!/bin/sh\n#SBATCH {lines}\n"), words, line);
    }
    let two_jobs = "```\n#SBATCH -p gpu\n```\n\n```\n#SBATCH --ti‸me=5\n```\n";
    means(&mut editor, PAGE, two_jobs, "in partition `batch`", "max_time = \"2-00");
    means(
        &mut editor,
        PAGE,
        "Give `--ti‸me`.",
        "In `debug`, `max_time`: **30",
        "max_time = \"2-00",
    );
}

#[test]
fn a_link_leads_to_its_section() {
    let site =
        Site::birch().page("data.md", "# Data\n\nText\n\n## Quotas\n").page("a.txt", "File\n");
    let mut editor = Editor::new(&site);
    for (marked, words, line) in [
        ("[a](../da‸ta.md#quotas)", "Data › Quotas", "## Quotas"),
        ("[the qu‸otas](../data.md#quotas)", "Data › Quotas", "## Quotas"),
        ("[a‸][b]\n\n[b]: ../data.md", "Data", "# Data"),
        ("<a href=\"../../da‸ta/\">a</a>", "Data", "# Data"),
        ("[a](../a.t‸xt)", "a.txt", "File"),
    ] {
        means(&mut editor, PAGE, marked, words, line);
    }
    assert_eq!(editor.ask("definition", PAGE, "[a](go‸ne.md)"), Value::Null);
}

#[test]
fn a_snippet_is_read_as_its_page_has_it() {
    let site = Site::birch().file(PAGE, "--8<-- \"part.md\"\n").file("part.md", "");
    let text = "Jobs in the `debug` partition may run for up to 3‸0 minutes.\n";
    means(&mut Editor::new(&site), "part.md", text, "the spec has 30 minutes", DEBUG_TIME);
}

#[test]
fn a_name_is_known_in_a_table_without_outer_bars() {
    let site = Site::birch();
    let table = "Partition | Time limit\n-|-\nde‸bug | 30 min\n";
    means(&mut Editor::new(&site), PAGE, table, "Partition `debug`", "[partitions.debug]");
}

#[test]
fn a_figure_of_nodes_by_an_unknown_word_is_shown_only_where_it_is_checked() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    let alone = "Each zebra node has 2‸56 GiB of memory.\n";
    assert_eq!(editor.ask("hover", PAGE, alone), Value::Null);
    for figure in ["2‸56 GiB", "3‸00 GiB"] {
        let text = format!(
            "Birch has 128 nodes, 15,872 cores and 32 GPUs. \
             Each zebra node has 2 sockets, 128 cores and {figure} of memory.\n"
        );
        means(&mut editor, PAGE, &text, "the spec has 256 GiB", "memory = \"256 GiB\"");
    }
}
