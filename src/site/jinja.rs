//! Takes out of a page what Jinja would not print. It runs no template: values, includes and
//! loops over something stay as they are typed.

mod condition;
mod tags;

use std::ops::Range;

use base::text::is_word;

pub use self::condition::Variables;
pub use self::tags::JinjaSyntax;
use self::tags::{Tag, TagKind};

/// How the values and components start that clusterdoc prints, so that readers would miss them.
const OWN_CALLS: [&str; 5] = ["<", "cluster.", "clusters.", "site.", "data."];

/// What must go from a text.
#[derive(Default)]
pub struct Unprinted {
    /// In order, and apart from each other.
    pub cuts: Vec<Range<usize>>,
    /// Where text was cut that Jinja might have printed.
    pub uncertain: Vec<(Range<usize>, Uncertainty)>,
}

/// Why it is not known whether Jinja would print some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uncertainty {
    Unclosed,
    Condition,
    /// A condition within a loop, which is template code whatever its outcome.
    ConditionInLoop,
}

/// A statement whose end has not come yet.
struct Open {
    is_condition: bool,
    /// Where its present branch starts.
    tag: Range<usize>,
    branch: Branch,
    /// Whether the text around it is printed.
    is_reached: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Printed,
    /// Not printed, though a later one may be.
    Passed,
    /// Neither this nor a later one is printed.
    Over,
    Unknown,
    /// The body of a loop, which stays as it is.
    Loop,
}

pub fn unprinted(text: &str, syntax: &JinjaSyntax, variables: Variables<'_>) -> Unprinted {
    let tags = syntax.tags(text);
    let mut interpreter = Interpreter {
        variables,
        open: Vec::new(),
        loops: 0,
        scopes: 0,
        in_unknown_branch: false,
        undecided: None,
        out: Unprinted::default(),
    };
    let mut done = 0;
    for tag in &tags {
        interpreter.text(text, done..tag.range.start.max(done));
        interpreter.tag(tag);
        done = tag.range.end;
    }
    interpreter.text(text, done..text.len());
    let Interpreter { open, mut out, .. } = interpreter;
    let unclosed = open.iter().find(|open| !open.prints() && open.branch != Branch::Unknown);
    out.uncertain.extend(unclosed.map(|open| (open.tag.clone(), Uncertainty::Unclosed)));
    out
}

/// The targets and the expression of a `set`. `None` if it has a body in place of an expression.
fn assignment(statement: &str) -> Option<(&str, &str)> {
    let (targets, expression) = statement.split_once('=')?;
    (!targets.contains('|')).then_some((targets.trim(), expression))
}

impl Open {
    fn prints(&self) -> bool {
        self.is_reached && matches!(self.branch, Branch::Printed | Branch::Loop)
    }
}

/// Follows the statements of a text, as far as needed to tell which parts are printed.
struct Interpreter<'a> {
    variables: Variables<'a>,
    open: Vec<Open>,
    loops: usize,
    /// How many other statements are open whose assignments end with them.
    scopes: usize,
    in_unknown_branch: bool,
    /// The condition that keeps the present text out for being unknown, until that is reported.
    undecided: Option<Range<usize>>,
    out: Unprinted,
}

