//! Turns TeX into MathML, which browsers show without a script.

use base::diagnostic::Diagnostic;
use base::source::Span;
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};

use super::limits::MAX_NESTING;
use super::parser::PageParser;
use super::rules::INVALID_MATHS;

const MAX_BYTES: usize = 10_000;
/// The library recurses for each command that is the argument of another.
const MAX_COMMANDS: usize = 500;

/// Commands that define others could expand without end, and the library panics on `\char ü`.
const REFUSED: &[&str] = &[
    "\\char",
    "\\def",
    "\\edef",
    "\\gdef",
    "\\xdef",
    "\\let",
    "\\futurelet",
    "newcommand",
    "providecommand",
];

/// A `<math>` element, or why there is none.
pub fn mathml(tex: &str, is_block: bool) -> Result<String, String> {
    let depths = tex.bytes().scan(0_usize, |depth, byte| {
        *depth = (*depth + usize::from(byte == b'{')).saturating_sub(usize::from(byte == b'}'));
        Some(*depth)
    });
    let is_long = tex.len() > MAX_BYTES || tex.matches('\\').count() > MAX_COMMANDS;
    if is_long || depths.max().unwrap_or(0) > MAX_NESTING {
        return Err(format!(
            "it has more than {MAX_BYTES} bytes, {MAX_COMMANDS} commands or {MAX_NESTING} levels"
        ));
    }
    // The library cuts a colour into pairs of bytes, and panics inside a character.
    if tex.contains("color")
        && tex.split('#').skip(1).any(|rest| !rest.bytes().take(6).all(|b| b.is_ascii()))
    {
        return Err("a colour has six hexadecimal digits".to_owned());
    }
    if let Some(command) = REFUSED.iter().find(|command| tex.contains(*command)) {
        return Err(format!("`{command}` is not supported"));
    }
    let (tex, storage) = (with_prefix_commands(tex), Storage::new());
    // The library takes `\\` only within an environment, and MathJax and KaTeX anywhere.
    let as_lines = format!("\\begin{{gathered}}{tex}\\end{{gathered}}");
    let parse = |tex| Parser::new(tex, &storage).collect::<Result<Vec<_>, _>>();
    let events = parse(&tex).or_else(|error| parse(&as_lines).map_err(|_| error));
    let first_line =
        |error: &dyn ToString| error.to_string().lines().next().unwrap_or("").to_owned();
    let events = events.map_err(|error| first_line(&error))?;
    let display_mode = if is_block { DisplayMode::Block } else { DisplayMode::Inline };
    let mut out = String::new();
    let events = events.into_iter().map(Ok::<_, std::fmt::Error>);
    push_mathml(&mut out, events, RenderConfig { display_mode, ..RenderConfig::default() })
        .map_err(|error| first_line(&error))?;
    // The library does not escape this operator.
    Ok(out.replace("><<", ">&lt;<"))
}

/// Plain TeX's commands that stand between their arguments, and those of LaTeX that the library has.
const INFIXES: [(&str, &str); 2] = [("\\over", "\\frac"), ("\\choose", "\\binom")];

/// Makes `{a \over b}` into `{\frac{a}{b}}`.
fn with_prefix_commands(tex: &str) -> String {
    let mut tex = tex.to_owned();
    for (infix, prefix) in INFIXES {
        let is_whole = |after: &str| !after.starts_with(|c: char| c.is_ascii_alphabetic());
        while let Some((at, _)) =
            tex.match_indices(infix).find(|(at, _)| is_whole(&tex[at + infix.len()..]))
        {
            let after = at + infix.len();
            let start = end_of_group(&tex, (0..at).rev(), *b"}{").map_or(0, |brace| brace + 1);
            let end = end_of_group(&tex, after..tex.len(), *b"{}").unwrap_or(tex.len());
            let command = format!("{prefix}{{{}}}{{{}}}", &tex[start..at], &tex[after..end]);
            tex.replace_range(start..end, &command);
        }
    }
    tex
}

/// The first of `offsets` with a brace that leaves the group in which they start.
fn end_of_group(
    tex: &str,
    mut offsets: impl Iterator<Item = usize>,
    [enter, leave]: [u8; 2],
) -> Option<usize> {
    let (bytes, mut depth) = (tex.as_bytes(), 0);
    offsets.find(|&at| {
        if !bytes[..at].ends_with(b"\\") {
            depth += i32::from(bytes[at] == enter) - i32::from(bytes[at] == leave);
        }
        depth < 0
    })
}

impl PageParser<'_> {
    /// Reports TeX that cannot be typeset, and gives it back.
    pub fn formula(&mut self, tex: &str, is_block: bool, span: &Span) -> String {
        if self.definitions.is_some()
            && self.budget.scan(tex.len() * 64)
            && let Err(reason) = mathml(tex, is_block)
        {
            let message = format!("this formula is shown as TeX: {reason}");
            let fault = Diagnostic::new(&INVALID_MATHS, span.clone(), message);
            self.report(fault.help("correct it, or write `\\$` for a dollar sign that is text"));
        }
        tex.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_may_have_several_lines_without_an_environment() {
        assert_eq!(mathml("a = 1 \\\\ b = 2", true).unwrap().matches("<mtr>").count(), 2);
        assert!(mathml("a = 1 \\\\ \\nonsense", true).is_err());
    }

    #[test]
    fn tex_that_the_library_cannot_survive_is_refused() {
        for tex in ["\\char ü", "\\color{#→→} a", "\\def\\a{\\a\\a}\\a", &"\\hat".repeat(2400)]
        {
            assert!(mathml(tex, false).is_err(), "{tex:.20}");
        }
    }
}
