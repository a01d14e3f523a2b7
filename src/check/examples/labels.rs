//! Lines that only number or name what follows them in a script, such as `Option 1:`.

#[rustfmt::skip]
const WORDS_OF_CHOICE: &[&str] = &[
    "alternative", "approach", "case", "choice", "config", "configuration", "example", "layout",
    "method", "option", "possibility", "scenario", "setup", "variant", "version", "way",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    /// `Option 1`, `Variant B`, `Second way`.
    Choice,
    /// `1.`, `b)`, `Job 2` or the name of a file, which may as well be a step of one script.
    Number,
}

/// Whether a line that is no comment only numbers what follows.
pub(super) fn is_label(text: &str) -> bool {
    // `case 1 in` and the name of a file are commands.
    match label(text) {
        Some(Label::Choice) => text.starts_with(|c: char| !c.is_lowercase()) || text.contains(':'),
        Some(Label::Number) => {
            text.ends_with([':', ')', '=', '-']) || text.starts_with(char::is_numeric)
        }
        None => false,
    }
}

pub(super) fn label(text: &str) -> Option<Label> {
    let text = text.trim_start_matches(['#', '-', '=', '*', '>', ' ']);
    let mut words = text.split_whitespace().map(str::to_lowercase);
    let (first, second) = (words.next()?, words.next().unwrap_or_default());
    let bare = |word: &str| word.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
    let is_number = |word: &str| {
        let word = bare(word);
        word.parse::<u8>().is_ok()
            || ["a", "b", "c", "d", "e", "i", "ii", "iii", "iv", "one", "two", "three"]
                .contains(&&*word)
    };
    let is_choice = |word: &str| WORDS_OF_CHOICE.contains(&&*bare(word));
    let is_ordinal = ["first", "second", "third", "1st", "2nd", "3rd"].contains(&&*first);
    let title = first.trim_end_matches(':');
    let is_file = [".sh", ".slurm", ".sbatch", ".job"].iter().any(|ending| title.ends_with(ending));
    let name = title.trim_end_matches(char::is_numeric);
    let is_glued = name.len() < title.len();
    if is_choice(name) && (is_glued || is_number(&second)) || is_ordinal && is_choice(&second) {
        Some(Label::Choice)
    } else {
        let is_numbered = is_number(&first)
            && (first.ends_with(['.', ')', ':', ']', '!'])
                || first.len() == 1 && first.starts_with(char::is_numeric))
            || ["job", "script"].contains(&&*first) && is_number(&second)
            || is_ordinal && ["job", "script"].contains(&&*bare(&second));
        (is_numbered || is_file && !second.contains(char::is_alphanumeric)).then_some(Label::Number)
    }
}
