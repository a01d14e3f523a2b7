//! Tables of a published cluster, ready for a template to print.

use base::{suggest, url};
use serde::Serialize;
use serde_json::{Value, json};
use spec::published::{at, entries};

use super::cell::{Cell, Style, text};
use super::columns::{self, Column};
use super::notes::{self, Note, Notes};

/// A table that is turned on its side by default stays so up to this many entries.
const MAX_TURNED: usize = 4;

/// The most rows times columns of a table. In a template, a cell takes almost a kilobyte.
const MAX_CELLS: usize = 500_000;
/// The most records from which a table of data is made.
pub const MAX_RECORDS: usize = 200_000;

/// One of the built-in tables.
pub struct Kind {
    /// The name of its component.
    pub name: &'static str,
    /// The caption, before the cluster's name.
    pub title: &'static str,
    /// What the id of a row starts with.
    pub prefix: &'static str,
    pub rows: fn(&Value) -> Vec<Row>,
    /// The first names the row.
    pub columns: &'static [Column],
    /// The row of totals beneath all rows.
    pub total: Option<fn(&Value) -> Option<Row>>,
    /// Entries are columns, because they are few and have many figures.
    pub is_turned: bool,
    /// Another table is the home of these entries, and shows what is known to be wrong with them.
    pub is_secondary: bool,
}

impl Kind {
    /// For the fields that most tables leave alone.
    pub const PLAIN: Self = Self {
        name: "",
        title: "",
        prefix: "",
        rows: |_| Vec::new(),
        columns: &[],
        total: None,
        is_turned: false,
        is_secondary: false,
    };
}

pub struct Row {
    /// What an author writes in `rows`. Several rows may share it.
    pub name: String,
    /// The dotted key of its entry in the spec.
    pub place: String,
    /// The value of each column. `badge` and `link` go with the first.
    pub entry: Value,
}

impl Row {
    /// A row for each entry of one of a cluster's lists. `adapt` prepares its columns.
    pub fn each(cluster: &Value, list: &str, adapt: impl Fn(&mut Value)) -> Vec<Self> {
        let row = |(name, entry): (&String, &Value)| {
            let mut entry = entry.clone();
            entry["key"] = json!(name);
            if entry["name"].is_null() {
                entry["name"] = json!(name);
            }
            adapt(&mut entry);
            Self { name: name.clone(), place: format!("{list}.{name}"), entry }
        };
        entries(at(cluster, list)).map(row).collect()
    }
}

/// The arguments of a table's component.
#[derive(Default)]
pub struct Choice {
    pub rows: Option<Vec<String>>,
    pub columns: Option<Vec<String>>,
    pub caption: Option<String>,
    pub transpose: Option<bool>,
}

#[derive(Serialize)]
pub struct Table {
    /// What the ids of its caption and notes start with.
    id: String,
    caption: String,
    /// The notes that are about the table as a whole.
    marks: Vec<usize>,
    headers: Vec<Header>,
    rows: Vec<Line>,
    total: Option<Line>,
    notes: Vec<String>,
    transposed: bool,
}

#[derive(Serialize)]
struct Header {
    title: String,
    style: Style,
}

#[derive(Serialize)]
struct Line {
    id: String,
    /// Tells search which entry this is: `birch/partitions/batch`.
    fact: Option<String>,
    cells: Vec<Cell>,
}

/// Whether the table would say anything beyond the names of its rows, or those are all it is for.
pub fn has_figures(kind: &Kind, cluster: &Value) -> bool {
    let table = of_clusters(kind, &[cluster], &Choice::default());
    table.is_ok_and(|table| {
        !table.rows.is_empty()
            && (table.headers.len() > 1 || !(kind.is_secondary || kind.is_turned))
    })
}

