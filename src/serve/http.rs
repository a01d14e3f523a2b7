//! The web server. Asynchronous code stays in this file.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::connect_info::Connected;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::serve::IncomingStream;
use base::url;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::sync::watch::Receiver;

use super::access::{Access, Admission};
use super::answer::answer;
use super::hosts::AllowedHosts;
use super::snapshot::Snapshot;
use super::{peer, range, reload, state};
use crate::site::Outputs;

/// A browser has six connections for a host, and needs some of them for pages.
const MAX_WAITING: usize = 3;
/// Proxies and tunnels drop a connection that is silent for much longer.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

struct Server {
    hosts: AllowedHosts,
    access: Access,
    snapshots: Receiver<Snapshot>,
    /// One permit for each request that may wait for a change.
    waiting: Semaphore,
}

/// The other end of a connection.
#[derive(Clone)]
struct Caller {
    /// Known only for a user of this machine.
    user: Option<peer::User>,
}

impl Connected<IncomingStream<'_, TcpListener>> for Caller {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        let _ = stream.io().set_nodelay(true);
        let server = stream.io().local_addr().ok();
        Self { user: server.and_then(|server| peer::connected(*stream.remote_addr(), server)) }
    }
}

/// Answers requests, on a thread of its own, until the process ends.
pub fn start(
    listener: std::net::TcpListener,
    hosts: AllowedHosts,
    access: Access,
    snapshots: Receiver<Snapshot>,
) -> std::io::Result<()> {
    listener.set_nonblocking(true)?;
    let server = Server { hosts, access, snapshots, waiting: Semaphore::new(MAX_WAITING) };
    let router = Router::new().fallback(handle).with_state(Arc::new(server));
    let router = router.into_make_service_with_connect_info::<Caller>();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(4)
        .thread_stack_size(8 << 20)
        .build()?;
    let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
    let serve = move || runtime.block_on(async { axum::serve(listener, router).await });
    std::thread::Builder::new().spawn(serve).map(drop)
}

async fn handle(
    State(server): State<Arc<Server>>,
    ConnectInfo(caller): ConnectInfo<Caller>,
    request: Request,
) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    let cookies = request.headers().get_all(header::COOKIE).iter();
    let cookies = cookies.filter_map(|cookies| std::str::from_utf8(cookies.as_bytes()).ok());
    let admission = server.access.admit(caller.user, request.uri().query(), cookies);
    let mut response = if !host.is_some_and(|host| server.hosts.allow(host)) {
        let text = "This preview answers only to localhost, and to the name given with --host.\n";
        (StatusCode::FORBIDDEN, text).into_response()
    } else if admission == Admission::Refused {
        let text = "This preview belongs to another user. If it is yours, open the address with \
                    `?key=` that `clusterdoc serve` printed.\n";
        (StatusCode::FORBIDDEN, text).into_response()
    } else if request.method() != Method::GET && request.method() != Method::HEAD {
        (StatusCode::METHOD_NOT_ALLOWED, [(header::ALLOW, "GET, HEAD")]).into_response()
    } else {
        let range = range::asked(request.headers()).filter(|_| request.method() == Method::GET);
        get(&server, &url::decode(request.uri().path()), request.uri().query(), range).await
    };
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if admission == Admission::ByAddress
        && let Ok(cookie) = HeaderValue::try_from(server.access.cookie())
    {
        response.headers_mut().insert(header::SET_COOKIE, cookie);
    }
    response
}

async fn get(server: &Server, path: &str, query: Option<&str>, range: Option<&str>) -> Response {
    if path.rsplit('/').next() == Some(reload::EVENTS) {
        return news(server, query.unwrap_or("")).await;
    }
    let mut snapshots = server.snapshots.clone();
    let base = snapshots.borrow().base();
    if base.strip(path).is_some_and(Outputs::may_be_search_index) {
        let _ = snapshots.wait_for(|snapshot| snapshot.is_settled).await;
    }
    let (snapshot, path) = (snapshots.borrow().clone(), path.to_owned());
    let query = query.map(|query| format!("?{query}")).unwrap_or_default();
    let range = range.map(str::to_owned);
    on_own_thread(move || answer(&snapshot, &path, &query, range.as_deref())).await
}

/// Answers `REVISION/PAGE` with the state for that page, once the site has another revision. If
/// that takes long, or if too many are waiting already, the answer is that there is nothing new.
async fn news(server: &Server, query: &str) -> Response {
    let (seen, page) = query.split_once('/').unwrap_or_default();
    let (seen, page) = (seen.parse().ok(), url::decode(page).into_owned());
    let is_news = |snapshot: &Snapshot| Some(snapshot.revision) != seen;
    let mut snapshots = server.snapshots.clone();
    if let Ok(_permit) = server.waiting.try_acquire() {
        let _ = tokio::time::timeout(LONGEST_WAIT, snapshots.wait_for(is_news)).await;
    }
    let snapshot = snapshots.borrow().clone();
    if !is_news(&snapshot) {
        return StatusCode::NO_CONTENT.into_response();
    }
    on_own_thread(move || {
        let state = state::of(&snapshot, &page, None).to_string();
        ([(header::CONTENT_TYPE, "application/json")], state).into_response()
    })
    .await
}

async fn on_own_thread(work: impl FnOnce() -> Response + Send + 'static) -> Response {
    let answered = tokio::task::spawn_blocking(work).await;
    answered.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}
