//! Examples that their page calls wrong, and examples that only stand near such words.

use super::{counts, fenced, indented, on_birch};
use crate::support::Site;

const BAD: &str = "```bash\n#!/bin/bash\n#SBATCH --mem=1.5G\n```\n";
const REFUSAL: &str = "```\nsbatch: error: Invalid --mem specification\n```\n";

/// The pages that have a finding, and those that have none.
fn sorted(pages: &[String]) -> (Vec<&str>, Vec<&str>) {
    let name = |n: usize| format!("birch/{n}.md");
    let site = pages.iter().enumerate().fold(Site::birch(), |site, (n, p)| site.page(&name(n), p));
    let places = site.check().places();
    let (mut found, mut silent) = (Vec::new(), Vec::new());
    for (n, page) in pages.iter().enumerate() {
        let has_finding = places.iter().any(|place| place.contains(&name(n)));
        if has_finding { &mut found } else { &mut silent }.push(page.as_str());
    }
    (found, silent)
}

#[track_caller]
fn assert_sorts(page: impl Fn(&str) -> String, wrong: &[&str], others: &[&str]) {
    let pages = |texts: &[&str]| texts.iter().map(|text| page(text)).collect::<Vec<_>>();
    let (wrong, others) = (pages(wrong), pages(others));
    assert_eq!((sorted(&wrong).0, sorted(&others).1), (vec![], vec![]), "(reported, excused)");
}

#[test]
fn a_lead_in_may_call_an_example_wrong() {
    let wrong = [
        "The following script will fail:",
        "This does **not** work:",
        "This won't work, because sizes are whole numbers:",
        "The script below is rejected.",
        "The following request is invalid. It has a fraction.",
        "Sizes are whole numbers, so this is wrong:",
        "Slurm will reject the following job:",
        "If you submit the following script, it will be refused:",
        "The following script, which asks for a fraction, fails:",
        "The following job will never start:",
        "A common mistake is to give a fraction:",
        "Here is an incorrect example:",
        "Here is an example of what not to do:",
        "Here is a job script that fails:",
        "Can you spot the mistake?",
        "This script contains a deliberate error:",
        "Don't do this:",
        "Do not write sizes like this:",
        "Fractions are not allowed. For example:",
        "Instead of:",
        "The example below shows an invalid size:",
        "You may be surprised. Users often write this by mistake:",
        "This used to work, but no longer does:",
        "**Wrong:**",
        "Incorrect (a fraction):",
        "❌ A fraction",
        "Thus the following sbatch options are invalid:",
        "In this example the size has a fraction, and the job will be rejected:",
        "Giving a fraction will result in an error:",
        "The following example shows a job that Slurm refuses:",
        "The following job will not run on Birch:",
        "The script below has a fraction, so Slurm refuses it:",
        "The following script has a fraction and will be rejected:",
        "A common mistake is to give a fraction. For example:",
    ];
    let others = [
        "If your job fails with an error, ask for more memory:",
        "To avoid this error, use the following script:",
        "Do not forget to set the memory:",
        "Do not run jobs on the login node. Submit this:",
        "Add the following line, otherwise the job will fail:",
        "Without the following line the job will fail:",
        "This is not the default, so set it:",
        "The following script restarts a job that fails:",
        "This script sends mail when the job fails:",
        "The following script does not use MPI:",
        "This script has an error file of its own:",
        "The default does not work. Use this instead:",
        "This fails with the default, so use:",
        "Large jobs are rejected. Ask for less:",
        "This will fail if you have no account:",
        "Errors go to the same file:",
        "Instead of the default, ask for:",
        "Correct:",
        "The following script checks whether the input is invalid:",
        "This avoids a common mistake:",
        "The following example does not work on the GPU nodes, only on CPU nodes:",
        "This script skips invalid input files:",
        "This is slower, but it does not need a licence:",
        "Jobs exceeding the limits below are rejected.",
        "Comments are ignored. For example:",
    ];
    assert_sorts(|text| format!("{text}\n\n{BAD}"), &wrong, &others);
}

#[test]
fn what_follows_may_call_an_example_wrong() {
    let refused = |text: &str| format!("{text}\n\n{REFUSAL}");
    let wrong = [
        "This fails, because sizes are whole numbers.",
        "The script above is wrong.",
        "The job is rejected at once, because sizes are whole numbers.",
        "This fails with `Invalid --mem specification`.",
        "Such a job is rejected at submission.",
        "will be rejected by Slurm.",
        "!!! warning\n    This job will never start.",
        REFUSAL,
        "```console\n$ sbatch job.sh\nsbatch: error: Invalid --mem specification\n```",
        &refused("Output:"),
        &refused("You will see:"),
        &refused("This results in the following error:"),
    ];
    let others = [
        "This will fail if you have no account.",
        "Errors are written to a file.",
        "This will not work with MPI programs.",
        "This is not allowed for trial accounts.",
        "This has no effect on the time limit.",
        "Jobs above this limit will be rejected.",
        "Omitting this results in an error.",
        "This job will not start immediately.",
        "This example will not run as is: name your own program.",
        "This makes sure the job fails early.",
        "Jobs that ask for more are rejected.",
        "This does not work:\n\n```\nsrun -n 1 a\n```",
        &refused("If you leave out the account, you will see:"),
        &refused("## Errors"),
        "```\nsrun: error: n001: task 0: Segmentation fault\n```",
        "```console\n$ sbatch -p debug job.sh\nsbatch: error: QOSMaxWallDuration\n```",
    ];
    assert_sorts(|text| format!("{BAD}\n{text}\n"), &wrong, &others);
}

