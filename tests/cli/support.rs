//! Throwaway sites, and the command run in them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const BIRCH: &str = include_str!("../fixtures/birch/content/birch/cluster.toml");

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Site {
    dir: tempfile::TempDir,
}

impl Site {
    /// An empty folder.
    pub fn empty() -> Self {
        Self { dir: tempfile::Builder::new().prefix("clusterdoc").tempdir().unwrap() }
    }

    /// A site with a title and an empty home page.
    pub fn new() -> Self {
        Self::empty().file("site.toml", "title = \"Docs\"\n").page("index.md", "# Home\n")
    }

    /// A site with the spec of Birch in `content/birch`.
    pub fn birch() -> Self {
        Self::new().page("birch/cluster.toml", BIRCH)
    }

    /// A copy of a folder of this repository.
    pub fn copy_of(folder: &str) -> Self {
        Self::empty().with_copy(folder, "")
    }

    /// Adds a copy of a folder of this repository, at `to`.
    pub fn with_copy(self, folder: &str, to: &str) -> Self {
        for (path, bytes) in files_in(&repository(folder)) {
            self.write(Path::new(to).join(path).to_str().unwrap(), bytes);
        }
        self
    }

    pub fn file(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.write(path, bytes);
        self
    }

    /// Adds a file to the content folder.
    pub fn page(self, path: &str, text: impl AsRef<[u8]>) -> Self {
        self.file(&format!("content/{path}"), text)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.dir.path().join(path)
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// The command, ready to run in this site.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clusterdoc"));
        command.args(args).current_dir(self.dir.path()).env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(self.command(args))
    }

    /// Runs `check --format json`.
    pub fn check(&self) -> Run {
        self.run(&["check", "--format", "json"])
    }

    /// Runs `build`, which must succeed.
    #[track_caller]
    pub fn build(self) -> Self {
        self.run(&["build"]).exits(0);
        self
    }

    /// What is inside the `<article>` of the built page at `url`, such as `""` or `"birch/"`.
    #[track_caller]
    pub fn article(&self, url: &str) -> String {
        let page = self.read(&format!("public/{url}index.html"));
        let (_, rest) = page.split_once("<article").expect("the page has an article");
        rest[rest.find('>').unwrap() + 1..rest.rfind("</article>").unwrap()].trim().to_owned()
    }
}

/// Every file below `folder`, by relative path, in order.
pub fn files_in(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| {
            (entry.relative_path().to_str().unwrap().to_owned(), fs::read(entry.path()).unwrap())
        })
        .collect()
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let run = Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        };
        assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
        run
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// The findings of a run with `--format json`, allowed ones included.
    pub fn findings(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The rule of each finding that is not allowed.
    pub fn rules(&self) -> Vec<String> {
        self.open().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
    }

    /// Each finding that is not allowed, as `file:line:column rule`.
    pub fn places(&self) -> Vec<String> {
        let place = |f: Value| {
            let (file, rule) = (f["file"].as_str().unwrap(), f["rule"].as_str().unwrap());
            format!("{file}:{}:{} {rule}", f["line"], f["column"])
        };
        self.open().map(place).collect()
    }

    fn open(&self) -> impl Iterator<Item = Value> {
        self.findings().into_iter().filter(|finding| finding["allowed"].is_null())
    }
}

/// The page with each `«RIGHT→WRONG»` made right, but for the one at index `spoilt`.
pub fn version(page: &str, spoilt: Option<usize>) -> String {
    let mut pieces = page.split('«');
    let mut text = pieces.next().unwrap().to_owned();
    for (index, piece) in pieces.enumerate() {
        let (choice, rest) = piece.split_once('»').unwrap();
        let (right, wrong) = choice.split_once('→').unwrap();
        text += if spoilt == Some(index) { wrong } else { right };
        text += rest;
    }
    text
}
