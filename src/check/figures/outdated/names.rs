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
            let same_place = added.iter().find(|it| it.place == name.place);
            let successor = match (kind, &gone[..], &added[..]) {
                (NameKind::Entry(EntryKind::Feature), [_], [only]) => Some(only),
                (NameKind::Entry(EntryKind::Feature), ..) => None,
                (NameKind::Entry(entry), ..) => same_place.or_else(|| {
                    added.iter().find(|it| is_renamed(entry, (old, &name.text), (new, &it.text)))
                }),
                _ => same_place,
            };
            let hosts = HostList::parse(&name.text).ok().filter(|_| kind == NameKind::Hosts);
            lost.push(OldName {
                spec,
                kind,
                text: name.text.clone(),
                successor: successor.map(|it| it.text.clone()),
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

/// Whether an added entry has the path, or most of the figures, that a removed one had.
fn is_renamed(kind: EntryKind, old: (&Cluster, &str), new: (&Cluster, &str)) -> bool {
    let paths = [old, new].map(|(cluster, key)| cluster.filesystems.get(key)?.path.as_ref());
    if kind == EntryKind::FileSystem && paths[0].is_some() && paths[0] == paths[1] {
        return true;
    }
    let [then, now] = [old, new].map(|(cluster, key)| {
        has_entry(cluster, Some(kind), key).then(|| facts::of(cluster, Some(kind), key))
    });
    let (Some(then), Some(now)) = (then, now) else { return false };
    let kept = then.iter().filter(|a| now.iter().any(|b| a.noun == b.noun && a.values == b.values));
    2 * kept.count() > then.len().max(now.len())
}
