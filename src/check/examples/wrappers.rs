//! Commands of a site's own that submit a job: those that a spec names, and those that only seem to.

use std::sync::{Arc, LazyLock};

use base::diagnostic::Findings;
use base::shell::{self, Argument};
use base::source::Source;
use jobs::slurm::options::{Opt, option_spelt};
use jobs::slurm::script::{MARKER, WrapperCall};
use jobs::violation::{Cause, Violation};
use jobs::{Command, Form, Model, Reading, Submission, Verdict, Word};
use regex::Regex;
use spec::Wrapper;

use super::gap::Gap;
use super::placeholder::{self, Vocabulary};
use super::{mentions_slurm, program};
use crate::site::inventory::Inventory;

/// The programs that come with Slurm, take a job's options and submit nothing.
#[rustfmt::skip]
const SLURM_TOOLS: &[&str] = &[
    "sacct", "sacctmgr", "scancel", "scontrol", "sinfo", "sprio", "squeue", "sreport", "sshare", "sstat",
];

/// An alias or a function of the shell, with its name and its body.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    let alias = r"\balias +([\w-]+)=(.*)";
    let function = r"(?:\bfunction +([\w-]+) *(?:\(\))?|([\w-]+) *\(\))\s*\{(.*\}|(?s:.*?)\n\s*\})";
    Regex::new(&format!("{alias}|{function}")).expect("the pattern is valid")
});

/// The aliases and functions around a command of Slurm that a page defines.
pub(super) fn defined_in<'a>(page: &Inventory<'a>) -> Vec<&'a str> {
    let blocks = page.code.iter().map(|block| block.code.text.as_str());
    let may_define = |text: &&str| {
        mentions_slurm(text) && ["alias ", "function ", "()"].iter().any(|sign| text.contains(sign))
    };
    let definitions = blocks.filter(may_define).flat_map(|text| DEFINITION.captures_iter(text));
    let name = |found: regex::Captures<'a>| {
        let mut parts = found.iter().skip(1).flatten().map(|part| part.as_str());
        parts.next().filter(|_| parts.next().is_some_and(mentions_slurm))
    };
    definitions.filter_map(name).collect()
}

/// A quick test of whether a text may call a wrapper.
pub(super) fn may_be_called_in(text: &str, vocabulary: &Vocabulary) -> bool {
    let is_called = |name: &str| {
        let after = |(at, _)| text[at + name.len()..].trim_start_matches([' ', '\\', '\n']);
        text.match_indices(name).map(after).any(|after| after.starts_with(['-', '[']))
    };
    text.contains(" -")
        && ([" -p", " -t", " --partition", " --time"].iter().any(|option| text.contains(option))
            || vocabulary.wrappers().chain(vocabulary.page_wrappers.iter().copied()).any(is_called))
}

/// Whether a program that no spec names is given a job's options, and so seems to be a wrapper.
pub(super) fn seems_called(name: &str, arguments: &[Argument], vocabulary: &Vocabulary) -> bool {
    if vocabulary.page_wrappers.contains(&name) {
        return arguments.first().is_some_and(|first| first.text.starts_with('-'));
    }
    let is_partition = |value: &str| vocabulary.is_partition(value);
    let is_clock = |value: &str| {
        value.matches(':').count() == 2 && value.chars().all(|c| "0123456789:-".contains(c))
    };
    let mut rest = arguments.iter().map(|argument| argument.text.as_str()).peekable();
    let mut places_a_job = false;
    while let Some(word) = rest.next() {
        let Some((typed, start)) = placeholder::split_option(word) else { return false };
        let Some(option) = option_spelt(typed) else { return false };
        let next = rest.next_if(|next| start == word.len() && !next.starts_with('-'));
        let value = next.unwrap_or(&word[start..]);
        // Many programs have a `-p` or a `-t`, so the value has to tell.
        places_a_job |= option == Opt::Partition && (typed.len() > 1 || is_partition(value))
            || option == Opt::Time && is_clock(value);
    }
    let is_program = name.starts_with(char::is_alphabetic) && !name.ends_with(':');
    places_a_job && is_program && !SLURM_TOOLS.contains(&name)
}

/// The verdict on the words that were `typed` after a wrapper's name, and what it leaves open.
pub(super) fn judge<'m>(
    model: &'m Model,
    wrapper: &Wrapper,
    typed: &Submission,
) -> (Verdict<'m>, Option<Gap>) {
    let call = model.slurm().and_then(|cluster| WrapperCall::new(wrapper, typed, &cluster.dialect));
    let Some(WrapperCall { mut submission, own_option }) = call else {
        return (Verdict::default(), Some(Gap::OtherScheduler));
    };
    let mut verdict = model.check(&submission);
    let is_omission =
        |violation: &Violation| matches!(violation.cause, Cause::MissingOption { given: None, .. });
    // A wrapper may ask for what the cluster requires, or look it up.
    if verdict.violations.iter().any(is_omission) {
        submission.reading = Reading::Fragment;
        verdict = model.check(&submission);
    }
    submission.respell(&mut verdict.diagnostics);
    let step = (submission.reading == Reading::Step).then_some(Gap::Step);
    let gap = own_option.map(Gap::OwnOption).or(step).or_else(|| Gap::of(&verdict));
    (verdict, gap)
}

/// Judges and counts the calls of a cluster's wrappers in a script, which has no placeholders.
pub fn lint_calls(source: &Arc<Source>, cluster: &spec::Cluster, model: &Model) -> Findings {
    let mut findings = Findings::default();
    if cluster.wrappers.is_empty() {
        return findings;
    }
    let reading = if source.text.contains(MARKER) { Reading::Step } else { Reading::Literal };
    let word = |argument: &Argument| Word {
        text: argument.text.clone(),
        span: source.span(argument.range.clone()),
        unknown_from: argument.expands_from,
    };
    for invocation in shell::parse(&source.text).invocations {
        let arguments = &invocation.arguments;
        let Some(at) = program::position(arguments) else { continue };
        let name = program::name_of(&arguments[at]);
        let Some(wrapper) = cluster.wrappers.get(name) else { continue };
        let (words, span) =
            (arguments[at + 1..].iter().map(word).collect(), word(&arguments[at]).span);
        let typed = Submission::new(Command::Salloc, Form::CommandLine, reading, words, span);
        let (verdict, gap) = judge(model, wrapper, &typed);
        findings.diagnostics.extend(verdict.diagnostics.into_iter().chain(verdict.unjudged));
        match gap {
            Some(gap) => findings.tally.add_skip(gap.at(typed.span)),
            None => findings.tally.examples.checked += 1,
        }
    }
    findings
}
