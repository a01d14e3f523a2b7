//! Lets a figure such as `2.50` print as it was typed, and still be a number where one is needed.
//!
//! A number in Tera has no spelling, so such a figure is held as text. Before Tera reads an
//! expression, a filter is added to each operand that is computed with, compared or tested.

use base::numeral;
use base::text::spliced;
use tera::{Kwargs, State, Tera, TeraResult, Value};

use super::syntax;

/// Text that is added to code, and the offset at which it goes.
pub type Addition = (usize, &'static str);

/// The name of [`sort`] as a filter.
pub const SORT: &str = "sort_figures";

const KEYWORDS: [&str; 9] = ["for", "if", "elif", "else", "and", "or", "not", "in", "is"];

pub fn register(tera: &mut Tera) {
    tera.register_filter("as_figure", |value: Value, _: Kwargs, _: &State| figure(&value));
    tera.register_filter(SORT, sort);
}

/// The number for which a text stands, or else the value itself.
fn figure(value: &Value) -> Value {
    value.as_str().and_then(numeral::spelt_number).map_or_else(|| value.clone(), Value::from)
}

/// Tera's `sort`, but by their size where the keys are figures.
fn sort(list: &Value, arguments: Kwargs, state: &State) -> TeraResult<Value> {
    let path = arguments.get::<&str>("attribute")?;
    let with_key = |item: &Value| {
        let key = figure(path.map_or(Some(item), |path| item.get_from_path(path))?);
        (key.is_number() || key.is_none()).then(|| (key, item.clone()))
    };
    let keyed = list.as_array().and_then(|items| items.iter().map(with_key).collect());
    let Some(mut keyed): Option<Vec<(Value, Value)>> = keyed else {
        return state.call_filter("sort", list, arguments);
    };
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(keyed.into_iter().map(|(_, item)| item).collect::<Vec<_>>().into())
}

pub fn in_template(template: &str) -> Vec<Addition> {
    let placed = syntax::code(template).flat_map(|code| {
        in_expression(code.as_str()).into_iter().map(move |(at, text)| (code.start() + at, text))
    });
    placed.collect()
}

pub fn in_expression(code: &str) -> Vec<Addition> {
    let found: Vec<_> = syntax::tokens(code).collect();
    let tokens = Tokens(found.iter().map(regex::Match::as_str).collect());
    // Where the operand starts that is being read, and those whose brackets are open around it.
    let (mut start, mut outer, mut additions) = (0, Vec::new(), Vec::new());
    for (index, token) in found.iter().enumerate() {
        match token.as_str() {
            "(" | "[" | "?[" | "{" => outer.push(std::mem::replace(&mut start, index + 1)),
            ")" | "]" | "}" => start = outer.pop().unwrap_or(start),
            "." | "?." | "|" => {}
            "sort" if tokens.before(index, 1) == "|" => additions.push((token.end(), "_figures")),
            _ if !tokens.ends_value(index) => start = index + 1,
            _ => {}
        }
        if tokens.ends_value(index) && tokens.needs_number(start, index) {
            additions.push((token.end(), "|as_figure"));
        }
    }
    additions
}

pub fn with_additions(text: &str, additions: &[Addition]) -> String {
    spliced(text, additions.iter().map(|&(at, added)| (at..at, added)))
}

/// The offset in the text as it was typed, for one in the text with its additions.
pub fn typed_offset(offset: usize, additions: &[Addition]) -> usize {
    additions.iter().fold(offset, |offset, &(at, added)| {
        if offset > at { offset.saturating_sub(added.len()).max(at) } else { offset }
    })
}

struct Tokens<'a>(Vec<&'a str>);

impl Tokens<'_> {
    /// Empty past the end.
    fn at(&self, index: usize) -> &str {
        self.0.get(index).copied().unwrap_or("")
    }

    fn before(&self, index: usize, distance: usize) -> &str {
        index.checked_sub(distance).map_or("", |index| self.at(index))
    }

    fn ends_value(&self, index: usize) -> bool {
        let token = self.at(index);
        let is_keyword = KEYWORDS.contains(&token) && !self.before(index, 1).ends_with('.');
        !is_keyword
            && token.ends_with(|last: char| last.is_alphanumeric() || "_)]\"'`".contains(last))
    }

    /// Whether the operand from the token `first` to the token `last` is used as a number.
    fn needs_number(&self, first: usize, last: usize) -> bool {
        let (lead, next, after_next) =
            (self.before(first, 1), self.at(last + 1), self.at(last + 2));
        if first == last && (is_number(self.at(first)) || syntax::string(self.at(first)).is_some())
        {
            return false;
        }
        // The `<` of a component's call has no value before it.
        let follows_sign =
            first > 1 && self.ends_value(first - 2) && computes(lead, self.before(first, 2));
        let is_name =
            lead == "is" || self.before(first, 2) == "is" || (lead == "<" && !follows_sign);
        let is_condition = matches!(self.at(0), "if" | "elif") || next == "else";
        let is_tested = is_condition && matches!(lead, "if" | "elif" | "and" | "or" | "not");
        match next {
            _ if is_name => false,
            "." | "?." | "(" | "[" | "?[" => false,
            "|" => {
                matches!(after_next.trim_start_matches(syntax::GUARDED), "round" | "abs" | "int")
            }
            "is" => self.0[last..].iter().take(4).any(|test| matches!(*test, "number" | "float")),
            "" | "and" | "or" | "else" => follows_sign || is_tested,
            _ => follows_sign || computes(next, after_next),
        }
    }
}

fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

/// Whether a sign asks for a number on one side, given the token on its other side.
fn computes(sign: &str, other: &str) -> bool {
    match sign {
        "+" | "-" | "*" | "/" | "//" | "%" | "**" => true,
        "<" | "<=" | ">" | ">=" => !other.is_empty() && syntax::string(other).is_none(),
        "==" | "!=" => is_number(other),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_used_as_a_number_is_made_one() {
        for marked in [
            "{{ a.b@ * (c[0]@ + 1)@ }} {{- a | default(value=b)@ / 2 -}}",
            "{% if a@ > b?.c@ and not d@ %}{{ a@ | round }}{{ a if b@ else c }}",
            "{% if a@ == 2.5 or a == b or a < '1.9' or a is not none or a@ is number %}",
            "{{ <c a={b@ * 2} d /> }}{% <box wide> %}{% </box> %}{{ a ~ b or c }}",
            "{{ [a@ * 2 for a in b if a@ > 1] }}",
            "{# {{ a * 2 }} #}{% raw %}{{ a * 2 }}{% endraw %}{{ \"a * 2 }}\" }} a * 2",
        ] {
            let typed = marked.replace('@', "");
            let additions = in_template(&typed);
            let read = with_additions(&typed, &additions);
            assert_eq!(read, marked.replace('@', "|as_figure"));
            assert_eq!(typed_offset(read.len(), &additions), typed.len());
        }
    }
}
