//! Totals as a centre states them.

use base::units::{Flops, Memory};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Figures that the centre publishes. Each is compared with the computed one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Stated {
    /// The number of nodes.
    pub nodes: Option<u64>,
    /// The same as `nodes`.
    pub count: Option<u64>,
    /// Nodes without GPUs.
    pub cpu_nodes: Option<u64>,
    /// Nodes with GPUs.
    pub gpu_nodes: Option<u64>,
    pub sockets: Option<u64>,
    /// Physical cores.
    pub cores: Option<u64>,
    /// Hardware threads.
    pub threads: Option<u64>,
    pub gpus: Option<u64>,
    /// CUDA cores or stream processors.
    pub gpu_cores: Option<u64>,
    /// Installed memory.
    pub memory: Option<Memory>,
    pub gpu_memory: Option<Memory>,
    /// The theoretical peak, such as `"1.88 PFLOPS"`.
    pub peak_flops: Option<Flops>,
    pub cores_per_node: Option<u64>,
    pub threads_per_node: Option<u64>,
    pub gpus_per_node: Option<u64>,
    pub memory_per_node: Option<Memory>,
    pub memory_per_core: Option<Memory>,
}

impl Stated {
    /// The number of nodes, by either of its keys.
    pub fn node_count(&self) -> Option<u64> {
        self.nodes.or(self.count)
    }
}
