//! Recognises single pieces of shell text. Each function gives the length of what starts its input.

use crate::text::first_line;

/// Longer ones are taken for text, which also keeps the cost of looking for them constant.
const LONGEST_PLACEHOLDER: usize = 100;
const LONGEST_EXPANSION: usize = 400;

pub(super) fn run_of(text: &str, accept: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !accept(byte)).unwrap_or(text.len())
}

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

pub(super) fn head(text: &str, bytes: usize) -> &str {
    first_line(&text[..text.floor_char_boundary(bytes)])
}

/// `<name>`, `<some words>` or `<<name>>`, but not the redirections in `<in >out`.
pub fn angle_placeholder(text: &str) -> Option<usize> {
    let text = head(text, LONGEST_PLACEHOLDER);
    let depth = run_of(text, |byte| byte == b'<');
    let inner = &text[depth..];
    let inner = &inner[..inner.find(['<', '>'])?];
    let end = depth + inner.len();
    let is_placeholder = matches!(depth, 1 | 2)
        && run_of(&text[end..], |byte| byte == b'>') >= depth
        && inner.starts_with(|c: char| c.is_alphanumeric() || "#./_".contains(c))
        && ![" ", " 1", " 2", "&"].iter().any(|redirect| inner.ends_with(redirect));
    is_placeholder.then_some(end + depth)
}

/// The marker of a scheduler's directive.
pub fn directive(line: &str) -> Option<usize> {
    let marker = ["#SBATCH", "#PBS", "#BSUB", "#$"].into_iter().find(|m| line.starts_with(m))?;
    let next = line.as_bytes().get(marker.len());
    next.is_none_or(|&byte| is_blank(byte) || byte == b'-').then_some(marker.len())
}

/// Whether a line is a shebang or a directive.
pub(super) fn is_marker(line: &str) -> bool {
    line.starts_with("#!") || directive(line).is_some()
}

/// The blanks after a backslash, if only they and perhaps a comment are left of the line.
pub(super) fn after_continuation(rest: &str, in_word: bool) -> Option<usize> {
    let remark = rest.trim_start();
    let blanks = rest.len() - remark.len();
    // `a\ #1` is the name of a file.
    let is_comment = blanks > 0 && remark.starts_with(if in_word { "# " } else { "#" });
    (remark.is_empty() || is_comment).then_some(blanks)
}

fn name(text: &str) -> usize {
    match text.as_bytes().first() {
        Some(b'0'..=b'9') => 0,
        _ => run_of(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_'),
    }
}

/// `NAME=` or `NAME+=`.
pub(super) fn assignment(text: &str) -> Option<usize> {
    let name = name(text);
    let sign = ["=", "+="].into_iter().find(|sign| text[name..].starts_with(sign))?;
    (name > 0).then_some(name + sign.len())
}

/// `$NAME`, `$1`, `${…}` or `$((…))`.
pub(super) fn variable(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('$')?;
    let length = match rest.as_bytes() {
        [b'{', ..] => balanced(rest, b'{', b'}')?,
        [b'(', b'(', ..] => balanced(rest, b'(', b')')?,
        [b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'!' | b'$', ..] => 1,
        _ => name(rest),
    };
    (length > 0).then_some(1 + length)
}

/// From an opening bracket to its partner on the same line.
pub(super) fn balanced(text: &str, open: u8, close: u8) -> Option<usize> {
    let mut depth = 0_usize;
    let partner = head(text, LONGEST_EXPANSION).bytes().position(|byte| {
        depth = (depth + usize::from(byte == open)).saturating_sub(usize::from(byte == close));
        depth == 0
    });
    partner.map(|at| at + 1)
}

/// A redirection, with the number of its stream.
pub(super) fn redirect(text: &str) -> Option<usize> {
    const SIGNS: &[&str] = &["<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<", ">"];
    let stream = usize::from(text.starts_with(|c: char| c.is_ascii_digit()));
    let rest = &text[stream..];
    let sign = SIGNS.iter().find(|sign| rest.starts_with(**sign))?;
    (stream == 0 || sign.starts_with('>')).then_some(stream + sign.len())
}
