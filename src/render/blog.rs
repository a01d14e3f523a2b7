//! What the templates of a post and of a listing of posts are given. `docs/blog.md` describes it.

use base::escape;
use base::url::Url;
use serde::Serialize;

use super::excerpt::{self, Destination, Excerpt};
use super::highlight::Highlighter;
use super::templates::Templates;
use crate::markdown::{Heading, Ids};
use crate::site::{Moment, Site, View, ViewKind};

/// How many pages on each side of its own a page of a listing links to.
const NEARBY_PAGES: usize = 2;

/// The page that the values are for.
pub struct BlogPage<'a> {
    pub site: &'a Site,
    pub templates: &'a Templates,
    pub highlighter: Option<&'a Highlighter>,
    pub index: usize,
}

#[derive(Serialize)]
pub struct Link<'a> {
    title: &'a str,
    href: Option<String>,
    /// What an author does, or the section that a link leads to.
    description: Option<&'a str>,
    avatar: Option<String>,
}

#[derive(Serialize)]
struct Date {
    text: String,
    iso: String,
}

#[derive(Serialize)]
pub struct PostValues<'a> {
    href: String,
    created: Date,
    updated: Option<Date>,
    minutes: Option<usize>,
    is_pinned: bool,
    is_draft: bool,
    authors: Vec<Link<'a>>,
    categories: Vec<Link<'a>>,
    links: Vec<Link<'a>>,
    blog: Link<'a>,
    older: Option<Link<'a>>,
    newer: Option<Link<'a>>,
}

#[derive(Serialize)]
struct ListedPost<'a> {
    post: PostValues<'a>,
    id: String,
    /// HTML.
    title: String,
    /// HTML.
    excerpt: String,
    has_more: bool,
    #[serde(skip)]
    heading: &'a str,
}

#[derive(Serialize)]
pub struct ListingValues<'a> {
    /// HTML: the text of its first page, on a further one that repeats that.
    repeated: String,
    posts: Vec<ListedPost<'a>>,
    /// Empty if there is only one. A gap has no number.
    pages: Vec<PageNumber>,
    newer: Option<String>,
    older: Option<String>,
    /// The blog's other listings, if the navigation lacks them.
    sections: Vec<Section<'a>>,
    feed: Option<String>,
    #[serde(skip)]
    has_contents: bool,
}

#[derive(Serialize)]
struct PageNumber {
    number: Option<usize>,
    /// None for the page at hand.
    href: Option<String>,
}

#[derive(Serialize)]
struct Section<'a> {
    title: &'a str,
    links: Vec<Link<'a>>,
}

impl ListingValues<'_> {
    /// The HTML in it, which has been checked as a part of other pages.
    pub fn html(&self) -> impl Iterator<Item = &str> {
        let posts = self.posts.iter().flat_map(|post| [&post.title, &post.excerpt]);
        posts.chain([&self.repeated]).map(String::as_str)
    }

    /// What the posts add to the contents list.
    pub fn headings(&self) -> Vec<Heading> {
        let posts = self.posts.iter().filter(|_| self.has_contents);
        posts.map(|it| Heading { level: 2, id: it.id.clone(), text: it.heading.into() }).collect()
    }
}

