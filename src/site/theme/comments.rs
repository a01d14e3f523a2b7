//! The comments of the built-in scripts and styles would be a third of what readers download.

/// Removes each comment that starts a line. Lines keep their numbers.
///
/// It knows no strings, so no line of a string in our files may start like a comment. A licence,
/// which starts with `/*!`, stays.
pub fn remove(code: &str) -> String {
    let mut kept = String::with_capacity(code.len());
    let mut rest = code;
    while !rest.is_empty() {
        let comment = comment_at(rest);
        let end = rest[comment..].find('\n').map_or(rest.len(), |at| comment + at + 1);
        kept.extend(rest[..comment].matches('\n'));
        kept.push_str(&rest[comment..end]);
        rest = &rest[end..];
    }
    kept
}

/// The length of the indentation and comment with which `code` starts, or 0.
fn comment_at(code: &str) -> usize {
    let text = code.trim_start_matches(' ');
    let length = if text.starts_with("//") {
        Some(text.find('\n').unwrap_or(text.len()))
    } else if text.starts_with("/*") && !text.starts_with("/*!") {
        text[2..].find("*/").map(|at| at + "/**/".len())
    } else {
        None
    };
    length.map_or(0, |length| code.len() - text.len() + length)
}
