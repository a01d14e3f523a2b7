//! Keeps track of the tag or text that each byte of the output stands for.

use minijinja::Value;
use rustc_hash::FxHashMap;

const MAX_BYTES: usize = 16 << 20;
/// A shorter text may have no address of its own.
const MIN_TRACED_BYTES: usize = 24;

/// The number of a place, and how many bytes it has printed.
pub type Piece = (usize, usize);

#[derive(Default)]
pub struct Output {
    pub text: String,
    pub pieces: Vec<Piece>,
    /// The pieces of what was last handed to the engine. It may yet be captured or dropped.
    pending: Vec<Piece>,
    /// The pieces of each running macro or block whose output becomes a value.
    capturing: Vec<Vec<Piece>>,
    /// Such values by their addresses. Each is kept, so that no other gets its address.
    captured: FxHashMap<usize, (Value, Vec<Piece>)>,
}

fn address(value: &Value) -> Option<usize> {
    value.as_str().filter(|text| text.len() >= MIN_TRACED_BYTES).map(|text| text.as_ptr().addr())
}

fn length(pieces: &[Piece]) -> usize {
    pieces.iter().map(|(_, bytes)| bytes).sum()
}

impl Output {
    /// Says that the place `id` is about to print a text, and returns how many pieces that has.
    pub fn announce(&mut self, id: usize, text: &Value) -> usize {
        let whole = || vec![(id, text.as_str().map_or(0, str::len))];
        self.pending = self.pieces_of(text).map_or_else(whole, <[Piece]>::to_vec);
        if let Some(capture) = self.capturing.last_mut() {
            capture.extend(&self.pending);
        }
        self.pending.len()
    }

    pub fn open_capture(&mut self) {
        self.capturing.push(Vec::new());
    }

    pub fn close_capture(&mut self, result: &Value) {
        let pieces = self.capturing.pop().unwrap_or_default();
        self.trace(result, pieces);
    }

    /// The pieces of a text that a macro or block has printed.
    pub fn pieces_of(&self, text: &Value) -> Option<&[Piece]> {
        Some(&self.captured.get(&address(text)?)?.1)
    }

    /// Remembers the pieces of a text, for when it is printed.
    pub fn trace(&mut self, result: &Value, pieces: Vec<Piece>) {
        let is_whole = result.as_str().is_some_and(|text| text.len() == length(&pieces));
        if let Some(address) = address(result).filter(|_| is_whole) {
            self.captured.insert(address, (result.clone(), pieces));
        }
    }

    /// Takes what the engine prints. Text that was not announced as it is counts for `last_tag`.
    pub fn write(&mut self, text: &str, last_tag: usize) -> std::io::Result<()> {
        if self.text.len() + text.len() > MAX_BYTES {
            return Err(std::io::ErrorKind::FileTooLarge.into());
        }
        if length(&self.pending) != text.len() {
            self.pending = vec![(last_tag, text.len())];
        }
        self.text.push_str(text);
        self.pieces.extend(self.pending.drain(..).filter(|(_, bytes)| *bytes > 0));
        Ok(())
    }
}
