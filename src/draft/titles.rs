//! What the headings, tabs and path around a block say of it.

use crate::check::figures::vocabulary::{Cue, Noun, Term, terms_in};
use crate::site::inventory::{Inventory, Surroundings};

/// The headings and tabs above a block, nearest first, and then the page's name and its folders.
pub fn above(page: &Inventory<'_>, surroundings: &Surroundings<'_>) -> Vec<String> {
    let labels = surroundings.labels().filter_map(|label| Some(label.title?.plain()));
    let stem = base::url::page_stem(page.path).unwrap_or(page.path);
    labels.chain(stem.rsplit('/').map(str::to_owned)).collect()
}

/// The first of some nouns that a text mentions.
pub fn noun_in(text: &str, nouns: &[Noun]) -> Option<Noun> {
    terms_in(text).into_iter().find_map(|term| match term {
        Term::Noun { noun, .. } => nouns.contains(&noun).then_some(noun),
        _ => None,
    })
}

/// Whether the nearest heading is one such as "Decommissioned" or "Planned extension".
pub fn tell_of_other_time(surroundings: &Surroundings<'_>) -> bool {
    let nearest = surroundings.labels().find_map(|label| Some(label.title?.plain()));
    nearest.is_some_and(|title| terms_in(&title).contains(&Term::Cue(Cue::Past)))
}

/// Whether the paragraph before a block says something like "the old system had".
pub fn follows_former_cluster(page: &Inventory<'_>, surroundings: &Surroundings<'_>) -> bool {
    let terms = surroundings.previous.map(|index| terms_in(&page.prose[index].text.plain()));
    terms.unwrap_or_default().windows(3).any(|terms| {
        matches!(
            terms,
            [Term::Cue(Cue::Past), Term::Noun { noun: Noun::Cluster, .. }, Term::Cue(Cue::Past)]
        )
    })
}

/// Whether they mark a record of its day, or something like a cloud or a test system.
pub fn lead_elsewhere(titles: &[String]) -> bool {
    titles.iter().flat_map(|title| terms_in(title)).any(|term| {
        matches!(term, Term::Cue(Cue::Dated) | Term::Noun { noun: Noun::OtherMachine, .. })
    })
}
