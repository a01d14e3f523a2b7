//! `import pages`, on invented sites.

mod forms;

use super::{SPEC, value};
use crate::support::{Run, Site, files_in};

const PARTITIONS: &str = "# Jobs

| Partition | Max time | Nodes per job | Node types |
|---|---|---|---|
| `batch` (default) | 48 hours | 1 - 16 | Thin |
| `wide` | 12:00:00 | 17 - 100 | Thin |
| `gpu` | 1 day | 1 - 2 | GPU |
";
const HARDWARE: &str = "# Hardware

| Node type | Nodes | Processor | Memory | GPUs |
|---|---|---|---|---|
| Thin | 120 | 2 x AMD EPYC 7713 (64-core, 2.0 GHz) | 256 GB | - |
| GPU | 4 | 2 x AMD EPYC 7713 (64-core, 2.0 GHz) | 512 GB | 4 x NVIDIA A100 80 GB |
";

fn site() -> Site {
    Site::new().page("jobs.md", PARTITIONS).page("hardware.md", HARDWARE)
}

fn import(site: &Site, more: &[&str]) -> Run {
    site.run(&[&["import", "pages", "--cluster", "alpha", "--format", "json"], more].concat())
}

/// Drafts a spec, which has to agree with the pages that it came from.
#[track_caller]
fn drafted(site: Site) -> Site {
    assert_eq!(import(&site, &[]).exits(0).places(), [""; 0], "{}", site.read(SPEC));
    site.run(&["check", "--strict"]).exits(0);
    site
}

/// Each line is a dotted key and its value in TOML, or a key alone that the spec must lack.
#[track_caller]
fn assert_values(site: &Site, lines: &[&str]) {
    for line in lines {
        let (key, expected) = line.split_once(" = ").map_or((*line, None), |(k, v)| (k, Some(v)));
        assert_eq!(value(site, key).as_deref(), expected, "{key} in\n{}", site.read(SPEC));
    }
}

#[track_caller]
fn assert_has(site: &Site, text: &str) {
    assert!(site.read(SPEC).contains(text), "no `{text}` in\n{}", site.read(SPEC));
}

#[test]
fn tables_become_a_spec_that_checks_clean() {
    let site = drafted(site());
    assert_values(
        &site,
        &[
            "partitions.batch.max_time = \"48 hours\"",
            "partitions.batch.default = true",
            "partitions.batch.min_nodes",
            "partitions.wide.min_nodes = 17",
            "partitions.wide.max_nodes = 100",
            "partitions.gpu.nodes = [\"GPU\"]",
            "nodes.thin.count = 120",
            "nodes.thin.sockets = 2",
            "nodes.thin.cpu = \"amd_epyc_7713\"",
            "nodes.GPU.memory = \"512 GiB\"",
            "cpus.amd_epyc_7713.cores = 64",
        ],
    );
    assert_has(&site, "[[nodes.GPU.gpus]]\nmodel = \"NVIDIA A100\"");
}

#[test]
fn each_figure_says_where_it_stands() {
    let site = drafted(site());
    assert_has(&site, "max_nodes = 100 # content/jobs.md:6\n");
    assert_has(&site, "count = 120 # content/hardware.md:5\n");
    let text = site.read(SPEC);
    let (_, entries) = text.split_once("\n[cpus").unwrap();
    assert!(entries.lines().filter(|it| it.contains(" = ")).all(|it| it.contains(" # content/")));
}

#[test]
fn the_draft_protects_the_figures_that_it_came_from() {
    let site = drafted(site()).file("site.toml", "title = \"Docs\"\ncluster = \"alpha\"\n");
    site.write("content/jobs.md", PARTITIONS.replace("48 hours", "72 hours"));
    assert_eq!(site.check().exits(1).places(), ["content/jobs.md:5:23 table-mismatch"]);
}

#[test]
fn the_main_table_wins_and_the_others_are_reported() {
    let site = site()
        .page(
            "apps.md",
            "| Partition | Max time |\n|---|---|\n| `batch` | 3 days |\n| `gpu` | 24 h |\n",
        )
        .page("faq.md", "Jobs in the `wide` partition may run for up to 6 hours.\n");
    let run = import(&site, &[]).exits(0);
    assert_eq!(
        run.places(),
        ["content/apps.md:3:13 table-mismatch", "content/faq.md:1:48 figure-mismatch"]
    );
    assert_eq!(run.findings()[0]["related"][0]["file"], "content/jobs.md");
    assert_has(
        &site,
        "max_time = \"48 hours\" # content/jobs.md:5; but 3 days in content/apps.md:3\n",
    );
    assert_has(&site, "max_time = \"1 day\" # content/jobs.md:7\n");
}

