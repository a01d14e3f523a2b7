//! Dashes, quotation marks and spaces that a word processor has put into a command.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Edit, Example, Fix, Rule, Safety};
use base::shell::{Kind, Token};
use base::text::leading;
use jobs::slurm::script::{has_typographic_dash, leading_dashes};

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

const DOUBLE_QUOTES: [char; 4] = ['“', '”', '„', '″'];
const SINGLE_QUOTES: [char; 3] = ['‘', '’', '‚'];
const SPACES: [char; 3] = ['\u{a0}', '\u{202f}', '\u{2009}'];
/// So many letters after one dash are usual, as in `-np` or `-xzf`.
const LONGEST_SHORT_OPTIONS: usize = 3;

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
        let (what, help, fix) = match token.kind {
            Kind::Word | Kind::Option if starts_with_dash(word) => {
                ("starts with a typographic dash", "write `-` or `--`", self.plain_dashes(token))
            }
            Kind::Word if word.starts_with(DOUBLE_QUOTES) || word.starts_with(SINGLE_QUOTES) => (
                "has a typographic quotation mark",
                "write `\"` or `'` for each typographic quotation mark",
                self.plain_quotes(token),
            ),
            Kind::Word | Kind::Option | Kind::Command if has_space => (
                "holds a no-break space",
                "write a plain space for the no-break space",
                self.plain_spaces(token),
            ),
            _ => return None,
        };
        let span = (self.place)(token.range.clone());
        Some(
            Diagnostic::new(&TYPOGRAPHIC_CHARACTER, span, format!("`{word}` {what}"))
                .help(help)
                .fix(fix),
        )
    }

    fn edit(&self, range: Range<usize>, text: &str) -> Option<Edit> {
        Edit::new(&(self.place)(range.clone()), &self.text[range], text)
    }

    /// An en dash may stand for one dash or two, as in `mpirun -np` and `python --version`.
    fn plain_dashes(&self, token: &Token) -> Option<Fix> {
        let (word, start) = (self.of(token), token.range.start);
        let dashes = leading_dashes(word);
        let name =
            leading(&word[dashes.len()..], |c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let (safety, plain) = match dashes {
            _ if dashes.chars().count() > 1 => (Safety::Safe, "--"),
            _ if name.trim_end_matches(|c: char| c.is_ascii_digit()).len() == 1 => {
                (Safety::Safe, "-")
            }
            _ if name.len() <= LONGEST_SHORT_OPTIONS => (Safety::Unsafe, "-"),
            "—" => (Safety::Safe, "--"),
            _ => (Safety::Unsafe, "--"),
        };
        Fix::new(
            safety,
            format!("write `{plain}{name}`"),
            [self.edit(start..start + dashes.len(), plain)],
        )
    }

    /// Mends the quotation mark that starts a word, and the one that closes it on the same line.
    fn plain_quotes(&self, token: &Token) -> Option<Fix> {
        let start = token.range.start;
        let line = self.text[start..].lines().next()?;
        let (plain, kind) = if line.starts_with(DOUBLE_QUOTES) {
            ("\"", &DOUBLE_QUOTES[..])
        } else {
            ("'", &SINGLE_QUOTES[..])
        };
        let mut marks = line.match_indices(|c| kind.contains(&c) || plain.contains(c));
        let (open, close) = (marks.next()?, marks.next()?);
        // An apostrophe is followed by a letter.
        if line[close.0 + close.1.len()..].starts_with(char::is_alphanumeric) {
            return None;
        }
        let typographic = [open, close].into_iter().filter(|(_, mark)| *mark != plain);
        let edits =
            typographic.map(|(at, mark)| self.edit(start + at..start + at + mark.len(), plain));
        // Typesetters print both backticks of a command substitution as opening marks.
        let safety = if [open.1, close.1] == ["‘"; 2] { Safety::Unsafe } else { Safety::Safe };
        Fix::new(safety, "write plain quotation marks", edits)
    }

    fn plain_spaces(&self, token: &Token) -> Option<Fix> {
        let (start, spaces) = (token.range.start, self.of(token).match_indices(SPACES));
        let edits = spaces.map(|(at, space)| self.edit(start + at..start + at + space.len(), " "));
        Fix::new(Safety::Safe, "write a plain space", edits)
    }
}
