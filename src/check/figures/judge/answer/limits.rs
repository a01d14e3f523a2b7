//! What a spec says about a limit of a subject's partition or QoS.
//!
//! The figure to expect is the one in effect, as for a script. A limit that the spec gives but
//! another one overrides is no right answer, since a job that relies on it fails.

use base::units::{Limit, Memory};
use spec::{LimitKey, NodeType, Origin, Resource, Scope, Side, SpecLimit};

use super::{Answer, SpecFact};
use crate::check::figures::claim::Quantity;
use crate::check::figures::subject::Subject;
use crate::check::figures::value::Value;

/// The figure of a limit, unless it is approximate or given in words.
fn figure(limit: &SpecLimit<'_>) -> Option<Value> {
    Value::of_limit(limit.value, Value::from)
}

impl Subject<'_> {
    /// The limit with this key in each set of limits that the page may mean.
    fn limits(&self, key: &LimitKey) -> impl Iterator<Item = &SpecLimit<'_>> {
        self.limits.iter().filter_map(move |limits| limits.get(key))
    }

    pub(super) fn limit_figures(&self, key: &LimitKey) -> Vec<Value> {
        self.limits(key).filter_map(figure).collect()
    }

    pub(super) fn limit(&self, key: &LimitKey) -> Answer {
        if self.is_percentage(key) {
            return Answer::default();
        }
        let fact =
            |limit: &SpecLimit<'_>| Some(SpecFact { value: figure(limit)?, place: limit.place() });
        let mut stated: Vec<SpecFact> = self.limits(key).filter_map(fact).collect();
        stated.extend(self.shares_of_core(key));
        // "Unlimited" is not the whole truth where another limit binds, so that one is shown.
        stated.sort_by_key(|fact| fact.value == Value::Unlimited);
        let mut tolerated: Vec<Value> =
            stated.drain(stated.len().min(1)..).map(|fact| fact.value).collect();
        let expected = stated.first().map_or(Value::Unlimited, |fact| fact.value);

        // A maximum may be given as whatever stops a job sooner.
        let reach = self.hardware_reach(key);
        let mut caps: Vec<Value> = reach.iter().map(|fact| fact.value).collect();
        if key.side == Side::Max {
            if key.scope == Scope::Job {
                caps.extend(self.limit_figures(&key.with_scope(Scope::User)));
            }
            caps.extend(self.most_in_any_partition(key));
            let allowed = self.partition.and_then(|(_, partition)| partition.allowed_qos.as_ref());
            caps.extend(
                self.most_with_any_qos(key, allowed.into_iter().flatten().map(String::as_str)),
            );
            // A page that lists a QoS may count on it, even to lift the partition's limit.
            tolerated.extend(self.most_with_any_qos(key, self.listed_qos.iter().copied()));
        }
        tolerated.extend(caps.into_iter().filter(|cap| cap.size() < expected.size()));

        // A limit on CPUs may be given in cores.
        if let (Resource::Cpus, Value::Count(cpus)) = (&key.resource, expected) {
            let threads = self.nodes().filter_map(|(_, node)| node.threads_per_core);
            tolerated
                .extend(threads.filter_map(|threads| cpus.checked_div(threads)).map(Value::Count));
        }
        tolerated.extend(self.with_companion_qos(key));
        Answer {
            stated,
            tolerated,
            ceiling: reach.into_iter().max_by_key(|fact| fact.value.size()),
            overridden_by: self.overridden_by(key),
        }
    }

    /// Whether the subject's QoS gives this limit as a percentage, which no cell is compared with.
    fn is_percentage(&self, key: &LimitKey) -> bool {
        let Some((name, qos)) = self.qos else { return false };
        qos.relative
            && matches!(key.resource, Resource::Nodes | Resource::Cpus | Resource::Gpus)
            && qos.own_limits(Origin::JobQos(name)).iter().any(|own| own.key == *key)
    }

    /// The origin of the limit in effect, where an entry that the page names gives another figure.
    fn overridden_by(&self, key: &LimitKey) -> Option<String> {
        let in_effect = self.limits.first()?.get(key).filter(|limit| figure(limit).is_some())?;
        let of_partition = self.partition.map(|(name, it)| it.own_limits(Origin::Partition(name)));
        let of_qos = self.qos.map(|(name, it)| it.own_limits(Origin::JobQos(name)));
        let mut named = of_partition.into_iter().chain(of_qos).flatten();
        let is_overridden = named.any(|own| own.key == *key && own.value != in_effect.value);
        is_overridden.then(|| in_effect.origin.to_string())
    }

    /// What a figure for each physical core makes for each CPU, on each kind of node.
    fn shares_of_core(&self, key: &LimitKey) -> Vec<SpecFact> {
        let per_core = key.with_scope(Scope::Core);
        let (Scope::Cpu, Some(limit)) = (key.scope, self.limits(&per_core).next()) else {
            return Vec::new();
        };
        let Limit::Exactly(spec::Figure::Memory(memory)) = limit.value else { return Vec::new() };
        let share = |(_, node): (&str, &NodeType)| {
            let core_cpus = node.cpus(self.cluster)?.checked_div(node.cores(self.cluster)?)?;
            let each = Memory::from_bytes(memory.bytes().checked_div(core_cpus)?);
            Some(SpecFact { value: Value::Memory(each), place: limit.place() })
        };
        self.nodes().filter_map(share).collect()
    }

    /// For a page that names only a QoS, the most that its jobs get in any partition.
    fn most_in_any_partition(&self, key: &LimitKey) -> Option<Value> {
        let (None, Some((qos, _))) = (self.partition, self.qos) else { return None };
        let cluster = self.cluster;
        let partitions = cluster.partitions.keys().filter(|name| cluster.allows_qos(name, qos));
        let most_in = |name: &String| self.maximum(key, name, qos);
        partitions.map(most_in).max_by_key(|figure| figure.size())
    }

    /// For a page that names no single QoS, the most that a job gets there with any of `choices`.
    fn most_with_any_qos<'q>(
        &self,
        key: &LimitKey,
        choices: impl Iterator<Item = &'q str>,
    ) -> Option<Value> {
        let (Some((partition, _)), None) = (self.partition, self.qos) else { return None };
        choices.map(|qos| self.maximum(key, partition, qos)).max_by_key(|figure| figure.size())
    }

    /// The maximum in effect for a job with this partition and QoS.
    fn maximum(&self, key: &LimitKey, partition: &str, qos: &str) -> Value {
        let cluster = self.cluster;
        let limits =
            cluster.limits_in_effect(cluster.partition_named(partition), cluster.qos_named(qos));
        limits.get(key).and_then(figure).unwrap_or(Value::Unlimited)
    }

    /// Centres have jobs ask for the partition's own QoS, or for one of the partition's name, and
    /// publish the limits of that pair under the partition alone.
    fn with_companion_qos(&self, key: &LimitKey) -> Vec<Value> {
        let (Some((name, partition)), None) = (self.partition, self.qos) else { return Vec::new() };
        let cluster = self.cluster;
        let companions = [cluster.partition_qos(partition), cluster.qos_named(name)];
        let limit_with =
            |qos| figure(cluster.limits_in_effect(self.partition, Some(qos)).get(key)?);
        companions.into_iter().flatten().filter_map(limit_with).collect()
    }

    /// The most that the hardware can give a job of what `key` limits, in each way of counting it.
    fn hardware_reach(&self, key: &LimitKey) -> Vec<SpecFact> {
        let nodes = match (key.side, key.scope) {
            (Side::Max, Scope::Node) => Some(1),
            (Side::Max, Scope::Job) => {
                let limits = self.limit_figures(&LimitKey::max(Resource::Nodes, Scope::Job));
                limits.into_iter().map(Value::size).chain(self.totals.nodes).min()
            }
            _ => return Vec::new(),
        };
        let (quantity, nodes) = match (&key.resource, nodes) {
            (Resource::Nodes, _) => return self.total(Quantity::Nodes).stated,
            (Resource::Cpus, Some(nodes)) => (Quantity::Cpus, nodes),
            (Resource::Gpus, Some(nodes)) => (Quantity::Gpus, nodes),
            (Resource::Memory, Some(nodes)) => (Quantity::Memory, nodes),
            _ => return Vec::new(),
        };
        let Answer { stated, tolerated, .. } = self.each(quantity, None);
        let Some(largest) = stated.iter().max_by_key(|fact| fact.value.size()) else {
            return Vec::new();
        };
        let figures = stated.iter().map(|fact| fact.value).chain(tolerated);
        let in_all = figures.filter_map(|each| each.times(nodes));
        in_all.map(|value| SpecFact { value, place: largest.place.clone() }).collect()
    }
}
