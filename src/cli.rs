//! The command line. Only the commands print.

mod arguments;
mod build;
mod check;
mod cluster;
mod drift;
mod fix;
mod import_mkdocs;
mod import_pages;
mod import_slurm;
mod init;
mod lint;
mod reference;
mod since;
mod spec_file;

use std::process::ExitCode;

use anyhow::{Context, bail};
use arguments::{Arguments, Command, Import, SiteOptions, SlurmOutput};
use clap::Parser;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::output::console;
use crate::world::World;
use crate::{config, lsp, serve};

/// Enough for the deepest nesting that the parsers accept.
const STACK_BYTES: usize = 8 << 20;

/// Success, or failure if the author's files have errors. An `Err` is a wrong call or a broken
/// environment.
type Outcome = anyhow::Result<ExitCode>;

pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = threads().and_then(|threads| threads.install(|| dispatch(arguments)));
    outcome.unwrap_or_else(|error| {
        console::say(&format!("error: {error:#}"));
        ExitCode::from(2)
    })
}

/// A thread for each core, or fewer where a login node limits a user's threads.
fn threads() -> anyhow::Result<ThreadPool> {
    let start = |count| ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
    start(0).or_else(|_| start(2)).or_else(|_| start(1)).context("cannot start a thread")
}

fn dispatch(Arguments { site, command }: Arguments) -> Outcome {
    let print = |text: String| console::print(&text).map(|()| ExitCode::SUCCESS);
    match command {
        Command::Init { dir } => init::run(&site.root.unwrap_or_default().join(dir)),
        Command::Check(options) => check::run(site.open()?, &options),
        Command::Build(options) => build::run(site.open()?, &options),
        Command::Serve(options) => serve::run(site.open()?, &options).map(|()| ExitCode::SUCCESS),
        Command::Lsp(options) => {
            let SiteOptions { root, allow_read, allow_env } = site;
            lsp::run(lsp::Launch { root, allow_read, allow_env, options, threads })
        }
        Command::Lint { target, scripts } => {
            cluster::compare(&site.open()?, &target, |spec| lint::run(spec, &scripts))
        }
        Command::Drift(SlurmOutput { target, files }) => {
            let world = site.open()?;
            cluster::compare(&world, &target, |spec| drift::run(&world, spec, &files))
        }
        Command::Import(Import::Slurm(SlurmOutput { target, files })) => {
            let world = site.open()?;
            cluster::change(&world, &target, |inputs| {
                import_slurm::run(&world, inputs, &target.cluster, &files)
            })
        }
        Command::Import(Import::Pages { target, pages }) => {
            let world = site.open()?;
            cluster::change(&world, &target, |inputs| {
                import_pages::run(&world, inputs, &target.cluster, &pages)
            })
        }
        Command::Import(Import::Mkdocs) => import_mkdocs::run(&site.open()?),
        Command::Explain { rule, all } => print(reference::explain(rule.as_deref(), all)?),
        Command::Schema { file } => print(reference::schema(file)),
        Command::Completions { shell } => print(reference::completions(shell)),
        Command::Licenses => print(reference::licenses()),
    }
}

impl SiteOptions {
    /// Opens the site in `--root`, or else the nearest one from the current folder upwards.
    fn open(&self) -> anyhow::Result<World> {
        let (start, depth, within) = match &self.root {
            Some(root) => (root.clone(), 1, "in"),
            None => {
                let here = std::env::current_dir().context("cannot open the current folder")?;
                (here, usize::MAX, "in or above")
            }
        };
        let Some(root) = start.ancestors().take(depth).find(|it| config::file_in(it).is_some())
        else {
            let (start, hint) = (start.display(), "`clusterdoc init DIR` writes one");
            bail!("there is no site.toml, zensical.toml or mkdocs.yml {within} {start}; {hint}");
        };
        World::open(root, &self.allow_read, &self.allow_env)
    }
}
