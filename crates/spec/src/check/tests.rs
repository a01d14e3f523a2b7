//! Each check on a spec that is just wrong, and on one that only looks so.

use base::source::Source;
use proptest::prelude::*;

use super::*;

/// Each open finding as `rule: message`.
fn findings(lines: &str) -> Vec<String> {
    let found = check(&[Spec::of(&format!("name = 'A'\n{lines}"))]).diagnostics;
    let open = found.into_iter().filter(|finding| finding.allowed.is_none());
    open.map(|finding| {
        assert!(finding.help.is_some(), "{finding:?}");
        format!("{}: {}", finding.rule.name, finding.message)
    })
    .collect()
}

/// `template` has one finding with `wrong` in place of `@`, and none with `right`.
#[track_caller]
fn differs(template: &str, wrong: &str, right: &str, finding: &str) {
    assert_eq!(findings(&template.replace('@', wrong)), [finding]);
    assert_eq!(findings(&template.replace('@', right)), [""; 0]);
}

#[track_caller]
fn silent(lines: &str) {
    assert_eq!(findings(lines), [""; 0]);
}

#[test]
fn a_stated_peak_allows_for_the_rounding_of_each_node() {
    let spec = "nodes.a = { count = 100, peak_flops = '3.7 TFLOPS' }\nstated.peak_flops = '@'";
    for right in ["370 TFLOPS", "374 TFlop/s", "366 TFLOPS", "0.4 petaflops"] {
        let finding =
            "wrong-total: A is said to reach 390 TFLOPS, but its nodes add up to 370 TFLOPS";
        differs(spec, "390 TFLOPS", right, finding);
    }
    silent(&format!("partial = ['nodes']\n{}", spec.replace('@', "2 PFLOPS")));
    silent(&format!("nodes.b.count = 1\n{}", spec.replace('@', "2 PFLOPS")));
}

#[test]
fn slurms_sockets_share_the_cores_of_the_physical_ones() {
    differs(
        "nodes.a = { count = 1, sockets = 2, cores_per_socket = 64, slurm_sockets = @ }\n\
         stated = { sockets = 2, cores = 128 }",
        "6",
        "8",
        "hardware-mismatch: Slurm sees 6 sockets, which cannot share 128 cores equally",
    );
}

#[test]
fn slices_fit_in_their_gpus_and_are_in_no_total() {
    let spec = "stated.gpus = 2\nnodes.a.count = 1\n[[nodes.a.gpus]]\ntype = 'g'\ncount = 2\n\
                memory = '141 GB'\nslices = [{ @ }]";
    let right = "type = 'half', count = 4, memory = '71 GB'";
    for (wrong, finding) in [
        ("type = 'g'", "`g` names both a slice and a whole GPU"),
        ("type = 's', memory = '160 GB'", "a slice has 160 GiB, but its GPU only 141 GiB"),
        (
            "type = 's', count = 5, memory = '71 GB'",
            "a node has 5 slices of 71 GiB, but its GPUs only 282 GiB",
        ),
    ] {
        differs(spec, wrong, right, &format!("hardware-mismatch: {finding}"));
    }
}

#[test]
fn a_limit_may_name_a_slice_or_an_alias() {
    let spec = "partitions.p = { nodes = ['a'], max_gres_per_node = { @ } }\n[[nodes.a.gpus]]\n\
                type = 'g'\naliases = ['big']\ncount = 2\nslices = [{ type = 's', count = 14 }]";
    differs(
        spec,
        "'gpu:s' = 15",
        "'gpu:s' = 14, 'gpu:big' = 2, gpu = 7",
        "unreachable-limit: `max_gres_per_node.gpu:s` is 15, but the largest node of partition `p` has 14",
    );
}

