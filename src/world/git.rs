//! Runs `git`, the only other program that a build ever runs.

use std::io;
use std::path::Path;
use std::process::{Command, Output, Stdio};

/// Runs git in a folder of a repository. Nothing that a site contains can make it fetch.
pub fn run(repository: &Path, folder: &Path, args: &[&str]) -> io::Result<Output> {
    // Named, so that git never takes a committed folder for a repository and obeys its settings.
    Command::new("git")
        .arg("--git-dir")
        .arg(repository.join(".git"))
        .arg("--work-tree")
        .arg(repository)
        .args(["-c", "protocol.allow=never", "-c", "core.fsmonitor=false"])
        .args(args)
        .env("GIT_NO_LAZY_FETCH", "1")
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
}
