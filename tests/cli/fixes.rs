//! `check --fix` and `check --diff`.

mod cases;
mod files;
mod links;
mod property;

use serde_json::json;

use crate::support::{Run, Site, files_in};

const UNSAFE: &[&str] = &["--unsafe-fixes"];

/// Runs `check --fix`, and shows that a second run changes nothing.
#[track_caller]
fn fix(site: &Site, options: &[&str]) -> Run {
    let arguments = [&["check", "--fix", "--format", "json"], options].concat();
    let run = site.run(&arguments);
    let files = files_in(&site.path(""));
    assert!(site.run(&arguments).stderr.contains("Fixed nothing."));
    assert!(files == files_in(&site.path("")), "a second run changed a file");
    run
}

fn script(lines: &str) -> String {
    format!("```bash\n#!/bin/bash\n{lines}\nsrun ./solve\n```\n")
}

#[test]
fn json_has_the_fix_with_columns_in_characters_and_check_alone_writes_nothing() {
    let text = "Jülich: `sbatch --partion=gpu job.sh`\n";
    let site = Site::new().page("a.md", text);
    let found = &site.check().exits(1).findings()[0];
    let edit = json!({
        "file": "content/a.md", "line": 1, "column": 17, "end_line": 1, "end_column": 26,
        "text": "--partition",
    });
    assert_eq!(
        found["fix"],
        json!({ "safe": true, "message": "write `--partition`", "edits": [edit] })
    );
    assert_eq!((&found["end_line"], &found["end_column"]), (&json!(1), &json!(30)));
    assert_eq!(site.read("content/a.md"), text);
}

#[test]
fn a_person_is_told_what_can_be_fixed_what_was_and_what_is_left() {
    let site = Site::new().page("a.md", script("#SBATCH --output==a\n#SBATCH --walltime=5"));
    let run = site.run(&["check"]).exits(1);
    assert!(run.stdout.contains("= fix: remove the extra `=`"), "{}", run.stdout);
    assert!(run.stdout.contains("= unsafe fix: write `--time`"), "{}", run.stdout);
    assert!(
        run.stderr.contains("`check --fix` mends 1 finding, and 1 more with `--unsafe-fixes`.")
    );

    let run = site.run(&["check", "--fix"]).exits(1);
    assert!(run.stderr.contains("Fixed 1 finding in 1 file.\n"), "{}", run.stderr);
    assert!(run.stderr.contains("`check --fix --unsafe-fixes` mends 1 finding."));
    assert!(run.stdout.contains("--walltime") && !run.stdout.contains("--output"));
    assert_eq!(fix(&site, UNSAFE).exits(0).stdout, "");
}

#[test]
fn a_fix_that_would_bring_another_finding_is_left_to_the_author_and_the_others_are_made() {
    let page = |option: &str| {
        let faulty = script("#SBATCH --partion=gone");
        let sound = script(&format!("#SBATCH --{option}=gpu"));
        format!("{sound}\n{faulty}\n{sound}\n{sound}")
    };
    let site = Site::birch().page("birch/a.md", page("partion"));
    let run = fix(&site, &[]).exits(1);
    assert_eq!(site.read("content/birch/a.md"), page("partition"));
    assert_eq!(run.places(), ["content/birch/a.md:9:9 unknown-option"]);
    let reason = "content/birch/a.md:9 is left to you, because its fix would lead to \
                  `unknown-partition`: Birch has no partition `gone`.";
    assert!(run.stderr.contains(reason), "{}", run.stderr);
}

#[test]
fn what_the_author_has_accepted_or_switched_off_is_not_fixed() {
    let faulty = script("#SBATCH --partion=gpu");
    for comment in ["expect unknown-option", "ignore"] {
        let text = format!("<!-- clusterdoc: {comment} -->\n{faulty}");
        let site = Site::new().page("a.md", &text);
        fix(&site, UNSAFE).exits(0);
        assert_eq!(site.read("content/a.md"), text);
    }
    let off = "title = 'Docs'\nrules.unknown-option = 'off'\n";
    let site = Site::new().file("site.toml", off).page("a.md", &faulty);
    fix(&site, UNSAFE).exits(0);
    assert_eq!(site.read("content/a.md"), faulty);
}

#[test]
fn what_is_in_the_baseline_is_fixed_only_when_that_is_written_anew() {
    let faulty = script("#SBATCH --partion=gpu") + "\n[x](gone.md)\n";
    let site = Site::new().page("a.md", &faulty);
    site.run(&["check", "--write-baseline"]).exits(0);
    fix(&site, &[]).exits(0);
    assert_eq!(site.read("content/a.md"), faulty);
    let run = fix(&site, &["--write-baseline"]).exits(0);
    assert_eq!(site.read("content/a.md"), faulty.replace("partion", "partition"));
    assert!(run.stderr.contains("Recorded 1 finding"), "{}", run.stderr);
}

#[test]
fn a_site_that_cannot_be_read_is_reported_and_not_touched() {
    let site = Site::new().file("site.toml", "title = \"Docs").page("a.md", "[x](Index.md)\n");
    assert_eq!(fix(&site, &[]).exits(1).rules(), ["invalid-syntax"]);
    let run = site.run(&["check", "--diff"]).exits(1);
    assert!(run.stdout.is_empty() && run.stderr.contains("invalid-syntax"), "{run:?}");
}
