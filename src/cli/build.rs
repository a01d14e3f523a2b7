//! `clusterdoc build`.

use std::process::ExitCode;
use std::time::Instant;

use rayon::prelude::*;

use super::arguments::Build;
use super::{Outcome, check};
use crate::output::console;
use crate::output::folder::{self, Body, Transaction, Written};
use crate::output::report::amount;
use crate::pipeline::{Content, ExaminedSite, Purpose, SiteRequest};
use crate::render::plain;
use crate::site::Target;
use crate::world::World;

const WAYS_FORWARD: &str = "Nothing was written. To publish all the same, pass `--allow-errors`, or \
    accept today's findings in a baseline with `clusterdoc check --write-baseline`.";

pub fn run(world: World, options: &Build) -> Outcome {
    let started = Instant::now();
    let base_url = options.base_url.clone();
    let request = SiteRequest { base_url, ..SiteRequest::new(world, Purpose::Build) };
    let examined = match check::examine(&request) {
        Ok(examined) => examined,
        Err(verdict) => {
            console::say_findings(verdict.open());
            console::say(
                "Nothing was written. No baseline, level or `--allow-errors` accepts these errors.",
            );
            return Ok(ExitCode::FAILURE);
        }
    };
    let site = &examined.loaded.site;
    let verdict = examined.verdict().with_baseline(site);
    let folder = folder::choose(options.out.as_deref(), &request.world, &site.listing.sources)?;
    console::say_findings(verdict.open());
    console::say_summary(&verdict, Some(site.pages.len()));
    if verdict.fails(options.strict) && !options.allow_errors {
        console::say(WAYS_FORWARD);
        return Ok(ExitCode::FAILURE);
    }

    let waiting = || console::say(&format!("Waiting for another build into {}.", folder.display()));
    let output = Transaction::begin(&folder, waiting)?;
    stage(&examined, &output)?;
    let Written { changed, unchanged, removed } = output.commit()?;
    let (files, seconds) = (amount(changed, "file"), started.elapsed().as_secs_f64());
    let from_here = folder.strip_prefix(std::env::current_dir().unwrap_or_default()).ok();
    let shown = from_here.filter(|path| !path.as_os_str().is_empty()).unwrap_or(&folder).display();
    console::say(&format!(
        "Wrote {files} to {shown} in {seconds:.2} s ({unchanged} unchanged, {removed} removed)."
    ));
    check::leave(examined);
    Ok(ExitCode::SUCCESS)
}

fn stage(examined: &ExaminedSite, output: &Transaction) -> anyhow::Result<()> {
    let (loaded, site) = (&examined.loaded, &examined.loaded.site);
    let tick = console::progress("writing");
    let mut paths: Vec<(&str, Target)> = site.outputs.iter().collect();
    // Threads then work in different folders, and do not wait for each other's locks.
    paths.sort_unstable_by_key(|(path, _)| *path);
    // With `--allow-errors`, a page whose template fails is written without the theme.
    let put_html = |path: &str, html: Option<String>, title: &str, article: &str| {
        let html = html.unwrap_or_else(|| plain::bare(title, article));
        output.put(path, Body::Bytes(html.as_bytes()))
    };
    let put = |&(path, target): &(&str, Target)| {
        tick(paths.len());
        match loaded.content(path, target) {
            Content::Page(index) => {
                let article = &examined.pages[index].rendered.article;
                put_html(path, loaded.page(index, article), site.title(index), article)
            }
            Content::Bytes(bytes) => output.put(path, Body::Bytes(&bytes)),
            Content::Copy(file) => output.put(path, Body::CopyOf(&file.real)),
            Content::Theme => {
                put_html(path, loaded.theme_file(path), &site.inputs.config.title, "")
            }
        }
    };
    let put_search_index = || {
        let files = examined.search_files().into_par_iter();
        let free = files.filter(|(path, _)| site.outputs.at(path).is_none());
        free.try_for_each(|(path, bytes)| output.put(&path, Body::Bytes(&bytes)))
    };
    let (search, pages) = rayon::join(put_search_index, || paths.par_iter().try_for_each(put));
    pages.and(search)
}
