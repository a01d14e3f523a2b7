//! The fixes that write the spec's figure, or a new name, into a page.

use super::{cases, elm, fixture};
use crate::since::commit;
use crate::support::{Site, version};

const FIX: [&str; 5] = ["check", "--fix", "--unsafe-fixes", "--format", "json"];

fn with_pages(site: Site, pages: &[String]) -> Site {
    for (index, page) in pages.iter().enumerate() {
        site.write(&format!("content/page-{index}.md"), format!("# Guide\n\n{page}"));
    }
    site
}

fn page(site: &Site, index: usize) -> String {
    site.read(&format!("content/page-{index}.md"))["# Guide\n\n".len()..].to_owned()
}

/// Each page of a file of cases, once for each figure that is made wrong, and the right page.
fn spoilt(file: &str) -> (Vec<String>, Vec<String>) {
    let versions = |(_, page): (String, String)| {
        let all = (0..page.matches('«').count())
            .map(|at| (version(&page, Some(at)), version(&page, None)));
        Vec::from_iter(all)
    };
    cases(file).into_iter().flat_map(versions).unzip()
}

/// The page with every `«RIGHT→WRONG»` made wrong.
fn all_wrong(page: &str) -> String {
    let pieces = page.split('«').map(|piece| piece.split_once('→').map_or(piece, |it| it.1));
    pieces.collect::<String>().replace('»', "")
}

/// Requires that fixing turns each wrong page into the right one, and a second run changes nothing.
#[track_caller]
fn assert_mended(site: Site, options: &[&str], pages: &[impl AsRef<str>]) {
    let wrong = Vec::from_iter(pages.iter().map(|page| all_wrong(page.as_ref())));
    let site = with_pages(site, &wrong);
    for _ in 0..2 {
        site.run(&[&FIX, options].concat());
        let results =
            pages.iter().enumerate().map(|(at, it)| (page(&site, at), version(it.as_ref(), None)));
        let faults = Vec::from_iter(results.filter(|(mended, right)| mended != right));
        assert!(faults.is_empty(), "{faults:#?}");
    }
}

/// Requires that each page has a finding, and that none has a fix.
#[track_caller]
fn assert_left(site: Site, options: &[&str], pages: &[&str]) {
    let site = with_pages(site, &Vec::from_iter(pages.iter().map(|it| (*it).to_owned())));
    let findings = site.run(&[&["check", "--format", "json"], options].concat()).findings();
    for (index, page) in pages.iter().enumerate() {
        let file = format!("content/page-{index}.md");
        let own = Vec::from_iter(
            findings.iter().filter(|it| it["file"] == file && it["severity"] != "note"),
        );
        assert!(!own.is_empty() && own.iter().all(|it| it["fix"].is_null()), "{page}\n{own:#?}");
    }
}

/// Elm, with some texts of its spec replaced.
fn elm_with(changes: &[(&str, &str)]) -> Site {
    let site = elm();
    commit(&site);
    let spec = changes.iter().fold(fixture("cluster.toml"), |spec, (old, new)| {
        assert!(spec.contains(old), "{old}");
        spec.replace(old, new)
    });
    site.page("cluster.toml", spec)
}

const SINCE: &[&str] = &["--since", "HEAD"];

#[test]
fn a_figure_is_written_in_the_style_of_the_one_that_it_replaces() {
    // In a table, the other cells have to be right. A sentence may need several words changed.
    let pages = cases("styles.txt").into_iter().flat_map(|(_, page)| {
        let only = |at: usize| {
            let pieces = page.split('«').enumerate().map(|(index, piece)| match index {
                0 => piece.to_owned(),
                _ if index == at + 1 => format!("«{piece}"),
                _ => version(&format!("«{piece}"), None),
            });
            pieces.collect::<String>()
        };
        match page.starts_with(['|', '<', '`']) {
            true => Vec::from_iter((0..page.matches('«').count()).map(only)),
            false => vec![page.clone()],
        }
    });
    assert_mended(elm(), &[], &Vec::from_iter(pages));
}

