//! Finds the syntax that CommonMark does not have, and hides it from pulldown-cmark.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::source::Span;
use base::text::{ByteSet, leading};
use base::{paths, suggest};
use rustc_hash::FxHashMap;

use super::destination::Destination;
use super::{keys, pairs};
use crate::markdown::escapes::unescape;
use crate::markdown::lines::Run;
use crate::markdown::markup::Use;
use crate::markdown::options::MathsMarks;
use crate::markdown::parser::{PageParser, link_key};
use crate::markdown::raw_html::{TagEnd, tag_name};
use crate::markdown::rules::{MISPLACED_COMPONENT, UNKNOWN_ICON};
use crate::markdown::tree::{Attributes, Inline, InlineKind};
use crate::markdown::values::TemplateCall;
use crate::markdown::{attributes, icons};

/// A piece of syntax that is read as a whole, so that no CommonMark is looked for within it.
pub enum Atom {
    Node(Inline),
    /// An attribute list, which belongs to the node before it.
    Attributes(Attributes),
    Destination(Destination),
}

/// What [`PageParser::scan`] has found in the text of one block.
#[derive(Default)]
pub struct Scanned {
    /// Whether anything but plain text and paired marks was seen.
    pub has_markup: bool,
    /// The text with each destination as `xxx`, and each other atom as the tag `<xxx>`.
    pub masked: Option<String>,
    /// By where they start; destinations, by where their `)` is.
    pub atoms: FxHashMap<usize, Atom>,
}

impl Scanned {
    /// Replaces a range with text of the same length.
    fn mask(&mut self, run: &Run, range: Range<usize>, with: &str) {
        self.masked.get_or_insert_with(|| run.text.clone()).replace_range(range, with);
    }

    fn add(&mut self, run: &Run, range: Range<usize>, atom: Atom) {
        self.has_markup = true;
        self.atoms.insert(range.start, atom);
        self.mask(run, range.clone(), &format!("<{}>", "x".repeat(range.len() - 2)));
    }
}

/// The bytes that may start CommonMark's own markup.
const COMMONMARK_STARTS: &[u8] = b"\\`*_[]<&\n";
/// The other bytes at which [`PageParser::node_at`] looks for syntax.
const EXTENSION_STARTS: &[u8] = b"{:+$@.";
static STARTS: ByteSet = ByteSet::of(COMMONMARK_STARTS).with(EXTENSION_STARTS);

/// A node, and the range of the run that it replaces, which has three bytes or more.
type FoundNode = Option<(Inline, Range<usize>)>;

