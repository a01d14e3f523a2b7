//! Splits what follows `#SBATCH` into words, by sbatch's rules, which are not a shell's.

use std::ops::Range;

/// The words of one directive.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Directive {
    /// Each word without its quotes, and its bytes in the line.
    pub words: Vec<(String, Range<usize>)>,
    /// The offset of a quotation mark that is never closed, which sbatch refuses.
    pub open_quote: Option<usize>,
}

/// An unquoted `#` ends the line even within a word, and a backslash escapes even within quotes.
pub fn split_directive(line: &str) -> Directive {
    let mut directive = Directive::default();
    let mut word: Option<(String, usize)> = None;
    let mut quote: Option<(char, usize)> = None;
    let mut escaped = false;
    let mut end = line.len();
    for (at, c) in line.char_indices() {
        if quote.is_none() && (c.is_ascii_whitespace() || c == '#' && !escaped) {
            escaped = false;
            directive.words.extend(word.take().map(|(text, start)| (text, start..at)));
            if c == '#' {
                end = at;
                break;
            }
            continue;
        }
        let (text, _) = word.get_or_insert_with(|| (String::new(), at));
        match (c, quote) {
            _ if escaped => {
                escaped = false;
                text.push(c);
            }
            ('\\', _) => escaped = true,
            (_, Some((open, _))) if c == open => quote = None,
            ('"' | '\'', None) => quote = Some((c, at)),
            _ => text.push(c),
        }
    }
    directive.words.extend(word.map(|(text, start)| (text, start..end)));
    // sbatch takes an empty word, such as `""` or a last backslash, for the end of the line.
    let empty = directive.words.iter().position(|(text, _)| text.is_empty());
    directive.words.truncate(empty.unwrap_or(usize::MAX));
    directive.open_quote = quote.map(|(_, at)| at);
    directive
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn words_are_split_as_sbatch_splits_them() {
        for (line, words) in [
            (" -p debug\t-t 10", &["-p", "debug", "-t", "10"][..]),
            ("-J a#b c", &["-J", "a"]),
            ("-J 'a #b' # c", &["-J", "a #b"]),
            (r#"--comment="it's" a\#b"#, &["--comment=it's", "a#b"]),
            ("-p debug \\", &["-p", "debug"]),
            ("-J \"\" -t 5", &["-J"]),
        ] {
            let found: Vec<String> = split_directive(line).words.into_iter().map(|w| w.0).collect();
            assert_eq!(found, words, "{line}");
        }
        assert_eq!(split_directive("-J \"my job").open_quote, Some(3));
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn a_word_is_read_again_from_its_own_range(line in r#"[a-c é#'"\\=-]{0,24}"#) {
            for (text, range) in split_directive(&line).words {
                prop_assert_eq!(&split_directive(&line[range]).words[0].0, &text);
            }
        }
    }
}
