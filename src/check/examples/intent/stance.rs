//! Decides whether a label, a comment or a paragraph calls an example wrong, or right.
//!
//! A word such as "error" or "not" is never enough. A label must be nothing but a verdict. A
//! sentence must have the example as its subject, and hold without a condition or a limit.

use super::phrases::{
    AFTER_WRONG_CODE, ANNOUNCES_FAILURE, BEFORE_WRONG_CODE, CONDITION, EXAMPLE_FAILS, FAILS,
    FAILS_IF_RUN, FOR_EXAMPLE, GOES_ON_TO_FAIL, IF_THE_EXAMPLE_IS_RUN, INTRODUCES_RESULT,
    ITS_JOB_FAILS, REFUSAL, REMEDY, RIGHT_LABEL, SENTENCE_END, SLURM_REFUSES_IT, TERSE_FAILURE,
    WRONG_LABEL,
};

/// What a page says of an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stance {
    Wrong,
    Right,
}

/// Only so many bytes of a paragraph are read, at the end that touches the example.
const REACH: usize = 600;

const CROSSES: [char; 7] = ['❌', '✗', '✘', '✖', '🚫', '⛔', '👎'];
const TICKS: [char; 4] = ['✅', '✓', '✔', '👍'];

// The words that may point at an example, by where it stands from the sentence.
const SURELY_AHEAD: &[&str] = &["following", "below", "next"];
const AHEAD: &[&str] = &["following", "below", "next", "this", "these", "here"];
const BEHIND: &[&str] = &["this", "these", "here", "above", "previous", "that", "it", "such"];
const EITHER_SIDE: &[&str] = &["following", "below", "next", "this", "these", "here", "above"];

/// In lower case, with single spaces and without contractions.
fn normalised(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let text = words.join(" ").to_lowercase().replace('’', "'").replace("won't", "will not");
    let text = text.replace("can't", "can not").replace("cannot", "can not").replace("n't", " not");
    text.replace("what's", "what is")
        .replace("here's", "here is")
        .replace("e.g.", "for example")
        .replace("i.e.", "that is")
}

fn normalised_start(text: &str) -> String {
    normalised(&text[..text.floor_char_boundary(REACH)])
}

/// Never empty.
fn sentences(text: &str) -> Vec<&str> {
    let mut start = 0;
    let ends = SENTENCE_END.find_iter(text).map(|end| end.end()).chain([text.len()]);
    ends.map(|end| text[std::mem::replace(&mut start, end)..end].trim()).collect()
}

/// The stance of a heading, a title, a tab's label or a column's head.
pub(super) fn of_label(label: &str) -> Option<Stance> {
    let label = normalised_start(label).replace(" - ", ":");
    let parts = label.split([':', '(', ')', ',', ';', '–', '—', '!']).map(|part| {
        let words = part.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let part =
            words.skip_while(|word| word.parse::<u8>().is_ok()).collect::<Vec<_>>().join(" ");
        // In "begin, end, fail", it is a type of mail.
        if part == "fail" { String::new() } else { part }
    });
    let parts: Vec<String> = parts.collect();
    if label.contains(TICKS) || RIGHT_LABEL.is_match(&parts[0]) {
        Some(Stance::Right)
    } else if label.contains(CROSSES)
        || parts.iter().filter(|part| !part.is_empty()).eq(["before"])
        || parts.iter().any(|part| WRONG_LABEL.is_match(part))
    {
        Some(Stance::Wrong)
    } else {
        parts.iter().any(|part| RIGHT_LABEL.is_match(part)).then_some(Stance::Right)
    }
}

/// The stance of a comment in code, which may leave out its subject.
pub(super) fn of_comment(comment: &str) -> Option<Stance> {
    of_label(comment).or_else(|| {
        let text = normalised_start(comment);
        let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let is_terse = TERSE_FAILURE.is_match(text) && !has_condition(text);
        (is_terse || points_at_failure(text, EITHER_SIDE)).then_some(Stance::Wrong)
    })
}

/// Whether a failure only comes about in some case, which the example need not be.
fn has_condition(sentence: &str) -> bool {
    let claim = sentence.split(" because ").next().unwrap_or(sentence);
    CONDITION.is_match(&IF_THE_EXAMPLE_IS_RUN.replace(claim, ""))
}

