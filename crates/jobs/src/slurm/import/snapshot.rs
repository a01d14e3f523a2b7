//! What the given files say about a cluster, checked against each other.

mod filtered;
pub mod hardware;
mod membership;
pub mod node;
mod qos;
mod settings;

use base::diagnostic::Diagnostic;
use base::hostlist::HostList;
use base::source::Span;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use spec::{Resource, Scope, Side};

use self::hardware::HostGroup;
use self::membership::{Coverage, Membership};
use self::node::SlurmNodes;
use super::fact::{Fact, Facts, SpecValue};
use super::files::conf::SlurmConf;
use super::files::record::{Field, Record, RecordList, Records};
use super::rules::{
    Fallible, SAVE_CONFIG, SAVE_NODES, SAVE_PARTITIONS, SAVE_QOS, bad_output, past_limit,
    save_again, setting_gap,
};

const MAX_NODE_TYPES: usize = 2_000;
/// The most partitions, and the most QoS.
const MAX_ENTRIES: usize = 5_000;

/// Slurm's settings as facts. A part is `None` where no file covers it.
#[derive(Debug, Default)]
pub struct SlurmSnapshot {
    pub cluster_name: Option<String>,
    pub scheduler: Option<Facts>,
    pub nodes: Option<SlurmList<Vec<HostGroup>>>,
    pub partitions: Option<EntryList>,
    pub qos: Option<EntryList>,
    /// Hidden partitions would have been listed, which scontrol does only with `--all`.
    pub shows_hidden: bool,
    /// What the files lack, and what Slurm itself passes over in them.
    pub warnings: Vec<Diagnostic>,
}

/// The nodes, the partitions or the QoS of a snapshot.
#[derive(Debug)]
pub struct SlurmList<T> {
    pub items: T,
    /// What the listing lacks does not exist.
    pub complete: bool,
    /// The start of the listing.
    pub span: Span,
}

/// The partitions or the QoS, by name.
pub type EntryList = SlurmList<IndexMap<String, SlurmEntry>>;

/// A partition or a QoS.
#[derive(Debug)]
pub struct SlurmEntry {
    pub span: Span,
    pub facts: Facts,
    /// A partition's hosts and their place, unless they are named in a file that was not given.
    pub members: Option<(HostList, Span)>,
}

impl SlurmEntry {
    pub fn hosts(&self) -> Option<&HostList> {
        self.members.as_ref().map(|(hosts, _)| hosts)
    }

    pub fn is_hidden(&self) -> bool {
        self.facts.value("hidden").is_some()
    }
}

impl SlurmSnapshot {
    /// What the running Slurm printed counts above its configuration.
    pub fn new(live: Records, conf: SlurmConf) -> Fallible<Self> {
        let written = if conf.is_whole() { conf.settings.as_ref() } else { None };
        let config = live.config.as_ref().or(written);
        let name = [config, written].into_iter().find_map(|config| config?.get("ClusterName"));
        let mut snapshot = Self {
            cluster_name: name.map(|name| name.value.to_owned()),
            scheduler: config.map(settings::scheduler).transpose()?,
            qos: live.qos.as_ref().map(read_qos).transpose()?,
            ..Self::default()
        };
        if let Some((printed, facts)) = live.config.as_ref().zip(snapshot.scheduler.as_mut()) {
            snapshot.warnings.extend(filtered::complete(printed, facts, written)?);
        }
        let node_records = live.nodes.as_ref().map_or(&conf.nodes, |listing| &listing.records);
        let mut nodes = SlurmNodes::read(node_records, &conf)?;
        snapshot.warnings.extend(conf.unknown_key.clone());
        snapshot.warnings.append(&mut nodes.warnings);
        let room = room_for_dynamic_nodes(&conf, &nodes)?;
        let room = if live.nodes.is_none() { room } else { None };
        let coverage = match &live.nodes {
            Some(listing) if listing.complete => Coverage::All,
            Some(_) => Coverage::Some,
            None if room.is_some() => Coverage::Some,
            None if conf.is_whole() => Coverage::All,
            None => Coverage::OneFile,
        };
        if let Some(first) = node_records.first().map(Record::name).or(room) {
            let complete = coverage == Coverage::All;
            snapshot.nodes =
                Some(SlurmList { items: groups(&nodes)?, complete, span: first.span() });
        }
        if let Some(room) = room {
            let message = "`MaxNodeCount` leaves room for nodes that `slurm.conf` does not list";
            let help = format!("for all nodes, import the output of `{SAVE_NODES}`");
            snapshot.warnings.push(setting_gap(room.span(), message, help));
        }
        let records = live.partitions.as_ref().map_or(&conf.partitions, |listing| &listing.records);
        if !records.is_empty() {
            let mut membership = Membership::new(&nodes, &conf, coverage)?;
            let complete =
                live.partitions.as_ref().map_or(conf.is_whole(), |listing| listing.complete);
            let items = partitions(records, &mut membership)?;
            snapshot.shows_hidden =
                live.partitions.is_none() || items.values().any(SlurmEntry::is_hidden);
            snapshot.partitions =
                Some(SlurmList { items, complete, span: records[0].name().span() });
            snapshot.note_unlisted_nodes(&membership);
        }
        snapshot.check_references(node_records)?;
        snapshot.drop_stale_references();
        snapshot.add_equivalents();
        Ok(snapshot)
    }

