//! The English in which pages call an example wrong, or right.
//!
//! A word such as "error" or "not" is never enough. A label must be nothing but a verdict. A
//! sentence must have the example as its subject, and hold without a condition or a limit.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stance {
    Wrong,
    Right,
}

type Pattern = LazyLock<Regex>;

/// Only so many bytes of a paragraph are read, at the end that touches the example.
const REACH: usize = 600;

const CROSSES: [char; 7] = ['❌', '✗', '✘', '✖', '🚫', '⛔', '👎'];
const TICKS: [char; 4] = ['✅', '✓', '✔', '👍'];

const BAD: &str = "wrong|incorrect|bad|invalid|broken|faulty|erroneous|illegal|malformed|failing|\
                   rejected|non-working";
const THING: &str = "example|script|job|batch|submission|way|usage|use|version|syntax|request|form|\
                     command|order|practice|one|code|sh|slurm|sbatch|line|directive|snippet|\
                     combination|configuration|setup|header|specification|attempt|file|[0-9]+";
const AT_ONCE: &str = "(?:immediately|at once|right away|outright)";
const ADVERB: &str = "(?:(?:[a-z]+ly|also|then|thus|therefore|always|just|still|all|both) )?";

/// What may follow a failure: the end of the clause, a cause, or how Slurm answers. Anything else,
/// such as "with MPI programs" or "by PBS", limits it to a case that the example need not be.
const IN_ANY_CASE: &str = "(?: (?:correctly|properly|silently|at all|too|either|any ?more|here))?\
    (?:$|[.:,;!?)]| ?[(–—]| - \
    | (?:because|since|as|due|and|so|for (?:[a-z]+ing|lack|example|instance|[a-z ]*reasons?))\\b\
    | (?:with|like|such as|from) [^;]*(?:error|message|invalid|violat|limit|qos|unable|(?:following|this|output):$)| with:\
    | (?:by|in|with|under|from) (?:slurm|sbatch|srun|salloc|the (?:[a-z]+ ){0,2}(?:scheduler|system|filter|plugin))\\b\
    | (?:on|at|upon|during) (?:job )?submi| (?:when|if) \
    | (?:on|in) (?:(?:this|our|the) (?:cluster|system)\\b|(?:the )?[a-z0-9_-]+(?: partition| queue| cluster)?(?::$|,? because)))";

/// What is said of an example that fails. It follows its subject.
static FAILS: LazyLock<String> = LazyLock::new(|| {
    format!(
        "{ADVERB}(?:\
         (?:will |would |is going to )?{ADVERB}(?:fails?(?: to (?:run|start|submit)| {AT_ONCE})?|errors? out)|(?:is|are) not going to work\
         |(?:does|do|will|would|did|can) {ADVERB}not {ADVERB}(?:work|do what [a-z ]+|have any effect\
           |be (?:accepted|read|expanded|submitted|scheduled)|run|start|submit)\
         |(?:will |would |can )?never (?:starts?|runs?|be scheduled)|no longer works?|used to work|ha(?:s|ve) no effect\
         |(?:will |would )?(?:pends?|waits?|stays? (?:pending|in the queue)) (?:forever|for ever|indefinitely)\
         |(?:is|are|will {ADVERB}be|would {ADVERB}be|will get|gets?) {ADVERB}(?:{BAD}|refused|denied|(?:rejected|refused) {AT_ONCE}|ignored|impossible|an? bad idea\
           |not (?:an? )?(?:valid|allowed|correct|accepted|permitted)(?: (?:{THING}|option|value))?\
           |(?:an? )?(?:{BAD}) (?:{THING})|an? (?:[a-z]+ )?(?:mistake|error|typo))\
         |(?:will |would )?(?:results? in|gives?|produces?|causes?|raises?|leads? to|returns?|throws?\
           |triggers?|yields?) (?:you )?(?:an?|the following|this|the) (?:[a-z]+ )?error(?: message)?\
         |(?:contains?|has|have) (?:an?|one|two|three|several|some) (?:[a-z]+ )?(?:mistake|error|typo|bug|problem)s?(?: in [a-z ]+)?\
         |(?:shows?|contains?|has|uses?|gives?|requests?|specifies|sets?) (?:an?|the) (?:{BAD})(?: [a-z-]+){{1,3}}\
         |(?:incorrectly|wrongly|mistakenly) [a-z ]+\
         ){IN_ANY_CASE}"
    )
});

