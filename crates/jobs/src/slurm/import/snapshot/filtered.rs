//! The output of `scontrol show config` with lines left out, as by `grep`.
//!
//! A setting that such a listing lacks is unknown, and does not have Slurm's default.

use base::diagnostic::Diagnostic;

use super::settings;
use crate::slurm::import::fact::Facts;
use crate::slurm::import::files::record::Record;
use crate::slurm::import::rules::{Fallible, SAVE_CONFIG, setting_gap};

/// The settings that every version prints, under any of their names, and the keys that they give.
const ALWAYS_PRINTED: [(&[&str], &[&str]); 11] = [
    (&["AccountingStorageEnforce"], &["enforce_qos", "enforce_qos_limits"]),
    (&["DefMemPerNode", "DefMemPerCPU"], &["default_memory_per_node", "default_memory_per_cpu"]),
    (&["EnforcePartLimits"], &["enforce_partition_limits"]),
    (&["GresTypes"], &["gres_types"]),
    (&["JobSubmitPlugins"], &["submit_plugins"]),
    (&["Licenses"], &["licenses"]),
    (&["MaxArraySize"], &["max_array_size"]),
    (&["MaxJobCount"], &["max_jobs"]),
    (&["MaxMemPerNode", "MaxMemPerCPU"], &["max_memory_per_node", "max_memory_per_cpu"]),
    (&["MaxTasksPerNode"], &["max_tasks_per_node"]),
    (&["SelectType"], &["gpu_options"]),
];

/// Those whose absence does not show that lines were left out.
const OTHERS: [(&[&str], &[&str]); 3] = [
    (&["JobDefaults"], &["default_memory_per_gpu", "default_cpus_per_gpu"]),
    (&["SchedulerParameters"], &["max_array_tasks"]),
    (&["SelectTypeParameters"], &["allocation", "tracks_memory", "one_task_per_core"]),
];

/// Takes what a filtered listing lacks from `slurm.conf`. Without that file, leaves it out
/// and returns a warning.
pub fn complete(
    printed: &Record,
    facts: &mut Facts,
    conf: Option<&Record>,
) -> Fallible<Option<Diagnostic>> {
    let is_missing = |(names, _): &(&[&str], &[&str])| printed.any(names).is_none();
    let Some((first, _)) = ALWAYS_PRINTED.into_iter().find(is_missing) else { return Ok(None) };
    for (_, keys) in ALWAYS_PRINTED.into_iter().chain(OTHERS).filter(is_missing) {
        facts.0.retain(|fact| !keys.contains(&fact.key.as_str()));
    }
    let Some(conf) = conf else {
        let message = format!("the output is filtered: it does not give `{}`", first[0]);
        let help = format!("for the rest, import the whole output of `{SAVE_CONFIG}`");
        return Ok(Some(setting_gap(printed.name().span(), message, help)));
    };
    for fact in settings::scheduler(conf)?.0 {
        if facts.get(&fact.key).is_none() {
            facts.0.push(fact);
        }
    }
    Ok(None)
}
