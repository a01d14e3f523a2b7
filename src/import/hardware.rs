//! Groups Slurm's nodes by what they are made of. Passing state, such as load, plays no part.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::fact::{Facts, Value};
use super::record::{Field, Record};
use super::rules::Fallible;
use crate::hostlist::HostList;
use crate::source::Span;

/// Nodes of one build may have this many sets of features, as processor generations do, and still
/// be a type each. With more, the features tell racks apart, and the nodes are one type.
const MAX_FEATURE_SETS: usize = 4;

/// Told only a count of CPUs, Slurm calls each a socket. From this many on, that is not believed.
const MAX_SOCKETS: u64 = 9;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Build {
    sockets: u64,
    cores_per_socket: u64,
    threads_per_core: u64,
    cpus: u64,
    reserved_cores: u64,
    pub usable_mebibytes: Option<u64>,
    tmp_mebibytes: Option<u64>,
    pub gpus: BTreeMap<String, u64>,
    gres: BTreeMap<String, u64>,
}

/// Nodes that a job cannot tell apart, but for the features of their racks.
#[derive(Clone, Debug)]
pub struct Group {
    pub hosts: HostList,
    pub build: Build,
    /// Those that every host has, in Slurm's order.
    pub features: Vec<String>,
    pub host_features: BTreeMap<String, HostList>,
    /// The first node's name, and its values by key of the spec.
    pub span: Span,
    places: Vec<(&'static str, Span)>,
}

const FEATURES: [&str; 3] = ["AvailableFeatures", "Features", "Feature"];

const PLACES: [(&str, &[&str]); 10] = [
    ("sockets", &["Sockets", "SocketsPerBoard"]),
    ("cores_per_socket", &["CoresPerSocket"]),
    ("threads_per_core", &["ThreadsPerCore"]),
    ("cpus_per_node", &["CPUTot", "CPUs"]),
    ("reserved_cores", &["CoreSpecCount", "CPUSpecList"]),
    ("usable_memory", &["RealMemory"]),
    ("tmp_disk", &["TmpDisk"]),
    ("gpus", &["Gres"]),
    ("gres", &["Gres"]),
    ("features", &FEATURES),
];

impl Build {
    fn of(node: &Record) -> Fallible<Self> {
        let cores_per_socket = node.positive("CoresPerSocket")?.unwrap_or(1);
        let threads_per_core = node.positive("ThreadsPerCore")?.unwrap_or(1);
        let per_socket = cores_per_socket.saturating_mul(threads_per_core);
        let cpus = node.any(&["CPUTot", "CPUs", "Procs"]).map(|field| field.count()).transpose()?;
        let boards = node.positive("Boards")?.unwrap_or(1);
        let sockets = match (node.positive("SocketsPerBoard")?, node.positive("Sockets")?) {
            (Some(each), _) => each.saturating_mul(boards),
            (None, Some(sockets)) => sockets,
            (None, None) => cpus.map_or(0, |cpus| cpus / per_socket).max(boards),
        };
        // Slurm replaces a count of CPUs that is not that of the sockets, cores or threads.
        let fits = |cpus: &u64| [sockets, sockets.saturating_mul(cores_per_socket)].contains(cpus);
        let reserved_cpus = node
            .set("CPUSpecList")
            .and_then(|list| HostList::parse(&format!("[{}]", list.value)).ok());
        let memory = |key| node.set(key).map(|field| field.mebibytes()).transpose();
        let reserved_memory = memory("MemSpecLimit")?.unwrap_or(0);
        let (gpus, gres) = node.get("Gres").map(gres).transpose()?.unwrap_or_default();
        Ok(Self {
            sockets,
            cores_per_socket,
            threads_per_core,
            cpus: cpus.filter(fits).unwrap_or(sockets.saturating_mul(per_socket)),
            reserved_cores: node
                .positive("CoreSpecCount")?
                .unwrap_or(reserved_cpus.map_or(0, |cpus| cpus.len().div_ceil(threads_per_core))),
            // One megabyte is Slurm's default, and means that nobody told it.
            usable_mebibytes: memory("RealMemory")?
                .filter(|&mib| mib > 1)
                .map(|mib| mib.saturating_sub(reserved_memory)),
            tmp_mebibytes: memory("TmpDisk")?.filter(|&mib| mib > 0),
            gpus,
            gres,
        })
    }

