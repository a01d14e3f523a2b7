//! A site of a few strings, for the tests of parsing and of writing HTML.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::{Source, Span};
use serde_json::{Map, Value};

use super::{Document, Environment, Options, parse};
use crate::world::ReadError;

/// Snippets, as `(path, text)`. Every value is `4 <GB>`.
pub struct Files<'a>(pub &'a [(&'a str, &'a str)]);

impl Environment for Files<'_> {
    fn read(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        let file = self.0.iter().find(|file| file.0 == path).ok_or(ReadError::Missing)?;
        Ok(Source::new(path, file.1))
    }

    fn read_in(&self, path: &str, _: &str) -> Result<Arc<Source>, ReadError> {
        self.read(path)
    }

    fn files_below(&self, folder: &str, _: usize) -> Result<Vec<String>, ReadError> {
        let paths = self.0.iter().map(|file| file.0.to_owned());
        Ok(paths.filter(|path| path.starts_with(folder)).collect())
    }

    fn value(&self, _: &Span, _: &Map<String, Value>) -> Result<String, Box<Diagnostic>> {
        Ok("4 <GB>".to_owned())
    }
}

impl Files<'_> {
    pub fn parse(&self, text: &str, options: &Options) -> Document {
        parse(&Source::new("page.md", text), options, self)
    }
}

/// The default options with some changed, as in `site.toml`.
pub fn options(toml: &str) -> Options {
    toml::from_str(toml).unwrap()
}

/// Pages made of the fragments that the parser gives a meaning to.
pub fn soup() -> impl proptest::strategy::Strategy<Value = String> {
    use proptest::prelude::*;
    const FRAGMENTS: &str = "\n¦\n¦\n¦\n\n¦\n    ¦ ¦  ¦\t¦\u{a0}¦a¦word¦ü¦→¦#¦# ¦- ¦1. ¦> ¦: ¦```¦~~~¦`¦*¦**¦_¦[¦]¦](¦)¦(¦\
        ![¦[^n]¦[^n]: ¦[a]: ¦[a]¦] [¦*[a]: ¦|¦\n|-|-|\n¦\n-|-\n¦---¦===¦!!! note¦??? a \"b\"¦=== \"t\"¦\"¦'¦\\¦&¦&amp;¦\
        <¦>¦<div>¦</div>¦<div markdown>¦<p markdown>¦</p>¦<a href=x>¦<a href=\"¦<pre>¦</pre>¦\
        <script>¦</script>¦<iframe a=b>¦</iframe>¦<video>¦<source>¦<!--¦-->¦\
        <!-- clusterdoc: ignore -->¦{¦}¦{#i}¦{: .c }¦{{¦}}¦{{ site.x }}¦{{ <t /> }}¦$¦$$¦\\(¦\\)¦\\[¦\\]¦==¦~~¦~¦^¦\
        ++¦++a++¦{++¦++}¦{~~¦~>¦~~}¦:¦:x:¦:material-x:¦http://¦www.¦a@b.org¦.¦/// ¦///¦/// tab | t¦\
        /// figure-caption¦/// html | p¦/// define¦--8<-- \"s\"¦--8<--¦s:1:2¦[TOC]¦[ ] ¦1/2¦2nd¦--";
    let fragments = proptest::sample::select(FRAGMENTS.split('¦').collect::<Vec<_>>());
    proptest::collection::vec(fragments, 0..60).prop_map(|parts| parts.concat())
}
