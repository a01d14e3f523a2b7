//! The command line. Only the commands print.

mod arguments;
mod build;
mod check;
mod cluster;
mod drift;
mod import_mkdocs;
mod import_slurm;
mod init;
mod lint;
mod reference;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use arguments::{Arguments, Command, Import, Place, SlurmOutput};
use clap::Parser;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::output::console;
use crate::pipeline::{Aim, Request};
use crate::world::World;
use crate::{config, serve};

/// Enough for the deepest nesting that the parsers accept.
const STACK_BYTES: usize = 8 << 20;

/// How a command ended, when its call and its environment were sound.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Passed,
    /// The author's files have errors.
    Failed,
}

impl Outcome {
    fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Passed }
    }
}

pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    match threads().and_then(|threads| threads.install(|| dispatch(arguments))) {
        Ok(Outcome::Passed) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) => {
            console::say(&format!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

/// A thread for each core, or fewer where a login node limits a user's threads.
fn threads() -> anyhow::Result<ThreadPool> {
    let start = |count| ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
    start(0).or_else(|_| start(2)).or_else(|_| start(1)).context("cannot start a thread")
}

fn dispatch(Arguments { place, command }: Arguments) -> anyhow::Result<Outcome> {
    match command {
        Command::Init { dir } => init::run(&place.root.unwrap_or_default().join(dir)),
        Command::Check(options) => check::run(&place.request(Aim::Check)?, &options),
        Command::Build(options) => {
            let base_url = options.base_url.clone();
            build::run(&Request { base_url, ..place.request(Aim::Build)? }, &options)
        }
        Command::Serve(options) => {
            serve::run(place.request(Aim::Preview)?, &options).map(|()| Outcome::Passed)
        }
        Command::Lint { cluster, report, scripts } => {
            cluster::compare(&place.open()?, &cluster, &report, |spec| lint::run(spec, &scripts))
        }
        Command::Drift(SlurmOutput { cluster, report, files }) => {
            let world = place.open()?;
            cluster::compare(&world, &cluster, &report, |spec| drift::run(&world, spec, &files))
        }
        Command::Import(Import::Slurm(SlurmOutput { cluster, report, files })) => {
            let world = place.open()?;
            cluster::change(&world, &cluster, &report, |setup| {
                import_slurm::run(&world, setup, &cluster, &files)
            })
        }
        Command::Import(Import::Mkdocs) => import_mkdocs::run(&place.open()?),
        Command::Explain { rule, all } => reference::explain(rule.as_deref(), all),
        Command::Schema { file } => reference::schema(file),
        Command::Completions { shell } => reference::completions(shell),
        Command::Licenses => reference::licenses(),
    }
}

impl Place {
    fn request(&self, aim: Aim) -> anyhow::Result<Request> {
        Ok(Request { world: self.open()?, base_url: None, aim })
    }

    fn open(&self) -> anyhow::Result<World> {
        World::open(&self.folder()?, &self.allow_read, &self.allow_env)
    }

    fn folder(&self) -> anyhow::Result<PathBuf> {
        const HINT: &str = "`clusterdoc init DIR` writes one";
        if let Some(root) = &self.root {
            let found = config::file_in(root).map(|_| root.clone());
            return found.with_context(|| {
                format!("there is no site.toml or mkdocs.yml in {}; {HINT}", root.display())
            });
        }
        let here = std::env::current_dir().context("cannot open the current folder")?;
        config::find_root(&here).with_context(|| {
            format!("there is no site.toml or mkdocs.yml in or above {}; {HINT}", here.display())
        })
    }
}
