//! What a job needs of each node once a partition's defaults and limits on memory have acted, and
//! how much of the job one node can hold.

use spec::Allocation;

use super::candidate::Trial;
use crate::slurm::cluster::ResolvedPartition;
use crate::slurm::cluster::bound::{Fault, Resource, Scope};
use crate::slurm::cluster::nodes::{Hardware, NodeGroup};
use crate::slurm::options::Opt;
use crate::slurm::options::numbers::counted;
use crate::slurm::options::value::MemoryPer;
use crate::slurm::request::demand::{Demand, GresDemand};

/// Stands for a figure that the spec lacks, which is enough for any job.
pub const AMPLE: u64 = u64::MAX;

#[derive(Debug)]
pub struct Shape<'a> {
    pub demand: &'a Demand,
    pub cpus_per_task: u64,
    /// The fewest tasks and CPUs on each node.
    pub node_tasks: u64,
    pub node_cpus: u64,
    pub tasks_per_core: Option<u64>,
    pub cpus_per_gpu: Option<u64>,
    pub memory: Option<MemoryPer>,
    pub tracks_memory: bool,
    pub allocation: Option<Allocation>,
    /// Whether Slurm has added CPUs to keep the memory of each within its limit.
    pub cpus_added: bool,
    uses_all_threads: bool,
    /// Up to 22.05, a node must have room for as many tasks as the job allows it, a socket or a
    /// core, even if the job has fewer or overcommits.
    spare_tasks: u64,
    tmp_disk: u64,
    max_node_cpus: u64,
    max_socket_cpus: u64,
}

/// How much of a job one node can hold.
#[derive(Clone, Debug)]
pub struct Room {
    pub tasks: u64,
    /// Of each generic resource of the job, in its order.
    pub gres: Vec<u64>,
}

/// Why a node cannot be part of a job.
#[derive(Clone, Debug)]
pub struct Misfit {
    pub lack: Lack,
    pub asked: u64,
    pub has: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lack {
    Gres(usize),
    Sockets,
    SocketCores,
    Threads,
    TmpDisk,
    Cpus,
    /// The node has the CPUs, but the partition does not give a job that many.
    AllowedCpus(Scope),
    Tasks,
    SocketTasks,
    Memory,
}

fn need(lack: Lack, asked: u64, has: Option<u64>) -> Result<(), Misfit> {
    match has {
        Some(has) if has < asked => Err(Misfit { lack, asked, has }),
        _ => Ok(()),
    }
}

/// The node that Slurm takes for typical of a partition: the first by name. Where the names are
/// unknown, the one with the least of `figure`.
fn typical(queue: &ResolvedPartition, figure: fn(&Hardware) -> Option<u64>) -> Option<u64> {
    let first_host = |group: &NodeGroup| group.hosts.as_ref()?.iter().next();
    let named: Option<Vec<_>> =
        queue.groups.iter().map(|g| Some((first_host(g)?, figure(&g.hardware)))).collect();
    match named {
        Some(named) => named.into_iter().min()?.1,
        None => queue.groups.iter().map(|group| figure(&group.hardware)).min()?,
    }
}

impl<'a> Shape<'a> {
    /// The memory that Slurm takes `--mem=0` to mean before it has chosen nodes.
    pub fn node_memory(queue: &ResolvedPartition) -> Option<u64> {
        typical(queue, |node| node.memory.filter(|_| node.memory_is_usable))
    }

