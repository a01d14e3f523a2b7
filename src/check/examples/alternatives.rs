//! Numbered alternatives within one script, of which the reader is to choose one.

use rustc_hash::FxHashSet;

use super::directives::{Line, Row, has};
use super::placeholder;

/// So many alternatives are each judged with the lines that they share. Further ones stand alone.
const MOST_WITH_SHARED_LINES: usize = 16;

#[rustfmt::skip]
const WORDS_OF_CHOICE: &[&str] = &[
    "alternative", "approach", "case", "choice", "config", "configuration", "example", "layout",
    "method", "option", "possibility", "scenario", "setup", "variant", "version", "way",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    /// `Option 1`, `Variant B`, `Second way`.
    Choice,
    /// `1.`, `b)`, `Job 2` or the name of a file, which may as well be a step of one script.
    Number,
}

struct Section<'r> {
    label: Label,
    rows: &'r [Row<'r>],
}

/// Whether a line that is no comment only numbers what follows.
pub(super) fn is_label(text: &str) -> bool {
    // `case 1 in` and the name of a file are commands.
    match label(text) {
        Some(Label::Choice) => text.starts_with(|c: char| !c.is_lowercase()) || text.contains(':'),
        Some(Label::Number) => {
            text.ends_with([':', ')', '=', '-']) || text.starts_with(char::is_numeric)
        }
        None => false,
    }
}

fn label(text: &str) -> Option<Label> {
    let text = text.trim_start_matches(['#', '-', '=', '*', '>', ' ']);
    let mut words = text.split_whitespace().map(str::to_lowercase);
    let (first, second) = (words.next()?, words.next().unwrap_or_default());
    let bare = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
    let is_number = |word: &str| {
        let word = bare(word);
        word.parse::<u8>().is_ok()
            || ["a", "b", "c", "d", "e", "i", "ii", "iii", "iv", "one", "two", "three"]
                .contains(&&*word)
    };
    let is_choice = |word: &str| WORDS_OF_CHOICE.contains(&&*bare(word));
    let is_ordinal = ["first", "second", "third", "1st", "2nd", "3rd"].contains(&&*first);
    let is_file = [".sh", ".slurm", ".sbatch", ".job"]
        .iter()
        .any(|e| first.trim_end_matches(':').ends_with(e));
    let name = first.trim_end_matches(':').trim_end_matches(char::is_numeric);
    let is_glued = name.len() < first.trim_end_matches(':').len();
    if is_choice(name) && (is_glued || is_number(&second)) || is_ordinal && is_choice(&second) {
        Some(Label::Choice)
    } else {
        let is_numbered = is_number(&first)
            && (first.ends_with(['.', ')', ':', ']', '!'])
                || first.len() == 1 && first.starts_with(char::is_numeric))
            || ["job", "script"].contains(&&*first) && is_number(&second)
            || is_ordinal && ["job", "script"].contains(&&*bare(&second));
        (is_numbered || is_file && !second.contains(char::is_alphanumeric)).then_some(Label::Number)
    }
}

impl Row<'_> {
    fn label(&self) -> Option<Label> {
        match self.kind {
            Line::Silent => label(self.text),
            Line::Directive => label(&self.text[1 + self.text[1..].find(['#', '('])?..]),
            _ => None,
        }
    }

    /// What a directive's first option is about. Options that replace each other agree in it.
    fn subject(&self) -> Option<&str> {
        let option =
            self.text.split_whitespace().nth(1).filter(|_| self.kind == Line::Directive)?;
        Some(match placeholder::split_option(option)?.0 {
            name if name.starts_with("mem") => "mem",
            name if name.starts_with("gpus") || name == "G" => "gres",
            name => name,
        })
    }
}

/// The lines of each alternative, with those that all share. Empty if the script offers no choice.
pub(super) fn split<'r>(rows: &'r [Row<'r>]) -> Vec<Vec<&'r Row<'r>>> {
    let parts = rows.chunk_by(|_, next| next.label().is_none());
    let sections = parts.filter_map(|rows| Some(Section { label: rows[0].label()?, rows }));
    let sections: Vec<Section> = sections.filter(|s| has(s.rows, Line::Directive)).collect();
    let Some(first) = sections.first() else { return Vec::new() };
    let head = &rows[..rows.partition_point(|row| row.range.start < first.rows[0].range.start)];
    let head_is_script = has(head, Line::Directive) && has(head, Line::Command);
    let mut subjects = FxHashSet::default();
    subjects.extend(head.iter().filter(|_| head_is_script).filter_map(Row::subject));
    let mut first_subjects = sections.iter().filter_map(|s| s.rows.iter().find_map(Row::subject));
    let choices = sections.iter().filter(|section| section.label == Label::Choice).count();
    if choices + usize::from(head_is_script) < 2 && first_subjects.all(|s| subjects.insert(s)) {
        return Vec::new();
    }
    let with_head = |(index, section): (usize, &Section<'r>)| {
        let own: FxHashSet<&str> = section.rows.iter().filter_map(Row::subject).collect();
        let shared = if head_is_script || index >= MOST_WITH_SHARED_LINES { &[] } else { head };
        let is_kept = |row: &&Row| row.subject().is_none_or(|subject| !own.contains(subject));
        shared.iter().filter(is_kept).chain(section.rows).collect()
    };
    // A shared line that every alternative replaces is still to be read.
    let alone = has(head, Line::Directive).then(|| head.iter().collect());
    alone.into_iter().chain(sections.iter().enumerate().map(with_head)).collect()
}
