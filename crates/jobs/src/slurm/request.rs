//! What one job asks for, whichever cluster it goes to.
//!
//! A [`Request`] holds each option with its value, the last of each winning. `conflicts` finds the
//! options that exclude each other, and `demand` combines the rest into amounts of resources.

pub(super) mod conflicts;
mod demand;
mod gres_counts;
mod values;

use base::diagnostic::{Diagnostic, Severity};
use base::source::Span;
use spec::Cluster;

pub use self::demand::{Demand, GresDemand};
use super::options::{Constraint, Opt, OptionProperty, PerTask, Value, is_option, option_names};
use super::script::arguments::{Component, GivenOption};
use super::version::{SlurmDialect, Version};
use crate::rules::{INVALID_OPTION_VALUE, REPEATED_OPTION};
use crate::submission::{Form, OtherScheduler, Reading, Submission, Word};
use crate::violation::{Cause, NameKind, Violation};

/// Options that choose where a job runs, and so hold for each of a list of alternatives.
const DESTINATION: &[Opt] = &[Opt::Clusters, Opt::Partition, Opt::Qos, Opt::Reservation];

/// Options that make Slurm ignore `--hint`, whatever its value.
pub fn overriding_hint(dialect: &SlurmDialect) -> &'static [Opt] {
    const ALL: &[Opt] = &[
        Opt::NtasksPerCore,
        Opt::ThreadsPerCore,
        Opt::ExtraNodeInfo,
        Opt::CoresPerSocket,
        Opt::SocketsPerNode,
    ];
    if dialect.since(Version(25, 11)) { ALL } else { &ALL[..3] }
}

/// The most alternatives of one fragment that are tried on the cluster.
const MAX_ALTERNATIVES: usize = 200;

/// One option of a job, with its value.
#[derive(Clone, Debug)]
pub struct Setting {
    pub option: Opt,
    /// The value as typed.
    pub text: String,
    pub value: Value,
    /// The value, or the option if it has none.
    pub span: Span,
    /// The word that names the option.
    name_span: Span,
    /// The scheduler from whose directive it is translated.
    pub origin: Option<OtherScheduler>,
}

impl Setting {
    /// The violation of a value that names something which the cluster lacks.
    pub fn unknown<'k>(
        &self,
        kind: NameKind,
        name: &str,
        known: impl IntoIterator<Item = &'k String>,
    ) -> Violation<'static> {
        let known = known.into_iter().cloned().collect();
        Cause::Unknown { kind, name: name.to_owned(), known }.at(self.span.clone())
    }

    pub fn constraint(&self) -> Option<&Constraint> {
        if let Value::Constraint(constraint) = &self.value { Some(constraint) } else { None }
    }

    /// The option and its value, as the author spelt them.
    fn as_typed(&self) -> String {
        match self.name_span.contains(&self.span) {
            true => self.name_span.text().to_owned(),
            false => format!("{} {}", self.name_span.text(), self.span.text()),
        }
    }

    /// The name as typed and in full, if only its start was typed.
    fn abbreviation(&self) -> Option<(&str, &str)> {
        let start = self.name_span.text().strip_prefix("--")?.split('=').next()?;
        let mut names = [self.option.name()].into_iter().chain(option_names());
        names.find(|name| !is_option(start) && name.starts_with(start)).map(|name| (start, name))
    }
}

/// The options of a job, or of one component of a heterogeneous job.
#[derive(Clone, Debug)]
pub struct Request<'a> {
    pub submission: &'a Submission,
    pub dialect: &'a SlurmDialect,
    pub settings: Vec<Setting>,
    /// Earlier values of repeated options.
    replaced: Vec<Setting>,
    /// Names of options that are given, but not read.
    unread: Vec<String>,
    /// Whether an option that is absent may still be given somewhere else.
    pub partial: bool,
}

impl<'a> Request<'a> {
    fn empty(submission: &'a Submission, dialect: &'a SlurmDialect) -> Self {
        let (settings, replaced, unread) = Default::default();
        Self { submission, dialect, settings, replaced, unread, partial: true }
    }

