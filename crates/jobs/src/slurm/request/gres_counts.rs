//! The arithmetic between counts of GPUs for the job, a node, a socket and a task. Any two must
//! divide, and together they fix the number of nodes or tasks.

use base::units::counted;
use spec::{GPU, GresName};

use super::Request;
use super::conflicts::{Conflict, conflict};
use super::demand::{Demand, GRES_OPTIONS, GresDemand};
use crate::slurm::options::{MemoryPer, Opt};
use crate::submission::Command;

impl Demand {
    pub(super) fn settle_gres(&mut self, request: &Request) -> Result<(), Conflict> {
        let is_fixed = self.min_nodes.is_some() && self.min_nodes == self.max_nodes;
        let one_task_each = self.cpus_per_task.is_none() || !request.dialect.up_to_22_05();
        let by_task = self.gres.iter().any(|gres| gres.per_task > 0);
        if self.tasks.is_none()
            && is_fixed
            && !request.may_be_unknown(&[Opt::Ntasks, Opt::NtasksPerNode])
        {
            self.tasks = match self.tasks_per_gpu {
                Some(each) => self.min_nodes.map(|nodes| nodes.saturating_mul(each)),
                None if by_task && one_task_each => self.min_nodes,
                None => None,
            };
        }
        self.settle_tasks_per_gpu(request)?;

        for (option, is_given, instead) in [
            (Opt::MemPerGpu, matches!(self.memory, Some(MemoryPer::Gpu(_))), Opt::Mem),
            (Opt::CpusPerGpu, self.cpus_per_gpu.is_some(), Opt::CpusPerTask),
        ] {
            if is_given && !self.has_gpus() && !request.may_be_unknown(&GRES_OPTIONS) {
                let message = format!("`--{option}` is given, but the job asks for no GPU");
                let help = format!("add `--gpus`, or use `--{instead}`");
                return conflict([option, Opt::Gpus], message, &help);
            }
        }
        let deciding_tasks = [Opt::Ntasks, Opt::NtasksPerNode, Opt::Nodes, Opt::Gpus];
        for mut gres in std::mem::take(&mut self.gres) {
            self.settle_one(&mut gres, request)?;
            let may_have_tasks = request.submission.command == Command::Srun
                || request.may_be_unknown(&deciding_tasks)
                || !request.dialect.up_to_22_05()
                    && (self.min_nodes.is_some() || self.tasks_per_node.is_some());
            if gres.per_task > 0 && self.tasks.is_none() && !may_have_tasks {
                let message = "`--gpus-per-task` needs a number of tasks";
                let help = "add `--ntasks` or `--gpus`";
                return conflict([Opt::GpusPerTask, Opt::Ntasks], message, help);
            }
            self.gres.push(gres);
        }
        if request.dialect.up_to_22_05() { self.check_cpus_per_gpu() } else { Ok(()) }
    }

    /// Up to 22.05, `--gpus` and `--cpus-per-gpu` fix the CPUs of the job, which its tasks must share.
    fn check_cpus_per_gpu(&self) -> Result<(), Conflict> {
        let gpus = self.gres.iter().map(|gres| gres.per_job).fold(0, u64::saturating_add);
        let cpus = gpus.saturating_mul(self.cpus_per_gpu.unwrap_or(0));
        let tasks = self.tasks.unwrap_or(0);
        if self.overcommit || self.exclusive || !(1..tasks).contains(&cpus) {
            return Ok(());
        }
        let cpus = counted(cpus, "CPU");
        let message =
            format!("`--gpus` and `--cpus-per-gpu` make {cpus}, too few for {tasks} tasks");
        let help = "raise `--cpus-per-gpu`, or use `--cpus-per-task`";
        conflict([Opt::CpusPerGpu, Opt::Ntasks], message, help)
    }

