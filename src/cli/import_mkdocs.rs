//! `clusterdoc import mkdocs`.

use anyhow::{Context, bail};

use super::Outcome;
use crate::config;
use crate::output::console;
use crate::pipeline::Verdict;
use crate::world::{self, World};

pub fn run(world: &World) -> anyhow::Result<Outcome> {
    let from = config::mkdocs_file_in(world.root())
        .with_context(|| format!("there is no mkdocs.yml in {}", world.root().display()))?;
    let file = world.root().join(config::OWN_FILE);
    if world::is_present(&file) {
        bail!(
            "{} exists already, and is left as it is; move it away to import again",
            file.display()
        );
    }
    let mut faults = Vec::new();
    let settings = config::read(world, from, config::Lasting::Always, &mut faults);
    let verdict = Verdict::of_faults(faults);
    console::say_findings(verdict.open());
    let (Some(settings), false) = (settings, verdict.fails(false)) else {
        console::say(&format!("Nothing was written, because {from} has errors."));
        return Ok(Outcome::Failed);
    };
    world::write_new(&file, config::to_toml(&settings.config)?.as_bytes())
        .with_context(|| format!("cannot write {}", file.display()))?;
    console::say(&format!(
        "Wrote {}, which clusterdoc now reads in place of {from}.",
        config::OWN_FILE
    ));
    if settings.places.source().text.contains("!ENV") {
        console::say(
            "It holds the values that `!ENV` has now. For a changing address, pass `build --base-url`.",
        );
    }
    Ok(Outcome::Passed)
}
