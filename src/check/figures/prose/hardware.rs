//! Reads a figure as a fact of nodes, processors or GPUs.

use spec::Scope;

use super::context::{Doubt, Meaning, Reading, Spot};
use super::frame::{self, Frame};
use super::holder::{Holder, holder};
use super::phrase::Phrase;
use super::quantity::{self, Counted};
use super::scope::Per;
use super::sheet::{self, Line};
use super::token::Token;
use super::topic::{self, Topic};
use super::{aside, measures, node_words};
use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::referent::Referent;
use crate::check::figures::value::Precision;
use crate::check::figures::vocabulary::{Cue, Noun};

/// `sure` is the number of nodes that the figure is for, if its wording takes it for granted.
pub fn read(spot: &Spot<'_>, counted: &Counted, sure: Option<u64>) -> Reading {
    use Quantity::{Files, Purge, Quota, Time};
    let is_for_jobs = matches!(counted.scope(), Some(Scope::Job | Scope::User | Scope::Account));
    if is_for_jobs
        || counted.quantity.counts_jobs()
        || matches!(counted.quantity, Time | Quota | Files | Purge)
    {
        return Reading::NoClaim;
    }
    // The size of what is "at `/tmp`" is no memory.
    let is_path = |word: &Token<'_>| word.text.starts_with(['/', '$']);
    let mut after = spot.sentence.clause_after(spot.at).filter_map(|(_, part)| part.phrase());
    if counted.is_guess && after.any(|it| it.words.iter().any(is_path)) {
        return Reading::NoClaim;
    }
    match frame::of_figure(spot, counted) {
        _ if sure.is_none() && aside::points_elsewhere(spot) => Reading::NoClaim,
        // "Two nodes provide 8 GPUs" adds up what a job could ask for.
        Frame::Stated(Some(owner))
            if counted.per.is_none()
                && is_some_few(owner)
                && !spot.figure.is_attribute
                && !spot.sentence.says(Cue::Each) =>
        {
            Reading::NoClaim
        }
        Frame::Stated(owner) => of_owner(spot, counted, owner, sure),
        _ if sure.is_some() || gets_memory_of_core(spot, counted) => {
            of_owner(spot, counted, None, sure)
        }
        Frame::Fragment(joined_to) => without_verb(spot, counted, joined_to),
        Frame::Not => Reading::NoClaim,
    }
}

fn is_some_few(owner: &Phrase<'_>) -> bool {
    let is_unnamed = owner.words.is_empty() && owner.determiner.is_none();
    owner.is(Noun::Node) && is_unnamed && matches!(owner.count(), Some(2..=4))
}

/// Reads a figure that no verb governs. On a data sheet of hardware it is a claim, and elsewhere it
/// may be one.
fn without_verb(spot: &Spot<'_>, counted: &Counted, joined_to: Option<&Phrase<'_>>) -> Reading {
    let looks_like_fact = joined_to.is_some() || counted.scope() == Some(Scope::Node);
    let doubt = looks_like_fact.then_some(Doubt::FactOrExample);
    let line = sheet::line(spot);
    // A number of nodes after other figures is what those amount to.
    let follows_figure = spot
        .sentence
        .phrases()
        .any(|(at, it)| at < spot.at && it.own_figure().is_some() && !it.is(Noun::Node));
    let is_on_sheet = || {
        line == Line::Plain
            && sheet::is_set_apart(spot)
            && matches!(topic::of(spot), Some(Topic::Hardware))
    };
    let may_be_fact = match counted.quantity {
        _ if spot.context.is_comment || matches!(topic::of(spot), Some(Topic::Storage(_))) => false,
        Quantity::Nodes => {
            let is_described = !spot.phrase.words.is_empty();
            line != Line::Other
                && !follows_figure
                && (is_described || spot.at == 0 || sheet::is_set_apart(spot))
        }
        // A bare size is memory only among other figures of hardware.
        _ if counted.is_guess => {
            line != Line::Other
                && (spot.sentence.phrases().any(|(_, it)| sheet::mentions_hardware(it))
                    || is_on_sheet())
        }
        _ => line != Line::Other || looks_like_fact,
    };
    match of_owner(spot, counted, joined_to, None) {
        Reading::Claim(meaning) if may_be_fact && is_on_sheet() => Reading::Claim(meaning),
        Reading::Claim(meaning) if may_be_fact => Reading::Tentative(meaning, doubt),
        _ => doubt.map_or(Reading::NoClaim, Reading::Unclear),
    }
}

