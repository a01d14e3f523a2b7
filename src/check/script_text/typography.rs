//! Dashes, quotation marks and spaces that a word processor has put into a command.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Example, Rule};
use base::shell::{Kind, Token};
use jobs::slurm::script::has_typographic_dash;

use super::ScriptText;

pub static TYPOGRAPHIC_CHARACTER: Rule = Rule {
    summary: "A job's command has a typographic dash or quotation mark, or a no-break space.",
    explanation: "Word processors put them in. To the shell and to sbatch they are letters like \
                  any other, so they start no option, quote nothing and separate no words.",
    failing: Example::site(&[(
        "content/index.md",
        "```bash\n#!/bin/bash\n#SBATCH --job-name=“test”\nsrun ./solve\n```\n",
    )]),
    passing: Example::site(&[(
        "content/index.md",
        "```bash\n#!/bin/bash\n#SBATCH --job-name=\"test\"\nsrun ./solve\n```\n",
    )]),
    ..Rule::warning("typographic-character")
};

const QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '‚', '″'];
const SPACES: [char; 3] = ['\u{a0}', '\u{202f}', '\u{2009}'];

/// Whether a word is an option but for its typographic dash.
pub fn starts_with_dash(word: &str) -> bool {
    has_typographic_dash(word) && word.chars().take(3).any(char::is_alphabetic)
}

impl ScriptText<'_> {
    /// The first such character of each line in `range`, outside strings, comments and messages.
    pub fn typographic_characters(&self, range: &Range<usize>) -> Vec<Diagnostic> {
        if self.text[range.clone()].is_ascii() {
            return Vec::new();
        }
        let prints = |token: &Token| matches!(self.of(token), "echo" | "printf");
        let of_line = |line: &[Token]| {
            line.iter().take_while(|token| !prints(token)).find_map(|token| self.typographic(token))
        };
        let lines = self.tokens_in(range).split(|token| token.kind == Kind::Newline);
        lines.filter_map(of_line).collect()
    }

    fn typographic(&self, token: &Token) -> Option<Diagnostic> {
        let word = self.of(token);
        let has_space = word.trim().contains(SPACES);
        let (what, help) = match token.kind {
            Kind::Word | Kind::Option if starts_with_dash(word) => {
                ("starts with a typographic dash", "write `-` or `--`")
            }
            Kind::Word if word.starts_with(QUOTES) => (
                "has a typographic quotation mark",
                "write `\"` or `'` for each typographic quotation mark",
            ),
            Kind::Word | Kind::Option | Kind::Command if has_space => {
                ("holds a no-break space", "write a plain space for the no-break space")
            }
            _ => return None,
        };
        let span = (self.place)(token.range.clone());
        Some(Diagnostic::new(&TYPOGRAPHIC_CHARACTER, span, format!("`{word}` {what}")).help(help))
    }
}
