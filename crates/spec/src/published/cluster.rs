//! The top of a published cluster, and its small entries.

use base::units::{Date, Duration, Limit, Storage};
use indexmap::{IndexMap, IndexSet};

use super::allowances::PublicAllow;
use super::hardware::{PublicNodeType, PublicProcessor};
use super::limits::longest_time;
use super::network::PublicNetwork;
use super::scheduling::{
    PublicPartition, PublicQos, PublicScheduler, PublicSharedLimits, shared_limits,
};
use super::secrets::Secrets;
use crate::cluster::{Event, Link, LoginHost, System};
use crate::storage::StorageScope;
use crate::{
    Cluster, EntryKind as Kind, Extra, Feature, Figure, FileSystem, List, Notes, Spec, Stated,
    Totals,
};

public! {
    /// A cluster with its computed figures, and without hidden entries and withheld host names.
    pub struct PublicCluster(cluster: &Cluster, spec: &Spec, secrets: &Secrets<'_>) {
        format: u32 = 1,
        id: String = spec.id.clone(),
        name: String = secrets.redact(&cluster.name),
        aliases: Vec<String> = secrets.texts(&cluster.aliases),
        summary: Option<String> = secrets.text(&cluster.summary),
        operator: Option<String>,
        location: Option<String> = secrets.text(&cluster.location),
        vendor: Option<String>,
        os: Option<String>,
        sources: Vec<PublicLink> =
            cluster.sources.iter().map(|link| PublicLink::of(link, secrets)).collect(),
        partial: Vec<List>,
        scheduler: PublicScheduler = PublicScheduler::of(&cluster.scheduler, secrets),
        systems: IndexMap<String, PublicSystem> = secrets.entries(Kind::System, &cluster.systems,
            |key, system| PublicSystem::of(system, key, cluster, secrets)),
        cpus: IndexMap<String, PublicProcessor> = secrets.entries(Kind::Processor, &cluster.cpus,
            |_, processor| PublicProcessor::of(processor, secrets)),
        nodes: IndexMap<String, PublicNodeType> = secrets.entries(Kind::NodeType, &cluster.nodes,
            |key, node| PublicNodeType::of(node, key, cluster, secrets)),
        features: IndexMap<String, PublicFeature> = features(cluster, secrets),
        partitions: IndexMap<String, PublicPartition> =
            secrets.entries(Kind::Partition, &cluster.partitions, |key, partition| {
                PublicPartition::of(partition, key, &cluster.members(partition), cluster, secrets)
            }),
        qos: IndexMap<String, PublicQos> =
            secrets.entries(Kind::Qos, &cluster.qos, |key, qos| PublicQos::of(qos, key, secrets)),
        shared_limits: IndexMap<String, PublicSharedLimits> = shared_limits(cluster, secrets),
        filesystems: IndexMap<String, PublicFileSystem> = secrets.entries(Kind::FileSystem,
            &cluster.filesystems, |key, area| PublicFileSystem::of(area, key, secrets)),
        login_hosts: IndexMap<String, PublicLoginHost> = secrets.entries(Kind::LoginHost,
            &cluster.login_hosts, |_, host| PublicLoginHost::of(host, secrets)),
        networks: IndexMap<String, PublicNetwork> = secrets.entries(Kind::Network, &cluster.networks,
            |key, network| PublicNetwork::of(network, key, secrets)),
        timeline: Vec<PublicEvent> = cluster.timeline.iter().filter(|event| !event.hidden)
            .map(|event| PublicEvent::of(event, secrets)).collect(),
        stated: Stated,
        /// Filled in last, since it depends on what else is published.
        allow: Vec<PublicAllow> = Vec::new(),
        extra: Extra = secrets.extra(&cluster.extra),
        totals: Totals = cluster.compute_nodes(None).totals(cluster).or_stated(&cluster.stated),
        /// The cluster's folder, from the top of the site: empty, or ending in `/`.
        url: String = if spec.folder.is_empty() { String::new() } else { format!("{}/", spec.folder) },
        #[serde(skip)]
        longest_time: Option<Limit<Figure>> = longest_time(cluster),
    }

    pub struct PublicLink(link: &Link, secrets: &Secrets<'_>) {
        title: String = secrets.redact(&link.title),
        url: Option<String> = secrets.text(&link.url),
    }

    pub struct PublicSystem(system: &System, key: &str, cluster: &Cluster, secrets: &Secrets<'_>) {
        name: String = secrets.name(&system.name, key),
        description: Option<String> = secrets.text(&system.description),
        submit_hosts: Option<Vec<String>> = secrets.given_keys(Kind::LoginHost, &system.submit_hosts),
        stated: Stated,
        notes: Notes = secrets.notes(&system.notes),
        extra: Extra = secrets.extra(&system.extra),
        totals: Totals = cluster.compute_nodes(Some(key)).totals(cluster).or_stated(&system.stated),
    }

    pub struct PublicFeature(feature: &Feature, uses: &FeatureUses<'_>, secrets: &Secrets<'_>) {
        description: Option<String> = secrets.text(&feature.description),
        excludes: Vec<String> = secrets.keys(Kind::Feature, &feature.excludes),
        extra: Extra = secrets.extra(&feature.extra),
        nodes: Option<Vec<String>> = unless_empty(&uses.nodes),
        partitions: Option<Vec<String>> = unless_empty(&uses.partitions),
    }

    pub struct PublicFileSystem(area: &FileSystem, key: &str, secrets: &Secrets<'_>) {
        name: String = secrets.name(&area.name, key),
        aliases: Vec<String> = secrets.texts(&area.aliases),
        description: Option<String> = secrets.text(&area.description),
        path: Option<String> = secrets.text(&area.path),
        variable: Option<String>,
        other_variables: Vec<String>,
        kind: Option<String>,
        media: Option<String>,
        scope: Option<StorageScope>,
        capacity: Option<Storage>,
        quota: Option<Limit<Storage>>,
        max_quota: Option<Limit<Storage>>,
        file_quota: Option<Limit<u64>>,
        max_file_quota: Option<Limit<u64>>,
        group_quota: Option<Limit<Storage>>,
        group_file_quota: Option<Limit<u64>>,
        purge_after: Option<Limit<Duration>>,
        backed_up: Option<bool>,
        for_jobs: Option<bool>,
        nodes: Option<Vec<String>> = secrets.given_keys(Kind::NodeType, &area.nodes),
        recommended_for: Vec<String> = secrets.keys(Kind::Partition, &area.recommended_for),
        notes: Notes = secrets.notes(&area.notes),
        extra: Extra = secrets.extra(&area.extra),
    }

    pub struct PublicLoginHost(host: &LoginHost, secrets: &Secrets<'_>) {
        address: Option<String>,
        port: Option<u16>,
        description: Option<String> = secrets.text(&host.description),
        via: Option<String> = secrets.key(Kind::LoginHost, &host.via),
        node: Option<String> = secrets.key(Kind::NodeType, &host.node),
        notes: Notes = secrets.notes(&host.notes),
        extra: Extra = secrets.extra(&host.extra),
    }

    pub struct PublicEvent(event: &Event, secrets: &Secrets<'_>) {
        date: Date,
        event: String = secrets.redact(&event.event),
        until: Option<Date>,
    }
}

