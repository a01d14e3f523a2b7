//! What a job needs of each node once a partition's defaults and limits on memory have acted, and
//! how much of the job one node can hold.

use spec::{Allocation, Resource, Scope};

use super::trial::Trial;
use crate::amounts::threshold;
use crate::slurm::cluster::Hardware;
use crate::slurm::options::{MemoryPer, Opt};
use crate::slurm::request::{Demand, GresDemand};
use crate::violation::{Basis, NodeLack, Shortfall, Violation};

/// Stands for a figure that the spec lacks, which is enough for any job.
pub const AMPLE: u64 = u64::MAX;

#[derive(Debug)]
pub struct NodeNeeds<'a> {
    demand: &'a Demand,
    pub cpus_per_task: u64,
    /// The fewest tasks and CPUs on each node.
    node_tasks: u64,
    node_cpus: u64,
    tasks_per_core: Option<u64>,
    pub cpus_per_gpu: Option<u64>,
    pub memory: Option<MemoryPer>,
    tracks_memory: bool,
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
pub struct NodeCapacity {
    pub tasks: u64,
    /// Of each generic resource of the job, in its order.
    pub gres: Vec<u64>,
}

/// Fails if a node is known to have less than the job asks for.
fn need(lack: NodeLack, asked: u64, has: Option<u64>) -> Result<(), Shortfall<NodeLack>> {
    match has {
        Some(has) if has < asked => Err(Shortfall { lack, asked, has }),
        _ => Ok(()),
    }
}

impl<'a> NodeNeeds<'a> {
    /// Fails if the job asks for more memory on a node than the partition allows.
    pub fn new<'c>(trial: &Trial<'c, 'a>) -> Result<Self, Box<Violation<'c>>> {
        let (demand, partition, request) = (trial.demand, trial.partition, trial.request);
        let (scheduler, is_old) = (trial.cluster.scheduler(), request.dialect.up_to_22_05());
        let gets_default_cpus = demand.cpus_per_task.is_none()
            && !request.may_be_unknown(&[Opt::CpusPerTask, Opt::CpusPerGpu]);
        let cpus_per_gpu = match demand.cpus_per_gpu {
            _ if !demand.has_gpus() => None,
            None if gets_default_cpus => partition.default_cpus_per_gpu,
            given => given,
        };
        let gpus_per_task = demand.gres.iter().map(|gres| gres.per_task).max().unwrap_or(0);
        let cpus_for_gpus = cpus_per_gpu.unwrap_or(0).saturating_mul(gpus_per_task);
        let node_tasks = match (demand.tasks_per_node, demand.tasks) {
            (Some(each), Some(all)) if !is_old => each.min(all.div_ceil(trial.min_nodes)),
            (Some(each), _) => each,
            (None, Some(all)) if demand.max_nodes == Some(1) => all,
            _ => 1,
        };
        let one_task_per_core = scheduler.one_task_per_core == Some(true)
            && !request.may_be_unknown(&[Opt::NtasksPerCore, Opt::Hint])
            && request.text(Opt::Hint).is_none_or(|hint| !hint.eq_ignore_ascii_case("multithread"));
        // `select/linear` counts CPUs without looking at cores.
        let is_linear =
            scheduler.allocation == Some(Allocation::Node) && scheduler.gpu_options == Some(false);
        let spare_tasks = match demand.tasks_per_node {
            _ if !is_old || is_linear => None,
            None if !demand.overcommit => demand.tasks_per_socket.or(demand.tasks_per_core),
            given => given,
        };
        let max_cpus =
            |scope| trial.limits.partition_max(Resource::Cpus, scope).and_then(threshold);
        let allocation =
            if demand.exclusive { Some(Allocation::Node) } else { partition.allocation };
        let mut needs = Self {
            demand,
            cpus_per_task: demand.cpus_per_task.unwrap_or(1).max(cpus_for_gpus),
            node_tasks,
            node_cpus: demand.min_cpus.unwrap_or(1),
            tasks_per_core: demand.tasks_per_core.or(one_task_per_core.then_some(1)),
            cpus_per_gpu,
            memory: trial.memory(partition),
            tracks_memory: scheduler.tracks_memory != Some(false),
            allocation,
            cpus_added: false,
            spare_tasks: spare_tasks.unwrap_or(0),
            uses_all_threads: is_linear || one_task_per_core && cpus_per_gpu.is_some(),
            tmp_disk: request.number(Opt::Tmp).unwrap_or(0),
            max_node_cpus: max_cpus(Scope::Node).unwrap_or(AMPLE),
            max_socket_cpus: max_cpus(Scope::Socket).unwrap_or(AMPLE),
        };
        if let Some(violation) = needs.memory_over_limit(trial) {
            return Err(violation.into());
        }
        needs.add_cpus_for_memory(trial);
        if demand.has_gpus() && trial.gets_default_memory() {
            needs.memory = partition.default_memory_per_gpu.map(MemoryPer::Gpu).or(needs.memory);
        }
        Ok(needs)
    }

