//! Judges one cell as the answer to one question.

use base::hostlist::HostList;
use spec::NodeType;

use super::answer::{Answer, Placed, Subject};
use super::claim::{self, Claim, Figure};
use super::heading::{Heading, Kind, Topic};
use super::question::Question;
use super::subject::Names;

/// Usable memory is at least this many hundredths of the installed.
const USABLE_PERCENT: u128 = 85;
/// A rounded limit may be off by this many hundredths. More would mislead.
const LIMIT_PERCENT: u64 = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Agrees,
    Differs(Difference),
    /// The cell was read, but the spec does not say.
    Unknown,
    /// The cell is no answer to this question.
    Unread,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// What the cell gives, to follow "the".
    pub noun: String,
    /// What the spec has instead, to follow "but".
    pub fact: String,
    /// The dotted key of that.
    pub key: String,
    /// The cell is above what the hardware has, however it is meant.
    pub impossible: bool,
}

fn differs(question: &Question, value: impl std::fmt::Display, key: String) -> Outcome {
    Outcome::Differs(Difference {
        noun: question.noun(),
        fact: format!("the spec has {value}"),
        key,
        impossible: false,
    })
}

/// The whole of a cell, or under hardware its first line: a second often tells of the GPUs.
pub fn claim(text: &str, question: &Question, heading: &Heading) -> Option<Claim> {
    let read = |text: &str| claim::read(text, question.quantity(), heading);
    let first_line = || match question {
        Question::Each(_) | Question::Total(_) | Question::CoresPerSocket => text
            .split_once('\n')
            .filter(|(_, rest)| rest.contains(['x', '×']) || rest.contains("GPU")),
        _ => None,
    };
    read(&text.replace('\n', " ")).or_else(|| read(first_line()?.0))
}

pub fn judge(subject: &Subject, question: &Question, heading: &Heading, text: &str) -> Outcome {
    if let Question::Text(topic) = question {
        return words(subject, question, *topic, text).unwrap_or(Outcome::Unread);
    }
    let Some(claim) = claim(text, question, heading) else { return Outcome::Unread };
    if claim.figure == Figure::Unlimited
        && !matches!(question, Question::Limit(_) | Question::Storage(_))
    {
        return Outcome::Unread;
    }
    let answer = subject.answer(question, heading.usable);
    let upper = figure(subject, question, heading, &claim, &answer);
    // `4 × A100` gives a model too.
    if upper == Outcome::Agrees
        && heading.topic == Topic::Gpus
        && let Some(wrong @ Outcome::Differs(_)) =
            model(subject, &Question::Text(Topic::GpuModel), Topic::GpuModel, text)
    {
        return wrong;
    }
    let Some(from) = claim.from else { return upper };
    let low = Claim { figure: from, ..claim.clone() };
    let lower = match question {
        Question::Limit(key) if key.starts_with("max_") && !key.contains("_per_") => {
            let question = Question::Limit(key.replacen("max_", "min_", 1));
            figure(subject, &question, heading, &low, &subject.answer(&question, None))
        }
        Question::Limit(key) if key.starts_with("max_") => Outcome::Unknown,
        Question::Each(_) if answer.stated.len() > 1 => {
            figure(subject, question, heading, &low, &answer)
        }
        _ => return Outcome::Unread,
    };
    match (lower, upper) {
        (_, wrong @ Outcome::Differs(_)) | (wrong @ Outcome::Differs(_), _) => wrong,
        (Outcome::Agrees, _) => Outcome::Agrees,
        (_, upper) => upper,
    }
}

