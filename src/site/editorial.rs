//! Takes out what reviewers and authors note for each other: CriticMarkup, and HTML comments.

use std::ops::Range;
use std::sync::Arc;

use base::source::Source;
use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::config::Changes;

/// What opens and closes an insertion, a deletion, a replacement, a highlight and a comment.
const MARKS: [(&str, &str); 5] =
    [("{++", "++}"), ("{--", "--}"), ("{~~", "~~}"), ("{==", "==}"), ("{>>", "<<}")];

/// A text with its CriticMarkup settled. As in PyMdown, that includes its code.
pub fn settle_changes(source: Arc<Source>, changes: Option<Changes>) -> Arc<Source> {
    let Some(changes) = changes else { return source };
    let (text, mut cuts, mut done) = (&source.text, Vec::new(), 0);
    let mut marks = MARKS.to_vec();
    for at in memchr::memchr_iter(b'{', text.as_bytes()) {
        let opens = |(opener, _): &(&str, &str)| at >= done && text[at..].starts_with(opener);
        let Some(index) = marks.iter().position(opens) else { continue };
        let (opener, closer) = marks[index];
        let start = at + opener.len();
        let Some(length) = text[start..].find(closer) else {
            // No later mark of this kind is closed either.
            marks.remove(index);
            continue;
        };
        let kept = kept_part(opener, &text[start..start + length], changes);
        done = start + length + closer.len();
        cuts.extend([at..start + kept.start, start + kept.end..done]);
    }
    source.without(&cuts)
}

/// The part of the text between two marks that readers get.
fn kept_part(opener: &str, inside: &str, changes: Changes) -> Range<usize> {
    match (opener, changes, inside.find("~>")) {
        ("{~~", Changes::Accept, Some(arrow)) => arrow + 2..inside.len(),
        ("{~~", Changes::Reject, Some(arrow)) => 0..arrow,
        ("{>>", ..) | ("{--", Changes::Accept, _) | ("{++", Changes::Reject, _) => 0..0,
        _ => 0..inside.len(),
    }
}

pub fn without_html_comments(html: &str) -> String {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let (mut out, mut done) = (String::with_capacity(html.len()), 0);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        let Token::Comment(comment) = token else { continue };
        if let Some(before) = html.get(done..comment.span.start) {
            out.push_str(before);
            done = html.ceil_char_boundary(comment.span.end);
        }
    }
    out + &html[done..]
}
