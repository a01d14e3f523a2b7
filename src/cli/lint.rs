//! `clusterdoc lint`.

use std::path::{Path, PathBuf};

use anyhow::bail;
use base::diagnostic::Findings;
use jobs::Model;
use rayon::prelude::*;
use spec::Spec;

use crate::{check, world};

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
    for result in results {
        findings.merge(result?);
    }
    Ok(findings)
}

fn lint(model: &Model, script: &Path) -> anyhow::Result<Findings> {
    Ok(match world::read_script(script)? {
        Ok(source) => check::script::check(&source, model),
        Err(fault) => {
            let mut findings = Findings::from(vec![*fault]);
            findings.tally.examples.checked += 1;
            findings
        }
    })
}
