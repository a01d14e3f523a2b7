//! Fixes for slips in how an option is typed. Each edits only the characters that are wrong.

use std::ops::Range;

use base::diagnostic::{Edit, Fix, Safety};
use base::text::leading;

use crate::submission::Word;

/// Writes `text` for some bytes of a word. `None` if quotes or a translation have moved them.
pub(crate) fn edit(word: &Word, part: Range<usize>, text: &str) -> Option<Edit> {
    let (read, typed) = (word.text.get(part.clone())?, word.span.text());
    let quotes = leading(typed, |c| matches!(c, '"' | '\'')).len();
    let is_aligned = typed[quotes..].starts_with(&word.text[..part.end]);
    let place = word.span.part(quotes + part.start..quotes + part.end);
    Edit::new(&place, read, text).filter(|_| is_aligned)
}

/// Writes `option`, with its dashes, for the first `length` bytes of a word.
pub(crate) fn respelt(safety: Safety, word: &Word, length: usize, option: &str) -> Option<Fix> {
    Fix::new(safety, format!("write `{option}`"), [edit(word, 0..length, option)])
}

/// For a value that starts with `=`, as in `--output==name`, `-o=name` or `--output =name`.
pub(crate) fn without_equals(value: &Word) -> Option<Fix> {
    let signs = leading(&value.text, |c| c == '=');
    if signs.is_empty() || signs == value.text {
        return None;
    }
    let before = &value.span.source().text[..value.span.range().start];
    let text = if before.ends_with(['=', ' ', '\t']) { "" } else { " " };
    let edit = Edit::new(&value.span.part(0..signs.len()), signs, text);
    Fix::new(Safety::Safe, "remove the extra `=`", [edit])
}

/// For blanks around the `=` of an option, as in `--time = 10`.
pub(crate) fn without_blanks(option: &Word, value: &Word) -> Option<Fix> {
    let name = option.span.text().trim_end_matches('=');
    let start = option.span.range().start + name.len();
    let gap = option.span.source().span(start..value.span.range().start);
    let text = if name.starts_with("--") { "=" } else { " " };
    let edit = Edit::new(&gap, gap.text(), text).filter(|_| gap.text().trim() == "=");
    Fix::new(Safety::Safe, format!("write `{name}{text}{}`", value.span.text()), [edit])
}
