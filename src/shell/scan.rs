//! Recognises single pieces of shell text. Each function gives the length of what starts its input.

/// Longer ones are taken for text, which also keeps the cost of looking for them constant.
const LONGEST_PROMPT: usize = 160;
const LONGEST_PLACEHOLDER: usize = 100;
const LONGEST_EXPANSION: usize = 400;

pub(super) fn run_of(text: &str, accept: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !accept(byte)).unwrap_or(text.len())
}

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

pub(super) fn first_line(text: &str) -> &str {
    &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

fn head(text: &str, bytes: usize) -> &str {
    first_line(&text[..text.floor_char_boundary(bytes)])
}

/// A prompt with the spaces after it: `$ `, `user@login:~> `, `(env) [user@login dir]$ `.
pub fn prompt(line: &str) -> Option<usize> {
    let line = head(line, LONGEST_PROMPT);
    let ends_prompt = |&(at, sign): &(usize, &str)| {
        let after = line.as_bytes().get(at + sign.len());
        after.is_none_or(|&byte| is_blank(byte)) || line[..at].ends_with(']') && sign == "$"
    };
    let (at, sign) = line.match_indices(['$', '%', '>', '#', '❯', '➜']).find(ends_prompt)?;
    let mut lead = &line[..at];
    while let Some((environment, rest)) = lead.strip_prefix('(').and_then(|l| l.split_once(')')) {
        if environment.contains(' ') {
            return None;
        }
        lead = rest.trim_start();
    }
    let end = at + sign.len();
    introduces_prompt(lead, sign).then(|| end + run_of(&line[end..], is_blank))
}

/// Whether `lead` is what shells print before the sign that ends a prompt.
fn introduces_prompt(lead: &str, sign: &str) -> bool {
    let is_name = |text: &str| {
        text.chars().all(|c| c.is_alphanumeric() || "@:~/._-+<>[]()".contains(c))
            && text.matches('<').count() == text.matches('>').count()
    };
    if lead.is_empty() {
        return sign != "#";
    }
    let words: Vec<&str> = lead.split_whitespace().collect();
    let Some(first) = words.first() else { return false };
    if words.len() > 3 || !words.iter().all(|word| is_name(word)) {
        return false;
    }
    let spaced = lead.ends_with(' ');
    if first.len() > 1 && lead.starts_with('[') && !lead.starts_with("[[") {
        return lead.trim_end().ends_with(']') && (sign == "$" || !spaced) || lead.contains('@');
    }
    if first.contains('@') {
        return true;
    }
    let starts_well = first.starts_with(|c: char| c.is_alphabetic() || "~/<".contains(c));
    match sign {
        "$" => starts_well && (words.len() == 1 || first.contains(':')),
        "#" => words.len() == 1 && !spaced && first.contains([':', '~']),
        _ => starts_well && words.len() == 1 && !spaced,
    }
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
pub(super) fn directive(line: &str) -> Option<usize> {
    let marker = ["#SBATCH", "#PBS", "#BSUB", "#$"].into_iter().find(|m| line.starts_with(m))?;
    let next = line.as_bytes().get(marker.len());
    next.is_none_or(|&byte| is_blank(byte) || byte == b'-').then_some(marker.len())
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
