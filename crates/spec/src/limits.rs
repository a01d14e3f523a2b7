//! The limits that partitions and QoS have in common.
//!
//! Serde cannot both flatten a struct and refuse unknown keys, so a macro gives each owner the
//! same fields. Checks rely on the names: `min_`, `default_` or `max_`, a resource, then a scope.

use std::fmt;

use base::units::{Amount, Duration, Memory, grouped};
use serde::Serialize;

/// Declares a struct with its own fields and every limit, and gives it `figures()`.
macro_rules! with_limits {
    ($(#[$meta:meta])* pub struct $name:ident { $($own:tt)* }) => {
        with_limits!(
            @declare [$(#[$meta])*] $name { $($own)* }
            {
                /// The longest that a job may run.
                max_time: Duration,
                /// The shortest time limit that a job may ask for.
                min_time: Duration,
                /// The fewest nodes of a job.
                min_nodes: u64,
                /// The most nodes of a job.
                max_nodes: u64,
                /// The most nodes of all running jobs of a user.
                max_nodes_per_user: u64,
                /// The most nodes of all running jobs of an account.
                max_nodes_per_account: u64,
                /// The most nodes of all running jobs of all users.
                max_nodes_in_total: u64,
                /// The fewest CPUs of a job.
                min_cpus: u64,
                /// The most CPUs of a job.
                max_cpus: u64,
                /// The most CPUs of a job on one node.
                max_cpus_per_node: u64,
                /// The most CPUs of all running jobs of a user.
                max_cpus_per_user: u64,
                /// The most CPUs of all running jobs of an account.
                max_cpus_per_account: u64,
                /// The most CPUs of all running jobs of all users.
                max_cpus_in_total: u64,
                /// The least memory of a job.
                min_memory: Memory,
                /// The most memory of a job.
                max_memory: Memory,
                /// The most memory of a job on one node.
                max_memory_per_node: Memory,
                /// The most memory of all running jobs of a user.
                max_memory_per_user: Memory,
                /// The most memory of all running jobs of an account.
                max_memory_per_account: Memory,
                /// The most memory of all running jobs of all users.
                max_memory_in_total: Memory,
                /// The fewest GPUs of a job.
                min_gpus: u64,
                /// The most GPUs of a job.
                max_gpus: u64,
                /// The most GPUs of a job on one node.
                max_gpus_per_node: u64,
                /// The most GPUs of all running jobs of a user.
                max_gpus_per_user: u64,
                /// The most GPUs of all running jobs of an account.
                max_gpus_per_account: u64,
                /// The most GPUs of all running jobs of all users.
                max_gpus_in_total: u64,
                /// The most CPUs of a job on one socket.
                max_cpus_per_socket: u64,
                /// The most memory for each CPU. Slurm adds CPUs to a job that asks for more.
                max_memory_per_cpu: Memory,
                /// The most memory for each physical core, however many CPUs it has.
                max_memory_per_core: Memory,
                /// The most nodes times minutes of a job.
                max_node_minutes: u64,
                /// The most CPUs times minutes of a job.
                max_cpu_minutes: u64,
                /// The most GPUs times minutes of a job.
                max_gpu_minutes: u64,
                /// The most running jobs of a user.
                max_running_jobs_per_user: u64,
                /// The most running jobs of an account.
                max_running_jobs_per_account: u64,
                /// The most running jobs of all users.
                max_running_jobs_in_total: u64,
                /// The most running and waiting jobs of a user.
                max_submitted_jobs_per_user: u64,
                /// The most running and waiting jobs of an account.
                max_submitted_jobs_per_account: u64,
                /// The most running and waiting jobs of all users.
                max_submitted_jobs_in_total: u64,
            }
            {
                /// The fewest generic resources of a job, by `name` or `name:type`.
                min_gres,
                /// The most generic resources of a job, by `name` or `name:type`.
                max_gres,
                /// The most generic resources of a job on one node, by `name` or `name:type`.
                max_gres_per_node,
                /// The most generic resources of all running jobs of a user, by `name` or `name:type`.
                max_gres_per_user,
                /// The most generic resources of all running jobs of an account, by `name` or `name:type`.
                max_gres_per_account,
                /// The most generic resources of all running jobs of all users, by `name` or `name:type`.
                max_gres_in_total,
            }
        );
    };
    (
        @declare [$($meta:tt)*] $name:ident { $($own:tt)* }
        { $($(#[$doc:meta])* $key:ident: $type:ident,)* }
        { $($(#[$gres_doc:meta])* $gres:ident,)* }
    ) => {
        $($meta)*
        pub struct $name {
            $($own)*
            $($(#[$doc])* pub $key: Option<base::units::Limit<$type>>,)*
            $(
                $(#[$gres_doc])*
                pub $gres: indexmap::IndexMap<String, base::units::Limit<base::units::Amount>>,
            )*
        }

        impl $name {
            /// Each limit that is given, by its key, such as `max_time` or `max_gres.tmpfs`.
            pub fn figures(&self) -> Vec<(String, base::units::Limit<$crate::Figure>)> {
                let plain = [$((stringify!($key), self.$key.map(|limit| limit.map(Into::into))),)*];
                let gres = [$((stringify!($gres), &self.$gres),)*].into_iter().flat_map(|(key, all)| {
                    all.iter().map(move |(name, limit)| (format!("{key}.{name}"), limit.map(Into::into)))
                });
                let plain = plain.into_iter().filter_map(|(key, limit)| Some((key.to_owned(), limit?)));
                plain.chain(gres).collect()
            }

            /// Each table of limits on generic resources.
            pub fn gres_limits_mut(
                &mut self,
            ) -> impl Iterator<Item = &mut indexmap::IndexMap<String, base::units::Limit<base::units::Amount>>> {
                [$(&mut self.$gres,)*].into_iter()
            }
        }
    };
}

pub(super) use with_limits;

/// The value of any limit. Only figures of one kind are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum Figure {
    Count(u64),
    Time(Duration),
    Memory(Memory),
    Amount(Amount),
}

macro_rules! figures {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for Figure {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

figures!(Count(u64), Time(Duration), Memory(Memory), Amount(Amount));

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => f.write_str(&grouped(*count)),
            Self::Time(time) => time.fmt(f),
            Self::Memory(memory) => memory.fmt(f),
            Self::Amount(amount) => amount.fmt(f),
        }
    }
}
