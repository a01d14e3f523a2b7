//! Turns a site into files.

mod builder;
mod diagram;
mod layout;
mod templates;
mod view;
