//! `clusterdoc import mkdocs`.

use anyhow::{Context, bail};

use super::Outcome;
use crate::config;
use crate::output::console;
use crate::pipeline::Verdict;
use crate::world::{self, Root};

pub fn run(root: &Root) -> anyhow::Result<Outcome> {
    let from = config::mkdocs_file_in(root.dir())
        .with_context(|| format!("there is no mkdocs.yml in {}", root.dir().display()))?;
    let file = root.dir().join(config::OWN_FILE);
    if file.symlink_metadata().is_ok() {
        bail!(
            "{} exists already, and is left as it is; move it away to import again",
            file.display()
        );
    }
    let parsed = config::read(root, from, config::Lasting::Always);
    let verdict = Verdict::of_faults(parsed.diagnostics);
    console::say_findings(verdict.open());
    let Some(settings) = parsed.value.filter(|_| !verdict.fails(false)) else {
        console::say(&format!("Nothing was written, because {from} has errors."));
        return Ok(Outcome::Failed);
    };
    world::write_new(&file, config::to_toml(&settings)?.as_bytes())
        .with_context(|| format!("cannot write {}", file.display()))?;
    console::say(&format!(
        "Wrote {}, which clusterdoc now reads in place of {from}.",
        config::OWN_FILE
    ));
    if parsed.places.source().text.contains("!ENV") {
        console::say(
            "It holds the values that `!ENV` has now. For a changing address, pass `build --base-url`.",
        );
    }
    Ok(Outcome::Passed)
}
