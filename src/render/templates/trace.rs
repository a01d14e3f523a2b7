//! Finds where the values stand in what a template prints, and changes none of it.
//!
//! Tera tells of a value only by calling its escape function, which has no state. So that function
//! and the output share a record, of which each thread has its own.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use base::escape;
use tera::TeraResult;

/// These enclose each value in a trial, which is never published. Escaped text holds neither.
const START: char = '\u{1}';
const END: char = '\u{2}';

/// Nothing can be called with less, and shorter text is too often found in markup by chance.
const MIN_SEARCHED_LEN: usize = "a=b".len();

/// Renders a template into the output that it is given.
pub type Render<'a> = &'a dyn Fn(&mut dyn Write) -> TeraResult<()>;

pub struct Printed {
    pub html: String,
    /// In no order. They may overlap.
    pub values: Vec<Range<usize>>,
}

#[derive(Default)]
struct Trace {
    html: Vec<u8>,
    values: Vec<Range<usize>>,
    /// The values that went into text which the template keeps for later, as `{% set %}` does.
    captured: Vec<String>,
    is_trial: bool,
}

thread_local! {
    static RECORD: RefCell<Option<Trace>> = const { RefCell::new(None) };
}

struct TraceWriter;

impl Write for TraceWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        with_record(|record| record.html.extend_from_slice(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn with_record<T>(change: impl FnOnce(&mut Trace) -> T) -> Option<T> {
    RECORD.with_borrow_mut(|record| record.as_mut().map(change))
}

/// The escape function for Tera.
pub fn escape(value: &str, out: &mut dyn Write) -> io::Result<()> {
    // Nothing can be called with a single word, and a template may choose a tag by it.
    let is_word = value.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    if is_word && !value.ends_with('-') {
        return out.write_all(value.as_bytes());
    }
    let text = escape::html(value);
    let (start, is_trial) = with_record(|it| (it.html.len(), it.is_trial)).unwrap_or_default();
    if is_trial {
        return write!(out, "{START}{text}{END}");
    }
    out.write_all(text.as_bytes())?;
    with_record(|record| match record.html.len() {
        end if end > start => record.values.push(start..end),
        _ => record.captured.push(text),
    });
    Ok(())
}

/// What a template prints, and the places of its values.
///
/// Those in captured text are found by a trial in which they are marked. If the marks change what
/// the template does, as when it compares that text, the values are searched for instead.
pub fn printed(render: Render<'_>) -> TeraResult<Printed> {
    let Trace { html, mut values, captured, .. } = record(render, false)?;
    let html = String::from_utf8(html)?;
    if !captured.is_empty() {
        let trial = record(render, true).unwrap_or_default();
        let trial = without_marks(&String::from_utf8_lossy(&trial.html));
        if trial.html == html {
            values.extend(trial.values);
        } else {
            let filtered = trial.values.iter().map(|range| &trial.html[range.clone()]);
            values.extend(search(&html, captured.iter().map(String::as_str).chain(filtered))?);
        }
    }
    Ok(Printed { html, values })
}

fn record(render: Render<'_>, is_trial: bool) -> TeraResult<Trace> {
    RECORD.set(Some(Trace { is_trial, ..Trace::default() }));
    let outcome = render(&mut TraceWriter);
    let record = RECORD.take().unwrap_or_default();
    outcome.map(|()| record)
}

fn without_marks(marked: &str) -> Printed {
    let (mut html, mut values) = (String::new(), Vec::new());
    for (index, part) in marked.split(START).enumerate() {
        // A filter may have cut the end off, or put tags within.
        let len = part.find([END, '<', '>', '"', '\'']).unwrap_or(part.len());
        values.extend((index > 0).then_some(html.len()..html.len() + len));
        html.extend(part.split(END));
    }
    Printed { html, values }
}

fn search<'a>(html: &str, values: impl Iterator<Item = &'a str>) -> TeraResult<Vec<Range<usize>>> {
    let is_telling = |value: &&str| value.trim_matches(['.', '/']).len() >= MIN_SEARCHED_LEN;
    let searcher = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .ascii_case_insensitive(true)
        .build(values.map(str::trim).filter(is_telling))
        .map_err(tera::Error::message)?;
    Ok(searcher.find_iter(html).map(|found| found.range()).collect())
}
