//! A small lexer for shell text.
