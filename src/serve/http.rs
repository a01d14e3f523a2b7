//! The web server. Asynchronous code stays in this file.

use std::convert::Infallible;
use std::sync::Arc;

use axum::Router;
use axum::extract::connect_info::Connected;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use axum::serve::IncomingStream;
use base::url;
use futures_util::stream;
use tokio::net::TcpListener;
use tokio::sync::watch::Receiver;

use super::access::{Access, Admission};
use super::answer::answer;
use super::hosts::AllowedHosts;
use super::snapshot::Snapshot;
use super::{peer, reload};
use crate::site::Outputs;

struct Server {
    hosts: AllowedHosts,
    access: Access,
    snapshots: Receiver<Snapshot>,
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
    let router =
        Router::new().fallback(handle).with_state(Arc::new(Server { hosts, access, snapshots }));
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
        get(server.snapshots.clone(), &url::decode(request.uri().path()), request.uri().query())
            .await
    };
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if admission == Admission::ByAddress
        && let Ok(cookie) = HeaderValue::try_from(server.access.cookie())
    {
        response.headers_mut().insert(header::SET_COOKIE, cookie);
    }
    response
}

async fn get(mut snapshots: Receiver<Snapshot>, path: &str, query: Option<&str>) -> Response {
    if path.rsplit('/').next() == Some(reload::EVENTS) {
        return events(snapshots, url::decode(query.unwrap_or("")).into_owned());
    }
    let base = snapshots.borrow().base();
    if base.strip(path).is_some_and(Outputs::may_be_search_index) {
        let _ = snapshots.wait_for(|snapshot| snapshot.is_settled).await;
    }
    let (snapshot, path) = (snapshots.borrow().clone(), path.to_owned());
    let query = query.map(|query| format!("?{query}")).unwrap_or_default();
    let answered = tokio::task::spawn_blocking(move || answer(&snapshot, &path, &query)).await;
    answered.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

/// The state of the site now and after every change, for the page made from `file`.
fn events(mut snapshots: Receiver<Snapshot>, file: String) -> Response {
    snapshots.mark_changed();
    let states = stream::unfold((snapshots, file), |(mut snapshots, file)| async move {
        snapshots.changed().await.ok()?;
        let snapshot = snapshots.borrow_and_update().clone();
        let state = reload::state(&snapshot, Some(&file), &snapshot.findings);
        Some((Ok::<_, Infallible>(Event::default().data(state.to_string())), (snapshots, file)))
    });
    Sse::new(states).into_response()
}
