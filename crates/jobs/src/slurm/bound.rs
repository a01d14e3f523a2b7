//! One limit of a partition or a QoS, and the finding for a job that breaks it.

use base::diagnostic::{Diagnostic, Property, Rule, Severity};
use base::places::Places;
use base::source::Span;
use base::units::{Amount, Duration, Limit, Memory, grouped};
use spec::Figure;

use super::example::{batch, job};
use super::gres::{GPU, GresName};
use super::numbers::FOR_EVER;

pub static TIME_OVER_LIMIT: Rule = Rule {
    name: "time-over-limit",
    severity: Severity::Error,
    properties: &[Property::NeedsSpec],
    summary: "A job asks for more time than its partition or QoS allows.",
    explanation: "A QoS lifts a partition's limit only with `overrides_partition_time`. A job \
                  without `--time` gets the partition's default, which its QoS may not allow, and \
                  `--time=0` asks for no limit at all.",
    failing: job!(batch!("max_time = \"48 hours\""), "#SBATCH --time=72:00:00"),
    passing: job!(batch!("max_time = \"48 hours\""), "#SBATCH --time=48:00:00"),
};

pub static NODES_OVER_LIMIT: Rule = Rule {
    name: "nodes-over-limit",
    severity: Severity::Error,
    properties: &[Property::NeedsSpec],
    summary: "A job needs more nodes than its partition or QoS allows.",
    explanation: "Both ends of a range such as `--nodes=2-16` must be within the partition's limit. \
                  Without `--nodes`, a job needs as many nodes as its tasks and GPUs fill.",
    failing: job!(batch!("max_nodes = 16"), "#SBATCH --nodes=32"),
    passing: job!(batch!("max_nodes = 16"), "#SBATCH --nodes=16"),
};

pub static CPUS_OVER_LIMIT: Rule = Rule {
    name: "cpus-over-limit",
    severity: Severity::Error,
    properties: &[Property::NeedsSpec],
    summary: "A job needs more CPUs than its partition or QoS allows.",
    explanation: "What counts is what the job is given: all threads of each core that it uses, and \
                  every CPU of a node that it has to itself.",
    failing: job!(batch!("max_cpus = 64"), "#SBATCH --ntasks=16 --cpus-per-task=8"),
    passing: job!(batch!("max_cpus = 64"), "#SBATCH --ntasks=16 --cpus-per-task=4"),
};

pub static MEMORY_OVER_LIMIT: Rule = Rule {
    name: "memory-over-limit",
    severity: Severity::Error,
    properties: &[Property::NeedsSpec],
    summary: "A job needs more memory than its partition or QoS allows.",
    explanation: "Sizes are binary, default memory counts too, and `--mem=0` asks for all that a \
                  node has.",
    failing: job!(batch!("max_memory_per_node = \"120 GiB\""), "#SBATCH --mem=128G"),
    passing: job!(batch!("max_memory_per_node = \"120 GiB\""), "#SBATCH --mem=120G"),
};

pub static GRES_OVER_LIMIT: Rule = Rule {
    name: "gres-over-limit",
    severity: Severity::Error,
    properties: &[Property::NeedsSpec],
    summary: "A job needs more GPUs or other generic resources than its partition or QoS allows.",
    explanation: "`--gres` and `--gpus-per-node` count once for each node. A limit for each user \
                  binds a single job too.",
    failing: job!(batch!("max_gpus = 4"), "#SBATCH --nodes=2 --gres=gpu:4"),
    passing: job!(batch!("max_gpus = 4"), "#SBATCH --nodes=2 --gres=gpu:2"),
};

pub static JOBS_OVER_LIMIT: Rule = Rule {
    name: "jobs-over-limit",
    severity: Severity::Error,
    properties: &[Property::NeedsSpec],
    summary: "An array has more tasks, or a higher index, than the cluster allows.",
    explanation: "Each task counts as a submitted job, however few run at once. The highest index \
                  is one less than `max_array_size`.",
    failing: job!(batch!("max_submitted_jobs_per_user = 100"), "#SBATCH --array=0-100%10"),
    passing: job!(batch!("max_submitted_jobs_per_user = 100"), "#SBATCH --array=1-100%10"),
};

pub static BELOW_MINIMUM: Rule = Rule {
    name: "below-minimum",
    severity: Severity::Error,
    properties: &[Property::NeedsSpec],
    summary: "A job asks for less than its partition or QoS demands.",
    explanation: "Centres keep small jobs out of partitions for large ones, and jobs without GPUs \
                  off GPU nodes. Ask for more, or choose another partition or QoS.",
    failing: job!(batch!("min_gpus = 1"), "#SBATCH --time=10"),
    passing: job!(batch!("min_gpus = 1"), "#SBATCH --time=10 --gpus=1"),
};

