//! Calls of a site's own wrappers.

use super::{CEDAR, OAK, counts, fenced, findings, on_oak, with_skips};
use crate::support::Site;

const WRAPPERS: &str = r#"
[wrappers.shell]
command = "salloc -p try --time=30 --mem-per-cpu=1G"
options = { "--cores" = "--cpus-per-task", "-w" = "--time", "-g" = "--gres=gpu:", "--long" = "--partition=day" }

[wrappers.launch]
command = "srun --cpu-bind=cores"
"#;

fn with_wrappers(page: &str) -> Site {
    on_oak(page).page("oak/cluster.toml", format!("{OAK}{WRAPPERS}"))
}

#[test]
fn a_call_is_judged_as_its_command_and_findings_point_at_what_was_typed() {
    for (call, expected) in [
        ("shell -t 3:00:00", "2:10 error time-over-limit"),
        ("shell -w3:00:00", "2:9 error time-over-limit"),
        ("$ shell --cores 48", "2:17 error exceeds-hardware"),
        ("shell --cores=48", "2:15 error exceeds-hardware"),
        ("shell -N 1 -g 4", "2:15 error exceeds-hardware"),
        ("shell -p gone", "2:10 error unknown-partition"),
        ("shell --ntask-per-node 2", "2:7 error unknown-option"),
        ("ssh oak shell -t 3:00:00", "2:18 error time-over-limit"),
    ] {
        assert_eq!(findings(&with_wrappers(&fenced(call))), [expected], "{call}");
    }
    let inline = with_wrappers("Run `shell -t 3:00:00`.\n");
    assert_eq!(findings(&inline), ["1:15 error time-over-limit"]);
}

#[test]
fn the_callers_options_override_the_wrappers() {
    let calls =
        "shell -t 1:00:00\nshell -p day -t 3:00:00\nshell --long -w 3:00:00\nshell --mem 4G";
    let site = with_wrappers(&fenced(calls));
    assert_eq!((findings(&site), counts(&site)), (vec![], (4, 0)));
}

#[test]
fn findings_use_the_authors_words() {
    let said = with_skips(&with_wrappers(&fenced("shell --cores 1.5\nshell --ntask-per-node 2")));
    assert_eq!(said[0], "2:15 `1.5` is not a valid value of `--cores`");
    assert_eq!(said[1], "3:7 `--ntask-per-node` is not an option of shell");
}

#[test]
fn an_option_of_the_wrappers_own_is_a_skip_and_hides_no_other_fault() {
    for call in
        ["shell -i", "shell -m 4G", "shell --gpu", "shell --big -t 3:00:00", "shell --cpus 2"]
    {
        let site = with_wrappers(&fenced(call));
        assert_eq!((findings(&site), counts(&site)), (vec![], (0, 1)), "{call}");
        assert!(with_skips(&site)[0].starts_with("2:7 this example is skipped: this option seems"));
    }
    let site = with_wrappers(&fenced("shell -m 4G --cores 48"));
    assert_eq!(findings(&site), ["2:21 error exceeds-hardware"]);
}

#[test]
fn a_wrapper_may_supply_what_the_cluster_requires() {
    let spec = format!("{OAK}{WRAPPERS}\n[scheduler]\nrequired_options = [\"--account\"]\n");
    let site = on_oak(&fenced("shell -c 2\nsalloc -p try")).page("oak/cluster.toml", spec);
    assert_eq!(findings(&site), ["3:11 error missing-required-option"]);
}

#[test]
fn what_runs_within_an_allocation_is_a_step() {
    for code in ["shell -c 2\nsrun -t 99:00:00 a.out", "#SBATCH -p try\nlaunch -t 99:00:00 a.out"] {
        let site = with_wrappers(&fenced(code));
        assert_eq!((findings(&site), counts(&site)), (vec![], (1, 1)), "{code}");
    }
}

#[test]
fn a_wrapper_that_only_one_cluster_has_tells_which_is_meant() {
    let call = fenced("shell -t 3:00:00");
    let site = || with_wrappers("").page("cedar/cluster.toml", CEDAR);
    assert_eq!(findings(&site().page("jobs.md", &call)), ["2:10 error time-over-limit"]);
    let by_default = site().file("site.toml", "title = \"Docs\"\ncluster = \"cedar\"\n");
    assert_eq!(findings(&by_default.page("jobs.md", &call)), ["2:10 error time-over-limit"]);
    // The page says otherwise, so Cedar may have a wrapper of that name too.
    let on_cedar = site().page("cedar/jobs.md", &call);
    assert_eq!((findings(&on_cedar), counts(&on_cedar)), (vec![], (0, 1)));
}

#[test]
fn a_wrapper_that_no_spec_names_is_a_skip() {
    for page in [
        fenced("grab -p try -c 2"),
        fenced("grab --time=1:00:00 --x11"),
        fenced("alias grab='salloc --x11'") + "\nRun `grab -c 2`.\n",
        fenced("grab() {\n  salloc \"$@\"\n}\ngrab -c 2"),
    ] {
        let said = with_skips(&on_oak(&page));
        assert!(said.len() == 1 && said[0].contains("seems to call a wrapper"), "{page}{said:?}");
    }
    let others =
        "mkdir -p data\nsinfo -p try\nssh -p 22 oak\nls -t\nsolver --time=1:00:00 --mesh a";
    assert_eq!(counts(&on_oak(&fenced(others))), (0, 0));
}

#[test]
fn lint_judges_the_calls_in_a_script() {
    let site = with_wrappers("").file("go.sh", "#!/bin/sh\nshell -c \"$1\"\nshell -t 3:00:00\n");
    let run = site.run(&["lint", "--cluster", "oak", "--format", "json", "go.sh"]).exits(1);
    assert_eq!(run.rules(), ["unjudged-job", "time-over-limit"]);
    assert_eq!(run.findings()[1]["line"], 3);
}
