//! Why a file could not be read, and the finding that says so.

use std::hash::{Hash, Hasher};
use std::io;

use base::diagnostic::{
    BAD_ENCODING, Diagnostic, Example, LIMIT_EXCEEDED, Property, Rule, bad_encoding,
};
use base::source::Span;

pub static RULES: &[&Rule] = &[&UNREADABLE_FILE, &BAD_ENCODING, &FORBIDDEN_PATH, &LIMIT_EXCEEDED];

pub static UNREADABLE_FILE: Rule = Rule {
    properties: &[Property::FileNotRead],
    summary: "A file that the site names does not exist or cannot be read.",
    explanation: "Paths in the settings start at the site's root. Correct the path, or the file's \
                  permissions.",
    failing: Example::site(&[("site.toml", "title = \"Docs\"\n\n[data]\napps = \"apps.csv\"\n")]),
    passing: Example::site(&[
        ("site.toml", "title = \"Docs\"\n\n[data]\napps = \"apps.csv\"\n"),
        ("apps.csv", "name,version\nGROMACS,2025\n"),
    ]),
    ..Rule::error("unreadable-file")
};

pub static FORBIDDEN_PATH: Rule = Rule {
    properties: &[Property::FileNotRead],
    summary: "A path leads out of the site's repository, or to a file that must stay private.",
    explanation: "A pull request must not be able to publish the files of the machine that builds \
                  it. Snippets, symbolic links, data files, redirects and `INHERIT` stay within \
                  the site's root or the repository that holds it, and what lies outside is left \
                  out. So is `.git`, a dot file that git ignores, such as `.env`, a spec that \
                  hides something, and a page that is withheld for its password. To read another \
                  folder on purpose, pass `--allow-read DIR`.",
    failing: Example::site(&[("content/index.md", "--8<-- \"/etc/passwd\"\n")]),
    passing: Example::site(&[
        ("content/index.md", "--8<-- \"parts/contact.md\"\n"),
        ("parts/contact.md", "Write to the service desk.\n"),
    ]),
    ..Rule::error("forbidden-path")
};

#[derive(Debug)]
pub enum ReadError {
    Missing,
    NotAFile,
    Outside,
    Git,
    IgnoredDotFile,
    /// It is a spec that hides something, or a copy of one.
    HiddenEntries,
    /// It is a page that has a password, or whose keys cannot be read.
    Password,
    TooLarge {
        limit: u64,
    },
    /// Holds the first byte that is not text.
    Encoding(Span),
    Io(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Io(error),
        }
    }
}

/// A failed read is recorded too, and holds for as long as it fails in the same way.
impl Hash for ReadError {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        if let Self::Io(error) = self {
            error.kind().hash(state);
        }
    }
}

impl ReadError {
    /// The finding for a file that no other file names.
    pub fn about_file(self, path: &str) -> Diagnostic {
        self.diagnostic(path, Span::file(path))
    }

    /// The finding for the file `path`, which is named at `at`.
    pub fn diagnostic(self, path: &str, at: Span) -> Diagnostic {
        let (rule, problem, help) = match self {
            Self::Encoding(place) => return bad_encoding(path, place),
            Self::Missing => (&UNREADABLE_FILE, "does not exist".into(), "correct the path"),
            Self::NotAFile => (&UNREADABLE_FILE, "is not an ordinary file".into(), "name a file"),
            Self::Io(error) => {
                (&UNREADABLE_FILE, format!("cannot be read: {error}"), "check its permissions")
            }
            Self::Outside => (
                &FORBIDDEN_PATH,
                "lies outside the site and its repository, and is left out".into(),
                "move it into the site, or pass `--allow-read DIR` for its folder",
            ),
            Self::Git => {
                (&FORBIDDEN_PATH, "lies in `.git`, and is left out".into(), "remove the reference")
            }
            Self::IgnoredDotFile => (
                &FORBIDDEN_PATH,
                "is or lies in a dot file that git ignores, and is left out".into(),
                "such files hold secrets: commit it if it has none, or name it without the dot",
            ),
            Self::HiddenEntries => (
                &FORBIDDEN_PATH,
                "holds what a spec hides, and is left out".into(),
                "print the spec's facts with `{{ cluster.… }}` or a component",
            ),
            Self::Password => (
                &FORBIDDEN_PATH,
                "has a password, or may have one, and is left out".into(),
                "move what everyone may read to a file without a password, and include that",
            ),
            Self::TooLarge { limit } => (
                &LIMIT_EXCEEDED,
                format!("is larger than the limit of {} MiB", limit >> 20),
                "split it into smaller files",
            ),
        };
        Diagnostic::new(rule, at, format!("`{path}` {problem}")).help(help)
    }
}
