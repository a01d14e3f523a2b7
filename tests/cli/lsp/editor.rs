//! The editor's side of a session.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::support::Site;

/// A server that says nothing for so long never will.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    server: Child,
    messages: Receiver<Value>,
    root: PathBuf,
    /// The text and the version of each open file.
    texts: BTreeMap<String, (String, i64)>,
    /// Every notification so far.
    pub heard: Vec<Value>,
    pub introduction: Value,
}

impl Editor {
    /// Starts the server, and says nothing to it.
    pub fn launch(site: &Site) -> Self {
        let mut command = site.command(&["lsp", "--stdio"]);
        command.current_dir("/").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            loop {
                let _ = sender.send(match Message::read(&mut output) {
                    Ok(Some(message)) => json!(message),
                    Ok(None) => break,
                    // The library cannot hold an answer without an id.
                    Err(error) => json!({ "unread": error.to_string() }),
                });
            }
        });
        let (texts, heard, introduction) = Default::default();
        Self { server, messages, root: site.path(""), texts, heard, introduction }
    }

    pub fn new(site: &Site) -> Self {
        Self::with(site, json!({}))
    }

    /// `more` replaces some parameters of `initialize`.
    pub fn with(site: &Site, more: Value) -> Self {
        let mut editor = Self::launch(site);
        let mut params = json!({ "capabilities": {}, "rootUri": editor.uri("") });
        params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        editor.introduction = editor.request("initialize", params)["result"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, path: &str) -> String {
        format!("file://{}{path}", self.root.display())
    }

    pub fn send(&mut self, text: &str) {
        let input = self.server.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The whole answer, with its `result` or its `error`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        self.send(&request.to_string());
        self.wait(|message| message["id"] == 1)
    }

    #[track_caller]
    pub fn wait(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let Ok(message) = self.messages.recv_timeout(PATIENCE) else {
                panic!("it did not come; there was {:#}", json!(self.heard));
            };
            self.heard.extend(message.get("method").map(|_| message.clone()));
            if is_it(&message) {
                return message;
            }
        }
    }

    /// Opens or changes a file, and does not wait.
    pub fn type_in(&mut self, path: &str, text: &str) {
        let (uri, version) = (self.uri(path), self.texts.get(path).map_or(1, |it| it.1 + 1));
        self.texts.insert(path.to_owned(), (text.to_owned(), version));
        if version == 1 {
            let item = json!({ "uri": uri, "version": 1, "languageId": "", "text": text });
            return self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        }
        let (item, changes) =
            (json!({ "uri": uri, "version": version }), json!([{ "text": text }]));
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": item, "contentChanges": changes }),
        );
    }

    /// Opens or changes a file, and gives the first findings that come for that text.
    #[track_caller]
    pub fn findings(&mut self, path: &str, text: &str) -> Vec<Value> {
        self.type_in(path, text);
        let (uri, version) = (self.uri(path), self.texts[path].1);
        let message =
            self.wait(|it| it["params"]["uri"] == uri && it["params"]["version"] == version);
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// The same, each as `line:column rule`, counted from 1.
    #[track_caller]
    pub fn places(&mut self, path: &str, text: &str) -> Vec<String> {
        self.findings(path, text).iter().map(place).collect()
    }

    /// Waits until a file's findings change to these.
    #[track_caller]
    pub fn comes_to(&mut self, path: &str, places: &[&str]) {
        let uri = self.uri(path);
        self.wait(|message| {
            let found = message["params"]["diagnostics"].as_array();
            message["params"]["uri"] == uri
                && found.unwrap().iter().map(place).eq(places.iter().copied())
        });
    }

    pub fn close(&mut self, path: &str) {
        self.texts.remove(path);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(path) } }));
    }

    /// Gives a file a text in which `‸` marks the cursor, and asks about that place.
    pub fn ask(&mut self, method: &str, path: &str, marked: &str) -> Value {
        self.ask_with(method, path, marked, json!({ "diagnostics": [] }))
    }

    pub fn ask_with(&mut self, method: &str, path: &str, marked: &str, context: Value) -> Value {
        let (before, after) = marked.split_once('‸').unwrap();
        self.type_in(path, &format!("{before}{after}"));
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let at = json!({ "line": before.matches('\n').count(), "character": column });
        let (item, range) = (json!({ "uri": self.uri(path) }), json!({ "start": at, "end": at }));
        let params =
            json!({ "textDocument": item, "position": at, "range": range, "context": context });
        let mut answer = self.request(&format!("textDocument/{method}"), params);
        assert_eq!(answer["error"], Value::Null);
        answer["result"].take()
    }

    /// The text of each message that the user has been shown.
    pub fn said(&mut self) -> Vec<String> {
        self.request("anything", Value::Null);
        let shown = self.heard.iter().filter(|it| it["method"] == "window/showMessage");
        shown.map(|it| it["params"]["message"].as_str().unwrap().to_owned()).collect()
    }

    /// Ends the server's input, and gives its exit status.
    pub fn end(mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub fn place(finding: &Value) -> String {
    let [line, column] =
        ["line", "character"].map(|it| finding["range"]["start"][it].as_u64().unwrap() + 1);
    format!("{line}:{column} {}", finding["code"].as_str().unwrap())
}

/// A text after some edits, whose columns count UTF-16.
pub fn edited(text: &str, edits: &[Value]) -> String {
    let mut units = Vec::from_iter(text.encode_utf16());
    let offset = |position: &Value| {
        let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        lines.flat_map(str::encode_utf16).count() + position["character"].as_u64().unwrap() as usize
    };
    for edit in edits.iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}
