//! What Slurm accepts: whether a job could ever start on the empty cluster.
//!
//! A job passes through these stages, each of which uses only those before it.
//!
//! 1. [`options`] knows which options exist, and the grammar of each value.
//! 2. [`script`] turns a batch script or a command line into options.
//! 3. `request` reads their values, and combines them into a demand for resources.
//! 4. `placement` tries that demand in the partitions and QoS of a [`cluster`].
//!
//! Only the last needs a spec. What the spec does not say rules nothing out, and the verdict then
//! notes what was left unjudged. [`import`] stands apart: it makes a spec from Slurm's own output.

pub mod cluster;
pub mod import;
pub mod options;
mod placement;
mod request;
pub mod script;
#[cfg(test)]
mod tests;
mod version;

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};

use self::cluster::ResolvedCluster;
use self::placement::{Job, unjudged};
use self::request::{Demand, Request, conflicts};
use self::script::{arguments, translation};
use self::version::SlurmDialect;
use crate::submission::{Form, Reading, Submission};
use crate::verdict::Verdict;

/// The most components of a heterogeneous job.
const MAX_COMPONENTS: usize = 128;

/// Judges a job. `diagnostics` are the findings from reading its script.
pub(crate) fn judge<'c>(
    cluster: Option<&'c ResolvedCluster>,
    submission: &Submission,
    diagnostics: Vec<Diagnostic>,
) -> Verdict<'c> {
    let any_version = SlurmDialect::default();
    let dialect = cluster.map_or(&any_version, |cluster| &cluster.dialect);
    let mut judge = Judge { cluster, verdict: Verdict { diagnostics, ..Verdict::default() } };
    judge.components(submission, dialect);
    judge.verdict.deduplicated()
}

/// Takes one submission through the stages, and collects its verdict.
struct Judge<'c> {
    cluster: Option<&'c ResolvedCluster>,
    verdict: Verdict<'c>,
}

impl Judge<'_> {
    fn components(&mut self, submission: &Submission, dialect: &SlurmDialect) {
        let out = &mut self.verdict.diagnostics;
        let mut components = arguments::read(submission, dialect, out);
        if components.len() > MAX_COMPONENTS {
            let message =
                format!("the job has more than the {MAX_COMPONENTS} components that Slurm allows");
            let finding = Diagnostic::new(&LIMIT_EXCEEDED, submission.span.clone(), message);
            return out.push(finding.help("split it into several jobs"));
        }
        translation::add_to(&mut components, &submission.other_directives, dialect, out);
        let is_heterogeneous = components.len() > 1;
        let is_step = submission.reading == Reading::Step;
        let mut previous: Option<Request> = None;
        for component in components {
            self.verdict.is_misread |=
                component.incomplete && submission.reading == Reading::Literal;
            let out = &mut self.verdict.diagnostics;
            let mut request = Request::read(component, submission, dialect, out);
            if let Some(cluster) = self.cluster {
                request.replace_gpu_aliases(cluster.facts());
            }
            if let Some(previous) = &previous {
                request.inherit(previous);
            } else if is_heterogeneous {
                out.extend(conflicts::array_of_components(&request));
            }
            if !is_step {
                self.request(&request);
            } else if let Err(conflict) = conflicts::exclusive(&request) {
                out.push(conflict.finding(&request));
            }
            previous = Some(request);
        }
        if is_heterogeneous && !is_step && self.cluster.is_some() {
            let cause = "each of its components fits, but their sum is not held to any limit";
            self.verdict.note_unjudged(Some(unjudged::note(&submission.span, cause)));
        }
    }

    fn request(&mut self, request: &Request) {
        let Submission { form, reading, .. } = *request.submission;
        let may_be_a_list =
            reading == Reading::Mention || reading == Reading::Fragment && form == Form::Directives;
        let mut warnings = Vec::new();
        match Demand::new(request, &mut warnings) {
            Ok(demand) if !(may_be_a_list && request.has_repeats()) => {
                self.verdict.diagnostics.append(&mut warnings);
                self.place(request, &demand);
            }
            Err(conflict) if !may_be_a_list => {
                // The other options are still judged, so that one mistake hides no other.
                let finding = conflict.finding(request);
                let rest = request.without([&finding]);
                self.verdict.diagnostics.push(finding);
                if let Ok(demand) = Demand::new(&rest, &mut warnings) {
                    self.place(&rest, &demand);
                }
            }
            _ => self.each_option(request),
        }
    }

    /// Judges a list of options that do not make one job, as pages give them, option by option.
    fn each_option(&mut self, list: &Request) {
        if list.has_too_many_alternatives() {
            let note = unjudged::note(&list.submission.span, "it lists too many options");
            self.verdict.note_unjudged(Some(note));
        }
        for request in list.alternatives() {
            if let Ok(demand) = Demand::new(&request, &mut self.verdict.diagnostics) {
                self.place(&request, &demand);
            }
        }
    }

    fn place(&mut self, request: &Request, demand: &Demand) {
        if let Some(cluster) = self.cluster {
            placement::judge(Job { cluster, request, demand }, &mut self.verdict);
        }
    }
}
