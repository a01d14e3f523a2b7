//! HTML with values in it, each written as the place where it stands requires.
//!
//! A value is first held back, and a short stand-in keeps its place. So the tokenizer sees only
//! the author's markup, and no value has a say in where it stands.

use std::borrow::Cow;

use base::diagnostic::Diagnostic;
use base::escape;
use base::source::Span;

use super::address::{self, Use, runs_as_script};
use super::script::{ScriptContext, stays_in_style};
use super::tokens::{Attribute, HtmlToken, HtmlTokens, StartTag};
use super::unclosed::{Unclosed, close};
use crate::markdown::rules::UNSAFE_VALUE;

/// These enclose the number of a stand-in. Escaped text never holds them.
const START: char = '\u{1}';
const END: char = '\u{2}';

/// Takes the place of a value that is left out.
pub const REFUSED: &str = "refused-value";

/// Comes first in the stand-in of a value that starts with a letter, and so may name a tag.
const LETTER: &str = "x";

/// HTML that is put together from markup and values, and then written by [`Draft::finish`].
#[derive(Default)]
pub struct Draft {
    /// The markup, with a stand-in for each value.
    outline: String,
    values: Vec<HeldValue>,
}

struct HeldValue {
    text: String,
    stand_in_len: usize,
    /// Whether it is trusted to name the host that a script is loaded from.
    may_choose_script: bool,
    /// Whether it is HTML that needs no second look.
    is_settled: bool,
    /// Whether it stands in a `<script>` or `<style>`, where entities mean nothing.
    is_in_code: bool,
    /// How it is written, or why it is not.
    written: Result<String, String>,
}

/// A value that was left out.
pub struct Refusal {
    /// Which of the values, counted from 0.
    pub index: usize,
    /// The markup right before it.
    pub lead: String,
    pub value: String,
    pub reason: String,
}

impl Refusal {
    /// The refusal of a whole address.
    pub fn of_address(address: &str) -> Self {
        let reason = "is an address that a browser would run as a script".to_owned();
        Self { index: 0, lead: String::new(), value: address.to_owned(), reason }
    }

    pub fn diagnostic(&self, at: Span) -> Diagnostic {
        let shown = &self.value[..self.value.floor_char_boundary(60)];
        let more = if shown.len() < self.value.len() { "…" } else { "" };
        let message = format!("`{shown}{more}` {}, and is left out", self.reason);
        Diagnostic::new(&UNSAFE_VALUE, at, message)
            .help("correct the value, or print it as text or in an ordinary attribute")
    }
}

impl Draft {
    pub fn push_markup(&mut self, html: &str) {
        self.outline.extend(html.split([START, END]));
    }

    /// Adds HTML that has been checked where it was made.
    pub fn push_settled(&mut self, html: &str) {
        self.push_value(String::new(), 0, false);
        if let Some(held) = self.values.last_mut() {
            (held.is_settled, held.written) = (true, Ok(html.to_owned()));
        }
    }

    /// Adds a value as a template printed it.
    pub fn push_escaped(&mut self, html: &str) {
        self.push_value(escape::reversed(html), 0, true);
    }

    /// Adds a value. Its stand-in takes at least `width` bytes, so that the places of faults can be
    /// those of the text as it was typed.
    pub fn push_value(&mut self, text: String, width: usize, may_choose_script: bool) {
        let lead = if text.starts_with(|c: char| c.is_ascii_alphabetic()) { LETTER } else { "" };
        let digits = width.saturating_sub(lead.len() + 2).min(4096);
        let stand_in = format!("{lead}{START}{:0digits$}{END}", self.values.len());
        self.outline.push_str(&stand_in);
        let written = Err("stands within a tag, outside the value of an attribute".to_owned());
        self.values.push(HeldValue {
            text,
            stand_in_len: stand_in.len(),
            may_choose_script,
            is_settled: false,
            is_in_code: false,
            written,
        });
    }

