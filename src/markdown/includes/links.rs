//! Keeps the links of an included file leading where they did in that file.

use std::sync::Arc;

use base::source::{Source, Span};
use base::{paths, url};
use rustc_hash::FxHashMap;

use crate::markdown::markup;
use crate::markdown::tree::Html;

/// Folders in order, each with the offset from which it holds.
type Stretches = Vec<(usize, String)>;

/// The folder from which relative links start, in each text where that is not the page's.
#[derive(Default)]
pub struct LinkFolders {
    page_folder: String,
    /// By the address of a text, which is kept so that no other gets it.
    texts: FxHashMap<usize, (Arc<Source>, Stretches)>,
    /// By path and folder.
    copies: FxHashMap<(String, String), Arc<Source>>,
}

impl LinkFolders {
    pub fn of_page(page: &Source) -> Self {
        Self { page_folder: paths::parent(&page.path).to_owned(), ..Self::default() }
    }

    /// The same text, in which links start from `folder`.
    pub fn starting_from(&mut self, source: Arc<Source>, folder: &str) -> Arc<Source> {
        if folder == self.page_folder {
            return source;
        }
        // The page may include the file in another way too, so this one needs a copy of its own.
        let copy = self.copies.entry((source.path.clone(), folder.to_owned()));
        let copy =
            Arc::clone(copy.or_insert_with(|| source.without(std::slice::from_ref(&(0..0)))));
        self.texts.insert(address(&copy), (Arc::clone(&copy), vec![(0, folder.to_owned())]));
        copy
    }

    /// Says that `source` goes on at `offset` with a text that was taken from `origin`.
    pub fn inherit(&mut self, source: &Arc<Source>, offset: usize, origin: &Span) {
        let folder = self.folder_at(origin).to_owned();
        let entry = self.texts.entry(address(source));
        entry.or_insert_with(|| (Arc::clone(source), Vec::new())).1.push((offset, folder));
    }

    fn folder_at(&self, at: &Span) -> &str {
        let folders = self.texts.get(&address(at.source())).map_or(&[][..], |text| &text.1);
        let passed = folders.partition_point(|(from, _)| *from <= at.range().start);
        folders[..passed].last().map_or(&self.page_folder, |(_, folder)| folder)
    }

    /// The target of the link at `at`, as the page itself would have to write it.
    pub fn target(&self, typed: String, at: &Span) -> String {
        let (folder, (path, suffix)) = (self.folder_at(at), url::split_suffix(typed.trim()));
        let is_relative = !(path.is_empty() || path.starts_with('/') || url::is_external(path));
        if folder == self.page_folder || !is_relative {
            return typed;
        }
        let slash = if path.ends_with('/') { "/" } else { "" };
        format!("{}{slash}{suffix}", way(&self.page_folder, &paths::join(folder, path)))
    }

    /// Does the same to each link of some raw HTML, whose links are in order.
    pub fn rewrite(&self, html: &mut Html) {
        if self.texts.is_empty() {
            return;
        }
        html.links.dedup_by(|next, link| next.range.start < link.range.end);
        let (mut text, mut done) = (String::new(), 0);
        for link in &mut html.links {
            let target = self.target(link.target.clone(), &link.span);
            text.push_str(&html.text[done..link.range.start]);
            let start = text.len();
            if target == link.target {
                text.push_str(&html.text[link.range.clone()]);
            } else {
                text.extend(target.chars().map(in_attribute));
            }
            (done, link.range, link.target) = (link.range.end, start..text.len(), target);
        }
        html.text = text + &html.text[done..];
        for ((old, _), moved) in html.boundaries.iter_mut().zip(markup::boundaries(&html.text)) {
            *old = moved;
        }
    }
}

/// A character as it is written in an attribute's value, in any quotes or none.
fn in_attribute(character: char) -> String {
    if character.is_whitespace() || "&<>\"'".contains(character) {
        format!("&#{};", u32::from(character))
    } else {
        character.to_string()
    }
}

fn address(source: &Arc<Source>) -> usize {
    Arc::as_ptr(source).addr()
}

/// The relative path that leads from a folder to `to`. Both are normalised.
pub fn way(from: &str, to: &str) -> String {
    let [from, to] =
        [from, to].map(|path| path.split('/').filter(|it| !it.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    let steps = [&vec![".."; from.len() - shared], &to[shared..]].concat();
    if steps.is_empty() { ".".to_owned() } else { steps.join("/") }
}
