//! `clusterdoc build`.

use std::time::Instant;

use rayon::prelude::*;

use super::arguments::Build;
use super::{Outcome, check};
use crate::output::console::{self, Progress};
use crate::output::folder::{self, Body, Output};
use crate::output::report::amount;
use crate::pipeline::{Content, Examined, Purpose, Request};
use crate::render::highlight::Highlighter;
use crate::render::layout::ThemeFile;
use crate::render::plain;
use crate::site::Target;

const WAYS_FORWARD: &str = "Nothing was written. To publish all the same, pass `--allow-errors`, or \
    accept today's findings in a baseline with `clusterdoc check --write-baseline`.";

pub fn run(request: &Request, options: &Build) -> anyhow::Result<Outcome> {
    let started = Instant::now();
    let highlighter = Highlighter::default();
    let examined = check::examine(request, Purpose::Publish(&highlighter), &Progress::start());
    let examined = match examined {
        Ok(examined) => examined,
        Err(verdict) => {
            console::say_findings(verdict.open());
            console::say(
                "Nothing was written. No baseline, level or `--allow-errors` accepts these errors.",
            );
            return Ok(Outcome::Failed);
        }
    };
    let site = &examined.loaded.site;
    let verdict = examined.verdict().with_baseline(site);
    let folder = folder::choose(options.out.as_deref(), &request.world, &site.listing.sources)?;
    console::say_findings(verdict.open());
    console::say_summary(&verdict, Some(site.pages.len()));
    if verdict.fails(options.strict) && !options.allow_errors {
        console::say(WAYS_FORWARD);
        return Ok(Outcome::Failed);
    }

    let waiting = || console::say(&format!("Waiting for another build into {}.", folder.display()));
    let output = Output::begin(&folder, waiting)?;
    stage(&examined, &output)?;
    let written = output.commit()?;
    let here = std::env::current_dir().unwrap_or_default();
    console::say(&format!(
        "Wrote {} to {} in {:.2} s ({} unchanged, {} removed).",
        amount(written.changed, "file"),
        folder
            .strip_prefix(here)
            .ok()
            .filter(|path| path.iter().count() > 0)
            .unwrap_or(&folder)
            .display(),
        started.elapsed().as_secs_f64(),
        written.unchanged,
        written.removed,
    ));
    check::leave(examined);
    Ok(Outcome::Passed)
}

fn stage(examined: &Examined, output: &Output) -> anyhow::Result<()> {
    let (loaded, site) = (&examined.loaded, &examined.loaded.site);
    let progress = Progress::start();
    let tick = progress.stage("writing");
    let mut paths: Vec<(&str, Target)> = site.published.iter().collect();
    // Threads then work in different folders, and do not wait for each other's locks.
    paths.sort_unstable_by_key(|(path, _)| *path);
    let put = |&(path, target): &(&str, Target)| {
        tick(paths.len());
        match loaded.content(path, target) {
            Content::Page(index) => {
                let article = &examined.pages[index].rendered.article;
                let page = loaded
                    .page(index, article)
                    .unwrap_or_else(|_| plain::bare(site.title(index), article));
                output.put(path, Body::Bytes(page.as_bytes()))
            }
            Content::Bytes(bytes) => output.put(path, Body::Bytes(&bytes)),
            Content::Copy(file) => output.put(path, Body::CopyOf(&file.real)),
            Content::Theme => Ok(()),
        }
    };
    let put_generated = |files: Vec<(String, Vec<u8>)>| {
        let is_free =
            |path: &str| site.published.at(path).is_none_or(|target| target == Target::Generated);
        files
            .par_iter()
            .filter(|(path, _)| is_free(path))
            .try_for_each(|(path, bytes)| output.put(path, Body::Bytes(bytes)))
    };
    let (search, pages) = rayon::join(
        || put_generated(examined.search_files()),
        || paths.par_iter().try_for_each(put),
    );
    pages.and(search)?;
    let or_bare = |(path, text): ThemeFile| {
        (
            path.to_owned(),
            text.unwrap_or_else(|_| plain::bare(&site.setup.config.title, "")).into_bytes(),
        )
    };
    put_generated(loaded.theme_files().into_iter().map(or_bare).collect())
}
