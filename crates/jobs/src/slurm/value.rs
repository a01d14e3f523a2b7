//! Reads the value of an option, and reports what Slurm refuses or silently misreads.

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};
use base::hostlist::{self, HostList};

use super::arguments::{Argument, INVALID_OPTION_VALUE};
use super::array::Array;
use super::constraint::{self, Constraint};
use super::gres::{self, GPU, GresName, PerTask};
use super::misreading::{doubled_equals, left_empty, lost_path, misread, unexpanded};
use super::submission::{Command, Form, Reading, Submission, Word};
use super::version::{Dialect, Version};
use super::{keywords, numbers};

/// The most items that are read from one comma-separated value.
pub const MAX_ITEMS: usize = 200;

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
    Nodes(u64, Option<u64>),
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

enum Fault {
    Invalid(String),
    TooLarge(String),
}

impl From<&str> for Fault {
    fn from(help: &str) -> Self {
        Self::Invalid(help.to_owned())
    }
}

pub fn read(
    argument: &Argument,
    submission: &Submission,
    dialect: &Dialect,
    out: &mut Vec<Diagnostic>,
) -> Value {
    let name = argument.name;
    let Some(word) = &argument.value else { return Value::Flag };
    let is_directive = submission.form == Form::Directives;
    let variable = is_directive.then(|| unexpanded(name, word)).flatten();
    let stands_for_something = variable.is_some() && submission.reading != Reading::Literal;
    out.extend(variable.or_else(|| lost_path(name, word, is_directive, dialect)));
    if word.unknown_from.is_some() || stands_for_something {
        out.extend(doubled_equals(name, word));
        return gres_before_placeholder(name, word).map_or(Value::Unknown, Value::SomeGres);
    }
    let shown = &word.text;
    let command = (submission.reading != Reading::Mention).then_some(submission.command);
    match parse(name, &word.text, command, dialect) {
        Ok(value) => {
            out.extend(doubled_equals(name, word).or_else(|| misread(name, word)));
            out.extend(left_empty(name, word).filter(|_| submission.reading == Reading::Literal));
            return value;
        }
        Err(Fault::Invalid(help)) => {
            let help = match argument.origin {
                Some(scheduler) => {
                    format!("sbatch reads the line in this way: {}", scheduler.advice())
                }
                None if shown.starts_with('=') => "remove the `=` before the value".to_owned(),
                None => help,
            };
            let message = match shown.as_str() {
                "" => format!("`--{name}` needs a value"),
                _ => format!("`{shown}` is not a valid value of `--{name}`"),
            };
            out.push(Diagnostic::new(&INVALID_OPTION_VALUE, word.span.clone(), message).help(help));
        }
        Err(Fault::TooLarge(reason)) => {
            let message = format!("the value of `--{name}` is too large to check: {reason}");
            out.push(Diagnostic::new(&LIMIT_EXCEEDED, word.span.clone(), message));
        }
    }
    Value::Unknown
}