impl PublicCluster {
    /// The name that readers see for a node type's key.
    pub fn node_name<'a>(&'a self, key: &'a str) -> &'a str {
        self.nodes.get(key).map_or(key, |node| &node.name)
    }

    pub fn system_name<'a>(&'a self, key: &'a str) -> &'a str {
        self.systems.get(key).map_or(key, |system| &system.name)
    }

    pub fn processor_name<'a>(&'a self, key: &'a str) -> &'a str {
        self.cpus.get(key).and_then(|processor| processor.model.as_deref()).unwrap_or(key)
    }

    pub(super) fn list_partitions_of_nodes(&mut self) {
        for (key, partition) in &self.partitions {
            for node_type in partition.node_types.iter().flatten() {
                if let Some(node) = self.nodes.get_mut(node_type) {
                    node.partitions.push(key.clone());
                }
            }
        }
    }
}

/// The published node types and partitions that have a feature.
#[derive(Default)]
pub(super) struct FeatureUses<'a> {
    nodes: IndexSet<&'a String>,
    partitions: IndexSet<&'a String>,
}

/// Each feature, whether or not the spec describes it, with where it is found.
fn features(cluster: &Cluster, secrets: &Secrets<'_>) -> IndexMap<String, PublicFeature> {
    let mut uses: IndexMap<String, FeatureUses<'_>> =
        cluster.features.keys().map(|name| (name.clone(), FeatureUses::default())).collect();
    for (key, node) in cluster.nodes.iter().filter(|(_, node)| !node.hidden) {
        for feature in node.feature_names() {
            uses.entry(feature.to_owned()).or_default().nodes.insert(key);
        }
    }
    for (key, partition) in cluster.partitions.iter().filter(|(_, partition)| !partition.hidden) {
        let members = cluster.members(partition);
        let shares = || members.shares.iter().filter(|share| !share.node.hidden);
        let of_nodes = shares().map(|share| &share.node.features).chain([&partition.features]);
        let of_hosts = shares().flat_map(|share| {
            let has = |hosts| share.hosts.as_ref().is_some_and(|own| own.meets(hosts));
            let features = share.node.host_features.iter();
            features.filter(move |(_, hosts)| has(hosts)).map(|(name, _)| name)
        });
        for feature in of_nodes.flatten().flatten().chain(of_hosts) {
            uses.entry(feature.clone()).or_default().partitions.insert(key);
        }
    }
    secrets.entries(Kind::Feature, &uses, |name, uses| {
        PublicFeature::of(cluster.features.get(name).unwrap_or(&Feature::default()), uses, secrets)
    })
}

fn unless_empty(keys: &IndexSet<&String>) -> Option<Vec<String>> {
    (!keys.is_empty()).then(|| keys.iter().copied().cloned().collect())
}
