//! Single lines of a batch script as a page shows it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::listing::Listing;
use super::placeholder::{self, Vocabulary};
use crate::diagnostic::Diagnostic;
use crate::shell;
use crate::slurm::{self, Word};

const MARKER: &str = "#SBATCH";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line {
    /// A blank line, a comment or a directive that is switched off.
    Silent,
    Shebang,
    /// `!/bin/bash`, which is a command.
    ShebangWithoutHash,
    /// `#/bin/bash` or `# !/bin/bash`, which are comments.
    ShebangWithoutBang,
    Directive,
    /// `#sbatch` or `#SBTACH`, with an option.
    Misspelt,
    /// Stands for lines that are left out.
    Ellipsis,
    /// `# or`, between two ways to do the same.
    Alternative,
    /// `{% if … %}` and the like, in a template.
    Branch,
    Prompt,
    Command,
}

impl Line {
    /// `text` has no blanks at either end.
    pub(super) fn of(text: &str) -> Self {
        let is_path = |rest: &str| rest.split_whitespace().next().is_some_and(|w| w.contains('/'));
        if let Some(rest) = text.strip_prefix(MARKER) {
            let is_other_word = rest.starts_with(|c: char| !c.is_whitespace() && c != '-');
            return if is_other_word { Self::Silent } else { Self::Directive };
        }
        let remark = text.trim_start_matches(['#', ' ']);
        let first =
            remark.split_whitespace().next().unwrap_or("").trim_matches([',', ':', '.', '-']);
        match text.as_bytes() {
            [] => Self::Silent,
            [b'#', b'!', ..] if is_path(&text[2..]) => Self::Shebang,
            [b'!', b'/', ..] | [b'!', b'#', b'/', ..] => Self::ShebangWithoutHash,
            [b'#', b'/', ..] | [b'#', b' ', b'!', b'/', ..] if text.contains("/bin/") => {
                Self::ShebangWithoutBang
            }
            [b'{', b'%', ..] => Self::Branch,
            _ if ["or", "alternatively"].iter().any(|or| or.eq_ignore_ascii_case(first)) => {
                Self::Alternative
            }
            _ if is_ellipsis(remark, text.starts_with('#')) => Self::Ellipsis,
            [b'#', ..] if is_misspelt(text) => Self::Misspelt,
            [b'#', ..] => Self::Silent,
            _ if shell::prompt(text).is_some() => Self::Prompt,
            _ => Self::Command,
        }
    }
}

fn is_ellipsis(text: &str, is_comment: bool) -> bool {
    let inner = text.trim_start_matches(['[', '(', '<', '{', '_', ' ']);
    let is_bracketed = [('<', '>'), ('[', ']'), ('(', ')'), ('{', '}')]
        .iter()
        .any(|&(open, close)| text.starts_with(open) && text.ends_with(close));
    ["..", ". .", "…", "⋮"].iter().any(|dots| inner.starts_with(dots)) && !inner.starts_with("../")
        || !is_comment && (is_bracketed || matches!(text, "." | ":" | "etc" | "etc."))
        || !is_comment && text.ends_with("...") && !is_surely_command(text)
}

/// The right letters in the wrong case or order. Adding or dropping one is a way to switch it off.
fn is_misspelt(text: &str) -> bool {
    let sorted = |word: &str| {
        let mut letters = word.to_ascii_uppercase().into_bytes();
        letters.sort_unstable();
        letters
    };
    // `#sbatch -p gpu job.sh` is a command that is commented out.
    let mut words = text.split_whitespace();
    let marker = words.next().filter(|marker| marker.len() == MARKER.len());
    let rest: Vec<&str> = words.take_while(|word| !word.starts_with('#')).collect();
    let is_one_option = match rest[..] {
        [option] => option.starts_with('-'),
        [option, value] => {
            option.starts_with('-') && !option.contains('=') && !value.contains(".s")
        }
        _ => false,
    };
    is_one_option && marker.is_some_and(|marker| sorted(marker) == sorted(MARKER))
}

/// Whether a line is shell, and neither prose nor the command that shows the lines below it.
pub(super) fn is_surely_command(text: &str) -> bool {
    const USUAL: &[&str] = &[
        "module", "ml", "export", "source", "set", "unset", "cd", "echo", "mkdir", "srun",
        "mpirun", "mpiexec", "ulimit", "conda", "spack", "SBATCH",
    ];
    let first = text.split_whitespace().next().unwrap_or("");
    let assigns = first.split_once('=').is_some_and(|(name, _)| !name.is_empty());
    USUAL.contains(&first) || assigns || first.starts_with("./")
}

pub(super) struct Read {
    pub(super) words: Vec<Word>,
    /// Whether the line, or its end, only shows the form of a directive.
    pub(super) is_pattern: bool,
    pub(super) fault: Option<Diagnostic>,
}

