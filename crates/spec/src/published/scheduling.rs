//! The published scheduler, partitions and QoS.

use std::fmt::Display;

use base::hostlist::HostList;
use base::units::{Limit, Memory};
use indexmap::IndexMap;
use serde::Serialize;

use super::limits::PublicLimits;
use super::secrets::{Secrets, WITHHELD};
use crate::{
    Allocation, Cluster, Enforcement, EntryKind as Kind, Extra, Figure, LimitKey, Members,
    NodeChoice, NodeType, Notes, Origin, Partition, Qos, Scheduler, SharedLimits, State, Stated,
    Totals,
};

public! {
    pub struct PublicScheduler(scheduler: &Scheduler, secrets: &Secrets<'_>) {
        kind: Option<String> = scheduler.name.clone(),
        version: Option<String>,
        imported: bool,
        extra_options: Vec<String>,
        required_options: Vec<String> = unmasked(&scheduler.required_options),
        forbidden_options: Vec<String> = unmasked(&scheduler.forbidden_options),
        allocation: Option<Allocation>,
        tracks_memory: Option<bool>,
        gpu_options: Option<bool>,
        one_task_per_core: Option<bool>,
        enforce_partition_limits: Option<Enforcement>,
        enforce_qos_limits: Option<bool>,
        enforce_qos: Option<bool>,
        #[serde(flatten)]
        own_limits: PublicLimits = PublicLimits::of(Scheduler::LIMIT_FIELDS,
            Scheduler::GRES_LIMIT_FIELDS, scheduler.own_limits(Origin::Cluster)),
        max_array_size: Option<Limit<u64>>,
        max_array_tasks: Option<Limit<u64>>,
        max_tasks_per_node: Option<Limit<u64>>,
        max_jobs: Option<Limit<u64>>,
        gres_types: Option<Vec<String>>,
        licenses: Option<IndexMap<String, u64>>,
        submit_plugins: Vec<String>,
        notes: Notes = secrets.notes(&scheduler.notes),
        extra: Extra = secrets.extra(&scheduler.extra),
    }

    pub struct PublicPartition(
        partition: &Partition, key: &str, members: &Members<'_>, cluster: &Cluster,
        secrets: &Secrets<'_>
    ) {
        description: Option<String> = secrets.text(&partition.description),
        default: bool,
        unnamed: bool,
        state: State,
        alternate: Option<String> = secrets.key(Kind::Partition, &partition.alternate),
        cluster: Option<String>,
        nodes: Option<NodeChoice> = partition.nodes.as_ref().map(|choice| match choice {
            NodeChoice::Types(keys) => NodeChoice::Types(secrets.keys(Kind::NodeType, keys)),
            NodeChoice::Counts(counts) => NodeChoice::Counts(secrets.entries(Kind::NodeType, counts, |_, &n| n)),
        }),
        hosts: Option<HostList> = partition.hosts.clone().filter(|hosts| !secrets.is_in_hosts(hosts)),
        node_count: Option<u64> = members.count.or(partition.stated.node_count()),
        overlaps: Vec<String> = secrets.keys(Kind::Partition, &partition.overlaps),
        features: Option<Vec<String>> = secrets.given_keys(Kind::Feature, &partition.features),
        allocation: Option<Allocation>,
        qos: Option<String> = secrets.key(Kind::Qos, &partition.qos),
        allowed_qos: Option<Vec<String>> = secrets.given_keys(Kind::Qos, &partition.allowed_qos),
        denied_qos: Vec<String> = secrets.keys(Kind::Qos, &partition.denied_qos),
        requires_reservation: bool,
        root_only: bool,
        required_options: Vec<String> = unmasked(&partition.required_options),
        forbidden_options: Vec<String> = unmasked(&partition.forbidden_options),
        submit_hosts: Option<Vec<String>> = secrets.given_keys(Kind::LoginHost, &partition.submit_hosts),
        access: Option<String> = secrets.text(&partition.access),
        billing: Option<String> = secrets.text(&partition.billing),
        stated: Stated,
        notes: Notes = secrets.notes(&partition.notes),
        extra: Extra = secrets.extra(&partition.extra),
        #[serde(flatten)]
        own_limits: PublicLimits = PublicLimits::of(Partition::LIMIT_FIELDS,
            Partition::GRES_LIMIT_FIELDS, partition.own_limits(Origin::Partition(key))),
        totals: Totals = members.totals(cluster).or_stated(&partition.stated),
        node_types: Option<Vec<String>> = (!members.shares.is_empty()).then(|| {
            let shown = members.shares.iter().filter(|share| !share.node.hidden);
            shown.map(|share| share.name.to_owned()).collect()
        }),
        cores_per_node: Option<PerNode<u64>> =
            per_node(members, |node| node.cores(cluster), partition.stated.cores_per_node),
        memory_per_node: Option<PerNode<Memory>> =
            per_node(members, NodeType::job_memory, partition.stated.memory_per_node),
        gpus_per_node: Option<PerNode<u64>> =
            per_node(members, |node| node.gpu_count(cluster), partition.stated.gpus_per_node),
        limits: PublicLimits = PublicLimits::in_effect(cluster, key, partition),
        /// Its own `default_time`, or the cluster's where it inherits that.
        #[serde(skip)]
        default_time_in_effect: Option<Limit<Figure>> = cluster
            .limits_in_effect(Some((key, partition)), None)
            .get(&LimitKey::DEFAULT_TIME)
            .map(|default| default.value),
    }

    pub struct PublicQos(qos: &Qos, key: &str, secrets: &Secrets<'_>) {
        description: Option<String> = secrets.text(&qos.description),
        default: bool,
        partitions: Option<Vec<String>> = secrets.given_keys(Kind::Partition, &qos.partitions),
        forbidden_options: Vec<String> = unmasked(&qos.forbidden_options),
        overrides_partition_time: bool,
        overrides_partition_max_nodes: bool,
        overrides_partition_min_nodes: bool,
        overrides_partition_qos: bool,
        requires_reservation: bool,
        deny_on_limit: Option<bool>,
        relative: bool,
        access: Option<String> = secrets.text(&qos.access),
        billing: Option<String> = secrets.text(&qos.billing),
        notes: Notes = secrets.notes(&qos.notes),
        extra: Extra = secrets.extra(&qos.extra),
        #[serde(flatten)]
        own_limits: PublicLimits =
            PublicLimits::of(Qos::LIMIT_FIELDS, Qos::GRES_LIMIT_FIELDS, qos.own_limits(Origin::JobQos(key))),
    }

    pub struct PublicSharedLimits(quota: &SharedLimits, key: &str, secrets: &Secrets<'_>) {
        description: Option<String> = secrets.text(&quota.description),
        partitions: Vec<String> = secrets.keys(Kind::Partition, &quota.partitions),
        notes: Notes = secrets.notes(&quota.notes),
        extra: Extra = secrets.extra(&quota.extra),
        #[serde(flatten)]
        own_limits: PublicLimits = PublicLimits::of(SharedLimits::LIMIT_FIELDS,
            SharedLimits::GRES_LIMIT_FIELDS, quota.own_limits(Origin::Shared(key))),
    }
}

