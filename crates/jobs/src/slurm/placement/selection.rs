//! Chooses nodes for a job on the empty cluster.
//!
//! Which nodes Slurm would take depends on weights and topology that a spec does not hold. So a few
//! choices are made, from the roomiest nodes to the smallest, and the job passes if any of them does.

use std::cmp::Reverse;

use spec::{Allocation, sum};

use super::candidate::Trial;
use super::node_fit::{AMPLE, Room, Shape};
use super::shortage::Shortage;
use crate::slurm::cluster::bound::{Fault, Resource};
use crate::slurm::cluster::nodes::{Hardware, NodeGroup};
use crate::slurm::options::Opt;
use crate::slurm::options::constraint::Constraint;
use crate::slurm::options::gres::GresName;
use crate::slurm::options::value::{MemoryPer, Value};

/// What a job counts for, against the limits of a QoS.
#[derive(Clone, Debug)]
pub struct Usage {
    pub nodes: u64,
    pub cpus: u64,
    pub memory: Option<u64>,
    pub gres: Vec<(GresName, u64)>,
    /// Explains amounts that the options do not show.
    pub why: &'static str,
}

impl Usage {
    pub fn amount(&self, resource: &Resource) -> Option<u64> {
        match resource {
            Resource::Nodes => Some(self.nodes),
            Resource::Cpus => Some(self.cpus),
            Resource::Memory => self.memory,
            Resource::Gres(limited) => {
                let covered = self.gres.iter().filter(|(name, _)| limited.covers(name));
                Some(covered.fold(0, |sum, &(_, amount)| amount.saturating_add(sum)))
            }
            _ => None,
        }
    }
}

/// Nodes that the job may have.
#[derive(Clone)]
struct Slot<'a> {
    group: &'a NodeGroup,
    room: Room,
    free: u64,
    taken: u64,
}

/// The fault of a job that asks for more nodes or CPUs than its whole partition has.
pub fn too_few_nodes(trial: &Trial<'_>) -> Option<Fault> {
    let queue = trial.queue;
    let total = |each: fn(&Hardware) -> Option<u64>| {
        let amounts =
            queue.groups.iter().map(|group| group.count?.checked_mul(each(&group.hardware)?));
        sum(amounts)
    };
    let nodes = queue.size.or_else(|| total(|_| Some(1)));
    let shortage = match (nodes, total(|node| node.cpus)) {
        (Some(has), _) if has < trial.min_nodes => {
            Shortage::Partition(Resource::Nodes, trial.min_nodes, has)
        }
        (_, Some(has)) if has < trial.demand.cpus() => {
            Shortage::Partition(Resource::Cpus, trial.demand.cpus(), has)
        }
        _ => {
            let all: Option<Vec<_>> =
                queue.groups.iter().map(|group| group.hosts.as_ref()).collect();
            let required = trial.demand.required_hosts.clone()?;
            let outside = all?.into_iter().fold(required, |rest, hosts| rest.difference(hosts));
            (!outside.is_empty()).then_some(Shortage::Outside(outside))?
        }
    };
    Some(shortage.fault(trial, None))
}

/// The ways in which the job could be placed, or why there is none.
pub fn place(trial: &Trial<'_>, shape: &Shape<'_>) -> Result<Vec<Usage>, Box<Fault>> {
    let constraint = match trial.constraint().map(|setting| &setting.value) {
        Some(Value::Constraint(constraint)) => Some(constraint),
        _ => None,
    };
    let mut usages = Vec::new();
    let mut shortage: Option<Shortage> = None;
    for choice in 0..constraint.map_or(1, Constraint::choices) {
        let placer = Placer { trial, shape, constraint, choice };
        match placer.usages() {
            Ok(found) => usages.extend(found),
            Err(new) => shortage = shortage.into_iter().chain([new]).min_by_key(Shortage::rank),
        }
    }
    match shortage {
        Some(shortage) if usages.is_empty() => Err(Box::new(shortage.fault(trial, Some(shape)))),
        _ => Ok(usages),
    }
}

struct Placer<'a> {
    trial: &'a Trial<'a>,
    shape: &'a Shape<'a>,
    constraint: Option<&'a Constraint>,
    /// Which of the constraint's bracketed alternatives all nodes have.
    choice: usize,
}

fn total(slots: &[Slot<'_>], each: impl Fn(&Slot<'_>) -> u64) -> u64 {
    slots.iter().fold(0, |sum, slot| slot.taken.saturating_mul(each(slot)).saturating_add(sum))
}

