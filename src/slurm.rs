//! What Slurm accepts: whether a job could ever start on the empty cluster.

mod arguments;
mod array;
mod constraint;
mod directive;
mod example;
mod foreign;
mod gres;
mod keywords;
mod numbers;
mod options;
mod request;
mod script;
mod submission;
mod value;
mod version;

use std::sync::Arc;

pub use arguments::{INVALID_DIRECTIVE, UNLISTED_OPTION};
pub use directive::split_directive;
pub use numbers::{FOR_EVER, mebibytes, minutes, scaled};
pub use options::is_option;
pub use script::{DIRECTIVE_AFTER_COMMAND, IGNORED_DIRECTIVE};
pub use submission::{Command, Form, Reading, Submission, Word};

use self::request::Request;
use self::version::{Dialect, Version};
use crate::diagnostic::{Diagnostic, Rule};
use crate::source::Source;
use crate::spec::Spec;

pub static RULES: &[&Rule] = &[
    &arguments::UNKNOWN_OPTION,
    &arguments::UNLISTED_OPTION,
    &arguments::INVALID_DIRECTIVE,
    &arguments::INVALID_OPTION_VALUE,
    &value::SUSPICIOUS_OPTION_VALUE,
    &value::UNEXPANDED_VARIABLE,
    &request::REPEATED_OPTION,
    &script::INVALID_SCRIPT,
    &script::DIRECTIVE_AFTER_COMMAND,
    &script::IGNORED_DIRECTIVE,
];

/// Whether a finding compares the job with a spec, so that another cluster may not give it.
pub fn is_about_cluster(_finding: &Diagnostic) -> bool {
    false
}

/// What the model says of one submission.
#[derive(Debug, Default)]
pub struct Verdict {
    pub diagnostics: Vec<Diagnostic>,
}

/// One cluster as Slurm sees it. The default knows no cluster, and checks names and grammars only.
#[derive(Debug, Default)]
pub struct Model {
    dialect: Dialect,
}

impl Model {
    pub fn new(spec: &Spec) -> Self {
        let _ = (spec, Version::NEWEST);
        Self::default()
    }

    pub fn check(&self, submission: &Submission) -> Verdict {
        let mut diagnostics = Vec::new();
        for component in arguments::read(submission, &self.dialect, &mut diagnostics) {
            Request::read(component, submission, &self.dialect, &mut diagnostics);
        }
        Verdict { diagnostics }
    }

    /// Judges a whole file as sbatch would, taking every character literally.
    pub fn check_script(&self, source: &Arc<Source>) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        let (_, own) = script::read(source, &mut diagnostics);
        diagnostics.extend(self.check(&own).diagnostics);
        diagnostics
    }
}
