//! Turns Slurm's settings for the scheduler and partitions into a spec's keys.
//!
//! Only the settings named here can reach a spec, so accounts, groups, addresses and paths cannot.

use std::collections::BTreeMap;

use spec::{LimitKey, Resource, Scope, Side};

use crate::slurm::import::fact::{Facts, SpecValue};
use crate::slurm::import::files::record::{Field, Record};
use crate::slurm::import::rules::Fallible;

/// The settings that the cluster and each partition may have.
const INHERITED_LIMITS: [(&str, LimitKey); 6] = [
    ("DefMemPerCPU", LimitKey::new(Side::Default, Resource::Memory, Scope::Cpu)),
    ("DefMemPerNode", LimitKey::new(Side::Default, Resource::Memory, Scope::Node)),
    ("DefMemPerGPU", LimitKey::new(Side::Default, Resource::Memory, Scope::Gpu)),
    ("MaxMemPerCPU", LimitKey::max(Resource::Memory, Scope::Cpu)),
    ("MaxMemPerNode", LimitKey::max(Resource::Memory, Scope::Node)),
    ("DefCpuPerGPU", LimitKey::new(Side::Default, Resource::Cpus, Scope::Gpu)),
];

/// A setting that `slurm.conf` has by itself and scontrol prints within a list.
fn own_or_within<'a>(record: &Record<'a>, key: &str, list: &str) -> Option<Field<'a>> {
    let within = || record.get(list)?.pairs().find(|field| field.is(key));
    record.get(key).or_else(within).filter(|field| field.is_limit() && field.value != "0")
}

fn inherited_limits(record: &Record, facts: &mut Facts) -> Fallible<()> {
    for (setting, key) in INHERITED_LIMITS {
        let field = own_or_within(record, setting, "JobDefaults");
        // One variable holds the amount per CPU or per node, and even no limit per node wins.
        let per_node = setting.strip_suffix("CPU").and_then(|it| record.get(&format!("{it}Node")));
        let amount = match field {
            Some(field) if per_node.is_none() => Some(field.count()?),
            _ => None,
        };
        let place = field.map_or_else(|| record.place(setting), |field| field.span());
        facts.limit(key, amount, place);
    }
    Ok(())
}

fn names(field: Option<Field>) -> Fallible<Option<SpecValue>> {
    Ok(field.map(Field::names).transpose()?.map(SpecValue::Names))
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
        facts.always("allocation", SpecValue::word(unit), place);
    }
    if parameters.is_some() || whole_nodes.is_some() {
        // Without parameters, the plugins that share nodes take `CR_Core_Memory`.
        let memory = parameters.map_or(whole_nodes == Some(false), |list| {
            list.value.to_ascii_lowercase().contains("_memory")
        });
        facts.always("tracks_memory", SpecValue::Flag(memory), place());
    }
    if let Some(plugin) = config.get("SelectType") {
        let tracks_gpus = plugin.value.ends_with("cons_tres")
            || parameters.is_some_and(|list| list.has("other_cons_tres"));
        let fact =
            facts.optional("gpu_options", None, plugin.span()).or(SpecValue::Flag(tracks_gpus));
        fact.value = (!tracks_gpus).then_some(SpecValue::Flag(false));
    }
    let one_task = parameters.is_some_and(|list| list.has("CR_ONE_TASK_PER_CORE"));
    facts.optional("one_task_per_core", Some(SpecValue::Flag(one_task)), place());
}

