//! Which files a pattern names.

use base::paths;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::links::way;

/// What a path or a pattern matches. As in a shell, only `**` passes a `/`.
pub struct Pattern {
    /// The folder that all matches lie below, from the site's root.
    pub folder: String,
    /// How many names lead from there to a match.
    pub depth: usize,
    /// The pattern from there on.
    matcher: Gitignore,
}

impl Pattern {
    pub fn has_wildcards(typed: &str) -> bool {
        typed.contains(['*', '?', '[', '{'])
    }

    /// `typed` starts from `folder`, whose own name is no pattern.
    pub fn new(folder: &str, typed: &str) -> Self {
        let wild = typed.find(['*', '?', '[', '{']).unwrap_or(typed.trim_end_matches('/').len());
        let (plain, rest) = typed.split_at(typed[..wild].rfind('/').map_or(0, |slash| slash + 1));
        let rest = rest.trim_end_matches('/');
        let mut builder = GitignoreBuilder::new("");
        let matcher = builder.add_line(None, &format!("/{rest}")).and_then(|it| it.build());
        Self {
            folder: paths::join(folder, plain),
            depth: if rest.contains("**") { usize::MAX } else { rest.split('/').count() },
            matcher: matcher.unwrap_or_else(|_| Gitignore::empty()),
        }
    }

    pub fn matches(&self, path: &str) -> bool {
        let rest = way(&self.folder, path);
        !rest.starts_with('.') && self.matcher.matched(rest, false).is_ignore()
    }

    /// Whether it matches a file, or the folder that the file is in.
    pub fn excludes(&self, path: &str) -> bool {
        self.matches(path) || self.matches(paths::parent(path))
    }
}
