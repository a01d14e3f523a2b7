//! What the preview has at a path: only what a build would write there.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::url::{self, Url};

use super::reload;
use super::snapshot::Snapshot;
use crate::pipeline::{Content, Loaded, Purpose};
use crate::render::plain;
use crate::site::{Published, Target};

pub enum Answer {
    /// Holds the output path, which tells the type.
    Found(String, Body),
    Missing(Vec<u8>),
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
        let page = plain::bare("No site", "<h1>The site cannot be read</h1>");
        return Answer::Missing(reload::inject(
            page,
            snapshot,
            base.path(),
            None,
            &snapshot.findings,
        ));
    };
    let Some(inside) = base.strip(path) else {
        return if path == "/" {
            Answer::Moved(base.path().to_owned())
        } else {
            missing(snapshot, loaded)
        };
    };
    let url = Url::new(inside);
    let output = url.output_path();
    let is_folder =
        output != inside || loaded.site.published.at(&format!("{inside}/index.html")).is_some();
    if is_folder && !path.ends_with('/') {
        return Answer::Moved(url::encode(path) + "/");
    }
    let body = match loaded.site.published.at(&output) {
        Some(target) => body(snapshot, loaded, &url, target, &url.root()),
        None if Published::may_be_search_index(&output) => search_file(snapshot, &output),
        None => None,
    };
    body.map_or_else(|| missing(snapshot, loaded), |body| Answer::Found(output, body))
}

/// `root` is the link from the answer to the top of the site.
fn body(
    snapshot: &Snapshot,
    loaded: &Arc<Loaded>,
    url: &Url,
    target: Target,
    root: &str,
) -> Option<Body> {
    let path = url.output_path();
    let bytes = match loaded.content(&path, target) {
        Content::Page(index) => page(snapshot, loaded, index, root),
        Content::Bytes(bytes) => bytes.into_owned(),
        Content::Copy(file) => {
            return loaded.site.world.open_static(&file.real).ok().map(Body::File);
        }
        Content::Theme => {
            let sites = [loaded].into_iter().chain(&snapshot.last_good);
            let mut files = sites.flat_map(|site| site.theme_files());
            let text = files.find_map(|(its, text)| text.ok().filter(|_| its == path))?;
            if path.ends_with(".html") {
                reload::inject(text, snapshot, root, None, &snapshot.findings)
            } else {
                text.into_bytes()
            }
        }
    };
    Some(Body::Bytes(bytes))
}

fn page(snapshot: &Snapshot, loaded: &Loaded, index: usize, root: &str) -> Vec<u8> {
    let page = &loaded.site.pages[index];
    let purpose = Purpose::Publish(&snapshot.highlighter);
    let examined = loaded.examine(index, purpose, None);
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
        good.page(good.site.published.page_at(&page.path)?, article).ok()
    };
    let html = loaded.page(index, article).ok().or_else(as_it_was);
    let html = html.unwrap_or_else(|| plain::bare(&page.title, article));
    reload::inject(html, snapshot, root, Some(&page.source.path), &findings)
}

fn search_file(snapshot: &Snapshot, path: &str) -> Option<Body> {
    let examined = snapshot.examined.as_ref()?;
    let files = snapshot.search.get_or_init(|| examined.search_files().into_iter().collect());
    files.get(path).cloned().map(Body::Bytes)
}

fn missing(snapshot: &Snapshot, loaded: &Arc<Loaded>) -> Answer {
    let (url, base) = (Url::new("404.html"), snapshot.base());
    let target = loaded.site.published.at(url.as_str());
    Answer::Missing(
        match target.and_then(|target| body(snapshot, loaded, &url, target, base.path())) {
            Some(Body::Bytes(bytes)) => bytes,
            Some(Body::File(mut file)) => {
                let mut bytes = Vec::new();
                file.read_to_end(&mut bytes).map(|_| bytes).unwrap_or_default()
            }
            None => {
                let page = plain::bare("Not found", "<h1>Not found</h1>");
                reload::inject(page, snapshot, base.path(), None, &snapshot.findings)
            }
        },
    )
}
