//! The names that a spec had at a revision and has no longer.

use base::hostlist::HostList;
use spec::{Cluster, EntryKind};

use super::facts;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    Entry(EntryKind),
    GpuType,
    Path,
    Variable,
    Address,
    /// The host list of a node type.
    Hosts,
}

#[derive(Debug)]
pub struct OldName {
    /// The index of its spec.
    pub spec: usize,
    pub kind: NameKind,
    pub text: String,
    /// What has taken its place, if that can be told.
    pub successor: Option<String>,
    /// Whether nothing else can have taken its place.
    is_successor_clear: bool,
    /// The dotted key of the successor, or of the table that had the name.
    pub place: String,
    /// For a host list, all that it had and those of them that the cluster has lost.
    pub hosts: Option<(HostList, HostList)>,
}

impl OldName {
    /// Whether pages that use it are out of date. The key of a file system is only a label, so a new
    /// one changes nothing for readers.
    pub fn matters(&self) -> bool {
        self.kind != NameKind::Entry(EntryKind::FileSystem) || self.successor.is_none()
    }

    /// What to type in its place, if it is a name that users type and that can be told.
    pub fn new_name(&self) -> Option<&str> {
        use NameKind::{Address, Entry, Hosts, Path, Variable};
        let is_typed = matches!(
            self.kind,
            Entry(EntryKind::Partition | EntryKind::Qos) | Path | Variable | Address | Hosts
        );
        self.successor.as_deref().filter(|_| is_typed && self.is_successor_clear)
    }
}

/// A name that a spec gives, and its dotted key.
pub struct GivenName {
    pub text: String,
    place: String,
}

impl NameKind {
    pub const ALL: [Self; 10] = [
        Self::Entry(EntryKind::Partition),
        Self::Entry(EntryKind::Qos),
        Self::Entry(EntryKind::NodeType),
        Self::Entry(EntryKind::Feature),
        Self::Entry(EntryKind::FileSystem),
        Self::GpuType,
        Self::Path,
        Self::Variable,
        Self::Address,
        Self::Hosts,
    ];

    pub fn is_entry(self) -> bool {
        matches!(self, Self::Entry(_))
    }

    /// What messages call such a name.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Entry(kind) => kind.noun(),
            Self::GpuType => "GPU type",
            Self::Path => "path",
            Self::Variable => "variable",
            Self::Address => "login host",
            Self::Hosts => "host list",
        }
    }

    /// All names of this kind in a spec, aliases included.
    pub fn given_in(self, cluster: &Cluster) -> Vec<GivenName> {
        let mut names = Vec::new();
        let mut add = |text: &str, place: String| {
            names.push(GivenName { text: text.to_owned(), place });
        };
        match self {
            Self::Entry(EntryKind::Feature) => {
                cluster.feature_names().for_each(|name| add(name, "features".to_owned()));
            }
            Self::Entry(kind) => {
                for entry in cluster.entries(kind) {
                    for name in [entry.key].iter().chain(&entry.other_names) {
                        add(name, format!("{}.{}", kind.table(), entry.key));
                    }
                }
            }
            Self::GpuType => {
                for (key, node) in &cluster.nodes {
                    for (index, gpu) in node.gpus.iter().flatten().enumerate() {
                        for name in gpu.gres_types().chain(gpu.names()) {
                            add(name, format!("nodes.{key}.gpus.{index}"));
                        }
                    }
                }
            }
            Self::Path | Self::Variable => {
                let areas = cluster.filesystems.iter().map(|(key, it)| {
                    (format!("filesystems.{key}"), &it.path, &it.variable, &it.other_variables[..])
                });
                let local = cluster.nodes.iter().filter_map(|(key, node)| {
                    let it = node.local_storage.as_ref()?;
                    Some((format!("nodes.{key}.local_storage"), &it.path, &it.variable, &[][..]))
                });
                for (table, path, variable, others) in areas.chain(local) {
                    if self == Self::Variable {
                        for name in variable.iter().chain(others) {
                            add(name.trim_start_matches('$'), format!("{table}.variable"));
                        }
                    } else if let Some(path) = path.as_deref().and_then(fixed_part) {
                        add(path, format!("{table}.path"));
                    }
                }
            }
            Self::Address => {
                for (key, host) in &cluster.login_hosts {
                    add(host.address.as_ref().unwrap_or(key), format!("login_hosts.{key}.address"));
                }
            }
            Self::Hosts => {
                for (key, node) in &cluster.nodes {
                    if let Some(hosts) = &node.hosts {
                        add(&hosts.to_string(), format!("nodes.{key}.hosts"));
                    }
                }
            }
        }
        names
    }

    /// Whether a spec has this name. Only paths and variables mind the case.
    pub fn is_given_in(self, cluster: &Cluster, name: &str) -> bool {
        self.given_in(cluster).iter().any(|given| self.is_same(&given.text, name))
    }

    fn is_same(self, one: &str, other: &str) -> bool {
        one == other
            || (!matches!(self, Self::Path | Self::Variable) && one.eq_ignore_ascii_case(other))
    }
}

