//! What the commands about one cluster share: finding its spec, and reporting.

use anyhow::bail;
use base::diagnostic::{Diagnostic, Findings, Severity};
use base::{paths, suggest};
use spec::Spec;

use super::Outcome;
use super::arguments::Report;
use crate::config::{self, Lasting};
use crate::output::console;
use crate::pipeline::Verdict;
use crate::site::{Listing, Setup};
use crate::world::World;

/// Runs a command that compares something with the spec of the cluster `id`.
pub fn compare(
    world: &World,
    id: &str,
    report: &Report,
    command: impl FnOnce(&Spec) -> anyhow::Result<Findings>,
) -> anyhow::Result<Outcome> {
    change(world, id, report, |setup| match setup.spec(id) {
        Some(spec) => command(spec),
        None => {
            let ids = setup.specs.iter().map(|spec| spec.id.as_str());
            bail!("the site has no cluster `{id}`; {}", suggest::help(id, ids))
        }
    })
}

/// Runs a command about the cluster `id`, unless its spec may be one that cannot be read.
pub fn change(
    world: &World,
    id: &str,
    report: &Report,
    command: impl FnOnce(&Setup) -> anyhow::Result<Findings>,
) -> anyhow::Result<Outcome> {
    let mut faults = Vec::new();
    let verdict = match read_setup(world, &mut faults) {
        None => Verdict::of_faults(faults),
        Some(setup) if setup.spec(id).is_none() && !setup.unreadable.is_empty() => {
            let content = setup.config.content_folder();
            let is_unread = |folder: &String, fault: &Diagnostic| {
                fault.span.path() == paths::join(&paths::join(&content, folder), spec::FILE_NAME)
            };
            faults.retain(|fault| {
                fault.severity == Severity::Error
                    && setup.unreadable.iter().any(|folder| is_unread(folder, fault))
            });
            Verdict::of_faults(faults)
        }
        Some(setup) => Verdict::new(command(&setup)?, Some(&setup)),
    };
    console::print_findings(&verdict, report.format, "")?;
    console::say_summary(&verdict, None);
    Ok(Outcome::failed_if(verdict.fails(report.strict)))
}

/// Reads the settings and every spec, even one that a build leaves out because git ignores it.
fn read_setup(world: &World, faults: &mut Vec<Diagnostic>) -> Option<Setup> {
    let file = config::file_in(world.root()).unwrap_or(config::OWN_FILE);
    let settings = config::read(world, file, Lasting::ThisRun, faults)?;
    let found = Listing::walk(world, &settings, faults);
    let spec_copies = found.spec_copies(world);
    let listing = found.sift(world, &settings, &spec_copies, faults);
    let specs = [listing.specs, listing.ignored_specs].concat();
    Some(Setup::read(world, settings, &specs, &listing.templates, spec_copies.into(), faults))
}
