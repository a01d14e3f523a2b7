//! Batch scripts, and the cluster that each is held to.

use serde_json::json;

use super::editor::Editor;
use crate::support::{BIRCH, Site};

const TOO_LONG: &str = "#!/bin/bash\n#SBATCH --partition=debug\n#SBATCH --time=45\nsrun a.out\n";

fn two_clusters() -> Site {
    let elm = BIRCH.replace("Birch", "Elm").replace("30 minutes", "50 minutes");
    Site::birch().page("elm/cluster.toml", elm)
}

#[test]
fn a_script_has_the_findings_of_lint() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    for text in [
        TOO_LONG.to_owned(),
        TOO_LONG.replace('\n', "\r\n"),
        format!("\u{feff}{TOO_LONG}"),
        "#!/bin/bash\nmodule purge\n#SBATCH --time=45\n".to_owned(),
        "#!/usr/bin/env python3\n#SBATCH --partiton=debug\nprint(1)\n".to_owned(),
    ] {
        let shown = editor.places("job", &text);
        site.write("job", &text);
        let linted = site.run(&["lint", "--cluster=birch", "--format=json", "job"]).places();
        assert!(!linted.is_empty());
        assert_eq!(shown, Vec::from_iter(linted.iter().map(|it| &it["job:".len()..])));
    }
}

#[test]
fn what_is_no_batch_script_gets_nothing() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    for (path, text) in [
        ("build.sh", "make\nsrun --partiton=x a.out\n".to_owned()),
        ("submit.sh", format!("#!/bin/bash\nsbatch <<EOF\n{TOO_LONG}EOF\n")),
        ("submit.py", format!("# Writes a job.\nJOB = '''{TOO_LONG}'''\n")),
        ("README.md", format!("# Jobs\n\n{TOO_LONG}")),
    ] {
        assert_eq!(editor.places(path, &text), [""; 0], "{path}");
    }
}

#[test]
fn the_folder_decides_and_then_the_editor_and_then_the_site() {
    let site = two_clusters();
    let refuses = |options, path| {
        let mut editor = Editor::with(&site, json!({ "initializationOptions": options }));
        (editor.places(path, TOO_LONG).len(), editor.said().concat())
    };
    assert_eq!(refuses(json!({ "cluster": "elm" }), "content/birch/a/job.sh"), (1, String::new()));
    assert_eq!(refuses(json!({ "cluster": "birch" }), "content/elm/job.sh"), (0, String::new()));
    assert_eq!(refuses(json!({ "cluster": "birch" }), "job.sh"), (1, String::new()));
    assert!(
        matches!(refuses(json!(null), "job.sh"), (0, said) if said.contains("several clusters"))
    );
    let misspelt = refuses(json!({ "cluster": "brich" }), "job.sh");
    assert!(matches!(misspelt, (0, said) if said.contains("did you mean `birch`")));
    site.write("site.toml", "title = 'Docs'\ncluster = 'birch'\n");
    assert_eq!(refuses(json!(null), "job.sh"), (1, String::new()));
    assert_eq!(refuses(json!({ "cluster": "elm" }), "job.sh"), (0, String::new()));
}

#[test]
fn without_a_site_the_checks_that_need_no_spec_run() {
    let site = Site::empty();
    let found = Editor::new(&site).places("job.sh", &TOO_LONG.replace("--time", "--tiem"));
    assert_eq!(found, ["3:9 unknown-option"]);
}

#[test]
fn a_script_follows_an_unsaved_spec() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    assert_eq!(editor.places("job.sh", TOO_LONG).len(), 1);
    editor.type_in("content/birch/cluster.toml", &BIRCH.replace("30 minutes", "50 minutes"));
    editor.comes_to("job.sh", &[]);
}

#[test]
fn a_script_that_a_page_shows_is_an_example_and_one_that_it_links_to_has_each_finding_once() {
    let page = "```bash\n--8<-- \"shown.sh\"\n```\n\n[A job](linked.sh)\n";
    let site = Site::birch().page("birch/jobs.md", page);
    let site = site.file("shown.sh", TOO_LONG).page("birch/linked.sh", TOO_LONG);
    let mut editor = Editor::new(&site);
    assert_eq!(
        editor.places("shown.sh", "#!/bin/bash\n#SBATCH --time=<minutes>\nsrun a\n"),
        [""; 0]
    );
    assert_eq!(editor.places("content/birch/linked.sh", TOO_LONG).len(), 1);
}
