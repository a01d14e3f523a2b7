//! Addresses that pages have moved away from.

use std::sync::Arc;

use base::diagnostic::{Diagnostic, Example, Rule};
use base::places::child_key;
use base::source::Span;
use base::url::{self, Url};
use base::{paths, suggest};

use super::outputs::collision;
use super::{Outputs, Page, SharedInputs, Target};
use crate::world::FORBIDDEN_PATH;

pub static BROKEN_REDIRECT: Rule = Rule {
    summary: "A redirect leads to no page, or starts from a page that still exists.",
    explanation: "The redirect is left out. Its target is a page of the content folder, with or \
                  without a fragment, or an `http` or `https` address.",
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

const MAX_CHAIN: usize = 16;
/// Suggestions cost a pass over every page, so only the first faults get one.
const MAX_SUGGESTIONS: usize = 50;

pub struct Redirect {
    /// The link from the old address to the new place.
    pub href: String,
    /// The page that it leads to, unless that is elsewhere.
    pub page: Option<usize>,
    pub at: Span,
}

pub(super) fn read(
    inputs: &SharedInputs,
    pages: &[Arc<Page>],
    outputs: &mut Outputs,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Redirect> {
    let mut redirects = Vec::new();
    for (index, (old, new)) in inputs.config.redirects.iter().enumerate() {
        let at = inputs.places.get(&child_key("redirects", old));
        let Some(from) = origin(old, inputs) else {
            let message = format!("the redirect from `{old}` would be written outside the site");
            let fault = Diagnostic::new(&FORBIDDEN_PATH, at, message);
            diagnostics.push(fault.help("name a path within the content folder"));
            continue;
        };
        let Some((href, page)) = destination(new, &from, inputs, pages, outputs) else {
            let suggests = index - redirects.len() < MAX_SUGGESTIONS;
            let path = new.split('#').next().unwrap_or(new);
            let paths = pages.iter().map(|page| page.path.as_str());
            let meant = suggests.then(|| suggest::closest_path(path, paths)).flatten();
            let help = suggest::meant_or(meant, "name a page, or an `https://` address");
            let message =
                format!("`{old}` is redirected to `{new}`, which is not a page of the site");
            diagnostics.push(Diagnostic::new(&BROKEN_REDIRECT, at, message).help(help));
            continue;
        };
        let path = from.output_path();
        let blocked = paths::folders_above(&path).rev().find_map(|folder| outputs.at(folder));
        match blocked.or_else(|| outputs.claim(&path, Target::Redirect(redirects.len()))) {
            None => redirects.push(Redirect { href, page, at }),
            Some(Target::Page(index)) => {
                let message = format!("`{old}` is redirected, but a page has that address");
                let fault = Diagnostic::new(&BROKEN_REDIRECT, at, message)
                    .related(pages[index].source.span(0..0), "this page is published");
                diagnostics.push(fault.help("remove either the redirect or the page"));
            }
            Some(_) => diagnostics.push(collision(at, &path, None)),
        }
    }
    redirects
}

/// Leads from the top of a site that has no home page to its first page.
pub(super) fn add_home(
    redirects: &mut Vec<Redirect>,
    first: Option<usize>,
    pages: &[Arc<Page>],
    outputs: &mut Outputs,
) {
    let (Some(index), from) = (first, Url::default()) else { return };
    if outputs.claim(&from.output_path(), Target::Redirect(redirects.len())).is_none() {
        let (href, at) = (from.href_to(pages[index].url.as_str()), pages[index].source.span(0..0));
        redirects.push(Redirect { href, page: first, at });
    }
}

/// The old address, given as a page's path, a folder or an HTML file. `None` if it is forbidden.
fn origin(old: &str, inputs: &SharedInputs) -> Option<Url> {
    let path = paths::from_top(old);
    let is_forbidden = |name: &str| {
        name == ".." || name.eq_ignore_ascii_case(".git") || name.starts_with(".clusterdoc")
    };
    let url = match url::page_stem(&path) {
        Some(_) => Url::of_page(&path, inputs.config.urls.directories),
        None if path.is_empty() || path.ends_with(".html") => Url::new(path),
        None => Url::new(path + "/"),
    };
    let text = url.as_str();
    (!text.split(['/', '\\']).any(is_forbidden) && !text.contains(char::is_control)).then_some(url)
}

/// The link from `from` to where `target` ends after any further redirects, and the page there.
fn destination<'a>(
    mut target: &'a str,
    from: &Url,
    inputs: &'a SharedInputs,
    pages: &[Arc<Page>],
    outputs: &Outputs,
) -> Option<(String, Option<usize>)> {
    let mut fragment = "";
    for _ in 0..MAX_CHAIN {
        // Any other scheme could be `javascript:`.
        if ["http://", "https://"].iter().any(|web| target.to_lowercase().starts_with(web)) {
            return Some((target.to_owned(), None));
        }
        let (path, own_fragment) = target.split_at(target.find('#').unwrap_or(target.len()));
        fragment = if own_fragment.is_empty() { fragment } else { own_fragment };
        let normal = paths::from_top(path);
        match outputs.page_at(&normal).map(Target::Page).or_else(|| outputs.at_url(&normal)) {
            Some(Target::Page(index)) => {
                return Some((from.href_to(pages[index].url.as_str()) + fragment, Some(index)));
            }
            Some(Target::File(_) | Target::Generated) => {
                return Some((from.href_to(&normal) + fragment, None));
            }
            _ => target = inputs.config.redirects.get(path)?,
        }
    }
    None
}