fn figure(
    subject: &Subject,
    question: &Question,
    heading: &Heading,
    claim: &Claim,
    answer: &Answer,
) -> Outcome {
    let is_limit = matches!(question, Question::Limit(_));
    let typed = claim.figure;
    let near = |actual: Figure| {
        typed.size().abs_diff(actual.size()) <= actual.size() / 100 * LIMIT_PERCENT
    };
    let agrees = |actual: Figure| {
        [Some(typed), claim.binary].into_iter().flatten().any(|typed| typed.agrees_with(actual))
            && (!is_limit || near(actual))
    };
    let waiting = || {
        let Question::Limit(key) = question else { return None };
        let running = subject.answer(&Question::Limit(key.replace("submitted", "running")), None);
        let all = answer.stated.first().filter(|_| heading.topic == Topic::QueuedJobs)?.0.size();
        Some(Figure::Count(all.checked_sub(running.stated.first()?.0.size())?))
    };
    let stated = || answer.stated.iter().map(|(figure, _)| *figure);
    let is_right = stated().chain(answer.tolerated.iter().copied()).chain(waiting()).any(agrees);
    let above = |(ceiling, _): &&Placed| {
        typed != Figure::Unlimited && typed.size() > ceiling.size() && !agrees(*ceiling)
    };
    // A limit may lie above the hardware. A size may not, unless the spec allows for that itself.
    let excused = || {
        is_limit
            || answer
                .stated
                .iter()
                .any(|(_, key)| subject.cluster.allow.iter().any(|allow| allow.covers(key)))
    };
    if is_right && (excused() || answer.ceiling.as_ref().filter(above).is_none()) {
        return Outcome::Agrees;
    }
    if is_other_memory(subject, question, heading, typed) {
        return Outcome::Unknown;
    }
    let impossible = answer.ceiling.as_ref().filter(above);
    let mut outcome = match (answer.stated.first().filter(|_| !is_right), impossible) {
        // Without the QoS, a partition that has no limit of its own may still have one.
        (Some((Figure::Unlimited, _)), _)
            if subject.kind == Kind::Partition
                && subject.cluster.qos.is_empty()
                && subject.partition.is_some_and(|(_, p)| p.qos.is_some()) =>
        {
            Outcome::Unknown
        }
        (Some((_, key)), _) => {
            let mut values: Vec<String> = stated().map(|figure| figure.to_string()).collect();
            values.dedup();
            differs(question, values.join(" or "), key.clone())
        }
        (None, Some((ceiling, key))) => {
            let holder = if is_limit { "its hardware allows" } else { "the whole cluster has" };
            Outcome::Differs(Difference {
                noun: question.noun(),
                fact: format!("{holder} only {ceiling}"),
                key: key.clone(),
                impossible: false,
            })
        }
        (None, None) => Outcome::Unknown,
    };
    if let Outcome::Differs(difference) = &mut outcome {
        difference.impossible = impossible.is_some();
    }
    outcome
}

/// Whether a cell may give installed memory where the spec has only the usable, or the reverse.
fn is_other_memory(
    subject: &Subject,
    question: &Question,
    heading: &Heading,
    typed: Figure,
) -> bool {
    let within = |usable: u64, installed: u64| {
        usable <= installed && u128::from(usable) * 100 >= u128::from(installed) * USABLE_PERCENT
    };
    let is_other = |node: &NodeType| match (node.memory, node.usable_memory) {
        (None, Some(usable)) => within(usable.bytes(), typed.size()),
        (Some(installed), None) => {
            subject.kind == Kind::Partition && within(typed.size(), installed.bytes())
        }
        _ => false,
    };
    *question == Question::Each(Topic::Memory)
        && heading.usable.is_none()
        && subject.nodes.iter().any(|(_, node)| is_other(node))
}

