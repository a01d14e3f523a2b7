//! The day on which each page was last committed.
//!
//! This is the only place where a build runs another program. Nothing that a site contains can
//! reach its arguments as an option or make it fetch.

use std::path::Path;
use std::process::{Command, Stdio};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Setup, listing};
use crate::config::UNSUPPORTED_SETTING;
use crate::diagnostic::Diagnostic;

#[derive(Default, PartialEq, Eq)]
pub struct History {
    /// By path in the content folder.
    dates: FxHashMap<String, String>,
}

impl History {
    pub fn read(setup: &Setup, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let (settings, places) = (&setup.config.last_changed, &setup.places);
        let content = setup.root.locate(&setup.config.content_folder());
        let (true, Ok(content)) = (settings.enabled, content) else { return Self::default() };
        let key = "last_changed.exclude";
        let excluded =
            listing::patterns(std::iter::empty(), &settings.exclude, key, places, diagnostics);
        let ignored =
            settings.ignored_commits_file.as_ref().and_then(|path| setup.root.read(path).ok());
        let ignored = ignored.iter().flat_map(|file| file.text.lines());
        let ignored: FxHashSet<&str> =
            ignored.filter_map(|line| line.split_whitespace().next()).collect();
        match log(setup.root.dir(), &content) {
            Ok(log) => {
                let mut dates = latest_dates(&log, &ignored);
                dates.retain(|path, _| {
                    !excluded.matched_path_or_any_parents(path, false).is_ignore()
                });
                Self { dates }
            }
            Err((problem, help)) => {
                let message = format!("pages show no date of their last change: {problem}");
                let at = places.get("last_changed.enabled");
                diagnostics.push(Diagnostic::new(&UNSUPPORTED_SETTING, at, message).help(help));
                Self::default()
            }
        }
    }

    pub fn date_of(&self, path: &str) -> Option<&str> {
        self.dates.get(path).map(String::as_str)
    }
}

/// The commits that touch `content`, or the problem and what to do.
fn log(root: &Path, content: &Path) -> Result<String, (&'static str, &'static str)> {
    let top = root.ancestors().find(|folder| folder.join(".git").exists());
    let top = top.ok_or(("the site is not in a git repository", "build it from a clone"))?;
    // Named, so that git never takes a committed folder for a repository and obeys its settings.
    let git = |args: &[&str]| {
        let output = Command::new("git")
            .arg("--git-dir")
            .arg(top.join(".git"))
            .arg("--work-tree")
            .arg(top)
            .args(["-c", "protocol.allow=never", "-c", "core.fsmonitor=false"])
            .args(args)
            .env("GIT_NO_LAZY_FETCH", "1")
            .current_dir(content)
            .stdin(Stdio::null())
            .output()
            .map_err(|_| ("`git` cannot be run", "install git"))?;
        let text =
            output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned());
        text.ok_or(("`git log` fails", "run it in the content folder to see why"))
    };
    if git(&["rev-parse", "--is-shallow-repository"])?.trim() == "true" {
        return Err((
            "the clone is shallow, so the dates would be wrong",
            "fetch the whole history, with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab",
        ));
    }
    git(&[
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
    ])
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
            for path in fields.filter(|path| crate::url::page_stem(path).is_some()) {
                dates.entry(path.to_owned()).or_insert_with(|| date.to_owned());
            }
        }
    }
    dates
}
