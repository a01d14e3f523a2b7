//! The levels that a site gives to rules, throughout or by path.

use base::diagnostic::{Diagnostic, Example, Property, Rule, Severity};
use base::places::child_key;
use base::source::Span;
use base::{paths, suggest, url};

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
        Property::MayLeak | Property::NeedsSpec | Property::NeedsRevision | Property::NotedOnce => {
            false
        }
    };
    finding.severity == Severity::Error && finding.rule.properties.iter().any(binds)
}

/// Whether a finding is the reason why a spec cannot be read.
pub fn leaves_spec_unread(finding: &Diagnostic) -> bool {
    is_binding(finding) && paths::file_name(finding.span.path()) == spec::FILE_NAME
}

/// Gives each finding the level that the settings ask for, and adds the faults of those settings.
pub fn apply(inputs: &SharedInputs, found: &mut Vec<Diagnostic>, rules: &[&Rule]) {
    let SharedInputs { config, places, .. } = inputs;
    let unknown = |key: &str, name| unknown_rule(name, &places.get(&child_key(key, name)), rules);
    found.extend(config.rules.keys().filter_map(|name| unknown("rules", name)));
    let mut overrides = Vec::new();
    for (index, entry) in config.overrides.iter().enumerate() {
        let key = |name| format!("overrides.{index}.{name}");
        found.extend(entry.rules.keys().filter_map(|name| unknown(&key("rules"), name)));
        overrides.push((own_patterns(&entry.paths, &key("paths"), places, found), &entry.rules));
    }
    found.retain_mut(|finding| {
        let (path, rule) = (finding.span.path().trim_start_matches('/'), finding.rule.name);
        let overridden = overrides.iter().rev().find_map(|(paths, levels)| {
            let level = levels.get(rule)?;
            paths.matched_path_or_any_parents(path, false).is_ignore().then_some(level)
        });
        let level = overridden.or_else(|| config.rules.get(rule));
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
