//! Which paths the settings leave out.

use std::path::Path;
use std::sync::LazyLock;

use base::diagnostic::Diagnostic;
use base::paths;
use base::places::{Places, child_key};
use base::source::Span;
use base::toml_file::INVALID_VALUE;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::{Regex, RegexSet};

use crate::config::{Config, UNFOLLOWED_FILTER};

/// What editors, patch programs and operating systems leave behind. `exclude` can undo these.
const STRAY: [&str; 14] = [
    ".*",
    "*~",
    "\\#*#",
    "~$*",
    "*.sw[a-p]",
    "4913",
    "*___jb_???___",
    "*.crswap",
    "*.kate-swp",
    "*:Zone.Identifier",
    "[Tt]humbs.db",
    "[Dd]esktop.ini",
    "__MACOSX",
    "Icon\r",
];

/// These are left behind too, but an example's input may be named so. They are treated like the
/// stray files, except that a file of the content folder is published if the site refers to it.
const LEFTOVERS: [&str; 4] = ["*.tmp", "*.bak", "*.orig", "*.rej"];

/// Decides on the paths within one source folder.
#[derive(Clone)]
pub struct PathFilter {
    /// The stray files, the leftovers, and then `exclude`.
    excluded: Gitignore,
    /// The same without the leftovers, for a folder whose leftovers may be wanted.
    excluded_anyway: Option<Gitignore>,
    patterns: Gitignore,
    globs: RegexSet,
    regexes: Vec<Regex>,
}

impl PathFilter {
    /// The filter of the content folder.
    pub fn new(config: &Config, places: &Places, faults: &mut Vec<Diagnostic>) -> Self {
        let withhold = &config.withhold;
        let excluded = match config.exclude.as_slice() {
            [] => stray().clone(),
            own => patterns(&[&STRAY[..], &LEFTOVERS].concat(), own, "exclude", places, faults),
        };
        let anyway = patterns(&STRAY, &config.exclude, "exclude", places, &mut Vec::new());
        Self {
            excluded,
            excluded_anyway: Some(anyway),
            patterns: own_patterns(&withhold.patterns, "withhold.patterns", places, faults),
            globs: globs(&withhold.globs, "withhold.globs", places, faults),
            regexes: regexes(&withhold.regexes, "withhold.regexes", places, faults),
        }
    }

    /// The filter of a folder of the theme, for which `exclude` does not hold.
    pub fn without_exclude(&self) -> Self {
        Self { excluded: stray().clone(), excluded_anyway: None, ..self.clone() }
    }

    /// Whether nothing in a folder can be part of the site.
    pub fn leaves_out_folder(&self, path: &str) -> bool {
        // Unlike git, MkDocs lets a `!` pattern bring back a file of an excluded folder.
        let may_come_back =
            self.excluded.num_whitelists() > 0 && !stray().matched(path, true).is_ignore();
        !may_come_back && self.excluded.matched_path_or_any_parents(path, true).is_ignore()
    }

    pub fn leaves_out_file(&self, path: &str) -> bool {
        // A spec is never published, so excluding it, as MkDocs needs, does not hide it from us.
        // It goes only with its folder, which it would otherwise give a page.
        let index = || paths::join(paths::parent(path), "index.md");
        self.matches(path) && (!is_spec(path) || self.matches(&index()))
    }

    /// Whether a file that is left out is so only because it is named like a leftover.
    pub fn is_leftover(&self, path: &str) -> bool {
        self.excluded_anyway.as_ref().is_some_and(|it| !matches(it, path)) && !self.withholds(path)
    }

    /// Like [`PathFilter::leaves_out_file`], but makes no exception for a spec.
    pub fn matches(&self, path: &str) -> bool {
        let is_excluded = if self.excluded.num_whitelists() > 0 {
            matches(&self.excluded, path)
        } else {
            self.excluded.matched(path, false).is_ignore()
        };
        is_excluded || self.withholds(path)
    }

    fn withholds(&self, path: &str) -> bool {
        matches(&self.patterns, path)
            || self.globs.is_match(path)
            || self.regexes.iter().any(|regex| regex.find(path).is_some_and(|at| at.start() == 0))
    }
}

pub fn is_spec(path: &str) -> bool {
    paths::file_name(path).eq_ignore_ascii_case(spec::FILE_NAME)
}

/// Whether patterns match a file, or a folder that holds it.
pub fn matches(patterns: &Gitignore, path: &str) -> bool {
    patterns.matched_path_or_any_parents(path, false).is_ignore()
}

