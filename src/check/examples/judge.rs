//! Asks the models of the clusters that an example may be about.

use base::diagnostic::{Diagnostic, Property, Severity};
use jobs::rules::REPEATED_OPTION;
use jobs::violation::{Cause, NameKind};
use jobs::{Model, Reading, Submission, Verdict, Word};

use super::gap::Gap;
use super::{JobExample, destination, wrappers};
use crate::check::clusters::{ClusterChoice, Clusters, ModelledCluster};

/// Of the values in one piece of inline code, only so many are tried as the start of a value.
const MOST_PARTIAL_VALUES: usize = 8;

pub(super) struct Judgement {
    pub(super) faults: Vec<Diagnostic>,
    /// Why not all that the job asks for was compared with a cluster.
    pub(super) gap: Option<Gap>,
}

/// Judges an example on the clusters that it names itself, or else on those of its block.
pub(super) fn judge_on_site<'c>(
    job: &mut JobExample,
    of_block: &ClusterChoice<'c>,
    clusters: &'c Clusters,
) -> Judgement {
    if job.destination.as_ref().is_some_and(|destination| destination.is_elsewhere(clusters)) {
        return Judgement { gap: Some(Gap::OtherHost), ..judge(job, &ClusterChoice::Unknown) };
    }
    let own = job.destination.as_ref().and_then(|destination| destination.clusters(clusters));
    let choice = own.as_ref().unwrap_or(of_block);
    match job.wrapper.as_ref().map(|name| destination::with_wrapper(name, choice, clusters)) {
        None => judge(job, choice),
        Some(Some(choice)) => judge(job, &choice),
        Some(None) => Judgement { faults: Vec::new(), gap: Some(Gap::UnnamedWrapper) },
    }
}

pub(super) fn judge(job: &mut JobExample, choice: &ClusterChoice) -> Judgement {
    let mut judgement = on_clusters(job, choice);
    if job.submission.reading == Reading::Mention
        && leave_partial_values_open(&mut job.submission, &judgement.faults)
    {
        judgement = Judgement { gap: Some(Gap::PartialValue), ..on_clusters(job, choice) };
    }
    job.submission.respell(&mut judgement.faults);
    if job.submission.reading == Reading::Step && job.wrapper.is_none() {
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
    let Some(Fit { cluster, verdict, gap }) = best else {
        // Only a spec says what the options of a wrapper mean.
        let plain = job.wrapper.is_none().then(|| Model::AnyCluster.check(&job.submission));
        return Judgement { faults: plain.unwrap_or_default().diagnostics, gap: Some(Gap::NoSpec) };
    };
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

/// How an example fares on one cluster.
struct Fit<'a> {
    cluster: ModelledCluster<'a>,
    verdict: Verdict<'a>,
    gap: Option<Gap>,
}

impl<'a> Fit<'a> {
    fn of(job: &JobExample, cluster: ModelledCluster<'a>) -> Self {
        let (model, wrappers) = (cluster.model(), &cluster.spec.cluster.wrappers);
        if let Some(wrapper) = job.wrapper.as_ref().and_then(|name| wrappers.get(name)) {
            let (verdict, gap) = wrappers::judge(model, wrapper, &job.submission);
            return Self { cluster, verdict, gap };
        }
        let verdict = model.check(&job.submission);
        let gap = if model.knows_cluster() { Gap::of(&verdict) } else { Some(Gap::NoSlurmCluster) };
        Self { cluster, verdict, gap }
    }

    /// A cluster that knows the partition is nearer than one that does not, whatever else is wrong.
    fn distance(&self) -> (bool, usize, usize, bool) {
        let faults = &self.verdict.diagnostics;
        let errors = faults.iter().filter(|fault| fault.severity == Severity::Error).count();
        let lacks_partition = self.verdict.violations.iter().any(|violation| {
            matches!(violation.cause, Cause::Unknown { kind: NameKind::Partition, .. })
        });
        (lacks_partition, errors, faults.len(), self.gap.is_some())
    }
}

/// The cluster with least to object to.
fn best_fit<'a>(job: &JobExample, clusters: &[ModelledCluster<'a>]) -> Option<Fit<'a>> {
    let mut fits = Vec::new();
    for &cluster in clusters {
        let fit = Fit::of(job, cluster);
        if fit.distance() == (false, 0, 0, false) {
            return Some(fit);
        }
        fits.push(fit);
    }
    fits.into_iter().min_by_key(Fit::distance)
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
