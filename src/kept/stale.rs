//! Compares each kept block of a page with what the spec gives.

use std::sync::LazyLock;

use base::diagnostic::{Diagnostic, Edit, Fix, LIMIT_EXCEEDED, Safety};
use base::source::Span;
use base::url::{self, Url};
use regex::Regex;
use rustc_hash::FxHashMap;
use spec::Spec;

use super::content::{self, Content};
use super::{KeptPage, STALE_BLOCK, STALE_CHECKSUM, difference};
use crate::markdown::{INVALID_BLOCK, KeptBlock, MAX_EXPANDED_BYTES};
use crate::render::view::markdown;
use crate::site::ClusterRef;
use crate::site::inventory::{Inventory, Surroundings};

/// How many differences a message names.
const MAX_NAMED: usize = 3;

static LIST_ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([ \t>]*)(?:[-+*]|\d+[.)])[ \t]").expect("it is valid"));

/// A block that takes its cluster from the page that shows it. One in a snippet may have several.
pub struct BlockUse {
    begin: Span,
    cluster: String,
}

/// The findings of a page's blocks, and the clusters that the page has chosen for them.
pub fn check(page: KeptPage<'_>, inventory: &Inventory<'_>) -> (Vec<Diagnostic>, Vec<BlockUse>) {
    let (mut found, mut uses, mut bytes) = (Vec::new(), Vec::new(), 0);
    for kept in &inventory.kept {
        let (block, around) = (kept.block, &kept.surroundings);
        let cluster = page.cluster_around(around);
        // An id that names no spec is reported at its comment.
        if around.has_cluster_comment && cluster.is_none() {
            continue;
        }
        match page.templates.table(&block.begin, &block.call, cluster) {
            Ok(Some(called)) => {
                let link = |address: &str| page.link(block.begin.path(), address);
                let table = markdown::write(&called.table, called.has_caption, &link);
                bytes += table.len();
                if bytes > MAX_EXPANDED_BYTES {
                    found.push(too_large(&block.begin));
                    break;
                }
                // An entry that is gone or hidden must leave the page, though its name stays in
                // `rows`. A block that `--fix` has not written waits until the call is right.
                let typed = Content::read(block.inside.text());
                if called.unknown_row.is_none() || typed.is_as_written() {
                    found.extend(compare(block, &typed, &table));
                }
                found.extend(called.unknown_row);
                let begin = block.begin.clone();
                uses.extend(called.implied_cluster.map(|cluster| BlockUse { begin, cluster }));
            }
            Ok(None) => {}
            Err(fault) => found.push(*fault),
        }
    }
    (found, uses)
}

/// Reports each block that pages of different clusters include. No table is right for all of them,
/// so it is not stale as well.
pub fn settle<'a>(uses: impl Iterator<Item = &'a BlockUse>, found: &mut Vec<Diagnostic>) {
    let place = |span: &Span| (span.path().to_owned(), span.range());
    let (mut first, mut disputed) = (FxHashMap::default(), FxHashMap::default());
    for BlockUse { begin, cluster } in uses {
        let other = *first.entry(place(begin)).or_insert(cluster);
        if other != cluster {
            disputed.entry(place(begin)).or_insert_with(|| {
                let message = format!("pages of both `{other}` and `{cluster}` show this block");
                Diagnostic::new(&INVALID_BLOCK, begin.clone(), message)
                    .help("it holds one table: add `cluster=\"ID\"`, or give each page its own")
            });
        }
    }
    let is_stale = |it: &Diagnostic| it.is(&STALE_BLOCK) || it.is(&STALE_CHECKSUM);
    found.retain(|it| !(is_stale(it) && disputed.contains_key(&place(&it.span))));
    found.extend(disputed.into_values());
}

