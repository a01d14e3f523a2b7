//! Finds `{{ … }}`. Only the names that a site provides are templates: shell code is full of braces.

use std::borrow::Cow;
use std::ops::Range;

use super::context::Context;
use crate::source::Span;

const ROOTS: [&str; 4] = ["clusters", "cluster", "site", "data"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Value,
    Component,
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

    /// `text` with its values printed, each through `quote`.
    pub fn with_values<'t>(
        &mut self,
        text: &'t str,
        place: impl Fn(Range<usize>) -> Span,
        quote: fn(&str) -> String,
    ) -> Cow<'t, str> {
        let (mut out, mut done) = (String::new(), 0);
        for at in memchr::memchr_iter(b'{', text.as_bytes()) {
            let call = if at < done { None } else { self.call_at(&text[at..]) };
            let Some((Call::Value, len)) = call else { continue };
            if let Some(before) = text[done..at].strip_suffix('\\') {
                out.extend([before, &text[at..at + len]]);
            } else if let Some(value) = self.value(&place(at..at + len)) {
                out.extend([&text[done..at], &quote(&value)]);
            } else {
                out.push_str(&text[done..at + len]);
            }
            done = at + len;
        }
        if done == 0 { Cow::Borrowed(text) } else { Cow::Owned(out + &text[done..]) }
    }
}

fn starts_with_key(text: &str) -> bool {
    text.starts_with(['.', '[']) || text.starts_with("?.")
}
