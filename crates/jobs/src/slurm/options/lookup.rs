//! Finds the option that a typed name stands for, or the reason why there is none.

use std::sync::LazyLock;

use indexmap::IndexSet;

use super::{Opt, OptionForm, TABLE, TYPOGRAPHIC_DASHES, Takes, lookalikes};
use crate::slurm::version::{SlurmDialect, Version};
use crate::submission::Command;

/// A row of the table of options, under the name that is typed for it.
#[derive(Debug)]
pub struct Definition {
    pub option: Opt,
    name: &'static str,
    form: OptionForm,
}

/// In the order of their names, which is the order of suggestions.
static DEFINITIONS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let define = |&(option, form): &(Opt, OptionForm)| Definition {
        option,
        name: form.alias.unwrap_or(option.name()),
        form,
    };
    let mut all: Vec<Definition> = TABLE.iter().map(define).collect();
    all.sort_by_key(|row| row.name);
    all
});

impl Definition {
    pub fn takes(&self) -> Takes {
        self.form.takes
    }

    fn exists_in(&self, version: Option<Version>) -> bool {
        version.is_none_or(|version| (self.form.first..=self.form.last).contains(&version))
    }
}

/// Whether a word such as `--hold` or `-H` is an option of sbatch that needs no value.
pub fn needs_no_value(word: &str) -> bool {
    let is_it = |row: &Definition| match word.strip_prefix("--") {
        Some(name) => row.name == name,
        None => row.form.short.is_some_and(|letter| word.chars().eq(['-', letter])),
    };
    let mut rows = DEFINITIONS.iter().filter(|row| row.form.commands.contains(&Command::Sbatch));
    rows.any(|row| is_it(row) && row.takes() != Takes::Required)
}

/// Whether `name` is in full, without dashes, an option of any command in any series.
pub fn is_option(name: &str) -> bool {
    DEFINITIONS.iter().any(|row| row.name == name)
}

/// The option whose own long name or letter is `name`, without dashes.
pub fn option_spelt(name: &str) -> Option<Opt> {
    let is_letter = |letter: char| name.chars().eq([letter]);
    let is_it =
        |row: &&Definition| row.option.name() == name || row.form.short.is_some_and(is_letter);
    DEFINITIONS.iter().find(is_it).map(|row| row.option)
}

/// The long names of all commands in all series.
pub fn option_names() -> impl Iterator<Item = &'static str> {
    DEFINITIONS.iter().map(|row| row.name)
}

/// What a typed name stands for.
#[derive(Debug)]
pub enum Lookup {
    Found(&'static Definition),
    /// An option of one of the site's plugins, whose grammar is unknown.
    Extra,
    /// No such option, and what is known of why.
    Missing(Reason),
}

/// Why a name is no option of a command.
#[derive(Debug, PartialEq, Eq)]
pub enum Reason {
    Ambiguous(Vec<String>),
    OtherCommand(Command),
    AddedIn(Version),
    RemovedAfter(Version),
    /// The option that the name is a misspelling of.
    NearMiss(String),
    /// A name that only sounds like Slurm's, and the option that comes nearest.
    Lookalike(Opt),
    Unknown,
}

/// The options that one command has on one cluster.
#[derive(Clone, Copy)]
pub struct OptionTable<'a> {
    /// `None` stands for any command.
    pub command: Option<Command>,
    pub dialect: &'a SlurmDialect,
}

impl<'a> OptionTable<'a> {
    fn belongs(self, row: &Definition) -> bool {
        self.command.is_none_or(|command| row.form.commands.contains(&command))
    }

