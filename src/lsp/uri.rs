//! The addresses by which an editor names files.

use std::path::{Path, PathBuf};

use base::text::after_prefix;
use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

const IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// `None` for a text that is in no file of this machine, such as `untitled:1`.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let rest = after_prefix(uri.as_str(), "file:")?;
    let path = match rest.strip_prefix("//") {
        Some(rest) => after_prefix(rest, "localhost").unwrap_or(rest),
        None => rest,
    };
    let path = percent_decode_str(path.strip_prefix('/')?).decode_utf8().ok()?;
    Some(if cfg!(windows) { PathBuf::from(&*path) } else { Path::new("/").join(&*path) })
}

pub fn of_path(path: &Path) -> Option<Uri> {
    let path = utf8_percent_encode(path.to_str()?.trim_start_matches('/'), IN_PATH);
    format!("file:///{path}").parse().ok()
}

/// Escapes what some editors leave in an address as it is, such as `[` or `ü`.
pub fn escape_all(params: &mut Value) {
    const IN_ADDRESS: &AsciiSet = &IN_PATH.remove(b':').remove(b'%');
    match params {
        Value::Array(items) => items.iter_mut().for_each(escape_all),
        Value::Object(fields) => {
            for (key, value) in fields {
                match (key.as_str(), value) {
                    ("uri" | "rootUri", Value::String(uri)) if uri.parse::<Uri>().is_err() => {
                        *uri = utf8_percent_encode(uri, IN_ADDRESS).to_string();
                    }
                    (_, value) => escape_all(value),
                }
            }
        }
        _ => {}
    }
}
