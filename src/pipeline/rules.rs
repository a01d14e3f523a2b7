//! All rules, and the reference that `clusterdoc explain` prints from them.
//!
//! A rule is a `static` beside the check that reports it, and an entry in the nearest `RULES`.
//! This file changes only when the reference gets a section, or a crate or top-level module its
//! first rule.

use std::fmt::Write;

use base::diagnostic::Rule;
use base::toml_file;
use jobs::slurm::import;

use crate::{check, config, kept, markdown, render, site, world};

/// The sections of the reference, each with its title and the modules' lists of rules.
static GROUPS: &[(&str, &[&[&Rule]])] = &[
    ("Specs", &[spec::check::RULES]),
    ("Jobs", &[jobs::rules::RULES, check::script_text::RULES, check::clusters::RULES]),
    ("Figures in pages", &[check::figures::tables::RULES, check::figures::RULES, kept::RULES]),
    ("Slurm's output", &[import::RULES]),
    ("Pages", &[markdown::RULES, render::templates::RULES, check::RULES]),
    (
        "Settings and files",
        &[toml_file::RULES, config::RULES, check::levels::RULES, site::RULES, world::RULES],
    ),
];

pub fn all() -> Vec<&'static Rule> {
    GROUPS.iter().flat_map(|(_, lists)| lists.concat()).collect()
}

/// One line for each rule.
pub fn overview() -> String {
    let width = all().iter().map(|rule| rule.name.len()).max().unwrap_or(0);
    let mut out = String::new();
    for (title, lists) in GROUPS {
        let _ = writeln!(out, "{}{title}", if out.is_empty() { "" } else { "\n" });
        for rule in lists.concat() {
            let Rule { name, severity, summary, .. } = rule;
            let _ = writeln!(out, "  {name:width$}  {:7}  {summary}", severity.name());
        }
    }
    out
}

/// A rule's explanation and examples, in Markdown.
pub fn explain(rule: &Rule) -> String {
    let Rule { name, summary, explanation, .. } = rule;
    let level = rule.severity.name();
    let mut out = format!("### {name}\n\n{summary} Default level: {level}.\n\n{explanation}\n");
    for (verb, example) in [("reports", &rule.failing), ("accepts", &rule.passing)] {
        if !example.files.is_empty() {
            let _ = writeln!(out, "\n`clusterdoc {}` {verb}:", example.command.join(" "));
        }
        for (path, text) in example.files {
            let language = path.rsplit_once('.').map_or("text", |(_, ending)| ending);
            let text = text.trim_end_matches('\n');
            let _ = writeln!(out, "\n````{language} title=\"{path}\"\n{text}\n````");
        }
    }
    out
}

/// The manual's page on rules.
pub fn reference() -> String {
    let mut out = "# Rules\n\n`clusterdoc explain --all` writes this page, and the tests run every example on it.\n".to_owned();
    for (title, lists) in GROUPS {
        let _ = writeln!(out, "\n## {title}");
        for rule in lists.concat() {
            let _ = write!(out, "\n{}", explain(rule));
        }
    }
    out
}
