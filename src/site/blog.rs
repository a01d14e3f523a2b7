//! Blogs: their posts, and the pages that list them.
//!
//! A listing is an ordinary page, written or generated. Its posts are added when the theme is put
//! around it, so no check and no search meets a post twice.

mod plan;
mod related;

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::suggest;
use base::url::Url;
pub use plan::{ViewKind, missing_pages};
use related::{RelatedLink, RelatedLinks};
use rustc_hash::FxHashMap;

use super::post::{INVALID_POST, Post};
use super::{Outputs, Page, SharedInputs, Target};

/// Each number that stands for a page is an index into the site's pages.
#[derive(Default)]
pub struct Blogs {
    /// Blog by blog, each starting with its own page.
    pub views: Vec<View>,
    /// For each page of a listing, which of `views` that is and how many pages come before it.
    view_of_page: FxHashMap<usize, (usize, usize)>,
    posts: FxHashMap<usize, PostRelations>,
}

/// A listing of posts.
pub struct View {
    /// An index into the blogs of the settings.
    pub blog: usize,
    pub kind: ViewKind,
    /// There is at least one.
    pub pages: Vec<usize>,
    pub posts: Vec<usize>,
}

/// The other pages that a post leads to.
pub struct PostRelations {
    /// The blog's own page.
    pub index: usize,
    pub older: Option<usize>,
    pub newer: Option<usize>,
    /// The listing of each of its categories.
    pub categories: Vec<usize>,
    /// For each of its authors, the listing of their posts.
    pub profiles: Vec<Option<usize>>,
    pub links: Vec<RelatedLink>,
}

impl Blogs {
    pub(super) fn new(
        inputs: &SharedInputs,
        pages: &[Arc<Page>],
        outputs: &Outputs,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let page_at =
            |path: &str| match outputs
                .at(&Url::of_page(path, inputs.config.urls.directories).output_path())
            {
                Some(Target::Page(index)) if pages[index].post.is_none() => Some(index),
                _ => None,
            };
        let mut blogs = Self::default();
        for blog in 0..inputs.config.blog.len() {
            for planned in plan::views(inputs, blog, pages) {
                let own: Vec<usize> = planned.paths.iter().map_while(|it| page_at(it)).collect();
                for (number, &page) in own.iter().enumerate() {
                    blogs.view_of_page.entry(page).or_insert((blogs.views.len(), number));
                }
                let view = View { blog, kind: planned.kind, pages: own, posts: planned.posts };
                blogs.views.extend(Some(view).filter(|view| !view.pages.is_empty()));
            }
        }
        for view in blogs.views.iter().filter(|view| view.kind == ViewKind::Index) {
            let settings = &inputs.config.blog[view.blog];
            let posts = view.posts.iter().filter_map(|&at| Some((at, pages[at].post.as_ref()?)));
            let mut posts: Vec<(usize, &Post)> = posts.rev().collect();
            posts.sort_by_key(|(_, post)| post.created.instant());
            for (rank, &(at, post)) in posts.iter().enumerate() {
                check_authors(inputs, &pages[at], post, faults);
                let categories = post.categories.iter().filter(|_| settings.categories.enabled);
                let profile = |id: &String| {
                    let path = plan::profile_path(inputs, view.blog, id);
                    page_at(&path.filter(|_| settings.authors.profiles)?)
                };
                let relations = PostRelations {
                    index: view.pages[0],
                    older: rank.checked_sub(1).map(|before| posts[before].0),
                    newer: posts.get(rank + 1).map(|(at, _)| *at),
                    categories: categories
                        .filter_map(|name| page_at(&plan::category_path(settings, name)?))
                        .collect(),
                    profiles: post.authors.iter().map(profile).collect(),
                    links: RelatedLinks { inputs, pages, outputs, post: &pages[at], faults }.read(),
                };
                blogs.posts.insert(at, relations);
            }
        }
        blogs
    }

    /// The listing that a page belongs to, and how many of its pages come before this one.
    pub fn view(&self, page: usize) -> Option<(&View, usize)> {
        self.view_of_page.get(&page).map(|&(view, number)| (&self.views[view], number))
    }

    pub fn post(&self, page: usize) -> Option<&PostRelations> {
        self.posts.get(&page)
    }

    /// Whether a page is a post or a page of a listing.
    pub fn has_page(&self, page: usize) -> bool {
        self.posts.contains_key(&page) || self.view_of_page.contains_key(&page)
    }

    /// The title and the first pages of each kind of listing that a blog has besides its own page.
    pub fn sections<'a>(
        &self,
        inputs: &'a SharedInputs,
        blog: usize,
    ) -> Vec<(&'a str, Vec<usize>)> {
        let settings = &inputs.config.blog[blog];
        let kinds = [
            (ViewKind::Archive, &settings.archive.title),
            (ViewKind::Category, &settings.categories.title),
            (ViewKind::Profile, &settings.authors.title),
        ];
        let sections = kinds.map(|(kind, title)| {
            let views = self.views.iter().filter(|view| (view.blog, view.kind) == (blog, kind));
            (title.as_str(), Vec::from_iter(views.map(|view| view.pages[0])))
        });
        sections.into_iter().filter(|(_, pages)| !pages.is_empty()).collect()
    }

    /// The addresses that posts refer to outside their text.
    pub fn addresses<'a>(&'a self, inputs: &'a SharedInputs) -> impl Iterator<Item = &'a str> {
        let authors = inputs.authors.iter().flat_map(|authors| authors.values());
        let links = self.posts.values().flat_map(|post| &post.links).map(|link| &link.address);
        authors
            .flat_map(|author| [&author.avatar, &author.url])
            .chain(links)
            .flatten()
            .map(|it| &**it)
    }
}

fn check_authors(inputs: &SharedInputs, page: &Page, post: &Post, faults: &mut Vec<Diagnostic>) {
    let file = inputs.config.blog[post.blog].authors_file();
    for id in post.authors.iter().filter(|id| inputs.author(post.blog, id).is_none()) {
        let known = inputs.authors[post.blog].keys();
        let meant = suggest::closest(id, known.map(String::as_str));
        let help = suggest::meant_or(meant, "add that id below `authors:` there, with a `name`");
        let at = page.document.front_matter_places.get("authors");
        let message = format!("the author `{id}` is not in `{file}`");
        faults.push(Diagnostic::new(&INVALID_POST, at, message).help(help));
    }
}
