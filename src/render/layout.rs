//! Puts the theme around a page's content, and makes the pages that have no source.
//!
//! Lists that are long or on every page are written here and handed to the templates as HTML,
//! because a template's loop over them would cost more than the rest of the page.

mod contents;
mod links;
mod outline;
mod palette;
mod privacy;
mod settings;
mod sidebar;
mod sitemap;
mod tabs;
mod zoom;

use std::borrow::Cow;

use base::url::Url;
use base::{escape, yaml};
use links::{LinkBase, ThemeLink};
use outline::Outline;
use serde::Serialize;
use serde_json::{Map, Value};
use settings::ThemeSettings;
use tera::Context;

use super::blog::{BlogPage, ListingValues, PostValues};
use super::feed;
use super::highlight::Highlighter;
use super::templates::{Rendered, Templates};
use crate::config::Config;
use crate::site::Site;

const NOT_FOUND: &str = "404.html";
const SEARCH: &str = "search/index.html";
const SITEMAP: &str = "sitemap.xml";

/// The output paths of [`Layout::file`].
pub fn files(config: &Config) -> impl Iterator<Item = &'static str> {
    [NOT_FOUND, SEARCH, SITEMAP].into_iter().filter(|path| *path != SEARCH || config.search.enabled)
}

/// Holds for as long as the site's settings, its navigation and its list of pages do.
pub struct Layout {
    outline: Outline,
    settings: ThemeSettings,
}

/// The `page` of templates. `docs/theme.md` describes each field.
#[derive(Default, Serialize)]
struct PageValues<'a> {
    title: &'a str,
    url: &'a str,
    canonical: Option<String>,
    description: Option<&'a str>,
    meta: Option<&'a Map<String, Value>>,
    hide: Vec<&'a str>,
    content: Cow<'a, str>,
    navigation: String,
    tabs: String,
    contents: String,
    breadcrumbs: Vec<ThemeLink<'a>>,
    previous: Option<ThemeLink<'a>>,
    next: Option<ThemeLink<'a>>,
    tags: Vec<ThemeLink<'a>>,
    edit_url: Option<String>,
    source_url: Option<String>,
    zoom: Option<String>,
    last_changed: Option<&'a str>,
    post: Option<PostValues<'a>>,
    listing: Option<ListingValues<'a>>,
}

impl Layout {
    pub fn new(site: &Site) -> Self {
        Self { outline: Outline::of_site(site), settings: ThemeSettings::new(&site.inputs.config) }
    }

    /// The whole HTML of the page at `index`.
    pub fn page(
        &self,
        site: &Site,
        templates: &Templates,
        highlighter: Option<&Highlighter>,
        index: usize,
        article: &str,
    ) -> Rendered {
        let page = &*site.pages[index];
        let from = LinkBase::Page(&page.url);
        let meta = &page.document.front_matter;
        let position = self.outline.position(index);
        let link = |node| self.outline.link(node, from);
        let title = if page.has_title { &page.title } else { site.title(index) };
        let tags = site.tags.of_page(index).iter();
        let theme = &site.inputs.config.theme;
        let edit_url = site.edit_url(page);
        let blog = BlogPage { site, templates, highlighter, index };
        let listing = blog.listing();
        let values = PageValues {
            title,
            url: page.url.as_str(),
            canonical: site.inputs.base.absolute(&page.url),
            description: meta.get("description").and_then(Value::as_str),
            meta: Some(meta),
            hide: meta.get("hide").into_iter().flat_map(yaml::texts).collect(),
            content: with_heading(article, site.heading(index)),
            navigation: sidebar::html(&self.outline, position, from, theme.navigation),
            tabs: tabs::html(&self.outline, position, from, theme.navigation),
            contents: contents::of_page(site, page, listing.iter().flat_map(|it| it.headings())),
            breadcrumbs: self.outline.breadcrumbs(position).into_iter().map(link).collect(),
            previous: self.outline.neighbour(index, -1).map(link),
            next: self.outline.neighbour(index, 1).map(link),
            tags: tags
                .map(|title| ThemeLink { title, href: site.tags.href(title, index, &site.pages) })
                .collect(),
            source_url: edit_url
                .as_deref()
                .filter(|_| theme.view_source)
                .and_then(links::source_url),
            edit_url,
            zoom: zoom::options(theme, meta, article),
            last_changed: site.last_changed(page),
            post: blog.post(article),
            listing,
        };
        self.render(site, templates, Self::template(site, index), from, &values)
    }

    /// The name of the template of the page at `index`.
    pub fn template(site: &Site, index: usize) -> &str {
        // In an MkDocs site, `template` names a Jinja file, which is not among ours.
        let chosen =
            site.pages[index].document.front_matter.get("template").and_then(Value::as_str);
        let chosen = chosen.filter(|name| site.inputs.theme.templates.contains_key(*name));
        chosen.or(BlogPage::template(site, index)).unwrap_or("page.html")
    }

    /// The text of one of [`files`].
    pub fn file(&self, site: &Site, templates: &Templates, path: &str) -> Rendered {
        let render = |template, title, url, from| {
            let style = site.inputs.config.theme.navigation;
            let navigation = sidebar::html(&self.outline, None, from, style);
            let tabs = tabs::html(&self.outline, None, from, style);
            let values = PageValues { title, url, navigation, tabs, ..PageValues::default() };
            self.render(site, templates, template, from, &values)
        };
        let (search, anywhere) = (Url::new("search/"), LinkBase::Anywhere(&site.inputs.base));
        match path {
            SITEMAP => Ok((sitemap::xml(site), Vec::new())),
            SEARCH => render("search.html", "Search", search.as_str(), LinkBase::Page(&search)),
            _ => render(NOT_FOUND, "Page not found", NOT_FOUND, anywhere),
        }
    }

    fn render(
        &self,
        site: &Site,
        templates: &Templates,
        name: &str,
        from: LinkBase<'_>,
        page: &PageValues<'_>,
    ) -> Rendered {
        let mut context = Context::new();
        context.insert("root", &from.href(""));
        context.insert("theme", &self.settings.values(&site.inputs, from));
        context.insert("page", page);
        context.insert("feeds", &feed::links(site, |path| from.href(path)));
        let mut settled = vec![&*page.content, &page.navigation, &page.tabs, &page.contents];
        settled.extend(page.listing.iter().flat_map(ListingValues::html));
        templates.render(name, &context, &settled)
    }
}

fn with_heading<'a>(article: &'a str, title: &str) -> Cow<'a, str> {
    match memchr::memmem::find(article.as_bytes(), b"<h1") {
        Some(_) => article.into(),
        None => format!("<h1>{}</h1>\n{article}", escape::html(title)).into(),
    }
}
