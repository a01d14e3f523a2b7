//! The allowances that readers see. An author places each by a dotted key, so they are matched
//! against the published cluster as JSON.

use serde_json::Value;

use super::secrets::Secrets;
use crate::{Allow, Cluster};

public! {
    pub struct PublicAllow(allow: &Allow, published: &Value, secrets: &Secrets<'_>) {
        rule: String,
        at: String = allow.key(),
        reason: String = secrets.redact(&allow.reason),
        /// The figure at `at`, if it is one that the centre states.
        #[serde(skip)]
        stated: Option<Value> = stated_figure(published, &allow.key()),
    }
}

/// Leaves out the allowances about a hidden entry, or about one that only Slurm has.
pub fn published(cluster: &Cluster, published: &Value, secrets: &Secrets<'_>) -> Vec<PublicAllow> {
    let is_about_hidden_event = |key: &str| {
        let index = key.strip_prefix("timeline.").and_then(|rest| rest.split('.').next());
        let event = index.and_then(|index| cluster.timeline.get(index.parse::<usize>().ok()?));
        event.is_some_and(|event| event.hidden)
    };
    let kept = cluster.allow.iter().filter(|allow| {
        let key = allow.key();
        is_published(published, &key, secrets) && !is_about_hidden_event(&key)
    });
    kept.map(|allow| PublicAllow::of(allow, published, secrets)).collect()
}

fn stated_figure(published: &Value, key: &str) -> Option<Value> {
    let figure = value_at(published, key);
    (key.split('.').any(|part| part == "stated") && !figure.is_object()).then(|| figure.clone())
}

/// Whether a dotted key is about something in `value`, even a figure that is unknown.
fn is_published(value: &Value, key: &str, secrets: &Secrets<'_>) -> bool {
    match value {
        _ if key.is_empty() => true,
        Value::Object(table) => splits(key).any(|(name, rest)| {
            table.get(name).is_some_and(|entry| is_published(entry, rest, secrets))
        }),
        _ => !secrets.is_in_key(key),
    }
}

/// What a dotted key leads to, or null.
pub fn value_at<'a>(value: &'a Value, key: &str) -> &'a Value {
    let child = |name: &str| value.get(name).or_else(|| value.get(name.parse::<usize>().ok()?));
    let nested = || splits(key).find_map(|(name, rest)| Some(value_at(child(name)?, rest)));
    child(key).or_else(nested).unwrap_or(&Value::Null)
}

/// Each way to read a key as a name and the rest. Names may hold dots, as in `CPU_FRQ:2.50GHz`.
fn splits(key: &str) -> impl Iterator<Item = (&str, &str)> {
    key.match_indices('.').map(|(dot, _)| (&key[..dot], &key[dot + 1..])).chain([(key, "")])
}
