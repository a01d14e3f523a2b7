//! `clusterdoc import mkdocs`.

use std::process::ExitCode;

use anyhow::{Context, bail};

use super::Outcome;
use crate::config::{self, OWN_FILE};
use crate::output::{atomic, console};
use crate::pipeline::SiteVerdict;
use crate::world::{self, World};

pub fn run(world: &World) -> Outcome {
    let is_here = |name: &&str| *name != OWN_FILE && world::is_present(&world.root().join(name));
    let from = (config::FILES.into_iter().find(is_here)).with_context(|| {
        format!("there is no mkdocs.yml or zensical.toml in {}", world.root().display())
    })?;
    let file = world.root().join(OWN_FILE);
    if world::is_present(&file) {
        let file = file.display();
        bail!("{file} exists already, and is left as it is; move it away to import again");
    }
    let mut faults = Vec::new();
    let settings = config::read(world, from, config::ReadFor::Storing, &mut faults);
    let verdict = SiteVerdict::of_faults(faults);
    console::say_findings(verdict.open());
    let (Some(settings), false) = (settings, verdict.fails(false)) else {
        console::say(&format!("Nothing was written, because {from} has errors."));
        return Ok(ExitCode::FAILURE);
    };
    let from = &settings.places.source().path;
    atomic::write_new(&file, config::to_toml(&settings.config)?.as_bytes())
        .with_context(|| format!("cannot write {}", file.display()))?;
    console::say(&format!("Wrote {OWN_FILE}, which clusterdoc now reads in place of {from}."));
    if settings.places.source().text.contains("!ENV") {
        console::say(
            "It holds the values that `!ENV` has now. For a changing address, pass `build --base-url`.",
        );
    }
    Ok(ExitCode::SUCCESS)
}
