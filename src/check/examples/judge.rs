//! Asks the models of the clusters that an example may be about.

use base::diagnostic::{Diagnostic, Property, Severity};
use jobs::rules::REPEATED_OPTION;
use jobs::violation::{Cause, NameKind};
use jobs::{Model, Reading, Submission, Verdict, Word};

use super::JobExample;
use super::gap::Gap;
use crate::check::clusters::{ClusterChoice, ModelledCluster};

/// Of the values in one piece of inline code, only so many are tried as the start of a value.
const MOST_PARTIAL_VALUES: usize = 8;

pub(super) struct Judgement {
    pub(super) faults: Vec<Diagnostic>,
    /// Why not all that the job asks for was compared with a cluster.
    pub(super) gap: Option<Gap>,
}

pub(super) fn judge(job: &mut JobExample, choice: &ClusterChoice) -> Judgement {
    let mut judgement = on_clusters(job, choice);
    if job.submission.reading == Reading::Mention
        && leave_partial_values_open(&mut job.submission, &judgement.faults)
    {
        judgement = Judgement { gap: Some(Gap::PartialValue), ..on_clusters(job, choice) };
    }
    if job.submission.reading == Reading::Step {
        judgement.gap = Some(Gap::Step);
    }
    if job.is_one_job {
        job.submission.reading = Reading::Whole;
        let all = Model::AnyCluster.check(&job.submission).diagnostics.into_iter();
        judgement.faults.extend(all.filter(|fault| fault.is(&REPEATED_OPTION)));
    }
    judgement
}

fn on_clusters(job: &JobExample, choice: &ClusterChoice) -> Judgement {
    let best = match choice {
        ClusterChoice::Unknown => None,
        ClusterChoice::Named(clusters) | ClusterChoice::Any(clusters) => best_fit(job, clusters),
    };
    let Some((cluster, verdict)) = best else {
        let faults = Model::AnyCluster.check(&job.submission).diagnostics;
        return Judgement { faults, gap: Some(Gap::NoSpec) };
    };
    let gap =
        if cluster.model().knows_cluster() { Gap::of(&verdict) } else { Some(Gap::NoSlurmCluster) };
    if matches!(choice, ClusterChoice::Any(_)) && verdict.diagnostics.iter().any(needs_spec) {
        return Judgement {
            faults: as_guess(verdict.diagnostics, cluster),
            gap: Some(Gap::FitsNoCluster),
        };
    }
    Judgement { faults: verdict.diagnostics, gap }
}

/// Prose names a kind of value by its start: `--dependency=afterok`, `--gpu-bind=single:`.
/// Marks each refused value that a number would complete, and says whether there was one.
fn leave_partial_values_open(mention: &mut Submission, faults: &[Diagnostic]) -> bool {
    let refusals = |mention: &Submission| {
        let faults = Model::AnyCluster.check(mention).diagnostics;
        faults.iter().filter(|fault| fault.severity == Severity::Error).count()
    };
    let mut any = false;
    for fault in faults.iter().take(MOST_PARTIAL_VALUES) {
        let is_its = |word: &Word| word.span.contains(&fault.span);
        let Some(at) = mention.words.iter().position(is_its) else { continue };
        let (typed, before) = (mention.words[at].text.clone(), refusals(mention));
        let start =
            if typed.starts_with("--") { typed.find('=').map_or(0, |at| at + 1) } else { 0 };
        let endings: &[&str] = match &typed[start..] {
            value if value.ends_with([':', '+', '-', '@', '%', '=', ',']) => &["1"],
            value if value.starts_with(char::is_alphabetic) => &[":1", "=1"],
            _ => &[],
        };
        let is_partial = endings.iter().any(|ending| {
            // In a list of kinds, each lacks its number.
            let items: Vec<&str> =
                typed.split([',', '/']).filter(|item| !item.is_empty()).collect();
            mention.words[at].text = items.join(&format!("{ending},")) + ending;
            refusals(mention) < before
        });
        let word = &mut mention.words[at];
        word.unknown_from = is_partial.then_some(start).or(word.unknown_from);
        word.text = typed;
        any |= is_partial;
    }
    any
}

/// The cluster with least to object to. One that knows the partition is nearer than one that does
/// not, whatever else is wrong.
fn best_fit<'a>(
    job: &JobExample,
    clusters: &[ModelledCluster<'a>],
) -> Option<(ModelledCluster<'a>, Verdict<'a>)> {
    let distance = |cluster: ModelledCluster, verdict: &Verdict| {
        let faults = &verdict.diagnostics;
        let errors = faults.iter().filter(|fault| fault.severity == Severity::Error).count();
        let lacks_partition = verdict.violations.iter().any(|violation| {
            matches!(violation.cause, Cause::Unknown { kind: NameKind::Partition, .. })
        });
        let has_gap = verdict.is_skipped() || !cluster.model().knows_cluster();
        (lacks_partition, errors, faults.len(), has_gap)
    };
    let mut verdicts = Vec::new();
    for &cluster in clusters {
        let verdict = cluster.model().check(&job.submission);
        if distance(cluster, &verdict) == (false, 0, 0, false) {
            return Some((cluster, verdict));
        }
        verdicts.push((cluster, verdict));
    }
    verdicts.into_iter().min_by_key(|(cluster, verdict)| distance(*cluster, verdict))
}

/// The page names no cluster, so what only this one objects to becomes one note.
fn as_guess(faults: Vec<Diagnostic>, cluster: ModelledCluster) -> Vec<Diagnostic> {
    let (of_cluster, mut faults): (Vec<_>, Vec<_>) = faults.into_iter().partition(needs_spec);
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

fn needs_spec(finding: &Diagnostic) -> bool {
    finding.rule.has(Property::NeedsSpec)
}
