//! Whether the figures beside a claim show that its text is about the cluster.
//!
//! A data sheet has no verbs, and a section need not name its cluster. But where the other figures
//! are the cluster's, the one that is not is wrong, and no example or other machine.

use std::ops::{AddAssign, Sub};

use super::claim::Claim;
use super::value::Value;

/// So many other claims have to hold.
const FEWEST_THAT_HOLD: usize = 2;
/// A count below this is right for too many machines and examples to show anything.
const SMALLEST_TELLING_COUNT: u64 = 9;

/// How a set of claims fared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Company {
    held: usize,
    /// Those that held and would seldom do so by chance.
    telling: usize,
    failed: usize,
}

impl Company {
    /// One claim, which holds, fails or was not judged.
    pub fn of(claim: &Claim, holds: Option<bool>) -> Self {
        let is_telling = !matches!(claim.value.value, Value::Count(..SMALLEST_TELLING_COUNT));
        Self {
            held: usize::from(holds == Some(true)),
            telling: usize::from(holds == Some(true) && is_telling),
            failed: usize::from(holds == Some(false)),
        }
    }

    pub fn is_of_cluster(self) -> bool {
        self.held >= FEWEST_THAT_HOLD && self.telling > 0 && self.held > 2 * self.failed
    }
}

impl AddAssign for Company {
    fn add_assign(&mut self, other: Self) {
        self.held += other.held;
        self.telling += other.telling;
        self.failed += other.failed;
    }
}

impl Sub for Company {
    type Output = Self;

    fn sub(self, part: Self) -> Self {
        Self {
            held: self.held - part.held,
            telling: self.telling - part.telling,
            failed: self.failed - part.failed,
        }
    }
}