    /// Each partition with its name. There are none if no file covers them.
    pub fn each_partition(&self) -> impl Iterator<Item = (&String, &SlurmEntry)> {
        self.partitions.iter().flat_map(|listing| &listing.items)
    }

    /// Warns of hosts that partitions have, but that a listing of all nodes lacks.
    fn note_unlisted_nodes(&mut self, membership: &Membership) {
        let Some(nodes) = self.nodes.as_mut().filter(|nodes| nodes.complete) else { return };
        let partitions = self.partitions.iter().flat_map(|listing| listing.items.values());
        let mut members = partitions.filter_map(|partition| partition.members.as_ref());
        let unlisted =
            membership.unlisted(&HostList::union_of(members.clone().map(|(all, _)| all)));
        let Some((_, at)) = members.find(|(all, _)| all.meets(&unlisted)) else {
            return;
        };
        // Cloud nodes come and go from the listing, and are not gone when they are absent.
        nodes.complete = !membership.has_cloud_nodes;
        self.warnings.push(setting_gap(
            at.clone(),
            format!("`{unlisted}` is in a partition, but is not listed among the nodes"),
            "scontrol leaves out future nodes, and before 23.02 cloud nodes that are powered down: \
             import `slurm.conf` for their hardware",
        ));
    }

    /// Slurm runs with an alternate partition, or an allowed or denied QoS, that does not exist.
    fn drop_stale_references(&mut self) {
        let Some(partitions) = &mut self.partitions else { return };
        let names: FxHashSet<String> = partitions.items.keys().cloned().collect();
        let mut warn = |at: &Span, noun: &str, name: &str| {
            let message = format!("there is no {noun} `{name}`, so it is left out");
            let help = "remove it from the partition in Slurm";
            self.warnings.push(setting_gap(at.clone(), message, help));
        };
        for fact in partitions.items.values_mut().flat_map(|partition| &mut partition.facts.0) {
            match (fact.key.as_str(), &mut fact.value) {
                ("alternate", Some(SpecValue::Word(name)))
                    if partitions.complete && !names.contains(name) =>
                {
                    warn(&fact.span, "partition", name);
                    // It may be a hidden one that the spec has.
                    let stale = fact.value.take();
                    fact.equivalents.extend(if self.shows_hidden { None } else { stale });
                }
                ("allowed_qos" | "denied_qos", Some(SpecValue::Names(listed))) => {
                    let Some(qos) = self.qos.as_ref().filter(|qos| qos.complete) else { continue };
                    for name in listed.extract_if(.., |name| !qos.items.contains_key(name)) {
                        warn(&fact.span, "QoS", &name);
                    }
                    // An empty `allowed_qos` stays, since it allows none.
                    if listed.is_empty() && fact.key == "denied_qos" {
                        fact.value = None;
                    }
                }
                _ => {}
            }
        }
    }

