//! Reads what `sacctmgr show qos` prints with `-p` or `-P`, with any choice of columns.

use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::Source;
use base::suggest;
use spec::{LimitKey, Scope, Side};

use super::record::{Field, Record, place_of};
use super::scontrol;
use crate::slurm::import::rules::{Fallible, SAVE_QOS, bad_output, save_again};

/// What a column holds.
pub enum ColumnContent {
    Name,
    Flags,
    One(LimitKey),
    /// Limits on several resources. The text is the spec's key for the generic ones among them.
    Tres(Side, Scope, &'static str),
    TresMinutes,
}

/// The columns that reach a spec, in the order in which an import writes them. Each has the heading
/// that sacctmgr prints, then the other names by which `format=` knows it.
pub static COLUMNS: &[(&str, ColumnContent)] = {
    use ColumnContent::*;
    use spec::{Resource::*, Scope::*, Side::*};
    &[
        ("Name", Name),
        ("MaxWall MaxWallDurationPerJob", One(LimitKey::max(Time, Job))),
        ("MinTRES MinTRESPerJob", Tres(Min, Job, "min_gres")),
        ("MaxTRES MaxTRESPerJob MaxTRESPJ", Tres(Max, Job, "max_gres")),
        ("MaxTRESPerNode MaxTRESPN", Tres(Max, Node, "max_gres_per_node")),
        ("MaxTRESPU MaxTRESPerUser", Tres(Max, User, "max_gres_per_user")),
        ("MaxTRESPA MaxTRESPerAccount MaxTRESPerAcct", Tres(Max, Account, "max_gres_per_account")),
        ("GrpTRES", Tres(Max, Total, "max_gres_in_total")),
        ("MaxTRESMins MaxTRESMinsPerJob MaxTRESMinsPJ", TresMinutes),
        // Those of CPUs, nodes and memory repeat a part of a column above.
        ("MinCPUs MinCPUsPerJob", One(LimitKey::new(Min, Cpus, Job))),
        ("MaxNodes MaxNodesPerJob", One(LimitKey::max(Nodes, Job))),
        ("MaxCPUs MaxCPUsPerJob", One(LimitKey::max(Cpus, Job))),
        ("MaxNodesPU MaxNodesPerUser", One(LimitKey::max(Nodes, User))),
        ("MaxCPUsPU MaxCPUsPerUser", One(LimitKey::max(Cpus, User))),
        ("GrpNodes", One(LimitKey::max(Nodes, Total))),
        ("GrpCPUs", One(LimitKey::max(Cpus, Total))),
        ("GrpMem GrpMemory", One(LimitKey::max(Memory, Total))),
        ("MaxCPUMins MaxCPUMinsPerJob", One(LimitKey::max(CpuMinutes, Job))),
        ("MaxJobsPU MaxJobsPerUser MaxJobs", One(LimitKey::max(RunningJobs, User))),
        (
            "MaxSubmitPU MaxSubmitJobsPU MaxSubmitJobsPerUser MaxSubmit MaxSubmitJobs",
            One(LimitKey::max(SubmittedJobs, User)),
        ),
        ("MaxJobsPA MaxJobsPerAccount MaxJobsPerAcct", One(LimitKey::max(RunningJobs, Account))),
        (
            "MaxSubmitPA MaxSubmitJobsPA MaxSubmitJobsPerAccount MaxSubmitJobsPerAcct",
            One(LimitKey::max(SubmittedJobs, Account)),
        ),
        ("GrpJobs", One(LimitKey::max(RunningJobs, Total))),
        ("GrpSubmit GrpSubmitJobs", One(LimitKey::max(SubmittedJobs, Total))),
        ("Flags", Flags),
    ]
};

/// The columns that a spec has no key for, under all their names.
const UNUSED: &str = "Descr Description GraceTime ID LimitFactor Preempt PreemptExemptTime \
    PreemptMode Priority UsageFactor UsageThres UsageThreshold MinPrioThres MinPrioThreshold \
    GrpCPUMins GrpCPURunMins GrpJobsAccrue GrpTRESMins GrpTRESRunMins GrpWall MaxCPURunMinsPU \
    MaxCPURunMinsPerUser MaxJobsAccrue MaxJobsAccruePA MaxJobsAccruePerAccount \
    MaxJobsAccruePerAcct MaxJobsAccruePU MaxJobsAccruePerUser MaxTRESRunMinsPA \
    MaxTRESRunMinsPerAccount MaxTRESRunMinsPerAcct MaxTRESRunMinsPU MaxTRESRunMinsPerUser";

#[derive(Clone, Copy)]
enum QosColumn {
    /// Holds the heading that sacctmgr prints.
    Read(&'static str),
    Unused,
    Unknown,
}

pub fn printed_heading(names: &str) -> &str {
    names.split(' ').next().unwrap_or(names)
}

fn column(heading: &str) -> QosColumn {
    let has = |names: &str| names.split(' ').any(|name| name.eq_ignore_ascii_case(heading));
    match COLUMNS.iter().find(|(names, _)| has(names)) {
        Some((names, _)) => QosColumn::Read(printed_heading(names)),
        None if has(UNUSED) => QosColumn::Unused,
        None => QosColumn::Unknown,
    }
}

/// Every name of every column.
fn headings<'a>() -> impl Iterator<Item = &'a str> {
    COLUMNS.iter().map(|(names, _)| *names).chain([UNUSED]).flat_map(|names| names.split(' '))
}

/// Whether these headings are those of a QoS listing, and not of associations or users.
pub fn is_header<'a>(headings: impl Iterator<Item = &'a str>) -> bool {
    let headings: Vec<String> =
        headings.map(|heading| heading.trim().to_ascii_lowercase()).collect();
    let known = |heading: &String| {
        ["priority", "flags", "max", "min", "grp"].iter().any(|start| heading.starts_with(start))
    };
    headings.iter().any(|heading| heading == "name") && headings.iter().any(known)
}

/// Whether a pasted command asked for some QoS only.
pub fn is_selection(text: &str) -> bool {
    text.lines().filter_map(|line| line.split_once("sacctmgr ")).any(|(_, command)| {
        let arguments =
            command.split(['|', '>', ';', '&', '#']).next().unwrap_or("").to_lowercase();
        let mut after = arguments.split_whitespace().skip_while(|word| *word != "qos").skip(1);
        scontrol::is_filtered(command)
            || after.any(|word| !word.starts_with('-') && !word.starts_with("format"))
    })
}

fn fault(source: &Arc<Source>, text: &str, message: impl Into<String>) -> Box<Diagnostic> {
    bad_output(place_of(source, text), message, save_again(SAVE_QOS))
}

/// The most columns of a listing. sacctmgr has about 50.
const MAX_COLUMNS: usize = 200;

/// A listing that is being read.
struct QosTable<'a> {
    header: &'a str,
    columns: Vec<(&'a str, QosColumn)>,
    rows: usize,
    /// The line that ended the rows, such as a prompt.
    end: Option<&'a str>,
}

/// The QoS of a text, if it has any listing of them.
pub fn read<'a>(source: &'a Arc<Source>) -> Fallible<Option<Vec<Record<'a>>>> {
    let mut lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    let (mut table, mut records) = (None::<QosTable>, None);
    while let Some(line) = lines.next() {
        if line.contains('|') && is_header(line.split('|').take(MAX_COLUMNS)) {
            table.map_or(Ok(()), |table| table.close(source))?;
            let headings = line.split('|').map(str::trim).take(MAX_COLUMNS);
            let columns = headings.map(|heading| (heading, column(heading))).collect();
            table = Some(QosTable { header: line, columns, rows: 0, end: None });
            records.get_or_insert_with(Vec::new);
        } else if lines.peek().is_some_and(|next| next.starts_with("----"))
            && is_header(line.split_whitespace())
        {
            return Err(table_for_people(source, line, lines));
        } else if let Some(table) = &mut table
            && let Some(record) = table.row(source, line, lines.peek().is_none())?
            && !record.get("Flags").is_some_and(|flags| flags.has("Deleted"))
        {
            records.get_or_insert_with(Vec::new).push(record);
        }
    }
    table.map_or(Ok(()), |table| table.close(source))?;
    Ok(records)
}

