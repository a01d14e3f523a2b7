//! The options of one job with their values read, the last of each winning.

use base::diagnostic::{Diagnostic, Rule, Severity};
use base::source::Span;

use super::arguments::{Component, INVALID_OPTION_VALUE};
use super::example::job;
use super::foreign::Foreign;
use super::gres::PerTask;
use super::options::{is_option, option_names};
use super::submission::{Form, Reading, Submission};
use super::value::{self, Value};
use super::version::{Dialect, Version};

pub static REPEATED_OPTION: Rule = Rule {
    name: "repeated-option",
    severity: Severity::Warning,
    properties: &[],
    summary: "A job gives an option twice, and only the last counts.",
    explanation: "Values are not combined: a second `--gres` or `--constraint` cancels the first. \
                  Join them in one option. To show alternatives, switch all but one off with \
                  `##SBATCH`, or leave out the `#!` line. A `#PBS` or `#BSUB` line counts as the \
                  last, wherever it stands.",
    failing: job!("#SBATCH --gres=gpu:1\n#SBATCH --gres=nvme:100"),
    passing: job!("#SBATCH --gres=gpu:1,nvme:100"),
};

/// Options that a component of a heterogeneous job takes over from the one before it.
const INHERITED: &[&str] =
    &["account", "clusters", "exclude", "mem", "qos", "reservation", "time", "time-min"];

/// Options that choose where a job runs, and so hold for each of a list of alternatives.
const DESTINATION: &[&str] = &["clusters", "partition", "qos", "reservation"];

/// Options that make Slurm ignore `--hint`, whatever its value.
pub fn over_hint(dialect: &Dialect) -> &'static [&'static str] {
    const ALL: &[&str] = &[
        "ntasks-per-core",
        "threads-per-core",
        "extra-node-info",
        "cores-per-socket",
        "sockets-per-node",
    ];
    if dialect.since(Version(25, 11)) { ALL } else { &ALL[..3] }
}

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
    /// The word that names the option.
    option: Span,
    /// The scheduler from whose directive it is translated.
    pub origin: Option<Foreign>,
}

impl Setting {
    /// The option and its value, as the author spelt them.
    fn as_typed(&self) -> String {
        match self.option.contains(&self.span) {
            true => self.option.text().to_owned(),
            false => format!("{} {}", self.option.text(), self.span.text()),
        }
    }

