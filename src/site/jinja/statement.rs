//! Writes one statement anew, so that it can fail alone. `run.rs` answers the calls in it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use base::text::{is_word, leading};
use minijinja::machinery::ast::{Expr, Macro, Stmt};
use minijinja::machinery::parse;
use minijinja::syntax::SyntaxConfig;
use regex::Regex;

use super::expression::{self, BODY, RUN, Translated, quoted, write};
use super::failure::describe;
use super::methods::CHANGING;

/// The statements that have a body and an end tag. So has a `set` without a value.
const WITH_BODY: [&str; 8] =
    ["if", "for", "with", "macro", "call", "filter", "block", "autoescape"];

/// The code that stands for a statement's tag, and for its end tag.
pub struct Statement {
    pub start: String,
    pub end: String,
}

/// What a stretch of code would do besides printing. If it is passed over for want of Python,
/// nothing that follows may count on these.
#[derive(Default)]
pub struct Effects {
    pub assigned: BTreeSet<String>,
    /// The variables whose lists, dictionaries or namespaces it may change.
    pub changed: BTreeSet<String>,
    /// `break` or `continue`.
    pub jump: Option<&'static str>,
}

impl Effects {
    /// Goes by the text, so that it also serves for code that cannot be parsed.
    pub fn of(code: &str) -> Self {
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"([A-Za-z_]\w*)(\.\w+)?").expect("a valid pattern"));
        static CHANGE: LazyLock<Regex> = LazyLock::new(|| {
            let (path, methods) = (r"(?:\.\w+|\[[^\[\]]*\])*?", CHANGING.join("|"));
            Regex::new(&format!(r"\b([A-Za-z_]\w*){path}\.(?:{methods})\("))
                .expect("a valid pattern")
        });
        let word = leading(code, is_word);
        let rest = &code[word.len()..];
        let targets = match word {
            "set" => rest.split(['=', '|']).next(),
            "macro" => rest.split('(').next(),
            "import" => rest.rsplit(" as ").next(),
            "from" => rest.rsplit(" import ").next(),
            _ => None,
        };
        let mut effects = Self::default();
        for name in NAME.captures_iter(targets.unwrap_or("")) {
            let names =
                if name.get(2).is_some() { &mut effects.changed } else { &mut effects.assigned };
            names.insert(name[1].to_owned());
        }
        effects.changed.extend(CHANGE.captures_iter(code).map(|found| found[1].to_owned()));
        let reserved =
            ["true", "True", "false", "False", "none", "None", "loop", "self", "in", "not"];
        for names in [&mut effects.assigned, &mut effects.changed] {
            names.retain(|name| !reserved.contains(&name.as_str()) && !name.starts_with(RUN));
        }
        effects
    }

    /// The code that makes them unknown if the statement before it has failed.
    pub fn if_given_up(&self) -> String {
        let changed = self.changed.iter().map(|name| format!("{{% do {RUN}.spoil({name}) %}}"));
        let assigned =
            self.assigned.iter().map(|name| format!("{{% set {name} = {RUN}.lost() %}}"));
        let jump = self.jump.map(|word| format!("{{% {word} %}}"));
        let code: String = changed.chain(assigned).chain(jump).collect();
        format!("{{% if {RUN}.gave_up() %}}{code}{{% endif %}}")
    }
}

pub fn has_body(code: &str) -> bool {
    let word = leading(code, is_word);
    let has_value = code.split('|').next().is_some_and(|targets| targets.contains('='));
    WITH_BODY.contains(&word) || (word == "set" && !has_value)
}

