//! Single lines of a batch script as a page shows it.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::shell;
use jobs::Word;
use jobs::slurm::script::{Directive, Flaw, MARKER, Medium, has_misspelt_marker};
use rustc_hash::FxHashSet;

use super::labels;
use super::masked_code::MaskedCode;
use super::placeholder::{self, Vocabulary};
use super::remark::{self, RemarkKind, Remarks};
use crate::check::script_text::{self, shebang};

pub(super) const FOREIGN_MARKERS: &[&str] =
    &["#PBS", "#BSUB", "#$ ", "#OAR", "#PJM", "#MSUB", "#COBALT"];

/// A line without the blanks at its ends.
pub(super) struct ScriptLine<'a> {
    pub(super) text: &'a str,
    pub(super) range: Range<usize>,
    pub(super) indent: usize,
    pub(super) kind: LineKind,
    /// Whether it starts within a string of the shell, with which it then ends.
    pub(super) is_quoted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineKind {
    /// A blank line, a comment, a label such as `Option 1:` or a directive that is switched off.
    Silent,
    /// `#!/bin/bash`, or a slip for it.
    Shebang,
    Directive,
    /// A directive for another scheduler.
    Foreign,
    /// `#sbatch` or `#SBTACH`, with an option.
    Misspelt,
    /// Stands for lines that are left out.
    Ellipsis,
    /// `# or`, between two ways to do the same.
    Alternative,
    /// `{% if … %}` and the like in a template, a changed line in a diff, or a rule.
    Branch,
    Prompt,
    Command,
}

impl LineKind {
    /// `text` has no blanks at either end.
    pub(super) fn of(text: &str) -> Self {
        let is_path = |rest: &str| rest.split_whitespace().next().is_some_and(|w| w.contains('/'));
        if let Some(rest) = text.strip_prefix(MARKER) {
            let is_other_word = rest.starts_with(|c: char| !c.is_whitespace() && c != '-')
                && !script_text::starts_with_dash(rest);
            return if is_other_word { Self::Silent } else { Self::Directive };
        }
        let remark = text.trim_start_matches(['#', ' ']);
        let first =
            remark.split_whitespace().next().unwrap_or("").trim_matches([',', ':', '.', '-']);
        match text.as_bytes() {
            [] => Self::Silent,
            [b'#', b'!', ..] if is_path(&text[2..]) => Self::Shebang,
            _ if shebang::is_meant(text) => Self::Shebang,
            [b'#', ..] if is_foreign(text) => Self::Foreign,
            // The changed lines of a diff.
            [b'+' | b'-', b'#', ..] | [b'@', b'@', ..] => Self::Branch,
            [b'{', b'%', ..] => Self::Branch,
            _ if ["or", "alternatively"].iter().any(|or| or.eq_ignore_ascii_case(first)) => {
                Self::Alternative
            }
            _ if is_ellipsis(remark, text.starts_with('#')) => Self::Ellipsis,
            [b'#', ..] if has_misspelt_marker(text, Medium::Page) => Self::Misspelt,
            [b'#', ..] => Self::Silent,
            _ if shell::prompt(text).is_some() => Self::Prompt,
            _ if text.len() > 3 && text.chars().all(|c| "-=_*─".contains(c)) => Self::Branch,
            _ if labels::is_label(text) => Self::Silent,
            _ => Self::Command,
        }
    }
}

/// Whether any of the lines is of this kind.
pub(super) fn has(lines: &[ScriptLine], kind: LineKind) -> bool {
    lines.iter().any(|line| line.kind == kind)
}

pub(super) fn is_foreign(text: &str) -> bool {
    let option = FOREIGN_MARKERS.iter().find_map(|marker| text.strip_prefix(marker));
    option.is_some_and(|option| option.trim_start().starts_with('-'))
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

/// A directive as a page shows it, less its remark.
pub(super) struct ShownDirective {
    pub(super) words: Vec<Word>,
    /// Whether the line, or its end, only shows the form of a directive.
    pub(super) is_pattern: bool,
    pub(super) fault: Option<Diagnostic>,
}

/// Reads what follows the marker of a directive.
pub(super) fn read(
    masked: &MaskedCode,
    line: Range<usize>,
    expands: bool,
    remarks: Remarks,
    vocabulary: &Vocabulary,
) -> ShownDirective {
    let (start, whole) = (line.start, &masked.text[line.clone()]);
    let remark = remark::find(whole, remarks);
    let text = &whole[..remark.map_or(whole.len(), |(at, _)| at)];
    let span = |range: Range<usize>| masked.span(start + range.start..start + range.end);
    let Directive { mut words, open_quote } = Directive::read(text, span);
    if expands {
        words.iter_mut().for_each(|word| word.unknown_from = word.text.find(['$', '`']));
    }
    if let Some((at, RemarkKind::Value)) = remark {
        words.push(Word::known("…", span(at..whole.len())));
    }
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
    let substitutes =
        |word: &Word| expands && (word.text.contains("$(") || word.text.contains('`'));
    let after_substitution = words.iter().position(substitutes).map(|at| at + 1);
    words.truncate(pattern.into_iter().chain(after_substitution).min().unwrap_or(words.len()));
    if open_quote.is_some()
        && let Some(word) = words.last_mut()
    {
        word.unknown_from = Some(placeholder::split_option(&word.text).map_or(0, |(_, at)| at));
    }
    let fault = match (open_quote, remark) {
        (Some(quote), _) if !expands => Some(Flaw::OpenQuote.finding(quote, Medium::Page)),
        (_, Some((at, RemarkKind::Text))) if remarks == Remarks::NeedHash && pattern.is_none() => {
            Some(Flaw::BareRemark.finding(span(at..whole.len()), Medium::Page))
        }
        _ => None,
    };
    ShownDirective { words, is_pattern: pattern.is_some(), fault }
}

fn is_or(word: &Word) -> bool {
    matches!(word.text.as_str(), "or" | "OR" | "|")
}

/// Whether some option is among both lists of words.
pub(super) fn repeats(earlier: &[Word], later: &[Word]) -> bool {
    fn names(words: &[Word]) -> FxHashSet<&str> {
        words.iter().filter_map(|word| Some(placeholder::split_option(&word.text)?.0)).collect()
    }
    !names(earlier).is_disjoint(&names(later))
}
