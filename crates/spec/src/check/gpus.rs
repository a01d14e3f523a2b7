//! The GPUs of a node type against their other names and their slices.

use base::units::Memory;

use super::hardware::HARDWARE_MISMATCH;
use super::report::Report;
use crate::Gpu;

/// The memory of a slice is published rounded up, by less than this.
const ROUNDING: u64 = 1 << 30;

pub fn check(report: &mut Report<'_>) {
    for (name, node) in &report.cluster.nodes {
        let gpus = node.gpus.as_deref().unwrap_or_default();
        for (index, gpu) in gpus.iter().enumerate() {
            let at = format!("nodes.{name}.gpus.{index}");
            slice_types(report, &at, gpu, gpus);
            slice_memory(report, &at, gpu);
        }
    }
}

/// A job that names a type must mean either whole GPUs or slices.
fn slice_types(report: &mut Report<'_>, at: &str, gpu: &Gpu, all: &[Gpu]) {
    for (index, slice) in gpu.slices.iter().enumerate() {
        if report.compared(all.iter().flat_map(Gpu::names).any(|name| name == slice.kind)) {
            let message = format!("`{}` names both a slice and a whole GPU", slice.kind);
            report
                .add(&HARDWARE_MISMATCH, &format!("{at}.slices.{index}.type"), message)
                .help("give the slice its own type, or remove the other entry");
        }
    }
}

/// Each size of slice must fit by itself. The sizes may be alternatives, so they are not added up.
fn slice_memory(report: &mut Report<'_>, at: &str, gpu: &Gpu) {
    for (index, slice) in gpu.slices.iter().enumerate() {
        let Some((part, whole)) = report.both(
            &format!("{at}.slices.{index}.memory"),
            slice.memory,
            gpu.memory,
            "the memory of the whole GPU",
        ) else {
            continue;
        };
        let least = part.bytes().saturating_sub(ROUNDING);
        let too_many = |&(slices, gpus): &(u64, u64)| {
            least.saturating_mul(slices) > whole.bytes().saturating_mul(gpus)
        };
        let (key, message) = if least > whole.bytes() {
            ("memory", format!("a slice has {part}, but its GPU only {whole}"))
        } else if let Some((slices, gpus)) = slice.count.zip(gpu.count).filter(too_many) {
            let all = Memory::from_bytes(whole.bytes().saturating_mul(gpus));
            ("count", format!("a node has {slices} slices of {part}, but its GPUs only {all}"))
        } else {
            continue;
        };
        report
            .add(&HARDWARE_MISMATCH, &format!("{at}.slices.{index}.{key}"), message)
            .related(&format!("{at}.memory"), format!("{whole} in each GPU"))
            .help("correct one of the figures");
    }
}
