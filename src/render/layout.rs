//! Puts a page into the theme.
