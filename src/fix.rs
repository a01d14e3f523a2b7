//! Applies fixes in memory, and checks the site again after each batch.
//!
//! A fix stays only if its finding is gone and no other has come. So each step leaves fewer
//! findings, the work ends, and a second run finds nothing to do.

mod files;
mod gain;

use base::diagnostic::{Diagnostic, Fix, Safety};
use files::ChangedFiles;

use crate::world::World;

/// A line with several slips may show them one after another. So many are followed.
const MAX_UNCOVERED: usize = 8;

/// Gives all findings of the site in a world.
pub type Checker<'a> = dyn FnMut(World) -> anyhow::Result<Vec<Diagnostic>> + 'a;

/// What fixing has come to. Nothing is written yet.
pub struct Mended {
    pub files: ChangedFiles,
    /// How many fixes were applied.
    pub fixed: usize,
    /// Those that are left.
    pub findings: Vec<Diagnostic>,
    pub held_back: Vec<HeldBack>,
}

/// A finding whose fix was not applied.
pub struct HeldBack {
    pub finding: Diagnostic,
    /// What would be reported after the fix.
    pub gained: Diagnostic,
}

/// The site with some fixes applied.
struct State {
    files: ChangedFiles,
    fixed: usize,
    findings: Vec<Diagnostic>,
}

/// What came of trying some fixes.
enum Trial {
    Kept(State),
    Gained(Box<Diagnostic>),
}

struct Mender<'a, 'b> {
    world: &'a World,
    check: &'a mut Checker<'b>,
    up_to: Safety,
}

/// Applies each fix that is at least as safe as `up_to`.
pub fn mend(world: &World, up_to: Safety, check: &mut Checker<'_>) -> anyhow::Result<Mended> {
    let findings = check(world.clone())?;
    let mut state = State { files: ChangedFiles::default(), fixed: 0, findings };
    let mut mender = Mender { world, check, up_to };
    // One fix may clear the way for another that was held back.
    loop {
        let before = state.fixed;
        let held_back = mender.go_through(&mut state)?;
        if state.fixed == before {
            let State { files, fixed, findings } = state;
            return Ok(Mended { files, fixed, findings, held_back });
        }
    }
}

/// The fix that `--fix` would try for a finding: the author has not accepted the finding, and the
/// fix edits only files of the site's repository.
pub fn offered<'a>(finding: &'a Diagnostic, world: &World) -> Option<&'a Fix> {
    let fix = finding.fix.as_deref().filter(|_| finding.allowed.is_none())?;
    fix.edits.iter().all(|edit| files::writable(world, edit).is_some()).then_some(fix)
}

impl Mender<'_, '_> {
    /// Tries every fix once. They go all together, and in ever smaller batches after a failure.
    fn go_through(&mut self, state: &mut State) -> anyhow::Result<Vec<HeldBack>> {
        let (mut held_back, mut size) = (Vec::new(), usize::MAX);
        loop {
            let fixable = state.findings.iter().filter(|it| self.has_fix(it));
            let batch: Vec<&Diagnostic> = fixable.skip(held_back.len()).take(size).collect();
            if batch.is_empty() {
                return Ok(held_back);
            }
            match (self.attempt(state, &batch)?, &batch[..]) {
                (Trial::Kept(next), _) => {
                    size = size.saturating_mul(2);
                    *state = next;
                }
                (Trial::Gained(gained), &[only]) => {
                    held_back.push(HeldBack { finding: only.clone(), gained: *gained });
                }
                (Trial::Gained(_), _) => size = batch.len() / 2,
            }
        }
    }

    fn has_fix(&self, finding: &Diagnostic) -> bool {
        offered(finding, self.world).is_some_and(|fix| fix.safety <= self.up_to)
    }

    /// Applies a batch, and then the fixes of whatever that uncovers.
    fn attempt(&mut self, state: &State, batch: &[&Diagnostic]) -> anyhow::Result<Trial> {
        let (mut next, mended) = self.apply(state, batch)?;
        let expected = gain::Expected::of(&state.findings, &mended);
        for depth in 0.. {
            let gained = expected.gained(&next.findings);
            let Some(&first) = gained.first() else { break };
            let lasting = gained.iter().find(|it| !self.has_fix(it));
            if lasting.is_some() || depth == MAX_UNCOVERED {
                return Ok(Trial::Gained(Box::new(lasting.map_or(first, |it| it).clone())));
            }
            next = self.apply(&next, &gained)?.0;
        }
        Ok(Trial::Kept(next))
    }

    /// Also gives the findings whose fixes were applied. One that overlaps an earlier one waits.
    fn apply<'a>(
        &mut self,
        state: &State,
        batch: &[&'a Diagnostic],
    ) -> anyhow::Result<(State, Vec<&'a Diagnostic>)> {
        let (files, mended) = state.files.with_fixes(self.world, batch)?;
        let findings = (self.check)(self.world.with_unsaved(files.unsaved()))?;
        Ok((State { files, fixed: state.fixed + mended.len(), findings }, mended))
    }
}
