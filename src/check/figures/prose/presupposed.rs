//! Wordings that take a fact of the hardware for granted, and so state it even within an example:
//! "all 128 cores of a node", "a full node (128 cores)", "a 64-core EPYC 7742".

use spec::Scope;

use super::context::Spot;
use super::holder::is_no_hardware;
use super::phrase::{Part, Phrase};
use super::quantity::Counted;
use super::scope::Per;
use super::token::TokenKind;
use crate::check::figures::claim::Quantity;
use crate::check::figures::models::Device;
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun};

/// If the figure is such a fact, the number of nodes that it is for.
pub fn nodes(spot: &Spot<'_>, counted: &Counted) -> Option<u64> {
    // "There are no 16-GPU nodes."
    if spot.sentence.just_before(spot.at).is_some_and(|(_, it)| it.cue() == Some(Cue::Negation)) {
        return None;
    }
    // "The other 39 cores on the node" are not all of them.
    if spot.phrase.is_described_as(Descriptor::Other) {
        return None;
    }
    let is_fact = match counted.quantity {
        _ if spot.figure.is_attribute => is_in_name_of_hardware(spot, counted),
        Quantity::Cores | Quantity::Cpus | Quantity::Gpus => is_all_of_node(spot, counted),
        Quantity::Memory => {
            let is_of_node = spot.sentence.cue(spot.at + 1) == Some(Cue::Of);
            (!counted.is_guess || is_of_node) && is_all_of_node(spot, counted)
        }
        Quantity::GpuMemory => is_beside_gpu_model(spot),
        Quantity::Nodes => is_all_nodes_of_kind(spot, counted),
        _ => false,
    };
    if is_fact {
        return Some(1);
    }
    let is_cores = matches!(counted.quantity, Quantity::Cores | Quantity::Cpus);
    let nodes = whole_nodes_beside(spot).filter(|_| is_cores && !spot.figure.is_attribute)?;
    let is_for_each = counted.scope() == Some(Scope::Node) || counted.per == Some(Per::Each);
    Some(if is_for_each { 1 } else { nodes })
}

/// "The 64-core EPYC processors", "an 80 GB A100", "the 512 GB nodes".
fn is_in_name_of_hardware(spot: &Spot<'_>, counted: &Counted) -> bool {
    let phrase = spot.phrase;
    // "A 24-core node" may be any node that an author can think of.
    let is_kind_of_node = phrase.is(Noun::Node)
        && (phrase.is_plural || phrase.determiner == Some(Cue::The) || !phrase.words.is_empty());
    match counted.quantity {
        Quantity::Cores => is_kind_of_node || (phrase.is_processor() && phrase.names_processor()),
        Quantity::Memory | Quantity::Gpus => is_kind_of_node,
        Quantity::Clock => !phrase.models(Device::Processor).is_empty(),
        Quantity::GpuMemory => !phrase.models(Device::Gpu).is_empty(),
        _ => false,
    }
}

/// "A V100 (32 GB)", "the 48 GB of an L40S".
fn is_beside_gpu_model(spot: &Spot<'_>) -> bool {
    let Spot { sentence, phrase, at, .. } = *spot;
    let is_owned = phrase.determiner == Some(Cue::The) && sentence.cue(at + 1) == Some(Cue::Of);
    let gpu = sentence.phrase(at + 2).filter(|_| is_owned).or_else(|| sentence.remarked_on(at));
    phrase.head.is_none() && gpu.is_some_and(|it| !it.models(Device::Gpu).is_empty())
}

