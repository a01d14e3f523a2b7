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
    for (index, old) in inputs.config.redirects.keys().enumerate() {
        let suggests = index - redirects.len() < MAX_SUGGESTIONS;
        let at = inputs.places.get(&child_key("redirects", old));
        let redirect = origin(old, inputs, &at).and_then(|from| {
            let (href, page) = destination(old, &from, inputs, pages, outputs, &at, suggests)?;
            let path = from.output_path();
            let blocked = paths::folders_above(&path).rev().find_map(|folder| outputs.at(folder));
            match blocked.or_else(|| outputs.claim(&path, Target::Redirect(redirects.len()))) {
                None => Ok(Redirect { href, page, at }),
                Some(Target::Page(index)) => {
                    let message = format!("`{old}` is redirected, but a page has that address");
                    let fault = Diagnostic::new(&BROKEN_REDIRECT, at, message)
                        .related(pages[index].source.span(0..0), "this page is published");
                    Err(fault.help("remove either the redirect or the page").into())
                }
                Some(_) => Err(collision(at, &path, None).into()),
            }
        });
        match redirect {
            Ok(redirect) => redirects.push(redirect),
            Err(fault) => diagnostics.push(*fault),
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

/// The old address, given as a page's path, a folder or an HTML file.
fn origin(old: &str, inputs: &SharedInputs, at: &Span) -> Result<Url, Box<Diagnostic>> {
    let path = paths::from_top(old);
    let is_forbidden = |name: &str| {
        name == ".." || name.eq_ignore_ascii_case(".git") || name.starts_with(".clusterdoc")
    };
    let url = match url::page_stem(&path) {
        Some(_) => Url::of_page(&path, inputs.config.urls.directories),
        None if path.is_empty() || path.ends_with(".html") => Url::new(path),
        None => Url::new(path + "/"),
    };
    if url.as_str().split(['/', '\\']).any(is_forbidden) || url.as_str().contains(char::is_control)
    {
        let message = format!("the redirect from `{old}` would be written outside the site");
        let fault = Diagnostic::new(&FORBIDDEN_PATH, at.clone(), message);
        return Err(fault.help("name a path within the content folder").into());
    }
    Ok(url)
}

fn destination(
    old: &str,
    from: &Url,
    inputs: &SharedInputs,
    pages: &[Arc<Page>],
    outputs: &Outputs,
    at: &Span,
    suggests: bool,
) -> Result<(String, Option<usize>), Box<Diagnostic>> {
    let redirects = &inputs.config.redirects;
    let typed = &redirects[old];
    let (mut target, mut fragment) = (typed.as_str(), "");
    for _ in 0..MAX_CHAIN {
        // Any other scheme could be `javascript:`.
        if ["http://", "https://"].iter().any(|web| target.to_lowercase().starts_with(web)) {
            return Ok((target.to_owned(), None));
        }
        let (path, own_fragment) = target.split_at(target.find('#').unwrap_or(target.len()));
        fragment = if own_fragment.is_empty() { fragment } else { own_fragment };
        let normal = paths::from_top(path);
        match outputs.page_at(&normal).map(Target::Page).or_else(|| outputs.at_url(&normal)) {
            Some(Target::Page(index)) => {
                return Ok((from.href_to(pages[index].url.as_str()) + fragment, Some(index)));
            }
            Some(Target::File(_) | Target::Generated) => {
                return Ok((from.href_to(&normal) + fragment, None));
            }
            _ => match redirects.get(path) {
                Some(next) => target = next,
                None => break,
            },
        }
    }
    let message = format!("`{old}` is redirected to `{typed}`, which is not a page of the site");
    let path = typed.split('#').next().unwrap_or(typed);
    let paths = pages.iter().map(|page| page.path.as_str());
    let meant = suggests.then(|| suggest::closest_path(path, paths)).flatten();
    let help = suggest::meant_or(meant, "name a page, or an `https://` address");
    Err(Diagnostic::new(&BROKEN_REDIRECT, at.clone(), message).help(help).into())
}
