//! While a spec cannot be read, that is the one thing said of it, and it is said first.

use crate::preview::Preview;
use crate::support::{BIRCH, Site, files_in};

const SPEC: &str = "content/trees/second/cluster.toml";

/// Its id and its names are not that of its folder.
const ELM: &str = r#"id = "elm"
name = "Elm"
aliases = [
  "Ulmus",
]
extra = { guide = "index.md", option = "--exclusive" }
nodes.small = { count = 4, cores_per_node = 16, memory = "64 GiB" }
partitions.short = { nodes = ["small"], max_time = "2 hours", default = true }
partitions.debug = { nodes = ["small"], max_time = "1 hour", max_nodes = 1 }
qos.quick = { max_time = "1 hour" }
"#;

const USES: &str = r#"# Uses

[Page](trees/second/index.md#partitions), [address](../trees/second/), [file](/trees/second/cluster.json),
<a href="../trees/second/job-builder/">HTML</a>, [whole](https://example.org/trees/second/),
[heading](#all-4-nodes), [value]({{ clusters.elm.extra.guide }}), {{ clusters.elm.name }}.

## All {{ clusters.elm.nodes.small.count }} nodes

```bash values
#!/bin/bash
#SBATCH --time={{ clusters.elm.partitions.short.max_time | slurm }}
#SBATCH {{ clusters.elm.extra.option }}
#SBATCH --ntasks={{ clusters.elm.nodes.small.cores_per_node }}
srun a.out
```

{{ <partitions cluster="elm" /> }}

{{ <comparison clusters="elm, birch" /> }}

| Partition | Max time | Max nodes |
|---|---|---|
| batch | 2 days | 32 |
| gpu | 24 hours | 4 |
| debug | 30 minutes | 2 |
| debug (Elm) | 1 hour | 1 |

The partitions on Elm are these:

| Partition | Max time | Max nodes |
|---|---|---|
| debug | 1 hour | 1 |
| short | 2 hours | |

=== "Ulmus"

    ```bash
    sbatch -p short job.sh
    ```

<!-- clusterdoc: cluster elm -->
<!-- clusterdoc: expect time-over-limit -->
```bash
sbatch -p short -t 3:00:00 job.sh
```
"#;

/// Each of these is wrong whatever Elm's spec says.
const OTHER: &str = r#"# Other

[Gone](../trees/second/gone.md), [lost](../index.md#lost).

{{ <partitions rows="nope" /> }}

{{ <qos cluster="birch" rows="nope" /> }}

```bash
#!/bin/sh
#SBATCH -p debug -t 3:00:00
```
"#;

fn site() -> Site {
    let settings = r#"title = "Docs"
base_url = "https://example.org/"
cluster = "birch"
nav = ["index.md", "uses.md", "trees", "trees/second/job-builder.md", "birch", "gone.md"]
redirects = { "elm.md" = "trees/second/index.md", "older.md" = "elm.md" }
"#;
    let expects = "<!-- clusterdoc: expect time-over-limit -->\n```\nsbatch -t 1 job.sh\n```\n";
    Site::birch()
        .file("site.toml", settings)
        .file(SPEC, ELM)
        .page("ash/cluster.toml", "name = 'Ash'\nshared_with.elm.qos = ['quick']\n")
        .page("uses.md", USES)
        .page("birch/other.md", OTHER)
        .page("birch/expects.md", expects)
        .file("templates/partials/head.html", "<meta name=a content=\"{{ clusters.elm.name }}\">")
}

fn spoilt() -> [(&'static str, Vec<u8>); 5] {
    [
        ("invalid-syntax", ELM.replace("\"Elm\"", "Elm\"").into()),
        ("unknown-key", ELM.replace("max_time = \"2", "max_tme = \"2").into()),
        ("invalid-value", ELM.replace("2 hours", "2 horses").into()),
        ("newer-format", format!("format = 99\n{ELM}").into()),
        ("bad-encoding", [ELM.as_bytes(), b"# J\xfclich\n"].concat()),
    ]
}

#[test]
fn the_cause_comes_first_and_only_findings_that_hold_without_the_spec_follow() {
    let site = site();
    let before = site.check();
    let real = [
        "unmet-expectation",
        "broken-link",
        "broken-fragment",
        "invalid-component",
        "invalid-component",
        "time-over-limit",
        "broken-nav-entry",
    ];
    assert_eq!(before.rules(), real, "{}", before.stdout);
    for (rule, text) in spoilt() {
        site.write(SPEC, text);
        let places = site.check().exits(1).places();
        assert!(places[0].starts_with(SPEC) && places[0].ends_with(rule), "{places:#?}");
        assert_eq!(places[1..], before.places(), "{rule}");
    }
}

#[test]
fn a_link_that_leads_to_no_readable_spec_is_the_one_error() {
    let outside = Site::birch();
    for (target, rule) in [
        ("gone.toml".into(), "unreadable-file"),
        ("cluster.toml".into(), "unreadable-file"),
        (outside.path("content/birch/cluster.toml"), "forbidden-path"),
    ] {
        let text =
            "# Jobs\n\n{{ cluster.name }}, [builder](job-builder.md)\n\n{{ <partitions /> }}\n";
        let site = Site::new().page("index.md", "# Home\n").page("oak/jobs.md", text);
        std::os::unix::fs::symlink(target, site.path("content/oak/cluster.toml")).unwrap();
        assert_eq!(
            site.check().exits(1).places(),
            [format!("content/oak/cluster.toml:1:1 {rule}")]
        );
        site.run(&["build"]).exits(1);
        assert!(!site.path("public/index.html").exists());
    }
}

#[test]
fn the_cause_comes_first_in_every_format_and_nothing_is_built() {
    let site = site().file(SPEC, &spoilt()[0].1);
    let is_first =
        |text: &str| text.find("content/").is_some_and(|at| text[at..].starts_with(SPEC));
    for format in ["human", "concise", "json", "github", "gitlab"] {
        let run = site.run(&["check", "--skipped", "--format", format]).exits(1);
        assert!(is_first(&run.stdout), "{}", run.stdout);
    }
    let said = site.run(&["build"]).exits(1).stderr;
    assert!(is_first(&said) && said.contains("need quotes: \"Elm\"\n"), "{said}");
    assert!(!site.path("public").exists());
}

#[test]
fn no_spec_of_the_example_site_leaves_a_finding_behind() {
    let site = Site::empty().with_copy("content", "content");
    site.write("site.toml", include_str!("../../site.toml"));
    let files = files_in(&site.path(""));
    let specs: Vec<_> = files.iter().filter(|(path, _)| path.ends_with("cluster.toml")).collect();
    assert!(specs.len() > 1);
    for (path, text) in specs {
        site.write(path, [b"oops\n", &text[..]].concat());
        assert_eq!(site.check().places(), [format!("{path}:1:5 invalid-syntax")]);
        site.write(path, text);
    }
}

#[test]
fn values_of_the_only_spec_are_not_taken_for_jinja() {
    let site = Site::empty()
        .file("mkdocs.yml", "site_name: Docs\nplugins: [macros]\n")
        .file("docs/index.md", "# Home\n\n{{ cluster.name }}\n\n{{ <partitions /> }}\n")
        .file("docs/cluster.toml", format!("{BIRCH}oops = 1\n"));
    assert_eq!(site.check().rules(), ["unknown-key"]);
}

#[test]
fn the_preview_shows_the_last_tables_around_the_pages_as_they_are_now() {
    let site = site();
    let preview = Preview::of(&site, &[]);
    preview.settled();
    for (rule, text) in spoilt() {
        site.write(SPEC, text);
        site.write("content/uses.md", format!("{USES}\nEdited for {rule}.\n"));
        preview.shows("uses/", &format!("Edited for {rule}."));
        preview.shows("uses/", &format!("[{rule}]"));
        preview.settled();
        for path in ["uses/", "trees/second/"] {
            let page = preview.get(path);
            assert!(String::from_utf8(page.without_reload_script()).unwrap().contains("2 hours"));
            let state = page.state();
            assert_eq!(state["here"], serde_json::json!({ "errors": 1, "warnings": 0 }), "{state}");
            assert!(state["findings"][0]["text"].as_str().unwrap().contains(SPEC));
            assert!(state["notice"].as_str().unwrap().contains("shown as it was"));
        }
    }
    site.write(SPEC, ELM.replace("2 hours", "5 hours"));
    assert!(preview.shows("uses/", "5 hours").state()["notice"].is_null());
}

#[test]
fn the_preview_drops_the_last_tables_once_the_unread_text_hides_more() {
    let site = Site::birch();
    let preview = Preview::of(&site, &[]);
    preview.shows("birch/", "30 minutes");
    let hiding = BIRCH.replace("[partitions.debug]", "[partitions.debug]\nhidden = true\noops = 1");
    site.write("content/birch/cluster.toml", hiding);
    let page = preview.shows("birch/", "is missing until that can be read");
    assert!(!page.text().contains("30 minutes"));
}

#[test]
fn findings_that_a_spec_brings_when_it_is_first_read_are_not_new() {
    let job = "```\n#!/bin/sh\n#SBATCH -p debug -t 3:00:00\n```\n";
    let site = Site::new().page("birch/cluster.toml", "oops").page("birch/job.md", job);
    let preview = Preview::of(&site, &[]);
    preview.settled();
    site.write("content/birch/cluster.toml", BIRCH);
    let state = preview.shows("", "time-over-limit").state();
    assert_eq!((&state["old"]["errors"], &state["new"]["errors"]), (&1.into(), &0.into()));
}
