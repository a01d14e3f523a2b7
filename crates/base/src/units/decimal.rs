//! Numbers that remember how many decimals were printed.

use std::fmt;

/// More decimals than this are a slip, and would overflow the arithmetic.
const MAX_DECIMALS: usize = 9;

/// `digits` divided by ten to the power of `decimals`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    digits: u64,
    decimals: u32,
}

/// Stands between groups of three digits: `1,024`, `1 024`, `1'024`, `1_024`.
fn is_separator(c: char) -> bool {
    matches!(c, ',' | '_' | '\'' | '’' | ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}')
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

impl Decimal {
    pub const fn whole(number: u64) -> Self {
        Self { digits: number, decimals: 0 }
    }

    /// `numerator / denominator`, rounded to at most `decimals` places.
    pub fn rounded(numerator: u128, denominator: u128, mut decimals: u32) -> Self {
        let scaled = numerator.saturating_mul(10u128.pow(decimals));
        let mut digits = scaled.saturating_add(denominator / 2) / denominator.max(1);
        while decimals > 0 && (digits.is_multiple_of(10) || digits > u64::MAX.into()) {
            (digits, decimals) = (digits / 10, decimals - 1);
        }
        Self { digits: digits.try_into().unwrap_or(u64::MAX), decimals }
    }

    /// The number at the start of `text`, and what follows it, trimmed.
    pub fn split(text: &str) -> Result<(Self, &str), String> {
        let text = text.trim();
        let (first, mut rest) = split_digits(text);
        let mut digits = first.to_owned();
        let may_group = (1..=3).contains(&first.len()) && !first.starts_with('0');
        while let Some((group, after)) = rest.strip_prefix(is_separator).map(split_digits)
            && may_group
            && group.len() == 3
        {
            digits.push_str(group);
            rest = after;
        }
        if rest.strip_prefix(',').is_some_and(|after| !split_digits(after).0.is_empty()) {
            return Err(format!(
                "the comma in `{text}` could mark decimals or thousands; write decimals with a \
                 point, as in `{}`",
                text.replacen(',', ".", 1)
            ));
        }
        let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        digits.push_str(fraction);
        if digits.is_empty() {
            return Err(format!("`{text}` does not start with a number; write one, 0 or more"));
        }
        if rest.starts_with(['.', ',']) && !fraction.is_empty() {
            return Err(format!(
                "the separators in `{text}` are unclear; write decimals with one point and leave \
                 the others out"
            ));
        }
        // In German, `480.000 MB` is 480 GB. Only large units and clocks really take three decimals.
        let unit = rest.trim_start().to_lowercase();
        let is_small = unit.starts_with(['k', 'm', 'g', 'h', 's']) && !unit.contains("hz");
        if may_group && digits.len() == first.len() + 3 && fraction.len() == 3 && is_small {
            return Err(format!(
                "the point in `{text}` could mark decimals or thousands; write `{}`, or a number \
                 with fewer decimals",
                text.replacen('.', "", 1)
            ));
        }
        match digits.parse() {
            Ok(digits) if fraction.len() <= MAX_DECIMALS => {
                Ok((Self { digits, decimals: fraction.len() as u32 }, rest.trim_start()))
            }
            _ => Err(format!("`{text}` has too many digits; round it, or use a larger unit")),
        }
    }

    pub fn decimals(self) -> u32 {
        self.decimals
    }

    /// This number as a numerator and a denominator.
    pub fn fraction(self) -> (u128, u128) {
        (self.digits.into(), 10u128.pow(self.decimals))
    }

    /// This many of `unit`, rounded down. `None` if that overflows.
    pub fn times(self, unit: u64) -> Option<u64> {
        let (numerator, denominator) = self.fraction();
        (numerator * u128::from(unit) / denominator).try_into().ok()
    }

    /// Whether rounding or truncating `numerator / denominator` gives the printed figure.
    pub fn agrees_with(self, numerator: u128, denominator: u128) -> bool {
        let (digits, scale) = self.fraction();
        let Some(scaled) = numerator.checked_mul(scale) else { return false };
        if denominator == 0 {
            return false;
        }
        let rounded = scaled.saturating_add(denominator / 2) / denominator;
        digits == scaled / denominator || digits == rounded
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = 10u64.pow(self.decimals);
        match self.digits / scale {
            whole @ ..10_000 => write!(f, "{whole}")?,
            whole => f.write_str(&grouped(whole))?,
        }
        match self.decimals as usize {
            0 => Ok(()),
            width => write!(f, ".{:0width$}", self.digits % scale),
        }
    }
}

/// A whole number, with or without separators between thousands.
pub fn parse_count(text: &str) -> Result<u64, String> {
    match Decimal::split(text)? {
        (Decimal { digits, decimals: 0 }, "") => Ok(digits),
        _ => Err(format!("`{}` is not a whole number; write digits only", text.trim())),
    }
}

/// `15360` as `15,360`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
