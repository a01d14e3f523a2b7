//! The text from which results take their titles and excerpts.
//!
//! A file holds blocks with an empty line after each. A block is a line with the page's address,
//! title and trail, then a line for each passage with its anchor, heading and text, all with tabs
//! between them; a passage that leads to another page ends with that page's address. The blocks
//! are of consecutive pages, and the first may start within its page.

use base::url;

use super::passages::{Passage, Start, TableRow, label};
use super::{IndexFile, PageInfo, numbers};

/// Ten results fetch ten of these, which is most of what a query costs. Smaller means more files.
const FILE_SIZE: usize = 8 * 1024;

/// The lines of one page's block.
pub struct PageBlock {
    head: String,
    /// One for each passage.
    lines: String,
}

impl PageBlock {
    pub fn new(page: &PageInfo, passages: &[Passage]) -> Self {
        let (address, trail) = (url::encode(page.url.as_str()), label(&page.trail.join(" › ")));
        let size = |p: &Passage| p.anchor.len() + p.heading.len() + p.text.len() + 3;
        let mut lines = String::with_capacity(passages.iter().map(size).sum());
        for Passage { start, anchor, heading, text, .. } in passages {
            lines.extend([anchor, "\t", heading, "\t", text.trim_end()]);
            if let Start::Row(TableRow { page: Some(page), .. }) = start {
                lines.extend(["\t", &url::encode(page.as_str())]);
            }
            lines.push('\n');
        }
        Self { head: format!("{address}\t{}\t{trail}\n", label(page.title)), lines }
    }
}

pub struct Excerpts {
    pub files: Vec<IndexFile>,
    /// For each file, the step in pages from the one before, and its first passage.
    pub starts: String,
}

/// Small pages share a file. A page that does not fit starts a new one, so that an edit seldom
/// moves any other page.
pub fn pack<'a>(pages: impl Iterator<Item = &'a PageBlock>) -> Excerpts {
    let mut chunks: Vec<(usize, usize, Vec<u8>)> = Vec::new();
    for (page, PageBlock { head, lines }) in pages.enumerate() {
        let share = lines.len().div_ceil(lines.len().div_ceil(FILE_SIZE).max(1));
        let (mut rest, mut passage) = (lines.as_bytes(), 0);
        while !rest.is_empty() {
            let from = share.min(rest.len()) - 1;
            let end = memchr::memchr(b'\n', &rest[from..]).map_or(rest.len(), |at| from + at + 1);
            let block = [head.as_bytes(), &rest[..end], b"\n"];
            match chunks.last_mut() {
                Some((.., bytes)) if bytes.len() + head.len() + end < FILE_SIZE && passage == 0 => {
                    bytes.reserve_exact(head.len() + end + 1);
                    block.into_iter().for_each(|part| bytes.extend_from_slice(part));
                }
                _ => chunks.push((page, passage, block.concat())),
            }
            passage += memchr::memchr_iter(b'\n', &rest[..end]).count();
            rest = &rest[end..];
        }
    }
    let mut previous = 0;
    let mut step = |page| page - std::mem::replace(&mut previous, page);
    let starts = numbers::text(chunks.iter().flat_map(|&(page, passage, _)| [step(page), passage]));
    let file = |(page, passage, bytes)| (format!("search/text/{page}-{passage}.txt"), bytes);
    Excerpts { files: chunks.into_iter().map(file).collect(), starts }
}
