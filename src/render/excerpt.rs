//! A page's HTML for use elsewhere: in a listing of posts, or in a feed.
//!
//! The page is rendered as for its own address, and that HTML is rewritten. So raw HTML and
//! components come along like the rest.

use base::{escape, paths, url};
use rustc_hash::FxHashMap;

use super::article;
use super::expansion::Expansion;
use super::highlight::Highlighter;
use super::templates::Templates;
use crate::markdown::Ids;
use crate::markdown::markup::{HtmlToken, HtmlTokens, StartTag};
use crate::site::inventory::Inventory;
use crate::site::{Site, without_html_comments};

const VOID: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];

/// The article of the page at `index`, with any comment that may be its separator still in it.
pub fn article(
    site: &Site,
    templates: &Templates,
    highlighter: Option<&Highlighter>,
    index: usize,
) -> String {
    let expansion = Expansion::of(site, index, &Inventory::of(site, index).embeds, templates);
    article::with_comments(site, index, expansion.html, highlighter)
}

/// What comes before the first separator and after it, if there is one.
pub fn split<'a>(html: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    if separator.is_empty() || !html.contains(separator) {
        return None;
    }
    let at = HtmlTokens::new(html).find_map(|(token, range)| match token {
        _ if html[range.start..].starts_with(separator) => Some(range.start),
        HtmlToken::Text => Some(range.start + html[range].find(separator)?),
        _ => None,
    })?;
    Some((&html[..at], &html[at + separator.len()..]))
}

/// The text of some HTML, still escaped.
pub fn text(html: &str) -> String {
    let texts = HtmlTokens::new(html).filter(|(token, _)| matches!(token, HtmlToken::Text));
    texts.map(|(_, range)| &html[range]).collect()
}

/// The minutes that it takes to read an article, counted as Material does.
pub fn reading_time(html: &str, words_per_minute: usize) -> usize {
    let text = escape::reversed(&text(html));
    let is_word = |sign: char| sign.is_alphanumeric() || sign == '_';
    let words = text.split(|sign| !is_word(sign)).filter(|word| !word.is_empty()).count();
    // Python's `re.split` counts the empty word after the last full stop.
    let words = words + usize::from(!text.trim_end().ends_with(is_word));
    let images = html.matches("<img").count();
    let for_images: usize = (0..images).map(|seen| 12_usize.saturating_sub(seen).max(3)).sum();
    ((words * 60).div_ceil(words_per_minute) + for_images).div_ceil(60).max(1)
}

/// HTML from another page. It has no comments or permalinks, and closes all that it opens.
#[derive(Default)]
pub struct Excerpt {
    /// The id and the HTML of the heading that opened the page, which is not in `body`.
    pub title: Option<(String, String)>,
    pub body: String,
}

/// Where an excerpt goes.
pub struct Destination<'a> {
    /// The link from there to a path from the top of the site.
    pub href: &'a dyn Fn(&str) -> String,
    /// What a link from the top of the host needs before it.
    pub origin: &'a str,
    /// The ids that are taken there.
    pub ids: &'a mut Ids,
    /// Whether it stands below another page's title, so that its headings go down by a level.
    pub is_below_title: bool,
}

