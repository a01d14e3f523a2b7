//! Published figures against those computed from the node types.

use base::diagnostic::{Rule, Severity};
use base::hostlist::HostList;
use base::units::Memory;

use super::example;
use super::partitions::AllMembers;
use super::report::{Report, SHOWN, counted};
use crate::{Cluster, Figure, List, NodeType, Role, Share, Stated, Totals};

pub static WRONG_TOTAL: Rule = Rule {
    name: "wrong-total",
    severity: Severity::Error,
    properties: &[],
    summary: "A stated figure differs from the one that its parts give.",
    explanation: "Every figure under `stated` is recomputed. Counts must be exact; a capacity \
                  agrees if rounding or truncating gives the printed figure. The totals of a \
                  cluster are those of its compute nodes, each counted once.",
    failing: example!(
        "[nodes.standard]",
        "count = 10",
        "cores_per_node = 48",
        "stated.cores = 460"
    ),
    passing: example!(
        "[nodes.standard]",
        "count = 10",
        "cores_per_node = 48",
        "stated.cores = 480"
    ),
};

/// Something with a `stated` table.
struct Owner<'a> {
    /// The key of that table.
    key: String,
    /// Its name in messages.
    name: String,
    shares: Vec<Share<'a>>,
    /// Whether `shares` are all its nodes. If not, they still bound its totals from below.
    complete: bool,
    /// Its number of nodes and the key that gives it, where `shares` do not.
    size: Option<(u64, String)>,
}

/// How a stated figure follows from the node types.
enum Computed {
    Sum(fn(&Totals) -> Option<Figure>),
    /// Every node type must have it.
    Each(fn(&NodeType, &Cluster) -> Option<Figure>),
}

fn count(count: Option<u64>) -> Option<Figure> {
    count.map(Figure::Count)
}

fn memory(memory: Option<Memory>) -> Option<Figure> {
    memory.map(Figure::Memory)
}

/// Each figure that is stated: its key, its value, what it counts, and how to compute it.
fn figures(s: &Stated) -> impl Iterator<Item = (&'static str, Figure, &'static str, Computed)> {
    use Computed::{Each, Sum};
    let cores = |node: &NodeType, cluster: &Cluster| count(node.cores(cluster));
    let threads = |node: &NodeType, cluster: &Cluster| count(node.threads(cluster));
    let gpus = |node: &NodeType, cluster: &Cluster| count(node.gpu_count(cluster));
    let all = [
        ("nodes", count(s.nodes), "nodes", Sum(|t| count(t.nodes))),
        ("count", count(s.count), "nodes", Sum(|t| count(t.nodes))),
        ("cpu_nodes", count(s.cpu_nodes), "nodes without GPUs", Sum(|t| count(t.cpu_nodes))),
        ("gpu_nodes", count(s.gpu_nodes), "nodes with GPUs", Sum(|t| count(t.gpu_nodes))),
        ("sockets", count(s.sockets), "sockets", Sum(|t| count(t.sockets))),
        ("cores", count(s.cores), "cores", Sum(|t| count(t.cores))),
        ("threads", count(s.threads), "threads", Sum(|t| count(t.threads))),
        ("gpus", count(s.gpus), "GPUs", Sum(|t| count(t.gpus))),
        ("gpu_cores", count(s.gpu_cores), "GPU cores", Sum(|t| count(t.gpu_cores))),
        ("memory", memory(s.memory), "of memory", Sum(|t| memory(t.memory))),
        ("gpu_memory", memory(s.gpu_memory), "of GPU memory", Sum(|t| memory(t.gpu_memory))),
        ("cores_per_node", count(s.cores_per_node), "cores per node", Each(cores)),
        ("threads_per_node", count(s.threads_per_node), "threads per node", Each(threads)),
        ("gpus_per_node", count(s.gpus_per_node), "GPUs per node", Each(gpus)),
        ("memory_per_node", memory(s.memory_per_node), "per node", Each(|n, _| memory(n.memory))),
        ("memory_per_core", memory(s.memory_per_core), "per core", Each(memory_per_core)),
    ];
    all.into_iter().filter_map(|(key, stated, noun, how)| Some((key, stated?, noun, how)))
}

fn memory_per_core(node: &NodeType, cluster: &Cluster) -> Option<Figure> {
    let bytes = node.memory?.bytes().checked_div(node.cores(cluster)?)?;
    Some(Figure::Memory(Memory::from_bytes(bytes).rounded()))
}

fn agrees(stated: Figure, computed: Figure) -> bool {
    match (stated, computed) {
        (Figure::Memory(stated), Figure::Memory(computed)) => stated.agrees_with_total(computed),
        _ => stated == computed,
    }
}

