//! The comments of a script, as texts to read figures in.

use base::shell::{self, Kind, ShellLabel};
use base::text::offset_in;

use crate::markdown::Code;
use crate::site::inventory::{Origin, PlacedText};

/// Each comment that has a digit, if the code is shell.
pub fn of(code: &Code) -> Vec<PlacedText> {
    let is_unlabelled_script = || code.language.is_empty() && code.text.contains("#SBATCH");
    let label = ShellLabel::of(&code.language)
        .or_else(|| is_unlabelled_script().then_some(ShellLabel::Script));
    let may_have_figure = |line: &str| {
        let comment = line.trim_start().trim_start_matches("#SBATCH").split_once("# ");
        comment.is_some_and(|(_, comment)| comment.contains(|c: char| c.is_ascii_digit()))
    };
    let Some(label) = label.filter(|_| code.text.lines().any(may_have_figure)) else {
        return Vec::new();
    };
    let lines: Vec<_> = code.placed_lines().collect();
    let comments =
        shell::lex(&code.text, label).into_iter().filter(|token| token.kind == Kind::Comment);
    let texts = comments.filter_map(|token| {
        let line =
            lines.partition_point(|(line, _)| offset_in(&code.text, line) <= token.range.start);
        let (line, span) = lines.get(line.checked_sub(1)?)?;
        // In `##SBATCH --nodes=2  # a remark`, only the remark is prose. A command with options is none.
        let comment = &code.text[token.range];
        let words = comment
            .rsplit_once("# ")
            .map(|(_, words)| words)
            .filter(|it| it.contains(|c: char| c.is_ascii_digit()) && !it.contains(" --"))?;
        // A line that differs from its source has values printed into it.
        let start = span.range().start + offset_in(line, words);
        let span =
            (span.text() == *line).then(|| span.source().span(start..start + words.len()))?;
        let mut text = PlacedText::default();
        text.push(words, &span, Origin::Typed);
        Some(text)
    });
    texts.collect()
}

/// The partition and the QoS that the directives of a script ask for.
pub fn queue_options(code: &Code) -> PlacedText {
    let mut text = PlacedText::default();
    for (line, span) in code.placed_lines() {
        let Some(option) = line.trim_start().strip_prefix("#SBATCH ") else { continue };
        let option = option.split('#').next().unwrap_or(option).trim();
        if ["--partition", "-p ", "--qos", "-q "].iter().any(|name| option.starts_with(name)) {
            text.push(option, span, Origin::Code);
            text.push(", ", span, Origin::Printed);
        }
    }
    text
}
