//! Finds what is left open, and ends it before it can swallow the rest of a page.

use std::borrow::Cow;
use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::text::{among, leading, spliced};

use super::tokens::{HtmlToken, HtmlTokens, LeftOpen};
use crate::markdown::rules::{UNCLOSED_COMMENT, UNCLOSED_HTML};

/// Elements that may hold markup, and do not show it. They may reach over several blocks of a page.
const ENCLOSURES: [&str; 12] = [
    "audio", "canvas", "datalist", "dialog", "iframe", "noembed", "noframes", "noscript", "object",
    "select", "template", "video",
];

/// The children that an enclosure keeps when it is closed for its author.
const PARTS: [&str; 3] = ["param", "source", "track"];

impl LeftOpen {
    pub fn diagnostic(&self, at: Span) -> Diagnostic {
        let unclosed = |message: &str| Diagnostic::new(&UNCLOSED_HTML, at.clone(), message);
        match self {
            Self::Comment => Diagnostic::new(&UNCLOSED_COMMENT, at, "this comment is never closed")
                .help("end it with `-->`; to show the marks themselves, write `&lt;!--`"),
            Self::Tag | Self::Rest => unclosed("this tag, or a quote in it, is never closed")
                .help("add the quote or the `>`; to show a `<`, write `&lt;`"),
            Self::Element(name) if name == "plaintext" => {
                unclosed("`<plaintext>` cannot be closed").help("write `<pre>` or a fence")
            }
            Self::Element(name) => unclosed(&format!("this `<{name}>` is never closed"))
                .help(format!("add `</{name}>`; to show the tag itself, put it in backticks")),
        }
    }
}

/// Something that is left open, and where it starts.
#[derive(Clone, Debug)]
pub struct Unclosed {
    pub open: LeftOpen,
    pub range: Range<usize>,
}

/// A start or end tag of an enclosure.
#[derive(Clone, Debug)]
pub struct Boundary {
    pub name: &'static str,
    pub range: Range<usize>,
    /// For a start tag, where its end tag belongs if it has none.
    pub content_end: Option<usize>,
}

pub fn is_enclosure(name: &str) -> bool {
    among(&ENCLOSURES, name).is_some()
}

/// The tags of enclosures in `html`, in order.
pub fn boundaries(html: &str) -> Vec<Boundary> {
    let mut found: Vec<Boundary> = Vec::new();
    // A quick look spares most HTML the tokenizer.
    let mut tags = html.split('<').skip(1).map(|tag| tag.trim_start_matches('/'));
    if !tags.any(|tag| is_enclosure(leading(tag, |c| c.is_ascii_alphabetic()))) {
        return found;
    }
    for (token, range) in HtmlTokens::new(html) {
        let (name, content_end) = match &token {
            HtmlToken::Start(tag) => (&tag.name, Some(range.end)),
            HtmlToken::End(name) => (name, None),
            _ => continue,
        };
        if let Some(name) = among(&ENCLOSURES, name) {
            found.push(Boundary { name, range, content_end });
        } else if let Some(Boundary { content_end: Some(end), .. }) = found.last_mut()
            && PARTS.contains(&name.as_str())
            && html[*end..range.start].trim_start().is_empty()
        {
            *end = range.end;
        }
    }
    found
}

/// Pairs the tags of enclosures, when it is shown them from the last to the first.
#[derive(Default)]
pub struct Enclosures {
    end_tags: rustc_hash::FxHashMap<&'static str, usize>,
}

impl Enclosures {
    /// Where the end tag of this start tag has to be added, if it has none.
    pub fn missing_end(&mut self, tag: &Boundary) -> Option<usize> {
        let waiting = self.end_tags.entry(tag.name).or_default();
        match tag.content_end {
            None => *waiting += 1,
            Some(_) if *waiting > 0 => *waiting -= 1,
            missing => return missing,
        }
        None
    }
}

/// `html` with every tag and element closed, and every comment left out, that would swallow the rest.
/// Enclosures are left alone unless it `is_whole`, since a later piece may close them.
pub fn close(html: &str, is_whole: bool) -> (Cow<'_, str>, Vec<Unclosed>) {
    let (mut found, mut edits) = (Vec::new(), Vec::new());
    for (token, range) in HtmlTokens::new(html) {
        let HtmlToken::Unclosed(open) = token else { continue };
        edits.push(match &open {
            LeftOpen::Comment => (range.clone(), String::new()),
            LeftOpen::Element(name) if name != "plaintext" => {
                (range.end..range.end, format!("</{name}>"))
            }
            _ => (range.start..range.start + 1, "&lt;".to_owned()),
        });
        let range = if open == LeftOpen::Comment { range.start..range.start + 4 } else { range };
        found.extend((open != LeftOpen::Rest).then_some(Unclosed { open, range }));
    }
    let mut enclosures = Enclosures::default();
    for tag in is_whole.then(|| boundaries(html)).into_iter().flatten().rev() {
        if let Some(end) = enclosures.missing_end(&tag) {
            edits.push((end..end, format!("</{}>", tag.name)));
            found.push(Unclosed { open: LeftOpen::Element(tag.name.to_owned()), range: tag.range });
        }
    }
    if edits.is_empty() {
        return (html.into(), found);
    }
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    (spliced(html, edits).into(), found)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn what_is_left_open_is_ended() {
        for (html, expected) in [
            ("<iframe/>a<iframe></iframe>", "<iframe/></iframe>a<iframe></iframe>"),
            ("<script a>\n<script>b</script>", "<script a></script>\n<script>b</script>"),
            ("<script>'<!--<script>'</script>-->", "<script></script>'<!--<script>'</script>-->"),
            ("<video>\n<source>a", "<video>\n<source></video>a"),
            ("<!-- a\nb<!-- c -->", "<!-- c -->"),
            ("<p><!-- a\n<p>b</p>c</p>d", "<p></p>d"),
            ("<a b=\"c>d</a><a b=\"e\">", "&lt;a b=\"c>d</a><a b=\"e\">"),
            ("<p a\nb</p>", "&lt;p a\nb</p>"),
            ("<PLAINTEXT>a</plaintext>", "&lt;PLAINTEXT>a</plaintext>"),
        ] {
            let (closed, found) = close(html, true);
            assert_eq!((&*closed, found.len()), (expected, 1));
        }
    }

    #[test]
    fn what_only_looks_open_is_left_alone() {
        for html in [
            "<script>write('<p><script src=a><\\/script>'); // <script>\n</script>",
            "<script><!--\nwrite('<script></script>');\n--></script>",
            "<svg><title/><style/></svg>",
            "<!--[if !IE]><!--><p title=\"a > b < c\">1 < 2</p><!--<![endif]-->",
            "<textarea><iframe></textarea><!-- <select> -->",
        ] {
            assert!(close(html, true).1.is_empty(), "{html}");
        }
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn no_text_panics(html in "(<|</|>|<!--|-->|script|iframe|source|a|ü| |\n|=|\"|'|/){0,30}") {
            let (closed, found) = close(&html, true);
            prop_assert_eq!(closed == html, found.is_empty());
        }
    }
}
