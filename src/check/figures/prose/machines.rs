//! Which machine a figure is about: a cluster that has a spec, or one that the page only names.

use rustc_hash::FxHashSet;

use super::context::{Context, Spot};
use super::names::KnownNames;
use super::phrase::{Part, Phrase};
use super::sentence::Sentence;
use super::token::{Token, TokenKind};
use crate::check::figures::vocabulary::{Cue, Noun, Term, WordTrait, term_at_start};
use crate::site::ClusterRef;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Machine {
    /// The words at the figure name these.
    Named(Vec<ClusterRef>),
    /// Whichever the section is about. An earlier sentence names these, which it may be about too.
    OfSection(Vec<ClusterRef>),
    /// One that has no spec.
    Other,
}

/// The names that a page uses for machines without a spec, in lower case.
#[derive(Default)]
pub struct OtherMachines {
    names: FxHashSet<String>,
    /// Names that follow "on", as those of programs and days do too.
    places: FxHashSet<String>,
}

/// The word of a phrase that looks like a proper name, and that no spec and no vocabulary has.
fn unknown_name<'a>(phrase: &'a Phrase<'a>, names: &KnownNames<'_>) -> Option<&'a Token<'a>> {
    let first = phrase.words.first().filter(|_| phrase.clusters().next().is_none())?;
    is_unknown_name(first, names).then_some(first)
}

fn is_unknown_name(word: &Token<'_>, names: &KnownNames<'_>) -> bool {
    let is_name = word.kind == TokenKind::Word && word.is_capitalised() && word.text.len() > 2;
    is_name && !names.is_entry(word.text) && !names.is_centre(word.text)
}

/// Whether a text has a capitalised word where a machine's name may stand. Most have none, and so
/// need not be parsed to [learn](OtherMachines::learn) such names.
pub fn may_name_machine(text: &str) -> bool {
    let cue = |word: &str| match term_at_start(&[word]) {
        Some((_, Term::Cue(cue))) => Some(cue),
        _ => None,
    };
    let mut words = text
        .split(|c: char| !c.is_alphanumeric() && c != '&')
        .filter(|it| !it.is_empty())
        .peekable();
    let mut before = "";
    while let Some(word) = words.next() {
        let after = words.peek().copied().unwrap_or("");
        if word.len() > 2
            && word.starts_with(char::is_uppercase)
            && term_at_start(&[word.to_lowercase()]).is_none()
        {
            let is_placed =
                matches!(cue(&before.to_lowercase()), Some(Cue::On | Cue::And | Cue::Contrast));
            let is_subject =
                matches!(cue(after), Some(Cue::Is | Cue::Has | Cue::And | Cue::Contrast));
            if is_placed || is_subject || WordTrait::Computer.is_of(after) {
                return true;
            }
        }
        before = word;
    }
    false
}

fn spelling(word: &Token<'_>) -> String {
    let lower = word.text.to_lowercase();
    lower.trim_end_matches("'s").trim_end_matches("’s").to_owned()
}

impl OtherMachines {
    /// Takes in the names that a sentence uses as one does a machine's: "the Elm cluster", "Elm is
    /// a supercomputer", "Elm and Birch", "Elm has 200 nodes".
    pub fn learn(&mut self, sentence: &Sentence<'_>, names: &KnownNames<'_>) {
        let is_cluster =
            |at: usize| sentence.phrase(at).is_some_and(|it| it.clusters().next().is_some());
        let is_link =
            |at: usize| matches!(sentence.parts.get(at), Some(Part::Cue(Cue::And | Cue::Contrast)));
        for (at, phrase) in sentence.phrases() {
            let Some(name) = unknown_name(phrase, names) else { continue };
            let is_alone =
                phrase.head.is_none() && phrase.words.len() == 1 && phrase.determiner.is_none();
            let next = sentence.phrase(at + 2);
            let is_machine = match sentence.cue(at + 1) {
                _ if phrase.is_computer() => {
                    phrase.words.len() == 1
                        && (at > 0 || phrase.determiner.is_some())
                        && phrase.determiner != Some(Cue::A)
                }
                Some(Cue::Is) => is_alone && next.is_some_and(Phrase::is_computer),
                Some(Cue::Has) => {
                    is_alone && next.is_some_and(|it| it.is(Noun::Node) && it.count().is_some())
                }
                _ => {
                    is_alone
                        && ((is_link(at + 1) && is_cluster(at + 2))
                            || (at >= 2 && is_link(at - 1) && is_cluster(at - 2)))
                }
            };
            if is_machine {
                self.names.insert(spelling(name));
            } else if is_alone && at > 0 && sentence.cue(at - 1) == Some(Cue::On) {
                self.places.insert(spelling(name));
            }
        }
    }

