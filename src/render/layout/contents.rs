//! The contents list beside a page.

use crate::markdown::Heading;
use crate::{escape, url};

/// Nested lists of links, without the page's title. Empty if nothing else is there.
pub fn html(headings: &[Heading]) -> String {
    let has_title = headings.first().is_some_and(|first| first.level == 1);
    let mut out = String::new();
    let mut open: Vec<u8> = Vec::new();
    for heading in headings[usize::from(has_title)..].iter().filter(|it| !it.text.is_empty()) {
        // A heading goes below the nearest earlier one of a higher rank.
        let depth = open.iter().take_while(|&&level| level < heading.level).count();
        match open.len() - depth {
            0 => out.push_str("<ul>"),
            closed => out.extend([&"</li></ul>".repeat(closed - 1), "</li>"]),
        }
        open.truncate(depth);
        open.push(heading.level);
        out.extend(["<li><a href=\"#", &url::encode(&heading.id), "\">"]);
        escape::push_html(&mut out, &heading.text);
        out.push_str("</a>");
    }
    out + &"</li></ul>".repeat(open.len())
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
