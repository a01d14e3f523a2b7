//! A running `serve`, and plain requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::Site;

const SCRIPT: &str = "<script data-clusterdoc-reload>";

pub struct Preview {
    child: Child,
    /// Such as `127.0.0.1:8000`.
    pub host: String,
    /// Such as `/hpc/`.
    pub base: String,
    /// What follows the printed address, such as `?key=…`.
    pub query: String,
}

pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Preview {
    pub fn of(site: &Site, args: &[&str]) -> Self {
        Self::start(site.command(&[&["serve", "--port", "0"], args].concat()))
    }

    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("http://").expect("the address is printed");
        let (host, base) = address.split_at(address.find('/').unwrap());
        let (base, query) = base.split_at(base.find('?').unwrap_or(base.len()));
        Self { child, host: host.to_owned(), base: base.to_owned(), query: query.to_owned() }
    }

    /// Asks for a path below the top of the site.
    pub fn get(&self, path: &str) -> Response {
        self.request(&format!("GET {}{}", self.base, path.replace(' ', "%20")), &self.host)
    }

    pub fn request(&self, line: &str, host: &str) -> Response {
        self.request_with(line, host, "")
    }

    /// Each of the further `headers` ends with CRLF.
    pub fn request_with(&self, line: &str, host: &str, headers: &str) -> Response {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "{line} HTTP/1.0\r\nHost: {host}\r\n{headers}\r\n").unwrap();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let end = bytes.windows(4).position(|window| window == b"\r\n\r\n").unwrap();
        let head = String::from_utf8(bytes[..end].to_vec()).unwrap();
        Response { status: head[9..12].parse().unwrap(), head, body: bytes.split_off(end + 4) }
    }

    /// The page at `path`, once it holds `text`.
    #[track_caller]
    pub fn shows(&self, path: &str, text: &str) -> Response {
        wait_for(|| {
            Some(self.get(path))
                .filter(|page| page.text().contains(text))
                .ok_or(format!("{text} at {path}"))
        })
    }

    /// What the reload script is told, once every check has run.
    #[track_caller]
    pub fn settled(&self) -> Value {
        let state = || self.get("no/such/page/").state();
        wait_for(|| {
            Some(state()).filter(|state| state["settled"] == true).ok_or("the checks".to_owned())
        })
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Response {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn state(&self) -> Value {
        let text = self.text();
        let (_, call) = text.rsplit_once("preview(...").expect("the page has the reload script");
        serde_json::from_str::<Value>(call.split(");}</script>").next().unwrap()).unwrap()[1].take()
    }

    pub fn without_reload_script(&self) -> Vec<u8> {
        let text = self.text();
        let Some((before, rest)) = text.split_once(SCRIPT) else { return self.body.clone() };
        [before, rest.split_once("</script>").unwrap().1].concat().into_bytes()
    }
}

/// Tries until there is a result. The error says what is still missing.
#[track_caller]
pub fn wait_for<T>(mut attempt: impl FnMut() -> Result<T, String>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        match attempt() {
            Ok(result) => return result,
            Err(missing) => assert!(Instant::now() < deadline, "waited in vain for {missing}"),
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}