fn pattern(text: &str) -> Regex {
    // Boundaries of ASCII words are enough, and far cheaper.
    Regex::new(&text.replace("\\b", "(?-u:\\b)")).expect("the tests compile every pattern")
}

/// In lower case, with single spaces and without contractions.
fn plain(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let text = words.join(" ").to_lowercase().replace('’', "'").replace("won't", "will not");
    let text = text.replace("can't", "can not").replace("cannot", "can not").replace("n't", " not");
    text.replace("what's", "what is")
        .replace("here's", "here is")
        .replace("e.g.", "for example")
        .replace("i.e.", "that is")
}

fn sentences(text: &str) -> Vec<&str> {
    static END: Pattern = LazyLock::new(|| pattern("[.!?] "));
    let mut start = 0;
    let ends = END.find_iter(text).map(|end| end.end()).chain([text.len()]);
    ends.map(|end| text[std::mem::replace(&mut start, end)..end].trim()).collect()
}

/// The stance of a heading, a title, a tab's label or a column's head.
pub(super) fn of_label(label: &str) -> Option<Stance> {
    static WRONG: Pattern = LazyLock::new(|| {
        pattern(&format!(
            "^(?:(?:this is |example of )?(?:an? |the )?(?:{BAD})(?: (?:[a-z]+ )?(?:{THING}|examples))*\
             |(?:the )?(?:old|obsolete)(?: (?:way|syntax|form|script|command))?\
             |(?:do not|never|avoid)(?: (?:do|use|write|try))?(?: this| that)?|do nots|failure\
             |not (?:ok|okay|correct|allowed|valid|working|like this|this)|(?:this )?{fails}\
             |(?:what|how) not to .*|(?:an? |the )?(?:{BAD}) way .*|(?:(?:some )?(?:common|typical|frequent) )?(?:mistake|pitfall|anti ?pattern)s?(?: to avoid| in .*)?\
             |counter ?examples?|(?:spot|find) the (?:mistake|error|bug)s?|what is wrong.*\
             |(?:an?|examples?) (?:[a-z]+ ){{0,3}}(?:that|which) {fails})$",
            fails = *FAILS
        ))
    });
    static RIGHT: Pattern = LazyLock::new(|| {
        pattern(
            "^(?:this is |an? |the )?(?:right|correct(?:ed|ly)?|good|better|valid|ok|okay|fix(?:ed)?\
             |solution|working|works|this works|recommended|instead|after$|new$|do$|do this|use this)\\b",
        )
    });
    let label = plain(&label[..label.floor_char_boundary(REACH)]).replace(" - ", ":");
    let parts = label.split([':', '(', ')', ',', ';', '–', '—', '!']).map(|part| {
        let words = part.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.skip_while(|word| word.parse::<u8>().is_ok()).collect::<Vec<_>>().join(" ")
    });
    // In "begin, end, fail", it is a type of mail.
    let parts: Vec<String> =
        parts.map(|part| if part == "fail" { String::new() } else { part }).collect();
    if label.contains(TICKS) || RIGHT.is_match(&parts[0]) {
        Some(Stance::Right)
    } else if label.contains(CROSSES)
        || parts.iter().filter(|part| !part.is_empty()).eq(["before"])
        || parts.iter().any(|part| WRONG.is_match(part))
    {
        Some(Stance::Wrong)
    } else {
        parts.iter().any(|part| RIGHT.is_match(part)).then_some(Stance::Right)
    }
}

/// The stance of a comment in code, which may leave out its subject.
pub(super) fn of_comment(comment: &str) -> Option<Stance> {
    static TERSE: Pattern = LazyLock::new(|| {
        pattern(&format!(
            "^(?:(?:error|typo)(?:$|[:!,]| -)|no!|(?:ignored|rejected|refused|too late|not (?:read|expanded)\
             |(?:wrong|incorrect|invalid)(?: [a-z-]+){{0,2}}){IN_ANY_CASE}|{})",
            *FAILS
        ))
    });
    let text = plain(&comment[..comment.floor_char_boundary(REACH)]);
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let says_so =
        || TERSE.is_match(text) && !has_condition(text) || points_at_failure(text, ANY_WAY);
    of_label(comment).or_else(|| says_so().then_some(Stance::Wrong))
}

