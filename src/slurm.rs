//! What Slurm accepts: whether a job could ever start on the empty cluster.

mod directive;
mod submission;

pub use directive::split_directive;
pub use submission::{Command, Form, Reading, Submission, Word};

use crate::diagnostic::{Diagnostic, Rule};
use crate::spec::Spec;

pub static RULES: &[&Rule] = &[];

/// What the model says of one submission.
#[derive(Debug, Default)]
pub struct Verdict {
    pub diagnostics: Vec<Diagnostic>,
}

/// One cluster as Slurm sees it. The default knows no cluster, and checks names and grammars only.
#[derive(Debug, Default)]
pub struct Model {}

impl Model {
    pub fn new(_spec: &Spec) -> Self {
        Self {}
    }

    pub fn check(&self, _submission: &Submission) -> Verdict {
        Verdict::default()
    }
}
