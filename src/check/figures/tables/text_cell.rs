//! Judges a cell that holds no figure: a path, a model, a list of names, or yes or no.

use base::hostlist::HostList;
use spec::EntryKind;

use super::cell_value;
use super::heading::{Topic, is_among};
use super::names::EntryNames;
use super::outcome::CellOutcome;
use crate::check::figures::judge::Difference;
use crate::check::figures::models::{self, Device};
use crate::check::figures::subject::Subject;

/// `None` if the cell cannot be read.
pub fn judge(subject: &Subject, topic: Topic, text: &str) -> Option<CellOutcome> {
    let cluster = subject.cluster;
    let fs = match subject.kind {
        EntryKind::FileSystem => cluster.filesystems.get(subject.key),
        _ => None,
    };
    // `known` is whether the cell agrees with the spec, and what the spec has.
    let outcome = |known: Option<(bool, String)>, key: &str| match known {
        Some((true, _)) => CellOutcome::Agrees,
        Some((false, value)) => differs(topic, &value, format!("{}.{key}", subject.place())),
        None => CellOutcome::Unknown,
    };
    let flag = |typed: bool, actual: Option<bool>| {
        actual.map(|actual| (typed == actual, actual.to_string()))
    };
    let typed = cell_value::without_remarks(text);
    Some(match topic {
        Topic::Backup => outcome(flag(cell_value::yes_or_no(text)?, fs?.backed_up), "backed_up"),
        Topic::Default => {
            let (is_default, has_default) = if subject.kind == EntryKind::Partition {
                let (_, own) = subject.partition?;
                let mut all = cluster.partitions.values();
                (own.default, all.any(|other| other.default && other.cluster == own.cluster))
            } else {
                (subject.qos?.1.default, cluster.default_qos().is_some())
            };
            outcome(
                flag(cell_value::yes_or_no(text)?, has_default.then_some(is_default)),
                "default",
            )
        }
        Topic::Variable => {
            let (fs, name) = (fs?, variable_name(typed)?);
            let is_named = |variable: &String| variable.trim_start_matches('$') == name;
            let agrees = fs.variable.iter().chain(&fs.other_variables).any(is_named);
            outcome(fs.variable.as_ref().map(|own| (agrees, format!("`{own}`"))), "variable")
        }
        Topic::Path
            if typed.starts_with('/') && !typed.contains([',', '\n']) && !typed.contains(" /") =>
        {
            let own = fs?.path.as_ref().filter(|own| own.starts_with('/'));
            outcome(own.map(|own| (same_path(typed, own), format!("`{own}`"))), "path")
        }
        Topic::Name => {
            let (typed, own) = (software(text)?, fs?.kind.as_ref());
            outcome(own.and_then(|own| Some((software(own)? == typed, own.clone()))), "kind")
        }
        Topic::Hosts if typed.contains('[') && typed.starts_with(char::is_alphabetic) => {
            let typed = HostList::parse(typed).ok()?;
            outcome(subject.hosts().map(|own| (own == typed, format!("`{own}`"))), "hosts")
        }
        Topic::CpuModel | Topic::GpuModel => model(subject, topic, text)?,
        Topic::Names(kind) => names(subject, kind, text)?,
        _ => return None,
    })
}

/// What a column asks, to follow "the".
pub fn noun(topic: Topic) -> String {
    match topic {
        Topic::Names(EntryKind::Qos) => "list of QoS".to_owned(),
        Topic::Names(kind) => format!("list of {}s", kind.noun()),
        Topic::Hosts => "host list".to_owned(),
        Topic::CpuModel => "processor".to_owned(),
        Topic::GpuModel => "GPU".to_owned(),
        Topic::Name => "`kind`".to_owned(),
        Topic::Backup => "`backed_up`".to_owned(),
        _ => format!("`{topic:?}`").to_lowercase(),
    }
}

fn differs(topic: Topic, value: &str, key: String) -> CellOutcome {
    CellOutcome::Differs(Difference::new(noun(topic), format!("the spec has {value}"), key))
}

/// The name in `$SCRATCH`, `${SCRATCH}` or `SCRATCH`.
fn variable_name(text: &str) -> Option<&str> {
    let name = text.trim_matches(['$', '{', '}']);
    let is_name = name.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_');
    (is_name && !["", "NA", "TBA", "TBD", "TBC", "NONE"].contains(&name)).then_some(name)
}

/// The parallel file system that a text names. Others, such as NFS, may stand in front of any.
fn software(text: &str) -> Option<&'static str> {
    let text = text.to_lowercase();
    let names = ["lustre", "gpfs", "beegfs", "ceph", "weka", "panfs"];
    let renamed = || text.contains(" scale").then_some("gpfs");
    names.into_iter().find(|name| text.contains(name)).or_else(renamed)
}