impl PageParser<'_> {
    pub(super) fn scan(&mut self, run: &Run) -> Scanned {
        let (text, mut scanned) = (run.text.as_str(), Scanned::default());
        // `free` is the end of the last markup. A bare address is found at its `:` or `@`, and may
        // start as far back as that.
        let (mut at, mut free) = (Run::START, Run::START);
        // For each open bracket, how the target after it would be used.
        let mut brackets = Vec::new();
        while let Some(distance) = text.as_bytes().get(at..).and_then(|rest| STARTS.find(rest)) {
            at += distance;
            let (rest, byte) = (&text[at..], text.as_bytes()[at]);
            scanned.has_markup |= COMMONMARK_STARTS.contains(&byte);
            if let Some((node, range)) = self.node_at(run, at, free) {
                (at, free) = (range.end, range.end);
                scanned.add(run, range, Atom::Node(node));
                if !self.budget.elements(1) {
                    break;
                }
                continue;
            }
            let len = match byte {
                b'\\' if rest[1..].starts_with("{{") => 3,
                b'\\' if rest[1..].starts_with(|c: char| c.is_ascii_punctuation()) => 2,
                b'`' => self.code_span_len(rest),
                b'<' => {
                    self.check_opening(run, at);
                    self.tag_len(rest).unwrap_or(1)
                }
                b'{' => self.attributes_at(run, at, &mut scanned).unwrap_or(1),
                b'[' => {
                    let is_image = text[..at].ends_with('!') && !text[..at].ends_with("\\!");
                    brackets.push(if is_image { Use::Image } else { Use::Link });
                    1
                }
                b']' => brackets
                    .pop()
                    .and_then(|used_as| self.link_end(run, at, used_as, &mut scanned))
                    .unwrap_or(1),
                _ => 1,
            };
            at += len;
            free = if len > 1 { at } else { free };
        }
        scanned
    }

    /// Reads the syntax of an extension at `at`. Only the first arm that matches is tried, so one
    /// that shares its first byte with another needs a guard, and must come before it.
    fn node_at(&mut self, run: &Run, at: usize, free: usize) -> FoundNode {
        let (options, rest) = (self.options, &run.text[at..]);
        let (kind, len) = match rest.as_bytes()[0] {
            b'{' => self.call(run, at)?,
            b'<' => self.text_element(run, at)?,
            b'$' | b'\\' if options.maths => self.inline_maths(run, at)?,
            b'[' if options.footnotes => self.footnote_reference(run, at)?,
            b'+' if options.keys && !run.text[..at].ends_with('{') => {
                return keys::keys_at(run, at);
            }
            b':' if !rest.starts_with("://") && options.icons => self.icon(run, at)?,
            b':' | b'@' | b'.' if options.autolinks => return bare_address(run, at, free),
            _ => return None,
        };
        Some((Inline::new(kind, run.span(at..at + len)), at..at + len))
    }

    /// The length of the comment, tag or `<address>` that `text` starts with.
    fn tag_len(&self, text: &str) -> Option<usize> {
        if text.starts_with("<!--") {
            return Some(self.budget.find(text, "-->")? + 3);
        }
        let end = text[1..].find(['<', '>', ' ', '\n']).map(|end| end + 1)?;
        if text[end..].starts_with('>') && text[..end].contains([':', '@']) {
            return Some(end + 1);
        }
        if tag_name(text).is_none() || self.budget.is_spent() {
            return None;
        }
        let len = TagEnd::default().find(text);
        self.budget.scan(len.unwrap_or(text.len()));
        // Without a value, `a <b and c> d` has nothing that needs protecting.
        len.filter(|&len| text[..len].contains('='))
    }

    fn attributes_at(&self, run: &Run, at: usize, scanned: &mut Scanned) -> Option<usize> {
        let follows_element =
            run.text[..at].ends_with(|last| ")]*_`:>+".contains(last) || pairs::is_mark(last));
        if !(self.options.attributes && follows_element && self.budget.elements(4)) {
            return None;
        }
        let list = attributes::list_at(&run.text[at..]).filter(|list| list.is_certain)?;
        scanned.add(run, at..at + list.len, Atom::Attributes(list.attributes));
        Some(list.len)
    }

    /// Masks what follows the `]` of a link, and gives its length from there.
    fn link_end(
        &mut self,
        run: &Run,
        at: usize,
        used_as: Use,
        scanned: &mut Scanned,
    ) -> Option<usize> {
        let rest = &run.text[at..];
        if self.is_mkdocs()
            && let Some(label) = rest.strip_prefix("] [")
        {
            // Python-Markdown allows this space. Within the label, CommonMark does too.
            let label = &label[..label.find(['[', ']'])?];
            let is_text = rest[3 + label.len()..].starts_with("](")
                || rest[3 + label.len()..].starts_with("][");
            if !is_text && self.definitions?.links.contains_key(&link_key(label)) {
                scanned.mask(run, at..at + 3, "][ ");
            }
            return None;
        }
        rest.strip_prefix("](")?;
        let (destination, end) = self.destination(run, at + 2, used_as)?;
        scanned.mask(run, at + 2..end, &"x".repeat(end - at - 2));
        scanned.atoms.insert(end, Atom::Destination(destination));
        Some(end + 1 - at)
    }

    fn call(&mut self, run: &Run, at: usize) -> Option<(InlineKind, usize)> {
        let (call, len) = self.call_at(&run.text[at..])?;
        let span = run.span(at..at + len);
        let typed = || InlineKind::Text(super::one_line(&run.text[at..at + len]));
        if call == TemplateCall::Component {
            let message = "this component is not a paragraph of its own, so it is shown as typed";
            let fault = Diagnostic::new(&MISPLACED_COMPONENT, span, message);
            self.report(fault.help("put a blank line before and after it"));
            return Some((typed(), len));
        }
        Some((self.value(&span).map_or_else(typed, InlineKind::Value), len))
    }

    fn footnote_reference(&mut self, run: &Run, at: usize) -> Option<(InlineKind, usize)> {
        let label = run.text[at..].strip_prefix("[^")?;
        let label =
            &label[..label.find(['[', ']']).filter(|&end| label[end..].starts_with(']'))?];
        let end = at + label.len() + 3;
        let Some(index) = self.definitions?.footnotes.get_index_of(label) else {
            // It may still be the text of a link, or a part of a pattern.
            if !run.text[end..].starts_with(['(', '[', '*', '+', '{']) {
                self.report_undefined_footnote(label, run.span(at..end));
            }
            return None;
        };
        let uses = self.footnote_uses.entry(index).or_default();
        *uses += 1;
        let kind = InlineKind::FootnoteReference {
            label: label.to_owned(),
            number: index + 1,
            repeat: *uses,
        };
        Some((kind, end - at))
    }

    fn icon(&mut self, run: &Run, at: usize) -> Option<(InlineKind, usize)> {
        let rest = &run.text[at + 1..];
        let len =
            rest.bytes().take_while(|b| b.is_ascii_alphanumeric() || b"_+-".contains(b)).count();
        let name = (len > 0 && rest[len..].starts_with(':')).then(|| &rest[..len])?;
        // `gpu:100:2` and `a:b:c` are not pictures.
        let is_within_word = run.text[..at].ends_with(char::is_alphanumeric)
            && rest[len + 1..].starts_with(char::is_alphanumeric);
        let kind = match self.own_icon(name).or_else(|| icons::svg(name)) {
            Some(svg) => self.budget.keep(svg.len()).then_some(InlineKind::Icon(svg))?,
            None if icons::is_in_a_set(name) => {
                self.report_icon(name, run.span(at..at + len + 2));
                return None;
            }
            None if is_within_word => return None,
            None => InlineKind::Emoji(icons::emoji(name)?.to_owned()),
        };
        Some((kind, len + 2))
    }

    /// One of the site's own icons. A dash in its name may stand for a folder.
    fn own_icon(&self, name: &str) -> Option<String> {
        const MAX_FOLDERS: usize = 2;
        let depths = 0..=name.matches('-').count().min(MAX_FOLDERS);
        let mut paths = self.options.icon_paths.iter().flat_map(|base| {
            depths
                .clone()
                .map(move |depth| paths::join(base, &name.replacen('-', "/", depth)) + ".svg")
        });
        let read = |path: String| {
            self.budget.elements(8).then(|| self.input.environment.read(&path).ok())?
        };
        icons::svg_in(&paths.find_map(read)?.text)
    }

    fn report_icon(&mut self, name: &str, span: Span) {
        // Looking for a likely name costs far more than an element does.
        self.budget.elements(64);
        let meant = icons::closest(name).map(|known| format!(":{known}:"));
        let advice = "look its name up in that set; it may have been renamed or dropped";
        let fault = Diagnostic::new(&UNKNOWN_ICON, span, format!("there is no icon `{name}`"));
        self.report(fault.help(suggest::meant_or(meant.as_deref(), advice)));
    }

    /// Reads `\(x\)`, `$$x$$` or `$x$`. In `$HOME/$USER` and `$5 or $6` no dollar closes.
    fn inline_maths(&mut self, run: &Run, at: usize) -> Option<(InlineKind, usize)> {
        let rest = &run.text[at..];
        let all = [
            (MathsMarks::Round, "\\(", "\\)"),
            (MathsMarks::TwoDollars, "$$", "$$"),
            (MathsMarks::Dollar, "$", "$"),
        ];
        let (marks, open, close) = all.into_iter().find(|(_, open, _)| rest.starts_with(open))?;
        self.options.maths_marks.contains(&marks).then_some(())?;
        let mut end = open.len() + self.budget.find(&rest[open.len()..], close)?;
        while close == "$" && rest[..end].ends_with('\\') {
            end += 1 + self.budget.find(&rest[end + 1..], close)?;
        }
        let (tex, len) = (&rest[open.len()..end], end + close.len());
        let names_variable = rest[len..]
            .starts_with(|c: char| c.is_ascii_digit() || "{_(".contains(c))
            || rest[len..].starts_with(char::is_uppercase)
            || (tex.ends_with(['/', ':']) && rest[len..].starts_with(char::is_alphabetic));
        let is_prose = open == "$" && (tex.trim().len() < tex.len() || names_variable);
        if tex.is_empty() || is_prose || tex.contains('`') {
            return None;
        }
        let formula = self.formula(&super::one_line(tex), false, &run.span(at..at + len));
        Some((InlineKind::Maths(formula), len))
    }
}

