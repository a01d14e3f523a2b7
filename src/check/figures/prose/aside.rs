//! Tells a sentence that is about something beside the cluster's own figures.
//!
//! A heading lends its subject to the sentences below it. One that brings a subject of its own, such
//! as "guest accounts" or "the flash tier", must not borrow that.

use super::context::Spot;
use super::phrase::{Part, Phrase};
use super::sheet;
use super::token::{Token, TokenKind};
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun};

/// Whether the sentence explains an option, a picture or some output, or gives a share or a difference.
pub fn is_explanation(spot: &Spot<'_>) -> bool {
    let Spot { sentence, at, phrase, .. } = *spot;
    let follows_option =
        matches!(sentence.parts[0], Part::Opaque) && sentence.open_at(at).is_none();
    let is_of_share = sentence.parts[..at].iter().any(|it| it.cue() == Some(Cue::Share));
    // "512 GB more memory than the others"
    let is_difference =
        phrase.is_described_as(Descriptor::More) && sentence.cue(at + 1) == Some(Cue::Contrast);
    follows_option || is_of_share || is_difference || sentence.says(Cue::Shown)
}

/// Whether the words before the figure point away from the subject of the section, as "the other
/// partitions" and "the usual limit" do.
pub fn points_elsewhere(spot: &Spot<'_>) -> bool {
    let mut before = spot.sentence.parts[..=spot.at].iter().filter_map(Part::phrase);
    before.any(|it| {
        it.is_described_as(Descriptor::Other)
            || (it.is(Noun::Time) && it.is_described_as(Descriptor::Standard))
    })
}

/// Whether the sentence is about only some jobs or users, or about a service that it names.
pub fn is_for_some_jobs(spot: &Spot<'_>) -> bool {
    let is_narrowed = |phrase: &Phrase<'_>| {
        matches!(phrase.head, Some(Noun::Job | Noun::User | Noun::Account))
            && (phrase.is_described_as(Descriptor::Transfer)
                || phrase.words.iter().any(|it| {
                    it.term().is_none() && !spot.names.is_entry(it.text) && !is_cluster(it)
                }))
    };
    // "Globus allows …"
    let starts_with_name = matches!(
        &spot.sentence.parts[..],
        [Part::Phrase(first), Part::Cue(Cue::Permits | Cue::Has | Cue::Limit), ..] if is_unknown_thing(first, spot)
    );
    let mut phrases = spot.sentence.phrases().filter(|(at, _)| *at <= spot.at);
    starts_with_name || phrases.any(|(_, it)| is_narrowed(it))
}

fn is_cluster(word: &Token<'_>) -> bool {
    matches!(word.kind, TokenKind::Cluster(_))
}

fn is_unknown_thing(phrase: &Phrase<'_>, spot: &Spot<'_>) -> bool {
    let is_unknown =
        |word: &Token<'_>| word.kind == TokenKind::Word && !spot.names.is_entry(word.text);
    phrase.head.is_none() && phrase.figures.is_empty() && phrase.words.iter().any(is_unknown)
}

/// Whether the subject of the sentence is something in a file system, such as a server or a kind of
/// file, and neither the file system, its files nor its users.
pub fn is_for_part_of_storage(spot: &Spot<'_>) -> bool {
    use Noun::{Account, Capacity, Cluster, File, FileSystem, Quota, Space, User};
    let Spot { sentence, at, .. } = *spot;
    let is_verb = |part: &Part<'_>| {
        matches!(part.cue(), Some(Cue::Has | Cue::Is | Cue::Permits | Cue::Purge | Cue::Gets))
    };
    let Some(verb) = sentence.parts[..at].iter().position(is_verb) else { return false };
    let starts_clause = |part: &Part<'_>| part.is_mark(',') || part.is_mark(':');
    let start = sentence.parts[..verb].iter().rposition(starts_clause).map_or(0, |index| index + 1);
    let Some(subject) = sentence.parts[start..verb].iter().find_map(Part::phrase) else {
        return false;
    };
    match subject.head {
        Some(User | Account) => subject.words.iter().any(|word| sheet::is_unknown(word, spot)),
        // "A directory" is any folder.
        Some(FileSystem) => subject.determiner == Some(Cue::A) && subject.words.is_empty(),
        Some(File | Space | Quota | Capacity | Cluster) => false,
        // "A daily process removes the files."
        _ if sentence.cue(verb) == Some(Cue::Purge) && sentence.mentions(File) => false,
        Some(_) => true,
        None => is_unknown_thing(subject, spot),
    }
}

/// Whether a sentence tells readers how to delete files themselves.
pub fn is_advice_to_delete(spot: &Spot<'_>) -> bool {
    let parts = &spot.sentence.parts;
    let is_label = parts[..spot.at].iter().any(|part| part.is_mark(':'));
    let is_active = |pair: &[Part<'_>]| {
        matches!(pair, [Part::Cue(Cue::In | Cue::These), Part::Cue(Cue::Purge)])
    };
    let is_on_leaving = spot.sentence.cue(0) == Some(Cue::Supposes)
        && spot.sentence.phrase(1).is_some_and(|it| it.is(Noun::User));
    spot.context.is_comment
        || is_on_leaving
        || (spot.sentence.cue(0) == Some(Cue::Purge) && !is_label && spot.at > 2)
        || parts[..spot.at.min(2)].windows(2).any(is_active)
}
