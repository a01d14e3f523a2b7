//! Finds the arguments with which a component says all that a typed table says.
//!
//! A heading only suggests columns. One is taken if it prints what each typed cell states, or if the
//! cell is reported as wrong. So the block loses no figure, however the heading was meant.

use std::sync::LazyLock;

use regex::Regex;
use spec::EntryKind;
use spec::published::PublicCluster;

use crate::check::figures::claim::Quantity;
use crate::check::figures::judge::Question;
use crate::check::figures::tables::cell_value;
use crate::check::figures::tables::heading::{ColumnHeading, Topic, is_among};
use crate::check::figures::tables::transcript::{
    RowSubject, TranscribedCell, TranscribedColumn, Transcript,
};
use crate::check::figures::value::{Precision, Value};
use crate::render::view::table::{self, PrintedRow, Table, TableArguments, TableKind};
use crate::render::view::{KINDS, columns};

/// `48 h`, `1 day 12 hours`, `2-00:00:00` and `1 M files`, with no word of remark.
static BARE_FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    let amount = r"\d[\d\s,.:'’\-]*(?:[[:alpha:]/]+\.?)?";
    let noun = "(?:files|inodes|jobs?|nodes?|cores?)";
    let endless = "unlimited|infinite|no limit|never|∞";
    Regex::new(&format!(r"(?i)^(?:{amount}(?:\s{amount})*(?:\s{noun})?|{endless})$"))
        .expect("it is valid")
});

/// A unit or a format at the end of a heading, which the printed cells would contradict.
static BRACKETED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\s*[(\[][^()\[\]]*[)\]]$").expect("it is valid"));

/// How a printed cell compares with the typed one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Same,
    /// The typed cell is wrong, and this one takes its place.
    Corrects,
    /// Nothing was typed.
    Adds,
}

pub struct Match {
    pub kind: &'static TableKind,
    pub arguments: TableArguments,
    pub table: Table,
}

pub fn find(typed: &Transcript, cluster: &PublicCluster) -> Option<Match> {
    let name = match typed.kind {
        EntryKind::Partition => "partitions",
        EntryKind::Qos => "qos",
        EntryKind::NodeType => "hardware",
        EntryKind::FileSystem => "filesystems",
        EntryKind::Processor => "processors",
        _ => return None,
    };
    let kind = *KINDS.iter().find(|kind| kind.name == name)?;
    let rows = typed.rows.iter().filter_map(|row| match &row.subject {
        RowSubject::Entry(key) | RowSubject::Stale(Some(key)) => Some(key.clone()),
        RowSubject::Total | RowSubject::Stale(None) => None,
    });
    let matcher = Matcher { typed, kind, cluster, rows: (!typed.is_whole).then(|| rows.collect()) };
    matcher.names_fit()?;
    let offered = columns::choose(kind.columns, &[], None).ok()?;
    let mut keys = vec![offered.first()?.key.to_string()];
    for (index, column) in typed.columns.iter().enumerate().skip(1) {
        let titled = offered.iter().filter(|it| it.title.eq_ignore_ascii_case(&one_line(column)));
        let candidates = titled.map(|it| (it.key.to_string(), None)).chain(candidates(column));
        let fitting =
            candidates.filter(|(key, _)| !keys.contains(key)).filter_map(|(key, question)| {
                Some((std::cmp::Reverse(matcher.agreeing(index, &key, question)?), key))
            });
        let (_, key) = fitting.min_by_key(|(agreeing, _)| *agreeing)?;
        keys.push(key);
    }
    let mut chosen = Vec::new();
    for (index, (key, column)) in keys.into_iter().zip(&typed.columns).enumerate() {
        let usual = offered.iter().find(|it| it.key == key).map(|it| &*it.title);
        match title(column).filter(|title| Some(title.as_str()) != usual) {
            Some(title) => chosen.push(format!("{key}={title}")),
            None if index > 0 => chosen.push(key),
            None => {}
        }
    }
    let arguments = TableArguments {
        rows: matcher.rows,
        columns: Some(chosen),
        transpose: (typed.is_transposed || kind.is_transposed).then_some(typed.is_transposed),
        ..TableArguments::default()
    };
    let table = table::of_cluster(kind, cluster, &arguments).ok()?;
    let has_total = typed.rows.iter().any(|row| matches!(row.subject, RowSubject::Total));
    let is_complete =
        table.headers.len() == typed.columns.len() && !(has_total && table.transposed);
    (is_complete && typed.columns.len() > 1).then_some(Match { kind, arguments, table })
}

