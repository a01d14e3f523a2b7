//! Turns Slurm's settings for the scheduler, partitions and QoS into a spec's keys.
//!
//! Only the settings named here can reach a spec, so accounts, groups, addresses and paths cannot.

use std::collections::BTreeMap;

use super::fact::{Facts, Value};
use super::record::{Field, Record};
use super::rules::Fallible;

const MEMORY_KEYS: [(&str, &str); 5] = [
    ("default_memory_per_cpu", "DefMemPerCPU"),
    ("default_memory_per_node", "DefMemPerNode"),
    ("default_memory_per_gpu", "DefMemPerGPU"),
    ("max_memory_per_cpu", "MaxMemPerCPU"),
    ("max_memory_per_node", "MaxMemPerNode"),
];

/// A setting that `slurm.conf` has by itself and scontrol prints within a list.
fn own_or_within<'a>(record: &Record<'a>, key: &str, list: &str) -> Option<Field<'a>> {
    let within = || record.get(list)?.pairs().find(|field| field.is(key));
    record
        .get(key)
        .or_else(within)
        .filter(|field| !field.is_unset() && !field.is_unlimited() && field.value != "0")
}

/// Memory and GPU defaults, which the cluster and each partition may set.
fn defaults(record: &Record, facts: &mut Facts) -> Fallible<()> {
    for (key, setting) in MEMORY_KEYS.into_iter().chain([("default_cpus_per_gpu", "DefCpuPerGPU")])
    {
        let field = own_or_within(record, setting, "JobDefaults");
        // One variable holds the amount per CPU or per node, so only one of the two counts.
        let replaced = setting.strip_suffix("CPU").is_some_and(|stem| {
            record.set(&format!("{stem}Node")).is_some_and(|node| node.value != "0")
        });
        let value = match field.filter(|_| !replaced) {
            Some(field) if key.contains("memory") => Some(Value::Mebibytes(field.mebibytes()?)),
            Some(field) => Some(Value::Count(field.count()?)),
            None => None,
        };
        facts.optional(
            key,
            value,
            field.map_or_else(|| record.place(setting), |field| field.span()),
        );
    }
    Ok(())
}

fn names(field: Option<Field>) -> Option<Value> {
    Some(Value::Names(field?.items().map(|item| item.value.to_owned()).collect()))
}

/// The unit of allocation that `SelectTypeParameters` names.
fn allocation(parameters: Option<Field>) -> Option<&'static str> {
    parameters?.items().find_map(|item| {
        let item = item.value.to_ascii_lowercase();
        let unit = item.strip_prefix("cr_")?;
        ["cpu", "core", "socket"]
            .into_iter()
            .find(|name| unit.strip_suffix("_memory").unwrap_or(unit) == *name)
    })
}

/// What is handed out to jobs. The default plugin and its parameters depend on the version.
fn selection(config: &Record, facts: &mut Facts) {
    let parameters = config.set("SelectTypeParameters");
    let place = || config.place("SelectTypeParameters");
    let whole_nodes = config.get("SelectType").map(|plugin| {
        let other_plugin = parameters
            .is_some_and(|list| list.has("other_cons_res") || list.has("other_cons_tres"));
        plugin.value.ends_with("linear") || (plugin.value.contains("cray") && !other_plugin)
    });
    let unit = match whole_nodes {
        Some(true) => Some(("node", config.place("SelectType"))),
        Some(false) => Some((allocation(parameters).unwrap_or("core"), place())),
        None => allocation(parameters).map(|unit| (unit, place())),
    };
    if let Some((unit, place)) = unit {
        facts.always("allocation", Value::word(unit), place);
    }
    if parameters.is_some() || whole_nodes == Some(true) || config.get("SLURM_VERSION").is_some() {
        let memory =
            parameters.is_some_and(|list| list.value.to_ascii_lowercase().contains("_memory"));
        facts.always("tracks_memory", Value::Flag(memory), place());
    }
    if let Some(plugin) = config.get("SelectType") {
        let tracks_gpus = plugin.value.ends_with("cons_tres")
            || parameters.is_some_and(|list| list.has("other_cons_tres"));
        let fact = facts.optional("gpu_options", None, plugin.span()).or(Value::Flag(tracks_gpus));
        fact.value = (!tracks_gpus).then_some(Value::Flag(false));
    }
    let one_task = parameters.is_some_and(|list| list.has("CR_ONE_TASK_PER_CORE"));
    facts.optional("one_task_per_core", Some(Value::Flag(one_task)), place());
}

