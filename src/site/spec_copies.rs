//! Recognises text that would give away what a spec hides.
//!
//! It goes by lines and parses nothing, so that it also knows a copy that is broken, cut short or
//! older than the decision to hide.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use base::source::Source;
use regex::Regex;
use spec::EntryKind;

use crate::world::{self, ReadError, World};

/// The tables of a spec besides its lists of entries.
const OTHER_TABLES: [&str; 6] =
    ["scheduler", "shared_limits", "shared_with", "wrappers", "timeline", "stated"];

static HIDES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(hidden|hide_hosts)["']?[ \t\x{a0}]*=[ \t\x{a0}]*["']?[Tt]rue"#)
        .expect("a valid pattern")
});

/// The site's specs that hide something.
#[derive(Hash)]
pub struct SpecCopies(Vec<SpecOutline>);

/// The lines by which a spec is known, each as [`bare`] gives it.
#[derive(Default, Hash)]
struct SpecOutline {
    /// The cluster's `name`, and the header of each entry.
    marks: BTreeSet<String>,
    /// Those under which something is hidden.
    hiding: BTreeSet<String>,
    own_tables: usize,
    other_tables: usize,
}

impl SpecCopies {
    /// Reads the specs at these real paths.
    pub fn read<'a>(world: &World, specs: impl Iterator<Item = &'a Path>) -> Self {
        let texts = specs.filter_map(|spec| Some(searchable_text(&world.read_bytes(spec).ok()?)));
        Self(texts.filter(|text| HIDES.is_match(text)).map(|text| SpecOutline::of(&text)).collect())
    }

    /// Whether these specs hide anything that `earlier` versions of them did not.
    pub(super) fn hide_more_than(&self, earlier: &Self) -> bool {
        let is_as_hidden =
            |spec: &SpecOutline| earlier.0.iter().any(|it| spec.hiding.is_subset(&it.hiding));
        self.0.len() > earlier.0.len() || !self.0.iter().all(is_as_hidden)
    }

    /// Reads a snippet or a data file, unless it would give away what a spec hides.
    pub fn read_unless_copy(&self, world: &World, path: &str) -> Result<Arc<Source>, ReadError> {
        self.unless_copy(world.read(path)?)
    }

    /// Refuses a file that would give away what a spec hides.
    pub fn unless_copy(&self, source: Arc<Source>) -> Result<Arc<Source>, ReadError> {
        let gives_away = match base::url::page_stem(&source.path) {
            Some(_) => self.is_quoted_in(&source.text),
            None => self.gives_away(&source.text),
        };
        if gives_away { Err(ReadError::HiddenEntries) } else { Ok(source) }
    }

    /// Whether the text of a file other than a page is a spec that hides something, a copy of
    /// one, or holds a hidden part of one.
    pub fn gives_away(&self, text: &str) -> bool {
        let hides = HIDES.is_match(text);
        if !hides && self.0.is_empty() {
            return false;
        }
        let outline = SpecOutline::of(text);
        let is_copy = self.0.iter().any(|spec| !spec.marks.is_disjoint(&outline.marks));
        (outline.is_spec() && (hides || is_copy)) || self.is_quoted_in(text)
    }

    /// Whether a text holds a hidden part of one of the site's specs, as a patch or a page may.
    pub fn is_quoted_in(&self, text: &str) -> bool {
        let is_hiding = |line: &str| {
            let line = bare(line.trim_start_matches(['+', '-', '>', '<', '#', ' ', '\t']));
            self.0.iter().any(|spec| spec.hiding.contains(&line))
        };
        !self.0.is_empty() && HIDES.is_match(text) && text.lines().any(is_hiding)
    }
}

/// All that can be made out of a file in whatever encoding, even UTF-16 without a mark.
pub fn searchable_text(bytes: &[u8]) -> String {
    world::lossy_text(bytes).replace('\0', "")
}

/// Whether the start of a file has the tables of a spec, so that the rest is worth reading.
pub fn starts_like_a_spec(start: &str) -> bool {
    SpecOutline::of(start).own_tables > 0
}

impl SpecOutline {
    fn of(text: &str) -> Self {
        let mut outline = Self::default();
        let (mut name, mut header) = (None::<String>, None::<String>);
        let mut hides_at_top = false;
        let lines = text.lines().map(str::trim_start);
        for line in lines.filter(|line| line.starts_with('[') || line.contains('=')).map(bare) {
            let is_header = line.starts_with('[') && !line.contains([',', '=', '(']);
            let key = line.trim_start_matches('[').split([']', '=']).next().unwrap_or("");
            let (table, entry) = key.split_once('.').unwrap_or((key, ""));
            let is_own = EntryKind::ALL.iter().any(|kind| kind.table() == table)
                || OTHER_TABLES.contains(&table);
            if (is_header || header.is_none()) && is_own {
                outline.own_tables += 1;
                outline.marks.extend((!entry.is_empty()).then(|| line.clone()));
            } else if is_header && !["sources", "allow", "extra"].contains(&table) {
                outline.other_tables += 1;
            }
            if is_header {
                header = Some(line);
            } else if header.is_none() && key == "name" {
                name = Some(line);
            } else if let Some(at) = HIDES.find(&line) {
                // An inline table or a dotted key names its entry on the line itself.
                let mark = if at.start() > 0 { Some(line.clone()) } else { header.clone() };
                hides_at_top |= mark.is_none();
                outline.hiding.extend(mark);
            }
        }
        if hides_at_top {
            outline.hiding.extend(name.clone());
        }
        outline.marks.extend(name);
        outline
    }

    fn is_spec(&self) -> bool {
        self.own_tables > self.other_tables
    }
}

/// A line without its comment, spaces and quotes.
fn bare(line: &str) -> String {
    let kept = line.chars().take_while(|&c| c != '#');
    kept.filter(|&c| !c.is_whitespace() && !"\"'“”".contains(c)).collect()
}