struct Matcher<'a> {
    typed: &'a Transcript,
    kind: &'static TableKind,
    cluster: &'a PublicCluster,
    rows: Option<Vec<String>>,
}

impl Matcher<'_> {
    fn table(&self, columns: Vec<String>) -> Option<Table> {
        let (rows, columns) = (self.rows.clone(), Some(columns));
        let arguments = TableArguments { rows, columns, ..TableArguments::default() };
        table::of_cluster(self.kind, self.cluster, &arguments).ok()
    }

    /// `None` unless each row is published, and its first cell holds only its name.
    fn names_fit(&self) -> Option<()> {
        let table = self.table(Vec::new())?;
        let is_formal = matches!(self.typed.kind, EntryKind::Partition | EntryKind::Qos);
        let letters = |name: &str| {
            let words = name.split([' ', '_', '-', '\n']);
            let own = words.filter(|word| is_formal || !is_among(word, "node nodes"));
            String::from_iter(own).to_lowercase()
        };
        for row in &self.typed.rows {
            let typed = row.cells[0].text.as_str();
            let fits = match &row.subject {
                RowSubject::Stale(_) => !typed.contains(|c: char| c.is_whitespace() || c == '*'),
                RowSubject::Total => table.total.is_some() && !typed.contains(['(', '*']),
                RowSubject::Entry(key) => {
                    let cell = printed_row(&table, &row.subject)?.cells.first()?;
                    let badge = cell.badge.map(|badge| format!(" ({badge})")).unwrap_or_default();
                    let typed = letters(typed.strip_suffix(&badge).unwrap_or(typed));
                    cell.items.iter().chain([key]).any(|name| letters(name) == typed)
                }
            };
            fits.then_some(())?;
        }
        Some(())
    }

    /// How many cells of a typed column the column `key` prints alike. `None` if it would lose any.
    fn agreeing(&self, index: usize, key: &str, question: Option<&Question>) -> Option<usize> {
        let table = self.table(vec![key.to_owned()])?;
        let (mut same, heading) = (0, self.typed.columns[index].heading.as_ref());
        for row in self.typed.rows.iter().filter(|it| !matches!(it.subject, RowSubject::Stale(_))) {
            let printed = printed_row(&table, &row.subject)?.cells.get(1)?.items.join(", ");
            let fit = fit(&row.cells[index], &printed, question.zip(heading))?;
            same += usize::from(fit == Fit::Same);
        }
        Some(same)
    }
}

fn printed_row<'t>(table: &'t Table, subject: &RowSubject) -> Option<&'t PrintedRow> {
    match subject {
        RowSubject::Entry(key) => table.rows.iter().find(|row| row.name == *key),
        RowSubject::Total => table.total.as_ref(),
        RowSubject::Stale(_) => None,
    }
}

fn fit(
    cell: &TranscribedCell,
    printed: &str,
    figure: Option<(&Question, &ColumnHeading)>,
) -> Option<Fit> {
    let typed = cell.text.as_str();
    let items = |text: &str| {
        let text = text.trim_end_matches('.').to_lowercase().replace('\n', " ");
        let mut items = Vec::from_iter(text.split(',').map(|item| item.trim().to_owned()));
        items.sort_unstable();
        items
    };
    if typed.chars().all(|c| "-–—".contains(c)) {
        return Some(Fit::Adds);
    }
    if items(typed) == items(printed) || (printed == "none" && typed == "0") {
        return Some(Fit::Same);
    }
    if typed.eq_ignore_ascii_case("n/a") && matches!(printed, "" | "none") {
        return Some(Fit::Adds);
    }
    let (question, heading) = figure.filter(|_| BARE_FIGURE.is_match(typed))?;
    let read = |text| cell_value::read(text, question.dimension(), heading);
    let own = read(typed).filter(|it| it.scope.is_none() && it.typed.from.is_none())?.typed;
    let right = read(printed)?.typed;
    if own.precision != Precision::Exact {
        None
    } else if cell.is_wrong {
        Some(Fit::Corrects)
    } else {
        (right.from.is_none() && is_same_amount(own.value, right.value)).then_some(Fit::Same)
    }
}

