//! The contents list beside a page.

use base::url;
use indexmap::IndexSet;

use crate::markdown::Heading;
use crate::render::html::contents_list;
use crate::site::{Page, Selection, Site, Tags};

/// The page's headings, then those that its listings of tags add, then those of `posts`.
pub fn of_page(site: &Site, page: &Page, posts: impl Iterator<Item = Heading>) -> String {
    let marked = page.listings.iter().map(|marker| Selection::of_marker(marker, page));
    let listings =
        marked.chain(Tags::ends_with_listing(&site.inputs, page).then(Selection::default));
    let tags: IndexSet<&str> = listings
        .flat_map(|selection| site.tags.list(&selection, site))
        .map(|(tag, _)| tag)
        .collect();
    let mut posts = posts.peekable();
    if tags.is_empty() && posts.peek().is_none() {
        return html(&page.document.headings);
    }
    let added = tags.iter().map(|&tag| Heading { level: 2, id: Tags::id(tag), text: tag.into() });
    html(&page.document.headings.iter().cloned().chain(added).chain(posts).collect::<Vec<_>>())
}

/// Nested lists of links, without the page's title. Empty if nothing else is there.
fn html(headings: &[Heading]) -> String {
    let has_title = headings.first().is_some_and(|first| first.level == 1);
    let shown = headings[usize::from(has_title)..].iter().filter(|it| !it.text.is_empty());
    contents_list(shown, url::encode, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(levels: &[u8]) -> String {
        let heading = |&level: &u8| Heading { level, id: "a".into(), text: level.to_string() };
        let html = html(&levels.iter().map(heading).collect::<Vec<_>>());
        let lists = html.replace("<ul>", "(").replace("</ul>", ")").replace("</li>", ";");
        lists.replace("<li><a href=\"#a\">", "").replace("</a>", "")
    }

    #[test]
    fn headings_nest_by_rank_whatever_levels_are_skipped() {
        assert_eq!(shape(&[1]), "");
        assert_eq!(shape(&[1, 2, 3, 3, 2]), "(2(3;3;);2;)");
        assert_eq!(shape(&[3, 2, 4, 3, 1, 2]), "(3;2(4;3;);1(2;);)");
    }
}
