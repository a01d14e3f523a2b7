//! Tables of a published cluster, ready for a template to print.

use base::url;
use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Value, json};
use spec::published::PublicCluster;

use super::cell::{Style, TableCell, value_text};
use super::columns::{self, Column};
use super::notes::Note;
use super::row::{self, Row};
use super::words;

/// A table that is transposed by default stays so up to this many entries.
const MAX_TRANSPOSED: usize = 4;

/// The most rows times columns of a table. In a template, a cell takes almost a kilobyte.
const MAX_CELLS: usize = 500_000;
/// The most records from which a table of data is made.
pub const MAX_RECORDS: usize = 200_000;

/// One of the built-in tables.
pub struct TableKind {
    /// The name of its component.
    pub name: &'static str,
    /// The caption, before the cluster's name.
    pub title: &'static str,
    /// What the id of a row starts with.
    pub prefix: &'static str,
    pub rows: fn(&PublicCluster) -> Vec<Row>,
    /// The first names the row.
    pub columns: &'static [Column],
    /// The row of totals beneath all rows.
    pub total: fn(&PublicCluster) -> Option<Row>,
    /// Entries are columns, because they are few and have many figures.
    pub is_transposed: bool,
    /// Another table is the home of these entries, and shows what is known to be wrong with them.
    pub is_secondary: bool,
}

impl TableKind {
    /// For the fields that most tables leave alone.
    pub const PLAIN: Self = Self {
        name: "",
        title: "",
        prefix: "",
        rows: |_| Vec::new(),
        columns: &[],
        total: |_| None,
        is_transposed: false,
        is_secondary: false,
    };
}

/// The arguments of a table's component.
#[derive(Default)]
pub struct TableArguments {
    pub rows: Option<Vec<String>>,
    /// Whether a name in `rows` that no row has is passed over. If not, it is an error.
    pub skips_unknown_rows: bool,
    pub columns: Option<Vec<String>>,
    pub caption: Option<String>,
    pub transpose: Option<bool>,
}

#[derive(Serialize)]
pub struct Table {
    /// What the ids of its caption and notes start with.
    id: String,
    pub caption: String,
    /// The notes that are about the table as a whole.
    pub marks: Vec<usize>,
    pub headers: Vec<Header>,
    pub rows: Vec<PrintedRow>,
    pub total: Option<PrintedRow>,
    pub notes: Vec<String>,
    pub transposed: bool,
}

#[derive(Serialize)]
pub struct Header {
    pub title: String,
    pub style: Style,
}

#[derive(Serialize)]
pub struct PrintedRow {
    /// What an author writes in `rows`.
    #[serde(skip)]
    pub name: String,
    id: String,
    fact: Option<String>,
    /// How many limits it shows. Search leads from a name to the row with the most.
    limits: usize,
    pub cells: Vec<TableCell>,
}

/// Whether the table would say anything beyond the names of its rows, or those are all it is for.
pub fn has_figures(kind: &TableKind, cluster: &PublicCluster) -> bool {
    of_cluster(kind, cluster, &TableArguments::default()).is_ok_and(|table| {
        !table.rows.is_empty()
            && (table.headers.len() > 1 || !(kind.is_secondary || kind.is_transposed))
    })
}

/// The table of one cluster. Here and below, an error is a message, and help on a second line.
pub fn of_cluster(
    kind: &TableKind,
    cluster: &PublicCluster,
    arguments: &TableArguments,
) -> Result<Table, String> {
    let total = if arguments.rows.is_none() { (kind.total)(cluster) } else { None };
    let total = total.map(|row| row.within(cluster));
    let rows: Vec<Row> = rows_of(kind, cluster).collect();
    let caption = format!("{} of {}", kind.title, cluster.name);
    assemble(kind, kind.columns, caption, &rows, total.as_ref(), arguments)
}

/// One table with the rows of several clusters.
pub fn of_clusters<'a>(
    kind: &TableKind,
    clusters: impl Iterator<Item = &'a PublicCluster>,
    arguments: &TableArguments,
) -> Result<Table, String> {
    let rows: Vec<Row> = clusters.flat_map(|cluster| rows_of(kind, cluster)).collect();
    assemble(kind, kind.columns, kind.title.to_owned(), &rows, None, arguments)
}

fn rows_of(kind: &TableKind, cluster: &PublicCluster) -> impl Iterator<Item = Row> {
    (kind.rows)(cluster).into_iter().map(|row| row.within(cluster))
}

