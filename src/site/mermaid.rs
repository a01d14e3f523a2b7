//! Mermaid, which draws diagrams in the reader's browser. A site gets it only if it has a diagram.
//!
//! `tools/pack_mermaid.py` writes its modules, each compressed alone. A browser fetches those that
//! the kinds of diagram on its page need.

use std::sync::LazyLock;

use regex::Regex;

use super::ThemeFiles;
use crate::markdown::{Block, BlockKind};

/// A line `NAME SIZE` for each module, an empty line, then the deflated modules.
static PACK: &[u8] = include_bytes!("mermaid/mermaid.bin");
static LICENCES: &[u8] = include_bytes!("mermaid/LICENSES.txt");

/// Where the files are published. `assets/clusterdoc/js/mermaid.js` loads them from there.
const FOLDER: &str = "assets/clusterdoc/mermaid/";
const LICENCE_FILE: &str = "LICENSES.txt";

static MODULES: LazyLock<Vec<(&str, &[u8])>> = LazyLock::new(|| {
    let end = memchr::memmem::find(PACK, b"\n\n").expect("the pack has an index");
    let (index, mut rest) = (&PACK[..end], &PACK[end + 2..]);
    let module = |line: &'static str| {
        let (name, size) = line.split_once(' ')?;
        Some((name, rest.split_off(..size.parse().ok()?)?))
    };
    let lines = str::from_utf8(index).expect("the index is text").lines();
    lines.map(module).collect::<Option<_>>().expect("the index matches the modules")
});

/// The output path of each file.
pub fn paths() -> impl Iterator<Item = String> {
    let names = MODULES.iter().map(|(name, _)| *name).chain([LICENCE_FILE]);
    names.map(|name| format!("{FOLDER}{name}"))
}

/// The file at an output path, if it is one of Mermaid's.
pub fn file(path: &str) -> Option<Vec<u8>> {
    let name = path.strip_prefix(FOLDER)?;
    if name == LICENCE_FILE {
        return Some(LICENCES.to_vec());
    }
    let (_, packed) = MODULES.iter().find(|(own, _)| *own == name)?;
    miniz_oxide::inflate::decompress_to_vec(packed).ok()
}

/// Whether a block becomes, or in its own HTML holds, an element of the class `mermaid`.
pub fn is_diagram(block: &Block) -> bool {
    block.attributes.get("class").is_some_and(is_among_classes)
        || match &block.kind {
            BlockKind::Code(code) => code.custom.as_deref().is_some_and(is_among_classes),
            BlockKind::Html(html) => is_in_html(&html.text),
            _ => false,
        }
}

pub fn is_among_classes(classes: &str) -> bool {
    classes.split_whitespace().any(|class| class == "mermaid")
}

/// Whether a site's own templates or components may print a diagram.
pub fn is_in_templates(theme: &ThemeFiles) -> bool {
    theme.own.values().any(|template| is_in_html(&template.text))
}

fn is_in_html(html: &str) -> bool {
    static CLASS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\s(?i:class)\s*=\s*(?:["'](?:[^"'<>]*\s)?)?mermaid[\s"'>]"#)
            .expect("a valid pattern")
    });
    html.contains("mermaid") && CLASS.is_match(html)
}
