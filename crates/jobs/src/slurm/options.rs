//! The options of sbatch, srun and salloc in every series of Slurm, and the values that they take.
//!
//! The table below is the only list of options. `lookup` finds one by what an author typed, and
//! `value` reads its value with the grammars in the other modules. None of this needs a cluster.

mod array;
mod catalog;
mod constraint;
pub(super) mod dates;
mod gres;
pub(super) mod keywords;
mod lookalikes;
mod lookup;
pub(super) mod numbers;
mod value;

use std::fmt;

pub use self::catalog::{Catalog, Listed};
pub(super) use self::constraint::{Constraint, HasFeature};
pub(super) use self::gres::PerTask;
pub(super) use self::lookalikes::is_synonym;
pub(super) use self::lookup::{Definition, Lookup, OptionTable, Reason};
pub use self::lookup::{Requirement, is_option, needs_no_value, option_names, option_spelt};
pub use self::numbers::{mebibytes, minutes};
pub use self::value::{MAX_ITEMS, MemoryPer, Value, gres_before_placeholder, parse_value};
use super::version::Version;
use crate::submission::Command;

/// What word processors make of `-` and `--`.
pub(super) const TYPOGRAPHIC_DASHES: [char; 10] = [
    '\u{2010}', '\u{2011}', '\u{2012}', '–', '—', '\u{2015}', '−', '\u{fe58}', '\u{fe63}',
    '\u{ff0d}',
];

/// Whether an option takes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    /// A value only where it is attached: `--exclusive=user`, `-I60`.
    Optional,
    Required,
}

/// Why the value of an option is not read.
#[derive(Debug)]
pub enum ValueError {
    /// Slurm refuses it. The text says what to write instead.
    Invalid(String),
    /// It would cost too much to check. The text says which bound it exceeds.
    TooLarge(String),
}

impl From<&str> for ValueError {
    fn from(help: &str) -> Self {
        Self::Invalid(help.to_owned())
    }
}

/// One form of an option. An option has several if it has an alias, or differs between commands or
/// between series.
#[derive(Clone, Copy, Debug)]
struct OptionForm {
    alias: Option<&'static str>,
    short: Option<char>,
    takes: Takes,
    commands: &'static [Command],
    first: Version,
    last: Version,
}

const ALL: &[Command] = &Command::ALL;

const fn flag(commands: &'static [Command]) -> OptionForm {
    let (first, last) = (Version::OLDEST, Version::NEWEST);
    OptionForm { alias: None, short: None, takes: Takes::Nothing, commands, first, last }
}

const fn optional(commands: &'static [Command]) -> OptionForm {
    OptionForm { takes: Takes::Optional, ..flag(commands) }
}

const fn value(commands: &'static [Command]) -> OptionForm {
    OptionForm { takes: Takes::Required, ..flag(commands) }
}

impl OptionForm {
    const fn alias(self, name: &'static str) -> Self {
        Self { alias: Some(name), ..self }
    }

    const fn short(self, letter: char) -> Self {
        Self { short: Some(letter), ..self }
    }

    const fn since(self, year: u8, month: u8) -> Self {
        Self { first: Version(year, month), ..self }
    }

    const fn until(self, year: u8, month: u8) -> Self {
        Self { last: Version(year, month), ..self }
    }
}

/// What is true of an option in every command and series.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OptionProperty {
    /// Its value may be any text, so Slurm accepts another option as its value.
    FreeText,
    /// A component of a heterogeneous job takes it over from the one before.
    Inherited,
    /// It changes neither the size of a job nor where the job can run.
    Inert,
    /// No known plugin extends its name, as Pyxis extends `--container`.
    NeverExtended,
    AdminOnly,
}

macro_rules! options {
    ($($variant:ident $name:literal $($property:ident)* => $($form:expr),+;)*) => {
        /// An option of sbatch, srun or salloc, however it is spelt. It prints as its long name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Opt { $($variant),* }

        impl Opt {
            /// The long name with its dashes, such as `--time`.
            pub fn long(self) -> &'static str {
                match self { $(Self::$variant => concat!("--", $name)),* }
            }

            pub fn is(self, property: OptionProperty) -> bool {
                match self { $(Self::$variant => [$(OptionProperty::$property),*].contains(&property)),* }
            }
        }

        static TABLE: &[(Opt, OptionForm)] = {
            use Command::{Salloc, Sbatch, Srun};
            &[$($((Opt::$variant, $form),)+)*]
        };
    };
}

