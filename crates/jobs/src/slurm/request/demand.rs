//! What a job asks for, once its options have been combined as the submitting command does it.

use base::diagnostic::Diagnostic;
use base::hostlist::HostList;
use base::units::counted;
use spec::{GresName, Resource};

use super::conflicts::{Conflict, conflict};
use super::{Request, conflicts, overriding_hint};
use crate::rules::FEWER_TASKS_THAN_NODES;
use crate::slurm::options::{MemoryPer, Opt, Value, numbers};
use crate::submission::Command;

/// The options that ask for generic resources. Of two for each node, the later one wins.
pub const GRES_OPTIONS: [Opt; 5] =
    [Opt::Gpus, Opt::GpusPerNode, Opt::Gres, Opt::GpusPerSocket, Opt::GpusPerTask];

/// One generic resource that a job asks for. Zero stands for a count that is not given.
#[derive(Clone, Debug)]
pub struct GresDemand {
    pub name: GresName,
    /// The option that asks for it.
    pub option: Opt,
    pub per_job: u64,
    pub per_node: u64,
    pub per_socket: u64,
    pub per_task: u64,
}

/// The resources that a job asks for. `None` stands for what it leaves to Slurm.
#[derive(Clone, Debug, Default)]
pub struct Demand {
    pub min_nodes: Option<u64>,
    pub max_nodes: Option<u64>,
    pub tasks: Option<u64>,
    pub tasks_per_node: Option<u64>,
    pub tasks_per_socket: Option<u64>,
    pub tasks_per_core: Option<u64>,
    pub tasks_per_gpu: Option<u64>,
    pub cpus_per_task: Option<u64>,
    pub cpus_per_gpu: Option<u64>,
    /// The fewest CPUs, sockets, cores of a socket and threads of a core that a node must have.
    pub min_cpus: Option<u64>,
    pub sockets: Option<u64>,
    pub socket_cores: Option<u64>,
    pub threads: Option<u64>,
    pub memory: Option<MemoryPer>,
    pub gres: Vec<GresDemand>,
    pub overcommit: bool,
    pub exclusive: bool,
    /// Hosts that the job must have, and the only ones that it may have.
    pub required_hosts: Option<HostList>,
    pub host_pool: Option<HostList>,
}

impl Demand {
    pub fn new(request: &Request, out: &mut Vec<Diagnostic>) -> Result<Self, Conflict> {
        conflicts::check(request)?;
        let count = |name| request.number(name).filter(|&count| count > 0);
        let per_cpu = |mib: u64| if mib == 0 { MemoryPer::Node(0) } else { MemoryPer::Cpu(mib) };
        let sharing = request.text(Opt::Exclusive);
        let mut demand = Self {
            tasks: count(Opt::Ntasks),
            tasks_per_node: count(Opt::NtasksPerNode),
            tasks_per_socket: count(Opt::NtasksPerSocket),
            tasks_per_core: count(Opt::NtasksPerCore),
            tasks_per_gpu: count(Opt::NtasksPerGpu),
            cpus_per_task: count(Opt::CpusPerTask),
            cpus_per_gpu: count(Opt::CpusPerGpu),
            min_cpus: count(Opt::Mincpus),
            sockets: count(Opt::SocketsPerNode),
            socket_cores: count(Opt::CoresPerSocket),
            threads: count(Opt::ThreadsPerCore),
            memory: (request.number(Opt::Mem).map(MemoryPer::Node))
                .or(request.number(Opt::MemPerCpu).map(per_cpu))
                .or(count(Opt::MemPerGpu).map(MemoryPer::Gpu)),
            overcommit: request.has(Opt::Overcommit),
            exclusive: matches!(sharing, Some("" | "exclusive" | "allocation")),
            ..Self::default()
        };
        demand.read_topology(request);
        demand.read_nodes(request)?;
        demand.settle_tasks(request, out);
        demand.check_plane(request)?;
        demand.read_gres(request)?;
        demand.settle_gres(request)?;
        Ok(demand)
    }

