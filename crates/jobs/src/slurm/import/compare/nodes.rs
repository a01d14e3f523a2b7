//! Compares the author's node types with Slurm's nodes.

use std::collections::BTreeSet;

use base::hostlist::HostList;
use base::units::Memory;
use rustc_hash::FxHashMap;
use spec::{List, NodeType, Role};
use toml::Value as Toml;

use super::assignment::HardwareFit;
use super::privacy::{KnownHosts, NodeTypes, Privacy, TypeHosts};
use super::{Comparison, KeyPath, layout, naming, set_flags};
use crate::slurm::import::edit::Edit;
use crate::slurm::import::fact::{Agreement, Fact, Facts, SpecValue};
use crate::slurm::import::snapshot::hardware::{HostGroup, hosts_of};

impl Comparison<'_> {
    pub(super) fn nodes(&mut self) -> NodeTypes {
        let known = &self.spec.cluster.nodes;
        let as_written = |name: &String| {
            let (hosts, privacy) = (known[name].hosts.clone()?, Privacy::of(&known[name]));
            Some((name.clone(), TypeHosts { hosts, privacy }))
        };
        let Some(listing) = &self.slurm.nodes else {
            return known.keys().filter_map(as_written).collect();
        };
        let assignment = self.assign_nodes(listing);
        let (listed, in_partitions) = (hosts_of(&listing.items), self.hosts_in_partitions());
        let mut types = NodeTypes::new();
        for (name, node) in known {
            let (path, privacy) = (["nodes", name], Privacy::of(node));
            let groups = assignment.of_types.get(name.as_str()).map_or(&[][..], Vec::as_slice);
            let unlisted = node.hosts.as_ref().map(|hosts| hosts.difference(&listed));
            let unlisted = match unlisted {
                Some(hosts) if !listing.complete => hosts,
                // Without its type, a host would be published as one of its partition's.
                Some(hosts) if privacy.withholds() => hosts.intersection(&in_partitions),
                _ => HostList::default(),
            };
            if groups.is_empty() {
                if listing.complete && unlisted.is_empty() && self.should_be_in_slurm(name, node) {
                    let summary = node.hosts.as_ref().map(|hosts| format!("\"{hosts}\""));
                    let summary = summary.unwrap_or_else(|| "a node type".into());
                    let also = self.hide_processor(node);
                    self.removed(&path, summary, &listing.span).edits.extend(also);
                    if self.reason(&path.join(".")).is_none() {
                        continue;
                    }
                } else {
                    self.figures.skipped += 1;
                }
                types.extend(as_written(name));
                continue;
            }
            let hosts = hosts_of(groups).union(&unlisted);
            let kept = self.size_of_type(&path, node, &hosts, &groups[0], listing.complete);
            self.hardware(&path, node, groups);
            let hosts = if kept { node.hosts.clone().unwrap_or(hosts) } else { hosts };
            types.insert(name.clone(), TypeHosts { hosts, privacy });
        }
        let rest = assignment.rest();
        for (name, (group, privacy)) in self.names(&rest).into_iter().zip(rest) {
            self.new_type(&name, &group, privacy);
            let allowed = self.reason(&format!("nodes.{name}")).is_some();
            types.extend((!allowed).then_some((name, TypeHosts { hosts: group.hosts, privacy })));
        }
        types
    }

    /// The hosts that partitions name once Slurm's are imported. None if those were not given.
    fn hosts_in_partitions(&self) -> HostList {
        let Some(listing) = &self.slurm.partitions else { return HostList::default() };
        let kept = self.spec.cluster.partitions.iter().filter(|(name, partition)| {
            (!listing.items.contains_key(*name) && self.stays_unlisted(partition, listing))
                || self.reason(&format!("partitions.{name}.hosts")).is_some()
        });
        let kept = kept.filter_map(|(_, partition)| partition.hosts.as_ref());
        HostList::union_of(listing.items.values().filter_map(|entry| entry.hosts()).chain(kept))
    }

    /// The hosts of Slurm's partitions that no type has, and that may be withheld ones. Since only
    /// a type can withhold a name, these must stay out of the spec.
    pub(super) fn untyped_withheld_hosts(&self, types: &NodeTypes) -> HostList {
        let typed = HostList::union_of(types.values().map(|node| &node.hosts));
        let untyped = self.hosts_in_partitions().difference(&typed);
        let mut known = self.spec.cluster.nodes.values();
        if self.slurm.nodes.is_none()
            && known.any(|node| node.hosts.is_none() && node.role == Role::Compute)
        {
            return untyped;
        }
        let matched = types.values().map(|node| (node.privacy, &node.hosts));
        let known = KnownHosts::new(self.spec, &self.removed, matched);
        let needs = known.needs(&untyped, Privacy::default(), &HostList::default());
        let withheld = needs.iter().filter(|((needed, _), _)| needed.withholds());
        HostList::union_of(withheld.map(|(_, hosts)| hosts))
    }

    /// A key for each new type. Those of one privacy are named apart from the others, so that no
    /// published key depends on a withheld type.
    fn names(&self, new: &[(HostGroup, Privacy)]) -> Vec<String> {
        let cluster = &self.spec.cluster;
        let mut used = cluster.nodes.keys().cloned().collect();
        let mut names = vec![String::new(); new.len()];
        let privacies: BTreeSet<Privacy> = new.iter().map(|(_, privacy)| *privacy).collect();
        for privacy in privacies {
            let indices = || (0..new.len()).filter(|&index| new[index].1 == privacy);
            let groups: Vec<&HostGroup> = indices().map(|index| &new[index].0).collect();
            let hide_hosts = cluster.hide_hosts || privacy.withholds();
            let chosen = naming::names(cluster, &groups, hide_hosts, &mut used);
            for (index, name) in indices().zip(chosen) {
                names[index] = name;
            }
        }
        names
    }

    pub(super) fn fit(&self, name: &str, node: &NodeType, group: &HostGroup) -> HardwareFit {
        let (mut agreeing, mut differing) = (0, 0);
        let is_open = |fact: &&Fact| self.reason(&format!("nodes.{name}.{}", fact.key)).is_none();
        for fact in self.facts_of(node, group).0.iter().filter(is_open) {
            let written = self.figure(name, node, fact);
            match self.agreement(fact, written.as_ref()) {
                Agreement::Agrees => agreeing += usize::from(written.is_some()),
                Agreement::Differs => differing += 1,
                Agreement::Lacking => {
                    let counts = self.spec.cluster.scheduler.imported || fact.key == "gpus";
                    differing += usize::from(counts && self.absence_denies(fact));
                }
                Agreement::Vague => {}
            }
        }
        HardwareFit { agreeing, differing }
    }

    /// A group's facts, with those that only an author would have written.
    pub(super) fn facts_of(&self, node: &NodeType, group: &HostGroup) -> Facts {
        let mut facts = group.facts();
        if node.cores_per_node.is_some() && facts.get("cores_per_node").is_none() {
            let cores = SpecValue::Count(group.config.cores());
            facts.always("cores_per_node", cores, group.span.clone());
        }
        // A layout of the author's cannot stay beside another number of cores.
        let cores = node.cores(&self.spec.cluster);
        if facts.get("sockets").is_none()
            && node.cpu.is_none()
            && cores.is_some_and(|own| own != group.config.cores())
        {
            for key in ["sockets", "cores_per_socket"] {
                facts.optional(key, None, group.span.clone());
            }
        }
        layout::restate_sockets(&mut facts, node, group.config.cores());
        layout::restate_gpus(&mut facts, node);
        if node.hosts.is_none() && node.host_features.is_empty() {
            facts.0.retain(|fact| fact.key != "host_features");
        }
        let real = group.config.usable_mebibytes.map(Memory::from_mib);
        if let Some(fact) = facts.get_mut("usable_memory")
            && let Some((written, real)) = node.usable_memory.zip(real)
            && !self.absent_means_unset
            && written <= real
            && written.agrees_with(real)
        {
            // People round this figure down.
            fact.or(SpecValue::Mebibytes(written.mib()));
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
    fn hardware(&mut self, path: KeyPath, node: &NodeType, groups: &[HostGroup]) {
        let all: Vec<Facts> = groups.iter().map(|group| self.facts_of(node, group)).collect();
        for fact in &all[0].0 {
            if all.iter().all(|other| other.value(&fact.key) == fact.value.as_ref()) {
                self.fact(path, fact, self.figure(path[1], node, fact).as_ref());
            } else {
                self.figures.skipped += 1;
            }
        }
        self.slices(path, node, groups);
        let usable = groups.iter().filter_map(|group| group.config.usable_mebibytes).max();
        let usable = usable.map(Memory::from_mib);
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
        path: KeyPath,
        node: &NodeType,
        hosts: &HostList,
        group: &HostGroup,
        complete: bool,
    ) -> bool {
        let mut facts = Facts::default();
        if node.hosts.is_some() {
            facts.always("hosts", SpecValue::Hosts(hosts.clone()), group.span.clone());
        }
        if (node.count.is_some() || node.hosts.is_none()) && (complete || node.hosts.is_some()) {
            facts.always("count", SpecValue::Count(hosts.len()), group.span.clone());
        }
        self.facts(path, &facts);
        self.reason(&[path, &["hosts"]].concat().join(".")).is_some()
    }

    /// Login nodes and the like are in a spec without being in Slurm, as are other clusters' nodes.
    pub(super) fn should_be_in_slurm(&self, name: &str, node: &NodeType) -> bool {
        // Without `--all`, scontrol leaves out the nodes that only hidden partitions have.
        let unseen = node.hidden && !self.slurm.shows_hidden;
        let is_here =
            self.types_in_partitions.get_or_init(|| self.types_in_partitions()).get(name).copied();
        !unseen && is_here.unwrap_or(node.role == Role::Compute && node.hosts.is_some())
    }

    /// Each type that a partition of the spec has, and whether any such is of this Slurm cluster.
    fn types_in_partitions(&self) -> FxHashMap<String, bool> {
        let (cluster, mut held) = (&self.spec.cluster, FxHashMap::default());
        for partition in cluster.partitions.values() {
            let is_here = !self.is_elsewhere(partition);
            for share in cluster.members(partition).shares {
                *held.entry(share.name.to_owned()).or_default() |= is_here;
            }
        }
        held
    }

    fn new_type(&mut self, name: &str, group: &HostGroup, privacy: Privacy) {
        let mut values = vec![match privacy.counted {
            true => ("count".to_owned(), SpecValue::Count(group.hosts.len())),
            false => ("hosts".to_owned(), SpecValue::Hosts(group.hosts.clone())),
        }];
        values.extend(set_flags([("hidden", privacy.hidden), ("hide_hosts", privacy.hide_hosts)]));
        let facts = group.facts();
        values.extend(facts.values().filter(|(key, _)| !privacy.counted || key != "host_features"));
        let memory =
            group.config.usable_mebibytes.map(|mib| format!(", {}", Memory::from_mib(mib)));
        let (cores, memory) = (group.config.cores(), memory.unwrap_or_default());
        let summary = format!("\"{}\" ({cores} cores{memory})", group.hosts);
        let difference = self.added(&["nodes", name], List::Nodes, summary, &group.span, values);
        if privacy.withholds() {
            let how = if privacy.hidden { "It is hidden" } else { "Its hosts are withheld" };
            let why = "like the nodes or partitions that it seems to belong with";
            difference.withheld = Some(format!("{how}, {why}."));
        }
    }
}
