//! What can have a figure: the hardware that a phrase names, and the subject of a verb.

use super::names::KnownNames;
use super::phrase::{Part, Phrase};
use super::sentence::Sentence;
use super::token::{Token, TokenKind};
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun, Term};

/// A piece of hardware that can have cores, memory or nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Cluster,
    Partition,
    Node,
    Processor,
    Gpu,
    Core,
}

pub fn holder(phrase: &Phrase<'_>, names: &KnownNames<'_>) -> Option<Holder> {
    let has_name = |is: &dyn Fn(&str) -> bool| {
        phrase.words.iter().any(|it| it.term().is_none() && is(it.text))
    };
    let names_cluster = phrase.clusters().next().is_some();
    Some(match phrase.head {
        Some(Noun::Node) => Holder::Node,
        Some(Noun::Cluster | Noun::Hardware) => Holder::Cluster,
        Some(Noun::Partition) => Holder::Partition,
        // "Birch-GPU" is a part of a cluster.
        Some(Noun::Cpu | Noun::Gpu) if names_cluster && !phrase.is_plural => Holder::Cluster,
        Some(Noun::Socket | Noun::Processor) => Holder::Processor,
        Some(Noun::Cpu)
            if phrase.is_processor() || phrase.count().is_none_or(|count| count <= 4) =>
        {
            Holder::Processor
        }
        Some(Noun::Gpu) => Holder::Gpu,
        Some(Noun::Core) if phrase.figures.is_empty() => Holder::Core,
        None if phrase.words.iter().any(|word| matches!(word.kind, TokenKind::Hosts(_))) => {
            Holder::Node
        }
        None if names_cluster => Holder::Cluster,
        // "High memory:" heads a kind of node.
        None if phrase.figures.is_empty()
            && phrase.words.iter().all(is_class_of_node)
            && phrase.words.iter().any(Token::is_capitalised) =>
        {
            Holder::Node
        }
        None if has_name(&|name| names.is_node_type(name)) => Holder::Node,
        None if has_name(&|name| names.is_queue(name)) && phrase.words.len() == 1 => {
            Holder::Partition
        }
        _ => return None,
    })
}

fn is_class_of_node(word: &Token<'_>) -> bool {
    use Descriptor::{HighMemory, Login, Standard};
    matches!(word.term(), Some(Term::Descriptor(HighMemory | Login | Standard)))
}

pub fn is_no_hardware(phrase: &Phrase<'_>) -> bool {
    use Noun::{Account, FileSystem, Job, NumaDomain, OtherMachine, OtherThing, SpecialCase, User};
    matches!(
        phrase.head,
        Some(
            Job | OtherThing
                | SpecialCase
                | OtherMachine
                | NumaDomain
                | User
                | Account
                | FileSystem
        )
    )
}

pub enum Owner<'a> {
    Hardware(&'a Phrase<'a>),
    Other(&'a Phrase<'a>),
    /// A pronoun, or nothing at all.
    Unsaid,
}

/// The subject of the verb at `verb`. In "each node of the rack has", that is the node.
pub fn owner<'a>(sentence: &'a Sentence<'a>, verb: usize, names: &KnownNames<'_>) -> Owner<'a> {
    let (mut subject, mut is_apart): (Option<&Phrase>, _) = (None, false);
    let mut parts = sentence.before(verb).peekable();
    while let Some((_, part)) = parts.next() {
        match part {
            Part::Phrase(phrase) => {
                // A number alone is a part of what follows: "12 of the nodes".
                let is_path = phrase.words.iter().any(|word| word.text.starts_with('/'));
                if subject.is_none() || phrase.head.is_some() || is_path {
                    subject = Some(phrase);
                }
                let goes_on = |(_, it): &(usize, &Part<'_>)| {
                    matches!(it.cue(), Some(Cue::In | Cue::On | Cue::Of))
                };
                // "The caps available on the processors"
                let follows_noun = phrase.head.is_none()
                    && parts.peek().is_some_and(|(_, it)| it.phrase().is_some());
                if !follows_noun && parts.next_if(goes_on).is_none() {
                    break;
                }
            }
            // After "and" or a comma, the subject is that of the clause before.
            Part::Cue(Cue::And | Cue::Clause) | Part::Mark(',') if subject.is_none() => {
                is_apart = true;
                break;
            }
            Part::Cue(Cue::Negation | Cue::Does | Cue::Example) if subject.is_none() => {
                return sentence
                    .phrases()
                    .next()
                    .map_or(Owner::Unsaid, |(_, phrase)| Owner::Other(phrase));
            }
            Part::Cue(
                Cue::Is
                | Cue::Filler
                | Cue::Each
                | Cue::All
                | Cue::Of
                | Cue::In
                | Cue::On
                | Cue::Permits,
            ) if subject.is_none() => {}
            Part::Cue(Cue::Pronoun | Cue::These) if subject.is_none() => {
                is_apart = true;
                break;
            }
            _ => break,
        }
    }
    let earlier = || sentence.phrases().filter(|(at, _)| *at < verb).map(|(_, phrase)| phrase);
    let of_clause_before = || {
        let mut named = earlier().filter(|it| holder(it, names).is_some() || is_no_hardware(it));
        let first = named.next();
        // "It has 24 nodes, and each of them has 4 GPUs."
        let is_each = sentence.before(verb).take(4).any(|(_, it)| it.cue() == Some(Cue::Each));
        if is_each { named.next_back().or(first) } else { first }
    };
    match subject.or_else(|| of_clause_before().filter(|_| is_apart)) {
        Some(phrase) if holder(phrase, names).is_some() => Owner::Hardware(phrase),
        Some(phrase) => Owner::Other(phrase),
        None => Owner::Unsaid,
    }
}
