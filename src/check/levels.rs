//! The levels that a site gives to rules, throughout or by path.

use base::diagnostic::{Diagnostic, Example, Property, Rule, Severity};
use base::places::child_key;
use base::source::Span;
use base::{suggest, url};
use ignore::gitignore::Gitignore;
use indexmap::IndexMap;

use crate::config::Level;
use crate::site::{Setup, own_patterns};

pub static RULES: &[&Rule] = &[&UNKNOWN_RULE];

static UNKNOWN_RULE: Rule = Rule {
    name: "unknown-rule",
    severity: Severity::Error,
    properties: &[],
    summary: "A setting or a comment names a rule that does not exist.",
    explanation: "`clusterdoc explain` lists the rules.",
    failing: Example::site(&[(
        "site.toml",
        "title = \"Docs\"\n\n[rules]\nbroken-links = \"error\"\n",
    )]),
    passing: Example::site(&[(
        "site.toml",
        "title = \"Docs\"\n\n[rules]\nbroken-link = \"error\"\n",
    )]),
};

pub fn unknown_rule(name: &str, at: &Span, rules: &[&Rule]) -> Option<Diagnostic> {
    rules.iter().all(|rule| rule.name != name).then(|| {
        let help = match suggest::closest(name, rules.iter().map(|rule| rule.name)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "`clusterdoc explain` lists the rules".to_owned(),
        };
        Diagnostic::new(&UNKNOWN_RULE, at.clone(), format!("there is no rule `{name}`")).help(help)
    })
}

/// Whether an error means that a file was not read, so that accepting it would publish a site
/// with a part missing or a part too many. Neither a level nor the baseline can.
pub fn is_binding(finding: &Diagnostic) -> bool {
    let in_page = url::page_stem(finding.span.path()).is_some();
    let binds = |property: &Property| match property {
        Property::FileNotRead | Property::StopsBuild => true,
        Property::SpoilsSettings => !in_page,
        Property::MayLeak | Property::NeedsSpec | Property::NotedOnce => false,
    };
    finding.severity == Severity::Error && finding.rule.properties.iter().any(binds)
}

/// Gives each finding the level that the settings ask for, and adds the faults of those settings.
pub fn apply(setup: &Setup, found: &mut Vec<Diagnostic>, rules: &[&Rule]) {
    let mut layers: Vec<(Option<Gitignore>, &IndexMap<String, Level>, String)> =
        vec![(None, &setup.config.rules, "rules".to_owned())];
    for (index, entry) in setup.config.overrides.iter().enumerate() {
        let key = format!("overrides.{index}.paths");
        let paths = own_patterns(&entry.paths, &key, &setup.places, found);
        layers.push((Some(paths), &entry.rules, format!("overrides.{index}.rules")));
    }
    for (_, levels, key) in &layers {
        let at = |name| setup.places.get(&child_key(key, name));
        found.extend(levels.keys().filter_map(|name| unknown_rule(name, &at(name), rules)));
    }
    found.retain_mut(|finding| {
        let path = finding.span.path().trim_start_matches('/');
        let level = layers.iter().rev().find_map(|(paths, levels, _)| {
            let level = levels.get(finding.rule.name)?;
            let applies =
                |paths: &Gitignore| paths.matched_path_or_any_parents(path, false).is_ignore();
            paths.as_ref().is_none_or(applies).then_some(level)
        });
        finding.severity = match level {
            _ if is_binding(finding) => finding.severity,
            Some(Level::Off) => return false,
            Some(Level::Note) => Severity::Note,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Error) => Severity::Error,
            None => finding.severity,
        };
        true
    });
}
