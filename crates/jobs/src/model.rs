//! The boundary between callers and schedulers. The spec's scheduler is chosen here and nowhere else.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::Source;
use spec::{SchedulerKind, Spec};

use crate::slurm;
use crate::slurm::cluster::{ResolvedCluster, settings};
use crate::slurm::script;
use crate::submission::Submission;
use crate::verdict::Verdict;

/// What a cluster's scheduler would make of a job.
#[derive(Debug, Default)]
pub enum Model {
    /// There is no spec, or its scheduler has no model. Only what is wrong on any cluster is found.
    #[default]
    AnyCluster,
    Slurm(Box<ResolvedCluster>),
}

impl Model {
    pub fn new(spec: &Spec) -> Self {
        match spec.cluster.scheduler.kind() {
            SchedulerKind::Slurm => Self::Slurm(Box::new(ResolvedCluster::new(spec))),
            SchedulerKind::Other => Self::AnyCluster,
        }
    }

    /// Whether jobs are compared with a cluster's partitions, nodes and limits.
    pub fn knows_cluster(&self) -> bool {
        !matches!(self, Self::AnyCluster)
    }

    /// The cluster, if it runs Slurm.
    pub fn slurm(&self) -> Option<&ResolvedCluster> {
        if let Self::Slurm(cluster) = self { Some(cluster) } else { None }
    }

    /// Judges a command line, or the directives of a script.
    pub fn check(&self, submission: &Submission) -> Verdict<'_> {
        slurm::judge(self.slurm(), submission, Vec::new())
    }

    /// Judges a whole file as the scheduler would, taking every character literally.
    pub fn check_script(&self, source: &Arc<Source>) -> Verdict<'_> {
        let mut findings = Vec::new();
        let submission = script::read_file(source, &mut findings);
        slurm::judge(self.slurm(), &submission, findings)
    }
}

/// Checks the settings of a spec that only its scheduler can read, such as required options.
pub fn check_settings(spec: &Spec) -> Vec<Diagnostic> {
    match spec.cluster.scheduler.kind() {
        SchedulerKind::Slurm => settings::check(spec),
        SchedulerKind::Other => settings::misspelt_kind(spec).into_iter().collect(),
    }
}
