//! The names that a spec keeps from readers, and how to publish a text or a key without them.

use std::sync::LazyLock;

use base::hostlist::HostList;
use indexmap::IndexMap;
use regex::{Captures, Regex};
use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::{Cluster, EntryKind, Extra, Gpu, NodeType, Notes};

/// What readers see in place of a secret name.
pub const WITHHELD: &str = "[withheld]";

/// A name or a host list, such as `staff_only`, `n1.example.org` or `r[1-2]n[01,07]`.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let piece = r"(?:\w|\[[0-9][0-9,-]*\])+";
    Regex::new(&format!("{piece}(?:[.-]{piece})*")).expect("the pattern is valid")
});

/// How many of the pieces between a name's dots and hyphens are tried as its start.
const MAX_PIECES: usize = 8;

/// The names of what is hidden, and of what is published.
#[derive(Default)]
struct Visibility<'a> {
    hidden: FxHashSet<&'a str>,
    shown: FxHashSet<&'a str>,
}

impl<'a> Visibility<'a> {
    fn add(&mut self, is_hidden: bool, names: impl IntoIterator<Item = &'a str>) {
        if is_hidden { self.hidden.extend(names) } else { self.shown.extend(names) }
    }

    /// A name that something published has too is no secret.
    fn is_secret(&self, name: &str) -> bool {
        self.hidden.contains(name) && !self.shown.contains(name)
    }
}

pub struct Secrets<'a> {
    cluster: &'a Cluster,
    hidden_entries: FxHashSet<(EntryKind, &'a str)>,
    /// The names of entries of every kind, and of generic resources.
    names: Visibility<'a>,
    /// The names and types of generic resources alone.
    resources: Visibility<'a>,
    withheld_hosts: HostList,
    /// Set if there are withheld nodes that no list names: any host but these may be one of them.
    only_open_hosts: Option<HostList>,
}

impl<'a> Secrets<'a> {
    pub fn of(cluster: &'a Cluster) -> Self {
        let mut resources = Visibility::default();
        resources.add(false, ["gpu"]);
        for node in cluster.nodes.values() {
            resources.add(node.hidden, resources_of(node));
        }
        let (mut names, mut hidden_entries) =
            (names_outside_entries(cluster), FxHashSet::default());
        for kind in EntryKind::ALL {
            for entry in cluster.entries(kind) {
                names.add(entry.hidden, entry.other_names.into_iter().chain([entry.key]));
                hidden_entries.extend(entry.hidden.then_some((kind, entry.key)));
            }
        }
        names.add(true, resources.hidden.iter().copied());
        names.add(false, resources.shown.iter().copied());

        let (withheld, open): (Vec<&NodeType>, Vec<&NodeType>) =
            cluster.nodes.values().partition(|node| withholds_hosts(cluster, node));
        let hosts_of = |node: &&'a NodeType| node.hosts.iter().chain(node.host_features.values());
        let mut withheld_hosts: Vec<&HostList> = withheld.iter().flat_map(hosts_of).collect();
        if cluster.hide_hosts {
            withheld_hosts.extend(cluster.partitions.values().flat_map(|entry| &entry.hosts));
        }
        let some_are_unnamed = cluster.hide_hosts || withheld.iter().any(|n| n.hosts.is_none());
        Self {
            cluster,
            hidden_entries,
            names,
            resources,
            withheld_hosts: HostList::union_of(withheld_hosts),
            only_open_hosts: some_are_unnamed
                .then(|| HostList::union_of(open.iter().flat_map(hosts_of))),
        }
    }

    fn is_hidden(&self, kind: EntryKind, key: &str) -> bool {
        match kind {
            EntryKind::Qos => self.cluster.qos_named(key).is_some_and(|(_, qos)| qos.hidden),
            _ => self.hidden_entries.contains(&(kind, key)),
        }
    }

