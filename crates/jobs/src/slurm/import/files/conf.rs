//! Reads `slurm.conf`, with its includes, defaults and node sets.

mod keys;
pub mod lines;

use base::diagnostic::Diagnostic;
use rustc_hash::FxHashMap;

use super::record::{Field, Record};
use super::scontrol;
use crate::slurm::import::rules::Fallible;

/// Keys that only `slurm.conf` starts a line with.
const OPENING_KEYS: [&str; 7] = [
    "NodeName",
    "PartitionName",
    "NodeSet",
    "ClusterName",
    "SlurmctldHost",
    "ControlMachine",
    "SelectType",
];

/// Whether a text is `slurm.conf` or a part of it. `gres.conf` and a listing of reservations have
/// node names too, but are not.
pub fn recognises(text: &str) -> bool {
    let lines = || text.lines().map(|line| lines::without_comment(line).trim());
    let opens = |line: &str| {
        let key = line.split_once('=').map_or("", |(key, _)| key.trim_end());
        OPENING_KEYS.iter().any(|opening| opening.eq_ignore_ascii_case(key))
            || lines::included(line).is_some()
    };
    let is_foreign = |line| is_of_gres_conf(line) || scontrol::other_listing(line).is_some();
    lines().any(opens) && !lines().any(is_foreign)
}

pub fn is_of_gres_conf(line: &str) -> bool {
    // Quotes hold free text, such as the reason why a node is down.
    let unquoted = lines::without_comment(line).split('"').step_by(2);
    let words = unquoted.flat_map(str::split_whitespace);
    let mut keys = words.filter_map(|word| Some(word.split_once('=')?.0));
    keys.any(|key| ["Name", "AutoDetect"].iter().any(|own| own.eq_ignore_ascii_case(key)))
}

/// The settings of a whole configuration, with `DEFAULT` lines applied.
#[derive(Default)]
pub struct SlurmConf<'a> {
    pub nodes: Vec<Record<'a>>,
    pub node_sets: Vec<Record<'a>>,
    pub partitions: Vec<Record<'a>>,
    pub settings: Option<Record<'a>>,
    /// The warning about the first key that is not known.
    pub unknown_key: Option<Diagnostic>,
    defaults: FxHashMap<&'static str, Vec<Field<'a>>>,
}

impl<'a> SlurmConf<'a> {
    pub fn add(&mut self, line: Record<'a>) -> Fallible<()> {
        let name = line.name();
        let (kind, list) = if name.is(keys::NODE.key) {
            (keys::NODE, &mut self.nodes)
        } else if name.is(keys::PARTITION.key) {
            (keys::PARTITION, &mut self.partitions)
        } else if name.is(keys::NODE_SET.key) {
            (keys::NODE_SET, &mut self.node_sets)
        } else if name.is("DownNodes") || name.is("FrontendName") {
            return Ok(());
        } else {
            keys::check_setting(&line)?;
            self.settings.get_or_insert_with(|| Record::new(name, [])).push(name);
            return Ok(());
        };
        self.unknown_key = self.unknown_key.take().or(kind.check(&line)?);
        let defaults = self.defaults.entry(kind.key).or_default();
        let own = &line.fields()[1..];
        if name.is_any(&["DEFAULT"]) && kind.key != keys::NODE_SET.key {
            for field in own.iter().filter(|field| kind.inherits(field)) {
                defaults.retain(|old| !old.is(field.key));
                defaults.push(*field);
            }
        } else {
            list.push(Record::new(name, defaults.iter().chain(own).copied()));
        }
        Ok(())
    }

    /// Whether this is the main file, so that a setting which it lacks has Slurm's default.
    pub fn is_whole(&self) -> bool {
        let keys = ["ClusterName", "SlurmctldHost", "ControlMachine"];
        self.settings.as_ref().is_some_and(|settings| settings.any(&keys).is_some())
    }

    /// A setting of the cluster, unless it is unset or unlimited.
    pub fn setting(&self, key: &str) -> Option<Field<'a>> {
        self.settings.as_ref()?.set(key)
    }
}
