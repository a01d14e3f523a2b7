//! `check --since REV`: the places that a change to a spec has left behind.

use std::fs;
use std::process::Command;

use crate::support::{Run, Site};

const SPEC_FILE: &str = "content/birch/cluster.toml";
const PAGE: &str = "content/birch/jobs.md";
const SPEC: &str = r#"name = "Birch"

[nodes.standard]
hosts = "n[001-360]"
sockets = 2
cores_per_socket = 48
memory = "384 GB"

[nodes.bigmem]
hosts = "fat[1-6]"
sockets = 2
cores_per_socket = 32
memory = "1536 GB"

[nodes.accel]
count = 12
sockets = 2
cores_per_socket = 32
gpus = [{ type = "a100", model = "NVIDIA A100", count = 4, memory = "80 GB" }]

[partitions.batch]
default = true
nodes = ["standard"]
max_time = "48 hours"
max_nodes = 40

[partitions.gpu]
nodes = ["accel"]
max_time = "2-00:00:00"

[partitions.short]
nodes = ["standard"]
max_time = "90 minutes"

[qos.normal]
default = true

[qos.short]
max_running_jobs_per_user = 20
max_submitted_jobs_per_user = 20

[filesystems.home]
path = "/home/<user>"
quota = "500 GB"

[filesystems.scratch]
path = "/lustre/scratch/<user>"
variable = "SCRATCH"
quota = "20 TB"
purge_after = "60 days"

[login_hosts.main]
address = "login.birch.example"
"#;

