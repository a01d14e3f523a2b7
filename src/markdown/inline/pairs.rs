//! Pairs the marks that pulldown-cmark leaves as text: `==`, `~~`, `^^`, `~`, `^` and CriticMarkup.

use std::ops::Range;
use std::sync::LazyLock;

use base::text::ByteSet;

use crate::markdown::lines::Run;
use crate::markdown::options::{Dialect, Options};
use crate::markdown::tree::{Inline, InlineKind};

/// Two marks that put the text between them into an HTML element.
struct Pair {
    open: &'static str,
    close: &'static str,
    tag: &'static str,
    class: &'static str,
    is_on: fn(&Options) -> bool,
}

const fn pair(mark: &'static str, tag: &'static str, is_on: fn(&Options) -> bool) -> Pair {
    Pair { open: mark, close: mark, tag, class: "", is_on }
}

const fn critic(open: &'static str, close: &'static str, tag: &'static str) -> Pair {
    Pair { open, close, tag, class: "critic", is_on: |options| options.critic }
}

/// The first two rows of [`PAIRS`]: `{~~old~>new~~}` goes on as `{++new++}` does.
const INSERTION: usize = 0;
const REPLACEMENT: usize = 1;

/// One row for each pair of marks. Longer marks come before those that they start with. A mark that
/// both opens and closes does neither within a word, unless [`Pair::sides`] has an arm for it.
const PAIRS: &[Pair] = &[
    critic("{++", "++}", "ins"),
    critic("{~~", "~~}", "del"),
    critic("{--", "--}", "del"),
    critic("{==", "==}", "mark"),
    Pair { class: "critic comment", ..critic("{>>", "<<}", "span") },
    pair("==", "mark", |options| options.mark),
    pair("~~", "del", |options| options.strikethrough),
    pair("^^", "ins", |options| options.underline),
    pair("~", "sub", |options| options.subscript),
    pair("^", "sup", |options| options.superscript),
    // Python-Markdown takes `**Note:**text` and `**bold **`, which CommonMark does not.
    pair("**", "strong", |options| options.dialect == Dialect::Mkdocs),
];

/// The first byte of every mark, and the backslash of an escaped space.
static MARK_STARTS: LazyLock<ByteSet> = LazyLock::new(|| {
    let marks = PAIRS.iter().flat_map(|pair| [pair.open, pair.close]);
    marks.fold(ByteSet::of(b"\\"), |set, mark| set.with(&mark.as_bytes()[..1]))
});

/// Whether a mark that both opens and closes, such as `==`, is made of this character.
pub fn is_mark(character: char) -> bool {
    PAIRS.iter().any(|pair| pair.open == pair.close && pair.open.starts_with(character))
}

enum Piece {
    /// A mark is text too, until it is closed.
    Text(String, Range<usize>),
    Node(Inline),
}

/// A mark that has opened a pair: the index of the pair in [`PAIRS`], and that of the mark's piece.
struct OpenMark {
    pair: usize,
    piece: usize,
}

/// The children of one node, while they are being read.
#[derive(Default)]
pub struct Pieces {
    pieces: Vec<Piece>,
    /// The marks that are open, at most one of a pair.
    open: Vec<OpenMark>,
    /// Whether the open replacement has passed its `~>`.
    is_replacing: bool,
    count: usize,
}

impl Pieces {
    pub fn push(&mut self, node: Inline) {
        self.count += 1;
        self.pieces.push(Piece::Node(node));
    }

    pub fn push_text(&mut self, text: &str, range: Range<usize>) {
        if text.is_empty() {
            return;
        }
        if !self.open.is_empty() && text.contains(char::is_whitespace) {
            // Sub- and superscripts hold no spaces.
            self.open.retain(|mark| PAIRS[mark.pair].open.len() > 1);
        }
        let follows_mark = self.open.last().is_some_and(|mark| mark.piece + 1 == self.pieces.len());
        match self.pieces.last_mut() {
            Some(Piece::Text(last, place)) if !follows_mark => {
                last.push_str(text);
                place.end = range.end;
            }
            _ => self.pieces.push(Piece::Text(text.to_owned(), range)),
        }
    }

    /// The node that was added last, if nothing follows it and it can have attributes.
    pub fn last_element(&mut self) -> Option<&mut Inline> {
        let Piece::Node(node) = self.pieces.last_mut()? else { return None };
        let is_text = matches!(
            node.kind,
            InlineKind::Text(_)
                | InlineKind::Value(_)
                | InlineKind::Placeholder(_)
                | InlineKind::Html(_)
        );
        (!is_text).then_some(node)
    }

