//! Compares a table with one spec, on the supposition that its rows are entries of one kind.

use rustc_hash::FxHashMap;

use super::answer::{Subject, of_totals};
use super::cell::{self, Difference, Outcome};
use super::claim::{self, Figure};
use super::grid::{Cell, Grid};
use super::heading::{Bound, Heading, Kind, Topic};
use super::question::{Question, questions};
use super::subject::{Names, bare_name, is_total};
use super::{STALE_TABLE_ROW, TABLE_MISMATCH};
use crate::diagnostic::Diagnostic;
use crate::hostlist::HostList;
use crate::spec::{Spec, State};
use crate::suggest;

/// Words with which a row itself says that its entry is not in service.
const NOT_IN_SERVICE: [&str; 10] = [
    "retired",
    "removed",
    "decommissioned",
    "deprecated",
    "disabled",
    "no longer",
    "discontinued",
    "planned",
    "coming",
    "closed",
];

#[derive(Default)]
pub struct Reading {
    pub diagnostics: Vec<Diagnostic>,
    /// Rows that name an entry.
    pub found: usize,
    pub agreeing: usize,
    pub differing: usize,
    /// The heading of the names says what they are.
    pub explicit: bool,
}

struct Row<'a> {
    cells: &'a [Cell],
    subject: Subject<'a>,
    /// Other rows have the same name, so this one may be about a part of the entry.
    shared: bool,
}

struct Reader<'a> {
    grid: &'a Grid,
    spec: &'a Spec,
    names: Names<'a>,
    rows: Vec<Row<'a>>,
    /// Rows that name nothing in the spec, each with its name.
    strangers: Vec<(&'a [Cell], &'a Cell)>,
    total: Option<&'a [Cell]>,
    reading: Reading,
}

/// `others` are the site's specs, which a row may name. `None` if the rows are not of this kind.
pub fn read(grid: &Grid, kind: Kind, spec: &Spec, others: &[Spec]) -> Option<Reading> {
    let explicit = grid.column(Topic::Names(kind));
    // A column of variables or paths names file systems as well as any.
    let first = (matches!(grid.topic(0), None | Some(Topic::Name))
        || (kind == Kind::FileSystem
            && matches!(grid.topic(0), Some(Topic::Path | Topic::Variable))))
    .then_some(0);
    let key = explicit.or(grid.column(Topic::Name).filter(|&column| column < 2)).or(first)?;
    // Names further right are a property of what stands first, as the node types of a partition are.
    let is_label = |column: usize| match grid.topic(column) {
        Some(Topic::Cluster) => true,
        Some(Topic::Names(Kind::Partition)) => kind == Kind::Qos,
        _ => false,
    };
    let follows_other = !(0..key).all(is_label);
    if follows_other
        && (explicit.is_none()
            || (0..key)
                .any(|column| matches!(grid.topic(column), Some(Topic::Names(_) | Topic::Name))))
    {
        return None;
    }
    let reading = Reading { explicit: explicit.is_some() && !follows_other, ..Reading::default() };
    let mut reader = Reader {
        grid,
        spec,
        names: Names::new(&spec.cluster, kind),
        rows: Vec::new(),
        strangers: Vec::new(),
        total: None,
        reading,
    };
    reader.find_rows(key, others);
    let is_likely = reader.reading.explicit
        || (!reader.rows.is_empty() && reader.rows.len() >= reader.strangers.len());
    if !is_likely {
        return None;
    }
    // After something else, such as a program's name, a partition's figures are that thing's.
    let is_example = grid.is_example || follows_other;
    let mut asked = false;
    for column in (0..grid.headings.len()).filter(|&column| column != key) {
        for (half, heading) in grid.headings[column].iter().enumerate() {
            asked |= reader.column(column, half, heading, is_example);
        }
    }
    reader.stale_rows(key, asked);
    // Names such as `small` and `gpu` occur in all sorts of tables, so they alone prove little.
    let Reading { explicit, agreeing, differing, .. } = reader.reading;
    let is_borne_out = match grid.topic(key) {
        Some(_) => agreeing > 0 || reader.strangers.is_empty(),
        None => agreeing > 0 && agreeing >= differing,
    };
    (explicit || is_borne_out).then_some(reader.reading)
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
        .any(|other| other.eq_ignore_ascii_case(word))
}

