//! Ratios as they are printed: `1.11:1`, `1:2`, `0.8`.

use std::fmt;
use std::str::FromStr;

use super::Decimal;
use crate::written_as_text;

const ONE: Decimal = Decimal::whole(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio {
    left: Decimal,
    right: Decimal,
}

written_as_text!(Ratio, ["string", "number"], "a ratio such as \"1.11:1\"");

impl Ratio {
    /// `left` to `right`, as so many to one, with at most two decimals.
    pub fn of(left: u128, right: u128) -> Self {
        Self { left: Decimal::rounded(left, right, 2), right: ONE }
    }

    /// Whether rounding or truncating `left : right` gives this printed ratio.
    pub fn agrees_with(self, left: u128, right: u128) -> bool {
        // The side that is not 1 carries the precision.
        if self.left == ONE && self.right != ONE {
            return Self { left: self.right, right: ONE }.agrees_with(right, left);
        }
        let (numerator, denominator) = self.right.fraction();
        self.left.agrees_with(left.saturating_mul(numerator), right.saturating_mul(denominator))
    }
}

impl FromStr for Ratio {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |side: &str| match Decimal::split(side)? {
            (number, "") if number.fraction().0 > 0 => Ok(number),
            _ => Err(format!("`{text}` is not a ratio; write it like \"1.11:1\"")),
        };
        let (left, right) = text.split_once(':').unwrap_or((text, "1"));
        Ok(Self { left: side(left)?, right: side(right)? })
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.left, self.right)
    }
}
