//! The scheduler, and the settings that hold for all of its partitions.

use base::units::{Duration, Limit, Memory};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::fields::with_all_limits;
use super::{Extra, Notes};

with_all_limits! {
    /// The batch system.
    #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
    #[serde(default, deny_unknown_fields)]
    pub struct Scheduler {
        /// Such as `slurm`.
        // This is the spelling that readers see. Code asks `kind()`.
        #[serde(rename = "kind")]
        pub name: Option<String>,
        /// Such as `"24.05"`. It decides which options exist.
        pub version: Option<String>,
        /// Whether the figures come from Slurm itself, so that what the spec lacks, Slurm lacks too.
        pub imported: bool,
        /// Long options that the site's plugins add, without their dashes.
        pub extra_options: Vec<String>,
        /// Options that every job must give, such as `--account`.
        pub required_options: Vec<String>,
        /// Options that no job may give: `--mem` with any value, or `--mem=0` with that one.
        pub forbidden_options: Vec<String>,
        /// The smallest unit that a job is given.
        pub allocation: Option<Allocation>,
        /// Whether memory is allocated like CPUs: `*_Memory` in `SelectTypeParameters`.
        pub tracks_memory: Option<bool>,
        /// Whether `--gpus`, `--gpus-per-task`, `--cpus-per-gpu` and `--mem-per-gpu` work. They need
        /// `select/cons_tres`.
        pub gpu_options: Option<bool>,
        /// `CR_ONE_TASK_PER_CORE`.
        pub one_task_per_core: Option<bool>,
        /// `EnforcePartLimits`.
        pub enforce_partition_limits: Option<Enforcement>,
        /// Whether `AccountingStorageEnforce` has `limits`.
        pub enforce_qos_limits: Option<bool>,
        /// Whether `AccountingStorageEnforce` has `qos`.
        pub enforce_qos: Option<bool>,
        /// `MaxArraySize`: one more than the highest index.
        pub max_array_size: Option<Limit<u64>>,
        /// The most tasks that one array may have.
        pub max_array_tasks: Option<Limit<u64>>,
        pub max_tasks_per_node: Option<Limit<u64>>,
        /// `MaxJobCount`.
        pub max_jobs: Option<Limit<u64>>,
        /// `GresTypes`.
        pub gres_types: Option<Vec<String>>,
        /// How many of each licence there are.
        pub licenses: Option<IndexMap<String, u64>>,
        /// `JobSubmitPlugins`.
        pub submit_plugins: Vec<String>,
        pub notes: Notes,
        pub extra: Extra,
    }
    // These, and the limits, hold for the partitions that have none of their own.
    defaults {
        /// The time limit of a job that gives none.
        default_time: Duration = (Default, Time, Job),
        default_memory_per_cpu: Memory = (Default, Memory, Cpu),
        /// For each physical core, however many CPUs it has.
        default_memory_per_core: Memory = (Default, Memory, Core),
        default_memory_per_node: Memory = (Default, Memory, Node),
        default_memory_per_gpu: Memory = (Default, Memory, Gpu),
        default_cpus_per_gpu: u64 = (Default, Cpus, Gpu),
    }
}

impl Scheduler {
    /// A scheduler that is not named is taken for Slurm.
    pub fn kind(&self) -> SchedulerKind {
        match &self.name {
            Some(name) if !name.eq_ignore_ascii_case("slurm") => SchedulerKind::Other,
            _ => SchedulerKind::Slurm,
        }
    }
}

/// Which batch system a cluster runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SchedulerKind {
    Slurm,
    /// One whose jobs cannot be checked.
    Other,
}

/// The smallest unit that a job is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Allocation {
    Cpu,
    Core,
    Socket,
    Node,
}

/// Which partitions' limits a job must meet when it is submitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Enforcement {
    All,
    Any,
    No,
}
