//! Refuses a TOML file that would fill the memory, before its tree is built.

use std::sync::Arc;

use toml_parser::lexer::TokenKind;

use super::{MAX_VALUES, too_many_values};
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// Spaces, line ends, comments and punctuation are kept while a file is parsed, at less cost.
const TOKENS_PER_VALUE: usize = 12;

pub fn fault(source: &Arc<Source>) -> Option<Diagnostic> {
    let mut values = 0;
    let mut tokens = toml_parser::Source::new(&source.text).lex().enumerate();
    let (_, token) = tokens.find(|(index, token)| {
        // Each of these brings a value or a table with it.
        values += usize::from(matches!(
            token.kind(),
            TokenKind::Equals | TokenKind::Comma | TokenKind::Dot | TokenKind::LeftSquareBracket
        ));
        values > MAX_VALUES || *index > MAX_VALUES * TOKENS_PER_VALUE
    })?;
    Some(too_many_values(source.span(token.span().start()..token.span().end())))
}
