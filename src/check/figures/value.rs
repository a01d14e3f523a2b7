//! The value of a figure, and how an author typed it.

use std::fmt;

use base::units::{Duration, Flops, Frequency, Limit, Memory, Power, Storage, grouped};

/// Any amount that a page or a spec gives. Unlike a [`spec::Figure`], it need not be a job's limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Count(u64),
    Time(Duration),
    Memory(Memory),
    Storage(Storage),
    Frequency(Frequency),
    Power(Power),
    Flops(Flops),
    Unlimited,
}

/// The kind of value that answers a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Count,
    Time,
    Memory,
    Storage,
    Frequency,
    Power,
    Flops,
}

/// Clock rates are printed to a tenth of a gigahertz, so 2.25 GHz may appear as 2.2 or as 2.3.
const CLOCK_ROUNDING_HERTZ: u64 = 50_000_000;

/// A rounded figure is at most so many times too large or too small.
const MOST_ROUNDING: f64 = 1.25;

impl From<spec::Figure> for Value {
    fn from(figure: spec::Figure) -> Self {
        match figure {
            spec::Figure::Count(_) | spec::Figure::Amount(_) => Self::Count(figure.size()),
            spec::Figure::Time(time) => Self::Time(time),
            spec::Figure::Memory(memory) => Self::Memory(memory),
        }
    }
}

impl Value {
    /// What a page must say of a limit. One that is approximate or in words demands nothing.
    pub fn of_limit<T>(limit: Limit<T>, value: impl Fn(T) -> Self) -> Option<Self> {
        match limit {
            Limit::Exactly(exact) => Some(value(exact)),
            Limit::Unlimited => Some(Self::Unlimited),
            _ => None,
        }
    }

    /// So many times a count, a size or a rate of operations. `None` for anything else, and on overflow.
    pub fn times(self, factor: u64) -> Option<Self> {
        let product = self.size().checked_mul(factor)?;
        match self {
            Self::Time(_) | Self::Unlimited => None,
            _ if factor == 1 => Some(self),
            Self::Frequency(_) | Self::Power(_) => None,
            _ => Some(self.with_size(product)),
        }
    }

    /// A total or a share of this value: one of the same kind, with another size.
    pub fn with_size(self, size: u64) -> Self {
        match self {
            Self::Count(_) => Self::Count(size),
            Self::Memory(_) => Self::Memory(Memory::from_bytes(size).rounded()),
            Self::Storage(_) => Self::Storage(Storage::from_bytes(size)),
            Self::Flops(_) => Self::Flops(Flops::from_per_second(size)),
            Self::Time(_) => Self::Time(Duration::from_seconds(size)),
            Self::Frequency(_) | Self::Power(_) | Self::Unlimited => self,
        }
    }

    /// The value in its smallest unit, such as seconds, bytes or pieces.
    pub fn size(self) -> u64 {
        match self {
            Self::Count(count) => count,
            Self::Time(time) => time.seconds(),
            Self::Memory(memory) => memory.bytes(),
            Self::Storage(storage) => storage.bytes(),
            Self::Frequency(clock) => clock.hertz(),
            Self::Power(power) => power.watts(),
            Self::Flops(flops) => flops.per_second(),
            Self::Unlimited => u64::MAX,
        }
    }

    /// `None` if it is unlimited.
    pub fn dimension(self) -> Option<Dimension> {
        Some(match self {
            Self::Count(_) => Dimension::Count,
            Self::Time(_) => Dimension::Time,
            Self::Memory(_) => Dimension::Memory,
            Self::Storage(_) => Dimension::Storage,
            Self::Frequency(_) => Dimension::Frequency,
            Self::Power(_) => Dimension::Power,
            Self::Flops(_) => Dimension::Flops,
            Self::Unlimited => return None,
        })
    }

    /// How many times as large as the other the larger of two values is.
    pub fn ratio_to(self, other: Self) -> f64 {
        let (one, other) = (self.size().max(1) as f64, other.size().max(1) as f64);
        one.max(other) / one.min(other)
    }

