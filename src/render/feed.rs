//! Writes a feed as RSS 2.0 or as JSON Feed 1.1.

use std::fmt::Write;

use base::{escape, url};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::excerpt::{self, Destination, Excerpt};
use super::templates::Templates;
use crate::markdown::Ids;
use crate::site::{Feed, FeedItem, Site, names};

const IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// How the head of a page tells of a feed.
#[derive(Serialize)]
pub struct FeedLink {
    title: String,
    href: String,
    r#type: &'static str,
}

/// `href` gives the link to a path from the top of the site.
pub fn links(site: &Site, href: impl Fn(&str) -> String) -> Vec<FeedLink> {
    let link = |feed: &Feed| FeedLink {
        title: format!("{}{}", feed.title, if feed.is_of_updates { " (changes)" } else { "" }),
        href: href(&feed.path),
        r#type: if feed.is_json { "application/feed+json" } else { "application/rss+xml" },
    };
    site.feeds.iter().map(link).collect()
}

pub fn file(site: &Site, templates: &Templates, feed: &Feed) -> String {
    let writer = FeedWriter { site, templates, feed };
    if feed.is_json { writer.json() } else { writer.rss() }
}

struct FeedWriter<'a> {
    site: &'a Site,
    templates: &'a Templates,
    feed: &'a Feed,
}

/// A page, as both formats tell of it.
struct Entry<'a> {
    title: &'a str,
    /// Its address, by which a reader knows that it has seen the page.
    id: String,
    link: String,
    html: String,
    authors: Vec<String>,
    categories: Vec<String>,
}

