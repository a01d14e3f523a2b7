//! Which keys of `slurm.conf` belong on which line, in any Slurm from 19.05 to 26.05.
//!
//! Slurm refuses a key on the wrong line. Reading past one would lose a figure without a word.

use base::diagnostic::Diagnostic;
use base::suggest;

use crate::slurm::import::files::record::{Field, Record};
use crate::slurm::import::rules::{Fallible, bad_output, setting_gap};

/// A kind of line that defines something. The lists of keys are separated by spaces.
pub struct DefinitionKind {
    pub key: &'static str,
    noun: &'static str,
    /// The keys that reach a spec.
    read: &'static str,
    others: &'static str,
}

pub const NODE: DefinitionKind = DefinitionKind {
    key: "NodeName",
    noun: "node",
    read: "Boards CoreSpecCount CoresPerSocket CPUs CPUSpecList Feature Features Gres MemSpecLimit \
        Procs RealMemory Sockets SocketsPerBoard State ThreadsPerCore TmpDisk",
    others: "BcastAddr CpuBind GresConf NodeAddr NodeHostname Parameters Port Reason \
        RestrictedCoresPerGPU SuspendTime Topology TRESWeights Weight",
};

pub const PARTITION: DefinitionKind = DefinitionKind {
    key: "PartitionName",
    noun: "partition",
    read: "AllowQos Alternate Default DefaultTime DefCpuPerGPU DefMemPerCPU DefMemPerGPU \
        DefMemPerNode DenyQos Exclusive ExclusiveTopo Hidden MaxCPUsPerNode MaxCPUsPerSocket \
        MaxMemPerCPU MaxMemPerNode MaxNodes MaxTime MinNodes Nodes OverSubscribe QOS ReqResv \
        RootOnly SelectTypeParameters Shared State",
    others: "AllocNodes AllowAccounts AllowGroups CpuBind DenyAccounts DisableRootJobs \
        ExclusiveUser GraceTime LLN OverTimeLimit PowerDownOnIdle PreemptMode Priority \
        PriorityJobFactor PriorityTier ResumeTimeout SuspendTime SuspendTimeout Topology \
        TRESBillingWeights",
};

pub const NODE_SET: DefinitionKind =
    DefinitionKind { key: "NodeSet", noun: "node set", read: "Feature Nodes", others: "" };

const DEFINITION_KINDS: [DefinitionKind; 3] = [NODE, PARTITION, NODE_SET];

/// Keys of a definition that may also stand alone, for the whole cluster.
const ALSO_ALONE: &str = "DefCpuPerGPU DefMemPerCPU DefMemPerGPU DefMemPerNode DisableRootJobs \
    MaxMemPerCPU MaxMemPerNode OverTimeLimit PreemptMode ResumeTimeout SelectTypeParameters \
    SuspendTime SuspendTimeout";

/// The settings of the cluster that reach a spec. Slurm has no other key within one letter of them.
const SETTINGS: &str = "AccountingStorageEnforce ClusterName DefCpuPerGPU DefMemPerCPU \
    DefMemPerGPU DefMemPerNode EnforcePartLimits GresTypes JobSubmitPlugins Licenses MaxArraySize \
    MaxJobCount MaxMemPerCPU MaxMemPerNode MaxNodeCount MaxTasksPerNode NodeName PartitionName \
    SchedulerParameters SelectType SelectTypeParameters";

/// Keys that Slurm does not take from a `DEFAULT` line.
const NOT_INHERITED: &str = "ExclusiveTopo SelectTypeParameters";

fn lists(keys: &str, key: &str) -> bool {
    keys.split(' ').any(|listed| listed.eq_ignore_ascii_case(key))
}

/// Whether a line that cannot be read was meant to define a node or partition, and is no prompt.
pub fn seems_a_definition(line: &str) -> bool {
    let start = line.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
    let keys = || line.split_whitespace().filter_map(|word| Some(word.split_once('=')?.0));
    DEFINITION_KINDS.iter().any(|kind| {
        kind.key.eq_ignore_ascii_case(start)
            || (line.len() > 1 && kind.key.starts_with(line))
            || keys().any(|key| lists(kind.read, key))
    })
}

/// Checks a line that defines nothing, and so must be one setting of the cluster.
pub fn check_setting(line: &Record) -> Fallible<()> {
    let first = line.name();
    if let Some(meant) = misspelt_setting(first.key) {
        let message = format!("`{}` is not a setting of Slurm", first.key);
        let help = format!("did you mean `{meant}`?");
        return Err(bad_output(first.part(first.key).span(), message, help));
    }
    let owner = DEFINITION_KINDS.iter().find(|kind| kind.has(first.key));
    let help = "if it continues the line above, end that line with `\\`";
    match (owner, line.fields().get(1)) {
        (Some(owner), _) if !lists(ALSO_ALONE, first.key) => {
            let message = format!("`{}` belongs on a `{}` line", first.key, owner.key);
            Err(bad_output(first.part(first.key).span(), message, help))
        }
        (_, Some(second)) => {
            let message =
                format!("Slurm takes no `{}` on a line after `{}`", second.key, first.key);
            let help = format!("give each setting a line of its own; {help}");
            Err(bad_output(second.part(second.key).span(), message, help))
        }
        _ => Ok(()),
    }
}

/// The setting that a key misses by one letter.
fn misspelt_setting(key: &str) -> Option<&'static str> {
    let meant = suggest::closest(key, SETTINGS.split(' '))?;
    (strsim::osa_distance(&key.to_lowercase(), &meant.to_lowercase()) == 1).then_some(meant)
}

impl DefinitionKind {
    fn has(&self, key: &str) -> bool {
        lists(self.read, key) || lists(self.others, key)
    }

    /// Whether a `DEFAULT` line hands a field on. Only those that are read are, which bounds the
    /// size of a record.
    pub fn inherits(&self, field: &Field) -> bool {
        lists(self.read, field.key) && !lists(NOT_INHERITED, field.key)
    }

    /// Checks a line of this kind. Returns a warning for the first key that may be a newer Slurm's.
    pub fn check(&self, line: &Record) -> Fallible<Option<Diagnostic>> {
        let (name, mut warning) = (line.name(), None);
        if name.value.contains('=') {
            let message = format!("these settings are all part of the {}'s name", self.noun);
            let help = "remove the quotes around them, or add the name that is missing";
            return Err(bad_output(name.span(), message, help));
        }
        for field in &line.fields()[1..] {
            let at = || field.part(field.key).span();
            if self.has(field.key) {
                // Only quotes make a value empty.
                if field.value.is_empty() && !is_quoted(field) {
                    return Err(field.fault("a value"));
                }
                continue;
            }
            let message = format!("`{}` is not a setting of a {}", field.key, self.noun);
            let is_anothers = |other: &DefinitionKind| field.is(other.key) || other.has(field.key);
            if DEFINITION_KINDS.iter().any(is_anothers) {
                let help = "move it to its own line, and remove any `\\` that joins the two";
                return Err(bad_output(at(), message, help));
            }
            if let Some(meant) = suggest::closest(field.key, self.read.split(' ')) {
                return Err(bad_output(at(), message, format!("did you mean `{meant}`?")));
            }
            let help = "it is left out, since no Slurm up to 26.05 has it";
            warning.get_or_insert_with(|| setting_gap(at(), message, help));
        }
        Ok(warning)
    }
}

fn is_quoted(field: &Field) -> bool {
    let at = field.span();
    at.source().text[..at.range().start].ends_with('"')
}
