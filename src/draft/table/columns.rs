//! Lets the cells of a column tell what its heading leaves open.

use spec::{EntryKind, Scope};

use crate::check::figures::claim::{Bound, Measure, Quantity};

use crate::check::figures::tables::cell_value::read_under;
use crate::check::figures::tables::grid::{Grid, GridRow, Layout};
use crate::check::figures::tables::heading::{ColumnHeading, Topic};
use crate::check::figures::value::Value;
use crate::check::figures::vocabulary::{Descriptor, Noun, Term, terms_in};
use crate::draft::field::Field;
use crate::draft::names;
use crate::draft::storage::LEAST_CAPACITY;
use crate::draft::titles::noun_in;

pub fn asks(grid: &Grid, wanted: impl Fn(&ColumnHeading) -> bool) -> bool {
    grid.headings.iter().flatten().any(|it| it.unknown_words.is_empty() && wanted(it))
}

pub fn has(grid: &Grid, quantities: &[Quantity]) -> bool {
    asks(grid, |it| it.measure().is_some_and(|it| quantities.contains(&it.quantity)))
}

/// Takes a column with an unknown heading for one of processors or GPUs, if each cell names one.
pub fn find_models(grid: &mut Grid) {
    let is_gpu = |text: &str| terms_in(text).contains(&Term::Descriptor(Descriptor::GpuBrand));
    for (column, headings) in grid.headings.iter_mut().enumerate() {
        let all =
            |is: &dyn Fn(&str) -> bool| grid.rows.iter().all(|row| is(&row.cells[column].text));
        if headings.is_empty() && all(&names::is_processor) {
            headings.push(ColumnHeading::bare(Topic::CpuModel));
        } else if headings.is_empty() && all(&is_gpu) {
            headings.push(ColumnHeading::bare(Topic::GpuModel));
        }
    }
}

/// The headings of the columns that give a job's size as a range, such as `1 – 16`.
pub fn headings_of_ranges(grid: &Grid) -> impl Iterator<Item = &str> {
    let has_range = |column: &usize| match &grid.headings[*column][..] {
        [heading] => grid.rows.iter().any(|row| {
            read_under(&row.cells[*column].text, heading).is_some_and(|it| it.typed.from.is_some())
        }),
        _ => false,
    };
    (0..grid.head.len()).filter(has_range).map(|column| grid.head[column].text.as_str())
}

/// Settles the headings that may ask two things. `ranges` are those of the page that head ranges.
pub fn settle_headings(grid: &mut Grid, kind: EntryKind, titles: &[String], ranges: &[String]) {
    let tells_of_quotas = has(grid, &[Quantity::Files])
        || titles.iter().take(2).any(|title| noun_in(title, &[Noun::Quota]).is_some());
    let counts = grid.column(Topic::Figure(Quantity::Nodes)).map(|column| {
        let count = |row: &GridRow| read_under(&row.cells[column].text, &grid.headings[column][0]);
        Vec::from_iter(grid.rows.iter().map(|row| count(row).map_or(1, |it| it.typed.value.size())))
    });
    let counts_nodes = |it: &&ColumnHeading| it.topic == Topic::Figure(Quantity::Nodes);
    let has_several_counts = grid.headings.iter().flatten().filter(counts_nodes).count() > 1;
    let per_node = grid.headings.iter().flatten().filter(|it| it.scope != Some(Scope::Total));
    let per_node: Vec<Topic> = per_node.map(|it| it.topic).collect();
    let has_quotas = has(grid, &[Quantity::Quota]);
    for (column, headings) in grid.headings.iter_mut().enumerate() {
        let [heading] = &mut headings[..] else { continue };
        let Topic::Figure(quantity) = heading.topic else { continue };
        let sizes = grid.rows.iter().filter_map(|row| read_under(&row.cells[column].text, heading));
        let largest =
            sizes.map(|it| it.typed.value).max_by_key(|it| it.size()).unwrap_or(Value::Count(0));
        let most = largest.size();
        let is_open = heading.bound.is_none() && heading.scope.is_none();
        match (kind, quantity) {
            (EntryKind::Partition, _) if is_open && ranges.contains(&grid.head[column].text) => {
                (heading.bound, heading.scope) = (Some(Bound::Max), Some(Scope::Job));
            }
            (EntryKind::Partition | EntryKind::Qos, Quantity::Size) if heading.bound.is_some() => {
                (heading.topic, heading.needs_noun) = (Topic::Figure(Quantity::Nodes), true);
            }
            // "Total cores" may be those of one node or of all. The size shows which, unless it is small.
            (EntryKind::NodeType, _)
                if heading.scope == Some(Scope::Total) && quantity != Quantity::Nodes =>
            {
                let may_be_of_all = counts.as_ref().is_some_and(|counts| {
                    counts.iter().all(|it| *it <= most) && counts.iter().any(|it| *it > 1)
                });
                let field = Field::of(kind, &Measure::new(quantity, Some(Scope::Node)), largest);
                let is_unclear = field.is_some_and(|it| it.is_plausible(largest)) && may_be_of_all;
                match is_unclear || per_node.contains(&heading.topic) {
                    true => headings.clear(),
                    false => heading.scope = None,
                }
            }
            (_, Quantity::Nodes) if has_several_counts && heading.node_class.is_some() => {
                headings.clear()
            }
            // These may be of a job, of a node or of the whole partition.
            (EntryKind::Partition, Quantity::Gpus | Quantity::Cores | Quantity::Cpus)
                if is_open && grid.layout != Layout::Properties =>
            {
                headings.clear()
            }
            (EntryKind::FileSystem, Quantity::Size) if is_open && most < LEAST_CAPACITY => {
                match tells_of_quotas && !has_quotas {
                    true => heading.topic = Topic::Figure(Quantity::Quota),
                    false => headings.clear(),
                }
            }
            _ => {}
        }
    }
}