#[test]
fn a_shared_quota_is_held_against_its_partitions_together() {
    let spec = "partitions = { a.node_count = 4, b = { node_count = 6, min_nodes = 2 } }\n\
                [shared_limits.both]\n@";
    let right = "partitions = ['a', 'b']\nmax_nodes_per_user = 10";
    for (wrong, finding) in [
        ("partitions = ['a', 'c']", "unknown-reference: there is no partition `c`"),
        (
            &*right.replace("10", "11"),
            "unreachable-limit: `max_nodes_per_user` is 11, but all of the group of partitions `both` has 10",
        ),
        (
            &*right.replace("10", "1"),
            "figures-out-of-order: `min_nodes` is 2, but `shared_limits.both.max_nodes_per_user` is only 1",
        ),
    ] {
        differs(spec, wrong, right, finding);
    }
}

#[test]
fn a_partitions_default_is_within_the_limit_that_it_inherits() {
    differs(
        "scheduler.max_time = '1 day'\npartitions.p.default_time = '@'",
        "2 days",
        "1 hour",
        "figures-out-of-order: `default_time` is 2 days, but `scheduler.max_time` is only 1 day",
    );
    silent("scheduler.default_time = '1 hour'\npartitions.p.max_time = '10 minutes'");
}

#[test]
fn a_groups_quota_is_within_the_capacity() {
    differs(
        "filesystems.a = { capacity = '1 PB', quota = '1 TB', group_quota = '@' }",
        "2 PB",
        "10 TB",
        "figures-out-of-order: `group_quota` is 2 PB, but `capacity` is only 1 PB",
    );
}

#[test]
fn totals_count_compute_nodes_once() {
    differs(
        "nodes.a.hosts = 'n[1-8]'\nnodes.login = { role = 'login', count = 2 }\n\
         partitions.x.nodes = ['a']\npartitions.y.hosts = 'n[1-4]'\nstated.nodes = @",
        "12",
        "8",
        "wrong-total: A is said to have 12 nodes, but its nodes add up to 8",
    );
    differs(
        "nodes.a = { hosts = 'n[1-8]', cores_per_node = 10 }\n\
         partitions.x = { nodes = ['a'], hosts = 'n[1-4]', stated.cores = @ }",
        "120",
        "80",
        "wrong-total: partition `x` is said to have 120 cores, but its nodes add up to 80",
    );
    differs(
        "partitions.x.hosts = 'n[1-6]'\npartitions.y.hosts = 'n[4-9]'\nstated.nodes = @",
        "8",
        "9",
        "wrong-total: A is said to have 8 nodes, but its partitions name 9 hosts, each counted once",
    );
}

#[test]
fn a_capacity_agrees_to_the_precision_printed() {
    let spec = "nodes.a = { count = 100, memory = '192G' }\nstated.memory = '@'";
    for right in ["18.75 TiB", "18.7 TB", "18.8T", "19 TB", "18 TB", "19.2 TB", "19,200 GB"] {
        let finding =
            "wrong-total: A is said to have 18.6 TiB of memory, but its nodes add up to 18.75 TiB";
        differs(spec, "18.6 TB", right, finding);
    }
}

#[test]
fn a_partial_list_bounds_a_total_from_below() {
    differs(
        "partial = ['nodes']\nnodes.a.count = 10\nstated.nodes = @",
        "9",
        "500",
        "wrong-total: A is said to have 9 nodes, but its nodes add up to at least 10",
    );
}

#[test]
fn a_figure_per_node_must_hold_for_every_type() {
    differs(
        "nodes.a.cores_per_node = 64\nnodes.b.cores_per_node = @\nstated.cores_per_node = 64",
        "48",
        "64",
        "wrong-total: A is said to have 64 cores per node, but `b` nodes have 48",
    );
}

#[test]
fn what_lacks_a_figure_is_skipped_and_counted() {
    let spec = "name = 'A'\nnodes.a.count = 4\nnodes.b.sockets = 2\n\
                stated = { nodes = 99, cores = 1, gpus = 3 }";
    let found = check(&[Spec::of(spec)]);
    assert!(found.diagnostics.is_empty());
    assert_eq!((found.tally.figures.checked, found.tally.figures.skipped), (0, 3));
}