/// A matcher for the setting `key`, whose patterns are those of `.gitignore`.
fn patterns(
    built_in: &[&str],
    own: &[String],
    key: &str,
    places: &Places,
    diagnostics: &mut Vec<Diagnostic>,
) -> Gitignore {
    let mut report = |index: usize, error: ignore::Error| {
        let at = places.get(&child_key(key, index));
        let fault = Diagnostic::new(&INVALID_VALUE, at, error.to_string());
        diagnostics.push(fault.help("write the pattern as in `.gitignore`"));
    };
    let mut builder = GitignoreBuilder::new("");
    let own = own.iter().enumerate().map(|(index, pattern)| (index, pattern.as_str()));
    for (index, pattern) in built_in.iter().map(|&pattern| (0, pattern)).chain(own) {
        if let Err(error) = builder.add_line(None, pattern) {
            report(index, error);
        }
    }
    builder.build().unwrap_or_else(|error| {
        report(0, error);
        Gitignore::empty()
    })
}

/// A matcher for a setting that has no built-in patterns.
pub fn own_patterns(
    own: &[String],
    key: &str,
    places: &Places,
    faults: &mut Vec<Diagnostic>,
) -> Gitignore {
    patterns(&[], own, key, places, faults)
}

/// Whether a path within a source folder is never published, unless the settings say otherwise.
pub fn is_stray(path: &Path) -> bool {
    static MATCHER: LazyLock<Gitignore> = LazyLock::new(|| built_in(&STRAY));
    MATCHER.matched_path_or_any_parents(path, false).is_ignore()
}

/// The stray files and the leftovers.
fn stray() -> &'static Gitignore {
    static MATCHER: LazyLock<Gitignore> =
        LazyLock::new(|| built_in(&[&STRAY[..], &LEFTOVERS].concat()));
    &MATCHER
}

fn built_in(lines: &[&str]) -> Gitignore {
    patterns(lines, &[], "", &Places::new(Span::file("").source()), &mut Vec::new())
}

/// A matcher for the setting `key`, whose patterns are those of Python's `fnmatch`.
pub fn globs(own: &[String], key: &str, places: &Places, faults: &mut Vec<Diagnostic>) -> RegexSet {
    RegexSet::new(own.iter().map(|glob| glob_as_regex(glob))).unwrap_or_else(|error| {
        faults.push(unfollowed(places.get(&child_key(key, 0)), "a pattern of this list", &error));
        RegexSet::empty()
    })
}

/// To `fnmatch`, unlike the libraries for globs, braces, `\`, `**/` and `[^` mean nothing special.
fn glob_as_regex(mut glob: &str) -> String {
    let mut regex = String::from("(?s)^");
    while let Some(first) = glob.chars().next() {
        glob = &glob[first.len_utf8()..];
        let class = (first == '[').then(|| {
            let members = glob.strip_prefix('!').unwrap_or(glob);
            let (end, _) = members.char_indices().skip(1).find(|(_, c)| *c == ']')?;
            Some((members.len() < glob.len(), &members[..end], &members[end + 1..]))
        });
        match (first, class.flatten()) {
            ('*', _) => regex.push_str(".*"),
            ('?', _) => regex.push('.'),
            (_, Some((is_negated, members, rest))) => {
                let members = regex::escape(members).replace("\\-", "-");
                regex.extend([if is_negated { "[^" } else { "[" }, &members, "]"]);
                glob = rest;
            }
            (other, None) => regex.push_str(&regex::escape(other.encode_utf8(&mut [0; 4]))),
        }
    }
    regex + "$"
}

fn regexes(own: &[String], key: &str, places: &Places, faults: &mut Vec<Diagnostic>) -> Vec<Regex> {
    let compile = |(index, pattern): (usize, &String)| {
        // Python's name for the end of the text.
        let spelt = pattern.strip_suffix("\\Z").map(|start| format!("{start}\\z"));
        let at = || places.get(&child_key(key, index));
        Regex::new(spelt.as_ref().unwrap_or(pattern))
            .map_err(|error| faults.push(unfollowed(at(), &format!("`{pattern}`"), &error)))
            .ok()
    };
    own.iter().enumerate().filter_map(compile).collect()
}

fn unfollowed(at: Span, what: &str, error: &regex::Error) -> Diagnostic {
    let error = error.to_string();
    let reason = error.rsplit("error: ").next().unwrap_or(&error);
    let message = format!("{what} leaves files out, and clusterdoc cannot follow it: {reason}");
    Diagnostic::new(&UNFOLLOWED_FILTER, at, message).help("name the same files in a plainer way")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_match_as_in_python() {
        for (glob, path, expected) in [
            ("internal/*.md", "internal/deep/b.md", true),
            ("internal/*.md", "a/internal/b.md", false),
            ("**/a.md", "a.md", false),
            ("a?b", "a/b", true),
            ("{a,b}.md", "{a,b}.md", true),
            ("[!a-c]x", "dx", true),
            ("[^a]x", "bx", false),
            ("[]a]x", "]x", true),
            ("[a", "[a", true),
            ("*.MD", "a.md", false),
        ] {
            let regex = Regex::new(&glob_as_regex(glob)).unwrap();
            assert_eq!(regex.is_match(path), expected, "{glob} {path}");
        }
    }
}