impl FeedWriter<'_> {
    fn rss(&self) -> String {
        let (feed, settings) = (self.feed, &self.feed.settings);
        let element = |out: &mut String, name: &str, text: &str| {
            // XML has no way to write these two.
            let text = escape::html(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
            let _ = writeln!(out, "<{name}>{text}</{name}>");
        };
        let mut out = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
             <rss version=\"2.0\" xmlns:atom=\"http://www.w3.org/2005/Atom\" \
             xmlns:dc=\"http://purl.org/dc/elements/1.1/\">\n<channel>\n\
             <atom:link href=\"{}\" rel=\"self\" type=\"application/rss+xml\"/>\n",
            escape::html(&self.address(&feed.path))
        );
        let home = self.address(feed.home.as_str());
        element(&mut out, "title", &feed.title);
        element(&mut out, "link", &home);
        element(&mut out, "description", self.description());
        element(&mut out, "language", self.site.inputs.config.language());
        let latest = feed.items.iter().map(|item| item.updated).max_by_key(|date| date.instant());
        latest.inspect(|date| element(&mut out, "lastBuildDate", &date.rfc_822()));
        settings.ttl.inspect(|minutes| element(&mut out, "ttl", &minutes.to_string()));
        if let Some(image) = self.image() {
            out.push_str("<image>\n");
            for (name, text) in [("url", &image), ("title", &feed.title), ("link", &home)] {
                element(&mut out, name, text);
            }
            out.push_str("</image>\n");
        }
        for item in &feed.items {
            let entry = self.entry(item);
            out.push_str("<item>\n");
            element(&mut out, "title", entry.title);
            element(&mut out, "link", &entry.link);
            element(&mut out, "guid", &entry.id);
            element(&mut out, "pubDate", &item.date(feed.is_of_updates).rfc_822());
            entry.authors.iter().for_each(|name| element(&mut out, "dc:creator", name));
            entry.categories.iter().for_each(|name| element(&mut out, "category", name));
            if let Some(path) = &settings.comments_path {
                element(&mut out, "comments", &format!("{}{path}", entry.id));
            }
            element(&mut out, "description", &entry.html);
            out.push_str("</item>\n");
        }
        out + "</channel>\n</rss>\n"
    }

    fn json(&self) -> String {
        let item = |item: &FeedItem| {
            let entry = self.entry(item);
            json!({
                "id": entry.id,
                "url": entry.link,
                "title": entry.title,
                "content_html": entry.html,
                "date_published": item.created.rfc_3339(),
                "date_modified": item.updated.rfc_3339(),
                "authors": Value::from_iter(entry.authors.iter().map(|name| json!({ "name": name }))),
                "tags": entry.categories,
            })
        };
        let mut feed = json!({
            "version": "https://jsonfeed.org/version/1.1",
            "title": self.feed.title,
            "home_page_url": self.address(self.feed.home.as_str()),
            "feed_url": self.address(&self.feed.path),
            "description": self.description(),
            "language": self.site.inputs.config.language(),
            "items": Value::from_iter(self.feed.items.iter().map(item)),
        });
        if let Some(image) = self.image() {
            feed["icon"] = image.into();
        }
        format!("{feed:#}\n")
    }

    /// The whole address of a path in the site. Where the host is not known, a path stands in.
    fn address(&self, path: &str) -> String {
        let base = &self.site.inputs.base;
        format!("{}{}{}", base.origin().unwrap_or(""), base.path(), url::encode(path))
    }

    fn description(&self) -> &str {
        let own = self.feed.settings.description.as_ref();
        own.or(self.site.inputs.config.description.as_ref()).unwrap_or(&self.feed.title)
    }

    fn image(&self) -> Option<String> {
        let image = self.feed.settings.image.as_ref()?;
        let in_site = || self.address(url::decode(image).trim_start_matches('/'));
        Some(if url::is_external(image) { image.clone() } else { in_site() })
    }

    fn entry(&self, item: &FeedItem) -> Entry<'_> {
        let (page, settings) = (&self.site.pages[item.page], &self.feed.settings);
        let listed = |key: &str| page.document.front_matter.get(key).map_or(Vec::new(), names);
        let name = |id: String| {
            let author =
                page.post.as_ref().and_then(|post| self.site.inputs.author(post.blog, &id));
            author.map_or(id, |author| author.name.clone())
        };
        let id = self.address(page.url.as_str());
        let mut link = id.clone();
        for (at, pair) in settings.url_parameters.iter().enumerate() {
            let [key, value] = [pair.0, pair.1].map(|text| utf8_percent_encode(text, IN_QUERY));
            let _ = write!(link, "{}{key}={value}", if at == 0 { '?' } else { '&' });
        }
        let has_one_author = page.document.front_matter.contains_key("author");
        let authors = listed(if has_one_author { "author" } else { "authors" });
        let mut categories: Vec<String> =
            settings.category_keys.iter().flat_map(|key| listed(key)).collect();
        categories.sort();
        Entry {
            title: self.site.title(item.page),
            id,
            link,
            html: self.html(item.page),
            authors: authors.into_iter().map(name).collect(),
            categories,
        }
    }

    /// The page whole, or else its description, its text up to the separator, or its first words.
    fn html(&self, index: usize) -> String {
        let (site, settings) = (self.site, &self.feed.settings);
        let keys = &site.pages[index].document.front_matter;
        let own = keys.get("rss").and_then(|rss| rss["feed_description"].as_str());
        let description = own.or_else(|| keys.get("description")?.as_str());
        if let Some(description) = description.filter(|_| !settings.full_text) {
            return escape::html(description);
        }
        let article = excerpt::article(site, self.templates, None, index);
        let moved = |html: &str| {
            let to = Destination {
                href: &|path| self.address(path),
                origin: site.inputs.base.origin().unwrap_or(""),
                ids: &mut Ids::default(),
                is_below_title: false,
            };
            Excerpt::new(site, index, html, to).body.trim().to_owned()
        };
        match excerpt::split(&article, &settings.summary_separator) {
            _ if settings.full_text => moved(&article),
            Some((start, _)) => moved(start),
            None => first_words(&excerpt::text(&moved(&article)), settings.summary_length),
        }
    }
}

/// At most `length` characters of an escaped text, cut between words where it has any.
fn first_words(text: &str, length: usize) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some((end, _)) = text.char_indices().nth(length) else { return text };
    let start = &text[..end];
    let end = start.rfind(' ').or_else(|| start.rfind('&')).unwrap_or(end);
    format!("{}…", &text[..end])
}
