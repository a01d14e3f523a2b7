//! Highlighting by syntect's grammars. They are loaded on first use, and results are remembered.

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};
use xxhash_rust::xxh3::Xxh3;

use super::lines::{Class, Lines, plain};

/// Some grammars take far more than linear time on a line, so a block with a longer one is plain.
const MAX_LINE_BYTES: usize = 2_000;
/// A larger block is a data file, and would take seconds.
const MAX_BLOCK_BYTES: usize = 200_000;
/// Twice this many blocks are remembered at most, so that a preview does not grow with its edits.
const GENERATION: usize = 2_048;

/// The first of these that a scope starts with gives its class. Other scopes inherit one.
const SCOPES: &[(&str, Class)] = &[
    ("comment", Class::COMMENT),
    ("string", Class::STRING),
    ("constant.numeric", Class::NUMBER),
    ("constant.character", Class::STRING),
    ("constant", Class::CONSTANT),
    ("keyword.operator.word", Class::KEYWORD),
    ("keyword.operator", Class::PLAIN),
    ("keyword.control.import.include", Class::PREPROCESSOR),
    ("keyword", Class::KEYWORD),
    ("storage.type", Class::TYPE),
    ("storage", Class::KEYWORD),
    ("entity.name.tag", Class::TAG),
    ("entity.name.section", Class::HEADING),
    ("entity.name", Class::FUNCTION),
    ("entity.other.attribute-name", Class::ATTRIBUTE),
    ("support.type", Class::TYPE),
    ("support", Class::BUILTIN),
    ("variable.function", Class::FUNCTION),
    ("variable.language", Class::BUILTIN),
    ("variable.other.readwrite", Class::VARIABLE),
    ("punctuation.definition.variable", Class::VARIABLE),
    ("markup.heading", Class::HEADING),
    ("markup.inserted", Class::INSERTED),
    ("markup.deleted", Class::DELETED),
    ("markup.raw", Class::STRING),
    ("markup.underline.link", Class::ATTRIBUTE),
    ("meta.diff", Class::HEADING),
];

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

static CLASSES: LazyLock<Vec<(Scope, Class)>> = LazyLock::new(|| {
    SCOPES.iter().filter_map(|&(scope, class)| Some((Scope::new(scope).ok()?, class))).collect()
});

/// The lines of a block. The first thread that asks fills them in, and any other waits for it.
type CachedBlock = Arc<OnceLock<Arc<[String]>>>;

#[derive(Default)]
pub struct Grammars {
    /// The latest generation of blocks and the one before, by a hash of language and text.
    blocks: Mutex<[FxHashMap<u128, CachedBlock>; 2]>,
}

impl Grammars {
    pub fn highlight(&self, language: &str, code: &str) -> Arc<[String]> {
        let slot = self.slot(language, code);
        let lines = || match parse(language, code) {
            Some(lines) => lines.finish().into(),
            None => plain(code),
        };
        Arc::clone(slot.get_or_init(lines))
    }

    fn slot(&self, language: &str, code: &str) -> CachedBlock {
        let mut hasher = Xxh3::new();
        [language, "\n", code].iter().for_each(|part| hasher.update(part.as_bytes()));
        let key = hasher.digest128();
        let mut blocks = self.blocks.lock().unwrap_or_else(PoisonError::into_inner);
        let [latest, earlier] = &mut *blocks;
        if latest.len() >= GENERATION {
            *earlier = std::mem::take(latest);
        }
        Arc::clone(latest.entry(key).or_insert_with(|| earlier.remove(&key).unwrap_or_default()))
    }
}

fn parse(language: &str, code: &str) -> Option<Lines> {
    if code.len() > MAX_BLOCK_BYTES || code.lines().any(|line| line.len() > MAX_LINE_BYTES) {
        return None;
    }
    let mut state = ParseState::new(SYNTAXES.find_syntax_by_token(language)?);
    let (mut scopes, mut lines) = (ScopeStack::new(), Lines::default());
    for line in code.split_inclusive('\n') {
        let mut done = 0;
        for (at, change) in state.parse_line(line, &SYNTAXES).ok()? {
            if at > done {
                lines.push(class(&scopes), line.get(done..at)?);
                done = at;
            }
            scopes.apply(&change).ok()?;
        }
        lines.push(class(&scopes), &line[done..]);
    }
    Some(lines)
}

fn class(scopes: &ScopeStack) -> Class {
    let class_of = |&scope: &Scope| {
        CLASSES.iter().find(|(prefix, _)| prefix.is_prefix_of(scope)).map(|entry| entry.1)
    };
    scopes.as_slice().iter().rev().find_map(class_of).unwrap_or_default()
}
