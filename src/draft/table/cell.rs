//! The facts that one cell states of its row's entry.

use std::sync::LazyLock;

use base::units::Frequency;
use regex::Regex;
use spec::{EntryKind, Scope};

use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::models::{self, Device};
use crate::check::figures::tables::cell_parts::{self, CellPart};
use crate::check::figures::tables::cell_value::{read_under, yes_or_no};
use crate::check::figures::tables::grid::GridCell;
use crate::check::figures::tables::heading::{ColumnHeading, Topic};
use crate::check::figures::value::{Precision, Value};
use crate::draft::entry::{Fact, FieldValue};
use crate::draft::field::Field;
use crate::draft::names;

/// A fact, and the words for the nodes that it holds for if its cell has several values.
pub struct CellFact {
    pub fact: Fact,
    pub variant: Option<String>,
}

/// `2 × 64 cores @ 2.0 GHz`, below a heading for cores.
static SOCKETS_AND_CORES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([1-8]) ?[x×] ?(\d+)\b(?:.*@ ?(\d\.\d+ ?GHz))?").expect("it is valid")
});
/// `2x28`, which has the form of a model such as `7H12`.
static IS_PRODUCT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\dx\d+$").expect("it is valid"));
/// A further line of a cell, which is about a node's GPUs: `4 × GPUs`, or `4 × 80 GB` of memory.
static TIMES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\d{1,2})(?: ?[x×] ?| )(.+)").expect("it is valid"));

pub fn facts(kind: EntryKind, cell: &GridCell, headings: &[ColumnHeading]) -> Vec<CellFact> {
    let mut lines = cell.text.lines();
    let (text, of_gpus) = match (headings, lines.next(), lines.next(), lines.next()) {
        ([heading], Some(first), Some(second), None) if kind == EntryKind::NodeType => {
            match of_gpus(second, heading, cell) {
                facts if facts.is_empty() => (&*cell.text, facts),
                facts => (first, facts),
            }
        }
        // "Purged", and below that the age.
        ([heading], Some(first), Some(second), None)
            if heading.topic == Topic::Figure(Quantity::Purge)
                && !first.contains(char::is_numeric) =>
        {
            (second, Vec::new())
        }
        _ => (&*cell.text, Vec::new()),
    };
    let mut parts = cell_parts::split(text, headings);
    parts.retain(|part| part.heading.unknown_words.is_empty());
    settle_parts(&mut parts, text);
    let facts = parts.into_iter().flat_map(|part| {
        let facts = of_part(kind, &part, cell).into_iter();
        facts.map(move |fact| CellFact { fact, variant: part.variant.clone() })
    });
    facts.chain(of_gpus.into_iter().map(|fact| CellFact { fact, variant: None })).collect()
}

/// `2 × 56 cores`, `2 × EPYC 7713, 64 cores each`, or a bare `2 × 20`.
static CORES_OF_EACH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)^[1-8] ?[x×] ?\d+(?: cores|$)|cores (?:each|per (?:cpu|chip|socket|processor))",
    )
    .expect("it is valid")
});

/// Lets the rest of a cell tell what one of its figures is of.
fn settle_parts(parts: &mut Vec<CellPart>, text: &str) {
    let has = |parts: &[CellPart], topic| parts.iter().any(|it| it.heading.topic == topic);
    let (sockets, lower) = (Topic::Figure(Quantity::Sockets), text.to_lowercase());
    let is_processor = has(parts, Topic::CpuModel);
    if let Some(count) = names::sockets_in(text).filter(|_| is_processor && !has(parts, sockets)) {
        parts.push(CellPart::new(count, ColumnHeading::bare(sockets)));
    }
    // "Sockets / total cores": they are those of all sockets, and not of all nodes.
    if has(parts, sockets) && parts.len() > 1 {
        parts.iter_mut().for_each(|it| _ = it.heading.scope.take_if(|it| *it == Scope::Total));
    }
    // The name of one processor comes with the cores of one.
    let is_of_one = match has(parts, sockets) {
        true => {
            CORES_OF_EACH.is_match(text) || (is_processor && !text.starts_with(char::is_numeric))
        }
        false => is_processor,
    };
    if is_of_one && !lower.contains("node") && !lower.contains("total") {
        for part in parts.iter_mut().filter(|it| it.heading.topic == Topic::Figure(Quantity::Cores))
        {
            part.heading.scope = part.heading.scope.or(Some(Scope::Socket));
        }
    }
    if lower.contains("total") {
        parts.retain(|part| part.heading.topic != Topic::Figure(Quantity::GpuMemory));
    }
}

fn of_gpus(line: &str, heading: &ColumnHeading, cell: &GridCell) -> Vec<Fact> {
    let Some((_, [count, rest])) = TIMES.captures(line).map(|it| it.extract()) else {
        return Vec::new();
    };
    let fact = |field, value| Fact::new(field, FieldValue::Figure(value), cell.span_of(line));
    let count = count.parse().ok().map(|count| fact(Field::GpuCount, Value::Count(count)));
    match heading.topic {
        Topic::Figure(Quantity::Cores) if rest.starts_with("GPU") => Vec::from_iter(count),
        // Without the sign, the number is a part of the size.
        Topic::Figure(Quantity::Memory) if line.contains(['x', '×']) && !rest.contains("DDR") => {
            let size = read_under(rest, heading).map(|it| fact(Field::GpuMemory, it.typed.value));
            Vec::from_iter(size)
        }
        _ => Vec::new(),
    }
}