/// What is counted. Time is in minutes and memory in MiB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resource {
    Time,
    Nodes,
    Cpus,
    Memory,
    Gres(GresName),
    /// Another resource, multiplied by the time limit.
    Minutes(Box<Resource>),
    SubmittedJobs,
    RunningJobs,
}

/// What a limit is for. All but `Least` are maximums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Least,
    Job,
    Node,
    Socket,
    Core,
    Cpu,
    User,
    Account,
    Total,
}

#[derive(Clone, Debug)]
pub struct Bound {
    pub resource: Resource,
    pub scope: Scope,
    /// Where a job is surely refused: at the limit, or a quarter beyond an approximate one. `None`
    /// if it is no figure. It then binds nothing, but still takes precedence.
    pub value: Option<u64>,
    /// The limit as the spec has it.
    pub figure: Limit<Figure>,
    /// Such as ``partition `batch` ``.
    pub owner: String,
    span: Span,
}

pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

impl Resource {
    pub fn gpus() -> Self {
        Self::Gres(GresName::parse(GPU))
    }

    /// An amount with its unit.
    pub fn show(&self, amount: u64) -> String {
        match self {
            Self::Time if amount == FOR_EVER => "unlimited time".to_owned(),
            Self::Time if amount.is_multiple_of(60) && amount <= 100 * 60 => {
                counted(amount / 60, "hour")
            }
            Self::Time => Duration::from_minutes(amount).to_string(),
            Self::Nodes => counted(amount, "node"),
            Self::Cpus => counted(amount, "CPU"),
            Self::Memory => Memory::from_mib(amount).to_string(),
            Self::Gres(gres) => match (gres.is_gpu(), &gres.kind) {
                (true, None) => counted(amount, "GPU"),
                (true, Some(kind)) => counted(amount, &format!("`{kind}` GPU")),
                (false, _) => format!("{} of `{gres}`", Amount(amount)),
            },
            Self::Minutes(inner) => format!("{}-minutes", inner.show(amount).trim_end_matches('s')),
            Self::SubmittedJobs => counted(amount, "submitted job"),
            Self::RunningJobs => counted(amount, "running job"),
        }
    }

    /// The options that decide the amount, the most telling first.
    pub fn options(&self) -> &'static [&'static str] {
        match self {
            Self::Time | Self::Minutes(_) => &["time"],
            Self::Nodes => &["nodes", "nodelist", "ntasks", "gpus"],
            Self::Cpus => &[
                "ntasks",
                "ntasks-per-node",
                "cpus-per-task",
                "cpus-per-gpu",
                "mincpus",
                "nodes",
                "exclusive",
            ],
            Self::Memory => &["mem", "mem-per-cpu", "mem-per-gpu"],
            Self::Gres(_) => &[
                "gpus",
                "gres",
                "gpus-per-node",
                "gpus-per-task",
                "gpus-per-socket",
                "ntasks-per-gpu",
            ],
            Self::SubmittedJobs | Self::RunningJobs => &["array"],
        }
    }

    fn rule(&self) -> &'static Rule {
        match self {
            Self::Time | Self::Minutes(_) => &TIME_OVER_LIMIT,
            Self::Nodes => &NODES_OVER_LIMIT,
            Self::Cpus => &CPUS_OVER_LIMIT,
            Self::Memory => &MEMORY_OVER_LIMIT,
            Self::Gres(_) => &GRES_OVER_LIMIT,
            Self::SubmittedJobs | Self::RunningJobs => &JOBS_OVER_LIMIT,
        }
    }
}

fn amount(figure: Figure) -> u64 {
    match figure {
        Figure::Count(count) | Figure::Amount(Amount(count)) => count,
        Figure::Time(time) => time.minutes(),
        Figure::Memory(memory) => memory.mib(),
    }
}

const SCOPES: [(&str, Scope); 7] = [
    ("_per_node", Scope::Node),
    ("_per_socket", Scope::Socket),
    ("_per_core", Scope::Core),
    ("_per_cpu", Scope::Cpu),
    ("_per_user", Scope::User),
    ("_per_account", Scope::Account),
    ("_in_total", Scope::Total),
];

