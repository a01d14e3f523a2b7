//! Every figure that a spec gives for a cluster or an entry, or that follows from those.

use spec::{
    Cluster, EntryKind, LimitKey, LimitsInEffect, Origin, Resource, Scope, Side, Stated, Totals,
};

use crate::check::figures::claim::{Bound, Measure, Quantity};
use crate::check::figures::judge::{Question, StorageKey};
use crate::check::figures::subject::Subject;
use crate::check::figures::value::Value;

/// What sort of thing a fact tells, which decides the words that a page has for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Limit,
    /// What one node, socket or core has.
    Part,
    Total,
    Storage,
}

#[derive(Clone, Debug)]
pub struct Fact {
    /// What messages call it, after "the". No two facts of one holder have the same.
    pub noun: String,
    pub topic: Topic,
    pub measure: Measure,
    /// The figure, and then other ways to give it, such as the memory of all GPUs for that of one.
    pub values: Vec<Value>,
    /// The dotted key that gives it.
    pub place: String,
}

/// The facts of an entry, or of the cluster if there is no `kind`.
pub fn of(cluster: &Cluster, kind: Option<EntryKind>, key: &str) -> Vec<Fact> {
    let Some(kind) = kind else {
        let computed = cluster.compute_nodes(None).totals(cluster);
        return [totals(computed, &cluster.stated, "nodes"), of_scheduler(cluster)].concat();
    };
    let subject = Subject::of_entry(cluster, kind, key);
    let place = subject.place();
    let own_limits = || subject.limits.first().map(limits).unwrap_or_default();
    match kind {
        EntryKind::System => {
            let computed = cluster.compute_nodes(Some(key)).totals(cluster);
            totals(computed, &cluster.systems[key].stated, &place)
        }
        EntryKind::NodeType => {
            let stated = &cluster.nodes[key].stated;
            [of_node(&subject), totals(subject.totals, stated, &place)].concat()
        }
        EntryKind::Partition => {
            let stated = &cluster.partitions[key].stated;
            [own_limits(), totals(subject.totals, stated, &place)].concat()
        }
        EntryKind::Qos => own_limits(),
        EntryKind::Processor => of_processor(&subject),
        EntryKind::FileSystem => of_storage(&subject),
        EntryKind::Feature | EntryKind::LoginHost | EntryKind::Network => Vec::new(),
    }
}

/// The spec's answer to a question, as the judge of claims would get it.
fn asked(subject: &Subject, question: &Question, topic: Topic, measure: Measure) -> Option<Fact> {
    let answer = subject.answer(question, measure.usable);
    let first = answer.stated.first()?;
    let mut values = vec![first.value];
    // Among counts, what the judge tolerates is a fact of its own here.
    values.extend(answer.tolerated.iter().filter(|it| !matches!(it, Value::Count(_))));
    let usable = if measure.usable == Some(true) { "usable " } else { "" };
    let noun = format!("{usable}{}", question.noun());
    Some(Fact { noun, topic, measure, values, place: first.place.clone() })
}

fn of_node(subject: &Subject) -> Vec<Fact> {
    use Quantity::*;
    let each = |quantity| (Question::Each(quantity), Measure::new(quantity, Some(Scope::Node)));
    let memory = |usable| (each(Memory).0, Measure { usable: Some(usable), ..each(Memory).1 });
    let mut questions =
        Vec::from([Cores, Sockets, Threads, NumaDomains, Gpus, Disk, PeakFlops].map(each));
    questions.extend([
        memory(false),
        memory(true),
        (Question::Each(GpuMemory), Measure::new(GpuMemory, None)),
        (Question::CoresPerSocket, Measure::new(Cores, Some(Scope::Socket))),
        (Question::ThreadsPerCore, Measure::new(Threads, Some(Scope::Core))),
        (Question::MemoryPerCore, Measure::new(Memory, Some(Scope::Core))),
        (Question::MemoryPerSocket, Measure::new(Memory, Some(Scope::Socket))),
    ]);
    let ask = |(question, measure): &(_, _)| asked(subject, question, Topic::Part, *measure);
    let mut facts: Vec<Fact> = questions.iter().filter_map(ask).collect();

    let node = &subject.cluster.nodes[subject.key];
    let free_cores = || node.cores(subject.cluster)?.checked_sub(node.reserved_cores?);
    facts.extend(free_cores().map(|cores| Fact {
        noun: "number of cores for jobs per node".to_owned(),
        ..of_key(
            &subject.place(),
            "reserved_cores",
            Topic::Part,
            each(Cores).1,
            Value::Count(cores),
        )
    }));
    let local = node.local_storage.as_ref();
    let further = [
        ("cpus_per_node", Cpus, node.cpus_per_node.map(Value::Count)),
        ("hbm", Memory, node.hbm.map(Value::Memory)),
        ("local_storage.capacity", Disk, local.and_then(|it| it.capacity).map(Value::Storage)),
        (
            "local_storage.default_size",
            Disk,
            local.and_then(|it| it.default_size).map(Value::Storage),
        ),
        (
            "local_storage.max_size",
            Disk,
            local.and_then(|it| it.max_size?.exact()).map(Value::Storage),
        ),
    ];
    facts.extend(further.into_iter().filter_map(|(key, quantity, value)| {
        Some(of_key(&subject.place(), key, Topic::Part, each(quantity).1, value?))
    }));
    facts
}

fn of_key(table: &str, key: &str, topic: Topic, measure: Measure, value: Value) -> Fact {
    let (noun, place) = (format!("`{key}`"), format!("{table}.{key}"));
    Fact { noun, topic, measure, values: vec![value], place }
}

