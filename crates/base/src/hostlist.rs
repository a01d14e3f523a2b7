//! Slurm's host lists, such as `n[001-120],gpu[1-2,7]`, as sets of names.
//!
//! A list is kept as ranges, so counting and set operations never spell the names out. Two lists
//! that name the same hosts are equal however they were written.

mod parse;

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::str::FromStr;

pub use parse::{Error, ErrorKind};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The most digits that are read as a number. Any before them count as letters.
const MAX_DIGITS: usize = 18;

/// Names that differ only in their last number, which has the same count of digits in all.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Family {
    prefix: String,
    suffix: String,
    /// Zero for a name without a number.
    digits: usize,
}

/// An unbroken run of numbers: the first and the last, both included.
type NumberRange = (u64, u64);

impl Family {
    fn of(name: &str) -> (Self, u64) {
        let end = name.rfind(|c: char| c.is_ascii_digit()).map_or(name.len(), |at| at + 1);
        let run = name[..end].bytes().rev().take(MAX_DIGITS).take_while(u8::is_ascii_digit);
        let digits = run.count();
        let family =
            Self { prefix: name[..end - digits].into(), suffix: name[end..].into(), digits };
        (family, name[end - digits..end].parse().unwrap_or(0))
    }

    fn name(&self, number: u64) -> String {
        match self.digits {
            0 => self.prefix.clone(),
            digits => format!("{}{number:0digits$}{}", self.prefix, self.suffix),
        }
    }
}

/// A set of host names. It prints as a short host list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, JsonSchema)]
#[schemars(with = "String")]
#[schemars(description = "Host names as Slurm writes them, such as `n[001-120],gpu[1-2,7]`.")]
pub struct HostList {
    /// The runs of a family are sorted, do not touch, and are never empty.
    families: BTreeMap<Family, Vec<NumberRange>>,
}

impl HostList {
    /// Reads a list as Slurm does. Commas and white space separate its items.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse::parse(text)
    }

    /// The set of these names, taken literally.
    pub fn from_names<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> Self {
        Self::from_runs(names.into_iter().map(|name| {
            let (family, number) = Family::of(name.as_ref());
            (family, [(number, number)])
        }))
    }

    /// The hosts that are in any of the lists.
    pub fn union_of<'a>(lists: impl IntoIterator<Item = &'a Self>) -> Self {
        let families = lists.into_iter().flat_map(|list| &list.families);
        Self::from_runs(families.map(|(family, runs)| (family.clone(), runs.iter().copied())))
    }

    /// The runs may come in any order, and may overlap.
    fn from_runs(
        runs: impl IntoIterator<Item = (Family, impl IntoIterator<Item = NumberRange>)>,
    ) -> Self {
        let mut families: BTreeMap<Family, Vec<NumberRange>> = BTreeMap::new();
        for (family, runs) in runs {
            families.entry(family).or_default().extend(runs);
        }
        for runs in families.values_mut() {
            runs.sort_unstable();
            runs.dedup_by(|next, kept| {
                let touches = next.0 <= kept.1 + 1;
                if touches {
                    kept.1 = kept.1.max(next.1);
                }
                touches
            });
        }
        Self { families }
    }

    /// The number of different hosts.
    pub fn len(&self) -> u64 {
        self.families.values().flatten().map(|(first, last)| last - first + 1).sum()
    }

    /// The number of unbroken ranges, which is what the list costs to keep.
    pub fn ranges(&self) -> usize {
        self.families.values().map(Vec::len).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.families.is_empty()
    }

    pub fn contains(&self, name: &str) -> bool {
        let (family, number) = Family::of(name);
        overlapping(self.runs(&family), (number, number)).next().is_some()
    }

    /// Every name once, in order.
    pub fn iter(&self) -> impl Iterator<Item = String> + '_ {
        self.families.iter().flat_map(|(family, runs)| {
            runs.iter().flat_map(|&(first, last)| first..=last).map(|number| family.name(number))
        })
    }

    pub fn has_name_without_number(&self) -> bool {
        self.families.keys().any(|family| family.digits == 0)
    }

    /// The list in parts, each with the text that comes before the last number of its names.
    pub fn by_prefix(&self) -> impl Iterator<Item = (&str, Self)> {
        self.families.iter().map(|(family, runs)| {
            (family.prefix.as_str(), Self { families: [(family.clone(), runs.clone())].into() })
        })
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::union_of([self, other])
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let (few, many) =
            if self.families.len() <= other.families.len() { (self, other) } else { (other, self) };
        few.combine(many, |run, theirs, out| out.extend(overlapping(theirs, run)))
    }

    /// Whether the two lists have a host in common.
    pub fn meets(&self, other: &Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The hosts of this list that `other` lacks.
    pub fn difference(&self, other: &Self) -> Self {
        self.combine(other, |run, theirs, out| {
            let mut next = run.0;
            for (first, last) in overlapping(theirs, run) {
                if first > next {
                    out.push((next, first - 1));
                }
                next = last + 1;
            }
            if next <= run.1 {
                out.push((next, run.1));
            }
        })
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.difference(other).is_empty()
    }

    fn runs(&self, family: &Family) -> &[NumberRange] {
        self.families.get(family).map_or(&[], Vec::as_slice)
    }

    /// Keeps what `keep` leaves of each run, given the other list's runs of the same family.
    fn combine(
        &self,
        other: &Self,
        keep: impl Fn(NumberRange, &[NumberRange], &mut Vec<NumberRange>),
    ) -> Self {
        let families = self.families.iter().filter_map(|(family, runs)| {
            let (theirs, mut kept) = (other.runs(family), Vec::new());
            runs.iter().for_each(|&run| keep(run, theirs, &mut kept));
            (!kept.is_empty()).then(|| (family.clone(), kept))
        });
        Self { families: families.collect() }
    }

    /// The items of the short form. Prefixes that share an ending are folded in turn, which gives
    /// `r[1-2]n[1-3]`.
    fn patterns(&self) -> Vec<String> {
        let mut numbered: BTreeMap<(&str, &str), Vec<(usize, NumberRange)>> = BTreeMap::new();
        let mut patterns = Vec::new();
        for (family, runs) in &self.families {
            if family.digits == 0 {
                patterns.push(family.prefix.clone());
            } else {
                let all = numbered.entry((&family.prefix, &family.suffix)).or_default();
                all.extend(runs.iter().map(|&run| (family.digits, run)));
            }
        }
        let mut by_ending: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for ((prefix, suffix), runs) in numbered {
            by_ending.entry(numbers(runs) + suffix).or_default().push(prefix);
        }
        for (ending, prefixes) in by_ending {
            let starts = match prefixes[..] {
                [only] => vec![only.to_owned()],
                _ => Self::from_names(prefixes).patterns(),
            };
            patterns.extend(starts.into_iter().map(|start| start + &ending));
        }
        patterns.sort_by_cached_key(|pattern| pattern.replace('[', ""));
        patterns
    }
}

