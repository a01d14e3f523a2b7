//! Picks the specs that the claims of a passage are about, and reports or counts each claim.

use base::diagnostic::{Diagnostic, Example, Findings, Rule, Skipped};
use rustc_hash::FxHashMap;
use spec::Spec;

use super::claim::Claim;
use super::company::Company;
use super::judge::{self, Difference, Verdict};
use super::prose::{Group, Machine, Passage, Statement};
use super::restate;
use crate::check::clusters::{ClusterChoice, Clusters};
use crate::site::ClusterRef;
use crate::site::inventory::Surroundings;

const SPEC: (&str, &str) =
    ("content/a/cluster.toml", "name = \"A\"\n\n[partitions.batch]\nmax_time = \"48 hours\"\n");
const PAGE: &str = "content/a/jobs.md";

pub static FIGURE_MISMATCH: Rule = Rule {
    summary: "A figure in a sentence, a list, a comment or a pasted listing disagrees with the spec.",
    explanation: "One fact has two values, and readers cannot tell which holds. Correct the wrong \
                  one, or print the spec's figure with a `{{ cluster.… }}` value. If the text is \
                  about another cluster or about the past, say so in it, or put \
                  `<!-- clusterdoc: cluster ID -->` or `<!-- clusterdoc: ignore -->` before it.",
    failing: Example::site(&[
        SPEC,
        (PAGE, "Jobs in the `batch` partition may run for up to 3 days.\n"),
    ]),
    passing: Example::site(&[
        SPEC,
        (PAGE, "Jobs in the `batch` partition may run for up to 2 days.\n"),
    ]),
    ..Rule::warning("figure-mismatch")
};

/// A statement with what the specs make of it.
struct Judged<'a> {
    passage: &'a Passage<'a>,
    claim: &'a Claim,
    outcome: ClaimOutcome<'a>,
    standing: Standing,
}

/// What becomes of a claim unless the figures beside it bear it out.
#[derive(Clone, Copy)]
enum Standing {
    Firm,
    /// It is skipped. Holds the reason, and what would get it checked.
    Doubtful(&'static str, &'static str),
    /// It is not counted at all.
    Faint,
}

impl Standing {
    fn at_most_doubtful(self, (reason, remedy): (&'static str, &'static str)) -> Self {
        if let Self::Firm = self { Self::Doubtful(reason, remedy) } else { self }
    }
}

/// Checks the passages of a page.
pub fn check(passages: &[Passage<'_>], clusters: &Clusters) -> Findings {
    let (mut findings, mut all) = (Findings::default(), Vec::new());
    for passage in passages {
        for statement in &passage.statements {
            let (claim, machine, standing) = match statement {
                Statement::Unclear(span, doubt) => {
                    let (reason, remedy) = doubt.words();
                    findings.skip(Skipped::Figure, span.clone(), reason, remedy);
                    continue;
                }
                Statement::Claim(claim, machine) => (claim, machine, Standing::Firm),
                Statement::Tentative(claim, machine, None) => (claim, machine, Standing::Faint),
                Statement::Tentative(claim, machine, Some(doubt)) => {
                    (claim, machine, Standing::Doubtful(doubt.words().0, doubt.words().1))
                }
            };
            all.push(judged(passage, claim, machine, standing, clusters));
        }
    }
    let mut companies: FxHashMap<Group, Company> = FxHashMap::default();
    for Judged { passage, claim, outcome, .. } in &all {
        *companies.entry(passage.group).or_default() += Company::of(claim, outcome.holds());
    }
    for Judged { passage, claim, outcome, standing } in all {
        let others = companies[&passage.group] - Company::of(claim, outcome.holds());
        let span = claim.span.clone();
        match (if others.is_of_cluster() { Standing::Firm } else { standing }, outcome) {
            (Standing::Faint, _) => {}
            (Standing::Doubtful(reason, remedy), _) => {
                findings.skip(Skipped::Figure, span, reason, remedy);
            }
            (Standing::Firm, ClaimOutcome::Skipped(reason, remedy)) => {
                findings.skip(Skipped::Figure, span, reason, remedy);
            }
            (Standing::Firm, ClaimOutcome::Holds) => findings.tally.figures.checked += 1,
            (Standing::Firm, ClaimOutcome::Fails(spec, difference, subject)) => {
                findings.tally.figures.checked += 1;
                let rule = &FIGURE_MISMATCH;
                findings.push(mismatch(rule, passage.teller, claim, &subject, difference, spec));
            }
        }
    }
    findings
}

/// A claim that names no cluster is tried against all, and one with an unknown word for its nodes
/// is tried without that word. Either stands only in good company.
fn judged<'a>(
    passage: &'a Passage<'a>,
    claim: &'a Claim,
    machine: &Machine,
    standing: Standing,
    clusters: &'a Clusters,
) -> Judged<'a> {
    let (specs, standing) = match specs_for(claim, machine, passage.surroundings, clusters) {
        Err(NO_CLUSTER) => {
            (Ok(clusters.specs().iter().collect()), standing.at_most_doubtful(NO_CLUSTER))
        }
        specs => (specs, standing),
    };
    let of_words = outcome(claim, &specs);
    let known = match (&of_words, &specs) {
        (ClaimOutcome::Skipped(reason, _), Ok(specs)) if reason == NO_SUBJECT.0 => {
            let clusters: Vec<_> = specs.iter().map(|spec| &spec.cluster).collect();
            claim.subject.without_unknown_words(&clusters)
        }
        _ => None,
    };
    let Some(subject) = known else {
        return Judged { passage, claim, outcome: of_words, standing };
    };
    let outcome = outcome(&Claim { subject, ..claim.clone() }, &specs);
    Judged { passage, claim, outcome, standing: standing.at_most_doubtful(NO_SUBJECT) }
}

