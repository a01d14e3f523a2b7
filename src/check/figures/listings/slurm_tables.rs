//! Reads the columns of `sinfo` and of `sacctmgr show qos`, in any format.

use super::Field;
use super::columns::{Listing, below, between_bars, is_rule};

/// How Slurm prints a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Count,
    Time,
    Megabytes,
    /// Megabytes, less whatever the system keeps.
    NodeMemory,
    /// `gpu:a100:4(S:0-1)`
    Gres,
    /// `node=4,cpu=64`
    Resources,
    /// Nodes that are allocated, idle or other, and all of them: `3/5/0/8`.
    LastOfFour,
    /// `1-32`
    Range,
    /// One of the sockets, cores and threads in `2:64:1`.
    OfTopology(usize),
}

const OF_SINFO: &[(&str, &str, Form)] = &[
    ("TIMELIMIT", "Max time", Form::Time),
    ("DEFAULTTIME", "Default time", Form::Time),
    ("JOB_SIZE", "Max nodes per job", Form::Range),
    ("NODES", "Total nodes", Form::Count),
    ("NODES(A/I/O/T)", "Total nodes", Form::LastOfFour),
    ("CPUS", "CPUs per node", Form::Count),
    ("CPUS(A/I/O/T)", "CPUs per node", Form::LastOfFour),
    ("SOCKETS", "Sockets per node", Form::Count),
    ("CORES", "Cores per socket", Form::Count),
    ("THREADS", "Threads per core", Form::Count),
    ("S:C:T", "Sockets per node", Form::OfTopology(0)),
    ("S:C:T", "Cores per socket", Form::OfTopology(1)),
    ("S:C:T", "Threads per core", Form::OfTopology(2)),
    ("MAX_CPUS_PER_NODE", "Max CPUs per node", Form::Count),
    ("MEMORY", "Memory per node", Form::NodeMemory),
    ("GRES", "GPUs per node", Form::Gres),
];

/// Each with the names that `format=` knows it by.
const OF_SACCTMGR: &[(&str, &str, Form)] = &[
    ("MaxWall MaxWallDurationPerJob", "Max time", Form::Time),
    ("MinTRES MinTRESPerJob", "Min TRES per job", Form::Resources),
    ("MaxTRES MaxTRESPerJob MaxTRESPJ", "Max TRES per job", Form::Resources),
    ("MaxTRESPerNode MaxTRESPN", "Max TRES per node", Form::Resources),
    ("MaxTRESPU MaxTRESPerUser", "Max TRES per user", Form::Resources),
    ("MaxTRESPA MaxTRESPerAccount", "Max TRES per account", Form::Resources),
    ("GrpTRES", "Max TRES in total", Form::Resources),
    ("MaxNodes", "Max nodes per job", Form::Count),
    ("MaxCPUs", "Max CPUs per job", Form::Count),
    ("MaxNodesPU", "Max nodes per user", Form::Count),
    ("MaxCPUsPU", "Max CPUs per user", Form::Count),
    ("MaxJobsPU MaxJobsPerUser MaxJobs", "Max running jobs per user", Form::Count),
    ("MaxSubmitPU MaxSubmitJobsPerUser MaxSubmit", "Max submitted jobs per user", Form::Count),
    ("MaxJobsPA", "Max running jobs per account", Form::Count),
    ("MaxSubmitPA", "Max submitted jobs per account", Form::Count),
    ("GrpJobs", "Max running jobs in total", Form::Count),
    ("GrpSubmit", "Max submitted jobs in total", Form::Count),
];

