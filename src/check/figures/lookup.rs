//! Finds the figure at one place of a page, and its counterpart in a spec.
//!
//! The checks keep no record of what is right. So when an editor asks about a place, the readers go
//! over the page again, and only that figure is looked up.

use super::claim::Claim;
use super::counterpart::{Counterpart, IsHere};
use super::judge::{self, Verdict};
use super::prose::{self, PageSentences, PageTexts, Passage, Statement};
use super::tables::grid::Grid;
use super::tables::{self, Medium, Setting};
use super::{known_names, listings, statements};
use crate::check::clusters::Clusters;
use crate::site::inventory::Inventory;

/// What the figure at a place of a page is compared with, if it is checked.
pub fn at(page: &Inventory<'_>, clusters: &Clusters, is_here: &IsHere<'_>) -> Option<Counterpart> {
    let texts = PageTexts::new(page);
    let sentences = PageSentences::new(&texts, known_names(clusters));
    let setting = |medium, around| Setting::new(medium, page, around, &sentences, clusters);
    let in_tables = page.tables.iter().find_map(|table| {
        table.rows.iter().flatten().find(|cell| is_here(cell.span()))?;
        let setting = setting(Medium::Table, &table.surroundings);
        tables::lookup::in_grid(&Grid::layouts(table), &setting, is_here)
            .or_else(|| tables::lookup::in_data_sheet(table, &setting, is_here))
    });
    let in_listings = || {
        let block = page.code.iter().find(|block| block.code.lines.iter().any(is_here))?;
        let setting = setting(Medium::Listing, &block.surroundings);
        let mut grids = listings::grids(block).into_iter();
        grids.find_map(|grid| tables::lookup::in_grid(&[grid], &setting, is_here))
    };
    let in_text = || in_passages(&prose::in_page(page, &sentences), clusters, is_here);
    in_tables.or_else(in_listings).or_else(in_text)
}

fn in_passages(
    passages: &[Passage<'_>],
    clusters: &Clusters,
    is_here: &IsHere<'_>,
) -> Option<Counterpart> {
    let mut all = passages.iter().flat_map(|it| it.statements.iter().map(move |own| (it, own)));
    let (passage, claim, machine) = all.find_map(|(passage, statement)| match statement {
        Statement::Claim(claim, machine) | Statement::Tentative(claim, machine, _) => {
            is_here(&claim.span).then_some((passage, claim, machine))
        }
        Statement::Unclear(..) => None,
    })?;
    let specs = statements::specs_for(claim, machine, passage.surroundings, clusters);
    // A claim that names no cluster is tried against all, as in the check.
    let specs = match specs {
        Err(statements::NO_CLUSTER) => clusters.specs().iter().collect(),
        specs => specs.ok()?,
    };
    // Nor does a word for its nodes count that no spec has.
    let all = Vec::from_iter(specs.iter().map(|spec| &spec.cluster));
    let is_known = all.iter().any(|cluster| claim.subject.candidates(cluster).is_some());
    let plainer = claim.subject.without_unknown_words(&all).filter(|_| !is_known);
    let plainer = plainer.map(|subject| Claim { subject, ..claim.clone() });
    let is_checked =
        || !statements::check(passages, clusters).tally.skips.iter().any(|it| is_here(&it.span));
    let claim = plainer.as_ref().filter(|_| is_checked()).unwrap_or(claim);
    let holding = specs.iter().find_map(|spec| Counterpart::of_holding(claim, spec));
    holding.or_else(|| {
        // Whether a claim that differs stands depends on its neighbours.
        statements::check(passages, clusters).diagnostics.iter().find(|it| is_here(&it.span))?;
        specs.iter().find_map(|spec| match judge::claim(claim, spec) {
            Verdict::Fails(difference, subject) => {
                Some(Counterpart::of_difference(&claim.span, &subject, &difference, spec))
            }
            _ => None,
        })
    })
}
