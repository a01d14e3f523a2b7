//! Reads what `sacctmgr show qos` prints with `-p` or `-P`, with any choice of columns.

use std::sync::Arc;

use super::record::{Field, Record, range_in};
use super::rules::{Fallible, SAVE_QOS, bad_output, save_again};
use crate::source::Source;

/// Whether these headings are those of a QoS listing, and not of associations or users.
fn is_header<'a>(headings: impl Iterator<Item = &'a str>) -> bool {
    let headings: Vec<String> =
        headings.map(|heading| heading.trim().to_ascii_lowercase()).collect();
    let known = |heading: &String| {
        ["priority", "flags", "max", "min", "grp"].iter().any(|start| heading.starts_with(start))
    };
    headings.iter().any(|heading| heading == "name") && headings.iter().any(known)
}

/// Whether a pasted command asked for some QoS only.
pub fn is_selection(text: &str) -> bool {
    text.lines().filter_map(|line| line.split_once("sacctmgr ")).any(|(_, command)| {
        let arguments =
            command.split(['|', '>', ';', '&', '#']).next().unwrap_or("").to_lowercase();
        let mut after = arguments.split_whitespace().skip_while(|word| *word != "qos").skip(1);
        super::scontrol::is_filtered(command)
            || after.any(|word| !word.starts_with('-') && !word.starts_with("format"))
    })
}

/// The QoS of a text, if it has a listing of them.
pub fn read<'a>(source: &'a Arc<Source>) -> Fallible<Option<Vec<Record<'a>>>> {
    let fault = |text: &str, message: String| {
        bad_output(source.span(range_in(source, text)), message, save_again(SAVE_QOS))
    };
    let mut lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    let header = loop {
        let Some(line) = lines.next() else { return Ok(None) };
        if line.contains('|') && is_header(line.split('|')) {
            break line;
        }
        if lines.peek().is_some_and(|next| next.starts_with("----"))
            && is_header(line.split_whitespace())
        {
            let cut =
                source.text.split_whitespace().find(|word| word.len() > 1 && word.ends_with('+'));
            return Err(match cut {
                Some(cut) => fault(
                    cut,
                    format!(
                        "`{cut}` is cut off: without `-P`, sacctmgr shortens values to fit its columns"
                    ),
                ),
                None => fault(
                    line,
                    "this is sacctmgr's table for people, which cuts off long values".into(),
                ),
            });
        }
    };
    let headings: Vec<&str> = header.split('|').map(str::trim).collect();
    let mut records = Vec::new();
    while let Some(line) = lines.next() {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        // A prompt ends the listing, even one with a pipeline in it. A name has no space.
        if cells[0].contains(|c: char| c.is_whitespace() || "$#%>=".contains(c))
            && cells.len() != headings.len()
        {
            break;
        }
        if cells.len() != headings.len() {
            let cause = if lines.peek().is_none() { "truncated" } else { "truncated or wrapped" };
            let message = format!(
                "the output is {cause}: this row has {} of {} columns",
                cells.len(),
                headings.len()
            );
            return Err(fault(line, message));
        }
        let fields =
            || headings.iter().zip(&cells).map(|(key, value)| Field::new(source, key, value));
        if let Some(cut) = fields().find(|field| field.value.ends_with('+')) {
            return Err(fault(cut.value, format!("`{}` is cut off", cut.value)));
        }
        let Some(name) = fields().find(|field| field.is("Name") && !field.value.is_empty()) else {
            return Err(fault(line, "this QoS has no name".into()));
        };
        let record = records.push_mut(Record::new(name));
        fields().for_each(|field| record.push(field));
    }
    if records.is_empty() {
        return Err(fault(header, "the output is truncated: no QoS follows the headings".into()));
    }
    Ok(Some(records))
}
