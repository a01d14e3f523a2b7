//! Reads a figure that has no verb by the topic that its label, its list or a heading sets.

use spec::Scope;

use super::context::{Meaning, Reading, Spot};
use super::holder::{Holder, holder, is_no_hardware};
use super::phrase::Phrase;
use super::quantity::Counted;
use super::scope::Per;
use super::sentence::Sentence;
use super::sheet::{self, Line};
use super::{aside, limited, limits, queues, storage};
use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::referent::{QueueName, Referent};
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun};

pub enum Topic {
    Hardware,
    /// The limits of these partitions or QoS. With no names, those of all jobs.
    Jobs(Vec<QueueName>),
    Storage(Vec<String>),
}

/// The nearest topic, unless something nearer tells of an example or of what a program needs.
pub fn of(spot: &Spot<'_>) -> Option<Topic> {
    let Spot { sentence, context, .. } = *spot;
    let labels = context.previous.iter().copied().filter(|it| it.is_label());
    let above = context.near().chain(labels).chain(context.titles.iter().copied());
    let mut is_of_limits = false;
    for heading in std::iter::once(sentence).chain(above) {
        let is_own = std::ptr::eq(heading, sentence);
        match named_in(heading, spot) {
            Some(Topic::Hardware) if is_own => {}
            _ if !is_own && is_about_other(heading) => break,
            Some(Topic::Hardware) if is_of_limits => break,
            Some(topic) => return Some(topic),
            None => is_of_limits |= !is_own && heading.says(Cue::Limit),
        }
    }
    is_of_limits.then_some(Topic::Jobs(Vec::new()))
}

fn is_about_other(heading: &Sentence<'_>) -> bool {
    let is_other = |noun| matches!(noun, Noun::SpecialCase | Noun::OtherMachine);
    let is_foreign =
        heading.phrases().any(|(_, it)| it.head.is_some_and(is_other) || it.is_of_program());
    is_foreign
        || heading.is_unreal(heading.parts.len())
        || (heading.tells_of_use() && !heading.says(Cue::Limit))
}

fn named_in(heading: &Sentence<'_>, spot: &Spot<'_>) -> Option<Topic> {
    let mut areas = storage::names_in(heading, heading.parts.len(), spot.names);
    areas.retain(|name| spot.names.points_at_file_system(name));
    let mut queues = queues::in_title(heading, spot.names);
    if std::ptr::eq(heading, spot.sentence) && queues.len() > 1 {
        queues = limited::names_in_sentence(spot);
    }
    let is_hardware = |(at, phrase): (usize, &Phrase<'_>)| {
        let is_scope = at > 0 && heading.cue(at - 1) == Some(Cue::Per);
        phrase.is(Noun::Hardware) || (holder(phrase, spot.names) == Some(Holder::Node) && !is_scope)
    };
    if !areas.is_empty() {
        Some(Topic::Storage(areas))
    } else if !queues.is_empty() {
        Some(Topic::Jobs(queues))
    } else {
        let is_about_hardware = heading.phrases().any(is_hardware)
            && !heading.says(Cue::Limit)
            && !heading.phrases().any(|(_, it)| is_no_hardware(it) && !it.is_sort());
        is_about_hardware.then_some(Topic::Hardware)
    }
}

/// A limit or a figure of a file system that has no word for its bound, such as "2 days" in a list
/// below the name of a partition. `None` if the figure is none.
pub fn read(spot: &Spot<'_>, counted: &Counted) -> Option<Reading> {
    if spot.context.is_comment
        || spot.figure.is_attribute
        || counted.per == Some(Per::Other)
        || spot.sentence.remarked_on(spot.at).is_some_and(|it| !it.figures.is_empty())
        || aside::points_elsewhere(spot)
        || aside::is_for_some_jobs(spot)
        || aside::is_for_part_of_storage(spot)
        || sheet::line(spot) != Line::Plain
    {
        return None;
    }
    let meaning = match of(spot)? {
        Topic::Hardware => return None,
        Topic::Jobs(names) => of_jobs(spot, counted, names)?,
        Topic::Storage(names) => of_storage(spot, counted, names)?,
    };
    let is_under_limits = spot.context.earlier.is_empty()
        && spot.context.titles.first().is_some_and(|it| it.says(Cue::Limit) || it.says(Cue::Max));
    Some(if sheet::is_set_apart(spot) || is_under_limits {
        Reading::Claim(meaning)
    } else {
        Reading::Tentative(meaning, None)
    })
}

fn of_jobs(spot: &Spot<'_>, counted: &Counted, names: Vec<QueueName>) -> Option<Meaning> {
    let Counted { quantity, .. } = *counted;
    let scope = limited::scope(spot, counted);
    // Anything else may as well be what the nodes have.
    let is_of_jobs = quantity == Quantity::Time
        || quantity.counts_jobs()
        || matches!(scope, Some(Scope::Job | Scope::User | Scope::Account | Scope::Gpu));
    if !quantity.can_be_limited() || !is_of_jobs {
        return None;
    }
    let measure = Measure::new(quantity, scope);
    let other_measures = [Bound::Default, Bound::Min].map(|it| measure.with_bound(it)).into();
    let subject = Referent::Jobs { names, hints: Vec::new() };
    Some(Meaning { other_measures, ..Meaning::new(subject, measure) })
}

fn of_storage(spot: &Spot<'_>, counted: &Counted, names: Vec<String>) -> Option<Meaning> {
    let quantity = match counted.quantity {
        _ if matches!(counted.scope(), Some(Scope::Node | Scope::Job)) => return None,
        _ if limits::is_near_extension(spot) || storage::is_hard_limit(spot) => return None,
        _ if spot.sentence.says(Cue::Min) || spot.phrase.is_described_as(Descriptor::Whole) => {
            return None;
        }
        Quantity::Memory if counted.is_guess => Quantity::Size,
        quantity @ (Quantity::Size | Quantity::Quota | Quantity::Files) => quantity,
        _ => return None,
    };
    // The size of a file, or that of "84 disks of 8 TB", is not the file system's.
    let is_sized = |it: &Phrase<'_>| {
        if it.is(Noun::File) { it.figures.is_empty() } else { it.count().is_some() }
    };
    if quantity == Quantity::Size
        && spot.sentence.before(spot.at).filter_map(|(_, part)| part.phrase()).any(is_sized)
    {
        return None;
    }
    let is_share =
        spot.sentence.says(Cue::Default) || counted.scope().is_some_and(|it| it != Scope::Total);
    let quantity = if quantity == Quantity::Size && is_share { Quantity::Quota } else { quantity };
    let measure = Measure::new(quantity, None);
    let other_measures = vec![measure.with_bound(Bound::Max)];
    Some(Meaning { other_measures, ..Meaning::new(Referent::Storage(names), measure) })
}
