//! Turns a site into the text of its files. Nothing here reads or writes one.

pub mod article;
pub mod builder;
mod diagram;
pub mod expansion;
pub mod generated;
pub mod highlight;
pub mod html;
pub mod layout;
pub mod plain;
pub mod templates;
mod view;
