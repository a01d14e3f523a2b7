//! Changes values in a spec's text, and leaves the rest as the author wrote it.
//!
//! No text of the author's is lost: what has to go is kept as a comment at the end of the file.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value as Toml};

use super::fact::SpecValue;

/// A list that is longer than this gets a line for each item.
const MAX_LINE: usize = 88;

/// Keys of an entry that only an author writes. The others can be imported again.
const AUTHORS_KEYS: [&str; 3] = ["description", "notes", "extra"];

/// The line above each entry that is kept as a comment.
const REMOVED: &str =
    "# No longer in Slurm. Delete this, or put it back with an [[allow]] for drift.";

/// One change to one key of a spec.
#[derive(Clone, Debug)]
pub struct Edit {
    path: Vec<String>,
    change: EditKind,
}

#[derive(Clone, Debug)]
enum EditKind {
    Set(SpecValue),
    Remove,
    MakeTable,
    /// Sets the count of the slices of one type, within a list of GPUs.
    SliceCount(String, u64),
    /// Puts a line above the key.
    Comment(String),
}

impl Edit {
    /// Sets a key, or removes it.
    pub fn new(path: &[&str], value: Option<SpecValue>) -> Self {
        Self { change: value.map_or(EditKind::Remove, EditKind::Set), ..Self::table(path) }
    }

    pub fn comment(path: &[&str], line: String) -> Self {
        Self { change: EditKind::Comment(line), ..Self::table(path) }
    }

    pub fn slice_count(gpus: &[&str], kind: &str, count: u64) -> Self {
        Self { change: EditKind::SliceCount(kind.to_owned(), count), ..Self::table(gpus) }
    }

    pub fn table(path: &[&str]) -> Self {
        Self { path: path.iter().map(|key| key.to_string()).collect(), change: EditKind::MakeTable }
    }
}

pub fn apply<'a>(
    text: &str,
    edits: impl IntoIterator<Item = &'a Edit>,
) -> Result<String, toml_edit::TomlError> {
    let mut document: DocumentMut = text.parse()?;
    let mut kept = String::new();
    for Edit { path, change } in edits {
        let Some((key, parents)) = path.split_last() else { continue };
        let Some(table) = table_at(&mut document, parents) else { continue };
        match change {
            EditKind::Set(value) => set(table, path, value),
            EditKind::MakeTable => {
                table.entry(key).or_insert(Item::Table(Table::new()));
            }
            EditKind::SliceCount(kind, count) => {
                let gpus = table.get_mut(key).into_iter().flat_map(tables_of);
                for slice in gpus.filter_map(|gpu| gpu.get_mut("slices")).flat_map(tables_of) {
                    if slice.get("type").and_then(Item::as_str) == Some(kind)
                        && let Some(old) = slice.get_mut("count")
                    {
                        replace(old, SpecValue::Count(*count).to_toml());
                    }
                }
            }
            EditKind::Comment(line) => {
                let Some(mut key) = table.key_mut(key) else { continue };
                let decor = key.leaf_decor_mut();
                let above = decor.prefix().and_then(|text| text.as_str()).unwrap_or_default();
                decor.set_prefix(format!("{above}{line}\n"));
            }
            EditKind::Remove => kept.extend(remove(table, path)),
        }
    }
    let mut new = document.to_string() + &kept;
    let lost = lost_comments(text, &new);
    if !lost.is_empty() {
        let _ =
            writeln!(new, "\n# Comments on values that an import replaced:\n{}", lost.join("\n"));
    }
    Ok(new)
}

fn table_at<'a>(document: &'a mut DocumentMut, path: &[String]) -> Option<&'a mut dyn TableLike> {
    path.iter().try_fold(document.as_table_mut() as &mut dyn TableLike, |table, key| {
        if !table.contains_key(key) {
            let mut implied = Table::new();
            implied.set_implicit(true);
            table.insert(key, Item::Table(implied));
        }
        table.get_mut(key)?.as_table_like_mut()
    })
}

