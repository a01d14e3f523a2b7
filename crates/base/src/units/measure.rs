//! A number with a prefixed unit: memory, storage, bandwidth, clock rate, power and FLOPS.

use std::fmt;
use std::str::FromStr;

use super::Decimal;
use super::text::ordered_by;
use crate::text::{after_prefix, among};
use crate::written_as_text;

const PREFIXES: [&str; 7] = ["", "kilo", "mega", "giga", "tera", "peta", "exa"];
const BINARY_PREFIXES: [&str; 7] = ["", "kibi", "mebi", "gibi", "tebi", "pebi", "exbi"];
const LETTERS: [&str; 7] = ["", "k", "M", "G", "T", "P", "E"];

/// A prefix: 1000 or 1024, to the power of `power`.
#[derive(Clone, Copy, Debug)]
struct Prefix {
    power: usize,
    binary: bool,
}

impl Prefix {
    fn factor(self) -> u64 {
        (if self.binary { 1024u64 } else { 1000 }).pow(self.power as u32)
    }

    /// The largest prefix whose factor `fits`.
    fn largest(binary: bool, fits: impl Fn(u64) -> bool) -> Self {
        let power = (0..PREFIXES.len()).rfind(|&power| fits(Self { power, binary }.factor()));
        Self { power: power.unwrap_or(0), binary }
    }

    /// The prefix that a unit starts with, and the rest of the unit.
    fn split(unit: &str) -> (Self, &str) {
        let after = |lead| after_prefix(unit, lead);
        let prefixed = (1..PREFIXES.len()).find_map(|power| {
            let (binary, rest) = if let Some(rest) = after(PREFIXES[power]) {
                (false, rest)
            } else if let Some(rest) = after(BINARY_PREFIXES[power]) {
                (true, rest)
            } else {
                let rest = after(LETTERS[power])?;
                rest.strip_prefix(['i', 'I']).map_or((false, rest), |rest| (true, rest))
            };
            Some((Self { power, binary }, rest))
        });
        prefixed.unwrap_or((Self { power: 0, binary: false }, unit))
    }
}

/// A figure as it was printed, and its value in the base unit.
#[derive(Clone, Copy, Debug)]
struct Measure {
    value: u64,
    number: Decimal,
    prefix: Prefix,
}

impl Measure {
    /// `unit` is given the prefix and the rest of the unit, and returns the prefix to use.
    fn parse(
        text: &str,
        example: &str,
        unit: impl Fn(Prefix, &str) -> Option<Prefix>,
    ) -> Result<Self, String> {
        let text = text.trim();
        let (number, written) = Decimal::split(text)?;
        if written.is_empty() && number != Decimal::whole(0) {
            return Err(format!("`{text}` has no unit; add one, as in \"{example}\""));
        }
        let (prefix, rest) = Prefix::split(written.strip_prefix('-').unwrap_or(written));
        let prefix = unit(prefix, rest.trim_start()).ok_or_else(|| {
            format!("`{written}` is not a unit here; write it like \"{example}\"")
        })?;
        let value = number.times(prefix.factor());
        let value = value.ok_or_else(|| format!("`{text}` is too large; check its unit"))?;
        Ok(Self { value, number, prefix })
    }

    /// Exactly `value`, with the largest prefix that divides it.
    fn exact(value: u64, binary: bool) -> Self {
        let prefix = Prefix::largest(binary, |factor| value > 0 && value.is_multiple_of(factor));
        Self { value, number: Decimal::whole(value / prefix.factor()), prefix }
    }

    /// `value`, printed with the largest prefix below it and at most two decimals.
    fn rounded(value: u64, binary: bool) -> Self {
        let prefix = Prefix::largest(binary, |factor| value >= factor);
        Self { value, number: Decimal::rounded(value.into(), prefix.factor().into(), 2), prefix }
    }

    fn agrees_with(self, value: u64) -> bool {
        self.number.agrees_with(value.into(), self.prefix.factor().into())
    }

    fn write(self, f: &mut fmt::Formatter<'_>, unit: &str) -> fmt::Result {
        let letter = LETTERS[self.prefix.power];
        if self.prefix.binary && self.prefix.power > 0 {
            write!(f, "{} {}i{unit}", self.number, letter.to_uppercase())
        } else {
            write!(f, "{} {letter}{unit}", self.number)
        }
    }
}

const BYTES: &[&str] = &["", "b", "byte", "bytes", "o"];

/// Declares a measure, given its base unit, its accessor and the spellings that it accepts.
macro_rules! measure {
    ($(#[$doc:meta])* $type:ident, $value:ident, $unit:literal, $example:literal, $expected:literal, $accept:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $type(Measure);

        ordered_by!($type, $value);
        written_as_text!($type, "string", $expected);

        impl $type {
            pub fn $value(self) -> u64 {
                self.0.value
            }
        }

        impl FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                Measure::parse(text, $example, $accept).map(Self)
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.write(f, $unit)
            }
        }
    };
}

