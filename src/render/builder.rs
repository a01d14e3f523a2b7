//! The job builder: a form whose bounds are worked out here, from the model that `lint` uses.
//!
//! Each bound is a formula over the fields of the form, a limit, and the reason to show. The script
//! in the page only works formulas out and compares them, so it knows none of Slurm's rules.

mod forbidden;
mod formula;
mod hardware;
mod offer;
mod required;

use indexmap::{IndexMap, IndexSet};
use jobs::Model;
use jobs::slurm::cluster::{JobQos, ResolvedCluster, ResolvedPartition};
use jobs::slurm::options::Opt;
use serde::Serialize;
use spec::{Spec, State};

use self::formula::{Bound, FIELDS};
use self::hardware::NodeKind;
use self::offer::Offer;
use self::required::{OpenPartition, Required, is_word};

/// A builder holds the bounds of each partition with each QoS and each node type.
const MAX_PARTITIONS: usize = 500;
const MAX_PAIRS: usize = 50_000;

/// What the template prints.
#[derive(Serialize)]
pub struct BuilderForm {
    cluster: String,
    partitions: Vec<PartitionChoice>,
    has_qos: bool,
    /// Empty if no node can have a GPU. The first is the empty name, for any type.
    gpu_types: Vec<String>,
    /// Features without a key, of which a job may ask for several.
    features: Vec<String>,
    /// `KEY:value` features by key, of which a job asks for one.
    keyed_features: IndexMap<String, Vec<String>>,
    /// Options whose value only the reader knows, such as `account`.
    asks: Vec<String>,
    /// [`ScriptData`] as JSON that is safe within a `script` element.
    data: String,
}

#[derive(Serialize)]
struct PartitionChoice {
    name: String,
    is_default: bool,
}

/// What the page's script reads. `assets/clusterdoc/js/builder-bounds.js` describes each field.
#[derive(Serialize)]
struct ScriptData<'a> {
    most: IndexMap<&'static str, u64>,
    excludes: IndexMap<&'a str, Vec<&'a str>>,
    partitions: &'a [PartitionData],
}

