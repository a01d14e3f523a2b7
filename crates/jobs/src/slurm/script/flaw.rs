//! What can be wrong with the layout of a script, and the finding for each.

use base::diagnostic::{Diagnostic, Fix, Safety, Severity};
use base::source::Span;

use super::directive::MARKER;
use crate::rules::{DIRECTIVE_AFTER_COMMAND, IGNORED_DIRECTIVE, INVALID_DIRECTIVE, INVALID_SCRIPT};

/// Where a script stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// A file for `lint`. Findings point at whole lines.
    File,
    /// An example in a page. Findings about a marker point at the marker.
    Page,
}

/// A fault in a script that keeps sbatch from reading a line as it is meant.
#[derive(Clone, Copy)]
pub enum Flaw<'a> {
    /// So many directives follow the first command.
    AfterCommand(usize),
    Indented,
    /// Such as `#Sbatch`.
    MisspeltMarker(&'a str),
    /// `# SBATCH` or `#!SBATCH`.
    SplitMarker,
    OpenQuote,
    /// A remark beside a directive that does not start with `#`.
    BareRemark,
    /// `#!` follows the directives.
    LateShebang,
}

/// Whether a comment starts with a slip for `#SBATCH`, and goes on with an option.
///
/// A second `#` is the usual way to switch a directive off, and is no slip. Pages also do that by
/// adding or dropping a letter, so there only the case and the order of the letters count.
pub fn has_misspelt_marker(line: &str, medium: Medium) -> bool {
    let mut words = line.split_whitespace();
    let Some(typed) = words.next().and_then(|marker| marker.strip_prefix('#')) else {
        return false;
    };
    let (letters, meant) = (typed.to_ascii_uppercase(), &MARKER[1..]);
    let rest = words.take_while(|word| !word.starts_with('#'));
    // `#sbatch -p gpu job.sh` is a command that is commented out, and not a directive.
    match medium {
        Medium::File => {
            typed != meant
                && letters.bytes().all(|letter| letter.is_ascii_alphabetic())
                && letters.get(1..) != Some(meant)
                && strsim::osa_distance(&letters, meant) <= 1
                && rest.clone().next().is_some_and(|first| first.starts_with('-'))
                && rest.last().is_some_and(|last| last.starts_with('-') || !last.contains(".s"))
        }
        Medium::Page if letters.len() == meant.len() => {
            let is_one_option = match rest.collect::<Vec<_>>()[..] {
                [option] => option.starts_with('-'),
                [option, value] => {
                    option.starts_with('-') && !option.contains('=') && !value.contains(".s")
                }
                _ => false,
            };
            is_one_option && meant.chars().all(|letter| letters.contains(letter))
        }
        Medium::Page => false,
    }
}

impl<'a> Flaw<'a> {
    /// What turns a line of a file into a comment, if it is meant as a directive.
    pub(super) fn of_comment(line: &'a str) -> Option<Self> {
        let code = line.trim_ascii_start();
        let is_directive = |text: &str| {
            text.strip_prefix(&MARKER[1..]).is_some_and(|rest| rest.trim_start().starts_with('-'))
        };
        let comment = code.strip_prefix('#')?;
        if is_directive(comment) {
            Some(Self::Indented)
        } else if has_misspelt_marker(code, Medium::File) {
            code.split_whitespace().next().map(Self::MisspeltMarker)
        } else {
            is_directive(comment.trim_start_matches([' ', '\t', '!'])).then_some(Self::SplitMarker)
        }
    }

    pub fn finding(self, at: Span, medium: Medium) -> Diagnostic {
        let say =
            |rule, message: &str, help: &str| Diagnostic::new(rule, at.clone(), message).help(help);
        let comment = |cause: &str| {
            let message = format!("sbatch takes this line for a comment, because {cause}");
            let help = "start the line with `#SBATCH`, or with `##SBATCH` to switch it off";
            say(&IGNORED_DIRECTIVE, &message, help)
        };
        match (self, medium) {
            (Self::AfterCommand(count), _) => {
                let which = match (count, medium) {
                    (1, _) => "this directive".to_owned(),
                    (_, Medium::File) => format!("this directive and {} more", count - 1),
                    (_, Medium::Page) => format!("these {count} directives"),
                };
                let (reader, help) = match (count, medium) {
                    (1, Medium::File) => ("sbatch", "move it above the command"),
                    (_, Medium::File) => ("sbatch", "move them above the command"),
                    (_, Medium::Page) => {
                        ("Slurm", "move every `#SBATCH` line above the first command")
                    }
                };
                let follow = if count == 1 { "it follows" } else { "they follow" };
                let message = format!("{reader} does not read {which}, because {follow} a command");
                say(&DIRECTIVE_AFTER_COMMAND, &message, help)
            }
            (Self::Indented, Medium::File) => comment("it is indented"),
            (Self::Indented, Medium::Page) => {
                let message = "Slurm takes an indented directive for a comment";
                say(&IGNORED_DIRECTIVE, message, "start the line with `#SBATCH`")
            }
            (Self::MisspeltMarker(_), Medium::File) => comment("its marker is not `#SBATCH`"),
            (Self::MisspeltMarker(marker), Medium::Page) => {
                let help = "write `#SBATCH`, or `##SBATCH` to switch the line off";
                say(&IGNORED_DIRECTIVE, &format!("Slurm takes `{marker}` for a comment"), help)
                    // The author may have spoilt the marker to switch the line off.
                    .fix(Fix::writing(Safety::Unsafe, &at, marker, MARKER))
            }
            // Many switch a directive off in this way.
            (Self::SplitMarker, _) => {
                comment("something stands between `#` and `SBATCH`").severity(Severity::Note)
            }
            (Self::OpenQuote, _) => {
                let help = match medium {
                    Medium::File => "close it on the same line",
                    Medium::Page => "close it: sbatch refuses the script",
                };
                say(&INVALID_DIRECTIVE, "this quotation mark is never closed", help)
            }
            (Self::BareRemark, _) => {
                let message = "sbatch takes this remark for options, and refuses the script";
                say(&INVALID_DIRECTIVE, message, "start the remark with `#`")
                    .severity(Severity::Warning)
            }
            (Self::LateShebang, _) => {
                let message = "`#!` does not come first, so sbatch refuses the script";
                say(&INVALID_SCRIPT, message, "make this the first line")
            }
        }
    }
}
