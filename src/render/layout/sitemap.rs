//! The list of pages for search engines.

use base::escape;

use super::links::LinkBase;
use crate::site::Site;

/// Search engines need whole addresses. Where the site's host is not known, paths stand in.
pub fn xml(site: &Site) -> String {
    let base = &site.inputs.base;
    let mut out = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n",
    );
    let shown = (0..site.pages.len()).filter(|&index| site.outputs.replacement(index).is_none());
    for page in shown.map(|index| &site.pages[index]) {
        let path = || LinkBase::Anywhere(base).href(page.url.as_str());
        out.push_str("<url><loc>");
        escape::push_html(&mut out, &base.absolute(&page.url).unwrap_or_else(path));
        out.push_str("</loc>");
        if let Some(date) = site.last_changed(page) {
            out.extend(["<lastmod>", date, "</lastmod>"]);
        }
        out.push_str("</url>\n");
    }
    out + "</urlset>\n"
}