impl<'a> BlogPage<'a> {
    /// The built-in template of the page at `index`, if it belongs to a blog.
    pub fn template(site: &Site, index: usize) -> Option<&'static str> {
        let as_post = site.blogs.post(index).map(|_| "blog-post.html");
        as_post.or(site.blogs.view(index).map(|_| "blog.html"))
    }

    /// `None` unless the page is a post.
    pub fn post(&self, article: &str) -> Option<PostValues<'a>> {
        self.values_of(self.index, article)
    }

    /// `None` unless the page lists posts.
    pub fn listing(&self) -> Option<ListingValues<'a>> {
        let (site, (view, number)) = (self.site, self.site.blogs.view(self.index)?);
        let settings = &site.inputs.config.blog[view.blog];
        let mut ids = Ids::default();
        site.pages[self.index].ids().for_each(|id| ids.reserve(id));
        let repeats = settings.repeat_text && number > 0 && site.pages[self.index].generated;
        let repeated = repeats.then(|| {
            self.excerpt(view.pages[0], &self.article(view.pages[0]), &mut ids, false).body
        });
        let posts = view.posts.chunks(view.kind.per_page(settings)).nth(number).unwrap_or_default();
        let href = |number: usize| view.pages.get(number).map(|&page| self.href_to(page));
        let mut feeds = site.feeds.iter().filter(|feed| !feed.is_json && !feed.is_of_updates);
        let is_post =
            |page: usize| site.pages[page].post.as_ref().map(|it| it.blog) == Some(view.blog);
        let feed = feeds.find(|feed| feed.items.iter().any(|item| is_post(item.page)));
        Some(ListingValues {
            repeated: repeated.unwrap_or_default(),
            posts: posts.iter().filter_map(|&post| self.listed(post, &mut ids)).collect(),
            pages: page_numbers(view.pages.len(), number, &href),
            newer: number.checked_sub(1).and_then(href),
            older: href(number + 1),
            sections: self.sections(view),
            feed: feed.map(|feed| self.url().href_to(&feed.path)),
            has_contents: view.kind.has_contents(settings),
        })
    }

    fn sections(&self, view: &View) -> Vec<Section<'a>> {
        let site = self.site;
        let sections = site.blogs.sections(&site.inputs, view.blog).into_iter();
        let is_wanted =
            |pages: &[usize]| view.kind == ViewKind::Index && site.nav.title(pages[0]).is_none();
        let links = |pages: Vec<usize>| pages.into_iter().map(|page| self.link_to(page)).collect();
        let wanted = sections.filter(|(_, pages)| is_wanted(pages));
        wanted.map(|(title, pages)| Section { title, links: links(pages) }).collect()
    }

    fn listed(&self, index: usize, ids: &mut Ids) -> Option<ListedPost<'a>> {
        let (page, config) = (&self.site.pages[index], &self.site.inputs.config);
        let (settings, article) = (&config.blog[page.post.as_ref()?.blog], self.article(index));
        let (start, rest) =
            excerpt::split(&article, &settings.excerpt_separator).unwrap_or((&article, ""));
        let Excerpt { title, body } = self.excerpt(index, start, ids, true);
        let (id, title) = title.unwrap_or_else(|| {
            let headings = &config.markdown.headings;
            (
                ids.unique(headings.slug.of(&page.title, &headings.separator)),
                escape::html(&page.title),
            )
        });
        let mut post = self.values_of(index, &article)?;
        post.authors.truncate(settings.excerpt_authors);
        post.categories.truncate(settings.excerpt_categories);
        let has_more = !rest.trim().is_empty();
        Some(ListedPost { post, id, title, excerpt: body, has_more, heading: &page.title })
    }

    fn values_of(&self, index: usize, article: &str) -> Option<PostValues<'a>> {
        let (site, inputs) = (self.site, &self.site.inputs);
        let (post, relations) = (site.pages[index].post.as_ref()?, site.blogs.post(index)?);
        let settings = &inputs.config.blog[post.blog];
        let date = |moment: Moment| Date {
            text: moment.format(&settings.date_format, inputs.config.language()),
            iso: moment.rfc_3339(),
        };
        let href = |address: &Option<String>| Some(self.url().href_to_setting(address.as_ref()?));
        let authors = post.authors.iter().zip(&relations.profiles).filter_map(|(id, profile)| {
            let author = inputs.author(post.blog, id)?;
            Some(Link {
                title: &author.name,
                href: href(&author.url).or(profile.map(|page| self.href_to(page))),
                description: author.description.as_deref(),
                avatar: href(&author.avatar),
            })
        });
        let links = relations.links.iter().map(|link| Link {
            title: &link.title,
            href: href(&link.address),
            description: link.section.as_deref(),
            avatar: None,
        });
        let speed = Some(settings.words_per_minute).filter(|&speed| speed > 0);
        Some(PostValues {
            href: self.href_to(index),
            created: date(post.created),
            updated: post.updated.map(date),
            minutes: post.minutes.or_else(|| Some(excerpt::reading_time(article, speed?))),
            is_pinned: post.is_pinned,
            is_draft: post.is_draft,
            authors: authors.collect(),
            categories: relations.categories.iter().map(|&page| self.link_to(page)).collect(),
            links: links.collect(),
            blog: self.link_to(relations.index),
            older: relations.older.map(|page| self.link_to(page)),
            newer: relations.newer.map(|page| self.link_to(page)),
        })
    }

    fn article(&self, page: usize) -> String {
        excerpt::article(self.site, self.templates, self.highlighter, page)
    }

    fn excerpt(&self, page: usize, html: &str, ids: &mut Ids, is_below_title: bool) -> Excerpt {
        let href = &|path: &str| self.url().href_to(path);
        Excerpt::new(self.site, page, html, Destination { href, origin: "", ids, is_below_title })
    }

    fn url(&self) -> &Url {
        &self.site.pages[self.index].url
    }

    fn href_to(&self, page: usize) -> String {
        self.url().href_to(self.site.pages[page].url.as_str())
    }

    fn link_to(&self, page: usize) -> Link<'a> {
        let (title, href) = (self.site.title(page), Some(self.href_to(page)));
        Link { title, href, description: None, avatar: None }
    }
}

/// The first page, the last, and those near `own`, which counts from 0.
fn page_numbers(
    count: usize,
    own: usize,
    href: &dyn Fn(usize) -> Option<String>,
) -> Vec<PageNumber> {
    let is_shown = |at: usize| at == 0 || at + 1 == count || at.abs_diff(own) <= NEARBY_PAGES;
    let places = (0..count).filter(|&at| count > 1 && (is_shown(at) || is_shown(at - 1)));
    let page = |at: usize| PageNumber {
        number: is_shown(at).then_some(at + 1),
        href: href(at).filter(|_| is_shown(at) && at != own),
    };
    places.map(page).collect()
}
