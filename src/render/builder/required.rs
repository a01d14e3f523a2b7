//! The options that every script for a partition must have, and what they do to a job.

use base::diagnostic::{Property, Severity};
use base::source::Source;
use jobs::Model;
use jobs::slurm::cluster::{ResolvedCluster, ResolvedPartition};
use jobs::slurm::options::{Opt, OptionProperty, Requirement};
use serde::Serialize;
use spec::{GPU, published};

const GPUS_PER_NODE: &str = "--gpus-per-node=";

/// A partition that the builder writes scripts for.
#[derive(Clone, Copy)]
pub struct OpenPartition<'a> {
    pub cluster: &'a ResolvedCluster,
    pub partition: &'a ResolvedPartition,
    pub required: &'a Required,
}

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
        cluster: &ResolvedCluster,
        partition: &ResolvedPartition,
    ) -> Result<Self, String> {
        let (facts, settings) = (cluster.facts(), &partition.settings);
        let mut required = Self::default();
        // A job that names no partition goes to the default one.
        let is_reachable = match settings.unnamed {
            true => settings.default || !facts.partitions.values().any(|other| other.default),
            false => is_word(&partition.name) && !partition.name.contains(','),
        };
        if !is_reachable || settings.cluster.as_deref().is_some_and(|name| !is_word(name)) {
            return Err("the builder cannot name it in a script".to_owned());
        }
        required.options.extend(settings.cluster.iter().map(|name| format!("--clusters={name}")));
        if !settings.unnamed {
            required.options.push(format!("--partition={}", partition.name));
        }
        let reservation = settings.requires_reservation.then_some(Opt::Reservation.long());
        let listed = facts.scheduler.required_options.iter().chain(&settings.required_options);
        for option in listed.map(|option| option.trim()).chain(reservation) {
            if option == published::WITHHELD {
                return Err("it requires an option that is not published".to_owned());
            }
            if !required.add(model, cluster, option) {
                return Err(format!("it requires {option}, which the builder cannot write"));
            }
        }
        if cluster.forbids(partition, "--gres=gpu") && facts.scheduler.gpu_options != Some(false) {
            required.gpu_option = Some(GPUS_PER_NODE);
        }
        Ok(required)
    }

    /// The option by which a script asks for GPUs.
    pub fn gpu_option(&self) -> Opt {
        if self.gpu_option == Some(GPUS_PER_NODE) { Opt::GpusPerNode } else { Opt::Gres }
    }

    /// What every script has because of these requirements, with its value where that is fixed.
    pub fn written(&self) -> Vec<String> {
        let asked = self.asks.iter().map(|name| format!("--{name}"));
        let features = self.features.iter().map(|name| format!("--constraint={name}"));
        let tasks = self.total_tasks.then(|| Opt::Ntasks.long().to_owned());
        self.options.iter().cloned().chain(asked).chain(features).chain(tasks).collect()
    }

    /// False if the builder could not vouch for a script with this option.
    fn add(&mut self, model: &Model, cluster: &ResolvedCluster, option: &str) -> bool {
        let requirement = Requirement::parse(option, &cluster.dialect);
        let name = requirement.option().map_or(requirement.name, |option| option.name());
        // A placeholder stands for the reader's own value.
        let value =
            Some(requirement.value.trim()).filter(|value| is_word(value) && !value.contains('['));
        let written = value.map_or(format!("--{name}"), |value| format!("--{name}={value}"));
        let names_cluster = self.options.iter().any(|own| own.starts_with("--clusters="));
        match (requirement.option(), value) {
            // The form writes these anyway.
            (Some(Opt::Partition | Opt::Nodes | Opt::Time | Opt::JobName), _) => {}
            (Some(Opt::NtasksPerNode | Opt::CpusPerTask), _) => {}
            (Some(Opt::Clusters), _) if names_cluster => {}
            (Some(Opt::Clusters), Some(_)) => self.options.insert(0, written),
            (Some(Opt::Qos), value) => self.qos = Some(value.unwrap_or("").to_owned()),
            (Some(Opt::Ntasks), _) => self.total_tasks = true,
            (Some(Opt::Mem), _) => self.fields.push("mem"),
            (Some(Opt::Gres), value) if value.is_none_or(|value| value.starts_with(GPU)) => {
                self.fields.push("gpus");
            }
            (Some(Opt::GpusPerNode), _) => {
                self.fields.push("gpus");
                self.gpu_option = Some(GPUS_PER_NODE);
            }
            (Some(Opt::Constraint), Some(all)) if !all.contains(['|', '*', '(', '!']) => {
                self.features.extend(all.split(['&', ',']).map(str::to_owned));
            }
            (Some(Opt::Exclusive), None) => {
                self.whole_nodes = true;
                self.options.push(written);
            }
            (Some(Opt::Hint), Some("nomultithread")) | (Some(Opt::ThreadsPerCore), Some("1")) => {
                self.one_thread_per_core = true;
                self.options.push(written);
            }
            (own, _) => {
                let is_inert = own.is_some_and(|own| own.is(OptionProperty::Inert));
                let is_of_plugin = cluster.dialect.extra_options.iter().any(|own| own == name);
                let has_placeholder = value.is_none() && option.contains('=');
                if !is_word(name) || !(is_of_plugin || is_inert) {
                    return false;
                } else if !has_placeholder && is_accepted(model, &written) {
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
    findings.iter().all(|it| it.severity == Severity::Note || it.rule.has(Property::NeedsSpec))
}
