//! The English phrases by which pages call an example wrong or right, as regular expressions.
//!
//! Each is a list of alternatives, matched against text in lower case without contractions. A name
//! in braces, such as `{BAD}`, stands for an entry of [`TERMS`]. To teach the checks a phrase, add
//! it to a list here and a page that uses it to `tests/cli/examples/wrong_on_purpose.rs`.

use std::sync::LazyLock;

use regex::Regex;

/// An entry may use those that come after it.
#[rustfmt::skip]
const TERMS: &[(&str, &[&str])] = &[
    // What is said of an example that fails. It follows its subject.
    ("{FAILS}", &["{ADVERB}{FAILURE}{IN_ANY_CASE}"]),
    ("{FAILURE}", &[
        // "will fail to start", "does not work", "never runs"
        "(?:will |would |is going to )?{ADVERB}(?:fails?(?: to (?:run|start|submit)| {AT_ONCE})?|errors? out)",
        "(?:is|are) not going to work",
        "(?:does|do|will|would|did|can) {ADVERB}not {ADVERB}(?:work|do what [a-z ]+|have any effect\
         |be (?:accepted|read|expanded|submitted|scheduled)|run|start|submit)",
        "(?:will |would |can )?never (?:starts?|runs?|be scheduled)|no longer works?|used to work|ha(?:s|ve) no effect",
        "(?:will |would )?(?:pends?|waits?|stays? (?:pending|in the queue)) (?:forever|for ever|indefinitely)",
        // "is rejected", "is not a valid option", "is a common mistake"
        "(?:is|are|will {ADVERB}be|would {ADVERB}be|will get|gets?) {ADVERB}\
         (?:{BAD}|refused|denied|(?:rejected|refused) {AT_ONCE}|ignored|impossible|an? bad idea\
         |not (?:an? )?(?:valid|allowed|correct|accepted|permitted)(?: (?:{THING}|option|value))?\
         |(?:an? )?{BAD} {THING}|an? (?:[a-z]+ )?(?:mistake|error|typo))",
        // "gives the following error", "contains two mistakes", "uses the wrong partition"
        "(?:will |would )?(?:results? in|gives?|produces?|causes?|raises?|leads? to|returns?|throws?\
         |triggers?|yields?) (?:you )?(?:an?|the following|this|the) (?:[a-z]+ )?error(?: message)?",
        "(?:contains?|has|have) (?:an?|one|two|three|several|some) (?:[a-z]+ )?(?:mistake|error|typo|bug|problem)s?(?: in [a-z ]+)?",
        "(?:shows?|contains?|has|uses?|gives?|requests?|specifies|sets?) (?:an?|the) {BAD}(?: [a-z-]+){1,3}",
        "(?:incorrectly|wrongly|mistakenly) [a-z ]+",
    ]),
    // What may follow a failure. Anything else, such as "with MPI programs" or "by PBS", limits it
    // to a case that the example need not be.
    ("{IN_ANY_CASE}", &["(?: (?:correctly|properly|silently|at all|too|either|any ?more|here))?{ENDING}"]),
    ("{ENDING}", &[
        // The end of the clause, or a cause.
        "$|[.:,;!?)]| ?[(–—]| - ",
        r" (?:because|since|as|due|and|so|for (?:[a-z]+ing|lack|example|instance|[a-z ]*reasons?))\b",
        // How Slurm answers, and when.
        " (?:with|like|such as|from) [^;]*(?:error|message|invalid|violat|limit|qos|unable|(?:following|this|output):$)| with:",
        r" (?:by|in|with|under|from) (?:slurm|sbatch|srun|salloc|the (?:[a-z]+ ){0,2}(?:scheduler|system|filter|plugin))\b",
        " (?:on|at|upon|during) (?:job )?submi| (?:when|if) ",
        // "on this cluster", "in the gpu partition, because"
        r" (?:on|in) (?:(?:this|our|the) (?:cluster|system)\b|(?:the )?[a-z0-9_-]+(?: partition| queue| cluster)?(?::$|,? because))",
    ]),
    // "The following job script" and "the script above", but not "jobs above this limit".
    ("{EXAMPLE}", &[
        "(?:the )?(?:following|next|above|previous)(?: {THINGS}|(?: [a-z]+)? (?:option|setting|value)s?)?",
        "(?:this|these|that|such an?) {THINGS}",
        "the {THINGS} (?:shown )?(?:below|above|here|in (?:this|the following) example)",
        "(?:an? )?{THINGS} like (?:this|the following)",
        "this|these|that|it",
    ]),
    ("{CLAUSE_START}", &[
        "^|[,;:(] ?",
        r"\b(?:so|and|but|because|since|thus|hence|therefore|however|then|note that|aware that|for example|for instance) ",
    ]),
    // What may stand between a subject and its failure: ", which …," or "asks for …, so it".
    ("{ASIDE}", &[r", [^,;]+,| \([^)]*\)|,? [^;]*?\b(?:and|but|so it|and it|but it)"]),
    ("{SLURM_REFUSES}", &[
        "(?:slurm|sbatch|srun|salloc|scheduler) (?:will |would )?{ADVERB}(?:rejects?|refuses?|ignores?|(?:does )?not accept)",
    ]),
    ("{DOING}", &["(?:submit|run|writ|us|try|typ|do)[a-z]*"]),
    ("{THINGS}", &["(?:[a-z0-9-]+ ){0,2}{THING}s?"]),
    ("{THING}", &[
        "example|script|job|batch|submission|way|usage|use|version|syntax|request|form|command|order|practice|one",
        "code|sh|slurm|sbatch|line|directive|snippet|combination|configuration|setup|header|specification|attempt|file|[0-9]+",
    ]),
    ("{BAD}", &["wrong|incorrect|bad|invalid|broken|faulty|erroneous|illegal|malformed|failing|rejected|non-working"]),
    ("{AT_ONCE}", &["immediately|at once|right away|outright"]),
    ("{ADVERB}", &["(?:(?:[a-z]+ly|also|then|thus|therefore|always|just|still|all|both) )?"]),
];