/// The edits are taken from the JSON, since `--fix` would itself hold back one that adds a finding.
#[test]
fn each_wrong_fact_that_has_a_fix_is_clean_after_it() {
    let (wrong, right) = spoilt("facts.txt");
    let site = with_pages(elm(), &wrong);
    let (findings, mut fixed) = (site.check().findings(), Vec::new());
    for finding in findings.iter().filter(|it| !it["fix"].is_null()) {
        assert_eq!(finding["fix"]["safe"], false);
        let file = finding["file"].as_str().unwrap();
        let text = site.read(file);
        let mut lines = Vec::from_iter(text.split('\n').map(|it| Vec::from_iter(it.chars())));
        for edit in finding["fix"]["edits"].as_array().unwrap().iter().rev() {
            let at = |key: &str| edit[key].as_u64().unwrap() as usize - 1;
            let new = edit["text"].as_str().unwrap().chars();
            lines[at("line")].splice(at("column")..at("end_column"), new);
        }
        site.write(file, Vec::from_iter(lines.iter().map(String::from_iter)).join("\n"));
        fixed.push(file);
    }
    let after = site.check().findings();
    let left =
        Vec::from_iter(after.iter().filter(|it| fixed.contains(&it["file"].as_str().unwrap())));
    assert!(left.is_empty(), "{left:#?}");
    // The others have several figures to choose from, or had the right one in another unit.
    let given_back = (0..wrong.len()).filter(|&at| page(&site, at) == right[at]).count();
    assert!(given_back * 5 >= wrong.len() * 4, "{given_back} of {}", wrong.len());
}

#[test]
fn a_figure_is_only_written_on_request() {
    let text = "The time limit in `batch` is 1 day.\n";
    let site = with_pages(elm(), &[text.to_owned()]);
    site.run(&["check", "--fix"]);
    assert_eq!(page(&site, 0), text);
    assert_eq!(site.check().findings()[0]["fix"]["message"], "write `2 days`");
}

#[test]
fn there_is_no_fix_where_the_spec_leaves_a_choice_or_the_result_would_be_nonsense() {
    let site = elm_with(&[
        ("max_time = \"12 hours\"", "max_time = \"unlimited\""),
        ("role = \"login\"\ncount = 3", "role = \"login\"\ncount = 1"),
    ]);
    let pages = [
        // Three kinds of node, and installed or usable memory.
        "Each compute node has 384 GB of memory.",
        "Each standard node has 230 GB of memory.",
        // The spec does not say which modules make up the memory.
        "Each standard node has 16 x 32 GB of memory.",
        "| Partition | Time limit |\n|---|---|\n| `batch`, `gpu` | 3 days |",
        "<table><tr><th>Partition<th>Time limit<tr><td>batch<td rowspan=2>48 hours<tr><td>gpu</table>",
        "Jobs in the `wide` partition may run for up to 12 hours.",
        // Only a part of the time was read, and both units would have to become one.
        "The time limit in `batch` is 1 day and 6 hours.",
        "Each standard node has 1 TB (1024 GB) of RAM.",
        "There are four login nodes.",
        "Each A100 node has a pair of GPUs.",
    ];
    assert_left(site, &[], &pages);
}

#[test]
fn a_cell_may_become_unlimited() {
    let site = elm_with(&[("max_time = \"12 hours\"", "max_time = \"unlimited\"")]);
    let table = "| Partition | Time limit |\n|---|---|\n| `wide` | «unlimited→12 hours» |\n";
    assert_mended(site, &[], &[table]);
}

#[test]
fn a_cell_gets_the_sort_of_figure_that_its_column_gives() {
    let site = elm_with(&[("\"1024 GiB\"", "\"1024 GiB\"\nusable_memory = \"1000 GiB\"")]);
    let table = |standard: &str, highmem: &str| {
        format!(
            "| Node type | Nodes | Memory |\n|---|---|---|\n| standard | 200 | «{standard}→230» GiB |\n\
             | highmem | 12 | {highmem} GiB |\n"
        )
    };
    assert_mended(site, &[], &[table("240", "1000"), table("256", "1024")]);
}

#[test]
fn nothing_of_a_hidden_entry_is_written() {
    let hide = [
        ("[partitions.wide]", "[partitions.wide]\nhidden = true"),
        ("[nodes.highmem]", "[nodes.highmem]\nhidden = true"),
        ("\"1024 GiB\"", "\"2048 GiB\""),
        ("\"12 hours\"", "\"6 hours\""),
        ("[partitions.gpu]", "[partitions.staff]\nhidden = true"),
    ];
    let figures = [
        "The time limit in `wide` is 12 hours.",
        "Each high-memory node has 1024 GiB of memory.",
        "| Partition | Time limit |\n|---|---|\n| `batch` | 2 days |\n| `wide` | 12 hours |",
    ];
    assert_left(elm_with(&hide), &[], &figures);
    assert_left(elm_with(&hide), SINCE, &[&figures[..], &["Use the `gpu` partition."]].concat());
}

#[test]
fn a_cell_of_a_data_file_is_mended_there() {
    let site = Site::copy_of("tests/fixtures/figures/cases");
    let (before, is_in_csv) = (site.read("queues.csv"), |it: &String| it.starts_with("queues.csv"));
    assert!(site.check().places().iter().any(is_in_csv));
    assert!(!site.run(&FIX).places().iter().any(is_in_csv));
    let after = site.read("queues.csv");
    assert_eq!(before.split(',').zip(after.split(',')).filter(|(a, b)| a != b).count(), 1);
}

