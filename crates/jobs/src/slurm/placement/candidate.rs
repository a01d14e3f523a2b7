//! One job tried in one partition with one QoS, through the stages that Slurm puts it through.

use base::diagnostic::{Diagnostic, Rule};
use base::source::Span;
use base::units::Limit;
use spec::{Enforcement, State};

use super::node_fit::Shape;
use super::selection::Usage;
use super::{access, selection};
use crate::rules::{
    CPUS_OVER_LIMIT, EXCEEDS_HARDWARE, GRES_OVER_LIMIT, JOBS_OVER_LIMIT, MEMORY_OVER_LIMIT,
    MISSING_REQUIRED_OPTION, NODES_OVER_LIMIT, QOS_NOT_ALLOWED, TIME_OVER_LIMIT,
};
use crate::slurm::cluster::bound::{Bound, Fault, Resource, Scope};
use crate::slurm::cluster::{ResolvedCluster, ResolvedPartition, Service, Terms};
use crate::slurm::options::Opt;
use crate::slurm::options::value::{MemoryPer, Value};
use crate::slurm::request::demand::Demand;
use crate::slurm::request::{Request, Setting};

/// Every option that can make a job larger.
pub const SIZE_OPTIONS: &[Opt] = &[
    Opt::Nodes,
    Opt::Nodelist,
    Opt::Ntasks,
    Opt::NtasksPerNode,
    Opt::NtasksPerGpu,
    Opt::CpusPerTask,
    Opt::CpusPerGpu,
    Opt::Mincpus,
    Opt::Exclusive,
    Opt::Mem,
    Opt::MemPerCpu,
    Opt::MemPerGpu,
    Opt::Gres,
    Opt::Gpus,
    Opt::GpusPerNode,
    Opt::GpusPerTask,
    Opt::GpusPerSocket,
];

static SIZE_RULES: [&Rule; 5] =
    [&NODES_OVER_LIMIT, &CPUS_OVER_LIMIT, &MEMORY_OVER_LIMIT, &GRES_OVER_LIMIT, &EXCEEDS_HARDWARE];

#[derive(Debug, Default)]
pub struct Outcome {
    pub faults: Vec<Fault>,
    /// Whether a fault gets the job refused even if it lists another partition that fits.
    pub refuses_list: bool,
    /// Whether a fault does so under `EnforcePartLimits=ALL`.
    pub breaks_partition: bool,
}

/// Where a job's time limit comes from.
#[derive(Clone, Copy)]
enum TimeFrom {
    Job,
    Partition,
    Qos,
}

pub struct Trial<'a> {
    pub machine: &'a ResolvedCluster,
    pub request: &'a Request,
    pub demand: &'a Demand,
    pub queue: &'a ResolvedPartition,
    pub service: Option<&'a Service>,
    pub terms: Terms<'a>,
    time: Option<(u64, TimeFrom)>,
    /// The fewest nodes, raised to what the partitions demand.
    pub min_nodes: u64,
    /// The partition that gives the job its defaults.
    first: &'a ResolvedPartition,
}

