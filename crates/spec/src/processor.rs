//! Processor models.

use base::units::{Frequency, Memory, Power};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Extra, Notes};

/// A processor model. Its figures are for one socket.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Processor {
    /// The full name, such as `AMD EPYC 7713`.
    pub model: Option<String>,
    /// The microarchitecture, such as `Zen 3`.
    pub architecture: Option<String>,
    pub description: Option<String>,
    pub cores: Option<u64>,
    /// The most hardware threads that a core can run. A node type may use fewer.
    pub threads_per_core: Option<u64>,
    pub numa_domains: Option<u64>,
    pub min_clock: Option<Frequency>,
    /// The base clock rate.
    pub clock: Option<Frequency>,
    pub turbo_clock: Option<Frequency>,
    /// The link between sockets, such as `QPI, 8 GT/s`.
    pub bus: Option<String>,
    /// The thermal design power.
    pub power: Option<Power>,
    /// The range of core voltages, such as `0.6–1.35 V`.
    pub voltage: Option<String>,
    /// The manufacturing process, such as `7 nm`.
    pub process: Option<String>,
    /// The kind of socket, such as `SP3`.
    pub socket: Option<String>,
    pub caches: Vec<Cache>,
    pub tlbs: Vec<Tlb>,
    /// Keeps the entry out of everything that is published.
    pub hidden: bool,
    pub notes: Notes,
    pub extra: Extra,
}

/// One cache of a processor.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cache {
    /// Such as `L1 data` or `L3`.
    pub name: String,
    /// The size of one instance.
    pub size: Option<Memory>,
    /// How many cores share one instance: 1 for a private cache.
    pub shared_by: Option<u64>,
    /// The associativity.
    pub ways: Option<u64>,
    pub line_size: Option<Memory>,
    /// Whether it also holds what the levels below it hold.
    pub inclusive: Option<bool>,
}

/// One translation lookaside buffer of a processor.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tlb {
    /// Such as `Data TLB`.
    pub name: String,
    #[serde(default)]
    pub page_sizes: Vec<Memory>,
    pub entries: Option<u64>,
    /// The associativity.
    pub ways: Option<u64>,
    /// Its size, where that is published in place of its entries.
    pub size: Option<Memory>,
    pub line_size: Option<Memory>,
}
