//! Suspect files: those that usually lie among the pages by accident, such as backups and keys.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::site::spec_copies::{SpecCopies, searchable_text, starts_like_a_spec};
use crate::world::World;

/// Enough to tell an image from text.
const FIRST_BYTES: u64 = 512;
/// Enough to tell what kind of text it is.
const START_BYTES: u64 = 64 << 10;

/// Why a file is published only if the site refers to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suspicion {
    Ignored,
    Backup,
    /// Such as `*.tmp`. These come and go, so no note names them, and `publish` passes them over.
    Leftover,
    /// Another program's `cluster.toml`.
    NoSpec,
    SlurmOutput,
    PrivateKey,
    Unused,
    /// No reference excuses this one, so such a file leaves the listing as soon as it is found.
    SpecCopy,
}

impl Suspicion {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Ignored => "ignored by git",
            Self::Backup | Self::Leftover => "named like a backup",
            Self::NoSpec => "being no spec",
            Self::SlurmOutput => "saved from Slurm",
            Self::PrivateKey => "holding a private key",
            Self::Unused => "listed in `withhold.unused`",
            Self::SpecCopy => "holding what a spec hides",
        }
    }

    pub(super) fn of_name(path: &str) -> Option<Self> {
        static BACKUP: LazyLock<Regex> = LazyLock::new(|| {
            let ending = r"[._-](save|old|bak|backup|bkp|orig)([._-]?[0-9][0-9._-]*)?$";
            let copy_of_page = r"\.(md|markdown)[._ -][^/]*$";
            Regex::new(&format!("(?i-u:{ending})|{copy_of_page}")).expect("a valid pattern")
        });
        let name = base::paths::file_name(path);
        let of_job = name.starts_with("slurm-") && name.ends_with(".out");
        of_job.then_some(Self::SlurmOutput).or(BACKUP.is_match(path).then_some(Self::Backup))
    }

    fn of_text(start: &str) -> Option<Self> {
        static SLURM: LazyLock<Regex> = LazyLock::new(|| {
            let settings = "(NodeName|PartitionName|ReservationName|SlurmctldHost|JobId)=";
            let tables = "PARTITION +AVAIL |NODELIST +NODES | *JOBID +PARTITION ";
            let listings = r"Configuration data as of |Name\|[A-Za-z|]*(Priority|MaxWall|MaxTRES)";
            let json = r#"[ \t]*"data_parser": ?"data_parser.{1,2}v[0-9]"#;
            Regex::new(&format!("(?m)^({settings}|{tables}|{listings}|{json})"))
                .expect("a valid pattern")
        });
        static KEY: LazyLock<Regex> = LazyLock::new(|| {
            // In a text, or as a value of YAML or JSON.
            let pem = r#"([ \t]*|.*"private_key": ?")-----BEGIN[A-Z0-9 ]* PRIVATE KEY"#;
            Regex::new(&format!("(?m)^({pem}|PuTTY-User-Key-File-|AGE-SECRET-KEY-)"))
                .expect("a valid pattern")
        });
        let key = KEY.is_match(start).then_some(Self::PrivateKey);
        key.or_else(|| SLURM.is_match(start).then_some(Self::SlurmOutput))
    }

    pub(super) fn of_content(world: &World, file: &Path, copies: &SpecCopies) -> Option<Self> {
        let start = start_of_text(world, file)?;
        let whole = || world.read_bytes(file).ok().map(|bytes| searchable_text(&bytes));
        let is_copy = copies.gives_away(&start)
            || (starts_like_a_spec(&start) && whole().is_some_and(|text| copies.gives_away(&text)));
        if is_copy { Some(Self::SpecCopy) } else { Self::of_text(&start) }
    }
}

/// `None` for a file that is not text, or that cannot be read and so cannot be copied either.
fn start_of_text(world: &World, file: &Path) -> Option<String> {
    let first = world.read_start(file, FIRST_BYTES).ok()?;
    let is_control = |c: &char| c.is_ascii_control() && !c.is_whitespace() && *c != '\u{1b}';
    let text = searchable_text(&first);
    if text.chars().filter(is_control).count() > first.len() / 32 {
        return None;
    }
    if (first.len() as u64) < FIRST_BYTES {
        return Some(text);
    }
    Some(searchable_text(&world.read_start(file, FIRST_BYTES + START_BYTES).ok()?))
}
