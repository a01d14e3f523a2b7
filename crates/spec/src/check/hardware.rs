//! The figures of a node type against each other, its processor and its hosts.

use base::diagnostic::Rule;
use base::hostlist::HostList;
use base::units::counted;

use super::example;
use super::report::Report;
use crate::{NodeType, Processor};

pub static HARDWARE_MISMATCH: Rule = Rule {
    summary: "Two figures of a node type or its processor cannot both be true.",
    explanation: "The number of nodes is compared with the host list, sockets, cores and \
                  threads with each other and with the processor, and the slices of a GPU with \
                  its memory. Give each fact once, and let the rest be computed.",
    failing: example!(
        "cpus.milan.cores = 64",
        "[nodes.a]",
        r#"cpu = "milan""#,
        "cores_per_socket = 48"
    ),
    passing: example!(
        "cpus.milan.cores = 64",
        "[nodes.a]",
        r#"cpu = "milan""#,
        "cores_per_socket = 64"
    ),
    ..Rule::error("hardware-mismatch")
};

pub static HOST_IN_TWO_NODE_TYPES: Rule = Rule {
    summary: "A host is listed in two node types.",
    explanation: "A node has one kind of hardware, and would be counted twice in the totals. \
                  Partitions may overlap; node types may not.",
    failing: example!(r#"nodes.thin.hosts = "n[01-20]""#, r#"nodes.fat.hosts = "n[20-24]""#),
    passing: example!(r#"nodes.thin.hosts = "n[01-20]""#, r#"nodes.fat.hosts = "n[21-24]""#),
    ..Rule::error("host-in-two-node-types")
};

pub fn check(report: &mut Report<'_>) {
    let cluster = report.cluster;
    for (name, node) in &cluster.nodes {
        let at = format!("nodes.{name}");
        hosts(report, &at, node);
        cores(report, &at, node);
        if let Some((key, cpu)) = node.cpu.as_ref().zip(node.processor(cluster)) {
            processor(report, &at, node, key, cpu);
        }
    }
    for (name, cpu) in &cluster.cpus {
        caches(report, &format!("cpus.{name}"), cpu);
    }
    let lists: Vec<(&str, &HostList)> = (cluster.nodes.iter())
        .filter_map(|(name, node)| Some((name.as_str(), node.hosts.as_ref()?)))
        .collect();
    report.figures.checked += lists.len();
    shared_hosts(report, &lists);
}

/// Reports `key` against `other`, both within the table `at`.
fn mismatch(report: &mut Report<'_>, at: &str, key: &str, message: String, other: (&str, String)) {
    report
        .add(&HARDWARE_MISMATCH, &format!("{at}.{key}"), message)
        .related(&format!("{at}.{}", other.0), other.1)
        .help("correct one of the two figures");
}

fn hosts(report: &mut Report<'_>, at: &str, node: &NodeType) {
    let Some(hosts) = &node.hosts else { return hosts_of_features(report, at, node) };
    if let Some(count) = node.count
        && report.compared(count != hosts.len())
    {
        let listed = counted(hosts.len(), "host");
        let message = format!("the count is {}, but the list has {listed}", counted(count, "node"));
        mismatch(report, at, "count", message, ("hosts", listed));
    }
    for (feature, some) in &node.host_features {
        let foreign = some.difference(hosts);
        if !report.compared(foreign.is_empty()) {
            let message =
                format!("`{foreign}` has feature `{feature}`, but is not of this node type");
            let key = format!("host_features.{feature}");
            mismatch(report, at, &key, message, ("hosts", "its hosts".to_owned()));
        }
    }
}

/// A type that gives only its count may still name the hosts that have a feature.
fn hosts_of_features(report: &mut Report<'_>, at: &str, node: &NodeType) {
    let named = HostList::union_of(node.host_features.values()).len();
    if let Some((named, count)) = report.both(
        &format!("{at}.host_features"),
        (named > 0).then_some(named),
        node.count,
        "the count of this node type",
    ) && named > count
    {
        let (named, count) = (counted(named, "host"), counted(count, "node"));
        let message = format!("its features name {named}, but the count is {count}");
        mismatch(report, at, "host_features", message, ("count", count));
    }
}

fn cores(report: &mut Report<'_>, at: &str, node: &NodeType) {
    let cluster = report.cluster;
    if let Some((cores, sockets)) = node.cores_per_node.zip(node.sockets) {
        let claim = format!("a node has {}", counted(cores, "core"));
        let sockets_text = counted(sockets, "socket");
        report.figures.checked += 1;
        match node.cores_per_socket {
            Some(each) if sockets.checked_mul(each) != Some(cores) => {
                let product = sockets.saturating_mul(each);
                let message = format!("{claim}, but {sockets_text} of {each} make {product}");
                let other = ("cores_per_socket", format!("{each} in each socket"));
                mismatch(report, at, "cores_per_node", message, other);
            }
            None if !cores.is_multiple_of(sockets) => {
                let message = format!("{claim}, which {sockets_text} cannot share equally");
                mismatch(report, at, "cores_per_node", message, ("sockets", sockets_text));
            }
            _ => {}
        }
    }
    if let Some((sockets, cores)) = report.both(
        &format!("{at}.slurm_sockets"),
        node.slurm_sockets,
        node.cores(cluster),
        "the cores of a node",
    ) && !cores.is_multiple_of(sockets)
    {
        let (sockets, cores) = (counted(sockets, "socket"), counted(cores, "core"));
        let message = format!("Slurm sees {sockets}, which cannot share {cores} equally");
        let other = if node.cores_per_node.is_some() { "cores_per_node" } else { "sockets" };
        mismatch(report, at, "slurm_sockets", message, (other, cores));
    }
    if let Some((cpus, threads)) = report.both(
        &format!("{at}.cpus_per_node"),
        node.cpus_per_node,
        node.threads(cluster),
        "the cores of a node and their threads",
    ) && cpus > threads
    {
        let threads = counted(threads, "hardware thread");
        let message = format!("a node has {}, but only {threads}", counted(cpus, "CPU"));
        mismatch(report, at, "cpus_per_node", message, ("threads_per_core", threads));
    }
    // GPUs can be NUMA domains of their own.
    let numa_domains = if node.gpus.is_none() { node.numa_domains } else { None };
    for (key, figure, noun) in [
        ("reserved_cores", node.reserved_cores, "reserved core"),
        ("numa_domains", numa_domains, "NUMA domain"),
    ] {
        if let Some((figure, cores)) =
            report.both(&format!("{at}.{key}"), figure, node.cores(cluster), "the cores of a node")
            && figure > cores
        {
            let cores = counted(cores, "core");
            let message = format!("a node has {}, but only {cores}", counted(figure, noun));
            let other = if node.cores_per_node.is_some() { "cores_per_node" } else { "sockets" };
            mismatch(report, at, key, message, (other, cores));
        }
    }
}

fn processor(report: &mut Report<'_>, at: &str, node: &NodeType, key: &str, cpu: &Processor) {
    let model =
        cpu.model.as_ref().map_or_else(|| format!("processor `{key}`"), |m| format!("the {m}"));
    // Compares the node's figure at the key `own` with the processor's at `other`.
    let mut compare = |differs, own: &str, claim: String, other: &str, figure: String| {
        if report.compared(differs) {
            let message = format!("this node {claim}, but {model} has {figure}");
            report
                .add(&HARDWARE_MISMATCH, &format!("{at}.{own}"), message)
                .related(&format!("cpus.{key}.{other}"), figure)
                .help("correct one of the two figures, or name another processor");
        }
    };
    if let Some((own, cores)) = node.socket_cores_as_given().zip(cpu.cores) {
        let given =
            if node.cores_per_socket.is_some() { "cores_per_socket" } else { "cores_per_node" };
        let claim = format!("has {} per socket", counted(own, "core"));
        compare(own != cores, given, claim, "cores", counted(cores, "core"));
    } else if let (Some(own), None, Some(cores)) = (node.cores_per_node, node.sockets, cpu.cores) {
        let claim = format!("has {}, which is no whole number of sockets", counted(own, "core"));
        let differs = !own.is_multiple_of(cores);
        compare(differs, "cores_per_node", claim, "cores", counted(cores, "core"));
    }
    if let Some((own, most)) = node.threads_per_core.zip(cpu.threads_per_core) {
        let (key, claim) =
            ("threads_per_core", format!("runs {} per core", counted(own, "thread")));
        compare(own > most, key, claim, key, format!("at most {most}"));
    }
}

fn caches(report: &mut Report<'_>, at: &str, cpu: &Processor) {
    for (index, cache) in cpu.caches.iter().enumerate() {
        if let Some((sharers, cores)) = report.both(
            &format!("{at}.caches.{index}.shared_by"),
            cache.shared_by,
            cpu.cores,
            "the cores of this processor",
        ) && sharers > cores
        {
            let cores = counted(cores, "core");
            let message =
                format!("{sharers} cores share the {}, but there are {cores}", cache.name);
            mismatch(report, at, &format!("caches.{index}.shared_by"), message, ("cores", cores));
        }
    }
}

/// Halves the list, so that thousands of node types need no comparison of each with each.
fn shared_hosts(report: &mut Report<'_>, lists: &[(&str, &HostList)]) -> HostList {
    if lists.len() < 2 {
        return HostList::union_of(lists.iter().map(|&(_, hosts)| hosts));
    }
    let (first, second) = lists.split_at(lists.len() / 2);
    let (earlier, later) = (shared_hosts(report, first), shared_hosts(report, second));
    let twice = earlier.intersection(&later);
    let involved = |(_, hosts): &&(&str, &HostList)| hosts.meets(&twice);
    let first: Vec<_> = first.iter().filter(involved).collect();
    for (name, hosts) in second.iter().filter(involved) {
        let mut common = first.iter().map(|(other, theirs)| (other, hosts.intersection(theirs)));
        if let Some((other, common)) = common.find(|(_, common)| !common.is_empty()) {
            let message = format!("`{common}` is in both node types `{other}` and `{name}`");
            report
                .add(&HOST_IN_TWO_NODE_TYPES, &format!("nodes.{name}.hosts"), message)
                .related(&format!("nodes.{other}.hosts"), "also here")
                .help("take it out of one of the two lists");
        }
    }
    earlier.union(&later)
}
