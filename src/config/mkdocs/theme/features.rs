//! `theme.features`: Material's list of switches.

use crate::config::mkdocs::translation::{MkdocsSetting, Translation};

/// Each feature that has a switch here.
const SWITCHES: [(&str, &str); 8] = [
    ("announce.dismiss", "theme.dismiss_announcement"),
    ("content.action.view", "theme.view_source"),
    ("navigation.expand", "theme.navigation.expand"),
    ("navigation.sections", "theme.navigation.sections"),
    ("navigation.tabs", "theme.navigation.tabs"),
    ("navigation.tabs.sticky", "theme.navigation.sticky_tabs"),
    ("navigation.top", "theme.navigation.back_to_top"),
    ("navigation.tracking", "theme.navigation.tracking"),
];

/// What the theme does whether or not it is asked to.
const ALWAYS: [&str; 10] = [
    "content.action.edit",
    "content.code.annotate",
    "content.code.copy",
    "content.tabs.link",
    "navigation.footer",
    "navigation.path",
    "navigation.prune",
    "search.highlight",
    "search.share",
    "toc.follow",
];

pub fn translate(t: &mut Translation<'_>, theme: &MkdocsSetting<'_>) {
    t.set("section_page", "none", theme);
    let mut ignored = Vec::new();
    for feature in theme.get("features").items() {
        let Some(name) = feature.text() else { continue };
        if let Some((_, key)) = SWITCHES.iter().find(|(known, _)| *known == name) {
            t.set(key, true, &feature);
        } else if name == "navigation.indexes" {
            t.set("section_page", "index", &feature);
        } else if !ALWAYS.contains(&name) {
            ignored.push((format!("`{name}`"), feature));
        }
    }
    let Some((_, first)) = ignored.first() else { return };
    let names = ignored.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
    let message = match ignored.len() {
        1 => format!("the feature {names} is ignored"),
        _ => format!("the features {names} are ignored"),
    };
    t.note(
        first,
        message,
        "no content is lost; `extra_css` and `extra_javascript` can add to the theme",
    );
}
