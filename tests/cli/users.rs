//! Commands run as users without privileges. Only root can act as another user.

use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::Site;

pub const OWNER: u32 = 65534;
pub const STRANGER: u32 = 65533;

pub fn is_root(site: &Site) -> bool {
    site.path("site.toml").metadata().unwrap().uid() == 0
}

/// The command, to run as [`OWNER`] if the tests run as root, whom no permission binds.
pub fn unprivileged(site: &Site, args: &[&str]) -> Command {
    if !is_root(site) {
        return site.command(args);
    }
    // The build folder may be closed to others.
    let binary = site.path("clusterdoc");
    let copy = Command::new("cp").arg(env!("CARGO_BIN_EXE_clusterdoc")).arg(&binary).status();
    assert!(copy.unwrap().success());
    let output = walkdir::WalkDir::new(site.path("public")).into_iter().flatten();
    for path in output.map(|entry| entry.into_path()).chain([site.path("")]) {
        chown(path, Some(OWNER), None).unwrap();
    }
    let mut command = Command::new(binary);
    command.args(args).current_dir(site.path("")).uid(OWNER).gid(OWNER);
    command
}