impl Opt {
    /// The long name without its dashes.
    pub fn name(self) -> &'static str {
        &self.long()[2..]
    }
}

impl fmt::Display for Opt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

// Each row has an option, its long name, its properties, and its forms.
options! {
    AccelBind "accel-bind" => value(&[Srun]);
    Account "account" Inherited Inert NeverExtended => value(ALL).short('A');
    AcctgFreq "acctg-freq" => value(ALL);
    Array "array" NeverExtended => value(&[Sbatch]).short('a');
    Async "async" => flag(&[Srun]).since(26, 5);
    Autocomplete "autocomplete" => value(ALL).since(23, 2);
    Batch "batch" => value(&[Sbatch]);
    Bb "bb" => value(ALL);
    Bbf "bbf" => value(ALL);
    Bcast "bcast" => optional(&[Srun]);
    BcastExclude "bcast-exclude" => value(&[Srun]).since(21, 8);
    Begin "begin" => value(ALL).short('b');
    Bell "bell" => flag(&[Salloc]);
    Chdir "chdir" FreeText Inert => value(ALL).short('D');
    Checkpoint "checkpoint" => value(&[Sbatch, Srun]).until(19, 5);
    ClusterConstraint "cluster-constraint" => value(ALL);
    Clusters "clusters" Inherited => value(ALL).short('M'), value(ALL).alias("cluster");
    Comment "comment" FreeText Inert => value(ALL);
    Compress "compress" => optional(&[Srun]);
    ConsolidateSegments "consolidate-segments" => flag(ALL).since(25, 11);
    Constraint "constraint" NeverExtended => value(ALL).short('C');
    Container "container" => value(ALL).since(21, 8);
    ContainerId "container-id" => value(ALL).since(23, 2);
    ContainerType "container-type" => value(ALL).since(26, 5);
    Context "context" => value(ALL).since(21, 8);
    Contiguous "contiguous" => flag(ALL);
    CoreSpec "core-spec" => value(ALL).short('S');
    CoresPerSocket "cores-per-socket" => value(ALL);
    CpuBind "cpu-bind" => value(&[Srun]), value(&[Srun]).alias("cpu_bind");
    CpuFreq "cpu-freq" => value(ALL);
    CpusPerGpu "cpus-per-gpu" => value(ALL);
    CpusPerTask "cpus-per-task" NeverExtended => value(ALL).short('c');
    Deadline "deadline" => value(ALL);
    DebuggerTest "debugger-test" => flag(&[Srun]);
    DelayBoot "delay-boot" => value(ALL);
    Dependency "dependency" NeverExtended => value(ALL).short('d');
    DisableStatus "disable-status" => flag(&[Srun]).short('X');
    Distribution "distribution" => value(ALL).short('m');
    Epilog "epilog" => value(&[Srun]);
    Error "error" FreeText Inert NeverExtended => value(&[Sbatch, Srun]).short('e');
    Exact "exact" => flag(&[Srun]).since(20, 11);
    Exclude "exclude" Inherited => value(ALL).short('x');
    Exclusive "exclusive" NeverExtended => optional(ALL);
    Export "export" FreeText Inert => value(&[Sbatch, Srun]);
    ExportFile "export-file" => value(&[Sbatch]).until(23, 2), value(&[Sbatch]).since(24, 5);
    External "external" => flag(&[Sbatch]).since(25, 5);
    ExternalLauncher "external-launcher" =>
        flag(&[Srun]).since(23, 11).until(23, 11), optional(&[Srun]).since(24, 5);
    Extra "extra" FreeText => value(ALL).since(23, 2);
    ExtraNodeInfo "extra-node-info" => value(ALL).short('B');
    GetUserEnv "get-user-env" Inert =>
        optional(&[Salloc]).until(24, 5), optional(&[Sbatch]).until(24, 11), flag(&[Sbatch]).since(25, 5);
    Gid "gid" AdminOnly => value(&[Srun, Salloc]).until(22, 5), value(&[Sbatch]);
    GpuBind "gpu-bind" => value(ALL);
    GpuFreq "gpu-freq" => value(ALL);
    Gpus "gpus" NeverExtended => value(ALL).short('G');
    GpusPerNode "gpus-per-node" NeverExtended => value(ALL);
    GpusPerSocket "gpus-per-socket" => value(ALL);
    GpusPerTask "gpus-per-task" => value(ALL);
    Gres "gres" NeverExtended => value(ALL);
    GresFlags "gres-flags" => value(ALL);
    Help "help" => flag(ALL).short('h');
    HetGroup "het-group" => value(&[Srun]).since(20, 2), value(&[Srun]).alias("pack-group");
    Hint "hint" => value(ALL);
    Hold "hold" => flag(ALL).short('H');
    IgnorePbs "ignore-pbs" => flag(&[Sbatch]);
    IgnoreSignals "ignore-signals" => value(&[Srun]).since(26, 5);
    Immediate "immediate" => optional(&[Srun, Salloc]).short('I');
    Input "input" FreeText => value(&[Sbatch, Srun]).short('i');
    Interactive "interactive" => flag(&[Srun]).since(20, 11);
    JobName "job-name" FreeText NeverExtended => value(ALL).short('J');
    Jobid "jobid" => value(&[Srun]);
    KillCommand "kill-command" => optional(&[Salloc]).short('K');
    KillOnBadExit "kill-on-bad-exit" => optional(&[Srun]).short('K');
    KillOnInvalidDep "kill-on-invalid-dep" => value(&[Sbatch]);
    Label "label" => flag(&[Srun]).short('l');
    Licenses "licenses" Inert => value(ALL).short('L');
    MailType "mail-type" Inert NeverExtended => value(ALL);
    MailUser "mail-user" FreeText Inert NeverExtended => value(ALL);
    McsLabel "mcs-label" Inert => value(ALL);
    Mem "mem" Inherited NeverExtended => value(ALL);
    MemBind "mem-bind" => value(ALL);
    MemPerCpu "mem-per-cpu" NeverExtended => value(ALL);
    MemPerGpu "mem-per-gpu" => value(ALL);
    MemUpdate "mem-update" => value(ALL).since(26, 5);
    Mincpus "mincpus" => value(ALL);
    Mpi "mpi" => value(&[Srun]);
    MsgTimeout "msg-timeout" => value(&[Srun]);
    MultiProg "multi-prog" => flag(&[Srun]);
    Network "network" FreeText Inert => value(ALL);
    Nice "nice" Inert => optional(ALL);
    NoAllocate "no-allocate" => flag(&[Srun]).short('Z');
    NoBell "no-bell" => flag(&[Salloc]);
    NoKill "no-kill" Inert => optional(ALL).short('k');
    NoRequeue "no-requeue" Inert => flag(&[Sbatch]);
    NoShell "no-shell" => flag(&[Salloc]);
    Nodefile "nodefile" => value(ALL).short('F');
    Nodelist "nodelist" NeverExtended => value(ALL).short('w');
    Nodes "nodes" NeverExtended => value(ALL).short('N');
    Ntasks "ntasks" NeverExtended => value(ALL).short('n');
    NtasksPerCore "ntasks-per-core" => value(ALL);
    NtasksPerGpu "ntasks-per-gpu" =>
        value(ALL).since(20, 11), value(ALL).since(20, 11).alias("ntasks-per-tres");
    NtasksPerNode "ntasks-per-node" NeverExtended =>
        value(ALL), value(ALL).alias("tasks-per-node");
    NtasksPerSocket "ntasks-per-socket" => value(ALL);
    OomKillStep "oom-kill-step" => optional(ALL).since(24, 11);
    OpenMode "open-mode" Inert => value(&[Sbatch, Srun]);
    Output "output" FreeText Inert NeverExtended => value(&[Sbatch, Srun]).short('o');
    Overcommit "overcommit" => flag(ALL).short('O');
    Overlap "overlap" => flag(&[Srun]).since(20, 11).until(21, 8), optional(&[Srun]).since(22, 5);
    Oversubscribe "oversubscribe" => flag(ALL).short('s');
    Parsable "parsable" => flag(&[Sbatch]), flag(&[Srun]).since(26, 5);
    Partition "partition" NeverExtended => value(ALL).short('p');
    Power "power" => value(ALL).until(23, 11);
    Prefer "prefer" => value(ALL).since(22, 5);
    PreserveEnv "preserve-env" => flag(&[Srun]).short('E');
    Priority "priority" => value(ALL);
    Profile "profile" Inert => value(ALL);
    Prolog "prolog" => value(&[Srun]);
    Propagate "propagate" Inert => optional(&[Sbatch, Srun]);
    Pty "pty" => flag(&[Srun]).until(22, 5), optional(&[Srun]).since(23, 2);
    Qos "qos" Inherited NeverExtended => value(ALL).short('q');
    Quiet "quiet" => flag(ALL).short('Q');
    QuitOnInterrupt "quit-on-interrupt" => flag(&[Srun]);
    Reboot "reboot" AdminOnly => flag(ALL);
    Relative "relative" => value(&[Srun]).short('r');
    Requeue "requeue" Inert => flag(&[Sbatch]).until(25, 5), optional(&[Sbatch]).since(25, 11);
    Reservation "reservation" Inherited Inert NeverExtended => value(ALL);
    Resources "resources" => value(ALL).since(25, 11);
    ResvPorts "resv-ports" => optional(&[Srun]), optional(&[Sbatch, Salloc]).since(24, 5);
    Segment "segment" => value(ALL).since(24, 5);
    SendLibs "send-libs" => optional(&[Srun]).since(21, 8);
    Signal "signal" Inert => value(ALL);
    SlurmdDebug "slurmd-debug" => value(&[Srun]);
    SocketsPerNode "sockets-per-node" => value(ALL);
    SpreadJob "spread-job" => flag(ALL);
    SpreadSegments "spread-segments" => flag(ALL).since(25, 11);
    Stepmgr "stepmgr" => flag(ALL).since(24, 5);
    Switches "switches" => value(ALL);
    TaskEpilog "task-epilog" => value(&[Srun]);
    TaskProlog "task-prolog" => value(&[Srun]);
    TestOnly "test-only" => flag(&[Sbatch, Srun]);
    ThreadSpec "thread-spec" => value(ALL);
    Threads "threads" => value(&[Srun]).short('T');
    ThreadsPerCore "threads-per-core" => value(ALL);
    Time "time" Inherited NeverExtended => value(ALL).short('t');
    TimeMin "time-min" Inherited => value(ALL);
    Tmp "tmp" => value(ALL);
    Treewidth "treewidth" => value(&[Srun]).since(23, 11);
    TresBind "tres-bind" => value(ALL).since(23, 11);
    TresPerTask "tres-per-task" => value(ALL).since(23, 2);
    Uid "uid" AdminOnly => value(&[Srun, Salloc]).until(22, 5), value(&[Sbatch]);
    Unbuffered "unbuffered" => flag(&[Srun]).short('u');
    Usage "usage" => flag(ALL);
    UseMinNodes "use-min-nodes" => flag(ALL);
    Verbose "verbose" => flag(ALL).short('v');
    Version "version" => flag(ALL).short('V');
    Wait "wait" => flag(&[Sbatch]).short('W'), value(&[Srun]).short('W');
    WaitAllNodes "wait-all-nodes" => value(&[Sbatch, Salloc]);
    WaitForChildren "wait-for-children" => flag(&[Srun]).since(25, 5);
    Wckey "wckey" Inert => value(ALL);
    Whole "whole" => flag(&[Srun]).since(20, 11);
    Wrap "wrap" FreeText => value(&[Sbatch]);
    X11 "x11" => optional(&[Srun, Salloc]);
}