/// The table of one or more clusters. An error is a message, and help on a second line.
pub fn of_clusters(kind: &Kind, clusters: &[&Value], choice: &Choice) -> Result<Table, String> {
    let rows = clusters
        .iter()
        .flat_map(|&cluster| (kind.rows)(cluster).into_iter().map(move |row| (cluster, row)));
    let (caption, total) = match clusters {
        [only] if kind.name != super::COMPARISON.name => (
            format!("{} of {}", kind.title, text(&only["name"])),
            kind.total
                .filter(|_| choice.rows.is_none())
                .and_then(|total| Some((*only, total(only)?))),
        ),
        _ => (kind.title.to_owned(), None),
    };
    assemble(kind, kind.columns, caption, rows.collect(), total, choice)
}

/// The table of a data file: a list of records, or records by name.
pub fn of_data(mut data: Value, choice: &Choice) -> Result<Table, String> {
    let mut records = data.as_array_mut().map(std::mem::take).unwrap_or_default();
    for (name, record) in data.as_object_mut().map(std::mem::take).unwrap_or_default() {
        let mut named = json!({ "name": name });
        match record {
            Value::Object(fields) => fields.into_iter().for_each(|(key, v)| named[key] = v),
            _ => named["value"] = record,
        }
        records.push(named);
    }
    if !(data.is_array() || data.is_object()) || !records.iter().all(Value::is_object) {
        return Err(
            "`data` is not a list of records\npass a data file, as in `data={data.apps}`".into()
        );
    }
    records.iter_mut().for_each(numbers_to_text);
    let keys: indexmap::IndexSet<&String> =
        records.iter().flat_map(entries).map(|(key, _)| key).collect();
    let column = |key: &&String| Column {
        title: super::words::title(key).into(),
        ..Column::of_key(key, Style::Text)
    };
    let mut offered: Vec<Column> = keys.iter().map(column).collect();
    let first = choice.columns.iter().flatten().next().and_then(|choice| choice.split('=').next());
    if let Some(index) =
        offered.iter().position(|column| Some(&*column.key) == first.map(str::trim))
    {
        offered[..=index].rotate_right(1);
    }
    let rows = records.into_iter().map(|entry| {
        let name = offered.first().map_or_else(String::new, |column| text(at(&entry, &column.key)));
        (&Value::Null, Row { name, place: String::new(), entry })
    });
    let kind = Kind { name: "data", prefix: "row", ..Kind::PLAIN };
    assemble(&kind, &offered, "Data".to_owned(), rows.collect(), None, choice)
}

/// The figures of a data file are the author's own, and are printed as they are written: a year or
/// a port has no comma.
fn numbers_to_text(value: &mut Value) {
    match value {
        Value::Number(number) => *value = number.to_string().into(),
        Value::Array(items) => items.iter_mut().for_each(numbers_to_text),
        Value::Object(fields) => fields.values_mut().for_each(numbers_to_text),
        _ => {}
    }
}

fn assemble(
    kind: &Kind,
    offered: &[Column],
    caption: String,
    rows: Vec<(&Value, Row)>,
    total: Option<(&Value, Row)>,
    choice: &Choice,
) -> Result<Table, String> {
    let (clusters, rows): (Vec<&Value>, Vec<Row>) = rows.into_iter().unzip();
    let shown = choose_rows(&rows, choice.rows.as_deref(), "row")?;
    let chosen = choice.columns.as_deref().filter(|_| !rows.is_empty());
    let mut columns = columns::choose(offered, &rows, chosen)?;
    if shown.len().saturating_mul(columns.len()) > MAX_CELLS {
        let help = "choose some with `rows` and `columns`";
        return Err(format!("this table has more than the limit of {MAX_CELLS} cells\n{help}"));
    }
    let mut lines: Vec<(&Value, &Row)> = shown.iter().map(|&i| (clusters[i], &rows[i])).collect();
    lines.extend(total.as_ref().map(|(cluster, row)| (*cluster, row)));
    let row_notes: Vec<Vec<Note>> = (lines.iter())
        .map(
            |(cluster, row)| {
                if cluster.is_null() { Vec::new() } else { notes::of_row(cluster, row) }
            },
        )
        .collect();

    let first = columns.first().map(|column| column.key.clone());
    columns.retain(|column| {
        let cell =
            |&(_, row): &(&Value, &Row)| Cell::new(at(&row.entry, &column.key), column.style);
        let has_note = || row_notes.iter().flatten().any(|note| column.shows(&note.key));
        let says_something = || lines[..shown.len()].iter().map(cell).any(|cell| !cell.is_empty);
        Some(&column.key) == first.as_ref()
            || ((!column.is_optional || has_note()) && says_something())
    });

    let mut notes = Notes::default();
    let general = lines.iter().flat_map(|(cluster, row)| notes::around(cluster, &row.place));
    let mut marks: Vec<usize> = general.map(|reason| notes.number(&reason)).collect();
    marks.sort_unstable();
    marks.dedup();
    let mut printed: Vec<Line> = (lines.iter().zip(&row_notes))
        .map(|(&(cluster, row), own)| line(kind, &columns, cluster, row, own, &mut notes))
        .collect();
    let header = |column: &Column| Header { title: column.title.to_string(), style: column.style };
    Ok(Table {
        id: format!("{}-table", kind.name.replace('_', "-")),
        caption: choice.caption.clone().unwrap_or(caption),
        marks,
        headers: columns.iter().map(header).collect(),
        total: printed.split_off(shown.len()).pop(),
        transposed: choice.transpose.unwrap_or(kind.is_turned && printed.len() <= MAX_TURNED),
        rows: printed,
        notes: notes.into_texts(),
    })
}

