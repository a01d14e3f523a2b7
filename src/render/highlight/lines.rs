//! Collects classified text as lines of HTML.

use std::sync::Arc;

use base::escape;

/// A kind of token, by its class name in Pygments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Class(&'static str);

impl Class {
    pub const PLAIN: Self = Self("");
    pub const ATTRIBUTE: Self = Self("na");
    pub const BUILTIN: Self = Self("nb");
    pub const COMMENT: Self = Self("c");
    pub const CONSTANT: Self = Self("kc");
    pub const DELETED: Self = Self("gd");
    pub const FUNCTION: Self = Self("nf");
    pub const HEADING: Self = Self("gh");
    pub const INSERTED: Self = Self("gi");
    pub const KEYWORD: Self = Self("k");
    pub const NUMBER: Self = Self("m");
    pub const OPERATOR: Self = Self("o");
    pub const OUTPUT: Self = Self("go");
    pub const PREPROCESSOR: Self = Self("cp");
    pub const PROMPT: Self = Self("gp");
    pub const STRING: Self = Self("s");
    /// An element's name, or the key of a mapping.
    pub const TAG: Self = Self("nt");
    pub const TYPE: Self = Self("kt");
    pub const VARIABLE: Self = Self("nv");
}

/// The lines of code that is not highlighted.
pub fn plain(code: &str) -> Arc<[String]> {
    code.split_terminator('\n').map(escape::html).collect()
}

/// Neighbours of one class share an element.
#[derive(Default)]
pub struct Lines {
    done: Vec<String>,
    line: String,
    open: Class,
    wrapped: bool,
}

impl Lines {
    /// Adds text, which may hold line feeds.
    pub fn push(&mut self, class: Class, mut text: &str) {
        while let Some(end) = memchr::memchr(b'\n', text.as_bytes()) {
            self.push_within_line(class, &text[..end]);
            self.end_line();
            text = &text[end + 1..];
        }
        self.push_within_line(class, text);
    }

    /// Puts the rest of this line in an element of the class `name`.
    pub fn wrap_line(&mut self, name: &str) {
        if !std::mem::replace(&mut self.wrapped, true) {
            self.change_to(Class::PLAIN);
            self.line.extend(["<span class=\"", name, "\">"]);
        }
    }

    pub fn finish(mut self) -> Vec<String> {
        if !self.line.is_empty() {
            self.end_line();
        }
        self.done
    }

    fn push_within_line(&mut self, class: Class, text: &str) {
        if !text.is_empty() {
            self.change_to(class);
            escape::push_html(&mut self.line, text);
        }
    }

    fn change_to(&mut self, class: Class) {
        if class == self.open {
            return;
        }
        if std::mem::replace(&mut self.open, class) != Class::PLAIN {
            self.line.push_str("</span>");
        }
        if class != Class::PLAIN {
            self.line.extend(["<span class=\"", class.0, "\">"]);
        }
    }

    fn end_line(&mut self) {
        self.change_to(Class::PLAIN);
        if std::mem::take(&mut self.wrapped) {
            self.line.push_str("</span>");
        }
        self.done.push(self.line.clone());
        self.line.clear();
    }
}
