//! The product as a user runs it: one module per feature.

mod baseline;
mod builder;
mod commands;
mod components;
mod examples;
mod files;
mod frozen;
mod hidden;
mod import;
mod leaks;
mod limits;
mod links;
mod lint;
mod markdown;
mod mkdocs;
mod nav;
mod output;
mod preview;
mod report;
mod rules;
mod search;
mod serve;
mod spec;
mod support;
mod tables;
mod theme;
