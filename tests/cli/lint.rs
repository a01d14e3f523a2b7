//! `clusterdoc lint`, and the model of Slurm behind it.

use serde_json::Value;

use crate::support::{Run, Site, repository};

const SAVED: [&str; 4] = [
    "scontrol-nodes-oneliner.txt",
    "scontrol-partitions-oneliner.txt",
    "scontrol-config.txt",
    "sacctmgr-qos.txt",
];

fn recorded(cluster: &str) -> Vec<Value> {
    let path = repository(&format!("tests/fixtures/slurm/{cluster}/jobs.jsonl"));
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Imports a folder of saved output, and says of each script whether `lint` finds no error in it.
fn accepted(folder: &str, scripts: impl Iterator<Item = String>) -> Vec<bool> {
    let site = Site::new().with_copy(&format!("tests/fixtures/slurm/{folder}"), "");
    site.run(&[&["import", "slurm", "--cluster", "c"], &SAVED[..]].concat()).exits(0);
    let write = |(index, script): (usize, String)| {
        site.write(&index.to_string(), script);
        index.to_string()
    };
    let names: Vec<String> = scripts.enumerate().map(write).collect();
    let mut command = site.command(&["lint", "--cluster", "c", "--format", "json"]);
    command.args(&names);
    let mut accepted = vec![true; names.len()];
    for finding in Run::of(command).exits(1).findings() {
        let index: usize = finding["file"].as_str().unwrap().parse().unwrap();
        accepted[index] &= finding["severity"] != "error";
    }
    accepted
}

/// The cases of Alpha on which `lint` and one version of Slurm differ.
fn differences_on_alpha(folder: &str, outcome: &str) -> Vec<String> {
    let jobs = recorded("alpha");
    let accepted = accepted(folder, jobs.iter().map(|job| job["script"].as_str().unwrap().into()));
    let started = |job: &Value| job.get(outcome).unwrap_or(&job["outcome"]) == "started";
    let differing = jobs.iter().zip(accepted).filter(|(job, accepted)| started(job) != *accepted);
    differing.map(|(job, _)| job["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn lint_agrees_with_slurm_22_05_on_every_job_of_alpha() {
    assert_eq!(differences_on_alpha("alpha", "outcome"), [""; 0]);
}

#[test]
fn lint_agrees_with_slurm_26_05_on_alpha_but_for_one_job_that_waits_for_no_known_reason() {
    assert_eq!(differences_on_alpha("alpha/26.05", "outcome_26_05"), ["alpha-221"]);
}

/// Replays what `tools/slurm/compare.py` recorded. A job marked `unmodelled` must still differ, so
/// that the marks cannot outlive their cause.
#[track_caller]
fn replay(cluster: &str) {
    let jobs = recorded(cluster);
    let script =
        |job: &Value| format!("#!/bin/bash\n#SBATCH {}\n", job["options"].as_str().unwrap());
    let accepted = accepted(&format!("{cluster}/show"), jobs.iter().map(script));
    let is_surprise = |(job, accepted): &(&Value, bool)| {
        ((job["outcome"] == "started") != *accepted) != job.get("unmodelled").is_some()
    };
    let surprises = jobs.iter().zip(accepted).filter(is_surprise);
    assert_eq!(surprises.map(|(job, _)| job.to_string()).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn lint_agrees_with_slurm_where_limits_leave_jobs_waiting() {
    replay("beta");
}

#[test]
fn lint_agrees_with_slurm_where_jobs_get_whole_nodes() {
    replay("gamma");
}

#[test]
fn lint_agrees_with_slurm_where_neither_memory_nor_qos_is_enforced() {
    replay("delta");
}

#[test]
fn lint_agrees_with_slurm_where_two_qos_refuse_jobs() {
    replay("epsilon");
}

#[test]
fn lint_agrees_with_slurm_where_partitions_mix_kinds_of_node() {
    replay("zeta");
}

fn lint(script: impl AsRef<[u8]>) -> Run {
    let site = Site::birch().file("job.sh", script);
    site.run(&["lint", "--cluster", "birch", "--format", "json", "job.sh"])
}

#[test]
fn a_finding_shows_both_values_and_both_places() {
    let findings = lint("#!/bin/bash\n#SBATCH --time=72:00:00\n").exits(1).findings();
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!(finding["rule"], "time-over-limit");
    assert_eq!(finding["message"], "72 hours exceeds the 2 days of partition `batch`");
    assert_eq!(
        (&finding["file"], &finding["line"], &finding["column"]),
        (&"job.sh".into(), &2.into(), &16.into())
    );
    assert_eq!(finding["related"][0]["file"], "content/birch/cluster.toml");
    assert_eq!(finding["related"][0]["line"], 38);
}

#[test]
fn what_slurm_accepts_but_misreads_is_a_warning_and_fails_nothing() {
    let script = "#!/bin/bash\n#SBATCH -t 5 -t 10\n#SBATCH --output==log\n#SBATCH -A $GROUP\n  \
                  #SBATCH -N 2\n# SBATCH -N 3\nmodule load gcc\n#SBATCH -N 4\n";
    assert_eq!(
        lint(script).exits(0).places(),
        [
            "job.sh:2:17 repeated-option",
            "job.sh:3:18 suspicious-option-value",
            "job.sh:4:12 unexpanded-variable",
            "job.sh:5:1 ignored-directive",
            "job.sh:6:1 ignored-directive",
            "job.sh:8:1 directive-after-command",
        ]
    );
}

#[test]
fn a_script_is_taken_literally() {
    let run = lint("#!/bin/bash\n#SBATCH --time=<time>\n#SBATCH --uenv=x --container-image=y\n");
    assert_eq!(run.exits(1).rules(), ["invalid-option-value", "unknown-option"]);
}

#[test]
fn files_that_sbatch_refuses_to_read_are_errors() {
    let utf16: Vec<u8> = "\u{feff}#!/bin/sh\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for script in [&b"#!/bin/bash\n#SBATCH -t 5\r\n"[..], b"\xef\xbb\xbf#!/bin/bash\n", &utf16, b""]
    {
        assert_eq!(lint(script).exits(1).rules(), ["invalid-script"], "{script:?}");
    }
}

#[test]
fn another_encoding_in_a_comment_and_a_script_in_a_here_document_raise_nothing() {
    let script = b"#!/bin/bash\n# J\xfclich\ncat >next.sh <<EOF\n#!/bin/bash\n#SBATCH -t $T\nEOF";
    assert_eq!(lint(script).exits(0).stdout, "");
}

#[test]
fn each_component_of_a_heterogeneous_job_is_judged_with_what_it_takes_over() {
    let script = "#!/bin/bash\n#SBATCH -N 32 -t 2:00:00\n#SBATCH hetjob\n#SBATCH -p debug -N 2\n";
    assert_eq!(lint(script).exits(1).places(), ["job.sh:2:18 time-over-limit"]);
}

#[test]
fn an_oversized_value_is_refused_by_name() {
    let script = format!("#!/bin/bash\n#SBATCH -C {}milan\n", "(".repeat(100_000));
    assert_eq!(lint(script).exits(1).rules(), ["limit-exceeded"]);
    let script = format!("#!/bin/bash\n#PBS -l {}\n", "nice=1,".repeat(100_000));
    assert_eq!(lint(script).exits(1).rules(), ["limit-exceeded"]);
}

#[test]
fn a_missing_script_is_a_wrong_call() {
    let run = Site::birch().run(&["lint", "--cluster", "birch", "gone.sh"]).exits(2);
    assert!(run.stderr.contains("gone.sh"), "{}", run.stderr);
}

#[test]
fn a_slip_for_gpu_is_reported_even_where_other_resources_are_unknown() {
    assert_eq!(
        lint("#!/bin/bash\n#SBATCH --gres=gpus:1,nvme:9\n").exits(1).rules(),
        ["unknown-gres"]
    );
}

#[test]
fn nothing_switches_the_checks_of_jobs_off_in_silence() {
    let site = |keys: &str| {
        Site::new().page("a/cluster.toml", format!("name = \"A\"\n[scheduler]\n{keys}\n"))
    };
    for keys in ["kind = \"slrum\"", "kind = \"Slurm 22.05\"", "version = \"banana\""] {
        assert_eq!(site(keys).check().exits(1).rules(), ["invalid-value"], "{keys}");
    }
    let other = site("kind = \"pbs\"").file("job.sh", "#!/bin/sh\n");
    other.check().exits(0);
    other.run(&["lint", "--cluster", "a", "job.sh"]).exits(2);
}

#[test]
fn lint_agrees_with_slurm_on_rare_values_and_on_lines_for_other_schedulers() {
    replay("eta");
}

/// The findings for a script of these lines.
fn said_of(lines: &str) -> Vec<String> {
    lint(format!("#!/bin/bash\n{lines}\nhostname\n")).places()
}

#[test]
fn a_line_for_pbs_wins_over_a_directive() {
    let cut = said_of("#PBS -l walltime=1:00:00\n#SBATCH --time=100:00:00");
    assert_eq!(cut, ["job.sh:2:18 repeated-option"]);
    let refused = said_of("#PBS -q oldqueue\n#SBATCH -p batch");
    assert_eq!(refused, ["job.sh:2:9 repeated-option", "job.sh:2:9 unknown-partition"]);
    assert_eq!(said_of("#PBS -l walltime=1:00:00\n#SBATCH -t 60"), [""; 0]);
    assert_eq!(said_of("#PBS -q oldqueue -P x\n#SBATCH --ignore-pbs"), [""; 0]);
}

#[test]
fn an_option_without_its_value_is_reported_on_its_own_line() {
    assert_eq!(said_of("#SBATCH -J\n#SBATCH -t 10"), ["job.sh:2:9 invalid-option-value"]);
    assert_eq!(said_of("#SBATCH --mem\n#SBATCH -N2"), ["job.sh:2:9 invalid-option-value"]);
    assert_eq!(said_of("#SBATCH -J\n#SBATCH --time=10"), ["job.sh:2:9 suspicious-option-value"]);
}

#[test]
fn lost_output_and_directives_that_are_never_read_are_reported() {
    for (line, rule) in [
        ("#SBATCH --output=~/job.log", "suspicious-option-value"),
        ("#SBTACH --time=10", "ignored-directive"),
        ("#SBACH --time=10", "ignored-directive"),
        ("#!SBATCH --time=10", "ignored-directive"),
        ("cd\n#SBATCH -N 2\n#SBATCH -t 5", "directive-after-command"),
    ] {
        assert_eq!(lint(format!("#!/bin/bash\n{line}\n")).exits(0).rules(), [rule], "{line}");
    }
    let parted = lint("#!/bin/bash\n#SBATCH hetjob -N 2\n").exits(0);
    assert_eq!(parted.rules(), ["unjudged-job", "ignored-directive"]);
    assert_eq!(said_of("##SBATCH -N 2\n#xSBATCH -N 2\n#sbatch -p gpu job.sh"), [""; 0]);
    for (version, count) in [("22.05", 1), ("23.02", 0)] {
        let site = Site::new()
            .page("a/cluster.toml", format!("name = 'A'\nscheduler.version = '{version}'"))
            .file("job.sh", "#!/bin/sh\n#SBATCH -o run_%j/job.log\n");
        let run = site.run(&["lint", "--cluster", "a", "--format", "json", "job.sh"]);
        assert_eq!(run.exits(0).rules().len(), count, "{version}");
    }
}

#[test]
fn the_example_site_holds_jobs_to_its_limits_and_counts_what_it_cannot_judge() {
    let site = Site::new().with_copy("content/lrz", "content/lrz");
    let lint = |options: &str, format: &str| {
        site.write("job.sh", format!("#!/bin/bash\n#SBATCH {options}\n"));
        site.run(&["lint", "--cluster", "lrz", "--format", format, "job.sh"])
    };
    let long = lint("-M cm2 -p cm2_std --qos=cm2_std -t 720:00:00", "json");
    assert_eq!(long.exits(1).rules(), ["time-over-limit"]);
    let teramem = "-M inter -p teramem_inter -c 64";
    assert_eq!(lint(&format!("{teramem} --mem=1920G"), "json").exits(0).rules(), [""; 0]);
    assert_eq!(lint(&format!("{teramem} --mem=3840G"), "json").exits(1).rules().len(), 1);
    let unsure = lint("-M cm2_tiny --qos=other", "human").exits(0);
    let printed = unsure.stdout.clone() + &unsure.stderr;
    assert!(printed.contains("unjudged-job") && printed.contains("(1 skipped)"), "{printed}");
}
