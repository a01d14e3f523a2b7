//! The value of an option, and the grammar that each option reads it with.

use base::hostlist::{self, HostList};
use spec::{GPU, GresName};

use super::array::Array;
use super::constraint::Constraint;
use super::gres::PerTask;
use super::{Opt, ValueError, gres, keywords, numbers};
use crate::slurm::version::{SlurmDialect, Version};
use crate::submission::{Command, Word};

/// The most items that are read from one comma-separated value.
pub const MAX_ITEMS: usize = 200;

/// The options that count GPUs without naming the resource.
const GPU_OPTIONS: [Opt; 4] = [Opt::Gpus, Opt::GpusPerNode, Opt::GpusPerTask, Opt::GpusPerSocket];

/// Slurm reads counts into a C `int`.
const MAX_COUNT: u64 = i32::MAX as u64;

#[derive(Clone, Debug)]
pub enum Value {
    /// An option that was given without a value.
    Flag,
    /// Text whose form, if it has one, is right.
    Text,
    /// A count, or a size in MiB, or a time in minutes.
    Number(u64),
    /// The fewest and the most nodes.
    Nodes(u64, Option<u64>),
    /// Sockets, cores and threads.
    Topology([Option<u64>; 3]),
    Gres(Vec<(GresName, u64)>),
    /// The names in a list of generic resources whose last count is a placeholder.
    SomeGres(Vec<(GresName, u64)>),
    PerTask(PerTask),
    Constraint(Constraint),
    Hosts(HostList),
    Array(Array),
    /// A placeholder, or a value that has been reported as wrong.
    Unknown,
}

/// An amount of memory in MiB, and what it is for. Zero for a node means all of its memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryPer {
    Node(u64),
    Cpu(u64),
    Gpu(u64),
}

/// `command` is `None` where the option may belong to any.
pub fn parse_value(
    option: Opt,
    text: &str,
    command: Option<Command>,
    dialect: &SlurmDialect,
) -> Result<Value, ValueError> {
    let old = dialect.up_to_22_05();
    let listed = || match text.matches(',').count() < MAX_ITEMS {
        true => Ok(text),
        false => Err(ValueError::TooLarge(format!("it has more than {MAX_ITEMS} items"))),
    };
    Ok(match option {
        Opt::Time | Opt::TimeMin => Value::Number(
            numbers::minutes(text)
                .ok_or("write minutes, `hours:minutes:seconds` or `days-hours:minutes:seconds`")?,
        ),
        Opt::Mem | Opt::MemPerCpu | Opt::MemPerGpu | Opt::Tmp => {
            // Before 20.11, only the first letter of the unit counts.
            let end = match text.find(|c: char| c.is_ascii_alphabetic()) {
                Some(unit) if dialect.before(Version(20, 11)) => unit + 1,
                _ => text.len(),
            };
            let size = numbers::mebibytes(&text[..end]);
            Value::Number(size.ok_or("write a whole number with K, M, G or T, such as `1500M`")?)
        }
        Opt::Ntasks
        | Opt::CpusPerTask
        | Opt::ThreadsPerCore
        | Opt::NtasksPerNode
        | Opt::NtasksPerCore
        | Opt::NtasksPerSocket
        | Opt::NtasksPerGpu
        | Opt::Mincpus
        | Opt::CpusPerGpu
        | Opt::SocketsPerNode
        | Opt::CoresPerSocket => {
            let count = numbers::whole(text).filter(|count| (1..=MAX_COUNT).contains(count));
            Value::Number(count.ok_or("write a whole number above zero")?)
        }
        Opt::Segment => {
            let nodes = numbers::whole(text).filter(|&nodes| nodes < u16::MAX.into());
            Value::Number(nodes.ok_or("write a number of nodes")?)
        }
        Opt::Nodes => {
            let range = numbers::node_range(text, !old)
                .filter(|&(least, most)| least > 0 || most.is_some());
            let (least, most) =
                range.ok_or("write a number above zero, or a rising range such as `2-4`")?;
            Value::Nodes(least, most)
        }
        Opt::ExtraNodeInfo => {
            Value::Topology(numbers::topology(text).ok_or("write `sockets:cores:threads`")?)
        }
        Opt::Gres if keywords::is_one_of(text, &["help", "list"]) => Value::Unknown,
        Opt::TresPerTask => Value::PerTask(PerTask::parse(listed()?, dialect).ok_or(
            match dialect.before(Version(23, 11)) {
                true => "write `cpu:COUNT` or `gres:NAME:COUNT`, parted by commas",
                false => "write `cpu=COUNT` or `gres/NAME=COUNT`, parted by commas",
            },
        )?),
        Opt::Partition if text.trim_matches(',').is_empty() => {
            return Err("name a partition, or remove the option".into());
        }
        Opt::Clusters if text.is_empty() => {
            return Err("name a cluster, or remove the option".into());
        }
        Opt::Gres => Value::Gres(
            gres::parse(listed()?, None, dialect)
                .ok_or("write `name:count` or `name:type:count`, such as `gpu:a100:2`")?,
        ),
        _ if GPU_OPTIONS.contains(&option) => Value::Gres(
            gres::parse(listed()?, Some(GPU), dialect)
                .ok_or("write `[type:]count`, such as `a100:2`")?,
        ),
        Opt::Partition | Opt::Qos | Opt::Clusters | Opt::Licenses => {
            listed().map(|_| Value::Text)?
        }
        Opt::Array => Value::Array(
            Array::parse(text)
                .ok_or("write indices such as `0-9`, `1,3,5`, `0-15:4` or `1-100%10`")?,
        ),
        Opt::Constraint | Opt::Prefer => Value::Constraint(Constraint::parse(text, old)?),
        Opt::Nodelist | Opt::Exclude => hosts(text, old)?,
        _ => keywords::check(option, text, command, dialect)
            .map(|()| Value::Text)
            .map_err(ValueError::Invalid)?,
    })
}

/// What is known of `gpu:v100:<count>`.
pub fn gres_before_placeholder(option: Opt, word: &Word) -> Option<Vec<(GresName, u64)>> {
    let known = word.text.get(..word.unknown_from?)?.strip_suffix([':', ','])?;
    let implied = GPU_OPTIONS.contains(&option).then_some(GPU);
    let is_gres = option == Opt::Gres || implied.is_some();
    let is_readable = is_gres && known.matches(',').count() < MAX_ITEMS;
    if is_readable { gres::parse(known, implied, &SlurmDialect::default()) } else { None }
}

fn hosts(text: &str, old: bool) -> Result<Value, ValueError> {
    // With a slash it names a file of hosts.
    if text.contains('/') {
        return Ok(Value::Unknown);
    }
    if old && hostlist::has_text_after_brackets(text) {
        return Err("this version of Slurm takes no text after the last `]` of a name".into());
    }
    HostList::parse(text).map(Value::Hosts).map_err(|error| match error.kind {
        hostlist::ErrorKind::TooLarge => ValueError::TooLarge(error.to_string()),
        _ => ValueError::Invalid(error.to_string()),
    })
}
