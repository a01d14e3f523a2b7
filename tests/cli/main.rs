//! The product as a user runs it: one module per feature.

#![expect(clippy::disallowed_methods, reason = "tests read what the binary has written")]

mod baseline;
mod blog;
mod builder;
mod commands;
mod commonmark;
mod components;
mod data;
mod examples;
mod feeds;
mod figures;
mod files;
mod fixes;
mod frozen;
mod hidden;
mod import;
mod kept;
mod leaks;
mod limits;
mod limits_in_effect;
mod links;
mod lint;
mod lsp;
mod macros;
mod markdown;
mod mermaid;
mod mkdocs;
mod nav;
mod output;
mod page_cluster;
mod preview;
mod raw_html;
mod report;
mod rules;
mod search;
mod serve;
mod since;
mod spec;
mod support;
mod tables;
mod theme;
mod unread_spec;
mod unreferenced;
mod users;
mod withhold;
