//! A finding as a workflow command, which GitHub shows beside the line in a pull request.

use base::diagnostic::{Diagnostic, Severity};
use base::paths;
use base::source::Span;

use super::printable;

pub fn command(finding: &Diagnostic, folder: &str) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let file = |span: &Span| paths::join(folder, span.path());
    let related = finding
        .related
        .iter()
        .map(|r| format!("{}:{}: {}", file(&r.span), r.span.line(), r.message));
    let help = finding.help.iter().map(|help| format!("help: {help}"));
    let lines: Vec<String> = [finding.message.clone()]
        .into_iter()
        .chain(related)
        .chain(help)
        .map(|line| data(&line))
        .collect();
    let at = &finding.span;
    format!(
        "::{level} file={},line={},col={},title={}::{}\n",
        data(&file(at)).replace(':', "%3A").replace(',', "%2C"),
        at.line(),
        at.column(),
        finding.rule.name,
        lines.join("%0A")
    )
}

fn data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}
