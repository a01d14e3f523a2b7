//! What a kept block says, apart from how it is laid out, and the checksum of that.
//!
//! Formatters pad cells, wrap lines and choose their own escapes, and none of that is an edit.
//! Checksums are stored in pages, so what goes into one never changes.

use std::ops::Range;

use base::text::offset_in;
use xxhash_rust::xxh3::xxh3_64;

use crate::markdown::{is_margin, unescape};

#[derive(Debug, PartialEq, Eq)]
pub enum Part {
    Paragraph(String),
    /// The first row of a table.
    Header(Vec<String>),
    Row(Vec<String>),
}

#[derive(Default)]
pub struct Content {
    pub parts: Vec<Part>,
    /// For each part, its first line in the text that was read.
    pub lines: Vec<Range<usize>>,
    /// What the comments in it say that its checksum was.
    recorded: Vec<u32>,
    /// Where the first of those comments is.
    pub checksum_line: Option<Range<usize>>,
}

impl Content {
    /// Reads the lines between two markers. Whatever is no table is text, so nothing goes unseen.
    pub fn read(text: &str) -> Self {
        let mut content = Self::default();
        let lines = text.lines().map(|line| line.trim_start_matches(is_in_margin).trim());
        let mut lines = lines.peekable();
        let place = |line: &str| {
            let start = offset_in(text, line);
            start..start + line.len()
        };
        // Whether the line above belongs to the last part.
        let mut goes_on = false;
        while let Some(line) = lines.next() {
            let checksum = checksum_in(line);
            if line.is_empty() || checksum.is_some() {
                content.recorded.extend(checksum);
                content.checksum_line = content.checksum_line.or(checksum.map(|_| place(line)));
                goes_on = false;
                continue;
            }
            let part = match content.parts.last_mut().filter(|_| goes_on) {
                Some(Part::Paragraph(words)) => {
                    words.extend([" ", &plain(line)]);
                    continue;
                }
                Some(_) if line.contains('|') => Part::Row(cells(line)),
                _ if lines.next_if(|below| is_delimiter(below, line)).is_some() => {
                    Part::Header(cells(line))
                }
                _ => Part::Paragraph(plain(line)),
            };
            content.parts.push(part);
            content.lines.push(place(line));
            goes_on = true;
        }
        content
    }

    fn checksum(&self) -> u32 {
        let mut all = String::new();
        for part in &self.parts {
            match part {
                Part::Paragraph(words) => all.push_str(words),
                Part::Header(cells) | Part::Row(cells) => {
                    cells.iter().for_each(|cell| all.extend([cell, "\t"]));
                }
            }
            all.push('\n');
        }
        (xxh3_64(all.as_bytes()) >> 32) as u32
    }

    pub fn checksum_comment(&self) -> String {
        format!("<!-- clusterdoc: checksum {:08x} -->", self.checksum())
    }

    /// Whether it still says what `--fix` wrote.
    pub fn is_as_written(&self) -> bool {
        self.recorded.contains(&self.checksum())
    }
}

/// The lines between the markers for some Markdown, each after `margin`.
pub fn lines_for(markdown: &str, margin: &str) -> String {
    let comment = Content::read(markdown).checksum_comment();
    // Within a list or a box, Python-Markdown sees a table only between blank lines.
    let all = format!("{comment}\n\n{markdown}\n");
    let placed = |line: &str| match line {
        "" => format!("{}\n", margin.trim_end()),
        _ => format!("{margin}{line}\n"),
    };
    all.lines().map(placed).collect()
}

fn is_in_margin(sign: char) -> bool {
    is_margin(sign.encode_utf8(&mut [0; 4]))
}

fn checksum_in(line: &str) -> Option<u32> {
    let inside = line.strip_prefix("<!--")?.strip_suffix("-->")?.trim();
    let digits = inside.strip_prefix("clusterdoc:")?.trim_start().strip_prefix("checksum")?;
    u32::from_str_radix(digits.trim_start(), 16).ok()
}

fn is_delimiter(line: &str, header: &str) -> bool {
    line.contains('-')
        && line.chars().all(|c| "|-:".contains(c) || c.is_whitespace())
        && header.contains('|')
        && cells(line).len() == cells(header).len()
}

/// We write no bar within a cell but `\|`.
fn cells(line: &str) -> Vec<String> {
    let line = line.strip_prefix('|').unwrap_or(line);
    let (mut cells, mut start, mut is_escaped) = (Vec::new(), 0, false);
    for (at, sign) in line.char_indices() {
        if sign == '|' && !is_escaped {
            cells.push(plain(&line[start..at]));
            start = at + 1;
        }
        is_escaped = sign == '\\' && !is_escaped;
    }
    cells.extend((start < line.len()).then(|| plain(&line[start..])));
    cells
}

fn plain(text: &str) -> String {
    Vec::from_iter(unescape(text).split_whitespace()).join(" ")
}