fn set(table: &mut dyn TableLike, path: &[String], value: &SpecValue) {
    let (key, mut new) = (&path[path.len() - 1], value.to_toml());
    match (table.get_mut(key), value) {
        (Some(old), SpecValue::Gpus(_)) => merge_gpus(old, new),
        (Some(Item::Value(Toml::Array(old))), SpecValue::Names(names)) => merge_names(old, names),
        (Some(old), SpecValue::Amounts(_) | SpecValue::HostsByName(_)) if old.is_table() => {
            if let Some((old, new)) = old.as_table_mut().zip(new.as_inline_table()) {
                old.retain(|name, _| new.contains_key(name));
                new.iter().for_each(|(name, value)| replace(&mut old[name], value.clone()));
            }
        }
        (Some(old), _) => replace(old, new),
        (None, _) => {
            let long = key.len() + new.to_string().len() > MAX_LINE;
            if path == ["qos", "normal", "default"] {
                new.decor_mut()
                    .set_suffix(" # Slurm's own default; move it if your users have another");
            }
            let item = match new {
                Toml::InlineTable(entries) if long => Item::Table(entries.into_table()),
                Toml::Array(mut items) if long => {
                    items.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n    "));
                    items.set_trailing_comma(true);
                    items.set_trailing("\n");
                    Item::Value(items.into())
                }
                new => Item::Value(new),
            };
            table.insert(key, item);
        }
    }
}

/// Replaces a value, and keeps the comment after it.
fn replace(old: &mut Item, mut new: Toml) {
    if let Some(old) = old.as_value() {
        *new.decor_mut() = old.decor().clone();
    }
    *old = Item::Value(new);
}

/// Keeps the order and layout of the names that stay.
fn merge_names(list: &mut Array, names: &[String]) {
    let prefixes = list.iter().filter_map(|item| item.decor().prefix()?.as_str());
    let indent =
        prefixes.filter_map(|prefix| Some(prefix[prefix.rfind('\n')?..].to_owned())).last();
    for index in (0..list.len()).rev() {
        if !names.iter().any(|name| list.get(index).and_then(Toml::as_str) == Some(name)) {
            let before = space_before(list, index);
            list.remove(index);
            // The comment after an item is stored in front of the next one.
            if let (Some((comment, _)), Some((_, rest))) =
                (before.split_once('\n'), space_before(list, index).split_once('\n'))
            {
                let joined = format!("{comment}\n{rest}");
                match list.get_mut(index) {
                    Some(next) => next.decor_mut().set_prefix(joined),
                    None => list.set_trailing(joined),
                }
            }
        }
    }
    for name in names {
        if !list.iter().any(|item| item.as_str() == Some(name)) {
            let mut prefix = indent.clone().unwrap_or_else(|| " ".to_owned());
            if let Some((comment, rest)) = space_before(list, list.len()).split_once('\n')
                && indent.is_some()
            {
                prefix.insert_str(0, comment);
                list.set_trailing(format!("\n{rest}"));
            }
            list.push_formatted(Toml::from(name).decorated(prefix, ""));
        }
    }
    if indent.is_none() {
        list.fmt();
    }
}

/// What stands before an item of a list, or before its end.
fn space_before(list: &Array, index: usize) -> String {
    let raw = list.get(index).map_or(Some(list.trailing()), |item| item.decor().prefix());
    raw.and_then(|raw| raw.as_str()).unwrap_or("").to_owned()
}

