//! What the script in a page is told: the site's version, and the findings as that page shows them.
//!
//! `browser/panel.js` has the same types.

use base::diagnostic::{Diagnostic, Safety, Severity};
use base::source::Span;
use base::url;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Value, json};

use super::known::{KnownFindings, Recognised};
use super::snapshot::Snapshot;
use crate::check::levels::leaves_spec_unread;
use crate::markdown::Instruction;
use crate::output::report;
use crate::pipeline::{ExaminedPage, LoadedSite};
use crate::render::templates::TEMPLATE_ERROR;

/// More of one group would only be counted: the terminal has them all.
const MAX_SHOWN: usize = 50;

/// In the order in which they are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Group {
    /// In this page or what it includes, or the reason why it is not shown as it should be.
    Here,
    /// Elsewhere, and not there when the preview started.
    New,
    Old,
}

/// The page that a browser shows.
struct Viewed<'a> {
    loaded: &'a LoadedSite,
    index: usize,
    examined: &'a ExaminedPage,
    /// The file and line of all that was checked for it. Some are in snippets or linked scripts.
    lines: FxHashSet<(String, usize)>,
}

impl<'a> Viewed<'a> {
    fn new(loaded: &'a LoadedSite, index: usize, examined: &'a ExaminedPage) -> Self {
        let report = &examined.report;
        let suspects = report.suspect_options.iter().map(|suspect| suspect.finding());
        let found = report.findings.diagnostics.iter().chain(suspects).map(|it| &it.span);
        let expected = report.checker_comments.iter().filter_map(|comment| match &comment.kind {
            Instruction::Expect(rule) => Some(rule),
            _ => None,
        });
        let places = found.chain(expected).chain(report.links.iter().map(|link| &link.at));
        let lines = places.map(Span::as_written).map(|at| (at.path().to_owned(), at.line()));
        Self { loaded, index, examined, lines: lines.collect() }
    }

    fn has(&self, Diagnostic { span, .. }: &Diagnostic) -> bool {
        span.path() == self.loaded.site.pages[self.index].source.path
            || self.lines.contains(&(span.path().to_owned(), span.line()))
    }

    /// Whether a finding is in the spec that the page was made from.
    fn is_made_from(&self, finding: &Diagnostic) -> bool {
        let (site, page) = (&self.loaded.site, &self.loaded.site.pages[self.index]);
        let spec = page.clusters.spec(&site.inputs).filter(|_| page.generated);
        spec.is_some_and(|spec| spec.places.source().path == finding.span.path())
    }
}

/// The state for the page at `path` in the content folder, or for anything else if that is empty.
/// `examined` spares examining that page of [`Snapshot::loaded`] again.
pub fn of(snapshot: &Snapshot, path: &str, examined: Option<&ExaminedPage>) -> Value {
    let index = |loaded: &LoadedSite| loaded.site.outputs.page_at(path);
    let page = snapshot.loaded.as_deref().and_then(|loaded| Some((loaded, index(loaded)?)));
    let again = page.filter(|_| examined.is_none()).map(|(loaded, index)| {
        loaded.examine(index, snapshot.examined.as_ref().and_then(|it| it.pages.get(index)))
    });
    let examined = examined.or(again.as_ref().map(|step| &step.value));
    let viewed = page.zip(examined).map(|((loaded, index), it)| Viewed::new(loaded, index, it));
    let is_partial = viewed.as_ref().is_none_or(|viewed| viewed.examined.is_partial);
    let is_here = |finding: &Diagnostic| {
        viewed.as_ref().is_some_and(|it| it.has(finding) || it.is_made_from(finding))
            || (is_partial && leaves_spec_unread(finding))
            || (snapshot.is_outdated && stops_site(finding))
            || finding.is(&TEMPLATE_ERROR)
    };

    // Until the whole site has been checked, the page's own findings are found here.
    let unsettled = viewed.as_ref().filter(|_| !snapshot.is_settled);
    let fresh = unsettled.map(|Viewed { loaded, index, examined, .. }| {
        loaded.first_verdict(Some((*index, &examined.report))).with_baseline(&loaded.site)
    });
    let is_redone = |finding: &&Diagnostic| unsettled.is_some_and(|viewed| viewed.has(finding));
    let findings = snapshot.findings.iter().filter(|finding| !is_redone(finding));
    let findings = findings.chain(fresh.iter().flat_map(|it| it.open()).filter(is_redone));
    let findings: Vec<_> = findings.filter(|finding| finding.severity > Severity::Note).collect();

    let shown = snapshot.shown();
    let mut state = json!({
        "version": snapshot.version,
        "revision": snapshot.revision,
        "settled": snapshot.is_settled,
        "base": snapshot.base().path(),
        "page": path,
        "address": shown.and_then(|it| Some(url::encode(it.site.pages[index(it)?].url.as_str()))),
        "notice": notice(snapshot, is_partial),
    });
    add_findings(&mut state, snapshot, &findings, &is_here);
    state
}

