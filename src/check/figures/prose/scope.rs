//! What a figure is counted over: a node, a job, a user or all of them.

use spec::Scope;

use super::context::Spot;
use super::phrase::{Part, Phrase};
use super::sentence::Sentence;
use crate::check::figures::vocabulary::{Cue, Noun};

/// What a figure is counted over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Per {
    /// Holds the index of the phrase that says so, unless a cue does.
    Scope(Scope, Option<usize>),
    /// "Each", of whatever was named last.
    Each,
    /// Something that no spec describes, such as a rack or a task.
    Other,
}

/// The scope that follows the figure or its label, or else a total that comes before.
pub fn per(spot: &Spot<'_>, named_at: Option<usize>) -> Option<Per> {
    if spot.figure.is_attribute {
        return None;
    }
    let sentence = spot.sentence;
    let after_figure = per_after(sentence, named_at.unwrap_or(0).max(spot.at));
    let after_label = || per_after(sentence, named_at.filter(|&at| at < spot.at)?);
    let is_total = || {
        let before =
            sentence.before(named_at.unwrap_or(spot.at).min(spot.at)).map(|(_, part)| part.cue());
        let mut before = before.skip_while(|cue| {
            matches!(
                cue,
                Some(Cue::Of | Cue::About | Cue::Roughly | Cue::Above | Cue::In | Cue::On)
            )
        });
        (before.next() == Some(Some(Cue::Total))).then_some(Per::Scope(Scope::Total, None))
    };
    let is_on_sheet = spot.context.is_in_list && !sentence.says(Cue::Has);
    let above = || {
        let context = spot.context;
        let mut heads = context.lead_ins.first().into_iter().chain(context.titles.first());
        heads.find_map(|it| announced_scope(&it.parts)).filter(|_| is_on_sheet)
    };
    let announced = || announced_scope(&sentence.parts[..spot.at]).or_else(above);
    let is_remark = sentence.open_at(spot.at).is_some();
    // "16 cores and 128 GB per GPU"
    let of_next = || {
        let is_joined =
            spot.figure.noun == Some(Noun::Core) && sentence.cue(spot.at + 1) == Some(Cue::And);
        let per = (spot.at + 2..=spot.at + 4)
            .filter(|_| is_joined)
            .find_map(|at| per_after(sentence, at));
        per.filter(|per| matches!(per, Per::Scope(Scope::Gpu, _)))
    };
    after_figure
        .or_else(of_next)
        .or_else(after_label)
        .or_else(is_total)
        .or_else(|| announced().filter(|_| !is_remark))
}

/// The scope that words such as "Limits per user:" give to the figures after them.
fn announced_scope(parts: &[Part<'_>]) -> Option<Per> {
    let is_before_figures = |part: &&Part<'_>| part.phrase().is_none_or(|it| it.figures.is_empty());
    let words = &parts[..parts.iter().take_while(is_before_figures).count()];
    let at = words.iter().position(|part| part.cue() == Some(Cue::Per))?;
    let is_at_end = matches!(
        words.get(at + 2),
        None | Some(Part::Mark(':' | ',' | ')') | Part::Cue(Cue::Limit))
    );
    let scope = scope_of(words.get(at + 1)?.phrase()?)?;
    is_at_end.then_some(Per::Scope(scope, None))
}

fn per_after(sentence: &Sentence<'_>, at: usize) -> Option<Per> {
    // "4 jobs maximum running per user", "64 cores (per node)"
    let is_passed = |part: &Part<'_>| match part {
        Part::Phrase(phrase) => {
            phrase.head.is_none()
                && phrase.figures.is_empty()
                && phrase.words.iter().all(|it| it.term().is_some())
        }
        Part::Cue(cue) => {
            matches!(cue, Cue::Max | Cue::Limit | Cue::Min | Cue::Filler | Cue::OrFewer)
        }
        _ => part.is_mark('('),
    };
    let link = (at + 1..sentence.parts.len()).find(|&index| !is_passed(&sentence.parts[index]))?;
    let next = sentence.phrase(link + 1);
    let scope = |index: usize| Some(Per::Scope(scope_of(sentence.phrase(index)?)?, Some(index)));
    let is_one = next.is_some_and(|it| it.count().is_none_or(|count| count == 1) && !it.is_plural);
    let is_other = next.is_some_and(|it| {
        matches!(it.head, Some(Noun::OtherThing | Noun::SpecialCase | Noun::NumaDomain))
    });
    match sentence.parts[link] {
        // "Per task/core"
        Part::Cue(Cue::Per)
            if is_other && sentence.parts.get(link + 2).is_some_and(|it| it.is_mark('/')) =>
        {
            scope(link + 3).or(Some(Per::Other))
        }
        Part::Cue(Cue::Per) => next.map(|_| scope(link + 1).unwrap_or(Per::Other)),
        Part::Mark('/') if next.is_some_and(|it| it.figures.is_empty()) => {
            scope(link + 1).or(is_other.then_some(Per::Other))
        }
        Part::Cue(Cue::In | Cue::On) if is_other && next?.figures.is_empty() => Some(Per::Other),
        Part::Cue(Cue::In | Cue::On | Cue::Of)
            if is_one && matches!(next?.determiner, Some(Cue::Each | Cue::A)) =>
        {
            // "On a GPU" is a place, and "for each GPU" a scope.
            let is_each =
                next?.determiner == Some(Cue::Each) && sentence.cue(link) == Some(Cue::In);
            scope(link + 1).filter(|per| is_each || !matches!(per, Per::Scope(Scope::Gpu, _)))
        }
        Part::Cue(Cue::Each) => Some(Per::Each),
        // "4 GB a core"
        Part::Phrase(ref unit)
            if unit.determiner == Some(Cue::A)
                && unit.words.is_empty()
                && unit.figures.is_empty() =>
        {
            scope(link)
        }
        Part::Cue(Cue::Total) => Some(Per::Scope(Scope::Total, None)),
        _ => None,
    }
}

pub fn scope_of(phrase: &Phrase<'_>) -> Option<Scope> {
    Some(match phrase.head? {
        Noun::Node => Scope::Node,
        Noun::Socket | Noun::Processor => Scope::Socket,
        Noun::Cpu | Noun::Thread => Scope::Cpu,
        Noun::Core => Scope::Core,
        Noun::Gpu => Scope::Gpu,
        Noun::Job => Scope::Job,
        Noun::User => Scope::User,
        Noun::Account => Scope::Account,
        _ => return None,
    })
}
