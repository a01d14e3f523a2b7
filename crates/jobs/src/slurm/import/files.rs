//! Opens the files named on the command line, and recognises each by its content.

pub mod conf;
pub mod numbers;
pub mod record;
pub mod sacctmgr;
mod scontrol;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base::diagnostic::{Diagnostic, LIMIT_EXCEEDED};
use base::source::{Source, Span};

use self::conf::SlurmConf;
use self::conf::lines::{self, ConfLine};
use self::record::{Field, Records, place_of};
use super::rules::{
    Fallible, SAVE_CONFIG, SAVE_NODES, SAVE_PARTITIONS, SAVE_QOS, bad_output, save_again,
};

/// The largest saved output: `scontrol show nodes` prints about a kilobyte for each node.
const MAX_OUTPUT_BYTES: u64 = 128 << 20;
/// The most values in one saved output.
const MAX_VALUES: usize = 6_000_000;
/// The most lines of `slurm.conf`, with its includes.
const MAX_CONF_LINES: usize = 200_000;
/// The largest file of `slurm.conf`.
const MAX_CONF_BYTES: u64 = 32 << 20;
const MAX_INCLUDE_DEPTH: usize = 16;

/// Gives an import the files that it asks for, since this crate opens none itself.
pub trait FileReader {
    /// The text of a file that the command line names. `-` is standard input.
    fn read_named(&self, path: &Path, max_bytes: u64) -> Fallible<Arc<Source>>;

    /// The text of a file that the `Include` at `at` names.
    fn read_included(
        &self,
        real: &Path,
        shown: &str,
        max_bytes: u64,
        at: Span,
    ) -> Fallible<Arc<Source>>;

    /// A path with its links resolved, if it exists.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    /// Fails unless an `Include` may name this file, which does not lie beside `slurm.conf`.
    fn permit(&self, real: &Path, shown: &str, at: Span) -> Fallible<()>;
}

/// The text of every file, includes too.
#[derive(Default)]
pub struct InputFiles {
    /// What scontrol and sacctmgr printed, and what is not recognised.
    outputs: Vec<Arc<Source>>,
    /// The parts of `slurm.conf` by real path, each with its lines joined.
    confs: BTreeMap<PathBuf, Arc<Source>>,
    /// The parts that the command line names.
    named: Vec<PathBuf>,
    /// The real path behind each `Include`, by the including file and the offset in it.
    includes: BTreeMap<(PathBuf, usize), PathBuf>,
    conf_lines: usize,
}

/// Where the includes of one `slurm.conf` are looked for.
struct IncludeFolder<'a> {
    path: &'a Path,
    disk: &'a dyn FileReader,
    cluster: String,
}

fn too_large(at: Span, limit: impl std::fmt::Display, unit: &str) -> Box<Diagnostic> {
    let message = format!("`{}` exceeds the limit of {limit} {unit}", at.path());
    Box::new(Diagnostic::new(&LIMIT_EXCEEDED, at, message))
}

impl InputFiles {
    /// Reads the files, of which `-` is standard input.
    pub fn open(paths: &[PathBuf], disk: &dyn FileReader) -> Result<Self, Vec<Diagnostic>> {
        let mut inputs = Self::default();
        let fault = |path: &PathBuf| Some(*inputs.add(path, disk).err()?);
        let faults: Vec<_> = paths.iter().filter_map(fault).collect();
        if faults.is_empty() { Ok(inputs) } else { Err(faults) }
    }

    fn add(&mut self, path: &Path, disk: &dyn FileReader) -> Fallible<()> {
        let source = disk.read_named(path, MAX_OUTPUT_BYTES)?;
        if memchr::memchr2_iter(b'=', b'|', source.text.as_bytes()).count() > MAX_VALUES {
            return Err(too_large(source.span(0..0), MAX_VALUES, "values"));
        }
        let is_printed = scontrol::recognises(&source.text) || scontrol::has_config(&source.text);
        if is_printed || !conf::recognises(&source.text) {
            self.outputs.push(source);
            return Ok(());
        }
        if sacctmgr::read(&source)?.is_some() {
            self.outputs.push(Arc::clone(&source));
        }
        let real = disk.real_path(path).unwrap_or_else(|| path.to_owned());
        self.named.push(real.clone());
        let path = path.parent().unwrap_or(Path::new(""));
        let mut folder = IncludeFolder { path, disk, cluster: String::new() };
        self.add_conf(real, &source, &mut folder, 0)
    }

