//! Findings as the protocol has them.

use base::diagnostic::{Diagnostic, Related, Severity};
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString};

use super::document::View;

/// The findings of a document that its author has not accepted.
pub fn shown(findings: &[Diagnostic], view: View<'_>) -> Vec<lsp_types::Diagnostic> {
    let open = findings.iter().filter(|finding| finding.allowed.is_none());
    let mut all = Vec::from_iter(open.map(|finding| one(finding, view)));
    // A file that the site knows by two names is checked under each.
    all.sort_by_key(|it| it.range.start);
    all.dedup();
    all
}

pub fn one(finding: &Diagnostic, view: View<'_>) -> lsp_types::Diagnostic {
    let related = |Related { span, message }: &Related| {
        let (location, message) = (view.location(span)?, message.clone());
        Some(DiagnosticRelatedInformation { location, message })
    };
    let related = Vec::from_iter(finding.related.iter().filter_map(related));
    lsp_types::Diagnostic {
        range: view.range(&finding.span),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(finding.rule.name.to_owned())),
        source: Some("clusterdoc".to_owned()),
        message: match &finding.help {
            Some(help) => format!("{}\nhelp: {help}", finding.message),
            None => finding.message.clone(),
        },
        related_information: (!related.is_empty()).then_some(related),
        ..Default::default()
    }
}
