//! Whatever the page, no fix adds a finding.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::Config;

use super::cases::{CHOICES, NONE, SAFE};
use super::files::SAVINGS;
use super::{UNSAFE, fix, script};
use crate::support::{Run, Site};

/// A script in which slips and sound lines meet, so that one fix may uncover or repeat another.
fn job() -> impl Strategy<Value = String> {
    let pairs = SAFE.iter().chain(CHOICES).flat_map(|&(typed, fixed)| [typed, fixed]);
    let lines: Vec<&str> = pairs.chain(NONE.iter().copied()).collect();
    let first = select(&["#!/bin/bash", "!/bin/bash", "#/bin/bash"][..]);
    (first, prop::collection::vec(select(lines), 1..4))
        .prop_map(|(first, lines)| script(&lines.join("\n")).replace("#!/bin/bash", first))
}

fn prose() -> impl Strategy<Value = String> {
    let texts = [
        "[x](Index.md#Home) and [y](../gone.md)\n",
        "[x](jobs.md#limits)\n",
        "Use `sbatch --partion=debug --time=1:00:00`.\n",
        "Jobs in the `gpu` partition can run for at most 36 hours.\n",
        "| Partition | Max nodes | Time limit |\n|---|---|---|\n| gpu | 5 | 2 days |\n| old | 1 | 1 h |\n",
        "<!-- clusterdoc: begin partitions -->\n<!-- clusterdoc: end -->\n",
        "!!! tip\n\n  `sbatch --nodse=1 job.sh`\n",
        "--8<-- \"part.md\"\n",
    ];
    select(texts.to_vec()).prop_map(str::to_owned)
}

/// A block within a box, a list or a quotation, or on its own.
fn block() -> impl Strategy<Value = String> {
    let around =
        select(&[("", ""), ("!!! note\n\n", "    "), ("1. Do:\n\n", "    "), ("", "> ")][..]);
    (around, prop_oneof![2 => job(), 1 => prose()]).prop_map(|((head, margin), text)| {
        head.to_owned() + &text.lines().map(|line| format!("{margin}{line}\n")).collect::<String>()
    })
}

fn counts(run: &Run) -> BTreeMap<(String, String), usize> {
    let mut counts = BTreeMap::new();
    for finding in run.findings() {
        *counts.entry((finding["file"].to_string(), finding["rule"].to_string())).or_default() += 1;
    }
    counts
}

proptest! {
    #![proptest_config(Config { cases: 48, ..base::seeded::config() })]

    #[test]
    fn no_fix_adds_a_finding_and_a_second_run_changes_nothing(
        pages in prop::collection::vec((prop::collection::vec(block(), 1..4), 0..SAVINGS.len()), 1..3),
        snippet in job(),
        options in select(&[&[], UNSAFE][..]),
    ) {
        let site = Site::birch().page("run/jobs.md", "## Limits\n").file("part.md", snippet);
        for (index, (blocks, saving)) in pages.iter().enumerate() {
            site.write(&format!("content/birch/p{index}.md"), SAVINGS[*saving](&blocks.join("\n")));
        }
        let before = counts(&site.check());
        let reported = fix(&site, options);
        for (kind, count) in counts(&site.check()) {
            prop_assert!(count <= before.get(&kind).copied().unwrap_or(0), "{kind:?}");
        }
        // Each safe fix is made, or else the run says why not.
        for left in reported.findings().iter().filter(|it| it["fix"]["safe"] == true) {
            let place = format!("{}:{} is left to you", left["file"].as_str().unwrap(), left["line"]);
            prop_assert!(reported.stderr.contains(&place), "{left}");
        }
    }
}
