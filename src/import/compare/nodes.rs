//! Pairs the author's node types with Slurm's nodes.
//!
//! A type keeps its name for as long as it keeps most of its hosts. An author may split Slurm's
//! groups by something that Slurm does not know, or join groups that the spec does not tell apart.

use indexmap::IndexMap;
use toml::Value as Toml;

use super::{Comparison, Path};
use crate::hostlist::HostList;
use crate::import::edit::Edit;
use crate::import::fact::{Fact, Facts, Value, Verdict};
use crate::import::hardware::{self, Group};
use crate::spec::{List, NodeType, Role};
use crate::units::{Memory, grouped};

/// The hosts of a node type, as an import leaves it.
pub struct Hosts {
    pub hosts: HostList,
    /// The spec gives only a count, and the names must not reach it.
    pub withheld: bool,
}

/// Every node type whose hosts are known.
pub type Types = IndexMap<String, Hosts>;

pub fn counted(nodes: u64) -> String {
    format!("{} node{}", grouped(nodes), if nodes == 1 { "" } else { "s" })
}

fn size(groups: &[Group]) -> u64 {
    groups.iter().map(|group| group.hosts.len()).sum()
}

/// Takes the hosts of `taken` out of the groups that no type has yet.
fn take(free: &mut [Group], taken: &[Group]) {
    let hosts = HostList::union_of(taken.iter().map(|group| &group.hosts));
    for group in free.iter_mut().filter(|group| !group.hosts.intersection(&hosts).is_empty()) {
        *group = group.within(&group.hosts.difference(&hosts));
    }
}