/// The folders of an absolute path before its first placeholder, as `/work` is of `/work/<project>`.
pub fn fixed_part(path: &str) -> Option<&str> {
    let fixed = match path.find(['$', '<', '[', '{', '*']) {
        Some(placeholder) => &path[..path[..placeholder].rfind('/')?],
        None => path,
    };
    Some(fixed.trim_end_matches('/')).filter(|fixed| fixed.starts_with('/'))
}

pub fn has_entry(cluster: &Cluster, kind: Option<EntryKind>, key: &str) -> bool {
    match kind {
        None => true,
        Some(EntryKind::System) => cluster.systems.contains_key(key),
        Some(EntryKind::Processor) => cluster.cpus.contains_key(key),
        Some(EntryKind::NodeType) => cluster.nodes.contains_key(key),
        Some(EntryKind::Partition) => cluster.partitions.contains_key(key),
        Some(EntryKind::Qos) => cluster.qos.contains_key(key),
        Some(EntryKind::FileSystem) => cluster.filesystems.contains_key(key),
        Some(EntryKind::Feature | EntryKind::LoginHost | EntryKind::Network) => false,
    }
}

/// The names of `old` that `new` lacks. `spec` is the index of the latter.
pub fn lost(spec: usize, old: &Cluster, new: &Cluster) -> Vec<OldName> {
    let mut lost: Vec<OldName> = Vec::new();
    for kind in NameKind::ALL {
        let (then, now) = (kind.given_in(old), kind.given_in(new));
        let (gone, added) = (only_in(kind, &then, &now), only_in(kind, &now, &then));
        for name in &gone {
            let likeness = |one: &GivenName, other: &GivenName| match kind {
                NameKind::Entry(EntryKind::Feature) => {
                    (gone.len() == 1 && added.len() == 1).then_some(1.0)
                }
                _ if one.place == other.place => Some(f64::INFINITY),
                NameKind::Entry(entry) => likeness(entry, (old, &one.text), (new, &other.text)),
                _ => None,
            };
            let alike =
                Vec::from_iter(added.iter().filter_map(|it| Some((*it, likeness(name, it)?))));
            let best =
                alike.iter().copied().reduce(|best, it| if it.1 > best.1 { it } else { best });
            let is_successor_clear = best.is_some_and(|(successor, most)| {
                alike.iter().filter(|it| it.1 >= most).count() == 1
                    && gone.iter().filter(|it| likeness(it, successor) >= Some(most)).count() == 1
            });
            let successor = best.map(|(successor, _)| successor);
            let hosts = HostList::parse(&name.text).ok().filter(|_| kind == NameKind::Hosts);
            lost.push(OldName {
                spec,
                kind,
                text: name.text.clone(),
                successor: successor.map(|it| it.text.clone()),
                is_successor_clear,
                place: successor.unwrap_or(name).place.clone(),
                hosts: hosts.map(|hosts| (hosts.clone(), hosts.difference(&all_hosts(new)))),
            });
        }
    }
    lost
}

fn only_in<'a>(kind: NameKind, one: &'a [GivenName], other: &[GivenName]) -> Vec<&'a GivenName> {
    let mut names: Vec<&GivenName> = Vec::new();
    for name in one {
        let is_same = |it: &GivenName| kind.is_same(&it.text, &name.text);
        if !other.iter().any(is_same) && !names.iter().copied().any(is_same) {
            names.push(name);
        }
    }
    names
}

fn all_hosts(cluster: &Cluster) -> HostList {
    let of_nodes = cluster.nodes.values().filter_map(|node| node.hosts.as_ref());
    HostList::union_of(
        of_nodes.chain(cluster.partitions.values().filter_map(|it| it.hosts.as_ref())),
    )
}

/// The share of a removed entry's figures that an added one has, if that is most, or all for the
/// same path.
fn likeness(kind: EntryKind, old: (&Cluster, &str), new: (&Cluster, &str)) -> Option<f64> {
    let paths = [old, new].map(|(cluster, key)| cluster.filesystems.get(key)?.path.as_ref());
    if kind == EntryKind::FileSystem && paths[0].is_some() && paths[0] == paths[1] {
        return Some(1.0);
    }
    let [then, now] = [old, new].map(|(cluster, key)| {
        has_entry(cluster, Some(kind), key).then(|| facts::of(cluster, Some(kind), key))
    });
    let (then, now) = (then?, now?);
    let kept = then.iter().filter(|a| now.iter().any(|b| a.noun == b.noun && a.values == b.values));
    Some(kept.count() as f64 / then.len().max(now.len()).max(1) as f64).filter(|share| *share > 0.5)
}
