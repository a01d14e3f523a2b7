//! What the words around a figure or a name mention of the entries of a spec.

use std::ops::Range;

use base::hostlist::HostList;
use base::text::{is_word, leading};
use spec::EntryKind;

use super::holders::HolderId;
use super::places::Distance;
use super::scope::{Scope, Stretch};
use super::text::{Form, Text, is_ordinary, kind_called};
use crate::check::figures::prose::token::TokenKind;
use crate::check::figures::referent::{NodeTrait, Referent};
use crate::check::figures::vocabulary::{Descriptor, Noun, Term};

/// So many names may stand between one and the word that says what they are.
const MOST_LISTED: usize = 6;

#[derive(Debug)]
pub struct Mention {
    pub distance: Distance,
    pub kind: EntryKind,
    /// `None` if no spec has an entry of that name.
    pub holder: Option<HolderId>,
    /// Whether it is by a name of the holder's own, and not by something that others may have too.
    pub is_own: bool,
}

/// The entries of the specs in `scope` that the stretches name, the nearest first.
pub fn entries(stretches: &[Stretch<'_>], scope: &Scope) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for stretch in stretches {
        by_name(stretch, scope, &mut mentions);
        by_description(stretch, scope, &mut mentions);
    }
    mentions
}

fn by_name(stretch: &Stretch<'_>, scope: &Scope, mentions: &mut Vec<Mention>) {
    let (&Stretch { distance, text, words }, all) = (stretch, stretch.text.as_str());
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return };
    let holders = text.reader.holders;
    let mut previous = ' ';
    for (offset, c) in all[first.range.start..last.range.end].char_indices() {
        let at = first.range.start + offset;
        if std::mem::replace(&mut previous, c).is_alphanumeric() || !c.is_alphanumeric() {
            continue;
        }
        let (word, before) = (leading(&all[at..], char::is_alphanumeric), mentions.len());
        for name in holders.names_from(&word.to_lowercase()) {
            let holder = &holders.all[name.holder];
            let Some(kind) = holder.kind.filter(|_| scope.specs.contains(&holder.spec)) else {
                continue;
            };
            let lead = name.text.find(char::is_alphanumeric).unwrap_or(0);
            let range = at.saturating_sub(lead)..at.saturating_sub(lead) + name.text.len();
            if all.get(range.clone()).is_some_and(|typed| typed.eq_ignore_ascii_case(&name.text))
                && is_whole(all, &range, kind == EntryKind::NodeType)
                && is_meant(text, &range, kind)
            {
                let (holder, is_own) = (Some(name.holder), name.is_own);
                mentions.push(Mention { distance, kind, holder, is_own });
            }
        }
        // A script or a row may be for a queue that the spec lacks.
        let range = at..at + leading(&all[at..], |c| is_word(c) || c == '-').len();
        let is_name = text.is_code_at(at) || (at == 0 && text.stands_alone(&range));
        if mentions.len() == before
            && is_name
            && is_whole(all, &range, false)
            && kind_called(word).is_none()
            && let Some(kind @ (EntryKind::Partition | EntryKind::Qos)) = kind_before(text, &range)
        {
            mentions.push(Mention { distance, kind, holder: None, is_own: true });
        }
        // So may a row that starts with any other name.
        if mentions.len() == before
            && at == 0
            && text.form == Form::Cell(None)
            && distance == Distance::Sentence
            && text.is_code_at(at)
            && text.stands_alone(&range)
        {
            let kinds = [EntryKind::Partition, EntryKind::Qos];
            mentions.extend(kinds.map(|kind| Mention {
                distance,
                kind,
                holder: None,
                is_own: true,
            }));
        }
    }
}

/// Whether a range is no part of a longer name. `may_be_joined` allows "M-nodes".
pub fn is_whole(text: &str, range: &Range<usize>, may_be_joined: bool) -> bool {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let is_joined = after.strip_prefix('-').is_some_and(|rest| {
        rest.starts_with(is_word) && !(may_be_joined && rest.starts_with("node"))
    });
    let is_option = before.ends_with('-') && !before.ends_with(" -");
    !before.ends_with(is_word) && !is_option && !after.starts_with(is_word) && !is_joined
}

/// Whether the word at `range`, which is a name of some entry of this kind, means that entry.
fn is_meant(text: &Text<'_>, range: &Range<usize>, kind: EntryKind) -> bool {
    let typed = &text.as_str()[range.clone()];
    let is_queue = |kind| matches!(kind, EntryKind::Partition | EntryKind::Qos);
    match kind_said(text, range) {
        Some(said) if said == kind => true,
        // "The `long` queue" may be a QoS.
        Some(said) if is_queue(said) && is_queue(kind) => {
            said == EntryKind::Partition && text.as_str().to_lowercase().contains("queue")
        }
        Some(said) if is_queue(said) => false,
        _ => {
            let is_first_in_line = text.form == Form::Code
                && text.as_str()[..range.start].trim_matches([' ', '|']).is_empty();
            let is_variable = text.as_str()[..range.start].ends_with(['$', '{']);
            text.stands_alone(range) || is_first_in_line || is_variable || !is_ordinary(typed)
        }
    }
}