    fn add_conf(
        &mut self,
        real: PathBuf,
        source: &Arc<Source>,
        folder: &mut IncludeFolder,
        depth: usize,
    ) -> Fallible<()> {
        if self.confs.contains_key(&real) {
            return Ok(());
        }
        if source.text.len() as u64 > MAX_CONF_BYTES {
            return Err(too_large(source.span(0..0), MAX_CONF_BYTES >> 20, "MiB"));
        }
        self.conf_lines += source.text.lines().count();
        if self.conf_lines > MAX_CONF_LINES {
            return Err(too_large(source.span(0..0), MAX_CONF_LINES, "lines"));
        }
        let text = lines::joined(source)?;
        self.confs.insert(real.clone(), Arc::clone(&text));
        for line in lines::read(&text)? {
            match line {
                ConfLine::Settings(record) => {
                    if let Some(name) = record.get("ClusterName") {
                        folder.cluster = name.value.to_lowercase();
                    }
                }
                ConfLine::Include(path) if depth == MAX_INCLUDE_DEPTH => {
                    return Err(too_large(path.span(), MAX_INCLUDE_DEPTH, "nested includes"));
                }
                ConfLine::Include(path) => {
                    let (target, shown) = folder.find(path)?;
                    self.includes.insert((real.clone(), path.span().range().start), target.clone());
                    if !self.confs.contains_key(&target) {
                        let (disk, at) = (folder.disk, path.span());
                        let included = disk.read_included(&target, &shown, MAX_CONF_BYTES, at)?;
                        self.add_conf(target, &included, folder, depth + 1)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// What the running Slurm printed, and what its configuration says.
    pub fn records(&self) -> Result<(Records<'_>, SlurmConf<'_>), Vec<Diagnostic>> {
        let (mut records, mut conf) = (Records::default(), SlurmConf::default());
        let fault = |source| Some(*read_output(source, &mut records).err()?);
        let mut faults: Vec<_> = self.outputs.iter().filter_map(fault).collect();
        // A part that another includes is read in its place there, whatever the order of the arguments.
        let is_top = |file: &&PathBuf| !self.includes.values().any(|target| target == *file);
        let mut tops: Vec<&PathBuf> = self.named.iter().filter(is_top).collect();
        if tops.is_empty() {
            tops.extend(self.named.first());
        }
        tops.sort();
        tops.dedup();
        let mut budget = MAX_CONF_LINES;
        let fault = |top| Some(*self.flatten(&mut vec![top], &mut conf, &mut budget).err()?);
        faults.extend(tops.into_iter().filter_map(fault));
        if faults.is_empty() { Ok((records, conf)) } else { Err(faults) }
    }

    /// Adds the lines of the last file of `trail`, and of what it includes.
    fn flatten<'a>(
        &'a self,
        trail: &mut Vec<&'a PathBuf>,
        conf: &mut SlurmConf<'a>,
        budget: &mut usize,
    ) -> Fallible<()> {
        let Some((file, source)) = trail.last().and_then(|it| self.confs.get_key_value(*it)) else {
            return Ok(());
        };

        let cost = source.text.lines().count().max(source.text.len() >> 10);
        let too_long = || too_large(source.span(0..0).as_written(), MAX_CONF_LINES, "lines");
        *budget = budget.checked_sub(cost).ok_or_else(too_long)?;
        for line in lines::read(source)? {
            let path = match line {
                ConfLine::Settings(record) => {
                    conf.add(record)?;
                    continue;
                }
                ConfLine::Include(path) => path,
            };
            let at = path.span();
            let Some(target) = self.includes.get(&(file.clone(), at.range().start)) else {
                continue;
            };
            if trail.contains(&target) {
                let message = format!("`{}` includes itself", path.value);
                return Err(bad_output(at, message, "remove this `Include`"));
            }
            if trail.len() > MAX_INCLUDE_DEPTH {
                return Err(too_large(at, MAX_INCLUDE_DEPTH, "nested includes"));
            }
            trail.push(target);
            self.flatten(trail, conf, budget)?;
            trail.pop();
        }
        Ok(())
    }
}

impl IncludeFolder<'_> {
    /// The real path of an included file, and the name to show for it.
    ///
    /// A saved `slurm.conf` still names its parts as on the controller, so an absolute path is
    /// looked for beside it first, by ever shorter endings.
    fn find(&self, include: Field) -> Fallible<(PathBuf, String)> {
        let name = include.value.replace("%c", &self.cluster);
        if name.contains('*') {
            let message = format!("Slurm does not expand the `*` in `{name}`");
            return Err(bad_output(include.span(), message, "give each file its own `Include`"));
        }
        let absolute = if name.starts_with('/') { name.as_str() } else { "" };
        let endings = absolute.match_indices('/').map(|(at, _)| name[at..].trim_start_matches('/'));
        let mut candidates = endings.chain([name.as_str()]).map(|ending| self.path.join(ending));
        let Some((real, path)) =
            candidates.find_map(|path| Some((self.disk.real_path(&path)?, path)))
        else {
            let message = format!("the included file `{name}` is missing");
            let help = format!("copy it beside `slurm.conf`, or {}", save_again(SAVE_NODES));
            return Err(bad_output(include.span(), message, help));
        };
        let folder = self.disk.real_path(&self.path.join("."));
        if !folder.is_some_and(|folder| real.starts_with(folder)) {
            self.disk.permit(&real, &name, include.span())?;
        }
        Ok((real, path.to_string_lossy().into_owned()))
    }
}

/// Reads all that one file holds, which may be a whole terminal session.
fn read_output<'a>(source: &'a Arc<Source>, records: &mut Records<'a>) -> Fallible<()> {
    let (mut recognised, qos, config) =
        (scontrol::read(source, records)?, sacctmgr::read(source)?, scontrol::read_config(source)?);
    if let Some(qos) = qos {
        let listing = records.qos.get_or_insert_default();
        listing.complete |= !sacctmgr::is_selection(&source.text);
        listing.records.extend(qos);
        recognised = true;
    }
    if let Some(config) = config {
        if let Some(other) = &records.config {
            let message = "two files hold Slurm's configuration";
            let fault = bad_output(config.name().span(), message, "give only the newer one");
            return Err(Box::new(fault.related(other.name().span(), "the other")));
        }
        records.config = Some(config);
        recognised = true;
    }
    if recognised { Ok(()) } else { Err(unrecognised(source)) }
}

/// Says what a file seems to be instead.
fn unrecognised(source: &Arc<Source>) -> Box<Diagnostic> {
    let any = format!(
        "give `slurm.conf`, or run `{SAVE_NODES}`, `{SAVE_PARTITIONS}`, `{SAVE_CONFIG}` or `{SAVE_QOS}`"
    );
    let lines = || source.text.lines().map(str::trim).filter(|line| !line.is_empty());
    if let Some((line, noun)) =
        lines().find_map(|line| Some((line, scontrol::other_listing(line)?)))
    {
        let message = format!("`{}` lists {noun}, which a spec does not store", source.path);
        return bad_output(place_of(source, line), message, format!("leave it out, and {any}"));
    }
    let guess = |line: &str| {
        let has = |words: &[&str]| words.iter().any(|word| line.contains(word));
        Some(if line.starts_with('{') {
            ("is JSON", format!("leave out `--json`: {any}"))
        } else if has(&["error:", "command not found", "Unable to contact"]) {
            ("holds an error message, not a listing", format!("where Slurm answers, {any}"))
        } else if conf::is_of_gres_conf(line) {
            let help =
                "leave it out: the nodes' `Gres` in `slurm.conf` or scontrol's output is enough";
            ("is a `gres.conf`, which is not needed", help.to_owned())
        } else if has(&["SwitchName=", "BlockName=", "ConstrainCores=", "DbdHost="]) {
            ("holds settings of Slurm that a spec does not store", "leave it out".to_owned())
        } else if has(&["PARTITION", "NODELIST"]) {
            let problem = "is the output of sinfo or squeue, which leaves out most limits";
            (problem, save_again(SAVE_PARTITIONS))
        } else if has(&["Cluster|", "Account|", "User|"]) {
            ("lists accounts or users, not QoS", save_again(SAVE_QOS))
        } else if sacctmgr::is_header(line.split([',', ';', '\t', ' '])) {
            ("has the headings of QoS, but no `|` between its columns", save_again(SAVE_QOS))
        } else if line.matches('|').count() > 1 {
            ("has columns, but not the headings of `sacctmgr show qos`", save_again(SAVE_QOS))
        } else {
            return None;
        })
    };
    let found = lines().find_map(|line| Some((line, guess(line)?)));
    let (line, (problem, help)) = match (found, lines().next()) {
        (Some(found), _) => found,
        (None, Some(line)) => {
            (line, ("is not recognised as Slurm's output or as `slurm.conf`", any))
        }
        (None, None) => (&source.text[..0], ("is empty", any)),
    };
    bad_output(place_of(source, line), format!("`{}` {problem}", source.path), help)
}