/// While the site cannot be read, the findings in its pages are those of the last time that it could.
fn stops_site(finding: &Diagnostic) -> bool {
    finding.severity == Severity::Error && url::page_stem(finding.span.path()).is_none()
}

fn add_findings(
    state: &mut Value,
    snapshot: &Snapshot,
    findings: &[&Diagnostic],
    is_here: &dyn Fn(&Diagnostic) -> bool,
) {
    let recognised =
        snapshot.known.as_deref().unwrap_or(&KnownFindings::default()).recognise(findings);
    let sorted = findings.iter().zip(recognised).map(|(&finding, mut recognised)| {
        recognised.is_new &= snapshot.known.is_some();
        let elsewhere = if recognised.is_new { Group::New } else { Group::Old };
        (if is_here(finding) { Group::Here } else { elsewhere }, recognised, finding)
    });
    let mut sorted: Vec<_> = sorted.collect();
    sorted.sort_by_key(|(group, recognised, finding)| {
        let is_warning = finding.severity != Severity::Error;
        (*group, !leaves_spec_unread(finding), !recognised.is_new, is_warning)
    });
    let count = |groups: &[Group], severity| {
        sorted.iter().filter(|it| groups.contains(&it.0) && it.2.severity == severity).count()
    };
    let all = [Group::Here, Group::New, Group::Old];
    state["errors"] = count(&all, Severity::Error).into();
    state["warnings"] = count(&all, Severity::Warning).into();
    for (name, group) in ["here", "new", "old"].into_iter().zip(all) {
        let [errors, warnings] = [Severity::Error, Severity::Warning].map(|it| count(&[group], it));
        state[name] = json!({ "errors": errors, "warnings": warnings });
    }
    let first = sorted.chunk_by(|a, b| a.0 == b.0).flat_map(|group| group.iter().take(MAX_SHOWN));
    state["findings"] =
        first.map(|(group, it, finding)| card(snapshot, *group, it, finding)).collect();
}

fn card(snapshot: &Snapshot, group: Group, recognised: &Recognised, finding: &Diagnostic) -> Value {
    let address = snapshot.shown().filter(|_| group != Group::Here).and_then(|loaded| {
        let page = loaded.site.pages.iter().find(|page| page.source.path == finding.span.path())?;
        Some(url::encode(page.url.as_str()))
    });
    let fix = finding.fix.as_deref().map(|fix| {
        json!({ "safe": fix.safety == Safety::Safe, "message": report::printable(&fix.message) })
    });
    json!({
        "id": recognised.id,
        "group": group,
        "new": recognised.is_new,
        "severity": finding.severity,
        "text": report::plain(&Diagnostic { help: None, fix: None, ..finding.clone() }),
        "help": finding.help.as_deref().map(report::printable),
        "fix": fix,
        "address": address,
    })
}

/// Why the page is not what the files say now, if it is not.
fn notice(snapshot: &Snapshot, is_partial: bool) -> Option<String> {
    let unread = &snapshot.loaded.as_ref()?.site.inputs.unreadable;
    if snapshot.is_outdated {
        return Some("This is the site as it was when it could last be read.".to_owned());
    }
    let first = &unread.first().filter(|_| is_partial)?.shown;
    Some(match snapshot.stand_in.as_ref().map_or(unread, |it| &it.site.inputs.unreadable).first() {
        Some(spec) => format!("What comes from {} is missing until that can be read.", spec.shown),
        None => format!("What comes from {first} is shown as it was when that could last be read."),
    })
}