/// Judges a cell that holds no figure. `None` if it cannot be read.
fn words(subject: &Subject, question: &Question, topic: Topic, text: &str) -> Option<Outcome> {
    let cluster = subject.cluster;
    let fs = cluster.filesystems.get(subject.key).filter(|_| subject.kind == Kind::FileSystem);
    let outcome = |known: Option<(bool, String)>, key: &str| match known {
        Some((true, _)) => Outcome::Agrees,
        Some((false, value)) => differs(question, value, format!("{}.{key}", subject.place())),
        None => Outcome::Unknown,
    };
    let flag = |typed: bool, actual: Option<bool>| {
        actual.map(|actual| (typed == actual, actual.to_string()))
    };
    let word = Some(claim::without_remarks(text));
    Some(match topic {
        Topic::Backup => outcome(flag(claim::answer(text)?, fs?.backed_up), "backed_up"),
        Topic::Default => {
            let (own, any) = match subject.kind {
                Kind::Partition => (
                    subject.partition?.1.default,
                    cluster.partitions.values().any(|p| {
                        p.default
                            && p.cluster
                                == subject.partition.and_then(|(_, own)| own.cluster.clone())
                    }),
                ),
                _ => (subject.qos?.1.default, cluster.qos.values().any(|qos| qos.default)),
            };
            outcome(flag(claim::answer(text)?, any.then_some(own)), "default")
        }
        Topic::Variable => {
            let name = word?.trim_matches(['$', '{', '}']);
            let fs = fs.filter(|_| {
                !name.is_empty()
                    && name
                        .bytes()
                        .all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
                    && !["NA", "TBA", "TBD", "TBC", "NONE"].contains(&name)
            })?;
            let is_its = |variable: &String| variable.trim_start_matches('$') == name;
            outcome(
                fs.variable.as_ref().map(|own| {
                    (is_its(own) || fs.other_variables.iter().any(is_its), format!("`{own}`"))
                }),
                "variable",
            )
        }
        Topic::Path => {
            let typed = word.filter(|path| {
                path.starts_with('/') && !path.contains([',', '\n']) && !path.contains(" /")
            })?;
            outcome(
                fs?.path
                    .as_ref()
                    .filter(|own| own.starts_with('/'))
                    .map(|own| (same_path(typed, own), format!("`{own}`"))),
                "path",
            )
        }
        Topic::Name => {
            let (typed, own) = (software(text)?, fs?.kind.as_ref());
            outcome(own.and_then(|own| Some((software(own)? == typed, own.clone()))), "kind")
        }
        Topic::Hosts => {
            let typed = word
                .filter(|list| list.contains('[') && list.starts_with(char::is_alphabetic))
                .and_then(|list| HostList::parse(list).ok())?;
            outcome(hosts(subject).map(|own| (own == typed, format!("`{own}`"))), "hosts")
        }
        Topic::CpuModel | Topic::GpuModel => model(subject, question, topic, text)?,
        Topic::Names(kind) => names(subject, question, kind, text)?,
        _ => return None,
    })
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

pub fn hosts(subject: &Subject) -> Option<HostList> {
    let Some((_, partition)) = subject.partition else {
        return subject.nodes.first()?.1.hosts.clone();
    };
    let members = subject.cluster.members(partition);
    let lists: Vec<&HostList> =
        members.shares.iter().map(|share| share.hosts.as_deref()).collect::<Option<_>>()?;
    let all = HostList::union_of(lists.into_iter().chain([&members.untyped_hosts]));
    (Some(all.len()) == members.count).then_some(all)
}

/// The model numbers in a name: `7713` and `8480` of processors, `a100` and `t4` of GPUs.
fn model_numbers(text: &str, topic: Topic) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase);
    let is_model = |word: &String| {
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        let lettered = word.starts_with(char::is_alphabetic);
        let other = ["hbm", "sxm", "gen", "pcie", "gddr", "ddr", "x", "nvl", "sm", "cc"]
            .iter()
            .any(|start| word.starts_with(start));
        if topic == Topic::GpuModel {
            lettered && digits > 0 && !other
        } else {
            !lettered && digits == 4 && !word.ends_with("hz")
        }
    };
    words.filter(is_model).collect()
}

fn model(subject: &Subject, question: &Question, topic: Topic, text: &str) -> Option<Outcome> {
    let typed = Some(model_numbers(text, topic)).filter(|typed| !typed.is_empty())?;
    let (mut names, mut key): (Vec<&str>, _) = (Vec::new(), None);
    for (name, node) in &subject.nodes {
        let (own, place): (Vec<&String>, _) = if topic == Topic::GpuModel {
            let gpus = node.gpus.iter().flatten();
            (
                gpus.flat_map(|gpu| gpu.model.iter().chain(&gpu.kind)).collect(),
                format!("nodes.{name}.gpus"),
            )
        } else {
            (
                node.processor(subject.cluster)
                    .and_then(|cpu| cpu.model.as_ref())
                    .into_iter()
                    .collect(),
                format!("cpus.{}.model", node.cpu.as_deref().unwrap_or("")),
            )
        };
        let has_none = topic == Topic::GpuModel && node.gpu_count(subject.cluster) == Some(0);
        if !has_none && own.iter().all(|name| model_numbers(name, topic).is_empty()) {
            return Some(Outcome::Unknown);
        }
        key = key.or((!has_none).then_some(place));
        names.extend(own.into_iter().map(String::as_str));
    }
    let Some(key) = key else { return Some(Outcome::Unknown) };
    // A suffix of letters is often left out, as in L40 for L40S.
    let stem = |number: &str| number.trim_end_matches(char::is_alphabetic).to_owned();
    let known: Vec<String> = names
        .iter()
        .flat_map(|name| model_numbers(name, topic))
        .map(|number| stem(&number))
        .collect();
    Some(if typed.iter().any(|number| known.contains(&stem(number))) {
        Outcome::Agrees
    } else {
        differs(question, names[0], key)
    })
}

