//! Asks `git`, the only other program that a build ever runs.
//!
//! Nothing that a site contains can reach its arguments, or make it fetch.

use std::path::Path;
use std::process::{Command, Stdio};

use super::World;
use super::step::WorldQuestion;

/// Why git gave no answer.
#[derive(Hash)]
pub enum GitError {
    NoRepository,
    NotInstalled,
    Failed,
    /// The clone lacks the older commits.
    Shallow,
}

impl World {
    /// The commits that changed a folder, the latest first. Each starts with U+0001 and has fields
    /// that end in NUL: its hash and date, and then each changed path from that folder.
    pub fn git_log(&self, folder: &Path) -> Result<String, GitError> {
        // The log is slow and follows from the commit, so only the commit is recorded.
        if self.git_head()?.starts_with("true") {
            return Err(GitError::Shallow);
        }
        let log = "log -z --format=%x01%H%x20%as --name-only --relative --no-renames \
                   --no-show-signature --no-ext-diff -- .";
        run(self.repository(), folder, log)
    }

    /// The facts of the last commit, by the names that the macros plugin gives them.
    pub fn git_last_commit(&self) -> Result<Vec<(&'static str, String)>, GitError> {
        const FIELDS: [(&str, &str); 9] = [
            ("commit", "%H"),
            ("short_commit", "%h"),
            ("author", "%an"),
            ("author_email", "%ae"),
            ("committer", "%cn"),
            ("committer_email", "%ce"),
            ("date", "%cI"),
            ("date_ISO", "%cd"),
            ("message", "%B"),
        ];
        let git = |arguments: &str| run(self.repository(), self.root(), arguments);
        let format = FIELDS.map(|(_, code)| code).join("%x00");
        let log = git(&format!("log -1 --no-show-signature --date=default --format={format}"));
        let facts = log.map(|log| {
            let tags = [("tag", ""), ("short_tag", " --abbrev=0")].map(|(name, option)| {
                (name, git(&format!("describe --tags{option}")).unwrap_or_default())
            });
            let names = FIELDS.into_iter().map(|(name, _)| name);
            let fields = names.zip(log.split('\0').map(str::to_owned)).chain(tags);
            fields.map(|(name, text)| (name, text.trim().to_owned())).collect()
        });
        self.record(|| WorldQuestion::GitLastCommit, facts)
    }

    /// Whether the clone is shallow, and its commit.
    pub(super) fn git_head(&self) -> Result<String, GitError> {
        let head = run(self.repository(), self.root(), "rev-parse --is-shallow-repository HEAD");
        self.record(|| WorldQuestion::GitHead, head)
    }
}

/// Runs git in a folder of a repository, and returns what it prints.
pub fn run(repository: &Path, folder: &Path, arguments: &str) -> Result<String, GitError> {
    let arguments: Vec<&str> = arguments.split(' ').collect();
    Ok(String::from_utf8_lossy(&output(repository, folder, &arguments)?).into_owned())
}

/// Like [`run`], for arguments that may hold spaces and output that need not be text.
pub fn output(repository: &Path, folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
    let git_dir = repository.join(".git");
    if !git_dir.exists() {
        return Err(GitError::NoRepository);
    }
    // Named, so that git never takes a committed folder for a repository and obeys its settings.
    let output = Command::new("git")
        .arg("--git-dir")
        .arg(git_dir)
        .arg("--work-tree")
        .arg(repository)
        .args(["-c", "protocol.allow=never", "-c", "core.fsmonitor=false"])
        .args(arguments)
        .env("GIT_NO_LAZY_FETCH", "1")
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map_err(|_| GitError::NotInstalled)?;
    if !output.status.success() {
        return Err(GitError::Failed);
    }
    Ok(output.stdout)
}