pub fn scheduler(config: &Record) -> Fallible<Facts> {
    let mut facts = Facts::default();
    if let Some(version) = config.get("SLURM_VERSION") {
        let series: Vec<&str> = version.value.split('.').take(2).collect();
        facts
            .always("version", Value::Word(series.join(".")), version.span())
            .or(Value::word(version.value));
    }
    selection(config, &mut facts);
    let enforced = match config.get("EnforcePartLimits") {
        Some(field) if field.is_any(&["ALL"]) => "all",
        Some(field) if field.is_any(&["ANY"]) || field.is_yes() => "any",
        _ => "no",
    };
    facts.always(
        "enforce_partition_limits",
        Value::word(enforced),
        config.place("EnforcePartLimits"),
    );
    let accounting = config.get("AccountingStorageEnforce");
    for (key, words) in [
        ("enforce_qos", &["qos", "all"][..]),
        ("enforce_qos_limits", &["limits", "safe", "all", "2"]),
    ] {
        let set = accounting.is_some_and(|list| list.items().any(|item| item.is_any(words)));
        facts.always(key, Value::Flag(set), config.place("AccountingStorageEnforce"));
    }
    defaults(config, &mut facts)?;
    for (key, setting, default) in [
        ("max_array_size", "MaxArraySize", 1001),
        ("max_tasks_per_node", "MaxTasksPerNode", 512),
        ("max_jobs", "MaxJobCount", 10_000),
    ] {
        let count = config.set(setting).map_or(Ok(default), |field| field.count())?;
        facts.always(key, Value::Count(count), config.place(setting));
    }
    let tasks =
        own_or_within(config, "max_array_tasks", "SchedulerParameters").map(|field| field.count());
    facts.optional(
        "max_array_tasks",
        tasks.transpose()?.map(Value::Count),
        config.place("SchedulerParameters"),
    );
    facts.optional("gres_types", names(config.get("GresTypes")), config.place("GresTypes"));
    let mut licenses = BTreeMap::new();
    // A name with `@` holds the address of a licence server.
    for item in config
        .get("Licenses")
        .into_iter()
        .flat_map(Field::items)
        .filter(|item| !item.value.contains('@'))
    {
        let (name, count) = item
            .value
            .split_once([':', '*'])
            .map_or((item.value, Ok(1)), |(name, count)| (name, item.part(count).count()));
        licenses.insert(name.to_owned(), count?);
    }
    facts.optional("licenses", Some(Value::Amounts(licenses)), config.place("Licenses"));
    facts.optional(
        "submit_plugins",
        names(config.get("JobSubmitPlugins")),
        config.place("JobSubmitPlugins"),
    );
    Ok(facts)
}

/// All but a partition's members.
pub fn partition(record: &Record, is_default: bool) -> Fallible<Facts> {
    let mut facts = Facts::default();
    let flag = |key| Some(Value::Flag(record.get(key).is_some_and(|field| field.is_yes())));
    facts.optional("default", Some(Value::Flag(is_default)), record.place("Default"));
    // Whether to publish a partition is the author's choice, once there is one.
    if flag("Hidden") == Some(Value::Flag(true)) {
        facts.optional("hidden", flag("Hidden"), record.place("Hidden")).or(Value::Flag(false));
    }
    let state = record.get("State").map(|field| field.value.to_ascii_lowercase());
    match state.as_deref() {
        None | Some("up") => {
            facts.optional("state", None, record.place("State")).or(Value::word("up"))
        }
        Some(state @ ("down" | "drain" | "inactive")) => facts
            .optional("state", Some(Value::word(state)), record.place("State"))
            .or(Value::word("disabled"))
            .or(Value::word("retired")),
        Some(_) => {
            return Err(record.get("State").unwrap_or(record.name()).fault("a partition's state"));
        }
    };
    let exclusive =
        record.any(&["OverSubscribe", "Shared"]).filter(|field| field.is_any(&["EXCLUSIVE"]));
    match exclusive.or(record.get("Exclusive").filter(|field| field.is_any(&["NODE", "TOPO"]))) {
        Some(field) => facts.optional("allocation", Some(Value::word("node")), field.span()),
        None => facts.optional(
            "allocation",
            allocation(record.get("SelectTypeParameters")).map(Value::word),
            record.place("OverSubscribe"),
        ),
    };
    let minutes = |key| {
        record
            .set(key)
            .map(|field| field.minutes())
            .transpose()
            .map(|minutes| minutes.flatten().map(Value::Minutes))
    };
    facts.optional("default_time", minutes("DefaultTime")?, record.place("DefaultTime"));
    facts.always(
        "max_time",
        minutes("MaxTime")?.unwrap_or(Value::Unlimited),
        record.place("MaxTime"),
    );
    let least = record.positive("MinNodes")?.filter(|&count| count > 1);
    let fact = facts.optional("min_nodes", least.map(Value::Count), record.place("MinNodes"));
    if least.is_none() {
        fact.or(Value::Count(0)).or(Value::Count(1));
    }
    let most = record.set("MaxNodes").map(|field| field.count()).transpose()?;
    facts.always(
        "max_nodes",
        most.map_or(Value::Unlimited, Value::Count),
        record.place("MaxNodes"),
    );
    for (key, setting) in
        [("max_cpus_per_node", "MaxCPUsPerNode"), ("max_cpus_per_socket", "MaxCPUsPerSocket")]
    {
        facts.optional(key, record.positive(setting)?.map(Value::Count), record.place(setting));
    }
    defaults(record, &mut facts)?;
    facts.optional(
        "qos",
        record.set("QOS").map(|field| Value::Word(field.value.to_lowercase())),
        record.place("QOS"),
    );
    let allowed = record.set("AllowQos").filter(|field| !field.is_any(&["ALL"]));
    let denied = record.set("DenyQos").filter(|_| allowed.is_none());
    for (key, setting, field) in
        [("allowed_qos", "AllowQos", allowed), ("denied_qos", "DenyQos", denied)]
    {
        let names = field
            .map(|list| Value::Names(list.items().map(|item| item.value.to_lowercase()).collect()));
        facts.optional(key, names, record.place(setting));
    }
    facts.optional(
        "alternate",
        record.set("Alternate").map(|field| Value::word(field.value)),
        record.place("Alternate"),
    );
    facts.optional("requires_reservation", flag("ReqResv"), record.place("ReqResv"));
    facts.optional("root_only", flag("RootOnly"), record.place("RootOnly"));
    Ok(facts)
}

