//! A sentence as phrases and cues, and the ways to look around one of its parts.

use super::grouping;
use super::names::KnownNames;
use super::phrase::{Part, Phrase};
use super::token;
use crate::check::figures::vocabulary::{Cue, Noun};
use crate::site::inventory::PlacedText;

/// A longer sentence is a list or a table in disguise. It is read in stretches of so many tokens,
/// which also keeps the time to read it in step with its length.
const MOST_TOKENS: usize = 150;

const MOST_PARTS_OF_LABEL: usize = 7;

#[derive(Clone, Debug, Default)]
pub struct Sentence<'t> {
    pub parts: Vec<Part<'t>>,
}

impl<'t> Part<'t> {
    pub fn phrase(&self) -> Option<&Phrase<'t>> {
        if let Self::Phrase(phrase) = self { Some(phrase) } else { None }
    }

    pub fn cue(&self) -> Option<Cue> {
        if let Self::Cue(cue) = self { Some(*cue) } else { None }
    }

    fn ends_clause(&self) -> bool {
        matches!(self, Self::Mark(',' | ';' | '(' | ')') | Self::Cue(Cue::Clause))
    }

    pub fn is_mark(&self, mark: char) -> bool {
        matches!(self, Self::Mark(own) if *own == mark)
    }
}

impl<'t> Sentence<'t> {
    pub fn all_in(text: &'t PlacedText, names: &KnownNames<'_>) -> Vec<Self> {
        let sentences = token::sentences(text, names);
        let stretches = sentences.iter().flat_map(|tokens| tokens.chunks(MOST_TOKENS));
        stretches.map(|tokens| Self { parts: grouping::parts(tokens) }).collect()
    }

