//! Turns a site into the text of its files. Nothing here reads or writes one.

pub mod article;
mod blog;
pub mod builder;
mod diagram;
mod excerpt;
pub mod expansion;
pub mod feed;
pub mod generated;
pub mod highlight;
pub mod html;
pub mod layout;
pub mod plain;
pub mod templates;
pub mod view;
