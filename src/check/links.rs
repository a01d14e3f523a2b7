//! Links, fragments and images in pages, and the files that the settings name.

mod moved;

use std::cell::LazyCell;
use std::sync::OnceLock;

use base::diagnostic::{Count, Diagnostic, Example, Findings, Fix, Rule, Severity};
use base::places::child_key;
use base::source::Span;
use base::url::{self, Url};
use base::{paths, suggest};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::moved::{Moves, Spellings};
use crate::markdown::LinkKind;
use crate::site::{Leads, Link, Redirect, Site, Target};

pub(super) static BROKEN_LINK: Rule = Rule {
    summary: "A link leads to no page or file of the site.",
    explanation: "A link names the Markdown file of its target, from the folder of its own file. \
                  One that is written as an address, such as `../jobs/`, is followed as a browser \
                  would follow it. So is one that starts with the site's `base_url`. Links to other \
                  sites are not checked.",
    failing: Example::site(&[
        ("content/index.md", "[Jobs](job.md)\n"),
        ("content/jobs.md", "# Jobs\n"),
    ]),
    passing: Example::site(&[
        ("content/index.md", "[Jobs](jobs.md)\n"),
        ("content/jobs.md", "# Jobs\n"),
    ]),
    ..Rule::warning("broken-link")
};

pub(super) static BROKEN_FRAGMENT: Rule = Rule {
    summary: "A link names a section that its page does not have.",
    explanation: "The reader lands at the top of the page. An id changes with its heading's text; \
                  `## Limits { #limits }` gives a heading one that lasts.",
    failing: Example::site(&[("content/index.md", "## Limits\n\nSee [above](#limit).\n")]),
    passing: Example::site(&[("content/index.md", "## Limits\n\nSee [above](#limits).\n")]),
    ..Rule::warning("broken-fragment")
};

pub(super) static MISSING_IMAGE: Rule = Rule {
    summary: "An image is not among the site's files.",
    explanation: "Images lie in the content folder, and their paths start from the page's file. \
                  Capitals matter on most web servers.",
    failing: Example::site(&[
        ("content/index.md", "![A rack](Rack.svg)\n"),
        ("content/rack.svg", "<svg/>\n"),
    ]),
    passing: Example::site(&[
        ("content/index.md", "![A rack](rack.svg)\n"),
        ("content/rack.svg", "<svg/>\n"),
    ]),
    ..Rule::warning("missing-image")
};

/// A suggestion costs a pass over the site or the page, so only a page's first faults get one.
const SUGGESTIONS_PER_PAGE: usize = 20;
/// Likewise only the first faults of a site get one, and fewer the more names it has.
const SUGGESTIONS_PER_SITE: usize = 50;
const NAMES_TO_COMPARE: usize = 2_000_000;

pub struct Links<'a> {
    site: &'a Site,
    /// For each page, the ids that its components and listings add. Until all pages have been
    /// examined the list is empty. Fragments are not checked in a page whose ids are unknown.
    added_ids: Vec<Option<&'a [String]>>,
    /// For each page, all of its ids, gathered when a link first asks.
    ids: Vec<OnceLock<FxHashSet<&'a str>>>,
    /// Likewise, gathered when a link names none of them.
    spellings: Vec<OnceLock<Spellings<'a>>>,
}

impl<'a> Links<'a> {
    pub fn new(site: &'a Site, added_ids: Vec<Option<&'a [String]>>) -> Self {
        let ids = added_ids.iter().map(|_| OnceLock::new()).collect();
        let spellings = added_ids.iter().map(|_| OnceLock::new()).collect();
        Self { site, added_ids, ids, spellings }
    }

    /// Checks the links of some pages, each given with its index, and returns the findings of each.
    pub fn in_pages(&self, pages: &[(usize, &[Link])]) -> Vec<Findings> {
        let has_section = |page, address: &str| {
            let missing = self.missing_id(page, address);
            missing.is_none_or(|id| self.respelt_id(page, &id).is_some())
        };
        let moves = OnceLock::new();
        let moves =
            || moves.get_or_init(|| Moves::new(self.site, self.paths(), pages, has_section));
        let fix = |from, link: &Link| moves().fix(from, link);
        let mut findings: Vec<Findings> =
            pages.par_iter().map(|&(from, links)| self.in_page(from, links, 0, fix)).collect();

        // Now that the faults are counted, the first pages that have any are done with suggestions.
        let ids: usize = self.site.pages.iter().map(|page| page.ids().len()).sum();
        let names = ids + self.site.pages.len() + self.site.listing.files.len();
        let (allowed, mut given) = ((NAMES_TO_COMPARE / names.max(1)).max(SUGGESTIONS_PER_SITE), 0);
        let faulty = findings.iter_mut().zip(pages).filter(|(it, _)| !it.diagnostics.is_empty());
        let first = faulty.take_while(|(found, _)| {
            given += found.diagnostics.len().min(SUGGESTIONS_PER_PAGE);
            given <= allowed
        });
        Vec::from_iter(first).into_par_iter().for_each(|(found, &(from, links))| {
            *found = self.in_page(from, links, SUGGESTIONS_PER_PAGE, fix);
        });
        findings
    }

