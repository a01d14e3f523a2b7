//! Chooses among the meanings of a heading by the cells below it.
//!
//! Whether a figure is judged depends only on the other cells of its column. So a figure that is
//! counted as checked is reported if it is changed.

use std::cmp::Reverse;

use spec::{Resource, Scope, Side};

use crate::check::figures::claim::{Bound, Quantity};
use crate::check::figures::judge::Question;
use crate::check::figures::tables::cell::ColumnQuestion;
use crate::check::figures::tables::heading::{ColumnHeading, Topic};
use crate::check::figures::tables::outcome::{CellOutcome, Score};

/// One meaning of a heading, with the outcome of each cell under it.
pub struct Meaning {
    pub question: ColumnQuestion,
    pub outcomes: Vec<CellOutcome>,
    score: Score,
    possible: usize,
    unread: usize,
}

/// How sure the other cells make the meaning of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sureness {
    Sure,
    /// Most of the column contradicts the spec, which counts only if the other columns hold.
    IfTableHolds,
    Unsure,
}

impl Meaning {
    pub fn new(question: ColumnQuestion, outcomes: Vec<CellOutcome>) -> Self {
        let count = |wanted| outcomes.iter().filter(|outcome| **outcome == wanted).count();
        let (possible, unread) = (count(CellOutcome::Possible), count(CellOutcome::Unread));
        Self { score: outcomes.iter().map(Score::of).sum(), possible, unread, question, outcomes }
    }

    /// The score of the cells other than this one.
    pub fn score_without(&self, cell: usize) -> Score {
        self.score - Score::of(&self.outcomes[cell])
    }

    /// How well it fits, if the cell `spoilt` is taken to be wrong.
    fn fit(&self, spoilt: Option<usize>) -> (usize, usize, bool) {
        let is = |wanted| usize::from(spoilt.is_some_and(|cell| self.outcomes[cell] == wanted));
        let agreeing = self.score.agreeing - is(CellOutcome::Agrees);
        // Where no cell decides, a limit on a job that the spec gives is the likeliest meaning.
        let is_given = self.score != Score::default()
            && matches!(&self.question, ColumnQuestion::Figure(Question::Limit(key)) if key.scope == Scope::Job);
        (agreeing + self.possible - is(CellOutcome::Possible), agreeing, is_given)
    }

    /// Whether a bare heading often means this, and the spec has nothing to say to it.
    fn is_open_rival(&self) -> bool {
        let is_usual = match &self.question {
            ColumnQuestion::Figure(Question::Limit(key)) => {
                matches!(key.scope, Scope::Job | Scope::Total)
                    || key.side == Side::Default
                    || matches!(key.resource, Resource::RunningJobs | Resource::SubmittedJobs)
            }
            ColumnQuestion::Figure(Question::Storage(key)) => !key.is_for_groups(),
            ColumnQuestion::Figure(Question::Total(quantity)) => *quantity == Quantity::Nodes,
            _ => true,
        };
        is_usual && self.score.agreeing == 0 && self.score.differing == 0
    }
}

/// The meanings of a heading under which most of its cells can be read. There is at least one.
pub struct Meanings<'h> {
    heading: &'h ColumnHeading,
    all: Vec<Meaning>,
}

impl<'h> Meanings<'h> {
    pub fn new(heading: &'h ColumnHeading, mut all: Vec<Meaning>) -> Option<Self> {
        let fewest = all.iter().map(|it| it.unread).min()?;
        all.retain(|it| it.unread == fewest);
        let mut meanings = Self { heading, all };
        let is_plain = |it: &Meaning| !is_far_fetched(heading, &it.question);
        if meanings.all.iter().any(|it| is_plain(it) && it.score != Score::default()) {
            meanings.all.retain(is_plain);
        }
        Some(meanings)
    }

    /// The one that most cells bear out.
    pub fn likeliest(&self) -> &Meaning {
        self.likeliest_if(None)
    }

    /// The others that as many cells bear out.
    pub fn as_likely(&self) -> impl Iterator<Item = &Meaning> {
        let best = self.likeliest();
        let is_rival =
            move |it: &&Meaning| it.question != best.question && it.fit(None).1 == best.fit(None).1;
        self.all.iter().filter(is_rival)
    }

    fn likeliest_if(&self, spoilt: Option<usize>) -> &Meaning {
        let key = |it: &&Meaning| {
            let (right, agreeing, is_given) = it.fit(spoilt);
            Reverse((right, agreeing, is_given && !self.is_vague()))
        };
        self.all.iter().min_by_key(key).expect("there is one")
    }

    pub fn is_vague(&self) -> bool {
        let ColumnHeading { bound, scope, .. } = self.heading;
        bound.is_none_or(|bound| bound == Bound::Default) && scope.is_none()
    }

    /// Whether this cell would be reported if it were wrong in every sense.
    pub fn sureness(&self, cell: usize) -> Sureness {
        let meaning = self.likeliest_if(Some(cell));
        let (outcome, others) = (&meaning.outcomes[cell], meaning.score_without(cell));
        let is_figure = matches!(meaning.question, ColumnQuestion::Figure(_));
        let right = meaning.fit(Some(cell)).0;
        // What the hardware rules out is wrong in any sense, unless the heading has many.
        let is_impossible =
            matches!(outcome, CellOutcome::Differs(it) if it.impossible && self.all.len() < 3);
        if Score::of(outcome) == Score::default() {
            Sureness::Unsure
        } else if !self.heading.unknown_words.is_empty() {
            if others.has(2, 3) { Sureness::Sure } else { Sureness::Unsure }
        } else if is_far_fetched(self.heading, &meaning.question) && !others.has(1, 1) {
            Sureness::Unsure
        } else if !(is_figure && self.is_vague()) {
            Sureness::Sure
        } else if right == 0 && !is_impossible && self.all.iter().any(Meaning::is_open_rival) {
            Sureness::Unsure
        } else if others.differing > 0 && right * 2 < others.differing + 1 {
            Sureness::IfTableHolds
        } else {
            Sureness::Sure
        }
    }
}

/// Whether a heading such as "Max memory per node" is taken to ask what the hardware has.
fn is_far_fetched(heading: &ColumnHeading, question: &ColumnQuestion) -> bool {
    let is_most = matches!(heading.bound, Some(Bound::Max | Bound::Limit));
    heading.unknown_words.is_empty()
        && match question {
            ColumnQuestion::Figure(Question::Each(quantity)) => {
                is_most || heading.topic != Topic::Figure(*quantity)
            }
            ColumnQuestion::Figure(Question::Total(_)) => is_most && heading.scope.is_none(),
            _ => false,
        }
}
