//! Splits a text into sentences of tokens: amounts, words of the vocabulary, names and marks.

use std::borrow::Cow;
use std::ops::Range;

use base::hostlist::HostList;
use base::text::{is_word, leading};

use super::amount::{self, Amount};
use super::names::KnownNames;
use crate::check::figures::vocabulary::{self, Cue, Noun, Term};
use crate::site::ClusterRef;
use crate::site::inventory::{Origin, PlacedText};

/// Words that keep their full stop, which does not end the sentence.
const ABBREVIATIONS: [&str; 11] =
    ["e.g.", "i.e.", "c.f.", "cf.", "vs.", "max.", "min.", "approx.", "ca.", "etc.", "incl."];

#[derive(Clone, Debug)]
pub struct Token<'t> {
    pub kind: TokenKind,
    pub text: &'t str,
    pub start: usize,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Amount(Amount),
    Term(Term),
    /// Any other word, a path or a variable.
    Word,
    Cluster(Vec<ClusterRef>),
    Hosts(HostList),
    Mark(char),
    /// Code or a number that is not understood.
    Opaque,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_code(&self) -> bool {
        self.origin == Origin::Code
    }

    pub fn term(&self) -> Option<Term> {
        if let TokenKind::Term(term) = self.kind { Some(term) } else { None }
    }

    pub fn noun(&self) -> Option<Noun> {
        if let Term::Noun { noun, .. } = self.term()? { Some(noun) } else { None }
    }

    pub fn amount(&self) -> Option<&Amount> {
        if let TokenKind::Amount(amount) = &self.kind { Some(amount) } else { None }
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }
}

pub fn sentences<'t>(text: &'t PlacedText, names: &KnownNames<'_>) -> Vec<Vec<Token<'t>>> {
    let tokens = with_terms(text.as_str(), split(text, names), names);
    let (mut sentences, mut depth) = (vec![Vec::new()], 0usize);
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let is_followed_by_space =
            text.as_str()[token.range().end..].starts_with(char::is_whitespace);
        match token.kind {
            TokenKind::Mark('(') => depth += 1,
            TokenKind::Mark(')') => depth = depth.saturating_sub(1),
            TokenKind::Mark('\n') if depth == 0 => sentences.push(Vec::new()),
            TokenKind::Mark(mark @ ('.' | '!' | '?'))
                if is_followed_by_space || tokens.peek().is_none() =>
            {
                let last = sentences.len() - 1;
                sentences[last].extend((mark == '?').then(|| token.clone()));
                sentences.push(Vec::new());
                depth = 0;
            }
            _ => {}
        }
        if !matches!(token.kind, TokenKind::Mark('.' | '!' | '?' | '\n')) {
            let last = sentences.len() - 1;
            sentences[last].push(token);
        }
    }
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

/// The tokens of a text, with every word still a [`TokenKind::Word`].
fn split<'t>(placed: &'t PlacedText, names: &KnownNames<'_>) -> Vec<Token<'t>> {
    let text = placed.as_str();
    let (mut tokens, mut at) = (Vec::new(), 0);
    for (stretch, origin) in placed.stretches() {
        while at < stretch.end {
            let is_whole_code = origin == Origin::Code && at == stretch.start;
            let (length, kind) = if is_whole_code {
                code(&text[stretch.clone()])
            } else {
                // A token may run on into the next stretch, as `**48** hours` does.
                next_token(&text[at..], names)
            };
            if let Some(kind) = kind {
                let mut token = Token { kind, text: &text[at..at + length], start: at, origin };
                tokens.extend(option_with_name(&mut token));
                tokens.push(token);
            }
            at += length;
        }
    }
    tokens
}

/// A piece of inline code, which is one token unless it starts with an amount.
fn code(text: &str) -> (usize, Option<TokenKind>) {
    if let Some(amount) =
        amount::read(text).filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))
    {
        return (amount.length, Some(TokenKind::Amount(amount)));
    }
    let is_name = !text.contains([' ', '=', ',', '(']) || text.starts_with(['/', '$']);
    let kind = hosts(text).unwrap_or(if is_name { TokenKind::Word } else { TokenKind::Opaque });
    (text.len(), Some(kind))
}

