//! The sections and ranges of lines that a snippet can name in a file.

use std::ops::Range;

use base::suggest;
use indexmap::IndexMap;

use crate::markdown::limits::MAX_LINES;
use crate::markdown::lines;

/// A suggestion costs a pass over a file's sections, so only its first missing ones get one.
const MAX_SUGGESTIONS: usize = 20;

/// Where the parts of one file lie. Each kind is looked for when it is first named.
#[derive(Default)]
pub struct Parts {
    sections: Option<IndexMap<String, SectionRange>>,
    lines: Option<Vec<Range<usize>>>,
    suggestions: usize,
}

#[derive(Clone, Copy)]
struct SectionRange {
    /// Where its first line starts.
    start: usize,
    /// Where the line with its end mark starts, if it has one.
    end: Option<usize>,
}

impl Parts {
    /// The bytes that the list of lines takes.
    pub fn weight(&self) -> usize {
        self.lines.as_deref().map_or(0, size_of_val)
    }

    /// The selected lines of the file. If there are none, what to do about it.
    pub fn select(&mut self, text: &str, selection: &str) -> Result<Vec<Range<usize>>, String> {
        if selection.is_empty() {
            Ok(all_lines(text))
        } else if selection.starts_with(char::is_alphabetic) {
            self.section(text, selection)
        } else {
            numbered(self.lines.get_or_insert_with(|| all_lines(text)), text, selection)
        }
    }

    fn section(&mut self, text: &str, name: &str) -> Result<Vec<Range<usize>>, String> {
        let sections = self.sections.get_or_insert_with(|| sections(text));
        let Some(&SectionRange { start, end }) = sections.get(name) else {
            self.suggestions += 1;
            return Err(if self.suggestions <= MAX_SUGGESTIONS {
                suggest::help(name, sections.keys().map(String::as_str))
            } else {
                "name one of the file's sections".to_owned()
            });
        };
        Ok(lines::ranges(&text[..end.unwrap_or(text.len())], start).take(MAX_LINES + 1).collect())
    }
}

fn all_lines(text: &str) -> Vec<Range<usize>> {
    // As in PyMdown, the last line feed starts an empty line, which sets a snippet apart.
    let last = text.ends_with('\n').then_some(text.len()..text.len());
    lines::ranges(text, 0).take(MAX_LINES + 1).chain(last).collect()
}

fn sections(text: &str) -> IndexMap<String, SectionRange> {
    let mut sections = IndexMap::<String, SectionRange>::new();
    for line in lines::ranges(text, 0) {
        match section_mark(&text[line.clone()]) {
            Some((true, name)) => {
                let section = SectionRange { start: line.end + 1, end: None };
                sections.entry(name.to_owned()).or_insert(section);
            }
            Some((false, name)) => {
                if let Some(section) = sections.get_mut(name) {
                    section.end.get_or_insert(line.start);
                }
            }
            None => {}
        }
    }
    sections
}

/// The lines that a selection such as `1:3,7:9` names.
fn numbered(
    all: &[Range<usize>],
    text: &str,
    selection: &str,
) -> Result<Vec<Range<usize>>, String> {
    let count = all.len() - usize::from(text.ends_with('\n'));
    let number = |text: &str| {
        let number = text.parse::<isize>().ok()?;
        Some(usize::try_from(number).unwrap_or((all.len() + 1).saturating_add_signed(number)))
    };
    let mut parts = Vec::new();
    for part in selection.split(',') {
        let (first, last) = part.split_once(':').unwrap_or((part, ""));
        let first = number(first).unwrap_or(1).saturating_sub(1);
        let last = number(last).unwrap_or(all.len()).min(all.len());
        if !part.is_empty() && first >= last.min(count) {
            return Err(format!("the file has {count} lines"));
        }
        parts.push(&all[first..last]);
    }
    Ok(parts.into_iter().flatten().take(MAX_LINES + 1).cloned().collect())
}

/// Reads `--8<-- [start:name]`, anywhere in a line, as whether it is a start and the name.
pub fn section_mark(line: &str) -> Option<(bool, &str)> {
    let (before, after) = line.split_once("-8<-")?;
    let inside = after.trim_start_matches('-').trim_start().strip_prefix('[')?.split_once(']')?.0;
    let (edge, name) = inside.split_once(':')?;
    let is_start = edge.trim().eq_ignore_ascii_case("start");
    let is_escaped = before.trim_end_matches('-').ends_with(';');
    (!is_escaped && (is_start || edge.trim().eq_ignore_ascii_case("end")))
        .then_some((is_start, name.trim()))
}