/// Reads a web or mail address around the `://`, `www.` or `@` at `at`, from no earlier than `free`.
fn bare_address(run: &Run, at: usize, free: usize) -> FoundNode {
    let (before, rest) = (&run.text[free..at], &run.text[at..]);
    let is_host = |c: char| c.is_ascii_alphanumeric() || ".-".contains(c);
    let is_address = |c: char| !c.is_whitespace() && !"<>\"`[]{}|\\".contains(c);
    let (lead, scheme, len) = if let Some(after) = rest.strip_prefix('@') {
        let user = before.trim_end_matches(|c| is_host(c) || "_+".contains(c));
        let user = before[user.len()..].trim_start_matches('_');
        let host = leading(after, is_host);
        let ending = host.trim_end_matches('.').rsplit_once('.')?.1;
        let is_mail = ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_alphabetic());
        // `user@host:path` is for scp.
        let is_copy = after[host.len()..].starts_with(':');
        (is_mail && !is_copy && !user.is_empty()).then_some((user, "mailto:", 1 + host.len()))?
    } else {
        let (leads, scheme): (&[&str], _) = match rest.starts_with("://") {
            true => (&["https", "http", "ftps", "ftp"], ""),
            false => (&["www"], "http://"),
        };
        let lead = leads.iter().copied().find(|lead| before.ends_with(lead))?;
        let is_whole = !before[..before.len() - lead.len()].ends_with(|c| is_host(c) || c == '/');
        let has_host = rest.trim_start_matches([':', '/', '.']).starts_with(char::is_alphanumeric);
        (is_whole && has_host).then(|| (lead, scheme, leading(rest, is_address).len()))?
    };
    let start = at - lead.len();
    let mut address = &run.text[start..at + len];
    let mut unopened = address.matches(')').count().saturating_sub(address.matches('(').count());
    loop {
        address =
            address.trim_end_matches(['.', ',', ':', ';', '!', '?', '*', '_', '~', '\'', '=']);
        match address.strip_suffix(')') {
            Some(shorter) if unopened > 0 => (address, unopened) = (shorter, unopened - 1),
            _ => break,
        }
    }
    let range = start..start + address.len();
    let (text, span) = (unescape(address), run.span(range.clone()));
    let link = Inline::new(InlineKind::Link(format!("{scheme}{text}")), span.clone());
    Some((Inline { children: vec![Inline::text(text, span)], ..link }, range))
}
