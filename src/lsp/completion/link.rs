//! The targets of a link: the site's pages and files, and a page's sections.

use std::sync::LazyLock;

use base::paths;
use base::url::{self, Url};
use lsp_types::CompletionItemKind;
use regex::Regex;

use super::offer::{Choice, Offer};
use crate::lsp::cursor::{Cursor, InPage};
use crate::markdown::AnchorKind;
use crate::site::{Page, Site, Target};

/// The target so far of `[text](…`, `![text](…` or `[name]: …`.
static TARGET: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"(?:(?<image>!\[[^\]]*)?\]\(|^\s*\[[^\]^]+\]:\s+)";
    Regex::new(&format!(r"{start}<?(?<target>[^\s()<>]*)$")).expect("the pattern is valid")
});

pub fn offer(cursor: &Cursor<'_>, page: &InPage<'_>) -> Option<Offer> {
    let (site, found) = (&page.loaded.site, TARGET.captures(cursor.before())?);
    let typed = Some(found.name("target")?.as_str()).filter(|it| !url::is_external(it))?;
    Some(match typed.split_once('#') {
        Some((path, fragment)) => Offer {
            start: cursor.offset - fragment.len(),
            kind: CompletionItemKind::REFERENCE,
            choices: sections(target(site, page, path)?),
        },
        None => Offer {
            start: cursor.offset - typed.len(),
            kind: CompletionItemKind::FILE,
            choices: (files(site, page.path, found.name("image").is_some()).into_iter())
                .map(|(href, title)| (as_begun(typed, href), title))
                .collect(),
        },
    })
}

/// An editor shows only the choices that fit what is typed, so a `./` has to stay.
fn as_begun(typed: &str, href: String) -> String {
    if typed.starts_with("./") && !href.starts_with("../") { format!("./{href}") } else { href }
}

/// The page that a link names by its file or by its address.
fn target<'a>(site: &'a Site, from: &InPage<'a>, typed: &str) -> Option<&'a Page> {
    let (own, typed) = (from.parsed.as_ref().map(|(_, page, _)| *page), url::decode(typed));
    if typed.is_empty() {
        return own;
    }
    let seen_from = |folder: &str| paths::from_top(&paths::join(folder, &typed));
    let by_address = || match site.outputs.at_url(&seen_from(own?.url.folder()))? {
        Target::Page(index) => Some(index),
        _ => None,
    };
    let index = site.outputs.page_at(&seen_from(paths::parent(from.path))).or_else(by_address)?;
    Some(&site.pages[index])
}

fn sections(page: &Page) -> Vec<Choice> {
    let document = &page.document;
    let heading =
        |id: &str| document.headings.iter().find(|it| it.id == id).map(|it| it.text.clone());
    let mut anchors = Vec::from_iter(&document.anchors);
    anchors.sort_by_key(|anchor| anchor.kind == AnchorKind::Other);
    anchors.into_iter().map(|anchor| (anchor.id.clone(), heading(&anchor.id))).collect()
}

/// The nearest come first.
fn files(site: &Site, from: &str, is_image: bool) -> Vec<Choice> {
    let pages = site.pages.iter().enumerate().filter(|(_, page)| !is_image && page.path != from);
    let pages = pages.map(|(index, page)| (&page.path, Some(site.title(index).to_owned())));
    let fits = |path: &&String| {
        !is_image || mime_guess::from_path(path).first().is_some_and(|it| it.type_() == "image")
    };
    let files = site.listing.files.iter().map(|file| &file.path).filter(fits);
    let (all, from) = (pages.chain(files.map(|path| (path, None))), Url::new(from));
    let mut all = Vec::from_iter(all.map(|(path, title)| (from.markdown_href_to(path), title)));
    all.sort_by_key(|(href, _)| href.matches('/').count());
    all
}