    /// Checks the links of the page at index `from`. Its first so many faults get a suggestion.
    fn in_page(
        &self,
        from: usize,
        links: &[Link],
        suggestions: usize,
        fix: impl Fn(usize, &Link) -> Option<Fix>,
    ) -> Findings {
        let mut findings = Findings::default();
        let skipped = links.iter().filter(|link| link.leads == Leads::Elsewhere).count();
        findings.tally.links = Count { checked: links.len() - skipped, skipped };
        for link in links {
            let suggests = findings.diagnostics.len() < suggestions;
            findings.diagnostics.extend(match link.leads {
                Leads::To(Target::Page(page)) => {
                    self.broken_fragment(page, &link.typed, &link.at, suggests)
                }
                Leads::To(_) | Leads::Elsewhere | Leads::Reference(Some(_)) => None,
                Leads::Reference(None) => Some(self.unknown_reference(link, suggests)),
                Leads::Nowhere => Some(self.broken(from, link, suggests).fix(fix(from, link))),
            });
        }
        findings
    }

    /// Checks the fragments of redirects, and the theme's logo, icon, styles and scripts.
    pub fn in_settings(&self) -> Findings {
        let mut findings = Findings::default();
        for Redirect { href, page, at } in self.site.redirects.iter() {
            let Some(page) = *page else { continue };
            let suggests = findings.diagnostics.len() < SUGGESTIONS_PER_SITE;
            findings.diagnostics.extend(self.broken_fragment(page, href, at, suggests));
        }
        let theme = &self.site.inputs.config.theme;
        let images = [("theme.logo", &theme.logo), ("theme.favicon", &theme.favicon)];
        let images = images
            .into_iter()
            .filter_map(|(key, path)| Some((&MISSING_IMAGE, key.to_owned(), path.as_deref()?)));
        let styles = theme.extra_css.iter().enumerate();
        let styles =
            styles.map(|(i, path)| (&BROKEN_LINK, child_key("theme.extra_css", i), path.as_str()));
        let scripts = theme.extra_javascript.iter().enumerate();
        let scripts = scripts.map(|(i, script)| {
            (&BROKEN_LINK, child_key("theme.extra_javascript", i), script.path())
        });
        for (rule, key, typed) in images.chain(styles).chain(scripts) {
            if url::is_external(typed) {
                findings.tally.links.skipped += 1;
                continue;
            }
            findings.tally.links.checked += 1;
            let path = paths::from_top(&url::decode(url::split_suffix(typed).0));
            if self.site.outputs.at(&path).is_none() {
                let suggests = findings.diagnostics.len() < SUGGESTIONS_PER_SITE;
                let meant = suggests.then(|| suggest::closest_path(&path, self.paths())).flatten();
                let advice = "add the file to the content folder, or remove the setting";
                let message = format!("`{typed}` is not a file of the site");
                let fault = Diagnostic::new(rule, self.site.inputs.places.get(&key), message);
                findings.push(fault.help(suggest::meant_or(meant, advice)));
            }
        }
        findings
    }

