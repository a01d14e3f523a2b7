//! Gives each spec the entries that its `[shared_with]` takes from others.
//!
//! A taken entry keeps its places, so a finding about it is in the file that defines it. It is the
//! entry as its owner would publish it, so that the taker cannot give the owner's secrets away.

use base::diagnostic::Diagnostic;
use base::paths;
use base::suggest;
use base::toml_file::INVALID_VALUE;

use crate::published::lendable;
use crate::{Allow, Cluster, EntryKind, SharedWith, Spec, form};

/// The specs of a site, once each has what it takes from others.
#[derive(Default)]
pub struct Resolved {
    pub specs: Vec<Spec>,
    /// The folders of specs that lack something which they take. As with any fault, there is then
    /// no spec.
    pub failed: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// One name in a `[shared_with]`.
struct Taking<'a> {
    /// The id of the other cluster.
    from: &'a str,
    kind: EntryKind,
    name: &'a str,
    /// Its dotted key in the taker's spec.
    key: String,
}

/// Why an entry cannot be taken. `None` if the fault is in another spec, and is reported there.
type Fault = Option<Box<Diagnostic>>;

/// `unreadable` are the folders, or the likely ids, of the site's specs that could not be read.
pub fn resolve(specs: Vec<Spec>, unreadable: &[String]) -> Resolved {
    if specs.iter().all(|spec| spec.cluster.shared_with.is_empty()) {
        return Resolved { specs, ..Resolved::default() };
    }
    let lendable = specs.iter().map(|spec| lendable(&spec.cluster)).collect();
    let site = Site { specs: &specs, lendable, unreadable };
    let mut resolved = Resolved::default();
    for spec in &specs {
        match site.complete(spec) {
            Ok(whole) => resolved.specs.push(whole),
            Err(faults) => {
                resolved.failed.push(spec.folder.clone());
                resolved.diagnostics.extend(faults);
            }
        }
    }
    resolved
}

fn takings(cluster: &Cluster) -> impl Iterator<Item = Taking<'_>> {
    cluster.shared_with.iter().flat_map(|(from, SharedWith { qos, filesystems })| {
        let lists = [(EntryKind::Qos, qos), (EntryKind::FileSystem, filesystems)];
        lists.into_iter().flat_map(move |(kind, names)| {
            names.iter().enumerate().map(move |(index, name)| {
                let key = format!("shared_with.{from}.{}.{index}", kind.table());
                Taking { from, kind, name, key }
            })
        })
    })
}

impl Taking<'_> {
    /// Slurm ignores the case of the names of QoS.
    fn is_named(&self, name: &str) -> bool {
        name == self.name || self.kind == EntryKind::Qos && name.eq_ignore_ascii_case(self.name)
    }

    /// The key of this entry in `cluster`, if it has one.
    fn key_in<'c>(&self, cluster: &'c Cluster) -> Option<&'c str> {
        match self.kind {
            EntryKind::Qos => cluster.qos_named(self.name).map(|(key, _)| key),
            _ => cluster.filesystems.get_key_value(self.name).map(|(key, _)| key.as_str()),
        }
    }
}

struct Site<'a> {
    specs: &'a [Spec],
    /// For each of `specs`, its entries as others may have them.
    lendable: Vec<Cluster>,
    unreadable: &'a [String],
}

