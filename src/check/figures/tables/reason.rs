//! Why a figure of a table is not judged, and what would get it checked.

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reason {
    pub why: Cow<'static, str>,
    pub remedy: &'static str,
}

impl Reason {
    pub const IGNORED: Self = Self::new(
        "a comment says to ignore it",
        "remove the `<!-- clusterdoc: ignore -->` before it",
    );
    pub const NO_SPEC: Self = Self::new(
        "its cluster has no spec",
        "write a `cluster.toml`; `import pages` drafts one from the site's tables",
    );
    pub const OTHER_MACHINE: Self = Self::new(
        "it seems to be about a machine that has no spec",
        "write a spec for that machine, or add the name to the `aliases` of its cluster",
    );
    pub const DATED: Self = Self::new(
        "it stands in a record of its day, such as a piece of news",
        "if it is meant to hold today, move it to another page or heading",
    );
    pub const NO_CLUSTER: Self = Self::new(
        "nothing says which cluster it is about, and too few other cells bear one out",
        "name the cluster in a heading, or put `<!-- clusterdoc: cluster ID -->` before it",
    );
    pub const UNKNOWN_ROW: Self = Self::new(
        "the spec has nothing by the name that it is given for",
        "add the entry to the spec, or the name to its `aliases`",
    );
    pub const UNREAD_HEADING: Self = Self::new(
        "its heading is not understood, or asks for something that a spec does not give",
        "reword the heading, as in \"Max nodes per job\", or print the figure from the spec's `extra`",
    );
    pub const VAGUE_HEADING: Self = Self::new(
        "its heading has several meanings, and the other cells do not settle which",
        "say more in the heading, as in \"Max nodes per job\" or \"Total nodes\"",
    );
    pub const UNREAD_CELL: Self = Self::new(
        "it is no plain figure, or holds only on a condition",
        "give one figure with its unit, such as `48 hours`, and move the rest to a note",
    );
    pub const EXAMPLE: Self = Self::new(
        "the table seems to hold examples or measurements",
        "if the figure is a limit, say \"max\" or \"min\" in its heading",
    );
    pub const NOT_BORNE_OUT: Self = Self::new(
        "too few other cells bear out what it is about",
        "name the entry as the spec does, under a heading such as \"Partition\" or \"Node type\"",
    );
    pub const PART_OF_ENTRY: Self = Self::new(
        "it is one of several figures for one entry, so it may hold for only a part of that",
        "give each case its own entry in the spec, and its own row",
    );
    pub const MAY_BE_GRANTED: Self = Self::new(
        "it is above the usual quota, and may have been granted",
        "show the output for an account with the usual quotas",
    );

    const fn new(why: &'static str, remedy: &'static str) -> Self {
        Self { why: Cow::Borrowed(why), remedy }
    }

    pub fn not_in_spec(noun: &str, subject: impl std::fmt::Display) -> Self {
        let why = format!("the spec does not give the {noun} of {subject}").into();
        Self { why, remedy: "add it to the spec" }
    }
}
