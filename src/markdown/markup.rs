//! HTML that an author wrote, in a page, a template or a setting.
//!
//! Such HTML is trusted, and is published as it stands, with two exceptions: what is left open
//! must not swallow the rest of the page, and a value that is printed into it stays text.

mod address;
mod comment;
mod draft;
mod script;
mod tokens;
mod unclosed;

pub use address::{Use, runs_as_script};
pub use comment::{CommentEnd, is_arrow};
pub use draft::{Draft, REFUSED, Refusal};
pub use tokens::{
    HtmlToken, HtmlTokens, LeftOpen, StartTag, content_len, first_left_open, is_text_element,
    reopens, starts_with_open_tag,
};
pub use unclosed::{Boundary, Enclosures, boundaries, close, is_enclosure};