impl Interpreter<'_> {
    fn prints(&self) -> bool {
        self.open.last().is_none_or(Open::prints)
    }

    fn text(&mut self, text: &str, range: Range<usize>) {
        if self.prints() {
            return;
        }
        // Leaving out nothing but other template code takes nothing from readers.
        if text[range.clone()].contains(char::is_alphanumeric) {
            self.report_undecided();
        }
        self.cut(range);
    }

    fn report_undecided(&mut self) {
        let why =
            if self.loops > 0 { Uncertainty::ConditionInLoop } else { Uncertainty::Condition };
        self.out.uncertain.extend(self.undecided.take().map(|tag| (tag, why)));
    }

    fn tag(&mut self, tag: &Tag<'_>) {
        let in_condition = self.open.last().is_some_and(|open| open.is_condition);
        let in_loop = self.open.last().is_some_and(|open| open.branch == Branch::Loop);
        let mut stays = false;
        if let TagKind::Statement(word, rest) = tag.kind {
            self.follow_assignments(word, rest);
        }
        match tag.kind {
            TagKind::Comment | TagKind::Statement("raw" | "endraw", _) => {}
            TagKind::UnclosedComment => {
                self.out.uncertain.push((tag.range.clone(), Uncertainty::Unclosed))
            }
            TagKind::Statement("if", condition) => {
                self.enter(tag, true, Branch::Passed);
                self.next_branch(tag, condition);
            }
            TagKind::Statement("elif", condition) if in_condition => {
                self.next_branch(tag, condition)
            }
            TagKind::Statement("else", _) if in_condition => self.next_branch(tag, "true"),
            TagKind::Statement("endif" | "endfor", _) if in_condition => self.leave(),
            TagKind::Statement("macro", _) => self.enter(tag, false, Branch::Over),
            TagKind::Statement("set", rest) if assignment(rest).is_none() => {
                self.enter(tag, false, Branch::Over);
            }
            TagKind::Statement("set", _) => {}
            TagKind::Statement("endmacro" | "endset", _) if !in_condition && !in_loop => {
                self.leave()
            }
            // A loop over nothing is like a condition that does not hold: only its `else` is printed.
            TagKind::Statement("for", rest) if self.is_loop_over_nothing(rest) => {
                self.enter(tag, true, Branch::Passed);
            }
            TagKind::Statement("for", rest) => {
                self.variables.forget(rest.split(" in ").next().unwrap_or(rest));
                self.enter(tag, false, Branch::Loop);
                self.loops += 1;
                stays = true;
            }
            TagKind::Statement("endfor", _) if in_loop => {
                self.leave();
                self.loops -= 1;
                stays = true;
            }
            TagKind::Value(code) if OWN_CALLS.iter().any(|start| code.starts_with(start)) => {
                self.report_undecided();
                stays = true;
            }
            TagKind::Statement("include", _) if self.loops == 0 => {
                self.report_undecided();
                stays = true;
            }
            TagKind::Statement(..) | TagKind::Value(_) => stays = true,
        }
        if !(stays && self.prints()) {
            self.cut(tag.range.clone());
        }
    }

    fn is_loop_over_nothing(&mut self, statement: &str) -> bool {
        // A condition after the items is about each of them.
        let items = statement.split_once(" in ").and_then(|(_, rest)| rest.split(" if ").next());
        let is_plain = |items: &&str| items.trim().chars().all(|c| is_word(c) || c == '.');
        let items = items.filter(|items| is_plain(items) && !statement.contains(" else "));
        items.is_some_and(|items| self.variables.holds(items) == Some(false))
    }

    fn follow_assignments(&mut self, word: &str, rest: &str) {
        if !self.prints() && !self.in_unknown_branch {
            return;
        }
        let is_sure = self.prints() && self.loops + self.scopes == 0;
        match word {
            "set" => match assignment(rest) {
                Some((name, expression)) if is_sure && name.chars().all(is_word) => {
                    self.variables.assign(name, expression);
                }
                other => self.variables.forget(other.map_or(rest, |(targets, _)| targets)),
            },
            "import" | "from" => self.variables.forget(rest),
            "with" | "call" | "filter" | "block" => {
                self.variables.forget(rest);
                self.scopes += 1;
            }
            "endwith" | "endcall" | "endfilter" | "endblock" => {
                self.scopes = self.scopes.saturating_sub(1);
            }
            _ => {}
        }
    }

    fn enter(&mut self, tag: &Tag<'_>, is_condition: bool, branch: Branch) {
        let is_reached = self.prints();
        self.open.push(Open { is_condition, tag: tag.range.clone(), branch, is_reached });
    }

    fn next_branch(&mut self, tag: &Tag<'_>, condition: &str) {
        let Some(open) = self.open.last_mut().filter(|open| open.is_reached) else { return };
        open.tag = tag.range.clone();
        open.branch = match open.branch {
            Branch::Printed => Branch::Over,
            Branch::Passed => match self.variables.holds(condition.trim_end_matches(':')) {
                Some(true) => Branch::Printed,
                Some(false) => Branch::Passed,
                None => {
                    self.undecided = Some(tag.range.clone());
                    self.in_unknown_branch = true;
                    Branch::Unknown
                }
            },
            same => same,
        };
    }

    fn leave(&mut self) {
        if self.open.pop().is_some_and(|open| open.branch == Branch::Unknown) {
            (self.undecided, self.in_unknown_branch) = (None, false);
        }
    }

    fn cut(&mut self, range: Range<usize>) {
        match self.out.cuts.last_mut() {
            Some(last) if last.end >= range.start => last.end = last.end.max(range.end),
            _ => self.out.cuts.push(range),
        }
    }
}

#[cfg(test)]
mod tests {
    use base::source::Source;
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::config::Jinja;

