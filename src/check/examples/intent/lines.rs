//! What comments and output within a block say about its lines.

use base::shell;
use rustc_hash::FxHashMap;

use super::stance::{self, Stance};
use crate::markdown::Code;

/// The stance on each line that has one, by file and line.
pub(super) fn stances(code: &Code) -> FxHashMap<(&str, usize), Stance> {
    let lines: Vec<&str> = code.text.lines().map(str::trim).collect();
    let mut stances = by_comments(&lines);
    // A refusal in a session is about the last command, and if it is sbatch's, about the script too.
    let mut start = 0;
    for at in (0..lines.len()).filter(|&at| stance::is_refusal(lines[at])) {
        let command = (start..at).rev().find(|&line| shell::prompt(lines[line]).is_some());
        let is_of_script = lines[at].contains("sbatch:");
        for line in start..at {
            if line >= command.unwrap_or(start) || is_of_script && lines[line].starts_with('#') {
                stances[line] = Some(Stance::Wrong);
            }
        }
        start = at + 1;
    }
    let places = code.lines.iter().map(|span| (span.path(), span.line()));
    places.zip(stances).filter_map(|(place, stance)| Some((place, stance?))).collect()
}

/// A comment beside a line is about that line. One above it holds up to the next gap or comment,
/// or for the whole script if it stands at the top.
fn by_comments(lines: &[&str]) -> Vec<Option<Stance>> {
    let mut stances: Vec<Option<Stance>> = Vec::with_capacity(lines.len());
    // What the last comment said, and whether any code has followed it.
    let (mut in_force, mut has_code_below) = (None, false);
    let mut is_of_whole_script = false;
    for (at, line) in lines.iter().enumerate() {
        let is_shebang = line.starts_with("#!");
        let is_for_scheduler = is_shebang || shell::directive(line).is_some();
        let is_comment = !is_for_scheduler && line.starts_with('#');
        // A short line such as "Wrong:" serves as a comment without a `#`.
        let is_caption = !is_for_scheduler && line.len() < 40 && !line.contains(" -");
        let is_break = is_comment || line.is_empty();
        if (is_comment || is_caption)
            && let Some(stance) = stance::of_comment(line)
        {
            if !line.contains(['^', '↑']) && !line.contains("above") {
                (in_force, has_code_below) = (Some(stance), false);
                is_of_whole_script = at > 0 && lines[at - 1].starts_with("#!");
            } else if let Some(above) = stances.last_mut() {
                *above = Some(stance);
            }
        } else if has_code_below && (is_shebang || is_break && !is_of_whole_script) {
            in_force = None;
        } else if !is_break {
            has_code_below = true;
            is_of_whole_script |= is_shebang;
        }
        stances.push(remark(line).and_then(stance::of_comment).or(in_force));
    }
    stances
}

/// What stands beside a line's code.
fn remark(line: &str) -> Option<&str> {
    let signs = [" #", "\t#", " <-", " ←", " (", " //", " ❌", " ✗", " ✘"];
    signs.iter().filter_map(|sign| line.find(sign)).min().map(|at| &line[at..])
}
