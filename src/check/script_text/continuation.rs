//! Backslashes that are meant to continue a command, and do not.

use base::diagnostic::{Diagnostic, Edit, Example, Fix, Rule, Safety};
use base::shell::{Kind, Token};
use base::source::Span;
use base::text::leading;

use super::ScriptText;

pub static BROKEN_CONTINUATION: Rule = Rule {
    summary: "A backslash is meant to continue a command, but the shell ends the command there.",
    explanation: "A backslash joins two lines only if it is the last character of the first. A \
                  blank or a comment after it, or an empty line or a comment below it, ends the \
                  command, and the rest runs as a command of its own.",
    failing: Example::site(&[(
        "content/index.md",
        "```bash\nsrun ./solve \\  # the solver\n    --steps 40\n```\n",
    )]),
    passing: Example::site(&[(
        "content/index.md",
        "```bash\n# the solver\nsrun ./solve \\\n    --steps 40\n```\n",
    )]),
    ..Rule::warning("broken-continuation")
};

/// How many lines below a backslash are searched for the rest of its command.
const REACH: usize = 8;

impl ScriptText<'_> {
    /// In a page, a comment that is an annotation is neither shown nor copied.
    pub fn broken_continuations(&self, is_page: bool) -> Vec<Diagnostic> {
        let is_backslash = |&at: &usize| self.tokens[at].kind == Kind::Continuation;
        let fault = |at: usize| self.fault(&self.tokens[at], &self.tokens[at + 1..], is_page);
        (0..self.tokens.len()).filter(is_backslash).filter_map(fault).collect()
    }

    fn fault(&self, backslash: &Token, after: &[Token], is_page: bool) -> Option<Diagnostic> {
        const MOVE_COMMENT: &str = "move the comment above the command";
        let line = self.text[..backslash.range.start].rsplit('\n').next()?;
        let below = || self.text[backslash.range.end..].lines().skip(1).take(REACH).map(str::trim);
        let next = below().next()?;
        let code = below().find(|line| !line.is_empty() && !line.starts_with('#'))?;
        // Logos are drawn with backslashes, and folders of Windows end in one.
        let has_word = line.as_bytes().windows(2).any(|w| w.iter().all(u8::is_ascii_alphanumeric));
        let stands_alone = line.ends_with([' ', '\t', '"', '\'']);
        let goes_on = code.starts_with('-') && !code.starts_with("---");
        if !has_word || !stands_alone && !goes_on {
            return None;
        }
        let (is_broken, cause, help) = match after {
            [_, comment, ..] if comment.kind == Kind::Comment && after[0].kind == Kind::Space => {
                let is_shown = !(is_page && is_annotation(self.of(comment)));
                (is_shown && !next.is_empty(), "a comment", MOVE_COMMENT)
            }
            [blank, ..] if blank.kind == Kind::Space && self.of(blank) != "\r" => {
                (!next.is_empty(), "a blank", "remove what follows the backslash")
            }
            [end, ..] if end.kind != Kind::Newline || !goes_on => return None,
            _ if next.is_empty() => (true, "an empty line", "remove the empty line"),
            _ => (next.starts_with('#'), "a line of comment", MOVE_COMMENT),
        };
        is_broken.then(|| {
            let message =
                format!("the shell ends the command here, because {cause} follows the backslash");
            let at = (self.place)(backslash.range.clone());
            // Otherwise the backslash may be left over, and joining would swallow the next command.
            let is_sure = goes_on || self.is_laid_out_as_one(backslash);
            let safety = if is_sure { Safety::Safe } else { Safety::Unsafe };
            let fix = (help != MOVE_COMMENT).then(|| joined(safety, &at, help)).flatten();
            Diagnostic::new(&BROKEN_CONTINUATION, at, message).help(help).fix(fix)
        })
    }

    /// Whether the line below a backslash is indented under the command, or can start none.
    fn is_laid_out_as_one(&self, backslash: &Token) -> bool {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let above = self.text[..backslash.range.end].rsplit('\n');
        let first = above.take_while(|line| line.trim_end().ends_with('\\')).last();
        let next = self.text[backslash.range.end..].lines().nth(1);
        first.zip(next).is_some_and(|(first, next)| {
            indent(next) > indent(first) || next.trim_start().starts_with(['|', '&', '<', '>'])
        })
    }
}

/// Removes the blanks after a backslash or, if there are none, the empty lines below it.
fn joined(safety: Safety, backslash: &Span, message: &str) -> Option<Fix> {
    let (source, end) = (backslash.source(), backslash.range().end);
    let (rest, below) = source.text[end..].split_once('\n')?;
    // A script that is read as it is on disk still has its carriage returns.
    let blanks = rest.trim_end_matches('\r');
    let gap = if blanks.is_empty() {
        // In a quotation, an empty line keeps its `>`.
        let marks = leading(below, |c| c.is_whitespace() || c == '>');
        let start = end + rest.len() + 1;
        start..start + 1 + marks.rfind('\n')?
    } else {
        end..end + blanks.len()
    };
    let is_blank = backslash.text() == "\\" && rest.trim().is_empty();
    let gap = source.span(gap);
    Fix::new(safety, message, [Edit::new(&gap, gap.text(), "").filter(|_| is_blank)])
}

/// `# (1)`, or any comment with `(1)!`.
fn is_annotation(comment: &str) -> bool {
    let Some((before, rest)) = comment.rsplit_once('(') else { return false };
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_bare = before.trim_end() == "#" && after.trim_end() == ")";
    after.len() < rest.len() && (is_bare || after.starts_with(")!"))
}
