//! Node types.

use base::hostlist::HostList;
use base::units::{Amount, Flops, Memory, Storage};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Extra, LocalStorage, Notes, Stated};

/// Nodes with the same hardware. Every figure but `count` is for one node.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NodeType {
    /// The name that readers see. By default, its key.
    pub name: Option<String>,
    /// Other names by which tables in pages refer to it.
    pub aliases: Vec<String>,
    pub description: Option<String>,
    /// Only compute nodes count towards the cluster's totals.
    pub role: Role,
    /// The key of its entry in `systems`.
    pub system: Option<String>,
    /// The server, blade or chassis.
    pub model: Option<String>,
    pub vendor: Option<String>,
    /// The operating system, where it is not the cluster's.
    pub os: Option<String>,
    /// A host list such as `n[001-120]`.
    pub hosts: Option<HostList>,
    /// Keeps `hosts` out of everything that is published.
    pub hide_hosts: bool,
    /// The number of nodes. By default, the number of `hosts`.
    pub count: Option<u64>,
    /// The key of its processor in `cpus`.
    pub cpu: Option<String>,
    /// Physical sockets.
    pub sockets: Option<u64>,
    /// Slurm's `Sockets`, where that is not the physical number, as when it counts NUMA domains.
    pub slurm_sockets: Option<u64>,
    /// By default, the `cores` of the processor.
    pub cores_per_socket: Option<u64>,
    /// By default, sockets times cores per socket.
    pub cores_per_node: Option<u64>,
    /// Hardware threads in use: 1 where SMT is off.
    pub threads_per_core: Option<u64>,
    /// Slurm's `CPUs`, where that is not the number of hardware threads.
    pub cpus_per_node: Option<u64>,
    /// Cores that are kept for the system, and that jobs cannot have.
    pub reserved_cores: Option<u64>,
    pub numa_domains: Option<u64>,
    /// The theoretical peak of one node with its GPUs, such as `"4.6 TFLOPS"`.
    pub peak_flops: Option<Flops>,
    /// Installed memory.
    pub memory: Option<Memory>,
    /// The most that jobs can have: Slurm's `RealMemory` less `MemSpecLimit`.
    pub usable_memory: Option<Memory>,
    /// Such as `DDR5-4800`.
    pub memory_type: Option<String>,
    /// High-bandwidth memory of the processors, besides `memory`.
    pub hbm: Option<Memory>,
    pub swap: Option<Memory>,
    /// Local disks. An empty list means a diskless node.
    pub disks: Option<Vec<Disk>>,
    /// Slurm's `TmpDisk`, which `--tmp` is compared with.
    pub tmp_disk: Option<Memory>,
    /// Temporary space on the node itself.
    pub local_storage: Option<LocalStorage>,
    /// Once any node type lists GPUs, one that lists none has none.
    pub gpus: Option<Vec<Gpu>>,
    /// Other generic resources, by `name` or `name:type`, such as `{ tmpfs = "800G" }`.
    pub gres: Option<IndexMap<String, Amount>>,
    /// What `--constraint` can ask for.
    pub features: Option<Vec<String>>,
    /// Features that only some of its hosts have, such as `{ rack1 = "n[001-032]" }`.
    pub host_features: IndexMap<String, HostList>,
    /// The keys of its entries in `networks`.
    pub networks: Vec<String>,
    /// Published figures for all nodes of this type. Each is recomputed.
    pub stated: Stated,
    /// Keeps the entry out of everything that is published.
    pub hidden: bool,
    pub notes: Notes,
    pub extra: Extra,
}

/// What a node is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Compute,
    Login,
    /// Management and other services.
    Service,
    Storage,
    Transfer,
    #[serde(alias = "visualization")]
    Visualisation,
}

/// The GPUs of one model in a node.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Gpu {
    /// The type that `--gres=gpu:TYPE` takes, such as `a100`.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// Other names for it, in pages and in `--gres`.
    pub aliases: Vec<String>,
    /// The full name, such as `NVIDIA A100`.
    pub model: Option<String>,
    /// How many a node has.
    pub count: Option<u64>,
    /// The memory of one GPU.
    pub memory: Option<Memory>,
    /// Such as `HBM2e`.
    pub memory_type: Option<String>,
    /// The CUDA cores or stream processors of one GPU.
    pub cores: Option<u64>,
    /// The parts into which some or all of these GPUs are divided (MIG). Totals do not count them.
    pub slices: Vec<GpuSlice>,
}

/// Parts of one size of a divided GPU, which a job asks for as it does for a whole one.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GpuSlice {
    /// The type that `--gres=gpu:TYPE` takes, such as `1g.10gb`.
    #[serde(rename = "type")]
    pub kind: String,
    /// How many a node has.
    pub count: Option<u64>,
    /// The memory of one slice.
    pub memory: Option<Memory>,
}

/// The disks of one model in a node.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Disk {
    /// Such as `SSD`, `NVMe` or `HDD`.
    pub kind: Option<String>,
    pub model: Option<String>,
    /// How many a node has. By default, one.
    pub count: Option<u64>,
    /// The size of one disk.
    pub size: Option<Storage>,
    /// How they are arranged or used, such as `RAID 1`.
    pub description: Option<String>,
}

impl Gpu {
    /// Its type and its aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.kind.iter().chain(&self.aliases).map(String::as_str)
    }

    /// Every type by which a job asks for it or for a slice of it.
    pub fn gres_types(&self) -> impl Iterator<Item = &str> {
        self.names().chain(self.slices.iter().map(|slice| slice.kind.as_str()))
    }
}

impl NodeType {
    /// How many nodes there are. The hosts decide where both are given.
    pub fn node_count(&self) -> Option<u64> {
        self.hosts.as_ref().map(HostList::len).or(self.count)
    }

    /// The features that all or some of its nodes have.
    pub fn feature_names(&self) -> impl Iterator<Item = &str> {
        self.features.iter().flatten().chain(self.host_features.keys()).map(String::as_str)
    }

    /// The physical cores of one socket by the node type's own figures, whatever its processor has.
    pub fn socket_cores_as_given(&self) -> Option<u64> {
        let divided = || {
            let (cores, sockets) = (self.cores_per_node?, self.sockets?);
            if cores.is_multiple_of(sockets) { cores.checked_div(sockets) } else { None }
        };
        self.cores_per_socket.or_else(divided)
    }

    /// The most memory that a job could have on one node: usable if that is known, else installed.
    pub fn job_memory(&self) -> Option<Memory> {
        self.usable_memory.or(self.memory)
    }
}