fn is_named(spec: &Spec, text: &str) -> bool {
    let names = [&spec.id, &spec.cluster.name]
        .into_iter()
        .chain(&spec.cluster.aliases)
        .chain(spec.cluster.systems.keys());
    names.into_iter().any(|name| text.eq_ignore_ascii_case(name) || has_word(text, name))
}

impl<'a> Reader<'a> {
    fn find_rows(&mut self, key: usize, others: &[Spec]) {
        let (grid, spec, kind) = (self.grid, self.spec, self.names.kind);
        let paired = match kind {
            Kind::Partition => Some(Kind::Qos),
            Kind::Qos => Some(Kind::Partition),
            _ => None,
        };
        let paired = paired.and_then(|kind| {
            Some((grid.column(Topic::Names(kind))?, Names::new(&spec.cluster, kind)))
        });
        let mut above: Option<&Vec<Cell>> = None;
        let mut cluster_above = "";
        for cells in &grid.rows {
            // An empty cell repeats the one above, as a merged cell would.
            let name = if cells[key].text.is_empty() && !cells[key].struck {
                &above.unwrap_or(cells)[key]
            } else {
                &above.insert(cells)[key]
            };
            if let Some(cell) = grid
                .column(Topic::Cluster)
                .map(|column| &cells[column])
                .filter(|cell| !cell.text.is_empty())
            {
                cluster_above = &cell.text;
            }
            let found = self.names.find(&name.text);
            let in_slurm_cluster = spec
                .cluster
                .partitions
                .values()
                .any(|p| p.cluster.as_deref() == Some(cluster_above));
            let remark = name.text.split_once('(').map_or("", |(_, remark)| remark);
            let elsewhere = !(cluster_above.is_empty()
                || is_named(spec, cluster_above)
                || in_slurm_cluster)
                || (!is_named(spec, remark) && others.iter().any(|other| is_named(other, remark)));
            let other = paired
                .as_ref()
                .map(|(column, names)| (&cells[*column].text, names.find(&cells[*column].text)));
            // A row for a QoS that is not known has limits that are not known.
            let is_unknown_qos = kind == Kind::Partition
                && other.is_some_and(|(text, found)| {
                    found.is_none()
                        && text.contains(char::is_alphabetic)
                        && !text.contains([',', '/', ' '])
                        && !spec.cluster.is_complete(crate::spec::List::Qos)
                });
            match found {
                _ if elsewhere || name.text.is_empty() || is_unknown_qos => {}
                Some(key) => {
                    let subject =
                        Subject::new(&spec.cluster, kind, key, other.and_then(|(_, found)| found));
                    self.rows.push(Row { cells, subject, shared: false });
                }
                None if is_total(&name.text) => self.total = Some(cells),
                None if cells[key].text.is_empty()
                    || cells.iter().filter(|cell| !cell.text.is_empty()).count() < 2 => {}
                None => self.strangers.push((cells, name)),
            }
        }
        let pair = |row: &Row<'a>| {
            (
                row.subject.key,
                row.subject.qos.map(|(key, _)| key),
                row.subject.partition.map(|(key, _)| key),
            )
        };
        let mut counts: FxHashMap<_, usize> = FxHashMap::default();
        self.rows.iter().for_each(|row| *counts.entry(pair(row)).or_default() += 1);
        self.rows.iter_mut().for_each(|row| row.shared = counts[&pair(row)] > 1);
        self.reading.found = self.rows.len();
    }

    /// The questions that a heading may ask, less those that another column plainly asks.
    fn open_questions(&self, column: usize, heading: &Heading) -> Vec<Question> {
        let kind = self.names.kind;
        let mut open = questions(kind, heading);
        if heading.scope.is_none() && self.grid.column(Topic::Sockets).is_none() {
            open.retain(|question| *question != Question::CoresPerSocket);
        }
        let elsewhere = self
            .grid
            .headings
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != column)
            .flat_map(|(_, headings)| headings);
        let plainer = |other: &&Heading| {
            other.bound.is_some() && heading.bound.is_none()
                || other.scope.is_some() && heading.scope.is_none()
        };
        let taken: Vec<Question> = elsewhere
            .filter(plainer)
            .filter_map(|other| questions(kind, other).into_iter().next())
            .collect();
        if open.iter().any(|question| !taken.contains(question)) {
            open.retain(|question| !taken.contains(question));
        }
        if taken.contains(&Question::Limit("max_nodes".into()))
            && heading.bound.is_none()
            && heading.scope.is_none()
            && open.contains(&Question::Total(Topic::Nodes))
        {
            open.retain(|question| !matches!(question, Question::Limit(_)));
        }
        open
    }

    /// Judges a column. Says whether its heading asks anything of such entries.
    fn column(&mut self, column: usize, half: usize, heading: &Heading, is_example: bool) -> bool {
        let open = self.open_questions(column, heading);
        let is_limit = heading.bound.is_some() || matches!(open.first(), Some(Question::Text(_)));
        let Some(first) = open.first().filter(|_| is_limit || !is_example) else { return false };
        let text_of = |cells: &'a [Cell]| match self.grid.headings[column].len() {
            1 => Some(cells[column].text.as_str()),
            _ => claim::halves(&cells[column].text).map(|halves| halves[half]),
        };
        let rows = self.rows.iter().filter(|row| !row.shared);
        // A cell that says "per node" or "at least" asks a question of its own.
        let mut groups: Vec<(Heading, Vec<(&Row, &str)>)> = Vec::new();
        for (row, text) in rows.filter_map(|row| Some((row, text_of(row.cells)?))) {
            let own = cell::claim(text, first, heading);
            let bound = own.as_ref().and_then(|claim| claim.bound).or(heading.bound);
            let own = Heading {
                bound,
                scope: own.and_then(|claim| claim.scope).or(heading.scope),
                ..heading.clone()
            };
            match groups.iter_mut().find(|(other, _)| *other == own) {
                Some((_, cells)) => cells.push((row, text)),
                None => groups.push((own, vec![(row, text)])),
            }
        }
        let mut reading = Reading::default();
        for (own, cells) in &groups {
            let open = if own == heading { open.clone() } else { questions(self.names.kind, own) };
            let Some((question, outcomes)) = likeliest(&open, own, cells) else { continue };
            for ((row, text), outcome) in cells.iter().zip(outcomes) {
                let subject = format!("{} `{}`", self.names.kind.noun(), row.subject.key);
                reading.count(outcome, &row.cells[column], text, &subject, self.spec);
            }
            if let (Question::Total(topic), Some(total), true) =
                (question, self.total, own == heading)
            {
                let outcome = self.sum(column, question, *topic, heading, &total[column].text);
                reading.count(outcome, &total[column], &total[column].text, "all rows", self.spec);
            }
        }
        self.reading.agreeing += reading.agreeing;
        self.reading.differing += reading.differing;
        self.reading.diagnostics.extend(reading.diagnostics);
        true
    }

    /// Judges the cell of a total row: by the spec, with shared nodes once, or by the rows above.
    fn sum(
        &self,
        column: usize,
        question: &Question,
        topic: Topic,
        heading: &Heading,
        text: &str,
    ) -> Outcome {
        let cluster = &self.spec.cluster;
        let read = |text: &str| {
            cell::claim(text, question, heading)
                .filter(|claim| claim.from.is_none())
                .map(|claim| claim.figure)
        };
        let Some(typed) = read(text) else { return Outcome::Unread };
        let like = |size: u64| match typed {
            Figure::Memory(_) => Figure::Memory(crate::units::Memory::from_bytes(size).rounded()),
            _ => Figure::Count(size),
        };
        let add = |mut sizes: Box<dyn Iterator<Item = Option<u64>> + '_>| {
            sizes.try_fold(0u64, |sum, size| sum.checked_add(size?)).map(like)
        };
        let parts = self
            .grid
            .rows
            .iter()
            .filter(|cells| !self.total.is_some_and(|total| std::ptr::eq(total, &cells[..])));
        let of_cells = add(Box::new(
            parts
                .map(|cells| &cells[column].text)
                .filter(|text| text.contains(char::is_alphanumeric))
                .map(|text| Some(read(text)?.size())),
        ));
        let of_spec = add(Box::new(
            self.rows
                .iter()
                .map(|row| Some(row.subject.answer(question, None).stated.first()?.0.size())),
        ))
        .filter(|_| self.strangers.is_empty());
        let distinct = || {
            let hosts: Vec<HostList> =
                self.rows.iter().map(|row| cell::hosts(&row.subject)).collect::<Option<_>>()?;
            (topic == Topic::Nodes).then(|| Figure::Count(HostList::union_of(&hosts).len()))
        };
        let whole = of_totals(&cluster.totals(), topic);
        if whole
            .iter()
            .copied()
            .chain(of_cells)
            .chain(of_spec)
            .chain(distinct())
            .any(|actual| typed.agrees_with(actual))
        {
            return Outcome::Agrees;
        }
        // Partitions may share nodes in ways that the spec does not show.
        let may_overlap = |sum: Figure| {
            self.names.kind == Kind::Partition
                && typed.size() < sum.size()
                && whole.is_empty()
                && distinct().is_none()
        };
        let fact = match (distinct().or(of_spec), of_cells) {
            (Some(sum), _) | (None, Some(sum)) if may_overlap(sum) => return Outcome::Unknown,
            (Some(sum), _)
                if self.names.kind == Kind::Partition
                    && whole.first().is_some_and(|all| all.size() < sum.size()) =>
            {
                format!("the cluster has {}", whole[0])
            }
            (Some(sum), _) if self.strangers.is_empty() => format!("the spec has {sum}"),
            (_, Some(sum)) => format!("the rows add up to {sum}"),
            _ => return Outcome::Unknown,
        };
        Outcome::Differs(Difference {
            noun: question.noun(),
            fact,
            key: self.names.kind.key().to_owned(),
            impossible: false,
        })
    }

    /// Reports rows for entries that the spec lacks or has retired.
    fn stale_rows(&mut self, key: usize, asked: bool) {
        let (spec, kind) = (self.spec, self.names.kind);
        let is_formal = matches!(kind, Kind::Partition | Kind::Qos) && self.reading.explicit;
        let is_sure = if is_formal {
            asked || !self.rows.is_empty()
        } else {
            self.reading.agreeing > 0 && self.rows.len() >= self.strangers.len()
        };
        let in_service = |cells: &[Cell]| {
            let says = |cell: &Cell| {
                NOT_IN_SERVICE.iter().any(|words| cell.text.to_lowercase().contains(words))
            };
            is_sure && !cells.iter().any(says)
        };
        let mut stale = Vec::new();
        for (_, name) in self.strangers.iter().filter(|(cells, name)| {
            in_service(cells) && self.names.denies(&spec.cluster, &name.text)
        }) {
            let typed = bare_name(&name.text);
            let message = format!(
                "this table lists {} `{typed}`, which {} does not have",
                kind.noun(),
                spec.cluster.name
            );
            let help = match suggest::closest(&typed, self.names.keys.iter().copied()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("remove the row, or add the {} to the spec", kind.noun()),
            };
            stale.push(
                Diagnostic::new(&STALE_TABLE_ROW, name.span.clone(), message)
                    .help(help)
                    .related(spec.places.get(kind.key()), "those that it has"),
            );
        }
        for row in self.rows.iter().filter(|row| kind == Kind::Partition && in_service(row.cells)) {
            if row.subject.partition.is_some_and(|(_, partition)| partition.state == State::Retired)
            {
                let message =
                    format!("this table lists partition `{}`, which is retired", row.subject.key);
                let place = spec.places.get(&format!("{}.state", row.subject.place()));
                stale.push(
                    Diagnostic::new(&STALE_TABLE_ROW, row.cells[key].span.clone(), message)
                        .help("remove the row, or say in it that it is retired")
                        .related(place, "its state"),
                );
            }
        }
        self.reading.diagnostics.extend(stale);
    }
}

