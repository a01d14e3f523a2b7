//! The faults that the parser itself reports.

use base::diagnostic::{Example, Rule};

pub static RULES: &[&Rule] = &[
    &MISSING_SNIPPET,
    &REMOTE_SNIPPET,
    &INVALID_INCLUDE,
    &UNCLOSED_FENCE,
    &UNINDENTED_BODY,
    &MALFORMED_TABLE,
    &UNKNOWN_ICON,
    &INVALID_MATHS,
    &MISPLACED_COMPONENT,
    &INVALID_COMMENT,
    &INVALID_BLOCK,
    &UNCLOSED_HTML,
    &UNCLOSED_COMMENT,
    &UNSAFE_VALUE,
    &HIDDEN_SENTENCE,
    &UNDEFINED_LABEL,
];

macro_rules! page {
    ($text:literal) => {
        Example::site(&[("content/index.md", $text)])
    };
}

pub static MISSING_SNIPPET: Rule = Rule {
    summary: "A snippet or include names a file or a part that does not exist, or includes itself.",
    explanation: "Readers would find a gap in the page. A snippet's path starts at the folders \
                  in `markdown.snippets.paths`, not at the page. This is a warning where \
                  `markdown.snippets.required` is off, as it is in MkDocs without `check_paths`, \
                  and where a file lacks the `start` or `end` of an include.",
    failing: page!("--8<-- \"parts/contact.md\"\n"),
    passing: Example::site(&[
        ("content/index.md", "--8<-- \"parts/contact.md\"\n"),
        ("parts/contact.md", "Write to the service desk.\n"),
    ]),
    ..Rule::error("missing-snippet")
};

pub static UNDEFINED_LABEL: Rule = Rule {
    summary: "A link or footnote has a label that the page does not define.",
    explanation: "Readers would see the brackets, and no link. Brackets that may be a pattern or \
                  the usage of a command are passed over. Where `markdown.references` is on, a \
                  label may be an id on any page, and an unknown one is a `broken-link`.",
    failing: page!("Jobs end after a day.[^limit]\n\n[^limits]: Ask for more.\n"),
    passing: page!("Jobs end after a day.[^limit]\n\n[^limit]: Ask for more.\n"),
    ..Rule::warning("undefined-label")
};

pub static REMOTE_SNIPPET: Rule = Rule {
    summary: "A snippet or include names a web address, which is not fetched.",
    explanation: "No page can make clusterdoc open a connection, so the snippet is left out. \
                  Download the file before the build, or keep a copy in the repository.",
    failing: page!("--8<-- \"https://example.org/job.sh\"\n"),
    passing: page!("See [the script](https://example.org/job.sh).\n"),
    ..Rule::warning("remote-snippet")
};

pub static INVALID_INCLUDE: Rule = Rule {
    summary: "An include names no file, or has an argument that cannot be followed.",
    explanation: "Nothing is included in its place. Paths and other texts stand in quotes; \
                  numbers, `true` and `false` do not. This is a warning where only one argument \
                  is passed over.",
    failing: Example::site(&[
        ("site.toml", "title = \"Docs\"\nmarkdown.includes.enabled = true\n"),
        ("content/index.md", "{% include-markdown contact.md %}\n"),
        ("content/contact.md", "Write to the service desk.\n"),
    ]),
    passing: Example::site(&[
        ("site.toml", "title = \"Docs\"\nmarkdown.includes.enabled = true\n"),
        ("content/index.md", "{% include-markdown \"contact.md\" %}\n"),
        ("content/contact.md", "Write to the service desk.\n"),
    ]),
    ..Rule::error("invalid-include")
};

pub static UNCLOSED_FENCE: Rule = Rule {
    summary: "A block of code is opened and never closed.",
    explanation: "Either the code is shown as prose, or the prose after it as code. Close the \
                  block with the same marks, at the same indentation.",
    failing: page!("```bash\nsqueue --me\n\nThen wait.\n"),
    passing: page!("```bash\nsqueue --me\n```\n\nThen wait.\n"),
    ..Rule::warning("unclosed-fence")
};

pub static UNINDENTED_BODY: Rule = Rule {
    summary: "The text of an admonition or tab is not indented enough to be in it.",
    explanation: "The box is published empty, with its text below it. Indent the text by four \
                  spaces. For a box that has only a title, leave a blank line after it.",
    failing: page!("!!! warning\n  Scratch is purged.\n"),
    passing: page!("!!! warning\n    Scratch is purged.\n"),
    ..Rule::warning("unindented-body")
};

pub static MALFORMED_TABLE: Rule = Rule {
    summary: "The rows of a table do not have the same number of cells as its header.",
    explanation: "Cells beyond the header's are dropped, and a table whose line of dashes does not \
                  match its header is shown as plain text. Write `\\|` for a bar within a cell.",
    failing: page!("| Queue | Limit |\n|---|---|\n| short | 1 h | free |\n"),
    passing: page!("| Queue | Limit |\n|---|---|\n| short | 1 h, free |\n"),
    ..Rule::warning("malformed-table")
};

pub static UNKNOWN_ICON: Rule = Rule {
    summary: "An icon's name is not in the set that it names.",
    explanation: "The code is shown as typed. The sets are Material Design, Font Awesome Free, \
                  Octicons and Simple Icons; each drops and renames icons from time to time.",
    failing: page!(":material-chekc: Done\n"),
    passing: page!(":material-check: Done\n"),
    ..Rule::warning("unknown-icon")
};

