//! What comes of comparing one cell with the spec.

use super::question::Question;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CellOutcome {
    Agrees,
    Differs(CellDifference),
    /// The cell was read, but the spec does not say.
    Unknown,
    /// The cell is no answer to this question.
    Unread,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellDifference {
    /// What the cell gives. It follows "the" in the message.
    pub noun: String,
    /// What the spec has instead. It follows "but" in the message.
    pub fact: String,
    /// The dotted key of that fact.
    pub key: String,
    /// The cell is above what the hardware has, however it is meant.
    pub impossible: bool,
}

impl CellOutcome {
    pub fn differs(question: &Question, fact: String, key: String) -> Self {
        Self::Differs(CellDifference { noun: question.noun(), fact, key, impossible: false })
    }
}
