//! Writes a page's tree as HTML.