impl Excerpt {
    /// Rewrites `html`, which is the article of the page at `index` or the start of it.
    pub fn new(site: &Site, index: usize, html: &str, to: Destination<'_>) -> Self {
        let (page, html) = (&site.pages[index], without_html_comments(html));
        let mut rewriter = Rewriter { from: &page.url, to, new_ids: FxHashMap::default() };
        let (mut excerpt, mut open) = (Self::default(), Vec::new());
        let mut awaits_title = page.document.title().is_some();
        let (mut is_in_title, mut is_in_permalink) = (false, false);
        for (token, range) in HtmlTokens::new(&html) {
            let typed = &html[range];
            let written = match token {
                HtmlToken::End(name) if is_in_permalink && name == "a" => {
                    is_in_permalink = false;
                    continue;
                }
                _ if is_in_permalink => continue,
                HtmlToken::Start(tag) if is_permalink(&tag) => {
                    is_in_permalink = true;
                    continue;
                }
                HtmlToken::Start(tag) if awaits_title && tag.name == "h1" => {
                    let id = rewriter.id(value(&tag, "id").unwrap_or("post"));
                    excerpt.title = Some((id, String::new()));
                    (awaits_title, is_in_title) = (false, true);
                    continue;
                }
                HtmlToken::End(name) if is_in_title && name == "h1" => {
                    is_in_title = false;
                    continue;
                }
                // The whole title becomes a link.
                HtmlToken::Start(StartTag { name, .. }) | HtmlToken::End(name)
                    if is_in_title && name == "a" =>
                {
                    continue;
                }
                HtmlToken::Start(tag) => {
                    let is_empty = typed.ends_with("/>") || VOID.contains(&tag.name.as_str());
                    open.extend((!is_empty).then(|| rewriter.name(&tag.name)));
                    rewriter.start_tag(&tag, typed)
                }
                HtmlToken::End(name) => {
                    let name = rewriter.name(&name);
                    // One that closes nothing here would close an element of the other page.
                    let Some(at) = open.iter().rposition(|own| *own == name) else { continue };
                    open.truncate(at);
                    format!("</{name}>")
                }
                _ => typed.to_owned(),
            };
            match &mut excerpt.title {
                Some((_, title)) if is_in_title => title.push_str(&written),
                _ => excerpt.body.push_str(&written),
            }
        }
        excerpt.body.extend(open.iter().rev().map(|name| format!("</{name}>")));
        excerpt
    }
}

fn value<'a>(tag: &'a StartTag, name: &str) -> Option<&'a str> {
    tag.attributes.iter().find(|it| it.name == name).map(|it| it.value.as_str())
}

fn is_permalink(tag: &StartTag) -> bool {
    tag.name == "a" && value(tag, "class") == Some("headerlink")
}

struct Rewriter<'a> {
    from: &'a url::Url,
    to: Destination<'a>,
    new_ids: FxHashMap<String, String>,
}

impl Rewriter<'_> {
    fn name(&self, name: &str) -> String {
        match name.as_bytes() {
            [b'h', level @ b'1'..=b'5'] if self.to.is_below_title => {
                format!("h{}", char::from(level + 1))
            }
            _ => name.to_owned(),
        }
    }

    fn id(&mut self, old: &str) -> String {
        self.new_ids.entry(old.to_owned()).or_insert_with(|| self.to.ids.suffixed(old)).clone()
    }

    fn start_tag(&mut self, tag: &StartTag, typed: &str) -> String {
        let name = self.name(&tag.name);
        let (mut out, mut is_changed) = (format!("<{name}"), name != tag.name);
        for attribute in &tag.attributes {
            let old = attribute.value.as_str();
            let new = match (tag.name.as_str(), attribute.name.as_str()) {
                // The buttons of each set of tabs share a name, which no other set may have.
                (_, "id") | ("label", "for") | ("input", "name") => self.id(old),
                ("a", "href") => self.address(old),
                (_, "href") if old.starts_with('#') => format!("#{}", self.id(&old[1..])),
                (_, "href" | "src" | "poster" | "action") | ("object", "data") => self.address(old),
                (_, "srcset") if !old.contains("data:") => {
                    let choices = old.split(',').map(|choice| {
                        let (address, size) = choice.trim().split_once(' ').unwrap_or((choice, ""));
                        format!("{} {size}", self.address(address))
                    });
                    choices.collect::<Vec<_>>().join(", ")
                }
                _ => old.to_owned(),
            };
            is_changed |= new != old;
            out.extend([" ", &attribute.name, "=\"", &escape::html(&new), "\""]);
        }
        if is_changed { out + if typed.ends_with("/>") { "/>" } else { ">" } } else { typed.into() }
    }

    fn address(&self, address: &str) -> String {
        let (path, suffix) = url::split_suffix(address.trim());
        if url::is_external(address.trim()) {
            return address.to_owned();
        } else if path.starts_with('/') {
            return format!("{}{path}{suffix}", self.to.origin);
        } else if path.is_empty() {
            return (self.to.href)(self.from.as_str()) + suffix;
        }
        let target = paths::join(self.from.folder(), &url::decode(path));
        let is_folder = matches!(paths::file_name(path), "" | "." | "..") && !target.is_empty();
        (self.to.href)(&(target + if is_folder { "/" } else { "" })) + suffix
    }
}
