//! What the preview has at a path: only what a build would write there.

use std::fs::File;

use base::diagnostic::Diagnostic;
use base::url::{self, Url};

use super::reload;
use super::snapshot::Snapshot;
use crate::pipeline::{Content, LoadedSite};
use crate::render::plain;
use crate::site::{Outputs, Target};

pub enum Answer {
    /// Holds the output path, which tells the type.
    Found(String, Body),
    Missing(Body),
    /// Holds a path from the top of the host.
    Moved(String),
}

pub enum Body {
    Bytes(Vec<u8>),
    File(File),
}

/// Answers for a decoded path from the top of the host.
pub fn answer(snapshot: &Snapshot, path: &str) -> Answer {
    let base = snapshot.base();
    let Some(loaded) = &snapshot.loaded else {
        return Answer::Missing(notice(snapshot, "No site", "The site cannot be read"));
    };
    let inside = match base.strip(path) {
        Some(inside) => inside,
        None if path == "/" => return Answer::Moved(base.path().to_owned()),
        None => return missing(snapshot, loaded),
    };
    let url = Url::new(inside);
    let output = url.output_path();
    let is_folder =
        output != inside || loaded.site.outputs.at(&format!("{inside}/index.html")).is_some();
    if is_folder && !path.ends_with('/') {
        return Answer::Moved(url::encode(path) + "/");
    }
    let body = match loaded.site.outputs.at(&output) {
        Some(target) => body(snapshot, loaded, &output, target, &url.root()),
        None if Outputs::may_be_search_index(&output) => search_file(snapshot, &output),
        None => None,
    };
    body.map_or_else(|| missing(snapshot, loaded), |body| Answer::Found(output, body))
}

/// `root` is the link from the answer to the top of the site.
fn body(
    snapshot: &Snapshot,
    loaded: &LoadedSite,
    path: &str,
    at: Target,
    root: &str,
) -> Option<Body> {
    let bytes = match loaded.content(path, at) {
        Content::Page(index) => page(snapshot, loaded, index, root),
        Content::Bytes(bytes) => bytes.into_owned(),
        Content::Copy(file) => {
            return loaded.site.world.open_static(&file.real).ok().map(Body::File);
        }
        Content::Theme => {
            let as_it_was = || snapshot.last_good.as_ref()?.theme_file(path);
            let text = loaded.theme_file(path).or_else(as_it_was)?;
            if path.ends_with(".html") {
                reload::inject(text, snapshot, root, None, &snapshot.findings)
            } else {
                text.into_bytes()
            }
        }
    };
    Some(Body::Bytes(bytes))
}

fn page(snapshot: &Snapshot, loaded: &LoadedSite, index: usize, root: &str) -> Vec<u8> {
    let page = &loaded.site.pages[index];
    let examined = loaded.examine(index, None);
    let article = &examined.rendered.article;
    let mut findings: Vec<Diagnostic> = snapshot.findings.to_vec();
    if !snapshot.is_settled {
        let fresh =
            loaded.first_verdict(Some((index, &examined.report))).with_baseline(&loaded.site);
        findings.retain(|old| old.span.path() != page.source.path);
        findings.extend(fresh.open().filter(|new| new.span.path() == page.source.path).cloned());
    }
    let as_it_was = || {
        let good = snapshot.last_good.as_ref()?;
        good.page(good.site.outputs.page_at(&page.path)?, article)
    };
    let html = loaded.page(index, article).or_else(as_it_was);
    let html = html.unwrap_or_else(|| plain::bare(&page.title, article));
    reload::inject(html, snapshot, root, Some(&page.source.path), &findings)
}

fn search_file(snapshot: &Snapshot, path: &str) -> Option<Body> {
    let examined = snapshot.examined.as_ref()?;
    let files = snapshot.search.get_or_init(|| examined.search_files().into_iter().collect());
    files.get(path).cloned().map(Body::Bytes)
}

fn missing(snapshot: &Snapshot, loaded: &LoadedSite) -> Answer {
    let (path, base) = ("404.html", snapshot.base());
    let target = loaded.site.outputs.at(path);
    let own = target.and_then(|target| body(snapshot, loaded, path, target, base.path()));
    Answer::Missing(own.unwrap_or_else(|| notice(snapshot, "Not found", "Not found")))
}

/// A page with only a heading, which shows the findings and reloads like any other.
fn notice(snapshot: &Snapshot, title: &str, heading: &str) -> Body {
    let page = plain::bare(title, &format!("<h1>{heading}</h1>"));
    Body::Bytes(reload::inject(page, snapshot, snapshot.base().path(), None, &snapshot.findings))
}