fn table_for_people<'a>(
    source: &Arc<Source>,
    header: &str,
    rows: impl Iterator<Item = &'a str>,
) -> Box<Diagnostic> {
    match rows.flat_map(str::split_whitespace).find(|word| word.len() > 1 && word.ends_with('+')) {
        Some(cut) => {
            let cause = "without `-P`, sacctmgr shortens values to fit its columns";
            fault(source, cut, format!("`{cut}` is cut off: {cause}"))
        }
        None => {
            fault(source, header, "this is sacctmgr's table for people, which cuts off long values")
        }
    }
}

impl<'a> QosTable<'a> {
    /// The QoS on a line, unless that is other text.
    fn row(
        &mut self,
        source: &'a Arc<Source>,
        line: &'a str,
        is_last: bool,
    ) -> Fallible<Option<Record<'a>>> {
        let cells: Vec<&str> = line.split('|').map(str::trim).collect();
        if cells.iter().all(|cell| cell.is_empty()) {
            return Ok(None);
        }
        let fits = cells.len() == self.columns.len();
        // A prompt ends the listing, even one with a pipeline in it, and so does a code fence.
        let seems_a_prompt = cells[0].contains(|c: char| c.is_whitespace() || "$#%>=`".contains(c));
        if seems_a_prompt && (!fits || line.contains("sacctmgr ")) {
            if self.end.is_none() || line.contains("sacctmgr ") {
                self.end = Some(line);
            }
            return Ok(None);
        }
        match self.end {
            Some(end) if fits && !seems_a_prompt && !end.contains("sacctmgr ") => {
                let message = "other text, such as a pager's, broke the listing";
                return Err(fault(source, end, message));
            }
            Some(_) => return Ok(None),
            None if !fits => {
                let cause = if is_last { "truncated" } else { "truncated or wrapped" };
                let (has, of) = (cells.len(), self.columns.len());
                let message = format!("the output is {cause}: this row has {has} of {of} columns");
                return Err(fault(source, line, message));
            }
            None => self.rows += 1,
        }
        let mut fields = Vec::new();
        for (&(heading, column), value) in self.columns.iter().zip(cells) {
            match column {
                QosColumn::Read(_) if value.ends_with('+') => {
                    return Err(fault(source, value, format!("`{value}` is cut off")));
                }
                QosColumn::Read(key) => fields.push(Field::new(source, key, value)),
                QosColumn::Unknown if !value.is_empty() => return Err(unknown(source, heading)),
                QosColumn::Unknown | QosColumn::Unused => {}
            }
        }
        let Some(&name) = fields.iter().find(|field| field.is("Name") && !field.value.is_empty())
        else {
            return Err(fault(source, line, "this QoS has no name"));
        };
        Ok(Some(Record::new(name, fields)))
    }

    fn close(self, source: &Arc<Source>) -> Fallible<()> {
        if self.rows > 0 {
            return Ok(());
        }
        Err(fault(source, self.header, "the output is truncated: no QoS follows the headings"))
    }
}

/// A column with values under an unknown heading may be a limit, or show another kind of listing.
fn unknown(source: &Arc<Source>, heading: &str) -> Box<Diagnostic> {
    let message = format!("`{heading}` is not a column of `sacctmgr show qos`, up to Slurm 26.05");
    let help = match suggest::closest(heading, headings()) {
        Some(meant) => format!("did you mean `{meant}`? If not, leave it out with `format=`"),
        None => format!("leave it out with `format=`, or {}", save_again(SAVE_QOS)),
    };
    bad_output(place_of(source, heading), message, help)
}