#[derive(Default, Serialize)]
struct PartitionData {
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

pub fn form(spec: &Spec) -> Option<BuilderForm> {
    let model = has_builder(spec).then(|| Model::new(spec))?;
    let cluster = model.slurm()?;
    let shown: Vec<&ResolvedPartition> =
        cluster.partitions.iter().filter(|partition| !partition.settings.hidden).collect();
    let mut features = features(spec, &shown);
    features.retain(|name| !shown.iter().all(|it| forbids_feature(cluster, it, name)));
    let gpu_types = hardware::gpu_types(cluster, &shown);
    let data = |&partition| partition_data(&model, cluster, partition, &gpu_types, &features);
    let partitions: Vec<PartitionData> = shown.iter().map(data).collect();
    let open = || shown.iter().zip(&partitions).filter(|(_, partition)| partition.closed.is_none());
    let first = open().find(|(it, _)| it.settings.default).or_else(|| open().next());
    let first = first.map_or(&partitions.first()?.name, |(_, partition)| &partition.name);

    let excluded = spec.cluster.features.iter().map(|(name, feature)| {
        let others = feature.excludes.iter().map(String::as_str);
        (name.as_str(), others.filter(|other| features.contains(other)).collect::<Vec<_>>())
    });
    let excludes = excluded.filter(|(name, all)| features.contains(name) && !all.is_empty());
    let (most, excludes) = (FIELDS.into_iter().collect(), excludes.collect());
    let data = ScriptData { most, excludes, partitions: &partitions };
    let mut keyed_features: IndexMap<String, Vec<String>> = IndexMap::new();
    for (key, feature) in features.iter().filter_map(|name| Some((name.split_once(':')?.0, name))) {
        keyed_features.entry(key.to_owned()).or_default().push((*feature).to_owned());
    }
    let asked = partitions.iter().flat_map(|partition| {
        partition.required.asks.iter().chain(partition.offers.iter().flat_map(|offer| &offer.asks))
    });
    let asks: IndexSet<&String> = asked.filter(|name| *name != Opt::Account.name()).collect();
    let unkeyed = features.iter().filter(|name| !name.contains(':'));
    let choice =
        |p: &PartitionData| PartitionChoice { name: p.name.clone(), is_default: p.name == *first };
    Some(BuilderForm {
        cluster: spec.cluster.name.clone(),
        partitions: partitions.iter().map(choice).collect(),
        has_qos: partitions.iter().flat_map(|p| &p.offers).any(|offer| !offer.qos.is_empty()),
        features: unkeyed.map(|&name| name.to_owned()).collect(),
        keyed_features,
        asks: asks.into_iter().cloned().collect(),
        data: serde_json::to_string(&data).ok()?.replace('<', "\\u003c"),
        gpu_types,
    })
}

/// The features that a reader may ask for.
fn features<'a>(spec: &'a Spec, partitions: &[&'a ResolvedPartition]) -> IndexSet<&'a str> {
    let groups = || partitions.iter().flat_map(|partition| &partition.groups);
    let is_hidden = |name: &str| spec.cluster.nodes.get(name).is_some_and(|node| node.hidden);
    let shown = groups().filter(|group| !is_hidden(&group.hardware.name));
    // A node whose features are unknown may have any that the spec describes.
    let any_unknown = groups().any(|group| hardware::features(group).is_none());
    let described = any_unknown.then(|| spec.cluster.features.keys()).into_iter().flatten();
    let names = shown.filter_map(hardware::features).flatten().chain(described);
    let is_offered = |name: &&str| {
        is_word(name)
            && !name.contains(['&', '|', ',', '*', '[', ']', '(', ')', '!'])
            && !spec.cluster.features.get(*name).is_some_and(|feature| feature.hidden)
    };
    names.map(String::as_str).filter(is_offered).collect()
}

fn forbids_feature(cluster: &ResolvedCluster, partition: &ResolvedPartition, name: &str) -> bool {
    cluster.forbids(partition, &format!("--constraint={name}"))
}

fn partition_data(
    model: &Model,
    cluster: &ResolvedCluster,
    partition: &ResolvedPartition,
    gpu_types: &[String],
    features: &IndexSet<&str>,
) -> PartitionData {
    let required = match partition.settings.state {
        State::Up if partition.settings.root_only => {
            Err("it is for administrators only".to_owned())
        }
        State::Up => Required::of(model, cluster, partition),
        State::Drain => Err("it is drained".to_owned()),
        state => Err(format!("it is {}", state.name())),
    };
    let mut data = PartitionData {
        name: partition.name.clone(),
        description: partition.settings.description.clone(),
        remarks: remarks(cluster, partition),
        ..PartitionData::default()
    };
    let required = match required {
        Ok(required) => required,
        Err(why) => return PartitionData { closed: Some(why), ..data },
    };
    let open = OpenPartition { cluster, partition, required: &required };
    if let Err(option) = forbidden::bounds(open, JobQos::None, None) {
        let why = format!("it forbids {option}, which the builder would write");
        return PartitionData { closed: Some(why), ..data };
    }
    data.bounds = hardware::of_partition(open);
    let mut features = features.clone();
    features.retain(|name| !forbids_feature(cluster, partition, name));
    data.kinds = hardware::kinds(open, gpu_types, &features);
    data.offers = offer::all(open);
    data.closed = data.offers.is_empty().then(|| "no published QoS is valid in it".to_owned());
    PartitionData { required, ..data }
}

/// What a reader should know before submitting there.
fn remarks(cluster: &ResolvedCluster, partition: &ResolvedPartition) -> Vec<String> {
    let settings = &partition.settings;
    let shown = settings.submit_hosts.iter().flatten().filter_map(|key| {
        let Some(host) = cluster.facts().login_hosts.get(key) else { return Some(key) };
        (!host.hidden).then(|| host.address.as_ref().unwrap_or(key))
    });
    let hosts = super::view::words::list(&shown.collect::<Vec<_>>(), "or");
    let unnamed = "The partition's name in Slurm is not published: add --partition.";
    let forbidden = cluster.forbidden_options(partition, JobQos::None);
    let remarks = [
        (!hosts.is_empty()).then(|| format!("Submit from {hosts}.")),
        settings.unnamed.then(|| unnamed.to_owned()),
        settings.access.as_ref().map(|access| format!("Access: {access}")),
        forbidden::remark(forbidden.iter().map(|option| option.text)),
    ];
    remarks.into_iter().flatten().collect()
}