pub fn check(report: &mut Report<'_>, members: &AllMembers<'_>) {
    let cluster = report.cluster;
    let all_listed = !cluster.partial.contains(&List::Nodes);
    let compute = |key: String, name: String, system: Option<&String>| {
        let shares: Vec<Share<'_>> = (cluster.nodes.iter())
            .filter(|(_, node)| node.role == Role::Compute)
            .filter(|(_, node)| system.is_none() || node.system.as_ref() == system)
            .map(|(name, node)| Share::whole(name, node))
            .collect();
        Owner { key, name, complete: all_listed && !shares.is_empty(), shares, size: None }
    };
    compare(report, &cluster.stated, || compute("stated".into(), cluster.name.clone(), None));
    for (name, system) in &cluster.systems {
        let key = format!("systems.{name}.stated");
        compare(report, &system.stated, || compute(key, format!("system `{name}`"), Some(name)));
    }
    for (name, node) in &cluster.nodes {
        compare(report, &node.stated, || Owner {
            key: format!("nodes.{name}.stated"),
            name: format!("node type `{name}`"),
            shares: vec![Share::whole(name, node)],
            complete: true,
            size: None,
        });
    }
    for ((name, partition), members) in cluster.partitions.iter().zip(members.values()) {
        let size = members.count.map(|size| (size, report.members_key(name)));
        compare(report, &partition.stated, || Owner {
            key: format!("partitions.{name}.stated"),
            name: format!("partition `{name}`"),
            shares: members.shares.clone(),
            complete: members.complete,
            size,
        });
    }
    if cluster.nodes.is_empty() {
        hosts_of_partitions(report);
    }
}

fn compare<'a>(report: &mut Report<'_>, stated: &Stated, owner: impl FnOnce() -> Owner<'a>) {
    let mut figures = figures(stated).peekable();
    if figures.peek().is_none() {
        return;
    }
    let owner = owner();
    let shares: Vec<_> = owner.shares.iter().map(|share| (share.node, share.count)).collect();
    let totals = Totals::of(report.cluster, &shares);
    for (name, stated, noun, how) in figures {
        let key = format!("{}.{name}", owner.key);
        let claim = format!("{} is said to have {stated} {noun}", owner.name);
        match (how, &owner.size) {
            (Computed::Sum(_), Some((size, place))) if noun == "nodes" => {
                if report.count(Some(Figure::Count(*size))) != Some(stated) {
                    let message = format!("{claim}, but has {}", Figure::Count(*size));
                    report
                        .add(&WRONG_TOTAL, &key, message)
                        .related(place, counted(*size, "node"))
                        .help("correct the stated figure, or the partition's nodes");
                }
            }
            (Computed::Sum(of), _) => {
                compare_sum(report, &owner, &key, &claim, stated, of, &totals)
            }
            (Computed::Each(of), _) => compare_each(report, &owner, &key, &claim, stated, of),
        }
    }
}

fn compare_sum(
    report: &mut Report<'_>,
    owner: &Owner<'_>,
    key: &str,
    claim: &str,
    stated: Figure,
    of: fn(&Totals) -> Option<Figure>,
    totals: &Totals,
) {
    let computed = of(totals).filter(|&known| owner.complete || known > stated);
    let Some(computed) = report.count(computed).filter(|&sum| !agrees(stated, sum)) else { return };
    let cluster = report.cluster;
    let total = |node, count| of(&Totals::of(cluster, &[(node, count)]));
    let parts: Vec<(String, String)> = (owner.shares.iter())
        .filter_map(|&Share { name, node, count, .. }| {
            let (part, count) = (total(node, count)?, count?);
            let text = match total(node, Some(1))? {
                Figure::Count(0) => return None,
                Figure::Count(1) => counted(count, "node"),
                each => format!("{} of {each} each: {part}", counted(count, "node")),
            };
            Some((report.count_key(name), text))
        })
        .take(SHOWN)
        .collect();
    let of_one_node =
        matches!(owner.shares[..], [Share { node, .. }] if total(node, Some(1)) == Some(stated));
    let at_least = if owner.complete { "" } else { "at least " };
    let help = if of_one_node {
        format!("{stated} is the figure of one node: state {computed} for all of them")
    } else {
        "correct the stated figure, or the node types".to_owned()
    };
    let message = format!("{claim}, but its nodes add up to {at_least}{computed}");
    report.add(&WRONG_TOTAL, key, message).related_all(parts).help(help);
}

fn compare_each(
    report: &mut Report<'_>,
    owner: &Owner<'_>,
    key: &str,
    claim: &str,
    stated: Figure,
    of: fn(&NodeType, &Cluster) -> Option<Figure>,
) {
    let cluster = report.cluster;
    let known =
        || owner.shares.iter().filter_map(|share| Some((share.name, of(share.node, cluster)?)));
    report.count(known().next());
    if let Some((name, computed)) = known().find(|&(_, computed)| !agrees(stated, computed)) {
        report
            .add(&WRONG_TOTAL, key, format!("{claim}, but `{name}` nodes have {computed}"))
            .related(&format!("nodes.{name}"), format!("these figures give {computed}"))
            .help("correct the stated figure, or the node type");
    }
}

/// With no node types, the hosts of the partitions still bound the number of nodes.
fn hosts_of_partitions(report: &mut Report<'_>) {
    let cluster = report.cluster;
    let Some(stated) = cluster.stated.node_count() else { return };
    let lists =
        || cluster.partitions.iter().filter_map(|(name, p)| Some((name, p.hosts.as_ref()?)));
    let hosts = HostList::union_of(lists().map(|(_, hosts)| hosts)).len();
    // One partition that is too large by itself is reported as that.
    if hosts > stated && lists().all(|(_, hosts)| hosts.len() <= stated) {
        let message = format!(
            "{} is said to have {}, but its partitions name {}, each counted once",
            cluster.name,
            counted(stated, "node"),
            counted(hosts, "host")
        );
        let key = report.first_key("stated", &["nodes", "count"]);
        let parts =
            lists().map(|(n, h)| (format!("partitions.{n}.hosts"), counted(h.len(), "host")));
        let help = "correct the stated figure, or the partitions";
        report.add(&WRONG_TOTAL, &key, message).related_all(parts).help(help);
    }
}
