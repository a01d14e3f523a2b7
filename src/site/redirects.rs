//! Addresses that pages and headings have moved away from.

mod moves;

use std::ops::Deref;
use std::sync::Arc;

use base::diagnostic::{Diagnostic, Example, Rule, Severity};
use base::places::child_key;
use base::source::Span;
use base::url::{self, Url};
use base::{paths, suggest};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use self::moves::{Destination, Failure, Moves, Origin};
use super::outputs::DUPLICATE_OUTPUT;
use super::{Outputs, Page, SharedInputs, Target};
use crate::world::FORBIDDEN_PATH;

pub static BROKEN_REDIRECT: Rule = Rule {
    summary: "A redirect leads to no page, or starts from a page or heading that still exists.",
    explanation: "The redirect is left out. Its target is a page of the content folder, with or \
                  without a fragment, or an `http` or `https` address. With \
                  `urls.prefer_redirects`, as in an MkDocs site, a redirect replaces what is still \
                  at its address, and that is a note.",
    failing: Example::site(&[
        ("site.toml", "title = \"Docs\"\n\n[redirects]\n\"old.md\" = \"nwe.md\"\n"),
        ("content/new.md", "# New\n"),
    ]),
    passing: Example::site(&[
        ("site.toml", "title = \"Docs\"\n\n[redirects]\n\"old.md\" = \"new.md\"\n"),
        ("content/new.md", "# New\n"),
    ]),
    ..Rule::warning("broken-redirect")
};

/// Suggestions cost a pass over every page, so only the first faults get one.
const MAX_SUGGESTIONS: usize = 50;

#[derive(Clone)]
pub struct Redirect {
    /// The link from the old address to the new place.
    pub href: String,
    /// The page that it leads to, unless that is elsewhere.
    pub page: Option<usize>,
    pub at: Span,
}

/// Those of whole pages and those of headings, as one list.
#[derive(Default)]
pub struct Redirects {
    all: Vec<Redirect>,
    /// For an output path, the id of each heading that has left it, and the index of its redirect.
    headings: FxHashMap<String, Vec<(String, usize)>>,
}

impl Deref for Redirects {
    type Target = [Redirect];

    fn deref(&self) -> &[Redirect] {
        &self.all
    }
}

impl Redirects {
    pub(super) fn read(
        inputs: &SharedInputs,
        pages: &[Arc<Page>],
        outputs: &mut Outputs,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let (config, mut redirects) = (&inputs.config, Self::default());
        let moves = Moves::new(config, pages, outputs);
        let (mut found, mut failures) = (IndexMap::new(), 0);
        for (old, new) in &config.redirects {
            let at = inputs.places.get(&child_key("redirects", old));
            let Some(from) = Origin::read(old, config) else {
                let message =
                    format!("the redirect from `{old}` would be written outside the site");
                let fault = Diagnostic::new(&FORBIDDEN_PATH, at, message);
                faults.push(fault.help("name a path within the content folder"));
                continue;
            };
            let Destination { href, page } = match moves.follow(new, &from, outputs) {
                Ok(destination) => destination,
                Err(Failure::NotFound) if awaits_spec(new, inputs) => continue,
                Err(failure) => {
                    failures += 1;
                    let known = if failures <= MAX_SUGGESTIONS { pages } else { &[] };
                    faults.push(leads_nowhere(old, new, &failure, at, known));
                    continue;
                }
            };
            if let Some(holder) = moves.holder(&from, outputs) {
                let is_preferred = config.urls.prefer_redirects;
                faults.push(still_there(old, &from, at.clone(), &pages[holder], is_preferred));
                if !is_preferred {
                    continue;
                }
            }
            // `old.md` and `old/index.md` are one address. As in MkDocs, the last counts.
            let redirect = Redirect { href, page, at };
            if let Some((_, earlier)) = found.insert(from.key(), (from, redirect.clone()))
                && earlier.href != redirect.href
            {
                faults.push(overruled(old, earlier.at, redirect.at));
            }
        }
        for (from, redirect) in found.into_values() {
            let path = from.url.output_path();
            let Some(id) = from.heading else {
                redirects.add_page(&path, redirect, outputs, faults);
                continue;
            };
            // Where no more is said, the rest of a page that is gone follows its first heading.
            if outputs.at(&path).is_none() && !moves.has_moved(&from.url) {
                let href = redirect.href.split('#').next().unwrap_or("").to_owned();
                redirects.add_page(&path, Redirect { href, ..redirect.clone() }, outputs, faults);
            } else if let Some(Target::File(_) | Target::Generated) = outputs.at(&path) {
                let message = format!("`#{id}` cannot be redirected, because `{path}` is no page");
                let fault = Diagnostic::new(&BROKEN_REDIRECT, redirect.at, message);
                faults.push(fault.help("remove the redirect"));
                continue;
            }
            redirects.headings.entry(path).or_default().push((id, redirects.all.len()));
            redirects.all.push(redirect);
        }
        redirects
    }

