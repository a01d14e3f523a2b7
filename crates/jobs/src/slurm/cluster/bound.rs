//! One limit of a partition or a QoS, and the finding for a job that breaks it.

use base::diagnostic::{Diagnostic, Rule};
use base::places::Places;
use base::source::Span;
use base::units::{Amount, Duration, Limit, Memory};
use spec::Figure;

use crate::rules::{
    BELOW_MINIMUM, CPUS_OVER_LIMIT, GRES_OVER_LIMIT, JOBS_OVER_LIMIT, MEMORY_OVER_LIMIT,
    NODES_OVER_LIMIT, TIME_OVER_LIMIT,
};
use crate::slurm::options::Opt;
use crate::slurm::options::gres::{GPU, GresName};
use crate::slurm::options::numbers::{UNLIMITED, counted};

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

impl Resource {
    pub fn gpus() -> Self {
        Self::Gres(GresName::parse(GPU))
    }

    /// An amount with its unit.
    pub fn show(&self, amount: u64) -> String {
        match self {
            Self::Time if amount == UNLIMITED => "unlimited time".to_owned(),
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
    pub fn options(&self) -> &'static [Opt] {
        match self {
            Self::Time | Self::Minutes(_) => &[Opt::Time],
            Self::Nodes => &[Opt::Nodes, Opt::Nodelist, Opt::Ntasks, Opt::Gpus],
            Self::Cpus => &[
                Opt::Ntasks,
                Opt::NtasksPerNode,
                Opt::CpusPerTask,
                Opt::CpusPerGpu,
                Opt::Mincpus,
                Opt::Nodes,
                Opt::Exclusive,
            ],
            Self::Memory => &[Opt::Mem, Opt::MemPerCpu, Opt::MemPerGpu],
            Self::Gres(_) => &[
                Opt::Gpus,
                Opt::Gres,
                Opt::GpusPerNode,
                Opt::GpusPerTask,
                Opt::GpusPerSocket,
                Opt::NtasksPerGpu,
            ],
            Self::SubmittedJobs | Self::RunningJobs => &[Opt::Array],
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