/// Matches `before`, then any of the `alternatives`, then `after`.
fn pattern(before: &str, alternatives: &[&str], after: &str) -> Regex {
    let any = |alternatives: &[&str]| format!("(?:{})", alternatives.join("|"));
    let text = [before, &any(alternatives), after].concat();
    let text = TERMS.iter().fold(text, |text, (name, meaning)| text.replace(name, &any(meaning)));
    // Boundaries of ASCII words are enough, and far cheaper.
    Regex::new(&text.replace(r"\b", r"(?-u:\b)")).expect("the tests compile every pattern")
}

/// Makes a [`pattern`] of each `NAME = "before" ["one", "another"] "after";`.
macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $before:literal $alternatives:tt $after:literal;)*) => {
        $($(#[$doc])* pub(super) static $name: LazyLock<Regex> =
            LazyLock::new(|| pattern($before, &$alternatives, $after));)*
    };
}

patterns! {
    SENTENCE_END = "" ["[.!?] "] "";
    FAILS = r"\b" ["{FAILS}"] "";

    /// A label that is nothing but a verdict: "Wrong way", "Common mistakes", "What not to do".
    WRONG_LABEL = "^" [
        "(?:this is |example of )?(?:an? |the )?{BAD}(?: (?:[a-z]+ )?(?:{THING}|examples))*",
        "(?:the )?(?:old|obsolete)(?: (?:way|syntax|form|script|command))?",
        "(?:do not|never|avoid)(?: (?:do|use|write|try))?(?: this| that)?|do nots|failure",
        "not (?:ok|okay|correct|allowed|valid|working|like this|this)|(?:this )?{FAILS}",
        "(?:what|how) not to .*|(?:an? |the )?{BAD} way .*",
        "(?:(?:some )?(?:common|typical|frequent) )?(?:mistake|pitfall|anti ?pattern)s?(?: to avoid| in .*)?",
        "counter ?examples?|(?:spot|find) the (?:mistake|error|bug)s?|what is wrong.*",
        "(?:an?|examples?) (?:[a-z]+ ){0,3}(?:that|which) {FAILS}",
    ] "$";
    RIGHT_LABEL = "^(?:this is |an? |the )?" [
        "right|correct(?:ed|ly)?|good|better|valid|ok|okay|fix(?:ed)?|solution|working|works",
        "this works|recommended|instead|after$|new$|do$|do this|use this",
    ] r"\b";
    /// A comment in code that leaves out its subject: "ignored!", "typo", "will not work".
    TERSE_FAILURE = "^" [
        "(?:error|typo)(?:$|[:!,]| -)|no!",
        "(?:ignored|rejected|refused|too late|not (?:read|expanded)|(?:wrong|incorrect|invalid)(?: [a-z-]+){0,2}){IN_ANY_CASE}",
        "{FAILS}",
    ] "";

    /// Words that limit a failure to some case.
    CONDITION = "" [
        r"\b(?:if|unless|when|whenever|otherwise|or else|in case|may|might|sometimes|until|as is|whether|fails? over|wrong to|to (?:avoid|prevent|fix|solve))\b",
        r"(?:^|fails? |work )without\b",
    ] "";
    /// A condition that only says that the example is run: "if you submit this".
    IF_THE_EXAMPLE_IS_RUN = "" [
        r"\b(?:if|when) (?:you |we )?(?:try to )?(?:submit|run|write|use|try|type|do)(?:ted)?(?: [a-z]+){0,3}? (?:this|it|the following|below|above)\b",
        "when submitted|(?:may|might) be tempt",
    ] "";

    // In these four, the group holds the words that point at the example.
    /// "The script above fails", "submitting this asks for too much, so Slurm refuses it".
    EXAMPLE_FAILS = "{CLAUSE_START}(?:{DOING} )?({EXAMPLE})" ["{ASIDE}? {FAILS}", r",? [^;]*{SLURM_REFUSES} it\b"] "";
    FAILS_IF_RUN = r"\b" ["(?:if|when) (?:you|we) (?:try to )?{DOING} ({EXAMPLE}),? (?:it|the job) {FAILS}"] "";
    ITS_JOB_FAILS = "^" ["in (this|the following|the above) {THINGS}(?:[^;]*(?:,| and| so))? the job {FAILS}"] "";
    SLURM_REFUSES_IT = r"\b" ["{SLURM_REFUSES} ({EXAMPLE}){IN_ANY_CASE}"] "";

    /// A sentence that presents what follows as wrong.
    ANNOUNCES_FAILURE = "" [
        // "Here is a broken script", "a common mistake is", "spot the error"
        r"\b(?:here is|this is|following is|below is|consider|example of|shows) (?:an? |the |this )?{ADVERB}{BAD} {THING}",
        r"\b(?:(?:following|this) {ADVERB}{BAD} {THING}|what (?:not to|you (?:should|must) not) do|how not to|avoid [a-z]+ like (?:this|the following))",
        r"\b(?:(?:common|typical|frequent|classic) (?:mistake|error|pitfall) (?:is|would be|looks)|(?:this|following) (?:common )?mistake|(?:this|following) by mistake)",
        r"\b(?:what is wrong (?:with|in|here)|(?:spot|find) the (?:mistake|error|bug)|(?:deliberate|intentional)(?:ly)? (?:{BAD}|mistake|error|typo)|{BAD} on purpose)",
        r"\b(?:example of|here is|shows) an? (?:[a-z]+ ){1,2}(?:that|which) (?:{FAILS}|(?:slurm|sbatch) (?:will )?(?:reject|refuse))",
        // "Do not do this:", "never combine them like this:"
        r"\b(?:do not|never|must not|should not|can not|avoid) (?:do|write|use|try|type|run|submit|doing|writing|using) (?:this|these|the following|something like|it like)(?: [a-z]+)?[:.!]",
        r"\b(?:do not|never|must not|should not|can not) (?:write|use|put|place|combine|mix|request|specify) [^;]*(?:like this|like so|as in|as follows|as below|such as|for example)[a-z ]*[:.]$",
        // "Asking for both will fail:", "instead of:"
        "^[a-z]+ing [^,;]* (?:will fail|(?:results? in|gives?|causes?) an error|(?:is|will be) (?:rejected|refused)):$",
        "^(?:so |that is, )?(?:instead of|rather than|and not|but not)(?: [a-z]+){0,3}:?$",
    ] "";
    /// Words that present what follows as the way to do it, or tell the reader to do it.
    REMEDY = "" [
        r"\b(?:instead[:,.]|correct(?:ed|ly)? (?:way|form|version|script|syntax|is)|fix(?:ed)?\b|solution|should (?:be|read|look)|right way)",
        r"\b(?:(?:an?|the|is) (?:complete|safe|working|good|proper|recommended|accepted|valid|better)\b|template|helps|solves|avoids)",
        r"(?:^|[,;:] (?:so |but |and )?)(?:please |you (?:should|must|can|need to) )?(?:use|add|write|try|change|set|put|move|request|ask|specify|increase|reduce|bind|make sure)\b",
    ] "";
    FOR_EXAMPLE = "(?:^|, )" ["for (?:example|instance)|as in|such as|like this"] "(?: this| here)?[:,.]?$";
    /// A sentence that goes on from the example above it: "which fails", "the job is rejected".
    GOES_ON_TO_FAIL = "^" ["which |and |the (?:job|script|submission) "] "?{FAILS}";
    /// A paragraph that presents the next block as the result of the example above it.
    INTRODUCES_RESULT = "^" [
        "(?:the )?(?:output|result|error|response)(?: message)?(?: is| will be)?:?$",
        r"(?:which |this |it )?(?:will )?(?:gives?|prints?|returns?|produces?|results? in|yields?)\b",
        "(?:and |then )?(?:you|we) (?:will |would )?(?:get|see|receive)",
        "(?:slurm|sbatch|srun|salloc) (?:will )?(?:answer|respond|repl|say|print|report|complain)",
        "(?:submitting|running) (?:it|this)",
    ] "";
    /// A line of output in which Slurm refuses a job.
    REFUSAL = r"(?i)^[\s#>=-]*" [
        "(?:sbatch|salloc): error|error: (?:batch job submission|job submit/allocate) failed",
        "(?:sbatch|salloc|srun): (?:unrecognized|invalid|option )",
        "srun: error: .*(?:unable to allocate|invalid|violates|qos|limit|not available|mutually exclusive)",
    ] "";

    /// What comes before inline code that is wrong: "do not use", "the deprecated option".
    BEFORE_WRONG_CODE = "" [
        "\\b(?:not|never|avoid|instead of|rather than|in place of|replaces?|is no|has no|no longer|formerly|previously\
         |old|former|obsolete|deprecated|misspelling|misspelt|misspelled|typo|mistake is to|{BAD})[:,]?\
         (?: (?:use|using|write|writing|specify|specifying|pass|type|the|an?|option|flag|such as|like|as))*\
         (?: code(?:,| or| nor))*",
        "[❌✗✘]",
    ] r" ?\(?$";
    /// What comes after it: "does not work", "has been removed".
    AFTER_WRONG_CODE = "^(?:(?:,| ?or| ?and) code)* ?(?:(?:option|flag|partition|qos|syntax|form|directive) )?" [
        "{FAILS}",
        "(?:is|are|was|were|has been|have been) (?:now )?(?:removed|retired|renamed|replaced|obsolete|no longer|not an? (?:slurm )?option)",
        r"(?:does|do) not exist|no longer exists?|\({BAD}\)|[❌✗✘]",
    ] "";
}
