//! The lexer. It keeps nesting on a stack of its own, so no text can exhaust the program's.

use super::prompt::second_prompt;
use super::scan::{self, is_blank, run_of};
use super::session::{Opening, Session, Unfinished};
use super::{Heredoc, Kind, ShellLabel, Token};
use crate::text::first_line;

/// Keywords after which a command follows.
const LEADING: &[&str] = &["if", "then", "elif", "else", "while", "until", "do", "time", "!", "{"];
const OTHER_KEYWORDS: &[&str] = &["fi", "for", "done", "case", "esac", "select", "function", "}"];
/// The words that open and close a compound command, also in csh.
const OPENING: &[&str] = &["if", "for", "foreach", "while", "until", "case", "select"];
const CLOSING: &[&str] = &["fi", "done", "esac", "end", "endif"];
/// Commands whose arguments are assignments.
const DECLARING: &[&str] = &["export", "local", "declare", "readonly", "typeset", "alias"];

/// Something that is open and waits for its closing character.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nesting {
    Quotes(u8),
    /// Holds the closing character, and what the outer command expects after this word.
    Substitution(u8, Expect),
    Parentheses,
}

/// What the next word is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Expect {
    #[default]
    Command,
    Argument,
    Declaration,
}

#[derive(Default)]
struct Lexer<'a> {
    text: &'a str,
    at: usize,
    tokens: Vec<Token>,
    heredocs: Vec<Heredoc>,
    /// Here-documents whose bodies start on the next line, each with the word that ends it.
    pending: Vec<(&'a str, Heredoc)>,
    nests: Vec<Nesting>,
    expect: Expect,
    in_word: bool,
    /// Set if the last line ended in a backslash, a pipe or `&&`.
    continued: Option<Unfinished>,
    /// How many loops, conditions and braces are open at a prompt.
    compounds: usize,
    /// `None` if nothing is to be taken for a prompt.
    session: Option<Session<'a>>,
    in_printed_line: bool,
}

pub(super) struct Lexed {
    pub(super) tokens: Vec<Token>,
    pub(super) heredocs: Vec<Heredoc>,
    /// Whether there are prompts, but which lines were typed is partly a guess.
    pub(super) is_doubtful_session: bool,
}

