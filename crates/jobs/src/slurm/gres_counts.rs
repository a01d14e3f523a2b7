//! The arithmetic between counts of GPUs for the job, a node, a socket and a task. Any two must
//! divide, and together they fix the number of nodes or tasks.

use super::bound::counted;
use super::conflicts::{Conflict, conflict};
use super::demand::{Demand, GRES_OPTIONS, GresDemand};
use super::machine::MemoryPer;
use super::request::Request;
use super::submission::Command;
use super::version::Dialect;

impl Demand {
    pub(super) fn settle_gres(
        &mut self,
        request: &Request,
        command: Command,
        dialect: &Dialect,
    ) -> Result<(), Conflict> {
        let is_fixed = self.min_nodes.is_some() && self.min_nodes == self.max_nodes;
        let one_task_each = self.cpus_per_task.is_none() || !dialect.is_old();
        let by_task = self.gres.iter().any(|gres| gres.per_task > 0);
        if self.tasks.is_none() && is_fixed && !request.may_hide(&["ntasks", "ntasks-per-node"]) {
            self.tasks = match self.tasks_per_gpu {
                Some(each) => self.min_nodes.map(|nodes| nodes.saturating_mul(each)),
                None => self.min_nodes.filter(|_| by_task && one_task_each),
            };
        }
        self.settle_tasks_per_gpu(request)?;
        let has_gpus = self.gres.iter().any(|gres| gres.name.is_gpu());
        for (option, is_given, instead) in [
            ("mem-per-gpu", matches!(self.memory, Some(MemoryPer::Gpu(_))), "mem"),
            ("cpus-per-gpu", self.cpus_per_gpu.is_some(), "cpus-per-task"),
        ] {
            if is_given && !has_gpus && !request.may_hide(&GRES_OPTIONS) {
                let message = format!("`--{option}` is given, but the job asks for no GPU");
                let help = format!("add `--gpus`, or use `--{instead}`");
                return Err(conflict(request, [option, "gpus"], message, &help));
            }
        }
        for mut gres in std::mem::take(&mut self.gres) {
            self.settle_one(&mut gres, request)?;
            let may_have_tasks = command == Command::Srun
                || request.may_hide(&["ntasks", "ntasks-per-node", "nodes", "gpus"])
                || !dialect.is_old() && (self.min_nodes.is_some() || self.tasks_per_node.is_some());
            if gres.per_task > 0 && self.tasks.is_none() && !may_have_tasks {
                let message = "`--gpus-per-task` needs a number of tasks".to_owned();
                return Err(conflict(
                    request,
                    ["gpus-per-task", "ntasks"],
                    message,
                    "add `--ntasks` or `--gpus`",
                ));
            }
            self.gres.push(gres);
        }
        self.check_cpus_per_gpu(request, dialect)
    }

    /// Up to 22.05, `--gpus` and `--cpus-per-gpu` fix the CPUs of the job, which its tasks must share.
    fn check_cpus_per_gpu(&self, request: &Request, dialect: &Dialect) -> Result<(), Conflict> {
        let gpus = self.gres.iter().map(|gres| gres.per_job).fold(0, u64::saturating_add);
        let cpus = gpus.saturating_mul(self.cpus_per_gpu.unwrap_or(0));
        let Some(tasks) = self.tasks.filter(|&tasks| {
            dialect.is_old() && !self.overcommit && !self.exclusive && (1..tasks).contains(&cpus)
        }) else {
            return Ok(());
        };
        let message = format!(
            "`--gpus` and `--cpus-per-gpu` make {}, too few for {tasks} tasks",
            counted(cpus, "CPU")
        );
        Err(conflict(
            request,
            ["cpus-per-gpu", "ntasks"],
            message,
            "raise `--cpus-per-gpu`, or use `--cpus-per-task`",
        ))
    }

