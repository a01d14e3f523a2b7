//! Turns words into options and their values, as `getopt_long` does.

use base::diagnostic::{Diagnostic, Fix, Safety};
use base::source::Span;
use base::text::leading;

use super::directive::{is_separator, with_escaped_spaces, without_idle_separators};
use super::fixes;
use crate::rules::{
    INVALID_DIRECTIVE, INVALID_OPTION_VALUE, SUSPICIOUS_OPTION_VALUE, UNKNOWN_OPTION,
    UNLISTED_OPTION,
};
use crate::slurm::options::{
    Definition, Lookup, Opt, OptionProperty::FreeText, OptionTable, Reason, TYPOGRAPHIC_DASHES,
    Takes, is_option, is_synonym,
};
use crate::slurm::version::SlurmDialect;
use crate::submission::{Form, OtherScheduler, Reading, Submission, Word};

/// An option as typed.
#[derive(Clone, Debug)]
pub struct GivenOption {
    pub option: Opt,
    pub span: Span,
    pub value: Option<Word>,
    /// The scheduler from whose directive it is translated.
    pub origin: Option<OtherScheduler>,
}

/// The options of a job, or of one component of a heterogeneous job.
#[derive(Clone, Debug, Default)]
pub struct Component {
    pub arguments: Vec<GivenOption>,
    /// Names of options that are given, but not read: those of plugins, and misspelt ones.
    pub unread: Vec<String>,
    /// Whether some word could not be read, so that any option may be missing from `arguments`.
    pub incomplete: bool,
}

/// Reads the options of a submission. There is always at least one component.
pub fn read(
    submission: &Submission,
    dialect: &SlurmDialect,
    out: &mut Vec<Diagnostic>,
) -> Vec<Component> {
    let words = match submission.form {
        Form::Directives => {
            without_idle_separators(&with_escaped_spaces(&submission.words, dialect), out)
        }
        Form::CommandLine => submission.words.clone(),
    };
    let mut parser = OptionParser {
        submission,
        options: OptionTable { command: submission.known_command(), dialect },
        words: &words,
        component: Component::default(),
        out,
    };
    let mut components = Vec::new();
    while parser.component() {
        components.push(std::mem::take(&mut parser.component));
    }
    components.push(parser.component);
    components
}

struct OptionParser<'a> {
    submission: &'a Submission,
    options: OptionTable<'a>,
    words: &'a [Word],
    component: Component,
    out: &'a mut Vec<Diagnostic>,
}

fn looks_like_option(word: &Word) -> bool {
    word.text.len() > 1 && word.text.starts_with('-')
}

fn ends_component(word: &Word, form: Form) -> bool {
    match form {
        Form::CommandLine => word.text == ":",
        Form::Directives => is_separator(word),
    }
}

/// Whether a word processor has changed one of the dashes that start a word.
pub fn has_typographic_dash(word: &str) -> bool {
    word.trim_start_matches('-').starts_with(TYPOGRAPHIC_DASHES)
}

/// The dashes that start a word, typographic ones included.
pub fn leading_dashes(word: &str) -> &str {
    leading(word, |c| c == '-' || TYPOGRAPHIC_DASHES.contains(&c))
}

/// The note on a long option that may be one of a plugin.
pub fn unlisted_option(name: &str, at: Span) -> Diagnostic {
    Diagnostic::new(&UNLISTED_OPTION, at, format!("`--{name}` is not one of Slurm's own options"))
        .help(format!("if a plugin adds it, list \"{name}\" in `scheduler.extra_options`"))
}

pub fn needs_value(option: Opt, at: Span) -> Diagnostic {
    Diagnostic::new(&INVALID_OPTION_VALUE, at, format!("`--{option}` needs a value"))
        .help("add one, or remove the option")
}

