//! Restates Slurm's view of a node in the terms of a node type that describes more than Slurm sees:
//! physical sockets beside Slurm's, other names for its GPUs, and their slices.

use std::collections::BTreeMap;

use spec::{Gpu, NodeType};

use super::{Comparison, KeyPath};
use crate::slurm::import::edit::Edit;
use crate::slurm::import::fact::{Facts, SpecValue};
use crate::slurm::import::snapshot::hardware::HostGroup;

/// With `slurm_sockets`, Slurm says nothing of the physical sockets but how many cores they have
/// together.
pub fn restate_sockets(facts: &mut Facts, node: &NodeType, cores: u64) {
    let Some(sockets) = facts.get_mut("sockets").filter(|_| node.slurm_sockets.is_some()) else {
        return;
    };
    "slurm_sockets".clone_into(&mut sockets.key);
    let Some(fact) = facts.get_mut("cores_per_socket") else { return };
    if let Some(physical) = node.sockets.filter(|&sockets| cores.is_multiple_of(sockets)) {
        fact.value = Some(SpecValue::Count(cores / physical.max(1)));
    } else if node.cores_per_node.is_none() {
        (fact.key, fact.value) = ("cores_per_node".to_owned(), Some(SpecValue::Count(cores)));
    } else {
        facts.0.retain(|fact| fact.key != "cores_per_socket");
    }
}

/// Slurm lists slices as GPUs, and leaves out the GPUs that they are cut from.
pub fn restate_gpus(facts: &mut Facts, node: &NodeType) {
    let Some(SpecValue::Gpus(in_slurm)) = facts.get_mut("gpus").and_then(|it| it.value.as_mut())
    else {
        return;
    };
    let gpus = node.gpus.as_deref().unwrap_or_default();
    let mut is_uncounted = false;
    for gpu in gpus {
        let kind = gpu.kind.clone().unwrap_or_default();
        let is_type = |alias: &&String| gpus.iter().any(|it| it.kind.as_ref() == Some(alias));
        for alias in gpu.aliases.iter().filter(|alias| !is_type(alias)) {
            if let Some(count) = in_slurm.remove(alias) {
                let total = in_slurm.entry(kind.clone()).or_default();
                *total = total.saturating_add(count);
            }
        }
        if remove_slices(in_slurm, gpu) {
            is_uncounted |= gpu.count.is_none();
            let whole = in_slurm.entry(kind).or_default();
            *whole = gpu.count.unwrap_or(0).max(*whole);
        }
    }
    if is_uncounted {
        facts.0.retain(|fact| fact.key != "gpus");
    }
}

/// Says whether Slurm had any.
fn remove_slices(in_slurm: &mut BTreeMap<String, u64>, gpu: &Gpu) -> bool {
    let before = in_slurm.len();
    in_slurm.retain(|kind, _| gpu.slices.iter().all(|slice| slice.kind != *kind));
    in_slurm.len() < before
}

impl Comparison<'_> {
    /// Compares the count of each slice with the most that a node has. Slices that Slurm lacks are
    /// skipped, since GPUs are divided anew more often than pages are written.
    pub(super) fn slices(&mut self, path: KeyPath, node: &NodeType, groups: &[HostGroup]) {
        for (gpu_index, gpu) in node.gpus.iter().flatten().enumerate() {
            for (index, slice) in gpu.slices.iter().enumerate() {
                let counts = groups
                    .iter()
                    .filter_map(|group| Some((*group.config.gpus.get(&slice.kind)?, &group.span)));
                let most = counts.max_by_key(|&(count, _)| count);
                let Some((written, (count, span))) = slice.count.zip(most) else {
                    self.figures.skipped += 1;
                    continue;
                };
                let indices = [gpu_index, index].map(|index| index.to_string());
                let key = [path, &["gpus", &indices[0], "slices", &indices[1], "count"]].concat();
                if written == count {
                    self.agree(&key);
                } else {
                    let edit = Edit::slice_count(&[path, &["gpus"]].concat(), &slice.kind, count);
                    self.differ(
                        &key,
                        [written, count].map(|n| Some(n.to_string())),
                        span,
                        vec![edit],
                    );
                }
            }
        }
    }
}
