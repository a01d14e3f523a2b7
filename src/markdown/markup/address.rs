//! Addresses that a browser runs, where it would fetch any other.

use super::tokens::StartTag;

/// What a browser does with an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Follows it, or loads it as a document, a style or a script.
    Link,
    /// Draws it. No script runs in an image.
    Image,
}

/// Whether an address is a script, or holds a document that may have one.
pub fn runs_as_script(address: &str, used_as: Use) -> bool {
    // A browser passes over control characters before a scheme, and over line ends within it.
    let letters = address.trim_start().chars().filter(|letter| !letter.is_control());
    let start: String = letters.skip_while(|letter| letter.is_whitespace()).take(16).collect();
    let has = |scheme: &str| start.to_ascii_lowercase().starts_with(scheme);
    let is_picture = used_as == Use::Image && has("data:image/");
    has("javascript:") || has("vbscript:") || (has("data:") && !is_picture)
}

/// Whether an attribute with this value holds an address that is a script.
pub fn is_in(tag: &StartTag, attribute: &str, value: &str) -> bool {
    let Some(used_as) = use_of(tag, attribute) else { return false };
    // These hold a list of addresses, and `5; url='…'`.
    let has_parts = matches!(attribute, "values" | "content");
    let mut parts = value.split(|sign| has_parts && ";='\"".contains(sign));
    parts.any(|address| runs_as_script(address, used_as))
}

/// How an attribute is used, if it holds an address.
pub fn use_of(tag: &StartTag, attribute: &str) -> Option<Use> {
    let has = |name: &str, ending: &str| {
        let mut named = tag.attributes.iter().filter(|other| other.name == name);
        named.any(|other| other.value.to_ascii_lowercase().ends_with(ending))
    };
    match (tag.name.as_str(), attribute) {
        ("link", "href") if has("rel", "icon") => Some(Use::Image),
        ("meta", "content") if has("http-equiv", "refresh") => Some(Use::Link),
        ("img" | "source", "src" | "srcset") | (_, "poster" | "background") => Some(Use::Image),
        (_, "href" | "xlink:href" | "src" | "action" | "formaction" | "cite" | "ping")
        | ("object", "data")
        | ("param", "value")
        // These give an attribute of SVG, such as `href`, another value.
        | ("set" | "animate", "to" | "from" | "by" | "values") => Some(Use::Link),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scheme_is_read_as_a_browser_reads_it() {
        for address in ["JaVaScRiPt:a", " \u{1} java\tscr\nipt:a", "vbscript:a", "data:image/png,"]
        {
            assert!(runs_as_script(address, Use::Link), "{address}");
        }
        for address in ["ssh://a", "mailto:a@b.org", "data/a:b", "javascript.md", "#data:a"] {
            assert!(!runs_as_script(address, Use::Link), "{address}");
        }
        assert!(!runs_as_script("data:image/png,", Use::Image));
    }
}
