//! One row of a generated table, before its columns are chosen.

use base::suggest;
use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Value, json};
use spec::Notes;
use spec::published::{PublicCluster, value_at};

use super::notes::{self, Note};

#[derive(Default)]
pub struct Row {
    /// What an author writes in `rows`. Several rows may share it.
    pub name: String,
    /// The dotted key of its entry in the spec. Empty for a whole cluster.
    pub entry: String,
    /// By column. An author may choose any published key as a column, so these are JSON.
    pub values: Value,
    pub notes: Vec<Note>,
    /// The notes that are about the table which holds the entry.
    pub table_notes: Vec<String>,
    /// Tells search which entry this is: `birch/partitions/batch`.
    pub fact: Option<String>,
    /// A word beside the name, such as `default`.
    pub badge: Option<&'static str>,
    /// Where the name leads, from the top of the site.
    pub link: Option<String>,
}

impl Row {
    pub fn new(name: &str, entry: String, values: impl Serialize) -> Self {
        Self { name: name.to_owned(), entry, values: json!(values), ..Self::default() }
    }

    /// The row of an entry of one of the spec's tables. One without a `name` goes by its key.
    pub fn of_entry(table: &str, key: &str, entry: impl Serialize, remarks: &Notes) -> Self {
        let mut row = Self::new(key, format!("{table}.{key}"), entry);
        row.values["key"] = json!(key);
        if row.values["name"].is_null() {
            row.values["name"] = json!(key);
        }
        row.with_remarks(remarks.iter().map(|(key, text)| (key.as_str(), text)))
    }

    /// Adds or replaces the value of each column in a JSON object.
    pub fn with(mut self, columns: Value) -> Self {
        if let (Value::Object(values), Value::Object(columns)) = (&mut self.values, columns) {
            values.extend(columns);
        }
        self
    }

    pub fn with_remarks<'a>(mut self, all: impl Iterator<Item = (&'a str, &'a String)>) -> Self {
        self.notes.extend(all.map(|(key, text)| Note {
            key: key.to_owned(),
            text: text.clone(),
            is_allowance: false,
        }));
        self
    }

    /// Adds what the rest of the cluster says about the entry.
    pub fn within(mut self, cluster: &PublicCluster) -> Self {
        let mut allowances = notes::allowances(cluster, &self.entry);
        // The row of a whole cluster is not the place for what is wrong with one of its entries.
        allowances.retain(|note| !self.entry.is_empty() || note.key.starts_with("stated"));
        allowances.iter_mut().filter(|note| note.key == "stated").for_each(|note| note.key.clear());
        self.notes.splice(..0, allowances);
        self.table_notes = notes::around(cluster, &self.entry);
        let named = self.entry.split_once('.').filter(|(_, key)| *key == self.name);
        self.fact = named.map(|(table, key)| format!("{}/{table}/{key}", cluster.id));
        self
    }

    pub fn value(&self, column: &str) -> &Value {
        value_at(&self.values, column)
    }
}

/// A list for a cell in which an empty one would wrongly read as "none".
pub fn unless_empty<T>(items: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
    Some(Vec::from_iter(items)).filter(|items| !items.is_empty())
}

/// Whether a name that an author has chosen, which may end in `*`, means the item called `own`.
pub fn stands_for(chosen: &str, own: &str) -> bool {
    own == chosen || chosen.strip_suffix('*').is_some_and(|start| own.starts_with(start))
}

/// The items that an author has `chosen`, in that order, or else all.
pub fn choose<'a, T>(
    items: &'a [T],
    name_of: fn(&T) -> &str,
    chosen: Option<&[String]>,
    noun: &str,
) -> Result<Vec<&'a T>, String> {
    let Some(chosen) = chosen else { return Ok(items.iter().collect()) };
    let mut indexes = IndexSet::new();
    for name in chosen {
        let is_meant = |&index: &usize| stands_for(name, name_of(&items[index]));
        let mut meant = (0..items.len()).filter(is_meant).peekable();
        if meant.peek().is_none() {
            let known: IndexSet<&str> = items.iter().map(name_of).collect();
            return Err(format!("there is no {noun} `{name}`\n{}", suggest::help(name, known)));
        }
        indexes.extend(meant);
    }
    Ok(indexes.into_iter().map(|index| &items[index]).collect())
}