/// The facts under `[scheduler]`.
pub fn scheduler(config: &Record) -> Fallible<Facts> {
    let mut facts = Facts::default();
    if let Some(version) = config.get("SLURM_VERSION") {
        let series: Vec<&str> = version.value.split('.').take(2).collect();
        facts
            .always("version", SpecValue::Word(series.join(".")), version.span())
            .or(SpecValue::word(version.value));
    }
    for key in ["SelectType", "SelectTypeParameters", "AccountingStorageEnforce"] {
        config.get(key).map(Field::names).transpose()?;
    }
    selection(config, &mut facts);
    let enforced = match config.get("EnforcePartLimits") {
        Some(field) if field.is_any(&["ALL"]) => "all",
        Some(field) if field.is_any(&["ANY"]) || field.flag()? => "any",
        _ => "no",
    };
    let place = config.place("EnforcePartLimits");
    facts.always("enforce_partition_limits", SpecValue::word(enforced), place);
    let accounting = config.get("AccountingStorageEnforce");
    for (key, words) in [
        ("enforce_qos", &["qos", "all"][..]),
        ("enforce_qos_limits", &["limits", "safe", "all", "2"]),
    ] {
        let set = accounting.is_some_and(|list| list.items().any(|item| item.is_any(words)));
        facts.always(key, SpecValue::Flag(set), config.place("AccountingStorageEnforce"));
    }
    inherited_limits(config, &mut facts)?;
    for (key, setting, default) in [
        ("max_array_size", "MaxArraySize", 1001),
        ("max_tasks_per_node", "MaxTasksPerNode", 512),
        ("max_jobs", "MaxJobCount", 10_000),
    ] {
        let count = config.count(setting)?.unwrap_or(default);
        facts.always(key, SpecValue::Count(count), config.place(setting));
    }
    let tasks = own_or_within(config, "max_array_tasks", "SchedulerParameters");
    let tasks = tasks.map(|field| field.count()).transpose()?.map(SpecValue::Count);
    let gres_types = names(config.get("GresTypes"))?;
    let licenses = config.set("Licenses").map(licenses).transpose()?.map(SpecValue::Amounts);
    for (key, value, setting) in [
        ("max_array_tasks", tasks, "SchedulerParameters"),
        ("gres_types", gres_types, "GresTypes"),
        ("licenses", licenses, "Licenses"),
        ("submit_plugins", names(config.get("JobSubmitPlugins"))?, "JobSubmitPlugins"),
    ] {
        facts.optional(key, value, config.place(setting));
    }
    Ok(facts)
}

/// The counts in `solver:4;mesher`. Those of a name that is given twice add up.
fn licenses(list: Field) -> Fallible<BTreeMap<String, u64>> {
    let mut licenses = BTreeMap::new();
    // A name with `@` holds the address of a licence server.
    for item in list.value.split([',', ';']).filter(|item| !item.is_empty() && !item.contains('@'))
    {
        let (name, count) = item.split_once([':', '*', '=']).unwrap_or((item, "1"));
        let count: u32 = count.parse().map_err(|_| list.part(item).fault("a name and a count"))?;
        *licenses.entry(list.part(name).name()?.to_owned()).or_default() += u64::from(count);
    }
    Ok(licenses)
}

/// The facts about a partition, apart from its nodes.
pub fn partition(record: &Record, is_default: bool) -> Fallible<Facts> {
    let mut facts = Facts::default();
    facts.optional("default", Some(SpecValue::Flag(is_default)), record.place("Default"));
    // Whether to publish a partition is the author's choice, once there is one.
    if record.flag("Hidden")? {
        facts
            .optional("hidden", Some(SpecValue::Flag(true)), record.place("Hidden"))
            .or(SpecValue::Flag(false));
    }
    match record.get("State").map_or(Ok("up"), state)? {
        "up" => facts.optional("state", None, record.place("State")).or(SpecValue::word("up")),
        state => facts
            .optional("state", Some(SpecValue::word(state)), record.place("State"))
            .or(SpecValue::word("disabled"))
            .or(SpecValue::word("retired")),
    };
    let unit = allocation(record.get("SelectTypeParameters")).map(SpecValue::word);
    match whole_nodes(record)? {
        Some(field) => facts.optional("allocation", Some(SpecValue::word("node")), field.span()),
        None => facts.optional("allocation", unit, record.place("OverSubscribe")),
    };
    partition_limits(record, &mut facts)?;
    let name = |key| record.set(key).map(|field| field.name()).transpose();
    let qos = name("QOS")?.map(|name| SpecValue::Word(name.to_lowercase()));
    facts.optional("qos", qos, record.place("QOS"));
    let allowed = record.set("AllowQos").filter(|field| !field.is_any(&["ALL"]));
    let denied = if allowed.is_none() { record.set("DenyQos") } else { None };
    for (key, setting, field) in
        [("allowed_qos", "AllowQos", allowed), ("denied_qos", "DenyQos", denied)]
    {
        let names = field.map(Field::names).transpose()?;
        let names = names.map(|all| all.iter().map(|name| name.to_lowercase()).collect());
        facts.optional(key, names.map(SpecValue::Names), record.place(setting));
    }
    facts.optional("alternate", name("Alternate")?.map(SpecValue::word), record.place("Alternate"));
    for (key, setting) in [("requires_reservation", "ReqResv"), ("root_only", "RootOnly")] {
        facts.optional(key, Some(SpecValue::Flag(record.flag(setting)?)), record.place(setting));
    }
    Ok(facts)
}