/// Reads a figure that `owner` has. `sure` is the number of whole nodes that its words say it is for.
fn of_owner(
    spot: &Spot<'_>,
    counted: &Counted,
    owner: Option<&Phrase<'_>>,
    sure: Option<u64>,
) -> Reading {
    if counted.per == Some(Per::Other) {
        return Reading::Unclear(Doubt::OtherScope);
    }
    let owner = if spot.figure.is_attribute { Some(spot.phrase) } else { owner };
    let mut measures = match sure {
        Some(_)
            if matches!(counted.quantity, Quantity::Cores | Quantity::Cpus | Quantity::Gpus)
                && !spot.figure.is_attribute =>
        {
            vec![Measure::new(counted.quantity, Some(Scope::Node))]
        }
        _ => measures::of(spot, counted, owner),
    };
    if measures.is_empty() {
        return Reading::Unclear(Doubt::OtherScope);
    }
    let subject = node_words::referent(spot, counted, owner);
    if counted.quantity == Quantity::Nodes && is_some_unnamed_part(spot, counted, &subject) {
        return Reading::Unclear(Doubt::FactOrExample);
    }
    // What a partition has, a job may be limited to less of.
    let first = measures.remove(0);
    measures.push(first.with_bound(Bound::Max));
    let nodes = sure.unwrap_or(1);
    // Pages give the raw size of a disk or of a GPU's memory, or what is left of it for jobs.
    let is_approximate = matches!(first.quantity, Quantity::Disk | Quantity::GpuMemory);
    Reading::Claim(Meaning {
        other_measures: measures,
        nodes,
        is_approximate,
        ..Meaning::new(subject, first)
    })
}

/// "You get 2 GB per core on the standard nodes."
fn gets_memory_of_core(spot: &Spot<'_>, counted: &Counted) -> bool {
    let is_share = counted.quantity == Quantity::Memory && counted.scope() == Some(Scope::Core);
    is_share && spot.sentence.says(Cue::Gets) && spot.sentence.mentions(Noun::Node)
}

/// "There are 8 nodes with a second disk" counts some nodes that no spec need tell from the others.
fn is_some_unnamed_part(spot: &Spot<'_>, counted: &Counted, subject: &Referent) -> bool {
    let is_narrowed =
        matches!(spot.sentence.cue(spot.at + 1), Some(Cue::With | Cue::Filler | Cue::In | Cue::On));
    let is_on_cluster = spot
        .sentence
        .phrase(spot.at + 2)
        .is_some_and(|it| holder(it, spot.names) == Some(Holder::Cluster));
    // "There are 4 GPU nodes in the new environment."
    let is_in_unknown_place = spot.sentence.says(Cue::ThereIs)
        && matches!(spot.sentence.cue(spot.at + 1), Some(Cue::In | Cue::On))
        && spot
            .sentence
            .phrase(spot.at + 2)
            .is_some_and(|it| it.head.is_none() && holder(it, spot.names).is_none());
    // "2 nodes are 80 cores."
    let is_equated = spot.sentence.cue(spot.at + 1) == Some(Cue::Is)
        && spot.sentence.phrase(spot.at + 2).is_some_and(|it| it.count().is_some());
    if is_in_unknown_place || is_equated {
        return true;
    }
    let is_rough = quantity::precision(spot) == Precision::Rough;
    if spot.phrase.count() == Some(1)
        && (is_rough || spot.phrase.is_plural || !subject.is_specific())
    {
        return true;
    }
    let is_narrowed = is_narrowed && !is_on_cluster && spot.sentence.says(Cue::ThereIs);
    is_narrowed && !subject.is_specific() && counted.scope() != Some(Scope::Total)
}
