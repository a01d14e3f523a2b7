//! Figures in sentences, lists and comments.

mod fixes;

use std::collections::BTreeSet;

use crate::support::{Site, repository, version};

fn fixture(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("tests/fixtures/figures/{name}"))).unwrap()
}

fn elm() -> Site {
    Site::new().page("cluster.toml", fixture("cluster.toml"))
}

/// The name and the text of each case, which starts with `%% name`.
fn cases(file: &str) -> Vec<(String, String)> {
    let text = fixture(file);
    let cases = text.split("%% ").skip(1).map(|case| case.split_once('\n').unwrap());
    cases.map(|(name, page)| (name.to_owned(), page.to_owned())).collect()
}

/// The indexes of those pages that get a mismatch.
fn reported(pages: &[String]) -> BTreeSet<usize> {
    let site = elm();
    for (index, page) in pages.iter().enumerate() {
        site.write(&format!("content/page-{index}.md"), format!("# Guide\n\n{page}"));
    }
    let findings = site.check().findings();
    let mismatches = findings
        .iter()
        .filter(|it| it["rule"] == "figure-mismatch" || it["rule"] == "table-mismatch");
    let index = |file: &str| file["content/page-".len()..file.len() - ".md".len()].parse().unwrap();
    mismatches.map(|it| index(it["file"].as_str().unwrap())).collect()
}

#[test]
fn each_wrong_fact_is_reported() {
    let mut pages = Vec::new();
    for (_, page) in cases("facts.txt") {
        pages.extend((0..page.matches('«').count()).map(|at| version(&page, Some(at))));
    }
    let reported = reported(&pages);
    let missed: Vec<_> =
        (0..pages.len()).filter(|it| !reported.contains(it)).map(|it| &pages[it]).collect();
    assert!(pages.len() > 40 && missed.is_empty(), "{missed:#?}");
}

#[test]
fn true_facts_and_figures_that_only_look_like_facts_are_not_reported() {
    let all = [cases("facts.txt"), cases("look-alikes.txt")].concat();
    let pages: Vec<_> = all.iter().map(|(_, page)| version(page, None)).collect();
    let alarms: Vec<_> = reported(&pages).into_iter().map(|it| &all[it].0).collect();
    assert!(alarms.is_empty(), "{alarms:#?}");
}

#[test]
fn a_finding_is_a_warning_at_the_figure_and_names_the_specs() {
    let site = elm().page("index.md", "# Elm\n\nStandard nodes have **96** cores.\n");
    let run = site.check().exits(0);
    assert_eq!(run.places(), ["content/index.md:3:23 figure-mismatch"]);
    let finding = &run.findings()[0];
    assert_eq!(finding["severity"], "warning");
    let message = finding["message"].as_str().unwrap();
    assert!(message.ends_with("of node type `standard`, but the spec has 128"), "{message}");
}

#[test]
fn saved_forms_of_a_page_give_the_same_finding() {
    let page = "# Elm\n\nStandard nodes have\n192 GB of memory.\n";
    let forms = [
        page.replace('\n', "\r\n"),
        format!("\u{feff}{page}"),
        page.replace("2 GB", "2\u{a0}GB"),
        page.replace("2 GB", "2&nbsp;GB"),
    ];
    for form in forms {
        let places = elm().page("index.md", &form).check().places();
        assert_eq!(places, ["content/index.md:4:1 figure-mismatch"], "{form:?}");
    }
}

#[test]
fn a_figure_that_is_not_judged_is_skipped_with_its_reason() {
    let page = "# Elm\n\nLogin nodes have 512 GB of memory.\n\nStandard nodes have 128 cores.\n";
    let run = elm().page("index.md", page).run(&["check", "--skipped", "--format", "json"]);
    assert_eq!(run.places(), ["content/index.md:3:18 skipped"]);
    let message = run.findings()[0]["message"].as_str().unwrap().to_owned();
    assert!(message.contains("the spec does not give the memory per node"), "{message}");
}

#[test]
fn a_checker_comment_silences_a_sentence() {
    let page = "# Elm\n\n<!-- clusterdoc: ignore -->\nStandard nodes have 96 cores.\n";
    assert_eq!(elm().page("index.md", page).check().rules(), [""; 0]);
}

#[test]
fn the_cluster_of_a_sentence_is_the_one_that_it_names() {
    let oak = "name = \"Oak\"\n[nodes.thin]\ncount = 9\ncores_per_node = 40\n";
    let page = "# Both\n\nElm has 128 cores per node, while Oak has 40 cores per node.\n\n\
                On Oak, each node has 128 cores.\n";
    let site = Site::new()
        .page("elm/cluster.toml", fixture("cluster.toml"))
        .page("oak/cluster.toml", oak)
        .page("index.md", page);
    assert_eq!(site.check().places(), ["content/index.md:5:23 figure-mismatch"]);
}

/// Words of the vocabulary, numbers and marks in any order, which the grammar has to survive.
#[test]
fn jumbled_facts_cause_no_panic() {
    let text = fixture("facts.txt") + &fixture("look-alikes.txt");
    let text = version(&text, None).replace("```", "").replace("%%", "18446744073709551615");
    let words: Vec<&str> = text.split_whitespace().collect();
    let site = elm();
    for stride in 2..60 {
        let jumbled = (0..words.len()).map(|at| words[at * stride % words.len()]);
        let lines: Vec<String> = jumbled
            .collect::<Vec<_>>()
            .chunks(stride % 9 + 1)
            .map(|it| format!("- {}\n", it.join(" ")))
            .collect();
        site.write(
            &format!("content/page-{stride}.md"),
            format!("Each node has:\n\n{}", lines.concat()),
        );
    }
    let run = site.check();
    assert!(!run.stderr.contains("panicked") && !run.findings().is_empty(), "{}", run.stderr);
}

#[test]
fn each_section_of_the_wrong_cases_gets_a_finding_and_the_right_ones_none() {
    let site = Site::copy_of("tests/fixtures/figures/cases");
    let findings = site.check().findings();
    let faults: Vec<_> = findings.iter().filter(|it| it["severity"] != "note").collect();
    let lines_in = |file: &str| -> Vec<usize> {
        let in_file = faults.iter().filter(|it| it["file"] == file);
        in_file.map(|it| it["line"].as_u64().unwrap() as usize).collect()
    };
    assert_eq!(lines_in("docs/right.md"), [0; 0]);
    assert_eq!(lines_in("queues.csv").len(), 1);
    let (page, lines) = (site.read("docs/wrong.md"), lines_in("docs/wrong.md"));
    let mut start = 1;
    for (index, section) in page.split("\n## ").enumerate() {
        let end = start + section.split('\n').count();
        let is_elsewhere = index == 0 || section.contains("data_table");
        assert!(is_elsewhere || lines.iter().any(|it| (start..end).contains(it)), "{section}");
        start = end;
    }
}
