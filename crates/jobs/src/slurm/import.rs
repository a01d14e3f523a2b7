//! Reads saved Slurm output, and compares a spec with it.
//!
//! `files` splits the given files into records of keys and values. A [`SlurmSnapshot`] holds those
//! as facts under the keys of a spec. A [`Comparison`] lists where a spec differs from them, each
//! time with the `edit` that would remove the difference.

mod compare;
mod edit;
mod fact;
mod files;
mod partial;
mod rules;
mod snapshot;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use base::diagnostic::{Diagnostic, Rule};
use base::source::Source;
use base::text::capitalised;
use spec::Spec;

use self::edit::Edit;
use self::fact::SpecValue;
use self::files::InputFiles;
use self::rules::{BAD_SLURM_OUTPUT, SAVE_PARTITIONS, SLURM_SETTING_GAP, bad_output};

pub use compare::{Comparison, Difference};
pub use files::FileReader;
pub use rules::{DRIFT, Fallible};
pub use snapshot::SlurmSnapshot;

pub static RULES: &[&Rule] = &[&DRIFT, &BAD_SLURM_OUTPUT, &SLURM_SETTING_GAP];

/// Reads the files of a command line, in any order. One faulty file spoils them all.
pub fn read(files: &[PathBuf], disk: &dyn FileReader) -> Result<SlurmSnapshot, Vec<Diagnostic>> {
    let inputs = InputFiles::open(files, disk)?;
    let (live, conf) = inputs.records()?;
    SlurmSnapshot::new(live, conf).map_err(|fault| vec![*fault])
}

/// Refuses an update that takes away what a partition uses, unless Slurm's partitions were given
/// too: a listing that was cut between two records has just that effect.
pub fn orphaned_partition(old: &Spec, new: &Spec, slurm: &SlurmSnapshot) -> Option<Diagnostic> {
    let (before, after) = (&old.cluster, &new.cluster);
    if slurm.partitions.is_some() {
        return None;
    }
    before.partitions.iter().find_map(|(name, partition)| {
        let listed = partition.allowed_qos.iter().flatten().chain(&partition.denied_qos);
        let mut qos = partition.qos.iter().chain(listed);
        let is_own = |(key, _): (&str, _)| old.taken_from(&format!("qos.{key}")).is_none();
        let lost_qos = qos.find(|qos| {
            before.qos_named(qos).is_some_and(is_own) && after.qos_named(qos).is_none()
        });
        let members = before.members(partition);
        let mut types = members.shares.iter().map(|share| share.name.to_owned());
        let lost_type = types.find(|name| !after.nodes.contains_key(name));
        let lost_hosts = after.members(partition).untyped_hosts.difference(&members.untyped_hosts);
        let lost_hosts = (!lost_hosts.is_empty()).then(|| lost_hosts.to_string());
        let lost = lost_qos.cloned().or(lost_type).or(lost_hosts)?;
        let message = format!(
            "the files may be truncated: they lack `{lost}`, which partition `{name}` uses"
        );
        let help = format!(
            "save them again; if it is really gone, also give the output of `{SAVE_PARTITIONS}`"
        );
        Some(*bad_output(old.places.get(&format!("partitions.{name}")), message, help))
    })
}

/// The text of a spec that has only a name, for a first import to fill.
pub fn blank_spec(id: &str) -> String {
    format!(
        "# Written by `clusterdoc import slurm`. Rename node types, and add comments, descriptions and\n\
         # what Slurm does not know: the next import changes only Slurm's figures.\n\
         format = {}\nname = {}\n",
        base::toml_file::FORMAT,
        SpecValue::Word(capitalised(id))
    )
}

/// The spec's text with every difference removed that its author has not allowed.
pub fn updated(
    spec: &Spec,
    slurm: &SlurmSnapshot,
    differences: &[Difference],
) -> Result<String, toml_edit::TomlError> {
    let cluster = &spec.cluster;
    let mut marks = Vec::new();
    if cluster.scheduler.name.is_none() {
        marks.push(Edit::new(&["scheduler", "kind"], Some(SpecValue::word("slurm"))));
    }
    if !cluster.scheduler.imported {
        marks.push(Edit::new(&["scheduler", "imported"], Some(SpecValue::Flag(true))));
    }
    let open = differences.iter().filter(|difference| difference.allowed.is_none());
    let edits = marks.iter().chain(open.flat_map(|difference| &difference.edits));
    let old = spec.places.source();
    let new = Source::new(old.path.clone(), edit::apply(&old.text, edits)?);
    match spec::read(&new, &spec.folder).0 {
        Some(mut edited) => {
            let is_taken = |name: &String| spec.taken_from(&format!("qos.{name}")).is_some();
            let taken = cluster.qos.clone().into_iter().filter(|(name, _)| is_taken(name));
            edited.cluster.qos.extend(taken);
            partial::updated(spec, &edited, slurm)
        }
        None => Ok(new.text.clone()),
    }
}