    fn settle_tasks_per_gpu(&mut self, request: &Request) -> Result<(), Conflict> {
        let Some(each) = self.tasks_per_gpu else { return Ok(()) };
        let nodes = self.min_nodes.unwrap_or(1);
        let gpus = self.gres.iter().filter(|gres| gres.name.is_gpu());
        let gpus = gpus.map(|gres| gres.total(nodes, self)).fold(0, u64::saturating_add);
        match self.tasks {
            _ if gpus > 0 => self.tasks = Some(gpus.saturating_mul(each)),
            _ if request.may_be_unknown(&GRES_OPTIONS) => {}
            Some(tasks) if tasks.is_multiple_of(each) => {
                let gpus = GresDemand::new(GresName::parse(GPU), Opt::NtasksPerGpu);
                self.gres.push(GresDemand { per_job: tasks / each, ..gpus });
            }
            Some(tasks) => {
                let tasks = counted(tasks, "task");
                let message = format!("{tasks} cannot be shared out at {each} for each GPU");
                let help = "make `--ntasks` a multiple of it";
                return conflict([Opt::NtasksPerGpu, Opt::Ntasks], message, help);
            }
            None if request.may_be_unknown(&[Opt::Ntasks, Opt::Nodes]) => {}
            None => {
                let message = "`--ntasks-per-gpu` needs a number of GPUs or tasks";
                let help = "add `--gpus` or `--ntasks`";
                return conflict([Opt::NtasksPerGpu, Opt::Gpus], message, help);
            }
        }
        Ok(())
    }

    /// Checks the counts of one resource against each other, and fills in what they imply.
    fn settle_one(&mut self, gres: &mut GresDemand, request: &Request) -> Result<(), Conflict> {
        let node_option =
            if request.known(Opt::GpusPerNode).is_some() { Opt::GpusPerNode } else { Opt::Gres };
        let (job, node) = ((Opt::Gpus, gres.per_job), (node_option, gres.per_node));
        let (socket, task) =
            ((Opt::GpusPerSocket, gres.per_socket), (Opt::GpusPerTask, gres.per_task));
        let mut nodes = None;
        for ((outer, total), (inner, each), what, option, settled) in [
            (job, node, "node", Opt::Nodes, &mut nodes),
            (node, socket, "socket", Opt::SocketsPerNode, &mut self.sockets),
            (job, task, "task", Opt::Ntasks, &mut self.tasks),
            (node, task, "task", Opt::NtasksPerNode, &mut self.tasks_per_node),
            (socket, task, "task", Opt::NtasksPerSocket, &mut self.tasks_per_socket),
        ] {
            if total == 0 || each == 0 {
                continue;
            }
            if !total.is_multiple_of(each) {
                let message = format!(
                    "the {total} of `--{outer}` is not a multiple of the {each} of `--{inner}`"
                );
                return conflict([outer, inner], message, "give only one of them");
            }
            let implied = total / each;
            let (least, most) = match option {
                Opt::Nodes => (self.min_nodes, self.max_nodes),
                _ => (*settled, *settled),
            };
            if let Some(other) = least.filter(|&n| implied < n).or(most.filter(|&n| implied > n)) {
                let implied = counted(implied, what);
                let message =
                    format!("`--{outer}` and `--{inner}` make {implied}, but the job has {other}");
                return conflict([outer, option], message, "give only one of them");
            }
            *settled = Some(implied);
        }
        if nodes.is_some() {
            (self.min_nodes, self.max_nodes) = (nodes, nodes);
        }
        if gres.per_task > 0 {
            gres.per_job = gres.per_job.max(gres.per_task.saturating_mul(self.tasks.unwrap_or(0)));
            let for_gpus = self.cpus_per_gpu.map(|cpus| cpus.saturating_mul(gres.per_task));
            self.cpus_per_task = self.cpus_per_task.or(for_gpus);
        }
        if gres.per_job == 0 {
            return Ok(());
        }
        if let Some(nodes) = self.min_nodes.filter(|&nodes| nodes > gres.per_job) {
            let message =
                format!("{} cannot be spread over {nodes} nodes", counted(gres.per_job, "GPU"));
            let help = "`--gpus` counts for the whole job: `--gpus-per-node` may be what is meant";
            return conflict([gres.option, Opt::Nodes], message, help);
        }
        self.max_nodes = self.max_nodes.map(|most| most.min(gres.per_job));
        Ok(())
    }
}
