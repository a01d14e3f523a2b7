//! What a page writes between `{{` and `}}`, checked and rewritten for Tera.
//!
//! Keys are looked up here, not by Tera, which takes a misspelt key for false in a condition and a
//! partition named `gpu-dev` for a subtraction. Loops are refused and every filter is sent through a
//! guard, so that no page can use up the machine.

use std::ops::Range;

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED, Rule};
use base::source::Span;
use base::suggest;
use base::text::{is_word, leading, offset_in};
use spec::Spec;
use tera::value::Key;
use tera::{Context, Value};

use super::rules::{INVALID_EXPRESSION, UNDEFINED_VALUE};
use super::{Templates, figures, filters, syntax};

/// The longest value or component call, in bytes.
const MAX_LENGTH: usize = 4096;
/// A suggestion costs a pass over the keys, for each faulty value.
const MAX_KEYS_TO_SUGGEST_FROM: usize = 2000;

#[derive(Default)]
pub struct Expression {
    /// Tera code, in which `v0`, `v1`… stand for the values that were looked up.
    pub code: String,
    values: Vec<Value>,
    /// The finding for the first key that is valid, but has no value.
    pub unknown: Option<Diagnostic>,
    /// Whether the author has provided for a value that is not given.
    pub has_fallback: bool,
    /// In a component call: its name, then the names of its arguments.
    pub names: Vec<Span>,
}

impl Expression {
    /// `None` if it may depend on a spec or data file that could not be read.
    pub fn read(
        written: &Span,
        templates: &Templates,
        cluster: Option<&Spec>,
    ) -> Result<Option<Self>, Box<Diagnostic>> {
        let text = written.text().trim();
        let text =
            text.strip_prefix("{{").and_then(|t| t.strip_suffix("}}")).unwrap_or(text).trim();
        let start = written.range().start + offset_in(written.text(), text);
        let span = written.source().span(start..start + text.len());
        let mut rewriter =
            TeraRewriter { templates, cluster, span: &span, text, at: 0, read: Self::default() };
        if text.len() > MAX_LENGTH {
            let message = format!("this expression is longer than the limit of {MAX_LENGTH} bytes");
            return Err(rewriter.fault(&LIMIT_EXCEEDED, 0..1, message, "move it into a component"));
        }
        if !rewriter.read_all()? {
            return Ok(None);
        }
        let mut read = rewriter.read;
        if read.as_lookup().is_none() {
            read.code = figures::with_additions(&read.code, &figures::in_expression(&read.code));
        }
        Ok(Some(read))
    }

    /// The value, if the expression is only a key.
    pub fn as_lookup(&self) -> Option<&Value> {
        if self.code == "v0" { self.values.first() } else { None }
    }

    pub fn context(&self) -> Context {
        let mut context = Context::new();
        for (index, value) in self.values.iter().enumerate() {
            context.insert_value(format!("v{index}"), value.clone());
        }
        context
    }
}

pub fn field<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    match value.as_array() {
        Some(items) => items.get(key.parse::<usize>().ok()?),
        None => value.as_map()?.get(&Key::from(key.to_owned())),
    }
}

struct TeraRewriter<'a> {
    templates: &'a Templates,
    cluster: Option<&'a Spec>,
    span: &'a Span,
    text: &'a str,
    at: usize,
    read: Expression,
}

impl<'a> TeraRewriter<'a> {
    /// False if a file that it needs could not be read.
    fn read_all(&mut self) -> Result<bool, Box<Diagnostic>> {
        let is_call = self.text.starts_with('<');
        let mut depth = 0_usize;
        while let Some(next) = self.rest().chars().next() {
            let start = self.at;
            if is_word(next) {
                if is_call && depth == 0 {
                    let name = self.take(|c| is_word(c) || c == '.');
                    self.read.code.push_str(name);
                    self.read.names.push(self.place(start..self.at));
                } else if !self.word()? {
                    return Ok(false);
                }
                continue;
            }
            self.at += quoted(self.rest()).map_or(next.len_utf8(), str::len);
            self.read.code.push_str(&self.text[start..self.at]);
            match next {
                '{' => depth += 1,
                '}' if depth > 0 => depth -= 1,
                '}' => {
                    let (message, help) = ("this `}` closes nothing", "write one expression");
                    return Err(self.fault(&INVALID_EXPRESSION, start..self.at, message, help));
                }
                _ => {}
            }
        }
        Ok(true)
    }

