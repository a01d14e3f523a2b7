//! What a spec says to a question about a subject.

mod hardware;
mod limits;

use base::units::Limit;

use super::question::{Question, StorageKey};
use crate::check::figures::subject::Subject;
use crate::check::figures::value::Value;

/// A figure of the spec.
#[derive(Debug)]
pub struct SpecFact {
    pub value: Value,
    /// The dotted key that gives it.
    pub place: String,
}

#[derive(Debug, Default)]
pub struct Answer {
    /// The figures that a page should give. A partition has one for each of its node types.
    pub stated: Vec<SpecFact>,
    /// Others that a careful author might give, such as threads for CPUs.
    pub tolerated: Vec<Value>,
    /// What the hardware allows, where the figure itself is unknown.
    pub ceiling: Option<SpecFact>,
    /// Who sets the limit in `stated`, where that overrides that of an entry which the page names.
    pub overridden_by: Option<String>,
}

impl Answer {
    fn of(value: Option<Value>, place: String) -> Self {
        Self {
            stated: Vec::from_iter(value.map(|value| SpecFact { value, place })),
            ..Self::default()
        }
    }

    /// The figure to give, if there is just one.
    pub fn only(&self) -> Option<Value> {
        let first = self.stated.first()?.value;
        self.stated.iter().all(|fact| fact.value == first).then_some(first)
    }

    /// That figure, and then those that are tolerated.
    pub fn figures(&self) -> Vec<Value> {
        self.only().map_or(Vec::new(), |only| [&[only], &self.tolerated[..]].concat())
    }
}

impl Subject<'_> {
    /// `usable` is whether usable or installed memory is asked for.
    pub fn answer(&self, question: &Question, usable: Option<bool>) -> Answer {
        match question {
            Question::Limit(key) => self.limit(key),
            Question::Storage(key) => self.storage(*key),
            Question::Each(quantity) => self.each(*quantity, usable),
            Question::Total(quantity) => self.total(*quantity),
            Question::CoresPerSocket => self.cores_per_socket(),
            Question::ThreadsPerCore => self.threads_per_core(),
            Question::MemoryPerCore => self.memory_per_core(),
            Question::MemoryPerSocket => self.memory_per_socket(),
            Question::NumaDomainsPerSocket => self.numa_domains_per_socket(),
            Question::ArrayTasks => self.array_tasks(),
        }
    }

    /// Only the scheduler has this limit. Its highest index is one less than `max_array_size`.
    fn array_tasks(&self) -> Answer {
        let scheduler = &self.cluster.scheduler;
        let limits = [
            ("max_array_tasks", scheduler.max_array_tasks),
            ("max_array_size", scheduler.max_array_size),
        ];
        let fact = |(key, limit): (&str, Option<Limit<u64>>)| {
            let value = Value::of_limit(limit.filter(|_| self.is_whole_cluster)?, Value::Count)?;
            Some(SpecFact { value, place: format!("scheduler.{key}") })
        };
        let highest_index = scheduler.max_array_size.and_then(|size| size.exact()?.checked_sub(1));
        Answer {
            stated: limits.into_iter().filter_map(fact).collect(),
            tolerated: Vec::from_iter(
                highest_index.filter(|_| self.is_whole_cluster).map(Value::Count),
            ),
            ..Answer::default()
        }
    }

    fn storage(&self, key: StorageKey) -> Answer {
        let value = self.cluster.filesystems.get(self.key).and_then(|fs| match key {
            StorageKey::Capacity => fs.capacity.map(Value::Storage),
            StorageKey::Quota => Value::of_limit(fs.quota?, Value::Storage),
            StorageKey::MaxQuota => Value::of_limit(fs.max_quota?, Value::Storage),
            StorageKey::GroupQuota => Value::of_limit(fs.group_quota?, Value::Storage),
            StorageKey::FileQuota => Value::of_limit(fs.file_quota?, Value::Count),
            StorageKey::MaxFileQuota => Value::of_limit(fs.max_file_quota?, Value::Count),
            StorageKey::GroupFileQuota => Value::of_limit(fs.group_file_quota?, Value::Count),
            StorageKey::PurgeAfter => Value::of_limit(fs.purge_after?, Value::Time),
        });
        Answer::of(value, format!("{}.{}", self.place(), key.name()))
    }
}