    /// The commands that print what the files do not cover.
    pub fn missing_commands(&self) -> Vec<&'static str> {
        let parts = [
            (self.nodes.is_none(), SAVE_NODES),
            (self.partitions.is_none(), SAVE_PARTITIONS),
            (self.scheduler.is_none(), SAVE_CONFIG),
            (self.qos.is_none(), SAVE_QOS),
        ];
        parts.into_iter().filter(|(missing, _)| *missing).map(|(_, command)| command).collect()
    }

    /// A listing that stops between two records looks whole, but the others still name what it lost.
    fn check_references<'a>(&self, nodes: &[Record<'a>]) -> Fallible<()> {
        let Some(partitions) = &self.partitions else { return Ok(()) };
        // A node names its partitions in the listing's order, so a lost end shows in its last.
        let nodes = if partitions.complete { nodes } else { &[] };
        let lists = nodes.iter().filter_map(|node| node.get("Partitions"));
        let is_lost = |name: &Field| !partitions.items.contains_key(name.value);
        let before_the_end = |list: Field<'a>| {
            let names: Vec<Field> = list.items().collect();
            let listed = names.iter().rposition(|name| !is_lost(name)).unwrap_or(0);
            names.into_iter().take(listed).map(|name| name.value)
        };
        let inner: FxHashSet<&str> = lists.clone().flat_map(before_the_end).collect();
        let mut last = lists.filter_map(|list| list.items().last());
        if let Some(lost) = last.find(|name| is_lost(name) && !inner.contains(name.value)) {
            let (file, name) = (partitions.span.path(), lost.value);
            let message =
                format!("`{file}` is truncated or leaves out hidden partitions: it lacks `{name}`");
            return Err(bad_output(lost.span(), message, save_again(SAVE_PARTITIONS)));
        }
        let Some(qos) = self.qos.as_ref().filter(|qos| qos.complete) else { return Ok(()) };
        for fact in partitions.items.values().filter_map(|partition| partition.facts.get("qos")) {
            if let Some(SpecValue::Word(name)) = &fact.value
                && !qos.items.contains_key(name)
            {
                let file = qos.span.path();
                let message = format!(
                    "`{file}` is truncated: it lacks QoS `{name}`, which this partition uses"
                );
                return Err(bad_output(fact.span.clone(), message, save_again(SAVE_QOS)));
            }
        }
        Ok(())
    }

    /// An author may state on a partition what it gets from its QoS or from the cluster.
    fn add_equivalents(&mut self) {
        let Some(partitions) = &mut self.partitions else { return };
        for partition in partitions.items.values_mut() {
            let name = partition.facts.names("qos").first().cloned();
            let qos = name.as_ref().and_then(|name| self.qos.as_ref()?.items.get(name));
            for fact in &mut partition.facts.0 {
                let limit = fact.limit.as_ref();
                let inherited = fact.key == "allocation"
                    || limit.is_some_and(|it| {
                        it.resource == Resource::Memory || it.scope == Scope::Gpu
                    });
                if inherited && fact.value.is_none() {
                    let of_cluster = self.scheduler.as_ref().and_then(|all| all.value(&fact.key));
                    fact.equivalents.extend(of_cluster.cloned());
                    fact.uncertain = self.scheduler.is_none();
                }
                if let Some(side @ (Side::Min | Side::Max)) = limit.map(|limit| limit.side) {
                    let tighter = |limit: &&SpecValue| match (*limit, &fact.value) {
                        (SpecValue::Count(a), Some(SpecValue::Count(b)))
                        | (SpecValue::Minutes(a), Some(SpecValue::Minutes(b)))
                        | (SpecValue::Mebibytes(a), Some(SpecValue::Mebibytes(b))) => {
                            (a < b) == (side == Side::Max)
                        }
                        _ => true,
                    };
                    let limit =
                        qos.and_then(|qos| qos.facts.value(&fact.key)).filter(tighter).cloned();
                    fact.equivalents.extend(limit);
                    fact.uncertain |= fact.is_unset() && name.is_some() && qos.is_none();
                }
            }
        }
    }
}

