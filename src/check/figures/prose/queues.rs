//! Finds the partitions and QoS that a sentence names.

use spec::EntryKind;

use super::names::KnownNames;
use super::phrase::{Part, Phrase};
use super::sentence::Sentence;
use super::token::{Token, TokenKind};
use crate::check::figures::referent::QueueName;
use crate::check::figures::vocabulary::{self, Cue, Descriptor, Noun, Term};

fn kind_of(phrase: &Phrase<'_>) -> Option<EntryKind> {
    if phrase.mentions(Noun::Qos) {
        Some(EntryKind::Qos)
    } else {
        phrase.mentions(Noun::Partition).then_some(EntryKind::Partition)
    }
}

fn is_label(sentence: &Sentence<'_>, at: usize) -> bool {
    at == 0 && sentence.parts.get(1).is_some_and(|part| part.is_mark(':'))
}

/// Each name, with the index of its phrase.
pub fn in_sentence(sentence: &Sentence<'_>, names: &KnownNames<'_>) -> Vec<(usize, QueueName)> {
    let mut found = Vec::new();
    // In "the short and long queues", the noun at the end is for each name before it.
    let mut shared_kind = None;
    for (at, part) in sentence.parts.iter().enumerate().rev() {
        let Part::Phrase(phrase) = part else {
            shared_kind =
                shared_kind.filter(|_| matches!(part, Part::Cue(Cue::And) | Part::Mark(',' | '/')));
            continue;
        };
        // "gpu: 5 days" names a partition, where "GPU: 4 cards" names a part of a node.
        let noun = phrase.head_text;
        if is_label(sentence, at)
            && phrase.words.is_empty()
            && noun.starts_with(char::is_lowercase)
            && names.is_queue(noun)
        {
            found.push((at, QueueName { name: noun.to_owned(), kind: None }));
        }
        let own_kind = kind_of(phrase);
        let kind =
            own_kind.or(shared_kind.filter(|_| phrase.head.is_none() && phrase.words.len() == 1));
        shared_kind = kind.filter(|_| phrase.is_plural || own_kind.is_none());
        let is_known = |word: &&Token<'_>| {
            let is_marked = kind.is_some()
                || (is_label(sentence, at) && phrase.words.len() == 1)
                || word.is_code()
                || !vocabulary::is_everyday(&word.text.to_lowercase());
            let is_cluster = matches!(word.kind, TokenKind::Cluster(_)) && own_kind.is_none();
            is_marked && !is_cluster && names.is_queue(word.text)
        };
        let mut words: Vec<&Token> = phrase.words.iter().filter(is_known).collect();
        if words.is_empty() && own_kind.is_some() {
            words.extend(phrase.words.iter().rfind(|word| may_be_name(word)));
        }
        found.extend(
            words
                .into_iter()
                .rev()
                .map(|word| (at, QueueName { name: word.text.to_owned(), kind })),
        );
    }
    // Beside a name that is known, a word such as "floating" is no name.
    if found.iter().any(|(_, queue)| names.is_queue(&queue.name)) {
        let is_code =
            |at: usize| sentence.phrase(at).is_some_and(|it| it.words.iter().any(Token::is_code));
        found.retain(|(at, queue)| names.is_queue(&queue.name) || is_code(*at));
    }
    found.reverse();
    found
}

/// Whether a word before "partition" may name one that no spec has.
fn may_be_name(word: &Token<'_>) -> bool {
    use Descriptor::{HighMemory, Standard};
    word.kind == TokenKind::Word
        || matches!(word.noun(), Some(Noun::Gpu | Noun::Cpu))
        || matches!(word.term(), Some(Term::Descriptor(Standard | HighMemory)))
}

/// The names in a heading, where an everyday word counts if it stands alone.
pub fn in_title(title: &Sentence<'_>, names: &KnownNames<'_>) -> Vec<QueueName> {
    match &title.parts[..] {
        [Part::Phrase(Phrase { head: None, words, .. })]
            if words.len() == 1 && names.is_queue(words[0].text) =>
        {
            vec![QueueName { name: words[0].text.to_owned(), kind: None }]
        }
        _ => in_sentence(title, names)
            .into_iter()
            .map(|(_, name)| name)
            .filter(|it| names.is_queue(&it.name))
            .collect(),
    }
}
