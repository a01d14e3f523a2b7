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
    directive.words.retain(|(text, range)| !text.is_empty() || &line[range.clone()] != "\\");
    directive.open_quote = quote.map(|(_, at)| at);
    directive
}