    fn word(&mut self) -> Result<bool, Box<Diagnostic>> {
        let start = self.at;
        let before = self.text[..start].trim_end();
        let word = self.take(is_word);
        let after = self.rest().trim_start();
        let is_argument = after.starts_with('=') && !after.starts_with("==");
        let is_field = before.ends_with('.') && !before.ends_with("...");
        match word {
            _ if is_argument || is_field => {}
            _ if before.ends_with('|') => {
                if !filters::NAMES.contains(&word) {
                    let message = format!("there is no filter `{word}`");
                    let help = suggest::help(word, filters::NAMES.iter().copied());
                    return Err(self.fault(&INVALID_EXPRESSION, start..self.at, message, help));
                }
                self.read.has_fallback |= word == "default";
                self.read.code.push_str(syntax::GUARDED);
            }
            "for" | "range" => {
                let help = "write a component for it in `templates/`";
                let place = start..self.at;
                return Err(self.fault(&INVALID_EXPRESSION, place, "a page cannot loop", help));
            }
            "if" | "or" | "is" => self.read.has_fallback = true,
            "cluster" | "clusters" | "site" | "data" => return self.lookup(word, start),
            _ => {}
        }
        self.read.code.push_str(word);
        Ok(true)
    }

    fn lookup(&mut self, root: &str, start: usize) -> Result<bool, Box<Diagnostic>> {
        let templates = self.templates;
        let mut value = match root {
            "clusters" => &templates.clusters,
            "site" => &templates.site,
            "data" => &templates.data,
            _ => match self.cluster.and_then(|spec| templates.cluster(spec)) {
                Some(cluster) => cluster,
                None if templates.lacks_a_spec => return Ok(false),
                None => {
                    let message = "this page belongs to no cluster";
                    let help = "set `cluster:` in its front matter, or write `clusters.ID.…`";
                    return Err(self.fault(&UNDEFINED_VALUE, start..self.at, message, help));
                }
            },
        };
        let none = Value::none();
        let mut parent = start..self.at;
        while let Some((key, place, is_optional)) = self.key(value) {
            let path = &self.text[parent.clone()];
            value = match field(value, key) {
                Some(file) if path == "data" && file.is_none() => return Ok(false),
                Some(next) => next,
                None if path == "clusters" && templates.lacks_a_spec => return Ok(false),
                None if value.is_none() || is_optional || self.may_lack(path) => &none,
                None => return Err(self.no_such_key(value, path, key, place)),
            };
            parent = start..self.at;
        }
        // Whatever is worked out from all the clusters would lack one.
        if templates.lacks_a_spec && &self.text[parent.clone()] == "clusters" {
            return Ok(false);
        }
        if value.is_none() && self.read.unknown.is_none() {
            let message = format!("`{}` is not given", &self.text[parent.clone()]);
            let help = "give it a value, or add `| default(value=\"unknown\")`";
            self.read.unknown = Some(*self.fault(&UNDEFINED_VALUE, parent, message, help));
        }
        self.read.code.push_str(&format!("v{}", self.read.values.len()));
        let is_free_form = root == "data" || self.text[start..self.at].contains(".extra");
        let is_as_typed = is_free_form && self.is_printed(start);
        let value = if is_as_typed { with_decimals_as_text(value) } else { value.clone() };
        self.read.values.push(value);
        Ok(true)
    }