const FORWARD: &[&str] = &["following", "below", "next"];
const BACKWARD: &[&str] = &["this", "these", "here", "above", "previous", "that", "it", "such"];
const NOT_BACKWARD: &[&str] = &["following", "below", "next", "this", "these", "here"];
const ANY_WAY: &[&str] = &["following", "below", "next", "this", "these", "here", "above"];

/// Whether a failure only comes about in some case, which the example need not be.
fn has_condition(sentence: &str) -> bool {
    static CONDITION: Pattern = LazyLock::new(|| {
        pattern(
            "\\b(?:if|unless|when|whenever|otherwise|or else|in case|may|might|sometimes|until|as is\
             |whether|fails? over|wrong to|to (?:avoid|prevent|fix|solve))\\b|(?:^|fails? |work )without\\b",
        )
    });
    static OF_THE_EXAMPLE: Pattern = LazyLock::new(|| {
        pattern(
            "\\b(?:if|when) (?:you |we )?(?:try to )?(?:submit|run|write|use|try|type|do)(?:ted)?\
             (?: [a-z]+){0,3}? (?:this|it|the following|below|above)\\b|when submitted|(?:may|might) be tempt",
        )
    });
    let claim = sentence.split(" because ").next().unwrap_or(sentence);
    CONDITION.is_match(&OF_THE_EXAMPLE.replace(claim, ""))
}

/// Whether a sentence says that an example fails, and refers to it by one of the `pointers`.
fn points_at_failure(sentence: &str, pointers: &[&str]) -> bool {
    static CLAIMS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        let things = format!("(?:[a-z0-9-]+ ){{0,2}}(?:{THING})s?");
        // "The following job script" and "the script above", but not "jobs above this limit".
        let example = format!(
            "(?:(?:the )?(?:following|next|above|previous)(?: {things}|(?: [a-z]+)? (?:option|setting|value)s?)?|(?:this|these|that|such an?) {things}\
             |the {things} (?:shown )?(?:below|above|here|in (?:this|the following) example)\
             |(?:an? )?{things} like (?:this|the following)|this|these|that|it)"
        );
        let clause = "(?:^|[,;:(] ?|\\b(?:so|and|but|because|since|thus|hence|therefore|however|then|note that|aware that|for example|for instance) )";
        let doing = "(?:submit|run|writ|us|try|typ|do)[a-z]*";
        // What may stand between the subject and its failure: ", which …," or "asks for …, so it".
        let aside = "(?:, [^,;]+,| \\([^)]*\\)|,? [^;]*?\\b(?:and|but|so it|and it|but it))?";
        let refuses = format!(
            "(?:slurm|sbatch|srun|salloc|scheduler) (?:will |would )?{ADVERB}(?:rejects?|refuses?|ignores?|(?:does )?not accept)"
        );
        [
            format!(
                "{clause}(?:{doing} )?({example})(?:{aside} {}|,? [^;]*{refuses} it\\b)",
                *FAILS
            ),
            format!(
                "\\b(?:if|when) (?:you|we) (?:try to )?{doing} ({example}),? (?:it|the job) {}",
                *FAILS
            ),
            format!(
                "^in (this|the following|the above) {things}(?:[^;]*(?:,| and| so))? the job {}",
                *FAILS
            ),
            format!("\\b{refuses} ({example}){IN_ANY_CASE}"),
        ]
        .map(|claim| pattern(&claim))
    });
    let mut subjects = CLAIMS.iter().flat_map(|claim| claim.captures_iter(sentence));
    subjects.any(|subject| subject[1].split(' ').any(|word| pointers.contains(&word)))
        && !has_condition(sentence)
}

