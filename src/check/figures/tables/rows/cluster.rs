//! Which cluster each row of a table names, if it names one.

use spec::Spec;

use crate::check::figures::tables::grid::{Grid, GridRow, Layout};
use crate::check::figures::tables::heading::{Topic, is_among};
use crate::check::figures::tables::setting::Setting;

/// What a column of clusters has in a row that holds for each.
const ANY_CLUSTER: &str = "* all any both every - –";

#[derive(Clone)]
pub enum RowCluster<'a> {
    /// The list is not empty.
    Named(Vec<&'a Spec>),
    /// One that has no spec.
    Other,
    Unsaid,
}

/// One for each row. `key` is the column of names.
pub fn clusters_of_rows<'a>(
    grid: &Grid,
    key: Option<usize>,
    setting: &Setting<'a>,
) -> Vec<RowCluster<'a>> {
    let named = |text: &str| Some(setting.specs_named_in(text)).filter(|specs| !specs.is_empty());
    let column = cluster_column(grid, key, setting);
    let name = |row: &GridRow| key.map_or(String::new(), |key| row.cells[key].text.clone());
    let group = |row: &GridRow| row.group.as_ref().map_or(String::new(), |it| it.text.clone());
    let rows = || grid.rows.iter();
    // Where some rows name a cluster in one way, a row with another name in that place is elsewhere.
    let is_only_cluster = |text: &str| {
        let words = Vec::from_iter(text.split_whitespace().map(str::to_lowercase));
        !words.is_empty() && setting.clusters.names().at_start(&words).0 == words.len()
    };
    let by_name = rows().any(|row| is_only_cluster(&name(row)));
    let by_remark = rows().any(|row| named(remark(&name(row))).is_some());
    let by_group = rows().any(|row| named(&group(row)).is_some());
    let of_header =
        key.filter(|_| grid.layout == Layout::Rows).and_then(|key| named(&grid.head[key].text));
    let mut above = "";
    let mut clusters = Vec::new();
    for row in rows() {
        if let Some(text) = column.map(|it| &row.cells[it].text).filter(|it| !it.is_empty()) {
            above = text;
        }
        let (name, group) = (name(row), group(row));
        let is_slurm_cluster = |spec: &Spec| {
            spec.cluster.partitions.values().any(|it| it.cluster.as_deref() == Some(above))
        };
        let is_other = !(above.is_empty()
            || is_among(above, ANY_CLUSTER)
            || setting.clusters.specs().iter().any(is_slurm_cluster))
            || by_name
            || (by_remark && remark(&name).starts_with(char::is_uppercase))
            || (by_group && !group.is_empty());
        let specs = [above, &name, &group].into_iter().find_map(named);
        let is_unread = [above, &name, &group].into_iter().any(|text| setting.names_unread(text))
            || (specs.is_none()
                && key.is_some_and(|key| setting.names_unread(&grid.head[key].text)));
        clusters.push(match specs.or_else(|| of_header.clone().filter(|_| !is_other)) {
            _ if is_unread => RowCluster::Other,
            Some(specs) => RowCluster::Named(specs),
            None if is_other => RowCluster::Other,
            None => RowCluster::Unsaid,
        });
    }
    clusters
}

fn remark(name: &str) -> &str {
    name.split_once('(').map_or("", |(_, remark)| remark)
}

/// The column that is headed "Cluster", or that stands before the names and holds some cluster's.
fn cluster_column(grid: &Grid, key: Option<usize>, setting: &Setting<'_>) -> Option<usize> {
    let names_some = |column: &usize| {
        let mut texts = grid.rows.iter().map(|row| &row.cells[*column].text);
        texts.any(|text| !setting.clusters.names().found_in(text).is_empty())
    };
    // "System" also stands above a node's make, and above the names of file systems.
    let is_plain = |column: &usize| grid.head[*column].text.to_lowercase().contains("cluster");
    let is_before_names = |column: &usize| key.is_some_and(|key| *column < key);
    let headed = grid.column(Topic::Cluster).filter(|column| {
        names_some(column)
            || is_plain(column)
            || (is_before_names(column) && grid.layout == Layout::Rows)
    });
    let before = (0..key.unwrap_or(0)).filter(|_| grid.layout == Layout::Rows);
    headed.or_else(|| before.into_iter().find(names_some))
}
