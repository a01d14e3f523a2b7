//! The words for every violation.

use std::fmt::Display;

use base::diagnostic::{Diagnostic, Fix, Safety};
use base::suggest;
use base::units::{Limit, counted};
use spec::{ForbiddenOption, LimitKey, Origin, Resource, Scope, Side, Spec, SpecLimit, State};

use crate::amounts::{per, show, show_limit};
use crate::violation::{
    Basis, Cause, ChosenNodes, NameKind, NodeLack, PartitionLack, Shortfall, Violation,
};

const OTHER_PARTITION: &str = "choose another partition";

/// The finding for a violation of the cluster that `spec` describes.
pub fn finding(violation: &Violation, spec: &Spec) -> Diagnostic {
    Wording { violation, spec }.finding()
}

struct Wording<'a> {
    violation: &'a Violation<'a>,
    spec: &'a Spec,
}

impl Wording<'_> {
    /// A finding that also points at a dotted key of the spec, with a label.
    fn say(&self, message: String, key: &str, label: &str) -> Diagnostic {
        let Violation { cause, span, .. } = self.violation;
        Diagnostic::new(cause.rule(), span.clone(), message)
            .related(self.spec.places.get(key), label)
    }

    /// The help for a job, which says so if it has been tried elsewhere in vain.
    fn help(&self, advice: impl Display) -> String {
        let others = match (self.violation.tried_other_partitions, self.violation.tried_other_qos) {
            (true, true) => "partition or QoS",
            (true, false) => "partition",
            (false, true) => "QoS",
            (false, false) => return advice.to_string(),
        };
        format!("{advice}; no other {others} takes this job either")
    }

    /// The same, with the advice to go `elsewhere` if that has not been tried.
    fn help_or(&self, advice: impl Display, elsewhere: &str) -> String {
        let was_tried = self.violation.tried_other_partitions || self.violation.tried_other_qos;
        if was_tried { self.help(advice) } else { format!("{advice}, or {elsewhere}") }
    }

    fn finding(&self) -> Diagnostic {
        match &self.violation.cause {
            Cause::Limit { limit, asked, basis, unlisted_qos } => {
                self.limit(limit, *asked, *basis, unlisted_qos.as_deref())
            }
            Cause::MinTimeOverDefault { partition, default } => {
                let default = show(&Resource::Time, *default);
                let message = format!(
                    "`--time-min` is longer than the {default} that {partition} gives a job without `--time`"
                );
                let key = format!("{}.default_time", partition.table());
                self.say(message, &key, "the default").help(self.help("add `--time`"))
            }
            Cause::ArrayIndex { index, size } => self.array_index(*index, *size),
            Cause::Closed { partition, state } => {
                let (state, field) = match state {
                    State::Up => ("for root only", "root_only"),
                    State::Drain => ("drained", "state"),
                    state => (state.name(), "state"),
                };
                let message = format!("{partition} is {state}, so the job would never start");
                self.say(message, &key_of(*partition, field), "its state")
                    .help(self.help(OTHER_PARTITION))
            }
            Cause::QosNotAllowed { partition, qos, is_named, list, usable } => {
                let which = if *is_named { "QoS" } else { "the default QoS" };
                let message =
                    format!("partition `{partition}` does not take jobs with {which} `{qos}`");
                let help = match usable.join("` or `").as_str() {
                    "" => self.help(OTHER_PARTITION),
                    names => self.help_or(format!("give `--qos` as `{names}`"), OTHER_PARTITION),
                };
                self.say(message, &list.place(partition, qos), "the restriction").help(help)
            }
            Cause::MissingOption { option, origin, field, given } => {
                let message = match given.as_deref() {
                    None => format!("{origin} requires `{option}`, which the job lacks"),
                    Some("") => format!("{origin} requires `{option}`, which the job leaves empty"),
                    Some(own) => format!("{origin} requires `{option}`, but the job has `{own}`"),
                };
                let key = format!("{}.{field}", origin.table());
                self.say(message, &key, "the requirement")
                    .help(self.help(format!("give `{option}`")))
            }
            Cause::Forbidden(option) => self.forbidden(option),
            Cause::Unknown { kind, name, known } => self.unknown(*kind, name, known),
            Cause::UnknownHosts { hosts, translated_from } => {
                let help = match translated_from {
                    Some(other) => format!("sbatch takes it for a host: {}", other.advice()),
                    None => "mind the leading zeros".to_owned(),
                };
                self.say(format!("the cluster has no host `{hosts}`"), "nodes", "its nodes")
                    .help(help)
            }
            Cause::OtherSlurmCluster { name, partition, known } => {
                self.other_cluster(name, *partition, known)
            }
            Cause::UnsupportedGpuOption(option) => {
                let message = format!("the cluster's Slurm does not support `--{option}`");
                self.say(message, "scheduler.gpu_options", "it lacks `select/cons_tres`")
                    .help("ask for GPUs with `--gres=gpu:COUNT`")
            }
            Cause::TooFewLicenses { name, asked, has } => {
                let asked = counted(*asked, "licence");
                let message =
                    format!("the job needs {asked} for `{name}`, but the cluster has {has}");
                self.say(message, &format!("scheduler.licenses.{name}"), "the licences")
                    .help(format!("ask for at most {has}"))
            }
            Cause::Constraint { partition, text, is_counted, clash } => {
                let message = match is_counted {
                    true => {
                        format!("the job cannot have the nodes that `{text}` counts in {partition}")
                    }
                    false => format!("no node of {partition} meets the constraint `{text}`"),
                };
                let finding = match clash {
                    Some([one, other]) => {
                        let label = format!("`{one}` never occurs with `{other}`");
                        self.say(message, &format!("features.{one}.excludes"), &label)
                    }
                    None => self.say(message, &key_of(*partition, "nodes"), "its nodes"),
                };
                finding.help(self.help_or("ask for features that occur together", OTHER_PARTITION))
            }
            Cause::HostsOutside { partition, hosts } => {
                self.about_nodes(*partition, format!("`{hosts}` is not in {partition}"))
            }
            Cause::TooFewNodes { partition, shortfall } => {
                self.about_nodes(*partition, too_few_nodes(*partition, shortfall))
            }
            Cause::NodeTooSmall { partition, node_type, shortfall, basis, is_narrowed } => {
                let suitable = if *is_narrowed { "suitable " } else { "" };
                let nodes = format!("the {suitable}nodes of {partition}");
                self.node_too_small(&nodes, node_type, shortfall, *basis)
            }
        }
    }

    fn forbidden(&self, option: &ForbiddenOption) -> Diagnostic {
        let message = format!("{} forbids `{}`", option.origin, option.text);
        let help = match option.origin {
            Origin::Cluster => "remove it".to_owned(),
            _ => self.help_or("remove it", &format!("{OTHER_PARTITION} or QoS")),
        };
        self.say(message, &option.place(), "the restriction").help(help)
    }

    fn array_index(&self, index: u64, size: u64) -> Diagnostic {
        let (message, help) = match size.checked_sub(1) {
            Some(highest) => (
                format!("{index} exceeds the highest array index of the cluster, {highest}"),
                "number the tasks from zero, and add an offset in the script",
            ),
            None => ("the cluster takes no arrays".to_owned(), "submit separate jobs"),
        };
        self.say(message, "scheduler.max_array_size", "indices stay below this").help(help)
    }

    fn other_cluster(&self, name: &str, partition: Option<Origin>, known: &[&str]) -> Diagnostic {
        let (subject, key) = match partition {
            Some(own) => (format!("{own} does not belong"), key_of(own, "cluster")),
            None => ("no partition belongs".to_owned(), "partitions".to_owned()),
        };
        let message = format!("{subject} to the Slurm cluster `{name}`");
        let help = suggest::help(name, known.iter().copied());
        self.say(message, &key, "as the spec has it").help(help)
    }

    fn limit(&self, limit: &SpecLimit, asked: u64, basis: Basis, qos: Option<&str>) -> Diagnostic {
        let LimitKey { side, resource, scope } = &limit.key;
        let (origin, allowed) = (limit.origin, show_limit(limit));
        let asked = show(resource, asked) + &explanation(basis);
        let per = per(*scope);
        let the = if matches!(limit.value, Limit::About(_)) { "the limit of" } else { "the" };
        let (message, bound) = match side {
            Side::Min => {
                (format!("{asked} is below the minimum of {allowed} of {origin}"), "least")
            }
            _ => (format!("{asked} exceeds {the} {allowed}{per} of {origin}"), "most"),
        };
        let flag = match (side, resource, scope) {
            (Side::Max, Resource::Time, Scope::Job) => Some("overrides_partition_time"),
            (Side::Max, Resource::Nodes, Scope::Job) => Some("overrides_partition_max_nodes"),
            _ => None,
        };
        let mut elsewhere = format!("{OTHER_PARTITION} or QoS");
        if let (Some(qos), Some(flag)) = (qos, flag) {
            elsewhere +=
                &format!("; if QoS `{qos}` lifts the limit, list it in the spec with `{flag}`");
        }
        let help = self.help_or(format!("ask for at {bound} {allowed}"), &elsewhere);
        self.say(message, &limit.place(), "the limit").help(help)
    }

    fn unknown(&self, kind: NameKind, name: &str, known: &[String]) -> Diagnostic {
        let cluster = &self.spec.cluster;
        let site = cluster.name.as_str();
        let features = if cluster.features.is_empty() { "nodes" } else { "features" };
        let (subject, lacks, key, label) = match kind {
            NameKind::Partition => (site, "no partition", "partitions", "its partitions"),
            NameKind::Qos => (site, "no QoS", "qos", "its QoS"),
            NameKind::Feature => ("no node", "the feature", features, "the features"),
            NameKind::Gres | NameKind::SlipForGpu => {
                ("no node", "the generic resource", "nodes", "the nodes")
            }
            NameKind::License => {
                ("the cluster", "no licence", "scheduler.licenses", "its licences")
            }
        };
        let help = match kind {
            NameKind::SlipForGpu => "did you mean `gpu`?".to_owned(),
            _ => suggest::help(name, known.iter().map(String::as_str)),
        };
        let finding = self.say(format!("{subject} has {lacks} `{name}`"), key, label);
        finding.help(help).fix(self.respelt(name, known))
    }

    /// For a name that differs from a known one only in capitals, or in two swapped letters. Any
    /// other, such as `gpu2`, may well be a name that has gone.
    fn respelt(&self, name: &str, known: &[String]) -> Option<Fix> {
        let letters = |name: &str| {
            let mut letters: Vec<char> = name.to_lowercase().chars().collect();
            letters.sort_unstable();
            letters
        };
        let digits = |name: &str| name.matches(char::is_numeric).collect::<String>();
        let same =
            known.iter().filter(|it| letters(it) == letters(name) && digits(it) == digits(name));
        let [meant] = same.collect::<Vec<_>>()[..] else { return None };
        let span = &self.violation.span;
        let [(start, _)] = span.text().match_indices(name).collect::<Vec<_>>()[..] else {
            return None;
        };
        let is_slip = strsim::osa_distance(&name.to_lowercase(), &meant.to_lowercase()) <= 1;
        Fix::writing(Safety::Unsafe, &span.part(start..start + name.len()), name, meant)
            .filter(|_| is_slip)
    }

    /// A finding that points at the nodes of a partition.
    fn about_nodes(&self, partition: Origin, message: String) -> Diagnostic {
        let has_hosts = self.spec.places.exact(&key_of(partition, "hosts")).is_some();
        let key = key_of(partition, if has_hosts { "hosts" } else { "nodes" });
        self.say(message, &key, "its nodes").help(self.help_or("make the job fit", OTHER_PARTITION))
    }

    fn node_too_small(
        &self,
        nodes: &str,
        node_type: &str,
        shortfall: &Shortfall<NodeLack>,
        basis: Basis,
    ) -> Diagnostic {
        let Shortfall { lack, asked, has } = shortfall;
        let node = self.spec.cluster.nodes.get(node_type);
        let has_usable_memory = node.is_some_and(|node| node.usable_memory.is_some());
        let has_slurm_sockets = node.is_some_and(|node| node.slurm_sockets.is_some());
        let is_gpu = |gres: &Resource| gres.gres_name().is_some_and(|name| name.is_gpu());
        let words_and_field = |n: u64| match lack {
            NodeLack::Gres(gres) => (show(gres, n), if is_gpu(gres) { "gpus" } else { "gres" }),
            NodeLack::Sockets => (counted(n, "socket"), "sockets"),
            NodeLack::SocketCores => (counted(n, "core") + " per socket", "cores_per_socket"),
            NodeLack::Threads => (counted(n, "thread") + " per core", "threads_per_core"),
            NodeLack::TmpDisk => (show(&Resource::Memory, n) + " of temporary disk", "tmp_disk"),
            NodeLack::SocketTasks => {
                (format!("room for {} per socket", counted(n, "task")), "cores_per_socket")
            }
            NodeLack::Tasks => (format!("room for {}", counted(n, "task")), "cores"),
            NodeLack::Cpus | NodeLack::UsedThreads | NodeLack::AllowedCpus(_) => {
                (show(&Resource::Cpus, n), "cores")
            }
            NodeLack::Memory if has_usable_memory => (show(&Resource::Memory, n), "usable_memory"),
            NodeLack::Memory => (show(&Resource::Memory, n), "memory"),
        };
        let ((needed, field), (offered, _)) = (words_and_field(*asked), words_and_field(*has));
        let offer = match (has, lack) {
            (0, _) => "none".to_owned(),
            (_, NodeLack::UsedThreads) => {
                format!("at most {offered} for a job that leaves threads idle")
            }
            _ => format!("at most {offered}"),
        };
        let why = explanation(basis);
        let message = format!("the job needs {needed} on a node{why}, but {nodes} have {offer}");
        let help = self.help_or("ask for less on each node", OTHER_PARTITION);
        let is_of_sockets = matches!(field, "sockets" | "cores_per_socket");
        let field = if is_of_sockets && has_slurm_sockets { "slurm_sockets" } else { field };
        let key = format!("nodes.{node_type}.{field}");
        self.say(message, &key, &format!("node type `{node_type}`")).help(help)
    }
}