    pub fn read(
        component: Component,
        submission: &'a Submission,
        dialect: &'a SlurmDialect,
        out: &mut Vec<Diagnostic>,
    ) -> Self {
        let Component { mut arguments, unread, incomplete } = component;
        let is_whole = submission.reading.is_whole_job();
        let partial = incomplete || !is_whole;
        let mut request = Self { unread, partial, ..Self::empty(submission, dialect) };
        let hint_is_ignored =
            arguments.iter().any(|a| overriding_hint(dialect).contains(&a.option));
        if submission.form == Form::Directives {
            // sbatch takes these only from its command line.
            arguments.retain(|given| !matches!(given.option, Opt::Quiet | Opt::Verbose));
        }
        for given in arguments {
            let reported = out.len();
            let value = values::read(&given, submission, dialect, out);
            let GivenOption { option, span: name_span, value: word, origin } = given;
            if option == Opt::Hint && hint_is_ignored {
                out[reported..].iter_mut().for_each(|finding| finding.severity = Severity::Warning);
            }
            if is_whole && option.is(OptionProperty::AdminOnly) {
                let message = format!("only an administrator may give `--{option}`");
                let finding = Diagnostic::new(&INVALID_OPTION_VALUE, name_span.clone(), message);
                out.push(finding.help("remove the option"));
            }
            let Word { text, span, .. } =
                word.unwrap_or_else(|| Word::known("", name_span.clone()));
            out.extend(request.set(Setting { option, text, value, span, name_span, origin }));
        }
        request.spell_out_per_task();
        request
    }

    /// Adds an option. Returns a finding if that cancels an earlier value by mistake.
    fn set(&mut self, later: Setting) -> Option<Diagnostic> {
        let Some(slot) = self.settings.iter_mut().find(|own| own.option == later.option) else {
            self.settings.push(later);
            return None;
        };
        let earlier = std::mem::replace(slot, later);
        if let Some(scheduler) = slot.origin {
            return overridden(&earlier, slot, scheduler);
        }
        let Submission { form, reading, .. } = *self.submission;
        let is_one_job =
            reading.is_whole_job() || form == Form::CommandLine && reading != Reading::Mention;
        let adds_up = matches!(slot.option, Opt::Verbose | Opt::Quiet)
            || slot.option == Opt::MailType && !self.dialect.since(Version(25, 5));
        let finding = (is_one_job && !adds_up).then(|| repeated(&earlier, slot));
        self.replaced.push(earlier);
        finding
    }

    /// `--tres-per-task` is another way to write `--cpus-per-task` and `--gpus-per-task`.
    fn spell_out_per_task(&mut self) {
        let Some(whole) = self.given(Opt::TresPerTask).cloned() else { return };
        let Value::PerTask(PerTask { cpus, gres }) = whole.value.clone() else {
            let options = [Opt::CpusPerTask, Opt::GpusPerTask];
            return self.unread.extend(options.map(|option| option.to_string()));
        };
        let gres = (!gres.is_empty()).then_some(Value::Gres(gres));
        for (option, value) in
            [(Opt::CpusPerTask, cpus.map(Value::Number)), (Opt::GpusPerTask, gres)]
        {
            if let Some(value) = value
                && !self.has(option)
            {
                self.settings.push(Setting { option, value, ..whole.clone() });
            }
        }
    }

    /// Names each GPU by its type where the job uses an alias, so that limits on the type bind it.
    pub fn replace_gpu_aliases(&mut self, cluster: &Cluster) {
        for setting in self.settings.iter_mut().chain(&mut self.replaced) {
            if let Value::Gres(list) | Value::SomeGres(list) = &mut setting.value {
                list.iter_mut().for_each(|(name, _)| cluster.replace_gpu_alias(name));
            }
        }
    }

