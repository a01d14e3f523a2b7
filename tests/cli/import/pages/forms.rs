//! The forms in which sites give their figures, and those that only look like them.

use super::{HARDWARE, PARTITIONS, assert_has, assert_values, drafted, import, site};
use crate::support::Site;

#[track_caller]
fn assert_page_gives(page: &str, values: &[&str]) {
    assert_values(&drafted(Site::new().page("about.md", page)), values);
}

fn sinfo(rows: &str) -> String {
    format!("```\n$ sinfo\nPARTITION TIMELIMIT\n{rows}```\n")
}

#[test]
fn a_listing_gives_the_partitions_that_no_table_has() {
    let listed = sinfo("main* 2-00:00:00\nquick 30:00\n");
    let site = drafted(Site::new().page("jobs.md", listed));
    assert_values(&site, &["partitions.main.max_time = \"2 days\""]);
    assert_has(&site, "\"partitions\", # no table lists several");
}

#[test]
fn a_listing_adds_to_the_tables_only_if_it_agrees_with_them() {
    let site = |time| site().page("now.md", sinfo(&format!("batch {time}\nlong 9-00:00:00\n")));
    assert_values(&drafted(site("2-00:00:00")), &["partitions.long.max_time = \"9 days\""]);
    let outdated = site("1-00:00:00");
    import(&outdated, &[]).exits(0);
    assert_values(&outdated, &["partitions.long", "partitions.batch.max_time = \"48 hours\""]);
}

#[test]
fn labelled_lines_are_read_as_a_table_is() {
    assert_page_gives(
        "# Partitions\n\n## wide\n\n- Max. time: 12 hours\n- Max. nodes per job: 40\n",
        &["partitions.wide.max_time = \"12 hours\"", "partitions.wide.max_nodes = 40"],
    );
    assert_page_gives(
        "# Hardware\n\n## Fat nodes\n\n**Nodes:** 9<br>\n**CPU:** dual Xeon Gold 6338, 32 cores\n",
        &["nodes.fat.count = 9", "nodes.fat.sockets = 2", "cpus.xeon_gold_6338.cores = 32"],
    );
    let form = "# Your first job\n\n## Step\n\n- Nodes: 2\n- Cores: 8\n- Memory: 16 GB\n";
    import(&Site::new().page("start.md", form), &[]).exits(2);
}

#[test]
fn a_section_or_an_item_describes_a_node_type() {
    assert_page_gives(
        "# Alpha\n\n## Fat nodes (f01-f12)\n\n- 96 cores\n- 1 TB RAM (990 GB usable)\n",
        &[
            "nodes.fat.hosts = \"f[01-12]\"",
            "nodes.fat.memory = \"1 TiB\"",
            "nodes.fat.usable_memory = \"990 GiB\"",
        ],
    );
    assert_page_gives(
        "# Alpha\n\n- 90 thin nodes with 192 GB of memory\n- 5 fat nodes with 2 TB of memory\n",
        &["nodes.thin.count = 90", "nodes.fat.memory = \"2 TiB\""],
    );
}

#[test]
fn a_table_of_properties_is_named_by_its_title() {
    let table = |nodes| {
        format!("| Item | Figure |\n|---|---|\n| Nodes | {nodes} |\n| Cores per node | 64 |\n")
    };
    assert_page_gives(
        &format!("## 1.1. Thin nodes\n\n{}\n## 1.2. Fat nodes\n\n{}", table(80), table(6)),
        &["nodes.thin.count = 80", "nodes.fat.count = 6"],
    );
}

#[test]
fn a_data_sheet_of_nodes_that_a_table_lists_makes_no_further_type() {
    let table = "| Node type | Nodes | Cores | Memory |\n|---|---|---|---|\n\
                 | Old | 9 | 32 | 128 GB |\n| New | 4 | 32 | 128 GB |\n";
    assert_page_gives(
        &format!("{table}\n## Blue nodes\n\n- Cores: 32\n- Memory: 128 GB\n"),
        &["nodes.old.count = 9", "nodes.blue"],
    );
}

#[test]
fn rows_need_no_name_of_their_own() {
    assert_page_gives(
        "| Purpose | Qty | Cores | RAM |\n|---|---|---|---|\n| Thin | 30 | 48 | 192 GB |\n| | 8 | 64 | 256 GB |\n",
        &["nodes.thin_192gib.count = 30", "nodes.thin_256gib.count = 8", "nodes.thin"],
    );
}

#[test]
fn a_cell_says_whether_a_figure_is_of_one_device() {
    assert_page_gives(
        "| Node type | Nodes | Sockets x cores |\n|---|---|---|\n| fat | 3 | 2 x 24 |\n",
        &["nodes.fat.cores_per_socket = 24", "nodes.fat.cores_per_node"],
    );
    assert_page_gives(
        "| Node type | Nodes | Sockets / total cores |\n|---|---|---|\n| fat | 3 | 2 / 48 |\n",
        &["nodes.fat.sockets = 2", "nodes.fat.cores_per_node = 48"],
    );
    let gpus =
        "| Node type | Nodes | GPUs |\n|---|---|---|\n| fat | 3 | 4 x A100, 160 GB in total |\n";
    let site = Site::new().page("about.md", gpus);
    import(&site, &[]).exits(0);
    assert!(!site.read(super::SPEC).contains("memory"));
}

