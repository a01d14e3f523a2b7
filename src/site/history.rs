//! The day on which each page was last committed.

use base::diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{SharedInputs, filter};
use crate::config::UNSUPPORTED_SETTING;
use crate::world::{GitError, World};

/// Dates such as `2026-01-31`, by path in the content folder.
#[derive(Default)]
pub struct History(pub(super) FxHashMap<String, String>);

impl History {
    /// Asks git for the dates, if the site shows them.
    pub fn read(world: &World, inputs: &SharedInputs, faults: &mut Vec<Diagnostic>) -> Self {
        let (settings, places) = (&inputs.config.last_changed, &inputs.places);
        let (true, Ok(content)) = (settings.enabled, world.locate(&inputs.config.content_folder()))
        else {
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
            faults.push(Diagnostic::new(&UNSUPPORTED_SETTING, at, message).help(help));
            String::new()
        });
        let mut dates = latest_dates(&log, &ignored);
        dates.retain(|path, _| !filter::matches(&excluded, path));
        Self(dates)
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

/// The date of each page's latest commit in a log, leaving out the `ignored` commits.
fn latest_dates(log: &str, ignored: &FxHashSet<&str>) -> FxHashMap<String, String> {
    let mut dates = FxHashMap::default();
    for commit in log.split('\u{1}') {
        let mut fields = commit.split('\0').map(|field| field.trim_start_matches('\n'));
        let Some((hash, date)) = fields.next().and_then(|head| head.split_once(' ')) else {
            continue;
        };
        let mut abbreviations = (7..=hash.len()).filter_map(|length| hash.get(..length));
        if !abbreviations.any(|start| ignored.contains(start)) {
            for path in fields.filter(|path| base::url::page_stem(path).is_some()) {
                dates.entry(path.to_owned()).or_insert_with(|| date.to_owned());
            }
        }
    }
    dates
}