/// The stance of the paragraph before an example. If it `follows_code`, "this" may look back.
pub(super) fn of_lead_in(paragraph: &str, follows_code: bool) -> Option<Stance> {
    static ANNOUNCES: Pattern = LazyLock::new(|| {
        pattern(&format!(
            "\\b(?:(?:here is|this is|following is|below is|consider|example of|shows) (?:an? |the |this )?{ADVERB}(?:{BAD}) (?:{THING})\
             |(?:following|this) {ADVERB}(?:{BAD}) (?:{THING})|what (?:not to|you (?:should|must) not) do|how not to|avoid [a-z]+ like (?:this|the following)\
             |(?:common|typical|frequent|classic) (?:mistake|error|pitfall) (?:is|would be|looks)|(?:this|following) (?:common )?mistake|(?:this|following) by mistake\
             |what is wrong (?:with|in|here)|(?:spot|find) the (?:mistake|error|bug)|(?:deliberate|intentional)(?:ly)? (?:{BAD}|mistake|error|typo)\
             |(?:{BAD}) on purpose|(?:example of|here is|shows) an? (?:[a-z]+ ){{1,2}}(?:that|which) (?:{fails}|(?:slurm|sbatch) (?:will )?(?:reject|refuse))\
             |(?:do not|never|must not|should not|can not|avoid) (?:do|write|use|try|type|run|submit|doing|writing|using) (?:this|these|the following|something like|it like)(?: [a-z]+)?[:.!]\
             |(?:do not|never|must not|should not|can not) (?:write|use|put|place|combine|mix|request|specify) [^;]*(?:like this|like so|as in|as follows|as below|such as|for example)[a-z ]*[:.]$)\
             |^[a-z]+ing [^,;]* (?:will fail|(?:results? in|gives?|causes?) an error|(?:is|will be) (?:rejected|refused)):$\
             |^(?:so |that is, )?(?:instead of|rather than|and not|but not)(?: [a-z]+){{0,3}}:?$",
            fails = *FAILS
        ))
    });
    static REMEDY: Pattern = LazyLock::new(|| {
        pattern(
            "\\b(?:instead[:,.]|correct(?:ed|ly)? (?:way|form|version|script|syntax|is)|fix(?:ed)?\\b|solution|should (?:be|read|look)|right way\
             |(?:an?|the|is) (?:complete|safe|working|good|proper|recommended|accepted|valid|better)\\b|template|helps|solves|avoids)\
             |(?:^|[,;:] (?:so |but |and )?)(?:please |you (?:should|must|can|need to) )?\
              (?:use|add|write|try|change|set|put|move|request|ask|specify|increase|reduce|bind|make sure)\\b",
        )
    });
    static ILLUSTRATES: Pattern = LazyLock::new(|| {
        pattern(
            "(?:^|, )(?:for (?:example|instance)|as in|such as|like this)(?: this| here)?[:,.]?$",
        )
    });
    static FAILURE: Pattern = LazyLock::new(|| pattern(&format!("\\b{}", *FAILS)));
    let text =
        plain(&paragraph[paragraph.ceil_char_boundary(paragraph.len().saturating_sub(REACH))..]);
    let all = sentences(&text);
    let (&last, earlier) = all.split_last()?;
    let pointers = if last.ends_with(':') || !follows_code { NOT_BACKWARD } else { FORWARD };
    let says_wrong = |sentence: &str, pointers| {
        ANNOUNCES.is_match(sentence) && !has_condition(sentence)
            || points_at_failure(sentence, pointers)
    };
    // In "this fails, so write:" the remedy has the last word, and in "if you write this, it fails" not.
    let failure_end =
        FAILURE.find_iter(last).chain(ANNOUNCES.find_iter(last)).map(|m| m.end()).max();
    if REMEDY
        .find_at(last, failure_end.map_or(0, |end| last.floor_char_boundary(end - 1)))
        .is_some()
    {
        return Some(Stance::Right);
    }
    let rule = if last.contains(", ") { Some(last) } else { earlier.last().copied() };
    let illustrates_failure = ILLUSTRATES.is_match(last)
        && rule.is_some_and(|rule| {
            // That comments are ignored is no fault, but that a directive is ignored is one.
            let is_harmless =
                rule.contains("ignored") && !rule.contains("sbatch") && !rule.contains("directive");
            (FAILURE.is_match(rule) || ANNOUNCES.is_match(rule))
                && !is_harmless
                && !has_condition(rule)
                && !REMEDY.is_match(rule)
        });
    let earlier_pointers = if last.ends_with(':') { FORWARD } else { pointers };
    let is_wrong = says_wrong(last, pointers)
        || illustrates_failure
        || earlier.iter().any(|sentence| points_at_failure(sentence, earlier_pointers))
        || !follows_code && !last.ends_with(':') && earlier.iter().any(|s| says_wrong(s, FORWARD));
    let as_label =
        || of_label(last).filter(|_| last.split(' ').count() <= 8 && !has_condition(last));
    is_wrong.then_some(Stance::Wrong).or_else(as_label)
}