#[test]
fn the_qos_of_every_partition_gives_the_limits_of_each() {
    assert_page_gives(
        "| Partition | QoS | Max time |\n|---|---|---|\n| cpu | normal | 2 days |\n\
         | cpu | quick | 1 hour |\n| gpu | normal | 1 day |\n",
        &[
            "partitions.cpu.max_time = \"2 days\"",
            "partitions.gpu.max_time = \"1 day\"",
            "qos.quick.max_time = \"1 hour\"",
            "qos.normal.max_time",
        ],
    );
}

#[test]
fn tables_of_the_past_of_servers_and_of_profiles_give_nothing() {
    let nodes =
        |name| format!("| Node type | Nodes | Cores |\n|---|---|---|\n| {name} | 7 | 24 |\n");
    let profiles =
        "# QoS\n\n## Portal\n\n| Profile | Time limit |\n|---|---|\n| Small | 3 hours |\n";
    let site = site()
        .page(
            "hardware.md",
            format!("{HARDWARE}\n{}\n## Decommissioned\n\n{}", nodes("MDS"), nodes("Blue")),
        )
        .page("qos.md", profiles);
    import(&site, &[]).exits(0);
    assert_values(&site, &["nodes.blue", "nodes.MDS", "qos", "partitions.small"]);
}

#[test]
fn tables_of_other_machines_and_of_advice_give_no_nodes() {
    for page in [
        "The old system had these.\n\n| Node type | Nodes | Cores |\n|---|---|---|\n| Blue | 7 | 24 |\n",
        "| | Alpha | Blue |\n|---|---|---|\n| Nodes | 124 | 7 |\n| Cores per node | 128 | 24 |\n",
        "# Solver\n\n| Node type | NPAR | Memory |\n|---|---|---|\n| Blue | 4 | 64 GB |\n",
        "# Runs\n\n| Nodes | Cores | Memory |\n|---|---|---|\n| 2 | 16 | 64 GB |\n",
    ] {
        let site = site().page("more.md", page);
        import(&site, &[]).exits(0);
        assert_values(&site, &["nodes.blue", "nodes.thin.count = 120"]);
        assert!(!site.read(super::SPEC).contains("64 GiB"));
    }
}

#[test]
fn a_count_of_processors_is_neither_a_model_nor_cores() {
    let site = Site::new().page(
        "about.md",
        "# Hardware\n\n| Nodes | CPUs | Cores | RAM |\n|---|---|---|---|\n| 30 | 2x28 | 2 (28+28) | 128 GB |\n",
    );
    import(&site, &[]).exits(0);
    assert_values(
        &site,
        &["nodes.compute.count = 30", "nodes.compute.cores_per_node = 56", "cpus"],
    );
}

#[test]
fn a_limit_in_a_sentence_stands_unless_an_example_breaks_it() {
    let site = || site().page("faq.md", "Jobs in the `gpu` partition can use at most 6 GPUs.\n");
    assert_values(&drafted(site()), &["partitions.gpu.max_gpus = 6"]);
    let example = "```bash\nsrun -p gpu -N 2 --gpus=8 ./a.out\n```\n";
    let broken = site().page("run.md", example);
    import(&broken, &[]).exits(0);
    assert_has(
        &broken,
        "# max_gpus = 6 # content/faq.md:1; left out, since content/run.md:2 disagrees",
    );
}

#[test]
fn the_threads_of_a_node_count_if_they_fit_its_cores() {
    let page = |threads| {
        format!(
            "{HARDWARE}\nThe thin nodes have two sockets. When SMT is on, the total thread count per node is {threads} threads.\n"
        )
    };
    assert_page_gives(&page(256), &["nodes.thin.threads_per_core = 2"]);
    let site = Site::new().page("about.md", page(200));
    import(&site, &[]).exits(0);
    assert_values(&site, &["nodes.thin.threads_per_core"]);
}

#[test]
fn a_sentence_may_name_a_file_system_by_its_path() {
    let page = "# Storage\n\nEvery account gets a 30 GB home directory.\n\n\
                The quota of `/work` is 4 TB.\n\nFiles in `/scratch` are deleted after 30 days.\n";
    assert_values(
        &drafted(site().page("storage.md", page)),
        &[
            "filesystems.home.quota = \"30 GB\"",
            "filesystems.work.quota = \"4 TB\"",
            "filesystems.scratch.purge_after = \"30 days\"",
        ],
    );
}

#[test]
fn a_table_that_compares_clusters_shows_that_there_are_several() {
    let site = Site::new()
        .page("index.md", "| | Alpha | Borel |\n|---|---|---|\n| Since | 2020 | 2024 |\n")
        .page("alpha/index.md", format!("# Alpha\n\n{HARDWARE}"))
        .page("borel/index.md", format!("Borel is new.\n\n{PARTITIONS}"));
    assert!(import(&site, &[]).exits(0).stderr.contains("leaves out what is about borel"));
    assert_values(&site, &["nodes.thin.count = 120", "partitions"]);
}

#[test]
fn a_row_that_the_draft_lacks_makes_its_own_list_partial() {
    let qos = "| QoS | Max time |\n|---|---|\n| `long` | 1 day |\n| `quick` | 1 hour |\n";
    let site = site().page("qos.md", qos).page("more.md", format!("{qos}| `spare` | 2 hours |\n"));
    import(&site, &["jobs.md", "qos.md"]).exits(0);
    assert_has(&site, "\"qos\", # content/more.md:5 names one");
    assert!(!site.read(super::SPEC).contains("\"partitions\","));
}
