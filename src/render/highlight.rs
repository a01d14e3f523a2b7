//! Syntax highlighting, as HTML for each line with the class names of Pygments.
//!
//! syntect knows two hundred languages but takes longer than all the rest of a build. So the few
//! that make up most of a cluster's documentation have small lexers here, and it gets the others.

mod grammar;
mod ini;
mod languages;
mod lines;
mod program;
mod scan;
mod session;
mod shell;
#[cfg(test)]
mod tests;
mod yaml;

use std::sync::Arc;

use base::shell::Dialect;
use grammar::Grammars;
use lines::{Class, Lines};

#[derive(Default)]
pub struct Highlighter {
    grammars: Grammars,
}

impl Highlighter {
    /// The HTML of each line of `code`. No element spans two lines. An unknown language is plain.
    pub fn lines(&self, language: &str, code: &str) -> Arc<[String]> {
        let label = language.to_ascii_lowercase();
        let language = languages::canonical(&label);
        session::highlight(language, code, |commands| self.without_prompts(language, commands))
            .unwrap_or_else(|| self.without_prompts(language, code))
    }

    fn without_prompts(&self, language: &str, code: &str) -> Arc<[String]> {
        let mut lines = Lines::default();
        let dialect = if language.is_empty() { shell::guess(code) } else { Dialect::of(language) };
        match (dialect, languages::program(language), language) {
            (Some(dialect), ..) => shell::highlight(code, dialect, &mut lines),
            (_, Some(syntax), _) => program::highlight(code, syntax, &mut lines),
            (.., "yaml") => yaml::highlight(code, &mut lines),
            (.., "toml") => ini::highlight(code, ini::Format::Toml, &mut lines),
            (.., "ini") => ini::highlight(code, ini::Format::Ini, &mut lines),
            (.., "" | "text") => lines.push(Class::Plain, code),
            _ => return self.grammars.highlight(language, code),
        }
        lines.finish().into()
    }
}
