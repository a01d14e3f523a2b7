//! The options that every script for a partition must have, and what they do to a job.

use base::diagnostic::Severity;
use base::source::Source;
use jobs::Model;
use jobs::slurm::cluster::{ResolvedCluster, ResolvedPartition};
use serde::Serialize;
use spec::published;

/// The form writes these anyway.
const ALWAYS_WRITTEN: [&str; 6] =
    ["partition", "nodes", "ntasks-per-node", "cpus-per-task", "time", "job-name"];

/// Options that leave the size and the place of a job alone, so that no bound depends on them.
#[rustfmt::skip]
const INERT: &[&str] = &[
    "account", "reservation", "wckey", "comment", "mail-user", "mail-type", "output", "error",
    "export", "get-user-env", "no-requeue", "requeue", "chdir", "network", "licenses", "mcs-label",
    "no-kill", "propagate", "open-mode", "signal", "nice", "profile",
];

/// Other names of the options that the builder can write.
#[rustfmt::skip]
const SHORT: &[(&str, &str)] = &[
    ("A", "account"), ("C", "constraint"), ("c", "cpus-per-task"), ("J", "job-name"),
    ("L", "licenses"), ("M", "clusters"), ("N", "nodes"), ("n", "ntasks"), ("p", "partition"),
    ("q", "qos"), ("t", "time"), ("cluster", "clusters"),
];

#[derive(Default, Serialize)]
pub struct Required {
    /// Written as they are.
    options: Vec<String>,
    /// Options whose value the reader gives.
    pub asks: Vec<String>,
    /// Features that every job asks for.
    features: Vec<String>,
    /// Whether `--ntasks` is written too.
    total_tasks: bool,
    /// What stands before the type and number of GPUs. By default `--gres=gpu:`.
    gpu_option: Option<&'static str>,
    /// The one QoS, or the empty name if any must be named.
    #[serde(skip)]
    pub qos: Option<String>,
    /// The fields that cannot be left empty.
    #[serde(skip)]
    pub fields: Vec<&'static str>,
    #[serde(skip)]
    pub whole_nodes: bool,
    #[serde(skip)]
    pub one_thread_per_core: bool,
}

/// Whether sbatch and a shell both read `text` as one word that stands for itself.
pub fn is_word(text: &str) -> bool {
    let is_special = |c: char| c.is_whitespace() || c.is_control() || "\"'`\\#$<>".contains(c);
    !text.is_empty() && !text.starts_with('=') && !text.contains(is_special)
}

impl Required {
    /// An error is why no script can be written for the partition.
    pub fn of(
        model: &Model,
        machine: &ResolvedCluster,
        queue: &ResolvedPartition,
    ) -> Result<Self, String> {
        let (cluster, partition) = (machine.facts(), &queue.settings);
        let mut required = Self::default();
        // A job that names no partition goes to the default one.
        let is_reachable = match partition.unnamed {
            true => partition.default || !cluster.partitions.values().any(|other| other.default),
            false => is_word(&queue.name) && !queue.name.contains(','),
        };
        if !is_reachable || partition.cluster.as_deref().is_some_and(|name| !is_word(name)) {
            return Err("the builder cannot name it in a script".to_owned());
        }
        required.options.extend(partition.cluster.iter().map(|name| format!("--clusters={name}")));
        required
            .options
            .extend((!partition.unnamed).then(|| format!("--partition={}", queue.name)));
        let reservation = partition.requires_reservation.then_some("--reservation");
        let listed = cluster.scheduler.required_options.iter().chain(&partition.required_options);
        for option in listed.map(|option| option.trim()).chain(reservation) {
            if option == published::WITHHELD {
                return Err("it requires an option that is not published".to_owned());
            }
            if !required.add(model, machine, option) {
                return Err(format!("it requires {option}, which the builder cannot write"));
            }
        }
        Ok(required)
    }

    /// False if the builder could not vouch for a script with this option.
    fn add(&mut self, model: &Model, machine: &ResolvedCluster, option: &str) -> bool {
        let (typed, value) = option.split_once(['=', ' ']).unwrap_or((option, ""));
        let bare = typed.trim_start_matches('-');
        let name = SHORT.iter().find(|(letter, _)| *letter == bare).map_or(bare, |(_, name)| name);
        // A placeholder stands for the reader's own value.
        let value = Some(value.trim()).filter(|value| is_word(value) && !value.contains('['));
        let written = value.map_or(format!("--{name}"), |value| format!("--{name}={value}"));
        match (name, value) {
            (name, _) if ALWAYS_WRITTEN.contains(&name) => {}
            ("clusters", _) if self.options.iter().any(|own| own.starts_with("--clusters=")) => {}
            ("clusters", Some(_)) => self.options.insert(0, written),
            ("qos", value) => self.qos = Some(value.unwrap_or("").to_owned()),
            ("ntasks", _) => self.total_tasks = true,
            ("mem", _) => self.fields.push("mem"),
            ("gres", value) if value.is_none_or(|value| value.starts_with("gpu")) => {
                self.fields.push("gpus");
            }
            ("gpus-per-node", _) => {
                self.fields.push("gpus");
                self.gpu_option = Some("--gpus-per-node=");
            }
            ("constraint", Some(all)) if !all.contains(['|', '*', '(', '!']) => {
                self.features.extend(all.split(['&', ',']).map(str::to_owned));
            }
            ("exclusive", None) => {
                self.whole_nodes = true;
                self.options.push(written);
            }
            ("hint", Some("nomultithread")) | ("threads-per-core", Some("1")) => {
                self.one_thread_per_core = true;
                self.options.push(written);
            }
            (name, _) => {
                let of_plugin = machine.dialect.extra_options.iter().any(|own| own == name);
                if !is_word(name) || !(of_plugin || INERT.contains(&name)) {
                    return false;
                } else if is_accepted(model, &written) && (value.is_some() || !option.contains('='))
                {
                    self.options.push(written);
                } else if is_accepted(model, &format!("--{name}=any")) {
                    self.asks.push(name.to_owned());
                } else {
                    return false;
                }
            }
        }
        true
    }
}

/// Whether the model takes an option as it is written, whatever else a job would need.
fn is_accepted(model: &Model, option: &str) -> bool {
    let script = Source::new("job.sh", format!("#!/bin/bash\n#SBATCH {option}\n"));
    let findings = model.check_script(&script).diagnostics;
    findings.iter().all(|fault| {
        fault.severity == Severity::Note || fault.rule.has(base::diagnostic::Property::NeedsSpec)
    })
}