/// The kind of entry that the words beside a name, or the heading of its cell, say it is.
pub fn kind_said(text: &Text<'_>, range: &Range<usize>) -> Option<EntryKind> {
    let after =
        || kind_after(text, range).filter(|_| text.form != Form::Code || is_comment(text, range));
    if text.is_code_at(range.start) && !text.stands_alone(range) {
        return kind_before(text, range).or_else(after);
    }
    after().or_else(|| kind_before(text, range))
}

fn is_comment(text: &Text<'_>, range: &Range<usize>) -> bool {
    text.as_str()[..range.start].contains("# ")
}

/// As in "partition `batch`" and `--qos=long,short`.
fn kind_before(text: &Text<'_>, range: &Range<usize>) -> Option<EntryKind> {
    let mut before = &text.as_str()[..range.start];
    let is_name = |c: char| is_word(c) || c == '-';
    for _ in 0..MOST_LISTED {
        let Some(rest) = before.strip_suffix([',', '|', '&']) else { break };
        before = rest.trim_end_matches(is_name);
    }
    let before = before.trim_end_matches([' ', '=', ':', '"', '\'', '“', '‘']);
    let word = &before[before.trim_end_matches(is_name).len()..];
    let of_cell = if let Form::Cell(kind) = text.form { kind } else { None };
    let is_list = || text.as_str().split([',', '/']).all(|it| it.split_whitespace().count() < 3);
    let is_label = |kind: &EntryKind| !matches!(kind, EntryKind::NodeType | EntryKind::FileSystem);
    kind_called(word).filter(is_label).or(of_cell.filter(|_| text.stands_alone(range) || is_list()))
}

/// As in "the `short` and `long` partitions".
fn kind_after(text: &Text<'_>, range: &Range<usize>) -> Option<EntryKind> {
    let mut rest = &text.as_str()[range.end..];
    for _ in 0..MOST_LISTED {
        rest = rest.trim_start_matches([' ', '-', '"', '\'', '”', '’']);
        let links = [", and ", ", or ", ", ", "and ", "or ", "/"];
        let Some(next) = links.iter().find_map(|link| rest.strip_prefix(link)) else { break };
        rest = next.trim_start_matches(['"', '\'']).trim_start_matches(|c| is_word(c) || c == '-');
    }
    let word = leading(rest, char::is_alphabetic);
    let is_file_system = word == "file" && rest[word.len()..].starts_with(" system");
    let is_verb = word.starts_with("feature") && !text.is_code_at(range.start);
    if is_file_system {
        Some(EntryKind::FileSystem)
    } else {
        kind_called(word).filter(|_| !is_verb)
    }
}

/// Node types by their class or their hosts: "high-memory nodes", "the GPU nodes", `n[01-64]`.
fn by_description(stretch: &Stretch<'_>, scope: &Scope, mentions: &mut Vec<Mention>) {
    use Descriptor::{Accelerated, HighMemory, Login, Standard, Transfer, Visual};
    let &Stretch { distance, text, words } = stretch;
    let holders = text.reader.holders;
    for (at, word) in words.iter().enumerate() {
        let typed = &text.as_str()[word.range.clone()];
        let next =
            || words[at + 1..].iter().find(|it| !matches!(it.term(), Some(Term::Descriptor(_))));
        let is_of_nodes = || next().is_some_and(|it| it.noun() == Some(Noun::Node));
        let is_remark = || next().is_none_or(|it| it.kind == TokenKind::Mark(')'));
        let is_class = match word.term() {
            Some(Term::Descriptor(HighMemory)) => true,
            Some(Term::Descriptor(Standard | Accelerated | Login | Transfer | Visual)) => {
                is_of_nodes() || is_remark()
            }
            Some(Term::Noun { noun: Noun::Gpu | Noun::Cpu, is_plural: false }) => is_of_nodes(),
            _ => false,
        };
        for &spec in &scope.specs {
            let cluster = &holders.specs[spec].cluster;
            let keys: Vec<&str> = if let TokenKind::Hosts(hosts) = &word.kind {
                let meets = |own: &HostList| own.meets(hosts);
                let nodes = cluster.nodes.iter().filter(|(_, it)| it.hosts.iter().any(meets));
                nodes.map(|(key, _)| key.as_str()).collect()
            } else if is_class {
                let traits = vec![NodeTrait::Word(typed.to_owned())];
                let found = Referent::Nodes { traits, is_inferred: false }.candidates(cluster);
                let named = found.map(|it| it.named).unwrap_or_default();
                if named.is_empty() && is_of_nodes() {
                    let kind = EntryKind::NodeType;
                    mentions.push(Mention { distance, kind, holder: None, is_own: true });
                }
                let named = named.iter().filter(|subject| !subject.is_whole_cluster);
                named.flat_map(|subject| subject.node_types()).map(|(key, _)| key).collect()
            } else {
                continue;
            };
            let (kind, is_own) = (EntryKind::NodeType, keys.len() == 1);
            let ids = keys.into_iter().map(|key| holders.id(spec, kind, key));
            mentions.extend(ids.map(|holder| Mention { distance, kind, holder, is_own }));
        }
    }
}
