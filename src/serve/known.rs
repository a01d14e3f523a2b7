//! Tells the findings that are new from those that the site had when the preview started.
//!
//! A finding is known by what it says and by the text that it points at, so that it stays the same
//! when lines move or the words around it change.

use base::diagnostic::Diagnostic;
use rustc_hash::FxHashMap;

use crate::world::Key;

/// For each thing that was said at the start, the line of text at each place where it was said.
#[derive(Clone, Default)]
pub struct KnownFindings(FxHashMap<Key, Vec<Key>>);

pub struct Recognised {
    /// The same in every run of the preview, and for no other finding of the site.
    pub id: String,
    pub is_new: bool,
}

fn identity(Diagnostic { rule, span, message, .. }: &Diagnostic) -> Key {
    Key::of((rule.name, span.path(), message, span.text().lines().next()))
}

fn line(Diagnostic { span, .. }: &Diagnostic) -> Key {
    Key::of(span.source().text[span.source().line_around(span.range().start)].trim())
}

impl KnownFindings {
    /// Takes these findings for old ones. Adding the same again changes nothing.
    pub fn add<'a>(&mut self, findings: impl Iterator<Item = &'a Diagnostic>) {
        let mut added = Self::default();
        findings.for_each(|it| added.0.entry(identity(it)).or_default().push(line(it)));
        self.0.extend(added.0);
    }

    /// One for each finding. Of several equal ones, those on an unchanged line are the old ones.
    pub fn recognise(&self, findings: &[&Diagnostic]) -> Vec<Recognised> {
        let identities: Vec<Key> = findings.iter().map(|finding| identity(finding)).collect();
        let (mut unused, mut is_new) = (self.0.clone(), vec![true; findings.len()]);
        for needs_same_line in [true, false] {
            for ((finding, identity), is_new) in findings.iter().zip(&identities).zip(&mut is_new) {
                let Some(lines) = unused.get_mut(identity).filter(|_| *is_new) else { continue };
                let own = line(finding);
                if let Some(at) = lines.iter().position(|it| !needs_same_line || *it == own) {
                    lines.swap_remove(at);
                    *is_new = false;
                }
            }
        }
        let mut counts: FxHashMap<Key, usize> = FxHashMap::default();
        let named = |(identity, is_new)| {
            let count = counts.entry(identity).or_default();
            *count += 1;
            Recognised { id: format!("{:x}", Key::of((identity, *count))), is_new }
        };
        identities.into_iter().zip(is_new).map(named).collect()
    }
}
