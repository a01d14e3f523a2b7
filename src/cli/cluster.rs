//! What the commands about one cluster share: finding its spec, and reporting.

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use base::diagnostic::{Diagnostic, Findings};
use base::suggest;
use spec::Spec;

use super::Outcome;
use super::arguments::ClusterOptions;
use crate::check::levels;
use crate::config::{self, ReadFor};
use crate::output::console;
use crate::pipeline::SiteVerdict;
use crate::site::{Listing, SharedInputs};
use crate::world::World;

/// Runs a command that compares something with the spec of a cluster.
pub fn compare(
    world: &World,
    options: &ClusterOptions,
    command: impl FnOnce(&Spec) -> anyhow::Result<Findings>,
) -> Outcome {
    change(world, options, |inputs| {
        let (id, ids) = (&options.cluster, inputs.specs.iter().map(|spec| spec.id.as_str()));
        let unknown = || format!("the site has no cluster `{id}`; {}", suggest::help(id, ids));
        command(inputs.spec(id).with_context(unknown)?)
    })
}

/// Runs a command about a cluster, unless its spec may be one that cannot be read.
pub fn change(
    world: &World,
    ClusterOptions { cluster: id, report }: &ClusterOptions,
    command: impl FnOnce(&SharedInputs) -> anyhow::Result<Findings>,
) -> Outcome {
    let mut faults = Vec::new();
    let verdict = match read_inputs(world, &mut faults) {
        None => SiteVerdict::of_faults(faults),
        Some(inputs) if inputs.spec(id).is_none() && !inputs.unreadable.is_empty() => {
            faults.retain(levels::leaves_spec_unread);
            SiteVerdict::of_faults(faults)
        }
        Some(inputs) => SiteVerdict::new(command(&inputs)?, Some(&inputs)),
    };
    console::print_findings(&verdict, report.format, "")?;
    console::say_summary(&verdict, None);
    Ok(if verdict.fails(report.strict) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Reads the settings and every spec, even one that a build leaves out because git ignores it.
fn read_inputs(world: &World, faults: &mut Vec<Diagnostic>) -> Option<SharedInputs> {
    let file = config::file_in(world.root()).unwrap_or(config::OWN_FILE);
    let settings = config::read(world, file, ReadFor::ThisRun, faults)?;
    let found = Listing::walk(world, &settings, faults);
    let spec_copies = Arc::new(found.spec_copies(world));
    let listing = found.sift(world, &settings, &spec_copies, faults);
    let specs = [&listing.specs[..], &listing.ignored_specs].concat();
    Some(SharedInputs::read(world, settings, &specs, &listing, spec_copies, faults))
}