    pub fn new(trial: &Trial<'a>) -> Result<Self, Box<Fault>> {
        let (demand, queue, request) = (trial.demand, trial.queue, trial.request);
        let scheduler = &trial.machine.cluster().scheduler;
        let has_gpus = demand.gres.iter().any(|gres| gres.name.is_gpu());
        let by_default = demand.cpus_per_task.is_none()
            && !request.may_be_unknown(&[Opt::CpusPerTask, Opt::CpusPerGpu]);
        let cpus_per_gpu = demand
            .cpus_per_gpu
            .or(queue.default_cpus_per_gpu.filter(|_| by_default))
            .filter(|_| has_gpus);
        let gpus_per_task = demand.gres.iter().map(|gres| gres.per_task).max().unwrap_or(0);
        let is_old = trial.machine.dialect.is_old();
        let node_tasks = match (demand.tasks_per_node, demand.tasks) {
            (Some(each), Some(all)) if !is_old => each.min(all.div_ceil(trial.min_nodes)),
            (Some(each), _) => each,
            (None, Some(all)) if demand.max_nodes == Some(1) => all,
            _ => 1,
        };
        let limit = |scope| trial.terms.own_value(&Resource::Cpus, scope).unwrap_or(AMPLE);
        let one_task_per_core = scheduler.one_task_per_core == Some(true)
            && !request.may_be_unknown(&[Opt::NtasksPerCore, Opt::Hint])
            && request
                .known(Opt::Hint)
                .is_none_or(|hint| !hint.text.eq_ignore_ascii_case("multithread"));
        // `select/linear` counts CPUs without looking at cores.
        let is_linear =
            scheduler.allocation == Some(Allocation::Node) && scheduler.gpu_options == Some(false);
        let mut shape = Self {
            demand,
            cpus_per_task: demand
                .cpus_per_task
                .unwrap_or(1)
                .max(cpus_per_gpu.unwrap_or(0).saturating_mul(gpus_per_task)),
            node_tasks,
            node_cpus: demand.min_cpus.unwrap_or(1),
            tasks_per_core: demand.tasks_per_core.or(one_task_per_core.then_some(1)),
            cpus_per_gpu,
            memory: trial.memory(queue),
            tracks_memory: scheduler.tracks_memory != Some(false),
            allocation: if demand.exclusive { Some(Allocation::Node) } else { queue.allocation },
            cpus_added: false,
            spare_tasks: demand
                .tasks_per_node
                .or(demand
                    .tasks_per_socket
                    .or(demand.tasks_per_core)
                    .filter(|_| !demand.overcommit))
                .filter(|_| is_old && !is_linear)
                .unwrap_or(0),
            uses_all_threads: is_linear || one_task_per_core && cpus_per_gpu.is_some(),
            tmp_disk: request.number(Opt::Tmp).unwrap_or(0),
            max_node_cpus: limit(Scope::Node),
            max_socket_cpus: limit(Scope::Socket),
        };
        shape.limit_memory(trial)?;
        if has_gpus
            && demand.memory.is_none()
            && !request.may_be_unknown(Resource::Memory.options())
        {
            shape.memory = queue.default_memory_per_gpu.map(MemoryPer::Gpu).or(shape.memory);
        }
        Ok(shape)
    }

    pub fn is_whole_node(&self) -> bool {
        self.allocation == Some(Allocation::Node)
    }

    /// A limit for each node refuses a job. A limit for each CPU gives it more CPUs.
    fn limit_memory(&mut self, trial: &Trial<'_>) -> Result<(), Box<Fault>> {
        let (terms, queue, demand) = (&trial.terms, trial.queue, self.demand);
        let memory = match self.memory {
            Some(MemoryPer::Node(0)) => Self::node_memory(queue).map(MemoryPer::Node),
            memory => memory,
        };
        // Of nodes with different cores, those with the fewest threads give a CPU the most.
        let core_cpus = |node: &Hardware| self.threads_used(node).or(node.core_cpus).unwrap_or(1);
        let core_cpus = queue.groups.iter().map(|group| core_cpus(&group.hardware)).min();
        match (memory, terms.memory_per_cpu(core_cpus.unwrap_or(1), |bound| bound.value)) {
            (Some(MemoryPer::Cpu(mib)), Some(most)) if mib > most => {
                let factor = mib.div_ceil(most);
                self.cpus_per_task = self.cpus_per_task.saturating_mul(factor);
                self.memory = Some(MemoryPer::Cpu(mib.div_ceil(factor)));
                self.cpus_added = true;
            }
            (Some(MemoryPer::Node(mib)), Some(most)) if mib.div_ceil(most) > self.least_cpus() => {
                self.node_cpus = mib.div_ceil(most);
                if let Some(tasks) = demand.tasks_per_node {
                    self.cpus_per_task = self.node_cpus.div_ceil(tasks);
                }
                self.cpus_added = true;
            }
            _ => {}
        }
        let Some(bound) = terms.own(&Resource::Memory, Scope::Node) else { return Ok(()) };
        let (mib, why) = match memory {
            Some(MemoryPer::Node(mib)) if self.memory == Some(MemoryPer::Node(0)) => {
                (mib, "all of a node".to_owned())
            }
            Some(MemoryPer::Node(mib)) => (mib, String::new()),
            Some(MemoryPer::Cpu(mib)) => {
                let spread = demand
                    .tasks
                    .zip(demand.max_nodes)
                    .map_or(1, |(tasks, nodes)| tasks.div_ceil(nodes.max(1)));
                let asked = spread
                    .max(demand.tasks_per_node.unwrap_or(1))
                    .saturating_mul(demand.cpus_per_task.unwrap_or(1));
                let all = typical(queue, |node| node.cpus).filter(|_| self.is_whole_node());
                let cpus = all.unwrap_or(asked.max(demand.min_cpus.unwrap_or(1)));
                (mib.saturating_mul(cpus), format!("for {}", counted(cpus, "CPU")))
            }
            _ => return Ok(()),
        };

        bound
            .test(mib, || trial.place(&Resource::Memory), &why)
            .map_or(Ok(()), |fault| Err(Box::new(fault)))
    }

