//! Standard output and standard error. A reader that has gone, as after `| head`, is no fault.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::output::report::{self, Format};
use crate::pipeline::Verdict;

/// Work that is done sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(200);

/// Writes lines for a person to standard error.
pub fn say(text: &str) {
    let mut out = io::stderr().lock();
    for line in text.lines() {
        let _ = writeln!(out, "{}", report::printable(line));
    }
}

/// Writes a command's result to standard output.
pub fn print(text: &str) -> anyhow::Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes findings to standard output. `folder` leads from the repository to their files.
pub fn print_findings(verdict: &Verdict, format: Format, folder: &str) -> anyhow::Result<()> {
    let mut batches = verdict.findings.diagnostics.chunks(100);
    batches.try_for_each(|batch| {
        print(&batch.iter().map(|f| report::render(f, format, folder)).collect::<String>())
    })
}

/// Writes findings to standard error, for a command whose result is something else.
pub fn say_findings<'a>(findings: impl Iterator<Item = &'a base::diagnostic::Diagnostic>) {
    let mut out = anstream::stderr().lock();
    for finding in findings {
        let _ = out.write_all(report::render(finding, Format::Human, "").as_bytes());
    }
}

pub fn say_summary(verdict: &Verdict, pages: Option<usize>) {
    say(&report::summary(&verdict.findings, pages));
    if verdict.stale > 0 && verdict.is_whole() {
        let fixed = report::amount(verdict.stale, "finding");
        say(&format!(
            "The baseline records {fixed} that no longer occur; `check --write-baseline` drops them."
        ));
    }
}

/// A bar on a terminal, for work that takes long enough to notice.
pub struct Progress {
    bar: Option<ProgressBar>,
    started: Instant,
}

impl Progress {
    pub fn start() -> Self {
        let style = ProgressStyle::with_template("{msg:8} {bar:30} {pos}/{len}").ok();
        let style = style.filter(|_| io::stderr().is_terminal());
        Self {
            bar: style.map(|style| ProgressBar::hidden().with_style(style)),
            started: Instant::now(),
        }
    }

    /// Starts a stage. The result counts one of its steps, given their number.
    pub fn stage(&self, name: &'static str) -> impl Fn(usize) -> bool + Sync {
        if let Some(bar) = &self.bar {
            bar.set_message(name);
            bar.set_position(0);
        }
        move |steps| {
            if let Some(bar) = &self.bar {
                if bar.is_hidden() && self.started.elapsed() > PATIENCE {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                bar.set_length(steps as u64);
                bar.inc(1);
            }
            true
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