/// Translates the statement in the tag that is numbered `id`.
pub fn translate(code: &str, id: usize) -> Result<Statement, String> {
    expression::check_tokens(code)?;
    let word = leading(code, is_word);
    let end = if has_body(code) { format!("{{% end{word} %}}") } else { String::new() };
    let whole = format!("{{% {code} %}}{end}");
    let tree = parse(&whole, "", SyntaxConfig::default()).map_err(|error| describe(&error))?;
    let first = if let Stmt::Template(template) = &tree { template.children.first() } else { None };
    let capture = format!("{{% set {BODY} %}}{{% do {RUN}.open() %}}");
    let captured = format!("{{% endset %}}{{% do {RUN}.close({BODY}) %}}");
    let load = |name, may_lack: bool| {
        Ok::<_, String>(format!("{RUN}.load({id}, {}, {may_lack})", write(name)?))
    };
    let (start, end) = match first.ok_or("this is no statement")? {
        Stmt::ForLoop(it) => {
            let (target, count) = (target(&it.target)?, count(&it.target));
            let mut head =
                format!("for {target} in {RUN}.items({id}, {}, {count})", write(&it.iter)?);
            if let Some(condition) = &it.filter_expr {
                head += &format!(" if {RUN}.passes({id}, {})", write(condition)?);
            }
            (format!("{{% {head} {} %}}", if it.recursive { "recursive" } else { "" }), end)
        }
        Stmt::WithBlock(it) => {
            let one = |(to, value): &(Expr<'_>, Expr<'_>)| {
                Ok(format!("{} = {}", target(to)?, assigned(id, &write(value)?, count(to))))
            };
            let all: Result<Vec<_>, String> = it.assignments.iter().map(one).collect();
            (format!("{{% with {} %}}", all?.join(", ")), end)
        }
        Stmt::Set(it) => (assignment(id, &it.target, &write(&it.expr)?)?, end),
        Stmt::SetBlock(it) => {
            let value = it.filter.as_ref().map_or_else(|| Ok(BODY.to_owned()), write)?;
            (capture, captured + &assignment(id, &it.target, &value)?)
        }
        Stmt::FilterBlock(it) => {
            (capture, format!("{captured}{{{{ {RUN}.print({id}, {}) }}}}", write(&it.filter)?))
        }
        Stmt::Macro(it) => (format!("{{% macro {}({}) %}}", it.name, parameters(id, it)?), end),
        Stmt::CallBlock(it) => {
            let call = expression::callee_and_arguments(&it.call)?;
            let own = parameters(id, &it.macro_decl)?;
            (format!("{{% call({own}) {RUN}.call_block({id}, {call}) %}}"), end)
        }
        // What an included file assigns stays in that file.
        Stmt::Include(it) => {
            let include = format!("{{% include {} %}}", load(&it.name, it.ignore_missing)?);
            (format!("{{% with %}}{include}{{% endwith %}}"), end)
        }
        Stmt::Import(it) => {
            (format!("{{% import {} as {} %}}", load(&it.expr, false)?, target(&it.name)?), end)
        }
        Stmt::FromImport(it) => {
            let one = |(name, alias): &(Expr<'_>, Option<Expr<'_>>)| {
                Ok(format!("{} as {}", target(name)?, target(alias.as_ref().unwrap_or(name))?))
            };
            let names: Result<Vec<_>, String> = it.names.iter().map(one).collect();
            (format!("{{% from {} import {} %}}", load(&it.expr, false)?, names?.join(", ")), end)
        }
        Stmt::Extends(it) => {
            let parent = format!("{{% set {BODY} = {} %}}", load(&it.name, false)?);
            (format!("{parent}{{% if {BODY} %}}{{% extends {BODY} %}}{{% endif %}}"), end)
        }
        Stmt::Block(it) => (format!("{{% block {} %}}", it.name), end),
        Stmt::AutoEscape(it) => {
            let is_on = it.enabled.as_const().is_some_and(|value| value.is_true());
            (format!("{{% autoescape {is_on} %}}"), end)
        }
        _ => return Err(format!("`{word}` cannot stand here")),
    };
    Ok(Statement { start, end })
}

/// The code for an expression that fails for a reason which has been reported.
pub fn failing(reason: &str) -> String {
    format!("{RUN}.fail({})", quoted(reason))
}

fn assigned(id: usize, value: &str, count: usize) -> String {
    format!("{RUN}.assigned({id}, {value}, {count})")
}

fn assignment(id: usize, to: &Expr<'_>, value: &str) -> Translated {
    let value = assigned(id, value, count(to));
    Ok(match to {
        Expr::GetAttr(it) => {
            format!(
                "{{% do {RUN}.store({id}, {}, {}, {value}) %}}",
                target(&it.expr)?,
                quoted(it.name)
            )
        }
        _ => format!("{{% set {} = {value} %}}", target(to)?),
    })
}

fn target(tree: &Expr<'_>) -> Translated {
    match tree {
        Expr::Var(it) => Ok(it.id.to_owned()),
        Expr::List(it) => {
            let each = it.items.iter().map(|item| Ok(target(item)? + ","));
            Ok(format!("({})", each.collect::<Translated>()?))
        }
        _ => Err("only a name can take a value here".to_owned()),
    }
}

/// How many values a target unpacks. It is 0 for a single name.
fn count(target: &Expr<'_>) -> usize {
    if let Expr::List(names) = target { names.items.len() } else { 0 }
}

fn parameters(id: usize, declared: &Macro<'_>) -> Translated {
    let required = declared.args.len().saturating_sub(declared.defaults.len());
    let one = |(index, name): (usize, &Expr<'_>)| match index.checked_sub(required) {
        Some(at) => {
            Ok(format!("{}={}", target(name)?, assigned(id, &write(&declared.defaults[at])?, 0)))
        }
        None => target(name),
    };
    let all: Result<Vec<_>, String> = declared.args.iter().enumerate().map(one).collect();
    Ok(all?.join(", "))
}
