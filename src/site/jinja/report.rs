//! The places of a page's tags, and the words for what goes wrong at them.

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};
use base::source::{Pieces, Span};

use super::failure::{Cause, Failure};
use super::output::Piece;
use super::rules::{JINJA_ERROR, NEEDS_PYTHON};
use crate::site::maybe_withheld::MAYBE_WITHHELD;

const USE_RAW: &str = "to show it as typed, put it between `{% raw %}` and `{% endraw %}`";
const CORRECT: &str = "correct it, or to show it, put it between `{% raw %}` and `{% endraw %}`";
const WITHOUT_PYTHON: &str = "name a data file for a variable in `extra.clusterdoc.data` or \
                              `include_yaml`, and write a macro or filter as a macro in Jinja";

/// Every tag and stretch of text of a page and of the files that it includes, by its number.
#[derive(Default)]
pub struct Places(pub Vec<Place>);

#[derive(Clone)]
pub struct Place {
    pub span: Span,
    pub in_code: bool,
    /// Whether it prints a single name.
    pub is_name: bool,
    /// Whether any of its branches holds words.
    pub has_words: bool,
    /// Whether it stands in a loop or a macro, or has become a value.
    pub is_repeatable: bool,
}

impl Places {
    pub fn add(&mut self, span: Span) -> usize {
        self.0.push(Place {
            span,
            in_code: false,
            is_name: false,
            has_words: false,
            is_repeatable: true,
        });
        self.0.len() - 1
    }

    pub fn of(&self, pieces: &[Piece]) -> Pieces {
        let place = |end: &mut usize, &(id, bytes): &Piece| {
            *end += bytes;
            Some((*end - bytes, self.0[id].span.clone()))
        };
        let repeatable = (0..pieces.len()).filter(|&index| self.0[pieces[index].0].is_repeatable);
        Pieces { places: pieces.iter().scan(0, place).collect(), repeatable: repeatable.collect() }
    }
}

/// What is wrong with a tag before it runs.
pub enum Flaw {
    Unreadable {
        reason: String,
        is_shown: bool,
    },
    /// It cannot be read, and this end tag shows that it has a body.
    UnreadableBlock(String),
    Unclosed(String),
    UnclosedComment,
    Limit,
}

/// What a failure costs readers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    Value,
    /// They see the tag itself.
    ShownAsTyped,
    Branches,
    Loop,
    Statement,
    Rest,
}

impl Place {
    /// Its first line. A tag that is never closed would mark the rest of the page.
    pub fn at(&self) -> Span {
        let (source, range) = (self.span.source(), self.span.range());
        source.span(range.start..source.line_around(range.start).end.min(range.end))
    }

    pub fn flaw(&self, flaw: Flaw) -> Diagnostic {
        let (rule, message, help) = match flaw {
            Flaw::Unreadable { reason, is_shown: true } => (
                &JINJA_ERROR,
                format!("this is shown as typed, as it is no Jinja: {reason}"),
                USE_RAW,
            ),
            Flaw::Unreadable { reason, is_shown: false } => (
                &JINJA_ERROR,
                format!("this tag is left out, as it cannot be read: {reason}"),
                CORRECT,
            ),
            Flaw::UnreadableBlock(end) => (
                &MAYBE_WITHHELD,
                format!("this tag cannot be read, so the text up to `{end}` is left out"),
                CORRECT,
            ),
            Flaw::Unclosed(word) => (
                if matches!(&*word, "if" | "macro" | "set") {
                    &MAYBE_WITHHELD
                } else {
                    &JINJA_ERROR
                },
                format!("this `{word}` has no `end{word}`"),
                "close it, or put it in `raw`",
            ),
            Flaw::UnclosedComment => (
                &MAYBE_WITHHELD,
                "this is never closed, so the rest of the page is left out".to_owned(),
                "close it, or put it in `raw`",
            ),
            Flaw::Limit => (
                &LIMIT_EXCEEDED,
                "the page ends here, as its Jinja passes the limit of work, size or depth"
                    .to_owned(),
                "look for a loop, macro or include that never ends, or split the page",
            ),
        };
        Diagnostic::new(rule, self.at(), message).help(help)
    }

    pub fn failure(&self, failure: &Failure, loss: Loss) -> Diagnostic {
        let what = match loss {
            Loss::Value => "nothing is printed here",
            Loss::ShownAsTyped => "this is shown as typed",
            Loss::Branches => "the text under this condition is left out",
            Loss::Loop => "this loop is left out",
            Loss::Statement => "this is left out",
            Loss::Rest => "the rest of the page is left out",
        };
        let (rule, help) = match failure.cause {
            Cause::MaybePython if loss == Loss::ShownAsTyped => (&NEEDS_PYTHON, USE_RAW),
            _ if failure.needs_python() && loss == Loss::Branches && self.has_words => {
                (&MAYBE_WITHHELD, WITHOUT_PYTHON)
            }
            Cause::Python | Cause::MaybePython => (&NEEDS_PYTHON, WITHOUT_PYTHON),
            Cause::UndefinedName => (&JINJA_ERROR, CORRECT),
            Cause::Mistake => (&JINJA_ERROR, "correct the tag, or the data that it reads"),
        };
        Diagnostic::new(rule, self.at(), format!("{what}, because {}", failure.reason)).help(help)
    }
}