    fn printed(text: &str) -> (String, Vec<Uncertainty>) {
        let syntax = JinjaSyntax::new(&Jinja::default()).unwrap();
        let (page, extra) = (
            json!({"gpu": true, "old": "no", "cuda": "12.10"}),
            json!({"staff": false, "site": {"kind": "open"}}),
        );
        let variables =
            Variables::new(page.as_object().unwrap(), extra.as_object().unwrap(), false);
        let found = unprinted(text, &syntax, variables);
        let shown = Source::new("a.md", text).without(&found.cuts).text.clone();
        (shown, found.uncertain.into_iter().map(|(_, why)| why).collect())
    }

    #[test]
    fn what_jinja_would_not_print_is_cut() {
        for (text, expected) in [
            ("a {# x\ny #} b", "a  b"),
            ("a \n{#- x -#}\n b", "ab"),
            ("a{#x#}b{#x y#}c{#x} y #}d", "abcd"),
            ("{% raw %}{# a #}{% endraw %}{# x #}", "{# a #}"),
            (
                "${#a[@]} {#id} {#id .c k=\"v\"} {#} ${#} {# x #}",
                "${#a[@]} {#id} {#id .c k=\"v\"} {#} ${#} ",
            ),
            ("{{ '{#' }} a {{ '#}' }}", "{{ '{#' }} a {{ '#}' }}"),
            ("{{ a {# x #} }}", "{{ a  }}"),
            ("{% if false %}x{% if true %}x{% endif %}x{% else %}a{% endif %}", "a"),
            ("{% if staff %}x{% elif gpu and site.kind == 'open' %}a{% else %}x{% endif %}", "a"),
            ("{% if not config.extra.gone %}a{% endif %}{% if staff and q %}x{% endif %}", "a"),
            ("{% macro m() %}x{% endmacro %}{% set t %}x{% endset %}{% set n = 1 %}", ""),
            ("{% if site.kind in ['open', 'x'] and (staff or gpu) %}a{% endif %}", "a"),
            ("{% if site.gone is defined %}x{% elif site | length > 0 %}a{% endif %}", "a"),
            ("{% for a in site.gone if a.b %}x{% else %}a{% endfor %}b", "ab"),
            ("{% set t | indent(width=2) %}x{% endset %}", ""),
            ("{% if cuda == '12.10' %}a{% endif %}", "a"),
            ("{% set staff = not staff %}{% if staff %}a{% endif %}", "a"),
            (
                "{% if gpu %}{% set n = 2 %}{% else %}{% set n = 0 %}{% endif %}{% if n > 1 %}a{% endif %}",
                "a",
            ),
            (
                "{% for a in b %}c{% else %}d{% endfor %}",
                "{% for a in b %}c{% else %}d{% endfor %}",
            ),
            ("{% if q %}{{ q }}, {% endif %}", ""),
        ] {
            assert_eq!(printed(text), (expected.to_owned(), Vec::new()), "{text}");
        }
    }

    #[test]
    fn what_jinja_might_not_print_is_cut_and_reported() {
        for (text, expected, why) in [
            ("a{% if q %}x{% else %}y{% endif %}b", "ab", Uncertainty::Condition),
            ("{% set gpu = f() %}{% if gpu %}x{% endif %}", "", Uncertainty::Condition),
            (
                "{% if q %}{% set gpu = 0 %}{% endif %}{% if gpu %}x{% endif %}",
                "",
                Uncertainty::Condition,
            ),
            ("{% if q is defined %}x{% endif %}", "", Uncertainty::Condition),
            ("{% if not q | default(0) %}x{% endif %}", "", Uncertainty::Condition),
            ("{% if not config.site_name %}x{% endif %}", "", Uncertainty::Condition),
            ("{% if page.meta.old %}x{% endif %}", "", Uncertainty::Condition),
            ("{% if cuda > 12.5 %}x{% endif %}", "", Uncertainty::Condition),
            ("{% if 2 in [1] * 99999999999 %}x{% endif %}", "", Uncertainty::Condition),
            (
                "{% for a in b %}{% if a %}x{% endif %}{% endfor %}",
                "{% for a in b %}{% endfor %}",
                Uncertainty::ConditionInLoop,
            ),
            ("{% if q %}{{ <partitions /> }}{% endif %}", "", Uncertainty::Condition),
            ("a {# x", "a ", Uncertainty::Unclosed),
            ("a{% if false %}x", "a", Uncertainty::Unclosed),
        ] {
            assert_eq!(printed(text), (expected.to_owned(), vec![why]), "{text}");
        }
    }

    proptest! {
        #![proptest_config(base::seeded::config())]

        #[test]
        fn cutting_only_ever_shortens(text in r#"(\{#|#\}|\{%|%\}|\{\{|\}\}|-|if |else|endif|raw|endraw|for|endfor|set|["'\\ü $]){0,30}"#) {
            prop_assert!(printed(&text).0.len() <= text.len());
        }
    }
}
