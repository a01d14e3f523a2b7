//! Messages on standard input and output.
//!
//! `lsp_server::Connection` would end the server at the first message that is not JSON.

use std::io::{self, ErrorKind, Write};

use anyhow::Context;
use lsp_server::{ErrorCode, Message, Notification};
use serde_json::json;

pub enum Incoming {
    Message(Message),
    /// Holds what is wrong with it.
    Unreadable(String),
    End,
}

/// Hands each message to `take`, on a thread of its own, for as long as that wants more.
#[expect(clippy::disallowed_methods, reason = "the editor's messages are no part of a site")]
pub fn listen(take: impl Fn(Incoming) -> bool + Send + 'static) -> anyhow::Result<()> {
    let read = move || {
        let mut input = io::stdin().lock();
        let next = || match Message::read(&mut input) {
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                Some(Incoming::Unreadable(error.to_string()))
            }
            read => read.ok().flatten().map(Incoming::Message),
        };
        std::iter::from_fn(next).chain([Incoming::End]).all(take)
    };
    std::thread::Builder::new().spawn(read).map(drop).context("cannot start a thread")
}

/// An editor that has gone is noticed when its input ends.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify<N: lsp_types::notification::Notification>(params: N::Params) {
    send(Notification::new(N::METHOD.to_owned(), params));
}

/// Answers a message whose id is not known, which `lsp_server::Response` cannot express.
pub fn refuse_unreadable(why: &str) {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": why });
    let text = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    let mut out = io::stdout().lock();
    let _ = write!(out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| out.flush());
}