    /// Ends what the markup leaves open, as [`close`] does. Gives each fault with its first line.
    pub fn close(&mut self, is_whole: bool) -> Vec<(Unclosed, String)> {
        let (closed, found) = close(&self.outline, is_whole);
        let line = |fault: Unclosed| {
            let text = self.outline[fault.range.start..].chars().take(200);
            (fault, text.take_while(|&c| c != '\n' && c != START).collect())
        };
        let found = found.into_iter().map(line).collect();
        if let Cow::Owned(closed) = closed {
            self.outline = closed;
        }
        found
    }

    /// The HTML, and the values that it lacks.
    pub fn finish(mut self) -> (String, Vec<Refusal>) {
        let outline = std::mem::take(&mut self.outline);
        if self.values.is_empty() {
            return (outline, Vec::new());
        }
        for (token, range) in HtmlTokens::new(&outline) {
            let text = &outline[range];
            match token {
                HtmlToken::Start(tag) => {
                    tag.attributes.iter().for_each(|it| self.attribute(&tag, it))
                }
                HtmlToken::End(_) => {}
                HtmlToken::Content(name) if name == "script" || name == "style" => {
                    self.code(&name, text)
                }
                HtmlToken::Comment => self.write(text, |value, _| Ok(in_comment(&value.text))),
                _ => self.write(text, |value, _| Ok(escape::html(&value.text))),
            }
        }
        let (mut html, mut refusals) = (String::with_capacity(outline.len()), Vec::new());
        let (parts, last) = self.parts(&outline);
        for (before, index) in parts {
            html.push_str(before);
            let held = &self.values[index];
            match &held.written {
                Ok(written) if held.is_in_code || held.is_settled => html.push_str(written),
                Ok(written) => push_apart(&mut html, written),
                Err(reason) => {
                    let lead =
                        &before[before.ceil_char_boundary(before.len().saturating_sub(16))..];
                    let (value, reason) = (held.text.clone(), reason.clone());
                    refusals.push(Refusal { index, lead: lead.to_owned(), value, reason });
                    // Unless its place is taken, what follows it would be read in another way.
                    let is_quoted = html.ends_with("=\"") || html.ends_with("='");
                    html.push_str(if is_quoted { "" } else { REFUSED });
                }
            }
        }
        (html + last, refusals)
    }