    fn ids_of(&self, page: usize) -> impl Iterator<Item = &'a str> {
        let added = self.added_ids.get(page).copied().flatten().unwrap_or_default();
        self.site.pages[page].ids().chain(added.iter().map(String::as_str))
    }

    /// The decoded fragment of an address, if the page is known to have no such id.
    fn missing_id(&self, page: usize, address: &str) -> Option<String> {
        // What follows `:~:` asks the browser to find text.
        let fragment = address.trim().split_once('#')?.1.split(":~:").next()?;
        self.added_ids.get(page)?.as_ref()?;
        let ids = self.ids[page].get_or_init(|| self.ids_of(page).collect());
        let decoded = url::decode(fragment);
        let is_top = fragment.is_empty() || fragment.eq_ignore_ascii_case("top");
        (!is_top && !ids.contains(fragment) && !ids.contains(&*decoded)).then(|| decoded.into())
    }

    fn respelt_id(&self, page: usize, fragment: &str) -> Option<&'a str> {
        self.spellings.get(page)?.get_or_init(|| Spellings::of(self.ids_of(page))).meant(fragment)
    }

    fn broken_fragment(
        &self,
        index: usize,
        to: &str,
        at: &Span,
        suggests: bool,
    ) -> Option<Diagnostic> {
        let id: &str = &self.missing_id(index, to)?;
        let page = &self.site.pages[index];
        let redirected = self.site.redirects.headings_of(&page.url.output_path());
        if redirected.iter().any(|(old, _)| *old == id) {
            return None;
        }
        let overlaps = |known: &&str| known.len() > 3 && (known.contains(id) || id.contains(known));
        let respelt = self.respelt_id(index, id);
        let nearest = LazyCell::new(|| {
            let overlapping = self.ids_of(index).filter(overlaps);
            respelt
                .or_else(|| suggest::closest(id, self.ids_of(index)))
                .or_else(|| overlapping.min_by_key(|known| known.len().abs_diff(id.len())))
        });
        let message = format!("`{}` has no section `#{id}`", page.path);
        let fault = Diagnostic::new(&BROKEN_FRAGMENT, at.clone(), message)
            .fix(respelt.and_then(|id| moved::fragment_fix(to, at, id)));
        // The level must not depend on whether this fault is among those that get a suggestion.
        if self.site.inputs.config.lacks_python && page.awaits_content() && nearest.is_none() {
            let help = "a hook or plugin seems to add it under MkDocs; commit what that generates";
            return Some(fault.severity(Severity::Note).help(help));
        }
        Some(fault.help(match suggests.then(|| *nearest).flatten() {
            Some(id) => format!("did you mean `#{id}`?"),
            None => "name the id of one of its headings, or leave the fragment out".to_owned(),
        }))
    }

    fn unknown_reference(&self, link: &Link, suggests: bool) -> Diagnostic {
        let meant = suggests.then(|| suggest::closest(&link.typed, self.site.reference_ids()));
        let advice =
            format!("put `[](){{#{}}}` above the heading that it should lead to", link.typed);
        let help = suggest::meant_or(meant.flatten(), &advice);
        let message = format!("no page has the id `{}`", link.typed);
        Diagnostic::new(&BROKEN_LINK, link.at.clone(), message).help(help)
    }

    fn broken(&self, from: usize, link: &Link, suggests: bool) -> Diagnostic {
        let (typed, _) = url::split_suffix(link.typed.trim());
        let names_image = mime_guess::from_path(typed).first_or_text_plain().type_() == "image";
        let is_image = link.kind == LinkKind::Image || (link.kind == LinkKind::Html && names_image);
        let (rule, message) = if is_image {
            (&MISSING_IMAGE, format!("the image `{typed}` is not a file of the site"))
        } else {
            (&BROKEN_LINK, format!("`{typed}` is not a page or file of the site"))
        };
        let first = typed.split('/').next().unwrap_or(typed);
        let labels = first.split('.').filter(|label| !label.is_empty()).count();
        let advice = if first.contains('@') {
            &format!("for a mail address, write `mailto:{typed}`")
        } else if first.starts_with("www.") || labels > 2 {
            &format!("for another site, write `https://{typed}`")
        } else if typed.starts_with('/') {
            "correct the path; for another site on this host, write the whole address"
        } else {
            "correct the path, or remove the link"
        };
        let meant = suggests.then(|| self.meant(from, typed, link.kind)).flatten();
        let help = suggest::meant_or(meant.as_deref(), advice);
        Diagnostic::new(rule, link.at.clone(), message).help(help)
    }

    /// The link that the author probably meant to write.
    fn meant(&self, from: usize, typed: &str, kind: LinkKind) -> Option<String> {
        let (site, page) = (self.site, &self.site.pages[from]);
        let path = paths::join(paths::parent(&page.path), &url::decode(typed));
        let path = path.trim_start_matches(['.', '/']);
        let as_url = Url::of_page(path, site.inputs.config.urls.directories);
        let target = site.outputs.at_url(path).or_else(|| site.outputs.at_url(as_url.as_str()));
        let path_of = |index: usize| site.pages[index].path.as_str();
        let exact = target.and_then(|target| match target {
            Target::Page(index) => Some(path_of(index)),
            Target::Redirect(index) => site.redirects[index].page.map(path_of),
            Target::File(_) | Target::Generated => Some(path),
        });
        let meant = exact.or_else(|| suggest::closest_path(path, self.paths()))?;
        Some(match (kind, site.outputs.page_at(meant)) {
            (LinkKind::Html, Some(index)) => page.url.href_to(site.pages[index].url.as_str()),
            (LinkKind::Html, None) => page.url.href_to(meant),
            _ => Url::new(&page.path).href_to(meant),
        })
    }

    fn paths(&self) -> impl Iterator<Item = &'a str> {
        let pages = self.site.pages.iter().map(|page| page.path.as_str());
        pages.chain(self.site.listing.files.iter().map(|file| file.path.as_str()))
    }
}
