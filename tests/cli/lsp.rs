//! `clusterdoc lsp`, spoken to as an editor does.

mod actions;
mod completion;
mod editor;
mod findings;
mod meaning;
mod protocol;
mod scripts;