pub static INVALID_MATHS: Rule = Rule {
    summary: "A formula cannot be typeset.",
    explanation: "Formulas become MathML when the site is built. One that cannot is shown as its \
                  TeX, where a script such as MathJax can still pick it up.",
    failing: Example::site(&[
        ("site.toml", "title = \"Docs\"\n\n[markdown]\nmaths = true\n"),
        ("content/index.md", "The cost is $n \\tims t$.\n"),
    ]),
    passing: Example::site(&[
        ("site.toml", "title = \"Docs\"\n\n[markdown]\nmaths = true\n"),
        ("content/index.md", "The cost is $n \\times t$.\n"),
    ]),
    ..Rule::warning("invalid-maths")
};

pub static MISPLACED_COMPONENT: Rule = Rule {
    summary: "A component stands within other text, so it is shown as typed.",
    explanation: "A component is a paragraph of its own: put a blank line before and after it. To \
                  write about one, use backticks or `\\{{`.",
    failing: page!("The clusters are {{ <comparison /> }}\n"),
    passing: page!("Call `{{ <comparison /> }}` in a paragraph of its own.\n"),
    ..Rule::warning("misplaced-component")
};

pub static INVALID_COMMENT: Rule = Rule {
    summary: "A `<!-- clusterdoc: … -->` comment is not understood, or has no block after it.",
    explanation: "The comment has no effect. Write `expect RULE`, `ignore` or `cluster ID` on a \
                  line of its own before the block, at the block's indentation.",
    failing: page!("<!-- clusterdoc: ingore -->\n```\nsqueue\n```\n"),
    passing: page!("<!-- clusterdoc: ignore -->\n```\nsqueue\n```\n"),
    ..Rule::warning("invalid-comment")
};

pub static INVALID_BLOCK: Rule = Rule {
    summary: "The `begin` and `end` comments of a kept block do not make a pair.",
    explanation: "Nothing is written there, so the table is not kept up to date. Each comment needs \
                  a line of its own, in the same file and with the same indentation, and one block \
                  cannot hold another. A block in a snippet that pages of several clusters include \
                  needs a `cluster` argument.",
    failing: page!("<!-- clusterdoc: begin partitions -->\n"),
    passing: page!("Start the block with `<!-- clusterdoc: begin partitions -->`.\n"),
    ..Rule::error("invalid-block")
};

pub static UNCLOSED_HTML: Rule = Rule {
    summary: "A tag, a quote in it, or an element such as `<iframe>` or `<script>` is never closed.",
    explanation: "A browser would take the rest of the page for a part of it, and show none of \
                  that. So the element is published empty, and a broken tag as text. In HTML, \
                  `<iframe/>` and `<script/>` do not close themselves.",
    failing: page!("<iframe src=\"https://example.org/\" />\n"),
    passing: page!("<iframe src=\"https://example.org/\"></iframe>\n"),
    ..Rule::warning("unclosed-html")
};

pub static UNCLOSED_COMMENT: Rule = Rule {
    summary: "An HTML comment is never closed.",
    explanation: "Nothing says where its text ends, so either private notes are published or the \
                  page is cut short. End it with `-->`. This is a warning where a later comment, \
                  or an arrow in a later sentence, ends it, and all between the two is hidden.",
    failing: page!("<!-- Ask the vendor\n\nScratch is purged.\n"),
    passing: page!("<!-- Ask the vendor -->\n\nScratch is purged.\n"),
    ..Rule::error("unclosed-comment")
};

pub static UNSAFE_VALUE: Rule = Rule {
    summary: "A value would be published as a script or as markup, not as text.",
    explanation: "Whoever can change a data file or a spec must not be able to run a script in a \
                  reader's browser, so the value is left out. A link cannot start with \
                  `javascript:`, `vbscript:` or `data:`. A value cannot name a tag or an attribute, \
                  or stand in `srcdoc`. In a script it is a number or stands in quotes, and in CSS \
                  it is a word, a size or a colour.",
    failing: Example::site(&[
        ("site.toml", "title = \"Docs\"\nextra.portal = \"javascript:start()\"\n"),
        ("content/index.md", "[The portal]({{ site.extra.portal }})\n"),
    ]),
    passing: Example::site(&[
        ("site.toml", "title = \"Docs\"\nextra.portal = \"https://example.org/\"\n"),
        ("content/index.md", "[The portal]({{ site.extra.portal }})\n"),
    ]),
    ..Rule::error("unsafe-value")
};

pub static HIDDEN_SENTENCE: Rule = Rule {
    summary: "A page's opening sentence is taken for a setting, and is not shown.",
    explanation: "In the `mkdocs` dialect, as in MkDocs, a first line such as `Summary: …` is a \
                  header of settings. Put a heading or an empty line above it to show it, or write \
                  it as front matter between lines of `---`.",
    failing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\n"),
        ("docs/index.md", "Summary: jobs over 2 days are killed.\n"),
    ]),
    passing: Example::site(&[
        ("mkdocs.yml", "site_name: Docs\n"),
        ("docs/index.md", "# Limits\n\nSummary: jobs over 2 days are killed.\n"),
    ]),
    ..Rule::warning("hidden-sentence")
};
