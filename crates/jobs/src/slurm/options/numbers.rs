//! Counts, sizes and times as Slurm's commands read them, which is stricter than a spec is.

use crate::amounts::UNLIMITED;

/// The number at the start of `text` and what follows it, as C's `strtol` finds them.
pub fn leading(text: &str) -> Option<(u64, &str)> {
    let text = text.trim_ascii_start();
    let text = text.strip_prefix('+').unwrap_or(text);
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse::<i64>().ok()?.unsigned_abs(), rest))
}

pub fn whole(text: &str) -> Option<u64> {
    leading(text).filter(|(_, rest)| rest.is_empty()).map(|(number, _)| number)
}

/// The place of a unit's letter in K, M, G, T, P, counted from 1, and the rest of the unit.
fn prefix(unit: &str) -> Option<(u32, String)> {
    let mut letters = unit.chars().map(|c| c.to_ascii_lowercase());
    let power = "kmgtp".find(letters.next()?)?;
    Some((power as u32 + 1, letters.collect()))
}

/// The power of 1,024 that a unit such as `G` or `GB` stands for in a size.
pub fn binary_power(unit: &str) -> Option<u32> {
    prefix(unit).filter(|(_, rest)| rest.is_empty() || rest == "b").map(|(power, _)| power)
}

/// A size for `--mem` and the like, in MiB.
pub fn mebibytes(text: &str) -> Option<u64> {
    let (number, unit) = leading(text)?;
    if unit.is_empty() {
        return Some(number);
    }
    match binary_power(unit)? {
        1 => Some(number.div_ceil(1024)),
        power @ 2..=4 => Some(number.saturating_mul(1024u64.pow(power - 2))),
        _ => None,
    }
}

/// The count of a generic resource. Unlike memory, `GB` is decimal here and `GiB` is accepted.
pub fn scaled(text: &str) -> Option<u64> {
    let (number, unit) = leading(text)?;
    if unit.is_empty() {
        return Some(number);
    }
    let (power, rest) = prefix(unit)?;
    let base: u64 = match rest.as_str() {
        "" | "ib" => 1024,
        "b" => 1000,
        _ => return None,
    };
    Some(number.saturating_mul(base.pow(power)))
}

/// A time in minutes, rounded up. Zero means no limit.
pub fn minutes(text: &str) -> Option<u64> {
    if ["-1", "unlimited", "infinite"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
        return Some(UNLIMITED);
    }
    let field = |digits: &str| match digits.bytes().all(|b| b.is_ascii_digit()) {
        true => digits.parse::<u32>().ok().map(u64::from),
        false => None,
    };
    let fields = |text: &str| text.split(':').map(field).collect::<Option<Vec<u64>>>();
    let seconds = match text.split_once('-') {
        // A negative number of days wraps round to thousands of years.
        Some(("", days)) => return field(days).map(|_| UNLIMITED),
        Some((days, "")) => field(days)? * 86_400,
        Some((days, rest)) => {
            let rest = fields(rest).filter(|rest| rest.len() <= 3)?;
            field(days)? * 86_400
                + rest.iter().zip([3600, 60, 1]).map(|(n, unit)| n * unit).sum::<u64>()
        }
        None => match fields(text)?[..] {
            [minutes] => minutes * 60,
            [minutes, seconds] => minutes * 60 + seconds,
            [hours, minutes, seconds] => hours * 3600 + minutes * 60 + seconds,
            _ => return None,
        },
    };
    Some(if seconds == 0 { UNLIMITED } else { seconds.div_ceil(60) })
}

/// The least and the most nodes of `--nodes`. `2-0` has no upper end.
pub fn node_range(text: &str, lists_allowed: bool) -> Option<(u64, Option<u64>)> {
    let count = |text: &str| {
        let (number, unit) = leading(text)?;
        match unit.trim_end() {
            "" => Some(number),
            "k" | "K" => Some(number.saturating_mul(1 << 10)),
            "m" | "M" => Some(number.saturating_mul(1 << 20)),
            _ => None,
        }
    };
    let range = |text: &str| match text.split_once('-') {
        Some(("", most)) => Some((1, count(most)?)),
        Some((least, most)) => Some((count(least)?, count(most)?)),
        None => count(text).map(|n| (n, n)),
    };
    let (least, most) = if lists_allowed && text.contains([',', ':']) {
        let item = |item: &str| match item.split_once(':') {
            Some((span, step)) => whole(step).and_then(|_| range(span)),
            None => range(item),
        };
        let items = text.split(',').map(item).collect::<Option<Vec<_>>>()?;
        (items.iter().map(|item| item.0).min()?, items.iter().map(|item| item.1).max()?)
    } else {
        range(text)?
    };
    match most {
        0 => Some((least, None)),
        _ => (least <= most).then_some((least, Some(most))),
    }
}

/// The sockets, cores and threads of `--extra-node-info`, where `*` or nothing means any.
pub fn topology(text: &str) -> Option<[Option<u64>; 3]> {
    let mut counts = [None; 3];
    for (count, field) in counts.iter_mut().zip(text.split(':')) {
        if !field.is_empty() && !field.starts_with('*') {
            *count = Some(node_range(field, false)?.0);
        }
    }
    Some(counts)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;

    fn recorded(lines: &str) -> impl Iterator<Item = Vec<Value>> {
        lines.lines().map(|line| {
            let case: serde_json::Map<String, Value> = serde_json::from_str(line).unwrap();
            case.into_values().collect()
        })
    }

    #[test]
    fn times_are_read_as_slurm_read_them() {
        for case in recorded(include_str!("../../../../../tests/fixtures/slurm/times.jsonl")) {
            let wrapped = |minutes: &u64| *minutes < 1 << 31;
            let expected =
                (case[1] == true).then(|| case[3].as_u64().filter(wrapped).unwrap_or(UNLIMITED));
            assert_eq!(minutes(case[0].as_str().unwrap()), expected, "{}", case[0]);
        }
    }

    #[test]
    fn sizes_are_read_as_slurm_read_them() {
        for case in recorded(include_str!("../../../../../tests/fixtures/slurm/memory.jsonl")) {
            assert_eq!(mebibytes(case[0].as_str().unwrap()), case[3].as_u64(), "{}", case[0]);
        }
    }

    #[test]
    fn node_counts_are_single_ranges_or_lists() {
        for (text, range) in [
            ("4", Some((4, Some(4)))),
            ("2-8", Some((2, Some(8)))),
            ("2-0", Some((2, None))),
            ("1k", Some((1024, Some(1024)))),
            ("4,8,2-3", Some((2, Some(8)))),
            ("1-9:2", Some((1, Some(9)))),
            ("4-2", None),
            ("1.5", None),
            ("2-", None),
        ] {
            assert_eq!(node_range(text, true), range, "{text}");
        }
        assert_eq!(node_range("2,4", false), None);
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn every_spelling_of_a_time_agrees(d in 0u64..400, h in 0u64..24, m in 1u64..60) {
            let total = (d * 24 + h) * 60 + m;
            for text in [format!("{d}-{h}:{m}"), format!("{}:{m}:00", d * 24 + h), total.to_string()] {
                prop_assert_eq!(minutes(&text), Some(total));
            }
        }

        #[test]
        fn a_node_range_is_in_order(text in "[0-9kKé:,+ -]{0,24}") {
            let range = node_range(&text, true);
            prop_assert!(range.is_none_or(|(least, most)| most.is_none_or(|most| least <= most)));
        }
    }
}
