//! The settings at the top of a page.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::lines;
use crate::diagnostic::Diagnostic;
use crate::places::Places;
use crate::source::Source;
use crate::yaml::{self, Dialect};

pub struct FrontMatter {
    pub values: Map<String, Value>,
    pub places: Places,
    /// Where the Markdown starts.
    pub end: usize,
    pub fault: Option<Diagnostic>,
}

/// MkDocs takes any opening `Word: text` for a setting, and so drops a first line such as
/// `Note: …`. Only these keys open such a header here.
const HEADER_KEYS: &[&str] =
    &["title", "description", "summary", "author", "authors", "date", "template", "source"];

pub fn read(source: &Arc<Source>) -> FrontMatter {
    let mut front =
        FrontMatter { values: Map::new(), places: Places::new(source), end: 0, fault: None };
    if source.text.starts_with("---") {
        front.read_yaml(source);
    } else {
        front.read_header(source);
    }
    front
}

impl FrontMatter {
    fn read_yaml(&mut self, source: &Arc<Source>) -> Option<()> {
        let text = source.text.as_str();
        let mut lines = lines::ranges(text, 0);
        let start = lines.next().filter(|first| text[first.clone()].trim_end() == "---")?.end + 1;
        let last = lines.find(|line| matches!(text[line.clone()].trim_end(), "---" | "..."))?;
        let inside = &text[start..last.start];
        // Anything else between two lines of dashes is Markdown between two rules.
        match yaml::read(source, start..last.start, Dialect::Data) {
            Ok((Value::Object(values), places)) => (self.values, self.places) = (values, places),
            Ok((Value::Null, _)) if !inside.starts_with('\n') => {}
            Err(fault) if inside.lines().take(2).any(|line| key_and_value(line).is_some()) => {
                self.fault = Some(*fault);
            }
            _ => return None,
        }
        self.end = last.end + 1;
        Some(())
    }

    /// Reads MultiMarkdown's header: `Key: value` lines, continued by indentation.
    fn read_header(&mut self, source: &Arc<Source>) {
        let mut last = String::new();
        for range in lines::ranges(&source.text, 0) {
            let line = &source.text[range.clone()];
            let more = if line.starts_with("    ") && !last.is_empty() {
                line.trim()
            } else if let Some((key, value)) = key_and_value(line) {
                last = key.to_lowercase();
                if self.end == 0 && !HEADER_KEYS.contains(&last.as_str()) {
                    return;
                }
                self.places.insert_range(last.clone(), range.clone());
                value.trim()
            } else {
                return;
            };
            match self.values.get_mut(&last) {
                Some(Value::String(value)) => value.extend([" ", more]),
                _ => drop(self.values.insert(last.clone(), more.into())),
            }
            self.end = range.end + 1;
        }
    }
}

fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let is_key = |key: &str| key.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b));
    line.split_once(':').filter(|(key, _)| !key.is_empty() && is_key(key))
}
