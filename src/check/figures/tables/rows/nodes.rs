//! Finds the nodes that a row is about where it does not give the name of a type: by their hosts,
//! or by words such as "large memory" and the names of models.

use std::sync::LazyLock;

use base::hostlist::HostList;
use regex::Regex;
use spec::{EntryKind, Spec};

use super::{Naming, Table, titled};
use crate::check::figures::models::{self, Device};
use crate::check::figures::referent::{NodeTrait, Referent};
use crate::check::figures::subject::Subject;

use crate::check::figures::tables::grid::Layout;
use crate::check::figures::tables::heading::{Topic, WORDS};

use crate::check::figures::tables::setting::Setting;
use crate::check::figures::vocabulary::{Descriptor, Noun, Term, term_at_start, terms_in};

/// `n001-n120`, `n001 to n120` or `n001-120`.
static HOST_RANGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^([a-z][\w-]*?)(\d+) ?(?:-|to|\.\.\.?|…) ?(?:[a-z][\w-]*?)??(\d+)$")
        .expect("it is valid")
});

/// The hosts that a text starts with.
pub fn hosts_in(text: &str) -> Option<HostList> {
    let text =
        text.split('(').next()?.trim().replace('–', "-").replace(", ", ",").replace('\n', ",");
    let text = HOST_RANGE.replace(&text, "$1[$2-$3]");
    let has_form = text.starts_with(char::is_lowercase) && text.contains(char::is_numeric);
    HostList::parse(text.split(' ').next().filter(|_| has_form)?).ok()
}

/// The processor whose model number a text has.
pub fn processor<'a>(text: &str, spec: &'a Spec) -> Option<Subject<'a>> {
    let typed = models::numbers(text, Device::Processor);
    let mut found = spec.cluster.cpus.iter().filter(|(_, cpu)| {
        let own = cpu.model.iter().flat_map(|model| models::numbers(model, Device::Processor));
        own.into_iter().any(|number| typed.contains(&number))
    });
    let (key, _) = found.next().filter(|_| typed.len() == 1)?;
    found.next().is_none().then(|| Subject::of_entry(&spec.cluster, EntryKind::Processor, key))
}

pub fn with_traits<'a>(traits: Vec<NodeTrait>, spec: &'a Spec) -> Option<Subject<'a>> {
    let referent = Referent::Nodes { traits, is_inferred: false };
    referent.candidates(&spec.cluster)?.named.into_iter().next()
}

/// The node types that most of a cluster is, if its spec tells.
pub fn bulk(spec: &Spec) -> Option<Subject<'_>> {
    Referent::Nodes { traits: Vec::new(), is_inferred: false }.candidates(&spec.cluster)?.bulk
}

/// What some words say about nodes.
#[derive(Default)]
pub struct NodeDescription {
    pub traits: Vec<NodeTrait>,
    pub has_unknown_word: bool,
    /// It has a word such as "nodes" or "hardware".
    says_nodes: bool,
    names_cluster: bool,
}

impl NodeDescription {
    pub fn of(text: &str, spec: &Spec, setting: &Setting<'_>) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let words = Vec::from_iter(words.map(str::to_lowercase));
        let (mut found, mut rest) = (Self::default(), &words[..]);
        while !rest.is_empty() {
            let (length, _) = setting.clusters.names().at_start(rest);
            found.names_cluster |= length > 0;
            let taken = match term_at_start(rest) {
                Some((words, Term::Descriptor(_))) if length == 0 => words,
                // "Birch GPU" may be a name of the cluster, and still say which of its nodes are meant.
                _ => 1,
            };
            if length == 0 {
                found.add(rest[..taken].join(" "), spec);
            }
            rest = &rest[taken..];
        }
        found
    }