/// Slurm looks only at how the word starts, so `DRAINED` will do.
fn state(field: Field) -> Fallible<&'static str> {
    let word = field.value.to_ascii_lowercase();
    let state = ["up", "down", "drain", "inactive"].into_iter().find(|name| word.starts_with(name));
    state.ok_or_else(|| field.fault("a partition's state"))
}

/// The setting by which a partition gives each job whole nodes, if it does.
fn whole_nodes<'a>(record: &Record<'a>) -> Fallible<Option<Field<'a>>> {
    let sharing = record.get("OverSubscribe").or(record.get("Shared"));
    sharing.map(|field| field.name()).transpose()?;
    Ok(match record.get("Exclusive") {
        Some(field) if field.is_any(&["NODE", "TOPO"]) => Some(field),
        Some(field) if field.is_any(&["NO", "NONE"]) => None,
        _ if record.flag("ExclusiveTopo")? => record.get("ExclusiveTopo"),
        _ => sharing.filter(|field| field.is_any(&["EXCLUSIVE"])),
    })
}

fn partition_limits(record: &Record, facts: &mut Facts) -> Fallible<()> {
    let minutes = |key| record.set(key).map_or(Ok(None), |field| field.minutes());
    let longest = minutes("MaxTime")?;
    // Slurm drops a default above the limit as it reads `slurm.conf`, but not on a later update.
    let default = minutes("DefaultTime")?
        .filter(|&default| is_printed(record) || longest.is_none_or(|longest| default <= longest));
    let least = record.count("MinNodes")?.filter(|&count| count > 1);
    let of_job = |side, resource| LimitKey::new(side, resource, Scope::Job);
    facts.limit(of_job(Side::Default, Resource::Time), default, record.place("DefaultTime"));
    facts.limit(of_job(Side::Max, Resource::Time), longest, record.place("MaxTime")).or_unlimited();
    let fact = facts.limit(of_job(Side::Min, Resource::Nodes), least, record.place("MinNodes"));
    if least.is_none() {
        fact.or(SpecValue::Count(0)).or(SpecValue::Count(1));
    }
    let most = record.count("MaxNodes")?;
    facts.limit(of_job(Side::Max, Resource::Nodes), most, record.place("MaxNodes")).or_unlimited();
    for (setting, scope) in [("MaxCPUsPerNode", Scope::Node), ("MaxCPUsPerSocket", Scope::Socket)] {
        let key = LimitKey::max(Resource::Cpus, scope);
        facts.limit(key, record.count(setting)?, record.place(setting));
    }
    inherited_limits(record, facts)?;
    if lifts_memory_limit(record)
        && let Some(fact) = facts.get_mut("max_memory_per_cpu")
    {
        fact.value = Some(SpecValue::Unlimited);
    }
    Ok(())
}

/// Whether a partition's record is scontrol's, and not a line of `slurm.conf`.
pub fn is_printed(partition: &Record) -> bool {
    partition.get("TotalNodes").is_some()
}

/// Whether a partition is free of the cluster's limit on memory. One that merely has no limit of
/// its own is printed with `MaxMemPerNode=UNLIMITED`, but those words in `slurm.conf` lift it.
fn lifts_memory_limit(record: &Record) -> bool {
    match (record.get("MaxMemPerNode"), record.get("MaxMemPerCPU")) {
        (Some(per_node), _) => per_node.is_unlimited() && !is_printed(record),
        (None, Some(per_cpu)) => per_cpu.is_unlimited() || per_cpu.value == "0",
        (None, None) => false,
    }
}