impl Site<'_> {
    fn index_of(&self, id: &str) -> Option<usize> {
        self.specs.iter().position(|spec| spec.id == id)
    }

    fn complete(&self, spec: &Spec) -> Result<Spec, Vec<Diagnostic>> {
        let mut whole = spec.clone();
        let ids = spec.cluster.shared_with.keys();
        let unknown = ids.filter(|id| self.index_of(id).is_none());
        let mut faults: Vec<Fault> = unknown.map(|id| self.unknown_id(spec, id)).collect();
        for taking in takings(&spec.cluster) {
            if let Some(key) = taking.key_in(&whole.cluster) {
                faults.push(defined_twice(&whole, &taking, key));
                continue;
            }
            match self.owner(spec, &taking) {
                Ok((owner, key)) => {
                    take(&mut whole, &self.specs[owner], &self.lendable[owner], taking.kind, key);
                }
                Err(fault) => faults.push(fault),
            }
        }
        faults.extend(form::too_large(&whole).into_iter().map(|fault| Some(Box::new(fault))));
        if faults.is_empty() {
            return Ok(whole);
        }
        Err(faults.into_iter().flatten().map(|fault| *fault).collect())
    }

    fn unknown_id(&self, spec: &Spec, id: &str) -> Fault {
        let has_id =
            |name: &String| super::default_id("", name) == id || paths::file_name(name) == id;
        if self.unreadable.iter().any(has_id) {
            return None;
        }
        let others = self.specs.iter().map(|other| other.id.as_str()).filter(|it| *it != spec.id);
        let message = format!("the site has no cluster `{id}`");
        fault(spec, &format!("shared_with.{id}"), message, suggest::help(id, others))
    }

    /// The spec that defines an entry, and its key there. The spec that is named may itself take
    /// the entry from a third.
    fn owner(&self, spec: &Spec, taking: &Taking<'_>) -> Result<(usize, &str), Fault> {
        let (noun, name) = (taking.kind.noun(), taking.name);
        let (mut from, mut way) = (taking.from, vec![spec.id.as_str()]);
        while !way.contains(&from) {
            let index = self.index_of(from).ok_or(None)?;
            let other = &self.specs[index].cluster;
            if let Some(key) = taking.key_in(other) {
                return Ok((index, key));
            }
            way.push(from);
            let onward =
                takings(other).find(|it| it.kind == taking.kind && taking.is_named(it.name));
            match onward {
                Some(onward) => from = onward.from,
                None if from == taking.from => {
                    let entries = other.entries(taking.kind);
                    let help = suggest::help(name, entries.iter().map(|entry| entry.key));
                    let message = format!("cluster `{from}` has no {noun} `{name}`");
                    return Err(fault(spec, &taking.key, message, help));
                }
                None => return Err(None),
            }
        }
        let way = way.join("` from `");
        let message = format!("{noun} `{name}` is taken in a circle: `{way}` from `{from}`");
        let help = "define it in one of the specs, and take it only in the others".to_owned();
        Err(fault(spec, &taking.key, message, help))
    }
}

fn fault(spec: &Spec, key: &str, message: String, help: String) -> Fault {
    Some(Box::new(Diagnostic::new(&INVALID_VALUE, spec.places.get(key), message).help(help)))
}

fn defined_twice(spec: &Spec, taking: &Taking<'_>, key: &str) -> Fault {
    let message = format!("this cluster already has the {} `{key}`", taking.kind.noun());
    let other = spec.places.get(&format!("{}.{key}", taking.kind.table()));
    let fault = fault(spec, &taking.key, message, "define it or take it, and only once".to_owned());
    fault.map(|fault| Box::new(fault.related(other, "it is defined here")))
}

/// Adds the entry `key` of `owner` to `spec`, with its places and the allowances about it.
fn take(spec: &mut Spec, owner: &Spec, lendable: &Cluster, kind: EntryKind, key: &str) {
    let entry = format!("{}.{key}", kind.table());
    copy_places(spec, &entry, owner, &entry);
    if kind == EntryKind::Qos {
        let mut qos = lendable.qos[key].clone();
        let list = format!("{entry}.partitions");
        let common = qos.partitions.map(|names| common_partitions(spec, owner, &list, names));
        qos.partitions = common.filter(|names| !names.is_empty());
        qos.default &= spec.cluster.default_qos().is_none();
        spec.cluster.qos.insert(key.to_owned(), qos);
    } else {
        let mut area = lendable.filesystems[key].clone();
        let list = format!("{entry}.recommended_for");
        area.recommended_for = common_partitions(spec, owner, &list, area.recommended_for);
        // The key of a node type means nothing outside its own spec.
        area.nodes = None;
        spec.cluster.filesystems.insert(key.to_owned(), area);
    }
    let is_about_it = |(_, allow): &(usize, &Allow)| is_within(&allow.key(), &entry);
    for (index, allow) in lendable.allow.iter().enumerate().filter(is_about_it) {
        let at = format!("allow.{}", spec.cluster.allow.len());
        copy_places(spec, &at, owner, &format!("allow.{index}"));
        spec.cluster.allow.push(allow.clone());
    }
}

/// Those of `names`, the list at the key `list` of `owner`, that are partitions of `spec` too.
fn common_partitions(spec: &mut Spec, owner: &Spec, list: &str, names: Vec<String>) -> Vec<String> {
    let mut common = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        if spec.cluster.partitions.contains_key(&name) {
            copy_places(
                spec,
                &format!("{list}.{}", common.len()),
                owner,
                &format!("{list}.{index}"),
            );
            common.push(name);
        }
    }
    common
}

fn is_within(key: &str, table: &str) -> bool {
    key.strip_prefix(table).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Gives the key `to` of `spec`, and all within it, the places of the key `from` of `owner`.
fn copy_places(spec: &mut Spec, to: &str, owner: &Spec, from: &str) {
    for key in owner.places.keys().filter(|key| is_within(key, from)) {
        spec.places.insert(format!("{to}{}", &key[from.len()..]), owner.places.get(key));
    }
}
