//! Chooses nodes for a job on the empty cluster.
//!
//! Which nodes Slurm would take depends on weights and topology that a spec does not hold. So a few
//! choices are made, from the roomiest nodes to the smallest, and the job passes if any of them does.

use std::cmp::Reverse;

use spec::{Allocation, Resource, Side};

use super::node_fit::{AMPLE, NodeCapacity, NodeNeeds};
use super::shortage::Shortage;
use super::trial::{Trial, Usage};
use crate::amounts::threshold;
use crate::slurm::cluster::{Hardware, NodeGroup};
use crate::slurm::options::{Constraint, HasFeature, MemoryPer, Opt, Value};
use crate::slurm::request::Setting;
use crate::violation::{Basis, ChosenNodes, PartitionLack, Shortfall};

/// A group of nodes that suit the job, and how many of them it has taken.
#[derive(Clone)]
struct NodePool<'c> {
    group: &'c NodeGroup,
    /// What each of the nodes can hold.
    room: NodeCapacity,
    free: u64,
    taken: u64,
}

/// What the job would be charged for each choice of nodes, or why there is none.
pub fn usages<'c>(trial: &Trial<'c, '_>, needs: &NodeNeeds) -> Result<Vec<Usage>, Shortage<'c>> {
    let constraint = trial.constraint().and_then(Setting::constraint);
    let (mut usages, mut shortages) = (Vec::new(), Vec::new());
    for choice in 0..constraint.map_or(1, Constraint::choices) {
        match (NodeSelector { trial, needs, constraint, choice }).usages() {
            Ok(found) => usages.extend(found),
            Err(shortage) => shortages.push(shortage),
        }
    }
    unless_empty(usages, shortages.into_iter().min_by_key(Shortage::rank))
}

/// What was found, or the shortage if nothing was.
fn unless_empty<T>(found: Vec<T>, shortage: Option<Shortage>) -> Result<Vec<T>, Shortage> {
    match shortage {
        Some(shortage) if found.is_empty() => Err(shortage),
        _ => Ok(found),
    }
}

struct NodeSelector<'c, 'a> {
    trial: &'a Trial<'c, 'a>,
    needs: &'a NodeNeeds<'a>,
    constraint: Option<&'a Constraint>,
    /// Which of the constraint's bracketed alternatives all nodes have.
    choice: usize,
}

/// The sum of a figure over the nodes that are taken.
fn total(pools: &[NodePool], each: impl Fn(&NodePool) -> u64) -> u64 {
    pools.iter().fold(0, |sum, pool| pool.taken.saturating_mul(each(pool)).saturating_add(sum))
}

