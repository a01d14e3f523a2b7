//! A paragraph, a cell or a line of code, split into words only when that is needed.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use base::source::Span;
use base::text::{after_prefix, is_word};
use spec::EntryKind;

use super::holders::Holders;
use crate::check::figures::prose::KnownNames;
use crate::check::figures::prose::token::{self, TokenKind};
use crate::check::figures::vocabulary::{self, Cue, Noun, Term};
use crate::site::inventory::{Origin, PlacedText, Surroundings};

/// Words that say how things were. The vocabulary's are too many: "files older than 90 days" is of today.
#[rustfmt::skip]
const OF_PAST: [&str; 9] = [
    "formerly", "previously", "originally", "used to be", "used to have", "renamed", "no longer exists",
    "has been retired", "was retired",
];
/// How many words from a figure or a name such words may stand.
const PAST_REACH: usize = 10;
const OF_CHANGE: [&str; 6] = ["from", "now", "instead of", "replaces", "replaced", "no longer"];

/// A longer sentence is read in parts, and of any text only so many words bear on a place. That keeps
/// the time for a page in step with its length.
pub const MOST_WORDS: usize = 200;

/// What it takes to read the texts of one page.
pub struct Reader<'a> {
    pub names: KnownNames<'a>,
    pub holders: &'a Holders<'a>,
    /// Whether the page uses a word as the name of a machine that has no spec.
    pub is_other_machine: &'a dyn Fn(&str) -> bool,
    /// Whether a block is in a record of its day.
    pub is_dated: &'a dyn Fn(&Surroundings<'_>) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Prose,
    /// Holds the kind of entry that the heading of its column or row says it names.
    Cell(Option<EntryKind>),
    Code,
}

/// A token, with its place in the text.
#[derive(Debug)]
pub struct Word {
    pub kind: TokenKind,
    pub range: Range<usize>,
    /// Counts the sentences of the text.
    pub sentence: usize,
}

impl Word {
    pub fn term(&self) -> Option<Term> {
        if let TokenKind::Term(term) = self.kind { Some(term) } else { None }
    }

    pub fn noun(&self) -> Option<Noun> {
        if let Term::Noun { noun, .. } = self.term()? { Some(noun) } else { None }
    }

    pub fn cue(&self) -> Option<Cue> {
        if let Term::Cue(cue) = self.term()? { Some(cue) } else { None }
    }
}

pub struct Text<'a> {
    placed: Rc<PlacedText>,
    pub form: Form,
    pub reader: &'a Reader<'a>,
    words: OnceCell<Vec<Word>>,
}

impl<'a> Text<'a> {
    pub fn new(placed: impl Into<Rc<PlacedText>>, form: Form, reader: &'a Reader<'a>) -> Self {
        Self { placed: placed.into(), form, reader, words: OnceCell::new() }
    }

    /// A text that stands in the file at `span`.
    pub fn at(text: &str, span: &Span, form: Form, reader: &'a Reader<'a>) -> Self {
        let mut placed = PlacedText::default();
        placed.push(text, span, Origin::Typed);
        Self::new(placed, form, reader)
    }

    pub fn as_str(&self) -> &str {
        self.placed.as_str()
    }

    pub fn placed(&self) -> &PlacedText {
        &self.placed
    }

    fn origin(&self, at: usize) -> Option<Origin> {
        self.placed.stretches().find(|(range, _)| range.contains(&at)).map(|(_, origin)| origin)
    }

    pub fn is_code_at(&self, at: usize) -> bool {
        self.form == Form::Code || self.origin(at) == Some(Origin::Code)
    }

    /// Whether a range is all of a cell or of a piece of inline code.
    pub fn stands_alone(&self, range: &Range<usize>) -> bool {
        let is_piece = |(own, origin): (Range<usize>, _)| origin == Origin::Code && own == *range;
        // A remark may follow the name in a cell, as in "batch (default)".
        let is_cell = matches!(self.form, Form::Cell(_))
            && !self.as_str()[..range.start].contains(char::is_alphanumeric)
            && !self.as_str()[range.end..].trim_start().starts_with(char::is_alphanumeric);
        is_cell || self.placed.stretches().any(is_piece)
    }

    /// The place of a range, unless a value printed it, which follows the spec by itself.
    pub fn typed_span(&self, range: Range<usize>) -> Option<Span> {
        let span = self.placed.span(range.clone());
        let is_printed = self.origin(range.start) == Some(Origin::Printed)
            || (self.form == Form::Code && !span.text().contains(&self.as_str()[range]));
        (!is_printed).then_some(span)
    }

    pub fn words(&self) -> &[Word] {
        self.words.get_or_init(|| {
            let loose = self.loosened();
            let mut sentences = token::sentences(&loose, &self.reader.names);
            if self.form == Form::Code {
                sentences = vec![sentences.concat()];
            }
            let sentences = sentences.iter().flat_map(|tokens| tokens.chunks(MOST_WORDS));
            let words = sentences.enumerate().flat_map(|(sentence, tokens)| {
                tokens.iter().map(move |it| Word {
                    range: it.range(),
                    kind: it.kind.clone(),
                    sentence,
                })
            });
            words.collect()
        })
    }

