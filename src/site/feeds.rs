//! Which feeds a site has, and which pages each of them holds. No date comes from the clock.

use std::cmp::Reverse;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Severity};
use base::paths;
use base::places::child_key;
use base::source::Span;
use base::toml_file::INVALID_VALUE;
use base::url::Url;
use jiff::civil::Time;
use regex::Regex;

use super::blog::{Blogs, View, ViewKind};
use super::blog_paths::is_publishable;
use super::moment::Moment;
use super::{History, Outputs, Page, SharedInputs, Target};
use crate::config::{self, UNSUPPORTED_SETTING};

/// One file for feed readers.
pub struct Feed {
    /// Its output path.
    pub path: String,
    pub title: String,
    /// The page that it is the feed of.
    pub home: Url,
    pub is_json: bool,
    /// Whether it follows the pages' last changes, and not their creation.
    pub is_of_updates: bool,
    /// The latest first.
    pub items: Vec<FeedItem>,
    pub settings: config::Feed,
}

#[derive(Clone, Copy)]
pub struct FeedItem {
    /// An index into the site's pages.
    pub page: usize,
    pub created: Moment,
    pub updated: Moment,
}

impl FeedItem {
    pub fn date(&self, is_of_updates: bool) -> Moment {
        if is_of_updates { self.updated } else { self.created }
    }
}

/// The feeds of the settings, and one for each blog that none of those covers.
pub(super) fn plan(
    inputs: &SharedInputs,
    pages: &[Arc<Page>],
    blogs: &Blogs,
    history: &History,
    outputs: &mut Outputs,
    faults: &mut Vec<Diagnostic>,
) -> Vec<Feed> {
    FeedPlanner { inputs, pages, history, outputs, faults }.feeds(blogs)
}

struct FeedPlanner<'a> {
    inputs: &'a SharedInputs,
    pages: &'a [Arc<Page>],
    history: &'a History,
    outputs: &'a mut Outputs,
    faults: &'a mut Vec<Diagnostic>,
}