    /// A page that is named after something on which things are done is about a machine.
    pub fn settle<'a>(&mut self, own_name: impl Iterator<Item = &'a Sentence<'a>>) {
        let words = own_name.flat_map(Sentence::phrases).flat_map(|(_, phrase)| &phrase.words);
        self.names.extend(words.map(spelling).filter(|word| self.places.contains(word)));
    }

    pub fn has(&self, word: &str) -> bool {
        self.names.contains(&word.to_lowercase())
    }

    /// Whether the page says that things are done "on" this, as on a machine.
    pub fn is_place(&self, word: &str) -> bool {
        self.places.contains(&word.to_lowercase())
    }

    fn is_named_by(&self, phrase: &Phrase<'_>) -> bool {
        phrase.mentions(Noun::OtherMachine)
            || phrase
                .words
                .iter()
                .any(|word| word.kind == TokenKind::Word && self.names.contains(&spelling(word)))
    }

    /// The machine that the phrase at `at` names.
    fn at(&self, sentence: &Sentence<'_>, at: usize, names: &KnownNames<'_>) -> Option<Machine> {
        let phrase = sentence.phrase(at)?;
        let follows_on = at > 0 && sentence.cue(at - 1) == Some(Cue::On);
        let is_place = follows_on
            && (phrase.is(Noun::Cluster)
                || (phrase.head.is_none()
                    && phrase.determiner.is_none()
                    && phrase.words.len() == 1));
        let is_some_machine =
            follows_on && phrase.is(Noun::Cluster) && phrase.determiner == Some(Cue::A);
        // "The Elm service", unless it is "the GPU platform" of a cluster.
        let is_unknown = |word: &Token<'_>| {
            let is_everyday =
                word.kind == TokenKind::Word && word.text.bytes().all(|b| b.is_ascii_lowercase());
            is_unknown_name(word, names)
                || (is_everyday && !names.is_entry(word.text))
                || word.noun() == Some(Noun::Space)
        };
        let is_some_system = phrase.is(Noun::Cluster)
            && phrase.determiner == Some(Cue::The)
            && phrase.words.iter().any(is_unknown)
            && phrase.words.iter().all(|word| {
                (word.kind == TokenKind::Word || is_unknown(word)) && !names.is_centre(word.text)
            });
        if self.is_named_by(phrase)
            || is_some_system
            || is_some_machine
            || (is_place && unknown_name(phrase, names).is_some())
        {
            return Some(Machine::Other);
        }
        let clusters: Vec<ClusterRef> = phrase.clusters().collect();
        (!clusters.is_empty()).then_some(Machine::Named(clusters))
    }

    /// The machine at `at`, with those that "and" or a comma joins to it. One with a spec prevails.
    fn row_at(
        &self,
        sentence: &Sentence<'_>,
        at: usize,
        names: &KnownNames<'_>,
    ) -> Option<Machine> {
        let first = self.at(sentence, at, names)?;
        let is_link = |index: usize| {
            matches!(sentence.parts.get(index), Some(Part::Cue(Cue::And) | Part::Mark(',' | '/')))
        };
        let mut clusters = if let Machine::Named(own) = first { own } else { Vec::new() };
        for step in [-2, 2] {
            let mut index = at;
            while let Some(next) =
                index.checked_add_signed(step).filter(|next| is_link(index.midpoint(*next)))
            {
                match self.at(sentence, next, names) {
                    Some(Machine::Named(more)) => clusters.extend(more),
                    Some(_) => {}
                    None => break,
                }
                index = next;
            }
        }
        Some(if clusters.is_empty() { Machine::Other } else { Machine::Named(clusters) })
    }

    fn last_in(&self, sentence: &Sentence<'_>, names: &KnownNames<'_>) -> Option<Machine> {
        (0..sentence.parts.len()).rev().find_map(|at| self.row_at(sentence, at, names))
    }

    pub fn of_figure(&self, spot: &Spot<'_>) -> Machine {
        let Spot { sentence, at, context, names, .. } = *spot;
        // "384 cores on Birch", before the next figure or clause.
        let is_same_item = |index: &usize| match &sentence.parts[*index] {
            Part::Phrase(phrase) => phrase.figures.is_empty(),
            part => !matches!(
                part,
                Part::Mark(',' | ';')
                    | Part::Cue(Cue::And | Cue::Contrast | Cue::Stop | Cue::Clause)
            ),
        };
        let after = (at + 1..sentence.parts.len()).take_while(is_same_item);
        let own = std::iter::once(at)
            .chain(after)
            .chain((0..at).rev())
            .chain(at + 1..sentence.parts.len());
        if let Some(machine) = own.into_iter().find_map(|index| self.row_at(sentence, index, names))
        {
            return machine;
        }
        self.of_context(context, names)
    }

    /// The machine that the texts before and above a place name.
    pub fn of_context(&self, context: &Context<'_>, names: &KnownNames<'_>) -> Machine {
        let near = context.near().find_map(|it| self.last_in(it, names));
        let of_title = || {
            let mut titles = context.titles.iter();
            titles.find_map(|title| {
                let is_other =
                    title.phrases().any(|(_, phrase)| phrase.mentions(Noun::OtherMachine));
                if is_other { Some(Machine::Other) } else { self.last_in(title, names) }
            })
        };
        let is_learnt = || {
            context.previous.iter().flat_map(|it| it.phrases()).any(|(_, it)| self.is_named_by(it))
        };
        match (near, of_title()) {
            (Some(Machine::Other), _) | (None, Some(Machine::Other)) => Machine::Other,
            (Some(Machine::Named(clusters)), _) => Machine::OfSection(clusters),
            _ => match context.previous.iter().find_map(|it| self.last_in(it, names)) {
                Some(Machine::Named(clusters)) => Machine::OfSection(clusters),
                Some(Machine::Other) if of_title().is_none() && is_learnt() => Machine::Other,
                _ => Machine::OfSection(Vec::new()),
            },
        }
    }
}
