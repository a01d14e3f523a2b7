//! A cluster as readers may see it.
//!
//! Values in pages, components, search and `cluster.json` all start from this one JSON value, so
//! what is withheld here appears nowhere. It has the keys of the spec, null where one is not given,
//! and the figures that follow from them.

mod computed;
mod conceal;
mod secrets;
mod withheld;

use serde_json::{Value, json};

pub use self::secrets::WITHHELD;
use crate::Spec;

/// What is published of one spec. It is large, so it is made once and shared.
pub struct Publication {
    /// For what must count hidden entries without naming them: diagrams and the job builder.
    pub concealed: Spec,
    /// The spec with its computed figures, and without hidden entries and withheld host names.
    pub json: Value,
}

impl Publication {
    pub fn of(spec: &Spec) -> Self {
        let cluster = conceal::cluster(&spec.cluster);
        let mut json = json!(cluster);
        computed::add(&cluster, &mut json);
        withheld::remove(&cluster, &mut json);
        json["format"] = json!(1);
        json["id"] = json!(spec.id);
        json["url"] = json!(url(spec));
        let (id, folder, places) = (spec.id.clone(), spec.folder.clone(), spec.places.clone());
        Self { concealed: Spec { id, folder, cluster, places }, json }
    }
}

/// The cluster's folder, from the top of the site: empty, or ending in `/`.
pub fn url(spec: &Spec) -> String {
    if spec.folder.is_empty() { String::new() } else { format!("{}/", spec.folder) }
}

/// The entries of a table, by name. Anything else has none.
pub fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

/// The items of a list. Anything else has none.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// What a dotted key leads to, or null.
pub fn at<'a>(value: &'a Value, key: &str) -> &'a Value {
    if let Some(found) = value.get(key).or_else(|| value.get(key.parse::<usize>().ok()?)) {
        return found;
    }
    // Names may hold dots, as in `CPU_FRQ:2.50GHz`, so each dot is tried.
    let mut splits = key.match_indices('.').map(|(dot, _)| (&key[..dot], &key[dot + 1..]));
    let child = |name: &str| value.get(name).or_else(|| value.get(name.parse::<usize>().ok()?));
    splits.find_map(|(name, rest)| Some(at(child(name)?, rest))).unwrap_or(&Value::Null)
}
