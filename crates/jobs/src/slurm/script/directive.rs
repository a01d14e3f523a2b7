//! Splits what follows `#SBATCH` into words, by sbatch's rules, which are not a shell's.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::source::Span;

use crate::rules::IGNORED_DIRECTIVE;
use crate::slurm::version::{SlurmDialect, Version};
use crate::submission::Word;

pub const MARKER: &str = "#SBATCH";

/// The words of one directive.
pub struct Directive {
    pub words: Vec<Word>,
    /// From a quotation mark that is never closed, which sbatch refuses, to the end of the line.
    pub open_quote: Option<Span>,
}

impl Directive {
    /// Reads what follows the marker. `span` finds a range of that text in the author's file.
    ///
    /// An unquoted `#` ends the line even within a word, and a backslash escapes even within quotes.
    pub fn read(line: &str, span: impl Fn(Range<usize>) -> Span) -> Self {
        let mut words = Vec::new();
        let mut word: Option<(String, usize)> = None;
        let mut quote: Option<(char, usize)> = None;
        let mut escaped = false;
        for (at, c) in line.char_indices() {
            if quote.is_none() && (c.is_ascii_whitespace() || c == '#' && !escaped) {
                escaped = false;
                words.extend(word.take().map(|(text, start)| Word::known(text, span(start..at))));
                if c == '#' {
                    break;
                }
                continue;
            }
            let (text, _) = word.get_or_insert_with(|| (String::new(), at));
            match (c, quote) {
                _ if std::mem::take(&mut escaped) => text.push(c),
                ('\\', _) => escaped = true,
                (_, Some((open, _))) if c == open => quote = None,
                ('"' | '\'', None) => quote = Some((c, at)),
                _ => text.push(c),
            }
        }
        words.extend(word.map(|(text, start)| Word::known(text, span(start..line.len()))));
        // sbatch takes an empty word, such as `""` or a last backslash, for the end of the line.
        words.truncate(words.iter().position(|word| word.text.is_empty()).unwrap_or(usize::MAX));
        Self { words, open_quote: quote.map(|(_, at)| span(at..line.len())) }
    }
}

/// From 24.05 on, a backslash before a space joins two words of a directive.
pub fn with_escaped_spaces(words: &[Word], dialect: &SlurmDialect) -> Vec<Word> {
    let is_joined = |one: &Word, next: &Word| {
        let backslashes = one.span.text().bytes().rev().take_while(|&byte| byte == b'\\').count();
        backslashes % 2 == 1
            && one.span.range().end + 1 == next.span.range().start
            && one.shares_line(next)
            && !dialect.before(Version(24, 5))
    };
    let join = |mut word: Word, next: Word| {
        word.text.push(' ');
        word.unknown_from = word.unknown_from.or(next.unknown_from.map(|at| word.text.len() + at));
        word.text.push_str(&next.text);
        word.span = word.span.source().span(word.span.range().start..next.span.range().end);
        word
    };
    words.chunk_by(is_joined).filter_map(|parts| parts.iter().cloned().reduce(join)).collect()
}

pub fn is_separator(word: &Word) -> bool {
    ["hetjob", "packjob"].iter().any(|name| word.text.eq_ignore_ascii_case(name))
}

/// `hetjob` starts a component only as the first word of a directive, and always ends its line.
pub fn without_idle_separators(words: &[Word], out: &mut Vec<Diagnostic>) -> Vec<Word> {
    let mut kept = Vec::new();
    for line in words.chunk_by(Word::shares_line) {
        let at = line.iter().position(is_separator).unwrap_or(line.len());
        let (read, lost) = line.split_at(at.max(1));
        kept.extend_from_slice(read);
        out.extend(lost.first().map(|word| {
            let message = "sbatch ignores the rest of a directive that holds `hetjob`";
            Diagnostic::new(&IGNORED_DIRECTIVE, word.span.clone(), message)
                .help("give `#SBATCH hetjob` a line of its own")
        }));
    }
    kept
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(line: &str) -> Directive {
        let source = base::source::Source::new("job.sh", line);
        Directive::read(line, |range| source.span(range))
    }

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
            let found: Vec<String> = read(line).words.into_iter().map(|word| word.text).collect();
            assert_eq!(found, words, "{line}");
        }
        assert_eq!(read("-J \"my job").open_quote.unwrap().text(), "\"my job");
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn a_word_is_read_again_from_its_own_range(line in r#"[a-c é#'"\\=-]{0,24}"#) {
            for word in read(&line).words {
                prop_assert_eq!(&read(word.span.text()).words[0].text, &word.text);
            }
        }
    }
}
