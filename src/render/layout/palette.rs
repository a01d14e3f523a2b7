//! The site's colours and icons as CSS.

use base::url;
use indexmap::IndexMap;

use crate::render::html;

/// The colour names of Material for MkDocs, in shades on which text has a contrast of 4.5 or more.
const NAMED: [(&str, &str); 21] = [
    ("red", "#c62828"),
    ("pink", "#c2185b"),
    ("purple", "#7b1fa2"),
    ("deep-purple", "#5e35b1"),
    ("indigo", "#3949ab"),
    ("blue", "#1565c0"),
    ("light-blue", "#026aa8"),
    ("cyan", "#00707c"),
    ("teal", "#00695c"),
    ("green", "#276f2b"),
    ("light-green", "#42721f"),
    ("lime", "#cddc39"),
    ("yellow", "#fdd835"),
    ("amber", "#ffc107"),
    ("orange", "#ffa726"),
    ("deep-orange", "#bf360c"),
    ("brown", "#6d4c41"),
    ("grey", "#616161"),
    ("blue-grey", "#455a64"),
    ("black", "#101318"),
    ("white", "#fff"),
];

/// Links in these would look like the text around them.
const NEUTRAL: [&str; 4] = ["grey", "blue-grey", "black", "white"];

/// Black or white, whichever has more contrast. At this lightness the two have the same.
const TEXT_ON_PRIMARY: &str =
    "lch(from var(--md-primary-fg-color) clamp(0,(49.44 - l)*1e4,100) 0 0)";

/// The variables stay as they are, since a site's styles may colour the header with them again.
pub const PLAIN_HEADER: &str =
    ".md-header,.md-tabs{background:var(--md-default-bg-color);color:var(--md-default-fg-color)}";

/// A setting as it stands in Material's `data-md-color-…` attributes.
pub fn name(setting: &str) -> String {
    setting.trim().to_ascii_lowercase().replace([' ', '_'], "-")
}

/// The rules for a `<style>` element. Empty if the theme's own colours hold.
pub fn css(primary: Option<&str>, accent: Option<&str>) -> String {
    let primary = primary.and_then(|setting| {
        let name = name(setting);
        let link = if NEUTRAL.contains(&name.as_str()) { ";--cd-link:#1c5596" } else { "" };
        rule(setting, |colour| match name.as_str() {
            // A white header follows the page into the dark scheme.
            "white" => format!(
                "--md-primary-fg-color:var(--md-default-bg-color);\
                 --md-primary-bg-color:var(--md-default-fg-color){link}"
            ),
            _ => format!(
                "--md-primary-fg-color:{colour};--md-primary-bg-color:{TEXT_ON_PRIMARY}{link}"
            ),
        })
    });
    let accent = accent.and_then(|setting| rule(setting, |colour| format!("--cd-accent:{colour}")));
    primary.into_iter().chain(accent).collect()
}

/// The rules that give types of admonitions other icons.
pub fn admonition_icons(icons: &IndexMap<String, String>) -> String {
    let rule = |(kind, icon): (&String, &String)| {
        let is_safe = kind.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let svg = html::icon(icon).filter(|_| is_safe)?;
        // An image of its own needs the namespace, unlike an element of a page.
        let namespace = if svg.contains("xmlns=") {
            "<svg"
        } else {
            "<svg xmlns=\"http://www.w3.org/2000/svg\""
        };
        let image = url::encode(&svg.replacen("<svg", namespace, 1));
        Some(format!(":root{{--md-admonition-icon--{kind}:url(\"data:image/svg+xml,{image}\")}}"))
    };
    icons.iter().filter_map(rule).collect()
}

/// The browser judges whether the value is a colour. Here it only must not leave its rule.
fn rule(setting: &str, declarations: impl Fn(&str) -> String) -> Option<String> {
    let name = name(setting);
    let colour = NAMED.iter().find(|(known, _)| *known == name).map_or(setting, |entry| entry.1);
    let is_safe = colour.chars().all(|c| c.is_ascii_alphanumeric() || "#(),.%/- ".contains(c));
    (is_safe && name != "custom")
        .then(|| format!("@supports (color:{colour}){{:root{{{}}}}}", declarations(colour)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_a_name_of_the_palette_or_css() {
        assert!(css(Some("Deep Purple"), None).contains("--md-primary-fg-color:#5e35b1;"));
        let expected = "@supports (color:rgb(1 2 3)){:root{--cd-accent:rgb(1 2 3)}}";
        assert_eq!(css(Some("custom"), Some("rgb(1 2 3)")), expected);
    }

    #[test]
    fn a_setting_cannot_leave_its_rule() {
        assert_eq!(css(Some("red}</style><script>"), Some("red;x:url('//a')")), "");
    }
}
