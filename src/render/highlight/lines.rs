//! Collects classified text as lines of HTML.

use base::escape;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    #[default]
    Plain,
    Attribute,
    Builtin,
    Comment,
    Constant,
    Deleted,
    Function,
    Heading,
    Inserted,
    Keyword,
    Number,
    Operator,
    Output,
    Preprocessor,
    Prompt,
    String,
    /// An element's name, or the key of a mapping.
    Tag,
    Type,
    Variable,
}

impl Class {
    fn name(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Attribute => "na",
            Self::Builtin => "nb",
            Self::Comment => "c",
            Self::Constant => "kc",
            Self::Deleted => "gd",
            Self::Function => "nf",
            Self::Heading => "gh",
            Self::Inserted => "gi",
            Self::Keyword => "k",
            Self::Number => "m",
            Self::Operator => "o",
            Self::Output => "go",
            Self::Preprocessor => "cp",
            Self::Prompt => "gp",
            Self::String => "s",
            Self::Tag => "nt",
            Self::Type => "kt",
            Self::Variable => "nv",
        }
    }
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
            self.change_to(Class::Plain);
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
        if std::mem::replace(&mut self.open, class) != Class::Plain {
            self.line.push_str("</span>");
        }
        if class != Class::Plain {
            self.line.extend(["<span class=\"", class.name(), "\">"]);
        }
    }

    fn end_line(&mut self) {
        self.change_to(Class::Plain);
        if std::mem::take(&mut self.wrapped) {
            self.line.push_str("</span>");
        }
        self.done.push(self.line.clone());
        self.line.clear();
    }
}
