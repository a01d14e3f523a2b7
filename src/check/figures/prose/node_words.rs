//! Gathers the words that tell which nodes a figure is about.

use std::ops::Range;

use super::context::Spot;
use super::holder::{Holder, holder};
use super::names::KnownNames;
use super::phrase::{Part, Phrase};
use super::quantity::Counted;
use super::queues;
use super::scope::Per;
use super::sentence::Sentence;
use super::token::{Token, TokenKind};
use crate::check::figures::claim::Quantity;
use crate::check::figures::models::Device;
use crate::check::figures::referent::{NodeTrait, Referent};
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun, Term, terms_in};

/// `owner` is the phrase that has the figure.
pub fn referent(spot: &Spot<'_>, counted: &Counted, owner: Option<&Phrase<'_>>) -> Referent {
    let Spot { sentence, names, .. } = *spot;
    let nodes_at = nodes_phrase(spot, counted, owner);
    let mut traits = nodes_at.map_or_else(Vec::new, |at| of_nodes_phrase(sentence, at, names));
    traits.extend(class_in_remark(spot));
    // The size of a set of nodes is not narrowed by what is said of its first part.
    let is_total = counted.quantity == Quantity::Nodes
        && spot.sentence.cue(spot.at + 1) != Some(Cue::With)
        && !spot.context.is_in_list;
    if !is_total && counted.scope() != Some(spec::Scope::Total) {
        traits.extend(devices(spot, stretch(sentence, nodes_at, spot.at)));
    }
    let says_compute = nodes_at
        .and_then(|at| sentence.phrase(at))
        .is_some_and(|it| it.is_described_as(Descriptor::Compute));
    if !traits.iter().any(|it| matches!(it, NodeTrait::Word(_) | NodeTrait::Hosts(_))) {
        traits.extend(partitions(sentence, names));
    }
    // What a cluster has is not narrowed by a model that the sentence happens to name.
    let mut is_inferred = nodes_at.is_none()
        && sentence.phrases().any(|(_, it)| {
            owner.is_some_and(|owner| std::ptr::eq(it, owner))
                && holder(it, names) == Some(Holder::Cluster)
        });
    // A spec need not mention a processor's family, so that alone may pick out nothing.
    if traits.iter().all(|it| matches!(it, NodeTrait::Family(_)))
        && !(says_compute && spot.context.row.is_none() && spot.context.lead_ins.is_empty())
    {
        let (around, is_far) = from_context(spot, counted);
        if traits.is_empty() || !around.is_empty() {
            is_inferred = is_far;
        }
        traits.extend(around);
    }
    // The other lines of a data sheet may name the processor or the GPU.
    if traits.is_empty()
        && nodes_at.is_none_or(|at| at > spot.at)
        && counted.quantity != Quantity::Nodes
        && counted.scope() != Some(spec::Scope::Total)
    {
        let phrases = spot.context.siblings.iter().flat_map(|it| it.phrases());
        let is_one_kind = !phrases.clone().any(|(_, it)| it.is(Noun::Node) && it.is_plural);
        if is_one_kind {
            traits.extend(phrases.flat_map(|(_, phrase)| devices_in(phrase, names)));
            is_inferred &= traits.is_empty();
        }
    }
    // A figure of GPUs is about the nodes that have some.
    let is_of_gpus = matches!(counted.quantity, Quantity::Gpus | Quantity::GpuMemory);
    let is_by_name =
        traits.iter().any(|it| matches!(it, NodeTrait::Partition(_) | NodeTrait::Hosts(_)));
    if is_of_gpus && !is_by_name {
        traits.push(NodeTrait::HasGpus);
    }
    Referent::Nodes { traits, is_inferred }
}