fn git(site: &Site, args: &[&str]) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]);
    let output = git.args(args).current_dir(site.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

pub fn commit(site: &Site) {
    git(site, &["init"]);
    git(site, &["add", "."]);
    git(site, &["commit", "--no-gpg-sign", "-m", "Edit"]);
}

/// A site whose spec was committed, and has since had `old` replaced by `new`.
fn changed(old: &str, new: &str) -> Site {
    assert!(SPEC.contains(old), "{old}");
    let site = Site::new().file(SPEC_FILE, SPEC);
    commit(&site);
    site.file(SPEC_FILE, SPEC.replace(old, new))
}

fn longer_batch() -> Site {
    changed("48 hours", "72 hours")
}

fn since(site: &Site) -> Run {
    site.run(&["check", "--since", "HEAD", "--format", "json"])
}

/// Gives each text a page, and requires that exactly the `outdated` ones get the warning.
#[track_caller]
fn assert_outdated(site: &Site, outdated: &[&str], fine: &[&str]) {
    // Other rules would report some of these places in its stead.
    let rules = ["table-mismatch", "stale-table-row", "unknown-partition", "unknown-gres"];
    let off: String = rules.iter().map(|rule| format!("{rule} = \"off\"\n")).collect();
    site.write("site.toml", format!("title = \"Docs\"\n[rules]\n{off}"));
    let texts = || outdated.iter().chain(fine).enumerate();
    for (index, text) in texts() {
        site.write(&format!("content/birch/p{index}.md"), format!("{text}\n"));
    }
    let places = since(site).places();
    let wrong = texts().filter(|(index, _)| {
        let is_here =
            |it: &String| it.contains(&format!("/p{index}.md:")) && it.ends_with("outdated-figure");
        places.iter().any(is_here) != (*index < outdated.len())
    });
    let wrong: Vec<_> = wrong.map(|(_, text)| text).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_old_limit_is_found_in_any_spelling_and_any_place() {
    assert_outdated(
        &longer_batch(),
        &[
            "Jobs in `batch` end after 2 days.",
            "The time limit is 48h.",
            "No job may run longer than two days.",
            "The `batch` partition stops jobs at `2-00:00:00`.",
            "Mind the 48-hour limit.",
            "Mind the limit of **48**\u{a0}hours.",
            "Both the `batch` and `gpu` partitions allow 2880 minutes.",
            "The `batch` partition allows 1 day and 24 hours.",
            "## The batch partition\n\n- Walltime: 48 hrs",
            "| Partition | Walltime (hours) |\n|---|---|\n| batch | 48 |",
            "| | `batch` | `gpu` |\n|---|---|---|\n| Time | 48:00 | 1 day |",
            "<table><tr><th>Queue<th>Limit<tr><td>batch<td>2 days</table>",
            "<div>Jobs are limited to <b>48 hours in batch jobs</b></div>\n\n<p>The limit is 48&nbsp;hours.</p>",
            "```bash\n#!/bin/bash\n#SBATCH -p batch\n#SBATCH --time=2880\n```",
            "```bash\n./run  # the limit is 48 hours\n```",
            "```\nPARTITION AVAIL TIMELIMIT\nbatch*    up    2-00:00:00\n```",
            "---\ndescription: Jobs of up to two days\n---\n\nText.",
        ],
        &[
            "Jobs in the `gpu` partition may run for 2 days.",
            "The `batch` partition allows 3 days, and `gpu` allows 2 days.",
            "| Partition | Walltime |\n|---|---|\n| batch | 72 h |\n| gpu | 48 h |",
            "```bash\n#!/bin/bash\n#SBATCH --partition=gpu\n#SBATCH --time=48:00:00\n```",
            "We answer tickets within two days.",
            "The default duration of a key is 2 days.",
            "Copying can take over 48 hours.",
            "| Name | Time limit |\n|---|---|\n| `other` | 48 h |",
            "Temporary files are deleted after 48 hours.",
            "The limit of `batch` was raised from 48 hours to 72 hours.",
            "The limit of `batch` is ~~48 hours~~ 72 hours.",
            "The limit of `gpu` is {{ cluster.partitions.gpu.max_time }}.",
            "---\ndate: 2020-01-02\n---\n\nJobs in `batch` may run for 2 days.",
            "On a laptop, jobs may run for 2 days at most.",
            "<!-- The time limit is 48h. -->",
        ],
    );
}

#[test]
fn how_long_something_takes_or_waits_is_no_limit() {
    assert_outdated(
        &changed("2-00:00:00", "3-00:00:00"),
        &[
            "Jobs on the GPU nodes may last two days.",
            "Sessions in the `gpu` partition are limited to 48 hours.",
            "If a job in `gpu` takes more than 48 hours, split it.",
        ],
        &[
            "Our fit in the `gpu` partition took about 48 hours.",
            "The job ran for two days on the GPU nodes.",
            "Rewiring the GPU nodes takes two days.",
            "Jobs in `gpu` can wait in the queue for up to 48 hours.",
            "Notebooks on the GPU nodes are limited to 48 hours.",
        ],
    );
}

#[test]
fn the_size_of_a_thing_and_the_life_of_an_account_are_no_rules_of_storage() {
    let site = changed("500 GB", "800 GB");
    site.write(SPEC_FILE, site.read(SPEC_FILE).replace("60 days", "30 days"));
    assert_outdated(
        &site,
        &[
            "Images count towards the 500 GB quota of your home directory.",
            "Do not copy files to dodge the 60 day rule.",
            "Each project's files are deleted 60 days after their last use.",
        ],
        &[
            "The genome needs 500 GB, so keep it out of your home directory.",
            "The image in your home directory is 500 GB.",
            "Idle accounts are removed after 60 days.",
            "All data is erased 60 days after your project closes.",
            "Refunds follow a 60 day rule.",
        ],
    );
}

#[test]
fn what_one_job_uses_is_no_figure_of_the_hardware() {
    assert_outdated(
        &changed("count = 12", "count = 14"),
        &["Birch uses 12 GPU nodes.", "There are 12 GPU nodes."],
        &["The run below needs 12 GPU nodes.", "Request 12 GPU nodes."],
    );
    assert_outdated(
        &changed("384 GB", "768 GB"),
        &["Request at most 4 GB per core.", "On standard nodes, request 4 GB per core."],
        &["Request 4 GB per core.", "The solver needs 4 GB per core."],
    );
}

#[test]
fn an_ordinary_word_is_a_queue_where_jobs_go_to_it() {
    assert_outdated(
        &changed("partitions.batch", "partitions.main"),
        &["Submit long runs to `batch`.", "Jobs in `batch` start later."],
        &["Set the job's mode to `batch`.", "Start jobs in `batch` mode."],
    );
}

#[test]
fn totals_and_products_follow_the_figures_that_they_come_from() {
    assert_outdated(
        &changed("cores_per_socket = 48", "cores_per_socket = 56"),
        &[
            "Each node has 96 cores.",
            "Standard nodes: 2 × 48 cores.",
            "Birch has 35,712 cores in all.",
            "Birch has about 36k cores.",
            "There are 34560 in `batch`.",
            "Take four nodes (384 cores) for this.",
            "That leaves 4 GB per core.",
            "```\n#PBS -l select=2:ncpus=96:mem=9GB\n```",
            "```bash\nsrun --ntasks-per-node=96 a.out\n```",
        ],
        &[
            "The switch has 96 ports.",
            "The benchmark ran on 96 cores.",
            "The solver needs 4 GB of memory.",
            "```bash\nsrun --mem-per-cpu=4G a.out\n```",
            "Each node has 384 GB of memory.",
        ],
    );
    assert_outdated(
        &changed("count = 4,", "count = 8,"),
        &["Each GPU node has four GPUs.", "- 4× NVIDIA A100", "Birch has 48 GPUs."],
        &[
            "Each GPU node has 4 disks.",
            "This example uses 4 GPUs.",
            "Step 4 needs a GPU node.",
            "GPU nodes have four-way GPU links.",
        ],
    );
}

#[test]
fn a_figure_is_told_from_an_equal_one_of_the_same_entry() {
    assert_outdated(
        &changed("max_running_jobs_per_user = 20", "max_running_jobs_per_user = 10"),
        &[
            "The `short` QoS allows 20 running jobs.",
            "| QoS | Running jobs |\n|---|---|\n| short | 20 |",
        ],
        &[
            "The `short` QoS allows 20 queued jobs.",
            "| QoS | Jobs queued |\n|---|---|\n| short | 20 |",
        ],
    );
}

#[test]
fn a_row_says_which_of_several_like_node_types_it_means() {
    let site = changed("fat[1-6]\"\nsockets = 2", "fat[1-6]\"\nsockets = 4");
    let row = |name| format!("| Type | Hardware |\n|---|---|\n| `{name}` | Nodes with 64 cores |");
    assert_outdated(&site, &[&row("bigmem")], &[&row("accel")]);
}

#[test]
fn storage_is_followed_in_other_units() {
    let site = changed("500 GB", "800 GB");
    site.write(SPEC_FILE, site.read(SPEC_FILE).replace("60 days", "30 days"));
    assert_outdated(
        &site,
        &[
            "Your home directory holds 0.5 TB.",
            "```\n/home/ada  12G/500G\n```",
            "Files in `$SCRATCH` last two months.",
            "Unused files are purged after 60 days.",
        ],
        &[
            "The data set takes 500 GB.",
            "Passwords expire after 60 days.",
            "Uploads have a limit of 500 GB.",
        ],
    );
}

#[test]
fn a_removed_name_is_told_from_the_same_word_in_another_sense() {
    let site = changed("partitions.short", "partitions.quick");
    assert_outdated(
        &site,
        &[
            "Use the short partition.",
            "Use the `short` or `gpu` partitions.",
            "Add `-p short`.",
            "Either is in the `gpu`/`short` partition.",
            "```bash\nsbatch --partition=gpu,short job.sh\n```",
            "| Partition | Use |\n|---|---|\n| short | Tests |",
            "```\nJOBID PARTITION NAME\n17    short     run\n```",
        ],
        &[
            "Keep jobs short.",
            "Use the `short` QoS.",
            "```bash\nsbatch --qos=short --job-name=short job.sh\n```",
            "The `short` partition was renamed to `quick`.",
        ],
    );
    assert!(since(&site).stdout.contains("the partition `short` is now `quick`"));
}

#[test]
fn paths_variables_hosts_and_gpu_types_are_names_too() {
    let site = changed("/lustre/scratch", "/flash");
    let edits = [
        ("\"SCRATCH", "\"FLASH"),
        ("login.birch", "ssh.birch"),
        ("fat[1-6]", "fat[1-4]"),
        ("\"a100", "\"ampere"),
    ];
    for (old, new) in edits {
        site.write(SPEC_FILE, site.read(SPEC_FILE).replace(old, new));
    }
    assert_outdated(
        &site,
        &[
            "Work in /lustre/scratch.",
            "```bash\ncd /lustre/scratch/$USER\n```",
            "```bash\ncd ${SCRATCH}/run\n```",
            "Run `ssh ada@login.birch.example`.",
            "These are `fat[1-6]`.",
            "Log in to fat5.",
            "Ask for `--gres=gpu:a100:2`.",
        ],
        &[
            "See `/lustre/scratch2` and `/old/lustre/scratch`.",
            "Set `$SCRATCH_DIR` from scratch.",
            "Try test.login.birch.example.",
            "Log in to fat3.",
            "The A100 is fast.",
        ],
    );
}

#[test]
fn a_new_key_for_a_file_system_is_no_new_name_but_its_figures_are_followed() {
    let site = changed("filesystems.home]", "filesystems.users]");
    site.write(SPEC_FILE, site.read(SPEC_FILE).replace("500 GB", "800 GB"));
    assert_outdated(&site, &["The home directory holds 500 GB."], &["Use your home directory."]);
}

#[test]
fn included_files_and_linked_scripts_are_searched() {
    let site = longer_batch()
        .file("parts/limit.txt", "\u{feff}Intro.\r\n\r\nThe limit is 48 hours.\r\n")
        .page("birch/job.sh", "#!/bin/bash\n#SBATCH -p batch\n#SBATCH -t 2-0\nsrun a.out\n")
        .file(PAGE, "--8<-- \"parts/limit.txt\"\n\n[A script](job.sh)\n")
        .page("birch/again.md", "--8<-- \"parts/limit.txt\"\n");
    assert_eq!(
        since(&site).places(),
        ["content/birch/job.sh:3:12 outdated-figure", "parts/limit.txt:3:14 outdated-figure"]
    );
}

#[test]
fn a_place_about_another_cluster_is_left_alone() {
    let site =
        Site::new().file(SPEC_FILE, SPEC).page("elm/cluster.toml", SPEC.replace("Birch", "Elm"));
    commit(&site);
    site.write(SPEC_FILE, SPEC.replace("48 hours", "72 hours"));
    let text = "Split jobs of more than two days.\n";
    site.write("content/elm/jobs.md", text);
    site.write(
        "content/a.md",
        format!("## Birch jobs\n\n{text}\n## Elm jobs\n\n{text}\n## Alder jobs\n\n{text}"),
    );
    assert_eq!(since(&site).places(), ["content/a.md:3:25 outdated-figure"]);
}

#[test]
fn a_place_gets_one_finding_and_an_error_stays_an_error() {
    let site =
        longer_batch().file(PAGE, "Jobs in the `batch` partition may run for up to 2 days.\n");
    assert_eq!(site.check().rules(), ["figure-mismatch"]);
    assert_eq!(since(&site).exits(0).rules(), ["outdated-figure"]);
    site.run(&["check", "--since", "HEAD", "--strict"]).exits(1);
    let annotations = site.run(&["check", "--since", "HEAD", "--format", "github"]).stdout;
    assert!(annotations.starts_with("::warning ") && annotations.contains("outdated-figure"));

    site.write("site.toml", "title = \"Docs\"\n[rules]\noutdated-figure = \"off\"\n");
    assert_eq!(since(&site).rules(), ["figure-mismatch"]);
    site.write("site.toml", "title = \"Docs\"\n");
    site.write(PAGE, "| Partition | Time limit |\n|---|---|\n| `batch` | 2 days |\n");
    let rules = since(&site).exits(1).rules();
    assert!(rules.contains(&"table-mismatch".into()) && !rules.contains(&"outdated-figure".into()));
}

#[test]
fn checker_comments_apply_and_an_expectation_may_go_unmet() {
    let text = "Split jobs of more than two days.\n";
    let page = format!(
        "<!-- clusterdoc: ignore -->\n{text}\n<!-- clusterdoc: expect outdated-figure -->\n{text}"
    );
    let site = longer_batch().file(PAGE, page);
    let run = since(&site);
    assert_eq!((run.findings().len(), run.rules().len()), (1, 0));
    assert!(site.check().findings().is_empty());
}

#[test]
fn the_baseline_keeps_accepted_places_through_runs_without_a_revision() {
    let page = "Split jobs of more than two days.\n\nJobs in the `batch` partition may run for up to 2 days.\n";
    let site = longer_batch().file(PAGE, page);
    site.run(&["check", "--since", "HEAD", "--write-baseline", "--strict"]).exits(0);
    let recorded = site.read("clusterdoc-baseline.json");
    assert_eq!(
        ["outdated-figure", "figure-mismatch"].map(|it| recorded.matches(it).count()),
        [1, 1]
    );

    assert!(!site.run(&["check", "--strict"]).exits(0).stderr.contains("no longer occur"));
    site.run(&["check", "--write-baseline"]).exits(0);
    assert_eq!(site.read("clusterdoc-baseline.json"), recorded);
    git(&site, &["branch", "release-7"]);
    site.run(&["check", "--since", "release-7", "--strict"]).exits(0);

    site.write(SPEC_FILE, SPEC.replace("48 hours", "96 hours"));
    assert_eq!(since(&site).rules(), ["outdated-figure"; 2]);
    site.write(PAGE, "Nothing.\n");
    site.run(&["check", "--since", "HEAD", "--write-baseline"]).exits(0);
    assert!(!site.read("clusterdoc-baseline.json").contains("outdated-figure"));
}

#[test]
fn another_spelling_or_place_of_a_figure_in_the_spec_is_no_change() {
    let moved = "[scheduler]\nmax_time = \"2 days\"\n\n[partitions.batch]\ndefault = true\nnodes = [\"standard\"]";
    let site = changed(
        "[partitions.batch]\ndefault = true\nnodes = [\"standard\"]\nmax_time = \"48 hours\"",
        moved,
    );
    let run = since(&site.file(PAGE, "Split jobs of more than two days.\n"));
    assert!(run.findings().is_empty() && run.stderr.contains("no figure or name"), "{run:?}");
}

#[test]
fn a_site_in_a_subfolder_and_a_moved_spec_are_followed() {
    let site = Site::empty().file("web/site.toml", "title = \"Docs\"\n");
    site.write("web/content/old/cluster.toml", SPEC.replace('\n', "\r\n"));
    site.write("other/birch/cluster.toml", "name = \"Birch\"\n");
    commit(&site);
    fs::remove_dir_all(site.path("web/content/old")).unwrap();
    site.write(&format!("web/{SPEC_FILE}"), SPEC.replace("48 hours", "72 hours"));
    site.write(&format!("web/{PAGE}"), "Split jobs of more than two days.\n");
    let run = site.run(&["check", "--root", "web", "--since", "HEAD", "--format", "json"]);
    assert_eq!(run.places(), ["content/birch/jobs.md:1:25 outdated-figure"]);
}

#[test]
fn a_change_to_a_shared_entry_reaches_the_pages_of_the_cluster_that_takes_it() {
    let elm = "name = \"Elm\"\n[shared_with]\nbirch = { filesystems = [\"scratch\"] }\n";
    let site = Site::new().file(SPEC_FILE, SPEC).page("elm/cluster.toml", elm);
    commit(&site);
    site.write(SPEC_FILE, SPEC.replace("20 TB", "30 TB"));
    let run = since(&site.page("elm/data.md", "You get 20 TB in `$SCRATCH`.\n"));
    assert_eq!(run.rules(), ["outdated-figure"]);
    assert_eq!(run.findings()[0]["related"][0]["file"], SPEC_FILE);
}

#[test]
fn a_spec_that_was_absent_or_invalid_is_said_not_to_be_compared() {
    let site = Site::new().file(SPEC_FILE, SPEC.replace("48 hours", "48:00"));
    commit(&site);
    let site = site.file(SPEC_FILE, SPEC).page("elm/cluster.toml", "name = \"Elm\"\n");
    let said = since(&site).exits(0).stderr;
    assert!(said.contains("birch/cluster.toml is not compared: it is invalid at `HEAD` (content/birch/cluster.toml:24:"), "{said}");
    assert!(said.contains("elm/cluster.toml is not compared: git does not have it"), "{said}");
    assert!(!said.contains("no figure or name"));
}

#[test]
fn a_revision_that_cannot_be_read_is_a_wrong_call() {
    assert!(since(&Site::new()).exits(2).stderr.contains("not in a git repository"));
    let site = longer_batch();
    for revision in
        ["nowhere", "", "HEAD~9", "HEAD..HEAD", "^HEAD", "HEAD:site.toml", "--output=out", "--all"]
    {
        let run = site.run(&["check", &format!("--since={revision}")]).exits(2);
        assert!(run.stderr.contains(&format!("git knows no commit `{revision}`")), "{run:?}");
    }
    assert!(!site.path("out").exists());

    let mut without_git = site.command(&["check", "--since", "HEAD"]);
    without_git.env("PATH", site.path("content"));
    assert!(Run::of(without_git).exits(2).stderr.contains("needs `git`"));

    commit(&site);
    git(&site, &["clone", "--depth=1", "--no-local", ".", "shallow"]);
    let in_clone = |revision| site.run(&["check", "--root", "shallow", "--since", revision]);
    assert!(in_clone("HEAD~1").exits(2).stderr.contains("shallow clone"));
    in_clone("HEAD").exits(0);
}

#[test]
fn an_import_that_changes_a_spec_names_the_next_step() {
    let import = |site: &Site, time: &str| {
        site.write(
            "slurm.conf",
            format!("NodeName=n[1-4] CPUs=8\nPartitionName=batch Nodes=n[1-4] MaxTime={time}\n"),
        );
        site.run(&["import", "slurm", "--cluster", "a", "slurm.conf"]).exits(0).stderr
    };
    let site = Site::new();
    let hints =
        ["2-0", "2-0", "3-0"].map(|time| import(&site, time).contains("check --since HEAD"));
    assert_eq!(hints, [false, false, true]);
}
