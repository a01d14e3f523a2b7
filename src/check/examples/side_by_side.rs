//! Scripts that stand side by side in one block.

use std::ops::Range;

use super::masked_code::MaskedCode;
use super::script_line;
use crate::markdown::Code;

/// What may be drawn between two columns.
const DIVIDERS: [char; 9] = ['|', '│', '┃', '║', '→', '⇒', '↔', ' ', '\t'];
/// By how many characters the start of a cell may differ from the others of its column.
const SLACK: usize = 3;
const MOST_COLUMNS: usize = 6;
/// A longer line is not laid out for the eye.
const WIDEST: usize = 400;

/// The start of a cell: its offset in the line, and how far right it is shown.
#[derive(Clone, Copy)]
struct CellStart {
    at: usize,
    column: usize,
    /// Whether it starts with `#SBATCH`, a shebang or another scheduler's directive.
    has_marker: bool,
}

/// Each column as a block of its own, or nothing if the block has only one.
pub(super) fn split(code: &Code) -> Vec<Code> {
    let columns = columns(code);
    if columns.is_empty() {
        return Vec::new();
    }
    let masked = MaskedCode::of_code(code);
    let empty = || Code { language: code.language.clone(), ..Code::default() };
    let mut blocks: Vec<Code> = std::iter::repeat_with(empty).take(columns.len() + 1).collect();
    let mut offset = 0;
    for (line, _) in code.placed_lines() {
        for (block, cell) in blocks.iter_mut().zip(cells(line, &columns)) {
            block.text.extend([&line[cell.clone()], "\n"]);
            block.lines.push(masked.span(offset + cell.start..offset + cell.end));
        }
        offset += line.len() + 1;
    }
    blocks
}

/// Where the columns after the first start.
fn columns(code: &Code) -> Vec<usize> {
    let mut marked: Vec<usize> = Vec::new();
    let mut has_columns = false;
    for line in code.text.lines() {
        let left = line.trim_start_matches(DIVIDERS);
        let indent = line.len() - left.len();
        // A directive in a comment is only mentioned.
        if left.starts_with('#') && !is_marker(left) || left.rfind('#').unwrap_or(0) == 0 {
            continue;
        }
        // In `echo #SBATCH …` and in a sentence, one space comes before the marker.
        let follows_gap = |start: &CellStart| {
            let before = &line[..start.at];
            before.ends_with("  ")
                || before.ends_with('\t')
                || before.ends_with("> ")
                || before.trim_end().ends_with(DIVIDERS)
        };
        let is_cell =
            |start: &CellStart| start.has_marker && start.at > indent && follows_gap(start);
        for start in starts(line).into_iter().filter(is_cell) {
            // One `#SBATCH` behind another may be a remark, but not behind another scheduler's.
            let right = &line[start.at..];
            has_columns |= right.starts_with("#!")
                || script_line::is_foreign(left) != script_line::is_foreign(right)
                    && is_marker(left);
            marked.push(start.column);
        }
        has_columns |= marked.len() > 1;
    }
    marked.sort_unstable();
    marked.dedup_by(|later, earlier| *later <= *earlier + 4 * SLACK);
    if has_columns && marked.len() < MOST_COLUMNS { marked } else { Vec::new() }
}

fn is_marker(text: &str) -> bool {
    text.starts_with("#SBATCH") || text.starts_with("#!/") || script_line::is_foreign(text)
}

/// Each place where text follows a gap, or a marker follows a blank.
fn starts(line: &str) -> Vec<CellStart> {
    let mut starts = Vec::new();
    let (mut column, mut gap) = (0, 0);
    for (at, c) in line.char_indices().take(WIDEST) {
        if DIVIDERS.contains(&c) {
            gap += if c == '\t' { 2 } else { 1 };
        } else {
            let has_marker = gap > 0 && is_marker(&line[at..]);
            starts.extend((gap > 1 || has_marker).then_some(CellStart { at, column, has_marker }));
            gap = 0;
        }
        column = if c == '\t' { column / 8 * 8 + 8 } else { column + 1 };
    }
    starts
}

/// The part of a line that belongs to each column.
fn cells(line: &str, columns: &[usize]) -> Vec<Range<usize>> {
    let starts = starts(line);
    let mut cuts = vec![line.len(); columns.len()];
    for start in starts.iter().rev() {
        let slack = if start.has_marker { 4 * SLACK } else { SLACK };
        let is_indent = line[..start.at].trim().is_empty();
        let column = columns.iter().rposition(|&column| column <= start.column + slack);
        if let Some(column) = column
            && (!is_indent || start.column > 2 * SLACK)
        {
            cuts[..=column].fill(start.at);
        }
    }
    let froms = std::iter::once(0).chain(cuts.iter().copied());
    let cell = |(from, to): (usize, usize)| {
        let text = line[from..to].trim_start_matches(DIVIDERS);
        let from = to - text.len();
        let text = text.trim_end_matches(DIVIDERS);
        let arrow = ["<->", "-->", "->", "=>"].iter().find_map(|arrow| text.strip_suffix(arrow));
        from..from + arrow.unwrap_or(text).len()
    };
    froms.zip(cuts.iter().copied().chain([line.len()])).map(cell).collect()
}
