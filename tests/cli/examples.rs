//! Job examples in pages, and the cluster that each is checked against.

mod downloads;
mod false_alarms;
mod python;
mod script_text;
mod skipped;
mod ssh;
mod wrappers;
mod wrong_on_purpose;

use crate::support::{BIRCH, Site};

const CEDAR: &str = "format = 1\nname = \"Cedar\"\naliases = [\"the old system\"]\n\n\
                     [partitions.batch]\nmax_time = \"1 hour\"\n";
const OAK: &str = r#"name = "Oak"

[nodes.thin]
count = 8
sockets = 2
cores_per_socket = 16
threads_per_core = 1
memory = "64 GiB"
gpus = [{ type = "a40", count = 2 }]

[partitions.day]
default = true
nodes = ["thin"]
max_time = "24 hours"

[partitions.try]
nodes = ["thin"]
max_time = "2 hours"

[login_hosts.gate]
address = "gate.example.org"
"#;
/// Fits Birch, and is too long for Cedar.
const TWO_HOURS: &str = "```\n#SBATCH --partition=batch\n#SBATCH --time=2:00:00\n```\n";

/// Each finding of a site, as `line:column severity rule`.
fn findings(site: &Site) -> Vec<String> {
    let all = site.check().findings().into_iter().filter(|finding| finding["allowed"].is_null());
    all.map(|f| format!("{}:{} {} {}", f["line"], f["column"], f["severity"], f["rule"]))
        .map(|line| line.replace('"', ""))
        .collect()
}

/// How many examples the summary counts as checked, and as skipped.
fn counts(site: &Site) -> (usize, usize) {
    let summary = site.check().stderr;
    let (before, after) = summary.split_once(" example").unwrap();
    let checked = before.rsplit(' ').next().unwrap();
    let skipped = after.split(['(', ' ']).nth(2).unwrap();
    (checked.parse().unwrap(), skipped.parse().unwrap())
}

/// Each finding of `check --skipped`, as `line:column message`.
fn with_skips(site: &Site) -> Vec<String> {
    let all = site.run(&["check", "--skipped", "--format", "json"]).findings().into_iter();
    all.map(|f| format!("{}:{} {}", f["line"], f["column"], f["message"].as_str().unwrap()))
        .collect()
}

fn on_birch(page: &str) -> Vec<String> {
    findings(&Site::birch().page("birch/jobs.md", page))
}

fn without_spec(page: &str) -> Vec<String> {
    findings(&Site::new().page("jobs.md", page))
}

