//! Assigns Slurm's nodes to the author's node types.
//!
//! A type keeps its name for as long as it keeps most of its hosts. An author may split Slurm's
//! groups by something that Slurm does not know, or join groups that the spec does not tell apart.
//! No host moves to a type that withholds less than the host needs.

use std::collections::BTreeMap;

use base::hostlist::HostList;
use base::units::Memory;
use indexmap::IndexMap;
use spec::{NodeType, Role};

use super::Comparison;
use super::privacy::{KnownHosts, Privacy, PrivacyBasis, PrivacyNeeds};
use crate::slurm::import::fact::{Fact, Facts};
use crate::slurm::import::snapshot::SlurmList;
use crate::slurm::import::snapshot::hardware::{HostGroup, hosts_of, size};
use crate::slurm::import::snapshot::node::NodeConfig;

/// The part of Slurm's groups that each of the spec's types has, and the rest.
pub struct Assignment<'a> {
    pub of_types: IndexMap<&'a str, Vec<HostGroup>>,
    /// One for each of Slurm's groups, with the hosts that no type has yet.
    free: Vec<HostGroup>,
    needs: PrivacyNeeds,
}

/// How many of a node type's figures agree with a group of Slurm's, and how many do not.
pub struct HardwareFit {
    pub agreeing: usize,
    pub differing: usize,
}

impl<'a> Assignment<'a> {
    fn size(&self, name: &str) -> u64 {
        self.of_types.get(name).map_or(0, |groups| size(groups))
    }

    fn give(&mut self, name: &'a str, share: Vec<HostGroup>) {
        let hosts = hosts_of(&share);
        for group in self.free.iter_mut().filter(|group| group.hosts.meets(&hosts)) {
            *group = group.within(&group.hosts.difference(&hosts));
        }
        self.of_types.insert(name, share);
    }

    /// The groups that become new types, each with the privacy that its hosts need.
    pub fn rest(&self) -> Vec<(HostGroup, Privacy)> {
        let mut by_privacy: BTreeMap<Privacy, HostList> = BTreeMap::new();
        for (&(privacy, _), hosts) in &self.needs {
            let all = by_privacy.entry(privacy).or_default();
            *all = all.union(hosts);
        }
        let mut rest = Vec::new();
        for group in &self.free {
            let parts = by_privacy.iter().filter(|(_, hosts)| group.hosts.meets(hosts));
            rest.extend(parts.map(|(&privacy, hosts)| (group.within(hosts), privacy)));
        }
        rest
    }
}

