//! Numbered alternatives within one script, of which the reader is to choose one.

use rustc_hash::FxHashSet;

use super::directives::{Line, Row, has};
use super::labels::{Label, label};
use super::placeholder;

/// So many alternatives are each judged with the lines that they share. Further ones stand alone.
const MOST_WITH_SHARED_LINES: usize = 16;

struct Section<'r> {
    label: Label,
    rows: &'r [Row<'r>],
}

impl Row<'_> {
    fn label(&self) -> Option<Label> {
        match self.kind {
            Line::Silent => label(self.text),
            Line::Directive => label(&self.text[1 + self.text[1..].find(['#', '('])?..]),
            _ => None,
        }
    }

    /// What a directive's first option is about. Options that replace each other agree in it.
    fn subject(&self) -> Option<&str> {
        let option =
            (self.kind == Line::Directive).then(|| self.text.split_whitespace().nth(1))??;
        Some(match placeholder::split_option(option)?.0 {
            name if name.starts_with("mem") => "mem",
            name if name.starts_with("gpus") || name == "G" => "gres",
            name => name,
        })
    }
}

/// The lines of each alternative, with those that all share. Empty if the script offers no choice.
pub(super) fn split<'r>(rows: &'r [Row<'r>]) -> Vec<Vec<&'r Row<'r>>> {
    let parts = rows.chunk_by(|_, next| next.label().is_none());
    let sections = parts.filter_map(|rows| Some(Section { label: rows[0].label()?, rows }));
    let sections: Vec<Section> = sections.filter(|s| has(s.rows, Line::Directive)).collect();
    let Some(first) = sections.first() else { return Vec::new() };
    let head = &rows[..rows.partition_point(|row| row.range.start < first.rows[0].range.start)];
    let head_is_script = has(head, Line::Directive) && has(head, Line::Command);
    let mut subjects = FxHashSet::default();
    if head_is_script {
        subjects.extend(head.iter().filter_map(Row::subject));
    }
    let mut first_subjects = sections.iter().filter_map(|s| s.rows.iter().find_map(Row::subject));
    let choices = sections.iter().filter(|section| section.label == Label::Choice).count();
    if choices + usize::from(head_is_script) < 2 && first_subjects.all(|s| subjects.insert(s)) {
        return Vec::new();
    }
    let with_head = |(index, section): (usize, &Section<'r>)| {
        let own: FxHashSet<&str> = section.rows.iter().filter_map(Row::subject).collect();
        let shared = if head_is_script || index >= MOST_WITH_SHARED_LINES { &[] } else { head };
        let is_kept = |row: &&Row| row.subject().is_none_or(|subject| !own.contains(subject));
        shared.iter().filter(is_kept).chain(section.rows).collect()
    };
    // A shared line that every alternative replaces is still to be read.
    let alone = has(head, Line::Directive).then(|| head.iter().collect());
    alone.into_iter().chain(sections.iter().enumerate().map(with_head)).collect()
}
