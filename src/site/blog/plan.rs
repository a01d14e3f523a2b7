//! Which listings a blog has, and which posts each of them shows.

use std::cmp::Reverse;
use std::sync::Arc;

use base::paths;
use base::url::{self, Url};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::config::Blog;
use crate::site::blog_paths::{category_slug, page_path};
use crate::site::post::Post;
use crate::site::{Page, SharedInputs};

/// A listing that holds a post: the path of its page, if it can have one, and its title.
type Place = (Option<String>, String);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ViewKind {
    /// The blog's own page, with all posts.
    Index,
    Archive,
    Category,
    /// The posts of one author.
    Profile,
}

/// A listing of posts, before its pages exist.
pub struct PlannedView {
    pub kind: ViewKind,
    pub name: String,
    /// The paths of its pages in the content folder. There is at least one.
    pub paths: Vec<String>,
    /// Indexes into the pages.
    pub posts: Vec<usize>,
}

impl ViewKind {
    /// How many posts one page shows.
    pub fn per_page(self, blog: &Blog) -> usize {
        let own = match self {
            Self::Index => None,
            Self::Archive => blog.archive.per_page,
            Self::Category => blog.categories.per_page,
            Self::Profile => blog.authors.per_page,
        };
        Some(own.unwrap_or(blog.per_page)).filter(|&count| count > 0).unwrap_or(usize::MAX)
    }

    /// Whether the posts are in the contents list.
    pub fn has_contents(self, blog: &Blog) -> bool {
        let own = match self {
            Self::Index => None,
            Self::Archive => blog.archive.contents,
            Self::Category => blog.categories.contents,
            Self::Profile => blog.authors.contents,
        };
        own.unwrap_or(blog.contents)
    }
}

pub fn category_path(blog: &Blog, name: &str) -> Option<String> {
    let slug = Some(category_slug(blog, name)).filter(|slug| !slug.is_empty())?;
    page_path(&blog.folder(), &blog.categories.url, &[("slug", &slug)])
}

pub fn profile_path(inputs: &SharedInputs, blog: usize, id: &str) -> Option<String> {
    let (settings, author) = (&inputs.config.blog[blog], inputs.author(blog, id)?);
    let values = [("slug", author.slug.as_str()), ("name", &author.name)];
    page_path(&settings.folder(), &settings.authors.url, &values)
}

/// The listings of the blog at `index` in the settings, in Material's order. Its own page is first.
pub fn views(inputs: &SharedInputs, index: usize, pages: &[Arc<Page>]) -> Vec<PlannedView> {
    let (blog, language) = (&inputs.config.blog[index], inputs.config.language());
    let posts = pages.iter().enumerate().filter_map(|(at, page)| Some((at, page.post.as_ref()?)));
    let mut posts: Vec<(usize, &Post)> = posts.filter(|(_, post)| post.blog == index).collect();
    // Posts of the same moment stay as MkDocs finds them: a folder's files, then its folders.
    posts.sort_by_cached_key(|&(at, post)| {
        let folders: Vec<&str> = paths::parent(&pages[at].path).split('/').collect();
        (Reverse((post.is_pinned, post.created.instant())), folders)
    });
    let all = posts.iter().map(|(at, _)| *at).collect();
    let own_page = page_path(&blog.folder(), "index", &[]);
    let mut views =
        Vec::from_iter(own_page.map(|path| view(blog, ViewKind::Index, "Blog", path, all)));

    let gather = |kind, is_on: bool, places: &dyn Fn(&Post) -> Vec<Place>| {
        let mut found: IndexMap<String, (String, Vec<usize>)> = IndexMap::new();
        for (at, post) in posts.iter().filter(|_| is_on) {
            for (path, name) in places(post) {
                let Some(path) = path else { continue };
                let (_, listed) = found.entry(path).or_insert((name, Vec::new()));
                listed.extend((listed.last() != Some(at)).then_some(at));
            }
        }
        let found = found.into_iter();
        found.map(|(path, (name, posts))| view(blog, kind, &name, path, posts)).collect::<Vec<_>>()
    };
    views.extend(gather(ViewKind::Archive, blog.archive.enabled, &|post| {
        let date = post.created.format(&blog.archive.url_date_format, language);
        let path = page_path(&blog.folder(), &blog.archive.url, &[("date", &date)]);
        vec![(path, post.created.format(&blog.archive.date_format, language))]
    }));
    let mut categories = gather(ViewKind::Category, blog.categories.enabled, &|post| {
        post.categories.iter().map(|name| (category_path(blog, name), name.clone())).collect()
    });
    categories.sort_by(|a, b| {
        let by_name = a.name.cmp(&b.name);
        let order =
            if blog.categories.sort_by_count { a.posts.len().cmp(&b.posts.len()) } else { by_name };
        if blog.categories.sort_reversed { order.reverse() } else { order }.then(by_name)
    });
    views.extend(categories);
    views.extend(gather(ViewKind::Profile, blog.authors.profiles, &|post| {
        let known = post.authors.iter().filter_map(|id| Some((id, inputs.author(index, id)?)));
        known.map(|(id, author)| (profile_path(inputs, index, id), author.name.clone())).collect()
    }));
    views
}

fn view(blog: &Blog, kind: ViewKind, name: &str, path: String, posts: Vec<usize>) -> PlannedView {
    let (folder, format) = match url::is_index(&path) {
        true => (paths::parent(&path), format!("{}/index", blog.page_url)),
        false => (url::page_stem(&path).unwrap_or(&path), blog.page_url.clone()),
    };
    let further = (2..=posts.len().div_ceil(kind.per_page(blog)))
        .map_while(|number| page_path(folder, &format, &[("page", &number.to_string())]));
    let paths = [path.clone()].into_iter().chain(further).collect();
    PlannedView { kind, name: name.to_owned(), paths, posts }
}

/// The path and the Markdown of each page of a listing that no author has written.
pub fn missing_pages(inputs: &SharedInputs, pages: &[Arc<Page>]) -> IndexMap<String, String> {
    let mut missing = IndexMap::new();
    // A site whose pages are all gone must be seen to be empty.
    if inputs.config.blog.is_empty() || pages.is_empty() {
        return missing;
    }
    let written = pages.iter().filter(|page| page.post.is_none());
    let written: FxHashMap<&Url, &Page> = written.map(|page| (&page.url, &**page)).collect();
    let written = |path: &str| written.get(&Url::of_page(path, inputs.config.urls.directories));
    for view in (0..inputs.config.blog.len()).flat_map(|blog| views(inputs, blog, pages)) {
        let title = match written(&view.paths[0]) {
            Some(page) => page.document.title().unwrap_or_else(|| page.title.clone()),
            None => view.name,
        };
        for (at, path) in view.paths.iter().enumerate().filter(|(_, path)| written(path).is_none())
        {
            let is_unsearchable = at > 0 || view.kind == ViewKind::Archive;
            let keys = json!({ "title": title, "search": { "exclude": is_unsearchable } });
            missing.insert(path.clone(), format!("---\n{keys}\n---\n"));
        }
    }
    missing
}