fn fenced(code: &str) -> String {
    format!("```bash\n{code}\n```\n")
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

fn on_oak(page: &str) -> Site {
    Site::new().page("oak/cluster.toml", OAK).page("oak/jobs.md", page)
}

fn two_clusters() -> Site {
    Site::new().page("birch/cluster.toml", BIRCH).page("cedar/cluster.toml", CEDAR)
}

/// The severity of each finding for one page of a site with Birch and Cedar.
fn severities(path: &str, page: &str) -> Vec<String> {
    let found = findings(&two_clusters().page(path, page));
    found.iter().map(|finding| finding.split(' ').nth(1).unwrap().to_owned()).collect()
}

#[track_caller]
fn raises_nothing(blocks: &[&str]) {
    let page: String = blocks.iter().map(|block| fenced(block) + "\n").collect();
    let run = Site::birch().page("birch/jobs.md", &page).check();
    assert_eq!(run.exits(0).stdout, "", "\n{page}");
}

#[test]
fn a_script_is_found_whatever_its_fence_says() {
    for label in ["bash", "slurm", "none", "text", "", "console", "python"] {
        let page = format!("```{label}\n#!/bin/bash\n#SBATCH --time=72:00:00\n```\n");
        assert_eq!(on_birch(&page), ["3:16 error time-over-limit"], "{label}");
    }
    assert_eq!(on_birch("    #SBATCH -p bacth\n"), ["1:16 error unknown-partition"]);
}

#[test]
fn a_finding_in_a_tab_or_a_snippet_has_its_true_place() {
    let page = format!("=== \"One\"\n\n{}", indented(&fenced("#SBATCH --hint=fast")));
    assert_eq!(without_spec(&page), ["4:20 error invalid-option-value"]);
    let site = Site::new()
        .file("job.sh", "#!/bin/bash\n#SBATCH --hint=fast\n")
        .page("jobs.md", fenced("--8<-- \"job.sh\""));
    assert_eq!(site.check().places(), ["job.sh:2:16 invalid-option-value"]);
}

#[test]
fn command_lines_are_found_behind_prompts_and_across_lines() {
    let cases = [
        ("srun -p bacth a.out", "2:9"),
        ("$ salloc -p bacth", "2:13"),
        ("user@login1:~> srun -N 1 \\\n    -p bacth a.out", "3:8"),
        ("(env) [user@login1 work]$ sbatch -p bacth job.sh\nSubmitted batch job 1", "2:37"),
        ("id=$(sbatch --parsable -p bacth job.sh)", "2:27"),
        ("for i in 1 2; do X=$i time srun -p bacth a.out; done", "2:36"),
        ("sbatch <<'EOF'\n#!/bin/bash\n#SBATCH -p bacth\nEOF", "4:12"),
        ("$ cat job.sh\n#!/bin/bash\n#SBATCH -p bacth\n$ sbatch job.sh", "4:12"),
    ];
    for (code, place) in cases {
        assert_eq!(on_birch(&fenced(code)), [format!("{place} error unknown-partition")], "{code}");
    }
}

#[test]
fn a_repeated_option_is_quoted_as_typed() {
    let message = |first: &str, second: &str| {
        let page = fenced(&format!("#!/bin/bash\n#SBATCH {first}\n#SBATCH {second}"));
        Site::new().page("jobs.md", page).check().findings()[0]["message"].clone()
    };
    assert_eq!(message("-n4", "--ntasks=8"), "`--ntasks=8` cancels the earlier `-n4`");
    assert_eq!(
        message("--tasks 64", "--tasks-per-node 16"),
        "`--tasks-per-node 16` cancels the earlier `--tasks 64`, \
         because Slurm reads `--tasks` as the start of `--tasks-per-node`"
    );
}

#[test]
fn placeholders_raise_nothing() {
    raises_nothing(&[
        "#!/bin/bash\n#SBATCH --account=[budget code]\n#SBATCH --partition=<your partition>\n\
         #SBATCH --nodes=<# of nodes>\n#SBATCH --time=hh:mm:ss\n#SBATCH --job-name=<<job name>>",
        "#!/bin/bash\n#SBATCH -p PARTITION\n#SBATCH -q my_qos\n#SBATCH -n N\n#SBATCH --mem=XXG",
        "#!/bin/bash\n#SBATCH -p gpu\n#SBATCH --gres=gpu:a100:<number of GPUs>",
        "#SBATCH --constraint=<feature>&<feature>\n#SBATCH --nodelist=nXXX",
        "srun -A <my project> -p [partition name] -t $TIME -n ${N} --mem=<size>G <program>",
        "#SBATCH --option-name=argument\n#SBATCH option_name argument\n#SBATCH [options]\n#SBATCH ...",
        "srun [options] <program>\nsbatch --<option>=<value> job.sh\nsalloc --option=value",
    ]);
}

#[test]
fn a_placeholder_does_not_hide_the_rest_of_a_script() {
    let page = fenced("#!/bin/bash\n#SBATCH -A <my project>\n#SBATCH -p debug\n#SBATCH -t 1:00:00");
    assert_eq!(on_birch(&page), ["5:12 error time-over-limit"]);
}

#[test]
fn a_name_that_could_be_a_placeholder_hides_no_slip_beside_it() {
    let page = fenced("#SBATCH --output==x\n#SBATCH --error=job-$SLURM_JOB_ID.log");
    let expected = ["2:18 warning suspicious-option-value", "3:17 warning unexpanded-variable"];
    assert_eq!(without_spec(&page), expected);
}

#[test]
fn phrases_dots_and_two_spellings_in_a_directive_raise_nothing() {
    raises_nothing(&[
        "#SBATCH -p ...\n#SBATCH --account ...\n#SBATCH -N ...\n#SBATCH -t 5 ...",
        "#SBATCH --account=your project\n#SBATCH --mail-user your email address",
        "#SBATCH --job-name=JOB NAME\n#SBATCH --nodes=number of nodes",
        "#SBATCH -N, --nodes=<n>\n#SBATCH -t or --time\n#SBATCH --ntasks=1 or 2",
        "#SBATCH --mem=4G OR --mem-per-cpu=1G\n#SBATCH --mail-type=MAIL_TYPE",
    ]);
    assert_eq!(on_birch(&fenced("#SBATCH --job-name=my job")), ["2:23 error invalid-directive"]);
}

#[test]
fn a_wrong_keyword_in_capitals_is_no_placeholder() {
    for option in ["--mail-type=FINISH", "--exclusive=YES"] {
        let site = Site::new().page("jobs.md", fenced(&format!("#SBATCH {option}")));
        assert_eq!(site.check().rules().len(), 1, "{option}");
    }
}

#[test]
fn tools_that_run_jobs_keep_their_own_options() {
    let page = "Run jobs with `snakemake` and pass `--profile slurm`.\n\n\
                To run jobs in Docker use `--gpus all`.\n";
    assert_eq!(on_birch(page), [""; 0]);
}

#[test]
fn a_name_in_the_wrong_case_is_no_placeholder() {
    assert_eq!(on_birch(&fenced("#SBATCH -p DEBUG")), ["2:12 error unknown-partition"]);
}

#[test]
fn annotations_and_switched_off_lines_raise_nothing() {
    raises_nothing(&[
        "#!/bin/bash\n#SBATCH --nodes=1   (1)\n#SBATCH --time=10 # (2)!\n#SBATCH --exclusive (4)!\n\
         srun -n 2 a.out # (3)!",
        "#!/bin/bash\n#SBATCH -p batch\n##SBATCH -p old\n# SBATCH -p old\n#!SBATCH -p old\n\
         #xSBATCH -p old\n# #SBATCH -p old\n#srun -p old a.out\n#sbatch -p old job.sh",
    ]);
}

#[test]
fn the_options_of_the_launched_program_and_its_output_raise_nothing() {
    raises_nothing(&[
        "srun -n 4 solver -p tolerance --time=long --ntask 3",
        "srun --exclusive ./solver -p tolerance",
        "sbatch job.sh --partition=none",
        "$ srun -n 1 a.out\nsrun: error: no\nsrun -p old is what you typed",
        "squeue -p old --format=%i\nmpirun -np 4 a.out",
    ]);
}

#[test]
fn a_fragment_may_leave_out_its_partition_and_qos_and_a_script_may_not() {
    raises_nothing(&[
        "#SBATCH --gres=gpu:4",
        "#SBATCH --time=5-00:00:00",
        "#!/bin/bash\n...\n#SBATCH --gres=gpu:4",
        "#!/bin/bash\n#SBATCH --gres=gpu:4\n#SBATCH ...",
        "sbatch -p gpu <<EOF\n#!/bin/bash\n#SBATCH --gres=gpu:4\nEOF",
    ]);
    assert_eq!(
        on_birch(&fenced("#!/bin/bash\n#SBATCH --time=5-0")),
        ["3:16 error time-over-limit"]
    );
    assert_eq!(on_birch(&fenced("#SBATCH --time=8-0")), ["2:16 error time-over-limit"]);
}

#[test]
fn alternatives_and_several_scripts_in_one_fence_raise_nothing() {
    raises_nothing(&[
        "#SBATCH --partition=debug\n#SBATCH --partition=batch\n#SBATCH --nodes=8",
        "#SBATCH --mem=4G\n#SBATCH --mem-per-cpu=1G",
        "#SBATCH -p debug\n# or, for larger jobs\n#SBATCH --nodes=8",
        "#SBATCH -N 1\nsrun a.out\n\n#SBATCH -N 2\nsrun a.out",
        "#!/bin/bash\n#SBATCH -p debug\nsrun a\n\n#!/bin/bash\n#SBATCH -p batch\n#SBATCH -t 2:00:00",
        "#!/bin/bash\n#SBATCH -p batch -N 1\n#SBATCH hetjob\n#SBATCH -p gpu -N 1\nsrun a : b",
    ]);
}

#[test]
fn with_a_shebang_a_repeated_option_is_a_warning_whatever_the_comments_say() {
    for between in ["# or, with a local disk", "...", "## Alternatively"] {
        let code = format!("#!/bin/bash\n#SBATCH --gres=gpu:1\n{between}\n#SBATCH --gres=nvme:10");
        assert_eq!(without_spec(&fenced(&code)), ["5:16 warning repeated-option"], "{between}");
    }
}

#[test]
fn directives_that_slurm_never_reads_are_warnings() {
    let cases = [
        (
            "#!/bin/bash\nmodule load gcc\n#SBATCH -N 1\n#SBATCH -n 2",
            "4:1 warning directive-after-command",
        ),
        ("#SBATCH -N 1\nexport A=1\n#SBATCH -n 2", "4:1 warning directive-after-command"),
        ("#!/bin/bash\n  #SBATCH -N 1", "3:3 warning ignored-directive"),
        ("#!/bin/bash\n#sbatch --nodes=1", "3:1 warning ignored-directive"),
        ("#!/bin/bash\n#SBTACH -N 1\n#SBATCH -n 2", "3:1 warning ignored-directive"),
        ("#/bin/bash\n#SBATCH -N 1", "2:1 error invalid-script"),
    ];
    for (code, expected) in cases {
        assert_eq!(without_spec(&fenced(code)), [expected], "{code}");
    }
}

#[test]
fn an_ellipsis_is_no_command_and_a_here_document_is_a_new_script() {
    raises_nothing(&[
        "#!/bin/bash\n#SBATCH -N 1\n...\n#SBATCH -n 2\n[...]\n<more options>\n#SBATCH -c 1",
        "#!/bin/bash\n#SBATCH -N 1\ncat > next.sh <<EOF\n#!/bin/bash\n#SBATCH -N 2\nEOF",
        "#!/bin/bash\necho \"#!/bin/bash\n#SBATCH -N $n\n#SBATCH -t 5\" > job.sh",
        "cat job.sh\n#SBATCH -N 1",
        "Add this line:\n#SBATCH -N 1",
        "  #!/bin/bash\n  #SBATCH -N 1",
    ]);
    let template =
        "```python\ntext = f\"\"\"#!/bin/bash\n#SBATCH -N {nodes}\n#SBATCH -t 5\"\"\"\n```\n";
    assert_eq!(on_birch(template), [""; 0]);
}

#[test]
fn a_variable_in_a_directive_is_expanded_only_in_an_unquoted_here_document() {
    let script = "#!/bin/bash\n#SBATCH --time=$TIME";
    assert_eq!(without_spec(&fenced(script)), ["3:16 warning unexpanded-variable"]);
    let quoted = fenced(&format!("sbatch <<'EOF'\n{script}\nEOF"));
    assert_eq!(without_spec(&quoted), ["4:16 warning unexpanded-variable"]);
    raises_nothing(&[&format!("sbatch <<EOF\n{script}\n#SBATCH -J $(basename $1 .in)\nEOF")]);
}

#[test]
fn a_step_is_checked_for_its_spelling_and_not_against_the_default_partition() {
    raises_nothing(&["#!/bin/bash\n#SBATCH -p gpu --gres=gpu:4\nsrun --gres=gpu:1 a.out"]);
    let page = fenced("#!/bin/bash\n#SBATCH -N 1\nsrun --ntask-per-node=2 a.out");
    assert_eq!(on_birch(&page), ["4:6 error unknown-option"]);
}

#[test]
fn options_in_inline_code_are_checked() {
    let cases = [
        ("Set `--cpus-pre-task` to 4.", "1:6 error unknown-option"),
        ("Set `--partiton=gpu`.", "1:6 error unknown-option"),
        ("Give `sbatch` the option `--job_name`.", "1:27 error unknown-option"),
        ("Add `#SBATCH --hint=fast` too.", "1:21 error invalid-option-value"),
        ("Run `srun -p bacth --pty bash`.", "1:14 error unknown-partition"),
        ("A job may ask for `--time=8-0`.", "1:27 error time-over-limit"),
        ("Use `--qos=lnog` for that.", "1:12 error unknown-qos"),
        ("Use `--partition=gpu_old` for that.", "1:18 error unknown-partition"),
        ("| Option |\n|---|\n| `--mem-per-cpu=1.5G` |", "3:18 error invalid-option-value"),
    ];
    for (page, expected) in cases {
        assert_eq!(on_birch(page), [expected], "{page}");
    }
}

#[test]
fn the_options_of_other_programs_in_inline_code_raise_nothing() {
    let page = "Use `--prefix`, `--contain`, `--time=2h`, `--job_name` or `--partitions 3`.\n\n\
                `sacct` takes `--accounts` and `--qos=any`.\n";
    assert_eq!(on_birch(page), [""; 0]);
    let page = format!(
        "{}\nWith `srun`, pass `--mem=4GiB`, `--nnodes` and `--cpus_per_task` to the tool. Slurm has \
         `--time`, `--mem=`, `--mem-per-cpu=megabytes`, `--gres=gpu:#`, `--nodes/-N`, `--ntasks-per-node × --nodes` and `#SBATCH --output`.\n",
        fenced("srun -n 1 tool --mem=4GiB --cpus_per_task 2")
    );
    assert_eq!(on_birch(&page), [""; 0]);
}

#[test]
fn an_option_of_a_plugin_is_one_note_for_the_site_until_the_spec_lists_it() {
    let page = fenced("#SBATCH --uenv=gcc\nsrun --uenv=gcc a.out");
    let site = Site::new().page("a.md", &page).page("b.md", &page);
    assert_eq!(findings(&site), ["2:9 note unlisted-option"]);
    raises_nothing(&["#SBATCH --container-image=debian"]);
}

#[test]
fn each_way_to_name_a_cluster_chooses_it() {
    let tab = format!("=== \"Cedar\"\n\n{}", indented(TWO_HOURS));
    let cases = [
        ("jobs.md", format!("<!-- clusterdoc: cluster cedar -->\n{TWO_HOURS}")),
        ("jobs.md", tab),
        ("jobs.md", TWO_HOURS.replacen("```", "```bash title=\"On Cedar\"", 1)),
        ("jobs.md", format!("# Jobs on Cedar\n\n## Long ones\n\n{TWO_HOURS}")),
        ("jobs.md", format!("??? example \"The old system\"\n\n{}", indented(TWO_HOURS))),
        ("jobs.md", format!("---\ncluster: cedar\n---\n{TWO_HOURS}")),
        ("cedar/guide/jobs.md", TWO_HOURS.to_owned()),
        ("guide/jobs-on-cedar.md", TWO_HOURS.to_owned()),
    ];
    for (path, page) in cases {
        assert_eq!(severities(path, &page), ["error"], "{path}\n{page}");
    }
    let site = two_clusters().file("site.toml", "title = \"Docs\"\ncluster = \"cedar\"\n");
    assert_eq!(site.page("jobs.md", TWO_HOURS).check().exits(1).rules(), ["time-over-limit"]);
}

#[test]
fn the_nearest_name_wins() {
    let pages = [
        format!("# Cedar\n\n<!-- clusterdoc: cluster birch -->\n{TWO_HOURS}"),
        format!("# Cedar\n\n=== \"Birch\"\n\n{}", indented(TWO_HOURS)),
        format!("# Cedar\n\n## Birch\n\n{TWO_HOURS}"),
        format!("---\ncluster: cedar\n---\n# Birch\n\n{TWO_HOURS}"),
        format!("---\ncluster: birch\n---\n## Cedar\n\n## Next\n\n{TWO_HOURS}"),
        format!("# Cedar and Birch\n\n{TWO_HOURS}"),
    ];
    for page in pages {
        assert_eq!(severities("cedar/jobs.md", &page), [""; 0], "{page}");
    }
    assert_eq!(severities("birch/unlike-cedar.md", TWO_HOURS), [""; 0]);
}

#[test]
fn where_no_cluster_is_named_any_will_do_and_none_is_a_note() {
    assert_eq!(severities("jobs.md", TWO_HOURS), [""; 0]);
    assert_eq!(severities("jobs.md", &fenced("#SBATCH -p other")), ["note"]);
    assert_eq!(severities("jobs.md", &fenced("#SBATCH -p batch --hint=fast")), ["error"]);
}

#[test]
fn a_tab_beside_that_of_the_pages_cluster_is_about_another_system() {
    let page = format!(
        "=== \"Cedar\"\n\n    Text.\n\n=== \"Elm\"\n\n{}",
        indented(&fenced("#SBATCH -p other"))
    );
    assert_eq!(severities("cedar/jobs.md", &page), ["note"]);
}

#[test]
fn a_label_that_also_names_a_system_without_a_spec_does_not_decide() {
    for heading in ["Local disks (Elm and Cedar only)", "Cedar/Elm"] {
        let page = format!("# {heading}\n\n{}", fenced("#SBATCH -p other"));
        assert_eq!(severities("jobs.md", &page), ["note"], "{heading}");
        assert_eq!(severities("birch/jobs.md", &page), ["note"], "{heading}");
        assert_eq!(severities("cedar/jobs.md", &page), ["error"], "{heading}");
    }
}

#[test]
fn a_command_behind_another_program_is_checked_for_its_spelling() {
    let page = fenced("profile --all srun --ntask-per-node=2 a.out\n!srun --hint=fast a.out");
    assert_eq!(on_birch(&page), ["2:20 error unknown-option", "3:14 error invalid-option-value"]);
    raises_nothing(&["viewer -l srun -np 2 -p old", "Give srun --ntasks a number.", "man srun"]);
}

#[test]
fn a_spec_that_cannot_be_read_silences_only_what_depends_on_it() {
    let page = fenced("#SBATCH -p other\n#SBATCH --hint=fast");
    let site = Site::birch().page("cedar/cluster.toml", "name = ").page("cedar/jobs.md", page);
    let places = site.check().places();
    let in_page: Vec<_> = places.iter().filter(|place| place.contains("jobs.md")).collect();
    assert_eq!(in_page, ["content/cedar/jobs.md:3:16 invalid-option-value"]);
}

#[test]
fn an_id_that_no_spec_has_is_reported_with_a_suggestion() {
    let site = two_clusters().page("jobs.md", format!("---\ncluster: ceder\n---\n{TWO_HOURS}"));
    let run = site.check().exits(1);
    assert_eq!(run.places(), ["content/jobs.md:2:10 unknown-cluster-id"]);
    assert_eq!(run.findings()[0]["help"], "did you mean `cedar`?");
    let site = two_clusters().file("site.toml", "title = \"Docs\"\ncluster = \"elm\"\n");
    assert_eq!(site.check().places(), ["site.toml:2:11 unknown-cluster-id"]);
    assert_eq!(without_spec("---\ncluster: elm\n---\n# Elm\n"), [""; 0]);
}

#[test]
fn a_comment_skips_one_block_or_expects_its_fault() {
    let bad = fenced("#SBATCH -p other");
    let page = format!(
        "<!-- clusterdoc: ignore -->\n{bad}\n<!-- clusterdoc: expect unknown-partition -->\n{bad}\n{bad}"
    );
    assert_eq!(on_birch(&page), ["12:12 error unknown-partition"]);
}

#[test]
fn a_script_that_only_lacks_its_shebang_is_no_list_of_alternatives() {
    let page = fenced("#SBATCH --gres=gpu:1\n#SBATCH --gres=nvme:10\n\nsrun a.out");
    assert_eq!(without_spec(&page), ["3:16 warning repeated-option"]);
}

#[test]
fn a_script_may_get_its_partition_from_the_sbatch_line_that_follows() {
    let script = fenced("#!/bin/bash\n#SBATCH --time=5-0");
    let submit = fenced("$ sbatch --qos=long job.sh");
    assert_eq!(on_birch(&format!("{script}\nSubmit it:\n\n{submit}")), [""; 0]);
    assert_eq!(on_birch(&format!("{script}\n## Next\n\n{submit}")), ["3:16 error time-over-limit"]);
}

#[test]
fn a_script_that_is_commented_out_fails_nothing_and_is_compared_with_no_spec() {
    let page = format!("<!--\n{}-->\n", fenced("#!/bin/bash\n#SBATCH -p old\n#SBATCH --hint=fast"));
    assert_eq!(on_birch(&page), ["5:16 note invalid-option-value"]);
}

#[test]
fn a_value_printed_into_a_script_is_checked() {
    let page = "```bash values\n#!/bin/sh\n#SBATCH -t {{ cluster.partitions.batch.max_time | slurm }} -p debug\n```\n";
    let run = Site::birch().page("birch/jobs.md", page).check();
    assert_eq!(run.places(), ["content/birch/jobs.md:3:1 time-over-limit"]);
}

#[test]
fn whatever_is_not_compared_with_a_cluster_counts_as_skipped() {
    let cases = [
        (fenced("#!/bin/bash\n#SBATCH -p batch -t 5"), (1, 0)),
        (fenced("#!/bin/bash\n#SBATCH -p batch -t 5\nsrun -n 1 a"), (1, 1)),
        (fenced("#!/bin/bash\n#SBATCH -M elsewhere -t 5 --hint=fast"), (1, 0)),
        (fenced("#!/bin/bash\n#PBS -q long\n#PBS -l walltime=1:00:00\n./solve"), (0, 1)),
        (fenced("#!/bin/bash\n#BSUB -n 2\n\n#!/bin/bash\n#$ -pe smp 2"), (0, 2)),
        (fenced("$ qsub -I -q long\n$ bsub -n 2 a\n$ qstat -u me"), (0, 2)),
        (fenced("#PBS -q long    #SBATCH -p batch"), (1, 1)),
        ("Add `#PBS -V`, or run `qsub -V job`.".to_owned(), (0, 2)),
        ("<pre>\n#SBATCH -p other\n</pre>\n".to_owned(), (0, 1)),
    ];
    for (page, expected) in cases {
        assert_eq!(counts(&Site::birch().page("birch/jobs.md", &page)), expected, "{page}");
    }
    assert_eq!(counts(&Site::new().page("jobs.md", TWO_HOURS)), (0, 1));
    assert_eq!(counts(&two_clusters().page("jobs.md", fenced("#SBATCH -p other"))), (0, 1));
    let only_a_name = Site::new().page("elm/cluster.toml", "name = \"Elm\"\n");
    assert_eq!(counts(&only_a_name.page("elm/jobs.md", TWO_HOURS)), (0, 1));
}

#[test]
fn lines_for_pbs_count_in_a_script_as_they_do_for_sbatch() {
    let lines = "#SBATCH -p debug\n#PBS -l walltime=9:00:00";
    let found = on_birch(&fenced(&format!("#!/bin/bash\n{lines}")));
    assert!(
        matches!(&found[..], [one] if one.starts_with("4:") && one.ends_with("time-over-limit"))
    );
    raises_nothing(&[
        lines,
        &format!("#!/bin/bash\n#SBATCH --ignore-pbs\n{lines}"),
        "#!/bin/bash\n#SBATCH -n 1\n#PBS -q <queue>\n#PBS -l walltime=HH:MM:SS",
    ]);
}
