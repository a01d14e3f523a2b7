//! Output of commands that is pasted into a page.

use super::layouts::{protects, wren};

#[track_caller]
fn protects_listing(text: &str) {
    protects(
        &wren(),
        "content/wren/page.md",
        &format!("```console\n{text}\n```\n"),
        "figure-mismatch",
    );
}

#[test]
fn sinfo_gives_limits_and_hardware_but_the_nodes_in_a_state_are_no_claim() {
    protects_listing(
        "$ sinfo
PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST
day*         up «1→3»-00:00:00      7   idle w[01-07]
day*         up 1-00:00:00     33  alloc w[08-40]
week         up   infinite      3    mix b[1-3]",
    );
    protects_listing("PARTITION TIMELIMIT NODES(A/I/O/T)\nday 1-00:00:00 30/8/2/«40→48»");
    protects_listing(
        "NODELIST CPUS MEMORY GRES\na1 «16→32» 505000 gpu:a100:«4→2»(S:0)\nw[01-40] 32 «190000→90000» (null)",
    );
}

#[test]
fn scontrol_is_read_even_if_abridged() {
    protects_listing(
        "PartitionName=day
   DefaultTime=«01→02»:00:00 DisableRootJobs=NO
   ...
   MaxNodes=«12→16» MaxTime=«1→2»-00:00:00 MinNodes=0 MaxCPUsPerNode=UNLIMITED
   State=UP TotalNodes=«40→41»",
    );
    protects_listing(
        "NodeName=h2 CoresPerSocket=«40→20»\n   CPUAlloc=3 Sockets=«2→1» Gres=gpu:«8→4»",
    );
}

#[test]
fn sacctmgr_is_read_with_bars_or_with_empty_columns() {
    protects_listing("Name|Priority|MaxWall|MaxTRES|\nquick|5|00:«30→45»:00|node=«2→3»|");
    protects_listing(
        "      Name   Priority       GrpTRES MaxJobsPU     MaxWall
---------- ---------- ------------- --------- -----------
     quick         10                       «5→8»    00:30:00",
    );
}

#[test]
fn a_quota_is_a_claim_unless_it_may_have_been_granted() {
    protects_listing(
        "Area          Space (used/max)   Files (used/max)
/home/ada     3.1G/«40→20»G           12K/«200→500»K
/work/p1      7T/«10→5»T             1M/3M
/work/p2      20T/50T            1M/3M",
    );
}

#[test]
fn the_listing_of_another_cluster_or_of_jobs_gives_no_finding() {
    protects_listing("PARTITION TIMELIMIT\nday 5:00:00\nknl 1:00:00\nphi 1:00:00");
    protects_listing("JOBID PARTITION TIMELIMIT NODES\n17 day 10:00 1");
}

#[test]
fn sinfo_may_give_sockets_cores_and_threads_in_one_column() {
    protects_listing("NODELIST S:C:T\nh[1-5] «2→4»:«40→20»:1");
}

#[test]
fn a_centres_own_command_is_read_by_its_headings() {
    protects_listing(
        "Queue    Time limit    Node limit    Nodes
day      «24→12» hours      12            7
week     7 days        «2→4»             1",
    );
}

#[test]
fn lscpu_is_about_the_node_type_that_its_other_figures_fit() {
    protects_listing(
        "Thread(s) per core:  1\nCore(s) per socket:  «40→32»\nSocket(s):  4\nModel name:  Intel Xeon 8380",
    );
    protects_listing("CPU(s): 8\nCore(s) per socket: 4\nSocket(s): 1\nModel name: Intel Xeon 6130");
}

#[test]
fn lfs_quota_may_count_kibibytes_and_wrap_a_path() {
    protects_listing(
        "Filesystem  kbytes   quota   limit   grace   files   quota   limit   grace
/home/ada
            123456  «41943040→20971520»  0  -  812  «200000→100000»  0  -",
    );
}
