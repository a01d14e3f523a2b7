//! `check --fix` and `check --diff`: what they write, and what they say.

use std::process::ExitCode;

use anyhow::Context;
use base::diagnostic::Safety;

use super::Outcome;
use crate::fix::{self, HeldBack, Mended};
use crate::output::report::amount;
use crate::output::{atomic, console, patch};
use crate::pipeline::SiteVerdict;
use crate::world::World;

/// Writes each file in one step. Returns what to tell the user.
pub fn write(world: &World, mended: &Mended) -> anyhow::Result<String> {
    mended.files.ensure_current(world)?;
    for (path, file) in mended.files.iter() {
        atomic::write(path, &file.after)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(account("Fixed", mended))
}

/// Prints the patch, and fails if there is anything in it.
pub fn print_patch(world: &World, mended: &Mended) -> Outcome {
    for (path, file) in mended.files.iter() {
        let name = path.strip_prefix(world.repository()).unwrap_or(path).to_string_lossy();
        console::print_verbatim(&patch::of_file(&name, &file.before, &file.after))?;
    }
    console::say(&account("Would fix", mended));
    Ok(if mended.fixed > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn account(verb: &str, mended: &Mended) -> String {
    let mut text = String::new();
    for HeldBack { finding, gained } in &mended.held_back {
        let (path, line) = (finding.span.path(), finding.span.line());
        text += &format!(
            "{path}:{line} is left to you, because its fix would lead to `{}`: {}.\n",
            gained.rule.name, gained.message
        );
    }
    let files = amount(mended.files.iter().count(), "file");
    text + &match mended.fixed {
        0 => format!("{verb} nothing.\n"),
        count => format!("{verb} {} in {files}.\n", amount(count, "finding")),
    }
}

/// How many of the findings have a fix that is less safe than those that were `tried`.
pub fn hint(world: &World, verdict: &SiteVerdict, tried: Option<Safety>) -> String {
    let fixes = || verdict.open().filter_map(|finding| fix::offered(finding, world));
    let count = |safety| fixes().filter(|fix| fix.safety == safety && Some(safety) > tried).count();
    let findings = |count| amount(count, "finding");
    match (count(Safety::Safe), count(Safety::Unsafe)) {
        (0, 0) => String::new(),
        (safe, 0) => format!("`check --fix` mends {}.", findings(safe)),
        (0, others) => format!("`check --fix --unsafe-fixes` mends {}.", findings(others)),
        (safe, others) => {
            format!(
                "`check --fix` mends {}, and {others} more with `--unsafe-fixes`.",
                findings(safe)
            )
        }
    }
}
