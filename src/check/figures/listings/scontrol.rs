//! Reads `scontrol show partition` and `scontrol show node`, whole or abridged.

use super::Field;
use super::columns::Listing;
use super::slurm_tables::{Form, add_value};

const OF_PARTITIONS: &[(&str, &str, Form)] = &[
    ("MaxTime", "Max time", Form::Time),
    ("DefaultTime", "Default time", Form::Time),
    ("MaxNodes", "Max nodes per job", Form::Count),
    ("MaxCPUsPerNode", "Max CPUs per node", Form::Count),
    ("TotalNodes", "Total nodes", Form::Count),
    ("TotalCPUs", "Total CPUs", Form::Count),
    ("DefMemPerCPU", "Default memory per CPU", Form::Megabytes),
    ("DefMemPerNode", "Default memory per node", Form::Megabytes),
    ("DefMemPerGPU", "Default memory per GPU", Form::Megabytes),
    ("MaxMemPerCPU", "Max memory per CPU", Form::Megabytes),
    ("MaxMemPerNode", "Max memory per node", Form::Megabytes),
];

const OF_NODES: &[(&str, &str, Form)] = &[
    ("CPUTot", "CPUs per node", Form::Count),
    ("CPUs", "CPUs per node", Form::Count),
    ("Sockets", "Sockets per node", Form::Count),
    ("CoresPerSocket", "Cores per socket", Form::Count),
    ("ThreadsPerCore", "Threads per core", Form::Count),
    ("RealMemory", "Memory per node", Form::NodeMemory),
    ("Gres", "GPUs per node", Form::Gres),
];

pub fn read(lines: &[Field<'_>]) -> Vec<Listing<'static>> {
    let kinds = [("PartitionName=", "Partition", OF_PARTITIONS), ("NodeName=", "Hosts", OF_NODES)];
    let records = |(start, names, keys): (&str, &'static str, &[(&str, &'static str, Form)])| {
        let mut listing = Listing::of(names);
        let mut is_open = false;
        for line in lines {
            let text = line.text.trim_start();
            if let Some(name) = text.strip_prefix(start).and_then(|it| it.split(' ').next()) {
                listing.start_row(line.part(name));
                is_open = true;
            } else if text.is_empty()
                || text.split('=').next().is_some_and(|it| it.ends_with("Name"))
            {
                is_open = false;
            }
            for word in line.words().filter(|_| is_open) {
                let Some((key, value)) = word.text.split_once('=') else { continue };
                if let Some(&(_, heading, form)) = keys.iter().find(|(own, ..)| *own == key) {
                    add_value(&mut listing, heading, form, word.part(value));
                }
            }
        }
        listing
    };
    kinds.into_iter().map(records).collect()
}