fn parse(
    name: &str,
    text: &str,
    command: Option<Command>,
    dialect: &Dialect,
) -> Result<Value, Fault> {
    let old = dialect.is_old();
    let listed = || match text.matches(',').count() < MAX_ITEMS {
        true => Ok(text),
        false => Err(Fault::TooLarge(format!("it has more than {MAX_ITEMS} items"))),
    };
    Ok(match name {
        "time" | "time-min" => Value::Number(
            numbers::minutes(text)
                .ok_or("write minutes, `hours:minutes:seconds` or `days-hours:minutes:seconds`")?,
        ),
        "mem" | "mem-per-cpu" | "mem-per-gpu" | "tmp" => {
            // Before 20.11, only the first letter of the unit counts.
            let unit = text.find(|c: char| c.is_ascii_alphabetic());
            let end =
                unit.filter(|_| dialect.before(Version(20, 11))).map_or(text.len(), |at| at + 1);
            let size = numbers::mebibytes(&text[..end]);
            Value::Number(size.ok_or("write a whole number with K, M, G or T, such as `1500M`")?)
        }
        "ntasks" | "cpus-per-task" | "threads-per-core" | "ntasks-per-node" | "ntasks-per-core"
        | "ntasks-per-socket" | "ntasks-per-gpu" | "mincpus" | "cpus-per-gpu"
        | "sockets-per-node" | "cores-per-socket" => {
            let count = numbers::whole(text).filter(|count| (1..=MAX_COUNT).contains(count));
            Value::Number(count.ok_or("write a whole number above zero")?)
        }
        "segment" => {
            let nodes = numbers::whole(text).filter(|&nodes| nodes < u16::MAX.into());
            Value::Number(nodes.ok_or("write a number of nodes")?)
        }
        "nodes" => {
            let range = numbers::node_range(text, !old)
                .filter(|&(least, most)| least > 0 || most.is_some());
            let (least, most) =
                range.ok_or("write a number above zero, or a rising range such as `2-4`")?;
            Value::Nodes(least, most)
        }
        "extra-node-info" => {
            Value::Topology(numbers::topology(text).ok_or("write `sockets:cores:threads`")?)
        }
        "gres" if keywords::is_one_of(text, &["help", "list"]) => Value::Unknown,
        "tres-per-task" => Value::PerTask(PerTask::parse(listed()?, dialect).ok_or(
            match dialect.before(Version(23, 11)) {
                true => "write `cpu:COUNT` or `gres:NAME:COUNT`, parted by commas",
                false => "write `cpu=COUNT` or `gres/NAME=COUNT`, parted by commas",
            },
        )?),
        "partition" if text.trim_matches(',').is_empty() => {
            return Err("name a partition, or remove the option".into());
        }
        "clusters" if text.is_empty() => return Err("name a cluster, or remove the option".into()),
        "gres" => Value::Gres(
            gres::parse(listed()?, None, dialect)
                .ok_or("write `name:count` or `name:type:count`, such as `gpu:a100:2`")?,
        ),
        "gpus" | "gpus-per-node" | "gpus-per-task" | "gpus-per-socket" => Value::Gres(
            gres::parse(listed()?, Some(GPU), dialect)
                .ok_or("write `[type:]count`, such as `a100:2`")?,
        ),
        "partition" | "qos" | "clusters" | "licenses" => listed().map(|_| Value::Text)?,
        "array" => Value::Array(
            Array::parse(text)
                .ok_or("write indices such as `0-9`, `1,3,5`, `0-15:4` or `1-100%10`")?,
        ),
        "constraint" | "prefer" => {
            Value::Constraint(Constraint::parse(text, old).map_err(|error| match error {
                constraint::Error::Syntax(help) => Fault::from(help),
                constraint::Error::TooLarge => Fault::TooLarge(format!(
                    "the limits are {} operators and {} levels of parentheses",
                    constraint::MAX_OPERATORS,
                    constraint::MAX_DEPTH
                )),
            })?)
        }
        "nodelist" | "exclude" => hosts(text, old)?,
        _ => keywords::check(name, text, command, dialect)
            .map(|()| Value::Text)
            .map_err(Fault::Invalid)?,
    })
}

/// What is known of `gpu:v100:<count>`.
fn gres_before_placeholder(name: &str, word: &Word) -> Option<Vec<(GresName, u64)>> {
    let known = word.text.get(..word.unknown_from?)?.strip_suffix([':', ','])?;
    let implied = name.starts_with("gpus").then_some(GPU);
    let is_gres = name == "gres" || implied.is_some();
    (is_gres && known.matches(',').count() < MAX_ITEMS)
        .then(|| gres::parse(known, implied, &Dialect::default()))?
}

fn hosts(text: &str, old: bool) -> Result<Value, Fault> {
    // With a slash it names a file of hosts.
    if text.contains('/') {
        return Ok(Value::Unknown);
    }
    if old && hostlist::has_text_after_brackets(text) {
        return Err("this version of Slurm takes no text after the last `]` of a name".into());
    }
    HostList::parse(text).map(Value::Hosts).map_err(|error| match error.kind {
        hostlist::ErrorKind::TooLarge => Fault::TooLarge(error.to_string()),
        _ => Fault::Invalid(error.to_string()),
    })
}
