//! `clusterdoc drift`: reports where a spec and saved Slurm output differ.

use std::path::PathBuf;

use base::diagnostic::{Diagnostic, Findings, Severity};
use jobs::slurm::import::{self, Comparison, DRIFT, Difference};
use spec::Spec;

use crate::world::{self, World};

/// How many of the keys that a spec is silent about are named.
const SHOWN: usize = 5;

pub fn run(world: &World, spec: &Spec, files: &[PathBuf]) -> anyhow::Result<Findings> {
    world::require_readable(files)?;
    let slurm = match import::read(files, world) {
        Ok(slurm) => slurm,
        Err(diagnostics) => return Ok(diagnostics.into()),
    };
    let comparison = Comparison::new(spec, &slurm, false);
    let (unknown, known): (Vec<&Difference>, Vec<&Difference>) =
        comparison.differences.iter().partition(|difference| difference.unknown);
    let mut findings = Findings::from(Vec::from_iter(known.iter().map(|it| it.diagnostic())));
    findings.diagnostics.extend(not_compared(spec, &unknown));
    findings.diagnostics.extend(stale_allowances(spec, &comparison));
    findings.tally.figures = comparison.figures;
    Ok(findings)
}

/// One note for all that Slurm has and the spec does not claim to know.
fn not_compared(spec: &Spec, unknown: &[&Difference]) -> Option<Diagnostic> {
    let open = unknown.iter().filter(|difference| difference.allowed.is_none());
    let keys: Vec<&str> = open.map(|difference| difference.key.as_str()).collect();
    let shown = keys.chunks(SHOWN).next()?.join("`, `");
    let mut message = format!("not compared, because the spec does not give them: `{shown}`");
    if keys.len() > SHOWN {
        message += &format!(" and {} more", keys.len() - SHOWN);
    }
    let note = Diagnostic::new(&DRIFT, spec.places.get("name"), message);
    Some(note.severity(Severity::Note).help("`clusterdoc import slurm` adds them"))
}

/// A warning for each `[[allow]]` for drift that accepts nothing.
pub fn stale_allowances(spec: &Spec, comparison: &Comparison) -> Vec<Diagnostic> {
    let stale = |index: usize| {
        let message =
            format!("the spec and Slurm do not differ at `{}`", spec.cluster.allow[index].at);
        let warning =
            Diagnostic::new(&DRIFT, spec.places.get(&format!("allow.{index}.at")), message);
        warning.severity(Severity::Warning).help("remove this `[[allow]]`, or correct its `at`")
    };
    comparison.stale_allowances().into_iter().map(stale).collect()
}
