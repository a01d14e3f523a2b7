//! Numbered alternatives within one script, of which the reader is to choose one.

use jobs::slurm::options::{Opt, option_spelt};
use rustc_hash::FxHashSet;

use super::labels::{Label, label};
use super::placeholder;
use super::script_line::{LineKind, ScriptLine, has};

/// So many alternatives are each judged with the lines that they share. Further ones stand alone.
const MOST_WITH_SHARED_LINES: usize = 16;

struct LabelledLines<'r> {
    label: Label,
    lines: &'r [ScriptLine<'r>],
}

impl ScriptLine<'_> {
    fn label(&self) -> Option<Label> {
        match self.kind {
            LineKind::Silent => label(self.text),
            LineKind::Directive => label(&self.text[1 + self.text[1..].find(['#', '('])?..]),
            _ => None,
        }
    }

    /// What a directive's first option is about. Options that replace each other agree in it.
    fn subject(&self) -> Option<&str> {
        if self.kind != LineKind::Directive {
            return None;
        }
        let (name, _) = placeholder::split_option(self.text.split_whitespace().nth(1)?)?;
        let is_of_gpus =
            name.starts_with(Opt::Gpus.name()) || option_spelt(name) == Some(Opt::Gpus);
        Some(match name.starts_with(Opt::Mem.name()) {
            true => Opt::Mem.name(),
            false if is_of_gpus => Opt::Gres.name(),
            false => name,
        })
    }
}

/// The lines of each alternative, with those that all share. Empty if the script offers no choice.
pub(super) fn split<'r>(lines: &'r [ScriptLine<'r>]) -> Vec<Vec<&'r ScriptLine<'r>>> {
    let parts = lines.chunk_by(|_, next| next.label().is_none());
    let sections =
        parts.filter_map(|lines| Some(LabelledLines { label: lines[0].label()?, lines }));
    let sections: Vec<LabelledLines> =
        sections.filter(|s| has(s.lines, LineKind::Directive)).collect();
    let Some(first) = sections.first() else { return Vec::new() };
    let head =
        &lines[..lines.partition_point(|line| line.range.start < first.lines[0].range.start)];
    let head_is_script = has(head, LineKind::Directive) && has(head, LineKind::Command);
    let mut subjects = FxHashSet::default();
    if head_is_script {
        subjects.extend(head.iter().filter_map(ScriptLine::subject));
    }
    let mut first_subjects =
        sections.iter().filter_map(|s| s.lines.iter().find_map(ScriptLine::subject));
    let choices = sections.iter().filter(|section| section.label == Label::Choice).count();
    if choices + usize::from(head_is_script) < 2 && first_subjects.all(|s| subjects.insert(s)) {
        return Vec::new();
    }
    let with_head = |(index, section): (usize, &LabelledLines<'r>)| {
        let own: FxHashSet<&str> = section.lines.iter().filter_map(ScriptLine::subject).collect();
        let shared = if head_is_script || index >= MOST_WITH_SHARED_LINES { &[] } else { head };
        let is_kept =
            |line: &&ScriptLine| line.subject().is_none_or(|subject| !own.contains(subject));
        shared.iter().filter(is_kept).chain(section.lines).collect()
    };
    // A shared line that every alternative replaces is still to be read.
    let alone = has(head, LineKind::Directive).then(|| head.iter().collect());
    alone.into_iter().chain(sections.iter().enumerate().map(with_head)).collect()
}