#[test]
fn disagreement_fails_only_a_strict_run() {
    let site =
        site().page("apps.md", "| Partition | Max time |\n|---|---|\n| `batch` | 3 days |\n");
    import(&site, &["--strict"]).exits(1);
    assert_values(&site, &["partitions.batch.max_time = \"48 hours\""]);
}

#[test]
fn nothing_is_overwritten() {
    for (path, text, code) in [
        (SPEC, "name = \"Alpha\"\n", 2),
        (SPEC, "name = \n", 1),
        (SPEC, "name = \"Beta\"\nid = \"beta\"\n", 2),
        ("content/cluster.toml", "name = \"Alpha\"\n", 2),
    ] {
        let site = site().file(path, text);
        let before = files_in(&site.path(""));
        import(&site, &[]).exits(code);
        assert_eq!(files_in(&site.path("")), before, "{text}");
    }
}

#[test]
fn a_wrong_call_or_a_site_without_tables_writes_nothing() {
    let bare =
        Site::new().page("index.md", "| Nodes | Time |\n|---|---|\n| 1 | 2 h |\n| 2 | 1 h |\n");
    assert!(import(&bare, &[]).exits(2).stderr.contains("found no table"));
    let site = site();
    assert!(import(&site, &["gone.md"]).exits(2).stderr.contains("`gone.md` is no page"));
    site.run(&["import", "pages", "--cluster", "../alpha"]).exits(2);
    assert!(!bare.path(SPEC).exists() && !site.path(SPEC).exists());
}

#[test]
fn only_the_pages_that_are_named_are_read() {
    for page in ["content/jobs.md", "jobs.md", "./content/../content/jobs.md"] {
        let site = site();
        import(&site, &[page]).exits(0);
        assert_values(&site, &["partitions.wide.max_nodes = 100", "nodes.thin.count"]);
    }
    let site = Site::new().page("jobs.md", PARTITIONS).page("about/nodes.md", HARDWARE);
    import(&site, &["content/about"]).exits(0);
    assert_values(&site, &["partitions", "nodes.thin.count = 120"]);
}

#[test]
fn the_tables_of_other_clusters_are_left_out() {
    let table = |time| {
        format!("| Partition | Max time |\n|---|---|\n| `batch` | {time} |\n| `test` | 1 hour |\n")
    };
    let long = table("9 days") + "| `huge` | 2 days |\n";
    let sections = format!(
        "# Jobs\n\n## Borel partitions\n\n{long}\n## Alpha partitions\n\n{}",
        table("2 days")
    );
    for site in [
        Site::new().page("jobs.md", sections),
        Site::new()
            .page("borel/jobs.md", format!("Use Borel.\n\n{long}"))
            .page("alpha/jobs.md", table("2 days")),
        Site::new().page(
            "jobs.md",
            "| Cluster | Partition | Max time |\n|---|---|---|\n\
            | Borel | `batch` | 9 days |\n| | `huge` | 2 days |\n| Alpha | `batch` | 2 days |\n",
        ),
    ] {
        let run = import(&site, &[]).exits(0);
        assert!(run.stderr.contains("leaves out what is about borel"), "{}", run.stderr);
        assert_values(&site, &["partitions.batch.max_time = \"2 days\"", "partitions.huge"]);
    }
}

#[test]
fn a_table_that_names_no_cluster_is_shared_unless_its_page_is_about_another() {
    let quota = |size| format!("| Directory | Quota |\n|---|---|\n| `/home/$USER` | {size} |\n");
    let site = Site::new()
        .page("index.md", "You can run on Alpha and on Borel. Alpha and Borel share their disks.\n")
        .page("alpha.md", PARTITIONS)
        .page("disks.md", quota("50 GB"))
        .page(
            "backup.md",
            format!("This is how it is on Borel.\n\n{}| `/scratch` | 1 TB |\n", quota("9 GB")),
        );
    import(&site, &[]).exits(0);
    assert_values(&site, &["filesystems.home.quota = \"50 GB\"", "filesystems.scratch"]);
}