/// The index of the phrase that names the nodes.
fn nodes_phrase(spot: &Spot<'_>, counted: &Counted, owner: Option<&Phrase<'_>>) -> Option<usize> {
    let Spot { sentence, at, names, .. } = *spot;
    if counted.quantity == Quantity::Nodes {
        return Some(counted.named_at.unwrap_or(at));
    }
    let is_nodes = |index: usize| {
        sentence.phrase(index).is_some_and(|it| holder(it, names) == Some(Holder::Node))
    };
    let is_described =
        |index: &usize| is_nodes(*index) && !of_nodes_phrase(sentence, *index, names).is_empty();
    let scope_at = if let Some(Per::Scope(_, scope_at)) = counted.per { scope_at } else { None };
    // "256 GB on the standard nodes"
    let has_no_figure = |(_, part): &(usize, &Part<'_>)| match part {
        Part::Phrase(phrase) => phrase.figures.is_empty(),
        _ => !matches!(
            part,
            Part::Mark(',' | ';' | ')')
                | Part::Cue(Cue::And | Cue::Stop | Cue::Clause | Cue::Contrast)
        ),
    };
    let follows_in =
        |index: &usize| matches!(sentence.cue(index - 1), Some(Cue::In | Cue::On | Cue::Of));
    let later =
        || sentence.after(at).take_while(has_no_figure).map(|(index, _)| index).filter(follows_in);
    let earlier = || (0..=at).rev();
    let owner_at =
        owner.and_then(|owner| sentence.phrases().find(|(_, it)| std::ptr::eq(*it, owner)));
    let is_scope = |index: &usize| {
        *index > 0 && matches!(sentence.parts[index - 1], Part::Cue(Cue::Per) | Part::Mark('/'))
    };
    let is_pointed_at = |index: &usize| {
        is_nodes(*index)
            && sentence.phrase(*index).is_some_and(|it| it.determiner == Some(Cue::These))
    };
    scope_at
        .filter(is_described)
        .or_else(|| later().find(is_described))
        .or_else(|| {
            owner_at.map(|(index, _)| index).filter(|it| is_described(it) || is_pointed_at(it))
        })
        .or_else(|| earlier().filter(|it| !is_scope(it)).find(|&index| is_nodes(index)))
        .or_else(|| later().find(|&index| is_nodes(index)))
}

/// The parts from the phrase that names the nodes up to the next such phrase.
fn stretch(sentence: &Sentence<'_>, nodes_at: Option<usize>, at: usize) -> Range<usize> {
    let is_other_nodes = |index: &usize| {
        sentence.phrase(*index).is_some_and(|it| it.is(Noun::Node) && it.is_plural)
            && Some(*index) != nodes_at
    };
    let start = nodes_at.filter(|&index| index <= at).unwrap_or(0);
    start..(at + 1..sentence.parts.len()).find(is_other_nodes).unwrap_or(sentence.parts.len())
}

/// The traits in the phrase at `at`. There are none in "CPU and GPU nodes", which names two kinds.
pub fn of_nodes_phrase(
    sentence: &Sentence<'_>,
    at: usize,
    names: &KnownNames<'_>,
) -> Vec<NodeTrait> {
    let Some(phrase) = sentence.phrase(at) else { return Vec::new() };
    let is_second = at >= 2
        && phrase.figures.is_empty()
        && matches!(sentence.parts[at - 1], Part::Cue(Cue::And) | Part::Mark('/'))
        && sentence.phrase(at - 2).is_some_and(|first| {
            let is_word = |it: &Phrase<'_>| {
                it.head.is_none()
                    || (!it.is_plural && matches!(it.head, Some(Noun::Cpu | Noun::Gpu)))
            };
            is_word(first) && first.figures.is_empty() && !first.is_described_as(Descriptor::Login)
        });
    if is_second {
        return Vec::new();
    }
    let mut traits = traits_in(phrase, names);
    // "4 Acme fat (`bigmem`) nodes", "the nodes (`n[1-4]`)"
    if let [Part::Mark('('), Part::Phrase(remark), Part::Mark(')'), ..] = &sentence.parts[at + 1..]
    {
        traits.extend(
            traits_in(remark, names).into_iter().filter(|it| matches!(it, NodeTrait::Hosts(_))),
        );
    }
    traits
}

