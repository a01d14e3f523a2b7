//! Finds the names that a spec has lost, where they are meant as such names.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::hostlist::HostList;
use base::text::{is_word, leading};
use spec::{Cluster, EntryKind};

use super::OUTDATED_FIGURE;
use super::changes::Changes;
use super::fix;
use super::mentions::{is_whole, kind_said};
use super::names::{NameKind, OldName};
use super::places::Place;
use super::scope::{self, Scope};
use super::text::{Form, Text, Word, is_ordinary, kind_called};
use crate::check::figures::prose::token::TokenKind;
use crate::check::figures::vocabulary::{Cue, Noun};

/// So many words may stand between "submit" and "to".
const MOST_WORDS_SUBMITTED: usize = 4;

pub fn in_place(place: &Place<'_>, changes: &Changes<'_>) -> Vec<Diagnostic> {
    let text = place.text;
    let lower = text.as_str().to_ascii_lowercase();
    let mut found: Vec<(Range<usize>, Diagnostic)> = Vec::new();
    for old in &changes.names {
        for range in occurrences(text.as_str(), &lower, old) {
            let is_new = found.iter().all(|(it, _)| it.end <= range.start || range.end <= it.start);
            if is_new && is_outdated(place, &range, old, changes) {
                // Several clusters, or a partition and a QoS, may have had the name.
                let namesakes = changes.names.iter().filter(|it| {
                    it.text.eq_ignore_ascii_case(&old.text)
                        && is_outdated(place, &range, it, changes)
                });
                let fix = fix::of_name(text, range.clone(), &Vec::from_iter(namesakes), changes);
                found.extend(finding(place, &range, old, changes).map(|it| (range, it.fix(fix))));
            }
        }
    }
    found.into_iter().map(|(_, finding)| finding).collect()
}

/// Where a text has the name as a whole. `lower` is the text in lower case.
fn occurrences(text: &str, lower: &str, old: &OldName) -> Vec<Range<usize>> {
    if let Some((all, lost)) = &old.hosts {
        return host_lists(text, all, lost);
    }
    let minds_case = matches!(old.kind, NameKind::Path | NameKind::Variable) || old.text.len() < 3;
    let (within, name) =
        if minds_case { (text, old.text.clone()) } else { (lower, old.text.to_ascii_lowercase()) };
    let ranges = within.match_indices(&name).map(|(at, _)| at..at + name.len());
    let is_all = |range: &Range<usize>| {
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let goes_on = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_word));
        // One slash only separates two names.
        let lead = before.rsplit(char::is_whitespace).next().unwrap_or("");
        let slashes =
            lead.matches('/').count() + leading(after, |c| !c.is_whitespace()).matches('/').count();
        let is_in_path = before.ends_with('.')
            || (before.ends_with('/') && lead.starts_with(['/', '~', '$', '.']))
            || ((before.ends_with('/') || after.starts_with('/')) && slashes > 1);
        !range.is_empty()
            && !goes_on
            && match old.kind {
                NameKind::Path => {
                    !before.ends_with(|c| is_word(c) || "./~}>)".contains(c))
                        && !after.starts_with(|c| is_word(c) || c == '-')
                }
                NameKind::Variable => is_whole(text, range, false),
                NameKind::Address => is_whole(text, range, false) && !before.ends_with('.'),
                _ => is_whole(text, range, true) && !is_in_path && !before.ends_with(['$', '{']),
            }
    };
    ranges.filter(is_all).collect()
}

/// The host lists in a text that are the old list, or have a host that is gone.
fn host_lists(text: &str, all: &HostList, lost: &HostList) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for (prefix, _) in all.by_prefix().filter(|(prefix, _)| !prefix.is_empty()) {
        for (at, _) in text.match_indices(prefix) {
            let name = leading(&text[at..], |c| is_word(c) || c == '-');
            let brackets = text[at + name.len()..].strip_prefix('[').and_then(|it| it.find(']'));
            let range = at..at + name.len() + brackets.map_or(0, |length| length + 2);
            let is_old = |hosts: HostList| hosts == *all || hosts.meets(lost);
            if is_whole(text, &range, false)
                && HostList::parse(&text[range.clone()]).is_ok_and(is_old)
            {
                ranges.push(range);
            }
        }
    }
    ranges
}