impl FeedPlanner<'_> {
    fn feeds(&mut self, blogs: &Blogs) -> Vec<Feed> {
        let (inputs, mut feeds, mut covered) = (self.inputs, Vec::new(), Vec::new());
        for (index, settings) in inputs.config.feeds.iter().enumerate() {
            let key = child_key("feeds", index);
            let Some(items) = self.items(settings, &key) else { continue };
            let posts = items.iter().filter_map(|item| self.pages[item.page].post.as_ref());
            covered.extend(posts.map(|post| post.blog));
            feeds.extend(self.files(settings, &Url::default(), &items, &key));
        }
        let own_pages = blogs.views.iter().filter(|view| view.kind == ViewKind::Index);
        for view in own_pages.filter(|view| !covered.contains(&view.blog)) {
            feeds.extend(self.of_blog(view));
        }
        if !feeds.is_empty() && inputs.base.origin().is_none() {
            let key = if inputs.is_mkdocs() { "site_url" } else { "base_url" };
            let message = format!("the links in `{}` name no host", feeds[0].path);
            let at = inputs.places.get(if inputs.config.feeds.is_empty() {
                "blog.0"
            } else {
                "feeds.0"
            });
            let note = Diagnostic::new(&UNSUPPORTED_SETTING, at, message);
            self.faults.push(note.help(format!("feed readers need one: set `{key}`")));
        }
        feeds
    }

    fn of_blog(&mut self, view: &View) -> Vec<Feed> {
        let (config, page) = (&self.inputs.config, &self.pages[view.pages[0]]);
        let blog = &config.blog[view.blog];
        let rss = paths::join(&blog.folder(), blog.feed.trim_start_matches('/'));
        // A site that has made its own feed keeps it.
        if blog.feed.is_empty() || matches!(self.outputs.at(&rss), Some(Target::File(_))) {
            return Vec::new();
        }
        let description = page.document.front_matter.get("description");
        let settings = config::Feed {
            rss,
            title: Some(format!("{} – {}", page.title, config.title)),
            description: description.and_then(|text| text.as_str()).map(str::to_owned),
            full_text: true,
            category_keys: vec!["categories".into()],
            ..config::Feed::default()
        };
        let item = |&page: &usize| {
            let post = self.pages[page].post.as_ref()?;
            Some(FeedItem {
                page,
                created: post.created,
                updated: post.updated.unwrap_or(post.created),
            })
        };
        let items: Vec<FeedItem> = view.posts.iter().filter_map(item).collect();
        self.files(&settings, &page.url, &items, &format!("blog.{}.feed", view.blog))
    }

    /// Gives each file of a feed its output path.
    fn files(
        &mut self,
        settings: &config::Feed,
        home: &Url,
        items: &[FeedItem],
        key: &str,
    ) -> Vec<Feed> {
        let mut feeds = Vec::new();
        for (name, path, is_json, is_of_updates) in [
            ("rss", &settings.rss, false, false),
            ("rss_updated", &settings.rss_updated, false, true),
            ("json", &settings.json, true, false),
            ("json_updated", &settings.json_updated, true, true),
        ] {
            let path = paths::from_top(path);
            if path.is_empty() || !self.claim(&path, self.inputs.places.get(&child_key(key, name)))
            {
                continue;
            }
            let mut items = items.to_vec();
            items.sort_by_key(|item| Reverse(item.date(is_of_updates).instant()));
            items.truncate(settings.length);
            let title = settings.title.as_ref().unwrap_or(&self.inputs.config.title).clone();
            let (home, settings) = (home.clone(), settings.clone());
            feeds.push(Feed { path, title, home, is_json, is_of_updates, items, settings });
        }
        feeds
    }

    fn claim(&mut self, path: &str, at: Span) -> bool {
        let is_below = |inner: &str, outer: &str| paths::folders_above(inner).any(|it| it == outer);
        let is_in_the_way =
            |other: &str| other == path || is_below(path, other) || is_below(other, path);
        let problem = if !is_publishable(path) {
            "is no address within the site"
        } else if self.outputs.iter().any(|(other, _)| is_in_the_way(other)) {
            "is taken"
        } else {
            return self.outputs.claim(path, Target::Generated).is_none();
        };
        let message = format!("this feed is not written, because `{path}` {problem}");
        let fault = Diagnostic::new(&INVALID_VALUE, at, message).severity(Severity::Warning);
        self.faults.push(fault.help("give the feed's file another name"));
        false
    }

    /// Every page that a feed may hold. `None` if its settings do not say which those are.
    fn items(&mut self, settings: &config::Feed, key: &str) -> Option<Vec<FeedItem>> {
        let mut warn = |name: &str, message: &str, help: &str| {
            let at = self.inputs.places.get(&child_key(key, name));
            let fault = Diagnostic::new(&INVALID_VALUE, at, message).severity(Severity::Warning);
            self.faults.push(fault.help(help));
        };
        let time = settings.default_time.as_ref().map(|time| Time::strptime("%H:%M", time));
        if let Some(Err(_)) = time {
            warn("default_time", "this is no time of day", "write it like `08:00`");
        }
        let time = time.and_then(Result::ok).unwrap_or_default();
        let Some((unwanted, wanted)) = patterns(&settings.pages) else {
            let message = "this feed is not written, because its regular expression cannot be read";
            warn(
                "pages",
                message,
                "correct it; the only look-around that it may have is `(?!…)` at its start",
            );
            return None;
        };
        let is_wanted = |page: &Page| {
            let is_draft = page.document.front_matter.get("draft").is_some_and(|it| *it == true);
            let is_unwanted = unwanted.as_ref().is_some_and(|it| it.is_match(&page.path));
            !page.generated && !is_draft && !is_unwanted && wanted.is_match(&page.path)
        };
        let wanted = (0..self.pages.len()).filter(|&page| is_wanted(&self.pages[page]));
        let dated: Vec<_> = wanted.map(|page| (page, self.item(settings, page, time))).collect();
        let mut undated = dated.iter().filter(|(_, item)| item.is_none());
        if let Some((page, _)) = undated.next() {
            let others = match undated.count() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            let path = &self.pages[*page].path;
            let message = format!("for lack of a date, the feed leaves out `{path}`{others}");
            let help =
                "give each a `date`, or commit it and build from a clone with its whole history";
            let note = Diagnostic::new(&UNSUPPORTED_SETTING, self.inputs.places.get(key), message);
            self.faults.push(note.help(help));
        }
        Some(dated.into_iter().filter_map(|(_, item)| item).collect())
    }

    /// A page with its dates: from the keys that the settings name, else from `date`, else from git.
    fn item(&self, settings: &config::Feed, index: usize, time: Time) -> Option<FeedItem> {
        let page = &self.pages[index];
        let typed = |key: &str| {
            let mut names = key.split('.');
            let top = page.document.front_matter.get(names.next()?)?;
            let text = names.fold(top, |value, name| &value[name]).as_str()?;
            let own_way = settings.date_format.as_ref().and_then(|it| Moment::read_as(it, text));
            Moment::read_with(text, time).or(own_way)
        };
        let first = |own: &Option<String>, usual: &[&str]| {
            own.as_deref().into_iter().chain(usual.iter().copied()).find_map(typed)
        };
        let commits = self.history.first_and_last(&page.path).filter(|_| settings.use_git);
        let committed = |at: usize| Moment::read_with(commits?[at], time);
        let created = first(&settings.created_key, &["date.created", "date"]).or(committed(0));
        let updated = first(&settings.updated_key, &["date.updated"]).or(committed(1));
        let (created, updated) = (created.or(updated)?, updated.or(created)?);
        let updated = if updated.instant() < created.instant() { created } else { updated };
        Some(FeedItem { page: index, created, updated })
    }
}

/// What the start of a path must not match, and what it must. The regex crate has no look-ahead, and
/// `(?!…)` at the start is the usual way to keep a folder out of a feed.
fn patterns(pattern: &str) -> Option<(Option<Regex>, Regex)> {
    let at_start = |pattern: &str| {
        Regex::new(pattern).and_then(|_| Regex::new(&format!("^(?:{pattern})"))).ok()
    };
    let Some(rest) = pattern.trim_start_matches('^').strip_prefix("(?!") else {
        return Some((None, at_start(pattern)?));
    };
    let split = |(end, _)| Some((Some(at_start(&rest[..end])?), at_start(&rest[end + 1..])?));
    rest.match_indices(')').take(100).find_map(split)
}