/// A list of node types, partitions or QoS. It may leave some out, but may not add any.
fn names(subject: &Subject, question: &Question, kind: Kind, text: &str) -> Option<Outcome> {
    let cluster = subject.cluster;
    let known = Names::new(cluster, kind);
    let text = text.replace(" and ", ",").replace(" or ", ",");
    let items: Vec<&str> =
        text.split([',', '/', '\n', ';']).map(str::trim).filter(|item| !item.is_empty()).collect();
    let (own, key): (Option<Vec<&str>>, _) = match (subject.kind, kind) {
        (Kind::Partition, Kind::NodeType) => (
            Some(subject.nodes.iter().map(|(name, _)| *name).collect())
                .filter(|_| !subject.nodes.is_empty()),
            ".nodes",
        ),
        (Kind::Partition, Kind::Qos) => {
            let (_, partition) = subject.partition?;
            let qos = cluster.qos.keys().filter(|qos| {
                partition.qos.as_ref() == Some(qos) || admits(cluster, subject.key, qos)
            });
            (Some(qos.map(String::as_str).collect()), ".allowed_qos")
        }
        (Kind::Qos, Kind::Partition) => {
            let is_own = |name: &&str| {
                admits(cluster, name, subject.key)
                    || cluster.partitions[*name].qos.as_deref() == Some(subject.key)
            };
            (Some(known.keys.iter().copied().filter(is_own).collect()), ".partitions")
        }
        (Kind::NodeType, Kind::Partition) => {
            let may_hold = |name: &&str| {
                let members = cluster.members(&cluster.partitions[*name]);
                !members.complete || members.shares.iter().any(|share| share.name == subject.key)
            };
            (Some(known.keys.iter().copied().filter(may_hold).collect()), "")
        }
        _ => return None,
    };
    let is_gone = |item: &&str| {
        kind != Kind::NodeType && known.find(item).is_none() && known.denies(cluster, item)
    };
    if let Some(gone) = items.iter().copied().find(is_gone) {
        let fact = format!("the spec has no {} `{gone}`", kind.noun());
        return Some(Outcome::Differs(Difference {
            noun: question.noun(),
            fact,
            key: kind.key().to_owned(),
            impossible: false,
        }));
    }
    let listed: Vec<&str> = items
        .iter()
        .map(|item| known.find(item))
        .collect::<Option<_>>()
        .filter(|_| !items.is_empty())?;
    Some(match own {
        None => Outcome::Unknown,
        Some(own) if listed.iter().all(|name| own.contains(name)) => Outcome::Agrees,
        Some(own) => differs(
            question,
            if own.is_empty() { "none".to_owned() } else { format!("`{}`", own.join("`, `")) },
            subject.place() + key,
        ),
    })
}

/// Whether a job may have this QoS in this partition, as far as the spec says.
fn admits(cluster: &spec::Cluster, partition: &str, qos: &str) -> bool {
    let is_it = |name: &String| name.eq_ignore_ascii_case(qos);
    let open = cluster.partitions.get(partition).is_none_or(|p| {
        p.allowed_qos.as_ref().is_none_or(|all| all.iter().any(is_it))
            && !p.denied_qos.iter().any(is_it)
    });
    open && cluster
        .qos
        .get(qos)
        .and_then(|qos| qos.partitions.as_ref())
        .is_none_or(|all| all.iter().any(|name| name == partition))
}
