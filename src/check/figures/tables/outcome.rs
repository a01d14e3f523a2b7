//! What comes of comparing one figure of a table with the spec, and of comparing many.

use std::ops::{Add, Sub};

use crate::check::figures::correction::Correction;
use crate::check::figures::judge::{Difference, Outcome};

#[derive(Clone, Debug, PartialEq)]
pub enum CellOutcome {
    Agrees,
    /// It fits what the spec has, but so would other values.
    Possible,
    Differs(Difference),
    /// The cell was read, but the spec does not say.
    Unknown,
    /// The cell is no answer to this question.
    Unread,
}

impl CellOutcome {
    pub fn correction(&self) -> Option<&Correction> {
        if let Self::Differs(difference) = self { difference.correction.as_deref() } else { None }
    }

    /// Drops its correction unless that also suits something else that the cell is about.
    pub fn allow_for(&mut self, other: &Self) {
        match (self, other) {
            (Self::Differs(own), Self::Differs(other)) => own.allow_for_subject(other),
            (Self::Differs(own), Self::Agrees) => own.correction = None,
            _ => {}
        }
    }
}

impl From<Option<Outcome>> for CellOutcome {
    fn from(outcome: Option<Outcome>) -> Self {
        match outcome {
            Some(Outcome::Agrees) => Self::Agrees,
            Some(Outcome::Possible) => Self::Possible,
            Some(Outcome::Differs(difference)) => Self::Differs(difference),
            Some(Outcome::Unknown) => Self::Unknown,
            None => Self::Unread,
        }
    }
}

/// How many of some figures the spec bears out, and how many it contradicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub agreeing: usize,
    pub differing: usize,
}

impl Score {
    pub fn of(outcome: &CellOutcome) -> Self {
        Self {
            agreeing: usize::from(*outcome == CellOutcome::Agrees),
            differing: usize::from(matches!(outcome, CellOutcome::Differs(_))),
        }
    }

    /// Whether at least `least` figures agree, and `times` as many as differ.
    pub fn has(self, least: usize, times: usize) -> bool {
        self.agreeing >= least && self.agreeing >= times * self.differing
    }

    /// Whether at least `least` figures agree, and none differs.
    pub fn is_unanimous(self, least: usize) -> bool {
        self.agreeing >= least && self.differing == 0
    }

    pub fn lead(self) -> isize {
        self.agreeing as isize - self.differing as isize
    }
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            agreeing: self.agreeing + other.agreeing,
            differing: self.differing + other.differing,
        }
    }
}

impl Sub for Score {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            agreeing: self.agreeing - other.agreeing,
            differing: self.differing - other.differing,
        }
    }
}

impl std::iter::Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), Self::add)
    }
}