/// Whether a sentence says that an example fails, and refers to it by one of the `pointers`.
fn points_at_failure(sentence: &str, pointers: &[&str]) -> bool {
    let claims = [&EXAMPLE_FAILS, &FAILS_IF_RUN, &ITS_JOB_FAILS, &SLURM_REFUSES_IT];
    let mut subjects = claims.into_iter().flat_map(|claim| claim.captures_iter(sentence));
    subjects.any(|subject| subject[1].split(' ').any(|word| pointers.contains(&word)))
        && !has_condition(sentence)
}

/// The stance of the paragraph before an example. If it `follows_code`, "this" may look back.
pub(super) fn of_lead_in(paragraph: &str, follows_code: bool) -> Option<Stance> {
    let start = paragraph.ceil_char_boundary(paragraph.len().saturating_sub(REACH));
    let text = normalised(&paragraph[start..]);
    let all = sentences(&text);
    let (&last, earlier) = all.split_last()?;
    if ends_with_remedy(last) {
        return Some(Stance::Right);
    }
    let says_wrong = |sentence: &str, pointers| {
        ANNOUNCES_FAILURE.is_match(sentence) && !has_condition(sentence)
            || points_at_failure(sentence, pointers)
    };
    // A colon ties the last sentence to the example, and leaves the earlier ones further from it.
    let has_colon = last.ends_with(':');
    let pointers = if has_colon || !follows_code { AHEAD } else { SURELY_AHEAD };
    let earlier_says_wrong = |sentence: &&str| {
        if has_colon || follows_code {
            points_at_failure(sentence, SURELY_AHEAD)
        } else {
            says_wrong(sentence, AHEAD)
        }
    };
    if says_wrong(last, pointers)
        || illustrates_failure(last, earlier.last().copied())
        || earlier.iter().any(earlier_says_wrong)
    {
        return Some(Stance::Wrong);
    }
    let is_like_a_label = last.split(' ').count() <= 8 && !has_condition(last);
    if is_like_a_label { of_label(last) } else { None }
}

/// In "this fails, so write:" the remedy has the last word, and in "if you write this, it fails" not.
fn ends_with_remedy(sentence: &str) -> bool {
    let failures = FAILS.find_iter(sentence).chain(ANNOUNCES_FAILURE.find_iter(sentence));
    let from = failures.map(|failure| sentence.floor_char_boundary(failure.end() - 1)).max();
    REMEDY.is_match_at(sentence, from.unwrap_or(0))
}

/// Whether the `last` sentence ends in "for example", of a failure that it or the `previous` states.
fn illustrates_failure(last: &str, previous: Option<&str>) -> bool {
    let Some(claim) = (if last.contains(", ") { Some(last) } else { previous }) else {
        return false;
    };
    // That comments are ignored is no fault, but that a directive is ignored is one.
    let is_harmless =
        claim.contains("ignored") && !claim.contains("sbatch") && !claim.contains("directive");
    FOR_EXAMPLE.is_match(last)
        && (FAILS.is_match(claim) || ANNOUNCES_FAILURE.is_match(claim))
        && !is_harmless
        && !has_condition(claim)
        && !REMEDY.is_match(claim)
}

/// Whether the paragraph after an example says that it fails.
pub(super) fn looks_back_at_failure(paragraph: &str, example_follows: bool) -> bool {
    let text = normalised_start(paragraph);
    let all = sentences(&text);
    let first = all[0];
    let leads_to_example =
        example_follows && first.ends_with(':') && !first.contains(['`', ',', ';']);
    let points_ahead = ["the following ", " below "].iter().any(|ahead| first.contains(ahead))
        && !first.contains("following error");
    let first_says_so = || {
        points_at_failure(first, BEHIND) || GOES_ON_TO_FAIL.is_match(first) && !has_condition(first)
    };
    !leads_to_example && !points_ahead && first_says_so()
        || all.iter().any(|sentence| points_at_failure(sentence, &["above"]))
}

/// Whether a paragraph presents the block below it as the result of the example above it.
pub(super) fn introduces_result(paragraph: &str) -> bool {
    let text = normalised_start(paragraph);
    INTRODUCES_RESULT.is_match(&text) && !has_condition(&text)
}

/// Whether a line is Slurm's refusal of a job, and not the failure of a program that it ran.
pub(super) fn is_refusal(line: &str) -> bool {
    line.contains(": ") && REFUSAL.is_match(line)
}

/// Whether the words on either side of inline code call it wrong. Other code reads `code` in them.
pub(super) fn calls_mention_wrong(before: &str, after: &str) -> bool {
    let after = normalised(after);
    let rest = sentences(&after)[0];
    BEFORE_WRONG_CODE.is_match(&normalised(before))
        || AFTER_WRONG_CODE.is_match(rest) && !has_condition(rest)
}