fn is_outdated(
    place: &Place<'_>,
    range: &Range<usize>,
    old: &OldName,
    changes: &Changes<'_>,
) -> bool {
    let (text, specs) = (place.text, changes.holders.specs);
    let sentence = text.sentence_at(range.start);
    let scope = Scope::of(place, &scope::stretches(place, range.start, sentence));
    let clusters: Vec<&Cluster> = scope.specs.iter().map(|&index| &specs[index].cluster).collect();
    let is_still_right = |cluster: &&Cluster| match old.kind {
        NameKind::Path => lies_in_current_path(&text.as_str()[range.start..], old, cluster),
        kind => kind.is_given_in(cluster, &text.as_str()[range.clone()]),
    };
    let bounds = sentence.first().zip(sentence.last());
    let words =
        bounds.map_or("", |(first, last)| &text.as_str()[first.range.start..last.range.end]);
    let gives_new = old.successor.as_ref().is_some_and(|new| words.contains(new.as_str()));
    let is_elsewhere = scope.has_other_machine && old.kind.is_entry();
    scope.specs.contains(&old.spec)
        && !is_elsewhere
        && !clusters.iter().any(is_still_right)
        && is_meant(place, range, old, &clusters)
        && !text.tells_of_past(range.start, gives_new)
        && !place.is_dated()
}

/// Whether a typed path lies in a file system whose path is at least as long as the old one.
fn lies_in_current_path(typed: &str, old: &OldName, cluster: &Cluster) -> bool {
    NameKind::Path.given_in(cluster).iter().any(|path| {
        let rest = typed.strip_prefix(&path.text).filter(|_| path.text.len() >= old.text.len());
        rest.is_some_and(|rest| !rest.starts_with(is_word))
    })
}

/// Whether the word stands for what had the name, and is no other name or an ordinary word.
fn is_meant(place: &Place<'_>, range: &Range<usize>, old: &OldName, clusters: &[&Cluster]) -> bool {
    let (text, before) = (place.text, &place.text.as_str()[..range.start]);
    let said = match old.kind {
        NameKind::Path | NameKind::Hosts => return true,
        NameKind::Address if old.text.contains('.') => return true,
        NameKind::Address if before.ends_with('@') || before.ends_with("ssh ") => return true,
        NameKind::Variable => {
            let is_expanded = before.ends_with('$') || before.ends_with("${");
            return is_expanded || text.stands_alone(range) || is_coined(&old.text);
        }
        _ if ["gpu:", "--gpus=", "--gpus-per-node=", "--gpus-per-task="]
            .iter()
            .any(|it| before.ends_with(it)) =>
        {
            return old.kind == NameKind::GpuType;
        }
        _ => kind_said(text, range).or_else(|| kind_of_listing(place, range)),
    };
    let is_other_name = || {
        let mut others = NameKind::ALL.into_iter().filter(|kind| *kind != old.kind);
        others.any(|kind| clusters.iter().any(|cluster| kind.is_given_in(cluster, &old.text)))
    };
    let is_queue = |kind| matches!(kind, EntryKind::Partition | EntryKind::Qos);
    match (said, old.kind) {
        (Some(said), NameKind::Entry(kind)) if said == kind => {
            // "GPU nodes" and "large nodes" are still called so, whatever their key.
            kind != EntryKind::NodeType
                || text.stands_alone(range)
                || !is_ordinary(&old.text)
                || old.text.len() < 3
        }
        (Some(said), NameKind::Entry(kind)) if is_queue(said) && is_queue(kind) => {
            text.as_str().to_lowercase().contains("queue") && !is_other_name()
        }
        (Some(said), _) if is_queue(said) || said == EntryKind::Feature => false,
        // Prose names the model, which stays when Slurm's name for it changes.
        (_, NameKind::GpuType) if !text.is_code_at(range.start) => {
            !has_model(clusters, &old.text) && is_coined(&old.text)
        }
        (None, NameKind::Entry(kind)) if is_queue(kind) && is_where_jobs_go(text, range) => {
            !is_other_name()
        }
        _ => !is_other_name() && (is_coined(&old.text) || is_quoted_as_name(place, range, old)),
    }
}

fn has_model(clusters: &[&Cluster], name: &str) -> bool {
    let gpus =
        clusters.iter().flat_map(|it| it.nodes.values()).flat_map(|it| it.gpus.iter().flatten());
    let name = name.to_lowercase();
    gpus.flat_map(|gpu| gpu.model.iter().chain(&gpu.kind))
        .any(|it| it.to_lowercase().contains(&name))
}

