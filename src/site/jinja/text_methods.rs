//! The methods of Python's strings that minijinja's `pycompat` lacks, or does not bound.

use std::sync::LazyLock;

use minijinja::formatting::{self, FormatStyle::StrFormat};
use minijinja::value::{Kwargs, Tuple, from_args};
use minijinja::{Error, ErrorKind, State, Value};
use regex::Regex;

use super::failure::{Outcome, mistake};
use super::{figures, values};

/// `None` if the method is left to `pycompat`.
pub fn call(state: &mut State, text: &str, name: &str, args: &[Value]) -> Outcome<Option<Value>> {
    values::pay(state, text.len())?;
    let first = args.first().and_then(Value::as_str);
    Ok(Some(match (name, first) {
        ("format", _) => format(state, text, args)?.into(),
        ("join", _) if args.len() == 1 => {
            state.apply_filter("join", &[args[0].clone(), text.into()])?
        }
        ("removeprefix", Some(start)) => text.strip_prefix(start).unwrap_or(text).into(),
        ("removesuffix", Some(end)) => text.strip_suffix(end).unwrap_or(text).into(),
        ("partition", Some(mark)) => {
            let parts = text.split_once(mark).map_or([text, "", ""], |(a, b)| [a, mark, b]);
            Tuple::from(parts.map(Value::from)).into()
        }
        ("rpartition", Some(mark)) => {
            let parts = text.rsplit_once(mark).map_or(["", "", text], |(a, b)| [a, mark, b]);
            Tuple::from(parts.map(Value::from)).into()
        }
        ("split" | "rsplit", _) => {
            let parts = split(text, name == "rsplit", args)?;
            values::pay(state, 64 * parts.len())?;
            parts.into_iter().collect()
        }
        ("index", Some(part)) => {
            let at =
                text.find(part).ok_or_else(|| mistake(format!("`{part}` is not in the text")))?;
            text[..at].chars().count().into()
        }
        ("casefold", _) => text.to_lowercase().into(),
        ("title", _) => title(text).into(),
        ("ljust" | "rjust" | "center" | "zfill", _) => {
            let (width, fill): (usize, Option<char>) = from_args(args)?;
            values::pay(state, width.saturating_mul(4))?;
            padded(text, name, width, fill.unwrap_or(' ')).into()
        }
        _ => return Ok(None),
    }))
}

/// `split` and `rsplit`, with their arguments by position or by name.
fn split<'a>(text: &'a str, from_end: bool, args: &[Value]) -> Outcome<Vec<&'a str>> {
    let (mark, most, named): (Option<&str>, Option<i64>, Kwargs) = from_args(args)?;
    let (mark, most) = (mark.or(named.get("sep")?), most.or(named.get("maxsplit")?));
    named.assert_all_used()?;
    if mark == Some("") {
        return Err(mistake("the separator is empty"));
    }
    let most = most.and_then(|most| usize::try_from(most).ok()).unwrap_or(usize::MAX);
    let (mut parts, mut rest) = (Vec::new(), text);
    loop {
        if mark.is_none() {
            rest = if from_end { rest.trim_end() } else { rest.trim_start() };
        }
        let cut = match (mark, from_end) {
            _ if parts.len() >= most => None,
            (Some(mark), false) => rest.split_once(mark),
            (None, false) => rest.split_once(char::is_whitespace),
            (Some(mark), true) => rest.rsplit_once(mark),
            (None, true) => rest.rsplit_once(char::is_whitespace),
        };
        let Some((before, after)) = cut else { break };
        parts.push(if from_end { after } else { before });
        rest = if from_end { before } else { after };
    }
    parts.extend((mark.is_some() || !rest.is_empty()).then_some(rest));
    if from_end {
        parts.reverse();
    }
    Ok(parts)
}

/// minijinja steps through the key of `{0[key]}` and `%(key)s` byte by byte, and panics within a letter.
pub fn require_ascii_keys(format: &str) -> Result<(), Error> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:\{[^}]*\[[^\]]*|%\([^)]*)[^\x00-\x7f]").expect("a valid pattern")
    });
    if KEY.is_match(format) {
        Err(Error::new(ErrorKind::InvalidOperation, "a key in a format can hold only ASCII"))
    } else {
        Ok(())
    }
}

/// Goes field by field, to pay for each in advance and to add the percentages that the engine lacks.
fn format(state: &State, format: &str, args: &[Value]) -> Outcome<String> {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{\{|\}\}|\{([^{}:!]*)(!s)?(?::([^{}]*))?\}").expect("a valid pattern")
    });
    let weight = values::weigh(state, args)?;
    let filled = |field: String, args: &[Value]| {
        require_ascii_keys(&field)?;
        formatting::format(StrFormat, &field, args)
    };
    let (mut text, mut done, mut unnamed) = (String::new(), 0, 0..);
    for field in FIELD.captures_iter(format) {
        text += &filled(format[done..field.get_match().start()].to_owned(), &[])?;
        done = field.get_match().end();
        let Some(name) = field.get(1).map(|name| name.as_str()) else {
            text += &field[0][1..];
            continue;
        };
        let is_unnamed = !name.starts_with(base::text::is_word);
        let number = if is_unnamed { unnamed.next().map(|it| it.to_string()) } else { None };
        let name = number.unwrap_or_default() + name;
        let style = field.get(3).map_or("", |style| style.as_str());
        let numbers = style.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty());
        let widest = numbers.map(|digits| digits.parse().unwrap_or(usize::MAX)).max().unwrap_or(0);
        values::pay(state, widest.saturating_mul(4).saturating_add(weight))?;
        text += &match style.strip_suffix('%') {
            Some(style) => {
                let share = filled(format!("{{{name}}}"), args)?.parse::<f64>();
                let share = share.map_err(|_| mistake("only a number can be a percentage"))?;
                let padded = filled(format!("{{:{style}f}}"), &[(100.0 * share).into()])?;
                // The sign counts towards the width.
                let end = padded.trim_end().len();
                let (number, after) = padded.split_at(end);
                match after.strip_prefix(' ') {
                    Some(after) => format!("{number}%{after}"),
                    None => format!("{}%", number.strip_prefix(' ').unwrap_or(number)),
                }
            }
            None if style.ends_with(['e', 'E', 'f', 'F', 'g', 'G', ',']) => {
                let numbers: Vec<Value> = args.iter().map(figures::as_number).collect();
                filled(format!("{{{name}:{style}}}"), &numbers)?
            }
            None => filled(format!("{{{name}:{style}}}"), args)?,
        };
    }
    Ok(text + &filled(format[done..].to_owned(), &[])?)
}

/// Unlike the filter, the method starts a word after anything that is no letter.
fn title(text: &str) -> String {
    let words = text.split_inclusive(|it: char| !it.is_alphabetic());
    words.map(|word| base::text::capitalised(&word.to_lowercase())).collect()
}

fn padded(text: &str, how: &str, width: usize, fill: char) -> String {
    let missing = width.saturating_sub(text.chars().count());
    let filled = |count| fill.to_string().repeat(count);
    let before = match how {
        "zfill" => {
            let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
            return [&text[..text.len() - digits.len()], &"0".repeat(missing), digits].concat();
        }
        "ljust" => 0,
        "rjust" => missing,
        _ => missing / 2 + (missing & width & 1),
    };
    filled(before) + text + &filled(missing - before)
}
