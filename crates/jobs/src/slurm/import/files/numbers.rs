//! The three ways in which Slurm writes a number. In each, a suffix means something else.

use crate::slurm::options::numbers::{binary_power, scaled};

/// A number in `slurm.conf`, which C's `strtoul` reads: `010` is 8. A `K` multiplies it by 1,024,
/// also where it counts mebibytes.
pub fn setting(text: &str) -> Option<u64> {
    let (digits, unit) = text.strip_suffix(['k', 'K']).map_or((text, 1), |digits| (digits, 1024));
    let digits = digits.strip_prefix('+').unwrap_or(digits);
    let number = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(digits) => whole(digits, 16),
        None => whole(digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    // No setting comes near this, and so many mebibytes can still be counted in bytes.
    number?.checked_mul(unit).filter(|&number| number < 1 << 40)
}

/// The count of a generic resource: `G` and `GiB` are binary, but `GB` is decimal.
pub fn gres(text: &str) -> Option<u64> {
    if text.starts_with('+') { None } else { scaled(text).filter(fits_toml) }
}

/// An amount that sacctmgr prints, such as `1.50T`. A number without a prefix counts `bare_unit`s.
pub fn printed(text: &str, bare_unit: u64) -> Option<u64> {
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = match &text[digits.len()..] {
        "" if digits.contains('.') => return None,
        "" => bare_unit,
        unit => 1024u64.pow(binary_power(unit)?),
    };
    let (units, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
    let part = u128::from(whole(fraction, 10)?) * u128::from(unit)
        / 10u128.checked_pow(fraction.len() as u32)?;
    whole(units, 10)?.checked_mul(unit)?.checked_add(part as u64).filter(fits_toml)
}

fn whole(digits: &str, radix: u32) -> Option<u64> {
    if digits.starts_with('+') { None } else { u64::from_str_radix(digits, radix).ok() }
}

/// TOML's integers are signed.
fn fits_toml(number: &u64) -> bool {
    i64::try_from(*number).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_number_has_its_own_suffixes() {
        assert_eq!(["250K", "010", "0x10", "0"].map(setting), [256_000, 8, 16, 0].map(Some));
        assert_eq!(["64G", "1.5", "08", "64,000", "K"].map(setting), [None; 5]);
        assert_eq!(["2GiB", "2g", "2GB"].map(gres), [2 << 30, 2 << 30, 2_000_000_000].map(Some));
        assert_eq!(["1.5T", "4X", "99999P"].map(gres), [None; 3]);
        assert_eq!(printed("1.50T", 1), Some(1536 << 30));
        assert_eq!(printed("250", 1 << 20), Some(250 << 20));
        for text in ["", "G", "4X", "1.G", "1.024", "99999P", "12+"] {
            assert_eq!(printed(text, 1), None, "{text}");
        }
    }
}
