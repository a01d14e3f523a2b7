//! Whole numbers as printable ASCII, because static hosts compress text and not binary files.

/// Appends `number`: digits in base 30 from `!`, then a last digit in base 64 from `?`.
#[inline]
pub fn push(out: &mut Vec<u8>, number: usize) {
    let (start, mut rest) = (out.len(), number / 64);
    while rest > 0 {
        out.insert(start, b'!' + (rest % 30) as u8);
        rest /= 30;
    }
    out.push(b'?' + (number % 64) as u8);
}

/// All of `numbers`, one after the other.
pub fn text(numbers: impl IntoIterator<Item = usize>) -> String {
    let mut out = Vec::new();
    for number in numbers {
        push(&mut out, number);
    }
    out.into_iter().map(char::from).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn small_numbers_take_one_character() {
        assert_eq!(super::text([0, 63, 64, 1919, 1920]), "?~\"?>~\"!?");
    }
}
