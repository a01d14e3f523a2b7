//! The tables that are generated from a published cluster or a data file.
//!
//! A [`TableKind`] lists its columns and makes its rows. [`table`] picks those that the author has
//! asked for and places the notes, and `templates/components/table.html` prints the result,
//! or [`markdown`] does for a kept block.

mod cell;
pub mod columns;
pub mod hardware;
pub mod markdown;
pub mod network;
pub mod notes;
pub mod row;
mod scheduling;
mod storage;
mod summary;
pub mod table;
pub mod words;

pub use self::summary::COMPARISON;
use self::table::TableKind;

/// Every table that is made from one spec.
pub static KINDS: &[&TableKind] = &[
    &summary::OVERVIEW,
    &summary::SYSTEMS,
    &summary::TIMELINE,
    &summary::DISCREPANCIES,
    &hardware::NODES,
    &hardware::PROCESSORS,
    &hardware::GPUS,
    &hardware::FEATURES,
    &scheduling::PARTITIONS,
    &scheduling::SHARED_LIMITS,
    &scheduling::SUBMISSION,
    &scheduling::QOS,
    &scheduling::LOGIN_HOSTS,
    &storage::FILESYSTEMS,
    &storage::LOCAL_STORAGE,
    &network::NETWORKS,
    &network::CELLS,
    &network::SWITCHES,
];