#[test]
fn line_ends_and_the_mark_of_a_file_stay() {
    let text = "\u{feff}# Elm\r\n\r\nThe time limit in `batch` is «2→1»\r\n«days→day».\r\n";
    let site = elm().page("index.md", all_wrong(text));
    site.run(&FIX).exits(0);
    assert_eq!(site.read("content/index.md"), version(text, None));
}

#[test]
fn an_outdated_figure_gets_the_new_one() {
    let site = elm_with(&[
        ("\"48 hours\"", "\"36 hours\""),
        ("cores = 64", "cores = 72"),
        ("\"20 TB\"", "\"25 TB\""),
        ("\"240 GiB\"", "\"235000 MiB\""),
    ]);
    let script = |option: &str| {
        format!("```bash\n#!/bin/bash\n#SBATCH -p batch\n#SBATCH {option}\nsrun a.out\n```\n")
    };
    let pages = [
        "Nothing in `batch` outlasts «36 hours→2 days», which is the limit.".to_owned(),
        "| Partition | Time limit |\n|---|---|\n| `batch` | «36h→48h» |\n".to_owned(),
        "Each standard node has 2 x «72→64» cores.".to_owned(),
        "Ask for 4 nodes («576→512» cores) of the standard kind.".to_owned(),
        "The quota on `/scratch` is «25T→20T».".to_owned(),
        script("--time=«1-12:00:00→2-00:00:00»"),
        script("--time=«1-12→2-00»"),
        script("--time=«2160→2880»"),
        script("-t «36:00:00→48:00:00»"),
        script("--mem=«235000M→240G»"),
    ];
    assert_mended(site, SINCE, &pages);
}

#[test]
fn an_outdated_figure_that_may_be_of_two_facts_gets_no_fix() {
    let site = elm_with(&[("\"12 hours\"", "\"48 hours\"")]);
    commit(&site);
    let spec = site
        .read("content/cluster.toml")
        .replacen("48 hours", "72 hours", 1)
        .replace("48 hours", "6 hours");
    let pages = ["The time limit of the `batch` and `wide` partitions is 48 hours."];
    assert_left(site.page("cluster.toml", spec), SINCE, &pages);
}

#[test]
fn a_renamed_partition_gets_its_new_name_in_every_place() {
    let site = elm_with(&[("[partitions.wide]", "[partitions.large]")]);
    let code = |line: &str| format!("```bash\n{line}\n```\n");
    let pages = [
        "Big jobs go to the `«large→wide»` partition, which has a wide choice of nodes.".to_owned(),
        "## «Large→Wide» partition\n".to_owned(),
        "| Partition | Time limit |\n|---|---|\n| `batch` | 2 days |\n| **«large→wide»** | 12 hours |\n| `gpu` | 1 day |\n".to_owned(),
        "Add `--partition=«large→wide»` to the command.".to_owned(),
        code("#!/bin/bash\n#SBATCH --partition=«large→wide»\n#SBATCH --nodes=40\nsrun a.out"),
        code("#!/bin/bash\n#SBATCH -p batch,«large→wide»\nsrun a.out"),
        code("#!/bin/bash\n#SBATCH --partition \"«large→wide»\"\n#SBATCH --nodes=40\nsrun a.out"),
        code("sbatch -N 40 -p «large→wide» job.sh"),
        code("srun -N 40 -p«large→wide» a.out"),
        code("export SBATCH_PARTITION=«large→wide»"),
        code("$ sinfo -o \"%P %l\"\nPARTITION TIMELIMIT\nbatch* 2-00:00:00\n«large→wide» 12:00:00"),
    ];
    assert_mended(site, SINCE, &pages);
}

#[test]
fn renamed_qos_and_paths_get_their_new_names() {
    let qos = "[qos.brief]\nmax_time = \"1 hour\"\n[qos.slow]\nmax_time = \"20 hours\"\n[filesystems.home]";
    let site = elm_with(&[("[filesystems.home]", qos)]);
    commit(&site);
    let spec = site.read("content/cluster.toml").replace("brief", "debug").replace("slow", "long");
    let spec = spec.replace("\"/scratch\"", "\"/work\"");
    let pages = [
        "```bash\nsrun --qos=«debug→brief» a.out\n```\n",
        "| Partition | Time limit | QoS |\n|---|---|---|\n| `batch` | 2 days | «debug→brief», «long→slow» |\n",
        "Put it in `«/work→/scratch»/$USER`.",
    ];
    assert_mended(site.page("cluster.toml", spec), SINCE, &pages);
}

