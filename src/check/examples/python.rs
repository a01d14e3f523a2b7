//! Jobs that a Python library writes from the arguments of a call, as dask-jobqueue does.

mod call;

use std::ops::Range;

use base::source::Span;
use base::units::Decimal;
use call::{Keyword, Literal};
use jobs::slurm::options::{Opt, option_spelt};
use jobs::slurm::script::Directive;
use jobs::{Command, Form, Reading, Submission, Word};

use super::gap::Gap;
use super::masked_code::MaskedCode;
use super::placeholder::{self, Vocabulary};
use super::{BlockExamples, JobExample};
use crate::markdown::Code;

/// How a library turns the arguments of one call into directives.
struct Library {
    /// The function or class, with the parenthesis after it.
    call: &'static str,
    directives: &'static [WrittenDirective],
    /// The keywords for a list of further directives.
    extra: &'static [&'static str],
    /// The keywords for a list of texts, each of which drops the directives that hold it.
    dropped: &'static [&'static str],
}

struct WrittenDirective {
    option: Opt,
    /// How the library starts the line.
    start: &'static str,
    /// The first of these that the call allows gives the value.
    values: &'static [ValueFrom],
}

enum ValueFrom {
    Keyword(&'static str),
    /// A keyword whose value is a size in which `GB` is decimal and `GiB` binary.
    Bytes(&'static str),
    Fixed(&'static str),
}

const fn writes(
    option: Opt,
    start: &'static str,
    values: &'static [ValueFrom],
) -> WrittenDirective {
    WrittenDirective { option, start, values }
}

const LIBRARIES: &[Library] = {
    use ValueFrom::{Bytes, Fixed, Keyword};
    // dask-jobqueue, as `SLURMJob` writes its header.
    &[Library {
        call: "SLURMCluster(",
        directives: &[
            writes(Opt::Partition, "-p ", &[Keyword("queue")]),
            writes(Opt::Account, "-A ", &[Keyword("account"), Keyword("project")]),
            writes(Opt::Ntasks, "-n ", &[Fixed("1")]),
            writes(Opt::CpusPerTask, "--cpus-per-task=", &[Keyword("job_cpu"), Keyword("cores")]),
            writes(Opt::Mem, "--mem=", &[Keyword("job_mem"), Bytes("memory")]),
            writes(Opt::Time, "-t ", &[Keyword("walltime")]),
        ],
        extra: &["job_extra_directives", "job_extra"],
        dropped: &["job_directives_skip", "header_skip"],
    }]
};

/// Calls that describe a job and are not read: those of Parsl and submitit, and
/// dask-jobqueue's for other schedulers.
#[rustfmt::skip]
const UNREAD_CALLS: &[&str] = &[
    "SlurmProvider(", "SlurmExecutor(", "AutoExecutor(", "PBSCluster(", "LSFCluster(", "SGECluster(",
];

/// Finds the jobs that the calls in a block of code describe.
pub(super) fn find(code: &Code, vocabulary: &Vocabulary, found: &mut BlockExamples) {
    let text = code.text.as_str();
    let read = LIBRARIES.iter().map(|library| (library.call, Some(library)));
    for (call, library) in read.chain(UNREAD_CALLS.iter().map(|call| (*call, None))) {
        if !text.contains(call) {
            continue;
        }
        let masked = MaskedCode::of_code(code);
        // Each call is read only as far as its neighbours, so that the cost follows the text's length.
        let starts: Vec<usize> = text.match_indices(call).map(|(at, _)| at).collect();
        for (index, &at) in starts.iter().enumerate() {
            let from = index.checked_sub(1).map_or(0, |previous| starts[previous]);
            let to = starts.get(index + 1).copied().unwrap_or(text.len());
            if text[from..at].rsplit('\n').next().is_some_and(|before| before.contains('#')) {
                continue;
            }
            let span = masked.span(at..at + call.len() - 1);
            let job = library.and_then(|library| {
                let keywords = call::keywords(&text[..to], at + call.len())?;
                Call { text, masked: &masked, keywords, span: &span }.job(library, vocabulary)
            });
            match job {
                Some(job) => found.jobs.push(JobExample::of(job)),
                None => found.unjudged.push(Gap::PythonCall.at(span)),
            }
        }
    }
}

struct Call<'a> {
    text: &'a str,
    masked: &'a MaskedCode<'a>,
    keywords: Vec<Keyword<'a>>,
    span: &'a Span,
}

impl Call<'_> {
    /// A fragment, since the library's settings may add to it. `None` if the call gives no value,
    /// or has a list that may add or drop any directive.
    fn job(&self, library: &Library, vocabulary: &Vocabulary) -> Option<Submission> {
        let (dropped, extra) = (self.list(library.dropped)?, self.list(library.extra)?);
        let extra: Vec<Word> = extra.iter().flat_map(|line| self.directive(line)).collect();
        let is_overridden = |option: Opt| {
            let mut names = extra.iter().filter_map(|word| placeholder::split_option(&word.text));
            names.any(|(name, _)| option_spelt(name) == Some(option))
        };
        let span = self.span.clone();
        let mut job = Submission::new(
            Command::Sbatch,
            Form::CommandLine,
            Reading::Fragment,
            Vec::new(),
            span,
        );
        for WrittenDirective { option, start, values } in library.directives {
            let Some((name, value)) = values.iter().find_map(|from| self.value(from)) else {
                continue;
            };
            let line = format!("#SBATCH {start}{}", value.text);
            let is_dropped = dropped.iter().any(|part| line.contains(&self.text[part.clone()]));
            if !is_dropped && !is_overridden(*option) {
                if name.range() != self.span.range() {
                    job.spellings.push((option.long().to_owned(), name.text().to_owned()));
                }
                job.words.extend([Word::known(option.long(), name), value]);
            }
        }
        let says_something = !job.spellings.is_empty() || !extra.is_empty();
        job.words.extend(extra);
        vocabulary.mark(&mut job.words);
        says_something.then_some(job)
    }

    fn keyword(&self, name: &str) -> Option<&Keyword<'_>> {
        self.keywords.iter().find(|keyword| keyword.name == name)
    }

