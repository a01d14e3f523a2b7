//! `clusterdoc check`.

use std::sync::Arc;

use anyhow::{Context, bail};

use super::Outcome;
use super::arguments::Check;
use crate::check::baseline::Baseline;
use crate::output::console::{self, Progress};
use crate::output::report;
use crate::pipeline::{Examined, Purpose, Request, Verdict};
use crate::site::Site;
use crate::world::{self, Look, ReadError, World};

pub fn run(request: &Request, options: &Check) -> anyhow::Result<Outcome> {
    let examined = examine(request, Purpose::Check, &Progress::start());
    let (verdict, pages) = match examined {
        Ok(examined) => {
            let (verdict, site) = (examined.verdict(), &examined.loaded.site);
            // A baseline that cannot be read is reported below, and not written over.
            if options.write_baseline && verdict.is_whole() && Baseline::read(site).is_ok() {
                write_baseline(site, &Baseline::of(&verdict.findings.diagnostics))?;
            }
            let result = (verdict.with_baseline(site), Some(site.pages.len()));
            leave(examined);
            result
        }
        Err(verdict) => (verdict, None),
    };
    console::print_findings(&verdict, options.report.format, &within_repository(&request.world))?;
    console::say_summary(&verdict, pages);
    if options.write_baseline && verdict.fails(false) {
        console::say(
            "The baseline is unchanged: it cannot accept an error that leaves a file unread.",
        );
    }
    Ok(Outcome::failed_if(verdict.fails(options.report.strict)))
}

/// Reads and examines a whole site. The error is for one whose settings cannot be read.
pub fn examine(
    request: &Request,
    purpose: Purpose<'_>,
    progress: &Progress,
) -> Result<Examined, Verdict> {
    let loaded =
        request.load(None, Look::Once, &progress.stage("reading")).map_err(Verdict::of_faults)?;
    Examined::new(Arc::new(loaded), purpose, None, &progress.stage("checking"))
        .ok_or_else(Verdict::default)
}

/// Leaves a site's memory to the system, which frees it far sooner than its destructors would.
pub fn leave(examined: Examined) {
    std::mem::forget(examined);
}

/// The path from the repository to the site's root, which annotations need.
pub fn within_repository(world: &World) -> String {
    let folder = world.root().strip_prefix(world.repository()).ok();
    folder.map(|folder| folder.to_string_lossy().into_owned()).unwrap_or_default()
}

fn write_baseline(site: &Site, baseline: &Baseline) -> anyhow::Result<()> {
    let path = site.setup.config.baseline_file();
    let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
    let file = match site.world.locate(path) {
        Err(ReadError::Missing) => site.world.locate(folder).map(|folder| folder.join(name)),
        found => found,
    };
    let Ok(file) = file else {
        bail!("cannot write `{path}`: its folder is missing or outside the repository")
    };
    world::write_atomically(&file, baseline.to_json().as_bytes())
        .with_context(|| format!("cannot write {}", file.display()))?;
    console::say(&format!("Recorded {} in {path}.", report::amount(baseline.count(), "finding")));
    Ok(())
}
