//! What a figure counts and for each what, by the noun after it or the label before it.

use super::text::Word;
use crate::check::figures::models::{self, Device};
use crate::check::figures::prose::token::TokenKind;
use crate::check::figures::vocabulary::{self, Cue, Descriptor, Noun, Term, WordTrait};

/// So many words may stand between a figure and its noun or label.
const MOST_WORDS_BETWEEN: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counted {
    Noun(Noun),
    /// Tasks or processes, which often fill a node.
    Tasks,
}

fn counted_by(text: &str, word: &Word) -> Option<Counted> {
    let typed = text[word.range.clone()].to_lowercase();
    // Code says `ntasks` and `ncpus` for the number of tasks and CPUs.
    let plural =
        typed.strip_prefix('n').filter(|it| word.kind == TokenKind::Word && it.ends_with('s'));
    let name = plural.unwrap_or(&typed);
    if WordTrait::OfProgram.is_of(name) && name.ends_with('s') {
        return Some(Counted::Tasks);
    }
    match plural.and_then(|name| vocabulary::term_at_start(&[name])) {
        Some((_, Term::Noun { noun, .. })) => Some(Counted::Noun(noun)),
        _ => word.noun().map(Counted::Noun),
    }
}

/// What the words after a figure say that it counts, and for each what.
pub fn following(text: &str, after: &[Word], is_compound: bool) -> (Option<Counted>, Option<Noun>) {
    let (mut counted, mut hint, mut length) = (None, None, 0);
    for word in after.iter().take(MOST_WORDS_BETWEEN) {
        let typed = &text[word.range.clone()];
        match (counted_by(text, word), &word.kind) {
            // In "4 GPU nodes" the last noun counts, and in "64-core processors" the first.
            (Some(_), _) if is_compound && counted.is_some() => break,
            (Some(noun), _) => counted = Some(noun),
            // "Four-way nodes" are not four nodes.
            (None, TokenKind::Word) if length == 0 && text[..word.range.start].ends_with('-') => {
                return (Some(Counted::Noun(Noun::OtherThing)), None);
            }
            _ if counted.is_some() => break,
            (_, TokenKind::Term(Term::Descriptor(Descriptor::GpuBrand))) => hint = Some(Noun::Gpu),
            (_, TokenKind::Term(Term::Descriptor(Descriptor::ProcessorBrand))) => {
                hint = hint.or(Some(Noun::Processor));
            }
            (_, TokenKind::Word)
                if models::numbers(typed, Device::Gpu)
                    .iter()
                    .any(|it| models::is_usual_gpu(it)) =>
            {
                hint = Some(Noun::Gpu);
            }
            (_, TokenKind::Word | TokenKind::Cluster(_) | TokenKind::Term(Term::Descriptor(_))) => {
            }
            (_, TokenKind::Term(Term::Cue(Cue::Of))) if length == 0 => {}
            _ => break,
        }
        length += 1;
    }
    (counted.or(hint.map(Counted::Noun)), scope_at(&after[length..]))
}

/// The noun of "per node", "/core" or "on each node", if `words` start so.
fn scope_at(words: &[Word]) -> Option<Noun> {
    let is_per = match words {
        [first, second, ..] if matches!(first.cue(), Some(Cue::On | Cue::In)) => {
            second.cue() == Some(Cue::Each)
        }
        [first, ..] => first.cue() == Some(Cue::Per) || first.kind == TokenKind::Mark('/'),
        [] => false,
    };
    words.iter().take(4).find_map(Word::noun).filter(|_| is_per)
}

pub fn scope_in(label: &[Word]) -> Option<Noun> {
    (0..label.len()).find_map(|at| scope_at(&label[at..]))
}

/// The words that a figure is the value of: "Cores per node:", "the number of nodes is", `--nodes=`.
pub fn label_before<'w>(text: &str, before: &'w [Word], is_setting: bool) -> &'w [Word] {
    let is_link = |word: &Word| {
        word.kind == TokenKind::Mark(':')
            || matches!(
                word.cue(),
                Some(Cue::Is | Cue::Equals | Cue::Of | Cue::Filler | Cue::About)
            )
    };
    let end = before.iter().rposition(|word| !is_link(word)).map_or(0, |last| last + 1);
    let Some(last) = before[..end].last() else { return &[] };
    let has_colon = text[last.range.end..].starts_with([':', '=']);
    if end == before.len() && !is_setting && !has_colon {
        return &[];
    }
    let is_part = |word: &&Word| match &word.kind {
        _ if is_setting => !text[word.range.end..last.range.end].contains([' ', '=', ':', ',']),
        TokenKind::Term(Term::Cue(cue)) => {
            matches!(cue, Cue::Per | Cue::Of | Cue::Max | Cue::Limit)
        }
        TokenKind::Term(_) | TokenKind::Word | TokenKind::Mark('/') => true,
        _ => false,
    };
    let length = before[..end].iter().rev().take(MOST_WORDS_BETWEEN).take_while(is_part).count();
    &before[end - length..end]
}

/// What a label counts: the last of its first nouns, as in "GPU memory per node".
pub fn head(text: &str, label: &[Word]) -> Option<Counted> {
    let unscoped = (0..label.len()).take_while(|&at| scope_at(&label[at..]).is_none());
    let nouns = unscoped.map(|at| counted_by(text, &label[at])).skip_while(Option::is_none);
    nouns.map_while(|noun| noun).last()
}

/// What the value of one of Slurm's short options gives. The long ones are words.
pub fn of_short_option(option: &str) -> Option<Counted> {
    match option {
        "-t" => Some(Counted::Noun(Noun::Time)),
        "-N" => Some(Counted::Noun(Noun::Node)),
        "-c" => Some(Counted::Noun(Noun::Cpu)),
        "-G" => Some(Counted::Noun(Noun::Gpu)),
        "-n" => Some(Counted::Tasks),
        _ => None,
    }
}
