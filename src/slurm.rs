//! What Slurm accepts: whether a job could ever start on the empty cluster.
//!
//! Words become options (`arguments`), options get values (`request`), and values are combined into
//! a `demand`. None of that needs a spec. With one, `route` chooses partitions and QoS, and each
//! `trial` applies their limits and looks for nodes. What is not known rules nothing out.

mod access;
mod arguments;
mod array;
mod bound;
mod constraint;
mod demand;
mod directive;
mod example;
mod features;
mod foreign;
mod gres;
mod gres_counts;
mod keywords;
mod machine;
mod names;
mod nodes;
mod numbers;
mod options;
mod placement;
mod request;
mod route;
mod script;
mod settings;
mod shape;
mod shortage;
mod submission;
#[cfg(test)]
mod tests;
mod trial;
mod value;
mod version;

use std::sync::Arc;

pub use arguments::INVALID_DIRECTIVE;
pub use bound::{Bound, Resource, Scope};
pub use directive::split_directive;
pub use gres::GresName;
pub use machine::{Machine, MemoryPer, Queue, Service, Terms};
pub use nodes::{Features, Group, Hardware};
pub use numbers::{FOR_EVER, minutes};
pub use options::{is_option, option_names};
pub use request::REPEATED_OPTION;
pub use route::UNKNOWN_PARTITION;
pub use script::{DIRECTIVE_AFTER_COMMAND, IGNORED_DIRECTIVE, INVALID_SCRIPT};
pub use settings::check_settings;
pub use submission::{Command, Form, Reading, Submission, Word};

use self::arguments::Component;
use self::demand::Demand;
use self::request::Request;
use self::version::Dialect;
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::files::LIMIT_EXCEEDED;
use crate::source::Source;
use crate::spec::Spec;

/// The most components of a heterogeneous job.
const MAX_COMPONENTS: usize = 128;

/// The rules that need no spec come first.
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
    &demand::CONFLICTING_OPTIONS,
    &demand::FEWER_TASKS_THAN_NODES,
    &route::UNKNOWN_PARTITION,
    &route::UNKNOWN_QOS,
    &route::UNKNOWN_SLURM_CLUSTER,
    &names::UNKNOWN_FEATURE,
    &names::UNKNOWN_GRES,
    &names::UNKNOWN_HOST,
    &names::UNKNOWN_LICENSE,
    &access::CLOSED_PARTITION,
    &access::QOS_NOT_ALLOWED,
    &access::MISSING_REQUIRED_OPTION,
    &bound::TIME_OVER_LIMIT,
    &bound::NODES_OVER_LIMIT,
    &bound::CPUS_OVER_LIMIT,
    &bound::MEMORY_OVER_LIMIT,
    &bound::GRES_OVER_LIMIT,
    &bound::JOBS_OVER_LIMIT,
    &bound::BELOW_MINIMUM,
    &placement::EXCEEDS_HARDWARE,
    &placement::UNSATISFIABLE_CONSTRAINT,
];

/// Whether a finding compares the job with a spec, so that another cluster may not give it.
pub fn is_about_cluster(finding: &Diagnostic) -> bool {
    let mut with_spec = RULES.iter().skip_while(|rule| rule.name != route::UNKNOWN_PARTITION.name);
    with_spec.any(|rule| rule.name == finding.rule.name)
}

/// What the model says of one submission.
#[derive(Debug, Default)]
pub struct Verdict {
    pub diagnostics: Vec<Diagnostic>,
}

/// One cluster as Slurm sees it. The default knows no cluster, and checks names and grammars only.
#[derive(Debug, Default)]
pub struct Model {
    machine: Option<Machine>,
}

impl Model {
    pub fn new(spec: &Spec) -> Self {
        Self { machine: spec.cluster.scheduler.is_slurm().then(|| Machine::new(spec)) }
    }

    /// The cluster's partitions, nodes and limits, as the checks see them.
    pub fn machine(&self) -> Option<&Machine> {
        self.machine.as_ref()
    }