/// Whether a bare heading often means this, and not just now and then.
fn is_rival(question: &Question) -> bool {
    match question {
        Question::Limit(key) => {
            !key.contains("_per_") || key.starts_with("default") || key.contains("_jobs_")
        }
        Question::Total(topic) => *topic == Topic::Nodes,
        _ => true,
    }
}

/// The question that most cells answer rightly, with each cell's outcome. Where none does, a
/// heading that may mean something which the spec lacks proves nothing.
fn likeliest<'q>(
    open: &'q [Question],
    heading: &Heading,
    cells: &[(&Row, &str)],
) -> Option<(&'q Question, Vec<Outcome>)> {
    let judge = |question| {
        cells
            .iter()
            .map(|(row, text)| cell::judge(&row.subject, question, heading, text))
            .collect::<Vec<_>>()
    };
    let mut all: Vec<(&Question, Vec<Outcome>)> =
        open.iter().map(|question| (question, judge(question))).collect();
    let count = |outcomes: &[Outcome], wanted: Outcome| {
        outcomes.iter().filter(|outcome| **outcome == wanted).count()
    };
    let fewest_unread = all.iter().map(|(_, outcomes)| count(outcomes, Outcome::Unread)).min()?;
    all.retain(|(_, outcomes)| count(outcomes, Outcome::Unread) == fewest_unread);
    let best = (0..all.len())
        .min_by_key(|&index| std::cmp::Reverse(count(&all[index].1, Outcome::Agrees)))?;
    let is_vague =
        heading.bound.is_none_or(|bound| bound == Bound::Default) && heading.scope.is_none();
    let may_be_other = is_vague
        && all.iter().any(|(question, outcomes)| {
            is_rival(question) && count(outcomes, Outcome::Unknown) + fewest_unread == cells.len()
        });
    let (question, mut outcomes) = all.swap_remove(best);
    let (right, read) = (
        count(&outcomes, Outcome::Agrees),
        cells.len() - fewest_unread - count(&outcomes, Outcome::Unknown),
    );
    if is_vague
        && !matches!(question, Question::Text(_))
        && (right == 0 && may_be_other || read > 2 && right * 3 < read)
    {
        let is_doubtful = |outcome: &&mut Outcome| !matches!(outcome, Outcome::Differs(difference) if difference.impossible && open.len() < 3);
        outcomes.iter_mut().filter(is_doubtful).for_each(|outcome| *outcome = Outcome::Unknown);
    }
    Some((question, outcomes))
}

impl Reading {
    fn count(&mut self, outcome: Outcome, cell: &Cell, text: &str, subject: &str, spec: &Spec) {
        match outcome {
            Outcome::Agrees => self.agreeing += 1,
            Outcome::Differs(Difference { noun, fact, key, .. }) => {
                self.differing += 1;
                let message = format!(
                    "this table gives `{}` as the {noun} of {subject}, but {fact}",
                    text.replace('\n', " ")
                );
                let help = "correct the one that is wrong; a component or a `{{ cluster.… }}` value prints the spec's figure";
                let diagnostic =
                    Diagnostic::new(&TABLE_MISMATCH, cell.span.clone(), message).help(help);
                self.diagnostics.push(diagnostic.related(spec.places.get(&key), "the spec"));
            }
            Outcome::Unknown | Outcome::Unread => {}
        }
    }
}
