//! The commands and their options. These comments are the text of `--help`.

use std::path::PathBuf;

use base::url::Base;
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::output::report::Format;

/// Builds the user documentation of HPC clusters, and checks its figures and job scripts.
#[derive(Parser)]
#[command(name = "clusterdoc", version, after_help = EXIT_STATUS)]
pub struct Arguments {
    #[command(flatten)]
    pub site: SiteOptions,
    #[command(subcommand)]
    pub command: Command,
}

const EXIT_STATUS: &str = "Exit status: 0 without errors, 1 with errors in the site's files, 2 for a wrong call or a broken environment.";

#[derive(Args)]
pub struct SiteOptions {
    /// The site's folder [default: the nearest one upwards with a site.toml or mkdocs.yml]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    pub root: Option<PathBuf>,
    /// Let the site read a folder outside its repository
    #[arg(long, global = true, value_name = "DIR", display_order = 101)]
    pub allow_read: Vec<PathBuf>,
    /// Let `!ENV` in mkdocs.yml publish this variable
    #[arg(long, global = true, value_name = "NAME", display_order = 102)]
    pub allow_env: Vec<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a small site that builds
    Init { dir: PathBuf },
    /// Report findings, and mend them with --fix
    Check(Check),
    /// Check the site, then write it
    Build(Build),
    /// Preview the site, with live reload
    Serve(crate::serve::Options),
    /// Serve an editor: findings, fixes, completion and the spec's figures
    Lsp(crate::lsp::Options),
    /// Check batch scripts against a cluster
    Lint {
        #[command(flatten)]
        target: ClusterOptions,
        #[arg(required = true, value_name = "SCRIPT")]
        scripts: Vec<PathBuf>,
    },
    /// Write a spec from Slurm's output or the site's pages, or a site.toml from mkdocs.yml
    #[command(subcommand)]
    Import(Import),
    /// Report where a spec and saved Slurm output differ
    Drift(SlurmOutput),
    /// List the rules, or explain one
    Explain {
        rule: Option<String>,
        /// Explain every rule, in Markdown
        #[arg(long, conflicts_with = "rule")]
        all: bool,
    },
    /// Print the JSON Schema of site.toml or cluster.toml
    Schema { file: SchemaFile },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the licence, and the notices of the works that are built in
    Licenses,
}

#[derive(Subcommand)]
pub enum Import {
    /// Write or update a cluster's spec from saved Slurm output
    Slurm(SlurmOutput),
    /// Draft a cluster's spec from the tables in the site's own pages
    Pages {
        #[command(flatten)]
        target: ClusterOptions,
        /// The pages or folders to read [default: all]
        #[arg(value_name = "PAGE")]
        pages: Vec<PathBuf>,
    },
    /// Write a site.toml that builds the same site as mkdocs.yml
    Mkdocs,
}

#[derive(Args)]
pub struct ClusterOptions {
    /// The cluster's id
    #[arg(long, value_name = "ID")]
    pub cluster: String,
    #[command(flatten)]
    pub report: ReportOptions,
}

#[derive(Args)]
pub struct SlurmOutput {
    #[command(flatten)]
    pub target: ClusterOptions,
    /// Output of `scontrol show nodes|partitions|config` or `sacctmgr -P show qos`, or slurm.conf
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(Args)]
pub struct ReportOptions {
    /// How findings are printed
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub report: ReportOptions,
    /// Apply the safe fixes, and report what is left
    #[arg(long)]
    pub fix: bool,
    /// Print those fixes as a patch instead, and fail if there are any
    #[arg(long, conflicts_with = "write_baseline")]
    pub diff: bool,
    /// Add the fixes that choose a side, such as the spec's figure over the page's
    #[arg(long)]
    pub unsafe_fixes: bool,
    /// Record today's findings, so that only new ones fail
    #[arg(long)]
    pub write_baseline: bool,
    /// Add a note for each table, figure and example that was not judged
    #[arg(long)]
    pub skipped: bool,
    /// Add a note for each typed table that could be a kept block, with the unsafe fix that makes it one
    #[arg(long)]
    pub keep_tables: bool,
    /// Also report the figures and names that the specs had at this git revision and have no longer
    #[arg(long, value_name = "REV")]
    pub since: Option<String>,
}

#[derive(Args)]
pub struct Build {
    /// Where to write the site [default: public, in the site's folder]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Where the site will be published, such as https://example.org/hpc/
    #[arg(long, value_name = "URL", value_parser = base_url)]
    pub base_url: Option<String>,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Write the site even if it has errors
    #[arg(long)]
    pub allow_errors: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SchemaFile {
    Site,
    Cluster,
}

fn base_url(text: &str) -> Result<String, &'static str> {
    Base::parse(text)
        .map(|_| text.to_owned())
        .ok_or("write it like https://example.org/hpc/ or /hpc/")
}
