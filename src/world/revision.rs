//! Reads files as a commit has them.
//!
//! The user's text reaches git once, where it cannot be an option. After that only hashes do.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};
use base::source::Source;

use super::git::{self, GitError};
use super::{MAX_TEXT_BYTES, World, decode};

/// A commit of the repository that holds the site.
pub struct Revision<'a> {
    world: &'a World,
    /// As the user typed it.
    pub name: &'a str,
    hash: String,
}

/// A regular file in a commit.
pub struct CommittedFile {
    /// Its path from the top of the repository.
    pub path: String,
    hash: String,
}

impl<'a> Revision<'a> {
    pub fn find(world: &'a World, name: &'a str) -> anyhow::Result<Self> {
        let git = |arguments: &[&str]| {
            let output = git::output(world.repository(), world.root(), arguments)?;
            Ok(String::from_utf8_lossy(&output).trim().to_owned())
        };
        let is_shallow = match git(&["rev-parse", "--is-shallow-repository"]) {
            Ok(answer) => answer == "true",
            Err(GitError::NoRepository) => {
                bail!("`--since` needs the site's history, but it is not in a git repository")
            }
            Err(GitError::NotInstalled) => bail!("`--since` needs `git`, which cannot be run"),
            Err(_) => bail!("git cannot read the repository: run `git status` there to see why"),
        };
        let hash_of = |name: &str| {
            let hash = git(&["rev-parse", "--verify", "--quiet", "--end-of-options", name]).ok()?;
            hash.bytes().all(|b| b.is_ascii_hexdigit()).then_some(hash)
        };
        let object = Some(name).filter(|name| !name.starts_with('-')).and_then(hash_of);
        match object.and_then(|object| hash_of(&format!("{object}^{{commit}}"))) {
            Some(hash) => Ok(Self { world, name, hash }),
            None if is_shallow => bail!(
                "this shallow clone has no commit `{name}`: fetch the whole history, with \
                 `git fetch --unshallow`, `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"
            ),
            None => bail!(
                "git knows no commit `{name}`: give one commit, branch or tag, such as `HEAD` or \
                 `origin/main`"
            ),
        }
    }

    fn git(&self, arguments: &[&str]) -> Option<Vec<u8>> {
        git::output(self.world.repository(), self.world.root(), arguments).ok()
    }

    /// The files of the whole repository whose paths pass a test.
    pub fn files(&self, is_wanted: impl Fn(&str) -> bool) -> anyhow::Result<Vec<CommittedFile>> {
        let listing = self.git(&["ls-tree", "-r", "-z", "--full-tree", &self.hash]);
        let listing = listing.with_context(|| self.lacks("the list of files"))?;
        let listing = String::from_utf8_lossy(&listing);
        let files = listing.split('\0').filter_map(|entry| {
            let (about, path) = entry.split_once('\t')?;
            let (mode, hash) = about.split_once(" blob ")?;
            (mode.starts_with("100") && is_wanted(path))
                .then(|| CommittedFile { path: path.to_owned(), hash: hash.to_owned() })
        });
        Ok(files.collect())
    }

    /// The outer error is git's, and the inner one says why the file is no text that we read.
    pub fn read(&self, file: &CommittedFile) -> anyhow::Result<anyhow::Result<Arc<Source>>> {
        let ask = |what: &str| {
            self.git(&["cat-file", what, &file.hash]).with_context(|| self.lacks(&file.path))
        };
        let size: u64 = String::from_utf8_lossy(&ask("-s")?).trim().parse()?;
        if size > MAX_TEXT_BYTES {
            return Ok(Err(anyhow!("it is too large")));
        }
        let bytes = ask("blob")?;
        ensure!(bytes.len() as u64 == size, self.lacks(&file.path));
        let text = decode::strictly(&file.path, &bytes);
        Ok(text.map_err(|error| anyhow!(error.about_file(&file.path).message)))
    }

    /// Where a file of the commit would lie on the disk.
    pub fn on_disk(&self, file: &CommittedFile) -> PathBuf {
        self.world.repository().join(&file.path)
    }

    fn lacks(&self, what: &str) -> String {
        format!(
            "git cannot read {what} at `{}`: a partial clone may lack it, and nothing is fetched",
            self.name
        )
    }
}
