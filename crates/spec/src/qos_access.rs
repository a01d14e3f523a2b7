//! Which QoS a job may have in a partition.

use crate::{Cluster, Partition, Qos};

/// The list that keeps a QoS out of a partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QosRefusal {
    /// The QoS has `partitions`, and this one is not among them.
    ForOtherPartitions,
    /// The partition has `allowed_qos`, and this one is not among them.
    NotAllowed,
    /// The partition has it in `denied_qos`.
    Denied,
}

impl QosRefusal {
    /// The dotted key of the list.
    pub fn place(self, partition: &str, qos: &str) -> String {
        match self {
            Self::ForOtherPartitions => format!("qos.{qos}.partitions"),
            Self::NotAllowed => format!("partitions.{partition}.allowed_qos"),
            Self::Denied => format!("partitions.{partition}.denied_qos"),
        }
    }
}

impl Cluster {
    /// The QoS of a job that names none.
    pub fn default_qos(&self) -> Option<(&str, &Qos)> {
        self.qos.iter().find(|(_, qos)| qos.default).map(|(name, qos)| (name.as_str(), qos))
    }

    /// The QoS whose limits hold for every job in a partition.
    pub fn partition_qos(&self, partition: &Partition) -> Option<(&str, &Qos)> {
        self.qos_named(partition.qos.as_ref()?)
    }

    /// Why a job in `partition` may not have `qos`, or `None` if it may, as far as the spec says.
    /// The spec need not describe either of the two.
    pub fn qos_refusal(&self, partition: &str, qos: &str) -> Option<QosRefusal> {
        let only_in = self.qos_named(qos).and_then(|(_, qos)| qos.partitions.as_ref());
        if only_in.is_some_and(|names| names.iter().all(|name| name != partition)) {
            return Some(QosRefusal::ForOtherPartitions);
        }
        let partition = self.partitions.get(partition)?;
        let is_in = |list: &[String]| list.iter().any(|name| name.eq_ignore_ascii_case(qos));
        match &partition.allowed_qos {
            // Slurm ignores `DenyQos` where there is an `AllowQos`.
            Some(allowed) => (!is_in(allowed)).then_some(QosRefusal::NotAllowed),
            None => is_in(&partition.denied_qos).then_some(QosRefusal::Denied),
        }
    }

    pub fn allows_qos(&self, partition: &str, qos: &str) -> bool {
        self.qos_refusal(partition, qos).is_none()
    }
}