fn traits_in(phrase: &Phrase<'_>, names: &KnownNames<'_>) -> Vec<NodeTrait> {
    let gpus = phrase.models(Device::Gpu).into_iter().map(|it| NodeTrait::Model(Device::Gpu, it));
    let cpus = phrase
        .models(Device::Processor)
        .into_iter()
        .map(|it| NodeTrait::Model(Device::Processor, it));
    let words = phrase.words.iter().filter_map(|word| trait_of(word, names));
    gpus.chain(cpus).chain(words).collect()
}

fn trait_of(word: &Token<'_>, names: &KnownNames<'_>) -> Option<NodeTrait> {
    use Descriptor::{Accelerated, HighMemory, Login, ProcessorBrand, Standard, Transfer, Visual};
    let tells_nodes_apart = match &word.kind {
        TokenKind::Hosts(hosts) => return Some(NodeTrait::Hosts(hosts.clone())),
        TokenKind::Term(Term::Descriptor(ProcessorBrand)) => {
            return Some(NodeTrait::Family(word.text.to_owned()));
        }
        TokenKind::Cluster(_) => names.is_node_type(word.text) || names.is_system(word.text),
        TokenKind::Term(Term::Descriptor(
            Standard | HighMemory | Accelerated | Login | Transfer | Visual,
        )) => true,
        TokenKind::Term(Term::Noun { noun, .. }) => {
            !matches!(noun, Noun::Cluster | Noun::Memory | Noun::Hardware | Noun::Node)
        }
        TokenKind::Term(_) => {
            names.is_node_type(word.text)
                && word.term() != Some(Term::Descriptor(Descriptor::Compute))
        }
        // The model of a server says nothing, unless the spec uses it as a name.
        _ => names.is_entry(word.text) || !is_server_model(word.text),
    };
    tells_nodes_apart.then(|| NodeTrait::Word(word.text.to_owned()))
}

/// `R640` and `SD530` are models. A word with one digit at its end is a name.
fn is_server_model(word: &str) -> bool {
    let letters = base::text::leading(word, char::is_alphabetic);
    let digits = word.chars().filter(char::is_ascii_digit).count();
    digits > 1 || (digits == 1 && (letters.len() < 4 || !word.starts_with(char::is_uppercase)))
}

/// The class in "256 GB (standard), 512 GB (high memory)".
fn class_in_remark(spot: &Spot<'_>) -> Vec<NodeTrait> {
    let is_class = |word: &Token<'_>| {
        matches!(
            word.term(),
            Some(Term::Descriptor(
                Descriptor::Standard | Descriptor::HighMemory | Descriptor::Login
            ))
        ) || spot.names.is_node_type(word.text)
    };
    match &spot.sentence.parts[spot.at + 1..] {
        [Part::Mark('('), Part::Phrase(remark), Part::Mark(')'), ..]
            if remark.figures.is_empty() && remark.words.iter().any(is_class) =>
        {
            traits_in(remark, spot.names)
        }
        _ => Vec::new(),
    }
}

/// The models of the processors and GPUs in a stretch of the sentence. A figure that stands in the
/// phrase of a model, or directly after it, is about that model alone.
fn devices(spot: &Spot<'_>, stretch: Range<usize>) -> Vec<NodeTrait> {
    let own = devices_in(spot.phrase, spot.names);
    let is_gpu = |it: &NodeTrait| matches!(it, NodeTrait::Model(Device::Gpu, _));
    let phrases = spot.sentence.phrases().filter(|(at, _)| stretch.contains(at));
    let around = phrases.flat_map(|(_, phrase)| devices_in(phrase, spot.names));
    if own.is_empty() {
        around.collect()
    } else if own.iter().any(is_gpu) {
        own
    } else {
        // The GPUs beside a processor still tell which nodes it is in.
        own.into_iter().chain(around.filter(is_gpu)).collect()
    }
}