impl<'c> NodeSelector<'c, '_> {
    fn usages(&self) -> Result<Vec<Usage>, Shortage<'c>> {
        let mut pools = self.pools()?;
        self.take_counted(&mut pools)?;
        let gres = |pool: &NodePool| pool.room.gres.iter().copied().min().unwrap_or(0);
        let node = |pool: &NodePool<'c>| &*pool.group.hardware;
        let (mut usages, mut shortage) = (Vec::new(), None);
        for order in 0..if pools.len() > 1 { 6 } else { 1 } {
            let mut pools = pools.clone();
            match order {
                0 => pools.sort_by_key(|pool| Reverse((pool.room.tasks, gres(pool)))),
                1 => pools.sort_by_key(|pool| Reverse((gres(pool), pool.room.tasks))),
                2 => pools.sort_by_key(|pool| (node(pool).core_cpus, node(pool).cpus)),
                3 => pools.sort_by_key(|pool| node(pool).cpus),
                4 => pools.sort_by_key(|pool| node(pool).memory),
                _ => pools.sort_by_key(|pool| Reverse(node(pool).memory)),
            }
            match self.fill(&mut pools) {
                Ok(()) => usages.push(self.usage(&pools)),
                Err(new) => shortage = shortage.or(Some(new)),
            }
        }
        unless_empty(usages, shortage)
    }

    /// The nodes that can be part of the job, with those that it names already taken.
    fn pools(&self) -> Result<Vec<NodePool<'c>>, Shortage<'c>> {
        let (trial, demand) = (self.trial, self.trial.demand);
        let named = self.constraint.map(Constraint::features).unwrap_or_default();
        let mut pools = Vec::new();
        let mut shortages = Vec::new();
        for group in &trial.partition.groups {
            let mut free = group.count.unwrap_or(AMPLE);
            let mut required = 0;
            if let Some(hosts) = &group.hosts {
                if let Some(Value::Hosts(excluded)) = trial.request.value(Opt::Exclude) {
                    free = free.min(hosts.difference(excluded).len());
                }
                if let Some(allowed) = &demand.host_pool {
                    free = free.min(allowed.intersection(hosts).len());
                }
                if let Some(named) = &demand.required_hosts {
                    required = named.intersection(hosts).len();
                }
            }
            let is_admitted = self.constraint.is_none_or(|constraint| {
                let admits = |has: HasFeature| constraint.admits(self.choice, has);
                group.features.may_pass(trial.cluster.facts(), &named, &admits)
            });
            let room = match self.needs.capacity(&group.hardware) {
                _ if free == 0 => Err(Shortage::of_nodes(trial.min_nodes, 0)),
                _ if !is_admitted => Err(Shortage::Constraint { is_counted: false }),
                room => room.map_err(|shortfall| Shortage::Node(&group.hardware, shortfall)),
            };
            let free = free.saturating_sub(required);
            match room {
                Ok(room) => pools.push(NodePool { group, room, free, taken: required }),
                Err(shortage) if required > 0 => return Err(shortage),
                Err(shortage) => shortages.push(shortage),
            }
        }
        let nearest = shortages.into_iter().min_by_key(Shortage::rank);
        unless_empty(pools, nearest.or(Some(Shortage::of_nodes(trial.min_nodes, 0))))
    }

    /// Takes the nodes that counts in the constraint ask for, as in `[fat*2&thin*8]`.
    fn take_counted(&self, pools: &mut [NodePool<'c>]) -> Result<(), Shortage<'c>> {
        let Some(constraint) = self.constraint else { return Ok(()) };
        let (terms, apart) = constraint.counted();
        let named = constraint.features();
        pools.sort_by_key(|pool| Reverse(pool.room.tasks));
        // Nodes that the job names may serve any count.
        let mut spare: Vec<u64> = pools.iter().map(|pool| pool.taken).collect();
        for (at, term) in terms.iter().enumerate() {
            let mut wanted = term.count.unwrap_or(0);
            // Without brackets, Slurm chooses each count's nodes so as to include those before.
            let binding = &terms[at..if apart { at + 1 } else { terms.len() }];
            let matches = |pool: &NodePool| {
                pool.group.features.may_pass(self.trial.cluster.facts(), &named, &|has| {
                    binding.iter().all(|term| term.matches(self.choice, has))
                })
            };
            for (pool, spare) in pools.iter_mut().zip(&mut spare).filter(|(pool, _)| matches(pool))
            {
                let reused = wanted.min(if apart { *spare } else { pool.taken });
                *spare = spare.saturating_sub(reused);
                let new = (wanted - reused).min(pool.free);
                pool.take(new);
                wanted -= reused + new;
            }
            if wanted > 0 {
                return Err(Shortage::Constraint { is_counted: true });
            }
        }
        if total(pools, |_| 1) > self.trial.demand.max_nodes.unwrap_or(AMPLE) {
            return Err(Shortage::Constraint { is_counted: true });
        }
        Ok(())
    }

    /// The nodes that Slurm tries to give the job: on an empty cluster, the upper end of a range.
    fn wanted_nodes(&self) -> u64 {
        let Trial { cluster, request, demand, limits, min_nodes, .. } = self.trial;
        let takes_most = cluster.scheduler().imported
            && request.known(Opt::Nodes).is_some()
            && !request.may_have(Opt::UseMinNodes)
            && demand.gres.iter().all(|gres| gres.per_job == 0)
            && !self.constraint.is_some_and(Constraint::has_counts);
        let Some(most) = demand.max_nodes else { return *min_nodes };
        let maximums = limits.of_qos.iter().filter(|limit| limit.key.side == Side::Max);
        let caps = maximums.filter(|it| it.key.resource == Resource::Nodes).filter_map(threshold);
        if takes_most { caps.fold(most, u64::min).max(*min_nodes) } else { *min_nodes }
    }

    /// Takes nodes in order until the job has all that it asks for.
    fn fill(&self, pools: &mut [NodePool<'c>]) -> Result<(), Shortage<'c>> {
        let (trial, demand) = (self.trial, self.trial.demand);
        let (least, aim) = (trial.min_nodes, self.wanted_nodes());
        // Each node has at least one task.
        let spread = trial.request.number(Opt::Ntasks).map(|tasks| tasks.max(least));
        let bounds = [demand.max_nodes, trial.partition.size, spread];
        let most = bounds.into_iter().flatten().fold(AMPLE, u64::min);
        let tasks = demand.tasks.unwrap_or(0);
        let (mut nodes, mut placed) = (total(pools, |_| 1), total(pools, |pool| pool.room.tasks));
        let mut gres: Vec<u64> =
            (0..demand.gres.len()).map(|at| total(pools, |pool| pool.room.gres[at])).collect();
        for pool in pools {
            let for_tasks = tasks.saturating_sub(placed).div_ceil(pool.room.tasks.max(1));
            let for_gres = (demand.gres.iter().zip(&gres).zip(&pool.room.gres)).map(
                |((wanted, &got), &each)| wanted.per_job.saturating_sub(got).div_ceil(each.max(1)),
            );
            let wanted = for_gres.fold(for_tasks.max(aim.saturating_sub(nodes)), u64::max);
            let new = wanted.min(pool.free).min(most.saturating_sub(nodes));
            pool.take(new);
            nodes += new;
            placed = placed.saturating_add(new.saturating_mul(pool.room.tasks));
            for (got, each) in gres.iter_mut().zip(&pool.room.gres) {
                *got = got.saturating_add(new.saturating_mul(*each));
            }
        }
        let chosen = match demand.max_nodes == Some(nodes) {
            true => ChosenNodes::AllThatItAsksFor(nodes),
            false => ChosenNodes::AllThatSuit(nodes),
        };
        let (lack, asked, has) =
            match demand.gres.iter().zip(gres).find(|(it, got)| *got < it.per_job) {
                _ if nodes < least => return Err(Shortage::of_nodes(least, nodes)),
                Some((it, got)) => (PartitionLack::Gres(it.resource(), chosen), it.per_job, got),
                None if placed < tasks => (PartitionLack::Tasks(chosen), tasks, placed),
                None => return Ok(()),
            };
        Err(Shortage::Partition(Shortfall { lack, asked, has }))
    }

    /// The least that the job is charged on these nodes.
    fn usage(&self, pools: &[NodePool<'c>]) -> Usage {
        let (needs, demand) = (self.needs, self.trial.demand);
        let nodes = total(pools, |_| 1);
        let used: Vec<&Hardware> =
            pools.iter().filter(|pool| pool.taken > 0).map(|pool| &*pool.group.hardware).collect();
        let whole = needs.is_whole_node();
        let mut gres = demand.gres_on(nodes);
        // A whole node comes with all that it has, asked for or not. Where GPUs are divided, the
        // spec does not say how many stay whole.
        if whole
            && self.trial.cluster.scheduler().imported
            && used.iter().all(|node| node.gres.iter().all(|own| own.1.is_some()))
            && used.iter().all(|node| node.slices.is_empty())
        {
            gres.clear();
            for pool in pools {
                for (name, count) in &pool.group.hardware.gres {
                    gres.push((name.clone(), count.unwrap_or(0).saturating_mul(pool.taken)));
                }
            }
        }
        let basis = match needs.cpus_added {
            _ if whole => Basis::WholeNodes,
            true => Basis::AddedCpus,
            false => Basis::Allocated,
        };
        let mut usage = Usage { nodes, cpus: 0, memory: None, gres, basis };
        let gpus = usage.amount(&Resource::Gpus).unwrap_or(0);
        let tasks = if demand.overcommit { nodes } else { demand.tasks.unwrap_or(nodes) };
        let asked = tasks
            .saturating_mul(needs.cpus_per_task)
            .max(gpus.saturating_mul(needs.cpus_per_gpu.unwrap_or(0)));
        let given = |node: &Hardware, cpus: u64| match (needs.allocation, node.core_cpus) {
            (Some(Allocation::Node), _) => node.cpus.unwrap_or(cpus),
            (Some(unit @ (Allocation::Core | Allocation::Socket)), Some(threads)) => {
                let cores = cpus.div_ceil(needs.threads_used(node).unwrap_or(threads).max(1));
                let socket_cores = node.socket_cores.unwrap_or(1).max(1);
                let step = if unit == Allocation::Socket { socket_cores } else { 1 };
                cores.div_ceil(step).saturating_mul(step).saturating_mul(threads)
            }
            _ => cpus,
        };
        let each = total(pools, |pool| given(&pool.group.hardware, needs.least_cpus()));
        let all = used.iter().map(|node| if whole { asked } else { given(node, asked) }).min();
        usage.cpus = each.max(all.unwrap_or(asked));
        usage.memory = match needs.memory {
            Some(MemoryPer::Node(0)) if used.iter().any(|node| node.usable_memory.is_none()) => {
                None
            }
            Some(MemoryPer::Node(0)) => {
                Some(total(pools, |it| it.group.hardware.memory.unwrap_or(0)))
            }
            Some(MemoryPer::Node(mib)) => Some(mib.saturating_mul(nodes)),
            Some(MemoryPer::Cpu(mib)) if demand.threads.is_some() && !whole => {
                Some(mib.saturating_mul(asked.max(nodes.saturating_mul(needs.least_cpus()))))
            }
            Some(MemoryPer::Cpu(mib)) => Some(mib.saturating_mul(usage.cpus)),
            Some(MemoryPer::Gpu(mib)) => Some(mib.saturating_mul(gpus)),
            None => None,
        };
        usage
    }
}

impl NodePool<'_> {
    fn take(&mut self, nodes: u64) {
        self.free -= nodes;
        self.taken += nodes;
    }
}
