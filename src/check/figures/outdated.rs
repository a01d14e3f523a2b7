//! Finds the places that still give what a spec said at an earlier revision.
//!
//! [`changes`] compares the [`facts`] and [`names`] of each spec with those that it had. [`places`]
//! lists every text of a page with what stands around it. The old value is known, so no sentence has
//! to be understood: [`figure_search`] takes each amount that equals one, and asks whether the words
//! around it point to that fact or to another. [`name_search`] does the same for names.

mod amounts;
mod changes;
mod counted;
mod evidence;
mod facts;
mod figure_search;
mod fix;
mod holders;
mod mentions;
mod name_search;
mod names;
mod places;
mod scope;
mod text;
mod verb;
mod wording;

use base::diagnostic::{Diagnostic, Edit, Fix, Property, Rule, Safety};
pub use changes::Changes;
pub use fix::rename_in_jobs;
use rustc_hash::{FxHashMap, FxHashSet};

use super::prose::{KnownNames, PageSentences, PageTexts};
use super::{statements, tables};
use crate::check::clusters::Clusters;
use crate::site::Site;
use crate::site::inventory::Inventory;

pub static OUTDATED_FIGURE: Rule = Rule {
    summary: "A page still gives a figure or a name that the spec had at an earlier revision.",
    explanation: "Only `check --since REV` reports it. If `max_time` was 48 hours at `REV` and is 72 \
                  hours now, it finds `2 days`, `48h` and `--time=2-00:00:00` wherever the words \
                  around them point to that limit. Give the new figure, or print it with a \
                  `{{ cluster.… }}` value. If the place is about something else, put \
                  `<!-- clusterdoc: ignore -->` before it, or record it with \
                  `check --since REV --write-baseline`.",
    properties: &[Property::NeedsRevision],
    ..Rule::warning("outdated-figure")
};

/// The findings of the page at `index`.
pub fn check(
    site: &Site,
    index: usize,
    clusters: &Clusters,
    changes: &Changes<'_>,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if changes.is_empty() || site.pages[index].generated {
        return found;
    }
    let page = Inventory::of(site, index);
    let names = KnownNames {
        clusters: clusters.names(),
        entries: clusters.entry_names(),
        specs: clusters.specs(),
    };
    let texts = PageTexts::new(&page);
    let sentences = PageSentences::new(&texts, names);
    let reader = text::Reader {
        names,
        holders: &changes.holders,
        is_other_machine: &|word| sentences.other_machines().has(word),
        is_dated: &|around| sentences.is_dated(&sentences.context(around)),
    };
    places::visit(site, index, &page, &reader, &mut |place| {
        found.extend(figure_search::in_place(place, changes));
        found.extend(name_search::in_place(place, changes));
    });
    // A cell that spans several rows or columns is read in each.
    let mut seen = FxHashSet::default();
    found.retain(|it| seen.insert((it.span.path().to_owned(), it.span.range())));
    found
}

/// Leaves one finding at each place that is both outdated and at odds with today's spec.
///
/// The other finding stays if it is graver or if either is accepted, so `--since` never lets a site
/// pass that would fail without it. Otherwise ours, which says more, takes its place. Whichever
/// stays has the fix.
pub fn settle(found: &mut Vec<Diagnostic>) {
    keep_one(found, |ours, other| {
        ours.allowed.is_none() && other.allowed.is_none() && ours.severity >= other.severity
    });
}

/// Drops our findings at places that have another. A baseline has to record that other one, which
/// also occurs without `--since`.
pub fn give_way(found: &mut Vec<Diagnostic>) {
    keep_one(found, |ours, other| ours.severity > other.severity);
}

fn keep_one(found: &mut Vec<Diagnostic>, ours_stays: impl Fn(&Diagnostic, &Diagnostic) -> bool) {
    let mut others: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, other) in found.iter().enumerate().filter(|(_, it)| contradicts_spec(it.rule)) {
        others.entry(other.span.path()).or_default().push(index);
    }
    let (mut dropped, mut fixes) = (FxHashSet::default(), FxHashMap::default());
    for (index, ours) in found.iter().enumerate().filter(|(_, it)| it.is(&OUTDATED_FIGURE)) {
        let own = ours.span.range();
        let in_file = others.get(ours.span.path()).into_iter().flatten().copied();
        let here = in_file.filter(|&other| {
            let other = found[other].span.range();
            other.start < own.end && own.start < other.end
        });
        if here.clone().all(|other| ours_stays(ours, &found[other])) {
            let of_figures = here.clone().map(|other| &found[other]).filter(|it| is_mismatch(it));
            let fix = ours.fix.iter().chain(of_figures.flat_map(|it| &it.fix)).next();
            fixes.insert(index, fix.map(|fix| Fix::clone(fix)));
            dropped.extend(here);
        } else {
            dropped.insert(index);
            if let Some(heir) = here.clone().find(|&it| takes_fix(ours, &found[it])) {
                let earlier = fixes.remove(&heir).flatten();
                fixes.insert(heir, joined(earlier, ours.fix.as_deref().cloned()));
            }
        }
    }
    spare_tables(found, fixes.values().flatten());
    for (index, fix) in fixes {
        found[index].fix = fix.map(Box::new);
    }
    let mut is_dropped = (0..).map(|index| dropped.contains(&index));
    found.retain(|_| is_dropped.next() == Some(false));
}

/// Whether a finding that stays is to have our fix.
fn takes_fix(ours: &Diagnostic, other: &Diagnostic) -> bool {
    let is_safe = other.fix.as_ref().is_some_and(|fix| fix.safety == Safety::Safe);
    ours.allowed.is_none() && ours.fix.is_some() && !is_safe
}

/// A row with an old name only seems stale, and that of the new name only seems to be missing. So
/// the table is not written anew for them, as long as one of our fixes lies in it.
fn spare_tables<'a>(found: &mut [Diagnostic], ours: impl Iterator<Item = &'a Fix> + Clone) {
    for finding in found.iter_mut().filter(|it| tables::is_about_rows(it)) {
        let places = ours.clone().flat_map(|fix| &fix.edits).map(Edit::span);
        let covers = |edit: &Edit| places.clone().any(|place| edit.span().contains(place));
        finding.fix.take_if(|fix| fix.edits.iter().any(covers));
    }
}

/// One fix for a place, such as a list of partitions, that has several old names.
fn joined(one: Option<Fix>, other: Option<Fix>) -> Option<Fix> {
    match (one, other) {
        (Some(one), Some(other)) if one != other => {
            let message = format!("{} and {}", one.message, other.message);
            let new = other.edits.iter().filter(|edit| !one.edits.contains(edit));
            Fix::new(Safety::Unsafe, message, one.edits.iter().chain(new).cloned().map(Some))
        }
        (one, other) => one.or(other),
    }
}

fn is_mismatch(finding: &Diagnostic) -> bool {
    finding.is(&statements::FIGURE_MISMATCH) || finding.is(&tables::TABLE_MISMATCH)
}

fn contradicts_spec(rule: &Rule) -> bool {
    rule.has(Property::NeedsSpec)
        || rule.name == statements::FIGURE_MISMATCH.name
        || tables::RULES.iter().any(|own| own.name == rule.name)
}