    pub fn is_whole_node(&self) -> bool {
        self.allocation == Some(Allocation::Node)
    }

    /// Holds the job to the partition's limit on the memory of a node.
    fn memory_over_limit<'c>(&self, trial: &Trial<'c, '_>) -> Option<Violation<'c>> {
        let (demand, limit) =
            (self.demand, trial.limits.partition_max(Resource::Memory, Scope::Node)?);
        let (mib, basis) = match trial.partition.counted_memory(self.memory?)? {
            MemoryPer::Node(mib) if self.memory == Some(MemoryPer::Node(0)) => {
                (mib, Basis::AllMemory)
            }
            MemoryPer::Node(mib) => (mib, Basis::Typed),
            MemoryPer::Cpu(mib) => {
                let spread =
                    demand.tasks.zip(demand.max_nodes).map(|(all, n)| all.div_ceil(n.max(1)));
                let tasks = spread.unwrap_or(1).max(demand.tasks_per_node.unwrap_or(1));
                let asked = tasks.saturating_mul(demand.cpus_per_task.unwrap_or(1));
                let cpus = match trial.partition.typical(|node| node.cpus) {
                    Some(all) if self.is_whole_node() => all,
                    _ => asked.max(demand.min_cpus.unwrap_or(1)),
                };
                (mib.saturating_mul(cpus), Basis::MemoryOfCpus(cpus))
            }
            MemoryPer::Gpu(_) => return None,
        };
        trial.test(limit, mib, basis)
    }

