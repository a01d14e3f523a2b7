//! `<!-- clusterdoc: expect RULE -->` and `<!-- clusterdoc: ignore -->`.

use super::levels::unknown_rule;
use crate::diagnostic::{Diagnostic, Example, Rule, Severity};
use crate::markdown::{Directive, DirectiveKind};

pub static UNMET_EXPECTATION: Rule = Rule {
    name: "unmet-expectation",
    severity: Severity::Warning,
    summary: "A block is marked as wrong on purpose, but is not wrong in that way.",
    explanation: "The page presumably tells its readers that the example fails. If the cluster has \
                  changed so that it works, the text is out of date.",
    failing: Example::site(&[(
        "content/index.md",
        "<!-- clusterdoc: expect broken-link -->\n[Home](index.md)\n",
    )]),
    passing: Example::site(&[(
        "content/index.md",
        "<!-- clusterdoc: expect broken-link -->\n[Gone](gone.md)\n",
    )]),
};

/// Applies a page's directives to its findings. Unless `complete`, some check was not run, so a
/// finding that is missing proves nothing.
pub fn apply(
    directives: &[Directive],
    found: &mut Vec<Diagnostic>,
    rules: &[&Rule],
    complete: bool,
) {
    let mut faults = Vec::new();
    for directive in directives {
        let DirectiveKind::Expect(name) = &directive.kind else { continue };
        faults.extend(unknown_rule(name.text(), name, rules));
        let mut met = !complete || rules.iter().all(|rule| rule.name != name.text());
        for finding in
            found.iter_mut().filter(|f| f.rule.name == name.text() && directive.covers(&f.span))
        {
            finding.allowed = Some("the page expects it".to_owned());
            met = true;
        }
        if !met {
            let message =
                format!("the block is expected to have the fault `{}`, but does not", name.text());
            let fault = Diagnostic::new(&UNMET_EXPECTATION, name.clone(), message);
            faults.push(
                fault.help("remove the comment, and check what the page says about the block"),
            );
        }
    }
    for ignored in
        directives.iter().filter(|directive| matches!(directive.kind, DirectiveKind::Ignore))
    {
        // What was left out or could not be printed is no matter of opinion.
        let stands =
            |f: &Diagnostic| crate::files::RULES.iter().any(|rule| rule.name == f.rule.name);
        found.retain(|finding| stands(finding) || !ignored.covers(&finding.span));
    }
    found.extend(faults);
}