    /// Whether what was looked up from `start` to here is printed, and not computed with.
    fn is_printed(&self, start: usize) -> bool {
        let after = self.rest().trim_start();
        let filter = after.strip_prefix('|').map(|rest| leading(rest.trim_start(), is_word));
        start == 0 && (after.is_empty() || matches!(filter, Some("default" | "list" | "join")))
    }

    /// Takes `.key`, `?.key`, `["key"]` or `[0]`, if one comes next.
    fn key(&mut self, parent: &Value) -> Option<(&'a str, Range<usize>, bool)> {
        let is_optional = self.rest().starts_with('?');
        let start = self.at + usize::from(is_optional) + 1;
        let (opening, rest) = (self.text.get(start - 1..start)?, &self.text[start..]);
        let (key, length) = match opening {
            "." => {
                let (plain, dashed) =
                    (leading(rest, is_word), leading(rest, |c| is_word(c) || c == '-'));
                let is_difference = field(parent, dashed).is_none()
                    && field(parent, plain).is_some_and(Value::is_number);
                let key = if is_difference { plain } else { dashed };
                (key, key.len())
            }
            "[" => {
                let inner = quoted(rest).unwrap_or_else(|| leading(rest, |c| c.is_ascii_digit()));
                rest[inner.len()..].strip_prefix(']')?;
                (inner.trim_matches(['"', '\'', '`']), inner.len() + 1)
            }
            _ => return None,
        };
        if key.is_empty() {
            return None;
        }
        self.at = start + length;
        Some((key, start..self.at - usize::from(opening == "["), is_optional))
    }

    /// Whether a key missing from `path` is expected. The site's own data have no schema, so there
    /// a default covers an absent key; in a spec only a test for it does.
    fn may_lack(&self, path: &str) -> bool {
        let has = |wanted: &str| self.text.split(|c| !is_word(c)).any(|word| word == wanted);
        let is_free_form = path.starts_with("data.") || path.starts_with("site.extra");
        has("defined") || has("undefined") || (is_free_form && has("default"))
    }

    fn no_such_key(
        &self,
        parent: &Value,
        path: &str,
        key: &str,
        at: Range<usize>,
    ) -> Box<Diagnostic> {
        let help = match (parent.as_map(), parent.as_array()) {
            (Some(map), _) if map.len() > MAX_KEYS_TO_SUGGEST_FROM => {
                format!("name one of its {} keys", map.len())
            }
            (Some(map), _) => suggest::help(key, map.keys().filter_map(Key::as_str)),
            (_, Some(items)) => format!("it is a list of {}, counted from `[0]`", items.len()),
            _ => format!("it is a single value: write `{path}` alone"),
        };
        self.fault(&UNDEFINED_VALUE, at, format!("`{path}` has no `{key}`"), help)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let taken = leading(self.rest(), belongs);
        self.at += taken.len();
        taken
    }

    fn place(&self, range: Range<usize>) -> Span {
        let start = self.span.range().start;
        self.span.source().span(start + range.start..start + range.end)
    }

    fn fault(
        &self,
        rule: &'static Rule,
        range: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Box<Diagnostic> {
        Box::new(Diagnostic::new(rule, self.place(range), message).help(help))
    }
}

fn with_decimals_as_text(value: &Value) -> Value {
    match value.as_array() {
        Some(items) if items.iter().any(is_whole_decimal) => {
            items.iter().map(with_decimals_as_text).collect::<Vec<_>>().into()
        }
        _ if is_whole_decimal(value) => value.to_string().into(),
        _ => value.clone(),
    }
}

/// Whether this is such as `4.0`, which may be a version, and which a page would print as `4`.
fn is_whole_decimal(value: &Value) -> bool {
    value.is_f64() && value.as_f64().is_some_and(|number| number.fract() == 0.0)
}

/// The string literal that `text` starts with, quotes included.
fn quoted(text: &str) -> Option<&str> {
    if !text.starts_with(['"', '\'', '`']) {
        return None;
    }
    Some(syntax::tokens(text).next()?.as_str()).filter(|token| syntax::string(token).is_some())
}
