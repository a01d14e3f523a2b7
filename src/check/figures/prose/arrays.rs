//! Reads a figure as the largest size of a job array.

use super::bound;
use super::context::{Meaning, Spot};
use super::phrase::SMALLEST_ARRAY_LIMIT;
use super::sentence::Sentence;
use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::referent::Referent;
use crate::check::figures::vocabulary::{Descriptor, Noun};

pub fn read(spot: &Spot<'_>) -> Option<Meaning> {
    let Spot { sentence, phrase, figure, .. } = *spot;
    figure.amount.count().filter(|&count| count >= SMALLEST_ARRAY_LIMIT)?;
    let counts_tasks = matches!(phrase.head, None | Some(Noun::Job))
        || phrase.is_of_program()
        || phrase.mentions_array();
    // `%` limits how many of the tasks run at once.
    let is_throttle = sentence.phrases().any(|(_, it)| it.is_described_as(Descriptor::Running));
    let is_of_array = |it: &Sentence<'_>| it.phrases().any(|(_, phrase)| phrase.mentions_array());
    let is_limit = bound::stated(spot)
        .is_some_and(|it| it.is_strong && matches!(it.bound, Bound::Max | Bound::Limit));
    if !counts_tasks || is_throttle || !is_of_array(sentence) || !is_limit {
        return None;
    }
    let measure = Measure::new(Quantity::ArrayTasks, None).with_bound(Bound::Max);
    // An array's tasks count as jobs, so a limit on those is one on arrays too.
    let other_measures = vec![Measure { quantity: Quantity::SubmittedJobs, ..measure }];
    let all_jobs = Referent::Jobs { names: Vec::new(), hints: Vec::new() };
    Some(Meaning { other_measures, ..Meaning::new(all_jobs, measure) })
}
