//! Options of a site's plugins that are one letter from Slurm's own, such as `--ipus`.
//!
//! One page cannot tell them from slips, so the finding waits until all pages have been read.

use std::collections::BTreeMap;

use base::diagnostic::{Diagnostic, Findings};
use jobs::rules::UNKNOWN_OPTION;
use jobs::slurm::options::{is_option, option_names};
use jobs::slurm::script::unlisted_option;
use rustc_hash::FxHashSet;

use super::gap::Gap;
use crate::site::inventory::Inventory;

/// How many uses make an option for a kind of processor a plugin's, if no sentence names the kind.
const USES_OF_A_PROCESSOR: usize = 3;
/// A slip is copied along with its script, so any other option needs so many pages, and a sentence.
const PAGES_OF_ANOTHER_WORD: usize = 4;
/// Nobody names an option one letter from a longer word of Slurm's, such as `account`.
const LONGEST_WORD: usize = 4;

/// What [`words_of`] adds for a paragraph that speaks of an option of a plugin.
const OPTION_OF_PLUGIN: &str = "option of a plugin";

/// A finding of an unknown option that may be a plugin's.
#[derive(Clone)]
pub struct SuspectOption {
    name: String,
    /// Whether the word in which it differs from Slurm's is a kind of processor: `ipus`, `vgpus`.
    is_processor: bool,
    /// Whether the page's sentences use the word, as a page about IPUs does, or say that a plugin
    /// adds an option.
    is_spoken_of: bool,
    finding: Diagnostic,
    /// Whether the example is still to be counted.
    pub(super) counts: bool,
}

/// The words of a page's sentences, in lower case and in the singular.
pub(super) fn words_of(page: &Inventory<'_>) -> FxHashSet<String> {
    let mut all = FxHashSet::default();
    for prose in &page.prose {
        let text = prose.text.pieces().into_iter().filter(|piece| !piece.is_code);
        let words = text.flat_map(|piece| piece.text.split(|c: char| !c.is_alphanumeric()));
        let words: Vec<String> =
            words.map(|word| word.to_lowercase().trim_end_matches('s').to_owned()).collect();
        let has = |kinds: [&str; 2]| words.iter().any(|word| kinds.contains(&word.as_str()));
        if has(["plugin", "spank"]) && has(["option", "flag"]) {
            all.insert(OPTION_OF_PLUGIN.to_owned());
        }
        all.extend(words);
    }
    all
}

impl SuspectOption {
    pub fn finding(&self) -> &Diagnostic {
        &self.finding
    }

    pub(super) fn of(finding: &Diagnostic, is_spoken_of: &dyn Fn(&str) -> bool) -> Option<Self> {
        let typed = finding.span.text().strip_prefix("--")?;
        let name = typed.split('=').next()?;
        if !finding.is(&UNKNOWN_OPTION) || is_option(name) {
            return None;
        }
        let nearest: Vec<_> = option_names()
            .filter(|known| known.len().abs_diff(name.len()) <= 1)
            .filter(|known| strsim::osa_distance(name, known) == 1)
            .map(|known| new_word(name, known))
            .collect::<Option<_>>()?;
        let (word, is_processor) = *nearest.first()?;
        let is_spoken_of =
            is_spoken_of(word.trim_end_matches('s')) || is_spoken_of(OPTION_OF_PLUGIN);
        let (name, mut finding) = (name.to_owned(), finding.clone());
        // `--ipus` is no clear slip for `--gpus`, even where it is reported as one.
        finding.fix.take_if(|_| is_processor);
        Some(Self { name, is_processor, is_spoken_of, finding, counts: false })
    }
}

/// The word in which `name` differs from Slurm's option, and whether it is a kind of processor.
/// Nothing if the difference is a habitual slip: a letter dropped, doubled or swapped, a plural,
/// another of Slurm's words, or any change to a long word.
fn new_word<'a>(name: &'a str, known: &str) -> Option<(&'a str, bool)> {
    let (word, meant) = name.split('-').zip(known.split('-')).find(|(a, b)| a != b)?;
    let same_start = word.bytes().zip(meant.bytes()).take_while(|(a, b)| a == b).count();
    let letter = *word.as_bytes().get(same_start)?;
    let is_doubled = same_start > 0 && word.as_bytes()[same_start - 1] == letter;
    let is_new_letter = match word.len().checked_sub(meant.len())? {
        0 => word.get(same_start + 1..) == meant.get(same_start + 1..),
        // `--ngpus`, `--email-type` and `--hints` are how people remember them.
        1 => !is_doubled && !b"nes".contains(&letter),
        _ => false,
    };
    let is_slurms = option_names().any(|option| option.split('-').any(|own| own == word));
    let is_processor = same_start == 0 && (word.ends_with("pu") || word.ends_with("pus"));
    (is_new_letter && letter.is_ascii_lowercase() && !is_slurms && meant.len() <= LONGEST_WORD)
        .then_some((word, is_processor))
}

/// Judges the suspect options of a whole site: a slip is an error, and a plugin's option a note.
pub fn settle<'a>(suspects: impl Iterator<Item = &'a SuspectOption>) -> Findings {
    let mut by_name: BTreeMap<&str, Vec<&SuspectOption>> = BTreeMap::new();
    suspects.for_each(|suspect| by_name.entry(&suspect.name).or_default().push(suspect));
    let mut findings = Findings::default();
    for uses in by_name.values() {
        let is_of_plugin = is_used_throughout(uses);
        for SuspectOption { name, finding, counts, .. } in uses {
            if is_of_plugin {
                if *counts {
                    findings.tally.add_skip(Gap::PluginOption.at(finding.span.clone()));
                }
                findings.push(unlisted_option(name, finding.span.clone()));
            } else {
                findings.tally.examples.checked += usize::from(*counts);
                findings.push(finding.clone());
            }
        }
    }
    findings
}

fn is_used_throughout(uses: &[&SuspectOption]) -> bool {
    // A snippet is one use, however many pages include it.
    let spans = uses.iter().map(|suspect| &suspect.finding.span);
    let places: FxHashSet<_> = spans.map(|span| (span.path(), span.range().start)).collect();
    let files: FxHashSet<_> = places.iter().map(|(path, _)| path).collect();
    let is_spoken_of = uses.iter().any(|suspect| suspect.is_spoken_of);
    match uses[0].is_processor {
        true => is_spoken_of || places.len() >= USES_OF_A_PROCESSOR,
        false => is_spoken_of && files.len() >= PAGES_OF_ANOTHER_WORD,
    }
}
