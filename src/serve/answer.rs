//! What the preview has at a path: only what a build would write there.

use std::io::Read;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use base::url::{self, Url};

use super::range::Payload;
use super::snapshot::Snapshot;
use super::{reload, state};
use crate::pipeline::{Content, LoadedSite};
use crate::render::plain;
use crate::site::{Outputs, Target};

const NOT_FOUND: &str = "404.html";
/// A larger file of HTML is sent as it is, in pieces.
const MAX_HTML_BYTES: u64 = 64 << 20;

/// Answers for a decoded path from the top of the host. `query` is empty or starts with `?`.
pub fn answer(snapshot: &Snapshot, path: &str, query: &str, range: Option<&str>) -> Response {
    let moved = |to: &str| Redirect::temporary(&format!("{to}{query}")).into_response();
    let base = snapshot.base();
    let Some(loaded) = snapshot.shown() else {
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
    body.map_or_else(|| missing(snapshot, loaded), |body| with_type(&output, body.send(range)))
}

/// A response whose type is told by an output path.
fn with_type(path: &str, response: Response) -> Response {
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    ([(header::CONTENT_TYPE, format!("{kind}{charset}"))], response).into_response()
}

fn not_found(page: Payload) -> Response {
    (StatusCode::NOT_FOUND, with_type(NOT_FOUND, page.send(None))).into_response()
}

/// `root` is the link from the answer to the top of the site.
fn body(
    snapshot: &Snapshot,
    loaded: &LoadedSite,
    path: &str,
    at: Target,
    root: &str,
) -> Option<Payload> {
    let is_html = mime_guess::from_path(path).first_raw() == Some("text/html");
    let bytes = match loaded.content(path, at) {
        Content::Page(index) => return Some(page(snapshot, loaded, index, root)),
        Content::Bytes(bytes) => return Some(Payload::Bytes(bytes.into_owned())),
        Content::Copy(file) => {
            let mut file = loaded.site.world.open_static(&file.real).ok()?;
            if !is_html || file.metadata().ok()?.len() > MAX_HTML_BYTES {
                return Some(Payload::File(file));
            }
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).ok()?;
            bytes
        }
        Content::Theme => {
            let as_it_was = || snapshot.last_good.as_ref()?.theme_file(path);
            loaded.theme_file(path).or_else(as_it_was)?.into_bytes()
        }
    };
    Some(if is_html { with_script(snapshot, bytes, root) } else { Payload::Bytes(bytes) })
}

fn page(snapshot: &Snapshot, loaded: &LoadedSite, index: usize, root: &str) -> Payload {
    let page = &loaded.site.pages[index];
    let examined = loaded.examine(index, None);
    let article = &examined.rendered.article;
    let as_it_was = || {
        let good = snapshot.last_good.as_ref()?;
        good.page(good.site.outputs.page_at(&page.path)?, article)
    };
    let html = loaded.page(index, article).or_else(as_it_was);
    let html = html.unwrap_or_else(|| plain::bare(&page.title, article));
    // The findings of a stand-in are not the site's.
    let examined = snapshot.stand_in.is_none().then_some(&examined.value);
    Payload::Bytes(reload::inject(html.into(), root, &state::of(snapshot, &page.path, examined)))
}

/// HTML that is not one of the site's pages, but shows the findings and reloads like them.
fn with_script(snapshot: &Snapshot, html: Vec<u8>, root: &str) -> Payload {
    Payload::Bytes(reload::inject(html, root, &state::of(snapshot, "", None)))
}

fn search_file(snapshot: &Snapshot, path: &str) -> Option<Payload> {
    let examined = snapshot.examined.as_ref()?;
    let files = snapshot.search.get_or_init(|| examined.search_files().into_iter().collect());
    files.get(path).cloned().map(Payload::Bytes)
}

fn missing(snapshot: &Snapshot, loaded: &LoadedSite) -> Response {
    let target = loaded.site.outputs.at(NOT_FOUND);
    let own = target.and_then(|at| body(snapshot, loaded, NOT_FOUND, at, snapshot.base().path()));
    not_found(own.unwrap_or_else(|| notice(snapshot, "Not found", "Not found")))
}

/// A page with only a heading.
fn notice(snapshot: &Snapshot, title: &str, heading: &str) -> Payload {
    let page = plain::bare(title, &format!("<h1>{heading}</h1>"));
    with_script(snapshot, page.into(), snapshot.base().path())
}