impl<'a> Trial<'a> {
    /// `list` holds all partitions of the job.
    pub fn new(
        machine: &'a ResolvedCluster,
        request: &'a Request,
        demand: &'a Demand,
        list: &[&'a ResolvedPartition],
        queue: &'a ResolvedPartition,
        service: Option<&'a Service>,
    ) -> Self {
        let first = list.first().copied().unwrap_or(queue);
        let default = first
            .partition
            .default_time
            .and_then(Limit::exact)
            .filter(|_| !request.may_be_unknown(&[Opt::Time]));
        let time = request
            .number(Opt::Time)
            .map(|time| (time, TimeFrom::Job))
            .or(default.map(|time| (time.minutes(), TimeFrom::Partition)));
        let least = |queue: &&ResolvedPartition| {
            queue.partition.min_nodes.and_then(Limit::exact).unwrap_or(1)
        };
        let least = list
            .iter()
            .map(least)
            .min()
            .filter(|_| !request.may_be_unknown(&[Opt::Nodes]))
            .unwrap_or(1)
            .max(1);
        let min_nodes = match demand.min_nodes {
            Some(nodes) if demand.max_nodes.is_some_and(|most| most < least) => nodes,
            nodes => nodes.unwrap_or(1).max(least),
        };
        let terms = machine.terms(queue, service);
        let mut trial =
            Self { machine, request, demand, queue, service, terms, time, min_nodes, first };
        trial.time = time.or_else(|| trial.time_from_qos());
        trial
    }

    /// Up to 22.05, a job with no time limit and no default gets all that its QoS allows, even
    /// where that is more than its partition does.
    fn time_from_qos(&self) -> Option<(u64, TimeFrom)> {
        let is_known =
            self.machine.cluster().scheduler.imported && !self.request.may_be_unknown(&[Opt::Time]);
        let usage = (is_known && self.machine.dialect.is_old()).then(|| self.requested())?;
        let longest = |bound: &&Bound| match (&bound.resource, bound.scope) {
            (Resource::Time, Scope::Job) => bound.value,
            (Resource::Minutes(inner), _) => bound.value?.checked_div(usage.amount(inner)?),
            _ => None,
        };
        Some((self.terms.policy.iter().filter_map(longest).min()?, TimeFrom::Qos))
    }

    pub fn run(&self) -> Outcome {
        let (machine, request, queue) = (self.machine, self.request, self.queue);
        let mut outcome = Outcome::default();
        if let Some(finding) = access::closed(machine, request, queue) {
            outcome.refuses_list = queue.partition.root_only;
            outcome.breaks_partition = queue.partition.state == State::Down
                && access::qos(machine, request, queue, self.service).is_some();
            outcome.faults.push(Fault::closed(finding));
            return outcome;
        }
        let required = access::required_options(machine, request, queue, self.service);
        outcome.refuses_list = !required.is_empty();
        let mut own: Vec<Fault> = access::qos(machine, request, queue, self.service)
            .map(Fault::from)
            .into_iter()
            .collect();
        own.extend(self.partition_limits());
        let shape = Shape::new(self).map_err(|fault| own.push(*fault)).ok();
        outcome.breaks_partition = !own.is_empty();

        let requested = self.policy(&self.requested(), true);
        let is_submit_limit = |fault: &Fault| fault.finding.is(&JOBS_OVER_LIMIT);
        outcome.refuses_list |=
            requested.iter().any(|fault| self.terms.on_submission || is_submit_limit(fault));
        outcome.faults.extend(required.into_iter().map(Fault::from).chain(own).chain(requested));

        let is_sized = outcome.faults.iter().all(|fault| fault.finding.is(&TIME_OVER_LIMIT));
        if let Some(shape) = shape.filter(|_| is_sized) {
            outcome.faults.extend(self.allocation(&shape));
        }
        outcome.faults = one_for_each_slip(outcome.faults);
        outcome
    }

    /// The constraint that the job's nodes must meet. A preferred one replaces it where it can be
    /// met, and 22.05 refuses the job where it cannot.
    pub fn constraint(&self) -> Option<&'a Setting> {
        match self.request.given(Opt::Prefer) {
            Some(_) => self.request.known(Opt::Prefer).filter(|_| self.machine.dialect.is_old()),
            None => self.request.known(Opt::Constraint),
        }
    }

    /// The nodes that Slurm tries to give the job: on an empty cluster, the upper end of a range.
    pub fn wanted_nodes(&self) -> u64 {
        let takes_most = self.machine.cluster().scheduler.imported
            && !self.request.may_have(Opt::UseMinNodes)
            && self.demand.gres.iter().all(|gres| gres.per_job == 0);
        let is_cap =
            |bound: &&&Bound| bound.resource == Resource::Nodes && bound.scope != Scope::Least;
        let caps = self.terms.policy.iter().filter(is_cap).filter_map(|bound| bound.value);
        let most = self
            .demand
            .max_nodes
            .filter(|_| takes_most && self.request.known(Opt::Nodes).is_some());
        most.map_or(0, |most| caps.fold(most, u64::min)).max(self.min_nodes)
    }

    /// The place of the option that decides a resource, or else of what chose the limit.
    pub fn place(&self, resource: &Resource) -> Span {
        self.request.span_of(&[resource.options(), &[Opt::Qos, Opt::Partition]].concat())
    }

    fn test(&self, bound: &Bound, amount: u64, why: &str) -> Option<Fault> {
        let mut fault = bound.test(amount, || self.place(&bound.resource), why)?;
        let flag = match (&bound.resource, bound.scope) {
            (Resource::Time, Scope::Job) => "overrides_partition_time",
            (Resource::Nodes, Scope::Job) => "overrides_partition_max_nodes",
            _ => return Some(fault),
        };
        if let (Some(help), Some(named)) = (&mut fault.finding.help, self.request.known(Opt::Qos))
            && self.service.is_some_and(|service| service.name.is_empty())
        {
            *help += &format!(
                "; if QoS `{}` lifts the limit, list it in the spec with `{flag}`",
                named.text
            );
        }
        Some(fault)
    }