/// Reads a line that starts with the marker, less its annotations.
pub(super) fn read(
    listing: &Listing,
    line: Range<usize>,
    expands: bool,
    vocabulary: &Vocabulary,
) -> Read {
    let start = line.end.min(line.start + MARKER.len());
    let text = without_annotation(&listing.text[start..line.end]);
    let directive = slurm::split_directive(text);
    let word = |(text, range): (String, Range<usize>)| Word {
        unknown_from: text.find(['$', '`']).filter(|_| expands),
        span: listing.span(start + range.start..start + range.end),
        text,
    };
    let mut words: Vec<Word> = directive.words.into_iter().map(word).collect();
    vocabulary.mark(&mut words);
    placeholder::join_phrases(&mut words);
    let may_take_value = |word: &Word| word.text.starts_with('-') && !word.text.contains('=');
    let is_pattern = |&at: &usize| {
        let word = &words[at];
        let is_value = at > 0 && may_take_value(&words[at - 1]) && !word.text.starts_with('-');
        let is_open = placeholder::is_pattern(word) || word.unknown_from == Some(0);
        // `-N, --nodes` and `-N or --nodes` are two spellings, `--nodes=1 or 2` two values.
        let is_spelling = may_take_value(word)
            && words.get(at + 1).is_some_and(|next| {
                is_or(next) || word.text.ends_with(',') && next.text.starts_with('-')
            });
        is_spelling || is_or(word) || is_open && !is_value
    };
    let pattern = (0..words.len()).find(is_pattern);
    // What `$(…)` holds may have spaces, so nothing after it can be read.
    let substitution = words
        .iter()
        .position(|word| expands && (word.text.contains("$(") || word.text.contains('`')));
    words.truncate(
        pattern.into_iter().chain(substitution.map(|at| at + 1)).min().unwrap_or(words.len()),
    );
    let fault = directive.open_quote.filter(|_| !expands).map(|at| {
        let span = listing.span(start + at..start + text.len());
        Diagnostic::new(&slurm::INVALID_DIRECTIVE, span, "this quotation mark is never closed")
            .help("close it: sbatch refuses the script")
    });
    if directive.open_quote.is_some() {
        words.last_mut().into_iter().for_each(|word| {
            word.unknown_from = Some(placeholder::split_option(&word.text).map_or(0, |(_, at)| at));
        });
    }
    Read { words, is_pattern: pattern.is_some(), fault }
}

fn is_or(word: &Word) -> bool {
    matches!(word.text.as_str(), "or" | "OR" | "|")
}

/// Cuts off what authors write beside a directive: `(1)`, `(optional)`, `<-- change this`.
fn without_annotation(text: &str) -> &str {
    let is_annotation = |&(at, _): &(usize, &str)| {
        let rest = text[at + 1..].trim_end_matches('!');
        let is_remark =
            rest.starts_with('(') && !rest.split(')').next().unwrap_or("").contains(['|', '&']);
        let is_arrow = ["<- ", "<--", "<= ", "<==", "←", "⇐", "// "]
            .iter()
            .any(|arrow| rest.starts_with(arrow));
        (is_remark || is_arrow) && text[..at].matches(['"', '\'']).count().is_multiple_of(2)
    };
    let head = &text[..text.floor_char_boundary(400)];
    head.match_indices([' ', '\t']).find(is_annotation).map_or(text, |(at, _)| &text[..at])
}

pub(super) fn misspelt(listing: &Listing, line: Range<usize>) -> Diagnostic {
    let marker = line.start..line.start + MARKER.len();
    let message = format!("Slurm takes `{}` for a comment", &listing.text[marker.clone()]);
    Diagnostic::new(&slurm::IGNORED_DIRECTIVE, listing.span(marker), message)
        .help("write `#SBATCH`, or `##SBATCH` to switch the line off")
}

pub(super) fn indented(listing: &Listing, line: Range<usize>) -> Diagnostic {
    let span = listing.span(line.start..line.start + MARKER.len());
    Diagnostic::new(
        &slurm::IGNORED_DIRECTIVE,
        span,
        "Slurm takes an indented directive for a comment",
    )
    .help("start the line with `#SBATCH`")
}

/// Whether some option is among both sets of lines.
pub(super) fn repeats(earlier: &[Vec<Word>], later: &[Vec<Word>]) -> bool {
    fn names(lines: &[Vec<Word>]) -> FxHashSet<&str> {
        let options = lines.iter().flatten().filter_map(|w| placeholder::split_option(&w.text));
        options.map(|(name, _)| name).collect()
    }
    !names(earlier).is_disjoint(&names(later))
}
