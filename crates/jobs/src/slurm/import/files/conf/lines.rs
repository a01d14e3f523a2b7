//! The lines of one file of `slurm.conf`, read in the steps that Slurm takes: comments go, continued
//! lines are joined, escapes are resolved, and only then is a line split into settings.

use std::sync::Arc;

use base::source::Source;

use super::keys;
use crate::slurm::import::files::record::{Field, Record, place_of};
use crate::slurm::import::rules::{Fallible, bad_output};

const GIVE_WHOLE: &str = "give the whole `slurm.conf`, or the output of `scontrol show` instead";

pub enum ConfLine<'a> {
    /// Holds the path.
    Include(Field<'a>),
    Settings(Record<'a>),
}

/// Text that is not a setting.
enum Stray<'a> {
    Line(&'a str),
    /// One that follows settings on its line.
    Word(&'a str),
}

/// Whether a text ends in a backslash that is not itself escaped.
fn ends_in_escape(text: &str) -> bool {
    (text.len() - text.trim_end_matches('\\').len()) % 2 == 1
}

/// A comment starts at any `#` that is not escaped, even within quotes.
pub fn without_comment(line: &str) -> &str {
    let mut starts = line.match_indices('#').map(|(at, _)| &line[..at]);
    starts.find(|before| !ends_in_escape(before)).unwrap_or(line)
}

/// The text of a file without its comments and escapes, and with its continued lines joined.
pub fn joined(source: &Arc<Source>) -> Fallible<Arc<Source>> {
    let (mut cuts, mut start, mut continued) = (Vec::new(), 0, None);
    for line in source.text.trim_end().split_inclusive('\n') {
        let code = without_comment(line.trim_end_matches('\n'));
        continued = ends_in_escape(code.trim_end()).then_some(code.trim_end());
        let kept = continued.map_or(code, |code| &code[..code.len() - 1]);
        let mut is_escaped = false;
        for (at, byte) in kept.bytes().enumerate() {
            is_escaped = byte == b'\\' && !is_escaped;
            cuts.extend(is_escaped.then_some(start + at..start + at + 1));
        }
        let end = if continued.is_some() { line } else { line.trim_end_matches('\n') }.len();
        cuts.extend((kept.len() < end).then_some(start + kept.len()..start + end));
        start += line.len();
    }
    let Some(last) = continued else { return Ok(source.without(&cuts)) };
    let message = "the file is truncated: its last line is continued";
    Err(bad_output(place_of(source, last), message, GIVE_WHOLE))
}

/// The lines of a [`joined`] file. Other text, such as a prompt, may come before and after them.
pub fn read(file: &Arc<Source>) -> Fallible<Vec<ConfLine<'_>>> {
    let fault = |text, message: &str| bad_output(place_of(file, text), message, GIVE_WHOLE);
    let broken = "this is not a `Key=value` setting: the line is truncated or mistyped";
    let (mut lines, mut stray) = (Vec::new(), None);
    for line in file.text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match (read_line(file, line), stray) {
            (Ok(_), Some(stray)) => {
                return Err(fault(stray, "this is not a `Key=value` setting"));
            }
            (Ok(line), None) => lines.push(line),
            (Err(Stray::Word(word)), _) => return Err(fault(word, broken)),
            (Err(Stray::Line(text)), _) if keys::seems_a_definition(text) => {
                return Err(fault(text, broken));
            }
            (Err(Stray::Line(text)), _) if !lines.is_empty() => stray = stray.or(Some(text)),
            (Err(Stray::Line(_)), _) => {}
        }
    }
    Ok(lines)
}

fn read_line<'a>(file: &'a Arc<Source>, line: &'a str) -> Result<ConfLine<'a>, Stray<'a>> {
    if let Some(path) = included(line) {
        return Ok(ConfLine::Include(Field::new(file, "Include", path)));
    }
    let (name, mut rest) = first_field(file, line).ok_or(Stray::Line(line))?;
    let mut record = Record::new(name, []);
    while !rest.is_empty() {
        let field;
        (field, rest) = first_field(file, rest).ok_or(Stray::Word(rest))?;
        record.push(field);
    }
    Ok(ConfLine::Settings(record))
}

