//! Values in `{{ }}`, and components with their arguments.

use base::text::{is_word, leading};
use lsp_types::CompletionItemKind;
use spec::EntryKind;

use super::offer::{Choice, Offer};
use crate::lsp::cursor::{Cursor, InPage, is_in_name};
use crate::lsp::expression;

pub fn offer(cursor: &Cursor<'_>, page: &InPage<'_>) -> Option<Offer> {
    let is_in_value = |typed: &str| typed.matches('{').count() > typed.matches('}').count();
    match expression::typed_call(cursor) {
        Some((typed, is_kept)) if !is_in_value(typed) => {
            Some(in_call(cursor, page, typed, is_kept))
        }
        Some(_) => value(cursor, page),
        None => expression::typed_in_braces(cursor).and_then(|_| value(cursor, page)),
    }
}

fn value(cursor: &Cursor<'_>, page: &InPage<'_>) -> Option<Offer> {
    if let Some(offer) = quoted_key(cursor, page) {
        return Some(offer);
    }
    let start = cursor.word(is_in_name).range().start;
    let before = cursor.source.span(cursor.line().start..start);
    let path = expression::paths(&before).find(|path| path.range().end == start);
    let keys = match &path {
        Some(path) if path.text().ends_with('.') => expression::keys(path.text()),
        None if before.text().trim_end().ends_with(['{', '(', '+', '*', '/', '~']) => Vec::new(),
        _ => return None,
    };
    let below = page.loaded.prepared.templates.keys_below(&keys, page.spec).into_iter();
    let choices = below.filter(|key| key.name.chars().all(is_in_name));
    let choices = choices.map(|key| (key.name, key.printed)).collect();
    Some(Offer { start, kind: CompletionItemKind::FIELD, choices })
}

/// After `["`, where a key may have any punctuation.
fn quoted_key(cursor: &Cursor<'_>, page: &InPage<'_>) -> Option<Offer> {
    let (before, rest) = cursor.before().rsplit_once('[')?;
    let typed = rest.strip_prefix(['"', '\'']).filter(|it| !it.contains(['"', '\'']))?;
    let before = cursor.source.span(cursor.line().start..cursor.line().start + before.len());
    let path = expression::paths(&before).find(|path| path.range().end == before.range().end)?;
    let keys = expression::keys(path.text());
    let below = page.loaded.prepared.templates.keys_below(&keys, page.spec).into_iter();
    let choices = below.map(|key| (key.name, key.printed)).collect();
    Some(Offer { start: cursor.offset - typed.len(), kind: CompletionItemKind::FIELD, choices })
}

/// `typed` starts with the component's name.
fn in_call(cursor: &Cursor<'_>, page: &InPage<'_>, typed: &str, is_kept: bool) -> Offer {
    let signatures = page.loaded.prepared.templates.signatures();
    let name = leading(typed, is_word);
    let start = cursor.word(is_in_name).range().start;
    if name.len() == typed.len() {
        // Only a table can be kept as Markdown.
        let all = signatures
            .iter()
            .filter(|it| !is_kept || it.arguments.iter().any(|it| it == "columns"));
        let choices = all.map(|it| (it.name.to_owned(), Some(it.arguments.join(", "))));
        return Offer { start, kind: CompletionItemKind::FUNCTION, choices: choices.collect() };
    }
    if !typed.matches('"').count().is_multiple_of(2) {
        let before = typed.rsplit_once("=\"").map_or("", |(before, _)| before);
        let argument = before.rsplit(' ').next().unwrap_or("");
        let choices = values_of(page, name, argument);
        return Offer { start, kind: CompletionItemKind::ENUM_MEMBER, choices };
    }
    let line = &cursor.source.text[cursor.line()];
    let arguments = signatures.iter().filter(|it| it.name == name).flat_map(|it| &it.arguments);
    let missing =
        arguments.map(|it| format!("{it}=")).filter(|it| !line.contains(&format!(" {it}")));
    let is_at_name = cursor.source.text[..start].ends_with(' ');
    let choices = missing.filter(|_| is_at_name).map(|text| (text, None)).collect();
    Offer { start, kind: CompletionItemKind::PROPERTY, choices }
}

/// What may stand between the quotation marks of an argument.
fn values_of(page: &InPage<'_>, component: &str, argument: &str) -> Vec<Choice> {
    let below = |path: &[&str]| {
        let keys = page.loaded.prepared.templates.keys_below(path, page.spec);
        Vec::from_iter(keys.into_iter().map(|key| key.name))
    };
    let table = match component {
        "hardware" | "local_storage" | "node_diagram" => EntryKind::NodeType.table(),
        "submission" | "partition_diagram" => EntryKind::Partition.table(),
        "processors" => EntryKind::Processor.table(),
        "network" => EntryKind::Network.table(),
        other => other,
    };
    let names = match argument {
        "cluster" | "clusters" => below(&["clusters"]),
        "rows" | "node" | "partitions" => below(&["cluster", table]),
        "columns" => {
            let entries = below(&["cluster", table]);
            let keys = entries.iter().flat_map(|entry| below(&["cluster", table, entry]));
            Vec::from_iter(keys.collect::<indexmap::IndexSet<_>>())
        }
        _ => Vec::new(),
    };
    names.into_iter().map(|name| (name, None)).collect()
}
