//! Why a job finds no nodes, and how to say so.

use base::diagnostic::Diagnostic;
use base::hostlist::HostList;

use super::candidate::Trial;
use super::node_fit::{Lack, Misfit, Shape};
use crate::rules::{EXCEEDS_HARDWARE, UNSATISFIABLE_CONSTRAINT};
use crate::slurm::cluster::bound::{Fault, Resource, Scope};
use crate::slurm::cluster::features::clash;
use crate::slurm::cluster::nodes::Hardware;
use crate::slurm::options::Opt;
use crate::slurm::options::numbers::counted;
use crate::slurm::options::value::{MemoryPer, Value};

/// The options that decide the CPUs on a node, the most telling first.
const CPU_OPTIONS: &[Opt] = &[
    Opt::NtasksPerNode,
    Opt::NtasksPerSocket,
    Opt::CpusPerTask,
    Opt::CpusPerGpu,
    Opt::Mincpus,
    Opt::Ntasks,
    Opt::Mem,
    Opt::MemPerCpu,
    Opt::Exclusive,
];

/// Prints an amount with its unit.
type Show<'a> = Box<dyn Fn(u64) -> String + 'a>;

pub enum Shortage<'a> {
    /// The whole partition has less than is asked for.
    Partition(Resource, u64, u64),
    /// Hosts that the job names, and the partition lacks.
    Outside(HostList),
    /// No node meets the constraint.
    Constraint,
    /// The counts of the constraint cannot be met.
    Counted,
    /// No node is large enough, and this one comes nearest.
    Node(&'a Hardware, Misfit),
    /// So many nodes are asked for, and only so many are suitable.
    Nodes(u64, u64),
    Tasks {
        has: u64,
        nodes: u64,
    },
    Gres {
        at: usize,
        has: u64,
        nodes: u64,
    },
}

impl Shortage<'_> {
    /// Orders shortages from the nearest miss, which is the one to report.
    pub fn rank(&self) -> (u8, u64) {
        match self {
            Self::Tasks { has, .. } | Self::Gres { has, .. } | Self::Nodes(_, has @ 1..) => {
                (0, u64::MAX - has)
            }
            Self::Node(_, Misfit { lack, asked, has }) => {
                let stage = match lack {
                    Lack::Memory => 1,
                    Lack::Tasks | Lack::AllowedCpus(_) => 2,
                    Lack::Cpus => 3,
                    _ => 4,
                };
                (stage, asked.saturating_mul(1000).checked_div(*has).unwrap_or(u64::MAX))
            }
            Self::Counted | Self::Constraint => (5, 0),
            _ => (6, 0),
        }
    }

    pub fn fault(self, trial: &Trial<'_>, shape: Option<&Shape<'_>>) -> Fault {
        let (demand, label) = (trial.demand, trial.queue.label());
        let suitable = |nodes: u64| match demand.max_nodes == Some(nodes) {
            true => format!("{} of {label}", counted(nodes, "node")),
            false => format!("the {} of {label} that suit the job", counted(nodes, "node")),
        };
        let (resource, asked, has, message) = match self {
            Self::Constraint | Self::Counted => {
                return constraint(trial, matches!(self, Self::Counted)).into();
            }
            Self::Node(node, misfit) => return too_small(trial, shape, node, &misfit),
            Self::Outside(hosts) => (Resource::Nodes, 1, 0, format!("`{hosts}` is not in {label}")),
            Self::Partition(resource, asked, has) => {
                let message =
                    format!("the job needs {}, but {label} has {has}", resource.show(asked));
                (resource, asked, has, message)
            }
            Self::Nodes(asked, has) => {
                let message = format!(
                    "the job needs {}, but {has} in {label} can take it",
                    counted(asked, "node")
                );
                (Resource::Nodes, asked, has, message)
            }
            Self::Tasks { has, nodes } => {
                let tasks = demand.tasks.unwrap_or(1);
                let message = format!(
                    "the job has {}, but only {has} fit on {}",
                    counted(tasks, "task"),
                    suitable(nodes)
                );
                (Resource::Cpus, tasks, has, message)
            }
            Self::Gres { at, has, nodes } => {
                let (resource, asked) =
                    (Resource::Gres(demand.gres[at].name.clone()), demand.gres[at].per_job);
                let message = format!(
                    "the job needs {}, but can have only {has} on {}",
                    resource.show(asked),
                    suitable(nodes)
                );
                (resource, asked, has, message)
            }
        };
        let key =
            trial.queue.key(if trial.queue.partition.hosts.is_some() { "hosts" } else { "nodes" });
        let finding = Diagnostic::new(&EXCEEDS_HARDWARE, trial.place(&resource), message)
            .related(trial.machine.place(&key), "its nodes")
            .help("make the job fit, or choose another partition");
        Fault::by(finding, asked, has)
    }
}

