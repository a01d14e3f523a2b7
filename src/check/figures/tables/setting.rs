//! What stands around a table or a listing, and says what it is about.

use spec::Spec;

use super::reason::Reason;
use crate::check::clusters::{ClusterChoice, Clusters};
use crate::check::figures::prose::{self, Machine, PageSentences, Statement};
use crate::check::figures::referent::Referent;
use crate::site::ClusterRef;
use crate::site::inventory::{Inventory, PlacedText, Surroundings};

/// Where a grid of figures comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Table,
    /// What a command printed, pasted into a block of code.
    Listing,
}

/// Reads the words of a cell, given its heading and what its row is about.
type WordReader<'a> = dyn Fn(&PlacedText, &PlacedText, &Referent) -> Vec<Statement> + 'a;

pub struct Setting<'a> {
    pub medium: Medium,
    pub clusters: &'a Clusters,
    pub surroundings: &'a Surroundings<'a>,
    pub read_words: Box<WordReader<'a>>,
    /// The specs that a row is about unless it names a cluster, or why there are none.
    pub specs: Result<Vec<&'a Spec>, Reason>,
    /// Whether the page names these.
    pub is_named: bool,
    /// The headings and tab labels above, nearest first, and then the page's title and name.
    pub titles: Vec<String>,
    /// The paragraph before it.
    pub lead_in: String,
}

impl<'a> Setting<'a> {
    pub fn new(
        medium: Medium,
        page: &Inventory<'_>,
        surroundings: &'a Surroundings<'a>,
        sentences: &'a PageSentences<'_>,
        clusters: &'a Clusters,
    ) -> Self {
        let labels = surroundings.labels().filter_map(|label| Some(label.title?.plain()));
        let stem = base::url::page_stem(page.path).unwrap_or(page.path);
        let name = stem.rsplit('/').find(|name| *name != "index").unwrap_or("");
        let titles = labels.chain([page.title.to_owned(), name.to_owned()]).collect();
        let lead_in = surroundings.previous.or(surroundings.lead_in);
        let lead_in = lead_in.map(|index| page.prose[index].text.plain()).unwrap_or_default();
        let introduces_other = || {
            let sentence = lead_in.rsplit(". ").next().unwrap_or("");
            let mut words = sentence.split(|c: char| !c.is_alphanumeric());
            sentence.ends_with(':')
                && !surroundings.has_cluster_comment
                && clusters.names().found_in(sentence).is_empty()
                && words.any(|word| sentences.other_machines().has(word))
        };
        let (specs, is_named) = match about(surroundings, sentences, clusters) {
            Ok(_) if introduces_other() => (Err(Reason::OTHER_MACHINE), false),
            Ok((specs, is_named)) => (Ok(specs), is_named),
            Err(reason) => (Err(reason), false),
        };
        let read_words =
            Box::new(move |cell: &PlacedText, heading: &PlacedText, row: &Referent| {
                prose::in_cell(cell, heading, row, surroundings, sentences)
            });
        Self { medium, clusters, surroundings, read_words, specs, is_named, titles, lead_in }
    }

    /// The specs whose clusters a text names.
    pub fn specs_named_in(&self, text: &str) -> Vec<&'a Spec> {
        specs_of(&self.clusters.names().found_in(text), self.clusters)
    }

    /// Whether a text names a cluster whose spec cannot be read.
    pub fn names_unread(&self, text: &str) -> bool {
        has_unread(&self.clusters.names().found_in(text))
    }

    /// Whether not even a row that names its cluster is judged.
    pub fn is_out_of_bounds(&self) -> bool {
        matches!(&self.specs, Err(reason) if [Reason::IGNORED, Reason::DATED].contains(reason))
    }
}

fn has_unread(named: &[ClusterRef]) -> bool {
    named.iter().any(|it| matches!(it, ClusterRef::Unreadable(_)))
}

fn specs_of<'a>(named: &[ClusterRef], clusters: &'a Clusters) -> Vec<&'a Spec> {
    let spec = |named: &ClusterRef| match *named {
        ClusterRef::Spec(index) => clusters.specs().get(index),
        ClusterRef::Unreadable(_) | ClusterRef::Unknown => None,
    };
    named.iter().filter_map(spec).collect()
}

/// The specs that a block may be about, and whether the page names them.
fn about<'a>(
    surroundings: &Surroundings<'_>,
    sentences: &PageSentences<'_>,
    clusters: &'a Clusters,
) -> Result<(Vec<&'a Spec>, bool), Reason> {
    if surroundings.is_ignored {
        return Err(Reason::IGNORED);
    }
    let (choice, is_named) = match clusters.about(surroundings) {
        ClusterChoice::Named(choice) => (choice, true),
        ClusterChoice::Any(choice) => (choice, false),
        ClusterChoice::Unknown => return Err(Reason::NO_SPEC),
    };
    let mut specs: Vec<&Spec> = choice.iter().map(|it| it.spec).collect();
    if surroundings.has_cluster_comment {
        return Ok((specs, true));
    }
    let context = sentences.context(surroundings);
    if sentences.is_dated(&context) {
        return Err(Reason::DATED);
    }
    let of_lead_in = match sentences.other_machines().of_context(&context, &sentences.names) {
        Machine::Other => return Err(Reason::OTHER_MACHINE),
        Machine::Named(named) | Machine::OfSection(named) if has_unread(&named) => {
            return Err(Reason::NO_SPEC);
        }
        Machine::Named(named) | Machine::OfSection(named) => specs_of(&named, clusters),
    };
    // "Elm partitions", on a page that says what to do on Elm.
    let title = surroundings.labels().find_map(|label| label.title).map(|it| it.plain());
    let first_word = title.as_deref().and_then(|it| it.split(' ').next()).unwrap_or("");
    if !is_named && of_lead_in.is_empty() && sentences.other_machines().is_place(first_word) {
        return Err(Reason::OTHER_MACHINE);
    }
    if !is_named && !of_lead_in.is_empty() {
        return Ok((of_lead_in, true));
    }
    let is_new = |spec: &&Spec| specs.iter().all(|other| other.id != spec.id);
    specs.extend(Vec::from_iter(of_lead_in.into_iter().filter(is_new)));
    Ok((specs, is_named))
}
