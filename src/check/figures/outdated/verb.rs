//! The verb before a figure, where it says that the figure is what something waits, takes or asks for.

use super::text::Word;
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Waits,
    /// Tells of one run that is over.
    Took,
    Takes,
    AsksFor,
}

impl Verb {
    /// The verb that leads up to a figure, as in "wait for up to". `before` ends at the figure.
    pub fn before(text: &str, before: &[Word]) -> Option<Self> {
        let spelt = |word: &Word| Self::spelt(&text[word.range.clone()].to_lowercase());
        before.iter().rev().find(|word| spelt(word).is_some() || !is_link(word)).and_then(spelt)
    }

    fn spelt(word: &str) -> Option<Self> {
        Some(match word {
            "wait" | "waits" | "waited" | "waiting" | "pend" | "pending" => Self::Waits,
            "took" | "lasted" | "ran" | "spent" | "needed" => Self::Took,
            "take" | "takes" | "last" | "lasts" | "need" | "needs" | "requires" | "uses"
            | "occupies" | "consumes" => Self::Takes,
            "ask" | "asks" | "request" | "requests" | "reserve" | "reserves" | "use" => {
                Self::AsksFor
            }
            _ => return None,
        })
    }
}

fn is_link(word: &Word) -> bool {
    use Cue::*;
    matches!(
        word.term(),
        Some(
            Term::Cue(
                UpTo | Max | Min | Above | About | Roughly | In | On | Of | Is | Filler | Permits
            ) | Term::Noun { noun: Noun::Time, .. }
                | Term::Descriptor(Descriptor::Queued)
        )
    )
}
