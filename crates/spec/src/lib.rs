//! A cluster's facts, as its `cluster.toml` gives them.
//!
//! The model is plain data. An absent key is unknown, and so is every figure computed from it.
//! Reading checks only the form; [`check`] compares the figures with each other.
//! [`Cluster::limits_in_effect`] and [`Cluster::qos_refusal`] say what a job may have.

pub mod check;
mod cluster;
mod entries;
mod figure;
mod forbidden;
mod form;
mod gres;
mod in_effect;
mod limits;
mod members;
mod network;
mod node;
mod node_figures;
mod partition;
mod processor;
pub mod published;
mod qos;
mod qos_access;
mod scheduler;
mod shared_limits;
mod shared_with;
pub mod sharing;
mod stated;
mod storage;
mod totals;
mod wrapper;

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::places::Places;
use base::source::Source;
use base::toml_file;
pub use cluster::{Allow, Cluster, Feature, List};
pub use entries::{Entry, EntryKind};
pub use figure::{Figure, sum};
pub use forbidden::ForbiddenOption;
pub use gres::{GPU, GresName};
pub use in_effect::LimitsInEffect;
pub use limits::{LimitKey, Origin, Resource, Scope, Side, SpecLimit};
pub use members::{Members, Share};
pub use network::{Cell, Level, Network, NetworkTotals, Ports, Racks, Switches};
pub use node::{Gpu, GpuSlice, NodeType, Role};
pub use partition::{NodeChoice, Partition, State};
pub use processor::Processor;
pub use qos::Qos;
pub use qos_access::QosRefusal;
pub use scheduler::{Allocation, Enforcement, Scheduler, SchedulerKind};
pub use shared_limits::SharedLimits;
pub use shared_with::SharedWith;
pub use stated::Stated;
pub use storage::{FileSystem, LocalStorage, StorageScope};
pub use totals::Totals;
pub use wrapper::Wrapper;

/// The name of every spec's file.
pub const FILE_NAME: &str = "cluster.toml";

/// Remarks on an entry's figures, by key. Readers see each beside its figure.
pub type Notes = indexmap::IndexMap<String, String>;

/// Facts of the site's own, which pages can print and no check reads.
pub type Extra = indexmap::IndexMap<String, serde_json::Value>;

/// A cluster, and where each of its facts is written.
#[derive(Clone, Debug)]
pub struct Spec {
    pub id: String,
    /// Its folder within the content folder, with no slash at either end. It is empty at the top.
    pub folder: String,
    pub cluster: Cluster,
    pub places: Places,
}

impl Spec {
    /// The file that has a dotted key, if that is another cluster's spec and this one takes it.
    pub fn taken_from(&self, key: &str) -> Option<Arc<Source>> {
        let place = self.places.get(key);
        (place.path() != self.places.source().path).then(|| Arc::clone(place.source()))
    }
}

/// Reads the spec of `folder`. With any fault there is no spec: one that lacks a faulty key would
/// make true statements elsewhere look wrong. [`sharing::resolve`] adds what it takes from others.
pub fn read(source: &Arc<Source>, folder: &str) -> (Option<Spec>, Vec<Diagnostic>) {
    let toml_file::Parsed { value, places, mut diagnostics } = toml_file::read::<Cluster>(source);
    let folder = folder.trim_matches('/');
    let spec = value.map(|cluster| Spec {
        id: cluster.id.clone().unwrap_or_else(|| default_id(folder, &cluster.name)),
        folder: folder.to_owned(),
        cluster,
        places,
    });
    diagnostics.extend(spec.iter().flat_map(form::faults));
    (if diagnostics.is_empty() { spec } else { None }, diagnostics)
}

/// The folder's name or, for a spec at the top of the content folder, the cluster's.
fn default_id(folder: &str, name: &str) -> String {
    match folder.rsplit('/').next() {
        Some(last) if !last.is_empty() => last.to_owned(),
        _ => name.to_lowercase().split_whitespace().collect::<Vec<_>>().join("-"),
    }
}

#[cfg(any(test, feature = "testing"))]
impl Spec {
    /// A spec in the folder `a`, for tests. Panics on any fault.
    pub fn of(text: &str) -> Self {
        let (spec, faults) = read(&Source::new("content/a/cluster.toml", text), "a");
        let messages: Vec<&str> = faults.iter().map(|fault| fault.message.as_str()).collect();
        spec.unwrap_or_else(|| panic!("{messages:#?}"))
    }
}