#[test]
fn the_figures_of_a_node_agree() {
    for (spec, wrong, right, message) in [
        (
            "hosts = 'n[01-10]'\ncount = @",
            "9",
            "10",
            "the count is 9 nodes, but the list has 10 hosts",
        ),
        (
            "sockets = 2\ncores_per_socket = 8\ncores_per_node = @",
            "32",
            "16",
            "a node has 32 cores, but 2 sockets of 8 make 16",
        ),
        (
            "sockets = 2\ncores_per_node = @",
            "15",
            "16",
            "a node has 15 cores, which 2 sockets cannot share equally",
        ),
        (
            "cpu = 'x'\nsockets = 2\ncores_per_node = @",
            "32",
            "16",
            "this node has 16 cores per socket, but processor `x` has 8 cores",
        ),
        (
            "cpu = 'x'\ncores_per_node = @",
            "12",
            "32",
            "this node has 12 cores, which is no whole number of sockets, but processor `x` has 8 cores",
        ),
        (
            "cpu = 'x'\nthreads_per_core = @",
            "4",
            "1",
            "this node runs 4 threads per core, but processor `x` has at most 2",
        ),
        (
            "cores_per_node = 8\nthreads_per_core = 2\ncpus_per_node = @",
            "32",
            "8",
            "a node has 32 CPUs, but only 16 hardware threads",
        ),
        (
            "cores_per_node = 8\nreserved_cores = @",
            "9",
            "2",
            "a node has 9 reserved cores, but only 8 cores",
        ),
        (
            "hosts = 'n[1-4]'\nhost_features.r1 = '@'",
            "n[4-5]",
            "n4",
            "`n5` has feature `r1`, but is not of this node type",
        ),
    ] {
        let spec = format!("cpus.x = {{ cores = 8, threads_per_core = 2 }}\n[nodes.a]\n{spec}");
        differs(&spec, wrong, right, &format!("hardware-mismatch: {message}"));
    }
}

#[test]
fn a_shared_host_is_found_among_many_node_types() {
    let types: String = (0..40).map(|n| format!("nodes.t{n}.hosts = 'r{n}n[1-9]'\n")).collect();
    differs(
        &format!("{types}nodes.late.hosts = '@'"),
        "r7n[8-12]",
        "r7n[10-12]",
        "host-in-two-node-types: `r7n[8-9]` is in both node types `t7` and `late`",
    );
}

#[test]
fn a_partition_fits_its_nodes() {
    for (spec, wrong, right, message) in [
        ("node_count = @", "13", "12", "13 nodes, but A has 12 nodes"),
        ("nodes = ['a']\nnode_count = @", "9", "5", "9 nodes, but its node types have 8 nodes"),
        ("nodes = { b = @ }", "5", "4", "5 nodes of type `b`, which has 4 nodes"),
        (
            "nodes = { a = 1, b = 2 }\nnode_count = @",
            "4",
            "3",
            "4 nodes, but its parts add up to 3 nodes",
        ),
        ("hosts = 'n[1-4]'\nnode_count = @", "3", "4", "3 nodes, but its list has 4 hosts"),
    ] {
        let spec = format!("nodes.a.hosts = 'n[1-8]'\nnodes.b.count = 4\n[partitions.x]\n{spec}");
        differs(
            &spec,
            wrong,
            right,
            &format!("partition-size-mismatch: partition `x` has {message}"),
        );
    }
    differs(
        "stated.nodes = 430\npartitions.x.node_count = @\npartitions.y.node_count = 430",
        "1266",
        "430",
        "partition-size-mismatch: partition `x` has 1,266 nodes, but A has 430 nodes",
    );
}

#[test]
fn hosts_must_exist_only_where_every_type_lists_its_own() {
    let spec = "nodes.a.hosts = 'n[01-08]'\npartitions.x.hosts = '@'";
    differs(
        spec,
        "n[1-2]",
        "n[01-02]",
        "unknown-reference: no node type has `n[1-2]`, of partition `x`",
    );
    silent("nodes.a.hosts = 'n[01-08]'\nnodes.b.count = 2\npartitions.x.hosts = 'g[1-2]'");
}

