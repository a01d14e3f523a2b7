//! The findings of `import slurm` and `drift`.

use base::diagnostic::{Diagnostic, Example, LIMIT_EXCEEDED, Rule};
use base::source::Span;

pub type Fallible<T> = Result<T, Box<Diagnostic>>;

pub const SAVE_NODES: &str = "scontrol --all show nodes > nodes.txt";
pub const SAVE_PARTITIONS: &str = "scontrol --all show partitions > partitions.txt";
pub const SAVE_CONFIG: &str = "scontrol show config > config.txt";
pub const SAVE_QOS: &str = "sacctmgr -P show qos > qos.txt";

const SPEC: (&str, &str) =
    ("content/a/cluster.toml", "name = \"A\"\n\n[qos.short]\nmax_time = \"1 hour\"\n");
const DRIFT_COMMAND: &[&str] = &["drift", "--cluster", "a", "qos.txt"];
const AGREEING: Example = Example {
    files: &[SPEC, ("qos.txt", "Name|MaxWall\nshort|01:00:00\n")],
    command: DRIFT_COMMAND,
};

pub static DRIFT: Rule = Rule {
    summary: "The spec and Slurm's saved output differ.",
    explanation: "Pages and job examples are checked against the spec, so it must follow the \
                  cluster. `clusterdoc import slurm` updates it. Where the spec differs on purpose, \
                  as when a submit plugin enforces a limit that Slurm does not print, add an \
                  `[[allow]]` with this rule, the key and a reason: an import then leaves the value \
                  alone.",
    failing: Example {
        files: &[SPEC, ("qos.txt", "Name|MaxWall\nshort|00:30:00\n")],
        command: DRIFT_COMMAND,
    },
    passing: AGREEING,
    ..Rule::error("drift")
};

pub static BAD_SLURM_OUTPUT: Rule = Rule {
    summary: "A file given to `import slurm` or `drift` is truncated, cut off or not recognised.",
    explanation: "Half a listing would read as a cluster that has lost its other half, so nothing \
                  is compared or written. Save the output of `scontrol --all show nodes`, \
                  `scontrol --all show partitions`, `scontrol show config` or \
                  `sacctmgr -P show qos` straight to a file, or give `slurm.conf`.",
    failing: Example {
        files: &[SPEC, ("qos.txt", "Name|MaxWall|MaxTRES\nshort|01:0")],
        command: DRIFT_COMMAND,
    },
    passing: AGREEING,
    ..Rule::error("bad-slurm-output")
};

const IMPORT_COMMAND: &[&str] = &["import", "slurm", "--cluster", "a", "slurm.conf"];

pub static SLURM_SETTING_GAP: Rule = Rule {
    summary: "Slurm's files lack something, or name something that Slurm itself passes over.",
    explanation: "The spec is written, and says what Slurm would do: it leaves out a QoS, partition \
                  or generic resource that does not exist, gives 1 MiB to a node without \
                  `RealMemory`, and names `nodes` in `partial` if the files do not describe them \
                  all. Correct the setting or give the missing output, and import again.",
    failing: Example {
        files: &[("slurm.conf", "ClusterName=a\nNodeName=n[1-4] CPUs=8\n")],
        command: IMPORT_COMMAND,
    },
    passing: Example {
        files: &[("slurm.conf", "ClusterName=a\nNodeName=n[1-4] CPUs=8 RealMemory=64000\n")],
        command: IMPORT_COMMAND,
    },
    ..Rule::warning("slurm-setting-gap")
};

pub fn setting_gap(at: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(&SLURM_SETTING_GAP, at, message).help(help)
}

pub fn past_limit(at: Span, limit: impl std::fmt::Display, of: &str) -> Box<Diagnostic> {
    let message = format!("the files exceed the limit of {limit} {of}");
    Box::new(Diagnostic::new(&LIMIT_EXCEEDED, at, message))
}

pub fn bad_output(
    at: Span,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(&BAD_SLURM_OUTPUT, at, message).help(help))
}

pub fn save_again(command: &str) -> String {
    format!("run `{command}` instead, and give that file")
}
