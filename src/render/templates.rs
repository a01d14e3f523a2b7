//! Tera: values printed in pages, components, and the theme's templates.
//!
//! Templates see a cluster only as its [`Publication`] has it, so no template can print a hidden
//! entry. The site's templates are trusted; what a page writes between `{{` and `}}` is not.

mod catalog;
mod components;
mod expression;
mod faults;
mod figures;
mod filters;
mod functions;
mod ids;
mod own;
mod rules;
mod syntax;
mod table_call;
mod trace;

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::Span;
use indexmap::IndexMap;
use spec::Spec;
use spec::published::Publication;
use tera::{Context, Tera, TeraResult, Value};

pub use self::components::Components;
use self::expression::Expression;
use self::own::OwnTemplates;
use self::rules::INVALID_EXPRESSION;
pub use self::rules::{RULES, TEMPLATE_ERROR};
use crate::site::SharedInputs;

/// HTML with the faults that were mended in it, or else why there is none.
pub type Rendered = Result<(String, Vec<Diagnostic>), Box<Diagnostic>>;

pub struct Templates {
    tera: Tera,
    sources: faults::Sources,
    /// Only these are checked. Built-in templates close what they open, and check their links.
    own: OwnTemplates,
    publications: Arc<[Publication]>,
    site: Value,
    clusters: Value,
    data: Value,
    /// Whether a spec could not be read, which is reported once and not at each use.
    lacks_a_spec: bool,
    /// Why a template was left out. Whatever needed it fails with this same finding.
    broken: Option<Diagnostic>,
}

impl Templates {
    pub fn new(inputs: &SharedInputs, publications: Arc<[Publication]>) -> (Self, Vec<Diagnostic>) {
        let by_id: IndexMap<_, _> =
            publications.iter().map(|one| (&one.cluster.id, &one.cluster)).collect();
        let clusters = Value::from_serializable(&by_id);
        let site = Value::from_serializable(&inputs.config);
        let data = Value::from(inputs.data.clone());

        let mut tera = Tera::new();
        tera.set_escape_fn(trace::escape);
        figures::register(&mut tera);
        filters::register(&mut tera);
        functions::register(&mut tera, Arc::clone(&publications));
        for (name, value) in [("site", &site), ("clusters", &clusters), ("data", &data)] {
            tera.global_context().insert_value(name, value.clone());
        }
        let own = OwnTemplates::new(&inputs.theme);
        let (sources, diagnostics) = faults::load(&mut tera, &inputs.theme);
        let lacks_a_spec = !inputs.unreadable.is_empty();
        let broken = diagnostics.first().cloned();
        (
            Self { tera, sources, own, publications, site, clusters, data, lacks_a_spec, broken },
            diagnostics,
        )
    }

    /// The plain text of a page's `{{ cluster.… }}`. `None` if it needs a file that cannot be read.
    pub fn value(
        &self,
        written: &Span,
        cluster: Option<&Spec>,
    ) -> Result<Option<String>, Box<Diagnostic>> {
        let Some(expression) = Expression::read(written, self, cluster)? else {
            return Ok(None);
        };
        if let (Some(unknown), false) = (&expression.unknown, expression.has_fallback) {
            return Err(Box::new(unknown.clone()));
        }
        let printed = match expression.as_lookup() {
            Some(value) => filters::print(value),
            None => {
                let template = format!("{{{{ ({}) | {} }}}}", expression.code, filters::PRINT);
                self.tera.render_str(&template, &expression.context(), false)
            }
        };
        printed.map(Some).map_err(|error| {
            let fault = expression.unknown.unwrap_or_else(|| {
                faults::in_page(&error, &self.sources, &INVALID_EXPRESSION, written)
            });
            Box::new(fault)
        })
    }

    /// Renders a template of the theme, by its path in `templates/`. `settled` is the HTML in the
    /// context that has been checked where it was made.
    pub fn render(&self, name: &str, context: &Context, settled: &[&str]) -> Rendered {
        let render: trace::Render<'_> = &|out| self.tera.render_to(name, context, out);
        let call = Span::file(format!("templates/{name}"));
        self.print(render, self.is_customised(name), settled, &call).map_err(|error| {
            let fault = match &self.broken {
                Some(broken) if !self.tera.contains_template(name) => broken.clone(),
                _ => faults::in_template(&error, &self.sources, name),
            };
            Box::new(fault)
        })
    }

    /// Whether the site has a part in the template of this name. If not, it has no faults.
    pub fn is_customised(&self, name: &str) -> bool {
        self.own.touches_template(name)
    }

    fn print(
        &self,
        render: trace::Render<'_>,
        is_customised: bool,
        settled: &[&str],
        call: &Span,
    ) -> TeraResult<(String, Vec<Diagnostic>)> {
        if is_customised {
            return Ok(self.own.finish(trace::printed(render)?, settled, call));
        }
        let mut html = Vec::with_capacity(settled.iter().map(|part| part.len()).sum());
        render(&mut html)?;
        Ok((String::from_utf8(html)?, Vec::new()))
    }

    fn cluster(&self, spec: &Spec) -> Option<&Value> {
        expression::field(&self.clusters, &spec.id)
    }
}