    fn dialect(&self) -> &Dialect {
        static ANY: Dialect =
            Dialect { version: None, extra_options: Vec::new(), spreads_tasks: false };
        self.machine.as_ref().map_or(&ANY, |machine| &machine.dialect)
    }

    pub fn check(&self, submission: &Submission) -> Verdict {
        let mut diagnostics = Vec::new();
        let components = arguments::read(submission, self.dialect(), &mut diagnostics);
        self.check_components(submission, components, &mut diagnostics);
        Verdict { diagnostics }
    }

    /// Judges a whole file as sbatch would, taking every character literally.
    pub fn check_script(&self, source: &Arc<Source>) -> Vec<Diagnostic> {
        let mut out = Vec::new();
        let (foreign, own) = script::read(source, &mut out);
        let mut components = arguments::read(&own, self.dialect(), &mut out);
        let translated = arguments::read(&foreign, self.dialect(), &mut out);
        if let (Some(first), Some(translated)) =
            (components.first_mut(), translated.into_iter().next())
        {
            // A directive of Slurm's own replaces a translated one, as its author means it to.
            for argument in translated.arguments.into_iter().rev() {
                if first.arguments.iter().all(|own| own.name != argument.name) {
                    first.arguments.insert(0, argument);
                }
            }
        }
        self.check_components(&own, components, &mut out);
        out
    }

    fn check_components(
        &self,
        submission: &Submission,
        components: Vec<Component>,
        out: &mut Vec<Diagnostic>,
    ) {
        let start = out.len();
        if components.len() > MAX_COMPONENTS {
            let message =
                format!("the job has more than the {MAX_COMPONENTS} components that Slurm allows");
            out.push(
                Diagnostic::new(&LIMIT_EXCEEDED, submission.span.clone(), message)
                    .help("split it into several jobs"),
            );
            return;
        }
        let is_heterogeneous = components.len() > 1;
        let mut previous: Option<Request> = None;
        for component in components {
            let mut request = Request::read(component, submission, self.dialect(), out);
            if let Some(previous) = &previous {
                request.inherit(previous);
            } else if is_heterogeneous {
                out.extend(demand::array_of_components(&request));
            }
            if submission.reading != Reading::Step {
                self.check_request(submission, &request, out);
            }
            previous = Some(request);
        }
        // Components and alternatives share options, and so their faults.
        let mut seen = rustc_hash::FxHashSet::default();
        let mut new = out.split_off(start);
        new.retain(|finding| seen.insert((finding.span.range(), finding.message.clone())));
        out.append(&mut new);
    }

    fn check_request(&self, submission: &Submission, request: &Request, out: &mut Vec<Diagnostic>) {
        let may_be_a_list = submission.reading == Reading::Mention
            || submission.reading == Reading::Fragment && submission.form == Form::Directives;
        let mut warnings = Vec::new();
        match Demand::new(request, submission.command, self.dialect(), &mut warnings) {
            Ok(demand) if !(may_be_a_list && request.has_repeats()) => {
                out.append(&mut warnings);
                self.check_demand(request, &demand, out);
            }
            Err(conflict) if !may_be_a_list => out.push(*conflict),
            _ => {
                for alternative in request.alternatives() {
                    if let Ok(demand) =
                        Demand::new(&alternative, submission.command, self.dialect(), out)
                    {
                        self.check_demand(&alternative, &demand, out);
                    }
                }
            }
        }
    }

    fn check_demand(&self, request: &Request, demand: &Demand, out: &mut Vec<Diagnostic>) {
        let Some(machine) = self.machine().filter(|m| !route::goes_elsewhere(m, request)) else {
            return;
        };
        let unknown = names::check(machine, request, demand);
        let mut routed = route::check(machine, request, demand);
        if unknown.iter().any(|finding| finding.severity == Severity::Error) {
            // No nodes are found for a name that does not exist, which need not be said twice.
            let follows = [
                &placement::EXCEEDS_HARDWARE,
                &placement::UNSATISFIABLE_CONSTRAINT,
                &bound::BELOW_MINIMUM,
            ];
            routed.retain(|finding| follows.iter().all(|rule| rule.name != finding.rule.name));
        }
        out.extend(unknown.into_iter().chain(routed));
    }
}
