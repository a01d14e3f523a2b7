//! Batch scripts in fences that an HTML comment hides.
//!
//! No reader sees them, and they are often kept from an earlier cluster. So they are compared with
//! no spec, and a fault that would be one on any cluster is only a note.

use base::diagnostic::{Diagnostic, Severity};
use base::source::Span;

use super::placeholder::Vocabulary;
use super::{BlockExamples, code_block, judge};
use crate::check::clusters::ClusterChoice;
use crate::markdown::Code;

/// `html` is the place of a block of raw HTML that starts with a comment.
pub(super) fn check(html: &Span, vocabulary: &Vocabulary) -> Vec<Diagnostic> {
    if !html.text().contains("#SBATCH") {
        return Vec::new();
    }
    let mut found = BlockExamples::default();
    for code in fences(html).filter(|code| code.text.trim_start().starts_with("#!")) {
        code_block::find(&code, false, vocabulary, &mut found);
    }
    let judge = |mut job| judge::judge(&mut job, &ClusterChoice::Unknown).faults;
    let judged = found.jobs.into_iter().flat_map(judge);
    let faults = found.faults.into_iter().chain(judged).filter(|f| f.severity > Severity::Note);
    let as_note = |mut fault: Diagnostic| {
        fault.message.push_str(" (the script is commented out)");
        fault.severity(Severity::Note)
    };
    faults.map(as_note).collect()
}

/// The closed fences of a comment, with their indentation.
fn fences(comment: &Span) -> impl Iterator<Item = Code> {
    let mut start = comment.range().start;
    let mut open: Option<Code> = None;
    comment.text().split_inclusive('\n').filter_map(move |line| {
        let range = start..start + line.trim_end().len();
        start += line.len();
        if ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence)) {
            let closed = open.take();
            open = closed.is_none().then(Code::default);
            return closed;
        }
        let code = open.as_mut()?;
        code.text.extend([line.trim_end(), "\n"]);
        code.lines.push(comment.source().span(range));
        None
    })
}