    fn time_limit(&self, bound: &Bound) -> Option<Fault> {
        let Some((time, from)) = self.time.filter(|&(time, _)| time > 0) else {
            return self
                .test(bound, 1, "the least that a job gets")
                .filter(|_| bound.value == Some(0));
        };
        let why = match from {
            TimeFrom::Job => String::new(),
            TimeFrom::Partition => format!("the default of {}", self.first.label()),
            TimeFrom::Qos => "what its QoS gives a job without `--time`".to_owned(),
        };
        self.test(bound, time, &why)
    }

    fn partition_limits(&self) -> Vec<Fault> {
        let own = |resource, scope| self.terms.own(&resource, scope);
        let enforced = self.machine.cluster().scheduler.enforce_partition_limits;
        let mut faults = Vec::new();
        faults.extend(own(Resource::Time, Scope::Job).and_then(|bound| self.time_limit(bound)));
        if let Some(bound) = own(Resource::Nodes, Scope::Job) {
            let why = if self.request.known(Opt::Nodes).is_none()
                && self.demand.max_nodes == self.demand.tasks
                && self.demand.tasks.is_some()
            {
                "without `--nodes`, this Slurm allows for one for each task"
            } else {
                ""
            };
            faults.extend(self.test(
                bound,
                self.demand.max_nodes.unwrap_or(0).max(self.min_nodes),
                why,
            ));
        }
        if let Some(bound) = own(Resource::Nodes, Scope::Least)
            .filter(|_| !self.request.may_be_unknown(&[Opt::Nodes]))
        {
            let is_strict = enforced.is_some_and(|enforced| enforced != Enforcement::No);
            let nodes = self.demand.min_nodes.filter(|_| is_strict).unwrap_or(self.min_nodes);
            faults.extend(self.test(bound, nodes, ""));
        }
        faults.extend(self.shortest_time());
        faults.extend(selection::too_few_nodes(self));
        faults
    }

    /// `--time-min` must be within the partition's limit, and within the default that stands for
    /// a missing `--time`.
    fn shortest_time(&self) -> Option<Fault> {
        let least = self.request.number(Opt::TimeMin)?;
        let at = || self.request.span_of(&[Opt::TimeMin]);
        let over_limit = self.terms.own(&Resource::Time, Scope::Job)?.test(least, at, "");
        let Some((default, TimeFrom::Partition)) = self.time.filter(|&(time, _)| least > time)
        else {
            return over_limit;
        };
        let (default, label) = (Resource::Time.show(default), self.first.label());
        let message = format!(
            "`--time-min` is longer than the {default} that {label} gives a job without `--time`"
        );
        let finding = Diagnostic::new(&TIME_OVER_LIMIT, at(), message)
            .related(self.machine.place(&self.first.key("default_time")), "the default")
            .help("add `--time`");
        over_limit.or(Some(finding.into()))
    }

    /// The memory that the job asks for or gets by default.
    pub fn memory(&self, queue: &ResolvedPartition) -> Option<MemoryPer> {
        let default = queue.default_memory(queue.most_core_cpus());
        self.demand
            .memory
            .or(default.filter(|_| !self.request.may_be_unknown(Resource::Memory.options())))
    }

    /// What Slurm counts for the job before it has chosen nodes.
    pub fn requested(&self) -> Usage {
        let (demand, nodes) = (self.demand, self.min_nodes);
        let gres: Vec<_> =
            demand.gres.iter().map(|gres| (gres.name.clone(), gres.total(nodes, demand))).collect();
        let mut usage = Usage { nodes, cpus: demand.cpus(), memory: None, gres, why: "" };
        usage.memory = match self.memory(self.first) {
            Some(MemoryPer::Node(0)) => {
                Shape::node_memory(self.first).map(|mib| mib.saturating_mul(nodes))
            }
            Some(MemoryPer::Node(mib)) => Some(mib.saturating_mul(nodes)),
            Some(MemoryPer::Cpu(mib)) => Some(mib.saturating_mul(usage.cpus)),
            Some(MemoryPer::Gpu(mib)) => {
                usage.amount(&Resource::gpus()).map(|gpus| mib.saturating_mul(gpus))
            }
            None => None,
        };
        usage
    }