#[test]
fn an_id_that_no_page_has_is_refused_where_there_are_several_clusters() {
    let table = "| Cluster | Partition | Max time |\n|---|---|---|\n| Borel | `a` | 1 day |\n| Cantor | `b` | 1 day |\n";
    let run = import(&Site::new().page("jobs.md", table), &[]).exits(2);
    assert!(run.stderr.contains("borel, cantor"), "{}", run.stderr);
}

#[test]
fn examples_news_and_ignored_tables_give_nothing() {
    let table = |name| format!("| Partition | Max time |\n|---|---|\n| `{name}` | 3 days |\n");
    let site = site()
        .page("news/opening.md", table("early"))
        .page("tuning.md", format!("## Benchmark results\n\n{}", table("timed")))
        .page("other.md", format!("<!-- clusterdoc: ignore -->\n{}", table("secret")))
        .page("more.md", format!("{}| ~~`knl`~~ | 1 day |\n", table("long")));
    import(&site, &[]).exits(0);
    let keys = ["partitions.early", "partitions.timed", "partitions.secret", "partitions.knl"];
    assert_values(&site, &keys);
    assert_values(&site, &["partitions.long.max_time = \"3 days\""]);
}

#[test]
fn a_list_is_partial_unless_the_pages_show_it_whole() {
    let partial = |site| value(&drafted(site), "partial").unwrap_or_default();
    let lists = partial(site());
    assert!(lists.contains("nodes") && !lists.contains("partitions"), "{lists}");

    let counted = format!("{HARDWARE}\nAlpha has 124 compute nodes in total.\n");
    assert!(!partial(site().page("hardware.md", counted)).contains("nodes"));

    let example = "```bash\nsrun --partition=course ./a.out\n```\n";
    let site = drafted(site().page("course.md", example));
    assert_has(&site, "\"partitions\", # content/course.md:2 names one");
}

#[test]
fn a_qos_takes_limits_from_its_notes_and_lifts_those_of_its_partition() {
    let qos = "| QoS | Partition | Max walltime | MaxJobsPU | Notes |\n|---|---|---|---|---|\n\
               | `long` | batch | 7 days | 4 | Maximum of 8 nodes per user. |\n\
               | `quick` | batch | 1 hour | 2 | |\n";
    assert_values(
        &drafted(site().page("qos.md", qos)),
        &[
            "qos.long.partitions = [\"batch\"]",
            "qos.long.max_running_jobs_per_user = 4",
            "qos.long.max_nodes_per_user = 8",
            "qos.long.overrides_partition_time = true",
            "qos.quick.overrides_partition_time",
        ],
    );
}

#[test]
fn a_limit_in_cores_counts_their_threads() {
    let site = Site::new()
        .page(
            "jobs.md",
            "| Partition | Max cores | Node types |\n|---|---|---|\n| `small` | 32 | Thin |\n",
        )
        .page("hardware.md", format!("{HARDWARE}\nThe thin nodes have 2 threads per core.\n"));
    assert_has(&drafted(site), "max_cpus = 64 # content/jobs.md:3; 32 cores of 2 threads\n");
}

#[test]
fn hardware_is_read_from_properties_totals_descriptions_and_lists() {
    for (page, values) in [
        (
            "## Compute nodes\n\n| Part | Details |\n|---|---|\n| Cores per node | 96 |\n\
             | Memory per node | 192 GB (standard), 768 GB (fat) |\n\nThere are 12 fat nodes.\n",
            &[
                "nodes.standard.cores_per_node = 96",
                "nodes.fat.memory = \"768 GiB\"",
                "nodes.fat.count = 12",
            ][..],
        ),
        (
            "| Node type | Number of nodes | Total sockets | Memory |\n|---|---|---|---|\n| thin | 300 | 600 | 243 GB |\n",
            &[
                "nodes.thin.sockets = 2",
                "nodes.thin.usable_memory = \"243 GiB\"",
                "nodes.thin.memory",
            ],
        ),
        (
            "| | |\n|---|---|\n| 40 fat nodes | 48 cores per node<br>768 GB memory per node |\n",
            &["nodes.fat.count = 40", "nodes.fat.cores_per_node = 48"],
        ),
        (
            "Alpha has 6 GPU nodes, each with:\n\n- 2x Intel Xeon 6248 processors\n- 384 GB memory\n- 4x NVIDIA V100 GPUs\n",
            &["nodes.gpu.count = 6", "nodes.gpu.sockets = 2", "nodes.gpu.memory = \"384 GiB\""],
        ),
    ] {
        assert_values(
            &drafted(Site::new().page("hardware.md", format!("# Hardware\n\n{page}"))),
            values,
        );
    }
}