    /// The CPUs that Slurm counts for the job before it has chosen nodes.
    pub fn cpus(&self) -> u64 {
        let nodes = self.min_nodes.unwrap_or(1);
        let tasks = self.tasks.unwrap_or(nodes.saturating_mul(self.tasks_per_node.unwrap_or(1)));
        if self.overcommit { nodes } else { tasks.saturating_mul(self.cpus_per_task.unwrap_or(1)) }
    }

    /// The least of each generic resource that the job gets on so many nodes.
    pub fn gres_on(&self, nodes: u64) -> Vec<(GresName, u64)> {
        self.gres.iter().map(|gres| (gres.name.clone(), gres.total(nodes, self))).collect()
    }

    pub fn has_gpus(&self) -> bool {
        self.gres.iter().any(|gres| gres.name.is_gpu())
    }

    fn read_topology(&mut self, request: &Request) {
        if let Some(Value::Topology([sockets, cores, threads])) = request.value(Opt::ExtraNodeInfo)
        {
            self.sockets = sockets.or(self.sockets);
            self.socket_cores = cores.or(self.socket_cores);
            self.threads = threads.or(self.threads).filter(|&threads| threads > 0);
        }
        if overriding_hint(request.dialect).iter().any(|&option| request.has(option)) {
            return;
        }
        for hint in request.known(Opt::Hint).iter().flat_map(|hint| hint.text.split(',')) {
            match hint.to_ascii_lowercase().as_str() {
                "compute_bound" => {
                    (self.sockets, self.socket_cores, self.threads) = (None, None, Some(1))
                }
                "memory_bound" => (self.socket_cores, self.threads) = (Some(1), Some(1)),
                "nomultithread" => self.threads = Some(1),
                _ => self.threads = None,
            }
        }
    }

    fn read_nodes(&mut self, request: &Request) -> Result<(), Conflict> {
        if let Some(&Value::Nodes(least, most)) = request.value(Opt::Nodes) {
            (self.min_nodes, self.max_nodes) = (Some(least.max(1)), most);
        }
        let Some(Value::Hosts(hosts)) = request.value(Opt::Nodelist) else { return Ok(()) };
        match self.max_nodes.filter(|&most| hosts.len() > most) {
            Some(most) if request.dialect.up_to_22_05() => {
                let named = counted(hosts.len(), "host");
                let message = format!("{named} are named, but the job has at most {most}");
                let help = "name fewer hosts, or ask for more nodes";
                return conflict([Opt::Nodelist, Opt::Nodes], message, help);
            }
            Some(_) => self.host_pool = Some(hosts.clone()),
            None if request.may_be_unknown(&[Opt::Nodes]) && !request.dialect.up_to_22_05() => {
                self.host_pool = Some(hosts.clone())
            }
            None if hosts.is_empty() => {}
            None => {
                self.min_nodes = self.min_nodes.max(Some(hosts.len()));
                self.required_hosts = Some(hosts.clone());
            }
        }
        Ok(())
    }

    /// `--distribution=plane=N` deals out tasks N at a time, and must reach every node.
    fn check_plane(&self, request: &Request) -> Result<(), Conflict> {
        let distribution = request.text(Opt::Distribution);
        let size = distribution.and_then(|text| numbers::whole(text.strip_prefix("plane=")?));
        let counts_one = request.submission.command == Command::Sbatch
            && request.dialect.up_to_22_05()
            && !request.may_be_unknown(&[Opt::Ntasks, Opt::NtasksPerNode]);
        let (Some(size), Some(nodes), Some(tasks)) =
            (size, self.min_nodes, self.tasks.or(counts_one.then_some(1)))
        else {
            return Ok(());
        };
        if size.saturating_mul(nodes - 1) < tasks {
            return Ok(());
        }
        let message =
            format!("{} in planes of {size} cannot reach {nodes} nodes", counted(tasks, "task"));
        conflict([Opt::Distribution, Opt::Ntasks], message, "make the planes smaller")
    }

