//! Batch scripts among a site's files that a page links to.

use base::paths;
use base::source::{Source, Span};
use jobs::slurm::script::MARKER;
use rustc_hash::FxHashSet;
use std::sync::Arc;

use super::script_line::FOREIGN_MARKERS;
use crate::markdown::{Code, LinkKind};
use crate::site::inventory::{Inventory, Surroundings};
use crate::site::{File, Leads, Site, Target};
use crate::world::World;

/// A file is a batch script if a directive starts within so many bytes.
const HEAD_BYTES: u64 = 8192;

/// A script that a page offers.
pub struct Download<'a> {
    pub(super) name: &'a str,
    /// `None` if it cannot be read as text.
    pub(super) code: Option<Code>,
    pub(super) link: &'a Span,
    /// Those of the link.
    pub(super) surroundings: &'a Surroundings<'a>,
}

/// Reads the scripts that a page links to, and does not show as snippets. A link leads only to a
/// file that is published, so nothing that is withheld is opened.
pub fn read<'a>(page: &'a Inventory<'a>, site: &'a Site, world: &World) -> Vec<Download<'a>> {
    let mut seen = FxHashSet::default();
    let mut downloads = Vec::new();
    for link in page.links.iter().filter(|link| !matches!(link.kind, LinkKind::Image)) {
        let Leads::To(Target::File(index)) = link.leads else { continue };
        let file = &site.listing.files[index];
        if is_batch_script(file, world)
            && !is_shown(page, file)
            && let Some(surroundings) = surroundings(page, &link.at)
            && seen.insert((index, surroundings.clusters.clone()))
        {
            let code = world.read_text(&file.real, &file.shown).ok().map(|text| as_code(&text));
            let name = paths::file_name(&file.path);
            downloads.push(Download { name, code, link: &link.at, surroundings });
        }
    }
    downloads
}

fn is_batch_script(file: &File, world: &World) -> bool {
    let Ok(head) = world.read_start(&file.real, HEAD_BYTES) else { return false };
    // Without its byte-order mark and its zeros, UTF-16 reads as ASCII too.
    let head: String =
        head.into_iter().filter(|byte| (1..128).contains(byte)).map(char::from).collect();
    let is_directive =
        |line: &str| FOREIGN_MARKERS.iter().chain([&MARKER]).any(|marker| line.starts_with(marker));
    // A manual that quotes a script starts with a heading or with text.
    let first = head.trim_start();
    let starts_as_script =
        first.starts_with("#!") || first.starts_with("!/") || is_directive(first);
    starts_as_script && head.lines().any(is_directive)
}

fn is_shown(page: &Inventory<'_>, file: &File) -> bool {
    page.code.iter().flat_map(|block| &block.code.lines).any(|line| line.path() == file.shown)
}

/// What stands around the innermost text or HTML that holds a link.
fn surroundings<'a>(page: &'a Inventory<'a>, link: &Span) -> Option<&'a Surroundings<'a>> {
    let prose = page.prose.iter().map(|prose| (prose.text.span, &prose.surroundings));
    let html = page.html.iter().map(|html| (html.span, &html.surroundings));
    let holders = prose.chain(html).filter(|(span, _)| span.contains(link));
    holders.min_by_key(|(span, _)| span.range().len()).map(|(_, surroundings)| surroundings)
}

/// The file as a block of code would show it.
fn as_code(source: &Arc<Source>) -> Code {
    let mut code = Code::default();
    let mut start = 0;
    for line in source.text.split_terminator('\n') {
        code.text.extend([line, "\n"]);
        code.lines.push(source.span(start..start + line.len()));
        start += line.len() + 1;
    }
    let first = base::text::first_line(&code.text);
    let is_shell = !first.starts_with("#!") || first.contains("sh");
    code.language = if is_shell { "bash" } else { "program" }.to_owned();
    code
}