fn devices_in(phrase: &Phrase<'_>, names: &KnownNames<'_>) -> Vec<NodeTrait> {
    let is_processor = !phrase.mentions(Noun::Gpu);
    let mut traits = if phrase.is(Noun::Node) { Vec::new() } else { traits_in(phrase, names) };
    traits.retain(|it| match it {
        NodeTrait::Model(Device::Gpu, _) => true,
        NodeTrait::Model(..) | NodeTrait::Family(_) => is_processor,
        _ => false,
    });
    traits
}

fn partitions(sentence: &Sentence<'_>, names: &KnownNames<'_>) -> Vec<NodeTrait> {
    let queues = queues::in_sentence(sentence, names).into_iter().map(|(_, queue)| queue);
    let partitions = queues.filter(|queue| queue.kind != Some(spec::EntryKind::Qos));
    partitions.map(|queue| NodeTrait::Partition(queue.name)).collect()
}

/// The traits that a sentence gives its last nodes, if it mentions any.
pub fn in_sentence(sentence: &Sentence<'_>, names: &KnownNames<'_>) -> Option<Vec<NodeTrait>> {
    let is_scope = |at: usize| at > 0 && sentence.cue(at - 1) == Some(Cue::Per);
    let mut nodes = sentence
        .phrases()
        .filter(|(at, it)| holder(it, names) == Some(Holder::Node) && !is_scope(*at));
    let last = nodes.next_back();
    // "CPU nodes and GPU nodes" leaves open which are meant next.
    let mut traits = last.map_or_else(Vec::new, |(at, _)| of_nodes_phrase(sentence, at, names));
    if !traits.is_empty()
        && nodes.any(|(at, _)| {
            !of_nodes_phrase(sentence, at, names).iter().all(|it| traits.contains(it))
        })
    {
        return Some(Vec::new());
    }
    if traits.is_empty() {
        traits = sentence.phrases().flat_map(|(_, phrase)| devices_in(phrase, names)).collect();
    }
    if traits.is_empty() {
        traits = partitions(sentence, names);
    }
    let says_compute = last.is_some_and(|(_, it)| it.is_described_as(Descriptor::Compute));
    (says_compute || !traits.is_empty()).then_some(traits)
}

/// The traits in what came before, and whether that is so far off that other nodes may be meant.
fn from_context(spot: &Spot<'_>, counted: &Counted) -> (Vec<NodeTrait>, bool) {
    let Spot { context, names, sentence, .. } = *spot;
    match context.row {
        Some(Referent::Nodes { traits, .. }) => return (traits.clone(), false),
        Some(Referent::Jobs { names, .. }) => {
            return (names.iter().map(|it| NodeTrait::Partition(it.name.clone())).collect(), false);
        }
        _ => {}
    }
    let refers_back = sentence.says(Cue::Pronoun)
        || sentence.phrases().any(|(_, it)| it.determiner == Some(Cue::These));
    let first_in =
        |sentences: &[&Sentence<'_>]| sentences.iter().find_map(|it| in_sentence(it, names));
    if let Some(traits) = first_in(&context.earlier) {
        return (traits, !refers_back);
    }
    // Under a lead-in, a count of nodes may be that of a part.
    if let Some(traits) = first_in(&context.lead_ins) {
        return (traits, counted.quantity == Quantity::Nodes);
    }
    let is_labelled = context.previous.iter().all(|it| it.is_label());
    let previous = if refers_back || is_labelled { &context.previous[..] } else { &[] };
    // A data sheet is about the nodes of its own heading.
    let is_sheet = counted.quantity != Quantity::Nodes && (context.is_in_list || refers_back);
    match (first_in(previous), first_in(&context.titles[..context.titles.len().min(1)])) {
        (None, Some(traits)) if is_sheet && traits.iter().all(|it| is_sure(it, names)) => {
            (traits, false)
        }
        (found, _) => (found.or_else(|| first_in(&context.titles)).unwrap_or_default(), true),
    }
}

/// Whether a trait in a heading tells nodes apart, unlike the "used" of "Fully used nodes".
fn is_sure(one: &NodeTrait, names: &KnownNames<'_>) -> bool {
    let NodeTrait::Word(word) = one else { return true };
    names.is_node_type(word) || !terms_in(word).is_empty()
}