impl<'a> KeptPage<'a> {
    /// The cluster of a block that has no argument for it: that of a comment, or else the page's.
    pub(super) fn cluster_around(&self, around: &Surroundings<'_>) -> Option<&'a Spec> {
        let inputs = &self.site.inputs;
        match around.clusters[..] {
            _ if !around.has_cluster_comment => self.site.pages[self.index].clusters.spec(inputs),
            [ClusterRef::Spec(index)] => inputs.specs.get(index),
            _ => None,
        }
    }

    /// A link from a file to the page at an address. Other generators know only pages that have
    /// files, and a snippet's links would start at each page that includes it.
    fn link(&self, file: &str, address: &str) -> Option<String> {
        let mut pages = self.site.pages.iter().filter(|page| !page.generated);
        let from = pages.clone().find(|page| page.source.path == file)?;
        let to = pages.find(|page| url::encode(page.url.as_str()) == address)?;
        Some(Url::new(&from.path).markdown_href_to(&to.path))
    }
}

fn too_large(begin: &Span) -> Diagnostic {
    let limit = MAX_EXPANDED_BYTES >> 20;
    let message = format!("the tables of this page are larger than the limit of {limit} MiB");
    Diagnostic::new(&LIMIT_EXCEEDED, begin.clone(), message).help("spread them over several pages")
}

fn compare(block: &KeptBlock, found: &Content, table: &str) -> Option<Diagnostic> {
    let wanted = Content::read(table);
    if found.parts == wanted.parts {
        return (!found.is_as_written()).then(|| stale_checksum(block, found));
    }
    let lines = content::lines_for(table, &block.margin);
    let edits = || {
        let inside = Edit::new(&block.inside, block.inside.text(), &lines);
        std::iter::once(inside).chain(gap_before_item(block).map(Some))
    };
    if found.parts.is_empty() {
        let stale = Diagnostic::new(&STALE_BLOCK, block.begin.clone(), "this block is empty");
        let fix = Fix::new(Safety::Safe, "write the table", edits());
        return Some(stale.help("run `clusterdoc check --fix` to write its table").fix(fix));
    }
    let overwrite = "move what should stay into the spec or out of the block, then run \
                     `clusterdoc check --fix --unsafe-fixes`";
    let (state, safety, help) = match (found.is_as_written(), found.checksum_line.is_some()) {
        (true, _) => ("is out of date", Safety::Safe, "run `clusterdoc check --fix`"),
        (false, true) => ("was edited by hand", Safety::Unsafe, overwrite),
        (false, false) => ("has no checksum, and differs from the spec", Safety::Unsafe, overwrite),
    };
    let differences = difference::between(found, &wanted);
    let named = Vec::from_iter(differences.iter().take(MAX_NAMED).map(|it| it.words.as_str()));
    let mut message = format!("this block {state}: {}", named.join("; "));
    if differences.len() > MAX_NAMED {
        message += &format!("; and {} more", differences.len() - MAX_NAMED);
    }
    let mut stale = Diagnostic::new(&STALE_BLOCK, block.begin.clone(), message).help(help);
    if let Some(part) = differences.iter().find_map(|it| it.part) {
        stale = stale.related(block.inside.part(found.lines[part].clone()), "it differs here");
    }
    let action = match safety {
        Safety::Safe => "write the table again",
        Safety::Unsafe => "write the table over what was typed",
    };
    Some(stale.fix(Fix::new(safety, action, edits())))
}

/// For a table that is right. Its fix leaves the table as the author or a formatter laid it out.
fn stale_checksum(block: &KeptBlock, found: &Content) -> Diagnostic {
    let comment = found.checksum_comment();
    let (state, place, text) = match found.checksum_line.clone() {
        Some(line) => ("an old", line, comment),
        None => ("no", 0..0, format!("{}{comment}\n", block.margin)),
    };
    let place = block.inside.part(place);
    let fix =
        Fix::new(Safety::Safe, "write the checksum", [Edit::new(&place, place.text(), &text)]);
    let message = format!("this block is right, but has {state} checksum");
    Diagnostic::new(&STALE_CHECKSUM, block.begin.clone(), message)
        .help("run `clusterdoc check --fix`, so that it can follow the next change of the spec")
        .fix(fix)
}

/// A blank line between the block and the next item of its list. Once an item has blank lines in
/// it, Python-Markdown takes a next one without any for more of its text.
fn gap_before_item(block: &KeptBlock) -> Option<Edit> {
    let file = block.inside.source();
    let next = file.line_around(block.inside.range().end).end + 1;
    let indentation = LIST_ITEM.captures(file.text.get(next..)?)?.get(1)?;
    let blank = format!("{}\n", indentation.as_str().trim_end());
    let is_outer = indentation.len() < block.margin.len();
    is_outer.then(|| Edit::new(&file.span(next..next), "", &blank))?
}
