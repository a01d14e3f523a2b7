//! The units in which a value can be given, and their names in the style of another.

use base::text::{after_prefix, among};

use super::numeral::in_case_of;
use crate::check::figures::value::Value;

/// The largest first: its seconds, its name, and that as it is cut short and cut to a letter.
const TIMES: [(u64, [&str; 3]); 4] = [
    (86_400, ["day", "day", "d"]),
    (3_600, ["hour", "hr", "h"]),
    (60, ["minute", "min", "min"]),
    (1, ["second", "sec", "s"]),
];

/// From a thousand upwards: the letter, the decimal prefix and the binary one.
const PREFIXES: [[&str; 3]; 6] = [
    ["k", "kilo", "kibi"],
    ["m", "mega", "mebi"],
    ["g", "giga", "gibi"],
    ["t", "tera", "tebi"],
    ["p", "peta", "pebi"],
    ["e", "exa", "exbi"],
];

fn powers(base: u64) -> impl DoubleEndedIterator<Item = u64> {
    (0..=PREFIXES.len() as u32).map(move |power| base.pow(power))
}

/// What one of the unit `word` is worth, if it is one for such a value.
pub fn named(word: &str, like: Value) -> Option<u64> {
    let one = format!("1 {word}");
    let value = match like {
        _ if word.is_empty() => None,
        Value::Count(_) if word.eq_ignore_ascii_case("k") => return Some(1_000),
        Value::Count(_) => return among(&["m", "mio", "million"], word).map(|_| 1_000_000),
        Value::Time(_) => one.parse().ok().map(Value::Time),
        Value::Memory(_) => one.parse().ok().map(Value::Memory),
        Value::Storage(_) => one.parse().ok().map(Value::Storage),
        Value::Frequency(_) => one.parse().ok().map(Value::Frequency),
        Value::Power(_) => one.parse().ok().map(Value::Power),
        Value::Flops(_) => one.parse().ok().map(Value::Flops),
        Value::Unlimited => None,
    };
    value.map(Value::size)
}

/// What each usual unit of such a value is worth, the largest first.
pub fn all(like: Value) -> Vec<u64> {
    match like {
        Value::Count(_) | Value::Unlimited => vec![1],
        Value::Time(_) => TIMES.iter().map(|(seconds, _)| *seconds).collect(),
        Value::Memory(_) => powers(1024).rev().collect(),
        Value::Storage(_) => {
            powers(1024).rev().zip(powers(1000).rev()).flat_map(<[u64; 2]>::from).collect()
        }
        Value::Frequency(_) | Value::Power(_) | Value::Flops(_) => powers(1000).rev().collect(),
    }
}

/// The binary unit that many mean by a decimal one: a gibibyte for a gigabyte.
pub fn binary_for(decimal: u64) -> Option<u64> {
    powers(1000).zip(powers(1024)).find(|(own, _)| *own == decimal).map(|(_, binary)| binary)
}

/// The name of the unit that is worth `unit`, in the style of the unit `model`. A name that has a
/// plural is in the singular.
pub fn name(unit: u64, model: &str, like: Value) -> Option<String> {
    match like {
        Value::Count(_) | Value::Unlimited => (unit == 1).then(String::new),
        Value::Time(_) => {
            let (_, names) = TIMES.iter().find(|(seconds, _)| *seconds == unit)?;
            let lower = model.to_lowercase();
            let style = match lower.strip_suffix('s').unwrap_or(&lower) {
                "hr" | "wk" | "yr" | "mo" => 1,
                "min" | "sec" if lower.ends_with('s') => 1,
                "min" | "sec" => 2,
                stem if stem.len() <= 1 => 2,
                _ => 0,
            };
            Some(in_case_of(model, names[style]))
        }
        _ => with_prefix(unit, model, like),
    }
}

fn with_prefix(unit: u64, model: &str, like: Value) -> Option<String> {
    let power = |base| powers(base).position(|it| it == unit)?.checked_sub(1);
    let [letter, decimal, binary] = PREFIXES[power(1000).or(power(1024))?];
    // Memory is binary however it is spelt, so there the author's spelling stays.
    let is_binary = |in_model: bool| match like {
        Value::Memory(_) => in_model,
        _ => power(1024).is_some(),
    };
    let in_words = PREFIXES.iter().find_map(|[_, decimal, binary]| {
        let after = |prefix, is_binary| Some((after_prefix(model, prefix)?, is_binary));
        after(decimal, false).or_else(|| after(binary, true))
    });
    if let Some((rest, in_model)) = in_words {
        let rest = rest.strip_suffix("bytes").map_or(rest, |_| &rest[..rest.len() - 1]);
        return Some(in_case_of(model, if is_binary(in_model) { binary } else { decimal }) + rest);
    }
    let rest = PREFIXES.iter().find_map(|[letter, ..]| after_prefix(model, letter))?;
    let (rest, in_model) = rest.strip_prefix('i').map_or((rest, false), |rest| (rest, true));
    let mark = if is_binary(in_model) { "i" } else { "" };
    Some(format!("{}{mark}{rest}", in_case_of(model, letter)))
}

/// Whether a unit's name, in the singular, takes an `s` after numbers other than one.
pub fn has_plural(name: &str) -> bool {
    let of_times = ["second", "minute", "hour", "hr", "day", "week", "month", "year"];
    among(&of_times, name).is_some() || (name.len() > "gbyte".len() && name.ends_with("byte"))
}
