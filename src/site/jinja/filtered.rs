//! Keeps the places of a text's lines through a filter such as `indent` or `trim`.

use std::ops::Range;

use base::source::Span;

/// The places of `output`, each with the offset where it starts, given those of `input`. `None` if
/// the filter has added or dropped a line that holds anything.
pub fn places(input: &str, pieces: &[(usize, Span)], output: &str) -> Option<Vec<(usize, Span)>> {
    let (mut places, mut lines) = (Vec::new(), filled_lines(input));
    let mut done = 0;
    for line in filled_lines(output) {
        let from = lines.next()?;
        let is_same = input[from.clone()] == output[line.clone()];
        let mut parts = parts(input, pieces, from).peekable();
        let first = parts.peek()?.1.clone();
        if done < line.start {
            let start = first.range().start;
            places.push((done, first.source().span(start..start)));
        }
        if is_same {
            places.extend(parts.map(|(at, place)| (line.start + at, place)));
        } else {
            places.push((line.start, first));
        }
        done = line.end;
    }
    let (_, last) = places.last()?;
    let end = last.source().span(last.range().end..last.range().end);
    places.push((done, end));
    lines.next().is_none().then_some(places)
}

/// Each line that holds anything, without the white space around it.
fn filled_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(move |line| {
        let start = base::text::offset_in(text, line);
        start..start + line.len()
    })
}

/// The places of a range of the text, each with its offset in that range.
fn parts(
    text: &str,
    pieces: &[(usize, Span)],
    range: Range<usize>,
) -> impl Iterator<Item = (usize, Span)> {
    let first = pieces.partition_point(|(start, _)| *start <= range.start).saturating_sub(1);
    let count = pieces.partition_point(|(start, _)| *start < range.end);
    (first..count).map(move |index| {
        let (start, place) = &pieces[index];
        let end = pieces.get(index + 1).map_or(text.len(), |(next, _)| *next);
        let (from, to) = (range.start.max(*start), range.end.min(end));
        let within = from - start..to - start;
        let is_copy = place.text().get(within.clone()) == text.get(from..to);
        let offset = place.range().start;
        let copied = place.source().span(offset + within.start..offset + within.end);
        (from - range.start, if is_copy { copied } else { place.clone() })
    })
}
