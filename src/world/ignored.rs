//! Which files git ignores: those that its rules match and that are not tracked.
//!
//! The rules are read here, so they hold where git is not installed, and in a copy without `.git`.
//! Git is asked what is tracked, and only once a rule has matched. If it cannot say, nothing is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};
use rustc_hash::FxHashMap;

use super::{MAX_TEXT_BYTES, git, lossy_text, read_bytes};

/// What has been read so far. All paths are real and absolute.
#[derive(Default)]
pub struct Ignored {
    folders: FxHashMap<PathBuf, Arc<Folder>>,
    /// By repository.
    tracked: FxHashMap<PathBuf, BTreeSet<PathBuf>>,
    /// The files that the answers depend on, whether or not they exist.
    pub consulted: Vec<PathBuf>,
}

#[derive(Clone)]
struct Folder {
    repository: PathBuf,
    ignores_case: bool,
    /// The rules for what it holds. The first that matches decides.
    rules: Vec<Arc<Gitignore>>,
    /// Whether the rules above it match the folder itself.
    is_matched: bool,
}

impl Folder {
    fn matches(&self, path: &Path, is_folder: bool) -> bool {
        let mut matches = self.rules.iter().map(|rules| rules.matched(path, is_folder));
        matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    }
}

impl Ignored {
    /// Whether git ignores `path`, or a folder between it and `below`. No rules above `top` count.
    pub fn holds(&mut self, path: &Path, below: &Path, top: &Path) -> bool {
        for step in path.ancestors().take_while(|step| *step != below && *step != top) {
            let Some(parent) = step.parent().map(|parent| self.folder(parent, top)) else { break };
            let is_matched = if step == path {
                // Few paths match at all, so the disk is seldom asked what kind this one is.
                let (as_file, as_folder) =
                    (parent.matches(path, false), parent.matches(path, true));
                if as_file != as_folder && path.is_dir() { as_folder } else { as_file }
            } else {
                self.folder(step, top).is_matched
            };
            if is_matched && !self.is_tracked(path, &parent.repository) {
                return true;
            }
        }
        false
    }

    fn folder(&mut self, path: &Path, top: &Path) -> Arc<Folder> {
        if let Some(known) = self.folders.get(path) {
            return Arc::clone(known);
        }
        let parent = if path == top { None } else { path.parent() };
        let parent = parent.map(|parent| self.folder(parent, top));
        let is_matched = parent.as_ref().is_some_and(|parent| parent.matches(path, true));
        let mut folder = match parent {
            Some(parent) if !path.join(".git").exists() => {
                Folder { is_matched, ..(*parent).clone() }
            }
            _ => Folder { is_matched, ..self.repository(path) },
        };
        let own = self.rules(path, path.join(".gitignore"), folder.ignores_case);
        folder.rules.splice(0..0, own);
        let folder = Arc::new(folder);
        self.folders.insert(path.to_owned(), Arc::clone(&folder));
        folder
    }

    /// The top of a repository, with the rules of its `info/exclude` and of its user.
    fn repository(&mut self, path: &Path) -> Folder {
        // In a submodule or a linked work tree, `.git` is a file that names the folder.
        let follow = |folder: &Path, file: &str| {
            let text = text_of(&folder.join(file))?;
            Some(folder.join(text.trim_start_matches("gitdir:").trim()))
        };
        let own = follow(path, ".git").unwrap_or_else(|| path.join(".git"));
        let common = follow(&own, "commondir").unwrap_or(own);
        let config = text_of(&common.join("config")).unwrap_or_default();
        let setting = |name: &str| {
            let mut pairs = config.lines().rev().filter_map(|line| line.split_once('='));
            let (_, value) = pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?;
            Some(value.trim().trim_matches('"'))
        };
        let of_user = match setting("excludesfile").map(|file| (file, file.strip_prefix("~/"))) {
            Some((_, Some(in_home))) => std::env::home_dir().map(|home| home.join(in_home)),
            Some((file, None)) => Some(path.join(file)),
            None => common.exists().then(gitconfig_excludes_path).flatten(),
        };
        let ignores_case = setting("ignorecase") == Some("true");
        let files = [common.join("info/exclude")].into_iter().chain(of_user);
        let rules = files.filter_map(|file| self.rules(path, file, ignores_case)).collect();
        Folder { repository: path.to_owned(), ignores_case, rules, is_matched: false }
    }

    fn rules(&mut self, top: &Path, file: PathBuf, ignores_case: bool) -> Option<Arc<Gitignore>> {
        let text = text_of(&file);
        self.consulted.push(file);
        let mut builder = GitignoreBuilder::new(top);
        builder.case_insensitive(ignores_case).ok()?;
        for line in text?.lines() {
            // Git, too, passes over a pattern that makes no sense.
            let _ = builder.add_line(None, line);
        }
        builder.build().ok().map(Arc::new)
    }

    /// Whether `path` is tracked, holds what is tracked, or lies in a submodule.
    fn is_tracked(&mut self, path: &Path, repository: &Path) -> bool {
        let tracked = self.tracked.entry(repository.to_owned()).or_insert_with(|| {
            self.consulted.push(repository.join(".git/index"));
            let names = git::run(repository, repository, "ls-files -z").unwrap_or_default();
            names.split_terminator('\0').map(|name| repository.join(name)).collect()
        });
        tracked.range(path.to_owned()..).next().is_some_and(|file| file.starts_with(path))
            || path.ancestors().any(|folder| tracked.contains(folder))
    }
}

fn text_of(file: &Path) -> Option<String> {
    Some(lossy_text(&read_bytes(file, MAX_TEXT_BYTES).ok()?))
}