    fn settle_tasks_per_gpu(&mut self, request: &Request) -> Result<(), Conflict> {
        let Some(each) = self.tasks_per_gpu else { return Ok(()) };
        let nodes = self.min_nodes.unwrap_or(1);
        let gpus = self.gres.iter().filter(|gres| gres.name.is_gpu());
        let gpus = gpus.map(|gres| gres.total(nodes, self)).fold(0, u64::saturating_add);
        match self.tasks {
            _ if gpus > 0 => self.tasks = Some(gpus.saturating_mul(each)),
            _ if request.may_hide(&GRES_OPTIONS) => {}
            Some(tasks) if tasks.is_multiple_of(each) => {
                self.gres.push(GresDemand::gpus_for_tasks(tasks / each))
            }
            Some(tasks) => {
                let message = format!(
                    "{} cannot be shared out at {each} for each GPU",
                    counted(tasks, "task")
                );
                return Err(conflict(
                    request,
                    ["ntasks-per-gpu", "ntasks"],
                    message,
                    "make `--ntasks` a multiple of it",
                ));
            }
            None if request.may_hide(&["ntasks", "nodes"]) => {}
            None => {
                let message = "`--ntasks-per-gpu` needs a number of GPUs or tasks".to_owned();
                return Err(conflict(
                    request,
                    ["ntasks-per-gpu", "gpus"],
                    message,
                    "add `--gpus` or `--ntasks`",
                ));
            }
        }
        Ok(())
    }

    fn settle_one(&mut self, gres: &mut GresDemand, request: &Request) -> Result<(), Conflict> {
        let node_option =
            if request.get("gpus-per-node").is_some() { "gpus-per-node" } else { "gres" };
        let (job, node) = (("gpus", gres.per_job), (node_option, gres.per_node));
        let (socket, task) =
            (("gpus-per-socket", gres.per_socket), ("gpus-per-task", gres.per_task));
        let mut nodes = None;
        for ((outer, total), (inner, each), what, option, settled) in [
            (job, node, "node", "nodes", &mut nodes),
            (node, socket, "socket", "sockets-per-node", &mut self.sockets),
            (job, task, "task", "ntasks", &mut self.tasks),
            (node, task, "task", "ntasks-per-node", &mut self.tasks_per_node),
            (socket, task, "task", "ntasks-per-socket", &mut self.tasks_per_socket),
        ] {
            if total == 0 || each == 0 {
                continue;
            }
            if !total.is_multiple_of(each) {
                let message = format!(
                    "the {total} of `--{outer}` is not a multiple of the {each} of `--{inner}`"
                );
                return Err(conflict(request, [outer, inner], message, "give only one of them"));
            }
            let implied = total / each;
            let (least, most) = match option {
                "nodes" => (self.min_nodes, self.max_nodes),
                _ => (*settled, *settled),
            };
            if let Some(other) = least.filter(|&n| implied < n).or(most.filter(|&n| implied > n)) {
                let message = format!(
                    "`--{outer}` and `--{inner}` make {}, but the job has {other}",
                    counted(implied, what)
                );
                return Err(conflict(request, [outer, option], message, "give only one of them"));
            }
            *settled = Some(implied);
        }
        if nodes.is_some() {
            (self.min_nodes, self.max_nodes) = (nodes, nodes);
        }
        if gres.per_task > 0 {
            gres.per_job = gres.per_job.max(gres.per_task.saturating_mul(self.tasks.unwrap_or(0)));
            self.cpus_per_task = self
                .cpus_per_task
                .or(self.cpus_per_gpu.map(|cpus| cpus.saturating_mul(gres.per_task)));
        }
        if gres.per_job == 0 {
            return Ok(());
        }
        if let Some(nodes) = self.min_nodes.filter(|&nodes| nodes > gres.per_job) {
            let message =
                format!("{} cannot be spread over {nodes} nodes", counted(gres.per_job, "GPU"));
            let help = "`--gpus` counts for the whole job: `--gpus-per-node` may be what is meant";
            return Err(conflict(request, [gres.option, "nodes"], message, help));
        }
        self.max_nodes = self.max_nodes.map(|most| most.min(gres.per_job));
        Ok(())
    }
}
