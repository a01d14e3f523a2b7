//! The course of a session: `initialize`, requests and notifications, `shutdown` and `exit`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::background::Checked;
use super::launch::Launch;
use super::server::Server;
use super::transport::{self, Incoming};
use super::uri;
use crate::output::console;

pub enum Event {
    Editor(Incoming),
    Checked(Checked),
}

type Answer = Result<Value, (ErrorCode, String)>;

pub struct Session {
    launch: Arc<Launch>,
    events: Sender<Event>,
    /// There is one from `initialize` on.
    server: Option<Server>,
    is_shut_down: bool,
}

impl Session {
    pub fn new(launch: Launch, events: Sender<Event>) -> Self {
        Self { launch: launch.into(), events, server: None, is_shut_down: false }
    }

    pub fn run(mut self, events: &Receiver<Event>) -> ExitCode {
        'session: while let Ok(first) = events.recv() {
            // All the edits that have come in the meantime are checked as one.
            for event in Vec::from_iter(std::iter::once(first).chain(events.try_iter())) {
                if !self.take(event) {
                    break 'session;
                }
            }
            if let Some(server) = self.server.as_mut().filter(|_| !self.is_shut_down) {
                server.catch_up();
            }
        }
        let code = if self.is_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE };
        // The system frees a site far sooner than its destructors would.
        std::mem::forget(self);
        code
    }

    /// Returns whether the session goes on.
    fn take(&mut self, event: Event) -> bool {
        let server = self.server.as_mut().filter(|_| !self.is_shut_down);
        match (event, server) {
            (Event::Editor(Incoming::End), _) => return false,
            (Event::Editor(Incoming::Unreadable(why)), _) => transport::refuse_unreadable(&why),
            (Event::Editor(Incoming::Message(Message::Request(request))), _) => self.reply(request),
            (Event::Editor(Incoming::Message(Message::Notification(note))), server) => {
                if note.method == told::Exit::METHOD {
                    return false;
                }
                if let Some(Err((_, why))) = server.map(|server| hear(server, note)) {
                    console::say(&format!("A notification was passed over: {why}"));
                }
            }
            (Event::Checked(checked), Some(server)) => server.adopt(checked),
            (Event::Checked(_) | Event::Editor(Incoming::Message(Message::Response(_))), _) => {}
        }
        true
    }

    fn reply(&mut self, Request { id, method, params }: Request) {
        // A fault of ours should cost one answer, and not the findings of the whole session.
        let answer = catch_unwind(AssertUnwindSafe(|| self.answer(&method, params)));
        let failed = || Err((ErrorCode::InternalError, format!("clusterdoc failed at `{method}`")));
        transport::send(match answer.unwrap_or_else(|_| failed()) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        let invalid = |why: &str| Err((ErrorCode::InvalidRequest, why.to_owned()));
        let server = match (&mut self.server, method) {
            _ if self.is_shut_down => return invalid("the server has been shut down"),
            (Some(_), asked::Initialize::METHOD) => return invalid("the server is initialized"),
            (None, asked::Initialize::METHOD) => {
                let events = self.events.clone();
                let deliver = Arc::new(move |checked| drop(events.send(Event::Checked(checked))));
                let server = Server::new(Arc::clone(&self.launch), read(params)?, deliver);
                return Ok(json!(self.server.insert(server).introduction()));
            }
            (None, _) => {
                return Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into()));
            }
            (Some(server), _) => server,
        };
        Ok(match method {
            asked::Shutdown::METHOD => {
                server.catch_up();
                self.is_shut_down = true;
                Value::Null
            }
            asked::CodeActionRequest::METHOD => json!(server.code_actions(&read(params)?)),
            asked::Completion::METHOD => json!(server.complete(&read(params)?)),
            asked::HoverRequest::METHOD => json!(server.hover(&read(params)?)),
            asked::GotoDefinition::METHOD => json!(server.definition(&read(params)?)),
            _ => return Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        })
    }
}

fn hear(server: &mut Server, note: Notification) -> Result<(), (ErrorCode, String)> {
    match note.method.as_str() {
        told::DidOpenTextDocument::METHOD => server.open(read(note.params)?),
        told::DidChangeTextDocument::METHOD => server.change(read(note.params)?),
        told::DidCloseTextDocument::METHOD => server.close(&read(note.params)?),
        told::DidChangeWorkspaceFolders::METHOD => server.change_folders(&read(note.params)?),
        told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => {
            server.look_at_disk();
        }
        _ => {}
    }
    Ok(())
}

fn read<T: DeserializeOwned>(mut params: Value) -> Result<T, (ErrorCode, String)> {
    uri::escape_all(&mut params);
    serde_path_to_error::deserialize(params)
        .map_err(|it| (ErrorCode::InvalidParams, it.to_string()))
}
