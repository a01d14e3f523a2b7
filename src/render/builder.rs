//! The job builder: a form whose bounds are worked out here, from the model that `lint` uses.
//!
//! Each bound is a formula over the fields of the form, a limit, and the reason to show. The script
//! in the page only works formulas out and compares them, so it knows none of Slurm's rules.

mod formula;
mod hardware;
mod offer;
mod required;

use indexmap::{IndexMap, IndexSet};
use jobs::Model;
use jobs::slurm::cluster::{ResolvedCluster, ResolvedPartition};
use serde::Serialize;
use spec::{Spec, State};

use self::formula::{Bound, FIELDS};
use self::hardware::NodeKind;
use self::offer::Offer;
use self::required::{Required, is_word};

/// A builder holds the bounds of each partition with each QoS and each node type.
const MAX_PARTITIONS: usize = 500;
const MAX_PAIRS: usize = 50_000;

/// What the template prints.
#[derive(Serialize)]
pub struct Form {
    cluster: String,
    partitions: Vec<Choice>,
    has_qos: bool,
    /// Empty if no node can have a GPU. The first is the empty name, for any type.
    gpu_types: Vec<String>,
    /// Features without a key, of which a job may ask for several.
    features: Vec<String>,
    /// `KEY:value` features by key, of which a job asks for one.
    keyed_features: IndexMap<String, Vec<String>>,
    /// Options whose value only the reader knows, such as `account`.
    asks: Vec<String>,
    /// [`Data`] as JSON that is safe within a `script` element.
    data: String,
}

#[derive(Serialize)]
struct Choice {
    name: String,
    is_default: bool,
}

/// What the page's script reads. `assets/clusterdoc/js/builder-bounds.js` describes each field.
#[derive(Serialize)]
struct Data<'a> {
    most: IndexMap<&'static str, u64>,
    excludes: IndexMap<&'a str, Vec<&'a str>>,
    partitions: &'a [Partition],
}

#[derive(Serialize)]
struct Partition {
    name: String,
    description: Option<String>,
    /// Why no script is written for it.
    closed: Option<String>,
    remarks: Vec<String>,
    #[serde(flatten)]
    required: Required,
    bounds: Vec<Bound>,
    kinds: Vec<NodeKind>,
    offers: Vec<Offer>,
}

/// Whether the cluster has a Slurm partition to offer, and few enough for one page.
fn has_builder(spec: &Spec) -> bool {
    let cluster = &spec.cluster;
    let partitions = cluster.partitions.values().filter(|partition| !partition.hidden).count();
    cluster.scheduler.kind() == spec::SchedulerKind::Slurm
        && (1..=MAX_PARTITIONS).contains(&partitions)
        && partitions * (cluster.qos.len() + cluster.nodes.len()) <= MAX_PAIRS
}

/// The Markdown of a cluster's job builder, if it has one.
pub fn page(spec: &Spec) -> Option<String> {
    has_builder(spec).then(|| {
        "---\ntitle: Job builder\nhide: [toc]\n---\n\n# Job builder for {{ cluster.name }}\n\n\
         Describe a job to get a batch script that fits the published limits, and to see where \
         else it can run.\n\n{{ <job_builder /> }}\n"
            .to_owned()
    })
}

