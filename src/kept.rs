//! Kept blocks: tables in plain Markdown that `check --fix` writes from the spec.
//!
//! The parser pairs the markers and `render` makes the table. This module compares the two, and turns
//! typed tables into such blocks.

mod content;
mod conversion;
mod difference;
mod matching;
mod stale;

use base::diagnostic::{Example, Rule};
pub use conversion::{offer_conversions, typed_tables};
use spec::published::Publication;
pub use stale::{BlockUse, check, settle};

use crate::check::clusters::Clusters;
use crate::render::templates::Templates;
use crate::site::Site;

/// A page, and what the tables in it are made from.
#[derive(Clone, Copy)]
pub struct KeptPage<'a> {
    pub site: &'a Site,
    pub index: usize,
    pub templates: &'a Templates,
    pub clusters: &'a Clusters,
    pub publications: &'a [Publication],
}

pub static RULES: &[&Rule] = &[&STALE_BLOCK, &STALE_CHECKSUM, &TYPED_TABLE];

const SPEC: (&str, &str) =
    ("content/cluster.toml", "name = \"A\"\n\n[partitions.batch]\nmax_time = \"2 days\"\n");
const KEPT: (&str, &str) = (
    "content/index.md",
    "<!-- clusterdoc: begin partitions -->\n<!-- clusterdoc: checksum 88638ae4 -->\n\n\
     | Partition | Time limit |\n|---|---|\n| `batch` | 2 days |\n\n<!-- clusterdoc: end -->\n",
);

pub static STALE_BLOCK: Rule = Rule {
    summary: "A kept block differs from what the spec gives.",
    explanation: "Run `clusterdoc check --fix` to write it again. If someone has typed in the \
                  block, that takes `--unsafe-fixes` too, and their text is lost: move it into the \
                  spec or out of the block first.",
    failing: Example::site(&[
        SPEC,
        ("content/index.md", "<!-- clusterdoc: begin partitions -->\n<!-- clusterdoc: end -->\n"),
    ]),
    passing: Example::site(&[SPEC, KEPT]),
    ..Rule::error("stale-block")
};

pub static STALE_CHECKSUM: Rule = Rule {
    summary: "A kept block is right, but its checksum is missing or old.",
    explanation: "This happens when someone corrects the table by hand. Run `clusterdoc check \
                  --fix`, or the next change of the spec will need `--unsafe-fixes`.",
    failing: Example::site(&[
        SPEC,
        (
            "content/index.md",
            "<!-- clusterdoc: begin partitions -->\n\n| Partition | Time limit |\n|---|---|\n\
             | `batch` | 2 days |\n\n<!-- clusterdoc: end -->\n",
        ),
    ]),
    passing: Example::site(&[SPEC, KEPT]),
    ..Rule::note("stale-checksum")
};

pub static TYPED_TABLE: Rule = Rule {
    summary: "A typed table says nothing that the spec could not keep up to date.",
    explanation: "Only `check --keep-tables` reports this. With `--fix --unsafe-fixes`, the table \
                  becomes a kept block with the same columns and headings. The note never enters \
                  a baseline.",
    failing: Example {
        files: &[
            SPEC,
            ("content/index.md", "| Partition | Time limit |\n|---|---|\n| `batch` | 48 h |\n"),
        ],
        command: &["check", "--keep-tables"],
    },
    passing: Example { files: &[SPEC, KEPT], command: &["check", "--keep-tables"] },
    ..Rule::note("typed-table")
};