fn of_processor(subject: &Subject) -> Vec<Fact> {
    let rates = [Quantity::Clock, Quantity::TurboClock, Quantity::Power]
        .map(|quantity| (Question::Each(quantity), Measure::new(quantity, None)));
    let cores = (Question::CoresPerSocket, Measure::new(Quantity::Cores, Some(Scope::Socket)));
    let ask = |(question, measure)| asked(subject, &question, Topic::Part, measure);
    rates.into_iter().chain([cores]).filter_map(ask).collect()
}

fn of_storage(subject: &Subject) -> Vec<Fact> {
    use Quantity::{Files, Purge, Quota, Size};
    let keys = [
        (StorageKey::Capacity, Size, Some(Scope::Total), None),
        (StorageKey::Quota, Quota, None, Some(Bound::Limit)),
        (StorageKey::MaxQuota, Quota, None, Some(Bound::Max)),
        (StorageKey::GroupQuota, Quota, Some(Scope::Account), Some(Bound::Limit)),
        (StorageKey::FileQuota, Files, None, Some(Bound::Limit)),
        (StorageKey::MaxFileQuota, Files, None, Some(Bound::Max)),
        (StorageKey::GroupFileQuota, Files, Some(Scope::Account), Some(Bound::Limit)),
        (StorageKey::PurgeAfter, Purge, None, None),
    ];
    let ask = |(key, quantity, scope, bound)| {
        let measure = Measure { bound, ..Measure::new(quantity, scope) };
        asked(subject, &Question::Storage(key), Topic::Storage, measure)
    };
    keys.into_iter().filter_map(ask).collect()
}

/// Each total as it is computed, and as the spec states it.
fn totals(computed: Totals, stated: &Stated, place: &str) -> Vec<Fact> {
    use Quantity::*;
    let figures = |it: Totals| {
        let count = |count: Option<u64>| count.map(Value::Count);
        [
            ("number of nodes", Nodes, count(it.nodes)),
            ("number of CPU nodes", Nodes, count(it.cpu_nodes)),
            ("number of GPU nodes", Nodes, count(it.gpu_nodes)),
            ("total number of sockets", Sockets, count(it.sockets)),
            ("total number of cores", Cores, count(it.cores)),
            ("total number of threads", Threads, count(it.threads)),
            ("total number of GPUs", Gpus, count(it.gpus)),
            ("total memory", Memory, it.memory.map(Value::Memory)),
            ("total GPU memory", GpuMemory, it.gpu_memory.map(Value::Memory)),
            ("peak performance", PeakFlops, it.peak_flops.map(Value::Flops)),
        ]
    };
    let pairs = figures(computed).into_iter().zip(figures(Totals::default().or_stated(stated)));
    let facts = pairs.map(|((noun, quantity, computed), (.., stated))| Fact {
        noun: noun.to_owned(),
        topic: Topic::Total,
        measure: Measure::new(quantity, Some(Scope::Total)),
        values: computed.into_iter().chain(stated).collect(),
        place: place.to_owned(),
    });
    facts.filter(|fact| !fact.values.is_empty()).collect()
}

fn of_scheduler(cluster: &Cluster) -> Vec<Fact> {
    let scheduler = &cluster.scheduler;
    let all = scheduler.own_limits(Origin::Cluster);
    let mut facts = limits(&LimitsInEffect { all, deny_on_limit: false });
    let further = [
        ("max_array_size", Quantity::Size, None, scheduler.max_array_size),
        ("max_array_tasks", Quantity::Size, None, scheduler.max_array_tasks),
        ("max_tasks_per_node", Quantity::Size, Some(Scope::Node), scheduler.max_tasks_per_node),
        ("max_jobs", Quantity::Jobs, Some(Scope::Total), scheduler.max_jobs),
    ];
    facts.extend(further.into_iter().filter_map(|(key, quantity, scope, limit)| {
        let measure = Measure::new(quantity, scope).with_bound(Bound::Max);
        Some(of_key(
            "scheduler",
            key,
            Topic::Limit,
            measure,
            Value::of_limit(limit?, Value::Count)?,
        ))
    }));
    facts
}

fn limits(in_effect: &LimitsInEffect<'_>) -> Vec<Fact> {
    let mut facts: Vec<Fact> = Vec::new();
    for limit in in_effect.all.iter().filter_map(|limit| in_effect.get(&limit.key)) {
        let noun = format!("`{}`", limit.key);
        let value = match limit.value {
            base::units::Limit::About(figure) => Some(figure.into()),
            other => Value::of_limit(other, Value::from),
        };
        if let Some(value) = value.filter(|_| facts.iter().all(|fact| fact.noun != noun)) {
            let (measure, place) = (measure_of(&limit.key), limit.place());
            facts.push(Fact { noun, topic: Topic::Limit, measure, values: vec![value], place });
        }
    }
    facts
}

fn measure_of(key: &LimitKey) -> Measure {
    let quantity = match &key.resource {
        Resource::Time => Quantity::Time,
        Resource::Nodes => Quantity::Nodes,
        Resource::Cpus => Quantity::Cpus,
        Resource::Memory => Quantity::Memory,
        Resource::Gpus => Quantity::Gpus,
        Resource::Gres(name) if name.is_gpu() => Quantity::Gpus,
        Resource::RunningJobs => Quantity::RunningJobs,
        Resource::SubmittedJobs => Quantity::SubmittedJobs,
        Resource::Gres(_) | Resource::NodeMinutes | Resource::CpuMinutes | Resource::GpuMinutes => {
            Quantity::Size
        }
    };
    let bound = match key.side {
        Side::Min => Bound::Min,
        Side::Default => Bound::Default,
        Side::Max => Bound::Max,
    };
    Measure::new(quantity, Some(key.scope)).with_bound(bound)
}
