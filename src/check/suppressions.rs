//! The comments by which a page accepts the findings of the next block:
//! `<!-- clusterdoc: expect RULE -->` and `<!-- clusterdoc: ignore -->`.

use base::diagnostic::{Diagnostic, Example, Property, Rule};
use base::source::Span;
use rustc_hash::FxHashSet;

use super::levels::unknown_rule;
use crate::markdown::{CheckerComment, Instruction};

pub(super) static UNMET_EXPECTATION: Rule = Rule {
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
    ..Rule::warning("unmet-expectation")
};

/// Applies a page's comments to its findings. If not `all_checks_ran`, an expected finding that is
/// missing proves nothing, and is not reported.
pub fn apply(
    checker_comments: &[CheckerComment],
    found: &mut Vec<Diagnostic>,
    rules: &[&Rule],
    all_checks_ran: bool,
) {
    if checker_comments.is_empty() {
        return;
    }
    found.sort_by_cached_key(|finding| start(&finding.span));
    let mut faults = Vec::new();
    for comment in checker_comments {
        let Instruction::Expect(name) = &comment.kind else { continue };
        faults.extend(unknown_rule(name.text(), name, rules));
        let rule = rules.iter().find(|rule| rule.name == name.text());
        let mut met = !all_checks_ran || rule.is_none_or(|rule| rule.has(Property::NeedsRevision));
        for index in covered(comment, found) {
            if found[index].rule.name == name.text() {
                found[index].allowed = Some("the page expects it".to_owned());
                met = true;
            }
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
    let ignoring = checker_comments.iter().filter(|it| matches!(it.kind, Instruction::Ignore));
    let ignored: FxHashSet<usize> = ignoring.flat_map(|it| covered(it, found)).collect();
    // No comment hides that a file could not be read.
    let stands = |f: &Diagnostic| f.rule.has(Property::FileNotRead);
    let mut is_ignored = (0..).map(|index| ignored.contains(&index));
    found.retain(|finding| is_ignored.next() == Some(false) || stands(finding));
    found.extend(faults);
}

fn start(span: &Span) -> (String, usize) {
    let written = span.as_written();
    (written.path().to_owned(), written.range().start)
}

/// The indexes of the findings in a comment's block. They are in the order of their starts.
fn covered(comment: &CheckerComment, found: &[Diagnostic]) -> Vec<usize> {
    let before = |place: (String, usize)| found.partition_point(|it| start(&it.span) < place);
    let within = |part: Span| before(start(&part))..before((part.path().into(), part.range().end));
    comment.block.iter().map(Span::as_written).flat_map(within).collect()
}
