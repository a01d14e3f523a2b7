//! The day on which each page was last committed.
//!
//! Nothing that a site contains can reach the arguments of `git`.

use std::path::Path;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Setup, filter};
use crate::config::UNSUPPORTED_SETTING;
use crate::world;

/// What is wrong, and what to do.
type Problem = (&'static str, &'static str);

#[derive(Default)]
pub struct History {
    /// By path in the content folder.
    dates: FxHashMap<String, String>,
    /// All that the rest was worked out from.
    inputs: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl History {
    /// Reads the dates, or returns `previous` if neither the commit nor the settings have changed.
    pub fn read(setup: &Setup, previous: Option<&Arc<Self>>) -> Arc<Self> {
        let (settings, places) = (&setup.config.last_changed, &setup.places);
        let content = setup.root.locate(&setup.config.content_folder());
        let (true, Ok(content)) = (settings.enabled, content) else {
            return previous.filter(|old| old.inputs.is_empty()).cloned().unwrap_or_default();
        };
        let git = |args: &[&str]| git(setup.root.repository(), &content, args);
        let head = git(&["rev-parse", "--is-shallow-repository", "HEAD"]);
        let ignored =
            settings.ignored_commits_file.as_ref().and_then(|path| setup.root.read(path).ok());
        let ignored = ignored.as_ref().map_or("", |file| &file.text);
        let inputs = format!("{:?}", (&head, settings, &content, ignored, &places.source().text));
        if let Some(previous) = previous.filter(|old| old.inputs == inputs) {
            return Arc::clone(previous);
        }

        let mut history = Self { inputs, ..Self::default() };
        let (key, faults) = ("last_changed.exclude", &mut history.diagnostics);
        let excluded = filter::own_patterns(&settings.exclude, key, places, faults);
        let log =
            head.and_then(|head| if head.starts_with("true") { Err(SHALLOW) } else { git(&LOG) });
        match log {
            Ok(log) => {
                let ignored = ignored.lines().filter_map(|line| line.split_whitespace().next());
                history.dates = latest_dates(&log, &ignored.collect());
                history.dates.retain(|path, _| {
                    !excluded.matched_path_or_any_parents(path, false).is_ignore()
                });
            }
            Err((problem, help)) => {
                let message = format!("pages show no date of their last change: {problem}");
                let at = places.get("last_changed.enabled");
                faults.push(Diagnostic::new(&UNSUPPORTED_SETTING, at, message).help(help));
            }
        }
        Arc::new(history)
    }

    pub fn date_of(&self, path: &str) -> Option<&str> {
        self.dates.get(path).map(String::as_str)
    }
}

const SHALLOW: Problem = (
    "the clone is shallow, so the dates would be wrong",
    "fetch the whole history, with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab",
);

const LOG: [&str; 10] = [
    "log",
    "-z",
    "--format=%x01%H %as",
    "--name-only",
    "--relative",
    "--no-renames",
    "--no-show-signature",
    "--no-ext-diff",
    "--",
    ".",
];

fn git(repository: &Path, folder: &Path, args: &[&str]) -> Result<String, Problem> {
    if !repository.join(".git").exists() {
        return Err(("the site is not in a git repository", "build it from a clone"));
    }
    let output = world::git::run(repository, folder, args)
        .map_err(|_| ("`git` cannot be run", "install git"))?;
    let text =
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned());
    text.ok_or(("`git log` fails", "run it in the content folder to see why"))
}

fn latest_dates(log: &str, ignored: &FxHashSet<&str>) -> FxHashMap<String, String> {
    let mut dates = FxHashMap::default();
    for commit in log.split('\u{1}') {
        let mut fields = commit.split('\0').map(|field| field.trim_start_matches('\n'));
        let Some((hash, date)) = fields.next().and_then(|head| head.split_once(' ')) else {
            continue;
        };
        if !(7..=hash.len())
            .any(|length| hash.get(..length).is_some_and(|start| ignored.contains(start)))
        {
            for path in fields.filter(|path| base::url::page_stem(path).is_some()) {
                dates.entry(path.to_owned()).or_insert_with(|| date.to_owned());
            }
        }
    }
    dates
}
