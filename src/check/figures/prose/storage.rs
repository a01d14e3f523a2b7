//! Reads a figure as a file system's capacity, quota or age of purging.

use spec::Scope;

use super::context::{Doubt, Meaning, Reading, Spot};
use super::frame::{self, Frame};
use super::holder::{Holder, holder};
use super::names::KnownNames;
use super::phrase::{Part, Phrase};
use super::quantity::Counted;
use super::scope::Per;
use super::sentence::Sentence;
use super::sheet::{self, Line};
use super::token::{Token, TokenKind};
use super::{aside, bound, limits};
use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::referent::Referent;
use crate::check::figures::vocabulary::{self, Cue, Descriptor, Noun};

/// `None` if the figure is not about a file system.
pub fn read(spot: &Spot<'_>, counted: &Counted) -> Option<Reading> {
    let Spot { sentence, context, .. } = *spot;
    let own_names = names_in(sentence, spot.at, spot.names);
    let is_row = matches!(context.row, Some(Referent::Storage(_)));
    // A file system may be made of SSDs, but a node's own are no file system.
    let is_shared_area = !sentence.mentions(Noun::Node)
        && own_names
            .iter()
            .any(|name| name.starts_with('/') && spot.names.points_at_file_system(name));
    let quantity = match counted.quantity {
        Quantity::Disk if is_shared_area => Quantity::Size,
        Quantity::Size if own_names.is_empty() && is_on_nodes(spot, counted) => return None,
        Quantity::Memory
            if counted.is_guess
                && (is_row || !own_names.is_empty())
                && !is_on_nodes(spot, counted) =>
        {
            Quantity::Size
        }
        quantity @ (Quantity::Size | Quantity::Quota | Quantity::Files | Quantity::Purge) => {
            quantity
        }
        _ => return None,
    };
    let bound = bound::stated(spot).map(|words| words.bound);
    let is_quota = quantity == Quantity::Quota
        || sentence.phrases().any(|(at, it)| at <= spot.at + 2 && it.mentions(Noun::Quota))
        || sentence
            .clause_after(spot.at)
            .take_while(|(_, it)| it.cue() != Some(Cue::Filler))
            .any(|(_, it)| it.phrase().is_some_and(|it| it.is(Noun::Quota)))
        || context
            .lead_ins
            .first()
            .is_some_and(|it| it.mentions(Noun::Quota) && sheet::line(spot) == Line::Plain);
    let is_least = bound == Some(Bound::Min) && quantity != Quantity::Purge;
    if is_least || !is_stated(spot, quantity, is_quota || bound.is_some()) {
        return Some(Reading::NoClaim);
    }
    if (sentence.mentions(Noun::Disk) && !is_shared_area)
        || sentence.mentions_up_to(spot.at, Noun::SpecialCase)
        || counted.per == Some(Per::Other)
        || is_hard_limit(spot)
        || (own_names.is_empty() && aside::is_for_part_of_storage(spot))
        || matches!(counted.scope(), Some(Scope::Node | Scope::Job))
    {
        return Some(Reading::Unclear(Doubt::OtherScope));
    }
    let Some(subject) = subject(spot, own_names) else {
        let looks_like_one =
            is_quota || (quantity == Quantity::Purge && sentence.mentions(Noun::File));
        return Some(if looks_like_one {
            Reading::Unclear(Doubt::NoFileSystem)
        } else {
            Reading::NoClaim
        });
    };
    let is_capacity = sentence.mentions(Noun::Capacity) && !is_quota && bound != Some(Bound::Limit);
    let is_share =
        is_quota || bound.is_some() || counted.scope().is_some_and(|it| it != Scope::Total);
    let measure = match quantity {
        Quantity::Size if is_share && !is_capacity => Measure::new(Quantity::Quota, None),
        Quantity::Size => Measure::new(Quantity::Size, None),
        _ => Measure::new(quantity, None),
    };
    let largest = measure.with_bound(Bound::Max);
    Some(Reading::Claim(match bound {
        _ if limits::tells_of_extension(sentence) && bound != Some(Bound::Default) => {
            // It may be the usual quota or the largest, so the spec must have both.
            if quantity == Quantity::Purge || !is_before_extension(spot) {
                return Some(Reading::Unclear(Doubt::OtherScope));
            }
            Meaning { other_measures: vec![largest], ..Meaning::new(subject, measure) }
        }
        Some(Bound::Default) => Meaning::new(subject, measure),
        _ => Meaning { other_measures: vec![largest], ..Meaning::new(subject, measure) },
    }))
}

