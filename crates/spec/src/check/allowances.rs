//! Applies `[[allow]]`, and reports the entries that no longer match anything.

use base::diagnostic::{Diagnostic, Findings, Rule, Tally};
use base::suggest;

use super::report::Report;
use super::{RULES, example};
use crate::{Allow, Spec};

/// Only `drift` sees Slurm's output, so it alone can tell whether these entries still match.
const DRIFT: &str = "drift";

pub static STALE_ALLOWANCE: Rule = Rule {
    summary: "An `[[allow]]` entry matches no finding.",
    explanation: "Readers see its reason beside the figure, so an entry that has outlived its \
                  discrepancy misleads them. Remove it, or correct its `rule` or `at`.",
    failing: example!(
        "nodes.standard.count = 120",
        "stated.nodes = 120",
        "[[allow]]",
        r#"rule = "wrong-total""#,
        r#"at = "stated.nodes""#,
        r#"reason = "Eight more nodes are on order.""#,
    ),
    passing: example!(
        "nodes.standard.count = 120",
        "stated.nodes = 128",
        "[[allow]]",
        r#"rule = "wrong-total""#,
        r#"at = "stated.nodes""#,
        r#"reason = "Eight more nodes are on order.""#,
    ),
    ..Rule::warning("stale-allowance")
};

pub fn apply(report: Report<'_>) -> Findings {
    let Report { spec, cluster, mut found, figures, skips, .. } = report;
    let mut used = vec![false; cluster.allow.len()];
    for (key, diagnostic) in &mut found {
        if let Some((index, allow)) = cluster.allowance(diagnostic.rule.name, key) {
            used[index] = true;
            diagnostic.allowed = Some(allow.reason.clone());
        } else if !diagnostic.is(&super::references::UNKNOWN_REFERENCE) {
            let (help, rule) = (diagnostic.help.get_or_insert_default(), diagnostic.rule.name);
            help.push_str(&format!(
                "\nto publish it as it is, add [[allow]] with rule = \"{rule}\", at = \"{key}\" \
                 and a reason"
            ));
        }
    }
    // An entry that came with a shared one is judged in its own spec.
    let is_own = |index: usize| spec.taken_from(&format!("allow.{index}")).is_none();
    let unused = cluster.allow.iter().enumerate();
    let unused =
        unused.filter(|&(index, allow)| !used[index] && allow.rule != DRIFT && is_own(index));
    let stale: Vec<_> = unused.map(|(index, allow)| stale(spec, index, allow, &found)).collect();
    let diagnostics = found.into_iter().map(|(_, diagnostic)| diagnostic).chain(stale).collect();
    Findings { diagnostics, tally: Tally { figures, skips, ..Tally::default() } }
}

fn stale(spec: &Spec, index: usize, allow: &Allow, found: &[(String, Diagnostic)]) -> Diagnostic {
    let Allow { rule, at, .. } = allow;
    let place = |name: &str| spec.places.get(&format!("allow.{index}.{name}"));
    let rules = RULES.iter().map(|rule| rule.name).chain([DRIFT]);
    if !rules.clone().any(|name| name == rule) {
        let message = format!("`{rule}` is not a rule that is reported in a spec");
        return Diagnostic::new(&STALE_ALLOWANCE, place("rule"), message)
            .help(suggest::help(rule, rules));
    }
    let mut same_rule = found.iter().filter(|(_, finding)| finding.rule.name == rule);
    let help = if same_rule.clone().any(|(key, _)| allow.covers(key)) {
        "an earlier entry already allows it: remove one of the two".to_owned()
    } else if let Some((key, _)) = same_rule.find(|(_, finding)| finding.allowed.is_none()) {
        format!("there is one at `{key}`: name that place, or remove the entry")
    } else {
        "remove the entry".to_owned()
    };
    let message = format!("this entry allows nothing: no `{rule}` is left at `{at}`");
    Diagnostic::new(&STALE_ALLOWANCE, place("at"), message).help(help)
}