/// Leaves out a quota that binds only hidden partitions, or that is named after something hidden.
pub(super) fn shared_limits(
    cluster: &Cluster,
    secrets: &Secrets<'_>,
) -> IndexMap<String, PublicSharedLimits> {
    let named = cluster.shared_limits.iter();
    let named = named.filter(|(key, _)| !secrets.is_in_key(key) && secrets.redact(key) == **key);
    let all = named.map(|(key, quota)| (key.clone(), PublicSharedLimits::of(quota, key, secrets)));
    all.filter(|(_, quota)| !quota.partitions.is_empty()).collect()
}

/// A figure of each node of a partition.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum PerNode<T> {
    Same(T),
    Different(Vec<T>),
}

/// The `stated` figure stands in if that of any node is unknown.
fn per_node<T: Display>(
    members: &Members<'_>,
    figure: impl Fn(&NodeType) -> Option<T>,
    stated: Option<T>,
) -> Option<PerNode<T>> {
    let figures =
        members.all_shares().iter().map(|share| figure(share.node).map(|it| (it.to_string(), it)));
    let mut different = figures.collect::<Option<IndexMap<_, _>>>().unwrap_or_default();
    match different.len() {
        0 | 1 => different.pop().map(|(_, only)| only).or(stated).map(PerNode::Same),
        _ => Some(PerNode::Different(different.into_values().collect())),
    }
}

fn unmasked(options: &[String]) -> Vec<String> {
    options.iter().filter(|&option| option != WITHHELD).cloned().collect()
}
