//! The things in a site's specs that have figures, and the names by which a page mentions them.

use rustc_hash::FxHashMap;
use spec::{Cluster, EntryKind, NodeType, Role, Spec};

use super::names::fixed_part;
use crate::check::figures::models::{self, Device};
use crate::check::figures::vocabulary::words_of;

/// A whole cluster or one of its entries.
pub struct Holder<'a> {
    /// The index of its spec.
    pub spec: usize,
    /// `None` for the cluster itself.
    pub kind: Option<EntryKind>,
    pub key: &'a str,
    /// Whether a page that names nothing means this one, as it does the default partition.
    pub is_usual: bool,
    /// The keys of the node types that it is, has or is built into.
    pub node_types: Vec<&'a str>,
}

/// An index into [`Holders::all`].
pub type HolderId = usize;

/// A name in lower case, and what it stands for.
pub struct HolderName {
    pub text: String,
    pub holder: HolderId,
    /// Whether it is a name of the holder itself, unlike the model of its processor.
    pub is_own: bool,
}

const KINDS: [EntryKind; 6] = {
    use EntryKind::*;
    [System, Processor, NodeType, Partition, Qos, FileSystem]
};

pub struct Holders<'a> {
    pub specs: &'a [Spec],
    pub all: Vec<Holder<'a>>,
    ids: FxHashMap<(usize, EntryKind, &'a str), HolderId>,
    /// By their first word.
    names: FxHashMap<String, Vec<HolderName>>,
}

impl<'a> Holders<'a> {
    pub fn new(specs: &'a [Spec]) -> Self {
        let (ids, names) = Default::default();
        let mut holders = Self { specs, all: Vec::new(), ids, names };
        for (spec, Spec { cluster, id, .. }) in specs.iter().enumerate() {
            let node_types = Vec::new();
            holders.all.push(Holder { spec, kind: None, key: id, is_usual: true, node_types });
            let bulk = largest_node_type(cluster);
            for kind in KINDS {
                let entries = cluster.entries(kind);
                for entry in &entries {
                    let (id, key) = (holders.all.len(), entry.key);
                    let node_types = node_types_of(cluster, kind, key);
                    let is_usual = entries.len() == 1 || is_usual(cluster, kind, key, bulk);
                    holders.all.push(Holder { spec, kind: Some(kind), key, is_usual, node_types });
                    holders.ids.insert((spec, kind, key), id);
                    for name in entry.other_names.iter().chain([&key]) {
                        holders.add_name(name, id, true);
                    }
                    holders.add_further_names(cluster, id);
                }
            }
        }
        holders
    }

    fn add_further_names(&mut self, cluster: &Cluster, id: HolderId) {
        let Holder { kind, key, .. } = self.all[id];
        let mut models = Vec::new();
        match kind {
            Some(EntryKind::FileSystem) => {
                let area = &cluster.filesystems[key];
                let variables = area.variable.iter().chain(&area.other_variables);
                let path = area.path.as_deref().and_then(fixed_part);
                for name in variables.map(String::as_str).chain(path) {
                    self.add_name(name, id, true);
                }
            }
            Some(EntryKind::NodeType) => {
                let node = &cluster.nodes[key];
                let processor = node.processor(cluster).and_then(|it| it.model.as_deref());
                models = models::numbers(processor.unwrap_or(""), Device::Processor);
                for gpu in node.gpus.iter().flatten() {
                    models.extend(gpu.names().map(str::to_owned));
                    models.extend(models::numbers(gpu.model.as_deref().unwrap_or(""), Device::Gpu));
                }
            }
            _ => {}
        }
        models.iter().for_each(|model| self.add_name(model, id, false));
    }

    pub fn add_name(&mut self, name: &str, holder: HolderId, is_own: bool) {
        if let Some(first) = words_of(name).into_iter().next() {
            let text = name.to_lowercase();
            self.names.entry(first).or_default().push(HolderName { text, holder, is_own });
        }
    }

    /// The names whose first word, in lower case, is this one.
    pub fn names_from(&self, word: &str) -> &[HolderName] {
        self.names.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn id(&self, spec: usize, kind: EntryKind, key: &'a str) -> Option<HolderId> {
        self.ids.get(&(spec, kind, key)).copied()
    }

    /// As messages name it. The cluster is named only where the site has several.
    pub fn describe(&self, holder: &Holder<'_>) -> String {
        match holder.kind {
            None => self.specs[holder.spec].cluster.name.clone(),
            Some(kind) => format!("{} `{}`{}", kind.noun(), holder.key, self.on(holder.spec)),
        }
    }

    /// " on Birch", or nothing on a site with one cluster.
    pub fn on(&self, spec: usize) -> String {
        match self.specs {
            [_] => String::new(),
            specs => format!(" on {}", specs[spec].cluster.name),
        }
    }
}

fn largest_node_type(cluster: &Cluster) -> Option<(&String, &NodeType)> {
    let compute = cluster.nodes.iter().rev().filter(|(_, node)| node.role == Role::Compute);
    compute.max_by_key(|(_, node)| node.node_count())
}

fn is_usual(
    cluster: &Cluster,
    kind: EntryKind,
    key: &str,
    bulk: Option<(&String, &NodeType)>,
) -> bool {
    // Where the spec marks no default, the first entry is the main one.
    let is_default = |marked: Option<&String>, first: Option<&String>| {
        marked.or(first).is_some_and(|default| default == key)
    };
    match kind {
        EntryKind::Partition => {
            let marked = cluster.partitions.iter().find(|(_, it)| it.default);
            is_default(marked.map(|it| it.0), cluster.partitions.keys().next())
        }
        EntryKind::Qos => {
            let marked = cluster.qos.iter().find(|(_, it)| it.default);
            is_default(marked.map(|it| it.0), cluster.qos.keys().next())
        }
        EntryKind::NodeType => bulk.is_some_and(|(bulk, _)| bulk == key),
        EntryKind::Processor => bulk.is_some_and(|(_, node)| node.cpu.as_deref() == Some(key)),
        _ => false,
    }
}

fn node_types_of<'a>(cluster: &'a Cluster, kind: EntryKind, key: &'a str) -> Vec<&'a str> {
    let of_partition = |key: &str| {
        let members = cluster.partitions.get(key).map(|partition| cluster.members(partition));
        members.into_iter().flat_map(|members| members.shares).map(|share| share.name)
    };
    let having = |has: &dyn Fn(&NodeType) -> bool| {
        cluster.nodes.iter().filter(|(_, node)| has(node)).map(|(key, _)| key.as_str()).collect()
    };
    match kind {
        EntryKind::NodeType => vec![key],
        EntryKind::Partition => of_partition(key).collect(),
        EntryKind::Processor => having(&|node| node.cpu.as_deref() == Some(key)),
        EntryKind::System => having(&|node| node.system.as_deref() == Some(key)),
        _ => Vec::new(),
    }
}
