//! The days on which each page was first and last committed.

use base::diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{SharedInputs, filter};
use crate::config::UNSUPPORTED_SETTING;
use crate::world::{GitError, World};

/// Dates such as `2026-01-31`, by path in the content folder.
#[derive(Default)]
pub struct History {
    first_and_last: FxHashMap<String, [String; 2]>,
    /// The pages that show their last one.
    shown: FxHashSet<String>,
}

impl History {
    /// Asks git for the dates, if the site shows them or a feed may need them.
    pub fn read(world: &World, inputs: &SharedInputs, faults: &mut Vec<Diagnostic>) -> Self {
        let (settings, places) = (&inputs.config.last_changed, &inputs.places);
        let is_wanted = settings.enabled || inputs.config.feeds.iter().any(|feed| feed.use_git);
        let (true, Ok(content)) = (is_wanted, world.locate(&inputs.config.content_folder())) else {
            return Self::default();
        };
        let ignored = settings.ignored_commits_file.as_ref().and_then(|path| world.read(path).ok());
        let ignored = ignored.iter().flat_map(|file| file.text.lines());
        let ignored = ignored.filter_map(|line| line.split_whitespace().next()).collect();
        let excluded =
            filter::own_patterns(&settings.exclude, "last_changed.exclude", places, faults);
        let log = world.git_log(&content).unwrap_or_else(|error| {
            let (problem, help) = explain(error);
            let message = format!("pages show no date of their last change: {problem}");
            let at = places.get("last_changed.enabled");
            let note = Diagnostic::new(&UNSUPPORTED_SETTING, at, message).help(help);
            // A feed itself says which pages it has no date for.
            faults.extend(settings.enabled.then_some(note));
            String::new()
        });
        let first_and_last = dates(&log, &ignored);
        let is_shown = |path: &&String| settings.enabled && !filter::matches(&excluded, path);
        Self { shown: first_and_last.keys().filter(is_shown).cloned().collect(), first_and_last }
    }

    /// The day of a page's last commit, if the site shows it.
    pub(super) fn shown(&self, path: &str) -> Option<&str> {
        self.first_and_last(path).filter(|_| self.shown.contains(path)).map(|[_, last]| last)
    }

    pub(super) fn first_and_last(&self, path: &str) -> Option<[&str; 2]> {
        self.first_and_last.get(path).map(|[first, last]| [first.as_str(), last])
    }
}

/// What is wrong, and what to do.
fn explain(error: GitError) -> (&'static str, &'static str) {
    match error {
        GitError::NoRepository => ("the site is not in a git repository", "build it from a clone"),
        GitError::NotInstalled => ("`git` cannot be run", "install git"),
        GitError::Failed => ("`git log` fails", "run it in the content folder to see why"),
        GitError::Shallow => (
            "the clone is shallow, so the dates would be wrong",
            "fetch the whole history, with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab",
        ),
    }
}

/// The dates of each page's first and latest commit in a log, leaving out the `ignored` commits.
fn dates(log: &str, ignored: &FxHashSet<&str>) -> FxHashMap<String, [String; 2]> {
    let mut dates: FxHashMap<String, [String; 2]> = FxHashMap::default();
    for commit in log.split('\u{1}') {
        let mut fields = commit.split('\0').map(|field| field.trim_start_matches('\n'));
        let Some((hash, date)) = fields.next().and_then(|head| head.split_once(' ')) else {
            continue;
        };
        let mut abbreviations = (7..=hash.len()).filter_map(|length| hash.get(..length));
        if !abbreviations.any(|start| ignored.contains(start)) {
            for path in fields.filter(|path| base::url::page_stem(path).is_some()) {
                let both = || [date.to_owned(), date.to_owned()];
                date.clone_into(&mut dates.entry(path.to_owned()).or_insert_with(both)[0]);
            }
        }
    }
    dates
}
