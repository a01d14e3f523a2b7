//! Colours for the tokens of the shell lexer.

use base::shell::{self, Kind, ShellLabel};

use super::lines::{Class, Lines};

/// The label that a block lacks, if it is plainly a script or a terminal session.
pub fn guess(code: &str) -> Option<ShellLabel> {
    let first = code.lines().next()?;
    let interpreter = first.strip_prefix("#!").into_iter().flat_map(|line| line.split(['/', ' ']));
    let is_script = interpreter.filter_map(ShellLabel::of).next().is_some()
        || code.lines().any(|line| line.starts_with("#SBATCH"));
    (is_script || shell::is_session(code)).then_some(ShellLabel::Script)
}

/// The copy button leaves out prompts and whatever has the class of output.
pub fn highlight(code: &str, label: ShellLabel, lines: &mut Lines) {
    for token in shell::lex(code, label) {
        let starts_line = token.range.start == 0 || code.as_bytes()[token.range.start - 1] == b'\n';
        match (token.kind, token.is_printed && starts_line) {
            (Kind::Directive, true) => lines.wrap_line("go sbatch"),
            (Kind::Directive, false) => lines.wrap_line("sbatch"),
            (Kind::Output, _) | (_, false) => {}
            (_, true) => lines.wrap_line("go"),
        }
        let class = match token.kind {
            Kind::Space | Kind::Newline | Kind::Word | Kind::Escape => Class::PLAIN,
            Kind::Comment | Kind::Shebang => Class::COMMENT,
            Kind::Directive | Kind::Keyword => Class::KEYWORD,
            Kind::Prompt | Kind::SecondPrompt => Class::PROMPT,
            Kind::Output => Class::OUTPUT,
            Kind::Command => Class::FUNCTION,
            Kind::Option => Class::ATTRIBUTE,
            Kind::Placeholder => Class::PREPROCESSOR,
            Kind::Assignment | Kind::Variable | Kind::Open | Kind::Close => Class::VARIABLE,
            Kind::Quote | Kind::String | Kind::Heredoc => Class::STRING,
            Kind::Continuation | Kind::Operator | Kind::Redirect => Class::OPERATOR,
        };
        lines.push(class, &code[token.range]);
    }
}
