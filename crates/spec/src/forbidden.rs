//! The options that a job may not give.

use crate::{Cluster, Origin, Partition, Qos};

/// An entry of some `forbidden_options`.
#[derive(Clone, Copy, Debug)]
pub struct ForbiddenOption<'a> {
    /// As the spec writes it, such as `--mem` or `--mem=0`.
    pub text: &'a str,
    pub origin: Origin<'a>,
    index: usize,
}

impl<'a> ForbiddenOption<'a> {
    /// Each entry of the list that `origin` has.
    pub fn list(options: &'a [String], origin: Origin<'a>) -> impl Iterator<Item = Self> {
        options.iter().enumerate().map(move |(index, text)| Self { text, origin, index })
    }

    /// Its dotted key in the spec.
    pub fn place(&self) -> String {
        format!("{}.forbidden_options.{}", self.origin.table(), self.index)
    }
}

impl Cluster {
    /// What the cluster, the partition, its QoS and the job's QoS forbid. No list lifts another.
    pub fn forbidden_options<'a>(
        &'a self,
        partition: Option<(&'a str, &'a Partition)>,
        job_qos: Option<(&'a str, &'a Qos)>,
    ) -> Vec<ForbiddenOption<'a>> {
        let partition_qos = partition.and_then(|(_, partition)| self.partition_qos(partition));
        let lists = [
            Some((&self.scheduler.forbidden_options, Origin::Cluster)),
            partition.map(|(name, it)| (&it.forbidden_options, Origin::Partition(name))),
            partition_qos.map(|(name, it)| (&it.forbidden_options, Origin::PartitionQos(name))),
            job_qos.map(|(name, it)| (&it.forbidden_options, Origin::JobQos(name))),
        ];
        let lists = lists.into_iter().flatten();
        lists.flat_map(|(options, origin)| ForbiddenOption::list(options, origin)).collect()
    }
}
