//! The script of docs/nightly.md, run in a clone of a local repository.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::{BEGIN, END, edit};
use crate::support::{Run, Site};

const PAGE: &str = include_str!("../../../docs/nightly.md");

/// A folder with a bare `remote`, the saved output of Slurm, and stand-ins for the other commands.
struct Centre(Site);

impl Centre {
    fn new() -> Self {
        let centre = Self(Site::empty().with_copy("tests/fixtures/slurm/alpha", "slurm"));
        let (_, rest) = PAGE.split_once("```sh\n").unwrap();
        centre.0.write("first/nightly.sh", rest.split_once("```").unwrap().0);
        centre.0.write(
            "first/mkdocs.yml",
            "site_name: Docs\nextra:\n  clusterdoc:\n    cluster: elm\n",
        );
        let page =
            format!("# Jobs\n\nJobs in the `viz` partition may run for 8 hours.\n\n{BEGIN}{END}");
        centre.0.write("first/docs/index.md", page);
        centre.program(
            "bin/scontrol",
            r#"for last; do :; done; cat "$HOME/slurm/scontrol-$last.txt""#,
        );
        centre.program("bin/sacctmgr", r#"cat "$HOME/slurm/sacctmgr-qos.txt""#);
        centre.program("bin/gh", r#"printf '%s\n' "$@" >> "$HOME/requests""#);
        std::os::unix::fs::symlink(
            env!("CARGO_BIN_EXE_clusterdoc"),
            centre.0.path("bin/clusterdoc"),
        )
        .unwrap();
        centre.shell(
            "git init --bare -b main remote && git -C remote config receive.advertisePushOptions true
             cd first && git init -b main
             clusterdoc import slurm --cluster elm ../slurm/scontrol-nodes.txt ../slurm/scontrol-partitions.txt \
                 ../slurm/scontrol-config.txt ../slurm/sacctmgr-qos.txt
             clusterdoc check --fix
             git add . && git -c user.name=Ada -c user.email=ada@example.org commit -m Start
             git push ../remote main",
        );
        // GitLab opens a merge request when a push has this option.
        centre.program(
            "remote/hooks/post-receive",
            r#"printf %s "$GIT_PUSH_OPTION_0" >> "$HOME/requests""#,
        );
        centre.0.write("requests", "");
        centre
    }

    fn program(&self, path: &str, script: &str) {
        self.0.write(path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.0.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn run(&self, script: &str) -> Run {
        let (home, mut shell) = (self.0.path(""), Command::new("sh"));
        let path = format!("{}:{}", self.0.path("bin").display(), std::env::var("PATH").unwrap());
        shell.args(["-ec", script]).current_dir(&home).env_clear();
        shell.env("PATH", path).env("HOME", home).env("GIT_CONFIG_NOSYSTEM", "1");
        Run::of(shell)
    }

    #[track_caller]
    fn shell(&self, script: &str) -> String {
        self.run(script).exits(0).stdout
    }

    /// Runs the job in a fresh, shallow checkout.
    fn night(&self, variables: &str) -> Run {
        let clone = r#"rm -rf job; git clone --depth 1 "file://$HOME/remote" job; cd job"#;
        self.run(&format!("{clone}; {variables} sh nightly.sh"))
    }

    fn proposed_branches(&self) -> Vec<String> {
        let all = self.shell("git -C remote branch --list 'slurm-*'");
        all.split_whitespace().map(str::to_owned).collect()
    }

    fn raise_limit(&self) {
        edit(&self.0, "slurm/scontrol-partitions.txt", "MaxTime=08:00:00", "MaxTime=10:00:00");
    }
}

#[test]
fn a_change_in_slurm_becomes_one_pull_request_with_the_table_and_what_is_left() {
    let centre = Centre::new();
    centre.night("").exits(0);
    assert_eq!((centre.proposed_branches().len(), centre.0.read("requests")), (0, String::new()));

    centre.raise_limit();
    centre.night("").exits(0);
    centre.night("").exits(0);
    let [branch] = &centre.proposed_branches()[..] else { panic!("not one branch") };
    let changed = centre.shell(&format!("git -C remote diff --name-only main {branch}"));
    assert_eq!(changed, "docs/elm/cluster.toml\ndocs/index.md\n");
    let page = centre.shell(&format!("git -C remote show {branch}:docs/index.md | tr -s ' '"));
    assert!(page.contains("| `viz` | 10 hours |") && page.contains("run for 8 hours."), "{page}");
    let requests = centre.0.read("requests");
    assert!(requests.starts_with(&format!("pr\ncreate\n--head\n{branch}\n")), "{requests}");
    assert_eq!(
        requests.matches("docs/index.md:3:41: warning[outdated-figure]").count(),
        1,
        "{requests}"
    );
}

#[test]
fn on_gitlab_the_push_asks_for_the_merge_request() {
    let centre = Centre::new();
    centre.raise_limit();
    centre.night("GITLAB_CI=true").exits(0);
    assert_eq!(centre.0.read("requests"), "merge_request.create");
    let branch = &centre.proposed_branches()[0];
    assert!(centre.shell(&format!("git -C remote log -1 {branch}")).contains("outdated-figure"));
}

#[test]
fn nothing_is_proposed_if_slurm_does_not_answer() {
    let centre = Centre::new();
    centre.raise_limit();
    centre.program("bin/sacctmgr", "exit 1");
    centre.night("").exits(1);
    assert_eq!(centre.proposed_branches(), [""; 0]);
}