/// Without a label, all of the text is a script.
pub(super) fn run(text: &str, label: Option<ShellLabel>) -> Lexed {
    let session = label.map(|label| Session::new(text, label));
    let tokens = Vec::with_capacity(text.len() / 4);
    let mut lexer = Lexer { text, tokens, session, ..Lexer::default() };
    while lexer.at < text.len() {
        lexer.line();
    }
    if lexer.unfinished() == Some(Unfinished::Nesting) {
        lexer.session.iter_mut().for_each(Session::abandon);
    }
    let is_doubtful_session = lexer.session.is_some_and(|s| s.has_prompts() && !s.is_sure());
    Lexed { tokens: lexer.tokens, heredocs: lexer.heredocs, is_doubtful_session }
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, kind: Kind, length: usize) {
        if length > 0 {
            let (range, is_printed) = (self.at..self.at + length, self.in_printed_line);
            self.tokens.push(Token { kind, range, is_printed });
            self.at += length;
        }
    }

    fn take_blanks(&mut self) {
        self.take(Kind::Space, run_of(self.rest(), is_blank));
    }

    fn take_line(&mut self, kind: Kind) {
        self.take(kind, first_line(self.rest()).len());
    }

    fn take_newline(&mut self) {
        self.take(Kind::Newline, self.rest().len().min(1));
    }

    fn in_quotes(&self) -> bool {
        matches!(self.nests.last(), Some(Nesting::Quotes(_)))
    }

    fn is_interactive(&self) -> bool {
        self.session.as_ref().is_some_and(Session::is_interactive)
    }

    fn unfinished(&self) -> Option<Unfinished> {
        let is_open = !self.nests.is_empty() || self.compounds > 0;
        self.continued.or(is_open.then_some(Unfinished::Nesting))
    }

    fn line(&mut self) {
        let end = self.at + first_line(self.rest()).len();
        self.start_of_line();
        while self.at < end {
            let rest = &self.text[self.at..end];
            match self.nests.last() {
                Some(&Nesting::Quotes(quote)) => self.quoted(rest, quote),
                _ => self.unquoted(rest),
            }
        }
        let mut last = self.tokens.iter().rev().take(3);
        let last = last.find(|token| !matches!(token.kind, Kind::Space | Kind::Comment));
        let last = last.map(|token| (token.kind, &self.text[token.range.clone()]));
        self.continued = match last {
            Some((Kind::Continuation, _)) => Some(Unfinished::Backslash),
            Some((Kind::Operator, "|" | "|&" | "&&" | "||")) => Some(Unfinished::Operator),
            _ => None,
        };
        self.take_newline();
        if self.continued != Some(Unfinished::Backslash) && !self.in_quotes() {
            (self.expect, self.in_word) = (Expect::Command, false);
            for (word, heredoc) in std::mem::take(&mut self.pending) {
                self.heredoc_body(word, heredoc);
            }
        }
    }

    /// Takes what only the start of a line can be: a prompt, a directive, a shebang or output.
    fn start_of_line(&mut self) {
        let (rest, unfinished) = (self.rest(), self.unfinished());
        let opening = self.session.as_mut().map_or(Opening::Code, |s| s.open(rest, unfinished));
        self.in_printed_line = self.session.as_ref().is_some_and(|session| {
            session.is_printing() || session.has_prompts() && opening == Opening::Output
        });
        let line = first_line(rest).trim_ascii_start();
        let may_be_marker = self.nests.is_empty() && self.continued.is_none();
        match opening {
            Opening::Prompt(length) => {
                self.take(Kind::Prompt, length);
                self.nests.clear();
                (self.expect, self.in_word, self.compounds) = (Expect::Command, false, 0);
            }
            Opening::SecondPrompt(length) => self.take(Kind::SecondPrompt, length),
            Opening::Output => self.take_line(Kind::Output),
            Opening::Code if may_be_marker && scan::is_marker(line) => {
                self.take_blanks();
                self.directive_or(Kind::Shebang);
            }
            Opening::Code => {}
        }
    }

    /// Takes the rest of the line: in parts if it is a directive, else as one token.
    fn directive_or(&mut self, kind: Kind) {
        let line = first_line(self.rest());
        let Some(marker) = scan::directive(line) else { return self.take(kind, line.len()) };
        let end = self.at + line.len();
        self.take(Kind::Directive, marker);
        let mut starts_word = true;
        while self.at < end {
            let rest = &self.text[self.at..end];
            let plain = |byte| !is_blank(byte) && !b"#<\"'".contains(&byte);
            let (kind, length) = match rest.as_bytes()[0] {
                b'#' => (Kind::Comment, rest.len()),
                b'<' => scan::angle_placeholder(rest)
                    .map_or((Kind::Word, 1), |length| (Kind::Placeholder, length)),
                quote @ (b'"' | b'\'') => memchr::memchr(quote, &rest.as_bytes()[1..])
                    .map_or((Kind::Word, 1), |at| (Kind::String, at + 2)),
                b'-' if starts_word => (Kind::Option, option(&rest[..run_of(rest, plain)])),
                byte if is_blank(byte) => (Kind::Space, run_of(rest, is_blank)),
                _ => (Kind::Word, run_of(rest, plain)),
            };
            starts_word = kind == Kind::Space;
            self.take(kind, length);
        }
    }

    fn heredoc_body(&mut self, word: &str, mut heredoc: Heredoc) {
        heredoc.body = self.at..self.text.len();
        let has_prompts = self.is_interactive() && second_prompt(self.rest()).is_some() && {
            // A line of data may start with `>` too, but the last word does not.
            let mut lines = self.rest().lines();
            let end = lines.find(|line| line[second_prompt(line).unwrap_or(0)..].trim() == word);
            end.is_some_and(|line| second_prompt(line).is_some())
        };
        let mut ended = false;
        while !ended && self.at < self.text.len() {
            let start = self.at;
            if has_prompts {
                self.take(Kind::SecondPrompt, second_prompt(self.rest()).unwrap_or(0));
            }
            ended = first_line(self.rest()).trim() == word;
            if ended {
                heredoc.body.end = start;
            }
            self.directive_or(Kind::Heredoc);
            self.take_newline();
        }
        if !ended {
            self.session.iter_mut().for_each(Session::doubt);
        }
        self.heredocs.push(heredoc);
    }

    fn quoted(&mut self, rest: &str, quote: u8) {
        if rest.as_bytes()[0] == quote {
            self.nests.pop();
            self.take(Kind::Quote, 1);
        } else if quote == b'\'' {
            self.take(Kind::String, run_of(rest, |byte| byte != quote));
        } else if !self.expansion(rest) {
            let first = rest.ceil_char_boundary(1);
            let more = run_of(&rest[first..], |byte| !b"\"$`\\".contains(&byte));
            self.take(Kind::String, first + more);
        }
    }

    /// Takes what has a meaning both inside and outside double quotes.
    fn expansion(&mut self, rest: &str) -> bool {
        if let Some(escaped) = rest.strip_prefix('\\') {
            if escaped.trim_ascii().is_empty() {
                self.take(Kind::Continuation, 1);
            } else {
                self.take(Kind::Escape, rest.ceil_char_boundary(2));
            }
        } else if let Some(length) = scan::variable(rest) {
            self.take(Kind::Variable, length);
        } else if rest.starts_with("$(") {
            self.open(b')', 2);
        } else if rest.starts_with('`') && rest[1..].contains('`') {
            self.open(b'`', 1);
        } else {
            return false;
        }
        true
    }

    fn open(&mut self, closing: u8, length: usize) {
        self.nests.push(Nesting::Substitution(closing, self.expect));
        (self.expect, self.in_word) = (Expect::Command, false);
        self.take(Kind::Open, length);
    }

    fn unquoted(&mut self, rest: &'a str) {
        let first = rest.as_bytes()[0];
        let in_word = std::mem::replace(&mut self.in_word, false);
        if let Some(&Nesting::Substitution(closing, expect)) = self.nests.last()
            && closing == first
        {
            self.nests.pop();
            (self.expect, self.in_word) = (expect, true);
            return self.take(Kind::Close, 1);
        }
        match first {
            _ if is_blank(first) => self.take_blanks(),
            b'#' if !in_word => self.take(Kind::Comment, rest.len()),
            b'\\' if let Some(blanks) = scan::after_continuation(&rest[1..], in_word) => {
                self.in_word = in_word && blanks == 0;
                self.take(Kind::Continuation, 1);
                self.take(Kind::Space, blanks);
            }
            b'<' if scan::angle_placeholder(rest).is_some() => self.word(rest, in_word),
            b'<' | b'>' if rest[1..].starts_with('(') => self.open(b')', 2),
            b'<' | b'>' | b'&' | b'0'..=b'9'
                if (!in_word || !first.is_ascii_digit())
                    && let Some(length) = scan::redirect(rest) =>
            {
                self.redirect(rest, length);
            }
            b'|' | b'&' | b';' | b'(' | b')' => self.operator(rest),
            _ => self.word(rest, in_word),
        }
    }

    fn operator(&mut self, rest: &str) {
        let arithmetic = rest.starts_with("((").then(|| scan::balanced(rest, b'(', b')'));
        if let Some(length) = arithmetic.flatten() {
            return self.take(Kind::Word, length);
        }
        let list = self.tokens.last().is_some_and(|token| token.kind == Kind::Assignment);
        self.expect =
            if list && rest.starts_with('(') { Expect::Argument } else { Expect::Command };
        // At a prompt, a lone bracket is more likely part of a remark.
        if rest.starts_with('(') && (list || rest.trim_end() == "(" || !self.is_interactive()) {
            self.nests.push(Nesting::Parentheses);
        } else if rest.starts_with(')') {
            self.nests.pop_if(|nest| *nest == Nesting::Parentheses);
        }
        let double = ["&&", "||", ";;", "|&"].iter().any(|sign| rest.starts_with(sign));
        self.take(Kind::Operator, 1 + usize::from(double));
    }

    fn redirect(&mut self, rest: &'a str, length: usize) {
        self.take(Kind::Redirect, length);
        if !matches!(&rest[..length], "<<" | "<<-") {
            return;
        }
        let rest = rest[length..].trim_start_matches([' ', '\t', '\r']);
        let typed = &rest[..run_of(rest, |byte| !is_blank(byte) && !b"<>|&;()".contains(&byte))];
        let word = typed.trim_matches(['"', '\'', '\\']);
        if !word.is_empty() {
            self.take_blanks();
            self.take(Kind::Heredoc, typed.len());
            self.pending.push((word, Heredoc { body: 0..0, expands: word == typed }));
        }
    }

    /// Takes the next part of a word.
    fn word(&mut self, rest: &str, in_word: bool) {
        self.in_word = true;
        if !in_word
            && self.expect != Expect::Argument
            && let Some(length) = scan::assignment(rest)
        {
            return self.take(Kind::Assignment, length);
        }
        let names_command = !in_word && self.expect == Expect::Command;
        if names_command {
            self.expect = Expect::Argument;
        }
        let first = rest.as_bytes()[0];
        if let Some(length) = (first == b'<').then(|| scan::angle_placeholder(rest)).flatten() {
            return self.take(Kind::Placeholder, length);
        }
        if matches!(first, b'"' | b'\'') && self.opens_quotes(rest, in_word) {
            self.nests.push(Nesting::Quotes(first));
            return self.take(Kind::Quote, 1);
        }
        if matches!(first, b'\\' | b'$' | b'`') && self.expansion(rest) {
            return;
        }
        let start = rest.ceil_char_boundary(1);
        let word = &rest[..start + run_of(&rest[start..], is_plain)];
        if !in_word && self.is_interactive() {
            let opens = word == "{" || names_command && OPENING.contains(&word);
            let closes = word == "}" || names_command && CLOSING.contains(&word);
            self.compounds = (self.compounds + usize::from(opens)).saturating_sub(closes.into());
        }
        match word {
            _ if first == b'-' && !in_word => self.take(Kind::Option, option(word)),
            _ if !names_command => self.take(Kind::Word, word.len()),
            _ if LEADING.contains(&word) => self.keyword(word, Expect::Command),
            _ if DECLARING.contains(&word) => self.keyword(word, Expect::Declaration),
            _ if OTHER_KEYWORDS.contains(&word) => self.keyword(word, Expect::Argument),
            _ => self.take(Kind::Command, word.len()),
        }
    }

    fn keyword(&mut self, word: &str, expect: Expect) {
        self.expect = expect;
        self.take(Kind::Keyword, word.len());
    }

    /// Pages put prose and output into shell blocks. An apostrophe as in "don't", or a quotation
    /// mark with no partner, must not turn the rest of the block into a string.
    fn opens_quotes(&self, line: &str, in_word: bool) -> bool {
        let quote = line.as_bytes()[0];
        let after_letter = in_word && self.text[..self.at].ends_with(char::is_alphanumeric);
        let reach = if after_letter { line } else { self.rest() };
        memchr::memchr(quote, &reach.as_bytes()[1..]).is_some()
    }
}

fn is_plain(byte: u8) -> bool {
    !is_blank(byte)
        && !matches!(
            byte,
            b'"' | b'\'' | b'`' | b'$' | b'\\' | b'<' | b'>' | b'|' | b'&' | b';' | b'(' | b')'
        )
}

/// The length of the option that starts a word, with its `=`.
fn option(word: &str) -> usize {
    word.find('=').map_or(word.len(), |at| at + 1)
}