    /// The items of the first of these keywords that is given. `None` unless they are literals.
    fn list(&self, names: &[&str]) -> Option<&[Range<usize>]> {
        match names.iter().find_map(|name| self.keyword(name)).map(|keyword| &keyword.value) {
            None => Some(&[]),
            Some(Literal::List(items)) => Some(items),
            Some(_) => None,
        }
    }

    fn directive(&self, line: &Range<usize>) -> Vec<Word> {
        let span =
            |part: Range<usize>| self.masked.span(line.start + part.start..line.start + part.end);
        Directive::read(&placeholder::mask(&self.text[line.clone()]), span).words
    }

    /// The place of the keyword, and the value that Slurm gets.
    fn value(&self, from: &ValueFrom) -> Option<(Span, Word)> {
        let keyword = match from {
            ValueFrom::Fixed(text) => {
                return Some((self.span.clone(), Word::known(*text, self.span.clone())));
            }
            ValueFrom::Keyword(name) | ValueFrom::Bytes(name) => self.keyword(name)?,
        };
        let name = self.masked.span(keyword.name_at.clone());
        let unknown = Word { unknown_from: Some(0), ..Word::known("?", name.clone()) };
        let Literal::One(range) = &keyword.value else { return Some((name, unknown)) };
        let typed = &self.text[range.clone()];
        let text =
            if let ValueFrom::Bytes(_) = from { size(typed) } else { Some(typed.to_owned()) };
        Some((
            name,
            text.map_or(unknown, |text| Word::known(text, self.masked.span(range.clone()))),
        ))
    }
}

/// A size such as `12GB` or `1.5 GiB` for `--mem`, rounded up to its largest whole unit.
fn size(typed: &str) -> Option<String> {
    let (number, unit) = Decimal::split(typed).ok()?;
    let unit = unit.trim().to_lowercase();
    let power = "kmgt".find(unit.chars().next()?)? as u32 + 1;
    let base: u64 = if unit.contains('i') { 1024 } else { 1000 };
    let bytes = number.times(base.pow(power))?;
    let (step, letter) = if bytes >= 1 << 30 { (1 << 30, 'G') } else { (1 << 20, 'M') };
    Some(format!("{}{letter}", bytes.div_ceil(step)))
}
