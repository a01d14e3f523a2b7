//! Turns a page or an included file into a template that the engine can always run to its end.
//!
//! Each stretch of text and each tag gets a number. The template holds only calls with those
//! numbers, which is how the output and the findings keep their places.

use std::ops::Range;
use std::sync::Arc;

use base::source::{Source, Span};
use base::text::{is_word, leading};

use super::expression::{self, RUN, quoted};
use super::report::{Flaw, Place, Places};
use super::statement::{self, Effects, Statement};
use super::tags::{self, PartKind, Syntax};

/// How the values start that clusterdoc itself prints, after Jinja.
const OWN_VALUES: [&str; 4] = ["cluster", "clusters", "site", "data"];
/// Statements within statements. To the engine, each `elif` is one more.
const MAX_NESTING: usize = 256;

/// A statement whose end has not come yet.
#[derive(Default)]
struct Open<'a> {
    word: &'a str,
    /// Its first tag, and each `elif`.
    tags: Vec<usize>,
    /// Where its code starts.
    start: usize,
    has_else: bool,
    end: String,
    effects: Effects,
    has_words: bool,
    /// The first tag in its present branch that could not be read, and where its code starts.
    unread: Option<(usize, usize)>,
}

struct Translator<'a> {
    source: &'a Arc<Source>,
    syntax: &'a Syntax,
    places: &'a mut Places,
    code: String,
    /// The text as a whole, and then the open statements.
    open: Vec<Open<'a>>,
    flaws: Vec<(usize, Flaw)>,
}

/// The template for the first `length` bytes of a text, and the flaws of its tags by their numbers.
pub fn translate(
    source: &Arc<Source>,
    length: usize,
    syntax: &Syntax,
    places: &mut Places,
) -> (String, Vec<(usize, Flaw)>) {
    let text = &source.text[..length];
    let Some(parts) = syntax.parts(text) else {
        return (String::new(), vec![(places.add(source.span(0..0)), Flaw::Limit)]);
    };
    let (code_ranges, open) = (tags::code_ranges(text), vec![Open::default()]);
    let mut it =
        Translator { source, syntax, places, code: String::new(), open, flaws: Vec::new() };
    for part in parts {
        let id = it.add_place(part.range, &code_ranges);
        if it.open.iter().map(|open| open.tags.len()).sum::<usize>() > MAX_NESTING {
            return (String::new(), vec![(id, Flaw::Limit)]);
        }
        match part.kind {
            PartKind::Text | PartKind::Silent => it.text(id),
            PartKind::Value(code) => it.value(id, code),
            PartKind::Statement(code) => it.statement(id, code.trim_end_matches(':').trim_end()),
            PartKind::UnclosedValue => it.unreadable(id, "it is not closed".to_owned()),
            PartKind::UnclosedStatement => it.unknown_statement(id, "it is not closed".to_owned()),
            PartKind::UnclosedComment => it.flaws.push((id, Flaw::UnclosedComment)),
        }
    }
    while let [_, .., last] = &it.open[..] {
        it.flaws.push((last.tags[0], Flaw::Unclosed(last.word.to_owned())));
        it.close();
    }
    (it.code, it.flaws)
}

impl<'a> Translator<'a> {
    fn add_place(&mut self, range: Range<usize>, code_ranges: &[Range<usize>]) -> usize {
        let next = code_ranges.partition_point(|code| code.end <= range.start);
        let in_code = code_ranges.get(next).is_some_and(|code| code.start <= range.start);
        let id = self.places.add(self.source.span(range));
        self.place(id).in_code = in_code;
        self.place(id).is_repeatable = self.open.iter().any(|it| !matches!(it.word, "" | "if"));
        id
    }

    fn place(&mut self, id: usize) -> &mut Place {
        &mut self.places.0[id]
    }

    fn span(&self, id: usize) -> &Span {
        &self.places.0[id].span
    }