/// The dotted key of a partition's field. All that is known of an unlisted one is the cluster's nodes.
fn key_of(partition: Origin, field: &str) -> String {
    match partition {
        Origin::Cluster => "nodes".to_owned(),
        _ => format!("{}.{field}", partition.table()),
    }
}

fn too_few_nodes(partition: Origin, shortfall: &Shortfall<PartitionLack>) -> String {
    let &Shortfall { ref lack, asked, has } = shortfall;
    let on = |nodes: &ChosenNodes| match *nodes {
        ChosenNodes::AllThatItAsksFor(nodes) => {
            format!("{} of {partition}", counted(nodes, "node"))
        }
        ChosenNodes::AllThatSuit(nodes) => {
            format!("the {} of {partition} that suit the job", counted(nodes, "node"))
        }
    };
    match lack {
        PartitionLack::Total(resource) => {
            format!("the job needs {}, but {partition} has {has}", show(resource, asked))
        }
        PartitionLack::SuitableNodes => {
            let asked = counted(asked, "node");
            format!("the job needs {asked}, but {has} in {partition} can take it")
        }
        PartitionLack::Tasks(nodes) => {
            format!("the job has {}, but only {has} fit on {}", counted(asked, "task"), on(nodes))
        }
        PartitionLack::Gres(gres, nodes) => {
            format!("the job needs {}, but can have only {has} on {}", show(gres, asked), on(nodes))
        }
    }
}

/// The remark in parentheses that follows an amount which the options do not show.
fn explanation(basis: Basis) -> String {
    let words = match basis {
        Basis::Typed => return String::new(),
        Basis::ShortestTime => "the least that a job gets",
        Basis::PartitionDefault(partition) => &format!("the default of {partition}"),
        Basis::QosTime => "what its QoS gives a job without `--time`",
        Basis::NodeForEachTask => "without `--nodes`, this Slurm allows for one for each task",
        Basis::DefaultMemory => "by default",
        Basis::AllMemory => "all of a node",
        Basis::MemoryOfCpus(cpus) => &format!("for {}", counted(cpus, "CPU")),
        Basis::MemorySum => "in all",
        Basis::WholeNodes => "in whole nodes",
        Basis::WholeNode => "a whole node",
        Basis::AddedCpus => "with the CPUs that Slurm adds for its memory",
        Basis::AddedNodeCpus => "with those that Slurm adds for its memory",
        Basis::Allocated => "as Slurm would allocate it",
    };
    format!(" ({words})")
}
