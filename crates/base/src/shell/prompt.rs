//! The prompts that shells print before a command, and before its later lines.

use super::scan::{head, is_blank, run_of};

/// Longer ones are taken for text, which also keeps the cost of looking for them constant.
const LONGEST: usize = 160;

/// A prompt with the spaces after it: `$ `, `user@login:~> `, `(env) [user@login dir]$ `.
pub fn prompt(line: &str) -> Option<usize> {
    let line = head(line, LONGEST);
    let end =
        windows_prompt(line).or_else(|| oh_my_zsh_prompt(line)).or_else(|| unix_prompt(line))?;
    Some(end + run_of(&line[end..], is_blank))
}

/// Whether a prompt could as well start a comment, a quotation or the head of a column.
pub(super) fn is_ambiguous(prompt: &str) -> bool {
    let prompt = prompt.trim();
    matches!(prompt, ">" | "#") || prompt.ends_with('%') && !prompt.contains(['@', '[', '(', '~'])
}

/// The prompt for a later line of a command, with one space: `> `, zsh's `for> ` or csh's `? `.
pub(super) fn second_prompt(line: &str) -> Option<usize> {
    const STATES: &str = "cmdand cmdor cmdsubst cursh dquote else for foreach function heredoc if \
                          pipe quote subsh then while";
    let line = head(line, LONGEST);
    let at = line.find(['>', '?'])?;
    let is_state = |word: &str| STATES.split(' ').any(|state| state == word);
    let after = line.as_bytes().get(at + 1);
    ((at == 0 || line[..at].split(' ').all(is_state)) && after.is_none_or(|&byte| is_blank(byte)))
        .then_some(at + 1 + usize::from(after.is_some()))
}

/// `PS C:\Users\me>` or `C:\>`.
fn windows_prompt(line: &str) -> Option<usize> {
    let path = line.strip_prefix("PS ").unwrap_or(line);
    let is_path = matches!(path.as_bytes(), [b'A'..=b'Z', b':', b'\\', ..]);
    line.find('>').filter(|&at| is_path && !line[..at].ends_with(' ')).map(|at| at + 1)
}

/// `➜  folder git:(main) ✗`, where the sign comes first.
fn oh_my_zsh_prompt(line: &str) -> Option<usize> {
    let mut rest = line.strip_prefix("➜  ")?;
    loop {
        rest = rest.split_once(' ').map_or("", |(_, rest)| rest);
        if !rest.starts_with("git:(") && !rest.starts_with('✗') {
            return Some(line.len() - rest.len());
        }
    }
}

fn unix_prompt(line: &str) -> Option<usize> {
    let ends_prompt = |&(at, sign): &(usize, &str)| {
        let (lead, after) = (&line[..at], line.as_bytes().get(at + sign.len()));
        let follows_host = lead.ends_with(']') || lead.contains('@') && lead.ends_with(":~");
        after.is_none_or(|&byte| is_blank(byte)) || follows_host && sign == "$"
    };
    // In `/home/<user> $`, the first sign closes a placeholder.
    let is_early =
        |&(at, _): &(usize, &str)| line[at..].starts_with("> $ ") && line[..at].contains('<');
    let signs = line.match_indices(['$', '%', '>', '#', '❯', '➜']);
    let (at, sign) = signs.filter(ends_prompt).find(|sign| !is_early(sign))?;
    let end = at + sign.len();
    let (mut lead, sign) = match line[..at].strip_suffix('$') {
        Some(lead) if sign == ">" => (lead, "$"),
        _ => (&line[..at], sign),
    };
    while let Some((environment, rest)) = lead.strip_prefix('(').and_then(|l| l.split_once(')')) {
        if environment.contains(' ') {
            return None;
        }
        lead = rest.trim_start();
    }
    introduces_prompt(lead, sign).then_some(end)
}

/// Whether `lead` is what shells print before the sign that ends a prompt.
fn introduces_prompt(lead: &str, sign: &str) -> bool {
    let is_name = |text: &str| {
        text.chars().all(|c| c.is_alphanumeric() || "@:~/._-+<>[]()|".contains(c))
            && text.matches('<').count() == text.matches('>').count()
            && text != "|"
    };
    if lead.is_empty() {
        return sign != "#";
    }
    let words: Vec<&str> = lead.split_whitespace().collect();
    let Some(first) = words.first() else { return false };
    if words.len() > 4 || !words.iter().all(|word| is_name(word)) {
        return false;
    }
    let spaced = lead.ends_with(' ');
    if first.len() > 1 && lead.starts_with('[') && !lead.starts_with("[[") {
        return lead.trim_end().ends_with(']') && (sign == "$" || !spaced) || lead.contains('@');
    }
    if first.contains('@') {
        // In `git@host:repository # a remark`, an address comes before a comment.
        return !(spaced && sign == "#") || first.starts_with("root@");
    }
    let starts_well = first.starts_with(|c: char| c.is_alphabetic() || "~/<".contains(c))
        || first.starts_with("-bash");
    match sign {
        "$" => starts_well && (words.len() == 1 || first.contains(':')),
        "#" => words.len() == 1 && !spaced && (first.contains([':', '~']) || *first == "root"),
        "❯" => starts_well,
        _ => starts_well && words.len() == 1 && !spaced && !lead.ends_with('-'),
    }
}