/// The indexes of the rows that are named, in that order. A name may end in `*`.
pub fn choose_rows(
    rows: &[Row],
    names: Option<&[String]>,
    noun: &str,
) -> Result<Vec<usize>, String> {
    let Some(names) = names else { return Ok((0..rows.len()).collect()) };
    let mut chosen = indexmap::IndexSet::new();
    for name in names {
        let is_meant = |row: &Row| {
            row.name == *name
                || name.strip_suffix('*').is_some_and(|start| row.name.starts_with(start))
        };
        let mut meant = (0..rows.len()).filter(|&index| is_meant(&rows[index])).peekable();
        if meant.peek().is_none() {
            let known: indexmap::IndexSet<&str> =
                rows.iter().map(|row| row.name.as_str()).collect();
            return Err(format!("there is no {noun} `{name}`\n{}", suggest::help(name, known)));
        }
        chosen.extend(meant);
    }
    Ok(chosen.into_iter().collect())
}

fn line(
    kind: &Kind,
    columns: &[Column],
    cluster: &Value,
    row: &Row,
    own: &[Note],
    notes: &mut Notes,
) -> Line {
    let cell = |column: &Column| Cell::new(at(&row.entry, &column.key), column.style);
    let mut cells: Vec<Cell> = columns.iter().map(cell).collect();
    let column_of = |note: &Note| {
        let stays = note.key.is_empty() || (note.is_allowance && !kind.is_secondary);
        columns.iter().position(|column| column.shows(&note.key)).or(stays.then_some(0))
    };
    let mut placed: Vec<(usize, &Note)> =
        own.iter().filter_map(|n| Some((column_of(n)?, n))).collect();
    placed.sort_by_key(|&(index, _)| index);
    for (index, note) in placed {
        let number = notes.number(&note.text);
        if let Some(cell) = cells.get_mut(index).filter(|cell| !cell.notes.contains(&number)) {
            cell.notes.push(number);
        }
    }
    if let Some(first) = cells.first_mut().filter(|_| !cluster.is_null()) {
        first.badge = row.entry["badge"].as_str().map(str::to_owned);
        first.link = row.entry["link"].as_str().map(url::encode);
    }
    let entry =
        row.place.split_once('.').filter(|(_, name)| *name == row.name && !kind.is_secondary);
    Line {
        id: format!("{}-{}", kind.prefix, slug(&row.name)),
        fact: entry.map(|(list, name)| format!("{}/{list}/{name}", text(&cluster["id"]))),
        cells,
    }
}

/// A name as part of an id, which a link can hold as it is.
pub fn slug(name: &str) -> String {
    name.chars().map(|c| if c.is_alphanumeric() || "_.".contains(c) { c } else { '-' }).collect()
}