fn of_part(kind: EntryKind, part: &CellPart, cell: &GridCell) -> Vec<Fact> {
    use EntryKind::{FileSystem, NodeType, Partition, Qos};
    let text = part.text.as_str();
    let is_model = |device| models::numbers(text, device).len() == 1 && !IS_PRODUCT.is_match(text);
    let words = |text: &str| FieldValue::Text(text.to_owned());
    let found = match (part.heading.topic, kind) {
        (Topic::CpuModel | Topic::Figure(Quantity::Cpus), NodeType)
            if names::is_processor(text) =>
        {
            Some((Field::CpuModel, words(&names::model(text))))
        }
        (Topic::Figure(_), _) => return of_figure(kind, part, cell).unwrap_or_default(),
        (Topic::CpuModel, _) if kind != Qos && is_model(Device::Processor) => {
            Some((Field::CpuModel, words(&names::model(text))))
        }
        (Topic::GpuModel, NodeType | Partition) if is_model(Device::Gpu) => {
            Some((Field::GpuModel, words(&names::model(text))))
        }
        (topic @ (Topic::Hosts | Topic::Name | Topic::Names(NodeType)), NodeType)
        | (topic @ Topic::Hosts, Partition) => names::hosts(text, topic == Topic::Hosts)
            .map(|it| (Field::Hosts, FieldValue::Hosts(it))),
        // A remark, as in "GPU (two of them)", may say that it has only some of the nodes.
        (Topic::Names(NodeType), Partition) if !text.contains('(') => {
            let types = text.split([',', '\n']).map(|name| names::node_type(name.trim()));
            types.collect::<Option<_>>().map(|it| (Field::NodeTypes, FieldValue::Names(it)))
        }
        (Topic::Names(Partition), Qos | NodeType) => {
            let partitions = names::queues(text).filter(|it| !["all", "any"].contains(&&*it[0]));
            partitions.map(|it| (Field::Partitions, FieldValue::Names(it)))
        }
        (Topic::Default, Partition | Qos) if yes_or_no(text) == Some(true) => {
            Some((Field::Default, FieldValue::Flag(true)))
        }
        (Topic::Backup, FileSystem) => {
            yes_or_no(text).map(|it| (Field::BackedUp, FieldValue::Flag(it)))
        }
        (Topic::Path | Topic::Variable | Topic::Name | Topic::Names(FileSystem), FileSystem) => {
            let variable = names::variable(text).map(|it| (Field::Variable, words(it)));
            variable.or_else(|| names::path(text).map(|it| (Field::Path, words(it))))
        }
        _ => None,
    };
    Vec::from_iter(found.map(|(field, value)| Fact::new(field, value, cell.span_of(text))))
}

fn of_figure(kind: EntryKind, part: &CellPart, cell: &GridCell) -> Option<Vec<Fact>> {
    let asked = part.heading.measure()?;
    let read = read_under(&part.text, &part.heading)?;
    // "At least 64" below "Max nodes" is not what the column asks.
    let is_opposed = read.bound.zip(asked.bound).is_some_and(|(own, asked)| {
        (own == Bound::Min) != (asked == Bound::Min) || asked == Bound::Default
    });
    if read.typed.precision != Precision::Exact
        || is_opposed
        || part.heading.node_class == Some("login")
    {
        return None;
    }
    let span = cell.span_of(&part.text);
    let mut measure =
        Measure { scope: read.scope.or(asked.scope), bound: asked.bound.or(read.bound), ..asked };
    let fact = |measure: &Measure, value| {
        let field = Field::of(kind, measure, value)?;
        let value = FieldValue::of(&field, measure, value);
        Some(Fact::new(field, value, span.clone()))
    };
    let mut facts = Vec::new();
    if let Some(from) = read.typed.from {
        // Only a job's size or time is given as a range.
        if !matches!(kind, EntryKind::Partition | EntryKind::Qos)
            || measure.scope == Some(Scope::Node)
        {
            return None;
        }
        measure.scope = measure.scope.or(Some(Scope::Job));
        facts.extend(fact(&measure.with_bound(Bound::Min), from).filter(|_| from.size() > 1));
        measure.bound = Some(Bound::Max);
    }
    let whole = fact(&measure, read.typed.value)?;
    if let Some(found) = SOCKETS_AND_CORES.captures(&part.text)
        && whole.field == Field::CoresPerNode
    {
        let fact = |field, value| Fact::new(field, FieldValue::Figure(value), span.clone());
        let clock = found.get(3).and_then(|it| it.as_str().parse::<Frequency>().ok());
        facts.push(fact(Field::Sockets, Value::Count(found[1].parse().ok()?)));
        facts.push(fact(Field::CoresPerSocket, Value::Count(found[2].parse().ok()?)));
        facts.extend(clock.map(|clock| fact(Field::Clock, Value::Frequency(clock))));
    }
    facts.push(whole);
    Some(facts)
}