impl<'a> Comparison<'a> {
    pub(super) fn assign_nodes(&self, listing: &SlurmList<Vec<HostGroup>>) -> Assignment<'a> {
        let known = &self.spec.cluster.nodes;
        let mut assignment = Assignment {
            of_types: IndexMap::new(),
            free: listing.items.clone(),
            needs: PrivacyNeeds::new(),
        };
        for (name, node) in known {
            if let Some(hosts) = &node.hosts {
                assignment.give(name, self.by_hosts(name, node, hosts, &assignment.free));
            }
        }
        let listed = KnownHosts::new(self.spec, &self.removed, []);
        // Types without host names get what fits them exactly before any gets what fits it nearly.
        for tolerance in [0, 1] {
            for (name, node) in known.iter().filter(|(_, node)| node.hosts.is_none()) {
                if assignment.size(name) == 0 {
                    let barred = listed.select(|needed| !Privacy::of(node).covers(needed));
                    let alike = self.by_hardware(name, node, &assignment.free, &barred, tolerance);
                    assignment.give(name, alike);
                }
            }
        }
        // Withheld types go first, so that their hosts cannot pass for new ones of a shown type.
        if listing.complete {
            self.follow_renamed_hosts(&mut assignment, true, &listed.select(|_| true));
        }
        assignment.needs = self.needs(&assignment);
        self.join_like_types(&mut assignment, &listing.items);
        if listing.complete {
            let withheld = assignment.needs.iter().filter(|((needed, _), _)| needed.withholds());
            let barred = HostList::union_of(withheld.map(|(_, hosts)| hosts));
            self.follow_renamed_hosts(&mut assignment, false, &barred);
        }
        assignment
    }

    /// The largest part of a type's own hosts that it can still describe.
    fn by_hosts(
        &self,
        name: &str,
        node: &NodeType,
        hosts: &HostList,
        free: &[HostGroup],
    ) -> Vec<HostGroup> {
        let own = free.iter().filter(|group| group.hosts.meets(hosts));
        let mut parts: Vec<HostGroup> = own.map(|group| group.within(hosts)).collect();
        parts.sort_by_key(|part| std::cmp::Reverse(part.hosts.len()));
        let largest = parts.first().cloned();
        let whole = HostGroup::fold(&parts).filter(|all| {
            parts.iter().all(|part| part.config == all.config)
                && self.fit(name, node, all).differing == 0
        });
        parts.retain(|part| self.fit(name, node, part).differing == 0);
        let parts = self.describable(name, node, parts);
        match (whole, largest) {
            (Some(whole), _) => vec![whole],
            (None, Some(largest)) if size(&parts) < largest.hosts.len() => vec![largest],
            _ => parts,
        }
    }

    /// The parts that a type can keep together once it is imported. From then on a key that it lacks
    /// is one that it denies, and an import writes only what all parts share.
    fn describable(&self, name: &str, node: &NodeType, parts: Vec<HostGroup>) -> Vec<HostGroup> {
        if !self.absent_means_unset || parts.len() < 2 {
            return parts;
        }
        let all: Vec<Facts> = parts.iter().map(|part| self.facts_of(node, part)).collect();
        let is_lost = |fact: &Fact| {
            fact.value.is_some()
                && self.absence_denies(fact)
                && self.written(&["nodes", name, &fact.key]).is_none()
                && self.reason(&format!("nodes.{name}.{}", fact.key)).is_none()
                && all.iter().any(|other| other.value(&fact.key) != fact.value.as_ref())
        };
        let kept = parts.into_iter().zip(&all).filter(|(_, facts)| !facts.0.iter().any(is_lost));
        kept.map(|(part, _)| part).collect()
    }

    /// A type whose hosts were all renamed is still the same hardware.
    fn follow_renamed_hosts(
        &self,
        assignment: &mut Assignment<'a>,
        withheld: bool,
        barred: &HostList,
    ) {
        for (name, node) in &self.spec.cluster.nodes {
            if Privacy::of(node).withholds() == withheld
                && assignment.size(name) == 0
                && self.should_be_in_slurm(name, node)
            {
                assignment.give(name, self.by_hardware(name, node, &assignment.free, barred, 0));
            }
        }
    }

    /// The privacy that the free hosts need.
    fn needs(&self, assignment: &Assignment) -> PrivacyNeeds {
        let (known, free) = (&self.spec.cluster.nodes, hosts_of(&assignment.free));
        let assigned = assignment.of_types.values().flatten().map(|group| &group.hosts);
        let in_slurm = HostList::union_of(assigned.chain([&free]));
        // Nodes that a withheld type has lost may be here under other names.
        let has_lost_nodes = |(name, node): &(&String, &NodeType)| {
            let found = node.hosts.as_ref().map_or(0, |hosts| hosts.intersection(&in_slurm).len());
            found.max(assignment.size(name)) < node.node_count().unwrap_or(1)
                && (node.role == Role::Compute || self.should_be_in_slurm(name, node))
        };
        let shrunk = known.iter().filter(|(_, node)| Privacy::of(node).withholds());
        let shrunk = shrunk.filter(has_lost_nodes).map(|(_, node)| Privacy::of(node));
        let matched = assignment.of_types.iter().flat_map(|(name, groups)| {
            groups.iter().map(|group| (Privacy::of(&known[*name]), &group.hosts))
        });
        let in_doubt = shrunk.fold(Privacy::default(), Privacy::and);
        let known = KnownHosts::new(self.spec, &self.removed, matched);
        known.needs(&free, in_doubt, &self.unseen_hosts())
    }

    /// Free hosts join a type that has their like.
    fn join_like_types(&self, assignment: &mut Assignment, groups: &[HostGroup]) {
        let known = &self.spec.cluster.nodes;
        for (rest, all) in assignment.free.iter_mut().zip(groups) {
            for (&(needed, basis), hosts) in &assignment.needs {
                if !rest.hosts.meets(hosts) {
                    continue;
                }
                let parts = assignment.of_types.iter_mut().flat_map(|(name, parts)| {
                    let privacy = Privacy::of(&known[*name]);
                    parts.iter_mut().map(move |part| (privacy, part))
                });
                let fitting = parts.filter(|(privacy, part)| {
                    let would_vanish =
                        basis == PrivacyBasis::Listed && privacy.hidden && !needed.hidden;
                    privacy.covers(needed) && !would_vanish && part.hosts.meets(&all.hosts)
                });
                let chosen = match basis {
                    PrivacyBasis::None => {
                        fitting.min_by_key(|(privacy, _)| std::cmp::Reverse(*privacy))
                    }
                    _ => fitting.min_by_key(|(privacy, _)| *privacy),
                };
                if let Some((_, part)) = chosen
                    && let Some(joined) = HostGroup::fold(&[part.clone(), rest.within(hosts)])
                {
                    *part = joined;
                    *rest = rest.within(&rest.hosts.difference(hosts));
                }
            }
        }
    }

    /// Whether an `[[allow]]` may be about a figure of this type.
    fn has_allowance(&self, name: &str) -> bool {
        let key = format!("nodes.{name}");
        let mut all = self.spec.cluster.allow.iter();
        all.any(|allow| allow.covers(&key) || allow.key().starts_with(&key))
    }

    /// The free nodes that look like a type, but for at most `tolerance` figures, and are not
    /// `barred` to it.
    fn by_hardware(
        &self,
        name: &str,
        node: &NodeType,
        free: &[HostGroup],
        barred: &HostList,
        tolerance: usize,
    ) -> Vec<HostGroup> {
        let count = node.node_count();
        let same_size = |group: &HostGroup| Some(group.hosts.len()) == count;
        let looks_alike = |group: &HostGroup| {
            let HardwareFit { agreeing, differing } = self.fit(name, node, group);
            let evidence = agreeing + usize::from(same_size(group));
            !group.hosts.is_empty()
                && differing <= tolerance
                && evidence > 2 * differing
                && (node.role == Role::Compute || (same_size(group) && differing == 0))
        };
        // Comparing every figure is slow, and two of them rule out most groups.
        let (cores, is_excused) = (node.cores(&self.spec.cluster), self.has_allowance(name));
        let may_fit = |config: &NodeConfig| {
            let memory = node.usable_memory.zip(config.usable_mebibytes.map(Memory::from_mib));
            let differs = [
                cores.is_some_and(|cores| cores != config.cores()),
                memory.is_some_and(|(own, real)| own.mib() != real.mib() && !own.agrees_with(real)),
            ];
            is_excused || differs.into_iter().filter(|&differs| differs).count() <= tolerance
        };
        let open = free.iter().filter(|group| !group.hosts.is_empty() && may_fit(&group.config));
        let open = open.map(|group| group.within(&group.hosts.difference(barred)));
        let alike: Vec<HostGroup> = open.filter(looks_alike).collect();
        let Some(largest) = alike.iter().max_by_key(|it| it.hosts.len()) else { return alike };
        let one = alike.iter().find(|group| same_size(group)).unwrap_or(largest);
        if Some(size(&alike)) == count {
            return alike;
        }
        // It takes only its own number, in case another type has the same hardware.
        let own =
            HostList::from_names(one.hosts.iter().take(count.unwrap_or(u64::MAX).max(1) as usize));
        vec![one.within(&own)]
    }
}
