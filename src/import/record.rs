//! One node, partition, QoS or configuration, as the keys and values that Slurm gave it.

use std::ops::Range;
use std::sync::Arc;

use super::rules::{Fallible, bad_output};
use crate::diagnostic::Diagnostic;
use crate::files::LIMIT_EXCEEDED;
use crate::hostlist::{ErrorKind, HostList};
use crate::slurm;
use crate::source::{Source, Span};

/// A key and its value, in the file that they came from.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub key: &'a str,
    pub value: &'a str,
    source: &'a Arc<Source>,
}

impl<'a> Field<'a> {
    /// `value` must be a slice of the source's text.
    pub fn new(source: &'a Arc<Source>, key: &'a str, value: &'a str) -> Self {
        Self { key, value, source }
    }

    pub fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    pub fn span(&self) -> Span {
        self.source.span(range_in(self.source, self.value))
    }

    /// The same key, with a part of the value.
    pub fn part(&self, value: &'a str) -> Self {
        Self { value, ..*self }
    }

    /// Whether the value is one of Slurm's spellings of "nothing".
    pub fn is_unset(&self) -> bool {
        self.is_any(&["", "(null)", "N/A", "NONE"])
    }

    pub fn is_unlimited(&self) -> bool {
        self.is_any(&["UNLIMITED", "INFINITE", "-1"])
    }

    pub fn is_yes(&self) -> bool {
        self.is_any(&["YES", "UP", "TRUE", "1"])
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.value.eq_ignore_ascii_case(word))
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
        list.split(separates)
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .map(move |item| self.part(item))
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

    /// A count, which may end in a binary K, M, G, T or P.
    pub fn count(&self) -> Fallible<u64> {
        scaled(self.value, 1).ok_or_else(|| self.fault("a number"))
    }

    /// Mebibytes, which is also the unit where none is given.
    pub fn mebibytes(&self) -> Fallible<u64> {
        let bytes = scaled(self.value, 1 << 20).ok_or_else(|| self.fault("an amount of memory"))?;
        Ok(bytes.div_ceil(1 << 20))
    }

    /// A time limit in whole minutes, as Slurm keeps it. `None` is no limit.
    pub fn minutes(&self) -> Fallible<Option<u64>> {
        let minutes = slurm::minutes(self.value).ok_or_else(|| self.fault("a time"))?;
        Ok((minutes != slurm::FOR_EVER).then_some(minutes))
    }

    pub fn hosts(&self) -> Fallible<HostList> {
        if self.is_unset() {
            return Ok(HostList::default());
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

    pub fn fault(&self, expected: &str) -> Box<Diagnostic> {
        bad_output(
            self.span(),
            match self.value {
                "" => format!("`{}` has no value: the file seems truncated", self.key),
                value => format!("`{}` is `{value}`, which is not {expected}", self.key),
            },
            UNEDITED,
        )
    }
}

const UNEDITED: &str = "save it from Slurm again, and do not edit it";

/// Where a slice of a source's text lies in it.
pub fn range_in(source: &Source, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr().saturating_sub(source.text.as_ptr().addr());
    start..start.saturating_add(slice.len())
}

/// A number with an optional binary prefix. sacctmgr prints halves, such as `1.50T`.
fn scaled(text: &str, bare_unit: u64) -> Option<u64> {
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = match text[digits.len()..].to_ascii_uppercase().as_str() {
        "" => bare_unit,
        "K" | "KB" => 1 << 10,
        "M" | "MB" => 1 << 20,
        "G" | "GB" => 1 << 30,
        "T" | "TB" => 1 << 40,
        "P" | "PB" => 1 << 50,
        _ => return None,
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let part = u128::from(number(fraction)?) * u128::from(unit)
        / 10u128.checked_pow(fraction.len() as u32)?;
    let total = number(whole)?.checked_mul(unit)?.checked_add(part as u64)?;
    // TOML's integers are signed.
    i64::try_from(total).is_ok().then_some(total)
}

fn number(digits: &str) -> Option<u64> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

/// The fields of one thing. The first is its name.
#[derive(Clone, Debug)]
pub struct Record<'a> {
    fields: Vec<Field<'a>>,
}

impl<'a> Record<'a> {
    pub fn new(name: Field<'a>) -> Self {
        Self { fields: vec![name] }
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
        self.get(key).filter(|field| !field.is_unset() && !field.is_unlimited())
    }

    /// The number under a key, unless it is unset, unlimited or zero.
    pub fn positive(&self, key: &str) -> Fallible<Option<u64>> {
        Ok(self.set(key).map(|field| field.count()).transpose()?.filter(|&count| count > 0))
    }

    /// The value of a key if the record has it, else the record's name.
    pub fn place(&self, key: &str) -> Span {
        self.get(key).unwrap_or(self.name()).span()
    }
}

/// Everything that the given files hold. `None` is a kind of thing that they do not cover.
#[derive(Debug, Default)]
pub struct Records<'a> {
    pub nodes: Option<Listing<'a>>,
    pub partitions: Option<Listing<'a>>,
    pub qos: Option<Listing<'a>>,
    pub config: Option<Record<'a>>,
}

#[derive(Debug, Default)]
pub struct Listing<'a> {
    pub records: Vec<Record<'a>>,
    /// The command asked for some by name, so the others may well exist.
    pub selected: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_are_binary_and_may_follow_a_fraction() {
        assert_eq!(scaled("1.50T", 1), Some(1536 << 30));
        assert_eq!(scaled("250", 1 << 20), Some(250 << 20));
        assert_eq!(scaled("4k", 1), Some(4096));
        for text in ["", "G", "4X", "1.G", "99999P", "12+"] {
            assert_eq!(scaled(text, 1), None, "{text}");
        }
    }
}
