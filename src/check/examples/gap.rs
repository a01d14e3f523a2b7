//! Why an example was not judged, or not in full.

use std::borrow::Cow;

use base::diagnostic::{Diagnostic, Skip, Skipped};
use base::source::Span;
use jobs::Verdict;

/// The reason for which an example counts as skipped.
pub(super) enum Gap {
    /// The model's note on the first thing that the spec can neither confirm nor rule out.
    Unjudged(Box<Diagnostic>),
    Misread,
    NoSpec,
    NoSlurmCluster,
    OtherHost,
    FitsNoCluster,
    Step,
    PartialValue,
    PluginOption,
    /// An option that a wrapper seems to have of its own.
    OwnOption(Span),
    UnnamedWrapper,
    PythonCall,
    UnreadableFile,
    UnknownValue,
    Pattern,
    OtherScheduler,
    RawHtml,
    Ignored,
    WrongOnPurpose,
}

impl Gap {
    /// What the model left open, if anything.
    pub(super) fn of(verdict: &Verdict) -> Option<Self> {
        let unjudged = verdict.unjudged.clone().map(|note| Self::Unjudged(note.into()));
        unjudged.or(verdict.is_skipped().then_some(Self::Misread))
    }

    /// The skip of the example at `span`.
    pub(super) fn at(self, mut span: Span) -> Skip {
        let (reason, remedy) = match self {
            Self::Unjudged(note) => return of_note(*note),
            Self::Misread => (
                "a mistake keeps some of its options from being read",
                "mend what is reported here",
            ),
            Self::NoSpec => (
                "no spec applies here, so only its options' names and values are checked",
                "give its cluster a `cluster.toml`, or mend the one that cannot be read",
            ),
            Self::NoSlurmCluster => (
                "its cluster's spec does not describe a Slurm cluster",
                "add the cluster's partitions to the spec, if it runs Slurm",
            ),
            Self::OtherHost => (
                "it runs on a host of no known cluster, so only its options' names and values are checked",
                "if the host is one of yours, list it under `[login_hosts]` in its cluster's spec",
            ),
            Self::FitsNoCluster => (
                "the page names no cluster, and it fits none that has a spec",
                "put `<!-- clusterdoc: cluster ID -->` before it, or `cluster: ID` in the front matter",
            ),
            Self::Step => (
                "it is a step within an allocation, so only its options' names and values are checked",
                "compare its size with its allocation by hand",
            ),
            Self::PartialValue => ("it gives only the start of a value", "write out a whole value"),
            Self::PluginOption => (
                "it has an option that seems to be a plugin's",
                "list the option in `scheduler.extra_options` of the spec",
            ),
            Self::OwnOption(option) => {
                span = option;
                (
                    "this option seems to be the wrapper's own, and what it does is not known",
                    "give Slurm's option for it in the wrapper's `options` in the spec",
                )
            }
            Self::UnnamedWrapper => (
                "it seems to call a wrapper that its cluster's spec does not name",
                "name the wrapper under `[wrappers]` in the spec, with the `command` that it runs",
            ),
            Self::PythonCall => (
                "a Python library writes the job, and this call does not show how",
                "show the batch script that it writes",
            ),
            Self::UnreadableFile => {
                ("the linked script cannot be read as text", "save the script as UTF-8")
            }
            Self::UnknownValue => {
                ("it prints a value from a file that cannot be read", "mend that file")
            }
            Self::Pattern => ("it is only a pattern", "show real options and values"),
            Self::OtherScheduler => (
                "it is for another scheduler than Slurm",
                "check it by hand: only Slurm is modelled",
            ),
            Self::RawHtml => ("it stands in raw HTML", "put it in a fenced block of code"),
            Self::Ignored => {
                ("a comment says to ignore it", "remove `<!-- clusterdoc: ignore -->` before it")
            }
            Self::WrongOnPurpose => (
                "the page says that it is wrong",
                "name its fault in `<!-- clusterdoc: expect RULE -->` before it",
            ),
        };
        Skip { what: Skipped::Example, span, reason: reason.into(), remedy: remedy.into() }
    }
}

/// The model's note says "the job is not fully judged: CAUSE".
fn of_note(Diagnostic { message, span, help, .. }: Diagnostic) -> Skip {
    let cause = message.split_once(": ").map_or(&*message, |(_, cause)| cause);
    let remedy = help.map_or(
        Cow::from("write out what is left open, here or in the spec, or check it by hand"),
        Cow::from,
    );
    Skip { what: Skipped::Example, span, reason: cause.to_owned().into(), remedy }
}
