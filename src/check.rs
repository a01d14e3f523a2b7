//! Cross-validation. Each check takes values and returns findings.
//!
//! [`page`] runs the checks that need only one page's inventory. Links, options that may be a
//! plugin's and Mermaid's script are judged later, when every page has been read.

pub mod baseline;
pub mod clusters;
pub mod examples;
pub mod figures;
pub mod levels;
pub mod links;
pub mod mermaid;
pub mod page_template;
pub mod script;
pub mod script_text;
pub mod site_names;
pub mod suppressions;

use base::diagnostic::{Findings, Rule};
use base::source::Span;
use clusters::Clusters;

use crate::markdown::CheckerComment;
use crate::site::Link;
use crate::site::inventory::Inventory;

/// The rules of these checks that the reference lists under "Pages". Those about jobs, figures and
/// settings are in the `RULES` of their own modules.
pub static RULES: &[&Rule] = &[
    &links::BROKEN_LINK,
    &links::BROKEN_FRAGMENT,
    &links::MISSING_IMAGE,
    &suppressions::UNMET_EXPECTATION,
    &mermaid::MISSING_SCRIPT,
    &base::diagnostic::SKIPPED,
];

/// The findings of one page, and all of it that the site-wide checks need.
pub struct PageReport {
    pub findings: Findings,
    pub suspect_options: Vec<examples::SuspectOption>,
    pub links: Vec<Link>,
    pub checker_comments: Vec<CheckerComment>,
    pub first_diagram: Option<Span>,
}

pub fn page(page: Inventory<'_>, clusters: &Clusters) -> PageReport {
    let (mut findings, suspect_options) = examples::check(&page, clusters);
    findings.diagnostics.extend(clusters.check_ids(&page));
    findings.merge(figures::check(&page, clusters));
    let first_diagram = mermaid::first_diagram(&page);
    let (links, checker_comments) = (page.links, page.checker_comments.to_vec());
    PageReport { findings, suspect_options, links, checker_comments, first_diagram }
}