    /// Adds a range of the run in which marks count.
    pub fn push_typed(&mut self, run: &Run, range: Range<usize>, options: &Options) {
        let (mut done, mut at) = (range.start, range.start);
        while let Some(distance) = MARK_STARTS.find(&run.text.as_bytes()[at..range.end]) {
            at += distance;
            let rest = &run.text[at..range.end];
            // Most of these bytes can only close a pair, and are common in text.
            if self.open.is_empty()
                && !PAIRS.iter().any(|pair| pair.open.as_bytes()[0] == rest.as_bytes()[0])
            {
                at += 1;
                continue;
            }
            self.push_text(&run.text[done..at], done..at);
            let len = self.mark(run, at..range.end, options);
            done = at + len;
            at += match rest.as_bytes()[0] {
                // A longer row of one mark, such as `====`, is text as a whole.
                mark if len == 0 && is_mark(mark.into()) => {
                    rest.bytes().take_while(|&byte| byte == mark).count()
                }
                _ => len.max(1),
            };
        }
        self.push_text(&run.text[done..range.end], done..range.end);
    }

    /// Opens or closes a pair at the start of `range`, and gives the length of the mark, or 0.
    fn mark(&mut self, run: &Run, range: Range<usize>, options: &Options) -> usize {
        let (at, rest) = (range.start, &run.text[range]);
        if rest.starts_with("\\ ")
            && self.open.last().is_some_and(|mark| PAIRS[mark.pair].open.len() == 1)
        {
            self.pieces.push(Piece::Text(" ".to_owned(), at..at + 2));
            return 2;
        }
        if rest.starts_with("~>")
            && !self.is_replacing
            && let Some(index) = self.position_of(REPLACEMENT)
        {
            self.close(run, index, &PAIRS[REPLACEMENT], at + 2);
            self.open_pair(REPLACEMENT, "", at + 2..at + 2);
            self.is_replacing = true;
            return 2;
        }
        for (index, pair) in PAIRS.iter().enumerate().filter(|(_, pair)| (pair.is_on)(options)) {
            let (is_open, is_close) = (rest.starts_with(pair.open), rest.starts_with(pair.close));
            if !is_open && !is_close {
                continue;
            }
            let end = at + pair.open.len();
            let (can_open, can_close) = pair.sides(&run.text[..at], &run.text[end..]);
            match self.position_of(index) {
                Some(open) if is_close && can_close => {
                    let is_new_text =
                        index == REPLACEMENT && std::mem::take(&mut self.is_replacing);
                    self.close(run, open, if is_new_text { &PAIRS[INSERTION] } else { pair }, end);
                }
                _ if is_open && can_open => self.open_pair(index, pair.open, at..end),
                _ if pair.open != pair.close => continue,
                _ => return 0,
            }
            return pair.open.len();
        }
        0
    }

    fn position_of(&self, pair: usize) -> Option<usize> {
        self.open.iter().position(|mark| mark.pair == pair)
    }

    fn open_pair(&mut self, pair: usize, typed: &str, range: Range<usize>) {
        // Marks that were opened after an earlier one of this pair can no longer close.
        self.open.truncate(self.position_of(pair).unwrap_or(self.open.len()));
        self.open.push(OpenMark { pair, piece: self.pieces.len() });
        self.pieces.push(Piece::Text(typed.to_owned(), range));
    }

    fn close(&mut self, run: &Run, open: usize, pair: &Pair, end: usize) {
        let index = self.open[open].piece;
        self.open.truncate(open);
        let children = nodes(self.pieces.split_off(index + 1), run);
        let start =
            if let Some(Piece::Text(_, range)) = self.pieces.pop() { range.start } else { end };
        self.push(Inline::styled(pair.tag, pair.class, children, run.span(start..end)));
    }

    /// The nodes, and their cost to the page's budget: each element, and a text beside it.
    pub fn finish(self, run: &Run) -> (Vec<Inline>, usize) {
        (nodes(self.pieces, run), self.count * 2)
    }
}

impl Pair {
    /// Whether this pair's mark can open and can close between two texts.
    fn sides(&self, before: &str, after: &str) -> (bool, bool) {
        if self.open != self.close {
            return (true, true);
        }
        let mark = char::from(self.open.as_bytes()[0]);
        let (before, after) = (before.chars().next_back(), after.chars().next());
        let is_space = |side: Option<char>| side.is_none_or(char::is_whitespace);
        let is_word = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
        match self.open {
            _ if after == Some(mark) || before == Some(mark) => (false, false),
            "**" => (!is_space(after), !is_space(before) || is_space(after)),
            // `~/bin:~/lib` is a path.
            "~" | "^" => (!is_space(after) && after != Some('/'), !is_space(before)),
            "~~" => (!is_space(after), !is_space(before)),
            // `a==b and c==d` compares.
            _ => (!is_space(after) && !is_word(before), !is_space(before) && !is_word(after)),
        }
    }
}

/// Turns pieces into nodes. A mark that never closed joins the text around it.
fn nodes(mut pieces: Vec<Piece>, run: &Run) -> Vec<Inline> {
    pieces.dedup_by(|next, kept| {
        let (Piece::Text(more, range), Piece::Text(text, place)) = (next, kept) else {
            return false;
        };
        text.push_str(more);
        place.end = range.end;
        true
    });
    // The tree is kept, so it gets no spare room.
    let mut nodes = Vec::with_capacity(pieces.len());
    nodes.extend(pieces.into_iter().map(|piece| match piece {
        Piece::Text(text, range) => Inline::text(text, run.span(range)),
        Piece::Node(node) => node,
    }));
    nodes
}
