//! What the preview has at a path: only what a build would write there.

use std::fs::File;
use std::io::Read;

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use base::diagnostic::Diagnostic;
use base::url::{self, Url};

use super::reload;
use super::snapshot::Snapshot;
use crate::pipeline::{Content, LoadedSite};
use crate::render::plain;
use crate::site::{Outputs, Target};

const NOT_FOUND: &str = "404.html";
const CHUNK_BYTES: u64 = 1 << 20;

/// Answers for a decoded path from the top of the host. `query` is empty or starts with `?`.
pub fn answer(snapshot: &Snapshot, path: &str, query: &str) -> Response {
    let moved = |to: &str| Redirect::temporary(&format!("{to}{query}")).into_response();
    let base = snapshot.base();
    let Some(loaded) = &snapshot.loaded else {
        return not_found(notice(snapshot, "No site", "The site cannot be read"));
    };
    let inside = match base.strip(path) {
        Some(inside) => inside,
        None if path == "/" => return moved(base.path()),
        None => return missing(snapshot, loaded),
    };
    let url = Url::new(inside);
    let output = url.output_path();
    let is_folder =
        output != inside || loaded.site.outputs.at(&format!("{inside}/index.html")).is_some();
    if is_folder && !path.ends_with('/') {
        return moved(&(url::encode(path) + "/"));
    }
    let body = match loaded.site.outputs.at(&output) {
        Some(target) => body(snapshot, loaded, &output, target, &url.root()),
        None if Outputs::may_be_search_index(&output) => search_file(snapshot, &output),
        None => None,
    };
    body.map_or_else(|| missing(snapshot, loaded), |body| with_type(&output, body))
}

/// A response whose type is told by an output path.
fn with_type(path: &str, body: Body) -> Response {
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    ([(header::CONTENT_TYPE, format!("{kind}{charset}"))], body).into_response()
}

fn not_found(page: Body) -> Response {
    (StatusCode::NOT_FOUND, with_type(NOT_FOUND, page)).into_response()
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
            return loaded.site.world.open_static(&file.real).ok().map(file_body);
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
    Some(bytes.into())
}

/// A file in pieces, since it may be a video or an archive.
fn file_body(mut file: File) -> Body {
    let chunks = std::iter::from_fn(move || {
        let mut chunk = Vec::new();
        match file.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk) {
            Ok(0) => None,
            read => Some(read.map(|_| chunk)),
        }
    });
    Body::from_stream(futures_util::stream::iter(chunks))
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
    files.get(path).cloned().map(Body::from)
}

fn missing(snapshot: &Snapshot, loaded: &LoadedSite) -> Response {
    let target = loaded.site.outputs.at(NOT_FOUND);
    let own = target.and_then(|at| body(snapshot, loaded, NOT_FOUND, at, snapshot.base().path()));
    not_found(own.unwrap_or_else(|| notice(snapshot, "Not found", "Not found")))
}

/// A page with only a heading, which shows the findings and reloads like any other.
fn notice(snapshot: &Snapshot, title: &str, heading: &str) -> Body {
    let page = plain::bare(title, &format!("<h1>{heading}</h1>"));
    Body::from(reload::inject(page, snapshot, snapshot.base().path(), None, &snapshot.findings))
}
