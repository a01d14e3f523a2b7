//! Tries a draft as `check` would, and takes back what shows that a page was misread.

use anyhow::Context;
use base::diagnostic::{Diagnostic, Severity};
use base::source::Source;
use spec::{EntryKind, List, Spec};

use super::document::{Draft, DraftLine, DraftText, place};
use super::entry::{DraftEntry, Fact, FieldValue};
use super::field::Field;
use super::limits;

/// Where a draft is to be written.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    /// From the site's root.
    pub path: &'a str,
    /// In the content folder.
    pub folder: &'a str,
}

/// The draft as a spec that agrees with itself, and its text.
pub fn settle(draft: &mut Draft, to: Destination<'_>) -> anyhow::Result<(Spec, DraftText)> {
    loop {
        let text = draft.to_text();
        let (spec, mut faults) = spec::read(&Source::new(to.path, &*text.text), to.folder);
        faults.extend(spec::check::check(spec.as_slice()).diagnostics);
        faults.retain(|fault| fault.severity > Severity::Note);
        let Some(first) = faults.first() else {
            return Ok((spec.context("the draft cannot be read")?, text));
        };
        // One at a time, since a single figure may be behind many faults.
        let spans = std::iter::once(&first.span).chain(first.related.iter().map(|it| &it.span));
        let lines: Vec<DraftLine> = spans.map(|span| text.at(span)).collect();
        let blamed = blamed(draft, &lines, first);
        match blamed.with_context(|| format!("the draft is faulty: {}", first.message))? {
            DraftLine::Fact(entry, fact) => {
                draft.entries[entry].facts[fact].doubt = Some(first.message.clone())
            }
            DraftLine::Entry(entry) => drop(draft.entries.remove(entry)),
            DraftLine::Other => unreachable!("no such line is blamed"),
        }
    }
}

/// The line to take back for a fault of the spec, which is one that is still in force.
fn blamed(draft: &Draft, lines: &[DraftLine], fault: &Diagnostic) -> Option<DraftLine> {
    let is_open = |line: &&DraftLine| match **line {
        DraftLine::Fact(entry, fact) => draft.entries[entry].facts[fact].doubt.is_none(),
        _ => false,
    };
    let entry = lines.iter().find_map(|line| match *line {
        DraftLine::Entry(entry) | DraftLine::Fact(entry, _) => Some(entry),
        DraftLine::Other => None,
    })?;
    // A limit that a table states is surer than which nodes its partition has, and how many.
    let is_size =
        |fact: &Fact| matches!(fact.field, Field::NodeTypes | Field::Count) && fact.doubt.is_none();
    let size = draft.entries[entry].facts.iter().position(is_size);
    let size = size.filter(|_| fault.rule.name == "unreachable-limit");
    let first = size.map(|fact| DraftLine::Fact(entry, fact));
    first.or(lines.iter().find(is_open).copied()).or(Some(DraftLine::Entry(entry)))
}

/// Takes in the findings that the site has with the draft, and says whether that changed it.
pub fn learn(draft: &mut Draft, text: &DraftText, path: &str, findings: &[Diagnostic]) -> bool {
    let before = draft.partial.len();
    let mut is_changed = false;
    for finding in findings {
        let at = place(&finding.span);
        let lacking = match finding.rule.name {
            "unknown-partition" => Some(List::Partitions),
            "unknown-qos" => Some(List::Qos),
            "unknown-host" => Some(List::Nodes),
            "stale-table-row" => [
                (EntryKind::Partition, List::Partitions),
                (EntryKind::Qos, List::Qos),
                (EntryKind::NodeType, List::Nodes),
            ]
            .into_iter()
            .find(|(kind, _)| finding.message.contains(kind.noun()))
            .map(|(_, list)| list),
            _ => None,
        };
        if let Some(list) = lacking {
            draft.mark_partial(list, format!("{at} names one that the main tables lack"));
            continue;
        }
        let related = finding.related.iter().filter(|it| it.span.path() == path);
        for line in
            related.map(|it| text.at(&it.span)).filter(|_| finding.severity > Severity::Note)
        {
            if let DraftLine::Entry(entry) | DraftLine::Fact(entry, _) = line
                && add_threads(&mut draft.entries, entry, finding)
            {
                is_changed = true;
                continue;
            }
            let DraftLine::Fact(entry, fact) = line else { continue };
            let fact = &mut draft.entries[entry].facts[fact];
            if let Some(doubt) = doubt(fact, finding).filter(|_| fact.doubt.is_none()) {
                (fact.doubt, is_changed) = (Some(doubt), true);
            }
        }
    }
    // Limits in cores depend on the threads.
    limits::complete(&mut draft.entries);
    is_changed || draft.partial.len() > before
}

/// A page that gives a node twice as many CPUs as it has cores shows that each core has two threads.
/// `at` is the index of the node type or of its processor. Says whether the finding is explained so.
fn add_threads(entries: &mut [DraftEntry], at: usize, finding: &Diagnostic) -> bool {
    let typed = base::text::leading(finding.span.text(), |c| c.is_ascii_digit()).parse::<u64>();
    let (Ok(cpus), true) = (typed, finding.message.contains("CPUs per node")) else { return false };
    let blamed = entries[at].clone();
    let processors =
        Vec::from_iter(entries.iter().filter(|it| it.kind == EntryKind::Processor).cloned());
    let mut is_explained = false;
    for node in entries.iter_mut().filter(|it| it.kind == EntryKind::NodeType) {
        let processor = processors.iter().find(|it| node.text(&Field::Processor) == Some(&it.key));
        let is_blamed = |it: &DraftEntry| (it.kind, &it.key) == (blamed.kind, &blamed.key);
        let of_processor =
            || Some(node.size(&Field::Sockets)? * processor?.size(&Field::CoresPerSocket)?);
        if let Some(cores) = node.cores().or_else(of_processor).filter(|cores| 2 * cores == cpus)
            && (is_blamed(node) || processor.is_some_and(is_blamed))
            && node.get(&Field::ThreadsPerCore).is_none()
        {
            let threads =
                Fact::new(Field::ThreadsPerCore, FieldValue::count(2), finding.span.clone());
            node.fill(threads.with_remark(format!("{cpus} CPUs on {cores} cores")));
            is_explained = true;
        }
    }
    is_explained
}

/// Why a finding shows that the fact does not mean what it was taken for, if it does.
fn doubt(fact: &Fact, finding: &Diagnostic) -> Option<String> {
    let at = place(&finding.span);
    let is_of_job = !finding.rule.name.ends_with("-mismatch");
    let is_list = matches!(fact.value, FieldValue::Names(_));
    if finding.span.as_written().contains(&fact.span.as_written())
        || fact.span.as_written().contains(&finding.span.as_written())
    {
        Some("its place can also be read otherwise".to_owned())
    } else if is_of_job && (fact.field.is_hardware() || fact.field == Field::NodeTypes && is_list) {
        Some(format!("the example in {at} would not fit"))
    } else {
        None
    }
}
