//! Refuses a TOML file that would fill the memory, before its tree is built.

use std::sync::Arc;

use toml_parser::lexer::TokenKind;

use super::{MAX_VALUES, too_many_values};
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// Spaces, line ends, comments and punctuation are kept while a file is parsed, at less cost.
const TOKENS_PER_VALUE: usize = 4;
/// How many values a key counts as, and a table or list. They take that much more room.
const KEY: usize = 3;
const TABLE: usize = 4;

pub fn fault(source: &Arc<Source>) -> Option<Diagnostic> {
    let mut values = 0;
    let mut tokens = toml_parser::Source::new(&source.text).lex().enumerate();
    let (_, token) = tokens.find(|(index, token)| {
        values += match token.kind() {
            TokenKind::Comma => 1,
            TokenKind::Equals => KEY,
            TokenKind::Dot | TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => TABLE,
            _ => 0,
        };
        values > MAX_VALUES || *index > MAX_VALUES * TOKENS_PER_VALUE
    })?;
    Some(too_many_values(source.span(token.span().start()..token.span().end())))
}