impl OptionParser<'_> {
    /// Reads up to the end of a component, and says whether another follows.
    fn component(&mut self) -> bool {
        let form = self.submission.form;
        // Only the first stray word of a run is reported: the rest are the same mistake.
        let mut is_in_stray_run = false;
        while let Some(word) = self.words.split_off_first() {
            if ends_component(word, form) {
                return true;
            }
            let is_long = word.text.starts_with("--") || has_typographic_dash(&word.text);
            let name_end = match is_long {
                true => word.text.find('=').map_or(word.text.len(), |at| at + 1),
                false if looks_like_option(word) => 2,
                false => word.text.len().max(1),
            };
            if word.unknown_from.is_some_and(|at| at < name_end) {
                self.component.incomplete = true;
                is_in_stray_run = true;
            } else if looks_like_option(word)
                && word.text != "--"
                && !has_typographic_dash(&word.text)
            {
                is_in_stray_run = !match word.text.strip_prefix("--") {
                    Some(rest) => self.long(word, rest),
                    None => self.short(word),
                };
                continue;
            } else if !is_in_stray_run {
                is_in_stray_run = self.stray(word);
            } else if form == Form::CommandLine {
                // This is the program, or the value of an option whose grammar is unknown.
                self.component.incomplete = true;
            }
            if form == Form::CommandLine {
                let program = self.words.iter().position(|word| ends_component(word, form));
                self.words = &self.words[program.unwrap_or(self.words.len())..];
            }
        }
        false
    }

    /// Reports a word that is no option, unless it is the program. Says whether it did.
    fn stray(&mut self, word: &Word) -> bool {
        let text = word.text.as_str();
        let bare = &text[leading_dashes(text).len()..];
        let name = bare.split('=').next().unwrap_or_default();
        let dashes = if name.len() == 1 { "-" } else { "--" };
        let help = if has_typographic_dash(text) && (!name.is_empty() || text.starts_with('-')) {
            format!("it starts with a typographic dash: write `{dashes}{bare}`")
        } else if self.submission.form == Form::CommandLine || text == "--" && self.words.is_empty()
        {
            return false;
        } else if text.contains('\u{a0}') {
            "it holds a no-break space, which Slurm does not take for a space".to_owned()
        } else if is_option(name) && bare.contains('=') {
            format!("write `--{bare}`")
        } else {
            "quote a value that holds spaces, put none around `=`, and start a remark with `#`"
                .to_owned()
        };
        self.component.incomplete = true;
        let message = format!("`{text}` is neither an option nor the value of one");
        let finding = Diagnostic::new(&INVALID_DIRECTIVE, word.span.clone(), message);
        let fix = self.with_dashes(word).or_else(|| fixes::with_plain_space(word));
        self.out.push(finding.help(help).fix(fix));
        true
    }

    /// Gives plain dashes to a word that has typographic ones, or to a `name=value` that has none.
    fn with_dashes(&self, word: &Word) -> Option<Fix> {
        let (dashes, bare) = word.text.split_at(leading_dashes(&word.text).len());
        let name = bare.split('=').next()?;
        let is_short = |letter| !matches!(self.options.short(letter), Lookup::Missing(_));
        let mut letters = name.chars();
        let option = if dashes.is_empty() {
            (is_option(name) && name != bare).then(|| format!("--{name}"))?
        } else if is_short(letters.next()?) && letters.all(|c| c.is_ascii_digit()) {
            format!("-{name}")
        } else {
            match self.options.long(name) {
                Lookup::Found(_) | Lookup::Extra => format!("--{name}"),
                Lookup::Missing(_) => format!("--{}", self.options.clear_slip(name)?),
            }
        };
        // After another word, `name=value` may be the rest of a value that lacks its quotes.
        let precedes =
            |it: &Word| it.span.range().start < word.span.range().start && it.shares_line(word);
        let is_guess = dashes.is_empty() && self.submission.words.iter().any(precedes);
        let safety = if is_guess { Safety::Unsafe } else { Safety::Safe };
        fixes::respelt(safety, word, dashes.len() + name.len(), &option)
    }

    /// Reads a long option. Returns false if the next word may be its value, or may not.
    fn long(&mut self, word: &Word, rest: &str) -> bool {
        let name = rest.split('=').next().unwrap_or_default();
        let value = (name.len() < rest.len()).then(|| word.tail(name.len() + 3));
        match self.options.long(name) {
            Lookup::Found(definition) => return self.take(definition, word, value),
            Lookup::Extra => {}
            Lookup::Missing(reason) => self.missing(&format!("--{name}"), word, reason),
        }
        self.component.unread.push(name.to_owned());
        value.is_some()
    }

    /// Reads a word of short options, such as `-ln4`, and returns what [`Self::long`] does.
    fn short(&mut self, word: &Word) -> bool {
        let name = word.text[1..].split('=').next().unwrap_or_default();
        // `-time=5` would be read as `-t ime=5`, and whatever is said of that misleads.
        if name.len() > 2 && is_option(name) && self.one_dash_is_refused(word, name) {
            self.missing(&format!("-{name}"), word, Reason::NearMiss(name.to_owned()));
            return false;
        }
        for (at, letter) in word.text.char_indices().skip(1) {
            if word.unknown_from.is_some_and(|from| from <= at) {
                return false;
            }
            let end = at + letter.len_utf8();
            match self.options.short(letter) {
                Lookup::Found(definition) if definition.takes() == Takes::Nothing => {
                    self.take(definition, word, None);
                }
                Lookup::Found(definition) => {
                    let attached = (end < word.text.len()).then(|| word.tail(end));
                    return self.take(definition, word, attached);
                }
                Lookup::Extra => return false,
                Lookup::Missing(reason) => {
                    self.missing(&format!("-{letter}"), word, reason);
                    return false;
                }
            }
        }
        true
    }

    /// `-output=x` is accepted, as `-o utput=x`.
    fn one_dash_is_refused(&self, word: &Word, name: &str) -> bool {
        let value_follows = self.words.first().is_some_and(|next| !looks_like_option(next));
        let takes_any_text = name.starts_with(['o', 'e', 'i']);
        !takes_any_text || !word.text.contains('=') && value_follows
    }

    fn take(&mut self, definition: &Definition, word: &Word, value: Option<Word>) -> bool {
        let option = definition.option;
        let value = match (definition.takes(), value) {
            (Takes::Nothing, Some(_)) => {
                let message = format!("`--{option}` takes no value");
                Err(Diagnostic::new(&INVALID_OPTION_VALUE, word.span.clone(), message)
                    .help("remove `=` and what follows it"))
            }
            (Takes::Required, value) if self.submission.reading == Reading::Mention => {
                let value = value.or_else(|| self.next_if(|next| !looks_like_option(next)));
                let Some(value) = value.filter(|value| !value.text.is_empty()) else { return true };
                Ok(Some(value))
            }
            (Takes::Required, value) => self.required_value(option, word, value).map(Some),
            (_, value) => Ok(value.filter(|value| !value.text.is_empty())),
        };
        match value {
            Ok(value) => {
                let span = word.span.clone();
                self.component.arguments.push(GivenOption { option, span, value, origin: None });
            }
            Err(finding) => {
                self.component.unread.push(option.to_string());
                self.out.push(finding);
            }
        }
        true
    }

    /// Takes the next word, if it passes a test.
    fn next_if(&mut self, passes: impl Fn(&Word) -> bool) -> Option<Word> {
        if passes(self.words.first()?) { self.words.split_off_first().cloned() } else { None }
    }

    /// Takes the next word of a directive, if it stands on the line of `word` and is no option.
    fn next_value_beside(&mut self, word: &Word) -> Option<Word> {
        let is_directive = self.submission.form == Form::Directives;
        let is_value = |next: &Word| !looks_like_option(next) && next.unknown_from != Some(0);
        self.next_if(|next| is_directive && word.shares_line(next) && is_value(next))
    }

    #[expect(clippy::result_large_err, reason = "the finding goes straight into a list")]
    fn required_value(
        &mut self,
        option: Opt,
        word: &Word,
        attached: Option<Word>,
    ) -> Result<Word, Diagnostic> {
        let (is_separate, form) = (attached.is_none(), self.submission.form);
        let Some(value) = attached.or_else(|| self.next_if(|next| !ends_component(next, form)))
        else {
            return Err(needs_value(option, word.span.clone()));
        };
        if is_separate && self.is_swallowed(word, &value) {
            return Err(self.swallowed(option, word, &value));
        }
        if ["", "="].contains(&value.text.as_str())
            && let Some(meant) = self.next_value_beside(&value)
        {
            let message = format!("a space parts `--{option}` from its value `{}`", meant.text);
            return Err(Diagnostic::new(&INVALID_DIRECTIVE, meant.span.clone(), message)
                .fix(fixes::without_blanks(word, &meant))
                .help(format!("write `--{option}={}`", meant.text)));
        }
        if is_separate && form == Form::Directives && value.span.text().starts_with(':') {
            let message = "sbatch refuses a word that starts with a colon";
            return Err(Diagnostic::new(&INVALID_DIRECTIVE, value.span, message)
                .help(format!("write `--{option}={}`", value.text)));
        }
        Ok(value)
    }

    /// Whether the word that an option takes for its value is meant as the next option.
    fn is_swallowed(&self, option: &Word, value: &Word) -> bool {
        let is_known = match value.text.strip_prefix("--") {
            Some(long) => is_option(long.split('=').next().unwrap_or_default()),
            None => matches!(value.text.as_bytes(), [b'-', letter] if letter.is_ascii_alphabetic()),
        };
        let starts_directive =
            self.submission.form == Form::Directives && !option.shares_line(value);
        is_known || starts_directive && looks_like_option(value)
    }

    /// The one finding for an option that lacks its value, and takes the next option for it.
    fn swallowed(&mut self, option: Opt, word: &Word, value: &Word) -> Diagnostic {
        self.component.incomplete = true;
        let is_refused = self.next_value_beside(value).is_some() || !option.is(FreeText);
        let rule = if is_refused { &INVALID_OPTION_VALUE } else { &SUSPICIOUS_OPTION_VALUE };
        let message = format!("`{}` has no value, so it takes `{}` for one", word.text, value.text);
        Diagnostic::new(rule, word.span.clone(), message)
            .related(value.span.clone(), "this option is lost")
            .help(format!("give `{}` a value, or remove it", word.text))
    }

    /// Reports a name that is no option of the command.
    fn missing(&mut self, typed: &str, word: &Word, reason: Reason) {
        let command = self.options.command.map_or("Slurm", |command| command.name());
        let version = self.options.dialect.version.map(|v| v.to_string()).unwrap_or_default();
        let mut message = format!("`{typed}` is not an option of {command}");
        let name = typed.trim_start_matches('-');
        let meant = match &reason {
            Reason::NearMiss(_) | Reason::Ambiguous(_) => {
                self.options.clear_slip(name).map(|meant| (Safety::Safe, meant))
            }
            Reason::Lookalike(option) if is_synonym(name, option.name()) => {
                Some((Safety::Unsafe, option.name()))
            }
            _ => None,
        };
        let fix = meant.and_then(|(safety, meant)| {
            fixes::respelt(safety, word, typed.len(), &format!("--{meant}"))
        });
        let help = match reason {
            Reason::Ambiguous(names) => {
                message = format!("`{typed}` is the start of several options");
                format!("write one of `--{}`", names.join("`, `--"))
            }
            Reason::OtherCommand(other) => format!("it is an option of {}", other.name()),
            Reason::AddedIn(first) => {
                format!("it came with Slurm {first}, and the cluster runs {version}")
            }
            Reason::RemovedAfter(last) => {
                format!("Slurm had it up to {last}, and the cluster runs {version}")
            }
            Reason::NearMiss(name) => {
                let help = format!("did you mean `--{name}`?");
                self.component.unread.push(name);
                let finding = Diagnostic::new(&UNKNOWN_OPTION, word.span.clone(), message);
                return self.out.push(finding.help(help).fix(fix));
            }
            // Prose may be speaking of another program's option.
            Reason::Lookalike(name) if self.submission.reading != Reading::Mention => {
                format!("did you mean `--{name}`?")
            }
            Reason::Unknown if !typed.starts_with("--") => format!("see `man {command}`"),
            Reason::Unknown | Reason::Lookalike(_) => {
                let finding = unlisted_option(&typed[2..], word.span.clone());
                if self.submission.reading != Reading::Literal {
                    return self.out.push(finding);
                }
                finding.help.unwrap_or_default()
            }
        };
        self.component.incomplete = true;
        let finding = Diagnostic::new(&UNKNOWN_OPTION, word.span.clone(), message);
        self.out.push(finding.help(help).fix(fix));
    }
}
