//! HTML that an author wrote, in a page, a template or a setting.
//!
//! Such HTML is trusted, and is published as it stands, with two exceptions: what is left open
//! must not swallow the rest of the page, and a value that is printed into it stays text.

mod address;
mod comment;
mod draft;
mod script;
mod tokens;
mod unclosed;

pub use address::{Use, runs_as_script};
use base::diagnostic::{Example, Rule};
pub use comment::{CommentEnd, is_arrow};
pub use draft::{Draft, REFUSED, Refusal};
pub use tokens::{
    LeftOpen, content_len, first_left_open, is_text_element, reopens, starts_with_open_tag,
};
pub use unclosed::{Boundary, Enclosures, boundaries, close, is_enclosure};

pub static UNCLOSED_HTML: Rule = Rule {
    summary: "A tag, a quote in it, or an element such as `<iframe>` or `<script>` is never closed.",
    explanation: "A browser would take the rest of the page for a part of it, and show none of \
                  that. So the element is published empty, and a broken tag as text. In HTML, \
                  `<iframe/>` and `<script/>` do not close themselves.",
    failing: Example::site(&[("content/index.md", "<iframe src=\"https://example.org/\" />\n")]),
    passing: Example::site(&[(
        "content/index.md",
        "<iframe src=\"https://example.org/\"></iframe>\n",
    )]),
    ..Rule::warning("unclosed-html")
};

pub static UNCLOSED_COMMENT: Rule = Rule {
    summary: "An HTML comment is never closed.",
    explanation: "Nothing says where its text ends, so either private notes are published or the \
                  page is cut short. End it with `-->`. This is a warning where a later comment, \
                  or an arrow in a later sentence, ends it, and all between the two is hidden.",
    failing: Example::site(&[("content/index.md", "<!-- Ask the vendor\n\nScratch is purged.\n")]),
    passing: Example::site(&[(
        "content/index.md",
        "<!-- Ask the vendor -->\n\nScratch is purged.\n",
    )]),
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
