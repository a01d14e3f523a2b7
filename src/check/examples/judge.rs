//! Asks the models of the clusters that an example may be about.

use super::Job;
use crate::check::context::{About, Cluster};
use crate::diagnostic::{Diagnostic, Severity};
use crate::slurm::{self, Model, Reading, Submission};

pub(super) fn judge(job: Job, about: &About, no_model: &Model) -> Vec<Diagnostic> {
    let Job { mut submission, is_one_job } = job;
    let mut faults = match about {
        About::Unknown => no_model.check(&submission).diagnostics,
        About::Named(clusters) => {
            best_fit(&submission, clusters).map(|(_, f)| f).unwrap_or_default()
        }
        About::Any(clusters) => best_fit(&submission, clusters)
            .map(|(c, faults)| as_guess(faults, c))
            .unwrap_or_default(),
    };
    if is_one_job {
        submission.reading = Reading::Whole;
        let all = no_model.check(&submission).diagnostics.into_iter();
        faults.extend(all.filter(|fault| fault.rule.name == slurm::REPEATED_OPTION.name));
    }
    faults
}

/// The cluster with least to object to. One that knows the partition is nearer than one that does
/// not, whatever else is wrong.
fn best_fit<'a>(
    submission: &Submission,
    clusters: &[Cluster<'a>],
) -> Option<(Cluster<'a>, Vec<Diagnostic>)> {
    let distance = |faults: &[Diagnostic]| {
        let errors = faults.iter().filter(|fault| fault.severity == Severity::Error).count();
        let is_foreign =
            faults.iter().any(|fault| fault.rule.name == slurm::UNKNOWN_PARTITION.name);
        (is_foreign, errors, faults.len())
    };
    let mut best: Option<(Cluster, Vec<Diagnostic>)> = None;
    for &cluster in clusters {
        let faults = cluster.model().check(submission).diagnostics;
        if faults.is_empty() {
            return None;
        }
        if best.as_ref().is_none_or(|(_, best)| distance(&faults) < distance(best)) {
            best = Some((cluster, faults));
        }
    }
    best
}

/// The page names no cluster, so what only this one objects to becomes one note.
fn as_guess(faults: Vec<Diagnostic>, cluster: Cluster) -> Vec<Diagnostic> {
    let (of_cluster, mut faults): (Vec<_>, Vec<_>) =
        faults.into_iter().partition(slurm::is_about_cluster);
    let gravest = of_cluster.into_iter().rev().max_by_key(|fault| fault.severity);
    faults.extend(gravest.map(|mut fault| {
        fault.message.insert_str(0, "this fits no cluster that has a spec: ");
        let id = &cluster.spec.id;
        let help = format!(
            "the page names no cluster, and `{id}` comes nearest; if it is meant, put \
             `<!-- clusterdoc: cluster {id} -->` before the block or `cluster: {id}` in the front matter"
        );
        fault.severity(Severity::Note).help(help)
    }));
    faults
}