/// Turns `--partition=gpu` into the name `gpu`, and returns the noun to put before it.
fn option_with_name<'t>(token: &mut Token<'t>) -> Option<Token<'t>> {
    let typed = token.text.trim_start_matches("#SBATCH ");
    let (option, name) =
        typed.split_once(['=', ' ']).filter(|_| token.kind == TokenKind::Opaque)?;
    let noun = match option {
        "--partition" | "-p" => Noun::Partition,
        "--qos" | "-q" => Noun::Qos,
        _ => return None,
    };
    if !name.chars().all(|c| is_word(c) || c == '-') {
        return None;
    }
    let kind = TokenKind::Term(Term::Noun { noun, is_plural: false });
    let before = Token { kind, text: option, ..token.clone() };
    (token.kind, token.start, token.text) = (TokenKind::Word, token.range().end - name.len(), name);
    Some(before)
}

fn hosts(text: &str) -> Option<TokenKind> {
    let looks_like_one =
        text.contains('[') && text.starts_with(char::is_alphabetic) && !text.contains(' ');
    looks_like_one.then(|| HostList::parse(text).ok().map(TokenKind::Hosts))?
}

/// The length of the token that `text` starts with, and its kind unless it is a space or the like.
fn next_token(text: &str, names: &KnownNames<'_>) -> (usize, Option<TokenKind>) {
    let first = text.chars().next().unwrap_or(' ');
    let joined = leading(text, |c| is_word(c) || "-./:[],$<>{}=".contains(c))
        .trim_end_matches(['.', ',', ':']);
    if is_word(first) {
        return word_or_amount(text, joined, names);
    }
    let second_is_letter =
        text[first.len_utf8()..].starts_with(|c: char| c.is_alphabetic() || c == '{');
    match first {
        '$' if second_is_letter => (joined.len(), Some(TokenKind::Word)),
        '-' if text.starts_with("--") && joined.len() > 2 => (
            joined.len(),
            Some(if joined.contains('=') { TokenKind::Opaque } else { TokenKind::Word }),
        ),
        '/' if names.is_path(joined) => (joined.len(), Some(TokenKind::Word)),
        '(' | '[' => (1, Some(TokenKind::Mark('('))),
        ')' | ']' => (1, Some(TokenKind::Mark(')'))),
        // A dash between spaces sets off a remark, as a colon does.
        '-' | '–' | '—' if first == '—' || text[first.len_utf8()..].starts_with(' ') => {
            (first.len_utf8(), Some(TokenKind::Mark(':')))
        }
        ',' | ';' | ':' | '.' | '!' | '?' | '/' | '\n' => (1, Some(TokenKind::Mark(first))),
        '<' | '>' if text[1..].starts_with('=') => (2, Some(TokenKind::Word)),
        '=' | '+' | '@' | '&' | '~' | '≈' | '≤' | '≥' => {
            (first.len_utf8(), Some(TokenKind::Word))
        }
        '<' | '>' => (1, Some(TokenKind::Mark('<'))),
        '*' | '×' | '%' => (first.len_utf8(), Some(TokenKind::Opaque)),
        _ => (first.len_utf8(), None),
    }
}

/// `joined` is the start of `text` up to the next space, less any punctuation at its end.
fn word_or_amount(text: &str, joined: &str, names: &KnownNames<'_>) -> (usize, Option<TokenKind>) {
    let word = leading(text, is_word);
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    if let Some(amount) =
        (is_number || amount::is_number_word(word)).then(|| amount::read(text)).flatten()
    {
        // A date, a version or a time of day goes on with more digits.
        let goes_on = text[amount.length..].strip_prefix(['-', '.', ':', '/']);
        if !goes_on.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            || amount.count().is_none()
        {
            return (amount.length, Some(TokenKind::Amount(amount)));
        }
    }
    if is_number && word.bytes().all(|b| b.is_ascii_digit()) {
        return (joined.len(), Some(TokenKind::Opaque));
    }
    if word.len() == joined.len() && !text[word.len()..].starts_with(['.', '\'', '’']) {
        return (word.len(), Some(TokenKind::Word));
    }
    if let Some(hosts) = hosts(joined) {
        return (joined.len(), Some(hosts));
    }
    let is_abbreviation = |it: &&&str| base::text::after_prefix(text, it).is_some();
    let hyphenated = leading(text, |c| is_word(c) || c == '-');
    let with_apostrophe = leading(text, |c| is_word(c) || c == '\'' || c == '’');
    let length = match ABBREVIATIONS.iter().find(is_abbreviation) {
        Some(abbreviation) => abbreviation.len(),
        // An address, a file's name, or a name such as `1g.5gb`.
        None if joined.contains("://")
            || joined[word.len()..]
                .strip_prefix('.')
                .is_some_and(|it| !it.starts_with(char::is_uppercase)) =>
        {
            joined.len()
        }
        None if names.is_entry(hyphenated) => hyphenated.len(),
        None => with_apostrophe.trim_end_matches(['\'', '’']).len(),
    };
    (length, Some(TokenKind::Word))
}