/// `MaxNodeCount`, if it lets nodes join that `slurm.conf` does not name.
fn room_for_dynamic_nodes<'a>(
    conf: &SlurmConf<'a>,
    nodes: &SlurmNodes,
) -> Fallible<Option<Field<'a>>> {
    let Some(most) = conf.setting("MaxNodeCount") else { return Ok(None) };
    let named = nodes.present.iter().map(|node| node.hosts.len()).sum::<u64>() + nodes.future.len();
    Ok((most.count()? > named).then_some(most))
}

fn groups(nodes: &SlurmNodes) -> Fallible<Vec<HostGroup>> {
    let groups = hardware::group(&nodes.present);
    if let Some(group) = groups.get(MAX_NODE_TYPES) {
        return Err(past_limit(group.span.clone(), MAX_NODE_TYPES, "types of node"));
    }
    if hardware::size(&groups) > hardware::hosts_of(&groups).len() {
        for (index, group) in groups.iter().enumerate() {
            let shared = |other: &HostGroup| group.hosts.intersection(&other.hosts).iter().next();
            if let Some((host, other)) =
                groups[..index].iter().find_map(|other| Some((shared(other)?, other)))
            {
                return Err(twice(&format!("node `{host}`"), &group.span, &other.span));
            }
        }
    }
    Ok(groups)
}

fn twice(what: &str, here: &Span, there: &Span) -> Box<Diagnostic> {
    let message = format!("{what} is listed twice, with different settings");
    let fault = bad_output(here.clone(), message, "give only the newer listing");
    Box::new(fault.related(there.clone(), "the other"))
}

fn partitions(
    records: &[Record],
    membership: &mut Membership,
) -> Fallible<IndexMap<String, SlurmEntry>> {
    let mut default = None;
    for record in records {
        default = record.flag("Default")?.then_some(record).or(default);
    }
    let mut partitions = IndexMap::new();
    for record in records {
        let is_default = default.is_some_and(|default| default.name().value == record.name().value);
        let entry = SlurmEntry {
            span: record.name().span(),
            facts: settings::partition(record, is_default)?,
            members: membership.of(record)?.map(|hosts| (hosts, record.place("Nodes"))),
        };
        insert(&mut partitions, "partition", record.name().name()?.to_owned(), entry)?;
    }
    Ok(partitions)
}

fn read_qos(listing: &RecordList) -> Fallible<EntryList> {
    let mut items = IndexMap::new();
    for record in &listing.records {
        let entry =
            SlurmEntry { span: record.name().span(), facts: qos::facts(record)?, members: None };
        insert(&mut items, "QoS", record.name().name()?.to_lowercase(), entry)?;
    }
    let span = items.first().map_or_else(|| Span::file(""), |(_, entry)| entry.span.clone());
    Ok(SlurmList { items, complete: listing.complete, span })
}

/// The same thing may be listed twice, as in both layouts, if the listings agree.
fn insert(
    entries: &mut IndexMap<String, SlurmEntry>,
    noun: &str,
    name: String,
    entry: SlurmEntry,
) -> Fallible<()> {
    if entries.len() == MAX_ENTRIES {
        return Err(past_limit(entry.span, MAX_ENTRIES, "partitions or QoS"));
    }
    let Some(known) = entries.get_mut(&name) else {
        entries.insert(name, entry);
        return Ok(());
    };
    let differs =
        |fact: &Fact| known.facts.get(&fact.key).is_some_and(|other| other.value != fact.value);
    if known.hosts() != entry.hosts() || entry.facts.0.iter().any(differs) {
        return Err(twice(&format!("{noun} `{name}`"), &entry.span, &known.span));
    }
    let more: Vec<_> =
        entry.facts.0.into_iter().filter(|fact| known.facts.get(&fact.key).is_none()).collect();
    known.facts.0.extend(more);
    Ok(())
}
