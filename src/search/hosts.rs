//! Host lists as terms. The script matches a name against the ranges, so none is expanded.

/// Calls `emit` with the term and offset of each host list with ranges: `[n[01-20]` for `n[01-20]`.
///
/// The leading bracket keeps these terms together in the index.
pub fn lists(text: &str, mut emit: impl FnMut(&str, usize)) {
    let bytes = text.as_bytes();
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let mut done = 0;
    for open in memchr::memchr_iter(b'[', bytes) {
        if open < done {
            continue;
        }
        let start = open - bytes[done..open].iter().rev().take_while(in_name).count();
        let mut end = open;
        while let Some(length) = ranges(&bytes[end..]) {
            end += length;
            end += bytes[end..].iter().take_while(in_name).count();
        }
        done = end.max(open + 1);
        let list = &text[start..end];
        // `argv[1]` is no host list.
        let has_several = text[open..end].contains(['-', ',']);
        if has_several && list.starts_with(|c: char| c.is_ascii_alphabetic()) {
            emit(&format!("[{}", list.to_ascii_lowercase()), start);
        }
    }
}

/// The length of the `[1-4,7]` that starts `bytes`.
fn ranges(bytes: &[u8]) -> Option<usize> {
    let inside = bytes.strip_prefix(b"[")?;
    let length = inside.iter().take_while(|b| matches!(b, b'0'..=b'9' | b'-' | b',')).count();
    (inside.first()?.is_ascii_digit() && inside.get(length) == Some(&b']')).then_some(length + 2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn lists_with_ranges_are_found_in_text() {
        let cases: [(&str, &[&str]); 4] = [
            ("on n[001-120],GPU[1,3].", &["[n[001-120]", "[gpu[1,3]"]),
            ("é r[1-4]n[01-16]-ib", &["[r[1-4]n[01-16]-ib"]),
            ("argv[1] [1-2] a[i-1] 2[1-2]", &[]),
            ("n[1-2", &[]),
        ];
        for (text, expected) in cases {
            let mut found = Vec::new();
            super::lists(text, |term, _| found.push(term.to_owned()));
            assert_eq!(found, expected);
        }
    }
}
