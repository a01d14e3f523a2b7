//! The faults that any kind of input can have.

use super::{Diagnostic, Property, Rule};
use crate::source::Span;

pub static LIMIT_EXCEEDED: Rule = Rule {
    properties: &[Property::FileNotRead],
    summary: "An input is larger or more deeply nested than clusterdoc accepts.",
    explanation: "Limits keep a faulty or hostile file from using up the time and memory of a \
                  shared machine. They lie well above real use, and the message names the one that \
                  was passed. Split the file, or flatten it.",
    ..Rule::error("limit-exceeded")
};

pub static BAD_ENCODING: Rule = Rule {
    properties: &[Property::FileNotRead],
    summary: "A text file is neither UTF-8 nor UTF-16 with a byte-order mark.",
    explanation: "The bytes of an older encoding, such as Windows-1252, do not say which encoding \
                  it is, and a wrong guess would publish wrong letters. Save the file as UTF-8.",
    ..Rule::error("bad-encoding")
};

/// The finding for the file `path`, in which `place` is the first byte that is not text.
pub fn bad_encoding(path: &str, place: Span) -> Diagnostic {
    if place.text() == "\0" {
        return Diagnostic::new(&BAD_ENCODING, place, format!("`{path}` holds a NUL byte"))
            .help("remove it; if the file is UTF-16, save it as UTF-8");
    }
    Diagnostic::new(&BAD_ENCODING, place, format!("`{path}` is not UTF-8"))
        .help("it seems to use another encoding, such as Windows-1252: save it as UTF-8")
}
