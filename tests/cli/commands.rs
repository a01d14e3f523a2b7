//! The small commands, and how every command finds its site and ends.

use serde_json::Value;

use crate::support::{Run, Site, files_in};

#[test]
fn init_writes_a_site_that_builds_strictly() {
    let site = Site::empty();
    site.run(&["init", "new/site"]).exits(0);
    let run = site.run(&["build", "--strict", "--root", "new/site"]).exits(0);
    assert!(run.stderr.contains("1 example (0 skipped)"));
    assert!(site.read("new/site/public/example/index.html").contains("16 nodes"));
}

#[test]
fn init_prints_a_command_that_a_shell_can_run() {
    let site = Site::empty();
    for name in ["docs", "my docs", "it's", "$HOME `id` *", "-x", "~", "#1", "a\nb\tc", "Jülich!"]
    {
        let said = site.run(&["init", "--", name]).exits(0).stderr;
        let script = format!(
            "clusterdoc() {{ shift; \"$0\" check \"$@\"; }}\n{}",
            said.lines().last().unwrap()
        );
        let mut shell = std::process::Command::new("bash");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_clusterdoc")]).current_dir(site.path(""));
        assert!(Run::of(shell).exits(0).stderr.contains("Found 0 errors"), "{said}");
        std::fs::remove_dir_all(site.path(name)).unwrap();
    }
    let said = site.run(&["init", "docs."]).exits(0).stderr;
    assert!(said.starts_with("Wrote a site in 'docs.'. To"), "{said}");
    let said = site.run(&["init", "."]).exits(0).stderr;
    assert_eq!(said, "Wrote a site in this folder. To preview it, run:\n\n    clusterdoc serve\n");
}

#[test]
fn init_destroys_nothing() {
    let site = Site::empty().page("index.md", "Mine.\n");
    site.run(&["init", "."]).exits(0);
    assert_eq!(site.read("content/index.md"), "Mine.\n");
    let before = files_in(&site.path(""));
    site.run(&["init", "."]).exits(2);
    assert_eq!(files_in(&site.path("")), before);
}

#[test]
fn the_site_is_found_from_a_folder_inside_it_and_check_writes_nothing() {
    let site = Site::new().page("deep/a.md", "[x](gone.md)");
    let before = files_in(&site.path(""));
    let mut command = site.command(&["check", "--format", "json"]);
    command.current_dir(site.path("content/deep"));
    assert_eq!(Run::of(command).places(), ["content/deep/a.md:1:5 broken-link"]);
    assert_eq!(files_in(&site.path("")), before);
}

#[test]
fn a_wrong_call_exits_with_2_and_says_why() {
    let site = Site::birch().file("job.sh", "#!/bin/sh\n");
    for (args, reason) in [
        (
            &["check", "--root", "nowhere"][..],
            "no site.toml, zensical.toml or mkdocs.yml in nowhere",
        ),
        (&["check", "--format", "xml"], "invalid value"),
        (&["build", "--base-url", "example.org"], "https://example.org/hpc/"),
        (&["build", "--out", "job.sh/x"], "cannot write to"),
        (&["lint", "--cluster", "brich", "job.sh"], "did you mean `birch`?"),
        (&["explain", "broken-lnk"], "did you mean `broken-link`?"),
        (&["import", "mkdocs"], "no mkdocs.yml"),
    ] {
        let run = site.run(args).exits(2);
        assert!(run.stderr.contains(reason) && run.stdout.is_empty(), "{args:?}: {}", run.stderr);
    }
}

#[test]
fn birch_checks_clean_and_builds_as_written() {
    let site = Site::copy_of("tests/fixtures/birch");
    assert_eq!(site.check().exits(0).places(), [""; 0]);
    site.run(&["build", "--strict"]).exits(0);
    assert!(site.article("birch/").contains("Birch has 128 compute nodes."));
}

#[test]
fn schemas_refuse_unknown_keys_and_require_a_name() {
    for (file, required) in [("site", "title"), ("cluster", "name")] {
        let schema: Value =
            serde_json::from_str(&Site::empty().run(&["schema", file]).exits(0).stdout).unwrap();
        assert_eq!(
            (&schema["required"], &schema["additionalProperties"]),
            (&vec![required].into(), &false.into())
        );
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            Site::empty().run(&["completions", shell]).exits(0).stdout.contains("write-baseline")
        );
    }
}
