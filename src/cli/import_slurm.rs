//! `clusterdoc import slurm`: writes or updates a spec from saved Slurm output.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Context;
use base::diagnostic::Findings;
use base::source::Source;
use jobs::slurm::import::{self, Comparison, Difference, SlurmSnapshot};
use spec::Spec;

use super::spec_file;
use crate::output::console;
use crate::output::report::amount;
use crate::site::SharedInputs;
use crate::world::{self, World};

pub fn run(
    world: &World,
    inputs: &SharedInputs,
    id: &str,
    files: &[PathBuf],
) -> anyhow::Result<Findings> {
    let is_new = inputs.spec(id).is_none();
    let spec = match inputs.spec(id) {
        Some(spec) => spec,
        None => &spec_file::blank(world, inputs, id)?,
    };
    world::require_readable(files)?;
    let slurm = match import::read(files, world) {
        Ok(slurm) => slurm,
        Err(diagnostics) => return Ok(diagnostics.into()),
    };
    let comparison = Comparison::new(spec, &slurm, true);
    let old = spec.places.source();
    let text = import::updated(spec, &slurm, &comparison.differences)
        .with_context(|| format!("cannot edit {}", old.path))?;
    // Nothing is written that the next command could not read.
    let new = Source::new(old.path.clone(), text);
    let (updated, diagnostics) = spec::read(&new, &spec.folder);
    let Some(updated) = updated else { return Ok(diagnostics.into()) };
    if let Some(fault) = import::orphaned_partition(spec, &updated, &slurm) {
        return Ok(vec![fault].into());
    }
    let mut report = if is_new {
        format!("Wrote {}: {}.\n", old.path, contents(&updated))
    } else if new.text == old.text {
        format!("{} is up to date.\n", old.path)
    } else {
        format!("Updated {}.\n{}", old.path, changes(&comparison.differences))
    };
    if new.text != old.text {
        let written = match is_new {
            true => spec_file::create(world, &new),
            false => spec_file::replace(world, old, &new),
        };
        written.with_context(|| format!("cannot write {}", old.path))?;
    }
    report += &completeness(spec, &updated);
    report += &advice(inputs, id, &slurm, is_new);
    if !is_new && new.text != old.text {
        report += "\nNext, run `clusterdoc check --since HEAD` before you commit. It finds the pages \
                   that still give the old figures and names.\n";
    }
    console::say(&report);
    let mut diagnostics = super::drift::stale_allowances(spec, &comparison);
    diagnostics.extend(slurm.warnings.iter().cloned());
    Ok(diagnostics.into())
}

fn contents(Spec { cluster, .. }: &Spec) -> String {
    let nodes: u64 = cluster.nodes.values().filter_map(|node| node.node_count()).sum();
    let (nodes, types) = (amount(nodes as usize, "node"), amount(cluster.nodes.len(), "type"));
    let partitions = amount(cluster.partitions.len(), "partition");
    format!("{nodes} of {types}, {partitions}, {} QoS", cluster.qos.len())
}

fn changes(differences: &[Difference]) -> String {
    let mut out = String::new();
    for Difference { key, in_spec, in_slurm, allowed, withheld, .. } in differences {
        let (old, new) =
            (in_spec.as_deref().unwrap_or("absent"), in_slurm.as_deref().unwrap_or("absent"));
        let _ = match (allowed, in_spec, in_slurm) {
            (Some(_), ..) => writeln!(out, "  kept    {key}: {old}, though {new} in Slurm"),
            (_, None, _) => writeln!(out, "  added   {key}: {new}"),
            (_, _, None) => writeln!(out, "  removed {key}: {old}"),
            _ => writeln!(out, "  changed {key}: {old} -> {new}"),
        };
        if let (Some(how), None) = (withheld, allowed) {
            let _ = writeln!(out, "          {how}");
        }
    }
    out
}

/// Which lists the import has found to be incomplete, and which it has completed.
fn completeness(old: &Spec, new: &Spec) -> String {
    let [before, after] = [old, new].map(|spec| &spec.cluster.partial);
    let opened = after.iter().filter(|list| !before.contains(list)).map(|list| {
        format!("Slurm may have more {list} than the spec, so `partial` now names `{list}`.\n")
    });
    let closed = before.iter().filter(|list| !after.contains(list)).map(|list| {
        format!("The spec has all of Slurm's {list}, so `partial` no longer names `{list}`.\n")
    });
    opened.chain(closed).collect()
}

/// What is left for the author to do.
fn advice(inputs: &SharedInputs, id: &str, slurm: &SlurmSnapshot, is_new: bool) -> String {
    let mut out = String::new();
    let missing = slurm.missing_commands();
    if is_new && !missing.is_empty() {
        let _ = writeln!(out, "\nFor the rest, import the output of:\n  {}", missing.join("\n  "));
    }
    out + &spec_file::settings_to_add(inputs, Some(id))
}