measure!(
    /// An amount of memory. It is binary whatever the spelling, as in Slurm.
    Memory, bytes, "B", "256 GiB", "memory such as \"256 GiB\" or \"256G\", always binary",
    |prefix, unit| among(BYTES, unit).and(Some(Prefix { binary: true, ..prefix }))
);

measure!(
    /// Disk space. It is decimal unless it says `TiB`.
    Storage, bytes, "B", "20 TB", "a size such as \"20 TB\" (decimal) or \"20 TiB\" (binary)",
    |prefix, unit| among(BYTES, unit).and(Some(prefix))
);

measure!(
    /// The speed of a link. Bytes a second are refused: one letter's case is a factor of eight.
    Bandwidth, bits_per_second, "b/s", "200 Gb/s", "a speed in bits, such as \"200 Gb/s\"",
    |prefix, unit| {
        let bits = among(&["bit/s", "bits/s", "bit", "bitps"], unit).is_some()
            || ["", "b", "b/s", "bps", "b/sec", "bE"].contains(&unit);
        (bits && !prefix.binary).then_some(prefix)
    }
);

measure!(
    /// A clock rate.
    Frequency, hertz, "Hz", "2.6 GHz", "a clock rate such as \"2.6 GHz\"",
    |prefix, unit| (among(&["hz", "hertz"], unit).is_some() && !prefix.binary).then_some(prefix)
);

measure!(
    /// Electrical power.
    Power, watts, "W", "95 W", "power such as \"95 W\"",
    |prefix, unit| (among(&["w", "watt", "watts"], unit).is_some() && !prefix.binary)
        .then_some(prefix)
);

measure!(
    /// Floating-point operations a second.
    Flops, per_second, "FLOPS", "1.88 PFLOPS", "a rate of operations such as \"1.88 PFLOPS\"",
    |prefix, unit| {
        // The prefix may stand apart, as in `peta-flops`. `TF` alone is common in tables.
        let unit = unit.strip_prefix('-').unwrap_or(unit);
        let spellings = ["flops", "flop/s", "flops/s", "flop/sec", "flop"];
        let is_flops = among(&spellings, unit).is_some() || (unit == "F" && prefix.power >= 3);
        (is_flops && !prefix.binary).then_some(prefix)
    }
);

impl Memory {
    /// Prints exactly, in the largest unit that divides it.
    pub fn from_bytes(bytes: u64) -> Self {
        Self(Measure::exact(bytes, true))
    }

    pub fn from_mib(mib: u64) -> Self {
        Self::from_bytes(mib.saturating_mul(1 << 20))
    }

    /// Slurm's megabytes, rounded down.
    pub fn mib(self) -> u64 {
        self.bytes() >> 20
    }

    /// The same amount, printed in the unit that suits it, to two decimals. For totals.
    pub fn rounded(self) -> Self {
        Self(Measure::rounded(self.bytes(), true))
    }

    /// As `--mem` takes it: `256G`, `191000M`.
    pub fn slurm(self) -> String {
        match self.mib() {
            0 => "0".to_owned(),
            mib if mib.is_multiple_of(1 << 20) => format!("{}T", mib >> 20),
            mib if mib.is_multiple_of(1 << 10) => format!("{}G", mib >> 10),
            mib => format!("{mib}M"),
        }
    }

    /// Whether rounding or truncating `actual` gives this printed figure.
    pub fn agrees_with(self, actual: Memory) -> bool {
        self.0.agrees_with(actual.bytes())
    }

    /// [`Self::agrees_with`] for a total, which centres also print in thousands of GiB as `TB`.
    pub fn agrees_with_total(self, actual: Memory) -> bool {
        let thousands = self.0.prefix.power.checked_sub(3).map(|n| 1000u128.pow(n as u32) << 30);
        self.agrees_with(actual)
            || thousands.is_some_and(|unit| self.0.number.agrees_with(actual.bytes().into(), unit))
    }
}

impl Storage {
    /// Prints in the decimal unit that suits it, to two decimals.
    pub fn from_bytes(bytes: u64) -> Self {
        Self(Measure::rounded(bytes, false))
    }

    /// Whether rounding or truncating `actual` gives this printed figure.
    pub fn agrees_with(self, actual: Storage) -> bool {
        self.0.agrees_with(actual.bytes())
    }
}

impl Bandwidth {
    pub fn from_bits_per_second(bits: u64) -> Self {
        Self(Measure::rounded(bits, false))
    }
}

impl Flops {
    /// Prints in the unit that suits it, to two decimals.
    pub fn from_per_second(operations: u64) -> Self {
        Self(Measure::rounded(operations, false))
    }

    /// Whether rounding or truncating `actual` gives this printed figure.
    pub fn agrees_with(self, actual: Flops) -> bool {
        self.0.agrees_with(actual.per_second())
    }

    /// What the last printed digit is worth: a tenth of a TFLOPS for `3.7 TFLOPS`.
    pub fn last_digit(self) -> u64 {
        self.0.prefix.factor() / 10u64.pow(self.0.number.decimals())
    }
}