    /// The words of the sentence that holds a position.
    pub fn sentence_at(&self, at: usize) -> &[Word] {
        let words = self.words();
        let index = words.partition_point(|word| word.range.end <= at);
        let Some(own) = words.get(index).or(words.last()) else { return words };
        let start = words.partition_point(|word| word.sentence < own.sentence);
        &words[start..words.partition_point(|word| word.sentence <= own.sentence)]
    }

    /// Whether the sentence at a position tells how things were. One that also `gives_new` figure or
    /// name needs only a hint of that.
    pub fn tells_of_past(&self, at: usize, gives_new: bool) -> bool {
        let sentence = self.sentence_at(at);
        let own = sentence.partition_point(|word| word.range.end <= at);
        let sentence =
            &sentence[own.saturating_sub(PAST_REACH)..sentence.len().min(own + PAST_REACH)];
        let says = |phrases: &[&str]| {
            sentence.iter().any(|word| {
                let rest = &self.as_str()[word.range.start..];
                let mut found = phrases.iter().filter_map(|it| after_prefix(rest, it));
                found.any(|after| !after.starts_with(is_word))
            })
        };
        let has_hint = || sentence.iter().any(|it| it.cue() == Some(Cue::Past)) || says(&OF_CHANGE);
        says(&OF_PAST) || (gives_new && has_hint())
    }

    /// The same text at the same offsets, with code spelt as words, so that the reader of prose finds
    /// "ntasks per node 128" in `--ntasks-per-node=128`.
    fn loosened(&self) -> PlacedText {
        let (mut loose, nowhere) = (PlacedText::default(), Span::file(""));
        for (range, origin) in self.placed.stretches() {
            let text = &self.as_str()[range];
            let is_code = self.form == Form::Code || origin == Origin::Code;
            for (index, line) in text.split('\n').enumerate() {
                if index > 0 {
                    loose.push_break(&nowhere);
                }
                let line = if is_code { as_words(line) } else { line.to_owned() };
                loose.push(&line, &nowhere, Origin::Typed);
            }
        }
        loose
    }
}

/// Puts a space for each mark that joins words in code. Numbers, times and host lists keep theirs.
fn as_words(code: &str) -> String {
    let bytes = code.as_bytes();
    let is = |at: Option<usize>, test: fn(&u8) -> bool| {
        at.and_then(|at| bytes.get(at)).is_some_and(test)
    };
    let spelt = code.char_indices().map(|(at, c)| {
        let follows_digit = is(at.checked_sub(1), u8::is_ascii_digit);
        let joins = match c {
            '=' | '"' | '\'' | '|' => true,
            '_' | '-' => is(Some(at + 1), |next| next.is_ascii_alphabetic() || *next == b'-'),
            ':' => !follows_digit || !is(Some(at + 1), u8::is_ascii_digit) || is_type(&code[..at]),
            // The `4/10G` of a quota's report gives two figures.
            '/' => {
                follows_digit
                    || is(Some(at + 1), u8::is_ascii_digit)
                        && at > 1
                        && is(Some(at - 2), u8::is_ascii_digit)
            }
            _ => false,
        };
        if joins { ' ' } else { c }
    });
    spelt.collect()
}

/// Whether code ends in a name such as the `a100` of `gpu:a100:4`, and not in the start of a time.
fn is_type(code: &str) -> bool {
    code.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(char::is_alphabetic)
}

/// The kind of entry that a word such as "partition", `-p` or `--qos` stands for.
pub fn kind_called(word: &str) -> Option<EntryKind> {
    match word {
        "-p" | "PartitionName" => return Some(EntryKind::Partition),
        "-q" => return Some(EntryKind::Qos),
        "-C" => return Some(EntryKind::Feature),
        _ => {}
    }
    let words = vocabulary::words_of(word);
    if words.iter().any(|it| matches!(it.trim_end_matches('s'), "constraint" | "feature")) {
        return Some(EntryKind::Feature);
    }
    vocabulary::terms_in(word).into_iter().rev().find_map(|term| match term {
        Term::Noun { noun: Noun::Partition, .. } => Some(EntryKind::Partition),
        Term::Noun { noun: Noun::Qos, .. } => Some(EntryKind::Qos),
        Term::Noun { noun: Noun::Node, .. } => Some(EntryKind::NodeType),
        Term::Noun { noun: Noun::FileSystem | Noun::Quota | Noun::Space, .. } => {
            Some(EntryKind::FileSystem)
        }
        _ => None,
    })
}

/// Whether a name is also a word that a page may well use in another sense.
pub fn is_ordinary(name: &str) -> bool {
    let lower = name.to_lowercase();
    lower.len() < 3
        || vocabulary::is_everyday(&lower)
        || vocabulary::term_at_start(&[lower]).is_some()
}