    /// Each value in a part of the outline with the markup before it, and the markup after the last.
    fn parts<'t>(&self, mut text: &'t str) -> (Vec<(&'t str, usize)>, &'t str) {
        let mut parts = Vec::new();
        while let Some((before, rest)) = text.split_once(START)
            && let Some((number, after)) = rest.split_once(END)
            && let Ok(index) = number.parse::<usize>()
            && let Some(value) = self.values.get(index)
            && let Some(before) =
                text.get(..(before.len() + number.len() + 2).saturating_sub(value.stand_in_len))
        {
            parts.push((before, index));
            text = after;
        }
        (parts, text)
    }

    /// Decides how each value in `text` is written, given the markup since the one before it.
    fn write(
        &mut self,
        text: &str,
        mut how: impl FnMut(&HeldValue, &str) -> Result<String, String>,
    ) {
        for (before, index) in self.parts(text).0 {
            let written = how(&self.values[index], before);
            if !self.values[index].is_settled {
                self.values[index].written = written;
            }
        }
    }

    fn attribute(&mut self, tag: &StartTag, attribute: &Attribute) {
        let (name, text) = (attribute.name.as_str(), attribute.value.as_str());
        let (parts, last) = self.parts(text);
        let Some(&(lead, _)) = parts.first() else { return };
        let typed = parts.iter().flat_map(|&(before, index)| [before, &self.values[index].text]);
        let whole: String = typed.chain([last]).collect();
        let quote: fn(&str) -> String = if attribute.is_quoted { escape::html } else { unquoted };
        if name == "srcdoc" || name.contains(START) || tag.name.contains(START) {
            self.write(text, |_, _| Err("would be read as HTML here".to_owned()));
        } else if address::is_in(tag, name, &whole) {
            let reason = format!("makes this `{name}` an address that a browser would run");
            self.write(text, |_, _| Err(reason.clone()));
        } else if whole.is_empty() && !attribute.is_quoted {
            // Without quotes, the next attribute would become the value of this one.
            let mut quotes = Some("\"\"".to_owned());
            self.write(text, |_, _| Ok(quotes.take().unwrap_or_default()));
        } else if name.starts_with("on") {
            self.script(text, quote);
        } else if name == "style" {
            self.style(text, quote);
        } else {
            let loads_scripts =
                address::use_of(tag, name).is_some() && matches!(&*tag.name, "script" | "base");
            let is_open = loads_scripts && !has_own_host(lead, &whole);
            self.write(text, |value, _| match is_open && !value.may_choose_script {
                true => Err("would choose the host of a script".to_owned()),
                false => Ok(quote(&value.text)),
            });
        }
    }

    fn code(&mut self, element: &str, text: &str) {
        for (_, index) in self.parts(text).0 {
            self.values[index].is_in_code = true;
        }
        match element {
            "script" => self.script(text, str::to_owned),
            _ => self.style(text, str::to_owned),
        }
    }

    fn script(&mut self, text: &str, quote: fn(&str) -> String) {
        let mut script = ScriptContext::default();
        self.write(text, |value, before| {
            script.read(before);
            // The script may well go to an address that it is given.
            let is_address = !value.text.contains(": ") && runs_as_script(&value.text, Use::Image);
            match script.literal(&value.text) {
                Some(literal) if !is_address => Ok(quote(&literal)),
                _ => Err("would be run as a script here".to_owned()),
            }
        });
    }

    fn style(&mut self, text: &str, quote: fn(&str) -> String) {
        self.write(text, |value, before| match stays_in_style(&value.text, before) {
            true => Ok(quote(&value.text)),
            false => Err("would be read as CSS here".to_owned()),
        });
    }
}

/// Whether an address is within the site, or its `lead`, which the author typed, holds its host.
fn has_own_host(lead: &str, address: &str) -> bool {
    let address: String = address.chars().filter(|&c| c > ' ').collect();
    !base::url::is_external(&address.replace('\\', "/"))
        || lead.split_once("//").is_some_and(|(_, host)| host.contains('/'))
}

fn unquoted(text: &str) -> String {
    let is_special = |c: char| c.is_ascii_whitespace() || "=`".contains(c);
    let written = |c: char| if is_special(c) { entity(c) } else { c.to_string() };
    escape::html(text).chars().map(written).collect()
}

fn in_comment(text: &str) -> String {
    let text = escape::html(text);
    let may_end_it = text.starts_with('-') || text.ends_with(['-', '!']);
    if may_end_it { text.replace('-', &entity('-')).replace('!', &entity('!')) } else { text }
}

fn entity(sign: char) -> String {
    format!("&#{};", u32::from(sign))
}

/// Adds a value so that it does not complete an entity or a tag that `html` ends in.
fn push_apart(html: &mut String, value: &str) {
    if value.is_empty() && html.ends_with('<') {
        html.replace_range(html.len() - 1.., "&lt;");
    }
    let name = html.bytes().rev().take(32).take_while(|&b| b.is_ascii_alphanumeric() || b == b'#');
    let start = &html[..html.len() - name.count()];
    let may_complete = |first: &char| {
        let is_in_name = first.is_ascii_alphanumeric();
        (start.ends_with('&') && (*first == '#' || *first == ';'))
            || (start.ends_with('&') && start.len() < html.len() && is_in_name)
            || (html.ends_with('<') && "/!?".contains(*first))
            || (start.ends_with("</") && is_in_name)
    };
    match value.chars().next().filter(may_complete) {
        Some(first) => html.extend([&entity(first), &value[1..]]),
        None => html.push_str(value),
    }
}
