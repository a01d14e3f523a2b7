//! Reads the value of an option, and reports what Slurm refuses or does not read as its author meant.

use base::diagnostic::{Diagnostic, Fix, LIMIT_EXCEEDED, Safety, Severity};
use base::suggest;

use crate::rules::{INVALID_OPTION_VALUE, SUSPICIOUS_OPTION_VALUE, UNEXPANDED_VARIABLE};
use crate::slurm::options::keywords::MAIL_TYPES;
use crate::slurm::options::{
    Opt, Value, ValueError, gres_before_placeholder, is_option, keywords, parse_value,
};
use crate::slurm::script::arguments::GivenOption;
use crate::slurm::script::fixes;
use crate::slurm::version::{SlurmDialect, Version};
use crate::submission::{Form, Reading, Submission, Word};

const FILES: [Opt; 3] = [Opt::Output, Opt::Error, Opt::Input];

pub fn read(
    argument: &GivenOption,
    submission: &Submission,
    dialect: &SlurmDialect,
    out: &mut Vec<Diagnostic>,
) -> Value {
    let option = argument.option;
    let Some(word) = &argument.value else { return Value::Flag };
    let is_directive = submission.form == Form::Directives;
    // The text of `--wrap` does reach a shell.
    let variable =
        if is_directive && option != Opt::Wrap { unexpanded(option, word) } else { None };
    let stands_for_something = variable.is_some() && submission.reading != Reading::Literal;
    out.extend(variable.or_else(|| lost_path(option, word, is_directive, dialect)));
    if word.unknown_from.is_some() || stands_for_something {
        out.extend(doubled_equals(option, word));
        return gres_before_placeholder(option, word).map_or(Value::Unknown, Value::SomeGres);
    }
    let shown = &word.text;
    match parse_value(option, &word.text, submission.known_command(), dialect) {
        Ok(value) => {
            out.extend(doubled_equals(option, word).or_else(|| misread(option, word)));
            if submission.reading == Reading::Literal {
                out.extend(left_empty(option, word));
            }
            return value;
        }
        Err(ValueError::Invalid(help)) => {
            let help = match argument.origin {
                Some(scheduler) => {
                    format!("sbatch reads the line in this way: {}", scheduler.advice())
                }
                None if shown.starts_with('=') => "remove the `=` before the value".to_owned(),
                None => help,
            };
            let message = match shown.as_str() {
                "" => format!("`--{option}` needs a value"),
                _ => format!("`{shown}` is not a valid value of `--{option}`"),
            };
            // `10–20` is meant as a range, and Slurm would read `10-20` as days and hours.
            let is_valid = |text: &str| {
                parse_value(option, text, submission.known_command(), dialect).is_ok()
                    && (![Opt::Time, Opt::TimeMin].contains(&option) || text.contains(':'))
            };
            let fix =
                fixes::without_equals(word).or_else(|| fixes::with_plain_dashes(word, is_valid));
            let fix = fix.filter(|_| argument.origin.is_none());
            let finding = Diagnostic::new(&INVALID_OPTION_VALUE, word.span.clone(), message);
            out.push(finding.help(help).fix(fix));
        }
        Err(ValueError::TooLarge(reason)) => {
            let message = format!("the value of `--{option}` is too large to check: {reason}");
            out.push(Diagnostic::new(&LIMIT_EXCEEDED, word.span.clone(), message));
        }
    }
    Value::Unknown
}

