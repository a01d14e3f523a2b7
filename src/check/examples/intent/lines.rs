//! What comments and output within a block say about its lines.

use base::shell;
use rustc_hash::FxHashMap;

use super::wording::{self, Stance};
use crate::markdown::Code;

/// The stance on each line that has one, by file and line.
pub(super) fn stances(code: &Code) -> FxHashMap<(&str, usize), Stance> {
    let lines: Vec<&str> = code.text.lines().map(str::trim).collect();
    let mut stances = by_comments(&lines);
    let mut start = 0;
    for at in (0..lines.len()).filter(|&at| wording::is_refusal(lines[at])) {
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
    let mut holding = None;
    let (mut is_used, mut is_of_script) = (false, false);
    for (at, line) in lines.iter().enumerate() {
        let is_shebang = line.starts_with("#!");
        let is_code = is_shebang || shell::directive(line).is_some();
        let is_comment = !is_code && line.starts_with('#');
        let said = (is_comment || !is_code && line.len() < 40).then(|| wording::of_comment(line));
        if let Some(stance) = said.flatten().filter(|_| is_comment || !line.contains(" -")) {
            if line.contains(['^', '↑']) || line.contains("above") {
                stances.last_mut().into_iter().for_each(|above| *above = Some(stance));
            } else {
                (holding, is_used) = (Some(stance), false);
                is_of_script = at > 0 && lines[at - 1].starts_with("#!");
            }
        } else if is_used && (is_shebang || !is_of_script && (is_comment || line.is_empty())) {
            holding = None;
        } else if !is_comment && !line.is_empty() {
            is_used = true;
            is_of_script |= is_shebang;
        }
        stances.push(remark(line).and_then(wording::of_comment).or(holding));
    }
    stances
}

/// What stands beside a line's code.
fn remark(line: &str) -> Option<&str> {
    let signs = [" #", "\t#", " <-", " ←", " (", " //", " ❌", " ✗", " ✘"];
    signs.iter().filter_map(|sign| line.find(sign)).min().map(|at| &line[at..])
}
