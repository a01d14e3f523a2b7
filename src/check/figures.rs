//! Checks the figures that a page states, wherever they stand.
//!
//! [`prose`] reads claims in running text and [`tables`] in tables, both without asking whether they
//! are true. [`judge`] compares them with a spec. Whatever looks like a fact of a cluster is counted
//! as checked or as skipped. Where a spec has one right figure, `restate` writes it as a fix.

pub mod claim;
mod company;
mod correction;
mod counterpart;
pub mod judge;
pub mod listings;
pub mod lookup;
pub mod models;
pub mod outdated;
pub mod prose;
pub mod referent;
mod restate;
mod statements;
mod subject;
pub mod tables;
pub mod value;
pub mod vocabulary;

use base::diagnostic::{Findings, Rule};
use prose::{KnownNames, PageSentences, PageTexts};
use tables::transcript::Transcript;

use super::clusters::Clusters;
use crate::site::inventory::{Inventory, TypedTable};

pub static RULES: &[&Rule] = &[&statements::FIGURE_MISMATCH, &outdated::OUTDATED_FIGURE];

pub fn check(page: &Inventory<'_>, clusters: &Clusters) -> Findings {
    let texts = PageTexts::new(page);
    let sentences = PageSentences::new(&texts, known_names(clusters));
    let mut findings = Findings::default();
    for table in &page.tables {
        findings.merge(tables::check(table, page, &sentences, clusters));
    }
    for block in &page.code {
        findings.merge(listings::check(block, page, &sentences, clusters));
    }
    findings.merge(statements::check(&prose::in_page(page, &sentences), clusters));
    findings
}

/// Those of a page's tables that are `wanted`, and whose every row is understood.
pub fn transcripts<'a>(
    page: &'a Inventory<'a>,
    clusters: &Clusters,
    wanted: impl Fn(&TypedTable<'_>) -> bool,
) -> Vec<(&'a TypedTable<'a>, Transcript)> {
    let texts = PageTexts::new(page);
    let sentences = PageSentences::new(&texts, known_names(clusters));
    let read = |table| Some((table, tables::transcript(table, page, &sentences, clusters)?));
    page.tables.iter().filter(|table| wanted(table)).filter_map(read).collect()
}

fn known_names(clusters: &Clusters) -> KnownNames<'_> {
    KnownNames {
        clusters: clusters.names(),
        entries: clusters.entry_names(),
        specs: clusters.specs(),
    }
}