    pub fn cores(&self) -> u64 {
        self.sockets.saturating_mul(self.cores_per_socket)
    }
}

type Counts = BTreeMap<String, u64>;

/// The GPUs by type and the other resources by name, from `gpu:a100:4(S:0-1),tmp:no_consume:1T`.
fn gres(list: Field) -> Fallible<(Counts, Counts)> {
    let (mut gpus, mut others) = (Counts::new(), Counts::new());
    for item in list.items() {
        let text = item.value.split('(').next().unwrap_or("");
        let mut parts: Vec<&str> = text.split(':').filter(|part| *part != "no_consume").collect();
        let last = parts.last().filter(|_| parts.len() > 1).map(|last| item.part(last).count());
        let count = match last {
            Some(Ok(count)) => parts.pop().map_or(1, |_| count),
            Some(Err(fault)) if parts.len() > 2 => return Err(fault),
            _ => 1,
        };
        let total = match parts[..] {
            _ if count == 0 => continue,
            _ if parts.is_empty() || parts.contains(&"") => {
                return Err(item.fault("a generic resource"));
            }
            ["gpu", ref kind @ ..] => gpus.entry(kind.join(":")),
            _ => others.entry(parts.join(":")),
        };
        let total = total.or_default();
        *total = total.saturating_add(count);
    }
    Ok((gpus, others))
}

/// Whether Slurm only keeps a place for this node.
pub fn is_future(node: &Record) -> bool {
    node.get("State").is_some_and(|state| state.value.to_ascii_uppercase().contains("FUTURE"))
}

pub fn features<'a>(node: &Record<'a>) -> impl Iterator<Item = &'a str> {
    node.any(&FEATURES).into_iter().flat_map(Field::items).map(|item| item.value)
}

/// Groups nodes, each given with its names, in the order of their first hosts.
pub fn group(nodes: &[(&Record, HostList)]) -> Fallible<Vec<Group>> {
    type Alike<'a, 'b> = IndexMap<BTreeSet<&'a str>, (&'b Record<'a>, Vec<&'b HostList>)>;
    let mut builds: IndexMap<Build, Alike> = IndexMap::new();
    for (node, hosts) in nodes {
        let alike = builds.entry(Build::of(node)?).or_default();
        alike.entry(features(node).collect()).or_insert((node, Vec::new())).1.push(hosts);
    }
    let mut groups = Vec::new();
    for (build, alike) in builds {
        let sets = alike.values().map(|(node, hosts)| {
            Group::new(&build, node, HostList::union_of(hosts.iter().copied()))
        });
        if alike.len() > MAX_FEATURE_SETS {
            groups.extend(Group::fold(&sets.collect::<Vec<_>>()));
        } else {
            groups.extend(sets);
        }
    }
    groups.sort_by_cached_key(|group| group.hosts.iter().next());
    Ok(groups)
}

impl Group {
    fn new(build: &Build, node: &Record, hosts: HostList) -> Self {
        let features: indexmap::IndexSet<&str> = features(node).collect();
        Self {
            hosts,
            build: build.clone(),
            features: features.into_iter().map(str::to_owned).collect(),
            host_features: BTreeMap::new(),
            span: node.name().span(),
            places: PLACES
                .iter()
                .filter_map(|(key, settings)| Some((*key, node.any(settings)?.span())))
                .collect(),
        }
    }

    /// One group of several, with the build of the first.
    pub fn fold(groups: &[Self]) -> Option<Self> {
        let mut holders: BTreeMap<&str, Vec<&HostList>> = BTreeMap::new();
        for group in groups {
            let shared = group.features.iter().map(|name| (name, &group.hosts));
            shared
                .chain(&group.host_features)
                .for_each(|(name, hosts)| holders.entry(name).or_default().push(hosts));
        }
        let all = Self {
            hosts: HostList::union_of(groups.iter().map(|group| &group.hosts)),
            host_features: holders
                .into_iter()
                .map(|(name, hosts)| (name.to_owned(), HostList::union_of(hosts)))
                .collect(),
            ..groups.first()?.clone()
        };
        Some(all.within(&all.hosts))
    }

    /// The part of this group that lies within `hosts`.
    pub fn within(&self, hosts: &HostList) -> Self {
        let hosts = self.hosts.intersection(hosts);
        let mut partial: BTreeMap<String, HostList> = self
            .host_features
            .iter()
            .map(|(name, some)| (name.clone(), some.intersection(&hosts)))
            .collect();
        let mut features = self.features.clone();
        features.retain(|name| partial.get(name).is_none_or(|some| *some == hosts));
        partial.retain(|name, some| {
            if *some == hosts && !features.contains(name) {
                features.push(name.clone());
            }
            *some != hosts && !some.is_empty()
        });
        Self {
            hosts,
            features,
            host_features: partial,
            build: self.build.clone(),
            span: self.span.clone(),
            places: self.places.clone(),
        }
    }