    /// The CPUs that the job needs on each node at the least.
    pub fn least_cpus(&self) -> u64 {
        self.node_cpus.max(self.task_cpus())
    }

    fn task_cpus(&self) -> u64 {
        let tasks = if self.demand.overcommit { 1 } else { self.node_tasks };
        tasks.saturating_mul(self.cpus_per_task)
    }

    /// How many CPUs of each core the job may use, if it does not simply use all.
    pub fn threads_used(&self, node: &Hardware) -> Option<u64> {
        if self.uses_all_threads {
            return None;
        }
        let by_tasks = self.tasks_per_core.map(|tasks| tasks.saturating_mul(self.cpus_per_task));
        let wanted = [self.demand.threads, by_tasks].into_iter().flatten().min()?;
        Some(wanted.min(node.core_cpus.unwrap_or(AMPLE)))
    }

    fn usable_cpus(&self, node: &Hardware) -> Option<u64> {
        match (self.threads_used(node), node.cores) {
            (Some(threads), Some(cores)) => {
                Some(cores.saturating_mul(threads).min(node.cpus.unwrap_or(AMPLE)))
            }
            _ => node.cpus,
        }
    }

    fn gres_on_a_node(&self, gres: &GresDemand) -> u64 {
        gres.on_a_node(self.demand).max(gres.per_task.saturating_mul(self.node_tasks))
    }

    /// How much of the job a node can hold, or the first thing that it lacks.
    pub fn room(&self, node: &Hardware) -> Result<Room, Misfit> {
        let demand = self.demand;
        for (index, gres) in demand.gres.iter().enumerate() {
            need(Lack::Gres(index), self.gres_on_a_node(gres), node.amount_of(&gres.name))?;
        }
        need(Lack::Sockets, demand.sockets.unwrap_or(0), node.sockets)?;
        need(Lack::SocketCores, demand.socket_cores.unwrap_or(0), node.socket_cores)?;
        need(Lack::Threads, demand.threads.unwrap_or(0), node.threads)?;
        need(Lack::TmpDisk, self.tmp_disk, node.tmp_disk)?;

        let gpus = demand.gres.iter().filter(|gres| gres.name.is_gpu());
        let gpus = gpus.map(|gres| match self.is_whole_node() {
            true => node.amount_of(&gres.name).unwrap_or(0).max(self.gres_on_a_node(gres)),
            false => self.gres_on_a_node(gres),
        });
        let gpus = gpus.fold(0, u64::saturating_add);
        let cpus_per_gpu = self
            .cpus_per_gpu
            .or(demand.tasks_per_gpu.map(|tasks| tasks.saturating_mul(self.cpus_per_task)));
        let for_gpus = cpus_per_gpu.unwrap_or(0).saturating_mul(gpus);
        let spare = self.spare_tasks.saturating_mul(self.cpus_per_task);
        let needed = self.least_cpus().max(for_gpus).max(spare);
        let usable = self.usable_cpus(node);
        need(Lack::Cpus, needed, usable)?;
        if self.spare_tasks > 0 {
            let socket_cpus =
                node.socket_cores.zip(node.core_cpus).map(|(a, b)| a.saturating_mul(b));
            need(Lack::SocketTasks, demand.tasks_per_socket.unwrap_or(0), socket_cpus)?;
        }
        // `--mincpus` only chooses nodes as far as the partition's limits are concerned.
        let used = self.task_cpus().max(for_gpus).max(spare);
        let given = node.cpus.filter(|_| self.is_whole_node()).unwrap_or(used);
        let by_socket = self.max_socket_cpus.saturating_mul(node.sockets.unwrap_or(AMPLE));
        need(Lack::AllowedCpus(Scope::Node), given, Some(self.max_node_cpus))?;
        need(Lack::AllowedCpus(Scope::Socket), given, Some(by_socket))?;
        let cpus = usable.unwrap_or(AMPLE).min(self.max_node_cpus).min(by_socket);
        let cpus = cpus.min(self.cpus_with_memory(node, needed, gpus)?);

        let tasks = self.tasks_on(node, cpus);
        need(Lack::Tasks, self.node_tasks, Some(tasks))?;
        let mut room =
            Room { tasks: tasks.min(demand.tasks_per_node.unwrap_or(AMPLE)), gres: Vec::new() };
        for gres in &demand.gres {
            let mut amount = node.amount_of(&gres.name).unwrap_or(AMPLE);
            if gres.name.is_gpu() {
                amount = amount.min(cpus_per_gpu.map_or(AMPLE, |each| cpus / each));
                if let (Some(MemoryPer::Gpu(mib)), Some(memory), true) =
                    (self.memory, node.memory, self.tracks_memory)
                {
                    amount = amount.min(memory / mib);
                }
            }
            room.tasks = room.tasks.min(amount.checked_div(gres.per_task).unwrap_or(AMPLE));
            room.gres.push(if gres.per_node > 0 { gres.per_node } else { amount });
        }
        Ok(room)
    }

