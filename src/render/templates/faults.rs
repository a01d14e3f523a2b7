//! Tera's errors as findings with a place.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Rule};
use base::source::{Source, Span};
use tera::{Error, ErrorKind, Tera};

use super::figures::{self, Addition};
use super::rules::TEMPLATE_ERROR;
use crate::site::ThemeFiles;

/// Each template as it was typed, and what Tera reads in it besides.
pub type Sources = BTreeMap<String, (Arc<Source>, Vec<Addition>)>;

/// Gives Tera the templates, the site's own with the additions of [`figures`].
pub fn load(tera: &mut Tera, theme: &ThemeFiles) -> (Sources, Vec<Diagnostic>) {
    let typed =
        theme.templates.iter().map(|(name, it)| (name.clone(), (Arc::clone(it), Vec::new())));
    let mut sources: Sources = typed.collect();
    // A syntax error is best told of the text as it was typed.
    let diagnostics = load_as_typed(tera, &sources);
    let mut longer = Vec::new();
    for (name, (source, additions)) in &mut sources {
        if theme.own.contains_key(name) && tera.contains_template(name) {
            *additions = figures::in_template(&source.text);
        }
        if !additions.is_empty() {
            longer.push((name.clone(), figures::with_additions(&source.text, additions)));
        }
    }
    // Tera takes all or none. Without the additions, it says where it cannot compute with a figure.
    if !longer.is_empty() && tera.add_raw_templates(longer).is_err() {
        sources.values_mut().for_each(|(_, additions)| additions.clear());
    }
    (sources, diagnostics)
}

/// Adds every template that can be added, and reports the others.
///
/// Tera takes all of a batch or none, and stops at the first syntax error, so the faulty files are
/// taken out in turn. A template that only misses one of those goes without a finding of its own.
fn load_as_typed(tera: &mut Tera, sources: &Sources) -> Vec<Diagnostic> {
    let mut left = sources.clone();
    let mut diagnostics = Vec::new();
    while let Err(error) = tera.add_raw_templates(left.iter().map(|(name, s)| (name, &s.0.text))) {
        let is_consequence = !diagnostics.is_empty();
        let before = left.len();
        for (name, fault) in placed(&error, sources) {
            let misses_another = ["unknown component", "unknown template", "template '"]
                .iter()
                .any(|start| fault.message.starts_with(start));
            left.remove(name);
            if !(is_consequence && misses_another) {
                diagnostics.push(fault);
            }
        }
        if left.len() == before {
            diagnostics.push(finding(&TEMPLATE_ERROR, Span::file("templates"), &error.to_string()));
            break;
        }
    }
    diagnostics
}

/// The finding for an error in rendering the template `name`.
pub fn in_template(error: &Error, sources: &Sources, name: &str) -> Diagnostic {
    placed(error, sources).into_iter().next().map_or_else(
        || finding(&TEMPLATE_ERROR, Span::file(format!("templates/{name}")), &message(error)),
        |(_, fault)| fault,
    )
}

/// The finding for an error in what a page wrote at `written`.
pub fn in_page(
    error: &Error,
    sources: &Sources,
    rule: &'static Rule,
    written: &Span,
) -> Diagnostic {
    let text = message(error);
    let fault = finding(rule, written.clone(), &text);
    match placed(error, sources).into_iter().next() {
        // A message with help comes from a built-in function, and is about the page's arguments.
        Some((_, inner)) if !text.contains('\n') => fault.related(inner.span, "raised here"),
        _ => fault,
    }
}

/// Each fault that `error` holds, with the name of its template.
fn placed<'a>(error: &Error, sources: &'a Sources) -> Vec<(&'a str, Diagnostic)> {
    let at = |name: &str, range: Range<usize>, text: &str| {
        let (name, (source, additions)) = sources.get_key_value(name)?;
        let typed = |offset| figures::typed_offset(offset, additions);
        let range = typed(range.start)..typed(range.end);
        Some((name.as_str(), finding(&TEMPLATE_ERROR, source.span(range), text)))
    };
    match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
            at(report.filename(), report.span().range.clone(), report.message())
                .into_iter()
                .collect()
        }
        ErrorKind::CircularExtend { tpl: name, .. }
        | ErrorKind::CircularInclude { tpl: name, .. }
        | ErrorKind::MissingParent { current: name, .. } => {
            at(name, 0..0, &error.to_string()).into_iter().collect()
        }
        ErrorKind::Msg(text) if text.starts_with("error: ") => preformatted(text)
            .filter_map(|(text, name, line, column)| {
                let start = offset(&sources.get(name)?.0.text, line, column);
                at(name, start..start, text)
            })
            .collect(),
        // "Component `a` is defined in both `b.html` and `c.html`" names its files only in words.
        ErrorKind::Msg(text) => {
            text.rsplit('`').find_map(|name| at(name, 0..0, text)).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// The message, file, line and column of each report in a text that Tera has already laid out.
fn preformatted(text: &str) -> impl Iterator<Item = (&str, &str, usize, usize)> {
    text.lines().zip(text.lines().skip(1)).filter_map(|(first, second)| {
        let mut place = second.trim_start().strip_prefix("--> ")?.rsplitn(3, ':');
        let (column, line) = (place.next()?.parse().ok()?, place.next()?.parse().ok()?);
        Some((first.strip_prefix("error: ")?, place.next()?, line, column))
    })
}

fn offset(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let within = text[start..].chars().take(column.saturating_sub(1));
    start + within.map(char::len_utf8).sum::<usize>()
}

fn message(error: &Error) -> String {
    match error.kind() {
        ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) => {
            report.message().to_owned()
        }
        other => {
            let text = other.to_string();
            preformatted(&text).next().map_or_else(|| text.clone(), |report| report.0.to_owned())
        }
    }
}

/// A second line of `text` is the help.
fn finding(rule: &'static Rule, span: Span, text: &str) -> Diagnostic {
    let (text, help) = text.split_once('\n').unwrap_or((text, ""));
    let mut letters = text.trim_end_matches('.').chars();
    let first = letters.next().into_iter().flat_map(char::to_lowercase);
    let fault = Diagnostic::new(rule, span, first.chain(letters).collect::<String>());
    if help.is_empty() { fault } else { fault.help(help) }
}
