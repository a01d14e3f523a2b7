//! The icons of Material for MkDocs, and emoji, by name.
//!
//! `tools/pack_icons.py` writes the icons in order of name, in small compressed chunks. A chunk is
//! unpacked when a name in it is first asked for.

use std::sync::{LazyLock, OnceLock};

use crate::suggest;

/// A line `FIRST-NAME SIZE` for each chunk, an empty line, then the chunks. Each is deflated lines
/// of a name, a space, and the icon's SVG after `<svg `.
static PACK: &[u8] = include_bytes!("icons/icons.bin");

const SETS: [&str; 4] = ["material-", "fontawesome-", "octicons-", "simple-"];

/// Names in Material's emoji index that GitHub's, which the `emojis` crate has, spells otherwise.
const EMOJI_ALIASES: &[(&str, &str)] = &[
    ("slight_smile", "slightly_smiling_face"),
    ("slight_frown", "slightly_frowning_face"),
    ("upside_down", "upside_down_face"),
    ("nerd", "nerd_face"),
    ("tools", "hammer_and_wrench"),
    ("desktop", "desktop_computer"),
    ("pencil", "memo"),
];

struct Chunk {
    first: &'static str,
    packed: &'static [u8],
    text: OnceLock<String>,
}

static CHUNKS: LazyLock<Vec<Chunk>> = LazyLock::new(|| {
    let end = memchr::memmem::find(PACK, b"\n\n").expect("the pack has an index");
    let (index, mut rest) = (&PACK[..end], &PACK[end + 2..]);
    let chunk = |line: &'static str| {
        let (first, size) = line.split_once(' ')?;
        Some(Chunk { first, packed: rest.split_off(..size.parse().ok()?)?, text: OnceLock::new() })
    };
    let lines = str::from_utf8(index).expect("the index is text").lines();
    lines.map(chunk).collect::<Option<_>>().expect("the index matches the chunks")
});

/// The names and drawings of the chunk where `name` belongs.
fn neighbours(name: &str) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let chunk = &CHUNKS[CHUNKS.partition_point(|chunk| chunk.first <= name).saturating_sub(1)];
    let text = chunk.text.get_or_init(|| {
        let bytes = miniz_oxide::inflate::decompress_to_vec(chunk.packed).expect("a whole chunk");
        String::from_utf8(bytes).expect("icons are text")
    });
    text.lines().filter_map(|line| line.split_once(' '))
}

pub fn is_in_a_set(name: &str) -> bool {
    SETS.iter().any(|set| name.starts_with(set))
}

/// An icon's SVG after `<svg `, by a name such as `material-check`.
pub fn svg(name: &str) -> Option<&'static str> {
    neighbours(name).find(|icon| icon.0 == name).map(|icon| icon.1)
}

/// A known name that differs from `name` by a slip near its end.
pub fn closest(name: &str) -> Option<&'static str> {
    suggest::closest(name, neighbours(name).map(|icon| icon.0))
}

pub fn emoji(name: &str) -> Option<String> {
    if let Some(country) = name.strip_prefix("flag_").filter(|country| country.len() == 2) {
        let letter = |byte: u8| char::from_u32(0x1f1e6 + u32::from(byte.checked_sub(b'a')?));
        let flag: String = country.bytes().map(letter).collect::<Option<_>>()?;
        return emojis::get(&flag).map(|_| flag);
    }
    let name = EMOJI_ALIASES.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1);
    emojis::get_by_shortcode(name).map(|emoji| emoji.as_str().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_chunk_unpacks_and_starts_with_its_name() {
        for chunk in CHUNKS.iter() {
            assert!(svg(chunk.first).is_some_and(|svg| svg.ends_with("</svg>")), "{}", chunk.first);
        }
    }

    #[test]
    fn each_set_is_there() {
        for name in
            ["material-check", "fontawesome-brands-github", "octicons-x-16", "simple-python"]
        {
            assert!(svg(name).is_some_and(|svg| svg.contains("viewBox")), "{name}");
        }
        assert_eq!(svg("material-no-such-icon"), None);
    }
}
