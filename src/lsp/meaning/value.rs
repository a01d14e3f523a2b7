//! What a `{{ … }}` prints, and the key that it comes from.

use base::source::Span;
use spec::Spec;

use super::facts::{Meaning, as_text};
use crate::lsp::cursor::{Cursor, InPage};
use crate::lsp::expression;

pub fn at(cursor: &Cursor<'_>, page: &InPage<'_>) -> Option<Meaning> {
    let braces = expression::braces(cursor)?;
    let paths = Vec::from_iter(expression::paths(&braces));
    let path = paths.iter().find(|path| cursor.touches(&path.range())).or(paths.first())?;
    let templates = &page.loaded.prepared.templates;
    let print = |span: &Span| templates.value(span, page.spec).ok()?.map(|text| as_text(&text));
    let summary = match (print(path)?, print(&braces)) {
        (own, Some(whole)) if own != whole => {
            format!("`{}` is **{own}**, and this prints **{whole}**.", path.text())
        }
        (own, _) => format!("`{}` is **{own}**.", path.text()),
    };
    let inputs = &page.loaded.site.inputs;
    let place = match &expression::keys(path.text())[..] {
        ["cluster", keys @ ..] => place_in(page.spec?, keys),
        ["clusters", id, keys @ ..] => place_in(inputs.spec(id)?, keys),
        ["site", keys @ ..] => inputs.places.get(&keys.join(".")),
        keys => inputs.places.get(&keys.join(".")),
    };
    Some(Meaning::new(braces, summary, Some(place)))
}

/// Where a key is written. A figure that is worked out has the place of its entry.
fn place_in(spec: &Spec, keys: &[&str]) -> Span {
    let in_effect = match keys {
        ["partitions", name, "limits", key @ ..] | ["partitions", name, key @ ..] => {
            let limits = spec.cluster.limits_in_effect(spec.cluster.partition_named(name), None);
            let named = limits.all.iter().find(|limit| limit.name() == key.join("."));
            named.and_then(|it| limits.get(&it.key)).map(|it| spec.places.get(&it.place()))
        }
        _ => None,
    };
    let key = keys.join(".");
    let stated = || spec.places.exact(&key.replace("totals.", "stated."));
    spec.places.exact(&key).or(in_effect).or_else(stated).unwrap_or_else(|| spec.places.get(&key))
}