impl Comparison<'_> {
    pub(super) fn nodes(&mut self) -> Types {
        let known = &self.spec.cluster.nodes;
        let as_written = |name: &String| {
            Some((name.clone(), Hosts { hosts: known[name].hosts.clone()?, withheld: false }))
        };
        let Some(listing) = &self.slurm.nodes else {
            return known.keys().filter_map(as_written).collect();
        };
        let mut free = listing.items.clone();
        let mut shares = self.share_out(&mut free);
        let mut types = Types::new();
        for (name, node) in known {
            let path = ["nodes", name];
            let groups = shares.swap_remove(name.as_str()).unwrap_or_default();
            if groups.is_empty() {
                if listing.complete && self.should_be_in_slurm(name, node) {
                    let summary = node
                        .hosts
                        .as_ref()
                        .map_or("a node type".into(), |hosts| format!("\"{hosts}\""));
                    self.removed(&path, summary, &listing.span);
                    if self.reason(&path.join(".")).is_none() {
                        continue;
                    }
                } else {
                    self.figures.skipped += 1;
                }
                types.extend(as_written(name));
                continue;
            }
            let mut hosts = HostList::union_of(groups.iter().map(|group| &group.hosts));
            if let Some(written) = node.hosts.as_ref().filter(|_| !listing.complete) {
                let listed = HostList::union_of(listing.items.iter().map(|group| &group.hosts));
                hosts = hosts.union(&written.difference(&listed));
            }
            let kept = self.size_of_type(&path, node, &hosts, &groups[0], listing.complete);
            self.hardware(&path, node, &groups);
            let hosts = node.hosts.clone().filter(|_| kept).unwrap_or(hosts);
            types.insert(name.clone(), Hosts { hosts, withheld: node.hosts.is_none() });
        }
        free.retain(|group| !group.hosts.is_empty());
        let taken: Vec<&str> = known.keys().map(String::as_str).collect();
        for (name, group) in hardware::names(&free, &taken).into_iter().zip(free) {
            self.new_type(&name, &group);
            let allowed = self.reason(&format!("nodes.{name}")).is_some();
            types.extend(
                (!allowed).then_some((name, Hosts { hosts: group.hosts, withheld: false })),
            );
        }
        types
    }

    /// Gives each of the spec's types its part of Slurm's groups. What is left stays in `free`.
    fn share_out(&self, free: &mut [Group]) -> IndexMap<String, Vec<Group>> {
        let known = &self.spec.cluster.nodes;
        let mut shares: IndexMap<String, Vec<Group>> = IndexMap::new();
        for (name, node) in known {
            let Some(hosts) = &node.hosts else { continue };
            let mut parts: Vec<Group> = free
                .iter()
                .filter(|group| !group.hosts.intersection(hosts).is_empty())
                .map(|group| group.within(hosts))
                .collect();
            parts.sort_by_key(|part| std::cmp::Reverse(part.hosts.len()));
            let largest = parts.first().cloned();
            let whole = Group::fold(&parts).filter(|all| {
                parts.iter().all(|part| part.build == all.build) && self.fit(name, node, all).1 == 0
            });
            parts.retain(|part| self.fit(name, node, part).1 == 0);
            let share = match (whole, largest) {
                (Some(whole), _) => vec![whole],
                (None, Some(largest)) if size(&parts) < largest.hosts.len() => vec![largest],
                _ => parts,
            };
            take(free, &share);
            shares.insert(name.clone(), share);
        }
        // Types without host names get what fits them exactly before any gets what fits it nearly.
        for tolerance in [0, 1] {
            for (name, node) in known.iter().filter(|(_, node)| node.hosts.is_none()) {
                if shares.get(name).is_none_or(Vec::is_empty) {
                    let share = self.by_hardware(name, node, free, tolerance);
                    take(free, &share);
                    shares.insert(name.clone(), share);
                }
            }
        }
        // New hosts join the type that has their like.
        for (rest, all) in
            free.iter_mut().zip(self.slurm.nodes.iter().flat_map(|listing| &listing.items))
        {
            let mut parts = shares.values_mut().flatten();
            if !rest.hosts.is_empty()
                && let Some(part) =
                    parts.find(|part| !part.hosts.intersection(&all.hosts).is_empty())
            {
                *part = Group::fold(&[part.clone(), rest.clone()]).unwrap_or_else(|| part.clone());
                rest.hosts = HostList::default();
            }
        }
        // A type whose hosts were all renamed is still the same hardware.
        for (name, node) in known {
            if shares.get(name).is_none_or(Vec::is_empty)
                && self.slurm.nodes.as_ref().is_some_and(|listing| listing.complete)
                && self.should_be_in_slurm(name, node)
            {
                let share = self.by_hardware(name, node, free, 0);
                take(free, &share);
                shares.insert(name.clone(), share);
            }
        }
        shares
    }

    /// The free nodes that look like a type, but for at most `tolerance` figures.
    fn by_hardware(
        &self,
        name: &str,
        node: &NodeType,
        free: &[Group],
        tolerance: usize,
    ) -> Vec<Group> {
        let count = node.node_count();
        let same_size = |group: &Group| Some(group.hosts.len()) == count;
        let looks_alike = |group: &&Group| {
            let (agreeing, differing) = self.fit(name, node, group);
            let evidence = agreeing + usize::from(same_size(group));
            !group.hosts.is_empty()
                && differing <= tolerance
                && evidence > 2 * differing
                && (node.role == Role::Compute || (same_size(group) && differing == 0))
        };
        let alike: Vec<Group> = free.iter().filter(looks_alike).cloned().collect();
        let one = alike
            .iter()
            .find(|group| same_size(group))
            .or_else(|| alike.iter().max_by_key(|group| group.hosts.len()));
        let Some(one) = one.filter(|_| Some(size(&alike)) != count).cloned() else { return alike };
        // It takes only its own number, in case another type has the same hardware.
        let own =
            HostList::from_names(one.hosts.iter().take(count.unwrap_or(u64::MAX).max(1) as usize));
        vec![one.within(&own)]
    }

    /// How many of a type's figures agree with a group, and how many do not.
    fn fit(&self, name: &str, node: &NodeType, group: &Group) -> (usize, usize) {
        let (mut agreeing, mut differing) = (0, 0);
        for fact in self
            .facts_of(node, group)
            .0
            .iter()
            .filter(|fact| self.reason(&format!("nodes.{name}.{}", fact.key)).is_none())
        {
            let written = self.figure(name, node, fact);
            match self.verdict(fact, written.as_ref()) {
                Verdict::Agrees => agreeing += usize::from(written.is_some()),
                Verdict::Differs => differing += 1,
                Verdict::Lacking => {
                    differing += usize::from(
                        self.absence_denies(fact)
                            && (self.spec.cluster.scheduler.imported || fact.key == "gpus"),
                    )
                }
                Verdict::Vague => {}
            }
        }
        (agreeing, differing)
    }

    /// A group's facts, with those that only an author would have written.
    fn facts_of(&self, node: &NodeType, group: &Group) -> Facts {
        let mut facts = group.facts();
        if node.cores_per_node.is_some() && facts.get("cores_per_node").is_none() {
            facts.always("cores_per_node", Value::Count(group.build.cores()), group.span.clone());
        }
        let real = group.build.usable_mebibytes.map(Memory::from_mib);
        if let Some(fact) = facts.0.iter_mut().find(|fact| fact.key == "usable_memory")
            && let Some((written, real)) = node.usable_memory.zip(real)
            && !self.strict
            && written <= real
            && written.agrees_with(real)
        {
            // People round this figure down.
            fact.or(Value::Mebibytes(written.mib()));
        }
        facts
    }

    /// What the spec has for a fact, which may come from the type's processor.
    fn figure(&self, name: &str, node: &NodeType, fact: &Fact) -> Option<Toml> {
        let derived = match fact.key.as_str() {
            "cores_per_socket" => node.socket_cores(&self.spec.cluster),
            "cores_per_node" => node.cores(&self.spec.cluster),
            _ => return self.written(&["nodes", name, &fact.key]).cloned(),
        };
        derived.and_then(|count| count.try_into().ok()).map(Toml::Integer)
    }

    /// Compares the figures that all of a type's groups share.
    fn hardware(&mut self, path: Path, node: &NodeType, groups: &[Group]) {
        let all: Vec<Facts> = groups.iter().map(|group| self.facts_of(node, group)).collect();
        for fact in &all[0].0 {
            if all.iter().all(|other| other.value(&fact.key) == fact.value.as_ref()) {
                self.fact(path, fact, self.figure(path[1], node, fact).as_ref());
            } else {
                self.figures.skipped += 1;
            }
        }
        let usable = groups
            .iter()
            .filter_map(|group| group.build.usable_mebibytes)
            .max()
            .map(Memory::from_mib);
        if let Some((installed, usable)) = node.memory.zip(usable)
            && installed < usable
            && !installed.agrees_with(usable)
        {
            let path = [path, &["memory"]].concat();
            let sides = [format!("\"{installed}\""), format!("at least \"{usable}\"")];
            self.differ(&path, sides.map(Some), &groups[0].span, vec![Edit::new(&path, None)]);
        }
    }

    /// Compares `hosts` and `count`. Says whether the author keeps hosts that differ.
    fn size_of_type(
        &mut self,
        path: Path,
        node: &NodeType,
        hosts: &HostList,
        group: &Group,
        complete: bool,
    ) -> bool {
        let mut facts = Facts::default();
        if node.hosts.is_some() {
            facts.always("hosts", Value::Hosts(hosts.clone()), group.span.clone());
        }
        if (node.count.is_some() || node.hosts.is_none()) && (complete || node.hosts.is_some()) {
            facts.always("count", Value::Count(hosts.len()), group.span.clone());
        }
        self.facts(path, &facts);
        self.reason(&[path, &["hosts"]].concat().join(".")).is_some()
    }

    /// Login nodes and the like are in a spec without being in Slurm, as are other clusters' nodes.
    fn should_be_in_slurm(&self, name: &str, node: &NodeType) -> bool {
        let cluster = &self.spec.cluster;
        let holders: Vec<_> = cluster
            .partitions
            .values()
            .filter(|p| cluster.members(p).shares.iter().any(|share| share.name == name))
            .collect();
        // Without `--all`, scontrol leaves out the nodes that only hidden partitions have.
        let unseen = node.hidden && !self.slurm.shows_hidden;
        !unseen
            && match holders[..] {
                [] => node.role == Role::Compute && node.hosts.is_some(),
                _ => !holders.iter().all(|partition| self.is_elsewhere(partition)),
            }
    }

    fn new_type(&mut self, name: &str, group: &Group) {
        let partitions = self.slurm.partitions.iter().flat_map(|listing| listing.items.values());
        let holds = |members: &Option<(HostList, _)>| {
            members.as_ref().is_some_and(|(hosts, _)| !hosts.intersection(&group.hosts).is_empty())
        };
        let hidden = partitions
            .filter(|partition| holds(&partition.members))
            .map(|partition| partition.is_hidden())
            .reduce(|a, b| a && b);
        let mut values = vec![("hosts".to_owned(), Value::Hosts(group.hosts.clone()))];
        values.extend((hidden == Some(true)).then(|| ("hidden".to_owned(), Value::Flag(true))));
        values.extend(group.facts().values());
        let memory = group.build.usable_mebibytes.map(|mib| format!(", {}", Memory::from_mib(mib)));
        let summary = format!(
            "\"{}\" ({} cores{})",
            group.hosts,
            group.build.cores(),
            memory.unwrap_or_default()
        );
        self.added(&["nodes", name], List::Nodes, summary, &group.span, values);
    }
}
