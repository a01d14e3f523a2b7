//! `clusterdoc check`.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail};

use super::arguments::Check;
use super::fix::Fixer;
use super::{Outcome, fix, since};
use crate::check::baseline::Baseline;
use crate::output::{atomic, console, report};
use crate::pipeline::{ExaminedSite, Purpose, SiteRequest, SiteVerdict};
use crate::site::Site;
use crate::world::{Look, ReadError, Revision, World};

const DRAFT_HINT: &str = "To have figures checked too, draft a spec from the site's tables: \
                          `clusterdoc import pages --cluster ID`.";

/// What `check` has to report.
#[derive(Default)]
struct Report {
    verdict: SiteVerdict,
    /// Their number, if the site could be read.
    pages: Option<usize>,
    about_changes: String,
    /// What else the user could run.
    hints: Vec<String>,
}

pub fn run(world: World, options: &Check) -> Outcome {
    let revision = options.since.as_deref().map(|name| Revision::find(&world, name)).transpose()?;
    let fixer = Fixer { world: &world, options, revision: revision.as_ref() };
    if options.diff {
        return fixer.print_patch();
    }
    let about_fixes = if options.fix { fixer.write()? } else { String::new() };
    let Report { verdict, pages, about_changes, hints } =
        match examine(&SiteRequest::new(world.clone(), Purpose::Check)) {
            Ok(examined) => report_on(examined, options, revision.as_ref())?,
            Err(verdict) => Report { verdict, ..Report::default() },
        };
    // Annotations name a file from the top of the repository.
    let folder = world.root().strip_prefix(world.repository()).unwrap_or("".as_ref());
    console::print_findings(&verdict, options.report.format, &folder.to_string_lossy())?;
    console::say(&about_changes);
    console::say(&about_fixes);
    console::say_summary(&verdict, pages);
    console::say(&fixer.hint(&verdict.findings.diagnostics));
    hints.iter().for_each(|hint| console::say(hint));
    if options.write_baseline && verdict.fails(false) {
        console::say(
            "The baseline is unchanged: it cannot accept an error that leaves a file unread.",
        );
    }
    Ok(if verdict.fails(options.report.strict) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Judges a site, and writes its baseline if that is asked for.
fn report_on(
    examined: ExaminedSite,
    options: &Check,
    revision: Option<&Revision<'_>>,
) -> anyhow::Result<Report> {
    let site = &examined.loaded.site;
    let (verdict, about_changes) = since::verdict(&examined, revision)?;
    // A baseline that cannot be read is reported below, and not written over.
    if options.write_baseline
        && verdict.is_whole()
        && let Ok(earlier) = Baseline::read(site)
    {
        let mut baseline = Baseline::of(&verdict.findings.diagnostics);
        if revision.is_none() {
            baseline.keep_outdated(earlier);
        }
        write_baseline(site, &baseline)?;
    }
    let mut verdict = verdict.with_baseline(site);
    if options.skipped {
        verdict.note_skips(&site.inputs);
    }
    let mut hints = Vec::new();
    if options.keep_tables {
        verdict.note_typed_tables(&examined);
    } else if options.unsafe_fixes {
        hints.push(fix::tables_hint(&examined));
    }
    let lacks_spec = site.inputs.specs.is_empty() && site.inputs.unreadable.is_empty();
    if lacks_spec && options.report.format == report::Format::Human {
        hints.push(DRAFT_HINT.to_owned());
    }
    let pages = Some(site.pages.len());
    leave(examined);
    Ok(Report { verdict, pages, about_changes, hints })
}

/// Reads and examines a whole site. The error holds the faults that kept it from being loaded.
pub fn examine(request: &SiteRequest) -> Result<ExaminedSite, SiteVerdict> {
    let loaded = request.load(None, Look::Once, &console::progress("reading"));
    let loaded = Arc::new(loaded.map_err(SiteVerdict::of_faults)?);
    ExaminedSite::new(loaded, None, &console::progress("checking")).ok_or_else(SiteVerdict::default)
}

/// Leaves a site's memory to the system, which frees it far sooner than its destructors would.
pub fn leave(examined: ExaminedSite) {
    std::mem::forget(examined);
}

fn write_baseline(site: &Site, baseline: &Baseline) -> anyhow::Result<()> {
    let path = site.inputs.config.baseline_file();
    let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
    let file = match site.world.locate(path) {
        Err(ReadError::Missing) => site.world.locate(folder).map(|folder| folder.join(name)),
        found => found,
    };
    let Ok(file) = file else {
        bail!("cannot write `{path}`: its folder is missing or outside the repository")
    };
    atomic::write(&file, baseline.to_json().as_bytes())
        .with_context(|| format!("cannot write {}", file.display()))?;
    console::say(&format!("Recorded {} in {path}.", report::amount(baseline.count(), "finding")));
    Ok(())
}
