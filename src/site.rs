//! The loaded site: immutable data with lookups. It does not check, render, write or watch.

pub mod addresses;
mod authors;
mod blog;
mod blog_paths;
mod calendars;
mod cluster_names;
mod data;
pub mod earlier_specs;
mod editorial;
mod feeds;
mod filter;
mod history;
mod included;
pub mod inventory;
mod jinja;
mod links;
mod listing;
mod maybe_withheld;
pub mod mermaid;
mod moment;
mod names;
mod nav;
mod nav_files;
mod outputs;
mod page;
mod page_clusters;
mod page_filter;
mod page_keys;
mod post;
mod redirects;
mod redirects_file;
mod safe_settings;
mod shared_inputs;
mod spec_copies;
mod tags;
mod theme;
mod unread_spec;

use std::sync::{Arc, OnceLock};

use base::diagnostic::{Diagnostic, Rule};
pub use blog::{Blogs, View, ViewKind, missing_pages as missing_blog_pages};
pub use cluster_names::{ClusterNames, ClusterRef};
pub use data::json;
#[cfg(any(test, feature = "fuzzing"))]
pub use data::parse as parse_data;
pub use editorial::without_html_comments;
pub use feeds::{Feed, FeedItem};
pub use filter::{is_stray, own_patterns};
pub use history::History;
pub use jinja::NEEDS_PYTHON;
pub use links::{Leads, Link};
pub use listing::{File, Listing, Suspicion, left_out, left_out_as_suspect};
pub use moment::Moment;
pub use names::names;
pub use nav::{Nav, NavItem, NavLink};
pub use outputs::{EMPTY_SITE, Outputs, Target};
pub use page::Page;
pub use page_clusters::PageClusters;
pub use page_filter::{PageFilter, PageText, Withheld};
pub use redirects::{Redirect, Redirects};
pub use shared_inputs::SharedInputs;
pub use spec_copies::SpecCopies;
pub use tags::{Selection, Tags};
pub use theme::ThemeFiles;
pub use unread_spec::{SPEC_JSON, SPEC_PAGES};

use crate::world::World;

pub static RULES: &[&Rule] = &[
    &listing::BROKEN_SYMLINK,
    &listing::LEFT_OUT,
    &maybe_withheld::MAYBE_WITHHELD,
    &jinja::JINJA_ERROR,
    &jinja::NEEDS_PYTHON,
    &outputs::EMPTY_SITE,
    &outputs::DUPLICATE_OUTPUT,
    &nav::BROKEN_NAV_ENTRY,
    &redirects::BROKEN_REDIRECT,
    &post::INVALID_POST,
];

#[derive(Clone)]
pub struct Site {
    /// For the few files that are read outside any step, such as the baseline.
    pub world: World,
    pub inputs: Arc<SharedInputs>,
    /// In the order of their paths. Everything else names a page by its index here.
    pub pages: Vec<Arc<Page>>,
    /// The files that it is made of.
    pub listing: Arc<Listing>,
    pub outputs: Arc<Outputs>,
    pub nav: Arc<Nav>,
    pub tags: Arc<Tags>,
    pub blogs: Arc<Blogs>,
    pub feeds: Arc<[Feed]>,
    pub redirects: Arc<Redirects>,
    pub history: Arc<History>,
    references: Arc<OnceLock<links::References>>,
}

impl Site {
    /// Relates the pages to each other. `generated` are the other output paths that a build adds.
    pub fn assemble(
        world: World,
        inputs: Arc<SharedInputs>,
        listing: Arc<Listing>,
        pages: Vec<Arc<Page>>,
        generated: &[String],
        history: Arc<History>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let (mut outputs, pages) = Outputs::new(pages, &listing, generated, &inputs, diagnostics);
        let blogs = Arc::new(Blogs::new(&inputs, &pages, &outputs, diagnostics));
        let feeds =
            feeds::plan(&inputs, &pages, &blogs, &history, &mut outputs, diagnostics).into();
        let mut redirects = Redirects::read(&inputs, &pages, &mut outputs, diagnostics);
        let nav = Nav::new(&inputs, &pages, &outputs, &blogs, diagnostics);
        redirects.add_home(nav.first_page(), &pages, &mut outputs);
        let (redirects, nav) = (redirects.into(), nav.into());
        let tags = Tags::new(&inputs, &pages).into();
        let (outputs, references) = (outputs.into(), Arc::default());
        Self {
            world,
            inputs,
            pages,
            listing,
            outputs,
            nav,
            tags,
            blogs,
            feeds,
            redirects,
            history,
            references,
        }
    }

    /// Gives a page a new text, unless that would change what other pages show of it.
    pub fn replace_page(&mut self, page: Arc<Page>) -> Option<()> {
        let old = &mut self.pages[self.outputs.page_at(&page.path)?];
        (old.path == page.path && old.looks_like(&page)).then(|| *old = page)
    }

    /// A page's own title, else what the navigation calls it, else its file's name.
    pub fn title(&self, index: usize) -> &str {
        let page = &self.pages[index];
        if page.has_title { &page.title } else { self.nav.title(index).unwrap_or(&page.title) }
    }

    /// What heads a page whose text has no first-level heading.
    pub fn heading(&self, index: usize) -> &str {
        let given =
            self.nav.given_title(index).filter(|_| self.inputs.config.navigation.names_pages);
        given.unwrap_or_else(|| self.title(index))
    }

    /// Whether anything in a page may be about a cluster whose spec could not be read.
    pub fn may_need_unread_spec(&self, index: usize) -> bool {
        let (inputs, page) = (&self.inputs, &self.pages[index]);
        let is_read =
            |named: &[ClusterRef]| named.iter().all(|it| matches!(it, ClusterRef::Spec(_)));
        let named = page.clusters.named();
        !inputs.unreadable.is_empty()
            && (named.is_empty()
                || !is_read(named)
                || !is_read(&inputs.cluster_names.found_in(&page.source.text)))
    }

    /// The day of a page's last commit, such as `2026-01-31`, if the site shows it.
    pub fn last_changed(&self, page: &Page) -> Option<&str> {
        self.history.shown(&page.path)
    }

    /// Where a page is edited, if the site says.
    pub fn edit_url(&self, page: &Page) -> Option<String> {
        let (Some(template), false) = (&self.inputs.config.repository.edit_url, page.generated)
        else {
            return None;
        };
        let stem = base::url::page_stem(&page.path).unwrap_or(&page.path);
        let url = template.replace("{path_noext}", &base::url::encode(stem));
        Some(url.replace("{path}", &base::url::encode(&page.path)))
    }
}
