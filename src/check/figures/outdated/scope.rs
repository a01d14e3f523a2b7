//! The words that bear on a figure or a name, and the clusters that they say it is about.

use super::places::{Distance, Place};
use super::text::{Form, MOST_WORDS, Text, Word};
use crate::check::figures::prose::token::TokenKind;
use crate::check::figures::vocabulary::Noun;
use crate::site::ClusterRef;

/// A part of a text, and how far it is from what is being looked at.
pub struct Stretch<'a> {
    pub distance: Distance,
    pub text: &'a Text<'a>,
    pub words: &'a [Word],
}

/// All that bears on the `clause` of a place's text that holds the position `at`, the nearest first.
pub fn stretches<'a>(place: &Place<'a>, at: usize, clause: &'a [Word]) -> Vec<Stretch<'a>> {
    let (text, words) = (place.text, place.text.words());
    let sentence = text.sentence_at(at);
    let number = sentence.first().map_or(0, |word| word.sentence);
    let before = words.partition_point(|word| word.sentence < number);
    let after = &words[before + sentence.len()..];
    let own = [
        (Distance::Clause, clause),
        (Distance::Sentence, sentence),
        (Distance::Block, &words[before.saturating_sub(MOST_WORDS)..before]),
        (Distance::Paragraph, &after[..after.len().min(MOST_WORDS)]),
    ];
    let own = own.map(|(distance, words)| Stretch { distance, text, words });
    let others = place.around().into_iter();
    let others = others.map(|(distance, text)| {
        let words = text.words();
        Stretch { distance, text, words: &words[words.len().saturating_sub(MOST_WORDS)..] }
    });
    let mut all: Vec<Stretch> = own.into_iter().chain(others).collect();
    all.sort_by_key(|stretch| stretch.distance);
    all
}

/// The specs that a place may be about.
pub struct Scope {
    pub specs: Vec<usize>,
    /// Whether something says so, or the site has no other.
    pub is_certain: bool,
    /// Whether its sentence or a heading names a machine without a spec, or a program that sounds like one.
    pub has_other_machine: bool,
}

impl Scope {
    pub fn of(place: &Place<'_>, stretches: &[Stretch<'_>]) -> Self {
        let (mut earlier, mut has_other_machine) = (Vec::new(), false);
        for stretch in stretches {
            let named = stretch.clusters();
            let is_own = stretch.distance <= Distance::Row && stretch.text.form != Form::Code;
            match stretch.distance {
                _ if is_own && !named.is_empty() => return Self::named(&named),
                Distance::Sentence if stretch.names_other_machine() => has_other_machine = true,
                Distance::Title(_) if !named.is_empty() => break,
                Distance::Title(_) => {
                    has_other_machine |= earlier.is_empty()
                        && (stretch.names_other_machine()
                            || place.heads_other_machine(stretch.text));
                }
                _ if earlier.is_empty() => earlier = named,
                _ => {}
            }
        }
        earlier.extend(place.clusters());
        if earlier.is_empty() {
            let count = place.text.reader.holders.specs.len();
            return Self { specs: (0..count).collect(), is_certain: count == 1, has_other_machine };
        }
        Self { has_other_machine, ..Self::named(&earlier) }
    }

    fn named(clusters: &[ClusterRef]) -> Self {
        let index =
            |it: &ClusterRef| if let ClusterRef::Spec(index) = *it { Some(index) } else { None };
        let mut specs: Vec<usize> = clusters.iter().filter_map(index).collect();
        specs.sort_unstable();
        specs.dedup();
        Self { specs, is_certain: true, has_other_machine: false }
    }
}

impl Stretch<'_> {
    fn clusters(&self) -> Vec<ClusterRef> {
        let named = self.words.iter().filter_map(|word| match &word.kind {
            TokenKind::Cluster(clusters) => Some(clusters),
            _ => None,
        });
        named.flatten().copied().collect()
    }

    fn names_other_machine(&self) -> bool {
        self.words.iter().any(|word| {
            word.noun() == Some(Noun::OtherMachine)
                || (self.text.reader.is_other_machine)(&self.text.as_str()[word.range.clone()])
        })
    }

    /// Whether it speaks of a cluster as a whole.
    pub fn names_whole_cluster(&self) -> bool {
        let is_whole = |it: &Word| {
            it.noun() == Some(Noun::Cluster) || matches!(it.kind, TokenKind::Cluster(_))
        };
        self.words.iter().any(is_whole)
    }
}
