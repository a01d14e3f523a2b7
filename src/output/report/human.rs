//! A finding in the style of a compiler.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use base::diagnostic::{Diagnostic, Safety, Severity};
use base::source::Span;

use super::printable;

/// How many bytes of a very long line are shown before a place, of it, and after it.
const MARGIN: usize = 400;

/// With colours, and an empty line after it.
pub fn styled(finding: &Diagnostic) -> String {
    render(finding, &Renderer::styled()) + "\n\n"
}

pub fn plain(finding: &Diagnostic) -> String {
    render(finding, &Renderer::plain())
}

fn render(finding: &Diagnostic, renderer: &Renderer) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut elements = place(&finding.span, AnnotationKind::Primary, None);
    for related in &finding.related {
        elements.extend(place(&related.span, AnnotationKind::Context, Some(&related.message)));
    }
    elements.extend(finding.help.iter().map(|help| Level::HELP.message(printable(help)).into()));
    elements.extend(finding.fix.iter().map(|fix| {
        let name = if fix.safety == Safety::Safe { "fix" } else { "unsafe fix" };
        Level::HELP.with_name(name).message(printable(&fix.message)).into()
    }));
    let title = level.primary_title(printable(&finding.message)).id(finding.rule.name);
    renderer.render(&[title.elements(elements)])
}

fn place<'a>(span: &'a Span, kind: AnnotationKind, label: Option<&'a str>) -> Vec<Element<'a>> {
    let path = printable(span.path());
    if span.source().text.is_empty() {
        return vec![Origin::path(path).line(1).char_column(1).into()];
    }
    let (text, marked) = excerpt(span);
    let is_cut = text[..marked.start].chars().count() + 1 != span.column();
    let snippet = Snippet::source(text)
        .line_start(span.line())
        .annotation(kind.span(marked).label(label.map(printable)));
    if is_cut {
        vec![Origin::path(path).line(span.line()).char_column(span.column()).into(), snippet.into()]
    } else {
        vec![snippet.path(path).into()]
    }
}

/// The first line of a place, safe to print, and the part of it that is meant.
fn excerpt(span: &Span) -> (String, Range<usize>) {
    let (text, range) = (&span.source().text, span.range());
    let line = span.source().line_around(range.start);
    let from = text.ceil_char_boundary(line.start.max(range.start.saturating_sub(MARGIN)));
    let end = text.floor_char_boundary(range.end.min(line.end).min(range.start + MARGIN));
    let to = text.floor_char_boundary(line.end.min(end + MARGIN));
    let [before, marked, after] =
        [from..range.start, range.start..end, end..to].map(|part| printable(&text[part]));
    let whole = format!("{before}{marked}{after}");
    // The three parts could join into something that none of them holds.
    let whole = whole.replace("##[", "##(");
    (whole, before.len()..before.len() + marked.len())
}
