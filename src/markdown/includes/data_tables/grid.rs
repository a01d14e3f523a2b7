//! The cells of a data file, and the Markdown table that shows them.

use base::source::Source;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::arguments::Arguments;
use crate::markdown::includes::Spliced;
use crate::markdown::limits::Budget;

pub struct Grid {
    pub head: Row,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// The number of its first line in the file.
    pub line: usize,
    /// As typed. pandas would turn the version `1.10` into `1.1`, and a gap into `nan`.
    pub cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Grid {
    fn width(&self) -> usize {
        self.rows.iter().chain([&self.head]).map(|row| row.cells.len()).max().unwrap_or(0)
    }

    /// Keeps the first `nrows` rows, and the columns of `usecols` in the file's order. The column of
    /// `index_col` is dropped, unless `index` asks for it.
    pub fn select(&mut self, arguments: &mut Arguments) -> Result<(), String> {
        if let Some(count) = arguments.take_count("nrows") {
            self.rows.truncate(count);
        }
        let given = |value: &Value| (!value.is_null() && *value != false).then(|| value.clone());
        if let Some(wanted) = arguments.take("usecols", given) {
            let mut columns =
                self.positions(wanted.as_array().ok_or("`usecols` is not a list")?)?;
            columns.sort_unstable();
            self.keep(&columns);
        }
        if let Some(index) = arguments.take("index_col", given)
            && arguments.take("index", Value::as_bool) != Some(true)
        {
            let named = index.as_array().map_or(std::slice::from_ref(&index), Vec::as_slice);
            let dropped = FxHashSet::from_iter(self.positions(named)?);
            self.keep(&Vec::from_iter((0..self.width()).filter(|it| !dropped.contains(it))));
        }
        Ok(())
    }

    /// Finds columns that are given by name or by number.
    fn positions(&self, columns: &[Value]) -> Result<Vec<usize>, String> {
        let width = self.width();
        let position = |column: &Value| {
            let numbered = column.as_u64().and_then(|number| usize::try_from(number).ok());
            let named = || self.head.cells.iter().position(|name| column == name);
            let found = numbered.filter(|&number| number < width).or_else(named);
            found.ok_or_else(|| format!("the file has no column {column}"))
        };
        columns.iter().map(position).collect()
    }

    /// `columns` are in rising order.
    fn keep(&mut self, columns: &[usize]) {
        for row in self.rows.iter_mut().chain([&mut self.head]) {
            let present = columns.iter().take_while(|&&column| column < row.cells.len());
            row.cells = present.map(|&column| row.cell(column).to_owned()).collect();
        }
    }

    /// Each row stands on its own line of a stand-in for the file at `path`, so that findings have
    /// that place. Rows that share a line are in different stand-ins.
    pub fn markdown(mut self, path: &str, arguments: &mut Arguments, budget: &Budget) -> Spliced {
        let (width, mut out) = (self.width(), Spliced::default());
        if width == 0 || !budget.keep(width.saturating_mul(self.rows.len() + 2)) {
            return out;
        }
        self.round(arguments);
        if let Some(headers) = arguments.take_texts("headers") {
            self.head.cells = headers;
        }
        let rule = Row { line: self.head.line, cells: self.alignments(arguments) };
        let mut stand_ins: Vec<(String, usize)> = Vec::new();
        let (mut places, mut uses) = (Vec::new(), FxHashMap::<usize, usize>::default());
        for row in [&self.head, &rule].into_iter().chain(&self.rows) {
            // Only a text that has not passed this line yet can take the row.
            let uses = uses.entry(row.line).or_default();
            let free = (*uses..stand_ins.len()).find(|&it| stand_ins[it].1 <= row.line);
            let index = free.unwrap_or(stand_ins.len());
            if !budget.scan(index - *uses + row.line / 64) {
                return out;
            }
            *uses = index + 1;
            stand_ins.resize(stand_ins.len().max(index + 1), (String::new(), 1));
            let (text, next_line) = &mut stand_ins[index];
            budget.keep(row.line - *next_line);
            text.extend(std::iter::repeat_n('\n', row.line - *next_line));
            let start = text.len();
            (0..width).for_each(|column| text.extend(["| ", &escaped(row.cell(column)), " "]));
            text.push_str("|\n");
            *next_line = row.line + 1;
            places.push((index, start..text.len()));
        }
        let sources: Vec<_> =
            stand_ins.into_iter().map(|(text, _)| Source::new(path, text)).collect();
        places.into_iter().for_each(|(index, range)| out.push_from(&sources[index], range));
        out
    }

    /// The filled cells of a column, if all are numbers.
    fn numbers(&self, column: usize) -> Option<Vec<&str>> {
        let cells = self.rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
        let is_number = |cell: &str| cell.parse::<f64>().is_ok_and(f64::is_finite);
        cells.map(|cell| is_number(cell).then_some(cell)).collect()
    }

    /// Follows a `floatfmt` such as `.2f` in the columns that hold fractions.
    fn round(&mut self, arguments: &mut Arguments) {
        let places = |format: &Value| {
            format.as_str()?.strip_prefix('.')?.strip_suffix('f')?.parse::<u8>().ok()
        };
        let Some(places) = arguments.take("floatfmt", places).map(usize::from) else { return };
        for column in 0..self.width() {
            if self.numbers(column).is_some_and(|all| all.iter().any(|it| it.contains('.'))) {
                for cell in self.rows.iter_mut().filter_map(|row| row.cells.get_mut(column)) {
                    if let Ok(number) = cell.parse::<f64>() {
                        *cell = format!("{number:.places$}");
                    }
                }
            }
        }
    }

    /// The cells of the rule below the head. Numbers stand on the right.
    fn alignments(&self, arguments: &mut Arguments) -> Vec<String> {
        let of_columns = arguments.take_texts("colalign").unwrap_or_default();
        let of_numbers = arguments.take_text("numalign").unwrap_or_else(|| "right".to_owned());
        let of_texts = arguments.take_text("stralign").unwrap_or_default();
        let marks = |column: usize| {
            let usual = if self.numbers(column).is_some() { &of_numbers } else { &of_texts };
            match of_columns.get(column).unwrap_or(usual).as_str() {
                "right" | "decimal" => "--:".to_owned(),
                "center" => ":-:".to_owned(),
                _ => ":--".to_owned(),
            }
        };
        (0..self.width()).map(marks).collect()
    }
}

/// A cell is Markdown, but must not end before its end.
fn escaped(cell: &str) -> String {
    cell.replace("\\|", "|").replace('|', "\\|").replace('\n', "<br>")
}
