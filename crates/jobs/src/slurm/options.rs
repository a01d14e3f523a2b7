//! The options of sbatch, srun and salloc in each series, and how a typed name finds one.

use std::sync::LazyLock;

use super::invented;
use super::submission::Command;
use super::version::{Dialect, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    /// A value only where it is attached: `--exclusive=user`, `-I60`.
    Optional,
    Required,
}

/// A row of `options.tsv`. An option that changed has several.
#[derive(Debug)]
pub struct Definition {
    pub name: &'static str,
    short: Option<char>,
    pub takes: Takes,
    commands: Vec<Command>,
    first: Version,
    last: Version,
}

static TABLE: LazyLock<Vec<Definition>> =
    LazyLock::new(|| include_str!("options.tsv").lines().filter_map(Definition::parse).collect());

impl Definition {
    fn parse(row: &'static str) -> Option<Self> {
        let mut cells = row.split('\t');
        Some(Self {
            name: cells.next()?,
            short: cells.next()?.chars().next(),
            takes: match cells.next()? {
                "none" => Takes::Nothing,
                "optional" => Takes::Optional,
                _ => Takes::Required,
            },
            commands: cells.next()?.split(',').filter_map(Command::named).collect(),
            first: Version::parse(cells.next()?)?,
            last: Version::parse(cells.next()?)?,
        })
    }

    /// The name under which the option's value is kept: aliases share one.
    pub fn canonical(&self) -> &'static str {
        match self.name {
            "tasks-per-node" => "ntasks-per-node",
            "ntasks-per-tres" => "ntasks-per-gpu",
            "cluster" => "clusters",
            "cpu_bind" => "cpu-bind",
            "pack-group" => "het-group",
            name => name,
        }
    }

    fn exists_in(&self, version: Option<Version>) -> bool {
        version.is_none_or(|version| (self.first..=self.last).contains(&version))
    }
}

/// Whether `name` is in full, without dashes, an option of any command in any series.
pub fn is_option(name: &str) -> bool {
    TABLE.iter().any(|row| row.name == name)
}

/// The long names of all commands in all series.
pub fn option_names() -> impl Iterator<Item = &'static str> {
    TABLE.iter().map(|row| row.name)
}

#[derive(Debug)]
pub enum Lookup {
    Found(&'static Definition),
    /// An option of one of the site's plugins, whose grammar is unknown.
    Extra,
    /// No such option, and what is known of why.
    Missing(Reason),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Reason {
    Ambiguous(Vec<String>),
    OtherCommand(Command),
    AddedIn(Version),
    RemovedAfter(Version),
    NearMiss(String),
    /// A name that only sounds like Slurm's, and the option that comes nearest.
    Invented(&'static str),
    Unheard,
}

/// The options that one command has on one cluster.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// `None` stands for any command.
    pub command: Option<Command>,
    pub dialect: &'a Dialect,
}

impl Options<'_> {
    fn belongs(self, row: &Definition) -> bool {
        self.command.is_none_or(|command| row.commands.contains(&command))
    }

    fn rows(self) -> impl Iterator<Item = &'static Definition> {
        TABLE.iter().filter(move |row| row.exists_in(self.dialect.version) && self.belongs(row))
    }

