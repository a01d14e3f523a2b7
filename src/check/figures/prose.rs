//! Reads claims in running text: sentences, list items, comments in scripts and the words in a cell.
//!
//! A text is split into [tokens](token) by the [vocabulary](super::vocabulary), and those are
//! [grouped](grouping) into phrases. For each number, [`quantity`] says what it counts. Then
//! [`reading`] asks [`storage`], [`limits`], [`topic`] and [`hardware`] for the words that make it a
//! fact, and for its subject. A figure is a claim only on such evidence, so wording that is not
//! understood raises no false alarm. Nothing here compares a value.

pub mod amount;
mod arrays;
mod aside;
mod bound;
mod comments;
mod context;
mod counts;
mod frame;
mod grouping;
mod hardware;
mod holder;
mod limited;
mod limits;
mod machines;
mod measures;
mod names;
mod node_words;
mod page;
mod phrase;
mod presupposed;
mod quantity;
mod queues;
mod reading;
mod scope;
mod sentence;
mod sheet;
mod storage;
pub mod token;
mod topic;

use std::rc::Rc;

use base::source::Span;
pub use context::Doubt;
use context::{Context, Meaning, Reading, Spot};
pub use machines::Machine;
pub use names::KnownNames;
pub use page::{PageSentences, PageTexts};
use sentence::Sentence;

use super::claim::Claim;
use super::referent::Referent;
use super::value::{Precision, TypedValue};
use crate::site::inventory::{Inventory, PlacedText, Position, Surroundings};

/// A figure that looks like a fact of a cluster.
pub enum Statement {
    Claim(Claim, Machine),
    /// A claim if the figures beside it are those of the cluster, as in a data sheet with no verbs.
    /// Otherwise it is unclear for this reason, or no statement at all.
    Tentative(Claim, Machine, Option<Doubt>),
    Unclear(Span, Doubt),
}

/// The statements of one paragraph, item, heading or comment.
pub struct Passage<'a> {
    pub statements: Vec<Statement>,
    pub surroundings: &'a Surroundings<'a>,
    /// What findings call it, such as "comment".
    pub teller: &'static str,
    /// Passages that are read together have the same: the items and short lines of a section.
    pub group: Group,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// Holds the index of its heading in the inventory's prose, if it has one.
    Section(Option<usize>),
    /// Holds the index of a block of code.
    Script(usize),
}

/// All passages outside tables that state something.
pub fn in_page<'a>(page: &'a Inventory<'a>, sentences: &PageSentences<'_>) -> Vec<Passage<'a>> {
    let mut passages = Vec::new();
    for (index, prose) in page.prose.iter().enumerate() {
        let surroundings = &prose.surroundings;
        let is_read = matches!(prose.position, Position::OutsideTables) && !surroundings.is_ignored;
        if is_read && prose.text.has_typed(has_number) {
            let (text, own) = sentences.get(index);
            let statements = in_text(text, own, sentences, || sentences.context(surroundings));
            let group = Group::Section(surroundings.labels().find_map(|label| label.prose));
            passages.push(Passage { statements, surroundings, teller: "sentence", group });
        }
    }
    for (index, block) in page.code.iter().enumerate().filter(|it| !it.1.surroundings.is_ignored) {
        let surroundings = &block.surroundings;
        let texts = comments::of(block.code);
        if texts.is_empty() {
            continue;
        }
        let options = comments::queue_options(block.code);
        let queues = Sentence::all_in(&options, &sentences.names);
        for text in texts {
            // What introduces a script says nothing about the comments in it, but its partition does.
            let context = || {
                let mut context = sentences.context(surroundings);
                context.titles.splice(..0, &queues);
                Context {
                    lead_ins: Vec::new(),
                    siblings: Vec::new(),
                    is_in_list: false,
                    is_comment: true,
                    ..context
                }
            };
            let statements =
                in_text(&text, &Sentence::all_in(&text, &sentences.names), sentences, context);
            let group = Group::Script(index);
            passages.push(Passage { statements, surroundings, teller: "comment", group });
        }
    }
    passages.retain(|passage| !passage.statements.is_empty());
    passages
}

/// The statements in the words of a table's cell, whose row is about `row`. The `heading` of its
/// column is read as a lead-in.
pub fn in_cell(
    cell: &PlacedText,
    heading: &PlacedText,
    row: &Referent,
    surroundings: &Surroundings<'_>,
    page: &PageSentences<'_>,
) -> Vec<Statement> {
    let (own, heading) =
        (Sentence::all_in(cell, &page.names), Sentence::all_in(heading, &page.names));
    let context = || Context {
        lead_ins: heading.iter().collect(),
        row: Some(row),
        ..page.context(surroundings)
    };
    in_text(cell, &own, page, context)
}

fn has_number(text: &str) -> bool {
    text.bytes().any(|b| b.is_ascii_digit())
        || text.split(|c: char| !c.is_alphabetic()).any(amount::is_number_word)
}

fn in_text<'a>(
    text: &PlacedText,
    sentences: &'a [Sentence<'a>],
    page: &'a PageSentences<'_>,
    context: impl FnOnce() -> Context<'a>,
) -> Vec<Statement> {
    let mut statements = Vec::new();
    if !sentences.iter().flat_map(Sentence::phrases).any(|(_, phrase)| phrase.may_state_fact()) {
        return statements;
    }
    let mut context = context();
    if page.is_dated(&context) {
        return statements;
    }
    let text = Rc::new(text.clone());
    for sentence in sentences {
        for (at, phrase) in sentence.phrases() {
            for figure in phrase.figures.iter().filter(|figure| !figure.is_printed) {
                let spot =
                    Spot { figure, phrase, at, sentence, context: &context, names: &page.names };
                statements.extend(statement(&spot, &text, page));
            }
        }
        context.earlier.insert(0, sentence);
        context.earlier.truncate(MOST_EARLIER_SENTENCES);
    }
    statements
}

/// How many sentences back a subject is looked for.
const MOST_EARLIER_SENTENCES: usize = 4;

fn statement(
    spot: &Spot<'_>,
    text: &Rc<PlacedText>,
    page: &PageSentences<'_>,
) -> Option<Statement> {
    let span = || text.span(spot.figure.range.clone());
    let (meaning, tentative) = match reading::of(spot) {
        Reading::Claim(meaning) => (meaning, None),
        Reading::Tentative(meaning, doubt) => (meaning, Some(doubt)),
        Reading::Unclear(doubt) => return Some(Statement::Unclear(span(), doubt)),
        Reading::NoClaim => return None,
    };
    let Meaning { subject, measure, other_measures, nodes, is_approximate } = meaning;
    let precision = match quantity::precision(spot) {
        _ if is_approximate => Precision::About,
        Precision::Rough if reading::is_threshold(spot, measure.quantity) => Precision::Exact,
        Precision::Rough if bound::is_total_above(spot, &measure) => Precision::Over,
        precision => precision,
    };
    let value = TypedValue { precision, ..spot.figure.amount.product() };
    let (span, text, range) = (span(), Rc::clone(text), spot.figure.range.clone());
    let claim = Claim { subject, measure, other_measures, value, nodes, span, text, range };
    match (page.other_machines().of_figure(spot), tentative) {
        (Machine::Other, Some(None)) => None,
        (Machine::Other, _) => Some(Statement::Unclear(claim.span, Doubt::OtherMachine)),
        (machine, Some(doubt)) => Some(Statement::Tentative(claim, machine, doubt)),
        (machine, None) => Some(Statement::Claim(claim, machine)),
    }
}
