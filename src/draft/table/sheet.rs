//! Lays out lines such as "Memory: 256 GB" as a list of properties, so that they are read as a table is.

use std::collections::BTreeMap;

use crate::check::figures::tables::grid::{Grid, GridCell, Layout};
use crate::check::figures::tables::heading;
use crate::site::inventory::{Inventory, Position, Prose, Surroundings};

/// Fewer labelled lines than this are no data sheet.
const LEAST_LINES: usize = 2;
/// A longer label is a sentence.
const MOST_WORDS: usize = 6;

/// One grid for each section that has such lines, named by the section's heading.
pub fn in_page<'a>(page: &'a Inventory<'a>) -> Vec<(&'a Surroundings<'a>, Grid)> {
    let mut sections: BTreeMap<usize, (&Surroundings<'_>, Vec<_>)> = BTreeMap::new();
    for prose in &page.prose {
        let surroundings = &prose.surroundings;
        if matches!(prose.position, Position::OutsideTables)
            && let Some(title) = surroundings.labels().find_map(|label| label.prose)
            && let lines = labelled_lines(page, prose)
            && !lines.is_empty()
        {
            sections.entry(title).or_insert((surroundings, Vec::new())).1.extend(lines);
        }
    }
    sections.retain(|_, (_, lines)| lines.len() >= LEAST_LINES);
    let sheet = |(title, (surroundings, lines)): (usize, (_, Vec<_>))| {
        let title = page.prose[title].text;
        let cell = |text: &str| GridCell::of_text(text, title.span.clone());
        let (head, cells) = std::iter::once((cell(""), cell(&title.plain()))).chain(lines).unzip();
        let mut grid = Grid::of_rows(head, vec![cells]);
        grid.layout = Layout::Properties;
        grid.is_example |= heading::suggests_example(&title.plain());
        (surroundings, grid)
    };
    sections.into_iter().map(sheet).collect()
}

/// Each label with its value. The label of a definition is its term.
fn labelled_lines(page: &Inventory<'_>, prose: &Prose<'_>) -> Vec<(GridCell, GridCell)> {
    let is_label = |text: &str| {
        (1..=MOST_WORDS).contains(&text.split_whitespace().count())
            && !heading::read(text).is_empty()
    };
    let placed = prose.text.statement();
    if prose.surroundings.is_ignored || placed.has_struck_text {
        return Vec::new();
    }
    let all = placed.as_str();
    let cell = |part: &str| {
        let start = base::text::offset_in(all, part);
        let words = Vec::from_iter(part.split_whitespace()).join(" ");
        GridCell::of_text(&words, placed.span(start..start + part.len()))
    };
    let term = prose.surroundings.lead_in.map(|index| page.prose[index].text);
    let labelled = |line: &str| match line.split_once(": ") {
        Some((label, value)) => (is_label(label) && !value.trim().is_empty())
            .then(|| (cell(label.trim()), cell(value.trim()))),
        None => {
            let term = term.filter(|it| !it.plain().ends_with(':') && is_label(&it.plain()))?;
            Some((GridCell::of_text(&term.plain(), term.span.clone()), cell(line.trim())))
        }
    };
    all.lines().filter(|line| !line.trim().is_empty()).filter_map(labelled).collect()
}