/// A spec has only the quota at which users are warned.
pub fn is_hard_limit(spot: &Spot<'_>) -> bool {
    let clause = spot.sentence.clause_before(spot.at).filter_map(|(_, part)| part.phrase());
    clause
        .take_while(|it| it.figures.is_empty())
        .chain([spot.phrase])
        .any(|it| it.is_described_as(Descriptor::Hard))
}

fn is_before_extension(spot: &Spot<'_>) -> bool {
    spot.sentence.parts[..spot.at].iter().all(|part| part.cue() != Some(Cue::Extension))
}

fn is_on_nodes(spot: &Spot<'_>, counted: &Counted) -> bool {
    let is_node = |phrase| matches!(holder(phrase, spot.names), Some(Holder::Node | Holder::Gpu));
    counted.scope() == Some(Scope::Node)
        || matches!(frame::of_figure(spot, counted), Frame::Stated(Some(owner)) if is_node(owner))
}

/// Whether the sentence states the figure, unlike "if you have 2 TB in scratch, …".
fn is_stated(spot: &Spot<'_>, quantity: Quantity, is_limit: bool) -> bool {
    let Spot { sentence, at, .. } = *spot;
    let mut cues = sentence.before(at).filter_map(|(_, part)| part.cue());
    if cues.clone().any(|cue| cue == Cue::Example)
        && !sentence.says(Cue::Default)
        && quantity != Quantity::Purge
    {
        return false;
    }
    if quantity == Quantity::Purge {
        return is_age_of_purge(spot) && !aside::is_advice_to_delete(spot);
    }
    // "Your 25 GB home directory"
    if spot.phrase.is(Noun::FileSystem) && spot.phrase.determiner == Some(Cue::The) {
        return true;
    }
    let verb = cues.find(|cue| {
        matches!(
            cue,
            Cue::Has | Cue::Is | Cue::Does | Cue::Uses | Cue::Gets | Cue::Permits | Cue::ThereIs
        )
    });
    match verb {
        Some(Cue::Does | Cue::Uses) => {
            is_limit
                && (sentence.says(Cue::Permits)
                    || sentence.says(Cue::Default)
                    || spot.phrase.is(Noun::Quota))
        }
        _ if quantity == Quantity::Files => is_limit,
        // A size that is not a limit has to be the file system's own.
        _ if sentence.mentions(Noun::Peak) || spot.phrase.is_described_as(Descriptor::Whole) => {
            false
        }
        _ => is_limit || sentence.mentions(Noun::Capacity) || is_size_of_area(spot, verb),
    }
}

/// Whether a time is the age at which files go, and not a notice or the time between two purges.
fn is_age_of_purge(spot: &Spot<'_>) -> bool {
    let Spot { sentence, at, context, .. } = *spot;
    let before = || {
        sentence
            .before(at)
            .filter(|(_, it)| !matches!(it.cue(), Some(Cue::Filler | Cue::About | Cue::The)))
    };
    let is_notice = matches!(sentence.cue(at + 1), Some(Cue::Before))
        || sentence
            .clause_before(at)
            .chain(sentence.clause_after(at).take(2))
            .any(|(_, it)| it.phrase().is_some_and(|it| it.mentions(Noun::Notice)))
        || spot.phrase.mentions(Noun::Notice);
    let is_interval = spot.phrase.determiner == Some(Cue::Each)
        || at > 0 && sentence.cue(at - 1) == Some(Cue::Each);
    let is_led_in = before().take(2).any(|(_, it)| {
        matches!(it.cue(), Some(Cue::After | Cue::Contrast | Cue::Above | Cue::In | Cue::On))
    });
    // Below a lead-in about purging, an item may tell of any step in it.
    let is_own = sentence.says(Cue::Purge)
        || (sentence.mentions(Noun::File)
            && sentence.cue(at + 1) != Some(Cue::Is)
            && !sentence.tells_of_use())
        || (at == 0 && !context.lead_ins.is_empty())
        || sheet::line(spot) == Line::Plain;
    // "Data is deleted 90 days after a project ends."
    let is_of_account =
        sentence.phrases().any(|(_, it)| it.is(Noun::Account) || it.is(Noun::User) && it.is_plural)
            && (sentence.cue(at + 1) == Some(Cue::After)
                || names_in(sentence, at, spot.names).is_empty());
    // "Files that are 50 days old go in 10 days."
    let is_one_of_steps = sentence
        .phrases()
        .filter(|(index, it)| it.is_time() && sentence.open_at(*index).is_none())
        .count()
        > 1
        && names_in(sentence, at, spot.names).is_empty();
    !is_notice
        && !is_one_of_steps
        && !is_of_account
        && !is_interval
        && is_own
        && (is_led_in || !(sentence.says(Cue::After) || sentence.is_supposed(at)))
}