    pub fn phrase(&self, at: usize) -> Option<&Phrase<'t>> {
        self.parts.get(at)?.phrase()
    }

    pub fn cue(&self, at: usize) -> Option<Cue> {
        self.parts.get(at)?.cue()
    }

    pub fn phrases(&self) -> impl DoubleEndedIterator<Item = (usize, &Phrase<'t>)> + Clone {
        self.parts.iter().enumerate().filter_map(|(at, part)| Some((at, part.phrase()?)))
    }

    pub fn says(&self, cue: Cue) -> bool {
        self.parts.iter().any(|part| part.cue() == Some(cue))
    }

    pub fn mentions(&self, noun: Noun) -> bool {
        self.phrases().any(|(_, phrase)| phrase.mentions(noun))
    }

    /// The parts before one, nearest first. Remarks in parentheses are passed over, but a
    /// parenthesis that is still open is given.
    pub fn before(&self, at: usize) -> impl Iterator<Item = (usize, &Part<'t>)> + Clone {
        let mut depth = 0usize;
        self.parts[..at].iter().enumerate().rev().filter(move |(_, part)| {
            let is_outside = depth == 0 && !part.is_mark(')');
            depth += usize::from(part.is_mark(')'));
            depth = depth.saturating_sub(usize::from(part.is_mark('(')));
            is_outside
        })
    }

    /// Likewise the parts after one.
    pub fn after(&self, at: usize) -> impl Iterator<Item = (usize, &Part<'t>)> + Clone {
        let mut depth = 0usize;
        self.parts.iter().enumerate().skip(at + 1).filter(move |(_, part)| {
            let is_outside = depth == 0 && !part.is_mark('(');
            depth += usize::from(part.is_mark('('));
            depth = depth.saturating_sub(usize::from(part.is_mark(')')));
            is_outside
        })
    }

    /// The parts before one, back to the start of its clause.
    pub fn clause_before(&self, at: usize) -> impl Iterator<Item = (usize, &Part<'t>)> {
        self.before(at).take_while(|(_, part)| !part.ends_clause())
    }

    /// The parts after one, up to the end of its clause.
    pub fn clause_after(&self, at: usize) -> impl Iterator<Item = (usize, &Part<'t>)> {
        self.after(at).take_while(|(_, part)| !part.ends_clause())
    }

    /// The index of the parenthesis that is open at a part.
    pub fn open_at(&self, at: usize) -> Option<usize> {
        self.before(at).find(|(_, part)| part.is_mark('(')).map(|(index, _)| index)
    }

    /// The phrase that the remark in parentheses around a part is on.
    pub fn remarked_on(&self, at: usize) -> Option<&Phrase<'t>> {
        self.phrase(self.open_at(at)?.checked_sub(1)?)
    }

    /// Whether anything before a part, or just after it, mentions this noun.
    pub fn mentions_up_to(&self, at: usize, noun: Noun) -> bool {
        let after = self.clause_after(at).take(3).map(|(_, part)| part);
        self.parts[..=at].iter().chain(after).filter_map(Part::phrase).any(|it| it.mentions(noun))
    }

    /// Whether it is a few words with no verb and no figure, which head what follows.
    pub fn is_label(&self) -> bool {
        let is_verb =
            |cue| matches!(cue, Cue::Has | Cue::Is | Cue::Does | Cue::Uses | Cue::ThereIs);
        self.parts.len() <= MOST_PARTS_OF_LABEL
            && !self.parts.iter().filter_map(Part::cue).any(is_verb)
            && self.phrases().all(|(_, phrase)| phrase.figures.is_empty())
    }

    /// The nearest part before one that is no filler, such as "also", and no "about".
    pub fn just_before(&self, at: usize) -> Option<(usize, &Part<'t>)> {
        self.before(at).find(|(_, part)| !matches!(part.cue(), Some(Cue::Filler | Cue::About)))
    }

    /// Whether the part at `at` is in a clause that starts with "if" or the like.
    pub fn is_supposed(&self, at: usize) -> bool {
        let mut clause = self.clause_before(at).take_while(|(_, part)| !part.is_mark(':'));
        clause.any(|(_, part)| part.cue() == Some(Cue::Supposes))
    }

    /// Whether the part at `at` is of another time, is asked, or is what something is not.
    pub fn is_unreal(&self, at: usize) -> bool {
        if at < self.parts.len() && self.parts.last().is_some_and(|part| part.is_mark('?')) {
            return true;
        }
        let mut is_near = true;
        for (index, part) in self.before(at) {
            match part {
                Part::Year
                    if !self.before(index).take(2).any(|(_, it)| it.cue() == Some(Cue::Since)) =>
                {
                    return true;
                }
                Part::Cue(Cue::Past) => return true,

                Part::Cue(Cue::Contrast) if is_near => return true,
                // "Not available: nodes with 8 GPUs"
                Part::Mark(':') if index <= 3 && self.cue(0) == Some(Cue::Negation) => return true,
                Part::Mark(',' | ';')
                | Part::Cue(Cue::Clause | Cue::Has | Cue::Is | Cue::ThereIs) => is_near = false,
                _ => {}
            }
        }
        // "40 nodes were added."
        let is_verb =
            |cue: &Cue| matches!(cue, Cue::Past | Cue::Has | Cue::Is | Cue::ThereIs | Cue::Permits);
        let has_verb_before =
            self.before(at).filter_map(|(_, part)| part.cue()).any(|cue| is_verb(&cue));
        let is_past =
            self.after(at).filter_map(|(_, part)| part.cue()).find(is_verb) == Some(Cue::Past);
        // "2.3 GHz instead of 2.6", "48 hours on the old one"
        let is_set_apart = self.cue(at + 1) == Some(Cue::Contrast)
            && self.phrase(at + 2).is_none_or(|it| !it.figures.is_empty());
        let is_on_former = matches!(self.cue(at + 1), Some(Cue::On | Cue::In))
            && self.after(at).take(3).any(|(_, part)| part.cue() == Some(Cue::Past));
        is_on_former || (!has_verb_before && (is_past || is_set_apart))
    }

    /// Whether the figure at `at` is a part of another, a result or a comparison: the 8 of "8 of 32
    /// cores", the 24 of "16 + 8 = 24 GB", the 2 of "< 2 GB".
    pub fn is_in_arithmetic(&self, at: usize) -> bool {
        let has_figure =
            |index: usize| self.phrase(index).is_some_and(|it| it.own_figure().is_some());
        let is_whole = |(_, part): &(usize, &Part<'_>)| {
            !matches!(part.cue(), Some(Cue::The | Cue::Total | Cue::A | Cue::Of | Cue::OutOf))
        };
        let is_part = matches!(self.cue(at + 1), Some(Cue::Of | Cue::OutOf))
            && self.after(at).find(is_whole).is_some_and(|(index, _)| {
                let unit = |index: usize| {
                    self.phrase(index)?.own_figure().map(|it| it.amount.count().is_some())
                };
                unit(index) == unit(at)
            });
        let follows_sign = at > 0 && matches!(self.parts[at - 1], Part::Sign);
        let is_result = at > 1 && self.cue(at - 1) == Some(Cue::Equals) && has_figure(at - 2);
        is_part || follows_sign || is_result
    }

    /// Whether it tells what a job or a reader does, or gives an example.
    pub fn tells_of_use(&self) -> bool {
        [Cue::Does, Cue::Uses, Cue::Example].into_iter().any(|cue| self.says(cue))
    }
}
