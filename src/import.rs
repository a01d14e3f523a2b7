//! Reads saved Slurm output, and compares a spec with it.
//!
//! Files become records of keys and values, records become a [`Snapshot`] in the spec's own terms,
//! and a [`Comparison`] lists the differences, each with the edits that would remove it.

mod compare;
mod conf;
mod edit;
mod fact;
mod hardware;
mod input;
mod record;
mod rules;
mod sacctmgr;
mod scontrol;
mod settings;
mod snapshot;

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, ensure};

pub use compare::{Comparison, Difference};
pub use rules::DRIFT;
pub use snapshot::Snapshot;

use crate::diagnostic::{Diagnostic, Rule};
use crate::files::Root;
use crate::spec::Spec;
use edit::Edit;
use fact::Value;

pub static RULES: &[&Rule] = &[&DRIFT, &rules::BAD_SLURM_OUTPUT];

/// Fails if a file cannot be opened, which is a wrong call and not a fault in a file.
pub fn require_readable(files: &[PathBuf]) -> anyhow::Result<()> {
    for file in files.iter().filter(|file| file.as_os_str() != "-") {
        let cannot_read = || format!("cannot read `{}`", file.display());
        let metadata = file.metadata().with_context(cannot_read)?;
        ensure!(!metadata.is_dir(), "`{}` is a folder: name the files in it", file.display());
        // A pipe can be opened only once.
        if metadata.is_file() {
            File::open(file).with_context(cannot_read)?;
        }
    }
    Ok(())
}

/// Reads the files of a command line, in any order. One faulty file spoils them all.
pub fn read(files: &[PathBuf], root: &Root) -> Result<Snapshot, Vec<Diagnostic>> {
    let inputs = input::Inputs::open(files, root)?;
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
        crate::toml_file::FORMAT,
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
    if cluster.scheduler.kind.is_none() {
        marks.push(Edit::new(&["scheduler", "kind"], Some(Value::word("slurm"))));
    }
    if !cluster.scheduler.imported {
        marks.push(Edit::new(&["scheduler", "imported"], Some(Value::Flag(true))));
    }
    // A list that starts from a selection must not pass for a whole one.
    let selections = [
        (
            "nodes",
            cluster.nodes.is_empty() && slurm.nodes.as_ref().is_some_and(|nodes| !nodes.complete),
        ),
        (
            "partitions",
            cluster.partitions.is_empty()
                && slurm.partitions.as_ref().is_some_and(|all| !all.complete),
        ),
    ];
    let mut partial: Vec<String> = selections
        .iter()
        .filter(|(_, partial)| *partial)
        .map(|(list, _)| list.to_string())
        .collect();
    if !partial.is_empty() {
        partial.extend(
            cluster
                .partial
                .iter()
                .filter_map(|list| Some(serde_json::to_value(list).ok()?.as_str()?.to_owned())),
        );
        marks.push(Edit::new(&["partial"], Some(Value::Names(partial))));
    }
    let open = differences.iter().filter(|difference| difference.allowed.is_none());
    edit::apply(
        &spec.places.source().text,
        marks.iter().chain(open.flat_map(|difference| &difference.edits)),
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::source::Source;

    const FILES: [&str; 5] = [
        include_str!("../tests/fixtures/slurm/alpha/scontrol-partitions.txt"),
        include_str!("../tests/fixtures/slurm/alpha/26.05/scontrol-nodes-oneliner.txt"),
        include_str!("../tests/fixtures/slurm/alpha/scontrol-config.txt"),
        include_str!("../tests/fixtures/slurm/alpha/sacctmgr-qos.txt"),
        concat!(
            "ClusterName=alpha\n",
            include_str!("../tests/fixtures/slurm/alpha/nodes.conf"),
            include_str!("../tests/fixtures/slurm/alpha/partitions.conf")
        ),
    ];

    fn snapshot(text: &str) -> Option<Snapshot> {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("saved");
        std::fs::write(&file, text).unwrap();
        read(&[file], &Root::open(folder.path(), &[]).unwrap()).ok()
    }

    fn imported(spec: &Spec, slurm: &Snapshot) -> Spec {
        let text = updated(spec, slurm, &Comparison::new(spec, slurm, true).differences).unwrap();
        let (spec, faults) = crate::spec::read(&Source::new("cluster.toml", text), "a");
        spec.unwrap_or_else(|| panic!("{faults:?}"))
    }

    proptest! {
        #![proptest_config(crate::seeded::config())]

        #[test]
        fn a_damaged_file_is_refused_or_imports_to_a_spec_without_drift(
            file in 0..FILES.len(),
            at: prop::sample::Index,
            cut in prop_oneof![0..3usize, 0..2000usize],
            inserted in r#"([0-9]{1,21}|[-=,:|#"\\\[\]( \nü]|G){0,3}"#,
        ) {
            let mut text = FILES[file].to_owned();
            let start = at.index(text.len());
            text.replace_range(start..text.len().min(start + cut), &inserted);
            if let Some(slurm) = snapshot(&text) {
                let blank = Spec::of(&blank_spec("a"));
                let earlier = imported(&blank, &snapshot(FILES[file]).unwrap());
                for spec in [blank, earlier] {
                    let spec = imported(&spec, &slurm);
                    let differences = Comparison::new(&spec, &slurm, false).differences;
                    prop_assert!(differences.is_empty(), "{differences:?}");
                }
            }
        }
    }
}
