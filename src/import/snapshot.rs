//! What the given files say about a cluster, checked against each other.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conf::Conf;
use super::fact::{Facts, Value};
use super::hardware::{self, Group};
use super::record::{Field, Listing, Record, Records};
use super::rules::{
    Fallible, SAVE_CONFIG, SAVE_NODES, SAVE_PARTITIONS, SAVE_QOS, bad_output, save_again,
};
use super::settings;
use crate::diagnostic::Diagnostic;
use crate::files::LIMIT_EXCEEDED;
use crate::hostlist::HostList;
use crate::source::Span;

const MAX_NODES: u64 = 500_000;
const MAX_NODE_TYPES: usize = 2_000;
/// The most partitions, and the most QoS.
const MAX_ENTRIES: usize = 5_000;
/// The most ranges of hosts that all partitions may name together.
const MAX_MEMBER_RANGES: usize = 1_000_000;

/// A part is `None` where no file covers it.
#[derive(Debug, Default)]
pub struct Snapshot {
    pub cluster_name: Option<String>,
    pub scheduler: Option<Facts>,
    pub nodes: Option<Covered<Vec<Group>>>,
    pub partitions: Option<Covered<IndexMap<String, Entry>>>,
    pub qos: Option<Covered<IndexMap<String, Entry>>>,
    /// Hidden partitions would have been listed, which scontrol does only with `--all`.
    pub shows_hidden: bool,
}

#[derive(Debug)]
pub struct Covered<T> {
    pub items: T,
    /// What the listing lacks does not exist.
    pub complete: bool,
    /// The start of the listing.
    pub span: Span,
}

/// A partition or a QoS.
#[derive(Debug)]
pub struct Entry {
    pub span: Span,
    pub facts: Facts,
    /// A partition's hosts and their place, unless they are named in a file that was not given.
    pub members: Option<(HostList, Span)>,
}

impl Entry {
    pub fn is_hidden(&self) -> bool {
        self.facts.value("hidden").is_some()
    }
}

type Nodes<'a, 'b> = Vec<(&'b Record<'a>, HostList)>;

fn past_limit(at: Span, limit: impl std::fmt::Display, of: &str) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(
        &LIMIT_EXCEEDED,
        at,
        format!("the files exceed the limit of {limit} {of}"),
    ))
}