fn unexpanded(option: Opt, word: &Word) -> Option<Diagnostic> {
    let known = word.text.get(..word.unknown_from.unwrap_or(word.text.len()))?;
    let starts_name = |c: char| c.is_ascii_alphanumeric() || "_{(".contains(c);
    let (at, _) =
        known.match_indices('$').find(|(at, _)| known[at + 1..].starts_with(starts_name))?;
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
    let pattern = pattern.filter(|_| FILES.contains(&option));
    let spellings = [format!("${variable}"), format!("${{{variable}}}")];
    let typed = spellings.iter().find(|typed| known[at..].starts_with(*typed));
    let fix = pattern.zip(typed).and_then(|(pattern, typed)| {
        let edit = fixes::edit(word, at..at + typed.len(), pattern);
        Fix::new(Safety::Safe, format!("write `{pattern}`"), [edit])
    });
    let help = match pattern {
        Some(pattern) => format!("write `{pattern}`, which Slurm replaces itself"),
        None => {
            format!("write the value itself, or give `--{option}` on the command line of sbatch")
        }
    };
    let message = format!(
        "Slurm does not expand variables in directives, and takes `{}` as it is",
        word.text
    );
    Some(Diagnostic::new(&UNEXPANDED_VARIABLE, word.span.clone(), message).help(help).fix(fix))
}

fn suspicious(word: &Word, message: String, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(&SUSPICIOUS_OPTION_VALUE, word.span.clone(), message).help(help)
}

fn doubled_equals(option: Opt, word: &Word) -> Option<Diagnostic> {
    let is_doubled = word.text.starts_with('=') && word.unknown_from != Some(0);
    is_doubled.then(|| {
        let message = format!("the value of `--{option}` is `{}`, with the equals sign", word.text);
        suspicious(word, message, "a long option takes one `=`, and a short option none")
            .fix(fixes::without_equals(word))
    })
}

fn misread(option: Opt, word: &Word) -> Option<Diagnostic> {
    let text = word.text.as_str();
    if text.strip_prefix("--").and_then(|rest| rest.split('=').next()).is_some_and(is_option) {
        let message = format!("`{text}` is taken as the value of `--{option}`");
        return Some(suspicious(word, message, format!("give `--{option}` a value of its own")));
    }
    if option != Opt::MailType {
        return None;
    }
    let is_dropped = |kind: &&str| !kind.is_empty() && !keywords::is_one_of(kind, MAIL_TYPES);
    let dropped = text.split(',').find(is_dropped)?;
    let help = suggest::help(dropped, MAIL_TYPES.iter().copied());
    Some(suspicious(word, format!("`{dropped}` is no mail type, and is ignored"), help))
}

/// A path that leads elsewhere than it seems to, so that the job fails or its output is lost.
fn lost_path(
    option: Opt,
    word: &Word,
    is_directive: bool,
    dialect: &SlurmDialect,
) -> Option<Diagnostic> {
    let known = word.text.get(..word.unknown_from.unwrap_or(word.text.len()))?;
    let folder = known.rsplit_once('/').map_or("", |(folder, _)| folder);
    let is_path = FILES.contains(&option) || option == Opt::Chdir;
    if is_directive && is_path && known.starts_with('~') {
        let message = format!("Slurm does not expand `~`, and takes `{}` as it is", word.text);
        let help = "write the whole path, or one from where the job is submitted";
        return Some(suspicious(word, message, help));
    }
    // From 23.02 on, Slurm makes the folders of output files.
    let is_new = ["%j", "%J", "%A"].iter().any(|id| folder.contains(id));
    if !is_new || ![Opt::Output, Opt::Error].contains(&option) || dialect.since(Version(23, 2)) {
        return None;
    }
    let message =
        format!("`{folder}` cannot exist before the job, and Slurm makes it only from 23.02 on");
    let severity = if dialect.version.is_some() { Severity::Warning } else { Severity::Note };
    Some(
        suspicious(word, message, "put the job's number in the name of the file")
            .severity(severity),
    )
}

fn left_empty(option: Opt, word: &Word) -> Option<Diagnostic> {
    (word.text.is_empty() && [Opt::Account, Opt::Qos].contains(&option)).then(|| {
        let message = format!("Slurm refuses an empty `--{option}` where it enforces accounting");
        suspicious(word, message, "add a value, or remove the option")
    })
}
