//! What Slurm accepts: whether a job could ever start on the empty cluster.
//!
//! Words become options (`arguments`), options get values (`request`), and values are combined into
//! a `demand`. None of that needs a spec. With one, `route` chooses partitions and QoS, and each
//! `trial` applies their limits and looks for nodes. What is not known rules nothing out, and
//! leaves a `gap` in the verdict.

mod access;
mod arguments;
mod array;
mod bound;
mod conflicts;
mod constraint;
mod demand;
mod directive;
mod example;
mod features;
mod foreign;
mod gap;
mod gres;
mod gres_counts;
pub mod import;
mod invented;
mod keywords;
mod machine;
mod misreading;
mod moment;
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
mod verdict;
mod version;

use std::sync::Arc;

pub use arguments::{INVALID_DIRECTIVE, UNKNOWN_OPTION, UNLISTED_OPTION, has_typographic_dash};
use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED, Rule};
use base::source::Source;
pub use bound::{Bound, Resource, Scope};
pub use directive::split_directive;
pub use foreign::{Foreign, ForeignLine};
pub use gres::GresName;
pub use machine::{Machine, MemoryPer, Queue, Service, Terms};
pub use nodes::{Features, Group, Hardware};
pub use numbers::{FOR_EVER, minutes};
pub use options::{is_option, option_names};
pub use request::REPEATED_OPTION;
pub use route::UNKNOWN_PARTITION;
pub use script::{DIRECTIVE_AFTER_COMMAND, IGNORED_DIRECTIVE, INVALID_SCRIPT};
pub use settings::check_settings;
use spec::Spec;
pub use submission::{Command, Form, Reading, Submission, Word};
pub use verdict::Verdict;

use self::arguments::Component;
use self::demand::Demand;
use self::request::Request;
use self::version::Dialect;

/// The most components of a heterogeneous job.
const MAX_COMPONENTS: usize = 128;

