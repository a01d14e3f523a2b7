//! The values and components that a page may name, for an editor that offers them.

use spec::Spec;
use tera::Value;
use tera::value::Key;

use super::{Templates, expression, filters};

/// A key that has a value, or that holds keys which do.
pub struct ValueKey {
    pub name: String,
    /// What a page would print for it. A table of keys prints nothing.
    pub printed: Option<String>,
}

pub struct Signature<'a> {
    pub name: &'a str,
    pub arguments: Vec<String>,
}

impl Templates {
    /// The keys that may follow `path`, such as `["cluster", "partitions"]`, on a cluster's page.
    pub fn keys_below(&self, path: &[&str], cluster: Option<&Spec>) -> Vec<ValueKey> {
        let roots = [
            ("cluster", cluster.and_then(|spec| self.cluster(spec))),
            ("clusters", Some(&self.clusters)),
            ("site", Some(&self.site)),
            ("data", Some(&self.data)),
        ];
        let roots = roots.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let Some((root, keys)) = path.split_first() else { return given(roots) };
        let mut roots = roots.filter(|(name, _)| name == root);
        let below = |(_, root)| keys.iter().try_fold(root, |it, key| expression::field(it, key));
        let entries = roots.next().and_then(below).and_then(Value::as_map).into_iter().flatten();
        given(entries.filter_map(|(key, value)| Some((Key::as_str(key)?, value))))
    }

    /// The components that are meant for pages, in the order of their names.
    pub fn signatures(&self) -> Vec<Signature<'_>> {
        let names = self.tera.get_component_names().filter(|name| !name.starts_with("cd."));
        let signature = |name| {
            let definition = self.tera.get_component_definition(name)?;
            let all = definition.args().iter().map(|argument| argument.name().to_owned());
            let arguments = all.filter(|argument| argument != "root").collect();
            Some(Signature { name, arguments })
        };
        let mut all = Vec::from_iter(names.filter_map(signature));
        all.sort_by_key(|signature| signature.name);
        all
    }
}

fn given<'a>(entries: impl Iterator<Item = (&'a str, &'a Value)>) -> Vec<ValueKey> {
    let key = |(name, value): (&str, _)| ValueKey {
        name: name.to_owned(),
        printed: filters::print(value).ok(),
    };
    entries.filter(|(_, value)| is_given(value)).map(key).collect()
}

fn is_given(value: &Value) -> bool {
    match (value.as_map(), value.as_array()) {
        (Some(map), _) => map.values().any(is_given),
        (_, Some(items)) => !items.is_empty(),
        _ => !value.is_none(),
    }
}
