//! Turns a list of components, each with its description and quantity, into one of properties.

use super::{Cells, GridCell};
use crate::check::figures::claim::Quantity;
use crate::check::figures::tables::heading::{self, Topic, WORDS};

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
            let label = GridCell { text: format!("Number of {}", row[0].text), ..row[0].clone() };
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

fn is_device(label: &GridCell) -> bool {
    use Topic::{CpuModel, Figure, GpuModel};
    matches!(topic(label), Some(CpuModel | GpuModel | Figure(Quantity::Cpus | Quantity::Gpus)))
}