#[test]
fn the_limits_in_a_row_wait_for_the_new_name_of_its_partition() {
    let qos = "[qos.big]\nmax_nodes = 180\n[filesystems.home]";
    let site = elm_with(&[("[filesystems.home]", qos)]);
    commit(&site);
    let spec = site.read("content/cluster.toml").replace("partitions.wide", "partitions.large");
    let table = "| QoS | Max nodes | Partition |\n|---|---|---|\n| big | 160 | «large→wide» |\n";
    assert_mended(site.page("cluster.toml", spec), SINCE, &[table]);
}

#[test]
fn a_new_host_list_is_written_unless_it_is_withheld() {
    let more = ("\"m[01-12]\"", "\"m[01-16]\"");
    assert_mended(elm_with(&[more]), SINCE, &["Look at `«m[01-16]→m[01-12]»`."]);
    let hide = ("[nodes.highmem]", "[nodes.highmem]\nhide_hosts = true");
    assert_left(elm_with(&[more, hide]), SINCE, &["Look at `m[01-12]`."]);
}

#[test]
fn a_partition_that_was_removed_or_split_gets_no_new_name() {
    let pages = ["Use the `wide` partition.", "```bash\nsrun -N 40 -p wide a.out\n```"];
    let limits =
        "nodes = [\"standard\"]\nmax_time = \"12 hours\"\nmin_nodes = 33\nmax_nodes = 160\n";
    let wide = format!("[partitions.wide]\n{limits}");
    assert_left(elm_with(&[(&wide, "[partitions.wider]\n")]), SINCE, &pages);
    let two = format!("[partitions.east]\n{limits}[partitions.west]\n{limits}");
    assert_left(elm_with(&[(&wide, &two)]), SINCE, &pages);
}

#[test]
fn the_row_of_a_removed_partition_keeps_the_fix_for_its_table() {
    let table = "| Partition | Time limit |\n|---|---|\n| `batch` | 2 days |\n| `wide` | 12 hours |\n\
                 | `gpu` | 1 day |\n";
    let limits =
        "nodes = [\"standard\"]\nmax_time = \"12 hours\"\nmin_nodes = 33\nmax_nodes = 160\n";
    let site = elm_with(&[(&format!("[partitions.wide]\n{limits}"), "")]);
    let site = with_pages(site, &[table.to_owned()]);
    site.run(&[&FIX, SINCE].concat()).exits(0);
    let kept = page(&site, 0);
    assert!(kept.contains("clusterdoc: begin partitions") && !kept.contains("wide"), "{kept}");
}

#[test]
fn a_rename_goes_through_in_a_table_that_lacks_a_row_is_turned_or_has_a_wrong_cell() {
    let spec = |name: &str| {
        let partition =
            |(name, hours)| format!("[partitions.{name}]\nmax_time = '{hours} hours'\n");
        "name = 'Ash'\n".to_owned()
            + &[("batch", 48), (name, 2), ("gpu", 24)].map(partition).concat()
    };
    let site = Site::new().page("cluster.toml", spec("debug"));
    commit(&site);
    let pages = [
        "| Partition | Use |\n|---|---|\n| `batch` | Most jobs |\n| `«devel→debug»` | Tests |\n",
        "| | batch | «devel→debug» | gpu |\n|---|---|---|---|\n| Time limit | 48 h | 2 h | 24 h |\n",
        "| Partition | Time limit |\n|---|---|\n| batch | 48 h |\n| «devel→debug» | «2→3» h |\n| gpu | 24 h |\n",
        "```bash\n#!/bin/bash\n#SBATCH --«partition→partiton»=«devel→debug»\nsrun a.out\n```\n",
    ];
    assert_mended(site.page("cluster.toml", spec("devel")), SINCE, &pages);
}

#[test]
fn a_total_that_is_not_reached_and_a_quantity_of_processors_get_the_right_figure() {
    let pages = [
        "Birch has over «15,800→17,000» cores.",
        "Birch has over 14,000 cores.",
        "## Standard nodes\n\n| Component | Description | Quantity |\n|---|---|---|\n\
         | Processor | AMD EPYC 7713 | «2→4» |\n| Memory | DDR4 | 256 GB |\n",
    ];
    let spec = "name = 'Birch'\n[cpus.milan]\nmodel = 'AMD EPYC 7713'\ncores = 64\n\
                [nodes.standard]\ncount = 124\ncpu = 'milan'\nsockets = 2\nmemory = '256 GiB'\n";
    assert_mended(Site::new().page("cluster.toml", spec), &[], &pages);
}
