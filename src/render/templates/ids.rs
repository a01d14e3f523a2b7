//! Renames the ids of a piece of HTML that the page around it already uses.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::markdown::Ids;

/// The starts of attributes whose value is one id.
const REFERENCES: [&str; 4] =
    [" href=\"#", " for=\"", " aria-labelledby=\"", " aria-describedby=\""];

/// `html` with `_1`, `_2`… after each id that is `in_use`, as headings get, and with its own
/// references following. The ids that it ends up with are appended to `added`.
pub fn make_unique(html: &str, in_use: &mut Ids, added: &mut Vec<String>) -> String {
    let mut renamed = FxHashMap::default();
    let mut seen = FxHashSet::default();
    let mut html = rewrite(html, " id=\"", |id| {
        let is_first = seen.insert(id);
        let unique = in_use.suffixed(id);
        added.push(unique.clone());
        if is_first && unique != id {
            renamed.insert(id, unique.clone());
        }
        unique
    });
    if !renamed.is_empty() {
        for attribute in REFERENCES {
            html = rewrite(&html, attribute, |id| renamed.get(id).map_or(id, |new| new).to_owned());
        }
    }
    html
}

fn rewrite<'a>(html: &'a str, attribute: &str, mut new: impl FnMut(&'a str) -> String) -> String {
    let mut out = String::with_capacity(html.len());
    let mut rest = html;
    while let Some((before, after)) = rest.split_once(attribute) {
        let Some(end) = after.find('"') else { break };
        out.extend([before, attribute, &new(&after[..end])]);
        rest = &after[end..];
    }
    out + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_in_use_is_renamed_together_with_what_refers_to_it() {
        let mut in_use = Ids::default();
        ["a", "a_1"].into_iter().for_each(|id| in_use.reserve(id));
        let mut added = Vec::new();
        let html = r##"<p id="a"><a id="b" href="#a"></a><a id="b" href="#b"></a>"##;
        assert_eq!(
            make_unique(html, &mut in_use, &mut added),
            r##"<p id="a_2"><a id="b" href="#a_2"></a><a id="b_1" href="#b"></a>"##
        );
        assert_eq!(added, ["a_2", "b", "b_1"]);
    }
}