#[test]
fn twice_as_many_cpus_as_cores_are_threads() {
    let site = drafted(site().page("alpha/faq.md", "Each thin node has 256 CPUs.\n"));
    assert_has(&site, "threads_per_core = 2 # content/alpha/faq.md:1; 256 CPUs on 128 cores\n");
}

#[test]
fn rows_with_the_same_hosts_are_one_node_type() {
    let site = Site::new()
        .page("a.md", "| Hosts | Node type | Cores | RAM |\n|---|---|---|---|\n| `n[01-20]` | Thin | 48 | 192 GB |\n")
        .page("b.md", "| Hosts | Sockets |\n|---|---|\n| `n[01-20]` | 2 |\n");
    assert_values(
        &drafted(site),
        &["nodes.thin.hosts = \"n[01-20]\"", "nodes.thin.sockets = 2", "nodes.n"],
    );
}

#[test]
fn sentences_that_contradict_each_other_give_no_figure() {
    let page = |more| format!("# Storage\n\nYour home directory has a quota of 40 GB.\n\n{more}\n");
    let site = drafted(site().page("storage.md", page("")));
    assert_values(&site, &["filesystems.home.quota = \"40 GB\"", "filesystems.scratch"]);
    let site =
        drafted(self::site().page("storage.md", page("The quota of the home directory is 60 GB.")));
    assert_values(&site, &["filesystems"]);
}

#[test]
fn a_figure_that_the_spec_cannot_hold_stays_as_a_comment() {
    let table = "| Partition | Min nodes | Max nodes |\n|---|---|---|\n| `odd` | 9 | 4 |\n";
    let site = Site::new().page("jobs.md", table);
    assert!(import(&site, &[]).exits(0).stderr.contains("1 doubtful value"));
    assert_has(&site, "_nodes = 9 # content/jobs.md:3; left out, since ");
    site.run(&["check", "--strict"]).exits(0);
}

#[test]
fn files_as_editors_save_them_give_the_same_draft() {
    let saved = format!(
        "\u{feff}{}",
        PARTITIONS.replace("48 hours", "48\u{a0}hours").replace('\n', "\r\n")
    );
    assert_eq!(drafted(site().page("jobs.md", saved)).read(SPEC), drafted(site()).read(SPEC));
}

#[test]
fn names_from_pages_stay_text() {
    let table = "| Node type | Nodes | Cores |\n|---|---|---|\n| Big \"x\" \\\\ ] # | 2 | 8 |\n\n\
                 | Partition | Max time |\n|---|---|\n| `gpu.4h` | 4 hours |\n";
    let site = drafted(Site::new().page("a # b.md", table));
    let spec = super::spec(&site);
    assert_eq!(spec["nodes"]["big_x"]["name"].as_str(), Some("Big \"x\" \\ ] #"));
    assert_eq!(spec["partitions"]["gpu.4h"]["max_time"].as_str(), Some("4 hours"));
}

#[test]
fn an_mkdocs_site_is_told_what_to_add() {
    let site =
        Site::empty().file("mkdocs.yml", "site_name: Docs\n").file("docs/index.md", PARTITIONS);
    let said = import(&site, &[]).exits(0).stderr;
    assert!(
        said.starts_with("Wrote docs/alpha/cluster.toml: 2 node types, 3 partitions"),
        "{said}"
    );
    assert!(said.contains("exclude_docs") && said.contains("cluster: alpha"), "{said}");
}

#[test]
fn check_mentions_the_command_only_to_a_person_without_a_spec() {
    let mentions = |site: &Site, format| {
        let run = site.run(&["check", "--format", format]);
        (run.stdout + &run.stderr).matches("import pages").count()
    };
    let site = site();
    assert_eq!(["human", "json", "github"].map(|format| mentions(&site, format)), [1, 0, 0]);
    assert_eq!(mentions(&drafted(site), "human"), 0);
}
