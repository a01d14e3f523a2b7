//! The rule reference: that it is current, and that its examples do what it says.

use std::collections::BTreeSet;

use crate::support::{Site, repository};

fn reference() -> String {
    Site::empty().run(&["explain", "--all"]).exits(0).stdout
}

/// The rules that the example reports. `text` starts with the command's arguments.
fn reported(text: &str) -> Vec<String> {
    let site = Site::empty();
    for block in text.split("\n````").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        site.write(info.split('"').nth(1).unwrap(), format!("{body}\n"));
    }
    if !site.path("mkdocs.yml").exists() {
        std::fs::create_dir_all(site.path("content")).unwrap();
        if !site.path("site.toml").exists() {
            site.write("site.toml", "title = \"Docs\"\n");
        }
    }
    let args: Vec<&str> =
        text.split('`').next().unwrap().split(' ').chain(["--format", "json"]).collect();
    let run = site.run(&args);
    assert_ne!(run.code, Some(2), "{}", run.stderr);
    run.rules()
}

#[test]
fn the_manual_holds_the_current_reference() {
    let manual = std::fs::read_to_string(repository("docs/rules.md")).unwrap();
    assert!(manual == reference(), "run `cargo run -- explain --all > docs/rules.md`");
}

#[test]
fn every_rule_reports_its_failing_example_and_not_its_passing_one() {
    let (mut names, mut wrong) = (BTreeSet::new(), Vec::new());
    for section in reference().split("\n### ").skip(1) {
        let name = section.lines().next().unwrap().to_owned();
        for example in section.split("\n\n`clusterdoc ").skip(1) {
            let fails = match example.lines().next().unwrap().rsplit(' ').next() {
                Some("reports:") => true,
                Some("accepts:") => false,
                _ => continue,
            };
            let found = reported(example);
            if found.contains(&name) != fails {
                wrong.push(format!("{name}, failing: {fails}, found {found:?}"));
            }
        }
        assert!(names.insert(name.clone()), "two rules are named {name}");
    }
    assert!(names.len() > 30 && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn explain_lists_the_rules_and_explains_one() {
    assert!(Site::empty().run(&["explain"]).exits(0).stdout.contains("  time-over-limit "));
    assert!(
        Site::empty().run(&["explain", "broken-link"]).exits(0).stdout.contains("[Jobs](job.md)")
    );
}
