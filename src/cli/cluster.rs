//! What the commands about one cluster share: finding its spec, and reporting.

use anyhow::bail;
use base::diagnostic::{Diagnostic, Findings, Severity};
use base::{paths, suggest};
use spec::Spec;

use super::Outcome;
use super::arguments::Report;
use crate::output::console;
use crate::pipeline::{Request, Verdict};
use crate::site::Setup;

/// Runs a command that compares something with the spec of the cluster `id`.
pub fn compare(
    request: &Request,
    id: &str,
    report: &Report,
    command: impl FnOnce(&Spec) -> anyhow::Result<Findings>,
) -> anyhow::Result<Outcome> {
    change(request, id, report, |setup| match setup.spec(id) {
        Some(spec) => command(spec),
        None => {
            let ids = setup.specs.iter().map(|spec| spec.id.as_str());
            bail!("the site has no cluster `{id}`; {}", suggest::help(id, ids))
        }
    })
}

/// Runs a command about the cluster `id`, unless its spec may be one that cannot be read.
pub fn change(
    request: &Request,
    id: &str,
    report: &Report,
    command: impl FnOnce(&Setup) -> anyhow::Result<Findings>,
) -> anyhow::Result<Outcome> {
    let mut faults = Vec::new();
    let verdict = match request.setup(None, &mut faults) {
        None => Verdict::of_faults(faults),
        Some((setup, _)) if setup.spec(id).is_none() && !setup.unreadable.is_empty() => {
            let content = setup.config.content_folder();
            let is_unread = |folder: &String, fault: &Diagnostic| {
                fault.span.path() == paths::join(&paths::join(&content, folder), spec::FILE_NAME)
            };
            faults.retain(|fault| {
                fault.severity == Severity::Error
                    && setup.unreadable.iter().any(|folder| is_unread(folder, fault))
            });
            Verdict::of_faults(faults)
        }
        Some((setup, _)) => Verdict::new(command(&setup)?, Some(&setup)),
    };
    console::print_findings(&verdict, report.format, "")?;
    console::say_summary(&verdict, None);
    Ok(Outcome::failed_if(verdict.fails(report.strict)))
}
