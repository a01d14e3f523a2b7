//! Mermaid diagrams on a site that loads no script to draw them.

use base::diagnostic::{Diagnostic, Example, Rule};
use base::paths;
use base::source::Span;

use crate::site::inventory::Inventory;
use crate::site::{Site, Target};

pub(super) static MISSING_SCRIPT: Rule = Rule {
    summary: "Pages have Mermaid diagrams, but the site loads no script that draws them.",
    explanation: "The theme loads nothing from other hosts, so it does not fetch Mermaid as \
                  Material does. Until the site names a copy of its own, readers see the text of \
                  each diagram.",
    failing: Example::site(&[("content/index.md", "```mermaid\ngraph LR; A --> B\n```\n")]),
    passing: Example::site(&[
        ("site.toml", "title = \"Docs\"\n\n[theme]\nextra_javascript = [\"mermaid.min.js\"]\n"),
        ("content/index.md", "```mermaid\ngraph LR; A --> B\n```\n"),
        ("content/mermaid.min.js", "// from a release of Mermaid\n"),
    ]),
    ..Rule::note("missing-script")
};

pub fn first_diagram(page: &Inventory<'_>) -> Option<Span> {
    let block = page.code.iter().find(|block| block.code.custom.as_deref() == Some("mermaid"))?;
    Some(block.span.clone())
}

/// The site's one note about the diagram at `at`, unless a script or template mentions Mermaid.
pub fn check(site: &Site, at: &Span) -> Option<Diagnostic> {
    let mentions = |text: &str| text.to_lowercase().contains("mermaid");
    let inputs = &site.inputs;
    let draws = |path: &str| match site.outputs.at(&paths::normalise(path)) {
        Some(Target::File(index)) => {
            site.world.read(&site.listing.files[index].shown).is_ok_and(|js| mentions(&js.text))
        }
        _ => false,
    };
    let mut scripts = inputs.config.theme.extra_javascript.iter().map(|script| script.path());
    let mut templates = inputs.theme.own.values().map(|template| template.text.as_str());
    if scripts.any(|path| mentions(path) || draws(path)) || templates.any(mentions) {
        return None;
    }
    let line = if inputs.is_mkdocs() {
        "`extra_javascript: [mermaid.min.js]`"
    } else {
        "`extra_javascript = [\"mermaid.min.js\"]` under `[theme]`"
    };
    let help = format!(
        "copy `mermaid.min.js` from a release of Mermaid into the content folder, and add {line}"
    );
    let (source, start) = (at.source(), at.range().start);
    let first_line = source.span(start..source.line_around(start).end);
    let message = "no script draws the site's Mermaid diagrams";
    Some(Diagnostic::new(&MISSING_SCRIPT, first_line, message).help(help))
}