    /// Whether this, as typed, is `actual`. Sizes and rates may be rounded or truncated.
    pub fn agrees_with(self, actual: Self) -> bool {
        match (self, actual) {
            // 1.5 PB rounds to one or two, but nobody prints it so.
            _ if self.ratio_to(actual) > MOST_ROUNDING => false,
            (Self::Memory(typed), Self::Memory(actual)) => typed.agrees_with_total(actual),
            (Self::Storage(typed), Self::Storage(actual)) => typed.agrees_with(actual),
            (Self::Flops(typed), Self::Flops(actual)) => typed.agrees_with(actual),
            (Self::Frequency(_), Self::Frequency(_)) => {
                self.size().abs_diff(actual.size()) <= CLOCK_ROUNDING_HERTZ
            }
            _ => self == actual,
        }
    }

    /// The same printed size as memory, which is always binary, or as disk space.
    fn as_size_of(self, dimension: Dimension) -> Option<Self> {
        match (self, dimension) {
            (Self::Storage(size), Dimension::Memory) => {
                size.to_string().parse().ok().map(Self::Memory)
            }
            (Self::Memory(size), Dimension::Storage) => {
                size.to_string().parse().ok().map(Self::Storage)
            }
            _ => Some(self),
        }
    }

    /// `20 TiB` for `20 TB`, and the reverse.
    pub fn with_other_prefix(self) -> Option<Self> {
        let Self::Storage(size) = self else { return None };
        let printed = size.to_string();
        let other = if printed.ends_with("iB") {
            printed.replace("iB", "B")
        } else {
            printed.replace('B', "iB")
        };
        other.parse().ok().map(Self::Storage)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => f.write_str(&grouped(*count)),
            Self::Time(time) => time.fmt(f),
            Self::Memory(memory) => memory.fmt(f),
            Self::Storage(storage) => storage.fmt(f),
            Self::Frequency(clock) => clock.fmt(f),
            Self::Power(power) => power.fmt(f),
            Self::Flops(flops) => flops.fmt(f),
            Self::Unlimited => f.write_str("unlimited"),
        }
    }
}

/// How close to the truth a figure says that it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    #[default]
    Exact,
    /// "About 400".
    About,
    /// "Over 400", "almost 400".
    Rough,
    /// "Over 400" as a total, which is untrue of fewer.
    Over,
}

/// A value or a range, as a page gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypedValue {
    pub value: Value,
    /// The lower end of a range, whose upper end is `value`.
    pub from: Option<Value>,
    pub precision: Precision,
    /// Whether disk space may be binary although it reads as decimal, or the reverse. `50G` leaves
    /// that open, and sentences seldom mind the difference.
    pub is_prefix_open: bool,
}

impl TypedValue {
    pub fn exactly(value: Value) -> Self {
        Self { value, from: None, precision: Precision::Exact, is_prefix_open: false }
    }

    /// With its sizes read as the kind that a question asks for.
    pub fn as_answer_in(self, dimension: Dimension) -> Option<Self> {
        let from = self.from.and_then(|from| from.as_size_of(dimension));
        Some(Self { value: self.value.as_size_of(dimension)?, from, ..self })
    }

    /// Whether the value, or the upper end of the range, is `actual`.
    pub fn agrees_with(&self, actual: Value) -> bool {
        let most_off = match self.precision {
            Precision::Exact => None,
            Precision::About => Some(1.12),
            Precision::Rough | Precision::Over => Some(1.3),
        };
        let other = self.value.with_other_prefix().filter(|_| self.is_prefix_open);
        [Some(self.value), other].into_iter().flatten().any(|typed| {
            let is_near = most_off.is_some_and(|most| typed.ratio_to(actual) <= most);
            let is_on_wrong_side =
                self.precision == Precision::Over && typed.size() > actual.size();
            typed.agrees_with(actual) || is_near && !is_on_wrong_side
        })
    }
}
