//! Reads the value of an option, and reports what Slurm refuses or silently misreads.

use super::arguments::{Argument, INVALID_OPTION_VALUE};
use super::array::Array;
use super::constraint::{self, Constraint};
use super::example::job;
use super::gres::{self, GPU, GresName};
use super::keywords::{self, MAIL_TYPES};
use super::numbers;
use super::options::is_option;
use super::submission::{Form, Reading, Submission, Word};
use super::version::Dialect;
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::files::LIMIT_EXCEEDED;
use crate::hostlist::{self, HostList};
use crate::suggest;

/// The most items that are read from one comma-separated value.
const MAX_ITEMS: usize = 200;

pub static SUSPICIOUS_OPTION_VALUE: Rule = Rule {
    name: "suspicious-option-value",
    severity: Severity::Warning,
    summary: "Slurm accepts a value, but does not read it as the author meant.",
    explanation: "`--output==log` writes to a file called `=log`, an option without its value \
                  swallows the next option, and a misspelt mail type is dropped without a word.",
    failing: job!("#SBATCH --output==job.log"),
    passing: job!("#SBATCH --output=job.log"),
};

pub static UNEXPANDED_VARIABLE: Rule = Rule {
    name: "unexpanded-variable",
    severity: Severity::Warning,
    summary: "A directive uses a shell variable, which Slurm takes as plain text.",
    explanation: "No shell reads `#SBATCH` lines. Give the option on the command line of sbatch, \
                  or in file names use Slurm's own patterns, such as `%j` and `%u`.",
    failing: job!("#SBATCH --output=job-$SLURM_JOB_ID.log"),
    passing: job!("#SBATCH --output=job-%j.log"),
};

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
    let variable = (submission.form == Form::Directives).then(|| unexpanded(name, word)).flatten();
    let stands_for_something = variable.is_some() && submission.reading != Reading::Literal;
    out.extend(variable);
    if word.unknown_from.is_some() || stands_for_something {
        out.extend(doubled_equals(name, word));
        return gres_before_placeholder(name, word).map_or(Value::Unknown, Value::SomeGres);
    }
    let shown = &word.text;
    match parse(name, &word.text, dialect) {
        Ok(value) => {
            out.extend(doubled_equals(name, word).or_else(|| misread(name, word)));
            return value;
        }
        Err(Fault::Invalid(help)) => {
            let help = if shown.starts_with('=') {
                "remove the `=` before the value".to_owned()
            } else {
                help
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

fn parse(name: &str, text: &str, dialect: &Dialect) -> Result<Value, Fault> {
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
        "mem" | "mem-per-cpu" | "mem-per-gpu" | "tmp" => Value::Number(
            numbers::mebibytes(text)
                .ok_or("write a whole number with K, M, G or T, such as `1500M`")?,
        ),
        "ntasks" | "cpus-per-task" | "threads-per-core" => Value::Number(
            numbers::whole(text).filter(|&n| n > 0).ok_or("write a whole number above zero")?,
        ),
        "ntasks-per-node" | "ntasks-per-core" | "ntasks-per-socket" | "ntasks-per-gpu"
        | "mincpus" | "cpus-per-gpu" | "sockets-per-node" | "cores-per-socket" => {
            let number = numbers::whole(text).filter(|&n| n > 0 || !old);
            Value::Number(number.ok_or("write a whole number above zero")?)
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
        "gres" => Value::Gres(
            gres::parse(listed()?, None, old)
                .ok_or("write `name[:type][:count]`, such as `gpu:a100:2`")?,
        ),
        "gpus" | "gpus-per-node" | "gpus-per-task" | "gpus-per-socket" => Value::Gres(
            gres::parse(listed()?, Some(GPU), old)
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
        _ => keywords::check(name, text, dialect).map(|()| Value::Text).map_err(Fault::Invalid)?,
    })
}

/// What is known of `gpu:v100:<count>`.
fn gres_before_placeholder(name: &str, word: &Word) -> Option<Vec<(GresName, u64)>> {
    let known = word.text.get(..word.unknown_from?)?.strip_suffix([':', ','])?;
    let implied = name.starts_with("gpus").then_some(GPU);
    let is_gres = name == "gres" || implied.is_some();
    (is_gres && known.matches(',').count() < MAX_ITEMS)
        .then(|| gres::parse(known, implied, false))?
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

fn unexpanded(name: &str, word: &Word) -> Option<Diagnostic> {
    let known = word.text.get(..word.unknown_from.unwrap_or(word.text.len()))?;
    let starts_name = |c: char| c.is_ascii_alphanumeric() || "_{(".contains(c);
    let at = known
        .match_indices('$')
        .map(|(at, _)| at)
        .find(|at| known[at + 1..].starts_with(starts_name))?;
    // The text of `--wrap` does reach a shell.
    if name == "wrap" {
        return None;
    }
    let variable = known[at + 1..].trim_start_matches('{');
    let variable = variable.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    let pattern = match variable {
        "SLURM_JOB_ID" | "SLURM_JOBID" => Some("%j"),
        "SLURM_JOB_NAME" => Some("%x"),
        "SLURM_ARRAY_JOB_ID" => Some("%A"),
        "SLURM_ARRAY_TASK_ID" => Some("%a"),
        "USER" => Some("%u"),
        _ => None,
    };
    let help = match pattern.filter(|_| ["output", "error", "input"].contains(&name)) {
        Some(pattern) => format!("write `{pattern}`, which Slurm replaces itself"),
        None => format!("write the value itself, or give `--{name}` on the command line of sbatch"),
    };
    let message = format!(
        "Slurm does not expand variables in directives, and takes `{}` as it is",
        word.text
    );
    Some(Diagnostic::new(&UNEXPANDED_VARIABLE, word.span.clone(), message).help(help))
}

fn doubled_equals(name: &str, word: &Word) -> Option<Diagnostic> {
    let is_doubled = word.text.starts_with('=') && word.unknown_from != Some(0);
    is_doubled.then(|| {
        let message = format!("the value of `--{name}` is `{}`, with the equals sign", word.text);
        Diagnostic::new(&SUSPICIOUS_OPTION_VALUE, word.span.clone(), message)
            .help("a long option takes one `=`, and a short option none")
    })
}

fn misread(name: &str, word: &Word) -> Option<Diagnostic> {
    let text = word.text.as_str();
    let (message, help) =
        if text.strip_prefix("--").and_then(|rest| rest.split('=').next()).is_some_and(is_option) {
            (
                format!("`{text}` is taken as the value of `--{name}`"),
                format!("give `--{name}` a value of its own"),
            )
        } else if name == "mail-type" {
            let dropped = text
                .split(',')
                .find(|kind| !kind.is_empty() && !keywords::is_one_of(kind, MAIL_TYPES))?;
            (
                format!("`{dropped}` is no mail type, and is ignored"),
                suggest::help(dropped, MAIL_TYPES.iter().copied()),
            )
        } else {
            return None;
        };
    Some(Diagnostic::new(&SUSPICIOUS_OPTION_VALUE, word.span.clone(), message).help(help))
}
