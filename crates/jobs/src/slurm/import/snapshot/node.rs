//! What one of Slurm's nodes is made of, with the figures that Slurm works out or corrects.

use std::collections::{BTreeMap, BTreeSet};

use base::diagnostic::Diagnostic;
use base::hostlist::HostList;

use crate::slurm::import::files::conf::SlurmConf;
use crate::slurm::import::files::numbers;
use crate::slurm::import::files::record::{Field, Record};
use crate::slurm::import::rules::{Fallible, past_limit, setting_gap};

const MAX_NODES: u64 = 500_000;

pub const FEATURES: [&str; 3] = ["AvailableFeatures", "Features", "Feature"];

type Counts = BTreeMap<String, u64>;

/// The hardware that Slurm has configured for a node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeConfig {
    pub sockets: u64,
    pub cores_per_socket: u64,
    pub threads_per_core: u64,
    pub cpus: u64,
    pub reserved_cores: u64,
    pub usable_mebibytes: Option<u64>,
    pub tmp_mebibytes: Option<u64>,
    /// By type, which is empty where Slurm has none.
    pub gpus: Counts,
    pub gres: Counts,
}

impl NodeConfig {
    pub fn cores(&self) -> u64 {
        self.sockets.saturating_mul(self.cores_per_socket)
    }
}

/// A node that scontrol printed, or all those of one line of `slurm.conf`.
pub struct NodeRecord<'a> {
    pub record: &'a Record<'a>,
    pub hosts: HostList,
    pub config: NodeConfig,
}

#[derive(Default)]
pub struct SlurmNodes<'a> {
    pub present: Vec<NodeRecord<'a>>,
    /// The names that Slurm only keeps a place for.
    pub future: HostList,
    pub warnings: Vec<Diagnostic>,
    /// The generic resources that have a warning.
    undeclared: BTreeSet<&'a str>,
}

/// Whether a node's record is scontrol's, and not a line of `slurm.conf`.
pub fn is_printed(node: &Record) -> bool {
    node.get("CPUTot").is_some()
}

pub fn features<'a>(node: &Record<'a>) -> impl Iterator<Item = &'a str> {
    node.any(&FEATURES).into_iter().flat_map(Field::items).map(|item| item.value)
}

/// Whether a state such as `IDLE+CLOUD` has this word. `DYNAMIC_FUTURE` is a word of its own.
pub fn has_state(node: &Record, word: &str) -> bool {
    node.get("State").is_some_and(|state| {
        let mut words = state.value.split(|c: char| !c.is_ascii_alphabetic() && c != '_');
        words.any(|own| own.eq_ignore_ascii_case(word))
    })
}

impl<'a> SlurmNodes<'a> {
    pub fn read(records: &'a [Record<'a>], conf: &SlurmConf) -> Fallible<Self> {
        let (mut nodes, mut future, mut count) = (Self::default(), Vec::new(), 0);
        let declared = conf.setting("GresTypes").map(Field::names).transpose()?;
        let declared = declared.map(BTreeSet::from_iter);
        // A lone part of `slurm.conf` may lack a `DEFAULT` line. Slurm 19.05 can ask the nodes.
        let has_defaults = conf.is_whole()
            && conf.setting("FastSchedule").is_none_or(|setting| setting.value != "0");
        for record in records {
            let hosts = record.name().hosts()?;
            count += hosts.len();
            if count > MAX_NODES {
                return Err(past_limit(record.name().span(), MAX_NODES, "nodes"));
            }
            if hosts.is_empty() {
                return Err(record.name().fault("a host name"));
            }
            if has_state(record, "FUTURE") {
                future.push(hosts);
                continue;
            }
            record.any(&FEATURES).map(Field::names).transpose()?;
            let mut config = processors(record)?;
            config.usable_mebibytes = usable_memory(record, has_defaults)?;
            config.tmp_mebibytes = record.positive("TmpDisk")?;
            let declared = if is_printed(record) { None } else { declared.as_ref() };
            for item in record.get("Gres").into_iter().flat_map(Field::items) {
                nodes.add_gres(item, declared, &mut config)?;
            }
            nodes.present.push(NodeRecord { record, hosts, config });
        }
        nodes.future = HostList::union_of(&future);
        if let Some(node) =
            nodes.present.iter().find(|node| node.config.usable_mebibytes == Some(1))
        {
            nodes.warnings.push(setting_gap(
                node.record.place("RealMemory"),
                format!("Slurm gives `{}` only its default memory of 1 MiB", node.hosts),
                "it refuses jobs that ask for more: set `RealMemory` as `slurmd -C` prints it",
            ));
        }
        Ok(nodes)
    }

    /// Adds one item of `gpu:a100:4(S:0-1),tmp:no_consume:1T`, unless `GresTypes` lacks it.
    fn add_gres(
        &mut self,
        item: Field<'a>,
        declared: Option<&BTreeSet<String>>,
        config: &mut NodeConfig,
    ) -> Fallible<()> {
        let text = item.part(item.value.split('(').next().unwrap_or("")).name()?;
        let mut parts: Vec<&str> = text.split(':').filter(|part| *part != "no_consume").collect();
        let count = match parts[..] {
            [_, .., last] if last.starts_with(|c: char| c.is_ascii_digit()) || parts.len() > 2 => {
                parts.pop();
                numbers::gres(last).ok_or_else(|| item.part(last).fault("a count"))?
            }
            _ => 1,
        };
        let (Some(&name), false) = (parts.first(), parts.contains(&"")) else {
            return Err(item.fault("a generic resource"));
        };
        // Slurm loads `gpu` for the resources that are shares of one.
        let is_declared = |all: &BTreeSet<String>| {
            all.contains(name) || (name == "gpu" && (all.contains("mps") || all.contains("shard")))
        };
        if !declared.is_none_or(is_declared) {
            if self.undeclared.insert(name) {
                let message = format!("Slurm ignores `{name}`, because `GresTypes` lacks it");
                let help = "add it there, or remove it here";
                self.warnings.push(setting_gap(item.span(), message, help));
            }
        } else if count > 0 {
            let total = match name {
                "gpu" => config.gpus.entry(parts[1..].join(":")),
                _ => config.gres.entry(parts.join(":")),
            };
            let total = total.or_default();
            *total = total.saturating_add(count);
        }
        Ok(())
    }
}

