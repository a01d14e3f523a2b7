//! One node, partition, QoS or configuration, as the keys and values that Slurm gave it.

use std::sync::Arc;

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED, bad_encoding};
use base::hostlist::{ErrorKind, HostList};
use base::source::{Source, Span};
use base::text::among;

use super::numbers;
use crate::amounts::UNLIMITED;
use crate::slurm::import::rules::{Fallible, bad_output};

/// Where a slice of a source's text was written.
pub fn place_of(source: &Arc<Source>, slice: &str) -> Span {
    let start = slice.as_ptr().addr().saturating_sub(source.text.as_ptr().addr());
    if slice.is_empty() && start > 0 {
        // An empty value stands right after its `=`, and not after a comment that was cut out there.
        let before = source.span(start - 1..start).as_written();
        return before.source().span(before.range().end..before.range().end);
    }
    source.span(start..start.saturating_add(slice.len())).as_written()
}

/// A key and its value, in the file that they came from.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub key: &'a str,
    pub value: &'a str,
    source: &'a Arc<Source>,
}

impl<'a> Field<'a> {
    /// `value` must be a slice of the text of `source`.
    pub fn new(source: &'a Arc<Source>, key: &'a str, value: &'a str) -> Self {
        Self { key, value, source }
    }

    pub fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    pub fn span(&self) -> Span {
        place_of(self.source, self.value)
    }

    /// The same key, with a part of the value.
    pub fn part(&self, value: &'a str) -> Self {
        Self { value, ..*self }
    }

    /// Whether the value is one of Slurm's spellings of "nothing".
    pub fn is_unset(&self) -> bool {
        self.is_any(&["", "(null)", "N/A", "NONE"])
    }

    /// The two numbers are how Slurm stores "no limit", and it prints them for some keys.
    pub fn is_unlimited(&self) -> bool {
        self.is_any(&["UNLIMITED", "INFINITE", "-1", "9223372036854775807", "4294967295"])
    }

    /// Whether the value is neither nothing nor "no limit".
    pub fn is_limit(&self) -> bool {
        !self.is_unset() && !self.is_unlimited()
    }

    pub fn flag(&self) -> Fallible<bool> {
        let is_yes = self.is_any(&["YES", "UP", "TRUE", "1"]);
        if is_yes || self.is_any(&["NO", "DOWN", "FALSE", "0"]) {
            return Ok(is_yes);
        }
        Err(self.fault("`YES` or `NO`"))
    }

    /// The value as a name that a spec will store.
    pub fn name(&self) -> Fallible<&'a str> {
        let is_odd = |c: char| c.is_whitespace() || c.is_control() || "\"'“”‘’\u{fffd}".contains(c);
        if self.value.is_empty() || self.value.contains(is_odd) {
            return Err(self.fault("a name"));
        }
        Ok(self.value)
    }

    /// The items of a list of names.
    pub fn names(self) -> Fallible<Vec<String>> {
        self.items().map(|item| item.name().map(str::to_owned)).collect()
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        among(words, self.value).is_some()
    }

    /// The items of a list. Commas within brackets, as in `gpu:4(S:0,1)`, separate nothing.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let mut depth = 0usize;
        let separates = move |c: char| {
            match c {
                '(' | '[' => depth += 1,
                ')' | ']' => depth = depth.saturating_sub(1),
                _ => {}
            }
            c == ',' && depth == 0
        };
        let list = if self.is_unset() { "" } else { self.value };
        let items = list.split(separates).map(str::trim).filter(|item| !item.is_empty());
        items.map(move |item| self.part(item))
    }

    /// Whether a list has an item, in any case.
    pub fn has(self, item: &str) -> bool {
        self.items().any(|other| other.is_any(&[item]))
    }

    /// A list of `name=value` items, such as `cpu=4,mem=1G`.
    pub fn pairs(self) -> impl Iterator<Item = Self> {
        self.items().map(|item| {
            let (key, value) =
                item.value.split_once('=').unwrap_or((item.value, &item.value[item.value.len()..]));
            Self { key, value, ..item }
        })
    }

    /// A number of a setting. Sizes of memory are such numbers too, and count mebibytes.
    pub fn count(&self) -> Fallible<u64> {
        numbers::setting(self.value).ok_or_else(|| self.fault("a plain number"))
    }

    /// A time limit in whole minutes, as Slurm keeps it. `None` is no limit.
    pub fn minutes(&self) -> Fallible<Option<u64>> {
        let minutes = crate::slurm::options::numbers::minutes(self.value)
            .ok_or_else(|| self.fault("a time"))?;
        // A job that asks for no time has no limit, but a limit of no time is just that.
        if self.value.chars().all(|c| "0:-".contains(c)) {
            return Ok(Some(0));
        }
        Ok((minutes != UNLIMITED).then_some(minutes))
    }

    pub fn hosts(&self) -> Fallible<HostList> {
        if self.is_unset() {
            return Ok(HostList::default());
        }
        let is_odd = |c: char| !(c.is_ascii() || c.is_whitespace()) || "=\"'{}".contains(c);
        if self.value.contains(is_odd) {
            return Err(self.fault("a list of hosts"));
        }
        HostList::parse(self.value).map_err(|error| {
            let at = self.part(&self.value[error.range.clone()]).span();
            match error.kind {
                ErrorKind::Syntax => bad_output(at, error.to_string(), UNEDITED),
                ErrorKind::TooLarge => {
                    Diagnostic::new(&LIMIT_EXCEEDED, at, error.to_string()).into()
                }
            }
        })
    }

    /// The error for a value that is not what was `expected`.
    pub fn fault(&self, expected: &str) -> Box<Diagnostic> {
        if let Some(stray) = self.value.matches(char::REPLACEMENT_CHARACTER).next() {
            let at = self.part(stray).span();
            return Box::new(bad_encoding(at.path(), at.clone()));
        }
        let message = match self.value {
            "" => format!("`{}` has no value: the file seems truncated", self.key),
            value => format!("`{}` is `{value}`, which is not {expected}", self.key),
        };
        bad_output(self.span(), message, UNEDITED)
    }
}