#[test]
fn hosts_of_no_type_must_fit_among_the_nodes_without_names() {
    let types =
        "nodes.a.hosts = 'n[1-90]'\nnodes.b.count = 8\nnodes.c = { role = 'login', count = 20 }";
    let but = "that no node type lists, but A has only 8 nodes without a name";
    differs(
        &format!("{types}\npartitions.x.hosts = 'n[1-9],g[1-@]'"),
        "20",
        "8",
        &format!("partition-size-mismatch: partition `x` has 20 hosts {but}"),
    );
    differs(
        &format!("{types}\npartitions.x.hosts = 'g[1-6]'\npartitions.y.hosts = 'g[3-@]'"),
        "9",
        "8",
        &format!("partition-size-mismatch: with `x`, partition `y` names 9 hosts {but}"),
    );
    differs(
        "partial = ['nodes']\nstated.nodes = 98\nnodes.a.hosts = 'n[1-90]'\npartitions.x.hosts = 'g[1-@]'",
        "20",
        "8",
        &format!("partition-size-mismatch: partition `x` has 20 hosts {but}"),
    );
    silent(&format!("partial = ['nodes']\n{types}\npartitions.x.hosts = 'g[1-20]'"));
    silent(&format!("{types}\nnodes.d.sockets = 2\npartitions.x.hosts = 'g[1-20]'"));
    let mixed =
        format!("{types}\npartitions.x = {{ nodes = ['a'], hosts = 'g[1-4]', node_count = @ }}");
    let has = "partition-size-mismatch: partition `x` has";
    differs(
        &mixed,
        "95",
        "94",
        &format!("{has} 95 nodes, but its node types and hosts have 94 nodes"),
    );
    differs(&mixed, "3", "5", &format!("{has} 3 nodes, but its list alone has 4 hosts"));
    differs(
        "nodes.b = { count = 8, host_features = { x = 'g[1-6]', y = 'g[3-@]' } }",
        "9",
        "8",
        "hardware-mismatch: its features name 9 hosts, but the count is 8 nodes",
    );
}

#[test]
fn names_are_checked_only_against_complete_lists() {
    let spec = "qos.normal = {}\npartitions.x.allowed_qos = ['@']";
    differs(spec, "nromal", "NORMAL", "unknown-reference: there is no QoS `nromal`");
    silent("partial = ['qos']\nqos.normal = {}\npartitions.x.allowed_qos = ['other']");
    silent("partitions.x = { allowed_qos = ['any'], submit_hosts = ['any'] }");
    let spec = "partitions.x.notes.@ = 'Raised on request.'";
    differs(spec, "max_tim", "max_time", "unknown-reference: there is no key `max_tim`");
}

#[test]
fn figures_are_in_order() {
    for (spec, wrong, right, message) in [
        (
            "partitions.x = { min_nodes = @, max_nodes = 4 }",
            "5",
            "4",
            "`min_nodes` is 5, but `max_nodes` is only 4",
        ),
        (
            "partitions.x = { min_time = '@', default_time = '1h', max_time = '1d' }",
            "2h",
            "1h",
            "`min_time` is 2 hours, but `default_time` is only 1 hour",
        ),
        (
            "qos.q = { min_gres.nvme = @, max_gres_per_user.nvme = 2 }",
            "3",
            "2",
            "`min_gres.nvme` is 3, but `max_gres_per_user.nvme` is only 2",
        ),
        (
            "qos.q.max_nodes = 2\npartitions.x = { qos = 'q', min_nodes = @ }",
            "3",
            "2",
            "`min_nodes` is 3, but `qos.q.max_nodes` is only 2",
        ),
        (
            "nodes.a = { memory = '256 GB', usable_memory = '@' }",
            "257G",
            "256000M",
            "`usable_memory` is 257 GiB, but `memory` is only 256 GiB",
        ),
        (
            "cpus.x = { min_clock = '@', turbo_clock = '3 GHz' }",
            "8 GHz",
            "800 MHz",
            "`min_clock` is 8 GHz, but `turbo_clock` is only 3 GHz",
        ),
        (
            "filesystems.s = { quota = '@', capacity = '1 PB' }",
            "1000 TiB",
            "1000 TB",
            "`quota` is 1000 TiB, but `capacity` is only 1 PB",
        ),
        (
            "timeline = [{ date = 2024-05-10, until = '@', event = 'Move' }]",
            "April 2024",
            "May 2024",
            "this ends on April 2024, before it starts on 10 May 2024",
        ),
    ] {
        differs(spec, wrong, right, &format!("figures-out-of-order: {message}"));
    }
    // A partition is held against its QoS by the limits in effect.
    let pair = "qos.q.max_gres.gpu = 2\npartitions.x = { qos = 'q', min_gpus = 3 }\n@";
    let finding = "figures-out-of-order: `min_gpus` is 3, but `qos.q.max_gres.gpu` is only 2";
    let unenforced = "scheduler.enforce_qos_limits = false";
    differs(pair, "qos.q.overrides_partition_max_nodes = true", unenforced, finding);
    silent(
        "partitions.x = { min_nodes = 9, max_nodes = 'about 4', default_time = '9d', max_time = 'TBA' }",
    );
}

