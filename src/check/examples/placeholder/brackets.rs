//! Placeholders that are known by their form: brackets, ellipses and lists of alternatives.

use base::shell::angle_placeholder;
use jobs::slurm::options::Opt;

/// Longer text in brackets is no placeholder, which keeps the cost of looking for one constant.
const LONGEST: usize = 100;

pub(super) fn takes_features(option: Option<Opt>) -> bool {
    matches!(option, Some(Opt::Constraint | Opt::Prefer))
}

pub(super) fn takes_hosts(option: Option<Opt>) -> bool {
    matches!(option, Some(Opt::Nodelist | Opt::Exclude))
}

/// `PARTITION`, `JOB_NAME`.
pub(super) fn is_capitals(item: &str) -> bool {
    item.starts_with(|c: char| c.is_ascii_uppercase() || c == '_')
        && item.bytes().all(|byte| byte.is_ascii_uppercase() || b"_-".contains(&byte))
}

/// The offset of the first placeholder in a value of `option`.
pub(super) fn first(text: &str, option: Option<Opt>) -> Option<usize> {
    // In `a|b` the reader is to choose, so `a` is no more a value than `b`.
    let lists = matches!(option, Some(Opt::Partition | Opt::Qos | Opt::MailType | Opt::Hint));
    if text.contains('|') && !takes_features(option) || lists && text.contains('/') {
        return Some(0);
    }
    text.char_indices().map(|(at, _)| at).find(|&at| {
        let rest = &text[at..];
        match rest.as_bytes()[0] {
            b'<' => rest.len() > 1,
            b'[' if takes_features(option) => {
                bracketed(rest).is_some_and(|end| !rest[..end].contains(['|', '&', '*']))
            }
            b'[' => !takes_hosts(option) || bracketed(rest).is_some(),
            b'{' => !text[..at].ends_with('$'),
            b'@' | b'%' => is_fenced_name(rest),
            b'?' => option != Some(Opt::Dependency),
            _ => ["..", "…", "⟨", "«", "‹"].iter().any(|sign| rest.starts_with(sign)),
        }
    })
}

/// `@NAME@` or `%NAME%`, which `sed` replaces.
fn is_fenced_name(text: &str) -> bool {
    let name = text[1..].split_once(&text[..1]).map_or("", |(name, _)| name);
    name.len() > 2 && is_capitals(name)
}

/// The length of `[some words]` or `{{ some words }}`. A range of hosts, `[01-04]`, is not one.
fn bracketed(text: &str) -> Option<usize> {
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let closing =
        [("{{", "}}"), ("[", "]")].into_iter().find(|(open, _)| text.starts_with(open))?.1;
    let inner = &text[1..text.find(closing)?];
    let is_words = inner.contains(char::is_alphabetic) || inner.contains(['.', '…']);
    // `[ -f x ]` is a command.
    (is_words && !inner.starts_with([' ', '[']) && !inner.contains('\n'))
        .then_some(1 + inner.len() + closing.len())
}

/// The words in `(your project)`.
fn described(text: &str) -> Option<&str> {
    let (words, _) =
        text[..text.floor_char_boundary(LONGEST)].strip_prefix('(')?.split_once(')')?;
    (!words.is_empty() && words.chars().all(|c| c.is_alphabetic() || " _-".contains(c)))
        .then_some(words)
}

/// Whether a text ends in `--name=`.
fn is_after_option(text: &str) -> bool {
    let Some(option) = text.strip_suffix('=') else { return false };
    let before = option.trim_end_matches(|c: char| c.is_alphabetic() || c == '-');
    option[before.len()..].starts_with("--")
}

/// Makes each placeholder one word, for a shell and for sbatch, without moving any offset.
pub(in super::super) fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| b"<[{#(".contains(&byte)) {
        masked.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some(words) = described(rest)
            && is_after_option(&masked)
        {
            masked.extend(["<", &words.replace(' ', "_"), ">"]);
            rest = &rest[words.len() + 2..];
            continue;
        }
        let end = angle_placeholder(rest).or_else(|| bracketed(rest)).unwrap_or(1);
        match &rest[..end] {
            // In `--gres=gpu:#`, it stands for a number and starts no comment.
            "#" if masked.ends_with(['=', ':']) => masked.push('?'),
            sign @ ("#" | "(") => masked.push_str(sign),
            typed => {
                masked.extend(typed.chars().map(|c| if " \t#'\";()".contains(c) { '_' } else { c }))
            }
        }
        rest = &rest[end..];
    }
    masked + rest
}