    /// Of several rows for one name, the one that refuses least.
    fn laxest(rows: impl Iterator<Item = &'static Definition>) -> Option<&'static Definition> {
        rows.min_by_key(|row| row.takes != Takes::Optional)
    }

    pub fn short(self, letter: char) -> Lookup {
        let is_it = |row: &Definition| row.short == Some(letter);
        match Self::laxest(self.rows().filter(|row| is_it(row))) {
            Some(row) => Lookup::Found(row),
            None => Lookup::Missing(self.elsewhere(is_it).unwrap_or(Reason::Unheard)),
        }
    }

    /// Finds a long option by its name, or as `getopt_long` does by a unique prefix.
    pub fn long(self, name: &str) -> Lookup {
        if let Some(row) = Self::laxest(self.rows().filter(|row| row.name == name)) {
            return Lookup::Found(row);
        }
        let extras = || self.dialect.extra_options.iter().filter(|extra| extra.starts_with(name));
        if extras().any(|extra| extra == name) {
            return Lookup::Extra;
        }
        let mut rows: Vec<_> = self.rows().filter(|row| row.name.starts_with(name)).collect();
        rows.dedup_by_key(|row| row.name);
        match (&rows[..], extras().count()) {
            ([row], 0) => return Lookup::Found(row),
            ([], 1) => return Lookup::Extra,
            _ => {}
        }
        if self.dialect.version.is_none() && extras().count() == 0 {
            let was_alone = |row: &&&Definition| {
                rows.iter().filter(|other| other.exists_in(Some(row.first))).count() == 1
            };
            if let Some(row) = rows.iter().find(was_alone) {
                return Lookup::Found(row);
            }
        }
        let names: Vec<String> =
            rows.iter().map(|row| row.name.to_owned()).chain(extras().cloned()).collect();
        let reason = self
            .elsewhere(|row| row.name == name)
            .or_else(|| (!names.is_empty()).then_some(Reason::Ambiguous(names)))
            .or_else(|| self.near_miss(name).map(Reason::NearMiss))
            .or_else(|| {
                let own = self.rows().map(Definition::canonical);
                invented::meant(&plain(name), own).map(Reason::Invented)
            });
        Lookup::Missing(reason.unwrap_or(Reason::Unheard))
    }

    fn elsewhere(self, is_it: impl Fn(&Definition) -> bool) -> Option<Reason> {
        let row = TABLE.iter().filter(|row| is_it(row)).min_by_key(|row| !self.belongs(row))?;
        Some(match self.belongs(row) {
            false => Reason::OtherCommand(*row.commands.first()?),
            true if self.dialect.before(row.first) => Reason::AddedIn(row.first),
            true => Reason::RemovedAfter(row.last),
        })
    }

    /// Stricter than other suggestions: plugins add real options, such as `--container-image`,
    /// that are only a few letters from Slurm's own.
    fn near_miss(self, typed: &str) -> Option<String> {
        let typed = plain(typed);
        let tolerance = |name: &str| match typed.len().max(name.len()) {
            0..4 => 0,
            4..9 => 1,
            _ => 2,
        };
        let extras = self.dialect.extra_options.iter().map(String::as_str);
        self.rows()
            .map(|row| -> &str { row.canonical() })
            .chain(extras)
            .filter(|name| name.len().abs_diff(typed.len()) <= tolerance(name))
            .map(|name| (strsim::osa_distance(&typed, name), name))
            .filter(|&(distance, name)| distance <= tolerance(name))
            .min_by_key(|&(distance, _)| distance)
            .map(|(_, name)| name.to_owned())
    }
}

/// A name as Slurm would spell it.
fn plain(typed: &str) -> String {
    typed.to_lowercase().replace('_', "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(name: &str, version: Option<Version>) -> Result<&'static str, Reason> {
        let dialect = Dialect { version, extra_options: vec!["uenv".into()], ..Dialect::default() };
        match (Options { command: Some(Command::Sbatch), dialect: &dialect }).long(name) {
            Lookup::Found(row) => Ok(row.canonical()),
            Lookup::Extra => Ok("(extra)"),
            Lookup::Missing(reason) => Err(reason),
        }
    }

    #[test]
    fn every_row_of_the_table_is_read() {
        assert_eq!(TABLE.len(), include_str!("options.tsv").lines().count() - 1);
    }

    #[test]
    fn names_prefixes_and_aliases_are_found() {
        for (typed, found) in [
            ("mem", "mem"),
            ("parti", "partition"),
            ("tasks-per-node", "ntasks-per-node"),
            ("uenv", "(extra)"),
            ("uen", "(extra)"),
            ("segment", "segment"),
            ("spread", "spread-job"),
        ] {
            assert_eq!(find(typed, None), Ok(found), "{typed}");
        }
    }

    #[test]
    fn a_missing_option_comes_with_its_reason() {
        let ambiguous = Reason::Ambiguous(vec!["time".into(), "time-min".into()]);
        for (typed, reason) in [
            ("tim", ambiguous),
            ("cpu-bind", Reason::OtherCommand(Command::Srun)),
            ("segment", Reason::AddedIn(Version(24, 5))),
            ("checkpoint", Reason::RemovedAfter(Version(19, 5))),
            ("ntask-per-node", Reason::NearMiss("ntasks-per-node".into())),
            ("ntasks_per_node", Reason::NearMiss("ntasks-per-node".into())),
            ("container-image", Reason::Unheard),
            ("view", Reason::Unheard),
        ] {
            assert_eq!(find(typed, Some(Version(23, 2))), Err(reason), "{typed}");
        }
    }
}
