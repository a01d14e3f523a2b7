//! `clusterdoc lint`.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use base::diagnostic::Findings;
use base::source::Span;
use jobs::{Model, Verdict};
use rayon::prelude::*;
use spec::Spec;

use crate::check::script_text;
use crate::world::{self, Decoded, MAX_TEXT_BYTES, ReadError};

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

fn lint(model: &Model, script: &Path) -> anyhow::Result<Verdict> {
    let name = script.to_string_lossy();
    let cannot_read = || format!("cannot read `{name}`");
    // Read as a stream, so that `/dev/stdin` and `<(command)` work.
    let file = File::open(script).with_context(cannot_read)?;
    let bytes = match world::read_stream(file, 0, MAX_TEXT_BYTES) {
        Ok(bytes) => bytes,
        Err(ReadError::Io(error)) => return Err(error).with_context(cannot_read),
        Err(error @ ReadError::TooLarge { .. }) => {
            return Ok(error.diagnostic(&name, Span::file(name.as_ref())).into());
        }
        Err(_) => bail!(cannot_read()),
    };
    // Slurm takes any bytes in comments, and refuses a byte-order mark, so the mark is kept.
    let source = Decoded::new(&bytes).into_source_as_saved(&name);
    let mut verdict = model.check_script(&source);
    script_text::add_faults(&source, &mut verdict.diagnostics);
    Ok(verdict)
}
