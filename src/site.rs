//! The loaded site: immutable data with lookups. It does not check, render, write or watch.

pub mod addresses;
mod cluster_names;
mod data;
mod filter;
mod folder;
mod frame;
mod history;
pub mod inventory;
mod jinja;
mod links;
mod listing;
mod nav;
mod page;
mod page_clusters;
mod published;
mod redirects;
mod review;
mod screen;
mod setup;
mod spec_copies;
mod tags;
mod theme;

use std::sync::{Arc, OnceLock};

use base::diagnostic::{Diagnostic, Rule};
pub use cluster_names::ClusterRef;
pub use data::json;
#[cfg(any(test, feature = "fuzzing"))]
pub use data::parse as parse_data;
pub use filter::{is_stray, own_patterns};
pub use history::History;
pub use links::{Leads, Link};
pub use listing::{Doubt, File, Listing, left_out, left_out_in_doubt};
pub use nav::{Nav, NavItem, NavLink};
pub use page::Page;
pub use page_clusters::PageClusters;
pub use published::{EMPTY_SITE, Published, Target};
pub use redirects::Redirect;
pub use review::without_html_comments;
pub use screen::{PageText, Screen, Withheld};
pub use setup::Setup;
pub use spec_copies::SpecCopies;
pub use tags::{Selection, Tags};
pub use theme::ThemeFiles;

use crate::world::World;

pub static RULES: &[&Rule] = &[
    &listing::BROKEN_SYMLINK,
    &listing::LEFT_OUT,
    &screen::MAYBE_WITHHELD,
    &published::EMPTY_SITE,
    &published::DUPLICATE_OUTPUT,
    &nav::BROKEN_NAV_ENTRY,
    &redirects::BROKEN_REDIRECT,
];

#[derive(Clone)]
pub struct Site {
    /// For the few files that are read outside any step, such as the baseline.
    pub world: World,
    pub setup: Arc<Setup>,
    /// In the order of their paths. Everything else names a page by its index here.
    pub pages: Vec<Arc<Page>>,
    /// The files that are published as they are.
    pub listing: Arc<Listing>,
    pub published: Arc<Published>,
    pub nav: Arc<Nav>,
    pub tags: Arc<Tags>,
    pub redirects: Arc<[Redirect]>,
    pub history: Arc<History>,
    references: Arc<OnceLock<links::References>>,
}

impl Site {
    /// Relates the pages to each other. `generated` are the other output paths that a build adds.
    pub fn assemble(
        world: World,
        setup: Arc<Setup>,
        listing: Arc<Listing>,
        pages: Vec<Arc<Page>>,
        generated: &[String],
        history: Arc<History>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let (mut published, pages) =
            Published::new(pages, &listing, generated, setup.is_mkdocs(), diagnostics);
        let mut redirects = redirects::read(&setup, &pages, &mut published, diagnostics);
        let nav = Nav::new(&setup, &pages, &published, diagnostics);
        redirects::add_home(&mut redirects, nav.first_page(), &pages, &mut published);
        let (redirects, nav) = (redirects.into(), nav.into());
        let tags = Tags::new(&setup, &pages).into();
        let (published, references) = (published.into(), Arc::default());
        Self { world, setup, pages, listing, published, nav, tags, redirects, history, references }
    }

    /// Gives a page a new text, unless that would change what other pages show of it.
    pub fn replace_page(&mut self, page: Arc<Page>) -> Option<()> {
        let old = &mut self.pages[self.published.page_at(&page.path)?];
        (old.path == page.path && old.looks_like(&page)).then(|| *old = page)
    }

    /// A page's own title, else what the navigation calls it, else its file's name.
    pub fn title(&self, index: usize) -> &str {
        let page = &self.pages[index];
        self.nav.title(index).filter(|_| !page.has_title).unwrap_or(&page.title)
    }

    /// The day of a page's last commit, such as `2026-01-31`, if the site shows it.
    pub fn last_changed(&self, page: &Page) -> Option<&str> {
        self.history.date_of(&page.path)
    }

    /// Where a page is edited, if the site says.
    pub fn edit_url(&self, page: &Page) -> Option<String> {
        let template =
            self.setup.config.repository.edit_url.as_ref().filter(|_| !page.generated)?;
        let stem = base::url::page_stem(&page.path).unwrap_or(&page.path);
        let url = template.replace("{path_noext}", &base::url::encode(stem));
        Some(url.replace("{path}", &base::url::encode(&page.path)))
    }
}
