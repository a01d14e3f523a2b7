//! Published figures against those computed from the node types.

use base::diagnostic::Rule;
use base::hostlist::HostList;
use base::units::{Memory, counted, grouped};

use super::example;
use super::report::{Report, SHOWN, label};
use crate::{Cluster, Figure, Members, NodeType, Share, Stated, Totals};

pub static WRONG_TOTAL: Rule = Rule {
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
    ..Rule::error("wrong-total")
};

/// A figure under `stated`, and the nodes that it is about.
struct Statement<'a> {
    key: String,
    figure: Figure,
    /// The start of a message, such as "system `big` is said to have 8 nodes".
    words: String,
    /// If some are of no known type, the others still bound the totals from below.
    nodes: &'a Members<'a>,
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

/// One `stated` table of a spec.
pub struct StatedTable<'a> {
    pub key: String,
    pub figures: &'a Stated,
    /// What messages call the cluster or entry that has it.
    pub owner: String,
    pub nodes: &'a Members<'a>,
    /// The partition that has it, whose size may be known even where its node types are not.
    partition: Option<&'a str>,
}

/// Calls `check` with each `stated` table about nodes.
pub fn each_table(report: &mut Report<'_>, check: fn(&mut Report<'_>, &StatedTable<'_>)) {
    let (cluster, partitions) = (report.cluster, report.partitions());
    let mut visit = |key, figures: &Stated, owner, nodes: &Members<'_>, partition: Option<&str>| {
        check(report, &StatedTable { key, figures, owner, nodes, partition });
    };
    let all = cluster.compute_nodes(None);
    visit("stated".to_owned(), &cluster.stated, cluster.name.clone(), &all, None);
    for (name, system) in &cluster.systems {
        let (key, owner) = (format!("systems.{name}.stated"), format!("system `{name}`"));
        visit(key, &system.stated, owner, &cluster.compute_nodes(Some(name)), None);
    }
    for (name, node) in &cluster.nodes {
        let (key, owner) = (format!("nodes.{name}.stated"), format!("node type `{name}`"));
        visit(key, &node.stated, owner, &Members::of_type(name, node), None);
    }
    for (name, partition, members) in partitions {
        let (key, owner) = (format!("partitions.{name}.stated"), format!("partition `{name}`"));
        visit(key, &partition.stated, owner, members, Some(name));
    }
}

pub fn check(report: &mut Report<'_>) {
    each_table(report, compare);
    if report.cluster.nodes.is_empty() {
        hosts_of_partitions(report);
    }
}

fn compare(report: &mut Report<'_>, table: &StatedTable<'_>) {
    let &StatedTable { key: ref at, figures: stated, ref owner, nodes, partition } = table;
    for (name, figure, noun, how) in figures(stated) {
        let words = format!("{owner} is said to have {figure} {noun}");
        let statement = Statement { key: format!("{at}.{name}"), figure, words, nodes };
        match (how, partition.zip(nodes.count)) {
            (_, Some((name, size))) if noun == "nodes" => {
                statement.against_size(report, name, size)
            }
            (Computed::Sum(of), _) => statement.against_sum(report, of),
            (Computed::Each(of), _) => statement.against_each(report, of),
        }
    }
}

impl Statement<'_> {
    fn agrees(&self, computed: Figure) -> bool {
        match (self.figure, computed) {
            (Figure::Memory(stated), Figure::Memory(sum)) => stated.agrees_with_total(sum),
            (stated, _) => stated == computed,
        }
    }

    fn against_size(&self, report: &mut Report<'_>, partition: &str, size: u64) {
        if !report.compared(self.agrees(Figure::Count(size))) {
            let place = report.members_key(partition);
            report
                .add(&WRONG_TOTAL, &self.key, format!("{}, but has {}", self.words, grouped(size)))
                .related(&place, counted(size, "node"))
                .help("correct the stated figure, or the partition's nodes");
        }
    }

    fn against_sum(&self, report: &mut Report<'_>, of: fn(&Totals) -> Option<Figure>) {
        let (cluster, stated) = (report.cluster, self.figure);
        let Members { shares, complete, .. } = self.nodes;
        let total = |shares: &[Share<'_>]| of(&Totals::of(cluster, shares));
        let in_one = |share: &Share<'_>| total(&[Share { count: Some(1), hosts: None, ..*share }]);
        let computed = total(shares).filter(|&known| *complete || known > stated);
        let Some(computed) = report
            .count(&self.key, computed, "the count and this figure of every node type")
            .filter(|&sum| !self.agrees(sum))
        else {
            return;
        };
        let part = |share: &Share<'_>| {
            let (part, nodes) =
                (total(std::slice::from_ref(share))?, counted(share.count?, "node"));
            let text = match in_one(share)? {
                Figure::Count(0) => return None,
                Figure::Count(1) => nodes,
                each => format!("{nodes} of {each} each: {part}"),
            };
            Some(label(report.count_key(share.name), text))
        };
        let parts = Vec::from_iter(shares.iter().filter_map(part).take(SHOWN));
        let help = if matches!(&shares[..], [only] if in_one(only) == Some(stated)) {
            format!("{stated} is the figure of one node: state {computed} for all of them")
        } else {
            "correct the stated figure, or the node types".to_owned()
        };
        let at_least = if *complete { "" } else { "at least " };
        let message = format!("{}, but its nodes add up to {at_least}{computed}", self.words);
        report.add(&WRONG_TOTAL, &self.key, message).related_all(parts).help(help);
    }

    fn against_each(&self, report: &mut Report<'_>, of: fn(&NodeType, &Cluster) -> Option<Figure>) {
        let (cluster, shares) = (report.cluster, self.nodes.shares.iter());
        let mut known = shares.filter_map(|it| Some((it.name, of(it.node, cluster)?))).peekable();
        report.count(&self.key, known.peek(), "this figure of any node type");
        if let Some((name, computed)) = known.find(|&(_, computed)| !self.agrees(computed)) {
            let message = format!("{}, but `{name}` nodes have {computed}", self.words);
            report
                .add(&WRONG_TOTAL, &self.key, message)
                .related(&format!("nodes.{name}"), format!("these figures give {computed}"))
                .help("correct the stated figure, or the node type");
        }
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
            lists().map(|(n, h)| label(format!("partitions.{n}.hosts"), counted(h.len(), "host")));
        let help = "correct the stated figure, or the partitions";
        report.add(&WRONG_TOTAL, &key, message).related_all(parts).help(help);
    }
}