    /// The same job, with the options that these findings point at left unread.
    pub fn without<'d>(&self, findings: impl IntoIterator<Item = &'d Diagnostic>) -> Self {
        let mut request = self.clone();
        for finding in findings {
            let places = || finding.related.iter().map(|other| &other.span).chain([&finding.span]);
            let is_blamed = |own: &Span| {
                places().any(|at| at.path() == own.path() && at.range() == own.range())
            };
            let blamed = request.settings.extract_if(.., |setting| is_blamed(&setting.span));
            request.unread.extend(blamed.map(|setting| setting.option.to_string()));
        }
        request
    }

    /// Adds what a component of a heterogeneous job takes over from the one before it.
    pub fn inherit(&mut self, previous: &Self) {
        let sets_memory = self.has(Opt::MemPerCpu) || self.has(Opt::MemPerGpu);
        for setting in previous.settings.iter().filter(|s| s.option.is(OptionProperty::Inherited)) {
            let is_set = self.has(setting.option) || setting.option == Opt::Mem && sets_memory;
            if !is_set {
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
        let is_repeated = |name| self.replaced.iter().any(|setting| setting.option == name);
        let (shared, own): (Vec<&Setting>, Vec<&Setting>) = self
            .settings
            .iter()
            .partition(|s| DESTINATION.contains(&s.option) && !is_repeated(s.option));
        self.replaced.iter().chain(own).take(MAX_ALTERNATIVES).map(move |setting| Self {
            settings: shared.iter().copied().chain([setting]).cloned().collect(),
            ..Self::empty(self.submission, self.dialect)
        })
    }

    /// The option, even if its value is unknown.
    pub fn given(&self, option: Opt) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.option == option)
    }

    pub fn has(&self, option: Opt) -> bool {
        self.given(option).is_some()
    }

    /// The option, if its value is known.
    pub fn known(&self, option: Opt) -> Option<&Setting> {
        self.given(option)
            .filter(|setting| !matches!(setting.value, Value::Unknown | Value::SomeGres(_)))
    }

    /// The value as typed, if it is known.
    pub fn text(&self, option: Opt) -> Option<&str> {
        self.known(option).map(|setting| setting.text.as_str())
    }

    pub fn value(&self, option: Opt) -> Option<&Value> {
        self.known(option).map(|setting| &setting.value)
    }

    pub fn number(&self, option: Opt) -> Option<u64> {
        if let Value::Number(number) = self.value(option)? { Some(*number) } else { None }
    }

    /// Whether an option is given, or may be given somewhere that is not read.
    pub fn may_have(&self, option: Opt) -> bool {
        self.has(option) || self.may_have_unread(option.name())
    }

    /// Whether the job may have an option of this name that was not read, such as that of a plugin.
    pub fn may_have_unread(&self, name: &str) -> bool {
        self.partial || self.has_unread(name)
    }

    /// Whether the job is known to have an option of this name that was not read.
    pub fn has_unread(&self, name: &str) -> bool {
        self.unread.iter().any(|own| own == name)
    }

    /// Whether any of these options may have a value that is not known here.
    pub fn may_be_unknown(&self, options: &[Opt]) -> bool {
        options.iter().any(|&option| self.known(option).is_none() && self.may_have(option))
    }

    /// The place of the first of these options whose value is known, else of the job.
    pub fn span_of(&self, options: &[Opt]) -> Span {
        let setting = options.iter().find_map(|&option| self.known(option));
        setting.map_or(&self.submission.span, |setting| &setting.span).clone()
    }
}

/// The finding for a directive that a line for another scheduler replaces with something else.
fn overridden(own: &Setting, later: &Setting, scheduler: OtherScheduler) -> Option<Diagnostic> {
    let is_same = match (&own.value, &later.value) {
        (Value::Number(one), Value::Number(other)) => one == other,
        (Value::Unknown, _) | (_, Value::Unknown) => true,
        _ => own.text == later.text || own.option == Opt::MailType,
    };
    (own.origin.is_none() && !is_same).then(|| {
        let (name, marker) = (own.option, scheduler.marker());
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
    let name = later.option;
    let same = earlier.text == later.text;
    let mut message = match same {
        true => format!("`--{name}` is given twice"),
        false => format!("`{}` cancels the earlier `{}`", later.as_typed(), earlier.as_typed()),
    };
    if let Some((start, full)) = earlier.abbreviation().or_else(|| later.abbreviation()) {
        message += &format!(", because Slurm reads `--{start}` as the start of `--{full}`");
    }
    let joiner = match name {
        Opt::Gres | Opt::MailType | Opt::Licenses | Opt::Export | Opt::Dependency => Some(','),
        Opt::Constraint => Some('&'),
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
