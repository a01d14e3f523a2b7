//! What a figure of hardware measures: one node, one processor, one GPU or all together.

use spec::Scope;

use super::context::Spot;
use super::holder::{Holder, holder};
use super::phrase::{Part, Phrase};
use super::quantity::Counted;
use super::scope::Per;
use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::vocabulary::{Cue, Descriptor, Noun, WordTrait};

/// What a figure that `owner` has may measure, the likeliest first. Empty if no spec could say.
pub fn of(spot: &Spot<'_>, counted: &Counted, owner: Option<&Phrase<'_>>) -> Vec<Measure> {
    let mut measures = likeliest(spot, counted, owner);
    if !measures.is_empty() {
        measures.extend(also_possible(spot, counted, owner));
    }
    let usable = named(spot, counted).is_described_as(Descriptor::Usable).then_some(true);
    measures.into_iter().map(|measure| Measure { usable, ..measure }).collect()
}

fn one(quantity: Quantity, scope: Scope) -> Measure {
    Measure::new(quantity, Some(scope))
}

/// The phrase that names the quantity.
fn named<'a>(spot: &Spot<'a>, counted: &Counted) -> &'a Phrase<'a> {
    counted.named_at.and_then(|at| spot.sentence.phrase(at)).unwrap_or(spot.phrase)
}

fn is_host_memory(spot: &Spot<'_>, counted: &Counted) -> bool {
    let named = named(spot, counted);
    named.mentions(Noun::Cpu) || named.is_described_as(Descriptor::Host)
}

/// Whether the sentence or its lead-in mentions such hardware.
fn is_around(spot: &Spot<'_>, wanted: Holder) -> bool {
    let around = spot.context.lead_ins.first().copied().into_iter().chain([spot.sentence]);
    around.flat_map(|it| it.phrases()).any(|(_, it)| holder(it, spot.names) == Some(wanted))
}

/// The kind of hardware that the owner stands for.
fn kind_of(spot: &Spot<'_>, counted: &Counted, owner: &Phrase<'_>) -> Option<Holder> {
    use Quantity::{Cores, Cpus, Gpus, Nodes, Sockets};
    let is_in_sentence = spot.sentence.phrases().any(|(_, it)| std::ptr::eq(it, owner));
    let is_of_host = is_host_memory(spot, counted)
        || matches!(counted.quantity, Nodes | Sockets | Cores | Cpus | Gpus);
    match holder(owner, spot.names) {
        // A heading such as "A100" is for the nodes that have that GPU.
        Some(Holder::Gpu) if is_of_host && !is_in_sentence => Some(Holder::Node),
        holder => holder,
    }
}

fn likeliest(spot: &Spot<'_>, counted: &Counted, owner: Option<&Phrase<'_>>) -> Vec<Measure> {
    use Quantity::*;
    let has = |wanted| is_around(spot, wanted);
    let follows_processor = || {
        spot.context.earlier.first().is_some_and(|it| it.phrases().any(|(_, it)| it.is_processor()))
    };
    let is_host_memory = is_host_memory(spot, counted);
    let direct = owner.and_then(|owner| kind_of(spot, counted, owner));
    let is_of_each = owner.is_some_and(|it| it.determiner == Some(Cue::Each));
    let of_nodes = scope_among_nodes(spot, counted, owner);
    match (counted.quantity, counted.scope(), direct) {
        (
            Nodes,
            None | Some(Scope::Total),
            None | Some(Holder::Cluster | Holder::Partition | Holder::Node),
        ) => {
            vec![one(Nodes, Scope::Total)]
        }
        (Nodes, ..) => Vec::new(),
        (Clock, ..) if spot.sentence.mentions(Noun::TurboClock) => {
            vec![one(Clock, Scope::Node), one(TurboClock, Scope::Node)]
        }
        (Clock | TurboClock | Power, _, Some(Holder::Gpu)) => Vec::new(),
        (Clock | TurboClock, ..)
            if !has(Holder::Processor) && !has(Holder::Core) && !follows_processor() =>
        {
            Vec::new()
        }
        (Power, _, _) if !has(Holder::Processor) || has(Holder::Gpu) => Vec::new(),
        (Clock | TurboClock | Power, ..) => vec![one(counted.quantity, Scope::Node)],
        (Size | Disk, ..) if spot.sentence.says(Cue::Default) => Vec::new(),
        (Size | Disk, _, Some(Holder::Node)) | (Size | Disk, Some(Scope::Node), _) => {
            vec![one(Disk, Scope::Node)]
        }
        (Size | Disk, ..) => Vec::new(),
        (GpuMemory, Some(Scope::Total), _) => vec![one(GpuMemory, Scope::Total)],
        (GpuMemory, ..) => vec![one(GpuMemory, Scope::Node)],
        (Memory, Some(Scope::Gpu), _)
            if counted.is_guess || has(Holder::Gpu) && direct == Some(Holder::Gpu) =>
        {
            vec![one(GpuMemory, Scope::Node)]
        }
        // What "each GPU" has of a node's memory, or "each socket" of its GPUs, is a share.
        (Memory, _, Some(Holder::Gpu))
            if is_of_each
                && (is_host_memory || WordTrait::Host.is_in(named(spot, counted).head_text)) =>
        {
            Vec::new()
        }
        (Gpus, _, Some(Holder::Processor)) if is_of_each => Vec::new(),
        (quantity, Some(scope), _) if scope != Scope::Total => vec![one(quantity, scope)],
        (Memory, _, Some(Holder::Gpu)) if is_host_memory && !has(Holder::Node) => Vec::new(),
        (Memory, _, Some(Holder::Gpu)) if !is_host_memory => {
            vec![one(GpuMemory, Scope::Node), one(Memory, of_nodes)]
        }
        (
            Cores | Cpus | Threads | Sockets | Gpus | NumaDomains | PeakFlops,
            _,
            Some(Holder::Gpu),
        ) => Vec::new(),
        (Threads, _, Some(Holder::Core)) => vec![one(Threads, Scope::Core)],
        (Memory, _, Some(Holder::Core)) => vec![one(Memory, Scope::Core)],
        (NumaDomains, _, Some(Holder::Processor)) => vec![one(NumaDomains, Scope::Socket)],
        (_, _, Some(Holder::Core)) | (Threads | PeakFlops | Cpus, _, Some(Holder::Processor)) => {
            Vec::new()
        }
        (Cores | Memory, _, Some(Holder::Processor)) => {
            let is_of_one = spot.figure.is_attribute
                || counted.per == Some(Per::Each)
                || owner.is_some_and(|it| !it.is_plural && it.determiner.is_some());
            let all = (!is_of_one || counted.quantity == Memory)
                .then_some(one(counted.quantity, of_nodes));
            [one(counted.quantity, Scope::Socket)].into_iter().chain(all).collect()
        }
        (NumaDomains, ..) => vec![one(NumaDomains, Scope::Node)],
        (quantity, ..) => vec![one(quantity, of_nodes)],
    }
}

