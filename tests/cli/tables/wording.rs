//! Headings, names and cells as different authors word them, and tables that only look like a cluster's.

use super::layouts::{protects, wren};
use super::table;

#[track_caller]
fn protects_table(title: &str, rows: &str) {
    let page = format!("## {title}\n\n{}", table(rows));
    protects(&wren(), "content/wren/page.md", &page, "table-mismatch");
}

#[test]
fn a_heading_may_word_a_time_limit_in_many_ways() {
    protects_table(
        "Queues",
        "Queue|Elapsed time (default)|Elapsed time (maximum);day|«1→2» h|«24→12» h",
    );
    protects_table("Queues", "Limit|day|week;Longest job (hours)|«24→12»|168");
    protects_table("Queues", "Queue|Max time (hh:mm);day|«24→12»:00;train|36:00");
    protects_table(
        "Queues",
        "Job type|Partition|Time limit;Usual jobs|day|«24→12» h;GPU jobs|train|< 36 h",
    );
}

#[test]
fn a_name_may_have_a_footnote_mark_or_an_explanation() {
    protects_table(
        "Queues",
        "Queue|Max time;day ※1|«24→12» h;week - for long jobs|«7→5» days;train⁴|«36→30» h",
    );
}

#[test]
fn a_cell_says_which_of_several_subjects_it_gives() {
    protects_table(
        "Queues",
        "Partition|Cores / nodes per job;day|max = «12→10» nodes;week|max = 2 nodes",
    );
    protects_table("Queues", "Partition|Job limits;day|1–«12→10» nodes;week|1–2 nodes");
}

#[test]
fn a_device_may_be_described_on_several_lines() {
    protects_table(
        "Nodes",
        "Node type|CPU SKU|Accelerators;hopper|Xeon 8380 («2→4»x)<br>«2.3→2.9» GHz|H100 («8→4»x)<br>«80→94» GB HBM3",
    );
}

#[test]
fn components_may_have_a_column_of_quantities() {
    protects_table(
        "2.1. hopper",
        "Item|Description|Qty;CPU|Xeon 8380, «40→32» cores|«2→4»;GPU|H100 «80→94» GB|«8→4»;Memory|64 GB|16",
    );
}

#[test]
fn a_file_system_may_be_named_by_its_path_alone() {
    protects_table(
        "Storage",
        "Area|Path|Allowance;Your files|/home/ada|«40→20» GB;Shared space|/work|10 TB",
    );
}

#[test]
fn one_word_makes_no_benchmark_of_a_table() {
    protects_table(
        "Nodes",
        "Node type|Cores|Typical use;thin|«32→24»|Most jobs;bigmem|160|Assembly",
    );
    protects_table("work", "Property|Value;Quota|«10→5» TB;Throughput|20 GB/s");
}

#[test]
fn prices_and_measurements_are_not_the_hardware() {
    protects_table("Billing", "Partition|CPU|GPU;train|1|30");
    protects_table("Some runs", "Node|Cores|GPUs|ns/day;thin|32|0|41;ampere|16|1|133");
    protects_table(
        "Installs",
        "Software|Location|Size|Files;Conda|home|4 GB|90,000;Blast|work|1 TB|3,000",
    );
}

#[test]
fn nodes_that_a_description_counts_are_not_the_clusters() {
    protects_table(
        "Systems",
        "Cluster|Nodes|Meant for;Wren|«54→60»|large jobs, from 4 nodes on;Lark|90|tests",
    );
}

#[test]
fn rows_may_be_numbered_or_have_no_names() {
    protects_table("Queues", "No.|Name|Max time;1|day|«24→12» h;2|week|7 days");
    protects_table(
        "Nodes",
        "Nodes|Cores|Memory|Sockets;«40→36»|32|192 GB|2;5|80|«1→2» TB|〃;Sum: 45|||",
    );
}

#[test]
fn a_bare_number_is_a_model_only_under_a_heading_of_models() {
    protects_table("Nodes", "Node type|CPU type;thin|«7313→7413»;bigmem|8380");
    protects_table("Nodes", "Node type|Number of processors (cores);thin|«2→4» (16+16)");
}

#[test]
fn a_quota_may_be_called_soft_or_just_storage() {
    protects_table("Storage", "Path|Soft quota;/home|«40→20» GB");
    protects_table("Areas", "Fileset|Storage;home|«40→20» GB/user;work|10 TB");
}