    /// Publishes each of `entries` whose key is not that of a hidden entry of this kind.
    pub fn entries<T, U>(
        &self,
        kind: EntryKind,
        entries: &IndexMap<String, T>,
        publish: impl Fn(&str, &T) -> U,
    ) -> IndexMap<String, U> {
        let shown = entries.iter().filter(|(key, _)| !self.is_hidden(kind, key));
        shown.map(|(key, entry)| (key.clone(), publish(key, entry))).collect()
    }

    /// A reference to an entry of this kind, unless that is hidden.
    pub fn key(&self, kind: EntryKind, key: &Option<String>) -> Option<String> {
        key.clone().filter(|key| !self.is_hidden(kind, key))
    }

    pub fn keys(&self, kind: EntryKind, keys: &[String]) -> Vec<String> {
        keys.iter().filter(|key| !self.is_hidden(kind, key)).cloned().collect()
    }

    pub fn given_keys(&self, kind: EntryKind, keys: &Option<Vec<String>>) -> Option<Vec<String>> {
        keys.as_ref().map(|keys| self.keys(kind, keys))
    }

    /// Some hosts of a node type, unless their names are withheld.
    pub fn hosts_of(&self, node: &NodeType, hosts: &HostList) -> Option<HostList> {
        (!withholds_hosts(self.cluster, node) && !self.is_in_hosts(hosts)).then(|| hosts.clone())
    }

    /// The name that readers see for an entry, which by default is its key.
    pub fn name(&self, name: &Option<String>, key: &str) -> String {
        self.redact(name.as_deref().unwrap_or(key))
    }

    pub fn text(&self, text: &Option<String>) -> Option<String> {
        text.as_ref().map(|text| self.redact(text))
    }

    pub fn texts(&self, texts: &[String]) -> Vec<String> {
        texts.iter().map(|text| self.redact(text)).collect()
    }

    /// Leaves out the notes on what is not published, such as `max_gres.fpga`.
    pub fn notes(&self, notes: &Notes) -> Notes {
        let is_secret = |key: &str| key.split_once('.').is_some_and(|(_, end)| self.is_in_key(end));
        let shown = notes.iter().filter(|(key, _)| !is_secret(key));
        shown.map(|(key, note)| (key.clone(), self.redact(note))).collect()
    }

    pub fn extra(&self, extra: &Extra) -> Extra {
        let mut extra = extra.clone();
        extra.values_mut().for_each(|value| self.redact_within(value));
        extra
    }

