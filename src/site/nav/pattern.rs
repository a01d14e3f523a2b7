//! The globs and regular expressions of the navigation, as Python's libraries read them.
//!
//! Both need look-ahead, so they run on Oniguruma, with a bound on its backtracking.

use base::diagnostic::Diagnostic;
use base::paths;
use base::source::Span;
use base::toml_file::INVALID_VALUE;
use onig::{MatchParam, RegexOptions, SearchOptions, Syntax};

use super::folders::{Folders, Member, below};

const MAX_RETRIES: u32 = 100_000;
/// Each `!(…)` repeats what follows it in the regular expression.
const MAX_GROUPS: usize = 10;

pub struct Regex(onig::Regex);

impl Regex {
    pub fn new(pattern: &str, at: &Span) -> Result<Self, Box<Diagnostic>> {
        let options = RegexOptions::REGEX_OPTION_NONE;
        let regex = onig::Regex::with_options(pattern, options, Syntax::python());
        regex.map(Self).map_err(|error| invalid(at, error.description()))
    }

    /// Whether it matches anywhere in a text.
    pub fn is_found_in(&self, text: &str) -> bool {
        let (options, mut limits) = (SearchOptions::SEARCH_OPTION_NONE, MatchParam::default());
        limits.set_retry_limit_in_match(MAX_RETRIES);
        matches!(self.0.search_with_param(text, 0, text.len(), options, None, limits), Ok(Some(_)))
    }
}

fn invalid(at: &Span, reason: &str) -> Box<Diagnostic> {
    let message = format!("this pattern cannot be read: {reason}");
    Diagnostic::new(&INVALID_VALUE, at.clone(), message).help("write it in a plainer way").into()
}

/// What a glob may hold. Each has all that the one before it has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GlobSyntax {
    /// `*`, `?` and `[…]`, none of which passes a `/`.
    Plain,
    /// `**` for any number of folders, and `\` before a character that stands for itself.
    Recursive,
    /// `@(a|b)`, and the same with `?`, `*`, `+` or `!`.
    Extended,
}

pub struct Glob {
    /// The folder that all matches lie below.
    folder: String,
    /// How many names lead from there to a match, at most.
    depth: usize,
    /// Matches the path from there on, with a `/` after each name.
    regex: Regex,
    only_folders: bool,
}

impl Glob {
    /// `typed` starts from `folder`, whose own name is no pattern.
    pub fn new(
        folder: &str,
        typed: &str,
        syntax: GlobSyntax,
        at: &Span,
    ) -> Result<Self, Box<Diagnostic>> {
        if syntax == GlobSyntax::Extended && typed.matches('(').count() > MAX_GROUPS {
            return Err(invalid(at, &format!("it has more than {MAX_GROUPS} groups")));
        }
        let normal = paths::from_top(typed);
        let names: Vec<&str> = normal.split('/').collect();
        let is_literal = |name: &&&str| !name.contains(['*', '?', '[', '(', '\\']);
        let (literal, names) =
            names.split_at(names[..names.len() - 1].iter().take_while(is_literal).count());
        let is_deep = |name: &&str| *name == "**" && syntax >= GlobSyntax::Recursive;
        let regex = names.iter().map(|name| match is_deep(name) {
            true => "(?:[^/]+/)*".to_owned(),
            false => name_as_regex(name, syntax) + "/",
        });
        Ok(Self {
            folder: paths::join(
                if typed.starts_with('/') { "" } else { folder },
                &literal.join("/"),
            ),
            depth: if names.iter().any(is_deep) { usize::MAX } else { names.len() },
            regex: Regex::new(&format!(r"\A{}\Z", regex.collect::<String>()), at)?,
            only_folders: typed.ends_with('/'),
        })
    }

    pub fn matches(&self, member: Member<'_>) -> bool {
        let is_folder = member.page.is_none();
        // `a/**` also matches the folder `a`.
        let itself = (is_folder && member.path == self.folder).then(String::new);
        let rest = below(&self.folder, member.path).map(|rest| format!("{rest}/")).or(itself);
        (is_folder || !self.only_folders) && rest.is_some_and(|it| self.regex.is_found_in(&it))
    }

    /// The pages and folders that it matches, in the order of MkDocs.
    pub fn find<'a>(&self, folders: &Folders<'a>) -> Vec<Member<'a>> {
        let itself = folders.folder(&self.folder).map(|path| Member { path, page: None });
        let all = itself.into_iter().chain(folders.below(&self.folder, self.depth));
        all.filter(|member| self.matches(*member)).collect()
    }
}

/// Translates the glob for one name.
fn name_as_regex(mut glob: &str, syntax: GlobSyntax) -> String {
    let mut regex = String::new();
    while let Some(first) = glob.chars().next() {
        glob = &glob[first.len_utf8()..];
        if syntax == GlobSyntax::Extended
            && "@?*+!".contains(first)
            && let Some((choices, rest)) = group(glob)
        {
            let choices: Vec<String> = choices.iter().map(|it| name_as_regex(it, syntax)).collect();
            let (choices, rest) = (choices.join("|"), name_as_regex(rest, syntax));
            return match first {
                '!' => format!("{regex}(?!(?:{choices}){rest}/)[^/]*{rest}"),
                '@' => format!("{regex}(?:{choices}){rest}"),
                repeat => format!("{regex}(?:{choices}){repeat}{rest}"),
            };
        }
        match first {
            '*' if regex.ends_with("[^/]*") => {}
            '*' => regex.push_str("[^/]*"),
            '?' => regex.push_str("[^/]"),
            '[' if let Some((class, rest)) = class(glob, syntax) => {
                regex.push_str(&class);
                glob = rest;
            }
            '\\' if syntax >= GlobSyntax::Recursive => {
                let (escaped, rest) = glob.split_at(glob.ceil_char_boundary(1));
                regex.push_str(&regex::escape(escaped));
                glob = rest;
            }
            other => regex.push_str(&regex::escape(other.encode_utf8(&mut [0; 4]))),
        }
    }
    regex
}

/// The choices of the `(a|b)` that opens a glob, and what follows it.
fn group(glob: &str) -> Option<(Vec<&str>, &str)> {
    let inner = glob.strip_prefix('(')?;
    let (mut choices, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, mark) in inner.match_indices(['(', '|', ')']) {
        match (mark, depth) {
            ("(", _) => depth += 1,
            (_, 0) => {
                choices.push(&inner[start..at]);
                start = at + 1;
                if mark == ")" {
                    return Some((choices, &inner[start..]));
                }
            }
            (")", _) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Translates the class of characters that follows a `[`, and gives what comes after it.
fn class(glob: &str, syntax: GlobSyntax) -> Option<(String, &str)> {
    let negations: &[char] = if syntax == GlobSyntax::Plain { &['!'] } else { &['!', '^'] };
    let members = glob.strip_prefix(negations).unwrap_or(glob);
    let (end, _) = members.char_indices().skip(1).find(|(_, c)| *c == ']')?;
    let open = if members.len() < glob.len() { "(?!/)[^" } else { "(?!/)[" };
    let escaped = regex::escape(&members[..end]).replace("\\-", "-");
    Some((format!("{open}{escaped}]"), &members[end + 1..]))
}