    /// Applies the limits of the QoS to what the job requests, or to what it would be given.
    fn policy(&self, usage: &Usage, is_request: bool) -> Vec<Fault> {
        let (request, on_submission) = (self.request, self.terms.on_submission);
        let spread_is_known = !is_request
            || self.demand.max_nodes == Some(usage.nodes)
            || on_submission
                && self.machine.dialect.is_old()
                && !request.may_be_unknown(&[Opt::Nodes]);
        let test = |bound: &&Bound| {
            let amount = match &bound.resource {
                Resource::Time => return self.time_limit(bound).filter(|_| is_request),
                Resource::SubmittedJobs => match request.value(Opt::Array) {
                    Some(Value::Array(array)) => array.tasks,
                    _ => 1,
                },
                Resource::RunningJobs => 1,
                Resource::Minutes(inner) => usage.amount(inner)?.saturating_mul(self.time?.0),
                // Default memory is a guess until nodes are chosen, and only a refusal acts on it.
                Resource::Memory
                    if is_request
                        && !on_submission
                        && !matches!(
                            self.demand.memory,
                            Some(MemoryPer::Node(1..) | MemoryPer::Cpu(_))
                        ) =>
                {
                    return None;
                }
                resource => usage.amount(resource)?,
            };
            let why = match bound.resource {
                Resource::Memory if self.demand.memory.is_none() => "by default",
                _ => usage.why,
            };
            match bound.scope {
                Scope::Least => {
                    let is_typed =
                        bound.resource == Resource::Nodes && self.demand.max_nodes.is_some();
                    // No other option brings a resource that the job does not ask for at all.
                    let is_absent = matches!(bound.resource, Resource::Gres(_))
                        && self.demand.gres.is_empty()
                        && !self.demand.exclusive
                        && !request.may_be_unknown(bound.resource.options())
                        && !request.may_be_unknown(&[Opt::Exclusive]);
                    let is_known = is_typed || is_absent || !request.may_be_unknown(SIZE_OPTIONS);
                    self.test(bound, amount, why)
                        .filter(|_| is_known && (on_submission || !is_request))
                }
                Scope::Node => {
                    self.test(bound, amount / usage.nodes.max(1), why).filter(|_| spread_is_known)
                }
                Scope::Socket | Scope::Core | Scope::Cpu => None,
                _ => self.test(bound, amount, why),
            }
        };
        self.terms.policy.iter().filter_map(test).collect()
    }

    /// Looks for nodes on which the job fits and stays within its limits.
    fn allocation(&self, shape: &Shape) -> Vec<Fault> {
        let usages = match selection::place(self, shape) {
            Ok(usages) => usages,
            Err(fault) => return vec![*fault],
        };
        // A QoS lifts the partition's limit only for a job that gives its number of nodes.
        let is_unsized =
            self.machine.cluster().scheduler.imported && !self.request.may_have(Opt::Nodes);
        let unlifted = is_unsized.then(|| self.machine.terms(self.queue, None));
        let most = unlifted.as_ref().unwrap_or(&self.terms).own(&Resource::Nodes, Scope::Job);
        let faults = |usage: &Usage| {
            let too_many = most.and_then(|bound| self.test(bound, usage.nodes, usage.why));
            too_many.into_iter().chain(self.policy(usage, false)).collect::<Vec<Fault>>()
        };
        usages.iter().map(faults).min_by_key(Vec::len).unwrap_or_default()
    }
}

/// Drops the faults that only follow from another.
fn one_for_each_slip(mut faults: Vec<Fault>) -> Vec<Fault> {
    let is = |fault: &Fault, rule: &Rule| fault.finding.is(rule);
    let is_of_size = |fault: &Fault| SIZE_RULES.iter().any(|rule| is(fault, rule));
    // Too many nodes bring too much of all that nodes have.
    if let Some(first) = faults.iter().position(|fault| is(fault, &NODES_OVER_LIMIT)) {
        let nodes = faults.remove(first);
        faults.retain(|fault| !is_of_size(fault));
        faults.insert(first.min(faults.len()), nodes);
    }
    let mut kept: Vec<Fault> = Vec::new();
    for fault in faults {
        let follows = |earlier: &Fault| {
            let is_alike = is(&fault, earlier.finding.rule)
                || is_of_size(&fault) && is_of_size(earlier)
                || is(&fault, &QOS_NOT_ALLOWED) && earlier.finding.message.contains("`--qos");
            is_alike && earlier.finding.span.range() == fault.finding.span.range()
        };
        if is(&fault, &MISSING_REQUIRED_OPTION) || !kept.iter().any(follows) {
            kept.push(fault);
        }
    }
    kept
}