/// The parts of `runs` that lie within `within`.
fn overlapping(
    runs: &[NumberRange],
    within: NumberRange,
) -> impl Iterator<Item = NumberRange> + '_ {
    runs[runs.partition_point(|run| run.1 < within.0)..]
        .iter()
        .take_while(move |run| run.0 <= within.1)
        .map(move |run| (run.0.max(within.0), run.1.min(within.1)))
}

/// Runs, each with its count of digits, as `7` or `[8-11,020]`.
fn numbers(mut runs: Vec<(usize, NumberRange)>) -> String {
    // A range may gain digits as it goes, as `8-11` does.
    runs.dedup_by(|(digits, next), (kept_digits, kept)| {
        let continues = next.0 == kept.1 + 1
            && *digits > *kept_digits
            && next.0 == 10u64.pow(*digits as u32 - 1);
        if continues {
            kept.1 = next.1;
        }
        continues
    });
    let mut text = String::new();
    for &(digits, (first, last)) in &runs {
        let comma = if text.is_empty() { "" } else { "," };
        let _ = write!(text, "{comma}{first:0digits$}");
        if last > first {
            let _ = write!(text, "-{last:0digits$}");
        }
    }
    if text.contains([',', '-']) { format!("[{text}]") } else { text }
}

/// Whether a name goes on after its last `]`, as in `n[1-2]-ib`, which old Slurm versions refuse.
pub fn has_text_after_brackets(text: &str) -> bool {
    parse::items(text).any(|item| item.contains('[') && !item.ends_with(']'))
}

impl fmt::Display for HostList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.patterns().join(","))
    }
}

impl FromStr for HostList {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text)
    }
}

impl Serialize for HostList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for HostList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    fn list(text: &str) -> HostList {
        HostList::parse(text).unwrap()
    }

    fn names(list: &HostList) -> BTreeSet<String> {
        list.iter().collect()
    }

    #[test]
    fn lists_print_in_their_short_form() {
        for (written, short) in [
            ("n3,n1,n2,n2", "n[1-3]"),
            ("n[8-9],n[10-120]", "n[8-120]"),
            ("n[098-101],n7", "n[7,098-101]"),
            ("n1[0-2]", "n[10-12]"),
            ("r1n[1-3],r2n[1-3]", "r[1-2]n[1-3]"),
            ("login gpu[05]", "gpu05,login"),
            ("a1-ib,a2-ib", "a[1-2]-ib"),
            ("", ""),
        ] {
            assert_eq!(list(written).to_string(), short, "{written}");
        }
    }

    #[test]
    fn padding_makes_a_different_host() {
        assert_eq!(list("n[1,01,001]").len(), 3);
        assert!(list("n[01-20]").contains("n10") && !list("n[01-20]").contains("n1"));
    }

    const PATTERNS: &str =
        r"([ab]0?1?(\[(0?[0-9]|0?[0-9]-1[0-2])(,[0-9]{1,2})?\][x1]?){0,2},){0,4}";

    proptest! {
        #![proptest_config(crate::seeded::config())]

        #[test]
        fn set_operations_agree_with_sets_of_names(a in PATTERNS, b in PATTERNS) {
            let (a, b) = (list(&a), list(&b));
            let (ours, theirs) = (names(&a), names(&b));
            prop_assert_eq!(a.len(), ours.len() as u64);
            prop_assert_eq!(a.union(&b), HostList::from_names(&ours | &theirs));
            prop_assert_eq!(a.intersection(&b), HostList::from_names(&ours & &theirs));
            prop_assert_eq!(a.difference(&b), HostList::from_names(&ours - &theirs));
            prop_assert_eq!(a.meets(&b), !ours.is_disjoint(&theirs));
            prop_assert_eq!(a.is_subset(&b), ours.is_subset(&theirs));
            prop_assert!(theirs.iter().all(|name| a.contains(name) == ours.contains(name)));
        }

        #[test]
        fn what_is_printed_reads_back_the_same(text in PATTERNS) {
            prop_assert_eq!(list(&list(&text).to_string()), list(&text));
        }

        #[test]
        fn any_text_gives_a_list_or_a_place(text in r"[n0-9\[\], ü-]{0,30}") {
            if let Err(error) = HostList::parse(&text) {
                prop_assert!(text.get(error.range).is_some());
            }
        }
    }
}
