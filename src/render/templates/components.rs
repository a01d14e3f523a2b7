//! The components of one page.

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};
use base::source::Span;
use base::suggest;
use base::url::Url;
use rustc_hash::FxHashSet;
use spec::Spec;
use tera::Value;

use super::expression::{Expression, field};
use super::rules::{INVALID_COMPONENT, UNKNOWN_COMPONENT};
use super::{Rendered, Templates, faults, ids, trace};
use crate::markdown::Ids;

/// The most HTML that the components of one page may add up to, in bytes.
const MAX_BYTES: usize = 32 << 20;

/// Keeps the ids of a page unique, and prints each style sheet and script once.
pub struct Components<'a> {
    templates: &'a Templates,
    url: &'a Url,
    cluster: Option<&'a Spec>,
    /// The page's own ids, and `ids`.
    in_use: Ids,
    ids: Vec<String>,
    assets: FxHashSet<String>,
    bytes: usize,
    is_partial: bool,
}

impl<'a> Components<'a> {
    /// For the page at `url`, on which the ids in `taken` are in use.
    pub fn new(
        templates: &'a Templates,
        url: &'a Url,
        cluster: Option<&'a Spec>,
        taken: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let (mut in_use, ids, assets) = (Ids::default(), Vec::new(), FxHashSet::default());
        taken.into_iter().for_each(|id| in_use.reserve(id));
        Self { templates, url, cluster, in_use, ids, assets, bytes: 0, is_partial: false }
    }

    /// The HTML of `{{ <name … /> }}`.
    pub fn render(&mut self, call: &Span) -> Rendered {
        if self.bytes > MAX_BYTES {
            let message = format!(
                "the components of this page are larger than the limit of {} MiB",
                MAX_BYTES >> 20
            );
            let fault = Diagnostic::new(&LIMIT_EXCEEDED, call.clone(), message);
            return Err(Box::new(fault.help("spread them over several pages")));
        }
        let templates = self.templates;
        let Some(expression) = Expression::read(call, templates, self.cluster)? else {
            self.is_partial = true;
            return Ok(Default::default());
        };
        self.check_names(&expression.names)?;
        let mut context = expression.context();
        let cluster = self.cluster.and_then(|spec| templates.cluster(spec));
        context.insert_value("cluster", cluster.cloned().unwrap_or_else(Value::none));
        context.insert("root", &self.url.root());
        let code = format!("{{{{ {} }}}}", expression.code);
        let render: trace::Render<'_> =
            &|out| templates.tera.render_str_to(&code, &context, true, out);
        let name = expression.names.first().map_or("", Span::text);
        let is_own = templates.own.touches_component(name);
        let may_lack_spec = templates.lacks_a_spec && (is_own || self.may_need_other(&expression));
        self.is_partial |= may_lack_spec;
        match templates.print(render, is_own, &[], call) {
            Ok((html, faults)) => Ok((self.settle(&html), faults)),
            Err(_) if may_lack_spec => Ok(Default::default()),
            Err(error) => {
                Err(Box::new(faults::in_page(&error, &templates.sources, &INVALID_COMPONENT, call)))
            }
        }
    }

    /// Whether a call of a built-in component may be about a cluster whose spec was not read.
    fn may_need_other(&self, Expression { names, .. }: &Expression) -> bool {
        let chosen = names.iter().skip(1).find(|name| name.text() == "cluster");
        match (names.first().map(Span::text), chosen) {
            (Some("data_table"), _) => false,
            (Some("comparison"), _) => true,
            (_, None) => self.cluster.is_none(),
            (_, Some(name)) => {
                let rest = &name.source().text[name.range().end..];
                let id = rest.strip_prefix("=\"").and_then(|rest| rest.split('"').next());
                id.and_then(|id| field(&self.templates.clusters, id)).is_none()
            }
        }
    }

    /// Whether a component may have printed less than it would if every file could be read.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// The ids that the components have added to the page.
    pub fn into_ids(self) -> Vec<String> {
        self.ids
    }

    fn check_names(&self, names: &[Span]) -> Result<(), Box<Diagnostic>> {
        let Some((name, arguments)) = names.split_first() else { return Ok(()) };
        let tera = &self.templates.tera;
        let Some(definition) = tera.get_component_definition(name.text()) else {
            let mut known: Vec<&str> = tera.get_component_names().collect();
            known.retain(|name| !name.starts_with("cd."));
            known.sort_unstable();
            let message = format!("there is no component `{}`", name.text());
            let fault = Diagnostic::new(&UNKNOWN_COMPONENT, name.clone(), message);
            let fault = fault.help(suggest::help(name.text(), known));
            return Err(Box::new(self.templates.broken.clone().unwrap_or(fault)));
        };
        let known = || definition.args().iter().map(tera::ComponentArg::name);
        let is_unknown = |argument: &&Span| !known().any(|name| name == argument.text());
        if definition.rest_param().is_none()
            && let Some(argument) = arguments.iter().find(is_unknown)
        {
            let message = format!("`{}` has no argument `{}`", name.text(), argument.text());
            let help = suggest::help(argument.text(), known().filter(|&name| name != "root"));
            let fault = Diagnostic::new(&INVALID_COMPONENT, argument.clone(), message);
            return Err(Box::new(fault.help(help)));
        }
        Ok(())
    }

    /// `html` without the assets that the page already loads, and with ids that it does not have.
    fn settle(&mut self, html: &str) -> String {
        self.bytes += html.len();
        let mut kept = String::with_capacity(html.len());
        for line in html.trim().split_inclusive('\n') {
            let tag = line.trim();
            let is_asset = (tag.starts_with("<link rel=\"stylesheet\"")
                && tag.find('>') == Some(tag.len() - 1))
                || (tag.starts_with("<script type=\"module\" src=")
                    && tag.ends_with("\"></script>"));
            if !is_asset || self.assets.insert(tag.to_owned()) {
                kept.push_str(line);
            }
        }
        ids::make_unique(&kept, &mut self.in_use, &mut self.ids)
    }
}
