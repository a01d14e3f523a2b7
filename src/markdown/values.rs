//! Finds `{{ … }}`. Only the names that a site provides are templates: shell code is full of braces.

use std::ops::Range;

use base::source::Span;

use super::escapes::unescape;
use super::parser::PageParser;
use crate::markdown::markup::{Refusal, Use, runs_as_script};

const ROOTS: [&str; 4] = ["clusters", "cluster", "site", "data"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TemplateCall {
    Value,
    Component,
}

pub enum TextPart<'t> {
    Typed(&'t str),
    /// What was printed for the expression at this place.
    Value(String, Span),
}

impl PageParser<'_> {
    /// The call that `text` starts with, and its length.
    pub fn call_at(&self, text: &str) -> Option<(TemplateCall, usize)> {
        let inside = text.strip_prefix("{{")?.trim_start();
        let is_root = |root| inside.strip_prefix(root).is_some_and(starts_with_key);
        if ROOTS.into_iter().any(is_root) {
            return Some((TemplateCall::Value, self.budget.find(text, "}}")? + 2));
        }
        inside.strip_prefix('<').filter(|name| name.starts_with(char::is_alphabetic))?;
        // An argument in braces may itself end in `}}`.
        let mut end = 0;
        loop {
            end += self.budget.find(&text[end..], "/>")? + 2;
            if let Some(rest) = text[end..].trim_start().strip_prefix("}}") {
                return Some((TemplateCall::Component, text.len() - rest.len()));
            }
        }
    }

    /// The text of a value. One that cannot be printed is reported.
    pub fn value(&mut self, expression: &Span) -> Option<String> {
        self.definitions?;
        match self.input.environment.value(expression, self.input.front_matter) {
            Ok(text) => self.budget.keep(text.len() + 256).then_some(text),
            Err(fault) => {
                self.report(*fault);
                None
            }
        }
    }

    /// Splits `text` into what is typed and the values that are printed between.
    pub fn parts<'t>(
        &mut self,
        text: &'t str,
        place: impl Fn(Range<usize>) -> Span,
    ) -> Vec<TextPart<'t>> {
        let (mut parts, mut done) = (Vec::new(), 0);
        for at in memchr::memchr_iter(b'{', text.as_bytes()) {
            let call = if at < done { None } else { self.call_at(&text[at..]) };
            let Some((TemplateCall::Value, len)) = call else { continue };
            let span = place(at..at + len);
            if let Some(before) = text[done..at].strip_suffix('\\') {
                parts.extend([TextPart::Typed(before), TextPart::Typed(&text[at..at + len])]);
            } else if let Some(value) = self.value(&span) {
                parts.extend([TextPart::Typed(&text[done..at]), TextPart::Value(value, span)]);
            } else {
                parts.push(TextPart::Typed(&text[done..at + len]));
            }
            done = at + len;
        }
        parts.push(TextPart::Typed(&text[done..]));
        parts
    }

    /// A line of code with its values printed.
    pub fn with_values(&mut self, text: &str, place: impl Fn(Range<usize>) -> Span) -> String {
        let printed = |part: TextPart| match part {
            TextPart::Typed(text) => text.to_owned(),
            TextPart::Value(text, _) => text,
        };
        self.parts(text, place).into_iter().map(printed).collect()
    }

    /// The target of a link or image with its values printed. It is empty if they make it a script.
    pub fn address(
        &mut self,
        typed: &str,
        place: impl Fn(Range<usize>) -> Span,
        used_as: Use,
    ) -> String {
        let (mut address, mut first_value) = (String::new(), None);
        for part in self.parts(typed, place) {
            match part {
                TextPart::Typed(text) => address.push_str(&unescape(text).replace("\n    ", "")),
                TextPart::Value(text, span) => {
                    address.push_str(&text);
                    first_value.get_or_insert(span);
                }
            }
        }
        if let Some(at) = first_value
            && runs_as_script(&address, used_as)
        {
            self.report(Refusal::of_address(&address).diagnostic(at));
            return String::new();
        }
        address
    }
}

fn starts_with_key(text: &str) -> bool {
    text.starts_with(['.', '[']) || text.starts_with("?.")
}
