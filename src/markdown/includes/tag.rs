//! The syntax of `{% include-markdown "file" key=value %}`.

use std::ops::Range;

use base::text::is_word;

use crate::markdown::file_order::Order;
use crate::markdown::options::IncludeOptions;

/// The arguments of both tags, and then the three that only Markdown has.
const ARGUMENTS: [&str; 12] = [
    "start",
    "end",
    "exclude",
    "order",
    "encoding",
    "dedent",
    "preserve-includer-indent",
    "trailing-newlines",
    "recursive",
    "heading-offset",
    "rewrite-relative-urls",
    "comments",
];

pub struct Tag<'a> {
    pub range: Range<usize>,
    /// Where the spaces and words before it start, which count as its indentation.
    pub indent_start: usize,
    /// Whether it is `include-markdown`, and not `include`.
    pub is_markdown: bool,
    /// What follows its name.
    inside: &'a str,
}

/// What a tag asks for.
pub struct Request {
    /// A path, a pattern or an address.
    pub target: String,
    pub exclude: Option<String>,
    /// The site's, with the tag's arguments laid over them.
    pub options: IncludeOptions,
    /// The arguments that mean nothing.
    pub unknown: Vec<String>,
}

/// What is wrong with a tag, and what to do about it.
pub type Fault = (String, String);

/// The first tag from an offset on.
pub fn find<'a>(text: &'a str, from: usize, options: &IncludeOptions) -> Option<Tag<'a>> {
    let (opening, closing) = (options.opening_tag.as_str(), options.closing_tag.as_str());
    let (start, is_markdown, rest) = text[from..].match_indices(opening).find_map(|(at, _)| {
        let named = text[from + at + opening.len()..].trim_start();
        let names = [(&options.markdown_directive, true), (&options.text_directive, false)];
        names.into_iter().find_map(|(name, is_markdown)| {
            let rest = named.strip_prefix(name.as_str())?;
            rest.starts_with(char::is_whitespace).then_some((from + at, is_markdown, rest))
        })
    })?;
    let (inside, after) = rest.split_once(closing)?;
    let before = text[from..start].trim_end_matches(|c| is_word(c) || " \t\\.".contains(c));
    let range = start..text.len() - after.len();
    Some(Tag { range, indent_start: from + before.len(), is_markdown, inside })
}

impl Tag<'_> {
    pub fn request(&self, site: &IncludeOptions) -> Result<Request, Fault> {
        let (target, mut rest) = quoted(self.inside.trim_start())
            .filter(|(target, _)| !target.is_empty())
            .ok_or(("this tag names no file".into(), "write the file's path in quotes".into()))?;
        let mut request =
            Request { target, exclude: None, options: site.clone(), unknown: Vec::new() };
        if !self.is_markdown {
            let options = &mut request.options;
            (options.heading_offset, options.rewrite_relative_urls) = (0, false);
            options.comments = false;
        }
        while let Some((before, after)) = rest.split_once('=') {
            let name = before.rsplit(char::is_whitespace).next().unwrap_or(before);
            let (word, after_word) = after.split_once(char::is_whitespace).unwrap_or((after, ""));
            let (text, after) = quoted(after).unwrap_or((String::new(), after_word));
            if self.arguments().contains(&name) {
                request.set(name, word, text)?;
            } else {
                request.unknown.push(name.to_owned());
            }
            rest = after;
        }
        Ok(request)
    }

    /// The names of the arguments that this kind of tag takes.
    pub fn arguments(&self) -> &'static [&'static str] {
        &ARGUMENTS[..ARGUMENTS.len() - if self.is_markdown { 0 } else { 3 }]
    }
}

impl Request {
    /// Takes an argument's value as a bare `word`, or as the `text` in its quotes.
    fn set(&mut self, name: &str, word: &str, text: String) -> Result<(), Fault> {
        let fault = |form: &str| (format!("`{name}` cannot be read"), format!("write {form}"));
        let text = Some(text).filter(|text| !text.is_empty());
        let text = text.ok_or_else(|| fault(&format!("`{name}=\"…\"`, with a text in the quotes")));
        let switch = |switch: &mut bool| {
            if !word.is_empty() {
                *switch = word.parse().map_err(|_| fault("`true` or `false`, without quotes"))?;
            }
            Ok(())
        };
        let options = &mut self.options;
        match name {
            "start" => options.start = Some(text?),
            "end" => options.end = Some(text?),
            "exclude" => self.exclude = Some(text?),
            "encoding" => options.encoding = text?,
            "order" => {
                options.order = Order::try_from(text?).map_err(|_| fault(Order::FORMS))?;
            }
            "heading-offset" => {
                options.heading_offset = word.parse().map_err(|_| fault("a number of levels"))?;
            }
            "dedent" => return switch(&mut options.dedent),
            "preserve-includer-indent" => return switch(&mut options.preserve_includer_indent),
            "trailing-newlines" => return switch(&mut options.trailing_newlines),
            "recursive" => return switch(&mut options.recursive),
            "rewrite-relative-urls" => return switch(&mut options.rewrite_relative_urls),
            _ => return switch(&mut options.comments),
        }
        Ok(())
    }
}

/// The text in the quotes that `text` starts with, and what follows them.
pub fn quoted(text: &str) -> Option<(String, &str)> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let inside = &text[1..];
    let (end, _) = inside.match_indices(quote).find(|(at, _)| !inside[..*at].ends_with('\\'))?;
    Some((inside[..end].replace(&format!("\\{quote}"), &text[..1]), &inside[end + 1..]))
}

/// A delimiter with the escapes of a Python string replaced, such as `\n`.
pub fn unescaped(mut typed: &str) -> String {
    let mut out = String::new();
    while let Some((before, escape)) = typed.split_once('\\') {
        let code = |digits: usize| {
            let number = u32::from_str_radix(escape.get(1..=digits)?, 16).ok()?;
            Some((char::from_u32(number)?, digits + 1))
        };
        let meant = match escape.chars().next() {
            Some('n') => Some(('\n', 1)),
            Some('t') => Some(('\t', 1)),
            Some('r') => Some(('\r', 1)),
            Some(same @ ('\\' | '"' | '\'')) => Some((same, 1)),
            Some('x') => code(2),
            Some('u') => code(4),
            Some('U') => code(8),
            _ => None,
        };
        let (character, length) = meant.unwrap_or(('\\', 0));
        out.push_str(before);
        out.push(character);
        typed = &escape[length..];
    }
    out + typed
}
