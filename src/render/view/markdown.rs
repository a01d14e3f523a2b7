//! A table as plain Markdown, for a kept block.
//!
//! It has to mean the same to any generator, whatever extensions a site turns on. So it needs only
//! pipe tables, has no ids, and escapes each sign that some extension or template engine reads.

use std::fmt::Write;

use base::text::leading;

use super::cell::{Style, TableCell};
use super::table::{PrintedRow, Table};
use crate::markdown::icons;

/// A longer cell does not widen its column.
const MAX_PADDED: usize = 60;

/// What cannot stand between backticks: it ends a cell, or is read before the Markdown is. At a
/// stray `&#`, the HTML parser of Python-Markdown garbles the rest of the page.
const UNFIT_FOR_BACKTICKS: [&str; 16] =
    ["|", "`", "\\", "{{", "{%", "{#", "{!", "[[", "[%", "<<", "<%", "<!", "<?", "8<-", "#!", "&#"];

/// The caption if it `has_caption` or a note, the table, and a paragraph for each note. `link` turns
/// a path from the top of the site into a target, if there is one.
pub fn write(table: &Table, has_caption: bool, link: &dyn Fn(&str) -> Option<String>) -> String {
    let caption = Some(text(&table.caption)).filter(|it| !it.is_empty());
    let caption = caption.map(|it| format!("**{it}**"));
    if table.rows.is_empty() {
        return caption.map_or("Not published.\n".to_owned(), |it| it + ": not published.\n");
    }
    let mut out = String::new();
    if let Some(caption) = caption.filter(|_| has_caption || !table.marks.is_empty()) {
        let _ = writeln!(out, "{caption}{}\n", marks(&table.marks));
    }
    let cells = |row: &PrintedRow| Vec::from_iter(row.cells.iter().map(|it| cell(it, link)));
    let mut rows = vec![Vec::from_iter(table.headers.iter().map(|it| text(&it.title)))];
    rows.extend(table.rows.iter().map(cells));
    // Python-Markdown adds an empty row to a table that has only a header.
    if table.transposed && table.headers.len() > 1 {
        let column = |index: usize| Vec::from_iter(rows.iter().map(|row| row[index].clone()));
        let turned = Vec::from_iter((0..table.headers.len()).map(column));
        push_rows(&mut out, &turned, &vec![false; rows.len()]);
    } else {
        rows.extend(table.total.iter().map(total));
        let is_figure = Vec::from_iter(table.headers.iter().map(|it| it.style == Style::Figure));
        push_rows(&mut out, &rows, &is_figure);
    }
    for (index, note) in table.notes.iter().enumerate() {
        let _ = writeln!(out, "\n{} {}", marks(&[index + 1]), text(note));
    }
    out
}

fn total(row: &PrintedRow) -> Vec<String> {
    let of_cell = |it: &TableCell| match &it.items[..] {
        [] if it.notes.is_empty() => String::new(),
        [] => cell(it, &|_| None),
        items => format!("**{}**{}", text(&items.join(", ")), marks(&it.notes)),
    };
    row.cells.iter().map(of_cell).collect()
}

/// The first row is the header. Figures are set to the right.
fn push_rows(out: &mut String, rows: &[Vec<String>], is_figure: &[bool]) {
    let width = |column: usize| {
        let widths = rows.iter().map(|row| row[column].chars().count());
        widths.filter(|&width| width <= MAX_PADDED).fold(3, usize::max)
    };
    let columns = Vec::from_iter(is_figure.iter().enumerate().map(|(at, is)| (width(at), *is)));
    for (index, row) in rows.iter().enumerate() {
        for (cell, &(width, is_figure)) in row.iter().zip(&columns) {
            let _ = match is_figure {
                true => write!(out, "| {cell:>width$} "),
                false => write!(out, "| {cell:<width$} "),
            };
        }
        out.push_str("|\n");
        if index == 0 {
            for &(width, is_figure) in &columns {
                let _ = write!(out, "| {:->width$} ", if is_figure { ":" } else { "" });
            }
            out.push_str("|\n");
        }
    }
}

fn cell(cell: &TableCell, link: &dyn Fn(&str) -> Option<String>) -> String {
    let item = |item: &String| if cell.style == Style::Code { code(item) } else { text(item) };
    let between = if cell.style == Style::Lines { "<br> " } else { ", " };
    let mut out = match &cell.items[..] {
        [] => "–".to_owned(),
        items => Vec::from_iter(items.iter().map(item)).join(between),
    };
    if let Some(target) = cell.link.as_deref().and_then(link) {
        out = format!("[{out}]({target})");
    }
    if let Some(badge) = cell.badge {
        let _ = write!(out, " ({badge})");
    }
    out + &marks(&cell.notes)
}

/// Not footnotes, which need an extension, and whose labels two blocks of a page would share.
fn marks(numbers: &[usize]) -> String {
    let numbers = Vec::from_iter(numbers.iter().map(usize::to_string));
    if numbers.is_empty() { String::new() } else { format!("<sup>{}</sup>", numbers.join(", ")) }
}

fn on_one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_control() || (c.is_whitespace() && c != '\u{a0}'));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ").trim().to_owned()
}

fn code(typed: &str) -> String {
    let line = on_one_line(typed);
    if line.is_empty() || UNFIT_FOR_BACKTICKS.iter().any(|signs| line.contains(signs)) {
        // Unlike backticks, `<code>` does not keep two dashes from being set as one.
        format!("<code>{}</code>", text(&line).replace("--", "\\-\\-"))
    } else {
        format!("`{line}`")
    }
}

/// Python-Markdown takes a backslash before only some signs, so the others are character references.
fn text(typed: &str) -> String {
    let line = on_one_line(typed);
    let mut out = String::with_capacity(line.len());
    for (at, sign) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + sign.len_utf8()..]);
        let is_within_word =
            || before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let _ = match sign {
            '*' | '|' => write!(out, "\\{sign}"),
            '_' if !is_within_word() => write!(out, "\\_"),
            '<' => write!(out, "&lt;"),
            '&' if after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '#') => {
                write!(out, "&amp;")
            }
            '=' | '+' if before.ends_with(sign) => write!(out, "&#{};", u32::from(sign)),
            ':' if starts_with_picture(after) => write!(out, "&#58;"),
            '\\' | '`' | '[' | ']' | '{' | '~' | '^' | '$' => write!(out, "&#{};", u32::from(sign)),
            _ => write!(out, "{sign}"),
        };
    }
    out
}

/// Whether a colon before this text would open an emoji or an icon, as in `:smile:`.
fn starts_with_picture(text: &str) -> bool {
    let name = leading(text, |c| c.is_ascii_alphanumeric() || "_+-".contains(c));
    // The sets of emoji differ, so any word may be one. The minutes of a time are none.
    let may_be_one = name.contains(char::is_alphabetic) || icons::emoji(name).is_some();
    may_be_one && text[name.len()..].starts_with(':')
}
