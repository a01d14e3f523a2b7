//! Reads what `scontrol show` prints for nodes, partitions and the configuration.
//!
//! Both layouts read alike, since a record runs from one name to the next. Lines that are not
//! Slurm's, such as prompts and banners, are passed over.

use std::sync::Arc;

use base::source::Source;

use super::record::{Field, Record, RecordList, Records, place_of};
use crate::slurm::import::rules::{
    Fallible, SAVE_CONFIG, SAVE_NODES, SAVE_PARTITIONS, bad_output, save_again,
};

/// What marks one kind of record as whole.
struct RecordKind {
    name: &'static str,
    noun: &'static str,
    command: &'static str,
    /// Every record has a key of each group.
    required: &'static [&'static [&'static str]],
    /// Some versions end every record with these. If the first record has one, so must the others.
    closing: &'static [&'static str],
}

const NODE: RecordKind = RecordKind {
    name: "NodeName",
    noun: "node",
    command: SAVE_NODES,
    required: &[
        &["CPUTot"],
        &["Gres"],
        &["RealMemory"],
        &["Sockets"],
        &["ThreadsPerCore"],
        &["CoresPerSocket"],
    ],
    closing: &["CfgTRES", "AllocTRES", "CurrentWatts", "AveWatts", "ExtSensorsTemp"],
};

const PARTITION: RecordKind = RecordKind {
    name: "PartitionName",
    noun: "partition",
    command: SAVE_PARTITIONS,
    required: &[&["MaxTime"], &["Nodes"], &["State"], &["MaxMemPerNode", "MaxMemPerCPU"]],
    closing: &["TRES", "PowerDownOnIdle"],
};

/// Free text follows these, and may look like further fields. All that a spec needs comes earlier.
const FREE_TEXT: [&str; 3] = ["Reason", "Comment", "Extra"];

/// What a line starts a listing of, if that has keys in common with nodes or partitions.
pub fn other_listing(line: &str) -> Option<&'static str> {
    match line.trim_start().split_once('=')?.0 {
        // A node names its reservation too, but gives no times.
        "ReservationName" if line.contains("StartTime=") => Some("reservations"),
        "JobId" | "StepId" => Some("jobs"),
        "LicenseName" => Some("the licences in use"),
        _ => None,
    }
}

/// Whether a text holds nodes or partitions as scontrol prints them, which `slurm.conf` resembles.
pub fn recognises(text: &str) -> bool {
    let mut previous = "";
    text.lines().any(|line| {
        let marks = ["CPUAlloc=", "CPUTot=", "TotalCPUs=", "TotalNodes=", "QoS=N/A"];
        let mut words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        let marked = words.any(|word| marks.iter().any(|mark| word.starts_with(mark)));
        let opens = previous.starts_with("PartitionName=") && !previous.trim_end().contains(' ');
        previous = line;
        marked || (opens && line.trim_start().starts_with("AllowGroups="))
    })
}

/// Adds the nodes and partitions of a text, and says whether it had any.
pub fn read<'a>(source: &'a Arc<Source>, into: &mut Records<'a>) -> Fallible<bool> {
    if !recognises(&source.text) {
        return Ok(false);
    }
    let mut nodes = RecordList { records: Vec::new(), complete: true };
    let mut partitions = RecordList { records: Vec::new(), complete: true };
    let mut open: Option<&mut Record> = None;
    for line in source.text.lines() {
        let mut fields = fields(source, line).peekable();
        let first = fields.peek().map(|field| field.key);
        match first {
            _ if other_listing(line).is_some() => open = None,
            // A reservation lists the cores that it has of a node.
            Some("NodeName") if line.contains("CoreIDs=") => {}
            Some(key) if FREE_TEXT.contains(&key) => {
                open = None;
                continue;
            }
            Some("NodeName") | Some("PartitionName") => {
                let Some(name) = fields.next() else { continue };
                let listing = if name.key == NODE.name { &mut nodes } else { &mut partitions };
                open = Some(listing.records.push_mut(Record::new(name, [])));
            }
            Some(_) => {}
            None if line.trim().is_empty() => {}
            None => {
                open = None;
                nodes.complete &= !asks_by_name(line, "node");
                partitions.complete &= !asks_by_name(line, "part");
            }
        }
        // Each record has one of these, and only once.
        let marks = [("CPUTot=", SAVE_NODES), ("TotalNodes=", SAVE_PARTITIONS)];
        let is_marked = |record: &Record| record.any(&["CPUTot", "TotalNodes"]).is_some();
        if let Some((_, command)) = marks.iter().find(|(mark, _)| line.contains(mark))
            && open.as_deref().is_none_or(is_marked)
        {
            let message =
                "these fields belong to no name: other text, such as a pager's, broke the listing";
            return Err(bad_output(place_of(source, line), message, save_again(command)));
        }
        if let Some(record) = &mut open {
            for field in fields.take_while(|field| !FREE_TEXT.contains(&field.key)) {
                record.push(field);
            }
        }
    }
    let last = source.text.trim_end().lines().next_back().unwrap_or("").trim();
    if let Some(kind) = [NODE, PARTITION].iter().find(|kind| kind.name.starts_with(last)) {
        let message = "the output is truncated: it ends within a name";
        return Err(bad_output(place_of(source, last), message, save_again(kind.command)));
    }
    let found = !nodes.records.is_empty() || !partitions.records.is_empty();
    for (kind, listing, all) in
        [(&NODE, nodes, &mut into.nodes), (&PARTITION, partitions, &mut into.partitions)]
    {
        if listing.records.is_empty() {
            continue;
        }
        kind.check(&listing.records)?;
        let all = all.get_or_insert_default();
        all.complete |= listing.complete;
        all.records.extend(listing.records);
    }
    Ok(found)
}

