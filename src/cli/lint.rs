//! `clusterdoc lint`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use base::diagnostic::Findings;
use jobs::Model;
use rayon::prelude::*;
use spec::Spec;

use crate::check::{examples, script_text};
use crate::world;

pub fn run(spec: &Spec, scripts: &[PathBuf]) -> anyhow::Result<Findings> {
    let model = Model::new(spec);
    if !model.knows_cluster() {
        bail!(
            "`lint` checks scripts for Slurm, and `scheduler.kind` of `{}` is not \"slurm\"",
            spec.id
        );
    }
    let results: Vec<_> = scripts.par_iter().map(|script| lint(spec, &model, script)).collect();
    let mut findings = Findings::default();
    for result in results {
        findings.merge(result?);
    }
    Ok(findings)
}

fn lint(spec: &Spec, model: &Model, script: &Path) -> anyhow::Result<Findings> {
    let (verdict, mut findings) = match world::read_script(script)? {
        Ok(source) => {
            let mut verdict = model.check_script(&source);
            script_text::add_faults(&source, &mut verdict.diagnostics);
            (verdict, examples::lint_calls(&source, &spec.cluster, model))
        }
        Err(fault) => ((*fault).into(), Findings::default()),
    };
    let count = &mut findings.tally.examples;
    *if verdict.is_skipped() { &mut count.skipped } else { &mut count.checked } += 1;
    findings.diagnostics.extend(verdict.diagnostics.into_iter().chain(verdict.unjudged));
    Ok(findings)
}
