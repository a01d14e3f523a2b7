//! The `links` of a post: a list like `nav`, of what else its readers may want.

use std::sync::Arc;

use base::diagnostic::{Diagnostic, Severity};
use base::places::child_key;
use base::{paths, suggest, url};
use serde_json::Value;

use crate::markdown::markup::{Refusal, Use, runs_as_script};
use crate::site::post::INVALID_POST;
use crate::site::{Outputs, Page, SharedInputs, Target};

/// A link, or the title of those that follow it.
pub struct RelatedLink {
    pub title: String,
    /// An address, or a path in the site: see [`url::Url::href_to_setting`].
    pub address: Option<String>,
    /// The heading that it leads to.
    pub section: Option<String>,
}

pub struct RelatedLinks<'a> {
    pub inputs: &'a SharedInputs,
    pub pages: &'a [Arc<Page>],
    pub outputs: &'a Outputs,
    pub post: &'a Page,
    pub faults: &'a mut Vec<Diagnostic>,
}

impl RelatedLinks<'_> {
    pub fn read(&mut self) -> Vec<RelatedLink> {
        let links = self.post.document.front_matter.get("links");
        links.map_or(Vec::new(), |links| self.entries(None, links, "links"))
    }

    fn entries(&mut self, title: Option<&str>, value: &Value, key: &str) -> Vec<RelatedLink> {
        let inner: Vec<RelatedLink> = match value {
            Value::String(typed) => return Vec::from_iter(self.link(title, typed, key)),
            Value::Array(items) => (items.iter().enumerate())
                .flat_map(|(at, item)| self.entries(None, item, &child_key(key, at)))
                .collect(),
            Value::Object(table) => (table.iter())
                .flat_map(|(title, item)| self.entries(Some(title), item, &child_key(key, title)))
                .collect(),
            _ => Vec::new(),
        };
        let title = title.filter(|_| !inner.is_empty()).map(str::to_owned);
        let group = title.map(|title| RelatedLink { title, address: None, section: None });
        group.into_iter().chain(inner).collect()
    }

    fn link(&mut self, title: Option<&str>, typed: &str, key: &str) -> Option<RelatedLink> {
        let link = |own_title: &str, address: String, section| {
            let title = title.unwrap_or(own_title).to_owned();
            Some(RelatedLink { title, address: Some(address), section })
        };
        if runs_as_script(typed, Use::Link) {
            let at = self.post.document.front_matter_places.get(key);
            self.faults.push(Refusal::of_address(typed).diagnostic(at));
            return None;
        }
        if url::is_external(typed) {
            return link(typed, typed.to_owned(), None);
        }
        let (path, suffix) = url::split_suffix(typed);
        let path = paths::from_top(&url::decode(path));
        let page = self.outputs.page_at(&path).map(Target::Page);
        if let Some(Target::Page(index)) = page.or_else(|| self.outputs.at_url(&path)) {
            let (page, id) = (&self.pages[index], suffix.strip_prefix('#').map(url::decode));
            if let Some(id) = id.as_ref().filter(|id| !page.ids().any(|own| own == *id)) {
                let message = format!("`{}` has no section `#{id}`", page.path);
                self.report(key, message, "name the id of one of its headings");
            }
            let heading = page.document.headings.iter().find(|it| Some(&*it.id) == id.as_deref());
            let address = url::encode(page.url.as_str()) + suffix;
            return link(&page.title, address, heading.map(|heading| heading.text.clone()));
        }
        let moved = self.inputs.config.blog.iter().filter_map(|blog| blog.attachment_path(&path));
        let mut places = [path.clone()].into_iter().chain(moved);
        if let Some(file) = places.find(|path| self.outputs.at_url(path).is_some()) {
            return link(paths::file_name(&path), url::encode(&file) + suffix, None);
        }
        if !self.outputs.withholds(&path) {
            let meant = suggest::closest_path(&path, self.pages.iter().map(|page| &*page.path));
            let help = suggest::meant_or(meant, "write its path from the content folder");
            self.report(key, format!("`{typed}` is not a page or file of the site"), &help);
        }
        None
    }

    fn report(&mut self, key: &str, message: String, help: &str) {
        let at = self.post.document.front_matter_places.get(key);
        let fault = Diagnostic::new(&INVALID_POST, at, message).severity(Severity::Warning);
        self.faults.push(fault.help(help));
    }
}