/// Authors write GB for GiB, so sizes may be apart by as much as a PB and a PiB are.
fn is_same_amount(one: Value, other: Value) -> bool {
    let (least, most) = (one.size().min(other.size()), one.size().max(other.size()));
    let is_size = matches!(one, Value::Memory(_) | Value::Storage(_));
    least == most || (is_size && most - least <= least / 7)
}

/// The keys of the columns that a heading suggests, each with the figure that it would give. A
/// component has only some of them.
fn candidates(column: &TranscribedColumn) -> Vec<(String, Option<&Question>)> {
    let heading = column.heading.as_ref();
    let is_understood = heading.is_some_and(|it| it.unknown_words.is_empty());
    let questions = column.questions.iter().filter(|_| is_understood || column.is_checked);
    let usable = heading.and_then(|it| it.usable);
    let of_figures = questions
        .flat_map(|it| figure_keys(it, usable).into_iter().map(move |key| (key, Some(it))));
    let of_text: &[&str] = match heading.filter(|_| is_understood).map(|it| it.topic) {
        Some(Topic::Hosts | Topic::Figure(Quantity::Nodes)) => &["hosts"],
        Some(Topic::Path) => &["path"],
        Some(Topic::Variable) => &["variable"],
        Some(Topic::Backup) => &["backed_up"],
        Some(Topic::Default) => &["default"],
        Some(Topic::Name) => &["kind"],
        Some(Topic::CpuModel | Topic::Figure(Quantity::Cpus)) => &["cpu"],
        Some(Topic::GpuModel | Topic::Figure(Quantity::Gpus)) => &["gpus"],
        Some(Topic::Names(EntryKind::Partition)) => &["partitions"],
        Some(Topic::Names(EntryKind::Qos)) => &["allowed_qos", "qos"],
        Some(Topic::Names(EntryKind::NodeType)) => &["node_types", "nodes"],
        Some(Topic::Notes) | None => &["description", "access", "billing"],
        Some(_) => &[],
    };
    of_figures.chain(of_text.iter().map(|key| ((*key).to_owned(), None))).collect()
}

fn figure_keys(question: &Question, usable: Option<bool>) -> Vec<String> {
    use Quantity::*;
    let keys: &[&str] = match question {
        Question::Limit(key) => return vec![key.to_string()],
        Question::Storage(key) => &[key.name()],
        Question::Total(Nodes) => &["node_count", "count"],
        Question::Total(Sockets) => &["totals.sockets"],
        Question::Total(Cores) => &["totals.cores"],
        Question::Total(Cpus) => &["totals.cpus", "totals.cores"],
        Question::Total(Threads) => &["totals.threads"],
        Question::Total(Gpus) => &["totals.gpus"],
        Question::Total(Memory) => &["totals.memory"],
        Question::Total(PeakFlops) => &["totals.peak_flops"],
        Question::Each(Sockets) => &["sockets"],
        Question::Each(Cores) => &["cores_per_node"],
        Question::Each(Cpus) => &["cpus_per_node", "cores_per_node", "sockets"],
        Question::Each(Threads) => &["threads_per_node"],
        Question::Each(NumaDomains) => &["numa_domains"],
        Question::Each(Gpus) => &["gpus_per_node"],
        Question::Each(Memory) if usable == Some(true) => &["usable_memory", "memory_per_node"],
        Question::Each(Memory) => &["memory_per_node", "memory", "usable_memory"],
        Question::Each(PeakFlops) => &["peak_flops"],
        Question::Each(Clock) => &["clock"],
        Question::Each(TurboClock) => &["turbo_clock"],
        Question::Each(Power) => &["power"],
        Question::CoresPerSocket => &["cores_per_socket", "cores"],
        Question::ThreadsPerCore => &["threads_per_core"],
        _ => &[],
    };
    keys.iter().map(|key| (*key).to_owned()).collect()
}

fn one_line(column: &TranscribedColumn) -> String {
    column.title.replace('\n', " ")
}

/// The author's heading, less a unit, since each printed cell has its own. `None` if the unit
/// cannot be told from the rest.
fn title(column: &TranscribedColumn) -> Option<String> {
    let title = one_line(column);
    let has_unit = column.heading.as_ref().is_some_and(|it| it.unit.is_some());
    if !has_unit && !title.to_lowercase().contains(":mm") {
        return Some(title);
    }
    Some(BRACKETED.replace(&title, "").into_owned()).filter(|shorter| *shorter != title)
}
