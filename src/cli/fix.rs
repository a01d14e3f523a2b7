//! `check --fix` and `check --diff`: what they write, and what they say.

use std::process::ExitCode;

use anyhow::Context;
use base::diagnostic::{Diagnostic, Safety};

use super::arguments::Check;
use super::{Outcome, since};
use crate::check::levels;
use crate::fix::{self, HeldBack, Mended};
use crate::output::report::amount;
use crate::output::{atomic, console, patch};
use crate::pipeline::{ExaminedSite, Purpose, SiteRequest, SiteVerdict};
use crate::world::{Revision, World};

/// Fixes what `check` reports with these options.
pub struct Fixer<'a> {
    pub world: &'a World,
    pub options: &'a Check,
    pub revision: Option<&'a Revision<'a>>,
}

impl Fixer<'_> {
    /// Writes each file in one step, and none unless all can be written. Returns what to tell the user.
    pub fn write(&self) -> anyhow::Result<String> {
        let (mended, _) = self.mend()?;
        let mut replacements = Vec::new();
        for (path, file) in mended.files.iter() {
            let replacement =
                atomic::Replacement::prepare(path, &file.after).with_context(|| {
                    format!("nothing was fixed, because {} cannot be written", path.display())
                })?;
            replacements.push((path, replacement));
        }
        mended.files.ensure_current(self.world)?;
        for (path, replacement) in replacements {
            replacement
                .put_in_place()
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(account("Fixed", &mended))
    }

    /// Fails if there is anything in the patch, or if an unread file may have kept something out.
    pub fn print_patch(&self) -> Outcome {
        let (mended, last) = self.mend()?;
        for (path, file) in mended.files.iter() {
            let name = path.strip_prefix(self.world.repository()).unwrap_or(path).to_string_lossy();
            console::print_verbatim(&patch::of_file(&name, &file.before, &file.after))?;
        }
        let unread = || mended.findings.iter().filter(|finding| levels::is_binding(finding));
        console::say_findings(unread());
        console::say(&account("Would fix", &mended));
        console::say(&self.hint(&mended.findings));
        if self.options.unsafe_fixes && !self.options.keep_tables {
            let patched = self.world.with_unsaved(mended.files.unsaved());
            let examined =
                ExaminedSite::again(&SiteRequest::new(patched, Purpose::Check), last.as_ref());
            examined.iter().for_each(|examined| console::say(&tables_hint(examined)));
        }
        let fails = mended.fixed > 0 || unread().next().is_some();
        Ok(if fails { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    /// Says how many of the findings have a fix that was not asked for.
    pub fn hint(&self, findings: &[Diagnostic]) -> String {
        let tried = (self.options.fix || self.options.diff).then(|| self.safety());
        let fixes = findings.iter().filter_map(|finding| fix::offered(finding, self.world));
        let (safe, others): (Vec<_>, Vec<_>) = fixes
            .filter(|fix| tried.is_none_or(|tried| fix.safety > tried))
            .partition(|fix| fix.safety == Safety::Safe);
        let findings = |count| amount(count, "finding");
        match (safe.len(), others.len()) {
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

    fn safety(&self) -> Safety {
        if self.options.unsafe_fixes { Safety::Unsafe } else { Safety::Safe }
    }

    /// Applies the fixes in memory. Also gives the site that was examined last, to be reused.
    fn mend(&self) -> anyhow::Result<(Mended, Option<ExaminedSite>)> {
        let mut last = None;
        let mended = fix::mend(self.world, self.safety(), &mut |world| {
            let request = SiteRequest::new(world, Purpose::Check);
            let verdict = match ExaminedSite::again(&request, last.as_ref()) {
                Ok(examined) => self.verdict(last.insert(examined))?,
                Err(faults) => SiteVerdict::of_faults(faults),
            };
            Ok(verdict.findings.diagnostics)
        })?;
        Ok((mended, last))
    }

    fn verdict(&self, examined: &ExaminedSite) -> anyhow::Result<SiteVerdict> {
        let (mut verdict, _) = since::verdict(examined, self.revision)?;
        // A baseline that is about to be replaced protects nothing from being fixed.
        if !self.options.write_baseline {
            verdict = verdict.with_baseline(&examined.loaded.site);
        }
        if self.options.keep_tables {
            verdict.note_typed_tables(examined);
        }
        Ok(verdict)
    }
}

/// Whoever takes unsafe fixes may also want those that only `--keep-tables` offers.
pub fn tables_hint(examined: &ExaminedSite) -> String {
    match examined.all_typed_tables().len() {
        0 => String::new(),
        count => format!(
            "{} could be kept up to date from the spec: add `--keep-tables`.",
            amount(count, "typed table")
        ),
    }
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