/// "All 4 GPUs of a node", "the 128 cores on each node", "128 cores are available per node".
fn is_all_of_node(spot: &Spot<'_>, counted: &Counted) -> bool {
    let Spot { sentence, phrase, at, .. } = *spot;
    let end = counted.named_at.unwrap_or(at).max(at);
    let is_available = sentence.phrases().any(|(index, it)| {
        (at..=end + 2).contains(&index) && it.is_described_as(Descriptor::Available)
    });
    // "The 8 cores per node that we asked for"
    let is_requested = sentence.after(at).take(6).any(|(_, it)| it.cue() == Some(Cue::Does));
    let is_all = match phrase.determiner {
        Some(Cue::All) => true,
        Some(Cue::The) => !is_requested,
        _ => is_available || (at > 0 && sentence.cue(at - 1) == Some(Cue::OutOf)),
    };
    let is_link = |part: &Part<'_>| {
        matches!(part.cue(), Some(Cue::In | Cue::On | Cue::Of | Cue::Per | Cue::Each | Cue::Is))
            || part
                .phrase()
                .is_some_and(|it| it.head.is_none() && it.is_described_as(Descriptor::Available))
    };
    let links = sentence.parts[end + 1..].iter().take_while(|part| is_link(part)).count();
    let is_on_each =
        sentence.parts[end + 1..][..links].iter().any(|it| it.cue() == Some(Cue::Each));
    let is_on_node = sentence
        .phrase(end + 1 + links)
        .is_some_and(|it| links > 0 && it.is(Noun::Node) && (!it.is_plural || is_on_each));
    is_all && (is_on_node || counted.scope() == Some(Scope::Node))
}

/// "The 4 login nodes", "a total of 30 GPU nodes", "3 nodes `n[1-3]`".
fn is_all_nodes_of_kind(spot: &Spot<'_>, counted: &Counted) -> bool {
    let Spot { sentence, phrase, at, .. } = *spot;
    let has_hosts = phrase.words.iter().any(|word| matches!(word.kind, TokenKind::Hosts(_)));
    // No job asks for login nodes.
    let is_outside_jobs = phrase.is_plural
        && [Descriptor::Login, Descriptor::Transfer]
            .into_iter()
            .any(|it| phrase.is_described_as(it));
    let is_all = counted.scope() == Some(Scope::Total)
        || (counted.named_at == Some(at + 2) && sentence.cue(at + 1) != Some(Cue::Of))
        || phrase.determiner == Some(Cue::The);
    let named = sentence.phrase(counted.named_at.unwrap_or(at));
    let is_specific = named.is_some_and(|it| it.is_plural && !it.words.is_empty());
    // "One of the 16 fat nodes", "all 88 nodes are alike"
    let is_whole_class = phrase.determiner == Some(Cue::The)
        && at > 0
        && sentence.cue(at - 1) == Some(Cue::Of)
        && phrase.is_described_as(Descriptor::HighMemory);
    let is_all_of_cluster = at == 0
        && phrase.determiner == Some(Cue::All)
        && matches!(sentence.cue(1), Some(Cue::Is | Cue::Has))
        && !sentence.tells_of_use();
    has_hosts
        || is_whole_class
        || is_all_of_cluster
        || is_outside_jobs
        || (is_all
            && is_specific
            && !sentence.tells_of_use()
            && !sentence.phrases().any(|(_, it)| is_no_hardware(it)))
}

/// The number of whole nodes that a remark in parentheses equates the figure with, or the reverse.
fn whole_nodes_beside(spot: &Spot<'_>) -> Option<u64> {
    let Spot { sentence, phrase, at, .. } = *spot;
    let is_whole = |it: &Phrase<'_>| it.is(Noun::Node) && it.is_described_as(Descriptor::Whole);
    let count = |it: &Phrase<'_>| it.count().or((!it.is_plural).then_some(1));
    match (&sentence.parts[..at], &sentence.parts[at + 1..]) {
        (_, [Part::Mark('('), Part::Phrase(nodes), ..]) if is_whole(nodes) => count(nodes),
        (_, [Part::Mark('('), Part::Cue(Cue::Equals), Part::Phrase(nodes), ..])
            if nodes.is(Noun::Node) =>
        {
            count(nodes)
        }
        ([.., Part::Phrase(nodes), Part::Mark('(')], _) if is_whole(nodes) => count(nodes),
        // Who says "physical" is counting what the nodes have.
        ([.., Part::Phrase(nodes), Part::Mark('(')], [Part::Mark(')'), ..])
            if nodes.is(Noun::Node) && phrase.is_described_as(Descriptor::Physical) =>
        {
            nodes.count().filter(|&count| count > 1)
        }
        ([.., Part::Phrase(nodes), Part::Mark('('), Part::Phrase(word), Part::Cue(Cue::Of)], _)
            if is_whole(nodes) && word.is_described_as(Descriptor::Multiple) =>
        {
            Some(1)
        }
        _ => None,
    }
}