/// The table of a data file: a list of records, or records by name.
pub fn of_data(mut data: Value, arguments: &TableArguments) -> Result<Table, String> {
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
    let tables = records.iter().filter_map(Value::as_object);
    let keys: IndexSet<&String> = tables.flat_map(|record| record.keys()).collect();
    let column = |key: &&String| Column::titled(key, words::title(key), Style::Text);
    let mut offered: Vec<Column> = keys.iter().map(column).collect();
    // The first column that the author has chosen names the rows.
    let first = arguments.columns.iter().flatten().next().and_then(|it| it.split('=').next());
    if let Some(index) = offered.iter().position(|it| Some(&*it.key) == first.map(str::trim)) {
        offered[..=index].rotate_right(1);
    }
    let row = |values| {
        let row = Row { values, ..Row::default() };
        let name = offered.first().map(|column| value_text(row.value(&column.key)));
        Row { name: name.unwrap_or_default(), ..row }
    };
    let rows: Vec<Row> = records.into_iter().map(row).collect();
    let kind = TableKind { name: "data", prefix: "row", ..TableKind::PLAIN };
    assemble(&kind, &offered, "Data".to_owned(), &rows, None, arguments)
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
    kind: &TableKind,
    offered: &[Column],
    caption: String,
    rows: &[Row],
    total: Option<&Row>,
    arguments: &TableArguments,
) -> Result<Table, String> {
    let mut names = arguments.rows.clone();
    if let Some(names) = names.as_mut().filter(|_| arguments.skips_unknown_rows) {
        names.retain(|name| rows.iter().any(|row| row::stands_for(name, &row.name)));
    }
    let shown = row::choose(rows, |row| &row.name, names.as_deref(), "row")?;
    let chosen = if rows.is_empty() { None } else { arguments.columns.as_deref() };
    let mut columns = columns::choose(offered, rows, chosen)?;
    if shown.len().saturating_mul(columns.len()) > MAX_CELLS {
        let help = "choose some with `rows` and `columns`";
        return Err(format!("this table has more than the limit of {MAX_CELLS} cells\n{help}"));
    }
    let with_total = || shown.iter().copied().chain(total);
    let first = columns.first().map(|column| column.key.clone());
    columns.retain(|column| {
        let has_note = || with_total().flat_map(|row| &row.notes).any(|n| column.shows(&n.key));
        let says_something = || shown.iter().any(|row| !cell(row, column).is_empty);
        Some(&column.key) == first.as_ref()
            || ((!column.is_optional || has_note()) && says_something())
    });

    let mut notes = Footnotes::new();
    let table_notes = with_total().flat_map(|row| &row.table_notes);
    let marks: IndexSet<usize> = table_notes.map(|reason| number(&mut notes, reason)).collect();
    let suits_transposing = kind.is_transposed && shown.len() <= MAX_TRANSPOSED;
    let header = |column: &Column| Header { title: column.title.to_string(), style: column.style };
    Ok(Table {
        id: format!("{}-table", kind.name.replace('_', "-")),
        caption: arguments.caption.clone().unwrap_or(caption),
        marks: marks.into_iter().collect(),
        headers: columns.iter().map(header).collect(),
        rows: shown.iter().map(|row| print(row, kind, &columns, &mut notes)).collect(),
        total: total.map(|row| print(row, kind, &columns, &mut notes)),
        notes: notes.into_iter().collect(),
        transposed: arguments.transpose.unwrap_or(suits_transposing),
    })
}

/// The notes beneath one table.
type Footnotes = IndexSet<String>;

/// Notes are numbered from 1, and equal ones share a number.
fn number(notes: &mut Footnotes, text: &str) -> usize {
    notes.insert_full(text.to_owned()).0 + 1
}

fn cell(row: &Row, column: &Column) -> TableCell {
    TableCell::new(row.value(&column.key), column.style)
}

fn print(row: &Row, kind: &TableKind, columns: &[Column], notes: &mut Footnotes) -> PrintedRow {
    let mut cells: Vec<TableCell> = columns.iter().map(|column| cell(row, column)).collect();
    let column_of = |note: &Note| {
        let stays = note.key.is_empty() || (note.is_allowance && !kind.is_secondary);
        columns.iter().position(|column| column.shows(&note.key)).or(stays.then_some(0))
    };
    let mut placed: Vec<(usize, &Note)> =
        row.notes.iter().filter_map(|note| Some((column_of(note)?, note))).collect();
    placed.sort_by_key(|&(index, _)| index);
    for (index, note) in placed {
        let number = number(notes, &note.text);
        if let Some(cell) = cells.get_mut(index).filter(|cell| !cell.notes.contains(&number)) {
            cell.notes.push(number);
        }
    }
    if let Some(first) = cells.first_mut() {
        first.badge = row.badge;
        first.link = row.link.as_deref().map(url::encode);
    }
    let fact = if kind.is_secondary { None } else { row.fact.clone() };
    let shown = columns.iter().zip(&cells);
    let limits = shown.filter(|(column, cell)| column.is_limit() && !cell.is_empty).count();
    let id = format!("{}-{}", kind.prefix, slug(&row.name));
    PrintedRow { name: row.name.clone(), id, fact, limits, cells }
}

/// A name as part of an id, which a link can hold as it is.
pub fn slug(name: &str) -> String {
    name.chars().map(|c| if c.is_alphanumeric() || "_.".contains(c) { c } else { '-' }).collect()
}