/// The setting that a text starts with, and what follows it.
fn first_field<'a>(file: &'a Arc<Source>, text: &'a str) -> Option<(Field<'a>, &'a str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let key = &text[..text.len() - rest.len()];
    // Slurm takes `+=` and its like for `=`.
    let rest = rest.trim_start();
    let rest = rest.strip_prefix(['+', '-', '*', '/']).unwrap_or(rest);
    let rest = rest.strip_prefix('=')?;
    let (value, rest) = value(rest.trim_start());
    (!key.is_empty()).then(|| (Field::new(file, key, value), rest.trim_start()))
}

/// The value that a text starts with, and what follows it. Quotes count only around a whole value.
fn value(text: &str) -> (&str, &str) {
    let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    quoted
        .filter(|(_, rest)| rest.is_empty() || rest.starts_with(char::is_whitespace))
        .unwrap_or_else(|| text.split_at(text.find(char::is_whitespace).unwrap_or(text.len())))
}

/// The path of an `Include` line.
pub fn included(line: &str) -> Option<&str> {
    let (word, rest) = line.split_once(char::is_whitespace)?;
    let (path, rest) = value(rest.trim());
    (word.eq_ignore_ascii_case("include") && rest.is_empty()).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, String> {
        let show = |line: &ConfLine| match line {
            ConfLine::Include(path) => format!("<{}>", path.value),
            ConfLine::Settings(record) => {
                record.fields().iter().map(|f| format!("{}:{};", f.key, f.value)).collect()
            }
        };
        joined(&Source::new("slurm.conf", text))
            .and_then(|file| Ok(super::read(&file)?.iter().map(show).collect()))
            .map_err(|fault| fault.span.text().to_owned())
    }

    #[test]
    fn lines_read_as_slurm_reads_them() {
        for (text, line) in [
            ("A=1 b = 2 # C=3", "A:1;b:2;"),
            ("A=1 \\\n   B=\"x y\"", "A:1;B:x y;"),
            ("A=1\\\n B=2", "A:1;B:2;"),
            ("A+=x", "A:x;"),
            ("A=1 \\ # why\n B=2", "A:1;B:2;"),
            ("A=x,\\\ny B=2", "A:x,y;B:2;"),
            ("A=x\\#y\\\\", "A:x#y\\;"),
            ("A=\"x #y\" B=2", "A:\"x;"),
            ("  include /etc/slurm/nodes.conf # all", "</etc/slurm/nodes.conf>"),
            ("$ cat slurm.conf\n\nA=1\n$ ", "A:1;"),
        ] {
            assert_eq!(read(text).unwrap(), [line], "{text}");
        }
    }

    #[test]
    fn an_empty_value_is_placed_before_the_comment_that_follows_it() {
        let file = joined(&Source::new("slurm.conf", "A=#why\n")).unwrap();
        assert_eq!(first_field(&file, &file.text[..2]).unwrap().0.span().range(), 2..2);
    }

    #[test]
    fn a_broken_line_is_refused_at_its_place() {
        for (text, place) in [
            ("A=1 RealMem", "RealMem"),
            ("# why\nA=\\#1 \\\n  RealMem", "RealMem"),
            ("A=1\nrubbish\nB=2", "rubbish"),
            ("A=1 \\\n", "A=1 \\"),
            ("A=1 B=\"x y", "y"),
            ("A=1\nPartitionNa", "PartitionNa"),
            ("Node Name=n1 CPUs=4\nA=1", "Node Name=n1 CPUs=4"),
        ] {
            assert_eq!(read(text).unwrap_err(), place);
        }
    }
}