pub fn form(spec: &Spec) -> Option<Form> {
    let model = has_builder(spec).then(|| Model::new(spec))?;
    let machine = model.slurm()?;
    let queues: Vec<&ResolvedPartition> =
        machine.partitions.iter().filter(|queue| !queue.settings.hidden).collect();
    let features = features(spec, &queues);
    let gpu_types = hardware::gpu_types(machine, &queues);
    let partitions: Vec<Partition> = queues
        .iter()
        .map(|queue| partition(&model, machine, queue, &gpu_types, &features))
        .collect();
    let open =
        || queues.iter().zip(&partitions).filter(|(_, partition)| partition.closed.is_none());
    let first = open().find(|(queue, _)| queue.settings.default).or_else(|| open().next());
    let first = first.map_or(&partitions.first()?.name, |(_, partition)| &partition.name);

    let excluded = spec.cluster.features.iter().map(|(name, feature)| {
        let others = feature.excludes.iter().map(String::as_str);
        (name.as_str(), others.filter(|other| features.contains(other)).collect::<Vec<_>>())
    });
    let data = Data {
        most: FIELDS.into_iter().collect(),
        excludes: excluded
            .filter(|(name, all)| features.contains(name) && !all.is_empty())
            .collect(),
        partitions: &partitions,
    };
    let mut keyed_features: IndexMap<String, Vec<String>> = IndexMap::new();
    for (key, feature) in features.iter().filter_map(|name| Some((name.split_once(':')?.0, name))) {
        keyed_features.entry(key.to_owned()).or_default().push((*feature).to_owned());
    }
    let asked = partitions.iter().flat_map(|partition| {
        partition.required.asks.iter().chain(partition.offers.iter().flat_map(|offer| &offer.asks))
    });
    let choice = |p: &Partition| Choice { name: p.name.clone(), is_default: p.name == *first };
    Some(Form {
        cluster: spec.cluster.name.clone(),
        partitions: partitions.iter().map(choice).collect(),
        has_qos: partitions.iter().flat_map(|p| &p.offers).any(|offer| !offer.qos.is_empty()),
        features: features
            .iter()
            .filter(|name| !name.contains(':'))
            .map(|&n| n.to_owned())
            .collect(),
        keyed_features,
        asks: asked
            .filter(|&name| name != "account")
            .cloned()
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect(),
        data: serde_json::to_string(&data).ok()?.replace('<', "\\u003c"),
        gpu_types,
    })
}

/// The features that a reader may ask for.
fn features<'a>(spec: &'a Spec, queues: &[&'a ResolvedPartition]) -> IndexSet<&'a str> {
    let groups = || queues.iter().flat_map(|queue| &queue.groups);
    let is_hidden = |name: &str| spec.cluster.nodes.get(name).is_some_and(|node| node.hidden);
    let shown = groups().filter(|group| !is_hidden(&group.hardware.name));
    let described =
        spec.cluster.features.keys().filter(|_| groups().any(|g| hardware::features(g).is_none()));
    let names = shown.filter_map(hardware::features).flatten().chain(described);
    let is_offered = |name: &&str| {
        is_word(name)
            && !name.contains(['&', '|', ',', '*', '[', ']', '(', ')', '!'])
            && !spec.cluster.features.get(*name).is_some_and(|feature| feature.hidden)
    };
    names.map(String::as_str).filter(is_offered).collect()
}

fn partition(
    model: &Model,
    machine: &ResolvedCluster,
    queue: &ResolvedPartition,
    gpu_types: &[String],
    features: &IndexSet<&str>,
) -> Partition {
    let entry = &queue.settings;
    let required = match entry.state {
        State::Up if entry.root_only => Err("it is for administrators only".to_owned()),
        State::Up => Required::of(model, machine, queue),
        State::Drain => Err("it is drained".to_owned()),
        state => Err(format!("it is {}", state.name())),
    };
    let mut partition = Partition {
        name: queue.name.clone(),
        description: entry.description.clone(),
        closed: required.as_ref().err().cloned(),
        remarks: remarks(machine, queue),
        required: required.unwrap_or_default(),
        bounds: Vec::new(),
        kinds: Vec::new(),
        offers: Vec::new(),
    };
    if partition.closed.is_none() {
        let required = &partition.required;
        partition.bounds = hardware::of_partition(machine, queue, required);
        partition.kinds = hardware::kinds(machine, queue, required, gpu_types, features);
        partition.offers = offer::all(machine, queue, required);
        if partition.offers.is_empty() {
            partition.closed = Some("no published QoS is valid in it".to_owned());
        }
    }
    partition
}

/// What a reader should know before submitting there.
fn remarks(machine: &ResolvedCluster, queue: &ResolvedPartition) -> Vec<String> {
    let (cluster, entry) = (machine.facts(), &queue.settings);
    let shown = entry.submit_hosts.iter().flatten().filter_map(|key| {
        let host = cluster.login_hosts.get(key);
        let address = host.and_then(|host| host.address.as_ref()).unwrap_or(key);
        Some(address.as_str()).filter(|_| !host.is_some_and(|host| host.hidden))
    });
    let hosts = super::view::words::list(&shown.collect::<Vec<_>>(), "or");
    [
        (!hosts.is_empty()).then(|| format!("Submit from {hosts}.")),
        entry
            .unnamed
            .then(|| "The partition's name in Slurm is not published: add --partition.".into()),
        entry.access.as_ref().map(|access| format!("Access: {access}")),
    ]
    .into_iter()
    .flatten()
    .collect()
}