impl Snapshot {
    /// What the running Slurm printed counts above its configuration.
    pub fn new(live: Records, conf: Conf) -> Fallible<Self> {
        let config = live.config.as_ref().or(conf.settings.as_ref().filter(|_| conf.is_whole()));
        let mut snapshot = Self {
            cluster_name: config
                .and_then(|config| config.get("ClusterName"))
                .map(|name| name.value.to_owned()),
            scheduler: config.map(settings::scheduler).transpose()?,
            qos: live.qos.as_ref().map(qos).transpose()?,
            ..Self::default()
        };
        let node_records = live.nodes.as_ref().map_or(&conf.nodes, |listing| &listing.records);
        let (nodes, future) = nodes(node_records)?;
        if let Some(first) = node_records.first() {
            // A part of `slurm.conf` that comes without the main file may be one of several.
            let complete = live.nodes.as_ref().map_or(conf.is_whole(), |listing| !listing.selected);
            snapshot.nodes =
                Some(Covered { items: groups(&nodes)?, complete, span: first.name().span() });
        }
        let records = live.partitions.as_ref().map_or(&conf.partitions, |listing| &listing.records);
        if !records.is_empty() {
            let names = Names::new(
                &nodes,
                future,
                &conf,
                snapshot.nodes.as_ref().is_some_and(|nodes| nodes.complete) || conf.is_whole(),
            )?;
            let complete =
                live.partitions.as_ref().map_or(conf.is_whole(), |listing| !listing.selected);
            let items = partitions(records, &names)?;
            snapshot.shows_hidden =
                live.partitions.is_none() || items.values().any(Entry::is_hidden);
            snapshot.partitions = Some(Covered { items, complete, span: records[0].name().span() });
        }
        snapshot.check_references(node_records)?;
        snapshot.add_equivalents();
        Ok(snapshot)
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
    fn check_references(&self, nodes: &[Record]) -> Fallible<()> {
        let Some(partitions) = &self.partitions else { return Ok(()) };
        // A node names its partitions in the listing's order, so a lost end shows in its last.
        let lists =
            nodes.iter().filter_map(|node| node.get("Partitions")).filter(|_| partitions.complete);
        let is_lost = |name: &Field| !partitions.items.contains_key(name.value);
        let inner: FxHashSet<&str> = lists
            .clone()
            .flat_map(|list| {
                let names: Vec<Field> = list.items().collect();
                let listed = names.iter().rposition(|name| !is_lost(name)).unwrap_or(0);
                names.into_iter().take(listed).map(|name| name.value)
            })
            .collect();
        let mut last = lists.filter_map(|list| list.items().last());
        if let Some(lost) = last.find(|name| is_lost(name) && !inner.contains(name.value)) {
            let message = format!(
                "`{}` is truncated or leaves out hidden partitions: it lacks `{}`",
                partitions.span.path(),
                lost.value
            );
            return Err(bad_output(lost.span(), message, save_again(SAVE_PARTITIONS)));
        }
        let Some(qos) = &self.qos else { return Ok(()) };
        for fact in partitions.items.values().filter_map(|partition| partition.facts.get("qos")) {
            if let Some(Value::Word(name)) = &fact.value
                && !qos.items.contains_key(name)
            {
                let message = format!(
                    "`{}` is truncated: it lacks QoS `{name}`, which this partition uses",
                    qos.span.path()
                );
                return Err(bad_output(fact.span.clone(), message, save_again(SAVE_QOS)));
            }
        }
        Ok(())
    }

    /// An author may state on a partition what it gets from its QoS or from the cluster.
    fn add_equivalents(&mut self) {
        for partition in
            self.partitions.iter_mut().flat_map(|partitions| partitions.items.values_mut())
        {
            let name = partition.facts.names("qos").first().cloned();
            let qos = name.as_ref().and_then(|name| self.qos.as_ref()?.items.get(name));
            for fact in &mut partition.facts.0 {
                let unset = fact.value.as_ref().is_none_or(|value| *value == Value::Unlimited);
                let inherited = fact.key == "allocation"
                    || fact.key.contains("memory")
                    || fact.key.ends_with("_gpu");
                if inherited && unset {
                    fact.equivalents.extend(
                        self.scheduler.as_ref().and_then(|facts| facts.value(&fact.key)).cloned(),
                    );
                    fact.uncertain = self.scheduler.is_none();
                }
                if fact.key.starts_with("max_") || fact.key.starts_with("min_") {
                    let tighter = |limit: &&Value| match (*limit, &fact.value) {
                        (Value::Count(a), Some(Value::Count(b)))
                        | (Value::Minutes(a), Some(Value::Minutes(b)))
                        | (Value::Mebibytes(a), Some(Value::Mebibytes(b))) => {
                            (a < b) == fact.key.starts_with("max_")
                        }
                        _ => true,
                    };
                    let limit =
                        qos.and_then(|qos| qos.facts.value(&fact.key)).filter(tighter).cloned();
                    fact.equivalents.extend(limit);
                    fact.uncertain |= unset && name.is_some() && qos.is_none();
                }
            }
        }
    }
}

/// The nodes that exist, each with its names, and the names of those that are only planned.
fn nodes<'a, 'b>(records: &'b [Record<'a>]) -> Fallible<(Nodes<'a, 'b>, HostList)> {
    let (mut nodes, mut count) = (Vec::new(), 0);
    for record in records {
        let hosts = record.name().hosts()?;
        count += hosts.len();
        if count > MAX_NODES {
            return Err(past_limit(record.name().span(), MAX_NODES, "nodes"));
        }
        if hosts.is_empty() {
            return Err(record.name().fault("a host name"));
        }
        nodes.push((record, hosts));
    }
    let (future, present): (Nodes, Nodes) =
        nodes.into_iter().partition(|(node, _)| hardware::is_future(node));
    Ok((present, HostList::union_of(future.iter().map(|(_, hosts)| hosts))))
}