const UNEDITED: &str = "save it from Slurm again, and do not edit it";

/// The fields of one thing. The first is its name.
#[derive(Clone, Debug)]
pub struct Record<'a> {
    fields: Vec<Field<'a>>,
}

impl<'a> Record<'a> {
    pub fn new(name: Field<'a>, others: impl IntoIterator<Item = Field<'a>>) -> Self {
        Self { fields: [name].into_iter().chain(others).collect() }
    }

    pub fn name(&self) -> Field<'a> {
        self.fields[0]
    }

    pub fn fields(&self) -> &[Field<'a>] {
        &self.fields
    }

    pub fn push(&mut self, field: Field<'a>) {
        self.fields.push(field);
    }

    /// The field with this key, in any case. Of several, the last counts.
    pub fn get(&self, key: &str) -> Option<Field<'a>> {
        self.any(&[key])
    }

    /// The last field with any of these keys.
    pub fn any(&self, keys: &[&str]) -> Option<Field<'a>> {
        self.fields.iter().rev().find(|field| keys.iter().any(|key| field.is(key))).copied()
    }

    /// The field with this key, unless it says that nothing is set or that there is no limit.
    pub fn set(&self, key: &str) -> Option<Field<'a>> {
        self.get(key).filter(Field::is_limit)
    }

    /// The number under a key, unless it is unset or unlimited.
    pub fn count(&self, key: &str) -> Fallible<Option<u64>> {
        self.set(key).map(|field| field.count()).transpose()
    }

    /// Whether a key is there and says yes.
    pub fn flag(&self, key: &str) -> Fallible<bool> {
        self.get(key).map_or(Ok(false), |field| field.flag())
    }

    /// The number under a key, unless it is unset, unlimited or zero.
    pub fn positive(&self, key: &str) -> Fallible<Option<u64>> {
        Ok(self.count(key)?.filter(|&count| count > 0))
    }

    /// The value of a key if the record has it, else the record's name.
    pub fn place(&self, key: &str) -> Span {
        self.get(key).unwrap_or(self.name()).span()
    }
}

/// Everything that the given files hold. `None` is a kind of thing that they do not cover.
#[derive(Debug, Default)]
pub struct Records<'a> {
    pub nodes: Option<RecordList<'a>>,
    pub partitions: Option<RecordList<'a>>,
    pub qos: Option<RecordList<'a>>,
    pub config: Option<Record<'a>>,
}

/// The nodes, partitions or QoS that commands printed.
#[derive(Debug, Default)]
pub struct RecordList<'a> {
    pub records: Vec<Record<'a>>,
    /// Whether some command asked for all of them, and not for a few by name.
    pub complete: bool,
}