    fn innermost(&mut self) -> &mut Open<'a> {
        self.open.last_mut().expect("the text as a whole stays open")
    }

    fn text(&mut self, id: usize) {
        let has_words = self.span(id).text().contains(char::is_alphanumeric);
        self.innermost().has_words |= has_words;
        self.code += &format!("{{{{ {RUN}.text({id}) }}}}");
    }

    fn value(&mut self, id: usize, code: &str) {
        let name = leading(code, is_word);
        let (tag, rest) = (self.span(id).text(), &code[name.len()..]);
        let is_own = OWN_VALUES.contains(&name)
            && rest.starts_with(['.', '[', '?'])
            && tag.strip_prefix("{{").is_some_and(|inside| inside.trim_start().starts_with(name));
        let reads_key = (rest.strip_prefix('.'))
            .is_some_and(|key| !key.trim_start_matches(is_word).starts_with('('));
        let printed = match expression::translate(code) {
            Ok(value) => format!("{{{{ {RUN}.print({id}, {value}) }}}}"),
            Err(_) if is_own => return self.text(id),
            Err(reason) => return self.unreadable(id, reason),
        };
        self.place(id).is_name = name == code;
        if is_own {
            let label = quoted(name);
            self.code += &format!("{{% if {RUN}.is_ours({label}, {name}, {reads_key}) %}}");
            self.text(id);
            self.code += &format!("{{% else %}}{printed}{{% endif %}}");
        } else {
            self.code += &printed;
        }
        // A value has no targets, whichever word it starts with.
        self.innermost().effects.changed.extend(Effects::of(&format!(" {code}")).changed);
    }

    /// In code, such a tag is far more likely an example than a mistake.
    fn unreadable(&mut self, id: usize, reason: String) {
        let tag = self.span(id).text();
        let inside = &tag[tag.ceil_char_boundary(1)..];
        let is_shown = !self.syntax.has_tags(inside) && self.place(id).in_code;
        self.flaws.push((id, Flaw::Unreadable { reason, is_shown }));
        if is_shown {
            self.text(id);
        }
    }

    fn unknown_statement(&mut self, id: usize, reason: String) {
        let at = self.code.len();
        self.innermost().unread.get_or_insert((id, at));
        self.unreadable(id, reason);
    }

    fn statement(&mut self, id: usize, code: &'a str) {
        let word = leading(code, is_word);
        let rest = code[word.len()..].trim_start();
        let (open, has_else) = (self.innermost().word, self.innermost().has_else);
        let Effects { assigned, changed, .. } = Effects::of(code);
        self.innermost().effects.assigned.extend(assigned);
        self.innermost().effects.changed.extend(changed);
        match word {
            "if" => {
                let start = format!("{{% if {RUN}.holds({id}, {}) %}}", self.expression(id, rest));
                self.enter(id, word, Statement { start, end: "{% endif %}".to_owned() });
            }
            "elif" if open == "if" && !has_else => {
                let condition = self.expression(id, rest);
                self.code += &format!("{{% elif {RUN}.holds({id}, {condition}) %}}");
                self.innermost().tags.push(id);
                self.innermost().unread = None;
            }
            "else" if matches!(open, "if" | "for") && !has_else => {
                // `{% else if … %}` is a common slip, and its branch must not be shown.
                let is_plain = rest.is_empty();
                if !is_plain {
                    let reason = "nothing may follow `else`".to_owned();
                    self.flaws.push((id, Flaw::Unreadable { reason, is_shown: false }));
                }
                self.code += &format!("{{% else %}}{{% if {is_plain} and {RUN}.is_decided() %}}");
                self.innermost().end.insert_str(0, "{% endif %}");
                self.innermost().has_else = true;
                self.innermost().unread = None;
            }
            "break" | "continue" if self.is_in_loop() => {
                self.innermost().effects.jump =
                    Some(if word == "break" { "break" } else { "continue" });
                self.code += &format!("{{% {word} %}}");
            }
            "do" => {
                let value = self.expression(id, rest);
                self.code += &format!("{{% do {RUN}.assigned({id}, {value}, 0) %}}");
            }
            "raw" => self.flaws.push((id, Flaw::Unclosed(word.to_owned()))),
            _ if !open.is_empty() && word.strip_prefix("end") == Some(open) => self.close(),
            _ if word.starts_with("end") => self.stray_end(id, word),
            "else" | "elif" => {
                let at = self.code.len();
                self.innermost().unread.get_or_insert((id, at));
                self.unreadable(id, format!("`{word}` has no `if` before it"));
            }
            _ => self.other_statement(id, word, code),
        }
    }

    fn other_statement(&mut self, id: usize, word: &'a str, code: &str) {
        let (translated, effects) = (statement::translate(code, id), Effects::of(code));
        let is_loading = matches!(word, "include" | "import" | "from" | "extends");
        self.innermost().has_words |= word == "include";
        match translated {
            Ok(statement) if statement::has_body(code) => self.enter(id, word, statement),
            Ok(statement) if is_loading => self.code += &(statement.start + &effects.if_given_up()),
            Ok(statement) => self.code += &statement.start,
            Err(reason) => {
                let failing = statement::failing(&reason);
                self.code += &format!("{{% do {failing} %}}{}", effects.if_given_up());
                if !statement::has_body(code) {
                    return self.unknown_statement(id, reason);
                }
                self.flaws.push((id, Flaw::Unreadable { reason, is_shown: false }));
                // Its body is left out, like that of a loop over something unknown.
                let start = format!("{{% for {RUN}_item in {RUN}.items({id}, {failing}, 0) %}}");
                self.enter(id, word, Statement { start, end: "{% endfor %}".to_owned() });
                self.innermost().end += &Effects::default().if_given_up();
            }
        }
    }

    fn expression(&mut self, id: usize, code: &str) -> String {
        expression::translate(code).unwrap_or_else(|reason| {
            let failing = statement::failing(&reason);
            self.flaws.push((id, Flaw::Unreadable { reason, is_shown: false }));
            failing
        })
    }

    fn is_in_loop(&self) -> bool {
        let around = self.open.iter().rev().find(|open| open.word != "if");
        around.is_some_and(|open| open.word == "for" && !open.has_else)
    }

    fn enter(&mut self, id: usize, word: &'a str, Statement { start, end }: Statement) {
        self.open.push(Open {
            word,
            tags: vec![id],
            start: self.code.len(),
            end,
            ..Open::default()
        });
        self.code += &start;
    }

    fn close(&mut self) {
        let Some(Open { word, tags, start, end, mut effects, has_words, unread, .. }) =
            self.open.pop()
        else {
            return;
        };
        self.code += &end;
        if word != "if" {
            // Only a condition has no scope of its own.
            (effects.assigned, effects.jump) = Default::default();
        }
        if matches!(word, "if" | "for") {
            self.code += &effects.if_given_up();
        }
        for id in tags {
            self.place(id).has_words = has_words || effects.jump.is_some();
        }
        let outer = self.innermost();
        // The end tag may have been meant for the one that could not be read.
        outer.unread = outer.unread.or(unread.map(|(id, _)| (id, start)));
        outer.has_words |= has_words && word != "macro";
        outer.effects.assigned.extend(effects.assigned);
        outer.effects.changed.extend(effects.changed);
        outer.effects.jump = outer.effects.jump.or(effects.jump);
    }

    /// An end tag that ends nothing may belong to a misspelt condition, whose text must stay out.
    fn stray_end(&mut self, id: usize, word: &str) {
        match self.innermost().unread.take() {
            Some((start, at)) => {
                self.code.truncate(at);
                self.flaws.retain(|(flawed, _)| *flawed != start);
                self.flaws.push((start, Flaw::UnreadableBlock(word.to_owned())));
            }
            None => self.unreadable(id, format!("`{word}` ends no statement")),
        }
    }
}
