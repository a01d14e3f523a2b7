//! The options of one job with their values read, the last of each winning.

use super::arguments::{Component, INVALID_OPTION_VALUE};
use super::example::job;
use super::options::is_option;
use super::submission::{Form, Reading, Submission};
use super::value::{self, Value};
use super::version::Dialect;
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::source::Span;

pub static REPEATED_OPTION: Rule = Rule {
    name: "repeated-option",
    severity: Severity::Warning,
    summary: "A job gives an option twice, and only the last counts.",
    explanation: "Values are not combined: a second `--gres` or `--constraint` cancels the first. \
                  Join them in one option. To show alternatives, switch all but one off with \
                  `##SBATCH`, or leave out the `#!` line.",
    failing: job!("#SBATCH --gres=gpu:1\n#SBATCH --gres=nvme:100"),
    passing: job!("#SBATCH --gres=gpu:1,nvme:100"),
};

/// Options that a component of a heterogeneous job takes over from the one before it.
const INHERITED: &[&str] =
    &["account", "clusters", "exclude", "mem", "qos", "reservation", "time", "time-min"];

/// Options that choose where a job runs, and so hold for each of a list of alternatives.
const DESTINATION: &[&str] = &["clusters", "partition", "qos", "reservation"];

/// Options that make Slurm ignore `--hint`, whatever its value.
pub const OVER_HINT: [&str; 3] = ["ntasks-per-core", "threads-per-core", "extra-node-info"];

const FOR_ADMINISTRATORS: [&str; 3] = ["reboot", "uid", "gid"];

/// The most alternatives of one fragment that are tried on the cluster.
const MAX_ALTERNATIVES: usize = 200;

#[derive(Clone, Debug)]
pub struct Setting {
    pub name: &'static str,
    /// The value as typed.
    pub text: String,
    pub value: Value,
    /// The value, or the option if it has none.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Request {
    settings: Vec<Setting>,
    /// Earlier values of repeated options.
    replaced: Vec<Setting>,
    /// Names of the options that are not Slurm's own.
    pub foreign: Vec<String>,
    /// Whether an option that is absent may still be given somewhere else.
    pub partial: bool,
    pub span: Span,
}

impl Request {
    pub fn read(
        component: Component,
        submission: &Submission,
        dialect: &Dialect,
        out: &mut Vec<Diagnostic>,
    ) -> Self {
        let whole = matches!(submission.reading, Reading::Literal | Reading::Whole);
        let mut request = Self {
            settings: Vec::new(),
            replaced: Vec::new(),
            foreign: component.foreign,
            partial: component.incomplete || !whole,
            span: submission.span.clone(),
        };
        let hint_is_ignored = component.arguments.iter().any(|a| OVER_HINT.contains(&a.name));
        for argument in component.arguments {
            let reported = out.len();
            let value = value::read(&argument, submission, dialect, out);
            if argument.name == "hint" && hint_is_ignored {
                out[reported..].iter_mut().for_each(|finding| finding.severity = Severity::Warning);
            }
            if whole && FOR_ADMINISTRATORS.contains(&argument.name) {
                let message = format!("only an administrator may give `--{}`", argument.name);
                let finding =
                    Diagnostic::new(&INVALID_OPTION_VALUE, argument.span.clone(), message);
                out.push(finding.help("remove the option"));
            }
            let (text, span) = argument
                .value
                .map_or((String::new(), argument.span), |word| (word.text, word.span));
            let setting = Setting { name: argument.name, text, value, span };
            let Some(earlier) = request.settings.iter_mut().find(|s| s.name == setting.name) else {
                request.settings.push(setting);
                continue;
            };
            let is_one_job = whole
                || submission.form == Form::CommandLine && submission.reading != Reading::Mention;
            if is_one_job && !["verbose", "quiet"].contains(&setting.name) {
                out.push(repeated(earlier, &setting));
            }
            request.replaced.push(std::mem::replace(earlier, setting));
        }
        request
    }

    /// Adds what a component of a heterogeneous job takes over from the one before it.
    pub fn inherit(&mut self, previous: &Self) {
        let sets_memory =
            ["mem-per-cpu", "mem-per-gpu"].iter().any(|name| self.typed(name).is_some());
        for setting in previous.settings.iter().filter(|s| INHERITED.contains(&s.name)) {
            if self.typed(setting.name).is_none() && !(setting.name == "mem" && sets_memory) {
                self.settings.push(setting.clone());
            }
        }
    }

    pub fn has_repeats(&self) -> bool {
        !self.replaced.is_empty()
    }

    /// One request for each option of a fragment that lists options and is not one job.
    pub fn alternatives(&self) -> impl Iterator<Item = Self> {
        let is_repeated = |name: &str| self.replaced.iter().any(|setting| setting.name == name);
        let (shared, own): (Vec<&Setting>, Vec<&Setting>) = self
            .settings
            .iter()
            .partition(|s| DESTINATION.contains(&s.name) && !is_repeated(s.name));
        self.replaced.iter().chain(own).take(MAX_ALTERNATIVES).map(move |setting| Self {
            settings: shared.iter().copied().chain([setting]).cloned().collect(),
            replaced: Vec::new(),
            foreign: Vec::new(),
            partial: true,
            span: self.span.clone(),
        })
    }

    /// The option, even if its value is unknown.
    pub fn typed(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.name == name)
    }

    /// The option, if its value is known.
    pub fn get(&self, name: &str) -> Option<&Setting> {
        debug_assert!(is_option(name), "{name}");
        self.typed(name)
            .filter(|setting| !matches!(setting.value, Value::Unknown | Value::SomeGres(_)))
    }

    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.get(name).map(|setting| &setting.value)
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        match self.get(name)?.value {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Whether any of these options may have a value that is not known here.
    pub fn may_hide(&self, names: &[&str]) -> bool {
        names
            .iter()
            .any(|name| self.get(name).is_none() && (self.partial || self.typed(name).is_some()))
    }

    /// The place of the first of these options that is given, else of the job.
    pub fn place(&self, names: &[&str]) -> Span {
        names.iter().find_map(|name| self.get(name)).map_or(&self.span, |s| &s.span).clone()
    }
}

fn repeated(earlier: &Setting, later: &Setting) -> Diagnostic {
    let name = later.name;
    let same = earlier.text == later.text;
    let message = match same {
        true => format!("`--{name}` is given twice"),
        false => {
            format!("`--{name}={}` cancels the earlier `--{name}={}`", later.text, earlier.text)
        }
    };
    let joiner = match name {
        "gres" | "mail-type" | "licenses" | "export" | "dependency" => Some(','),
        "constraint" => Some('&'),
        _ => None,
    };
    let is_held = |joiner: &char| {
        earlier.text.split(*joiner).all(|item| later.text.split(*joiner).any(|own| own == item))
    };
    let help = match joiner.filter(|joiner| !is_held(joiner)) {
        Some(joiner) => {
            format!("for both, write `--{name}=\"{}{joiner}{}\"`", earlier.text, later.text)
        }
        None => "remove one of them, or switch it off with `##SBATCH`".to_owned(),
    };
    Diagnostic::new(&REPEATED_OPTION, later.span.clone(), message)
        .related(earlier.span.clone(), "first given here")
        .help(help)
}
