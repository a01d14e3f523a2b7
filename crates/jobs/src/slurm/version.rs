//! Release series of Slurm.

use std::fmt;

use spec::{Enforcement, Scheduler};

/// A series such as 24.05. Patch releases do not change what is accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u8, pub u8);

impl Version {
    /// The newest series in the table of options.
    pub const NEWEST: Self = Self(26, 5);
    pub const OLDEST: Self = Self(19, 5);

    /// The series of `24.05` or `24.05.3`.
    pub fn series(text: &str) -> Option<Self> {
        let text = text.trim_start_matches(|c: char| !c.is_ascii_digit());
        let mut parts = text.split(|c: char| !c.is_ascii_digit()).map(str::parse);
        Some(Self(parts.next()?.ok()?, parts.next()?.ok()?))
    }

    /// The series, if the table of options covers it.
    pub fn parse(text: &str) -> Option<Self> {
        Self::series(text).filter(|version| (Self::OLDEST..=Self::NEWEST).contains(version))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.0, self.1)
    }
}

/// What the commands of one cluster understand.
#[derive(Clone, Debug, Default)]
pub struct SlurmDialect {
    /// Where it is unknown, whatever some version accepts is accepted.
    pub version: Option<Version>,
    /// Options that the site's plugins add, without their dashes.
    pub extra_options: Vec<String>,
    /// Whether `-n 8` without `--nodes` is held against limits as one to eight nodes, as 26.05 does
    /// where it enforces them on submission.
    pub spreads_tasks: bool,
}

impl SlurmDialect {
    pub fn of(scheduler: &Scheduler) -> Self {
        let extra_options =
            scheduler.extra_options.iter().map(|name| name.trim_start_matches('-').to_owned());
        let version = scheduler.version.as_deref().and_then(Version::parse);
        let enforces =
            scheduler.enforce_partition_limits.is_some_and(|limits| limits != Enforcement::No);
        Self {
            version,
            extra_options: extra_options.collect(),
            spreads_tasks: enforces && version == Some(Version::NEWEST),
        }
    }

    /// Whether the cluster is known to run a series older than `version`.
    pub fn before(&self, version: Version) -> bool {
        self.version.is_some_and(|own| own < version)
    }

    /// Whether the cluster is known to run `version` or a later series.
    pub fn since(&self, version: Version) -> bool {
        self.version.is_some_and(|own| own >= version)
    }

    /// Whether the cluster is known to run 22.05 or earlier, which refuse some jobs that later series
    /// are not known to.
    pub fn up_to_22_05(&self) -> bool {
        self.version.is_some_and(|own| own <= Version(22, 5))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_series_is_read_from_any_spelling_and_an_uncovered_one_is_unknown() {
        for text in ["24.05", "24.05.3", "slurm 24.05.3-1", "24.5"] {
            assert_eq!(Version::parse(text), Some(Version(24, 5)), "{text}");
        }
        for text in ["", "24", "27.05", "17.11", "latest", "2405.1"] {
            assert_eq!(Version::parse(text), None, "{text}");
        }
    }
}
