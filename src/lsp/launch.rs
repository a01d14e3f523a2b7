//! What the command line says to the server.

use std::path::PathBuf;

use rayon::ThreadPool;

#[derive(clap::Args)]
pub struct Options {
    /// Use standard input and output, as it does in any case
    #[arg(long)]
    stdio: bool,
    /// Look for changes on disk at intervals, as a network file system needs
    #[arg(long)]
    pub(super) poll: bool,
}

pub struct Launch {
    /// The site for the files that lie in none.
    pub root: Option<PathBuf>,
    pub allow_read: Vec<PathBuf>,
    pub allow_env: Vec<String>,
    pub options: Options,
    /// Starts the threads that check a whole site.
    pub threads: fn() -> anyhow::Result<ThreadPool>,
}
