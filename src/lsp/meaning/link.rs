//! The page, section or file that a link leads to.

use base::source::Span;
use base::url;

use super::facts::{Meaning, as_text};
use crate::lsp::cursor::{Cursor, InPage};
use crate::markdown::{BlockKind, Inline, InlineKind, walk_inlines};
use crate::site::{Leads, Page, Target};

pub fn at(cursor: &Cursor<'_>, page: &InPage<'_>) -> Option<Meaning> {
    let (site, (_, own, inventory)) = (&page.loaded.site, page.parsed.as_ref()?);
    let labelled = link_with_label_at(cursor, own);
    let is_meant = |at: &Span| match labelled {
        Some(link) => (link.span.path(), link.span.range()) == (at.path(), at.range()),
        None => cursor.is_in(at),
    };
    let link = inventory.links.iter().find(|link| is_meant(&link.at))?;
    let label = labelled.and_then(|it| it.children.iter().find(|it| cursor.is_in(&it.span)));
    let typed = label.map_or(&link.at, |label| &label.span).clone();
    let fragment = link.typed.split_once('#').map_or("", |(_, fragment)| fragment);
    let (index, id) = match link.leads {
        Leads::To(Target::Page(index)) => (index, url::decode(fragment)),
        Leads::To(Target::Redirect(index)) => (site.redirects[index].page?, url::decode(fragment)),
        Leads::Reference(index) => {
            (index?, link.typed.trim().to_lowercase().replace(' ', "-").into())
        }
        Leads::To(Target::File(index)) => {
            let file = Span::file(&site.listing.files[index].shown);
            return Some(Meaning::new(typed, String::new(), Some(file)));
        }
        Leads::To(Target::Generated) | Leads::Elsewhere | Leads::Nowhere => return None,
    };
    let target = &site.pages[index];
    let heading = target.document.headings.iter().find(|heading| heading.id == id);
    let titles = std::iter::once(site.title(index)).chain(heading.map(|it| it.text.as_str()));
    let summary = Vec::from_iter(titles.map(as_text)).join(" › ");
    // A page that is made from a spec has no file of its own.
    let place = match target.generated {
        true => target.clusters.spec(&site.inputs).map(|spec| spec.places.get("")),
        false => Some(place_of(target, &id).unwrap_or_else(|| target.source.span(0..0))),
    };
    Some(Meaning::new(typed, summary, place))
}

/// The span of a link is that of its target, so its text has to be looked for apart.
fn link_with_label_at<'a>(cursor: &Cursor<'_>, page: &'a Page) -> Option<&'a Inline> {
    let mut found = None;
    page.document.walk(|block| {
        for run in block.runs() {
            walk_inlines(run, &mut |inline| {
                let is_link = matches!(
                    inline.kind,
                    InlineKind::Link(_) | InlineKind::Image(_) | InlineKind::Reference(_)
                );
                if is_link && inline.children.iter().any(|label| cursor.is_in(&label.span)) {
                    found = Some(inline);
                }
            });
        }
    });
    found
}

/// The first block that has an id, or that holds something with it.
fn place_of(page: &Page, id: &str) -> Option<Span> {
    let mut found = None;
    page.document.walk(|block| {
        let is_in = |html: &crate::markdown::Html| html.ids.iter().any(|own| own == id);
        let mut has_it = block.attributes.get("id") == Some(id)
            || matches!(&block.kind, BlockKind::Html(html) if is_in(html));
        for run in block.runs() {
            walk_inlines(run, &mut |inline| {
                has_it |= inline.attributes.get("id") == Some(id)
                    || matches!(&inline.kind, InlineKind::Html(html) if is_in(html));
            });
        }
        if has_it && found.is_none() {
            found = Some(block.span.as_written());
        }
    });
    found
}
