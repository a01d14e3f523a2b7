//! Judges a table that only lays out descriptions, with no headings to go by.
//!
//! Each row, or each paragraph of a cell, describes some nodes in words: "2 sockets, 256 GB per
//! node". It is taken to be about the node type that its figures fit.

use base::diagnostic::{Findings, Rule, Skipped};
use spec::{EntryKind, Scope, Spec};

use super::outcome::{CellOutcome, Score};
use super::reason::Reason;
use super::setting::Setting;
use crate::check::figures::claim::{Claim, Quantity};
use crate::check::figures::judge::{self, Verdict};
use crate::check::figures::prose::{Machine, Statement};
use crate::check::figures::referent::Referent;
use crate::check::figures::statements;
use crate::check::figures::subject::Subject;
use crate::site::inventory::{PlacedText, TypedTable};

const MOST_COLUMNS: usize = 3;
const MOST_ROWS: usize = 40;
/// With more node types than this, some type fits anything.
const MOST_TYPES: usize = 100;

/// The claims of one row or paragraph.
type Description = Vec<Claim>;

struct JudgedClaim<'c> {
    claim: &'c Claim,
    outcome: CellOutcome,
    subject: String,
    /// Whether the rest of its description, or else of the table, shows what it is about.
    is_borne_out: bool,
    /// The few other figures of its description agree, and that has a count of nodes.
    is_likely: bool,
}

pub fn check(table: &TypedTable<'_>, setting: &Setting<'_>, rule: &'static Rule) -> Findings {
    let mut findings = Findings::default();
    let Ok(specs) = &setting.specs else { return findings };
    let descriptions = descriptions(table, setting);
    let specs = specs.iter().filter(|spec| spec.cluster.nodes.len() <= MOST_TYPES);
    let readings = specs.map(|spec| (*spec, judge_all(&descriptions, spec)));
    let best = readings.min_by_key(|(_, all)| -score(all.iter().map(|it| &it.outcome)).lead());
    let Some((spec, all)) = best else { return findings };
    let has_company = score(all.iter().map(|it| &it.outcome)).has(2, 1);
    for JudgedClaim { claim, outcome, subject, is_borne_out, .. } in all {
        let reason = match outcome {
            _ if !is_borne_out && !has_company => continue,
            _ if !is_borne_out => Reason::NOT_BORNE_OUT,
            CellOutcome::Agrees | CellOutcome::Differs(_) => {
                findings.tally.cells.checked += 1;
                if let CellOutcome::Differs(difference) = outcome {
                    findings.push(statements::mismatch(
                        rule, "table", claim, &subject, difference, spec,
                    ));
                }
                continue;
            }
            _ => {
                let asked = judge::questions(EntryKind::NodeType, &claim.measure);
                Reason::not_in_spec(&asked.first().map_or("figure".into(), |it| it.noun()), subject)
            }
        };
        findings.skip(Skipped::Cell, claim.span.clone(), reason.why, reason.remedy);
    }
    findings
}

/// Whether a table is small, and has a cell with a number and a word for hardware.
pub fn may_be(table: &TypedTable<'_>) -> bool {
    let is_small =
        table.rows.len() <= MOST_ROWS && table.rows.iter().all(|it| it.len() <= MOST_COLUMNS);
    let tells_of_nodes = |text: &str| {
        text.contains(char::is_numeric)
            && ["node", "core", "socket"].iter().any(|it| text.contains(it))
    };
    is_small && table.rows.iter().flatten().any(|cell| tells_of_nodes(cell.span().text()))
}

pub fn descriptions(table: &TypedTable<'_>, setting: &Setting<'_>) -> Vec<Description> {
    let any_nodes = Referent::Nodes { traits: Vec::new(), is_inferred: false };
    let mut all = Vec::new();
    for row in &table.rows {
        let first = all.len();
        for text in row.iter().map(|cell| cell.statement()) {
            let starts = paragraph_starts(&text);
            for statement in (setting.read_words)(&text, &PlacedText::default(), &any_nodes) {
                let (Statement::Claim(claim, Machine::OfSection(_))
                | Statement::Tentative(claim, Machine::OfSection(_), _)) = statement
                else {
                    continue;
                };
                let at = first + starts.partition_point(|start| *start <= claim.span.range().start);
                if matches!(claim.subject, Referent::Nodes { .. }) && claim.nodes == 1 {
                    all.resize_with(all.len().max(at + 1), Vec::new);
                    all[at].push(claim);
                }
            }
        }
    }
    all
}

