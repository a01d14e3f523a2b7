//! Fixes for broken links that have one right answer. A guess gets none, since a link to the wrong
//! page would never be reported again.

use std::path::Path;

use base::diagnostic::{Edit, Fix, Safety};
use base::paths;
use base::source::Span;
use base::text::offset_in;
use base::url::{self, Url};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::markdown::LinkKind;
use crate::site::{Leads, Link, Site, Target};

/// Finds where the target of a link has gone.
pub(super) struct Moves<'a> {
    site: &'a Site,
    /// The paths of all pages and files, by the last name of their [`plain`] form.
    by_name: FxHashMap<String, Vec<&'a str>>,
    /// Missing paths, in their plain form, whose namesake lacks a section that some link asks for.
    /// That namesake is another page.
    mistaken: FxHashSet<String>,
}

/// A path without what may differ between two spellings of it: capitals, and a page's ending.
fn plain(path: &str) -> String {
    let path: String = path.trim_end_matches('/').to_lowercase().nfc().collect();
    let stem = url::page_stem(&path).or(path.strip_suffix(".html")).unwrap_or(&path);
    let is_index = matches!(paths::file_name(stem), "index" | "readme");
    if is_index { paths::parent(stem) } else { stem }.to_owned()
}

/// Whether a link is the address of another site without its `https://`, as `example.org/jobs` is.
fn starts_with_host(typed: &str) -> bool {
    let name = typed.trim().split_once('/').and_then(|(first, _)| first.rsplit_once('.'));
    name.is_some_and(|(name, domain)| {
        !name.is_empty() && domain.len() > 1 && domain.chars().all(|c| c.is_ascii_alphabetic())
    })
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

impl<'a> Moves<'a> {
    /// `pages` are the links of pages, by index. `has_section` is asked of a page and a link to it.
    pub(super) fn new(
        site: &'a Site,
        paths: impl Iterator<Item = &'a str>,
        pages: &[(usize, &[Link])],
        has_section: impl Fn(usize, &str) -> bool,
    ) -> Self {
        let mut moves = Self { site, by_name: Default::default(), mistaken: Default::default() };
        for path in paths {
            moves.by_name.entry(paths::file_name(&plain(path)).to_owned()).or_default().push(path);
        }
        for &(from, links) in pages {
            for link in links.iter().filter(|link| link.leads == Leads::Nowhere) {
                let Some(wanted) = moves.readings(from, link).first().map(|it| plain(it)) else {
                    continue;
                };
                let page = moves.namesake(&wanted).and_then(|path| site.outputs.page_at(path));
                if page.is_some_and(|page| !has_section(page, &link.typed)) {
                    moves.mistaken.insert(wanted);
                }
            }
        }
        moves
    }

    /// The fix for a link in the page at index `from` that leads nowhere.
    pub(super) fn fix(&self, from: usize, link: &Link) -> Option<Fix> {
        let (target, safety) = self.target(from, link)?;
        // An include may have rewritten the link, so the text in the file is what counts.
        let whole = link.at.text();
        let bare = whole.strip_prefix('<').and_then(|it| it.strip_suffix('>')).unwrap_or(whole);
        let ((typed, _), start) = (url::split_suffix(bare), offset_in(whole, bare));
        let written = self.address(from, link, typed, target)?;
        Fix::writing(safety, &link.at.part(start..start + typed.len()), typed, &written)
    }

    /// The paths from the top of the site that a link may mean, the likeliest first.
    fn readings(&self, from: usize, link: &Link) -> Vec<String> {
        let (page, base) = (&self.site.pages[from], &self.site.inputs.base);
        let path = url::decode(url::split_suffix(link.typed.trim()).0);
        if url::is_external(&path) {
            let after_host = path.split_once("//").and_then(|(_, it)| Some(&it[it.find('/')?..]));
            return Vec::from_iter(after_host.and_then(|it| base.strip(it)).map(paths::from_top));
        } else if path.starts_with('/') {
            return vec![paths::from_top(base.strip(&path).unwrap_or(&path))];
        }
        let [as_source, as_address] =
            [paths::parent(&page.path), page.url.folder()].map(|folder| paths::join(folder, &path));
        match link.kind {
            LinkKind::Html => vec![as_address, as_source],
            _ if url::page_stem(&path).is_some() => vec![as_source],
            _ => vec![as_source, as_address],
        }
    }

    fn named_as(&self, wanted: &str) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.by_name.get(paths::file_name(wanted)).into_iter().flatten().copied()
    }

    /// The only page or file with the last name of a path. Any folder may have an index.
    fn namesake(&self, wanted: &str) -> Option<&'a str> {
        only(self.named_as(wanted)).filter(|_| !wanted.is_empty())
    }

    /// The path of the page or file that a link means, and how sure that is.
    fn target(&self, from: usize, link: &Link) -> Option<(&'a str, Safety)> {
        let (site, readings) = (self.site, self.readings(from, link));
        let first = readings.first()?;
        let wanted = plain(first);
        let respelt = readings.iter().find_map(|path| {
            let wanted = plain(path);
            only(self.named_as(&wanted).filter(|known| plain(known) == wanted))
        });
        let redirected = || {
            let old = Url::of_page(first, site.inputs.config.urls.directories);
            let Target::Redirect(index) = site.outputs.at_url(old.as_str())? else { return None };
            Some(site.pages[site.redirects[index].page?].path.as_str())
        };
        let moved = || {
            let is_other = self.mistaken.contains(&wanted) || starts_with_host(&link.typed);
            let found = self.namesake(&wanted).filter(|_| !is_other)?;
            let is_guess = self.may_be_counterparts(first, found);
            Some((found, if is_guess { Safety::Unsafe } else { Safety::Safe }))
        };
        let sure = |found: &'a str| (found, Safety::Safe);
        let is_elsewhere = |(found, _): &(&str, Safety)| *found != site.pages[from].path;
        let found = respelt
            .map(sure)
            .or_else(|| redirected().map(sure).or_else(moved).filter(is_elsewhere))?;
        // A link to a draft, or to a file that is left out, is right as it is.
        let file = paths::join(&site.inputs.config.content_folder(), first);
        let is_file = || site.world.locate(&file).and_then(|it| site.world.kind(&it)).ok();
        (respelt.is_some() || !is_file().is_some_and(|kind| kind.is_file())).then_some(found)
    }

    /// Whether a missing path and its namesake may be two pages of one kind: those of two clusters,
    /// of two programs in folders side by side, or of another site and this one.
    fn may_be_counterparts(&self, missing: &str, found: &str) -> bool {
        let content = self.site.inputs.config.content_folder();
        let cluster = |path: &str| {
            let file = paths::join(&content, path);
            let folders =
                self.site.inputs.specs.iter().map(|it| paths::parent(&it.places.source().path));
            folders.filter(|folder| Path::new(&file).starts_with(folder)).max().map(str::to_owned)
        };
        let are_of_two_clusters =
            cluster(missing).zip(cluster(found)).is_some_and(|(one, other)| one != other);
        let (missing, found) = (plain(missing), plain(found));
        let (folder, other) = (paths::parent(&missing), paths::parent(&found));
        let is_in_use =
            || self.by_name.values().flatten().any(|it| Path::new(&plain(it)).starts_with(folder));
        // The folders at the top are a site's chapters, between which pages do move.
        let are_side_by_side =
            folder.contains('/') && paths::parent(folder) == paths::parent(other);
        let is_of_other_site = missing.starts_with("../")
            && !Path::new(&found).ends_with(missing.trim_start_matches("../"));
        are_of_two_clusters || is_of_other_site || are_side_by_side && is_in_use()
    }

    /// How to write a link to `target` in the manner of `typed`.
    fn address(&self, from: usize, link: &Link, typed: &str, target: &str) -> Option<String> {
        let (site, page) = (self.site, &self.site.pages[from]);
        let published = match site.outputs.page_at(target) {
            Some(index) => site.pages[index].url.clone(),
            None => Url::new(target),
        };
        let is_as_read = typed == url::split_suffix(link.typed.trim()).0;
        let written = if !is_as_read {
            from_included_file(site, from, link, typed, target)?
        } else if url::is_external(typed) {
            site.inputs.base.absolute(&published)?
        } else if typed.starts_with('/') && url::page_stem(typed).is_some() {
            format!("/{}", url::encode(target))
        } else if typed.starts_with('/') {
            format!("{}{}", site.inputs.base.path(), url::encode(published.as_str()))
        } else if link.kind == LinkKind::Html {
            page.url.href_to(published.as_str())
        } else {
            Url::new(&page.path).href_to(target)
        };
        let dot = if typed.starts_with("./") && !written.starts_with('.') { "./" } else { "" };
        // Letters such as `ü` stay letters, unless the author has encoded them.
        let letters = url::decode(&written);
        let is_readable = |c: char| c.is_alphanumeric() || "/._-".contains(c);
        let stays_plain = !typed.contains('%') && letters.chars().all(is_readable);
        Some(format!("{dot}{}", if stays_plain { &*letters } else { &written }))
    }
}

