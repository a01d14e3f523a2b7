//! `clusterdoc check`.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail};
use base::diagnostic::Safety;

use super::arguments::Check;
use super::{Outcome, fix};
use crate::check::baseline::Baseline;
use crate::check::figures::outdated::Changes;
use crate::check::levels;
use crate::fix::{Mended, mend};
use crate::output::{atomic, console, report};
use crate::pipeline::{ExaminedSite, Purpose, SiteRequest, SiteVerdict};
use crate::site::Site;
use crate::site::earlier_specs::{self, EarlierSpec};
use crate::world::{Look, ReadError, Revision, World};

const DRAFT_HINT: &str = "To have figures checked too, draft a spec from the site's tables: \
                          `clusterdoc import pages --cluster ID`.";

pub fn run(world: World, options: &Check) -> Outcome {
    // Annotations name a file from the top of the repository.
    let folder = world.root().strip_prefix(world.repository()).unwrap_or("".as_ref()).to_owned();
    let mut lacks_spec = false;
    let request = SiteRequest::new(world, Purpose::Check);
    let revision = options.since.as_deref().map(|name| Revision::find(&request.world, name));
    let (revision, mut about_changes) = (revision.transpose()?, String::new());
    let safety = if options.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
    let tried = (options.fix || options.diff).then_some(safety);
    let (mut about_fixes, mut about_tables) = (String::new(), String::new());
    // Whoever takes unsafe fixes may also want those that only `--keep-tables` offers.
    let wants_tables_hint = options.unsafe_fixes && !options.keep_tables;
    if tried.is_some() {
        let (mended, verdict) = try_fixes(&request.world, options, revision.as_ref(), safety)?;
        if options.diff && !verdict.is_whole() {
            console::say_findings(verdict.open().filter(|it| levels::is_binding(it)));
            return fix::print_patch(&request.world, &mended).map(|_| ExitCode::FAILURE);
        } else if options.diff {
            let outcome = fix::print_patch(&request.world, &mended);
            console::say(&fix::hint(&request.world, &verdict, tried));
            let patched = request.world.with_unsaved(mended.files.unsaved());
            if wants_tables_hint
                && let Ok(examined) = examine(&SiteRequest::new(patched, Purpose::Check))
            {
                console::say(&tables_hint(&examined));
            }
            return outcome;
        }
        about_fixes = fix::write(&request.world, &mended)?;
    }
    let (verdict, pages) = match examine(&request) {
        Ok(examined) => {
            let site = &examined.loaded.site;
            let changes = revision.as_ref().map(|it| changes_since(it, site, &mut about_changes));
            let verdict = examined.verdict_since(changes.transpose()?.as_ref());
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
            if options.keep_tables {
                verdict.note_typed_tables(&examined);
            } else if wants_tables_hint {
                about_tables = tables_hint(&examined);
            }
            lacks_spec = site.inputs.specs.is_empty() && site.inputs.unreadable.is_empty();
            let result = (verdict, Some(site.pages.len()));
            leave(examined);
            result
        }
        Err(verdict) => (verdict, None),
    };
    console::print_findings(&verdict, options.report.format, &folder.to_string_lossy())?;
    console::say(&about_changes);
    console::say(&about_fixes);
    console::say_summary(&verdict, pages);
    console::say(&fix::hint(&request.world, &verdict, tried));
    console::say(&about_tables);
    if lacks_spec && matches!(options.report.format, report::Format::Human) {
        console::say(DRAFT_HINT);
    }
    if options.write_baseline && verdict.fails(false) {
        console::say(
            "The baseline is unchanged: it cannot accept an error that leaves a file unread.",
        );
    }
    Ok(if verdict.fails(options.report.strict) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Applies fixes in memory. Also gives the verdict on the site as it was.
fn try_fixes(
    world: &World,
    options: &Check,
    revision: Option<&Revision<'_>>,
    safety: Safety,
) -> anyhow::Result<(Mended, SiteVerdict)> {
    let (mut previous, mut first) = (None::<ExaminedSite>, None);
    let mended = mend(world, safety, &mut |world| {
        let request = SiteRequest::new(world, Purpose::Check);
        let verdict = match ExaminedSite::again(&request, previous.as_ref()) {
            Ok(examined) => {
                let examined = previous.insert(examined);
                let site = &examined.loaded.site;
                let changes = revision.map(|it| changes_since(it, site, &mut String::new()));
                let verdict = examined.verdict_since(changes.transpose()?.as_ref());
                // A baseline that is about to be replaced protects nothing from being fixed.
                let mut verdict =
                    if options.write_baseline { verdict } else { verdict.with_baseline(site) };
                if options.keep_tables {
                    verdict.note_typed_tables(examined);
                }
                verdict
            }
            Err(faults) => SiteVerdict::of_faults(faults),
        };
        let findings = verdict.findings.diagnostics.clone();
        first.get_or_insert(verdict);
        Ok(findings)
    })?;
    Ok((mended, first.unwrap_or_default()))
}

fn tables_hint(examined: &ExaminedSite) -> String {
    match examined.all_typed_tables().len() {
        0 => String::new(),
        count => format!(
            "{} could be kept up to date from the spec: add `--keep-tables`.",
            report::amount(count, "typed table")
        ),
    }
}

/// How the specs differ from those at a revision. `said` gets what the user should know of that.
fn changes_since<'a>(
    revision: &Revision<'a>,
    site: &'a Site,
    said: &mut String,
) -> anyhow::Result<Changes<'a>> {
    let (name, specs) = (revision.name, &site.inputs.specs);
    let earlier = earlier_specs::at(revision, &site.world, &site.inputs)?;
    for (spec, earlier) in specs.iter().zip(&earlier) {
        let path = &spec.places.source().path;
        *said += &match earlier {
            EarlierSpec::Read(_) => continue,
            EarlierSpec::Absent => {
                format!("{path} is not compared: git does not have it at `{name}`.\n")
            }
            EarlierSpec::Invalid(fault) => {
                format!("{path} is not compared: it is invalid at `{name}` ({fault}).\n")
            }
        };
    }
    let changes = Changes::new(name, specs, &earlier);
    *said += &match changes.counts() {
        _ if specs.is_empty() => format!("There is no spec to compare with `{name}`."),
        _ if !earlier.iter().any(|it| matches!(it, EarlierSpec::Read(_))) => String::new(),
        (0, 0) => format!("Since `{name}`, no figure or name of a spec has changed."),
        (figures, names) => format!(
            "Since `{name}`, the specs differ in {} and {}.",
            report::amount(figures, "figure"),
            report::amount(names, "name")
        ),
    };
    Ok(changes)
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