/// Where in the file each paragraph of a cell starts, after the first.
fn paragraph_starts(text: &PlacedText) -> Vec<usize> {
    let (all, mut starts, mut follows_gap) = (text.as_str(), Vec::new(), false);
    for line in all.trim_start().split('\n').map(str::trim) {
        if follows_gap && !line.is_empty() {
            let start = base::text::offset_in(all, line);
            starts.push(text.span(start..start + line.len()).range().start);
        }
        follows_gap = line.is_empty();
    }
    starts
}

fn score<'o>(outcomes: impl Iterator<Item = &'o CellOutcome>) -> Score {
    outcomes.map(Score::of).sum()
}

/// The outcome of a claim under the meaning of its words that fits these nodes best.
fn outcome(claim: &Claim, nodes: &Subject<'_>) -> CellOutcome {
    let of = |measure| CellOutcome::from(Some(judge::outcome(nodes, measure, &claim.value)));
    let own = of(&claim.measure);
    let is_other = || claim.other_measures.iter().any(|it| of(it) == CellOutcome::Agrees);
    if matches!(own, CellOutcome::Differs(_)) && is_other() { CellOutcome::Agrees } else { own }
}

fn judge_all<'c>(descriptions: &'c [Description], spec: &Spec) -> Vec<JudgedClaim<'c>> {
    let mut all =
        Vec::from_iter(descriptions.iter().flat_map(|claims| judge_description(claims, spec)));
    let of_table = score(all.iter().map(|it| &it.outcome));
    for judged in all.iter_mut().filter(|it| it.is_likely) {
        judged.is_borne_out |= (of_table - Score::of(&judged.outcome)).has(5, 5);
    }
    for judged in all.iter_mut().filter(|it| !it.is_borne_out) {
        // A total, or a figure of the GPUs, needs no node type. A total of memory may have theirs in it.
        let measure = judged.claim.measure;
        let is_general = (measure.scope == Some(Scope::Total)
            && measure.quantity != Quantity::Memory)
            || measure.quantity == Quantity::GpuMemory;
        if !is_general || !(of_table - Score::of(&judged.outcome)).has(4, 4) {
            continue;
        }
        (judged.outcome, judged.is_borne_out) = match judge::claim(judged.claim, spec) {
            Verdict::Holds => (CellOutcome::Agrees, true),
            Verdict::Fails(difference, subject) => {
                judged.subject = subject;
                (CellOutcome::Differs(difference), true)
            }
            _ => (CellOutcome::Unknown, false),
        };
    }
    all
}

/// Judges claims by the node types that fit them best. Several that fit alike are taken together.
fn judge_description<'c>(claims: &'c [Claim], spec: &Spec) -> Vec<JudgedClaim<'c>> {
    let cluster = &spec.cluster;
    let is_count = |claim: &Claim| claim.measure.quantity == Quantity::Nodes;
    let fit = |key: &str| {
        let nodes = Subject::of_entry(cluster, EntryKind::NodeType, key);
        let of_one =
            claims.iter().map(|claim| (is_count(claim), Score::of(&outcome(claim, &nodes))));
        // A count that differs may be that of several types.
        of_one
            .map(|(is_count, it)| if is_count { it.agreeing as isize } else { it.lead() })
            .sum::<isize>()
    };
    let fits = Vec::from_iter(cluster.nodes.keys().map(|key| (key.as_str(), fit(key))));
    let most = fits.iter().map(|(_, fit)| *fit).max();
    let keys = Vec::from_iter(fits.iter().filter(|it| Some(it.1) == most).map(|it| it.0));
    if keys.is_empty() {
        return Vec::new();
    }
    let nodes = Subject::of_node_types(cluster, &keys);
    let outcomes = Vec::from_iter(claims.iter().map(|claim| outcome(claim, &nodes)));
    let all = score(outcomes.iter());
    // With several counts, it describes several kinds of node, and any figure may be of another kind.
    let counts = claims.iter().filter(|claim| is_count(claim)).count();
    let is_mixed = counts > 1;
    let judged = claims.iter().zip(outcomes).map(|(claim, outcome)| {
        let is_borne_out = !is_mixed && (all - Score::of(&outcome)).has(3, 4);
        let is_likely = counts == 1 && (all - Score::of(&outcome)).is_unanimous(2);
        JudgedClaim { claim, outcome, subject: nodes.to_string(), is_borne_out, is_likely }
    });
    judged.collect()
}