    /// All but the hosts.
    pub fn facts(&self) -> Facts {
        let place = |key: &str| {
            self.places
                .iter()
                .find(|(name, _)| *name == key)
                .map_or(&self.span, |(_, span)| span)
                .clone()
        };
        let (mut facts, build) = (Facts::default(), &self.build);
        let layout = match (build.sockets, build.cores_per_socket) {
            (MAX_SOCKETS.., 1) => vec![("cores_per_node", build.sockets)],
            (sockets, cores) => vec![("sockets", sockets), ("cores_per_socket", cores)],
        };
        for (key, count) in layout.into_iter().chain([("threads_per_core", build.threads_per_core)])
        {
            facts.always(key, Value::Count(count), place(key));
        }
        let unusual = build.cpus != build.cores().saturating_mul(build.threads_per_core);
        for (key, count, is_set) in [
            ("cpus_per_node", build.cpus, unusual),
            ("reserved_cores", build.reserved_cores, build.reserved_cores > 0),
        ] {
            facts
                .optional(key, is_set.then_some(Value::Count(count)), place(key))
                .or(Value::Count(count));
        }
        if let Some(mib) = build.usable_mebibytes {
            facts.always("usable_memory", Value::Mebibytes(mib), place("usable_memory"));
        }
        facts
            .optional("tmp_disk", build.tmp_mebibytes.map(Value::Mebibytes), place("tmp_disk"))
            .or(Value::Mebibytes(build.tmp_mebibytes.unwrap_or(0)));
        facts.optional("gpus", Some(Value::Gpus(build.gpus.clone())), place("gpus"));
        facts.optional("gres", Some(Value::Amounts(build.gres.clone())), place("gres"));
        facts.optional("features", Some(Value::Names(self.features.clone())), place("features"));
        facts.optional(
            "host_features",
            Some(Value::HostsByName(self.host_features.clone())),
            place("features"),
        );
        facts
    }

    /// The letters that most of the host names start with, if any.
    fn stem(&self) -> Option<String> {
        let first = self.hosts.iter().next()?.to_lowercase();
        let words = first.split(|c: char| c.is_ascii_digit()).next().unwrap_or("");
        // A digit may be part of the name, as in `a100-07`.
        let before_dash = first
            .rsplit_once('-')
            .map(|(stem, _)| stem)
            .filter(|stem| self.hosts.iter().all(|host| host.to_lowercase().starts_with(stem)));
        let stem = slug(before_dash.filter(|stem| stem.len() > words.len()).unwrap_or(words));
        (stem.len() > 1 && stem.starts_with(char::is_alphabetic)).then_some(stem)
    }

    /// What the nodes are, in a word.
    fn kind(&self) -> String {
        match self.build.gpus.keys().next().map(|kind| slug(kind)) {
            Some(kind) if kind.starts_with(char::is_alphabetic) => kind,
            Some(_) => "gpu".into(),
            None => "cpu".into(),
        }
    }
}

/// A key that needs no quotes, and that a page can print as `cluster.nodes.KEY`.
fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_ascii_lowercase()
}

/// A name for each group, none of them `taken`: the stem of its hosts where that is its own, else
/// its kind and the first trait that tells it from the others.
pub fn names(groups: &[Group], taken: &[&str]) -> Vec<String> {
    let stems: Vec<Option<String>> = groups.iter().map(Group::stem).collect();
    let unique = |names: &[Option<String>], index: usize| {
        let name = names[index].as_ref()?;
        let once = names.iter().flatten().filter(|other| *other == name).count() == 1;
        (once && !taken.contains(&name.as_str())).then(|| name.clone())
    };
    let with = |detail: &dyn Fn(&Group) -> Option<String>| -> Vec<Option<String>> {
        groups
            .iter()
            .map(|group| Some(slug(&format!("{} {}", group.kind(), detail(group)?))))
            .collect()
    };
    let memory = |group: &Group| Some(format!("{}g", group.build.usable_mebibytes? >> 10));
    let own_feature = |group: &Group| {
        let holders =
            |name: &String| groups.iter().filter(|other| other.features.contains(name)).count();
        group
            .features
            .iter()
            .find(|name| holders(name) == 1)
            .map(|name| name.rsplit(':').next().unwrap_or(name).to_owned())
    };
    let choices = [
        stems,
        with(&|_| Some(String::new())),
        with(&own_feature),
        with(&memory),
        with(&|group| Some(format!("{}c", group.build.cores()))),
    ];
    let mut used: BTreeSet<String> = taken.iter().map(|name| name.to_string()).collect();
    let name = |index: usize| {
        let named = choices.iter().filter_map(|names| unique(names, index));
        let numbered = (1..).map(|number| format!("{}_{number}", groups[index].kind()));
        named.chain(numbered).find(|name| used.insert(name.clone())).unwrap_or_default()
    };
    (0..groups.len()).map(name).collect()
}
