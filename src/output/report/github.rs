//! A finding as a workflow command, which GitHub shows beside the line in a pull request.

use base::diagnostic::{Diagnostic, Related, Severity};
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
    let mut lines = vec![data(&finding.message)];
    for Related { span, message } in &finding.related {
        lines.push(data(&format!("{}:{}: {message}", file(span), span.line())));
    }
    lines.extend(finding.help.iter().map(|help| data(&format!("help: {help}"))));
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
