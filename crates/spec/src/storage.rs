//! Shared file systems, and temporary space on nodes.

use base::units::{Duration, Limit, Storage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Extra, Notes};

/// A shared storage area.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FileSystem {
    /// The name that readers see. By default, its key.
    pub name: Option<String>,
    /// Other names by which tables in pages refer to it.
    pub aliases: Vec<String>,
    pub description: Option<String>,
    /// Such as `/scratch/$USER`.
    pub path: Option<String>,
    /// The environment variable that holds the path, without its `$`.
    pub variable: Option<String>,
    /// Other variables that hold the same path.
    pub other_variables: Vec<String>,
    /// The software, such as `Lustre`.
    pub kind: Option<String>,
    /// The drives, such as `NVMe`.
    pub media: Option<String>,
    /// Whom a folder and its quota belong to.
    pub scope: Option<StorageScope>,
    pub capacity: Option<Storage>,
    /// The default quota.
    pub quota: Option<Limit<Storage>>,
    /// The largest quota that can be granted.
    pub max_quota: Option<Limit<Storage>>,
    /// The quota on the number of files.
    pub file_quota: Option<Limit<u64>>,
    /// The largest quota on the number of files that can be granted.
    pub max_file_quota: Option<Limit<u64>>,
    /// The quota of a group or project, where `quota` is that of a user.
    pub group_quota: Option<Limit<Storage>>,
    /// The quota on the number of files of a group or project, where `file_quota` is that of a user.
    pub group_file_quota: Option<Limit<u64>>,
    /// The age at which files are deleted. `unlimited` if they never are.
    pub purge_after: Option<Limit<Duration>>,
    pub backed_up: Option<bool>,
    /// Whether jobs should read and write here.
    pub for_jobs: Option<bool>,
    /// The node types that mount it, if not all do.
    pub nodes: Option<Vec<String>>,
    /// The partitions whose jobs it suits best.
    pub recommended_for: Vec<String>,
    /// Keeps the entry out of everything that is published.
    pub hidden: bool,
    pub notes: Notes,
    pub extra: Extra,
}

/// Whom a storage area belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Scope")]
pub enum StorageScope {
    User,
    Project,
    Group,
    /// It is made when a job starts and removed when it ends.
    Job,
    /// All users share it.
    Shared,
}

/// Temporary space on a node.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LocalStorage {
    pub description: Option<String>,
    /// Such as `/tmp`.
    pub path: Option<String>,
    /// The environment variable that holds the path, without its `$`.
    pub variable: Option<String>,
    /// What holds the files, such as `SSD` or `RAM`.
    pub media: Option<String>,
    pub scope: Option<StorageScope>,
    pub capacity: Option<Storage>,
    /// What a job gets if it asks for nothing.
    pub default_size: Option<Storage>,
    /// The most that a job or user can have.
    pub max_size: Option<Limit<Storage>>,
    /// The generic resource with which a job asks for it, such as `tmpfs`.
    pub gres: Option<String>,
    /// Whether it is charged to the project.
    pub billed: Option<bool>,
}
