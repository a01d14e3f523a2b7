//! Published processors and node types.

use base::hostlist::HostList;
use base::units::{Amount, Flops, Frequency, Limit, Memory, Power, Storage};
use indexmap::IndexMap;

use super::secrets::Secrets;
use crate::node::Disk;
use crate::processor::{Cache, Tlb};
use crate::storage::StorageScope;
use crate::{
    Cluster, EntryKind as Kind, Extra, Gpu, GpuSlice, LocalStorage, Members, NodeType, Notes,
    Processor, Role, Stated, Totals,
};

public! {
    pub struct PublicProcessor(processor: &Processor, secrets: &Secrets<'_>) {
        model: Option<String>,
        architecture: Option<String>,
        description: Option<String> = secrets.text(&processor.description),
        cores: Option<u64>,
        threads_per_core: Option<u64>,
        numa_domains: Option<u64>,
        min_clock: Option<Frequency>,
        clock: Option<Frequency>,
        turbo_clock: Option<Frequency>,
        bus: Option<String>,
        power: Option<Power>,
        voltage: Option<String>,
        process: Option<String>,
        socket: Option<String>,
        caches: Vec<PublicCache> =
            processor.caches.iter().map(|cache| PublicCache::of(cache, secrets)).collect(),
        tlbs: Vec<PublicTlb> = processor.tlbs.iter().map(|tlb| PublicTlb::of(tlb, secrets)).collect(),
        notes: Notes = secrets.notes(&processor.notes),
        extra: Extra = secrets.extra(&processor.extra),
    }

    pub struct PublicCache(cache: &Cache, secrets: &Secrets<'_>) {
        name: String = secrets.redact(&cache.name),
        size: Option<Memory>,
        shared_by: Option<u64>,
        ways: Option<u64>,
        line_size: Option<Memory>,
        inclusive: Option<bool>,
    }

    pub struct PublicTlb(tlb: &Tlb, secrets: &Secrets<'_>) {
        name: String = secrets.redact(&tlb.name),
        page_sizes: Vec<Memory>,
        entries: Option<u64>,
        ways: Option<u64>,
        size: Option<Memory>,
        line_size: Option<Memory>,
    }

    pub struct PublicNodeType(node: &NodeType, key: &str, cluster: &Cluster, secrets: &Secrets<'_>) {
        name: String = secrets.name(&node.name, key),
        aliases: Vec<String> = secrets.texts(&node.aliases),
        description: Option<String> = secrets.text(&node.description),
        role: Role,
        system: Option<String> = secrets.key(Kind::System, &node.system),
        model: Option<String>,
        vendor: Option<String>,
        os: Option<String>,
        hosts: Option<HostList> = node.hosts.as_ref().and_then(|hosts| secrets.hosts_of(node, hosts)),
        count: Option<u64> = node.node_count().or(node.stated.node_count()),
        cpu: Option<String> = secrets.key(Kind::Processor, &node.cpu),
        sockets: Option<u64>,
        slurm_sockets: Option<u64>,
        cores_per_socket: Option<u64> = node.socket_cores(cluster),
        cores_per_node: Option<u64> = node.cores(cluster).or(node.stated.cores_per_node),
        threads_per_core: Option<u64>,
        cpus_per_node: Option<u64> = node.cpus(cluster),
        reserved_cores: Option<u64>,
        numa_domains: Option<u64>,
        peak_flops: Option<Flops>,
        memory: Option<Memory>,
        usable_memory: Option<Memory>,
        memory_type: Option<String>,
        hbm: Option<Memory>,
        swap: Option<Memory>,
        disks: Option<Vec<PublicDisk>> = node.disks.as_ref()
            .map(|disks| disks.iter().map(|disk| PublicDisk::of(disk, secrets)).collect()),
        tmp_disk: Option<Memory>,
        local_storage: Option<PublicLocalStorage> =
            node.local_storage.as_ref().map(|storage| PublicLocalStorage::of(storage, secrets)),
        gpus: Option<Vec<PublicGpu>> =
            node.gpu_list(cluster).map(|gpus| gpus.iter().map(PublicGpu::of).collect()),
        gres: Option<IndexMap<String, Amount>>,
        features: Option<Vec<String>> = secrets.given_keys(Kind::Feature, &node.features),
        host_features: IndexMap<String, Option<HostList>> =
            secrets.entries(Kind::Feature, &node.host_features, |_, hosts| secrets.hosts_of(node, hosts)),
        networks: Vec<String> = secrets.keys(Kind::Network, &node.networks),
        stated: Stated,
        notes: Notes = secrets.notes(&node.notes),
        extra: Extra = secrets.extra(&node.extra),
        totals: Totals = Members::of_type(key, node).totals(cluster).or_stated(&node.stated),
        /// Filled in once the partitions are published.
        partitions: Vec<String> = Vec::new(),
        threads_per_node: Option<u64> = node.threads(cluster).or(node.stated.threads_per_node),
        gpus_per_node: Option<u64> = node.gpu_count(cluster).or(node.stated.gpus_per_node),
    }

    pub struct PublicGpu(gpu: &Gpu) {
        #[serde(rename = "type")]
        kind: Option<String>,
        model: Option<String>,
        count: Option<u64>,
        memory: Option<Memory>,
        memory_type: Option<String>,
        cores: Option<u64>,
        aliases: Vec<String>,
        slices: Vec<PublicGpuSlice> = gpu.slices.iter().map(PublicGpuSlice::of).collect(),
    }

    pub struct PublicGpuSlice(slice: &GpuSlice) {
        #[serde(rename = "type")]
        kind: String,
        count: Option<u64>,
        memory: Option<Memory>,
    }

    pub struct PublicDisk(disk: &Disk, secrets: &Secrets<'_>) {
        kind: Option<String>,
        model: Option<String>,
        count: Option<u64>,
        size: Option<Storage>,
        description: Option<String> = secrets.text(&disk.description),
    }

    pub struct PublicLocalStorage(storage: &LocalStorage, secrets: &Secrets<'_>) {
        description: Option<String> = secrets.text(&storage.description),
        path: Option<String> = secrets.text(&storage.path),
        variable: Option<String>,
        media: Option<String>,
        scope: Option<StorageScope>,
        capacity: Option<Storage>,
        default_size: Option<Storage>,
        max_size: Option<Limit<Storage>>,
        gres: Option<String>,
        billed: Option<bool>,
    }
}

impl PublicGpu {
    /// Such as `NVIDIA A100` or `a100`.
    pub fn name(&self) -> Option<&str> {
        self.model.as_deref().or(self.kind.as_deref())
    }
}
