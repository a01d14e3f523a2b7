//! The levels that a site gives to rules, throughout or by path.

use base::diagnostic::{Diagnostic, Example, Property, Rule, Severity};
use base::places::child_key;
use base::source::Span;
use base::{suggest, url};
use ignore::gitignore::Gitignore;
use indexmap::IndexMap;

use crate::config::Level;
use crate::site::{SharedInputs, own_patterns};

pub static RULES: &[&Rule] = &[&UNKNOWN_RULE];

static UNKNOWN_RULE: Rule = Rule {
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
    ..Rule::error("unknown-rule")
};

/// A finding if no rule has this name.
pub fn unknown_rule(name: &str, at: &Span, rules: &[&Rule]) -> Option<Diagnostic> {
    rules.iter().all(|rule| rule.name != name).then(|| {
        let meant = suggest::closest(name, rules.iter().map(|rule| rule.name));
        let help = suggest::meant_or(meant, "`clusterdoc explain` lists the rules");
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

/// The site's `rules`, or those of one of its `overrides`.
struct Levels<'a> {
    /// The files that they apply to, if not to all.
    paths: Option<Gitignore>,
    of_rules: &'a IndexMap<String, Level>,
    /// Where they are in the settings.
    key: String,
}

/// Gives each finding the level that the settings ask for, and adds the faults of those settings.
pub fn apply(inputs: &SharedInputs, found: &mut Vec<Diagnostic>, rules: &[&Rule]) {
    let throughout =
        Levels { paths: None, of_rules: &inputs.config.rules, key: "rules".to_owned() };
    let mut layers = vec![throughout];
    for (index, entry) in inputs.config.overrides.iter().enumerate() {
        let key = format!("overrides.{index}");
        let paths =
            Some(own_patterns(&entry.paths, &format!("{key}.paths"), &inputs.places, found));
        layers.push(Levels { paths, of_rules: &entry.rules, key: format!("{key}.rules") });
    }
    for Levels { of_rules, key, .. } in &layers {
        let at = |name| inputs.places.get(&child_key(key, name));
        found.extend(of_rules.keys().filter_map(|name| unknown_rule(name, &at(name), rules)));
    }
    found.retain_mut(|finding| {
        let path = finding.span.path().trim_start_matches('/');
        let level = layers.iter().rev().find_map(|Levels { paths, of_rules, .. }| {
            let level = of_rules.get(finding.rule.name)?;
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
