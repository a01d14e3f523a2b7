//! The order in which the files that a pattern matches are included.

use std::sync::Arc;

use base::paths;
use base::source::Source;
use serde::{Deserialize, Serialize};

/// An order as it is typed: `natural-name`, `-size`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Order(String);

impl Default for Order {
    fn default() -> Self {
        Self("alpha-path".to_owned())
    }
}

impl TryFrom<String> for Order {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        let order = Self(typed);
        let is_known = match order.words() {
            ("alpha" | "natural", by) => ["", "path", "name", "extension"].contains(&by),
            ("size" | "system", "") => true,
            _ => order.is_unsteady(),
        };
        if is_known { Ok(order) } else { Err(format!("expected {}", Self::FORMS)) }
    }
}

impl Order {
    pub const FORMS: &str = "`alpha` or `natural`, alone or with `-path`, `-name` or `-extension`, \
                             or `size`; a `-` in front turns the order round";

    /// How files are compared, and which part of their paths.
    fn words(&self) -> (&str, &str) {
        match self.0.strip_prefix('-').unwrap_or(&self.0) {
            by @ ("" | "path" | "name" | "extension") => ("alpha", by),
            other => other.split_once('-').unwrap_or((other, "")),
        }
    }

    /// Whether it would differ from one copy of the site to the next. Paths decide in its place.
    pub fn is_unsteady(&self) -> bool {
        matches!(self.words(), ("random" | "mtime" | "ctime" | "atime", ""))
    }

    pub fn sort(&self, files: &mut [Arc<Source>]) {
        let (how, by) = self.words();
        let part = |file: &Source| {
            let name = paths::file_name(&file.path);
            match by {
                "name" => name.to_owned(),
                "extension" => format!("{} {name}", name.rsplit_once('.').map_or("", |it| it.1)),
                _ => file.path.clone(),
            }
        };
        match how {
            "size" => files.sort_by_key(|file| std::cmp::Reverse(file.text.len())),
            "natural" => files.sort_by_cached_key(|file| natural_key(&part(file))),
            _ => files.sort_by_cached_key(|file| part(file)),
        }
        if self.0.starts_with('-') {
            files.reverse();
        }
    }
}

/// Each run of letters in lower case, with the number that follows it.
fn natural_key(mut text: &str) -> Vec<(String, Option<u128>)> {
    let mut key = Vec::new();
    while !text.is_empty() {
        let (letters, rest) =
            text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
        text = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        key.push((letters.to_lowercase(), rest[..rest.len() - text.len()].parse().ok()));
    }
    key
}