    fn rows(self) -> impl Iterator<Item = &'static Definition> {
        DEFINITIONS
            .iter()
            .filter(move |row| row.exists_in(self.dialect.version) && self.belongs(row))
    }

    /// Picks the row that accepts most, where one name has several.
    fn laxest(rows: impl Iterator<Item = &'static Definition>) -> Option<&'static Definition> {
        rows.min_by_key(|row| row.takes() != Takes::Optional)
    }

    pub fn short(self, letter: char) -> Lookup {
        let is_it = |row: &Definition| row.form.short == Some(letter);
        match Self::laxest(self.rows().filter(|row| is_it(row))) {
            Some(row) => Lookup::Found(row),
            None => Lookup::Missing(self.elsewhere(is_it).unwrap_or(Reason::Unknown)),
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
                rows.iter().filter(|other| other.exists_in(Some(row.form.first))).count() == 1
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
            .or_else(|| self.near_misses(name).first().map(|&it| Reason::NearMiss(it.to_owned())))
            .or_else(|| {
                let own = self.rows().map(|row| row.option);
                lookalikes::meant(&plain(name), own).map(Reason::Lookalike)
            });
        Lookup::Missing(reason.unwrap_or(Reason::Unknown))
    }

    fn elsewhere(self, is_it: impl Fn(&Definition) -> bool) -> Option<Reason> {
        let row =
            DEFINITIONS.iter().filter(|row| is_it(row)).min_by_key(|row| !self.belongs(row))?;
        Some(match self.belongs(row) {
            false => Reason::OtherCommand(*row.form.commands.first()?),
            true if self.dialect.before(row.form.first) => Reason::AddedIn(row.form.first),
            true => Reason::RemovedAfter(row.form.last),
        })
    }

    /// The option that a name is a slip for, if it can be no other.
    pub fn clear_slip(self, typed: &str) -> Option<&'a str> {
        let [meant] = self.near_misses(typed)[..] else { return None };
        (!lookalikes::says_otherwise(&plain(typed), meant)).then_some(meant)
    }

    /// The options that are nearest to a name, if they are near.
    ///
    /// Stricter than other suggestions: plugins add real options, such as `--container-image`,
    /// that are only a few letters from Slurm's own.
    fn near_misses(self, typed: &str) -> Vec<&'a str> {
        let typed = plain(typed);
        let tolerance = |name: &str| match typed.len().max(name.len()) {
            0..4 => 0,
            4..9 => 1,
            _ => 2,
        };
        let extras = self.dialect.extra_options.iter().map(String::as_str);
        let mut near: Vec<(usize, &str)> = self
            .rows()
            .map(|row| -> &str { row.option.name() })
            .chain(extras)
            .filter(|name| name.len().abs_diff(typed.len()) <= tolerance(name))
            .map(|name| (strsim::osa_distance(&typed, name), name))
            .filter(|&(distance, name)| distance <= tolerance(name))
            .collect();
        let least = near.iter().map(|(distance, _)| *distance).min();
        near.retain(|(distance, _)| Some(*distance) == least);
        let names: IndexSet<&str> = near.into_iter().map(|(_, name)| name).collect();
        names.into_iter().collect()
    }
}

/// An entry of `required_options` or `forbidden_options` in a spec, such as `--mem`, `-A` or `--qos=large`.
pub struct Requirement<'a> {
    /// The name as written, without dashes.
    pub name: &'a str,
    pub lookup: Lookup,
    /// Empty if any value will do.
    pub value: &'a str,
}

impl<'a> Requirement<'a> {
    pub fn parse(text: &'a str, dialect: &SlurmDialect) -> Self {
        let is_short =
            matches!(text.as_bytes(), [b'-', letter, ..] if letter.is_ascii_alphabetic());
        let (typed, value) = if is_short {
            (&text[..2], text[2..].trim_start_matches(['=', ' ']))
        } else {
            text.split_once(['=', ' ']).unwrap_or((text, ""))
        };
        let (name, options) =
            (typed.trim_start_matches('-'), OptionTable { command: None, dialect });
        let lookup = match *name.as_bytes() {
            [letter] => options.short(letter.into()),
            _ => options.long(name),
        };
        Self { name, lookup, value }
    }

    /// The option, if it is one of Slurm's own.
    pub fn option(&self) -> Option<Opt> {
        if let Lookup::Found(row) = self.lookup { Some(row.option) } else { None }
    }

    /// Whether a job that gives `other` as it is written gives this too.
    pub fn covers(&self, other: &Requirement) -> bool {
        let is_same = match self.option() {
            Some(option) => other.option() == Some(option),
            None => self.name == other.name,
        };
        is_same && self.literal_value().is_none_or(|own| own.eq_ignore_ascii_case(other.value))
    }

    /// The value, unless there is none or it is a placeholder.
    pub fn literal_value(&self) -> Option<&'a str> {
        (!self.value.is_empty() && !self.value.contains(['<', '$', '['])).then_some(self.value)
    }
}

/// A name as Slurm would spell it.
fn plain(typed: &str) -> String {
    typed.to_lowercase().replace('_', "-").replace(TYPOGRAPHIC_DASHES, "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(name: &str, version: Option<Version>) -> Result<&'static str, Reason> {
        let dialect =
            SlurmDialect { version, extra_options: vec!["uenv".into()], ..SlurmDialect::default() };
        match (OptionTable { command: Some(Command::Sbatch), dialect: &dialect }).long(name) {
            Lookup::Found(row) => Ok(row.option.name()),
            Lookup::Extra => Ok("(extra)"),
            Lookup::Missing(reason) => Err(reason),
        }
    }

    #[test]
    fn flags_are_told_from_options_that_need_a_value() {
        assert!(["--hold", "-H", "--exclusive", "--wait"].into_iter().all(needs_no_value));
        assert!(!["--time", "-t", "--pty", "--ho", "-"].into_iter().any(needs_no_value));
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
            ("container-image", Reason::Unknown),
            ("view", Reason::Unknown),
        ] {
            assert_eq!(find(typed, Some(Version(23, 2))), Err(reason), "{typed}");
        }
    }
}
