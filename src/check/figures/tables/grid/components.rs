//! Turns a list of components, each with its description and quantity, into one of properties.

use super::{Cells, GridCell};
use crate::check::figures::claim::Quantity;
use crate::check::figures::tables::heading::{self, Topic, WORDS};

/// A larger quantity of processors may count their cores.
const MOST_SOCKETS: u64 = 8;

/// Takes out the column of quantities, and gives those of processors and GPUs rows of their own.
pub fn unfold(rows: &mut Vec<Cells>) {
    let Some(column) = column_of_quantities(rows) else { return };
    let mut counts = Vec::new();
    for row in rows.iter_mut() {
        let quantity = row.remove(column);
        if !quantity.starts_with_figure() {
            continue;
        }
        if is_device(&row[0]) {
            let is_few = quantity.text.parse().is_ok_and(|count: u64| count <= MOST_SOCKETS);
            let counted = if is_few && is_processor(&row[0]) { "sockets" } else { &row[0].text };
            let label = GridCell { text: format!("Number of {counted}"), ..row[0].clone() };
            counts.push(vec![label, quantity]);
        } else if quantity.text != "1" && topic(&row[0]) != Some(Topic::Figure(Quantity::Disk)) {
            // The size may be that of one module.
            row[0].text.clear();
        }
    }
    rows.extend(counts);
}

fn column_of_quantities(rows: &[Cells]) -> Option<usize> {
    let (head, body) = rows.split_first().filter(|(head, _)| head.len() == 3)?;
    let counts = |column: &usize| {
        let words = heading::words(&head[*column].text);
        !words.is_empty() && words.iter().all(|word| WORDS.counting.contains(word))
    };
    // "CPU" and "GPU" may also be the names of node types, but "Memory" is none.
    let has_memory = body.iter().any(|row| topic(&row[0]) == Some(Topic::Figure(Quantity::Memory)));
    (1..3).find(counts).filter(|_| has_memory && body.iter().any(|row| is_device(&row[0])))
}

fn topic(label: &GridCell) -> Option<Topic> {
    heading::read(&label.text).first().map(|it| it.topic)
}

fn is_processor(label: &GridCell) -> bool {
    matches!(topic(label), Some(Topic::CpuModel | Topic::Figure(Quantity::Cpus)))
}

fn is_device(label: &GridCell) -> bool {
    is_processor(label)
        || matches!(topic(label), Some(Topic::GpuModel | Topic::Figure(Quantity::Gpus)))
}