    fn redact_within(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.redact(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_within(item)),
            Value::Object(table) => table.values_mut().for_each(|item| self.redact_within(item)),
            _ => {}
        }
    }

    /// Whether only hidden node types have a generic resource such as `fpga` or `gpu:h200`.
    pub fn is_resource(&self, resource: &str) -> bool {
        resource.split(':').any(|part| self.resources.is_secret(part))
    }

    /// Whether a dotted key, or a part of it, is a secret name.
    pub fn is_in_key(&self, key: &str) -> bool {
        key.split(['.', ':']).chain([key]).any(|name| self.names.is_secret(name))
    }

    /// Whether a list of the cluster's nodes holds, or may hold, one whose name is withheld.
    pub fn is_in_hosts(&self, hosts: &HostList) -> bool {
        hosts.meets(&self.withheld_hosts)
            || self.only_open_hosts.as_ref().is_some_and(|open| !hosts.is_subset(open))
    }

    /// Whether an option such as `--qos=staff` or `-xn[1-2]` gives a secret away.
    pub fn is_in_option(&self, option: &str) -> bool {
        let mut name = "";
        option.split(|c: char| c.is_whitespace() || "=\"'".contains(c)).any(|word| {
            let value;
            (name, value) = match word.split_at_checked(2) {
                Some(("--", _)) => (word, ""),
                Some(short) if word.starts_with('-') => short,
                _ => (name, word),
            };
            self.is_in_value(name, value)
        })
    }

    fn is_in_value(&self, option: &str, value: &str) -> bool {
        // Slurm takes any unique start of a long option.
        let is = |short: &str, long: &str| {
            option == short || option.len() > 2 && long.starts_with(option)
        };
        let mut items = value.split(|c: char| ",&|*![]()".contains(c));
        if is("-q", "--qos") {
            items.any(|qos| self.is_hidden(EntryKind::Qos, qos))
        } else if is("-p", "--partition") {
            items.any(|name| self.is_hidden(EntryKind::Partition, name))
        } else if is("-C", "--constraint") || option == "--prefer" || option == "--batch" {
            items.any(|name| self.is_hidden(EntryKind::Feature, name))
        } else if (is("-w", "--nodelist") || is("-x", "--exclude"))
            && !value.starts_with(['<', '$'])
            && let Ok(hosts) = HostList::parse(value)
        {
            self.is_in_hosts(&hosts)
        } else {
            NAME.find_iter(value).any(|name| self.is_in_name(name.as_str(), true))
        }
    }

    /// An author's text with [`WITHHELD`] in place of each secret name.
    pub fn redact(&self, text: &str) -> String {
        if self.names.hidden.is_empty() && self.withheld_hosts.is_empty() {
            return text.to_owned();
        }
        NAME.replace_all(text, |found: &Captures<'_>| {
            let name = found.get_match();
            let is_quoted = text[..name.start()].ends_with(['`', '=']);
            let is_secret = self.is_in_name(name.as_str(), is_quoted);
            if is_secret { WITHHELD } else { name.as_str() }.to_owned()
        })
        .into_owned()
    }

    /// Whether a name, or its start as in `n1-ib` and `n1.example.org`, is secret. A hidden entry
    /// may be called `long` or `test`, so a plain word counts only if it is surely meant as a name.
    fn is_in_name(&self, name: &str, is_surely_a_name: bool) -> bool {
        if self.names.shown.contains(name) || !name.contains(char::is_alphabetic) {
            return false;
        }
        let ends = name.match_indices(['.', '-']).map(|(at, _)| at).take(MAX_PIECES);
        ends.chain([name.len()]).map(|end| &name[..end]).any(|start| {
            let is_plain_word = start.chars().all(char::is_alphabetic);
            let counts = !is_plain_word || (is_surely_a_name && start == name);
            let is_host = || {
                let is_withheld = |hosts: HostList| hosts.meets(&self.withheld_hosts);
                !self.names.shown.contains(start) && HostList::parse(start).is_ok_and(is_withheld)
            };
            counts && (self.names.is_secret(start) || is_host())
        })
    }
}

/// The names and types of a node's generic resources.
fn resources_of(node: &NodeType) -> impl Iterator<Item = &str> {
    let gpus = node.gpus.iter().flatten().flat_map(Gpu::gres_types);
    let storage = node.local_storage.iter().filter_map(|storage| storage.gres.as_ref());
    let others = node.gres.iter().flat_map(|gres| gres.keys());
    gpus.chain(storage.chain(others).map(String::as_str)).flat_map(|name| name.split(':'))
}

/// The names of the cluster itself, of its cell types, and of the features that its nodes have.
fn names_outside_entries(cluster: &Cluster) -> Visibility<'_> {
    let mut names = Visibility::default();
    let own = cluster.aliases.iter().chain(&cluster.id).chain([&cluster.name]);
    names.add(false, own.map(String::as_str));
    for network in cluster.networks.values() {
        for (key, cell) in &network.cells {
            let is_hidden = network.hidden || cell.hidden;
            names.add(is_hidden, cell.name.iter().chain([key]).map(String::as_str));
        }
    }
    names.add(false, cluster.feature_names().filter(|&name| !cluster.features.contains_key(name)));
    names
}

pub fn withholds_hosts(cluster: &Cluster, node: &NodeType) -> bool {
    cluster.hide_hosts || node.hide_hosts || node.hidden
}