fn constraint(trial: &Trial<'_>, counted: bool) -> Diagnostic {
    let (machine, label) = (trial.machine, trial.queue.label());
    let setting = trial.constraint();
    let text = setting.map_or("", |setting| &setting.text);
    let named = match setting.map(|setting| &setting.value) {
        Some(Value::Constraint(constraint)) => constraint.features(),
        _ => Vec::new(),
    };
    let message = match counted {
        true => format!("the job cannot have the nodes that `{text}` counts in {label}"),
        false => format!("no node of {label} meets the constraint `{text}`"),
    };
    let finding = Diagnostic::new(
        &UNSATISFIABLE_CONSTRAINT,
        setting.map_or(&trial.request.span, |setting| &setting.span).clone(),
        message,
    )
    .help("ask for features that occur together, or choose another partition");
    match clash(machine.cluster(), &named) {
        Some([one, other]) => finding.related(
            machine.place(&format!("features.{one}.excludes")),
            format!("`{one}` never occurs with `{other}`"),
        ),
        None => finding.related(machine.place(&trial.queue.key("nodes")), "its nodes"),
    }
}

fn too_small(
    trial: &Trial<'_>,
    shape: Option<&Shape<'_>>,
    node: &Hardware,
    misfit: &Misfit,
) -> Fault {
    let &Misfit { ref lack, asked, has } = misfit;
    let (demand, request) = (trial.demand, trial.request);
    let mut why = match (lack, shape) {
        (Lack::Cpus | Lack::AllowedCpus(_), Some(shape)) if shape.cpus_added => {
            "with those that Slurm adds for its memory"
        }
        (Lack::AllowedCpus(_), Some(shape)) if shape.is_whole_node() => "a whole node",
        (Lack::Memory, _) if demand.memory.is_none() => "by default",
        (Lack::Memory, _) if !matches!(demand.memory, Some(MemoryPer::Node(_))) => "in all",
        _ => "",
    }
    .to_owned();
    if let Lack::AllowedCpus(scope) = lack {
        let sockets = node.sockets.filter(|_| *scope == Scope::Socket).unwrap_or(1).max(1);
        let bound = trial.terms.own(&Resource::Cpus, *scope);
        if let Some(fault) = bound.and_then(|bound| {
            bound.test(asked.div_ceil(sockets), || request.span_of(CPU_OPTIONS), &why)
        }) {
            return fault;
        }
    }
    let (show, options, key): (Show<'_>, &[Opt], &str) = match lack {
        Lack::Gres(at) => {
            let gres = &demand.gres[*at];
            let key = if gres.name.is_gpu() { "gpus" } else { "gres" };
            (
                Box::new(|n| Resource::Gres(gres.name.clone()).show(n)),
                std::slice::from_ref(&gres.option),
                key,
            )
        }
        Lack::Sockets => (
            Box::new(|n| counted(n, "socket")),
            &[Opt::SocketsPerNode, Opt::ExtraNodeInfo],
            "sockets",
        ),
        Lack::SocketCores => (
            Box::new(|n| counted(n, "core") + " per socket"),
            &[Opt::CoresPerSocket, Opt::ExtraNodeInfo],
            "cores_per_socket",
        ),
        Lack::Threads => (
            Box::new(|n| counted(n, "thread") + " per core"),
            &[Opt::ThreadsPerCore, Opt::ExtraNodeInfo],
            "threads_per_core",
        ),
        Lack::TmpDisk => {
            (Box::new(|n| Resource::Memory.show(n) + " of temporary disk"), &[Opt::Tmp], "tmp_disk")
        }
        Lack::SocketTasks => (
            Box::new(|n| format!("room for {} per socket", counted(n, "task"))),
            &[Opt::NtasksPerSocket],
            "cores_per_socket",
        ),
        Lack::Tasks => {
            (Box::new(|n| format!("room for {}", counted(n, "task"))), CPU_OPTIONS, "cores")
        }
        Lack::Cpus | Lack::AllowedCpus(_) => {
            (Box::new(|n| Resource::Cpus.show(n)), CPU_OPTIONS, "cores")
        }
        Lack::Memory => {
            let key = if node.memory_is_usable { "usable_memory" } else { "memory" };
            (Box::new(|n| Resource::Memory.show(n)), Resource::Memory.options(), key)
        }
    };
    if !why.is_empty() {
        why = format!(" ({why})");
    }
    let halved = *lack == Lack::Cpus && node.cpus != Some(has);
    let those = if trial.constraint().is_some()
        || !demand.gres.is_empty() && !matches!(lack, Lack::Gres(_))
    {
        "the suitable nodes"
    } else {
        "the nodes"
    };
    let offer = match has {
        0 => "none".to_owned(),
        _ if halved => format!("at most {} for a job that leaves threads idle", show(has)),
        _ => format!("at most {}", show(has)),
    };
    let message = format!(
        "the job needs {} on a node{why}, but {those} of {} have {offer}",
        show(asked),
        trial.queue.label()
    );
    let at = request.span_of(&[options, &[Opt::Partition]].concat());
    let finding = Diagnostic::new(&EXCEEDS_HARDWARE, at, message)
        .related(
            trial.machine.place(&format!("nodes.{}.{key}", node.name)),
            format!("node type `{}`", node.name),
        )
        .help("ask for less on each node, or choose another partition");
    Fault::by(finding, asked, has)
}