    fn add_page(
        &mut self,
        path: &str,
        redirect: Redirect,
        outputs: &mut Outputs,
        faults: &mut Vec<Diagnostic>,
    ) {
        let blocked = paths::folders_above(path).any(|folder| outputs.at(folder).is_some());
        let index = self.all.len();
        let is_placed = !blocked
            && match outputs.claim(path, Target::Redirect(index)) {
                Some(Target::Page(page)) => outputs.replace_page(page, index),
                other => other.is_none(),
            };
        if is_placed {
            self.all.push(redirect)
        } else {
            let message =
                format!("this redirect is left out, because a file is in the way of `{path}`");
            let fault = Diagnostic::new(&DUPLICATE_OUTPUT, redirect.at, message)
                .severity(Severity::Warning);
            faults.push(fault.help("remove either the redirect or the file"))
        }
    }

    /// Leads from the top of a site that has no home page to its first page.
    pub(super) fn add_home(
        &mut self,
        first: Option<usize>,
        pages: &[Arc<Page>],
        outputs: &mut Outputs,
    ) {
        let (Some(index), from) = (first, Url::default()) else { return };
        if outputs.claim(&from.output_path(), Target::Redirect(self.all.len())).is_none() {
            let (href, at) =
                (from.href_to(pages[index].url.as_str()), pages[index].source.span(0..0));
            self.all.push(Redirect { href, page: first, at });
        }
    }

    /// The id of each heading that has left an output path, and the link to where it is now.
    pub fn headings_of(&self, path: &str) -> Vec<(&str, &str)> {
        let moved = self.headings.get(path).into_iter().flatten();
        moved.map(|(id, index)| (id.as_str(), self.all[*index].href.as_str())).collect()
    }
}

/// Whether a target is what a spec that cannot be read would make, or is redirected to that.
fn awaits_spec(target: &str, inputs: &SharedInputs) -> bool {
    let redirects = &inputs.config.redirects;
    let way = std::iter::successors(Some(target), |from| redirects.get(*from).map(String::as_str));
    let is_awaited = |to| inputs.awaits(&paths::from_top(&url::decode(url::split_suffix(to).0)));
    !inputs.unreadable.is_empty() && way.take(redirects.len() + 1).any(is_awaited)
}

/// A suggestion is made from `pages`.
fn leads_nowhere(
    old: &str,
    new: &str,
    failure: &Failure,
    at: Span,
    pages: &[Arc<Page>],
) -> Diagnostic {
    let (problem, help) = match failure {
        Failure::NotFound => {
            let path = new.split('#').next().unwrap_or(new);
            let meant = suggest::closest_path(path, pages.iter().map(|page| page.path.as_str()));
            let help = suggest::meant_or(meant, "name a page, or an `https://` address");
            ("is not a page of the site", help)
        }
        Failure::Withheld => {
            let message = format!("`{old}` is not redirected, because `{new}` is not published");
            let note = Diagnostic::new(&BROKEN_REDIRECT, at, message).severity(Severity::Note);
            return note.help("the redirect is written once that page is");
        }
        Failure::Circle => ("leads round in a circle", "remove the redirect".to_owned()),
    };
    let message = format!("`{old}` is redirected to `{new}`, which {problem}");
    Diagnostic::new(&BROKEN_REDIRECT, at, message).help(help)
}

/// For a redirect at `at` whose address a later one, from `old`, sends elsewhere.
fn overruled(old: &str, at: Span, later: Span) -> Diagnostic {
    let message = format!("this redirect is left out, because `{old}` is the same address");
    let fault = Diagnostic::new(&BROKEN_REDIRECT, at, message);
    fault.related(later, "this one counts").help("remove one of them")
}

fn still_there(old: &str, from: &Origin, at: Span, page: &Page, is_preferred: bool) -> Diagnostic {
    let what = if from.heading.is_some() { "heading" } else { "page" };
    let (message, outcome, severity) = if is_preferred {
        let message = format!("`{old}` is redirected, so no link leads to the {what} there");
        (message, "is passed over", Severity::Note)
    } else {
        let message = format!("`{old}` is redirected, but a {what} has that address");
        (message, "is published", Severity::Warning)
    };
    Diagnostic::new(&BROKEN_REDIRECT, at, message)
        .related(page.source.span(0..0), format!("this {what} {outcome}"))
        .severity(severity)
        .help(format!("remove either the redirect or the {what}"))
}
