//! The settings at the top of a page.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::places::Places;
use base::source::Source;
use base::yaml;
use serde_json::{Map, Value};

use super::lines;
use super::options::Dialect;
use super::rules::HIDDEN_SENTENCE;

pub struct FrontMatter {
    pub values: Map<String, Value>,
    pub places: Places,
    /// Where the Markdown starts.
    pub end: usize,
    pub fault: Option<Diagnostic>,
    pub hidden_sentence: Option<Diagnostic>,
}

/// The keys that open a header however they are written.
const HEADER_KEYS: &[&str] = &[
    "title",
    "description",
    "summary",
    "author",
    "authors",
    "date",
    "template",
    "source",
    "tags",
    "keywords",
];

/// Only MkDocs knows a header without dashes.
pub fn read(source: &Arc<Source>, dialect: Dialect) -> FrontMatter {
    let has_header = dialect == Dialect::Mkdocs && opens_with_a_setting(&source.text);
    let mut front = FrontMatter::new(source, has_header);
    if has_header {
        front.hidden_sentence = front.lone_sentence();
    }
    front
}

/// The settings that MkDocs gives its plugins, to which any opening `Word: text` is one.
pub fn for_plugins(source: &Arc<Source>) -> FrontMatter {
    FrontMatter::new(source, true)
}

/// MkDocs also drops a first line such as `Note: …`. That one is shown here.
fn opens_with_a_setting(text: &str) -> bool {
    key_and_value(text.lines().next().unwrap_or("")).is_some_and(|(key, value)| {
        let is_lower_case = key.starts_with(char::is_lowercase) && !value.starts_with("//");
        HEADER_KEYS.contains(&key.to_lowercase().as_str()) || is_lower_case
    })
}

impl FrontMatter {
    fn new(source: &Arc<Source>, has_header: bool) -> Self {
        let (values, places) = (Map::new(), Places::new(source));
        let mut front = Self { values, places, end: 0, fault: None, hidden_sentence: None };
        if source.text.starts_with("---") {
            front.read_yaml(source);
        } else if has_header {
            front.read_header(source);
        }
        front
    }

    /// The finding for a header that is only one line of prose, under a key that no page shows.
    fn lone_sentence(&self) -> Option<Diagnostic> {
        let [(key, value)] = Vec::from_iter(&self.values)[..] else { return None };
        let text = value.as_str()?;
        let words = text.split_whitespace().count();
        let is_sentence = (words > 1 && text.ends_with(['.', '!', '?', ':']))
            || (words > 3 && !text.contains(','));
        (is_sentence && !["title", "description"].contains(&key.as_str())).then(|| {
            let message = format!("this line is taken for the setting `{key}`, and is not shown");
            Diagnostic::new(&HIDDEN_SENTENCE, self.places.get(key), message)
                .help("to show it, put a heading or an empty line above it")
        })
    }

    fn read_yaml(&mut self, source: &Arc<Source>) -> Option<()> {
        let text = source.text.as_str();
        let mut lines = lines::ranges(text, 0);
        let start = lines.next().filter(|first| text[first.clone()].trim_end() == "---")?.end + 1;
        let last = lines.find(|line| matches!(text[line.clone()].trim_end(), "---" | "..."))?;
        let inside = &text[start..last.start];
        // Anything else between two lines of dashes is Markdown between two rules.
        match yaml::read(source, start..last.start) {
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
            let more = if (line.starts_with("    ") || line.starts_with('\t')) && !last.is_empty() {
                line.trim()
            } else if let Some((key, value)) = key_and_value(line.trim_start_matches(' ')) {
                last = key.to_lowercase();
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