/// The `Key=value` words of a line, or none if it does not start with one.
fn fields<'a>(source: &'a Arc<Source>, line: &'a str) -> impl Iterator<Item = Field<'a>> {
    let field = move |word: &'a str| {
        let (key, value) = word.split_once('=')?;
        let plain = key.starts_with(|c: char| c.is_ascii_uppercase())
            && key.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        plain.then(|| Field::new(source, key, value))
    };
    let mut words = line.split_whitespace();
    let first = words.next().and_then(field);
    first.into_iter().chain(first.map(|_| words.filter_map(field)).into_iter().flatten())
}

/// Whether a pasted command sends its output through something that drops lines.
pub fn is_filtered(command: &str) -> bool {
    let mut programs =
        command.split('|').skip(1).filter_map(|stage| stage.split_whitespace().next());
    programs.any(|program| ["head", "tail", "grep", "egrep", "sed", "awk"].contains(&program))
}

/// Whether a line is a pasted command such as `scontrol show partition debug`.
fn asks_by_name(line: &str, entity: &str) -> bool {
    let command = line.split_once("scontrol ").map_or("", |(_, command)| command);
    let filtered = is_filtered(command);
    let command = command.split(['|', '>', ';', '&', '#']).next().unwrap_or("");
    let words: Vec<&str> =
        command.split_whitespace().filter(|word| !word.starts_with('-')).collect();
    match words[..] {
        ["show", what, ref names @ ..] => {
            what.to_ascii_lowercase().starts_with(entity)
                && (filtered || what.contains('=') || !names.is_empty())
        }
        _ => false,
    }
}

impl RecordKind {
    fn check(&self, records: &[Record]) -> Fallible<()> {
        let closing = self.closing.iter().filter(|key| records[0].get(key).is_some());
        let closing: Vec<&[&str]> = closing.map(std::slice::from_ref).collect();
        for (index, record) in records.iter().enumerate() {
            let mut groups = self.required.iter().chain(&closing);
            let Some(missing) = groups.find(|keys| record.any(keys).is_none()) else { continue };
            let cause = if index + 1 == records.len() { "" } else { ", filtered or wrapped" };
            let (noun, name, key) = (self.noun, record.name().value, missing[0]);
            let message = format!("the output is truncated{cause}: {noun} `{name}` has no `{key}`");
            return Err(bad_output(record.name().span(), message, save_again(self.command)));
        }
        Ok(())
    }
}

/// Whether a text holds the configuration as scontrol prints it, with keys that no file has.
pub fn has_config(text: &str) -> bool {
    let marks = [
        "Configuration data as of",
        "SLURM_VERSION",
        "BOOT_TIME",
        "AccountingStorageBackupHost = (null)",
    ];
    text.lines().any(|line| marks.iter().any(|mark| line.trim_start().starts_with(mark)))
}

/// The settings that `scontrol show config` printed, if the text has them.
pub fn read_config<'a>(source: &'a Arc<Source>) -> Fallible<Option<Record<'a>>> {
    if !has_config(&source.text) {
        return Ok(None);
    }
    let mut settings = source.text.lines().filter_map(|line| {
        let (key, value) = line.split_once('=')?;
        let padded = key.ends_with(char::is_whitespace) && key.split_whitespace().count() == 1;
        padded.then(|| Field::new(source, key.trim(), value.trim()))
    });
    let record = settings.next().map(|name| Record::new(name, settings));
    // The keys are sorted, and the version comes after all that matter here.
    let ends = |record: &Record| {
        record.get("SLURM_VERSION").is_some_and(|version| version.value.split('.').count() >= 3)
    };
    if let Some(record) = record.filter(ends) {
        return Ok(Some(record));
    }
    let last = source.text.trim_end().lines().next_back().unwrap_or("");
    let message = "the output is truncated: the configuration ends before `SLURM_VERSION`";
    Err(bad_output(place_of(source, last), message, save_again(SAVE_CONFIG)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_command_shows_whether_it_asked_for_everything() {
        for (line, by_name) in [
            ("[me@login ~]$ scontrol show partition debug", true),
            ("$ scontrol -o show PartitionName=debug", true),
            ("$ scontrol --all show partitions --oneliner > parts.txt", false),
            ("$ scontrol show node n1", false),
            ("Use scontrol to see more", false),
        ] {
            assert_eq!(asks_by_name(line, "part"), by_name, "{line}");
        }
    }

    #[test]
    fn free_text_is_not_taken_for_fields() {
        let text = "NodeName=a CoresPerSocket=1 CPUTot=1 OS=Linux 5.14 #1 SMP Gres=(null) RealMemory=9 Sockets=1 \
                    ThreadsPerCore=1 Reason=was RealMemory=4 [root@2026-01-01]\n";
        let (source, mut records) = (Source::new("a", text), Records::default());
        read(&source, &mut records).unwrap();
        assert_eq!(records.nodes.unwrap().records[0].get("RealMemory").unwrap().value, "9");
    }
}
