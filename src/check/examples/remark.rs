//! What authors write beside a directive without a `#`: `(optional)`, `<-- change this`, `(1)`.

use jobs::slurm::options::needs_no_value;

/// A remark is looked for only so far into a line.
const REACH: usize = 400;

const ARROWS: &[&str] =
    &["<- ", "<--", "<= ", "<==", "←", "⇐", "// ", "→", "-> ", "--> ", "❌", "✅"];

/// Whether a remark is at fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Remarks {
    /// The lines are a script to be run.
    NeedHash,
    /// The lines are a legend, in which plain words may explain each option too.
    Free,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RemarkKind {
    /// `(1)`, which becomes an annotation and is not copied.
    Marker,
    /// It stands where the option's value belongs, and describes that.
    Value,
    Text,
}

/// The offset and the kind of the remark in what follows a directive's marker.
pub(super) fn find(text: &str, remarks: Remarks) -> Option<(usize, RemarkKind)> {
    let head = &text[..text.floor_char_boundary(REACH)];
    let head = head.split('#').next().unwrap_or(head);
    let is_remark = |&at: &usize| {
        let (before, rest) = text.split_at(at);
        let is_bracketed =
            rest.starts_with('(') && !rest.split(')').next().unwrap_or("").contains(['|', '&']);
        let is_arrow = ARROWS.iter().any(|arrow| rest.starts_with(arrow))
            || rest.starts_with(|c| matches!(c, '①'..='⑳' | '❶'..='❿'));
        (is_bracketed || is_arrow || remarks == Remarks::Free && explains(before, rest))
            && before.matches(['"', '\'']).count().is_multiple_of(2)
    };
    let at = head.match_indices([' ', '\t']).map(|(at, _)| at + 1).find(is_remark)?;
    let number =
        text[at..].trim_start_matches('(').trim_start_matches(|c: char| c.is_ascii_digit());
    let awaits_value = |option: &str| {
        let is_bare = option.starts_with("--") && !option.contains('=')
            || option.starts_with('-') && option.len() == 2;
        is_bare && !needs_no_value(option)
    };
    let kind = if text[..at].split_whitespace().next_back().is_none_or(awaits_value) {
        RemarkKind::Value
    } else if matches!(number.split('#').next().unwrap_or("").trim_end(), ")" | ")!") {
        RemarkKind::Marker
    } else {
        RemarkKind::Text
    };
    Some((at, kind))
}

/// Whether `rest` is a phrase that a gap, a dash or a colon sets off from an option.
fn explains(before: &str, rest: &str) -> bool {
    let phrase = ["- ", ": ", "– ", "— "].iter().find_map(|sign| rest.strip_prefix(sign));
    let is_set_off = phrase.is_some() || before.ends_with("  ") || before.ends_with('\t');
    let mut words = phrase.unwrap_or(rest).split(' ');
    let is_word = |word: &str| word.starts_with(char::is_alphabetic);
    is_set_off
        && before.contains('-')
        && words.next().is_some_and(is_word)
        && words.next().is_some_and(is_word)
}
