//! Whole numbers as printable ASCII, because static hosts compress text and not binary files.

/// Appends `number`: digits in base 30 from `!`, then a last digit in base 64 from `?`.
#[inline]
pub fn push(out: &mut Vec<u8>, number: usize) {
    if number < 64 {
        out.push(b'?' + number as u8);
    } else {
        push_large(out, number);
    }
}

#[inline(never)]
fn push_large(out: &mut Vec<u8>, number: usize) {
    let mut digits = [0; 16];
    let size = write(&mut digits, number);
    out.extend(digits.into_iter().take(size));
}

/// Puts `number` at the start of `out`, and gives its size.
#[inline]
pub fn write(out: &mut [u8], number: usize) -> usize {
    let last = size(number) - 1;
    out[last] = b'?' + (number % 64) as u8;
    let mut rest = number / 64;
    for digit in out[..last].iter_mut().rev() {
        *digit = b'!' + (rest % 30) as u8;
        rest /= 30;
    }
    last + 1
}

/// How many characters `number` takes.
#[inline]
pub fn size(number: usize) -> usize {
    match number / 64 {
        leading @ 0..30 => 1 + usize::from(leading > 0),
        leading => 2 + leading.ilog(30) as usize,
    }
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