impl<'a> Placer<'a> {
    fn usages(&self) -> Result<Vec<Usage>, Shortage<'a>> {
        let mut slots = self.slots()?;
        self.take_counted(&mut slots)?;
        let gres = |slot: &Slot<'_>| slot.room.gres.iter().copied().min().unwrap_or(0);
        let mut usages = Vec::new();
        let mut shortage = None;
        for order in 0..if slots.len() > 1 { 6 } else { 1 } {
            let mut slots = slots.clone();
            match order {
                0 => slots.sort_by_key(|slot| Reverse((slot.room.tasks, gres(slot)))),
                1 => slots.sort_by_key(|slot| Reverse((gres(slot), slot.room.tasks))),
                2 => slots
                    .sort_by_key(|slot| (slot.group.hardware.core_cpus, slot.group.hardware.cpus)),
                3 => slots.sort_by_key(|slot| slot.group.hardware.cpus),
                4 => slots.sort_by_key(|slot| slot.group.hardware.memory),
                _ => slots.sort_by_key(|slot| Reverse(slot.group.hardware.memory)),
            }
            match self.fill(&mut slots) {
                Ok(()) => usages.push(self.usage(&slots)),
                Err(new) => shortage = shortage.or(Some(new)),
            }
        }
        shortage.filter(|_| usages.is_empty()).map_or(Ok(usages), Err)
    }

    /// The nodes that can be part of the job, with those that it names already taken.
    fn slots(&self) -> Result<Vec<Slot<'a>>, Shortage<'a>> {
        let (trial, demand) = (self.trial, self.shape.demand);
        let named = self.constraint.map(Constraint::features).unwrap_or_default();
        let mut slots = Vec::new();
        let mut shortages = Vec::new();
        for group in &trial.queue.groups {
            let mut free = group.count.unwrap_or(AMPLE);
            let mut required = 0;
            if let Some(hosts) = &group.hosts {
                if let Some(Value::Hosts(excluded)) = trial.request.value(Opt::Exclude) {
                    free = free.min(hosts.difference(excluded).len());
                }
                free = free.min(
                    demand.host_pool.as_ref().map_or(AMPLE, |pool| pool.intersection(hosts).len()),
                );
                required = demand
                    .required_hosts
                    .as_ref()
                    .map_or(0, |named| named.intersection(hosts).len());
            }
            let admitted = self.constraint.is_none_or(|constraint| {
                group.features.may_pass(trial.machine.cluster(), &named, &|has| {
                    constraint.admits(self.choice, has)
                })
            });
            let room = match self.shape.room(&group.hardware) {
                _ if free == 0 => Err(Shortage::Nodes(trial.min_nodes, 0)),
                _ if !admitted => Err(Shortage::Constraint),
                room => room.map_err(|misfit| Shortage::Node(&group.hardware, misfit)),
            };
            match room {
                Ok(room) => slots.push(Slot {
                    group,
                    room,
                    free: free.saturating_sub(required),
                    taken: required,
                }),
                Err(shortage) if required > 0 => return Err(shortage),
                Err(shortage) => shortages.push(shortage),
            }
        }
        match shortages.into_iter().min_by_key(Shortage::rank) {
            nearest if slots.is_empty() => {
                Err(nearest.unwrap_or(Shortage::Nodes(trial.min_nodes, 0)))
            }
            _ => Ok(slots),
        }
    }

    /// Takes the nodes that counts in the constraint ask for, as in `[fat*2&thin*8]`.
    fn take_counted(&self, slots: &mut [Slot<'a>]) -> Result<(), Shortage<'a>> {
        let Some(constraint) = self.constraint else { return Ok(()) };
        let (terms, apart) = constraint.counted();
        let named = constraint.features();
        slots.sort_by_key(|slot| Reverse(slot.room.tasks));
        // Nodes that the job names may serve any count.
        let mut spare: Vec<u64> = slots.iter().map(|slot| slot.taken).collect();
        for (at, term) in terms.iter().enumerate() {
            let mut wanted = term.count.unwrap_or(0);
            // Without brackets, Slurm chooses each count's nodes so as to include those before.
            let binding = &terms[at..if apart { at + 1 } else { terms.len() }];
            let matches = |slot: &Slot<'_>| {
                slot.group.features.may_pass(self.trial.machine.cluster(), &named, &|has| {
                    binding.iter().all(|term| term.matches(self.choice, has))
                })
            };
            for (slot, spare) in slots.iter_mut().zip(&mut spare).filter(|(slot, _)| matches(slot))
            {
                let reused = wanted.min(if apart { *spare } else { slot.taken });
                *spare = spare.saturating_sub(reused);
                let new = (wanted - reused).min(slot.free);
                slot.take(new);
                wanted -= reused + new;
            }
            if wanted > 0 {
                return Err(Shortage::Counted);
            }
        }
        match self.shape.demand.max_nodes {
            Some(most) if total(slots, |_| 1) > most => Err(Shortage::Counted),
            _ => Ok(()),
        }
    }

    /// Takes nodes in order until the job has all that it asks for.
    fn fill(&self, slots: &mut [Slot<'a>]) -> Result<(), Shortage<'a>> {
        let (trial, demand) = (self.trial, self.shape.demand);
        let least = trial.min_nodes;
        let aim = if self.constraint.is_some_and(Constraint::has_counts) {
            least
        } else {
            trial.wanted_nodes()
        };
        // Each node has at least one task.
        let spread = trial.request.number(Opt::Ntasks).map(|tasks| tasks.max(least));
        let most = [demand.max_nodes, trial.queue.size, spread]
            .into_iter()
            .flatten()
            .fold(AMPLE, u64::min);
        let tasks = demand.tasks.unwrap_or(0);
        let (mut nodes, mut placed) = (total(slots, |_| 1), total(slots, |slot| slot.room.tasks));
        let mut gres: Vec<u64> =
            (0..demand.gres.len()).map(|at| total(slots, |slot| slot.room.gres[at])).collect();
        for slot in slots {
            let for_tasks = tasks.saturating_sub(placed).div_ceil(slot.room.tasks.max(1));
            let for_gres = (demand.gres.iter().zip(&gres).zip(&slot.room.gres)).map(
                |((wanted, &got), &each)| wanted.per_job.saturating_sub(got).div_ceil(each.max(1)),
            );
            let wanted = for_gres.fold(for_tasks.max(aim.saturating_sub(nodes)), u64::max);
            let new = wanted.min(slot.free).min(most.saturating_sub(nodes));
            slot.take(new);
            nodes += new;
            placed = placed.saturating_add(new.saturating_mul(slot.room.tasks));
            for (got, each) in gres.iter_mut().zip(&slot.room.gres) {
                *got = got.saturating_add(new.saturating_mul(*each));
            }
        }
        let short = demand.gres.iter().zip(&gres).position(|(wanted, &got)| got < wanted.per_job);
        match short {
            _ if nodes < least => Err(Shortage::Nodes(least, nodes)),
            Some(at) => Err(Shortage::Gres { at, has: gres[at], nodes }),
            None if placed < tasks => Err(Shortage::Tasks { has: placed, nodes }),
            None => Ok(()),
        }
    }

    /// The least that the job is charged on these nodes.
    fn usage(&self, slots: &[Slot<'a>]) -> Usage {
        let (shape, demand) = (self.shape, self.shape.demand);
        let nodes = total(slots, |_| 1);
        let used: Vec<&Hardware> =
            slots.iter().filter(|slot| slot.taken > 0).map(|slot| &*slot.group.hardware).collect();
        let whole = shape.is_whole_node();
        let asked = demand.gres.iter().map(|gres| (gres.name.clone(), gres.total(nodes, demand)));
        let mut gres: Vec<(GresName, u64)> = asked.collect();
        // A whole node comes with all that it has, asked for or not.
        if whole
            && self.trial.machine.cluster().scheduler.imported
            && used.iter().all(|node| node.gres.iter().all(|own| own.1.is_some()))
        {
            let of_slot = |slot: &Slot<'a>| {
                let (own, taken) = (&slot.group.hardware.gres, slot.taken);
                own.iter().map(move |(name, count)| {
                    (name.clone(), count.unwrap_or(0).saturating_mul(taken))
                })
            };
            gres = slots.iter().flat_map(of_slot).collect();
        }
        let mut usage = Usage { nodes, cpus: 0, memory: None, gres, why: "" };
        let gpus = usage.amount(&Resource::gpus()).unwrap_or(0);
        let tasks = if demand.overcommit { nodes } else { demand.tasks.unwrap_or(nodes) };
        let asked = tasks
            .saturating_mul(shape.cpus_per_task)
            .max(gpus.saturating_mul(shape.cpus_per_gpu.unwrap_or(0)));
        let given = |node: &Hardware, cpus: u64| match (shape.allocation, node.core_cpus) {
            (Some(Allocation::Node), _) => node.cpus.unwrap_or(cpus),
            (Some(unit @ (Allocation::Core | Allocation::Socket)), Some(threads)) => {
                let cores = cpus.div_ceil(shape.threads_used(node).unwrap_or(threads).max(1));
                let step =
                    node.socket_cores.filter(|_| unit == Allocation::Socket).unwrap_or(1).max(1);
                cores.div_ceil(step).saturating_mul(step).saturating_mul(threads)
            }
            _ => cpus,
        };
        let each = total(slots, |slot| given(&slot.group.hardware, shape.least_cpus()));
        let all = used
            .iter()
            .map(|node| if whole { asked } else { given(node, asked) })
            .min()
            .unwrap_or(asked);
        usage.cpus = each.max(all);
        usage.memory = match shape.memory {
            Some(MemoryPer::Node(0)) => {
                Some(total(slots, |slot| slot.group.hardware.memory.unwrap_or(0)))
                    .filter(|_| used.iter().all(|node| node.memory_is_usable))
            }
            Some(MemoryPer::Node(mib)) => Some(mib.saturating_mul(nodes)),
            Some(MemoryPer::Cpu(mib)) if demand.threads.is_some() && !whole => {
                Some(mib.saturating_mul(asked.max(nodes.saturating_mul(shape.least_cpus()))))
            }
            Some(MemoryPer::Cpu(mib)) => Some(mib.saturating_mul(usage.cpus)),
            Some(MemoryPer::Gpu(mib)) => Some(mib.saturating_mul(gpus)),
            None => None,
        };
        usage.why = match shape.cpus_added {
            _ if whole => "in whole nodes",
            true => "with the CPUs that Slurm adds for its memory",
            false => "as Slurm would allocate it",
        };
        usage
    }
}

impl Slot<'_> {
    fn take(&mut self, nodes: u64) {
        self.free -= nodes;
        self.taken += nodes;
    }
}
