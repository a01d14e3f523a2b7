//! A draft as the text of a `cluster.toml`.

use base::source::Span;
use spec::{EntryKind, List};
use toml_edit::Key;

use super::entry::{DraftEntry, Fact, FieldValue};
use super::field::Field;
use super::threads::CpuCount;
use crate::check::figures::value::Value;

const KINDS: [EntryKind; 5] = [
    EntryKind::Processor,
    EntryKind::NodeType,
    EntryKind::Partition,
    EntryKind::Qos,
    EntryKind::FileSystem,
];

/// What says which thing an entry is. Other facts follow in the order of their pages.
static FIRST: [Field; 8] = [
    Field::Name,
    Field::Role,
    Field::CpuModel,
    Field::GpuModel,
    Field::Hosts,
    Field::NodeTypes,
    Field::Count,
    Field::Processor,
];

#[derive(Default)]
pub struct Draft {
    pub name: String,
    pub entries: Vec<DraftEntry>,
    /// The lists that may lack entries, each with the reason.
    pub partial: Vec<(List, String)>,
    /// What pages give as the CPUs of a node, which may show that a core has two threads.
    pub cpu_counts: Vec<CpuCount>,
}

/// What a line of a draft's text holds, by indices into its entries and their facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DraftLine {
    Other,
    Entry(usize),
    Fact(usize, usize),
}

#[derive(Default)]
pub struct DraftText {
    pub text: String,
    lines: Vec<DraftLine>,
}

impl DraftText {
    /// What stands at a place in the text.
    pub fn at(&self, span: &Span) -> DraftLine {
        self.lines.get(span.line() - 1).copied().unwrap_or(DraftLine::Other)
    }

    /// Adds one line, whatever characters a page's name or text has.
    fn push(&mut self, holds: DraftLine, line: &str) {
        self.text.extend(line.chars().map(|c| if c.is_control() { ' ' } else { c }));
        self.text.push('\n');
        self.lines.push(holds);
    }

    fn push_other(&mut self, line: &str) {
        self.push(DraftLine::Other, line);
    }
}

/// `docs/jobs.md:12`
pub fn place(span: &Span) -> String {
    let span = span.as_written();
    format!("{}:{}", span.path(), span.line())
}

impl Draft {
    pub fn mark_partial(&mut self, list: List, reason: impl Into<String>) {
        if self.partial.iter().all(|(own, _)| *own != list) {
            self.partial.push((list, reason.into()));
        }
    }

    pub fn facts(&self) -> impl Iterator<Item = (&DraftEntry, &Fact)> {
        self.entries.iter().flat_map(|entry| entry.facts.iter().map(move |fact| (entry, fact)))
    }

    pub fn to_text(&self) -> DraftText {
        let mut out = DraftText::default();
        out.push_other(
            "# Drafted by `clusterdoc import pages`. Each comment says where a figure stands.",
        );
        out.push_other("# A figure that is wrong in its page is wrong here, so read this file before you rely on it.");
        out.push_other(&format!("format = {}", base::toml_file::FORMAT));
        out.push_other(&format!("name = {}", quoted(&self.name)));
        if !self.partial.is_empty() {
            out.push_other(
                "# Take a list out once it is complete. Then a name that it lacks is reported.",
            );
            out.push_other("partial = [");
            for (list, reason) in &self.partial {
                out.push_other(&format!("  \"{list}\", # {reason}"));
            }
            out.push_other("]");
        }
        for kind in KINDS {
            let entries = self.entries.iter().enumerate();
            for (at, entry) in entries.filter(|(_, entry)| entry.kind == kind) {
                write_entry(&mut out, at, entry);
            }
        }
        out
    }
}

fn write_entry(out: &mut DraftText, at: usize, entry: &DraftEntry) {
    let table = format!("{}.{}", entry.kind.table(), Key::new(&entry.key));
    out.push_other("");
    out.push(DraftLine::Entry(at), &format!("[{table}] # {}", place(&entry.span)));
    let mut in_order = Vec::from_iter(entry.facts.iter().enumerate());
    in_order.sort_by_key(|(_, fact)| {
        FIRST.iter().position(|it| *it == fact.field).unwrap_or(FIRST.len())
    });
    for list in [None, Some("gpus"), Some("disks")] {
        let facts = in_order.iter().copied().filter(|(_, fact)| fact.field.list() == list);
        if let Some(list) = list
            && let Some((first, _)) = facts.clone().find(|(_, fact)| fact.doubt.is_none())
        {
            out.push_other("");
            out.push(DraftLine::Fact(at, first), &format!("[[{table}.{list}]]"));
        }
        for (index, fact) in facts {
            out.push(DraftLine::Fact(at, index), &line(entry.kind, fact));
        }
    }
}

fn line(kind: EntryKind, fact: &Fact) -> String {
    let mut comment = vec![place(&fact.span)];
    comment.extend(fact.remark.clone());
    comment.extend(fact.rivals.iter().map(|(value, at)| format!("but {value} in {}", place(at))));
    comment.extend(fact.doubt.iter().map(|doubt| format!("left out, since {doubt}")));
    let start = if fact.doubt.is_some() { "# " } else { "" };
    format!("{start}{} = {} # {}", fact.field.key_in(kind), toml(&fact.value), comment.join("; "))
}

fn toml(value: &FieldValue) -> String {
    match value {
        FieldValue::Figure(Value::Count(count)) | FieldValue::Cores(count) => count.to_string(),
        FieldValue::Flag(flag) => flag.to_string(),
        FieldValue::Names(names) => {
            format!("[{}]", Vec::from_iter(names.iter().map(|name| quoted(name))).join(", "))
        }
        other => quoted(&other.to_string()),
    }
}

fn quoted(text: &str) -> String {
    toml_edit::Value::from(text.replace(char::is_control, " ")).to_string()
}
