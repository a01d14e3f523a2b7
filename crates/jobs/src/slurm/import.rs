//! Reads saved Slurm output, and compares a spec with it.
//!
//! Files become records of keys and values, records become a [`Snapshot`] in the spec's own terms,
//! and a [`Comparison`] lists the differences, each with the edits that would remove it.

mod compare;
mod conf;
mod edit;
mod fact;
mod filtered;
mod hardware;
mod input;
mod membership;
mod naming;
mod node;
mod numbers;
mod partial;
mod qos;
mod record;
mod rules;
mod sacctmgr;
mod scontrol;
mod settings;
mod snapshot;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use base::diagnostic::{Diagnostic, Rule};
use base::source::Source;
pub use compare::{Comparison, Difference};
use edit::Edit;
use fact::Value;
pub use input::Disk;
pub use rules::{DRIFT, Fallible};
pub use snapshot::Snapshot;
use spec::{List, Spec};

pub static RULES: &[&Rule] = &[&DRIFT, &rules::BAD_SLURM_OUTPUT, &rules::SLURM_SETTING_GAP];

/// Reads the files of a command line, in any order. One faulty file spoils them all.
pub fn read(files: &[PathBuf], disk: &dyn Disk) -> Result<Snapshot, Vec<Diagnostic>> {
    let inputs = input::Inputs::open(files, disk)?;
    let (live, conf) = inputs.records()?;
    Snapshot::new(live, conf).map_err(|fault| vec![*fault])
}

/// Refuses an update that takes away what a partition uses, unless Slurm's partitions were given
/// too: a listing that was cut between two records has just that effect.
pub fn orphaned_partition(old: &Spec, new: &Spec, slurm: &Snapshot) -> Option<Diagnostic> {
    let (before, after) = (&old.cluster, &new.cluster);
    let mut partitions = before.partitions.iter().filter(|_| slurm.partitions.is_none());
    partitions.find_map(|(name, partition)| {
        let mut qos = partition
            .qos
            .iter()
            .chain(partition.allowed_qos.iter().flatten())
            .chain(&partition.denied_qos);
        let lost_qos =
            qos.find(|qos| before.qos_named(qos).is_some() && after.qos_named(qos).is_none());
        let members = before.members(partition);
        let lost_type = members
            .shares
            .iter()
            .map(|share| share.name)
            .find(|name| !after.nodes.contains_key(*name));
        let lost_hosts = after.members(partition).untyped_hosts.difference(&members.untyped_hosts);
        let lost = lost_qos
            .cloned()
            .or(lost_type.map(str::to_owned))
            .or((!lost_hosts.is_empty()).then(|| lost_hosts.to_string()))?;
        let message = format!(
            "the files may be truncated: they lack `{lost}`, which partition `{name}` uses"
        );
        let help = format!(
            "save them again; if it is really gone, also give the output of `{}`",
            rules::SAVE_PARTITIONS
        );
        Some(*rules::bad_output(old.places.get(&format!("partitions.{name}")), message, help))
    })
}

/// The text of a spec that has only a name, for a first import to fill.
pub fn blank_spec(id: &str) -> String {
    let mut letters = id.chars();
    let name: String =
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    format!(
        "# Written by `clusterdoc import slurm`. Rename node types, and add comments, descriptions and\n\
         # what Slurm does not know: the next import changes only Slurm's figures.\n\
         format = {}\nname = {}\n",
        base::toml_file::FORMAT,
        Value::Word(name)
    )
}

/// The spec's text with every difference removed that its author has not allowed.
pub fn updated(
    spec: &Spec,
    slurm: &Snapshot,
    differences: &[Difference],
) -> Result<String, toml_edit::TomlError> {
    let cluster = &spec.cluster;
    let mut marks = Vec::new();
    if cluster.scheduler.name.is_none() {
        marks.push(Edit::new(&["scheduler", "kind"], Some(Value::word("slurm"))));
    }
    if !cluster.scheduler.imported {
        marks.push(Edit::new(&["scheduler", "imported"], Some(Value::Flag(true))));
    }
    let open = differences.iter().filter(|difference| difference.allowed.is_none());
    let edits = marks.iter().chain(open.flat_map(|difference| &difference.edits));
    let old = spec.places.source();
    let new = Source::new(old.path.clone(), edit::apply(&old.text, edits)?);
    match spec::read(&new, &spec.folder).0 {
        Some(edited) => partial::updated(spec, &edited, slurm),
        None => Ok(new.text.clone()),
    }
}

/// Lists, as `partial` spells them.
pub fn list_names(lists: &[List]) -> Vec<String> {
    lists.iter().copied().map(partial::key).collect()
}