/// The columns of limits on resources: their headings, and what goes around a resource in a key.
const RESOURCE_COLUMNS: [(&[&str], &str, &str); 6] = [
    (&["MinTRES", "MinTRESPerJob"], "min", ""),
    (&["MaxTRES", "MaxTRESPerJob"], "max", ""),
    (&["MaxTRESPerNode"], "max", "_per_node"),
    (&["MaxTRESPU", "MaxTRESPerUser"], "max", "_per_user"),
    (&["MaxTRESPA", "MaxTRESPerAccount"], "max", "_per_account"),
    (&["GrpTRES"], "max", "_in_total"),
];

const JOB_COLUMNS: [(&[&str], &str); 6] = [
    (&["MaxJobsPU", "MaxJobsPerUser", "MaxJobs"], "max_running_jobs_per_user"),
    (
        &["MaxSubmitPU", "MaxSubmitJobsPU", "MaxSubmitJobsPerUser", "MaxSubmit"],
        "max_submitted_jobs_per_user",
    ),
    (&["MaxJobsPA", "MaxJobsPerAccount"], "max_running_jobs_per_account"),
    (
        &["MaxSubmitPA", "MaxSubmitJobsPA", "MaxSubmitJobsPerAccount"],
        "max_submitted_jobs_per_account",
    ),
    (&["GrpJobs"], "max_running_jobs_in_total"),
    (&["GrpSubmit", "GrpSubmitJobs"], "max_submitted_jobs_in_total"),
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

/// A column that the listing lacks gives no facts.
pub fn qos(record: &Record) -> Fallible<Facts> {
    let mut facts = Facts::default();
    let limit = |field: &Field| !field.is_unset() && !field.is_unlimited();
    if let Some(time) = record.any(&["MaxWall", "MaxWallDurationPerJob"]) {
        let minutes = Some(time).filter(limit).map(|time| time.minutes()).transpose()?;
        facts.optional("max_time", minutes.flatten().map(Value::Minutes), time.span());
    }
    for (headings, bound, scope) in RESOURCE_COLUMNS {
        let Some(column) = record.any(headings) else { continue };
        for (resource, name) in
            [("node", "nodes"), ("cpu", "cpus"), ("mem", "memory"), ("gres/gpu", "gpus")]
        {
            let field = column.pairs().find(|field| field.is(resource));
            let value = match field {
                Some(field) if resource == "mem" => Some(Value::Mebibytes(field.mebibytes()?)),
                Some(field) => Some(Value::Count(field.count()?)),
                None => None,
            };
            if (name, scope) != ("nodes", "_per_node") {
                facts.optional(
                    format!("{bound}_{name}{scope}"),
                    value,
                    field.unwrap_or(column).span(),
                );
            }
        }
        let mut gres = BTreeMap::new();
        for field in column.pairs() {
            // Every amount is read, so that one which was cut short is noticed.
            let count = field.count()?;
            gres.extend(
                field
                    .key
                    .strip_prefix("gres/")
                    .filter(|name| *name != "gpu")
                    .map(|name| (name.to_owned(), count)),
            );
        }
        facts.optional(format!("{bound}_gres{scope}"), Some(Value::Amounts(gres)), column.span());
    }
    if let Some(column) = record.any(&["MaxTRESMins", "MaxTRESMinsPerJob"]) {
        for (resource, name) in [("node", "node"), ("cpu", "cpu"), ("gres/gpu", "gpu")] {
            let count = column
                .pairs()
                .find(|field| field.is(resource))
                .map(|field| field.count())
                .transpose()?;
            facts.optional(format!("max_{name}_minutes"), count.map(Value::Count), column.span());
        }
    }
    for (headings, key) in JOB_COLUMNS {
        if let Some(column) = record.any(headings) {
            let count = Some(column).filter(limit).map(|field| field.count()).transpose()?;
            facts.optional(key, count.map(Value::Count), column.span());
        }
    }
    if let Some(flags) = record.get("Flags") {
        for (flag, key) in QOS_FLAGS {
            facts.optional(key, Some(Value::Flag(flags.has(flag))), flags.span());
        }
    }
    Ok(facts)
}