/// Whether the paragraph after an example says that it fails.
pub(super) fn looks_back_at_failure(paragraph: &str, example_follows: bool) -> bool {
    static GOES_ON: Pattern = LazyLock::new(|| {
        pattern(&format!("^(?:which |and |the (?:job|script|submission) )?{}", *FAILS))
    });
    let text = plain(&paragraph[..paragraph.floor_char_boundary(REACH)]);
    let all = sentences(&text);
    let first = all[0];
    let looks_ahead = example_follows && first.ends_with(':') && !first.contains(['`', ',', ';'])
        || ["the following ", " below "].iter().any(|ahead| first.contains(ahead))
            && !first.contains("following error");
    !looks_ahead
        && (points_at_failure(first, BACKWARD) || GOES_ON.is_match(first) && !has_condition(first))
        || all.iter().any(|sentence| points_at_failure(sentence, &["above"]))
}

/// Whether a paragraph presents the block below it as the result of the example above it.
pub(super) fn introduces_result(paragraph: &str) -> bool {
    static RESULT: Pattern = LazyLock::new(|| {
        pattern(
            "^(?:(?:the )?(?:output|result|error|response)(?: message)?(?: is| will be)?:?$|(?:which |this |it )?(?:will )?(?:gives?|prints?|returns?|produces?|results? in|yields?)\\b\
             |(?:and |then )?(?:you|we) (?:will |would )?(?:get|see|receive)|(?:slurm|sbatch|srun|salloc) (?:will )?(?:answer|respond|repl|say|print|report|complain)\
             |(?:submitting|running) (?:it|this))",
        )
    });
    let text = plain(&paragraph[..paragraph.floor_char_boundary(REACH)]);
    RESULT.is_match(&text) && !has_condition(&text)
}

/// Whether a line is Slurm's refusal of a job, and not the failure of a program that it ran.
pub(super) fn is_refusal(line: &str) -> bool {
    static REFUSAL: Pattern = LazyLock::new(|| {
        pattern(
            "(?i)^[\\s#>=-]*(?:(?:sbatch|salloc): error|error: (?:batch job submission|job submit/allocate) failed\
             |(?:sbatch|salloc|srun): (?:unrecognized|invalid|option )\
             |srun: error: .*(?:unable to allocate|invalid|violates|qos|limit|not available|mutually exclusive))",
        )
    });
    line.contains(": ") && REFUSAL.is_match(line)
}

/// Whether the words on either side of inline code call it wrong. Other code reads `code` in them.
pub(super) fn calls_mention_wrong(before: &str, after: &str) -> bool {
    static BEFORE: Pattern = LazyLock::new(|| {
        pattern(&format!(
            "(?:\\b(?:not|never|avoid|instead of|rather than|in place of|replaces?|is no|has no|no longer|formerly|previously\
             |old|former|obsolete|deprecated|misspelling|misspelt|misspelled|typo|mistake is to|{BAD})[:,]?\
             (?: (?:use|using|write|writing|specify|specifying|pass|type|the|an?|option|flag|such as|like|as))*\
             (?: code(?:,| or| nor))*|[❌✗✘]) ?\\(?$"
        ))
    });
    static AFTER: Pattern = LazyLock::new(|| {
        pattern(&format!(
            "^(?:(?:,| ?or| ?and) code)* ?(?:(?:option|flag|partition|qos|syntax|form|directive) )?(?:{}\
             |(?:is|are|was|were|has been|have been) (?:now )?(?:removed|retired|renamed|replaced|obsolete|no longer|not an? (?:slurm )?option)\
             |(?:does|do) not exist|no longer exists?|\\((?:{BAD})\\)|[❌✗✘])",
            *FAILS
        ))
    });
    let after = plain(after);
    let rest = sentences(&after)[0];
    BEFORE.is_match(&plain(before)) || AFTER.is_match(rest) && !has_condition(rest)
}
