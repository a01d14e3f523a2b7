//! A figure with all that stands around it, which is where its subject is often found.

use super::names::KnownNames;
use super::phrase::{Figure, Phrase};
use super::sentence::Sentence;
use crate::check::figures::claim::Measure;
use crate::check::figures::referent::Referent;

/// The sentences that a reader has in mind at some place. Each list has the nearest first.
#[derive(Clone, Default)]
pub struct Context<'a> {
    /// Those of the same paragraph or item.
    pub earlier: Vec<&'a Sentence<'a>>,
    /// Those that introduce the list, and the lists around that.
    pub lead_ins: Vec<&'a Sentence<'a>>,
    /// Those of the items in the same list, in their order.
    pub siblings: Vec<&'a Sentence<'a>>,
    /// Those of the paragraph before.
    pub previous: Vec<&'a Sentence<'a>>,
    /// The headings and tab labels above, and then the page's title and its path.
    pub titles: Vec<&'a Sentence<'a>>,
    pub is_in_list: bool,
    pub is_comment: bool,
    /// In a table, what the row is about.
    pub row: Option<&'a Referent>,
}

impl<'a> Context<'a> {
    /// The sentences that this place continues.
    pub fn near(&self) -> impl Iterator<Item = &'a Sentence<'a>> + Clone {
        self.earlier.iter().chain(&self.lead_ins).copied()
    }
}

/// One figure in its place.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub figure: &'a Figure,
    pub phrase: &'a Phrase<'a>,
    /// The index of the phrase in the sentence.
    pub at: usize,
    pub sentence: &'a Sentence<'a>,
    pub context: &'a Context<'a>,
    pub names: &'a KnownNames<'a>,
}

/// What a figure turns out to be.
pub enum Reading {
    Claim(Meaning),
    /// The words allow that it is a claim. Holds why it is unclear otherwise, if it looks like one.
    Tentative(Meaning, Option<Doubt>),
    /// It looks like a fact of a cluster, but something is missing.
    Unclear(Doubt),
    /// It is the size of an example, a program's needs, history or the like.
    NoClaim,
}

/// A claim without its value and place.
pub struct Meaning {
    pub subject: Referent,
    pub measure: Measure,
    pub other_measures: Vec<Measure>,
    pub nodes: u64,
    pub is_approximate: bool,
}

impl Meaning {
    pub fn new(subject: Referent, measure: Measure) -> Self {
        Self { subject, measure, other_measures: Vec::new(), nodes: 1, is_approximate: false }
    }
}

/// Why a figure could not be made a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Nothing says whether hardware has this, or a job uses it.
    FactOrExample,
    NoQueue,
    NoFileSystem,
    /// It is for something that no spec describes, such as a rack or a reservation.
    OtherScope,
    OtherMachine,
}

impl Doubt {
    /// The reason, and what would get the figure checked.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::FactOrExample => (
                "nothing says whether it is a fact of the cluster or the size of an example",
                "if it is a fact, say what has it, as in \"each node has …\"",
            ),
            Self::NoQueue => (
                "it is a limit, but no partition or QoS is named for it",
                "name the partition or QoS in the sentence, or in the heading above",
            ),
            Self::NoFileSystem => (
                "no file system is named for it",
                "give the file system's name or path in the sentence, or in the heading above",
            ),
            Self::OtherScope => (
                "it is for a part or a special case that a spec does not describe",
                "keep it under `extra` in the spec, and print it with `{{ cluster.extra.… }}`",
            ),
            Self::OtherMachine => (
                "it seems to be about a machine that has no spec",
                "write a spec for that machine, or add the name to the `aliases` of its cluster",
            ),
        }
    }
}
