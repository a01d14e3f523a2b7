//! The options of a command on a cluster, for an editor that offers and explains them.

use spec::{Resource, Scheduler};

use super::{Lookup, Opt, OptionProperty, OptionTable, TABLE, Takes};
use crate::slurm::version::{SlurmDialect, Version};
use crate::submission::Command;

/// An option as a user may type it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    /// With its dashes.
    pub long: String,
    pub short: Option<char>,
    pub takes: Takes,
}

/// The options of one command, or of all three.
#[derive(Clone, Copy)]
pub struct Catalog<'a> {
    pub command: Option<Command>,
    /// Without one, the options are those of the newest Slurm.
    pub scheduler: Option<&'a Scheduler>,
}

impl Catalog<'_> {
    fn dialect(self) -> SlurmDialect {
        self.scheduler.map(SlurmDialect::of).unwrap_or_default()
    }

    /// Each option that users may give, in the order of the names, and then those of plugins.
    pub fn all(self) -> Vec<Listed> {
        let dialect = self.dialect();
        let version = dialect.version.unwrap_or(Version::NEWEST);
        let rows = TABLE.iter().filter(|(option, form)| {
            form.alias.is_none()
                && (form.first..=form.last).contains(&version)
                && self.command.is_none_or(|command| form.commands.contains(&command))
                && !option.is(OptionProperty::AdminOnly)
        });
        let mut all = Vec::from_iter(rows.map(|(option, form)| Listed {
            long: option.long().to_owned(),
            short: form.short,
            takes: form.takes,
        }));
        all.dedup_by(|a, b| a.long == b.long);
        let extra = dialect.extra_options.iter().map(|name| format!("--{name}"));
        all.extend(extra.map(|long| Listed { long, short: None, takes: Takes::Optional }));
        all
    }

    /// The option that `--name`, the start of a name, or `-x` stands for.
    pub fn find(self, typed: &str) -> Option<(Opt, Takes)> {
        let table = OptionTable { command: self.command, dialect: &self.dialect() };
        let found = match typed.strip_prefix("--") {
            Some(name) => table.long(name),
            None => table.short(typed.strip_prefix('-')?.parse().ok()?),
        };
        if let Lookup::Found(row) = found { Some((row.option, row.takes())) } else { None }
    }
}

impl Opt {
    /// What it asks for, if a spec can limit that.
    pub fn resource(self) -> Option<Resource> {
        use Opt::*;
        Some(match self {
            Time | TimeMin => Resource::Time,
            Nodes => Resource::Nodes,
            Ntasks | NtasksPerNode | CpusPerTask | CpusPerGpu | Mincpus => Resource::Cpus,
            Mem | MemPerCpu | MemPerGpu => Resource::Memory,
            Gres | Gpus | GpusPerNode | GpusPerSocket | GpusPerTask => Resource::Gpus,
            _ => return None,
        })
    }
}
