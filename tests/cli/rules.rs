//! The rule reference: that it is current, that its examples do what it says, and what each rule
//! prints.
//!
//! After a deliberate change to a finding, run `UPDATE_SNAPSHOTS=1 cargo test --test cli rules::`
//! and read the diff of `tests/snapshots/rules`.

use std::collections::BTreeMap;
use std::fs;

use crate::support::{Site, files_in, repository};

fn reference() -> String {
    Site::empty().run(&["explain", "--all"]).exits(0).stdout
}

/// Each rule's section of the reference, by the rule's name.
fn sections() -> BTreeMap<String, String> {
    let mut sections = BTreeMap::new();
    for section in reference().split("\n### ").skip(1) {
        let (name, text) = section.split_once('\n').unwrap();
        let earlier = sections.insert(name.to_owned(), text.to_owned());
        assert!(earlier.is_none(), "two rules are named {name}");
    }
    assert!(sections.len() > 30);
    sections
}

/// A site, and the command to run in it.
struct Example {
    site: Site,
    command: String,
}

impl Example {
    /// The example in a rule's section that the reference introduces with `verb`.
    fn in_section(section: &str, verb: &str) -> Option<Self> {
        let introduction = format!("` {verb}:\n");
        let mut examples = section.split("\n\n`clusterdoc ").skip(1);
        let (command, files) = examples.find_map(|text| text.split_once(&introduction))?;
        let site = Site::empty();
        for block in files.split("\n````").skip(1).step_by(2) {
            let (info, body) = block.split_once('\n').unwrap();
            site.write(info.split('"').nth(1).unwrap(), format!("{body}\n"));
        }
        if !site.path("mkdocs.yml").exists() {
            fs::create_dir_all(site.path("content")).unwrap();
            if !site.path("site.toml").exists() {
                site.write("site.toml", "title = \"Docs\"\n");
            }
        }
        Some(Self { site, command: command.to_owned() })
    }

    /// An example that breaks the rule: the reference's, or one that a page of text cannot show.
    fn failing(rule: &str, section: &str) -> Self {
        Self::in_section(section, "reports").unwrap_or_else(|| {
            let site = Site::new();
            match rule {
                "bad-encoding" => site.write("content/a.md", b"# Sites\n\nJ\xfclich\n"),
                "limit-exceeded" => site.write("content/a.md", ">".repeat(50) + " a\n"),
                "broken-symlink" => {
                    std::os::unix::fs::symlink("gone.md", site.path("content/a.md")).unwrap();
                }
                "outdated-figure" => {
                    let spec = |time| {
                        format!("name = \"A\"\n\n[partitions.batch]\nmax_time = \"{time}\"\n")
                    };
                    site.write("content/a/cluster.toml", spec("48 hours"));
                    site.write(
                        "content/a/jobs.md",
                        "Split any job that needs more than two days.\n",
                    );
                    crate::since::commit(&site);
                    site.write("content/a/cluster.toml", spec("72 hours"));
                    return Self { site, command: "check --since HEAD".to_owned() };
                }
                _ => panic!("{rule} needs a failing example, in its definition or here"),
            }
            Self { site, command: "check".to_owned() }
        })
    }

    fn reports(&self, rule: &str) -> bool {
        let args: Vec<&str> = self.command.split(' ').chain(["--format", "json"]).collect();
        let run = self.site.run(&args);
        assert_ne!(run.code, Some(2), "{}", run.stderr);
        run.rules().iter().any(|found| found == rule)
    }

    /// What a user sees in a terminal: the command, its findings, the summary and the exit status.
    fn transcript(&self) -> String {
        let run = self.site.run(&self.command.split(' ').collect::<Vec<_>>());
        let status = run.code.unwrap();
        let text =
            format!("$ clusterdoc {}\n{}{}[exit {status}]\n", self.command, run.stdout, run.stderr);
        text.replace(self.site.path("").canonicalize().unwrap().to_str().unwrap(), "[site]")
    }
}

#[test]
fn the_manual_holds_the_current_reference() {
    let manual = std::fs::read_to_string(repository("docs/rules.md")).unwrap();
    assert!(manual == reference(), "run `cargo run -- explain --all > docs/rules.md`");
}

/// A rule that no `RULES` lists would be reported, but could not be explained, expected or set off.
#[test]
fn every_rule_in_the_source_is_in_the_reference() {
    let mut defined = Vec::new();
    for (path, bytes) in ["src", "crates"].iter().flat_map(|folder| files_in(&repository(folder))) {
        if path.ends_with(".rs") {
            let source = String::from_utf8(bytes).unwrap();
            for definition in source.split(": Rule = Rule {").skip(1) {
                let (fields, base) = definition.split_once("..Rule::").unwrap();
                let name = base.split('"').nth(1).unwrap();
                assert!(fields.contains("summary:") && fields.contains("explanation:"), "{name}");
                defined.push(name.to_owned());
            }
        }
    }
    defined.sort();
    assert_eq!(defined, sections().into_keys().collect::<Vec<_>>());
}

#[test]
fn every_rule_reports_its_failing_example_and_not_its_passing_one() {
    let mut wrong = Vec::new();
    for (rule, section) in sections() {
        if !Example::failing(&rule, &section).reports(&rule) {
            wrong.push(format!("{rule} accepts its failing example"));
        }
        if Example::in_section(&section, "accepts").is_some_and(|example| example.reports(&rule)) {
            wrong.push(format!("{rule} reports its passing example"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_rule_prints_its_snapshot() {
    let folder = repository("tests/snapshots/rules");
    let printed: BTreeMap<String, String> = sections()
        .iter()
        .map(|(rule, text)| (format!("{rule}.txt"), Example::failing(rule, text).transcript()))
        .collect();
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::remove_dir_all(&folder).unwrap();
        fs::create_dir(&folder).unwrap();
        for (file, text) in &printed {
            fs::write(folder.join(file), text).unwrap();
        }
    }

    let mut stored: BTreeMap<String, Vec<u8>> = files_in(&folder).into_iter().collect();
    let mut wrong = Vec::new();
    for (file, text) in &printed {
        match stored.remove(file).map(|bytes| String::from_utf8(bytes).unwrap()) {
            Some(snapshot) if snapshot == *text => {}
            Some(snapshot) => wrong.push(format!("{file} has\n{snapshot}but we print\n{text}")),
            None => wrong.push(format!("{file} is missing, and we print\n{text}")),
        }
    }
    wrong.extend(stored.keys().map(|file| format!("{file} is the snapshot of no rule\n")));
    assert!(wrong.is_empty(), "\n{}\nUPDATE_SNAPSHOTS=1 accepts this.", wrong.join("\n"));
}

#[test]
fn explain_lists_the_rules_and_explains_one() {
    assert!(Site::empty().run(&["explain"]).exits(0).stdout.contains("  time-over-limit "));
    assert!(
        Site::empty().run(&["explain", "broken-link"]).exits(0).stdout.contains("[Jobs](job.md)")
    );
}
