//! The tables of a spec whose entries have names, for code that treats several kinds alike.

use EntryKind::*;

use crate::{Cluster, List};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntryKind {
    System,
    Processor,
    NodeType,
    Feature,
    Partition,
    Qos,
    FileSystem,
    LoginHost,
    Network,
}

impl EntryKind {
    pub const ALL: [Self; 9] =
        [System, Processor, NodeType, Feature, Partition, Qos, FileSystem, LoginHost, Network];

    /// The key of the table that holds such entries.
    pub fn table(self) -> &'static str {
        match self {
            System => "systems",
            Processor => "cpus",
            NodeType => "nodes",
            Feature => "features",
            Partition => "partitions",
            Qos => "qos",
            FileSystem => "filesystems",
            LoginHost => "login_hosts",
            Network => "networks",
        }
    }

    /// What messages call such an entry.
    pub fn noun(self) -> &'static str {
        match self {
            System => "system",
            Processor => "processor",
            NodeType => "node type",
            Feature => "feature",
            Partition => "partition",
            Qos => "QoS",
            FileSystem => "file system",
            LoginHost => "login host",
            Network => "network",
        }
    }
}

/// What entries of every kind have in common.
pub struct Entry<'a> {
    pub key: &'a str,
    /// The names that it goes by besides its key.
    pub other_names: Vec<&'a str>,
    pub hidden: bool,
}

impl Cluster {
    pub fn entries(&self, kind: EntryKind) -> Vec<Entry<'_>> {
        macro_rules! entries {
            ($table:ident $(, $names:ident)*) => {
                Vec::from_iter(self.$table.iter().map(|(key, entry)| {
                    let names = std::iter::empty()$(.chain(&entry.$names))*;
                    Entry { key, other_names: names.map(String::as_str).collect(), hidden: entry.hidden }
                }))
            };
        }
        match kind {
            System => entries!(systems, name),
            Processor => entries!(cpus),
            NodeType => entries!(nodes, name, aliases),
            Feature => entries!(features),
            Partition => entries!(partitions),
            Qos => entries!(qos),
            FileSystem => entries!(filesystems, name, aliases),
            LoginHost => entries!(login_hosts, address),
            Network => entries!(networks, name),
        }
    }

    /// Whether the cluster has no entry of this kind that the spec lacks.
    pub fn lists_all(&self, kind: EntryKind) -> bool {
        self.is_complete(match kind {
            NodeType => List::Nodes,
            Feature => List::Features,
            Partition => List::Partitions,
            Qos => List::Qos,
            FileSystem => List::Filesystems,
            LoginHost => List::LoginHosts,
            System | Processor | Network => return true,
        })
    }
}