    /// The name as typed and in full, if only its start was typed.
    fn abbreviation(&self) -> Option<(&str, &str)> {
        let start = self.option.text().strip_prefix("--")?.split('=').next()?;
        let mut names = [self.name].into_iter().chain(option_names());
        names.find(|name| !is_option(start) && name.starts_with(start)).map(|name| (start, name))
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    settings: Vec<Setting>,
    /// Earlier values of repeated options.
    replaced: Vec<Setting>,
    /// Names of options that are given, but not read.
    unread: Vec<String>,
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
            unread: component.unread,
            partial: component.incomplete || !whole,
            span: submission.span.clone(),
        };
        let hint_is_ignored =
            component.arguments.iter().any(|a| over_hint(dialect).contains(&a.name));
        // sbatch takes these only from its command line.
        let is_ignored =
            |name| submission.form == Form::Directives && ["quiet", "verbose"].contains(&name);
        for argument in
            component.arguments.into_iter().filter(|argument| !is_ignored(argument.name))
        {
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
            let option = argument.span.clone();
            let (text, span) = argument
                .value
                .map_or((String::new(), argument.span), |word| (word.text, word.span));
            let setting =
                Setting { name: argument.name, text, value, span, option, origin: argument.origin };
            let Some(earlier) = request.settings.iter_mut().find(|s| s.name == setting.name) else {
                request.settings.push(setting);
                continue;
            };
            if let Some(scheduler) = setting.origin {
                out.extend(overridden(earlier, &setting, scheduler));
                *earlier = setting;
                continue;
            }
            let is_one_job = whole
                || submission.form == Form::CommandLine && submission.reading != Reading::Mention;
            let adds_up = ["verbose", "quiet"].contains(&setting.name)
                || setting.name == "mail-type" && !dialect.since(Version(25, 5));
            if is_one_job && !adds_up {
                out.push(repeated(earlier, &setting));
            }
            request.replaced.push(std::mem::replace(earlier, setting));
        }
        request.spell_out_per_task();
        request
    }

    /// `--tres-per-task` is another way to write `--cpus-per-task` and `--gpus-per-task`.
    fn spell_out_per_task(&mut self) {
        let Some(whole) = self.typed("tres-per-task").cloned() else { return };
        let Value::PerTask(PerTask { cpus, gres }) = whole.value.clone() else {
            return self.unread.extend(["cpus-per-task", "gpus-per-task"].map(str::to_owned));
        };
        let gres = (!gres.is_empty()).then_some(Value::Gres(gres));
        for (name, value) in [("cpus-per-task", cpus.map(Value::Number)), ("gpus-per-task", gres)] {
            if let Some(value) = value.filter(|_| self.typed(name).is_none()) {
                self.settings.push(Setting { name, value, ..whole.clone() });
            }
        }
    }

    /// The same job, with the options that a finding points at left unread.
    pub fn without<'a>(&self, findings: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        let mut request = self.clone();
        for finding in findings {
            let places = || finding.related.iter().map(|other| &other.span).chain([&finding.span]);
            let is_at_fault = |setting: &mut Setting| {
                places().any(|place| {
                    place.path() == setting.span.path() && place.range() == setting.span.range()
                })
            };
            let at_fault = request.settings.extract_if(.., is_at_fault);
            request.unread.extend(at_fault.map(|setting| setting.name.to_owned()));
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

    /// Whether [`Self::alternatives`] leaves some out.
    pub fn has_too_many_alternatives(&self) -> bool {
        self.replaced.len() + self.settings.len() > MAX_ALTERNATIVES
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
            unread: Vec::new(),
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

    /// Whether an option is given, or may be given somewhere that is not read.
    pub fn may_have(&self, name: &str) -> bool {
        self.partial || self.typed(name).is_some() || self.unread.iter().any(|own| own == name)
    }

    /// Whether any of these options may have a value that is not known here.
    pub fn may_hide(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.get(name).is_none() && self.may_have(name))
    }

    /// The place of the first of these options that is given, else of the job.
    pub fn place(&self, names: &[&str]) -> Span {
        names.iter().find_map(|name| self.get(name)).map_or(&self.span, |s| &s.span).clone()
    }
}

/// The finding for a directive that a line for another scheduler replaces with something else.
fn overridden(own: &Setting, later: &Setting, scheduler: Foreign) -> Option<Diagnostic> {
    let is_same = match (&own.value, &later.value) {
        (Value::Number(one), Value::Number(other)) => one == other,
        (Value::Unknown, _) | (_, Value::Unknown) => true,
        _ => own.text == later.text || own.name == "mail-type",
    };
    (own.origin.is_none() && !is_same).then(|| {
        let (name, marker) = (own.name, scheduler.marker());
        let message = format!(
            "sbatch lets this `{marker}` line win, so the job gets `--{name}={}` and not `--{name}={}`",
            later.text, own.text
        );
        Diagnostic::new(&REPEATED_OPTION, later.span.clone(), message)
            .related(own.span.clone(), "this is cancelled")
            .help(scheduler.advice())
    })
}

fn repeated(earlier: &Setting, later: &Setting) -> Diagnostic {
    let name = later.name;
    let same = earlier.text == later.text;
    let mut message = match same {
        true => format!("`--{name}` is given twice"),
        false => format!("`{}` cancels the earlier `{}`", later.as_typed(), earlier.as_typed()),
    };
    if let Some((start, full)) = earlier.abbreviation().or_else(|| later.abbreviation()) {
        message += &format!(", because Slurm reads `--{start}` as the start of `--{full}`");
    }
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
