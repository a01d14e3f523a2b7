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

use base::shell::ShellLabel;
use grammar::Grammars;
use languages::Language;
pub use languages::title_of;
use lines::Lines;
pub use lines::plain;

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
        let shell_label =
            if language.is_empty() { shell::guess(code) } else { ShellLabel::of(language) };
        match (shell_label, language) {
            (Some(shell_label), _) => shell::highlight(code, shell_label, &mut lines),
            (_, "python") => program::highlight(code, Language::Python, &mut lines),
            (_, "c") => program::highlight(code, Language::C, &mut lines),
            (_, "cpp") => program::highlight(code, Language::Cpp, &mut lines),
            (_, "json") => program::highlight(code, Language::Json, &mut lines),
            (_, "yaml") => yaml::highlight(code, &mut lines),
            (_, "toml") => ini::highlight(code, ini::Syntax::Toml, &mut lines),
            (_, "ini") => ini::highlight(code, ini::Syntax::Ini, &mut lines),
            (_, "" | "text") => return plain(code),
            _ => return self.grammars.highlight(language, code),
        }
        lines.finish().into()
    }
}
