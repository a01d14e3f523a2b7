//! The commands that `ssh` runs on another host.

use base::shell::{self, Argument};

use super::program;

/// The letters of those options of OpenSSH's client that take a value.
const WITH_VALUE: &str = "BbcDEeFIiJLlmOoPpQRSWw";

/// What a line tells `ssh` to run.
pub(super) struct Remote {
    /// Without the user's name.
    pub(super) host: String,
    /// The arguments of each command, with their places in the local text.
    pub(super) commands: Vec<Vec<Argument>>,
}

/// `text` is what the ranges of the arguments refer to.
pub(super) fn remote(arguments: &[Argument], text: &str) -> Option<Remote> {
    let (program, rest) = arguments[program::position(arguments)?..].split_first()?;
    if program::name_of(program) != "ssh" {
        return None;
    }
    // Options may stand on both sides of the host.
    let (destination, rest) = after_options(rest).split_first()?;
    let host = destination.text.rsplit('@').next()?.to_owned();
    Some(Remote { host, commands: commands(after_options(rest), text) })
}

fn after_options(mut arguments: &[Argument]) -> &[Argument] {
    while let [first, rest @ ..] = arguments
        && let Some(letters) = first.text.strip_prefix('-')
    {
        let value_at = letters.find(|letter| WITH_VALUE.contains(letter)).map(|at| at + 1);
        let takes_next = value_at == Some(letters.len());
        arguments = rest.get(usize::from(takes_next)..).unwrap_or_default();
    }
    arguments
}

/// `ssh` joins its last arguments with spaces, and the shell on the host reads that anew.
fn commands(arguments: &[Argument], text: &str) -> Vec<Vec<Argument>> {
    // For each byte of the joined line, its offset in `text`.
    let (mut line, mut offsets) = (String::new(), Vec::new());
    for Argument { range, .. } in arguments {
        for (at, c) in unquoted(&text[range.clone()]).chain([(range.len(), ' ')]) {
            line.push(c);
            offsets.extend((range.start + at..).take(c.len_utf8()));
        }
    }
    let place = |mut argument: Argument| {
        let range = &argument.range;
        argument.range = offsets[range.start]..offsets[range.end - 1] + 1;
        // The local shell replaces a variable even where the remote one would not.
        argument.expands_from = argument.expands_from.or(argument.text.find('$'));
        argument
    };
    let invocations = shell::parse(line.trim_end()).invocations.into_iter();
    invocations.map(|invocation| invocation.arguments.into_iter().map(place).collect()).collect()
}

/// The characters of a typed word that the local shell passes on, each with its offset.
fn unquoted(word: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut is_escaped) = (None, false);
    word.char_indices().filter(move |&(at, c)| {
        match (c, quote) {
            _ if std::mem::take(&mut is_escaped) => return true,
            ('\\', None | Some('"')) if word[at + 1..].starts_with(['"', '\'', '$', '\\']) => {
                is_escaped = true;
            }
            ('"' | '\'', None) => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ => return true,
        }
        false
    })
}
