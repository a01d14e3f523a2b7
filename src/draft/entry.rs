//! An entry of a draft: the facts that pages give of it, each with its place.

use std::fmt;

use base::hostlist::HostList;
use base::source::Span;
use spec::EntryKind;

use super::field::Field;

use crate::check::figures::claim::{Claim, Measure, Quantity};
use crate::check::figures::judge::questions;
use crate::check::figures::value::{Precision, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldValue {
    Figure(Value),
    /// A limit that counts physical cores, where the spec counts Slurm's CPUs.
    Cores(u64),
    Text(String),
    Names(Vec<String>),
    Hosts(HostList),
    Flag(bool),
}

impl FieldValue {
    /// A figure as the value of a field.
    pub fn of(field: &Field, measure: &Measure, value: Value) -> Self {
        match (field, measure.quantity, value) {
            (Field::Limit(_), Quantity::Cores, Value::Count(cores)) => Self::Cores(cores),
            _ => Self::Figure(value),
        }
    }

    pub fn count(count: u64) -> Self {
        Self::Figure(Value::Count(count))
    }

    pub fn figure(&self) -> Option<Value> {
        match self {
            Self::Figure(value) => Some(*value),
            Self::Cores(cores) => Some(Value::Count(*cores)),
            _ => None,
        }
    }

    /// Whether two figures differ by more than rounding. Texts are worded too freely to tell.
    pub fn contradicts(&self, other: &Self) -> bool {
        let (Some(one), Some(other)) = (self.figure(), other.figure()) else { return false };
        let fits = |one: Value, other: Value| {
            one.agrees_with(other) || one.with_other_prefix().is_some_and(|it| it == other)
        };
        !fits(one, other) && !fits(other, one)
    }
}

impl fmt::Display for FieldValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Figure(value) => value.fmt(f),
            Self::Cores(cores) => write!(f, "{cores} cores"),
            Self::Text(text) => f.write_str(text),
            Self::Names(names) => f.write_str(&names.join(", ")),
            Self::Hosts(hosts) => hosts.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub field: Field,
    pub value: FieldValue,
    pub span: Span,
    /// How the value follows from what the page says, unless it says just that.
    pub remark: Option<String>,
    /// The other values that tables give.
    pub rivals: Vec<(FieldValue, Span)>,
    /// Whether it is a limit from a sentence or a listing, which anything that disagrees outweighs.
    pub is_incidental: bool,
    /// Why it is written only as a comment.
    pub doubt: Option<String>,
}

impl Fact {
    pub fn new(field: Field, value: FieldValue, span: Span) -> Self {
        Self {
            field,
            value,
            span,
            remark: None,
            rivals: Vec::new(),
            is_incidental: false,
            doubt: None,
        }
    }

    /// What a sentence says of an entry, if it gives one exact figure.
    pub fn of_claim(kind: EntryKind, claim: &Claim) -> Option<Self> {
        let Claim { measure, value, .. } = claim;
        // A size is read as memory or as disk space, whichever the measure asks for.
        let figure = value.as_answer_in(questions(kind, measure).first()?.dimension())?.value;
        let field = Field::of(kind, measure, figure)?;
        // The reader of sentences takes every size of a disk or of a GPU's memory to be approximate.
        let is_exact = value.precision == Precision::Exact
            || matches!(field, Field::GpuMemory | Field::DiskSize);
        let is_sure =
            is_exact && value.from.is_none() && claim.nodes == 1 && field.is_plausible(figure);
        let value = FieldValue::of(&field, measure, figure);
        is_sure.then(|| Self::new(field, value, claim.span.clone()))
    }

    pub fn with_remark(self, remark: impl Into<String>) -> Self {
        Self { remark: Some(remark.into()), ..self }
    }
}

#[derive(Clone, Debug)]
pub struct DraftEntry {
    pub kind: EntryKind,
    /// Empty for "the compute nodes", until it is known which types those are.
    pub key: String,
    /// Where a page names it.
    pub span: Span,
    /// At most one for each field.
    pub facts: Vec<Fact>,
}

impl DraftEntry {
    pub fn new(kind: EntryKind, key: impl Into<String>, span: &Span) -> Self {
        Self { kind, key: key.into(), span: span.clone(), facts: Vec::new() }
    }

    pub fn get(&self, field: &Field) -> Option<&Fact> {
        self.facts.iter().find(|fact| fact.field == *field)
    }

    pub fn value(&self, field: &Field) -> Option<&FieldValue> {
        self.get(field).map(|fact| &fact.value)
    }

    /// A figure in its smallest unit.
    pub fn size(&self, field: &Field) -> Option<u64> {
        Some(self.value(field)?.figure()?.size())
    }

    pub fn text(&self, field: &Field) -> Option<&str> {
        if let FieldValue::Text(text) = self.value(field)? { Some(text) } else { None }
    }

    pub fn names(&self, field: &Field) -> Option<&[String]> {
        if let FieldValue::Names(names) = self.value(field)? { Some(names) } else { None }
    }

    pub fn hosts(&self) -> Option<&HostList> {
        if let FieldValue::Hosts(hosts) = self.value(&Field::Hosts)? { Some(hosts) } else { None }
    }

    /// Gives it the key for a name, and the name itself if that has several words.
    pub fn set_name(&mut self, name: &str) {
        self.key = super::names::key(name);
        if name.contains(' ') {
            self.fill(Fact::new(Field::Name, FieldValue::Text(name.into()), self.span.clone()));
        }
    }

    /// Without the facts that have rivals.
    pub fn undisputed(&self) -> Self {
        let facts = self.facts.iter().filter(|fact| fact.rivals.is_empty());
        Self { facts: facts.cloned().collect(), ..self.clone() }
    }

    /// The cores of one node.
    pub fn cores(&self) -> Option<u64> {
        let product = || Some(self.size(&Field::Sockets)? * self.size(&Field::CoresPerSocket)?);
        product().or(self.size(&Field::CoresPerNode))
    }

    /// How many nodes it has.
    pub fn node_count(&self) -> Option<u64> {
        self.size(&Field::Count).or(self.hosts().map(HostList::len))
    }

    pub fn has_gpus(&self) -> bool {
        self.facts.iter().any(|fact| fact.field.list() == Some("gpus"))
    }

    pub fn figures(&self) -> usize {
        self.facts.iter().filter(|fact| fact.value.figure().is_some()).count()
    }

    pub fn take(&mut self, field: &Field) -> Option<Fact> {
        let at = self.facts.iter().position(|fact| fact.field == *field)?;
        Some(self.facts.remove(at))
    }

    /// Adds a fact, unless the entry has one for that field.
    pub fn fill(&mut self, fact: Fact) {
        if self.get(&fact.field).is_none() {
            self.facts.push(fact);
        }
    }

    /// The same, but a figure that contradicts the entry's own is kept as a rival of that.
    pub fn add(&mut self, fact: Fact) {
        match self.facts.iter_mut().find(|own| own.field == fact.field) {
            None => self.facts.push(fact),
            Some(own) if own.value.contradicts(&fact.value) => {
                // An included table stands in several pages.
                if !own
                    .rivals
                    .iter()
                    .any(|(_, at)| at.as_written().contains(&fact.span.as_written()))
                {
                    own.rivals.push((fact.value, fact.span));
                }
            }
            Some(_) => {}
        }
    }
}