fn is_size_of_area(spot: &Spot<'_>, verb: Option<Cue>) -> bool {
    let is_area = |phrase: &Phrase<'_>| {
        matches!(phrase.head, Some(Noun::FileSystem | Noun::Space))
            || !names_of(phrase, spot.names).is_empty()
    };
    let first = spot
        .sentence
        .phrases()
        .map(|(_, phrase)| phrase)
        .find(|it| it.head.is_some() || is_area(it));
    let is_given = matches!(verb, Some(Cue::Has | Cue::Gets));
    let is_owner = |phrase: &Phrase<'_>| {
        is_area(phrase)
            || (is_given && matches!(phrase.head, Some(Noun::User | Noun::Account | Noun::Cluster)))
    };
    spot.phrase.is(Noun::FileSystem) || spot.context.row.is_some() || first.is_some_and(is_owner)
}

fn subject(spot: &Spot<'_>, own_names: Vec<String>) -> Option<Referent> {
    let Spot { context, names, .. } = *spot;
    if let (Some(row @ Referent::Storage(_)), true) = (context.row, own_names.is_empty()) {
        return Some(row.clone());
    }
    let farther = context.near().chain(context.titles.iter().copied());
    let farther = farther.map(|it| names_in(it, it.parts.len(), names));
    // A name that no spec has counts only in the sentence itself.
    let known = farther.map(|mut found| {
        found.retain(|name| name.starts_with('/') || names.points_at_file_system(name));
        found
    });
    let is_own = !own_names.is_empty();
    let mut found = std::iter::once(own_names).chain(known).find(|names| !names.is_empty())?;
    // Of several that an earlier sentence compares, the section is about that of its heading.
    if let (false, 2.., Some(title)) = (is_own, found.len(), context.titles.first()) {
        found.splice(..0, names_in(title, title.parts.len(), names));
    }
    Some(Referent::Storage(found))
}

/// The names, paths and variables of file systems in a sentence, nearest to the part at `at` first.
pub fn names_in(sentence: &Sentence<'_>, at: usize, names: &KnownNames<'_>) -> Vec<String> {
    let mut phrases: Vec<_> = sentence.phrases().collect();
    // What stands before a figure, or directly after it, is more likely its subject.
    phrases.sort_by_key(
        |(index, _)| if *index > at + 2 { 2 * (index - at) + 4 } else { index.abs_diff(at) },
    );
    let is_label = |index: usize| {
        sentence.parts.len() == 1 || (index == 0 && matches!(sentence.parts[1], Part::Mark(':')))
    };
    let found = phrases.into_iter().flat_map(|(index, phrase)| match &phrase.words[..] {
        [only] if is_label(index) && names.is_file_system(only.text) => vec![only.text.to_owned()],
        _ => names_of(phrase, names),
    });
    found.collect()
}

fn names_of(phrase: &Phrase<'_>, names: &KnownNames<'_>) -> Vec<String> {
    let is_area =
        [Noun::FileSystem, Noun::Space, Noun::Quota].into_iter().any(|noun| phrase.is(noun));
    let is_known = |word: &&Token<'_>| match word.text {
        _ if matches!(word.kind, TokenKind::Cluster(_)) => false,
        text if text.starts_with(['/', '$']) || is_area => names.points_at_file_system(text),
        text => {
            names.is_file_system(text)
                && (word.is_code() || !vocabulary::is_everyday(&text.to_lowercase()))
        }
    };
    let mut found: Vec<&Token> = phrase.words.iter().filter(is_known).collect();
    if found.is_empty() {
        // A name that no spec has still keeps the figure from being taken for another's.
        let is_name = |word: &&Token<'_>| {
            word.text.starts_with('/')
                || (word.kind == TokenKind::Word && phrase.is(Noun::FileSystem))
        };
        found.extend(phrase.words.iter().rfind(is_name));
    }
    found.into_iter().map(|word| word.text.to_owned()).collect()
}
