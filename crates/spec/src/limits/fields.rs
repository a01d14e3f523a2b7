//! The list of limits of the scheduler, partitions, QoS and shared quotas. A new limit is one entry
//! here: its comment for the schema, its name in the spec, the type of its amount, and its
//! [`LimitKey`].
//!
//! Serde cannot both flatten a struct and refuse unknown keys, so a macro gives each owner the
//! same fields.
//!
//! [`LimitKey`]: crate::LimitKey

/// Declares a struct with its own fields, any `defaults` that it lists, and every limit.
macro_rules! with_all_limits {
    ($(#[$meta:meta])* pub struct $name:ident { $($own:tt)* } $(defaults { $($defaults:tt)* })?) => {
        $crate::limits::fields::with_limits!(
            $(#[$meta])* pub struct $name { $($own)* }
            limits {
                $($($defaults)*)?
                /// The longest that a job may run.
                max_time: Duration = (Max, Time, Job),
                /// The shortest time limit that a job may ask for.
                min_time: Duration = (Min, Time, Job),
                /// The fewest nodes of a job.
                min_nodes: u64 = (Min, Nodes, Job),
                /// The most nodes of a job.
                max_nodes: u64 = (Max, Nodes, Job),
                /// The most nodes of all running jobs of a user.
                max_nodes_per_user: u64 = (Max, Nodes, User),
                /// The most nodes of all running jobs of an account.
                max_nodes_per_account: u64 = (Max, Nodes, Account),
                /// The most nodes of all running jobs of all users.
                max_nodes_in_total: u64 = (Max, Nodes, Total),
                /// The fewest CPUs of a job.
                min_cpus: u64 = (Min, Cpus, Job),
                /// The most CPUs of a job.
                max_cpus: u64 = (Max, Cpus, Job),
                /// The most CPUs of a job on one node.
                max_cpus_per_node: u64 = (Max, Cpus, Node),
                /// The most CPUs of all running jobs of a user.
                max_cpus_per_user: u64 = (Max, Cpus, User),
                /// The most CPUs of all running jobs of an account.
                max_cpus_per_account: u64 = (Max, Cpus, Account),
                /// The most CPUs of all running jobs of all users.
                max_cpus_in_total: u64 = (Max, Cpus, Total),
                /// The least memory of a job.
                min_memory: Memory = (Min, Memory, Job),
                /// The most memory of a job.
                max_memory: Memory = (Max, Memory, Job),
                /// The most memory of a job on one node.
                max_memory_per_node: Memory = (Max, Memory, Node),
                /// The most memory of all running jobs of a user.
                max_memory_per_user: Memory = (Max, Memory, User),
                /// The most memory of all running jobs of an account.
                max_memory_per_account: Memory = (Max, Memory, Account),
                /// The most memory of all running jobs of all users.
                max_memory_in_total: Memory = (Max, Memory, Total),
                /// The fewest GPUs of a job.
                min_gpus: u64 = (Min, Gpus, Job),
                /// The most GPUs of a job.
                max_gpus: u64 = (Max, Gpus, Job),
                /// The most GPUs of a job on one node.
                max_gpus_per_node: u64 = (Max, Gpus, Node),
                /// The most GPUs of all running jobs of a user.
                max_gpus_per_user: u64 = (Max, Gpus, User),
                /// The most GPUs of all running jobs of an account.
                max_gpus_per_account: u64 = (Max, Gpus, Account),
                /// The most GPUs of all running jobs of all users.
                max_gpus_in_total: u64 = (Max, Gpus, Total),
                /// The most CPUs of a job on one socket.
                max_cpus_per_socket: u64 = (Max, Cpus, Socket),
                /// The most memory for each CPU. Slurm adds CPUs to a job that asks for more.
                max_memory_per_cpu: Memory = (Max, Memory, Cpu),
                /// The most memory for each physical core, however many CPUs it has.
                max_memory_per_core: Memory = (Max, Memory, Core),
                /// The most nodes times minutes of a job.
                max_node_minutes: u64 = (Max, NodeMinutes, Job),
                /// The most CPUs times minutes of a job.
                max_cpu_minutes: u64 = (Max, CpuMinutes, Job),
                /// The most GPUs times minutes of a job.
                max_gpu_minutes: u64 = (Max, GpuMinutes, Job),
                /// The most running jobs of a user.
                max_running_jobs_per_user: u64 = (Max, RunningJobs, User),
                /// The most running jobs of an account.
                max_running_jobs_per_account: u64 = (Max, RunningJobs, Account),
                /// The most running jobs of all users.
                max_running_jobs_in_total: u64 = (Max, RunningJobs, Total),
                /// The most running and waiting jobs of a user.
                max_submitted_jobs_per_user: u64 = (Max, SubmittedJobs, User),
                /// The most running and waiting jobs of an account.
                max_submitted_jobs_per_account: u64 = (Max, SubmittedJobs, Account),
                /// The most running and waiting jobs of all users.
                max_submitted_jobs_in_total: u64 = (Max, SubmittedJobs, Total),
            }
            gres_limits {
                /// The fewest generic resources of a job, by `name` or `name:type`.
                min_gres = (Min, Job),
                /// The most generic resources of a job, by `name` or `name:type`.
                max_gres = (Max, Job),
                /// The most generic resources of a job on one node, by `name` or `name:type`.
                max_gres_per_node = (Max, Node),
                /// The most generic resources of all running jobs of a user, by `name` or `name:type`.
                max_gres_per_user = (Max, User),
                /// The most generic resources of all running jobs of an account, by `name` or `name:type`.
                max_gres_per_account = (Max, Account),
                /// The most generic resources of all running jobs of all users, by `name` or `name:type`.
                max_gres_in_total = (Max, Total),
            }
        );
    };
}

/// Declares a struct with its own fields and the limits that it lists.
macro_rules! with_limits {
    (
        $(#[$meta:meta])* pub struct $name:ident { $($own:tt)* }
        limits { $($(#[$doc:meta])* $field:ident: $type:ident = ($side:ident, $resource:ident, $scope:ident),)* }
        gres_limits { $($(#[$gres_doc:meta])* $gres:ident = ($gres_side:ident, $gres_scope:ident),)* }
    ) => {
        $(#[$meta])*
        pub struct $name {
            $($own)*
            $($(#[$doc])* pub $field: Option<base::units::Limit<$type>>,)*
            $(
                $(#[$gres_doc])*
                pub $gres: indexmap::IndexMap<String, base::units::Limit<base::units::Amount>>,
            )*
        }

        impl $name {
            /// The name of each field that holds one limit.
            pub const LIMIT_FIELDS: &[&str] = &[$(stringify!($field),)*];

            /// The name of each field that holds a table of limits on generic resources.
            pub const GRES_LIMIT_FIELDS: &[&str] = &[$(stringify!($gres),)*];

            /// The limits and defaults that it sets itself, whether or not they are in effect.
            pub fn own_limits<'a>(&'a self, origin: $crate::Origin<'a>) -> Vec<$crate::SpecLimit<'a>> {
                use $crate::{LimitKey, Resource, Scope, Side, SpecLimit};
                let mut limits = Vec::new();
                $(if let Some(value) = self.$field {
                    let key = LimitKey::new(Side::$side, Resource::$resource, Scope::$scope);
                    limits.push(SpecLimit::new(key, value, origin, stringify!($field)));
                })*
                $(for (name, &value) in &self.$gres {
                    let resource = Resource::gres($crate::GresName::parse(name));
                    let key = LimitKey::new(Side::$gres_side, resource, Scope::$gres_scope);
                    let limit = SpecLimit::new(key, value, origin, stringify!($gres));
                    limits.push(SpecLimit { gres: Some(name), ..limit });
                })*
                limits
            }

            /// Removes its limits on the generic resources that `is_meant`.
            pub fn drop_gres_limits(&mut self, is_meant: impl Fn(&str) -> bool) {
                $(self.$gres.retain(|name, _| !is_meant(name));)*
            }
        }
    };
}

pub(crate) use {with_all_limits, with_limits};