/// Whether an ordinary word is set as code or as a cell, near words for its kind of entry.
fn is_quoted_as_name(place: &Place<'_>, range: &Range<usize>, old: &OldName) -> bool {
    let stretches = scope::stretches(place, range.start, &[]);
    let words = stretches
        .iter()
        .flat_map(|it| it.words.iter().map(|word| &it.text.as_str()[word.range.clone()]));
    let mut kinds = words.filter_map(kind_called).map(NameKind::Entry);
    place.text.stands_alone(range) && kinds.any(|kind| kind == old.kind)
}

/// Whether a word is set as code where a queue belongs: "submit it to `short`", "jobs in `short`".
fn is_where_jobs_go(text: &Text<'_>, range: &Range<usize>) -> bool {
    let sentence = text.sentence_at(range.start);
    let (before, rest) =
        sentence.split_at(sentence.partition_point(|it| it.range.end <= range.start));
    let [earlier @ .., link] = before else { return false };
    let submits = |word: &Word| text.as_str()[word.range.clone()].to_lowercase().contains("submit");
    let is_of_jobs = match &text.as_str()[link.range.clone()] {
        "to" => earlier.iter().rev().take(MOST_WORDS_SUBMITTED + 1).any(submits),
        _ => earlier.last().and_then(Word::noun) == Some(Noun::Job),
    };
    // In "`debug` mode" the name belongs to the next word.
    let is_attribute =
        rest.get(1).is_some_and(|it| it.kind == TokenKind::Word || it.noun().is_some());
    text.stands_alone(range)
        && matches!(link.cue(), Some(Cue::In | Cue::On))
        && is_of_jobs
        && !is_attribute
}

/// The kind that heads the column of a pasted listing in which a name stands.
fn kind_of_listing(place: &Place<'_>, range: &Range<usize>) -> Option<EntryKind> {
    let is_separator = |c: char| c.is_whitespace() || c == '|';
    let fields = |line: &'_ str| line.split(is_separator).filter(|it| !it.is_empty()).count();
    let before = &place.text.as_str()[..range.start];
    if place.text.form != Form::Code || !(before.is_empty() || before.ends_with(is_separator)) {
        return None;
    }
    let above = place.neighbours.iter().take_while(|line| !std::ptr::eq(*line, place.text));
    let headings = above.filter_map(|line| {
        let heading =
            line.as_str().split(is_separator).filter(|it| !it.is_empty()).nth(fields(before))?;
        let is_heading = heading.starts_with(char::is_uppercase) && !heading.contains('=');
        kind_called(heading).filter(|_| is_heading)
    });
    headings.last()
}

/// Whether a name is no word of the language: `a100`, `gpu-long`, or two words run together.
fn is_coined(name: &str) -> bool {
    let is_compound = || {
        let is_part = |part: &str| part.len() > 2 && is_ordinary(part);
        let splits = name.char_indices().map(|(at, _)| name.split_at(at));
        splits.into_iter().any(|(head, tail)| is_part(head) && is_part(tail))
    };
    let has_mark = name.contains(|c: char| c.is_ascii_digit() || "-_.".contains(c));
    !is_ordinary(name) && name.contains(char::is_alphabetic) && (has_mark || is_compound())
}

fn finding(
    place: &Place<'_>,
    range: &Range<usize>,
    old: &OldName,
    changes: &Changes<'_>,
) -> Option<Diagnostic> {
    let span = place.text.typed_span(range.clone())?;
    let (typed, noun) = (&place.text.as_str()[range.clone()], old.kind.noun());
    let on = changes.holders.on(old.spec);
    let message = match (&old.successor, &old.hosts) {
        (_, Some(_)) if typed != old.text => {
            format!("`{typed}` is from the old {noun} `{}`{on}", old.text)
        }
        (Some(new), _) => format!("the {noun} `{typed}`{on} is now `{new}`"),
        (None, _) => format!("the spec no longer has the {noun} `{typed}`{on}"),
    };
    let finding = Diagnostic::new(&OUTDATED_FIGURE, span, message).help(changes.help());
    Some(finding.related(changes.holders.specs[old.spec].places.get(&old.place), "the spec"))
}