fn groups(nodes: &Nodes) -> Fallible<Vec<Group>> {
    let groups = hardware::group(nodes)?;
    if let Some(group) = groups.get(MAX_NODE_TYPES) {
        return Err(past_limit(group.span.clone(), MAX_NODE_TYPES, "types of node"));
    }
    if groups.iter().map(|group| group.hosts.len()).sum::<u64>()
        > HostList::union_of(groups.iter().map(|group| &group.hosts)).len()
    {
        for (index, group) in groups.iter().enumerate() {
            let shared = |other: &Group| group.hosts.intersection(&other.hosts).iter().next();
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
    let fault = bad_output(
        here.clone(),
        format!("{what} is listed twice, with different settings"),
        "give only the newer listing",
    );
    Box::new(fault.related(there.clone(), "the other"))
}

/// What the names in a partition's `Nodes` stand for.
struct Names<'a> {
    all: HostList,
    /// `all` is every node that there is.
    complete: bool,
    future: HostList,
    sets: FxHashMap<&'a str, HostList>,
    /// The last node that scontrol listed. It sorts them, so a truncated listing lacks later ones.
    last: Option<String>,
}

impl<'a> Names<'a> {
    fn new(nodes: &Nodes, future: HostList, conf: &Conf<'a>, complete: bool) -> Fallible<Self> {
        let all = HostList::union_of(nodes.iter().map(|(_, hosts)| hosts));
        let last = nodes.last().filter(|(node, _)| node.get("CPUTot").is_some());
        let last = last.map(|(node, _)| node.name().value.to_owned());
        let mut names = Self { all, complete, future, sets: FxHashMap::default(), last };
        if let Some(set) = conf.node_sets.get(MAX_ENTRIES) {
            return Err(past_limit(set.name().span(), MAX_ENTRIES, "node sets"));
        }
        let mut ranges = 0;
        for set in &conf.node_sets {
            let feature = set.get("Feature").map(|feature| feature.value);
            let featured = nodes.iter().filter(|(node, _)| {
                feature.is_some_and(|wanted| hardware::features(node).any(|name| name == wanted))
            });
            let listed = set.get("Nodes").map(|list| names.resolve(list)).transpose()?.flatten();
            let hosts = HostList::union_of(featured.map(|(_, hosts)| hosts).chain(&listed));
            spend(&mut ranges, &hosts, set)?;
            names.sets.insert(set.name().value, hosts);
        }
        Ok(names)
    }

    /// `None` if the list may name a node set, or all nodes, and those were not given.
    fn resolve(&self, list: Field) -> Fallible<Option<HostList>> {
        let own = list.hosts()?;
        let is_set = |name: &str| name.eq_ignore_ascii_case("ALL") || self.sets.contains_key(name);
        let used: indexmap::IndexSet<&str> =
            list.items().map(|item| item.value).filter(|name| is_set(name)).collect();
        if self.all.is_empty() && !self.complete && !used.is_empty() {
            return Ok(None);
        }
        let own = own.difference(&HostList::from_names(&used)).difference(&self.future);
        let lost = own.difference(&self.all);
        let is_after = |host: &String, last: &String| {
            let stem = |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
            (stem(host), host.len(), host) > (stem(last), last.len(), last)
        };
        let is_cut = self
            .last
            .as_ref()
            .is_none_or(|last| lost == own || lost.iter().all(|host| is_after(&host, last)));
        if self.complete && !lost.is_empty() && is_cut {
            let message =
                format!("the list of nodes is truncated or incomplete: it lacks `{lost}`");
            let help = "run `scontrol --all --future show nodes > nodes.txt` instead, or give the whole `slurm.conf`";
            return Err(bad_output(list.span(), message, help));
        }
        let sets = used.iter().map(|name| self.sets.get(name).unwrap_or(&self.all));
        Ok(Some(HostList::union_of(sets.chain([&own]))))
    }
}

fn spend(ranges: &mut usize, hosts: &HostList, record: &Record) -> Fallible<()> {
    *ranges += hosts.ranges();
    if *ranges > MAX_MEMBER_RANGES {
        return Err(past_limit(record.name().span(), MAX_MEMBER_RANGES, "ranges of hosts"));
    }
    Ok(())
}

fn partitions(records: &[Record], names: &Names) -> Fallible<IndexMap<String, Entry>> {
    let default =
        records.iter().rfind(|record| record.get("Default").is_some_and(|field| field.is_yes()));
    let (mut partitions, mut ranges) = (IndexMap::new(), 0);
    for record in records {
        let list = record.get("Nodes").unwrap_or(record.name().part(&record.name().value[..0]));
        // scontrol spells node sets out. In a lone part of `slurm.conf`, a bare word may be one.
        let may_be_set = |item: Field| {
            !item.value.contains(|c: char| c.is_ascii_digit())
                && !names.all.contains(item.value)
                && !names.sets.contains_key(item.value)
        };
        let unknown =
            !names.complete && record.get("TotalNodes").is_none() && list.items().any(may_be_set);
        let members = names.resolve(list)?.filter(|_| !unknown);
        if let Some(members) = &members {
            spend(&mut ranges, members, record)?;
        }
        let is_default = default.is_some_and(|default| default.name().value == record.name().value);
        let entry = Entry {
            span: record.name().span(),
            facts: settings::partition(record, is_default)?,
            members: members.map(|hosts| (hosts, list.span())),
        };
        insert(&mut partitions, "partition", record.name().value.to_owned(), entry)?;
    }
    Ok(partitions)
}

fn qos(listing: &Listing) -> Fallible<Covered<IndexMap<String, Entry>>> {
    let mut items = IndexMap::new();
    for record in &listing.records {
        let entry =
            Entry { span: record.name().span(), facts: settings::qos(record)?, members: None };
        insert(&mut items, "QoS", record.name().value.to_lowercase(), entry)?;
    }
    let span = items.first().map_or_else(|| Span::file(""), |(_, entry)| entry.span.clone());
    Ok(Covered { items, complete: !listing.selected, span })
}

/// The same thing may be listed twice, as in both layouts, if the listings agree.
fn insert(
    entries: &mut IndexMap<String, Entry>,
    noun: &str,
    name: String,
    entry: Entry,
) -> Fallible<()> {
    if name.is_empty() {
        return Err(bad_output(
            entry.span,
            format!("this {noun} has no name: the file is truncated"),
            save_again(SAVE_PARTITIONS),
        ));
    }
    if entries.len() == MAX_ENTRIES {
        return Err(past_limit(entry.span, MAX_ENTRIES, "partitions or QoS"));
    }
    let Some(known) = entries.get_mut(&name) else {
        entries.insert(name, entry);
        return Ok(());
    };
    let hosts = |entry: &Entry| entry.members.as_ref().map(|(hosts, _)| hosts.clone());
    let differs = |fact: &super::fact::Fact| {
        known.facts.get(&fact.key).is_some_and(|other| other.value != fact.value)
    };
    if hosts(known) != hosts(&entry) || entry.facts.0.iter().any(differs) {
        return Err(twice(&format!("{noun} `{name}`"), &entry.span, &known.span));
    }
    let more: Vec<_> =
        entry.facts.0.into_iter().filter(|fact| known.facts.get(&fact.key).is_none()).collect();
    known.facts.0.extend(more);
    Ok(())
}