#[test]
fn limits_are_within_reach() {
    let nodes = "nodes.a = { count = 4, cores_per_node = 8, threads_per_core = 2, memory = '64G' }\n\
                 nodes.b = { count = 2, cores_per_node = 8, threads_per_core = 1, memory = '512G', \
                 usable_memory = '500G', gpus = [{ type = 't4', count = 2 }], gres.tmpfs = '1T' }\n\
                 partitions.x.nodes = ['a', 'b']\n";
    for (limit, wrong, right, message) in [
        ("partitions.x.max_nodes", "7", "6", "7, but all of partition `x` has 6"),
        (
            "partitions.x.max_cpus_per_node",
            "17",
            "16",
            "17, but the largest node of partition `x` has 16",
        ),
        (
            "partitions.x.max_memory_per_node",
            "'512G'",
            "'500G'",
            "512 GiB, but the largest node of partition `x` has 500 GiB",
        ),
        (
            "partitions.x.max_gres_per_node.tmpfs",
            "'2T'",
            "'1T'",
            "2T, but the largest node of partition `x` has 1T",
        ),
        ("qos.q.max_gpus_per_user", "5", "4", "5, but all of A has 4"),
        ("qos.q.min_cpus", "81", "80", "81, but all of A has 80"),
    ] {
        let key = limit.splitn(3, '.').last().unwrap();
        differs(
            &format!("{nodes}{limit} = @"),
            wrong,
            right,
            &format!("unreachable-limit: `{key}` is {message}"),
        );
    }
    silent(&format!("{nodes}qos.q = {{ relative = true, max_nodes = 50 }}"));
    differs(
        "partitions.x.max_time = '2d'\nqos.long = { max_time = '7d', overrides_partition_time = @ }",
        "false",
        "true",
        "unreachable-limit: QoS `long` allows 7 days, but no partition of it allows over 2 days",
    );
}

#[test]
fn submit_instructions_lead_to_their_partition() {
    let spec = "qos.a = {}\nqos.b = {}\n[partitions.x]\ncluster = 'c'\nallowed_qos = ['a']\nrequired_options = ['@']";
    let finding = "submission-mismatch: jobs must give `-M d`, but `x` is in cluster `c`";
    differs(spec, "-M d", "--clusters=c", finding);
    let finding = "submission-mismatch: jobs must give `--qos=b`, but `x` does not allow that QoS";
    differs(spec, "--qos=b", "--qos=<name>", finding);
    differs(
        "partitions.x.denied_qos = [@]\nqos.q.partitions = ['x']",
        "'q'",
        "",
        "submission-mismatch: QoS `q` is for partition `x`, which does not allow it",
    );
    differs(
        "partitions.x = { state = '@', default = true }",
        "retired",
        "down",
        "closed-partition-offered: partition `x` is retired, but is the default",
    );
    silent(
        "partitions.x = { default = true, cluster = 'a' }\npartitions.y = { default = true, cluster = 'b' }",
    );
}

