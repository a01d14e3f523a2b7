//! The errors of serde, as findings in the author's terms.
//!
//! `toml` and `serde_json` keep nothing of such an error but its English text. So this module, and
//! no other, reads that text, and its test holds the wording against serde's own.

use super::{INVALID_VALUE, UNKNOWN_KEY};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::suggest;

#[derive(Debug, PartialEq, Eq)]
pub enum SerdeError<'a> {
    UnknownKey {
        typed: &'a str,
        choices: Vec<&'a str>,
    },
    UnknownValue {
        typed: &'a str,
        choices: Vec<&'a str>,
    },
    MissingKey(&'a str),
    /// A value of the wrong type, or one that a type of our own has refused.
    Other(&'a str),
}

impl<'a> SerdeError<'a> {
    pub fn read(message: &'a str) -> Self {
        let mut parts = message.split('`');
        let (lead, name) = (parts.next(), parts.next());
        let choices = parts.skip(1).step_by(2).collect();
        match (lead, name) {
            (Some("unknown field "), Some(typed)) => Self::UnknownKey { typed, choices },
            (Some("unknown variant "), Some(typed)) => Self::UnknownValue { typed, choices },
            (Some("missing field "), Some(key)) => Self::MissingKey(key),
            _ => Self::Other(message),
        }
    }

    pub fn diagnostic(self, at: Span) -> Diagnostic {
        let (rule, message, help) = match self {
            Self::UnknownKey { typed, choices } => {
                (&UNKNOWN_KEY, format!("unknown key `{typed}`"), suggest::help(typed, choices))
            }
            Self::UnknownValue { typed, choices } => {
                (&INVALID_VALUE, format!("unknown value `{typed}`"), suggest::help(typed, choices))
            }
            Self::MissingKey(key) => {
                (&INVALID_VALUE, format!("the key `{key}` is missing"), format!("add `{key} = …`"))
            }
            // Our own value types put their advice after a semicolon.
            Self::Other(message) => match message.split_once("; ") {
                Some((problem, help)) => (&INVALID_VALUE, problem.to_owned(), help.to_owned()),
                None => {
                    let help = "`clusterdoc schema` describes each key".to_owned();
                    (&INVALID_VALUE, without_rust_types(message), help)
                }
            },
        };
        Diagnostic::new(rule, at, message).help(help)
    }
}

fn without_rust_types(message: &str) -> String {
    let message =
        message.replace("a sequence", "a list").replace("expected f64", "expected a number");
    ["u8", "u16", "u32", "u64", "usize"].iter().fold(message, |message, name| {
        message.replace(&format!("expected {name}"), "expected a whole number, 0 or more")
    })
}

#[cfg(test)]
mod tests {
    use serde::de::{Error as _, value::Error};

    use super::SerdeError::{self, MissingKey, UnknownKey, UnknownValue};

    #[test]
    fn each_error_is_recognised_as_serde_words_it() {
        let (typed, choices) = ("a", vec!["b", "c"]);
        for (error, expected) in [
            (Error::unknown_field("a", &["b"]), UnknownKey { typed, choices: vec!["b"] }),
            (Error::unknown_variant("a", &["b", "c"]), UnknownValue { typed, choices }),
            (Error::missing_field("a"), MissingKey("a")),
        ] {
            assert_eq!(SerdeError::read(&error.to_string()), expected);
        }
    }
}