/// The finding for a claim that fails. `teller` is what makes it, such as "sentence".
pub fn mismatch(
    rule: &'static Rule,
    teller: &str,
    claim: &Claim,
    subject: &str,
    mut difference: Difference,
    spec: &Spec,
) -> Diagnostic {
    if claim.nodes > 1 {
        difference.noun = difference.noun.replace("per node", &format!("in {} nodes", claim.nodes));
        difference.fact += " for each";
    }
    let correction = difference.correction.as_deref().filter(|it| it.may_be_made(&spec.cluster));
    judge::mismatch(rule, teller, (claim.span.text(), &claim.span), subject, &difference, spec)
        .fix(correction.and_then(|correction| restate::in_words(claim, correction)))
}

pub enum ClaimOutcome<'a> {
    Holds,
    /// Holds the spec, what it has instead, and what messages call the subject.
    Fails(&'a Spec, Difference, String),
    /// Holds the reason, and what would get the claim checked.
    Skipped(std::borrow::Cow<'static, str>, &'static str),
}

impl ClaimOutcome<'_> {
    /// `None` if the claim was not judged.
    fn holds(&self) -> Option<bool> {
        match self {
            Self::Holds => Some(true),
            Self::Fails(..) => Some(false),
            Self::Skipped(..) => None,
        }
    }
}

const NO_SUBJECT: (&str, &str) = (
    "the spec has nothing by the name that it is given for",
    "add the entry to the spec, or the name to its `aliases`",
);
pub const NO_CLUSTER: (&str, &str) = (
    "nothing says which cluster it is about",
    "name the cluster in the sentence or a heading, or put `<!-- clusterdoc: cluster ID -->` before it",
);

/// The specs that a claim may be about, or why that cannot be told.
pub type Specs<'a> = Result<Vec<&'a Spec>, (&'static str, &'static str)>;

pub fn specs_for<'a>(
    claim: &Claim,
    machine: &Machine,
    surroundings: &Surroundings<'_>,
    clusters: &'a Clusters,
) -> Specs<'a> {
    const NO_SPEC: (&str, &str) = (
        "its cluster has no spec",
        "write a `cluster.toml`; `import pages` drafts one from the site's tables",
    );
    let specs_of = |named: &[ClusterRef]| {
        let spec = |named: &ClusterRef| {
            if let ClusterRef::Spec(index) = *named { clusters.specs().get(index) } else { None }
        };
        named.iter().map(spec).collect::<Option<Vec<_>>>().ok_or(NO_SPEC)
    };
    let earlier = match machine {
        Machine::Named(named) => return specs_of(named),
        Machine::OfSection(earlier) => specs_of(earlier)?,
        Machine::Other => return Err(NO_SPEC),
    };
    match clusters.about(surroundings) {
        ClusterChoice::Unknown => Err(NO_SPEC),
        ClusterChoice::Named(named) => Ok(named.iter().map(|it| it.spec).chain(earlier).collect()),
        ClusterChoice::Any(_) if !earlier.is_empty() => Ok(earlier),
        // A limit for all jobs may be left without a cluster because all have it.
        ClusterChoice::Any(all)
            if claim.subject.is_specific() || (all.len() > 1 && claim.measure.bound.is_some()) =>
        {
            Ok(all.iter().map(|it| it.spec).collect())
        }
        ClusterChoice::Any(_) => Err(NO_CLUSTER),
    }
}

/// A claim has to hold for one of the specs. It is judged only if each that knows its subject can say.
pub fn outcome<'a>(claim: &Claim, specs: &Specs<'a>) -> ClaimOutcome<'a> {
    let specs = match specs {
        Ok(specs) => specs,
        Err((reason, remedy)) => return ClaimOutcome::Skipped((*reason).into(), remedy),
    };
    let mut outcome = ClaimOutcome::Skipped(NO_SUBJECT.0.into(), NO_SUBJECT.1);
    for spec in specs {
        match (judge::claim(claim, spec), &mut outcome) {
            (Verdict::NotInSpec(figure), _) => {
                let reason = format!("the spec does not give the {figure}");
                return ClaimOutcome::Skipped(reason.into(), "add the figure to the spec");
            }
            (Verdict::FarOff, ClaimOutcome::Skipped(..)) => {
                outcome = ClaimOutcome::Skipped(
                    "it is so far from the spec's figure that it seems to be about something else"
                        .into(),
                    "see that it is right, and say in the sentence what it is a figure of",
                );
            }
            (Verdict::Holds, _) => outcome = ClaimOutcome::Holds,
            (Verdict::Fails(difference, subject), ClaimOutcome::Skipped(..)) => {
                outcome = ClaimOutcome::Fails(spec, difference, subject);
            }
            (Verdict::Fails(other, _), ClaimOutcome::Fails(_, own, _)) => {
                own.allow_for_subject(&other)
            }
            (Verdict::Fails(..) | Verdict::FarOff | Verdict::UnknownSubject, _) => {}
        }
    }
    outcome
}
