//! Turns the columns of `sacctmgr show qos` into a spec's keys.

use std::collections::BTreeMap;

use crate::slurm::import::fact::{Facts, SpecValue};
use crate::slurm::import::files::numbers;
use crate::slurm::import::files::record::{Field, Record};
use crate::slurm::import::rules::Fallible;

/// The columns that list several resources, and what goes around a resource in a key.
const RESOURCE_COLUMNS: [(&str, &str, &str); 6] = [
    ("MinTRES", "min", ""),
    ("MaxTRES", "max", ""),
    ("MaxTRESPerNode", "max", "_per_node"),
    ("MaxTRESPU", "max", "_per_user"),
    ("MaxTRESPA", "max", "_per_account"),
    ("GrpTRES", "max", "_in_total"),
];

/// The columns of one figure. Those of CPUs, nodes and memory show a part of a column above.
const FIGURE_COLUMNS: [(&str, &str); 15] = [
    ("MinCPUs", "min_cpus"),
    ("MaxNodes", "max_nodes"),
    ("MaxCPUs", "max_cpus"),
    ("MaxNodesPU", "max_nodes_per_user"),
    ("MaxCPUsPU", "max_cpus_per_user"),
    ("GrpNodes", "max_nodes_in_total"),
    ("GrpCPUs", "max_cpus_in_total"),
    ("GrpMem", "max_memory_in_total"),
    ("MaxCPUMins", "max_cpu_minutes"),
    ("MaxJobsPU", "max_running_jobs_per_user"),
    ("MaxSubmitPU", "max_submitted_jobs_per_user"),
    ("MaxJobsPA", "max_running_jobs_per_account"),
    ("MaxSubmitPA", "max_submitted_jobs_per_account"),
    ("GrpJobs", "max_running_jobs_in_total"),
    ("GrpSubmit", "max_submitted_jobs_in_total"),
];

const QOS_FLAGS: [(&str, &str); 7] = [
    ("PartitionTimeLimit", "overrides_partition_time"),
    ("PartitionMaxNodes", "overrides_partition_max_nodes"),
    ("PartitionMinNodes", "overrides_partition_min_nodes"),
    ("OverPartQOS", "overrides_partition_qos"),
    ("RequiresReservation", "requires_reservation"),
    ("DenyOnLimit", "deny_on_limit"),
    ("Relative", "relative"),
];

fn amount(field: Field, bare_unit: u64) -> Fallible<u64> {
    numbers::printed(field.value, bare_unit).ok_or_else(|| field.fault("an amount"))
}

/// Adds the limit that a field gives, if there is the field and it gives one.
fn limit(facts: &mut Facts, key: String, field: Option<Field>, column: Field) -> Fallible<()> {
    let value = match field.filter(Field::is_limit) {
        Some(field) if key.contains("memory") => {
            Some(SpecValue::Mebibytes(amount(field, 1 << 20)?.div_ceil(1 << 20)))
        }
        Some(field) => Some(SpecValue::Count(amount(field, 1)?)),
        None => None,
    };
    facts.optional(key, value, field.unwrap_or(column).span());
    Ok(())
}

/// The items of a column such as `cpu=4,gres/gpu=1`. Every amount is read, so that one which was
/// cut short is noticed.
fn resources(column: Field) -> Fallible<Vec<Field>> {
    let is_name = |key: &str| key.chars().all(|c| c.is_ascii_graphic() && !"\"'".contains(c));
    for field in column.pairs() {
        if !is_name(field.key) {
            return Err(column.fault("a list of resources"));
        }
        if field.value.is_empty() || field.is_limit() {
            amount(field, 1)?;
        }
    }
    Ok(column.pairs().filter(Field::is_limit).collect())
}

/// A column that the listing lacks gives no facts.
pub fn facts(record: &Record) -> Fallible<Facts> {
    let mut facts = Facts::default();
    if let Some(time) = record.get("MaxWall") {
        let minutes = Some(time).filter(Field::is_limit).map(|time| time.minutes()).transpose()?;
        facts.optional("max_time", minutes.flatten().map(SpecValue::Minutes), time.span());
    }
    for (heading, bound, scope) in RESOURCE_COLUMNS {
        let Some(column) = record.get(heading) else { continue };
        let fields = resources(column)?;
        for (resource, name) in
            [("node", "nodes"), ("cpu", "cpus"), ("mem", "memory"), ("gres/gpu", "gpus")]
        {
            if (name, scope) != ("nodes", "_per_node") {
                let field = fields.iter().copied().find(|field| field.is(resource));
                limit(&mut facts, format!("{bound}_{name}{scope}"), field, column)?;
            }
        }
        let mut gres = BTreeMap::new();
        for field in fields {
            if let Some(name) = field.key.strip_prefix("gres/").filter(|name| *name != "gpu") {
                gres.insert(name.to_owned(), amount(field, 1)?);
            }
        }
        let gres = Some(SpecValue::Amounts(gres));
        facts.optional(format!("{bound}_gres{scope}"), gres, column.span());
    }
    if let Some(column) = record.get("MaxTRESMins") {
        let fields = resources(column)?;
        for (resource, name) in [("node", "node"), ("cpu", "cpu"), ("gres/gpu", "gpu")] {
            let field = fields.iter().copied().find(|field| field.is(resource));
            limit(&mut facts, format!("max_{name}_minutes"), field, column)?;
        }
    }
    for (heading, key) in FIGURE_COLUMNS {
        if let Some(column) = record.get(heading)
            && facts.value(key).is_none()
        {
            facts.0.retain(|fact| fact.key != key);
            limit(&mut facts, key.to_owned(), Some(column), column)?;
        }
    }
    if let Some(flags) = record.get("Flags") {
        flags.names()?;
        for (flag, key) in QOS_FLAGS {
            facts.optional(key, Some(SpecValue::Flag(flags.has(flag))), flags.span());
        }
    }
    Ok(facts)
}