    /// Works out the tasks from the nodes or the nodes from the tasks, where only one is given.
    fn settle_tasks(&mut self, request: &Request, out: &mut Vec<Diagnostic>) {
        let nodes = self.min_nodes.unwrap_or(1);
        let is_fixed = self.max_nodes.is_none_or(|most| most == nodes);
        let Some(tasks) = self.tasks else {
            let shape = [self.sockets, self.socket_cores, self.threads];
            let sized = self.min_nodes.is_some() || request.known(Opt::ExtraNodeInfo).is_some();
            if request.has(Opt::Ntasks) {
                return;
            }
            if let Some(each) = self.tasks_per_node {
                let is_known = self.min_nodes.is_some()
                    || request.dialect.up_to_22_05() && !request.may_be_unknown(&[Opt::Nodes]);
                self.tasks = (is_fixed && is_known).then(|| nodes.saturating_mul(each));
            } else if sized
                && is_fixed
                && shape.iter().any(Option::is_some)
                && !request.may_be_unknown(&[Opt::Ntasks, Opt::NtasksPerNode])
            {
                self.tasks =
                    Some(shape.into_iter().flatten().fold(nodes, u64::saturating_mul).max(1));
            }
            return;
        };
        if self.min_nodes.is_none() {
            if request.dialect.spreads_tasks
                && !request.may_be_unknown(&[Opt::Nodes])
                && self.tasks_per_node.is_none()
            {
                (self.min_nodes, self.max_nodes) = (Some(1), Some(tasks));
            }
            return;
        }
        self.max_nodes = self.max_nodes.map(|most| most.min(tasks));
        if tasks < nodes {
            let (few_tasks, few_nodes) = (counted(tasks, "task"), counted(tasks, "node"));
            let message = format!("with {few_tasks}, the job gets {few_nodes} and not {nodes}");
            let finding =
                Diagnostic::new(&FEWER_TASKS_THAN_NODES, request.span_of(&[Opt::Ntasks]), message)
                    .related(request.span_of(&[Opt::Nodes, Opt::Nodelist]), "the nodes")
                    .help(format!("for {tasks} on each node, write `--ntasks-per-node={tasks}`"));
            out.push(finding);
            (self.min_nodes, self.max_nodes) = (Some(tasks), Some(tasks));
            self.host_pool =
                self.host_pool.take().or(self.required_hosts.take_if(|hosts| hosts.len() > tasks));
        }
    }

    fn read_gres(&mut self, request: &Request) -> Result<(), Conflict> {
        for option in GRES_OPTIONS {
            let Some(Value::Gres(list)) = request.value(option) else { continue };
            for (name, count) in list {
                let half_typed = |other: &&GresDemand| {
                    other.name.name == name.name && other.name.kind.is_some() != name.kind.is_some()
                };
                if let Some(other) = self.gres.iter().find(half_typed) {
                    let message =
                        format!("`{}` is asked for both with and without a type", name.name);
                    let help = "give the type in both places, or in neither";
                    return conflict([option, other.option], message, help);
                }
                let at =
                    self.gres.iter().position(|gres| gres.name == *name).unwrap_or_else(|| {
                        self.gres.push(GresDemand::new(name.clone(), option));
                        self.gres.len() - 1
                    });
                let gres = &mut self.gres[at];
                *match option {
                    Opt::Gpus => &mut gres.per_job,
                    Opt::GpusPerSocket => &mut gres.per_socket,
                    Opt::GpusPerTask => &mut gres.per_task,
                    _ => &mut gres.per_node,
                } = *count;
            }
        }
        Ok(())
    }
}

impl GresDemand {
    pub(super) fn new(name: GresName, option: Opt) -> Self {
        Self { name, option, per_job: 0, per_node: 0, per_socket: 0, per_task: 0 }
    }

    pub fn resource(&self) -> Resource {
        Resource::gres(self.name.clone())
    }

    /// The least that a job with so many nodes gets.
    pub fn total(&self, nodes: u64, demand: &Demand) -> u64 {
        self.per_job.max(self.on_a_node(demand).saturating_mul(nodes))
    }

    /// The least that each node must have.
    pub fn on_a_node(&self, demand: &Demand) -> u64 {
        let by_socket = self.per_socket.saturating_mul(demand.sockets.unwrap_or(1));
        self.per_node.max(by_socket).max(self.per_task).max(1)
    }
}
