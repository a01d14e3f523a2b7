//! Turns a typed table into a kept block, if nothing that its author typed is lost by that.

use base::diagnostic::{Diagnostic, Edit, Fix, Safety};
use base::source::Span;

use super::matching::{self, Match};
use super::{KeptPage, TYPED_TABLE, content};
use crate::check::figures::tables::transcript::{RowSubject, Transcript};
use crate::check::figures::{self, tables};
use crate::markdown::{Block, BlockKind, INVALID_BLOCK, InlineKind, is_margin, walk_inlines};
use crate::render::view::markdown;
use crate::site::inventory::{Inventory, TypedTable};

/// What would end the comment or its string, or be read by a template engine.
const UNFIT_FOR_ARGUMENTS: [&str; 6] = ["\"", "\\", "--", "{", "}", "\n"];

/// A note with its fix for each table of a page that can become a kept block.
pub fn typed_tables(page: KeptPage<'_>) -> Vec<Diagnostic> {
    let (own, inputs) = (&page.site.pages[page.index], &page.site.inputs);
    // With a marker out of place, it is not known which tables are typed.
    let has_stray_marker = own.document.diagnostics.iter().any(|it| it.is(&INVALID_BLOCK));
    if inputs.specs.is_empty() || !inputs.unreadable.is_empty() || has_stray_marker {
        return Vec::new();
    }
    let mut has_table = false;
    own.document.walk(|block| has_table |= matches!(block.kind, BlockKind::Table(_)));
    if !has_table {
        return Vec::new();
    }
    let inventory = Inventory::of(page.site, page.index);
    let is_plain = |table: &TypedTable<'_>| {
        !table.surroundings.expects_fault && table.block.is_some_and(has_only_words)
    };
    let transcripts = figures::transcripts(&inventory, page.clusters, is_plain);
    transcripts.iter().filter_map(|(table, typed)| note(page, table, typed)).collect()
}

/// Gives the findings about a table's rows the fix that keeps the table. Most pages have none.
pub fn offer_conversions(page: KeptPage<'_>, found: &mut [Diagnostic]) {
    let mut about_rows = found.iter_mut().filter(|it| tables::is_about_rows(it)).peekable();
    if about_rows.peek().is_none() {
        return;
    }
    let notes = typed_tables(page);
    for finding in about_rows {
        let place = finding.span.as_written();
        let covers = |fix: &&Fix| fix.edits.iter().any(|edit| edit.span().contains(&place));
        if let Some(fix) = notes.iter().filter_map(|note| note.fix.as_deref()).find(covers) {
            finding.fix = Some(Box::new(fix.clone()));
        }
    }
}

/// Whether a table has no link, footnote, value, attribute or the like. Emphasis says nothing.
fn has_only_words(block: &Block) -> bool {
    let BlockKind::Table(table) = &block.kind else { return false };
    let mut is_plain = block.attributes.is_empty();
    for cell in std::iter::once(&table.head).chain(&table.rows).flat_map(|row| &row.cells) {
        is_plain &= cell.attributes.is_empty();
        walk_inlines(&cell.content, &mut |inline| {
            is_plain &= inline.attributes.is_empty()
                && match &inline.kind {
                    InlineKind::Text(_) | InlineKind::Code { .. } | InlineKind::Break => true,
                    InlineKind::Styled(tag) => matches!(*tag, "em" | "strong"),
                    InlineKind::Html(html) => html.text.trim_matches(['<', '>', '/', ' ']) == "br",
                    _ => false,
                };
        });
    }
    is_plain
}

fn note(page: KeptPage<'_>, table: &TypedTable<'_>, typed: &Transcript) -> Option<Diagnostic> {
    let block = table.block?;
    let place = block.span.as_written();
    let margin = margin_of(page, block, &place)?;
    let cluster = &page.publications.iter().find(|it| it.cluster.id == typed.cluster)?.cluster;
    let found = matching::find(typed, cluster)?;

    // A snippet may be included by the pages of other clusters too.
    let is_shared =
        place.path() != page.site.pages[page.index].source.path && page.publications.len() > 1;
    let is_implied = page.cluster_around(&table.surroundings).is_some_and(|it| it.id == cluster.id);
    let call = call(&found, (is_shared || !is_implied).then_some(&cluster.id))?;
    let lines = content::lines_for(&markdown::write(&found.table, false, &|_| None), &margin);
    let text =
        format!("<!-- clusterdoc: begin {call} -->\n{lines}{margin}<!-- clusterdoc: end -->");

    let stale = typed.rows.iter().filter(|row| matches!(row.subject, RowSubject::Stale(_)));
    let stale = Vec::from_iter(stale.map(|row| format!("`{}`", row.cells[0].text)));
    let action = match &stale[..] {
        [] => "turn the table into a kept block".to_owned(),
        _ => format!("turn the table into a kept block, without {}", stale.join(", ")),
    };
    let fix = Fix::new(Safety::Unsafe, action, [Edit::new(&block.span, block.span.text(), &text)])?;
    let header = place.part(0..place.text().find('\n')?);
    let message = format!("this table could be kept up to date from the spec of {}", cluster.name);
    let help = "`clusterdoc check --keep-tables --fix --unsafe-fixes` turns it into a kept block";
    Some(Diagnostic::new(&TYPED_TABLE, header, message).help(help).fix(Some(fix)))
}

/// What the lines of a table start with, if they are all of it and can be replaced.
fn margin_of(page: KeptPage<'_>, block: &Block, place: &Span) -> Option<String> {
    let BlockKind::Table(table) = &block.kind else { return None };
    let is_in_one_piece = place.text().lines().count() == table.rows.len() + 2
        && table.rows.iter().all(|row| place.contains(&row.span.as_written()));
    // A cell beyond the header's last is a fault of its own, and is in no row.
    let faults = &page.site.pages[page.index].document.diagnostics;
    let has_fault = faults.iter().any(|fault| block.span.contains(&fault.span));
    // A caption goes with the block right above it, which would be the `end` comment.
    let after = &place.source().text[place.range().end..];
    let next = after.trim_start_matches(|c: char| c.is_whitespace() || c == '>').lines().next();
    let has_caption = next.is_some_and(|line| line.starts_with("///") && line.contains("caption"));
    let last = table.rows.last()?.span.as_written();
    let start = last.source().line_around(last.range().start).start;
    let margin = &last.source().text[start..last.range().start];
    (is_in_one_piece && !has_fault && !has_caption && is_margin(margin)).then(|| margin.to_owned())
}

/// What follows `begin`. `None` if a name or a heading cannot stand in a comment.
fn call(found: &Match, cluster: Option<&String>) -> Option<String> {
    let mut call = found.kind.name.to_owned();
    let cluster = cluster.map(|id| vec![id.clone()]);
    let arguments = &found.arguments;
    for (name, items) in
        [("cluster", &cluster), ("rows", &arguments.rows), ("columns", &arguments.columns)]
    {
        let Some(items) = items else { continue };
        if items.iter().any(|item| UNFIT_FOR_ARGUMENTS.iter().any(|signs| item.contains(signs))) {
            return None;
        }
        call += &match items.iter().any(|item| item.contains(',')) {
            true => format!(" {name}={{[\"{}\"]}}", items.join("\", \"")),
            false => format!(" {name}=\"{}\"", items.join(", ")),
        };
    }
    call.extend(arguments.transpose.map(|is| format!(" transpose={{{is}}}")));
    Some(call)
}