/// A token as the vocabulary would spell it, without the `'s` of a name.
fn spelling<'t>(token: &Token<'t>) -> Cow<'t, str> {
    match token.kind {
        TokenKind::Word if token.text.bytes().all(|b| b.is_ascii_lowercase()) => token.text.into(),
        TokenKind::Word => {
            let lower = token.text.to_lowercase().replace('’', "'");
            let is_known = || vocabulary::term_at_start(&[&lower]).is_some();
            lower.strip_suffix("'s").filter(|_| !is_known()).unwrap_or(&lower).to_owned().into()
        }
        TokenKind::Amount(_) | TokenKind::Mark('/') => token.text.into(),
        _ => "".into(),
    }
}

/// Whether a name goes on, as in "Birch-ng", and so is another's. "Birch-GPU" and "Birch-specific"
/// are still about Birch.
fn has_suffix(text: &str, name: &Token<'_>) -> bool {
    let suffix = leading(text[name.range().end..].strip_prefix('-').unwrap_or(""), is_word);
    (1..=4).contains(&suffix.len()) && vocabulary::terms_in(suffix).is_empty()
}

/// The C of `64C`.
fn is_short_for_cores(before: &Token<'_>, word: &Token<'_>) -> bool {
    before.amount().is_some()
        && before.range().end == word.start
        && word.text.eq_ignore_ascii_case("c")
}

/// Joins the words that are a cluster's name or an entry of the vocabulary.
fn with_terms<'t>(text: &'t str, tokens: Vec<Token<'t>>, names: &KnownNames<'_>) -> Vec<Token<'t>> {
    let words: Vec<Cow<str>> = tokens.iter().map(spelling).collect();
    let (mut joined, mut at) = (Vec::with_capacity(tokens.len()), 0);
    while let Some(token) = tokens.get(at) {
        // In code, `gpu` and `short` are names. Only Slurm's own words are terms there.
        let is_name =
            token.is_code() && !token.text.starts_with("--") && !token.text.starts_with("Max");
        let term = vocabulary::term_at_start(&words[at..])
            .filter(|&(length, _)| !is_name && (length > 1 || token.kind == TokenKind::Word));
        let (length, kind) = match (names.clusters.at_start(&words[at..]), term) {
            ((length @ 1.., clusters), _)
                if token.kind == TokenKind::Word && !has_suffix(text, &tokens[at + length - 1]) =>
            {
                (length, TokenKind::Cluster(clusters))
            }
            // The A of "type A nodes" is no article.
            (_, Some((1, Term::Cue(Cue::A | Cue::Example))))
                if token.text.len() == 1 && names.is_entry(token.text) =>
            {
                (1, TokenKind::Word)
            }
            (_, Some((length, term))) => (length, TokenKind::Term(term)),
            _ if at > 0 && is_short_for_cores(&tokens[at - 1], token) => {
                (1, TokenKind::Term(Term::Noun { noun: Noun::Core, is_plural: false }))
            }
            _ => (1, token.kind.clone()),
        };
        let end = tokens[at + length - 1].range().end;
        joined.push(Token {
            kind,
            text: &text[token.start..end],
            start: token.start,
            origin: token.origin,
        });
        at += length;
    }
    joined
}
