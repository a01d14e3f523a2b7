//! What comes of comparing one cell with the spec.

use crate::check::figures::judge::{Difference, Outcome};

#[derive(Clone, Debug, PartialEq)]
pub enum CellOutcome {
    Agrees,
    Differs(Difference),
    /// The cell was read, but the spec does not say.
    Unknown,
    /// The cell is no answer to this question.
    Unread,
}

impl From<Option<Outcome>> for CellOutcome {
    fn from(outcome: Option<Outcome>) -> Self {
        match outcome {
            Some(Outcome::Agrees | Outcome::Possible) => Self::Agrees,
            Some(Outcome::Differs(difference)) => Self::Differs(difference),
            Some(Outcome::Unknown) => Self::Unknown,
            None => Self::Unread,
        }
    }
}
