//! Finds `{{ … }}`. Only the names that a site provides are templates: shell code is full of braces.

use std::ops::Range;

use base::source::Span;

use super::context::Context;
use super::inline::unescape;
use crate::markdown::markup::{Refusal, Use, runs_as_script};

const ROOTS: [&str; 4] = ["clusters", "cluster", "site", "data"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Value,
    Component,
}

pub enum Part<'t> {
    Typed(&'t str),
    /// What was printed for the expression at this place.
    Value(String, Span),
}

impl Part<'_> {
    fn text(&self) -> &str {
        match self {
            Self::Typed(text) => text,
            Self::Value(text, _) => text,
        }
    }
}

impl Context<'_> {
    /// The call that `text` starts with, and its length.
    pub fn call_at(&self, text: &str) -> Option<(Call, usize)> {
        let inside = text.strip_prefix("{{")?.trim_start();
        let is_root = |root| inside.strip_prefix(root).is_some_and(starts_with_key);
        if ROOTS.into_iter().any(is_root) {
            return Some((Call::Value, self.budget.find(text, "}}")? + 2));
        }
        inside.strip_prefix('<').filter(|name| name.starts_with(char::is_alphabetic))?;
        // An argument in braces may itself end in `}}`.
        let mut end = 0;
        loop {
            end += self.budget.find(&text[end..], "/>")? + 2;
            if let Some(rest) = text[end..].trim_start().strip_prefix("}}") {
                return Some((Call::Component, text.len() - rest.len()));
            }
        }
    }

    /// The text of a value. One that cannot be printed is reported.
    pub fn value(&mut self, expression: &Span) -> Option<String> {
        self.known?;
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
    ) -> Vec<Part<'t>> {
        let (mut parts, mut done) = (Vec::new(), 0);
        for at in memchr::memchr_iter(b'{', text.as_bytes()) {
            let call = if at < done { None } else { self.call_at(&text[at..]) };
            let Some((Call::Value, len)) = call else { continue };
            let span = place(at..at + len);
            if let Some(before) = text[done..at].strip_suffix('\\') {
                parts.extend([Part::Typed(before), Part::Typed(&text[at..at + len])]);
            } else if let Some(value) = self.value(&span) {
                parts.extend([Part::Typed(&text[done..at]), Part::Value(value, span)]);
            } else {
                parts.push(Part::Typed(&text[done..at + len]));
            }
            done = at + len;
        }
        parts.push(Part::Typed(&text[done..]));
        parts
    }

    /// A line of code with its values printed.
    pub fn with_values(&mut self, text: &str, place: impl Fn(Range<usize>) -> Span) -> String {
        self.parts(text, place).iter().map(Part::text).collect()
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
                Part::Typed(text) => address.push_str(&unescape(text).replace("\n    ", "")),
                Part::Value(text, span) => {
                    address.push_str(&text);
                    first_value.get_or_insert(span);
                }
            }
        }
        let Some(at) = first_value.filter(|_| runs_as_script(&address, used_as)) else {
            return address;
        };
        self.report(Refusal::of_address(&address).diagnostic(at));
        String::new()
    }
}

fn starts_with_key(text: &str) -> bool {
    text.starts_with(['.', '[']) || text.starts_with("?.")
}
