//! The language server: findings, fixes, completion and the spec's figures, for an editor.
//!
//! An edit is checked in two steps, with the stages of `check`. The pages that have a part in the
//! edited file are examined at once. When the typing pauses, another thread checks the whole site.

mod actions;
mod background;
mod completion;
mod cursor;
mod document;
mod expression;
mod findings;
mod job_line;
mod launch;
mod meaning;
mod open_site;
mod position;
mod script;
mod server;
mod session;
mod transport;
mod uri;
mod workspace;

use std::process::ExitCode;
use std::sync::mpsc;

pub use launch::{Launch, Options};

use self::session::{Event, Session};

/// Serves one editor on standard input and output, until it says to exit or goes away.
pub fn run(launch: Launch) -> anyhow::Result<ExitCode> {
    let (sender, events) = mpsc::channel();
    let from_editor = sender.clone();
    transport::listen(move |message| from_editor.send(Event::Editor(message)).is_ok())?;
    Ok(Session::new(launch, sender).run(&events))
}
