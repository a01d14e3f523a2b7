//! The options around the cursor, in a directive or a command line that may be half typed.

use std::ops::Range;

use base::shell;
use jobs::Command;
use jobs::slurm::options::{Catalog, Opt, Takes};
use jobs::slurm::script::{Directive, MARKER};

use super::cursor::Cursor;

/// An option as it is typed. The ranges are in the document.
pub struct TypedOption {
    pub option: Option<Opt>,
    /// With its dashes.
    pub name: Range<usize>,
    /// It is empty where a value is still to come.
    pub value: Option<Range<usize>>,
}

pub struct JobLine<'a> {
    text: &'a str,
    /// `None` where text only mentions options.
    pub command: Option<Command>,
    /// Those of the cursor's directive or command.
    pub own: Vec<TypedOption>,
    /// Those of all directives of the same script.
    of_script: Vec<TypedOption>,
    /// Whether a further option may start at the cursor.
    pub takes_option: bool,
}

impl<'a> JobLine<'a> {
    pub fn at(cursor: &'a Cursor<'_>) -> Option<Self> {
        let text = cursor.source.text.as_str();
        let (command, words) = match directive_words(cursor, cursor.line()) {
            Some((start, words)) if start <= cursor.offset => (Some(Command::Sbatch), words),
            _ => command_words(cursor).or_else(|| Some((None, mentioned_words(cursor)?)))?,
        };
        let scheduler = cursor.clusters.first().map(|it| &it.spec.cluster.scheduler);
        let (own, program) = options(cursor, &words, Catalog { command, scheduler });
        let of_sbatch = Catalog { command: Some(Command::Sbatch), scheduler };
        let directives = script_lines(cursor).filter_map(|line| directive_words(cursor, line));
        let of_script = directives.flat_map(|(_, words)| options(cursor, &words, of_sbatch).0);
        let takes_option =
            !cursor.is_in_text() && program.is_none_or(|start| cursor.offset < start);
        Some(Self { text, command, own, of_script: of_script.collect(), takes_option })
    }

    /// The value that the job gives an option. The last one counts.
    pub fn value_of(&self, option: Opt) -> Option<&'a str> {
        let mut all = self.of_script.iter().chain(&self.own).rev();
        let value = all.find(|it| it.option == Some(option))?.value.clone()?;
        Some(self.text[value].trim_matches(['"', '\''])).filter(|value| !value.is_empty())
    }
}

/// Where the options of a directive start, and its words. In a page it may be indented or quoted.
fn directive_words(cursor: &Cursor<'_>, line: Range<usize>) -> Option<(usize, Vec<Range<usize>>)> {
    let text = &cursor.source.text[line.clone()];
    let (before, rest) = text.split_once(MARKER)?;
    let rest = match before.ends_with('`') {
        true => rest.split('`').next()?,
        false if before.trim_matches([' ', '\t', '>']).is_empty() => rest,
        false => return None,
    };
    let start = line.start + before.len() + MARKER.len();
    let place = |range: Range<usize>| cursor.source.span(start + range.start..start + range.end);
    let words = Directive::read(rest, place).words;
    let words = Vec::from_iter(words.into_iter().map(|word| word.span.range()));
    // What follows a `#` outside the words is a remark, and what follows the code is text.
    let last = words.last().map_or(0, |word| word.end - start);
    let end = start + rest[last..].find('#').map_or(rest.len(), |at| last + at);
    let is_past = line == cursor.line() && cursor.offset > end;
    (!is_past).then(|| (start + 1, words))
}

/// The lines of the script around the cursor: the whole file, or a page's lines between two fences.
fn script_lines<'a>(cursor: &'a Cursor<'_>) -> impl Iterator<Item = Range<usize>> + 'a {
    let text = cursor.source.text.as_str();
    let is_inside = |line: &&str| {
        cursor.page.is_none() || !["```", "~~~"].iter().any(|fence| line.contains(fence))
    };
    let (above, below) = text.split_at(cursor.line().start);
    let above = Vec::from_iter(above.lines().rev().take_while(is_inside));
    let lines = above.into_iter().rev().chain(below.lines().take_while(is_inside));
    // A directive in a sentence belongs to no script.
    lines.filter(|line| !line.contains("`#")).map(|line| {
        let start = base::text::offset_in(text, line);
        start..start + line.len()
    })
}

/// The cursor's line with those that backslashes join to it, or else the inline code around it.
fn command_range(cursor: &Cursor<'_>) -> Range<usize> {
    let (source, mut range) = (&cursor.source, cursor.line());
    if let Some(code) = cursor.inline_code() {
        return code;
    }
    while range.start > 0 && source.text[..range.start - 1].ends_with('\\') {
        range.start = source.line_around(range.start - 1).start;
    }
    while range.end < source.text.len() && source.text[..range.end].ends_with('\\') {
        range.end = source.line_around(range.end + 1).end;
    }
    range
}

fn command_words(cursor: &Cursor<'_>) -> Option<(Option<Command>, Vec<Range<usize>>)> {
    let range = command_range(cursor);
    let mut parsed = shell::parse(&cursor.source.text[range.clone()]);
    parsed.shift(range.start);
    let mut started =
        parsed.invocations.iter().filter(|it| it.arguments[0].range.end < cursor.offset);
    let arguments = &started.next_back()?.arguments;
    let after = cursor.source.text.get(arguments.last()?.range.end..cursor.offset).unwrap_or("");
    if after.contains(['|', ';', '&', '#', ')', '>']) {
        return None;
    }
    let named = |word: &shell::Argument| Command::named(base::paths::file_name(&word.text));
    let at =
        arguments.iter().rposition(|it| it.range.end < cursor.offset && named(it).is_some())?;
    Some((named(&arguments[at]), arguments[at + 1..].iter().map(|it| it.range.clone()).collect()))
}

/// The words of inline code such as `--time=10`.
fn mentioned_words(cursor: &Cursor<'_>) -> Option<Vec<Range<usize>>> {
    let text = cursor.source.text.as_str();
    let code = Some(&text[cursor.inline_code()?]).filter(|code| code.starts_with("--"))?;
    let place = |word: &str| {
        let start = base::text::offset_in(text, word);
        start..start + word.len()
    };
    Some(code.split_whitespace().map(place).collect())
}

/// Pairs options with their values. Also gives the start of the first word that is neither.
fn options(
    cursor: &Cursor<'_>,
    words: &[Range<usize>],
    catalog: Catalog<'_>,
) -> (Vec<TypedOption>, Option<usize>) {
    let text = cursor.source.text.as_str();
    let (mut all, mut words) = (Vec::new(), words.iter().cloned().peekable());
    while let Some(word) = words.next() {
        let typed = &text[word.clone()];
        if !typed.starts_with('-') {
            return (all, Some(word.start));
        }
        let (length, gap) = match typed.starts_with("--") {
            true => (typed.find('=').unwrap_or(typed.len()), 1),
            false => (typed.ceil_char_boundary(2), 0),
        };
        let (name, found) = (word.start..word.start + length, catalog.find(&typed[..length]));
        let next = words.peek().map_or(usize::MAX, |next| next.start);
        let value = match found {
            _ if name.end < word.end => Some(name.end + gap..word.end),
            Some((_, Takes::Required)) if (word.end + 1..next).contains(&cursor.offset) => {
                Some(cursor.offset..cursor.offset)
            }
            Some((_, Takes::Required)) => words.next_if(|it| !text[it.clone()].starts_with('-')),
            _ => None,
        };
        all.push(TypedOption { option: found.map(|(option, _)| option), name, value });
    }
    (all, None)
}