/// A configuration with only its sockets, cores and threads.
fn processors(node: &Record) -> Fallible<NodeConfig> {
    let cores_per_socket = node.positive("CoresPerSocket")?.unwrap_or(1);
    let threads_per_core = node.positive("ThreadsPerCore")?.unwrap_or(1);
    let per_socket = cores_per_socket.saturating_mul(threads_per_core);
    let cpus = node.any(&["CPUTot", "CPUs"]).or(node.get("Procs"));
    let cpus = cpus.map(|field| field.count()).transpose()?.map(|cpus| cpus.max(1));
    let boards = node.positive("Boards")?.unwrap_or(1);
    let sockets = match (node.count("SocketsPerBoard")?, node.count("Sockets")?, cpus) {
        (Some(each), ..) => each.max(1).saturating_mul(boards),
        (None, Some(sockets), _) => sockets.max(1),
        (None, None, Some(cpus)) if cpus.is_multiple_of(per_socket) => cpus / per_socket,
        (None, None, _) => boards,
    };
    let cores = sockets.saturating_mul(cores_per_socket);
    // Slurm replaces a count of CPUs that is not that of the sockets, cores or threads.
    let cpus = cpus.filter(|cpus| [sockets, cores].contains(cpus));
    let cpus = cpus.unwrap_or(cores.saturating_mul(threads_per_core));
    Ok(NodeConfig {
        sockets,
        cores_per_socket,
        threads_per_core,
        cpus,
        reserved_cores: reserved_cores(node, cores, cpus)?,
        ..NodeConfig::default()
    })
}

fn reserved_cores(node: &Record, cores: u64, cpus: u64) -> Fallible<u64> {
    let count = node.positive("CoreSpecCount")?;
    // In `slurm.conf` the list wins. scontrol prints the count that follows from it.
    let list = if count.is_some() && is_printed(node) { None } else { node.set("CPUSpecList") };
    let Some(list) = list else {
        return Ok(count.map_or(0, |count| if count < cores { count } else { 1 }));
    };
    // A core is reserved as a whole if any of its CPUs is listed.
    let cpus_per_core = (cpus / cores).max(1);
    let mut ranges = Vec::new();
    for item in list.items() {
        let (first, last) = item.value.split_once('-').unwrap_or((item.value, item.value));
        let range = first.parse::<u64>().ok().zip(last.parse::<u64>().ok());
        let (first, last) = range.ok_or_else(|| item.fault("a range of CPUs"))?;
        ranges.push(first / cpus_per_core..(last / cpus_per_core).saturating_add(1).min(cores));
    }
    ranges.sort_by_key(|range| range.start);
    let (mut reserved, mut next) = (0, 0);
    for range in ranges {
        reserved += range.end.saturating_sub(range.start.max(next));
        next = next.max(range.end);
    }
    Ok(reserved)
}

fn usable_memory(node: &Record, has_defaults: bool) -> Fallible<Option<u64>> {
    let reserved = node.count("MemSpecLimit")?.unwrap_or(0);
    let real = node.count("RealMemory")?.or(has_defaults.then_some(1));
    // Slurm drops a reserve that would leave nothing.
    Ok(real.map(|real| if reserved < real { real - reserved } else { real }))
}