impl Bound {
    /// The limit that `key`, such as `max_cpus_per_user`, sets in a table of the spec.
    pub fn new(
        table: &str,
        key: &str,
        figure: Limit<Figure>,
        owner: &str,
        places: &Places,
    ) -> Option<Self> {
        let (stem, gres) = key.split_once('.').unwrap_or((key, ""));
        let (side, rest) = stem.split_once('_')?;
        let scoped = SCOPES.iter().find_map(|&(end, scope)| Some((rest.strip_suffix(end)?, scope)));
        let (what, scope) =
            scoped.unwrap_or((rest, if side == "min" { Scope::Least } else { Scope::Job }));
        let resource = match what {
            "time" => Resource::Time,
            "nodes" => Resource::Nodes,
            "cpus" => Resource::Cpus,
            "memory" => Resource::Memory,
            "gpus" => Resource::gpus(),
            "gres" => Resource::Gres(GresName::parse(gres)),
            "node_minutes" => Resource::Minutes(Box::new(Resource::Nodes)),
            "cpu_minutes" => Resource::Minutes(Box::new(Resource::Cpus)),
            "gpu_minutes" => Resource::Minutes(Box::new(Resource::gpus())),
            "submitted_jobs" | "jobs" | "array_tasks" => Resource::SubmittedJobs,
            "running_jobs" => Resource::RunningJobs,
            _ => return None,
        };
        let value = match figure {
            Limit::Exactly(figure) => Some(amount(figure)),
            Limit::About(figure) => {
                let (amount, margin) = (amount(figure), amount(figure).div_ceil(4));
                Some(if scope == Scope::Least {
                    amount - margin
                } else {
                    amount.saturating_add(margin)
                })
            }
            _ => None,
        };
        let span = places.get(&format!("{table}.{key}"));
        Some(Self { resource, scope, value, figure, owner: owner.to_owned(), span })
    }

    /// The figure as the spec has it, even if that is approximate.
    pub fn written(&self) -> Option<u64> {
        match self.figure {
            Limit::Exactly(figure) | Limit::About(figure) => Some(amount(figure)),
            _ => None,
        }
    }

    /// The limit in words, with its unit.
    pub fn shown(&self) -> String {
        match self.figure {
            Limit::Exactly(count @ (Figure::Count(_) | Figure::Amount(_))) => {
                self.resource.show(amount(count))
            }
            Limit::About(count @ (Figure::Count(_) | Figure::Amount(_))) => {
                format!("about {}", self.resource.show(amount(count)))
            }
            figure => figure.to_string(),
        }
    }

    pub fn is(&self, resource: &Resource, scope: Scope) -> bool {
        self.scope == scope && self.resource == *resource
    }

    /// The finding if `amount` breaks the limit. `why` explains an amount that was not typed so.
    pub fn test(&self, amount: u64, at: impl FnOnce() -> Span, why: &str) -> Option<Fault> {
        let limit = self.value?;
        let least = self.scope == Scope::Least;
        if if least { amount >= limit } else { amount <= limit } {
            return None;
        }
        let mut asked = self.resource.show(amount);
        let allowed = self.shown();
        if !why.is_empty() {
            asked = format!("{asked} ({why})");
        }
        let scope = match self.scope {
            Scope::Least | Scope::Job => "",
            Scope::Node => " per node",
            Scope::Socket => " per socket",
            Scope::Core => " per core",
            Scope::Cpu => " per CPU",
            Scope::User => " per user",
            Scope::Account => " per account",
            Scope::Total => " for all users",
        };
        let owner = &self.owner;
        let the = if matches!(self.figure, Limit::About(_)) { "the limit of" } else { "the" };
        let (rule, message, side) = match least {
            true => (
                &BELOW_MINIMUM,
                format!("{asked} is below the minimum of {allowed} of {owner}"),
                "least",
            ),
            false => (
                self.resource.rule(),
                format!("{asked} exceeds {the} {allowed}{scope} of {owner}"),
                "most",
            ),
        };
        let finding = Diagnostic::new(rule, at(), message)
            .related(self.span.clone(), "the limit")
            .help(format!("ask for at {side} {allowed}, or choose another partition or QoS"));
        Some(Fault::by(finding, amount, limit))
    }
}

/// A reason why a job cannot run somewhere.
#[derive(Clone, Debug)]
pub struct Fault {
    pub finding: Diagnostic,
    /// How many times too large or too small the request is. Of several places where a job might
    /// have been meant to run, the nearest miss is reported.
    pub distance: u64,
}

impl Fault {
    /// The distance of a fault that no other amount would mend.
    const FAR: u64 = u32::MAX as u64;

    /// The fault of a partition that takes no job at all, which is the last to be meant.
    pub fn closed(finding: Diagnostic) -> Self {
        Self { finding, distance: Self::FAR * 16 }
    }

    pub fn by(finding: Diagnostic, asked: u64, available: u64) -> Self {
        let percent = asked.max(available).saturating_mul(100).checked_div(asked.min(available));
        Self { finding, distance: percent.map_or(Self::FAR, |percent| percent.min(Self::FAR)) }
    }
}

impl From<Diagnostic> for Fault {
    fn from(finding: Diagnostic) -> Self {
        Self { finding, distance: Self::FAR }
    }
}