#[test]
fn cables_add_up_at_both_ends() {
    let cell = |l1_down: &str, l2_down: &str, l2_up: &str| {
        format!(
            "nodes.a.count = 48\n[networks.f]\nlinks_between_cells = 2\n[networks.f.cells.c]\n\
             count = 3\nnodes.a = 16\nnode_ports = {{ count = 1, speed = '100G' }}\nswitches = [\n\
             {{ level = 'L1', count = 2, down = {{ {l1_down} }}, up.count = 4 }},\n\
             {{ level = 'L2', count = 2, down.count = {l2_down}, up.count = {l2_up} }}]"
        )
    };
    let split = "count = 4, speed = '200 Gb/s'";
    differs(
        &cell("@", "4", "2"),
        "count = 5, speed = '200 Gb/s'",
        split,
        "port-mismatch: the nodes of a `c` cell have 1.6 Tb/s up, but its L1 switches have 2 Tb/s down",
    );
    differs(
        &cell(split, "@", "2"),
        "3",
        "4",
        "port-mismatch: the L1 switches of a `c` cell have 8 ports up, but its L2 switches have 6 down",
    );
    differs(
        &cell(split, "4", "@"),
        "3",
        "2",
        "port-mismatch: a `c` cell has 6 ports to other cells, but 2 links to each of 2 other cells need 4",
    );
    differs(
        &cell(split, "4", "2").replace("48", "@"),
        "50",
        "48",
        "wrong-total: node type `a` has 50 nodes, but the cells hold 48",
    );
}

#[test]
fn an_allowance_covers_its_own_rule_and_place_only() {
    let spec = "nodes.a = { count = 2, stated.count = 3 }\n\
                allow = [{ rule = 'wrong-total', at = '@', reason = 'One is on order.' }]";
    for at in ["nodes.a.stated.count", "nodes.a", "nodes.\"a\".stated"] {
        silent(&spec.replace('@', at));
    }
    let rules = |spec: String| {
        findings(&spec).iter().map(|f| f[..f.find(':').unwrap()].to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(rules(spec.replace('@', "nodes.a.stat")), ["wrong-total", "stale-allowance"]);
    let other_rule = spec.replace('@', "nodes.a").replace("wrong-total", "rack-mismatch");
    assert_eq!(rules(other_rule), ["wrong-total", "stale-allowance"]);
    silent("allow = [{ rule = 'drift', at = 'partitions.x.max_time', reason = 'A plugin.' }]");
}

proptest! {
    #![proptest_config(base::seeded::config())]

    #[test]
    fn no_figure_makes_a_check_panic(
        cluster in 0..5usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), 0..5usize), 1..12),
    ) {
        let mut text = [
            include_str!("../../../../content/leonardo/cluster.toml"),
            include_str!("../../../../content/arc/cluster.toml"),
            include_str!("../../../../content/lrz/cluster.toml"),
            include_str!("../../../../content/ekman/cluster.toml"),
            include_str!("../../../../tests/fixtures/birch/content/birch/cluster.toml"),
        ][cluster].to_owned();
        for (which, value) in changes {
            let starts = text.match_indices("= ").map(|(at, _)| at + 2);
            let starts: Vec<_> = starts.filter(|&at| text.as_bytes()[at].is_ascii_digit()).collect();
            let start = *which.get(&starts);
            let end = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
            text.replace_range(start..end, ["0", "1", "7", "4294967296", "9223372036854775807"][value]);
        }
        let (spec, faults) = crate::read(&Source::new("cluster.toml", text), "a");
        prop_assert_eq!(spec.is_some(), faults.is_empty());
        for finding in check(spec.as_slice()).diagnostics {
            prop_assert!(finding.help.is_some() && !finding.span.text().is_empty());
        }
    }
}

#[test]
fn a_default_memory_per_core_is_held_against_its_maximum() {
    for owner in ["scheduler", "partitions.x"] {
        differs(
            &format!(
                "{owner} = {{ default_memory_per_core = '@', max_memory_per_core = '4 GiB' }}"
            ),
            "8 GiB",
            "4 GiB",
            "figures-out-of-order: `default_memory_per_core` is 8 GiB, but `max_memory_per_core` is only 4 GiB",
        );
    }
}