/// In the order of the rule reference.
pub static RULES: &[&Rule] = &[
    &arguments::UNKNOWN_OPTION,
    &arguments::UNLISTED_OPTION,
    &arguments::INVALID_DIRECTIVE,
    &arguments::INVALID_OPTION_VALUE,
    &misreading::SUSPICIOUS_OPTION_VALUE,
    &misreading::UNEXPANDED_VARIABLE,
    &request::REPEATED_OPTION,
    &script::INVALID_SCRIPT,
    &script::DIRECTIVE_AFTER_COMMAND,
    &script::IGNORED_DIRECTIVE,
    &conflicts::CONFLICTING_OPTIONS,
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
    &gap::UNJUDGED_JOB,
];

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
        self.check_mixed(submission, &[])
    }

    /// Judges a script that may have directives for other schedulers too.
    pub fn check_mixed(&self, submission: &Submission, foreign: &[ForeignLine]) -> Verdict {
        let mut verdict = Verdict::default();
        let out = &mut verdict.diagnostics;
        let mut components = arguments::read(submission, self.dialect(), out);
        if components.len() > MAX_COMPONENTS {
            let message =
                format!("the job has more than the {MAX_COMPONENTS} components that Slurm allows");
            let finding = Diagnostic::new(&LIMIT_EXCEEDED, submission.span.clone(), message);
            out.push(finding.help("split it into several jobs"));
            return verdict;
        }
        if components.iter().flat_map(|own| &own.arguments).all(|own| own.name != "ignore-pbs") {
            let reported = out.len();
            let translated = foreign::translate(foreign, self.dialect(), out);
            for component in &mut components {
                component.arguments.extend_from_slice(&translated);
                component.incomplete |= out.len() > reported;
            }
        }
        self.check_components(submission, components, &mut verdict);
        verdict.settled()
    }

    /// Judges a whole file as sbatch would, taking every character literally.
    pub fn check_script(&self, source: &Arc<Source>) -> Verdict {
        let mut of_file = Vec::new();
        let (own, foreign) = script::read(source, &mut of_file);
        let mut verdict = self.check_mixed(&own, &foreign);
        verdict.diagnostics.splice(..0, of_file);
        verdict.settled()
    }

    fn check_components(
        &self,
        submission: &Submission,
        components: Vec<Component>,
        verdict: &mut Verdict,
    ) {
        let is_heterogeneous = components.len() > 1;
        let mut previous: Option<Request> = None;
        for component in components {
            let out = &mut verdict.diagnostics;
            verdict.is_misread |= component.incomplete && submission.reading == Reading::Literal;
            let mut request = Request::read(component, submission, self.dialect(), out);
            if let Some(previous) = &previous {
                request.inherit(previous);
            } else if is_heterogeneous {
                out.extend(conflicts::array_of_components(&request));
            }
            if submission.reading == Reading::Step {
                out.extend(
                    conflicts::exclusive(&request, self.dialect()).err().map(|found| *found),
                );
            } else {
                self.check_request(submission, &request, verdict);
            }
            previous = Some(request);
        }
        if is_heterogeneous && submission.reading != Reading::Step && self.machine.is_some() {
            let cause = "each of its components fits, but their sum is not held to any limit";
            verdict.add_gap(Some(gap::gap(submission.span.clone(), cause)));
        }
    }

    fn check_request(&self, submission: &Submission, request: &Request, verdict: &mut Verdict) {
        let may_be_a_list = submission.reading == Reading::Mention
            || submission.reading == Reading::Fragment && submission.form == Form::Directives;
        let mut warnings = Vec::new();
        match Demand::new(request, submission.command, self.dialect(), &mut warnings) {
            Ok(demand) if !(may_be_a_list && request.has_repeats()) => {
                verdict.diagnostics.append(&mut warnings);
                return self.check_demand(submission.command, request, &demand, verdict);
            }
            Err(conflict) if !may_be_a_list => {
                let rest = request.without([&*conflict]);
                verdict.diagnostics.push(*conflict);
                if let Ok(demand) =
                    Demand::new(&rest, submission.command, self.dialect(), &mut warnings)
                {
                    self.check_demand(submission.command, &rest, &demand, verdict);
                }
                return;
            }
            _ => {}
        }
        // A list of options that do not make one job is judged option by option.
        if request.has_too_many_alternatives() {
            verdict.add_gap(Some(gap::gap(request.span.clone(), "it lists too many options")));
        }
        for alternative in request.alternatives() {
            let out = &mut verdict.diagnostics;
            if let Ok(demand) = Demand::new(&alternative, submission.command, self.dialect(), out) {
                self.check_demand(submission.command, &alternative, &demand, verdict);
            }
        }
    }

    fn check_demand(
        &self,
        command: Command,
        request: &Request,
        demand: &Demand,
        verdict: &mut Verdict,
    ) {
        let Some(machine) = self.machine() else { return };
        if let Some(gap) = route::goes_elsewhere(machine, request) {
            return verdict.add_gap(Some(gap));
        }
        let unknown = names::check(machine, request, demand);
        if unknown.is_empty() {
            route::check(machine, request, demand, verdict);
            verdict.add_gap(gap::of_names(machine, request));
            return verdict.add_gap(gap::of_placeholders(request));
        }
        // Nodes that do not exist leave open in which partition the job was meant to run.
        let mut rest = request.without(&unknown);
        let is_of_nodes = |found: &Diagnostic| {
            [&names::UNKNOWN_GRES, &names::UNKNOWN_FEATURE, &names::UNKNOWN_HOST]
                .iter()
                .any(|rule| rule.name == found.rule.name)
        };
        rest.partial |= request.typed("partition").is_none() && unknown.iter().any(is_of_nodes);
        verdict.diagnostics.extend(unknown);
        if let Ok(demand) = Demand::new(&rest, command, self.dialect(), &mut Vec::new()) {
            route::check(machine, &rest, &demand, verdict);
        }
    }
}
