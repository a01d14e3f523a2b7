//! Fixes for slips in how an option is typed. Each edits only the characters that are wrong.

use std::ops::Range;

use base::diagnostic::{Edit, Fix, Safety};
use base::text::leading;

use crate::slurm::options::TYPOGRAPHIC_DASHES;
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

/// For typographic dashes inside a value, as in `--array=1–10`, if plain ones make it valid.
pub(crate) fn with_plain_dashes(value: &Word, is_valid: impl Fn(&str) -> bool) -> Option<Fix> {
    let plain = value.text.replace(TYPOGRAPHIC_DASHES, "-");
    let dashes = value.text.match_indices(TYPOGRAPHIC_DASHES);
    let edits = dashes.map(|(at, dash)| edit(value, at..at + dash.len(), "-"));
    Fix::new(Safety::Safe, format!("write `{plain}`"), edits).filter(|_| is_valid(&plain))
}

/// For no-break spaces before an option, as right after `#SBATCH`.
pub(crate) fn with_plain_space(word: &Word) -> Option<Fix> {
    let spaces = leading(&word.text, |c| c == '\u{a0}');
    let is_before_option = !spaces.is_empty() && word.text[spaces.len()..].starts_with('-');
    let edit = edit(word, 0..spaces.len(), " ").filter(|_| is_before_option);
    Fix::new(Safety::Safe, "write a plain space", [edit])
}