    fn add(&mut self, word: String, spec: &Spec) {
        use Descriptor::{Compute, GpuBrand, Login, Plain, ProcessorBrand, Transfer, Visual};
        let model = |device| models::numbers(&word, device).pop();
        let singular = word.strip_suffix('s').unwrap_or(&word);
        let is_in =
            |list: &rustc_hash::FxHashSet<String>| list.contains(&word) || list.contains(singular);
        let one = match terms_in(&word).first() {
            _ if is_in(&WORDS.of_hardware) => return self.says_nodes = true,
            _ if is_in(&WORDS.of_titles)
                || word.chars().all(char::is_numeric) && word.len() < 4 =>
            {
                return;
            }
            Some(Term::Descriptor(Compute | GpuBrand)) => return,
            Some(Term::Descriptor(Login | Transfer | Visual)) => {
                return self.traits.push(NodeTrait::Word(word));
            }
            Some(Term::Descriptor(ProcessorBrand)) => {
                return self.traits.push(NodeTrait::Family(word));
            }
            term => match (
                model(Device::Gpu).filter(|it| models::is_usual_gpu(it)),
                model(Device::Processor),
            ) {
                (Some(number), _) => {
                    return self.traits.push(NodeTrait::Model(Device::Gpu, number));
                }
                (_, Some(number)) => Some(NodeTrait::Model(Device::Processor, number)),
                _ if term == Some(&Term::Descriptor(Plain)) => return self.has_unknown_word = true,
                _ => None,
            },
        };
        // A number that is no processor's may be part of a type's name.
        let is_known = |it: &NodeTrait| with_traits(vec![it.clone()], spec).is_some();
        match one.into_iter().chain([NodeTrait::Word(word)]).find(is_known) {
            Some(known) => self.traits.push(known),
            None => self.has_unknown_word = true,
        }
    }

    fn subject<'a>(self, spec: &'a Spec) -> Option<(Subject<'a>, Naming)> {
        let is_plain = self.says_nodes && !self.has_unknown_word;
        let naming = if is_plain { Naming::Plain } else { Naming::Hinted };
        let says_which = !self.traits.is_empty() || is_plain || self.names_cluster;
        let subject = with_traits(self.traits, spec).filter(|_| says_which)?;
        Some((subject, naming))
    }
}

/// The nodes that the words of a row describe. `name` is the text in its column of names.
pub fn of_row<'a>(
    table: Table<'_>,
    index: usize,
    name: &str,
    spec: &'a Spec,
) -> Option<(Subject<'a>, Naming)> {
    let of_hosts = |text: &str| Subject::of_hosts(&spec.cluster, &hosts_in(text)?);
    let cells = table.grid.rows[index].cells.iter().map(|cell| cell.text.as_str());
    if let Some(subject) =
        of_hosts(name).or_else(|| cells.filter(|it| it.contains('[')).find_map(of_hosts))
    {
        return Some((subject, Naming::Exact));
    }
    let describe = |text| NodeDescription::of(text, spec, table.setting);
    if table.grid.layout != Layout::Properties {
        // The figures of a "GPU job" are its limits, and not what a node has.
        if terms_in(name).iter().any(|term| matches!(term, Term::Noun { noun: Noun::Job, .. })) {
            return None;
        }
        // Below "Node type", "High memory" needs no word for nodes. One word may be another type's name.
        let column = table.grid.column(Topic::Names(EntryKind::NodeType));
        let is_headed = column.is_some_and(|it| table.grid.rows[index].cells[it].text == name);
        let mut description = describe(name);
        description.says_nodes |= is_headed && name.contains(' ') && !description.traits.is_empty();
        return description.subject(spec).filter(|_| !name.contains('['));
    }
    let mut texts = titled::texts(table).map(|(text, is_own)| (describe(text), is_own));
    let (nearest, is_own) = texts.find(|(it, _)| it.says_nodes || !it.traits.is_empty())?;
    // An unknown name over the values may be that of another machine.
    let header = table.grid.rows[index].group.as_ref();
    let is_own = is_own && header.is_none_or(|it| !describe(&it.text).has_unknown_word);
    // "Hardware" may stand below "GPU nodes".
    let outer =
        texts.find(|(it, _)| it.says_nodes && !it.traits.is_empty() && !it.has_unknown_word);
    if let Some((outer, _)) = outer.filter(|_| nearest.traits.is_empty()) {
        return outer.subject(spec).map(|(subject, _)| (subject, Naming::Hinted));
    }
    nearest.subject(spec).map(|(it, naming)| (it, if is_own { naming } else { Naming::Hinted }))
}
