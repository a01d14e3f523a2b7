//! Standard output and standard error. A reader that has gone, as after `| head`, is no fault.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::output::report::{self, Format};
use crate::pipeline::SiteVerdict;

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
    write(anstream::stdout().lock(), text.as_bytes())
}

/// Writes an author's bytes to standard output: exactly, unless a terminal would obey some of them.
pub fn print_verbatim(bytes: &[u8]) -> anyhow::Result<()> {
    if !io::stdout().is_terminal() {
        return write(io::stdout().lock(), bytes);
    }
    let text = String::from_utf8_lossy(bytes);
    print(&text.lines().map(|line| report::printable(line) + "\n").collect::<String>())
}

fn write(mut out: impl Write, bytes: &[u8]) -> anyhow::Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes findings to standard output. `folder` leads from the repository to their files.
pub fn print_findings(verdict: &SiteVerdict, format: Format, folder: &str) -> anyhow::Result<()> {
    report::render(&verdict.findings.diagnostics, format, folder).try_for_each(|text| print(&text))
}

/// Writes findings to standard error, for a command whose result is something else.
pub fn say_findings<'a>(findings: impl Iterator<Item = &'a base::diagnostic::Diagnostic>) {
    let mut out = anstream::stderr().lock();
    for finding in findings.filter(|finding| finding.allowed.is_none()) {
        let _ = out.write_all(report::styled(finding).as_bytes());
    }
}

pub fn say_summary(verdict: &SiteVerdict, pages: Option<usize>) {
    say(&report::summary(&verdict.findings, pages));
    if verdict.stale > 0 && verdict.is_whole() {
        let fixed = report::amount(verdict.stale, "finding");
        let (occur, them) = if verdict.stale == 1 { ("occurs", "it") } else { ("occur", "them") };
        say(&format!(
            "The baseline records {fixed} that no longer {occur}; `check --write-baseline` drops {them}."
        ));
    }
}

/// Counts one step of a stage, given their number. On a terminal, once the stages together have
/// taken long enough to notice, it shows a bar, which is cleared when this is dropped.
pub fn progress(stage: &'static str) -> impl Fn(usize) -> bool + Sync {
    static FIRST_STAGE: LazyLock<Instant> = LazyLock::new(Instant::now);
    let started = *FIRST_STAGE;
    let style = ProgressStyle::with_template("{msg:8} {bar:30} {pos}/{len}");
    let bar = style.map(|style| ProgressBar::hidden().with_style(style).with_message(stage));
    let is_terminal = io::stderr().is_terminal();
    move |steps| {
        if is_terminal && let Ok(bar) = &bar {
            if bar.is_hidden() && started.elapsed() > PATIENCE {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.set_length(steps as u64);
            bar.inc(1);
        }
        true
    }
}
