//! `clusterdoc lint`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use base::diagnostic::Findings;
use jobs::{Model, Verdict};
use rayon::prelude::*;
use spec::Spec;

use crate::check::script_text;
use crate::world;

pub fn run(spec: &Spec, scripts: &[PathBuf]) -> anyhow::Result<Findings> {
    let model = Model::new(spec);
    if !model.knows_cluster() {
        bail!(
            "`lint` checks scripts for Slurm, and `scheduler.kind` of `{}` is not \"slurm\"",
            spec.id
        );
    }
    let results: Vec<_> = scripts.par_iter().map(|script| lint(&model, script)).collect();
    let mut findings = Findings::default();
    for verdict in results {
        let verdict = verdict?;
        let examples = &mut findings.tally.examples;
        *if verdict.is_skipped() { &mut examples.skipped } else { &mut examples.checked } += 1;
        findings.diagnostics.extend(verdict.diagnostics.into_iter().chain(verdict.unjudged));
    }
    Ok(findings)
}

fn lint<'a>(model: &'a Model, script: &Path) -> anyhow::Result<Verdict<'a>> {
    let source = match world::read_script(script)? {
        Ok(source) => source,
        Err(fault) => return Ok((*fault).into()),
    };
    let mut verdict = model.check_script(&source);
    script_text::add_faults(&source, &mut verdict.diagnostics);
    Ok(verdict)
}
