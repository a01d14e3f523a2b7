//! The indices of `--array`.

use super::numbers;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    pub highest: u64,
    /// The number of tasks. Where stepped ranges overlap, it is a lower bound.
    pub tasks: u64,
    /// The widest step, which must also stay below the cluster's array size.
    pub step: u64,
}

impl Array {
    pub fn parse(text: &str) -> Option<Self> {
        let items = text.split(',').filter(|item| !item.is_empty());
        let mut ranges = items.map(range).collect::<Option<Vec<_>>>()?;
        ranges.sort_unstable();
        let mut array = Self { highest: 0, tasks: 0, step: 1 };
        let mut uncounted = 0;
        for (first, last, step) in ranges {
            let skipped = u64::saturating_sub(uncounted, first).div_ceil(step);
            let tasks = ((last - first) / step + 1).saturating_sub(skipped);
            array.tasks = array.tasks.saturating_add(tasks);
            array.highest = array.highest.max(last);
            array.step = array.step.max(step);
            uncounted = array.highest + 1;
        }
        Some(array)
    }
}

/// `first[-last[:step]][%throttle]`, where a missing number is zero and brackets are ignored.
fn range(item: &str) -> Option<(u64, u64, u64)> {
    let item = item.split('%').next()?;
    let number = |text: &str| match text.strip_suffix(']').unwrap_or(text) {
        "" => Some(0),
        digits => numbers::whole(digits),
    };
    let item = item.strip_prefix('[').unwrap_or(item);
    let Some((first, rest)) = item.split_once('-') else {
        return number(item).map(|index| (index, index, 1));
    };
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let range = (number(first)?, number(last)?, number(step)?);
    (!first.is_empty() && range.0 <= range.1 && range.2 > 0).then_some(range)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn indices_are_counted_without_listing_them() {
        for (text, expected) in [
            ("7", Some((7, 1))),
            ("1-500%20", Some((500, 500))),
            ("0-1000:100", Some((1000, 11))),
            ("1,3,7-9", Some((9, 5))),
            ("[1-5]", Some((5, 5))),
            ("1-4000000000", Some((4_000_000_000, 4_000_000_000))),
            ("5-1", None),
            ("1-", None),
            ("1:10", None),
            ("1-9:0", None),
            ("1..9", None),
        ] {
            assert_eq!(Array::parse(text).map(|a| (a.highest, a.tasks)), expected, "{text}");
        }
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn an_index_in_two_ranges_counts_once(ranges in prop::collection::vec((0u64..50, 0u64..20), 1..6)) {
            let text: Vec<String> = ranges.iter().map(|(at, more)| format!("{at}-{}", at + more)).collect();
            let indices: BTreeSet<u64> = ranges.iter().flat_map(|&(at, more)| at..=at + more).collect();
            prop_assert_eq!(Array::parse(&text.join(",")).unwrap().tasks, indices.len() as u64);
        }
    }
}
