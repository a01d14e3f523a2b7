//! Variables of other schedulers, left behind in a script that was converted to Slurm.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Example, Rule};
use base::shell::{Kind, Token};
use rustc_hash::FxHashSet;

use super::ScriptText;

pub static FOREIGN_VARIABLE: Rule = Rule {
    summary: "A Slurm script uses a variable that only another scheduler sets.",
    explanation: "The shell puts nothing in its place, so `cd $PBS_O_WORKDIR` goes to the home \
                  folder. A script that sets the variable, tests it or gives it a default is not \
                  reported. If a plugin of your site sets such variables, turn the rule off.",
    failing: Example::site(&[(
        "content/index.md",
        "```bash\n#!/bin/bash\n#SBATCH --ntasks=8\nmpirun -np $NSLOTS ./solve\n```\n",
    )]),
    passing: Example::site(&[(
        "content/index.md",
        "```bash\n#!/bin/bash\n#SBATCH --ntasks=8\nmpirun -np $SLURM_NTASKS ./solve\n```\n",
    )]),
    ..Rule::warning("foreign-variable")
};

/// Each scheduler, and how the names of its variables start.
const PREFIXES: &[(&str, &str)] = &[
    ("PBS", "PBS_"),
    ("Grid Engine", "SGE_"),
    ("LSF", "LSB_"),
    ("LSF", "LS_SUBCWD"),
    ("LoadLeveler", "LOADL_"),
    ("OAR", "OAR_"),
    ("Moab", "MOAB_"),
    ("Cobalt", "COBALT_"),
];
const OF_GRID_ENGINE: &[&str] = &["NSLOTS", "NHOSTS", "PE_HOSTFILE"];
/// Grid Engine's too, but also names that anybody might choose.
const COMMON: &[&str] = &["JOB_ID", "JOB_NAME"];

/// Each of Slurm's variables, and those that it replaces.
const COUNTERPARTS: &[(&str, &str)] = &[
    ("SLURM_JOB_ID", "PBS_JOBID JOB_ID LSB_JOBID OAR_JOB_ID OAR_JOBID MOAB_JOBID COBALT_JOBID"),
    ("SLURM_JOB_NAME", "PBS_JOBNAME JOB_NAME LSB_JOBNAME OAR_JOB_NAME LOADL_JOB_NAME"),
    ("SLURM_SUBMIT_DIR", "PBS_O_WORKDIR SGE_O_WORKDIR LS_SUBCWD OAR_WORKDIR LOADL_STEP_INITDIR"),
    ("SLURM_SUBMIT_HOST", "PBS_O_HOST SGE_O_HOST LSB_SUB_HOST"),
    ("SLURM_NTASKS", "NSLOTS PBS_NP LSB_DJOB_NUMPROC LSB_MAX_NUM_PROCESSORS LOADL_TOTAL_TASKS"),
    ("SLURM_JOB_NUM_NODES", "NHOSTS PBS_NUM_NODES"),
    ("SLURM_NTASKS_PER_NODE", "PBS_NUM_PPN"),
    ("SLURM_JOB_NODELIST", "LSB_HOSTS LSB_MCPU_HOSTS"),
    ("SLURM_JOB_PARTITION", "PBS_QUEUE PBS_O_QUEUE LSB_QUEUE"),
    ("SLURM_ARRAY_TASK_ID", "PBS_ARRAYID PBS_ARRAY_INDEX SGE_TASK_ID LSB_JOBINDEX OAR_ARRAY_INDEX"),
];

impl ScriptText<'_> {
    /// The first use of each such variable in the script that `range` holds.
    pub fn foreign_variables(&self, range: &Range<usize>) -> Vec<Diagnostic> {
        let tokens = self.tokens_in(range);
        let (mut uses, mut settled) = (Vec::new(), FxHashSet::default());
        let mut reads_a_file = false;
        for line in tokens.split(|token| token.kind == Kind::Newline) {
            let is_any = |words: &[&str]| line.iter().any(|t| words.contains(&self.of(t)));
            reads_a_file |= line.first().is_some_and(|t| matches!(self.of(t), "source" | "."));
            let foreign = line.iter().filter_map(|token| Some((token, self.foreign(token)?)));
            let mut foreign = foreign.peekable();
            if foreign.peek().is_none() {
                continue;
            }
            // Such a script serves several schedulers.
            let compares_numbers = is_any(&["-eq", "-ne", "-lt", "-le", "-gt", "-ge"]);
            if is_any(&["[", "[[", "test"]) && is_any(&["-n", "-z"])
                || is_any(&["if", "elif"]) && !compares_numbers
            {
                return Vec::new();
            }
            // A table of counterparts starts its rows with them.
            let is_table = line[0].kind == Kind::Variable
                && line.iter().any(|token| self.of(token).contains("SLURM_"));
            let is_about_a_job =
                is_any(&["scancel", "squeue", "sacct", "scontrol", "seff", "sbatch"]);
            let is_meant = |name: &str| is_table || is_about_a_job && COMMON.contains(&name);
            uses.extend(foreign.filter(|(_, (name, _))| !is_meant(name)));
        }
        if uses.is_empty() {
            return Vec::new();
        }
        // A name without its `$` is being set: by `=`, `for`, `read` or `--export`.
        let words = tokens.iter().filter(|t| matches!(t.kind, Kind::Assignment | Kind::Word));
        settled.extend(words.flat_map(|token| self.of(token).split([',', '=', '+'])));
        if reads_a_file {
            settled.extend(COMMON);
        }
        uses.retain(|(_, (name, _))| settled.insert(name));
        let fault = |(token, (name, scheduler)): (&Token, (&str, &str))| {
            let message =
                format!("Slurm does not set `${name}`, which is a variable of {scheduler}");
            Diagnostic::new(&FOREIGN_VARIABLE, (self.place)(token.range.clone()), message)
                .help(help(name))
        };
        uses.into_iter().map(fault).collect()
    }

    /// The name and the scheduler of a variable that is not Slurm's and has no default.
    fn foreign(&self, token: &Token) -> Option<(&str, &'static str)> {
        let typed = self.of(token).strip_prefix('$')?.trim_start_matches('{');
        let end = typed.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (name, rest) = typed.split_at(end.unwrap_or(typed.len()));
        let has_default = rest.trim_start_matches(':').starts_with(['-', '=', '+']);
        if token.kind != Kind::Variable || has_default {
            return None;
        }
        let by_prefix = PREFIXES.iter().find(|(_, prefix)| name.starts_with(prefix));
        let is_of_grid_engine = OF_GRID_ENGINE.contains(&name) || COMMON.contains(&name);
        let scheduler = by_prefix.map(|(scheduler, _)| *scheduler);
        Some((name, scheduler.or(is_of_grid_engine.then_some("Grid Engine"))?))
    }
}

fn help(name: &str) -> String {
    match COUNTERPARTS.iter().find(|(_, others)| others.split(' ').any(|other| other == name)) {
        Some((own, _)) if name == "NSLOTS" => {
            format!("write `${own}`, or `$SLURM_CPUS_PER_TASK` for a number of threads")
        }
        Some((own, _)) => format!("write `${own}`"),
        None if name.ends_with("FILE") => {
            "`scontrol show hostnames` lists the job's nodes, and `srun` needs no list".to_owned()
        }
        None => "`man sbatch` lists the variables that Slurm sets".to_owned(),
    }
}
