//! Includes, from the text of a page to its tree.
