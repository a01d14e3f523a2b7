//! The product as a user runs it: one module per feature.

mod builder;
mod components;
mod examples;
mod import;
mod lint;
mod markdown;
mod search;
mod spec;
mod support;
mod tables;
mod theme;