/// What else an author may have meant, where the words leave it open.
fn also_possible(spot: &Spot<'_>, counted: &Counted, owner: Option<&Phrase<'_>>) -> Vec<Measure> {
    use Quantity::{Cores, Disk, GpuMemory, Memory, Threads};
    // In "two 28-core Foos", the word that the vocabulary lacks may be a processor.
    let mut after = spot.phrase.words.iter().filter(|word| word.start > spot.figure.range.end);
    let is_of_unknown = spot.figure.amount.is_compound && after.any(|word| word.term().is_none());
    let is_of_processor = owner.and_then(|it| holder(it, spot.names)) == Some(Holder::Processor);
    let of_part = match (counted.quantity, counted.scope()) {
        (Memory, Some(Scope::Core | Scope::Cpu)) => {
            Some(one(Memory, Scope::Core).with_bound(Bound::Default))
        }
        _ if is_of_processor => None,
        (Cores, None) if is_around(spot, Holder::Processor) || is_of_unknown => {
            Some(one(Cores, Scope::Socket))
        }
        (Threads, None | Some(Scope::Total)) => Some(one(Threads, Scope::Core)),
        (Memory, None | Some(Scope::Total))
            if is_around(spot, Holder::Gpu) && !is_host_memory(spot, counted) =>
        {
            Some(one(GpuMemory, Scope::Node))
        }
        _ => None,
    };
    of_part.into_iter().chain(counted.is_guess.then_some(one(Disk, Scope::Node))).collect()
}

/// Whether a figure with no scope of its own is for one node, or may be for many together.
fn scope_among_nodes(spot: &Spot<'_>, counted: &Counted, owner: Option<&Phrase<'_>>) -> Scope {
    let is_one_node = owner.is_some_and(|it| it.is(Noun::Node) && !it.is_plural);
    let is_of_many = owner.is_none_or(|it| it.count().is_some() || !it.is(Noun::Node));
    let is_sum_so_far =
        spot.sentence.parts[..spot.at].iter().any(|part| matches!(part, Part::Cue(Cue::Total)));
    match counted.per {
        Some(Per::Scope(Scope::Total, _)) => Scope::Total,
        Some(Per::Each) => Scope::Node,
        _ if is_one_node || spot.figure.is_attribute => Scope::Node,
        _ if spot.sentence.before(spot.at).any(|(_, it)| it.cue() == Some(Cue::Each))
            && !is_sum_so_far =>
        {
            Scope::Node
        }
        _ if spot.context.lead_ins.first().is_some_and(|it| it.says(Cue::Each)) => Scope::Node,
        _ if is_of_many || is_sum_so_far => Scope::Total,
        _ => Scope::Node,
    }
}
