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
mod baseline;
mod commands;
mod files;
mod frozen;
mod leaks;
mod limits;
mod links;
mod mkdocs;
mod nav;
mod output;
mod preview;
mod report;
mod rules;
mod serve;
