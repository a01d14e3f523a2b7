//! The icons of Material for MkDocs and Zensical, and emoji, by name.
//!
//! `tools/pack_icons.py` writes the icons in order of name, in small compressed chunks. A chunk is
//! unpacked when a name in it is first asked for.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use base::suggest;

/// A line `FIRST-NAME SIZE` for each chunk, an empty line, then the chunks. Each is deflated lines
/// of a name, a space, and either an icon's SVG after `<svg ` or, for `emoji-NAME`, the emoji.
static PACK: &[u8] = include_bytes!("icons/icons.bin");

const SETS: [&str; 5] = ["material-", "fontawesome-", "octicons-", "simple-", "lucide-"];

struct Chunk {
    first: &'static str,
    packed: &'static [u8],
    entries: OnceLock<BTreeMap<String, String>>,
}

static CHUNKS: LazyLock<Vec<Chunk>> = LazyLock::new(|| {
    let end = memchr::memmem::find(PACK, b"\n\n").expect("the pack has an index");
    let (index, mut rest) = (&PACK[..end], &PACK[end + 2..]);
    let chunk = |line: &'static str| {
        let (first, size) = line.split_once(' ')?;
        let packed = rest.split_off(..size.parse().ok()?)?;
        Some(Chunk { first, packed, entries: OnceLock::new() })
    };
    let lines = str::from_utf8(index).expect("the index is text").lines();
    lines.map(chunk).collect::<Option<_>>().expect("the index matches the chunks")
});

/// The entries of the chunk where `name` belongs.
fn neighbours(name: &str) -> &'static BTreeMap<String, String> {
    let chunk = &CHUNKS[CHUNKS.partition_point(|chunk| chunk.first <= name).saturating_sub(1)];
    chunk.entries.get_or_init(|| {
        let bytes = miniz_oxide::inflate::decompress_to_vec(chunk.packed).expect("a whole chunk");
        let lines = str::from_utf8(&bytes).expect("icons are text").lines();
        let entries = lines.filter_map(|line| line.split_once(' '));
        entries.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    })
}

fn entry(name: &str) -> Option<&'static str> {
    neighbours(name).get(name).map(String::as_str)
}

pub fn is_in_a_set(name: &str) -> bool {
    SETS.iter().any(|set| name.starts_with(set))
}

/// An icon as `<svg>`, by a name such as `material-check`.
pub fn svg(name: &str) -> Option<String> {
    is_in_a_set(name).then(|| entry(name))?.map(hidden_svg)
}

/// The `<svg>` element of an icon's file.
pub fn svg_in(file: &str) -> Option<String> {
    Some(hidden_svg(file.split_once("<svg")?.1.trim()))
}

/// Icons are decoration, so screen readers pass over them.
fn hidden_svg(after_name: &str) -> String {
    format!("<svg aria-hidden=\"true\" {after_name}")
}

/// A known name that differs from `name` by a slip near its end.
pub fn closest(name: &str) -> Option<&'static str> {
    suggest::closest(name, neighbours(name).keys().map(String::as_str))
}

/// An emoji by its name in Material, or else on GitHub.
pub fn emoji(name: &str) -> Option<&'static str> {
    entry(&format!("emoji-{name}")).or_else(|| Some(emojis::get_by_shortcode(name)?.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_chunk_unpacks_and_starts_with_its_name() {
        for chunk in CHUNKS.iter() {
            assert!(entry(chunk.first).is_some(), "{}", chunk.first);
        }
    }

    #[test]
    fn each_set_is_there() {
        for name in [
            "material-check",
            "fontawesome-brands-github",
            "octicons-x-16",
            "simple-python",
            "lucide-cpu",
        ] {
            assert!(svg(name).is_some_and(|svg| svg.contains("viewBox")), "{name}");
        }
        assert_eq!(svg("material-no-such-icon"), None);
    }
}
