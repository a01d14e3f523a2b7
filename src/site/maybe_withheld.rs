//! The finding for what is left out because it may not be meant for readers.

use base::diagnostic::{Example, Rule};

pub static MAYBE_WITHHELD: Rule = Rule {
    summary: "A page, or a part of one, may not be meant for readers.",
    explanation: "It is left out, also if the finding is accepted. This happens to a post that may \
                  be a draft by its date, if that cannot be read; to text under an \
                  `{% if %}` that needs Python to decide, or that is misspelt or not closed; to a \
                  page whose `draft` or `password` cannot be read; and to a page that quotes a \
                  hidden entry of a spec.",
    failing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\nplugins: [macros]\n"),
        ("docs/index.md", "{% if is_staff() %}Call the operator.{% endif %}\n"),
    ]),
    passing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\nplugins: [macros]\nextra:\n  staff: false\n"),
        ("docs/index.md", "{% if staff %}Call the operator.{% endif %}\n"),
    ]),
    ..Rule::error("maybe-withheld")
};