/// Whether two paths agree as far as both go. A placeholder stands for anything.
fn same_path(a: &str, b: &str) -> bool {
    let fixed = |part: &&str| {
        !part.contains(['$', '<', '[', '{', '*', '…'])
            && !part.contains("..")
            && !part.contains(char::is_uppercase)
    };
    let parts = |path| str::split(path, '/').filter(|part| !part.is_empty()).take_while(fixed);
    parts(a).zip(parts(b)).all(|(a, b)| a == b)
}

fn model(subject: &Subject, topic: Topic, text: &str) -> Option<CellOutcome> {
    let device = if topic == Topic::GpuModel { Device::Gpu } else { Device::Processor };
    let is_denial =
        |word: &str| is_among(word, "no not non except excluding without but other than");
    let is_denied = text.split(|c: char| !c.is_alphanumeric()).any(is_denial);
    let typed = Some(models::numbers(text, device)).filter(|it| !it.is_empty() && !is_denied)?;
    let (mut names, mut key): (Vec<&str>, _) = (Vec::new(), None);
    for (name, node) in subject.nodes() {
        let (own, place): (Vec<&String>, _) = if topic == Topic::GpuModel {
            let gpus = node.gpus.iter().flatten();
            let names = gpus.flat_map(|gpu| gpu.model.iter().chain(&gpu.kind).chain(&gpu.aliases));
            (names.collect(), format!("nodes.{name}.gpus"))
        } else {
            let model = node.processor(subject.cluster).and_then(|cpu| cpu.model.as_ref());
            (Vec::from_iter(model), format!("cpus.{}.model", node.cpu.as_deref().unwrap_or("")))
        };
        let has_none = topic == Topic::GpuModel && node.gpu_count(subject.cluster) == Some(0);
        if !has_none && own.iter().all(|name| models::numbers(name, device).is_empty()) {
            return Some(CellOutcome::Unknown);
        }
        key = key.or((!has_none).then_some(place));
        names.extend(own.into_iter().map(String::as_str));
    }
    let Some(key) = key else { return Some(CellOutcome::Unknown) };
    let known: Vec<String> = names.iter().flat_map(|name| models::numbers(name, device)).collect();
    Some(if typed.iter().any(|number| known.contains(number)) {
        CellOutcome::Agrees
    } else {
        differs(topic, names[0], key)
    })
}

/// A list of node types, partitions or QoS. It may leave some out, but may not add any.
fn names(subject: &Subject, kind: EntryKind, text: &str) -> Option<CellOutcome> {
    let cluster = subject.cluster;
    let known = EntryNames::new(cluster, kind);
    let text = text.replace(" and ", ",").replace(" or ", ",");
    let items: Vec<&str> =
        text.split([',', '/', '\n', ';']).map(str::trim).filter(|item| !item.is_empty()).collect();
    // A partition's own QoS may be listed with it, even where no job may ask for that one.
    let go_together = |partition: &str, qos: &str| {
        cluster.allows_qos(partition, qos)
            || cluster.partitions[partition].qos.as_deref() == Some(qos)
    };
    let may_hold = |partition: &str| {
        let members = cluster.members(&cluster.partitions[partition]);
        !members.complete || members.shares.iter().any(|share| share.name == subject.key)
    };
    let all = known.keys.iter().copied();
    let (own, key): (Vec<&str>, _) = match (subject.kind, kind) {
        (EntryKind::Partition, EntryKind::NodeType) => {
            (subject.nodes().map(|(name, _)| name).collect(), ".nodes")
        }
        (EntryKind::Partition, EntryKind::Qos) => {
            (all.filter(|qos| go_together(subject.key, qos)).collect(), ".allowed_qos")
        }
        (EntryKind::Qos, EntryKind::Partition) => {
            (all.filter(|name| go_together(name, subject.key)).collect(), ".partitions")
        }
        (EntryKind::NodeType, EntryKind::Partition) => {
            (all.filter(|name| may_hold(name)).collect(), "")
        }
        _ => return None,
    };
    let topic = Topic::Names(kind);
    let is_gone = |item: &&&str| {
        kind != EntryKind::NodeType && known.find(item).is_none() && known.rules_out(cluster, item)
    };
    if let Some(gone) = items.iter().find(is_gone) {
        let fact = format!("no {} `{gone}`", kind.noun());
        return Some(differs(topic, &fact, kind.table().to_owned()));
    }
    let listed: Vec<&str> = items.iter().map(|item| known.find(item)).collect::<Option<_>>()?;
    Some(match own[..] {
        _ if listed.is_empty() => return None,
        [] if kind == EntryKind::NodeType => CellOutcome::Unknown,
        [] => differs(topic, "none", subject.place() + key),
        _ if listed.iter().all(|name| own.contains(name)) => CellOutcome::Agrees,
        _ => differs(topic, &format!("`{}`", own.join("`, `")), subject.place() + key),
    })
}
