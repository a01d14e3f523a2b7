//! The simple commands of a shell text, with their arguments as the programs receive them.

use std::ops::Range;

use super::lexer::{self, Lexed};
use super::{Heredoc, Kind, ShellLabel, Token};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// Without quotation marks and escapes. Variables stay as typed.
    pub text: String,
    pub range: Range<usize>,
    /// The offset in `text` of the first thing that the shell replaces.
    pub expands_from: Option<usize>,
}

/// A program and its arguments, without assignments before it and without redirections.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    /// Never empty.
    pub arguments: Vec<Argument>,
}

#[derive(Debug)]
pub struct ParsedShell {
    /// In the order of their first words.
    pub invocations: Vec<Invocation>,
    pub heredocs: Vec<Heredoc>,
    /// The quoted text that starts a line, up to its quotation mark or the end of that line.
    pub strings: Vec<Range<usize>>,
}

impl ParsedShell {
    /// Moves every range, for a text that is part of a larger one.
    pub fn shift(&mut self, by: usize) {
        let arguments = self.invocations.iter_mut().flat_map(|i| &mut i.arguments);
        let bodies = self.heredocs.iter_mut().map(|heredoc| &mut heredoc.body);
        for range in arguments.map(|a| &mut a.range).chain(bodies).chain(&mut self.strings) {
            *range = range.start + by..range.end + by;
        }
    }
}

/// A command that is being read.
#[derive(Default)]
struct PendingCommand {
    arguments: Vec<Argument>,
    word: Option<Argument>,
    /// Whether the word that is being read, or the next, is no argument.
    discard: bool,
    in_quotes: bool,
}

pub fn parse(text: &str) -> ParsedShell {
    let Lexed { tokens, heredocs, .. } = lexer::run(text, Some(ShellLabel::Script));
    let mut invocations = Vec::new();
    let mut outer: Vec<PendingCommand> = Vec::new();
    let mut open = PendingCommand::default();
    let mut strings: Vec<Range<usize>> = Vec::new();
    let mut previous = Kind::Newline;
    let mut in_directive = false;
    for token in &tokens {
        if open.in_quotes && !matches!(token.kind, Kind::Quote | Kind::Newline | Kind::SecondPrompt)
        {
            match strings.last_mut() {
                Some(last) if last.end == token.range.start => last.end = token.range.end,
                _ if previous == Kind::Newline => strings.push(token.range.clone()),
                _ => {}
            }
        }
        match token.kind {
            Kind::Newline if previous == Kind::Continuation => {}
            Kind::Newline if open.in_quotes => open.push("\n", token),
            Kind::Newline => {
                open.finish(&mut invocations);
                in_directive = false;
            }
            Kind::Directive => in_directive = true,
            _ if in_directive => {}
            Kind::Prompt => {
                open.finish(&mut invocations);
                outer.clear();
            }
            Kind::Operator => open.finish(&mut invocations),
            Kind::Open => {
                open.expand("$()", token);
                outer.push(std::mem::take(&mut open));
            }
            Kind::Close => {
                open.finish(&mut invocations);
                open = outer.pop().unwrap_or_default();
                open.push("", token);
            }
            _ => open.read(&text[token.range.clone()], token),
        }
        if !matches!(token.kind, Kind::Space | Kind::Comment | Kind::SecondPrompt) {
            previous = token.kind;
        }
    }
    open.finish(&mut invocations);
    invocations.sort_by_key(|invocation| invocation.arguments[0].range.start);
    ParsedShell { invocations, heredocs, strings }
}

impl PendingCommand {
    fn finish(&mut self, invocations: &mut Vec<Invocation>) {
        self.end_word();
        let arguments = std::mem::take(self).arguments;
        if !arguments.is_empty() {
            invocations.push(Invocation { arguments });
        }
    }

    fn read(&mut self, text: &str, token: &Token) {
        match token.kind {
            Kind::Space => self.end_word(),
            Kind::Redirect => {
                self.end_word();
                self.discard = true;
            }
            Kind::Heredoc => self.discard = false,
            Kind::Assignment => {
                self.discard = true;
                self.push(text, token);
            }
            Kind::Quote => {
                self.in_quotes = !self.in_quotes;
                self.push("", token);
            }
            Kind::Escape => self.push(&text[1..], token),
            Kind::Variable => self.expand(text, token),
            Kind::Command | Kind::Option | Kind::Word | Kind::Placeholder | Kind::String => {
                self.push(text, token);
            }
            _ => {}
        }
    }

    fn word(&mut self, token: &Token) -> &mut Argument {
        let range = token.range.clone();
        let word =
            self.word.get_or_insert(Argument { text: String::new(), range, expands_from: None });
        word.range.end = token.range.end;
        word
    }

    fn push(&mut self, text: &str, token: &Token) {
        self.word(token).text.push_str(text);
    }

    fn expand(&mut self, text: &str, token: &Token) {
        let word = self.word(token);
        word.expands_from.get_or_insert(word.text.len());
        word.text.push_str(text);
    }

    fn end_word(&mut self) {
        if let Some(word) = self.word.take()
            && !std::mem::take(&mut self.discard)
        {
            self.arguments.push(word);
        }
    }
}
