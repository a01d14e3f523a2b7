//! The place that the editor asks about, with the page and the clusters that it belongs to.

use std::ops::Range;
use std::sync::Arc;

use base::source::{Source, Span};
use lsp_types::Position;
use spec::Spec;

use super::document::View;
use crate::check::clusters::{ClusterChoice, ModelledCluster};
use crate::pipeline::LoadedSite;
use crate::site::inventory::Inventory;
use crate::site::{ClusterRef, Page, PageClusters};

pub struct Cursor<'a> {
    pub view: View<'a>,
    /// The document's text, with line feeds.
    pub source: Arc<Source>,
    pub offset: usize,
    /// Those that a job or a name here may be meant for.
    pub clusters: Vec<ModelledCluster<'a>>,
    /// `None` in a batch script and in a spec.
    pub page: Option<InPage<'a>>,
}

/// A page, or a snippet as the first page that includes it has it.
pub struct InPage<'a> {
    pub loaded: &'a LoadedSite,
    /// Its path in the content folder.
    pub path: &'a str,
    /// What `cluster` means in its values and components.
    pub spec: Option<&'a Spec>,
    /// A page that is withheld has none.
    pub parsed: Option<(usize, &'a Page, Inventory<'a>)>,
}

impl<'a> Cursor<'a> {
    pub fn in_script(view: View<'a>, at: Position, cluster: Option<ModelledCluster<'a>>) -> Self {
        let source = view.document.source();
        let offset = view.document.offset(&source, at, view.documents.unit);
        Self { view, source, offset, clusters: Vec::from_iter(cluster), page: None }
    }

    /// `None` unless the document is a page, a snippet or a spec.
    pub fn in_site(view: View<'a>, at: Position, loaded: &'a LoadedSite) -> Option<Self> {
        let (site, clusters, file) = (&loaded.site, &loaded.prepared.clusters, &view.document.real);
        let mut cursor = Self::in_script(view, at, None);
        let is_here = |it: &ModelledCluster<'_>| view.real_path(&it.spec.places.get("")) == *file;
        if let Some(own) = clusters.all().find(is_here) {
            return Some(Self { clusters: vec![own], ..cursor });
        }
        let index = loaded.pages_showing(file).first().copied();
        let parsed = index.map(|index| (index, &*site.pages[index], Inventory::of(site, index)));
        let (path, of_page) = match &parsed {
            Some((_, page, _)) => (&page.path, page.clusters.clone()),
            None => {
                let path = &site.listing.pages.iter().find(|page| page.real == *file)?.path;
                (path, PageClusters::of(&site.inputs, path, &Default::default()))
            }
        };
        let of_block = parsed.as_ref().and_then(|(.., inventory)| {
            let code = inventory.code.iter().map(|block| (block.span, &block.surroundings));
            let prose = inventory.prose.iter().map(|text| (text.text.span, &text.surroundings));
            code.chain(prose).find(|(span, _)| cursor.is_in(span)).map(|it| clusters.about(it.1))
        });
        cursor.clusters = match of_block {
            Some(ClusterChoice::Named(all) | ClusterChoice::Any(all)) => all,
            Some(ClusterChoice::Unknown) => Vec::new(),
            None => {
                let named = of_page.named();
                let is_meant = |index| named.is_empty() || named.contains(&ClusterRef::Spec(index));
                clusters.all().enumerate().filter(|it| is_meant(it.0)).map(|it| it.1).collect()
            }
        };
        cursor.page = Some(InPage { loaded, path, spec: of_page.spec(&site.inputs), parsed });
        Some(cursor)
    }

    /// Whether a span of the site holds the cursor, or ends at it.
    pub fn is_in(&self, span: &Span) -> bool {
        let span = span.as_written();
        self.touches(&span.range()) && self.view.real_path(&span) == self.view.document.real
    }

    /// Whether it is in a page, and there neither in a block of code nor between backticks.
    pub fn is_in_text(&self) -> bool {
        let Some((.., inventory)) = self.page.as_ref().and_then(|page| page.parsed.as_ref()) else {
            return false;
        };
        let mut lines = inventory.code.iter().flat_map(|block| &block.code.lines);
        self.inline_code().is_none() && !lines.any(|line| self.is_in(line))
    }

    /// What stands between the backticks around it. The second may not have been typed yet.
    pub fn inline_code(&self) -> Option<Range<usize>> {
        let is_open = !self.before().matches('`').count().is_multiple_of(2);
        is_open.then(|| self.word(|c| c != '`').range())
    }

    pub fn touches(&self, range: &Range<usize>) -> bool {
        (range.start..=range.end).contains(&self.offset)
    }

    pub fn line(&self) -> Range<usize> {
        self.source.line_around(self.offset)
    }

    /// Its line up to it.
    pub fn before(&self) -> &str {
        &self.source.text[self.line().start..self.offset]
    }

    /// The run of such characters around it.
    pub fn word(&self, belongs: impl Fn(char) -> bool) -> Span {
        let start = self.line().start + self.before().trim_end_matches(&belongs).len();
        let rest = base::text::leading(&self.source.text[self.offset..self.line().end], belongs);
        self.source.span(start..self.offset + rest.len())
    }
}

/// Whether a character may be part of a key, or of the name of a partition or a QoS.
pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}
