//! Values that Slurm accepts, but does not read as their author meant.

use base::diagnostic::{Diagnostic, Rule, Severity};
use base::suggest;

use super::example::job;
use super::keywords::{self, MAIL_TYPES};
use super::options::is_option;
use super::submission::Word;
use super::version::{Dialect, Version};

const FILES: [&str; 3] = ["output", "error", "input"];

pub static SUSPICIOUS_OPTION_VALUE: Rule = Rule {
    name: "suspicious-option-value",
    severity: Severity::Warning,
    properties: &[],
    summary: "Slurm accepts a value, but does not read it as the author meant.",
    explanation: "`--output==log` writes to a file called `=log`, an option without its value \
                  swallows the next option, `~` is no home folder in a directive, and a misspelt \
                  mail type is dropped without a word.",
    failing: job!("#SBATCH --output==job.log"),
    passing: job!("#SBATCH --output=job.log"),
};

pub static UNEXPANDED_VARIABLE: Rule = Rule {
    name: "unexpanded-variable",
    severity: Severity::Warning,
    properties: &[],
    summary: "A directive uses a shell variable, which Slurm takes as plain text.",
    explanation: "No shell reads `#SBATCH` lines. Give the option on the command line of sbatch, \
                  or in file names use Slurm's own patterns, such as `%j` and `%u`.",
    failing: job!("#SBATCH --output=job-$SLURM_JOB_ID.log"),
    passing: job!("#SBATCH --output=job-%j.log"),
};

pub fn unexpanded(name: &str, word: &Word) -> Option<Diagnostic> {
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
    let help = match pattern.filter(|_| FILES.contains(&name)) {
        Some(pattern) => format!("write `{pattern}`, which Slurm replaces itself"),
        None => format!("write the value itself, or give `--{name}` on the command line of sbatch"),
    };
    let message = format!(
        "Slurm does not expand variables in directives, and takes `{}` as it is",
        word.text
    );
    Some(Diagnostic::new(&UNEXPANDED_VARIABLE, word.span.clone(), message).help(help))
}

pub fn doubled_equals(name: &str, word: &Word) -> Option<Diagnostic> {
    let is_doubled = word.text.starts_with('=') && word.unknown_from != Some(0);
    is_doubled.then(|| {
        let message = format!("the value of `--{name}` is `{}`, with the equals sign", word.text);
        Diagnostic::new(&SUSPICIOUS_OPTION_VALUE, word.span.clone(), message)
            .help("a long option takes one `=`, and a short option none")
    })
}

pub fn misread(name: &str, word: &Word) -> Option<Diagnostic> {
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

/// A path that leads elsewhere than it seems to, so that the job fails or its output is lost.
pub fn lost_path(
    name: &str,
    word: &Word,
    is_directive: bool,
    dialect: &Dialect,
) -> Option<Diagnostic> {
    let known = word.text.get(..word.unknown_from.unwrap_or(word.text.len()))?;
    let folder = known.rsplit_once('/').map_or("", |(folder, _)| folder);
    let is_path = FILES.contains(&name) || name == "chdir";
    let finding =
        |message: String| Diagnostic::new(&SUSPICIOUS_OPTION_VALUE, word.span.clone(), message);
    if is_directive && is_path && known.starts_with('~') {
        let message = format!("Slurm does not expand `~`, and takes `{}` as it is", word.text);
        return Some(
            finding(message).help("write the whole path, or one from where the job is submitted"),
        );
    }
    // From 23.02 on, Slurm makes the folders of output files.
    let is_new = ["%j", "%J", "%A"].iter().any(|id| folder.contains(id));
    if !is_new || !["output", "error"].contains(&name) || dialect.since(Version(23, 2)) {
        return None;
    }
    let message =
        format!("`{folder}` cannot exist before the job, and Slurm makes it only from 23.02 on");
    let severity = if dialect.version.is_some() { Severity::Warning } else { Severity::Note };
    Some(finding(message).severity(severity).help("put the job's number in the name of the file"))
}

pub fn left_empty(name: &str, word: &Word) -> Option<Diagnostic> {
    (word.text.is_empty() && ["account", "qos"].contains(&name)).then(|| {
        let message = format!("Slurm refuses an empty `--{name}` where it enforces accounting");
        Diagnostic::new(&SUSPICIOUS_OPTION_VALUE, word.span.clone(), message)
            .help("add a value, or remove the option")
    })
}