/// Adds a value as a table would give it. What is unset, unlimited or cut off states nothing: the
/// limit may be set elsewhere.
pub fn add_value(listing: &mut Listing<'_>, heading: &'static str, form: Form, field: Field<'_>) {
    let is_count = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    let text = field.text;
    let field = match form {
        _ if text.ends_with('+') => return,
        Form::LastOfFour => field.part(text.rsplit('/').next().unwrap_or(text)),
        Form::Range => field.part(text.rsplit('-').next().unwrap_or(text)),
        Form::OfTopology(index) => field.part(text.split(':').nth(index).unwrap_or(text)),
        Form::Gres => {
            let mut gpus = text.split(',').filter(|it| it.starts_with("gpu:"));
            let (Some(only), None) = (gpus.next(), gpus.next()) else { return };
            let count = only.split('(').next().and_then(|it| it.rsplit(':').next());
            // A slice has a type such as `1g.10gb`.
            let Some(count) = count.filter(|_| !only.contains("g.")) else { return };
            field.part(count)
        }
        _ => field,
    };
    let text = field.text;
    let value = match form {
        Form::Resources => text.to_owned(),
        Form::Time if !text.starts_with(|c: char| c.is_ascii_digit()) => return,
        Form::Time if text.matches(':').count() == 1 && !text.contains('-') => format!("0:{text}"),
        Form::Time => text.to_owned(),
        _ if !is_count(text) => return,
        Form::Megabytes => format!("{text} MiB"),
        Form::NodeMemory => format!("~{text} MiB"),
        _ => text.to_owned(),
    };
    listing.add(heading, value, field);
}

fn fields(line: Field<'_>) -> Vec<Field<'_>> {
    between_bars(line).unwrap_or_else(|| line.words().collect())
}

pub fn read(lines: &[Field<'_>]) -> Vec<Listing<'static>> {
    let may_be_header = |line: &str| {
        ["PARTITION", "NODELIST", "HOSTNAMES", "Max", "Grp"].iter().any(|word| line.contains(word))
    };
    let (mut listings, mut at) = (Vec::new(), 0);
    while let Some(line) = lines.get(at) {
        at += 1;
        if let Some((listing, rows)) =
            may_be_header(line.text).then(|| table(*line, &lines[at..])).flatten()
        {
            listings.push(listing);
            at += rows;
        }
    }
    listings
}

/// The listing below a header, and how many lines it takes.
fn table(header: Field<'_>, rest: &[Field<'_>]) -> Option<(Listing<'static>, usize)> {
    let header = fields(header);
    let find = |names: &str| {
        let is_it =
            |it: &Field<'_>| names.split(' ').any(|name| name.eq_ignore_ascii_case(it.text));
        header.iter().position(is_it)
    };
    // Jobs and associations have limits of their own.
    if find("JOBID USER ACCOUNT").is_some() || header.iter().any(|it| it.text.contains(['=', '$']))
    {
        return None;
    }
    let is_by_host = find("NODELIST HOSTNAMES") == Some(0) || find("PARTITION").is_none();
    let (key, names, known) =
        match (find("Name QOS"), find("PARTITION"), find("NODELIST HOSTNAMES")) {
            (Some(key), None, None) => (key, "QoS", OF_SACCTMGR),
            (None, _, Some(key)) if is_by_host => (key, "Hosts", OF_SINFO),
            (None, Some(key), _) => (key, "Partition", OF_SINFO),
            _ => return None,
        };
    let is_end = |line: &Field<'_>| {
        let text = line.text.trim_start();
        text.is_empty()
            || text.starts_with(['$', '[', '#'])
            || text.contains("$ ")
            || text.contains("PARTITION")
    };
    let length = rest.iter().position(is_end).unwrap_or(rest.len());
    let rows = rest[..length].iter().filter(|line| !is_rule(line.text));
    let rows = Vec::from_iter(rows.map(|line| below(&header, &fields(*line))));
    let name_of = |row: &Vec<Option<Field<'_>>>| row[key].map(|name| name.text.to_owned());
    // A line for some of a partition's nodes, such as the idle ones, does not give its size.
    let mut seen = rustc_hash::FxHashSet::default();
    let is_whole = find("STATE").is_none()
        && !is_by_host
        && rows.iter().filter_map(name_of).all(|name| seen.insert(name));
    let is_meant = |column: &str| match column {
        "NODES" | "NODES(A/I/O/T)" => is_whole,
        "CPUS(A/I/O/T)" => {
            is_by_host && rows.iter().filter_map(name_of).all(|it| !it.contains(['[', ',']))
        }
        _ => true,
    };
    let mut listing = Listing::of(names);
    for row in &rows {
        let Some(name) = row[key].filter(|name| !name.text.ends_with('+')) else { continue };
        listing.start_row(name.part(name.text.trim_end_matches('*')));
        for &(own, heading, form) in known.iter().filter(|it| is_meant(it.0)) {
            if let Some(field) = find(own).and_then(|column| row[column]) {
                add_value(&mut listing, heading, form, field);
            }
        }
    }
    Some((listing, length))
}
