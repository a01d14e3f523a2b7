//! Pages of an MkDocs site that ask for a Jinja template, whose part of the page readers miss.

use base::diagnostic::Diagnostic;

use crate::site::{NEEDS_PYTHON, Page, SharedInputs};

/// The templates that every page or post has anyway.
const USUAL: [&str; 4] = ["main.html", "base.html", "blog.html", "blog-post.html"];

pub fn check(page: &Page, inputs: &SharedInputs) -> Option<Diagnostic> {
    let name = page.document.front_matter.get("template")?.as_str()?;
    if !inputs.is_mkdocs() || USUAL.contains(&name) || inputs.theme.templates.contains_key(name) {
        return None;
    }
    let at = page.document.front_matter_places.get("template");
    let message = format!("the template `{name}` is not run, so readers get only this page's text");
    let help = format!(
        "move what it shows into the page, or set `extra.clusterdoc.theme.overrides` and write it \
         in Tera as `templates/{name}`"
    );
    Some(Diagnostic::new(&NEEDS_PYTHON, at, message).help(help))
}
