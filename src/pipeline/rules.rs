//! The list of all rules, and their reference.

use std::fmt::Write;

use base::diagnostic::{Example, Rule};
use base::toml_file;
use jobs::slurm::import;

use crate::{check, config, markdown, render, site, world};

/// The rules by what they are about.
static GROUPS: &[(&str, &[&[&Rule]])] = &[
    ("Specs", &[spec::RULES, spec::check::RULES]),
    ("Jobs", &[jobs::rules::RULES, check::script_text::RULES, check::clusters::RULES]),
    ("Tables in pages", &[check::tables::RULES]),
    ("Slurm's output", &[import::RULES]),
    (
        "Pages",
        &[
            markdown::RULES,
            &[&markdown::HIDDEN_SENTENCE],
            render::templates::RULES,
            check::links::RULES,
            check::suppressions::RULES,
            check::mermaid::RULES,
        ],
    ),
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
            let _ = writeln!(
                out,
                "  {:width$}  {:7}  {}",
                rule.name,
                rule.severity.name(),
                rule.summary
            );
        }
    }
    out
}

/// A rule's explanation and examples, in Markdown.
pub fn explain(rule: &Rule) -> String {
    let mut out = format!(
        "### {}\n\n{} Default level: {}.\n\n{}\n",
        rule.name,
        rule.summary,
        rule.severity.name(),
        rule.explanation
    );
    for (verb, example) in [("reports", &rule.failing), ("accepts", &rule.passing)] {
        write_example(&mut out, verb, example);
    }
    out
}

fn write_example(out: &mut String, verb: &str, example: &Example) {
    if !example.files.is_empty() {
        let _ = writeln!(out, "\n`clusterdoc {}` {verb}:", example.command.join(" "));
    }
    for (path, text) in example.files {
        let language = path.rsplit_once('.').map_or("text", |(_, ending)| ending);
        let _ = writeln!(
            out,
            "\n````{language} title=\"{path}\"\n{}\n````",
            text.trim_end_matches('\n')
        );
    }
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
