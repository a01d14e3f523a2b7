//! Blocks labelled `mermaid` on a site whose settings keep them from being drawn.

use base::diagnostic::{Diagnostic, Example, Rule};
use base::paths;
use base::source::Span;

use crate::site::inventory::Inventory;
use crate::site::mermaid::is_among_classes;
use crate::site::{Site, Target};

pub(super) static MISSING_SCRIPT: Rule = Rule {
    summary: "Pages have Mermaid diagrams, but nothing draws them.",
    explanation: "The theme draws the blocks whose class is `mermaid`, which a fence with that \
                  label has by default. If `custom_fences` takes the class away, and the site has \
                  no script for them, readers see the text of each diagram.",
    failing: Example::site(&[
        ("site.toml", "title = \"Docs\"\n\n[markdown.code]\ncustom_fences = {}\n"),
        ("content/index.md", "```mermaid\ngraph LR; A --> B\n```\n"),
    ]),
    passing: Example::site(&[("content/index.md", "```mermaid\ngraph LR; A --> B\n```\n")]),
    ..Rule::note("missing-script")
};

/// The first block that is labelled as a diagram, and lacks the class of one.
pub fn first_diagram(page: &Inventory<'_>) -> Option<Span> {
    let mut blocks = page.code.iter().filter(|block| block.code.language == "mermaid");
    Some(
        blocks
            .find(|block| !block.code.custom.as_deref().is_some_and(is_among_classes))?
            .span
            .clone(),
    )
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
    let help = if inputs.is_mkdocs() {
        "give the custom fence `class: mermaid`"
    } else {
        "add `mermaid = \"mermaid\"` to `markdown.code.custom_fences`"
    };
    let (source, start) = (at.source(), at.range().start);
    let first_line = source.span(start..source.line_around(start).end);
    let message = "the site's Mermaid diagrams are shown as text";
    Some(Diagnostic::new(&MISSING_SCRIPT, first_line, message).help(help))
}