    /// How many tasks a node can hold, of which the job may use so many CPUs.
    fn tasks_on(&self, node: &Hardware, cpus: u64) -> u64 {
        if self.demand.overcommit {
            return AMPLE;
        }
        let by_cpus = (cpus != AMPLE).then(|| cpus / self.cpus_per_task);
        let cores_each =
            self.threads_used(node).map(|threads| self.cpus_per_task.div_ceil(threads.max(1)));
        let by_cores = node.cores.zip(cores_each).filter(|_| self.tasks_per_core == Some(1));
        let by_cores = by_cores.map(|(cores, each)| cores / each);
        let by_sockets =
            self.demand.tasks_per_socket.zip(node.sockets).map(|(a, b)| a.saturating_mul(b));
        [by_cpus, by_cores, by_sockets].into_iter().flatten().fold(AMPLE, u64::min)
    }

    /// The CPUs that are charged memory together, because the job is given them together.
    fn unit(&self, node: &Hardware) -> Option<u64> {
        let threads = self.threads_used(node).or(node.core_cpus);
        let unit = match self.allocation? {
            Allocation::Cpu => 1,
            Allocation::Core => threads?,
            Allocation::Socket => threads?.saturating_mul(node.socket_cores?),
            Allocation::Node => self.usable_cpus(node)?,
        };
        Some(unit.max(1))
    }

    /// How many CPUs of a node its memory is enough for.
    fn cpus_with_memory(&self, node: &Hardware, needed: u64, gpus: u64) -> Result<u64, Misfit> {
        let Some(memory) = node.memory else { return Ok(AMPLE) };
        match self.memory {
            Some(MemoryPer::Cpu(mib)) if self.tracks_memory => {
                let unit = self.unit(node).unwrap_or(1);
                // A task that has a core to itself is charged for its idle threads too.
                let is_alone = self.tasks_per_core == Some(1) && self.cpus_per_task == 1;
                let by_core =
                    matches!(self.allocation, Some(Allocation::Core | Allocation::Socket));
                let idle_threads = node
                    .core_cpus
                    .filter(|_| is_alone && by_core && self.demand.threads.is_none())
                    .unwrap_or(1);
                let each = mib.saturating_mul(idle_threads);
                need(
                    Lack::Memory,
                    needed.div_ceil(unit).saturating_mul(unit).saturating_mul(each),
                    Some(memory),
                )?;
                Ok(memory / each / unit * unit)
            }
            Some(MemoryPer::Gpu(mib)) if self.tracks_memory => {
                need(Lack::Memory, mib.saturating_mul(gpus), Some(memory)).map(|()| AMPLE)
            }
            Some(MemoryPer::Node(mib) | MemoryPer::Cpu(mib)) => {
                need(Lack::Memory, mib, Some(memory)).map(|()| AMPLE)
            }
            _ => Ok(AMPLE),
        }
    }
}