    /// A limit on the memory of a CPU refuses no job: Slurm gives the job more CPUs instead.
    fn add_cpus_for_memory(&mut self, trial: &Trial) {
        // Of nodes with different cores, those with the fewest threads give a CPU the most.
        let core_cpus = |node: &Hardware| self.threads_used(node).or(node.core_cpus).unwrap_or(1);
        let core_cpus = trial.partition.groups.iter().map(|group| core_cpus(&group.hardware)).min();
        let Some(most) = trial.limits.memory_per_cpu(core_cpus.unwrap_or(1), threshold) else {
            return;
        };
        match self.memory.and_then(|memory| trial.partition.counted_memory(memory)) {
            Some(MemoryPer::Cpu(mib)) if mib > most => {
                let factor = mib.div_ceil(most);
                self.cpus_per_task = self.cpus_per_task.saturating_mul(factor);
                self.memory = Some(MemoryPer::Cpu(mib.div_ceil(factor)));
            }
            Some(MemoryPer::Node(mib)) if mib.div_ceil(most) > self.least_cpus() => {
                self.node_cpus = mib.div_ceil(most);
                if let Some(tasks) = self.demand.tasks_per_node {
                    self.cpus_per_task = self.node_cpus.div_ceil(tasks);
                }
            }
            _ => return,
        }
        self.cpus_added = true;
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
    pub fn capacity(&self, node: &Hardware) -> Result<NodeCapacity, Shortfall<NodeLack>> {
        let demand = self.demand;
        for gres in &demand.gres {
            let lack = NodeLack::Gres(gres.resource());
            need(lack, self.gres_on_a_node(gres), node.amount_of(&gres.name))?;
        }
        need(NodeLack::Sockets, demand.sockets.unwrap_or(0), node.sockets)?;
        need(NodeLack::SocketCores, demand.socket_cores.unwrap_or(0), node.socket_cores)?;
        need(NodeLack::Threads, demand.threads.unwrap_or(0), node.threads)?;
        need(NodeLack::TmpDisk, self.tmp_disk, node.tmp_disk)?;

        let gpus = demand.gres.iter().filter(|gres| gres.name.is_gpu());
        let gpus = gpus.map(|gres| match self.is_whole_node() {
            true => node.amount_of(&gres.name).unwrap_or(0).max(self.gres_on_a_node(gres)),
            false => self.gres_on_a_node(gres),
        });
        let gpus = gpus.fold(0, u64::saturating_add);
        let by_tasks = demand.tasks_per_gpu.map(|tasks| tasks.saturating_mul(self.cpus_per_task));
        let cpus_per_gpu = self.cpus_per_gpu.or(by_tasks);
        let for_gpus = cpus_per_gpu.unwrap_or(0).saturating_mul(gpus);
        let spare = self.spare_tasks.saturating_mul(self.cpus_per_task);
        let needed = self.least_cpus().max(for_gpus).max(spare);
        let usable = self.usable_cpus(node);
        let lack = if usable == node.cpus { NodeLack::Cpus } else { NodeLack::UsedThreads };
        need(lack, needed, usable)?;
        if self.spare_tasks > 0 {
            let socket_cpus =
                node.socket_cores.zip(node.core_cpus).map(|(a, b)| a.saturating_mul(b));
            need(NodeLack::SocketTasks, demand.tasks_per_socket.unwrap_or(0), socket_cpus)?;
        }
        // `--mincpus` only chooses nodes as far as the partition's limits are concerned.
        let used = self.task_cpus().max(for_gpus).max(spare);
        let given = if self.is_whole_node() { node.cpus.unwrap_or(used) } else { used };
        let by_socket = self.max_socket_cpus.saturating_mul(node.sockets.unwrap_or(AMPLE));
        need(NodeLack::AllowedCpus(Scope::Node), given, Some(self.max_node_cpus))?;
        need(NodeLack::AllowedCpus(Scope::Socket), given, Some(by_socket))?;
        let cpus = usable.unwrap_or(AMPLE).min(self.max_node_cpus).min(by_socket);
        let cpus = cpus.min(self.cpus_with_memory(node, needed, gpus)?);

        let tasks = self.tasks_on(node, cpus);
        need(NodeLack::Tasks, self.node_tasks, Some(tasks))?;
        let mut capacity = NodeCapacity {
            tasks: tasks.min(demand.tasks_per_node.unwrap_or(AMPLE)),
            gres: Vec::new(),
        };
        for gres in &demand.gres {
            let mut amount = node.amount_of(&gres.name).unwrap_or(AMPLE);
            if gres.name.is_gpu() {
                amount = amount.min(cpus_per_gpu.map_or(AMPLE, |each| cpus / each));
                if let (Some(MemoryPer::Gpu(mib)), Some(memory)) = (self.memory, node.memory)
                    && self.tracks_memory
                {
                    amount = amount.min(memory / mib);
                }
            }
            capacity.tasks = capacity.tasks.min(amount.checked_div(gres.per_task).unwrap_or(AMPLE));
            capacity.gres.push(if gres.per_node > 0 { gres.per_node } else { amount });
        }
        Ok(capacity)
    }

    /// How many tasks a node can hold, of which the job may use so many CPUs.
    fn tasks_on(&self, node: &Hardware, cpus: u64) -> u64 {
        if self.demand.overcommit {
            return AMPLE;
        }
        let by_cpus = (cpus != AMPLE).then(|| cpus / self.cpus_per_task);
        let by_cores = match (self.tasks_per_core, node.cores, self.threads_used(node)) {
            (Some(1), Some(cores), Some(threads)) => {
                Some(cores / self.cpus_per_task.div_ceil(threads.max(1)))
            }
            _ => None,
        };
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
    fn cpus_with_memory(
        &self,
        node: &Hardware,
        needed: u64,
        gpus: u64,
    ) -> Result<u64, Shortfall<NodeLack>> {
        let Some(memory) = node.memory else { return Ok(AMPLE) };
        match self.memory {
            Some(MemoryPer::Cpu(mib)) if self.tracks_memory => {
                let unit = self.unit(node).unwrap_or(1);
                // A task that has a core to itself is charged for its idle threads too.
                let is_alone = self.tasks_per_core == Some(1) && self.cpus_per_task == 1;
                let by_core =
                    matches!(self.allocation, Some(Allocation::Core | Allocation::Socket));
                let pays_for_core = is_alone && by_core && self.demand.threads.is_none();
                let each =
                    mib.saturating_mul(if pays_for_core { node.core_cpus.unwrap_or(1) } else { 1 });
                let charged = needed.div_ceil(unit).saturating_mul(unit);
                need(NodeLack::Memory, charged.saturating_mul(each), Some(memory))?;
                Ok(memory / each / unit * unit)
            }
            Some(MemoryPer::Gpu(mib)) if self.tracks_memory => {
                need(NodeLack::Memory, mib.saturating_mul(gpus), Some(memory)).map(|()| AMPLE)
            }
            Some(MemoryPer::Node(mib) | MemoryPer::Cpu(mib)) => {
                need(NodeLack::Memory, mib, Some(memory)).map(|()| AMPLE)
            }
            _ => Ok(AMPLE),
        }
    }
}