/// The link from the folder of an included file, if that is where `typed` starts.
fn from_included_file(
    site: &Site,
    from: usize,
    link: &Link,
    typed: &str,
    target: &str,
) -> Option<String> {
    let (file, page) = (link.at.as_written(), &site.pages[from].source.path);
    let read = paths::join(paths::parent(page), url::split_suffix(link.typed.trim()).0);
    let starts_there = paths::join(paths::parent(file.path()), typed) == read;
    let target = paths::join(&site.inputs.config.content_folder(), target);
    (starts_there && link.kind != LinkKind::Html).then(|| Url::new(file.path()).href_to(&target))
}

/// The ids of a page by their letters and digits, whatever stands between them.
pub(super) struct Spellings<'a>(FxHashMap<String, FxHashSet<&'a str>>);

fn letters(id: &str) -> String {
    id.nfkd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'a> Spellings<'a> {
    pub(super) fn of(ids: impl Iterator<Item = &'a str>) -> Self {
        let mut all: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        for id in ids.filter(|id| id.contains(char::is_alphabetic)) {
            all.entry(letters(id)).or_default().insert(id);
        }
        Self(all)
    }

    /// The one id that a fragment is another spelling of.
    pub(super) fn meant(&self, fragment: &str) -> Option<&'a str> {
        only(self.0.get(&letters(fragment))?.iter().copied())
    }
}

/// Writes `id` for the fragment of a link.
pub(super) fn fragment_fix(typed: &str, at: &Span, id: &str) -> Option<Fix> {
    let read = typed.trim().split_once('#')?.1.split(":~:").next()?;
    let start = at.text().find('#')? + 1;
    let edit = Edit::new(&at.part(start..start + read.len()), read, id);
    let is_plain = id.chars().all(|c| c.is_alphanumeric() || "-_.:%".contains(c));
    Fix::new(Safety::Safe, format!("write `#{id}`"), [edit.filter(|_| is_plain)])
}
