//! Reads a table of queues and their limits in plain text, as a centre's own command prints it.

use spec::{EntryKind, Scope};

use super::Field;
use super::columns::{Listing, below, between_gaps, is_rule};
use crate::check::figures::tables::heading::{self, ColumnHeading, Topic, is_among};

pub fn read<'a>(lines: &[Field<'a>]) -> Vec<Listing<'a>> {
    (0..lines.len()).filter_map(|at| table(lines[at], &lines[at + 1..])).collect()
}

fn fields(line: Field<'_>) -> Vec<Field<'_>> {
    let all = between_gaps(line);
    let start = usize::from(all.first().is_some_and(|it| it.text.is_empty()));
    all[start..].to_vec()
}

/// Whether a column holds for good. A bare "Nodes" or "Jobs" may count those of the moment.
fn is_lasting(heading: &ColumnHeading) -> bool {
    heading.measure().is_some()
        && heading.unknown_words.is_empty()
        && heading.usable.is_none()
        && (heading.bound.is_some() || heading.scope == Some(Scope::Node))
}

fn starts_header(line: &str) -> bool {
    let first = line.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
    first.is_some_and(|word| is_among(word, "partition queue qos"))
}

fn table<'a>(header: Field<'a>, rest: &[Field<'a>]) -> Option<Listing<'a>> {
    let header = starts_header(header.text).then(|| fields(header))?;
    let names = header.first()?.text;
    let is_of_queues = matches!(
        heading::read(names).first()?.topic,
        Topic::Names(EntryKind::Partition | EntryKind::Qos)
    );
    // Jobs and associations have limits of their own.
    if !is_of_queues || header.iter().any(|it| is_among(it.text, "jobid user account project")) {
        return None;
    }
    let is_read = |it: &Field<'_>| heading::read(it.text).first().is_some_and(is_lasting);
    let is_read = Vec::from_iter(header.iter().map(is_read));
    let is_row = |line: &&Field<'_>| {
        !line.text.trim().is_empty() && !line.text.contains('$') && !starts_header(line.text)
    };
    let mut listing = Listing::of(names);
    for line in rest.iter().take_while(is_row).filter(|line| !is_rule(line.text)) {
        let row = below(&header, &fields(*line));
        let Some(name) = row[0] else { continue };
        listing.start_row(name);
        for column in (1..header.len()).filter(|&column| is_read[column]) {
            // Nought and "unlimited" mean that none is set here.
            let is_set = |it: &Field<'_>| it.text.contains(|c| ('1'..='9').contains(&c));
            if let Some(field) = row[column].filter(is_set) {
                listing.add(header[column].text, field.text.to_owned(), field);
            }
        }
    }
    Some(listing)
}
