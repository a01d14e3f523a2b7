//! Tries a draft as `check` would, and takes back what shows that a page was misread.

use anyhow::Context;
use base::diagnostic::{Diagnostic, Severity};
use base::source::{Source, Span};
use jobs::rules::{UNKNOWN_HOST, UNKNOWN_PARTITION, UNKNOWN_QOS};
use spec::{EntryKind, List, Spec};

use super::document::{Draft, DraftLine, DraftText, place};
use super::entry::{Fact, FieldValue};
use super::field::Field;
use super::{limits, threads};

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
pub fn learn(draft: &mut Draft, text: &DraftText, spec: &Spec, findings: &[Diagnostic]) -> bool {
    let path = &*spec.places.source().path;
    let before = draft.partial.len();
    let mut is_changed = false;
    for finding in findings {
        let at = place(&finding.span);
        if let Some(list) = lacking_list(finding, spec) {
            draft.mark_partial(list, format!("{at} names one that the main tables lack"));
            continue;
        }
        let related = finding.related.iter().filter(|it| it.span.path() == path);
        for line in
            related.map(|it| text.at(&it.span)).filter(|_| finding.severity > Severity::Note)
        {
            if let DraftLine::Entry(entry) | DraftLine::Fact(entry, _) = line
                && let Some(count) =
                    draft.cpu_counts.iter().find(|it| is_same_place(&it.span, &finding.span))
                && threads::add(&mut draft.entries, entry, count)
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

fn is_same_place(one: &Span, other: &Span) -> bool {
    let (one, other) = (one.as_written(), other.as_written());
    one.contains(&other) || other.contains(&one)
}

/// The list that lacks a name, if that is what the finding says.
fn lacking_list(finding: &Diagnostic, spec: &Spec) -> Option<List> {
    let lists = [
        (EntryKind::Partition, List::Partitions, &UNKNOWN_PARTITION),
        (EntryKind::Qos, List::Qos, &UNKNOWN_QOS),
        (EntryKind::NodeType, List::Nodes, &UNKNOWN_HOST),
    ];
    lists.into_iter().find_map(|(kind, list, rule)| {
        // A stale row points at the entries of its kind.
        let all = spec.places.get(kind.table());
        let is_stale = finding.rule.name == "stale-table-row"
            && finding.related.iter().any(|it| it.span.contains(&all) && all.contains(&it.span));
        (is_stale || finding.rule.name == rule.name).then_some(list)
    })
}

/// Why a finding shows that the fact does not mean what it was taken for, if it does.
fn doubt(fact: &Fact, finding: &Diagnostic) -> Option<String> {
    let at = place(&finding.span);
    let is_of_job = !finding.rule.name.ends_with("-mismatch");
    let is_list = matches!(fact.value, FieldValue::Names(_));
    if is_same_place(&finding.span, &fact.span) {
        Some("its place can also be read otherwise".to_owned())
    } else if is_of_job && (fact.field.is_hardware() || fact.field == Field::NodeTypes && is_list) {
        Some(format!("the example in {at} would not fit"))
    } else if fact.is_incidental {
        Some(format!("{at} disagrees"))
    } else {
        None
    }
}