/// The tables of a list, whether they are inline or have headers.
fn tables_of(list: &mut Item) -> Vec<&mut dyn TableLike> {
    match list {
        Item::ArrayOfTables(tables) => tables.iter_mut().map(|table| table as _).collect(),
        Item::Value(Toml::Array(items)) => {
            items.iter_mut().filter_map(Toml::as_inline_table_mut).map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

/// Keeps what the author has added to each type of GPU, such as its memory.
fn merge_gpus(old: &mut Item, new: Toml) {
    let kind = |gpu: &dyn TableLike| gpu.get("type").and_then(Item::as_str).map(str::to_lowercase);
    let mut known = tables_of(old);
    let mut wanted: Vec<_> =
        new.as_array().into_iter().flatten().filter_map(Toml::as_inline_table).cloned().collect();
    let mut stays = vec![false; known.len()];
    // Those of the same type are paired first, then any whose type is absent or was renamed.
    for by_type in [true, false] {
        for (gpu, stays) in known.iter_mut().zip(&mut stays).filter(|(_, stays)| !**stays) {
            let own = kind(&**gpu);
            let Some(at) = wanted.iter().position(|other| !by_type || kind(other) == own) else {
                continue;
            };
            for (key, value) in wanted.remove(at).iter() {
                replace(gpu.entry(key).or_insert(toml_edit::value(0)), value.clone());
            }
            *stays = true;
        }
    }
    let mut stays = stays.into_iter();
    match old {
        Item::ArrayOfTables(tables) => {
            tables.retain(|_| stays.next() == Some(true));
            wanted.into_iter().for_each(|gpu| tables.push(gpu.into_table()));
        }
        Item::Value(Toml::Array(items)) => {
            items.retain(|_| stays.next() == Some(true));
            wanted.into_iter().for_each(|gpu| items.push(gpu));
        }
        _ => replace(old, new),
    }
}

/// Removes a key or an entry. Returns it as a comment, unless it is a bare figure.
fn remove(table: &mut dyn TableLike, path: &[String]) -> Option<String> {
    let (name, parents) = path.split_last()?;
    let key = table.key(name)?.clone();
    let item = table.remove(name)?;
    let is_entry = item.is_table_like() && path.len() == 2 && parents[0] != "scheduler";
    let mut copy = DocumentMut::new();
    table_at(&mut copy, parents)?.entry_format(&key).or_insert(item);
    let text = copy.to_string();
    let is_authors = ["memory", "gpus"].contains(&name.as_str())
        || AUTHORS_KEYS.iter().any(|key| text.contains(key));
    (is_entry || is_authors || text.contains('#')).then(|| {
        let lines =
            text.trim().lines().map(|line| format!("# {line}").trim_end().to_owned() + "\n");
        format!("\n{REMOVED}\n{}", lines.collect::<String>())
    })
}

/// The TOML of each entry that an earlier import has turned into a comment.
pub fn removed_entries(text: &str) -> impl Iterator<Item = String> {
    text.split(REMOVED).skip(1).map(|rest| {
        let lines = rest.lines().skip(1).map_while(|line| line.strip_prefix('#'));
        lines.flat_map(|line| [line, "\n"]).collect()
    })
}

/// The comments of `old` that `new` lacks.
fn lost_comments<'a>(old: &'a str, new: &str) -> Vec<&'a str> {
    /// A line has few `#` before its comment: one from an import, and any in its strings.
    const MAX_MARKS: usize = 16;
    let comments = |line| {
        str::match_indices(line, '#').take(MAX_MARKS).map(move |(at, _)| str::trim_end(&line[at..]))
    };
    let present: FxHashSet<&str> = new.lines().flat_map(comments).collect();
    let first = |line: &'a str| Some(line[line.find('#')?..].trim_end());
    old.lines().filter_map(first).filter(|comment| !present.contains(comment)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, path: &str, value: Option<SpecValue>) -> String {
        apply(text, [&Edit::new(&path.split('.').collect::<Vec<_>>(), value)]).unwrap()
    }

    #[test]
    fn a_value_changes_in_place_however_its_table_is_written() {
        for text in [
            "[qos.a]\n# Why\nmax_nodes   = 4 # agreed\n",
            "qos.a.max_nodes = 4\n",
            "qos = { a = { max_nodes = 4 } }\n",
        ] {
            assert_eq!(
                edited(text, "qos.a.max_nodes", Some(SpecValue::Count(8))),
                text.replace('4', "8")
            );
            let added: toml::Table =
                edited(text, "qos.b.max_nodes", Some(SpecValue::Count(8))).parse().unwrap();
            assert_eq!(added["qos"]["b"]["max_nodes"].as_integer(), Some(8));
        }
    }

    #[test]
    fn gpus_keep_what_the_author_added() {
        let gpus = Some(SpecValue::Gpus([("a100".into(), 8)].into()));
        for text in [
            "gpus = [{ type = \"a100\", count = 4, memory = \"96G\" }]\n",
            "[[gpus]]\ntype = \"a100\"\ncount = 4\nmemory = \"96G\"\n",
        ] {
            assert_eq!(edited(text, "gpus", gpus.clone()), text.replace('4', "8"));
        }
    }

    #[test]
    fn no_comment_is_lost() {
        let text = "features = [\n  \"a\", # the old ones\n  \"b\",\n]\n";
        let with = |names: [&str; 2]| {
            edited(text, "features", Some(SpecValue::Names(names.map(Into::into).into())))
        };
        assert_eq!(with(["a", "c"]), text.replace("\"b\"", "\"c\""));
        assert!(with(["b", "c"]).ends_with("# the old ones\n"));
    }

    #[test]
    fn a_removed_entry_becomes_a_comment() {
        let new = edited("[qos.a]\ndescription = \"Mine\"\n\n[qos.b]\n", "qos.a", None);
        assert!(new.contains("# [qos.a]\n# description = \"Mine\"\n"), "{new}");
        assert!(new.parse::<toml::Table>().unwrap()["qos"].get("a").is_none());
    }
}