#[test]
fn a_heading_a_title_a_tab_or_an_admonition_may_call_an_example_wrong() {
    let wrong = [
        "Wrong",
        "Bad example",
        "Example 2 (incorrect)",
        "Don't",
        "What not to do",
        "Common mistakes",
        "This will not work",
        "broken_job.sh",
    ];
    let others = [
        "Errors",
        "Troubleshooting",
        "Invalid partition",
        "Do not share nodes",
        "Failed jobs",
        "Jobs that fail",
        "Wrong results with hyperthreading",
        "Old version",
        "Before, during and after the job",
        "Right",
    ];
    let titled = |text: &str| BAD.replacen("bash", &format!("bash title=\"{text}\""), 1);
    assert_sorts(titled, &wrong, &others);
    assert_sorts(|text| format!("## {text}\n\n### Sizes\n\n{BAD}"), &wrong, &others);
    assert_sorts(|text| format!("=== \"{text}\"\n\n{}", indented(BAD)), &wrong, &others);
    assert_sorts(|text| format!("!!! note \"{text}\"\n\n{}", indented(BAD)), &wrong, &others);
    assert_sorts(|kind| format!("!!! {kind}\n\n{}", indented(BAD)), &["failure"], &["warning"]);
    let mended = ["Write this instead:", "### Solution", "## Next", "A complete script:"];
    assert_sorts(|text| format!("## Common mistakes\n\n{text}\n\n{BAD}"), &["A size:"], &mended);
}

#[test]
fn a_comment_or_the_output_may_call_some_lines_wrong() {
    let wrong = [
        "# WRONG\n#SBATCH --mem=1.5G",
        "# This will fail\n#!/bin/bash\n\n# memory\n#SBATCH --mem=1.5G",
        "#!/bin/bash\n# Wrong: a fraction\n#SBATCH --mem=1.5G\n# Right\n#SBATCH --mem=1G",
        "#SBATCH --mem=1.5G  # error: not a whole number",
        "#SBATCH --mem=1.5G\n# ^ does not work",
        "#!/bin/bash\n#SBATCH --mem=1.5G  <-- wrong!",
        "#!/bin/bash\nmodule load gcc\n#SBATCH -n 2  # ignored!",
        "#!/bin/bash\n#SBATCH -o $USER.log  # will not work",
        "Bad:\nsrun --mem=1.5G a",
        "$ srun -p old a\nsrun: error: invalid partition specified: old",
        "$ cat job\n#!/bin/sh\n#SBATCH -p old\n$ sbatch job\nsbatch: error: invalid partition",
    ];
    let others = [
        "# Wrong\n#SBATCH -n 1\n# Right\n#SBATCH --mem=1.5G",
        "#SBATCH -n 1  # wrong\n#SBATCH --mem=1.5G",
        "#SBATCH --mem=1.5G  # do not change this",
        "#SBATCH --mem=1.5G  # otherwise the job fails",
        "#SBATCH --mem=1.5G  # fails if too small",
        "# Error file\n#SBATCH --mem=1.5G",
        "# ignored by PBS\n#SBATCH --mem=1.5G",
        "# These lines are ignored by the shell\n#SBATCH --mem=1.5G",
        "#!/bin/bash\n# fail on the first error\n#SBATCH --mem=1.5G",
        "#SBATCH --mem=1.5G  # invalid values are rejected",
        "# not more than this\n#SBATCH --mem=1.5G",
        "$ srun -p old a\nok\n$ srun -t 9-0 a\nsrun: error: Unable to allocate resources",
    ];
    assert_sorts(fenced, &wrong, &others);
}

#[test]
fn a_sentence_or_a_column_may_call_inline_code_wrong() {
    let wrong = [
        "Write `--qos=long`, not @.",
        "Use `--qos=long` instead of @.",
        "Do not use @ for jobs.",
        "@ is not valid.",
        "The @ option has been removed.",
        "Jobs with @ will be rejected.",
        "~~@~~",
        "| Wrong | Right |\n|---|---|\n| @ | `--qos=long` |",
    ];
    let others = [
        "Do not forget @.",
        "@ is not allowed for students.",
        "Instead of `--qos=long`, use @.",
        "Replace `--qos=long` with @.",
        "@ does not work if you have no account.",
        "If it is not set, use @. Other values are invalid.",
        "| Wrong | Right |\n|---|---|\n| `--qos=long` | @ |",
    ];
    assert_sorts(|text| text.replace('@', "`--qos=old`"), &wrong, &others);
}

#[test]
fn such_an_example_counts_as_skipped_unless_a_comment_names_its_fault() {
    let site = Site::birch().page("birch/jobs.md", format!("Wrong:\n\n{BAD}"));
    assert_eq!(counts(&site), (0, 1));
    let page = format!("Wrong:\n\n<!-- clusterdoc: expect invalid-option-value -->\n{BAD}");
    assert_eq!(on_birch(&page), [""; 0]);
    assert_eq!(counts(&Site::birch().page("birch/jobs.md", page)), (1, 0));
}
