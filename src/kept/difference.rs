//! Says in words how a block differs from what the spec gives.

use rustc_hash::FxHashMap;

use super::content::{Content, Part};

/// A longer text is cut short in a message.
const MAX_QUOTED: usize = 60;

pub struct Difference {
    pub words: String,
    /// The index of the block's part that it is in.
    pub part: Option<usize>,
}

/// A row or a column, by its name and how many before it have the same.
type Label = (String, usize);

/// The first table of a block, and all else in it, each with the index of its part.
struct Layout<'a> {
    header: Option<(usize, &'a [String])>,
    rows: Vec<(usize, &'a [String])>,
    others: Vec<(usize, String)>,
}

impl<'a> Layout<'a> {
    fn of(content: &'a Content) -> Self {
        let mut layout = Self { header: None, rows: Vec::new(), others: Vec::new() };
        let mut tables = 0;
        for (at, part) in content.parts.iter().enumerate() {
            tables += usize::from(matches!(part, Part::Header(_)));
            match part {
                Part::Paragraph(words) => layout.others.push((at, words.clone())),
                Part::Header(cells) if tables == 1 => layout.header = Some((at, cells)),
                Part::Row(cells) if tables == 1 => layout.rows.push((at, cells)),
                Part::Header(cells) | Part::Row(cells) => {
                    layout.others.push((at, cells.join(" | ")))
                }
            }
        }
        layout
    }

    fn columns(&self) -> Vec<Label> {
        labels(self.header.iter().flat_map(|(_, cells)| *cells))
    }

    fn row_names(&self) -> Vec<Label> {
        labels(self.rows.iter().filter_map(|(_, cells)| cells.first()))
    }
}

/// Every difference, and at least one.
pub fn between(found: &Content, wanted: &Content) -> Vec<Difference> {
    let (found, wanted) = (Layout::of(found), Layout::of(wanted));
    let mut all = Vec::new();
    let mut add = |part, words| all.push(Difference { words, part });
    match (found.header, wanted.header) {
        (Some(_), Some(_)) => in_tables(&found, &wanted, &mut add),
        (None, Some(_)) => add(None, "the table is missing".to_owned()),
        (Some((at, _)), None) => add(Some(at), "the spec has nothing for this table".to_owned()),
        (None, None) => {}
    }
    let only_in = |one: &Layout<'_>, other: &Layout<'_>| {
        let theirs: rustc_hash::FxHashSet<_> = other.others.iter().map(|it| &it.1).collect();
        Vec::from_iter(one.others.iter().filter(|it| !theirs.contains(&it.1)).cloned())
    };
    for (at, text) in only_in(&found, &wanted) {
        add(Some(at), format!("the text {} does not belong", quoted(&text)));
    }
    for (_, text) in only_in(&wanted, &found) {
        add(None, format!("the text {} is missing", quoted(&text)));
    }
    if all.is_empty() {
        all.push(Difference { words: "its parts are in another order".to_owned(), part: None });
    }
    all
}

fn in_tables(found: &Layout<'_>, wanted: &Layout<'_>, add: &mut impl FnMut(Option<usize>, String)) {
    let (header, heading) = (found.header.map(|it| it.0), found.header.map_or(&[][..], |it| it.1));
    let own_heading = wanted.header.map_or(&[][..], |it| it.1);
    let (columns, rows) = (found.columns(), found.row_names());
    let shared_columns = pair(&columns, &wanted.columns(), "column", &|_| header, add);
    let shared_rows = pair(&rows, &wanted.row_names(), "row", &|at| Some(found.rows[at].0), add);
    for &(column, own) in shared_columns.iter().filter(|it| heading[it.0] != own_heading[it.1]) {
        let (typed, right) = (quoted(&heading[column]), quoted(&own_heading[own]));
        add(header, format!("the heading {typed} should be {right}"));
    }
    for (row, own_row) in shared_rows {
        let ((part, cells), own_cells) = (found.rows[row], wanted.rows[own_row].1);
        let name = quoted(&rows[row].0);
        for &(column, own) in &shared_columns {
            let (typed, right) = (cells.get(column).map_or("", |it| it), &own_cells[own]);
            if typed != right {
                let (title, typed, right) =
                    (quoted(&columns[column].0), quoted(typed), quoted(right));
                add(
                    Some(part),
                    format!("{title} of {name} is {typed}, but the spec gives {right}"),
                );
            }
        }
        if cells.len() > columns.len() {
            add(Some(part), format!("the row {name} has more cells than the header"));
        }
    }
}

/// The indexes of the labels that both have. The others are differences.
fn pair(
    found: &[Label],
    wanted: &[Label],
    noun: &str,
    part_of: &dyn Fn(usize) -> Option<usize>,
    add: &mut impl FnMut(Option<usize>, String),
) -> Vec<(usize, usize)> {
    let mut left: FxHashMap<_, _> = wanted.iter().enumerate().map(|(at, it)| (it, at)).collect();
    let mut shared = Vec::new();
    for (at, label) in found.iter().enumerate() {
        match left.remove(label) {
            Some(own) => shared.push((at, own)),
            None => add(part_of(at), format!("the {noun} {} does not belong", quoted(&label.0))),
        }
    }
    for label in wanted.iter().filter(|label| left.contains_key(label)) {
        add(None, format!("the {noun} {} is missing", quoted(&label.0)));
    }
    shared
}

/// A name stays the same when it gains a note, or a word such as `(default)`.
fn labels<'a>(cells: impl Iterator<Item = &'a String>) -> Vec<Label> {
    let mut seen = FxHashMap::<&str, usize>::default();
    let label = |cell: &'a String| {
        let name = cell.split("<sup>").next().unwrap_or(cell);
        let name = name.strip_prefix('`').and_then(|it| it.split('`').next()).unwrap_or(name);
        let count = seen.entry(name).or_default();
        *count += 1;
        (name.to_owned(), *count)
    };
    cells.map(label).collect()
}

fn quoted(text: &str) -> String {
    let text = text.replace(['`'], "").replace("**", "").replace("<br>", ";");
    let text = text.replace("<sup>", "[").replace("</sup>", "]");
    match text.char_indices().nth(MAX_QUOTED) {
        _ if text.is_empty() => "(empty)".to_owned(),
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
