//! The rules about jobs, each with a failing and a passing example that the tests run.

use base::diagnostic::{Example, Property, Rule};

/// In the order of the rule reference.
pub static RULES: &[&Rule] = &[
    &UNKNOWN_OPTION,
    &UNLISTED_OPTION,
    &INVALID_DIRECTIVE,
    &INVALID_OPTION_VALUE,
    &SUSPICIOUS_OPTION_VALUE,
    &UNEXPANDED_VARIABLE,
    &REPEATED_OPTION,
    &INVALID_SCRIPT,
    &DIRECTIVE_AFTER_COMMAND,
    &IGNORED_DIRECTIVE,
    &CONFLICTING_OPTIONS,
    &FEWER_TASKS_THAN_NODES,
    &UNKNOWN_PARTITION,
    &UNKNOWN_QOS,
    &UNKNOWN_SLURM_CLUSTER,
    &UNKNOWN_FEATURE,
    &UNKNOWN_GRES,
    &UNKNOWN_HOST,
    &UNKNOWN_LICENSE,
    &CLOSED_PARTITION,
    &QOS_NOT_ALLOWED,
    &MISSING_REQUIRED_OPTION,
    &FORBIDDEN_OPTION,
    &TIME_OVER_LIMIT,
    &NODES_OVER_LIMIT,
    &CPUS_OVER_LIMIT,
    &MEMORY_OVER_LIMIT,
    &GRES_OVER_LIMIT,
    &JOBS_OVER_LIMIT,
    &BELOW_MINIMUM,
    &EXCEEDS_HARDWARE,
    &UNSATISFIABLE_CONSTRAINT,
    &UNJUDGED_JOB,
];

/// A page with one job script, beside a spec if its keys are given.
macro_rules! job {
    ($lines:literal) => {
        Example::site(&[(
            "content/job.md",
            concat!("# Job\n\n```bash\n#!/bin/bash\n", $lines, "\nsrun ./app\n```\n"),
        )])
    };
    ($spec:expr, $lines:literal) => {
        Example::site(&[
            ("content/a/cluster.toml", $spec),
            (
                "content/a/job.md",
                concat!("# Job\n\n```bash\n#!/bin/bash\n", $lines, "\nsrun ./app\n```\n"),
            ),
        ])
    };
}

/// A spec with one partition, and further keys of that partition or further tables.
macro_rules! batch {
    ($keys:literal) => {
        concat!("name = \"A\"\n\n[partitions.batch]\ndefault = true\n", $keys, "\n")
    };
}

/// A script for `lint`, beside a spec.
macro_rules! lint {
    ($spec:literal, $script:literal) => {
        Example {
            files: &[("content/a/cluster.toml", $spec), ("job.sh", $script)],
            command: &["lint", "--cluster", "a", "job.sh"],
        }
    };
}

const TWO_FABRICS: &str = batch!(
    "nodes = [\"old\", \"new\"]\n\n[nodes.old]\ncount = 8\ncores_per_node = 48\nthreads_per_core = 1\n\
     features = [\"intel\", \"edr\"]\n\n[nodes.new]\ncount = 8\ncores_per_node = 64\n\
     threads_per_core = 1\nfeatures = [\"amd\", \"hdr\"]"
);

const QOS_FOR_BATCH: &str =
    batch!("allowed_qos = [\"long\"]\n\n[qos.normal]\ndefault = true\n\n[qos.long]");

const NODES: &str = "name = \"A\"\n\n[scheduler]\nlicenses = { matlab = 10 }\n\n[nodes.standard]\n\
                     hosts = \"n[01-16]\"\nfeatures = [\"milan\"]\ngpus = [{ type = \"a100\", count = 4 }]\n";

pub static UNKNOWN_OPTION: Rule = Rule {
    summary: "An option is misspelt or ambiguous, or belongs to another command or version of Slurm.",
    explanation: "Slurm refuses the whole job. If a plugin of your site adds the option, list it \
                  in `scheduler.extra_options` of the spec.",
    failing: job!("#SBATCH --ntask-per-node=4"),
    passing: job!("#SBATCH --ntasks-per-node=4"),
    ..Rule::error("unknown-option")
};

pub static UNLISTED_OPTION: Rule = Rule {
    properties: &[Property::NotedOnce],
    summary: "A page uses an option that is not Slurm's and that the spec does not list.",
    explanation: "Plugins add options, so this may be right. Once `scheduler.extra_options` lists \
                  it, the note goes and its misspellings are errors.",
    failing: job!("name = \"A\"\n", "#SBATCH --container-image=debian"),
    passing: job!(
        "name = \"A\"\n\n[scheduler]\nextra_options = [\"container-image\"]\n",
        "#SBATCH --container-image=debian"
    ),
    ..Rule::note("unlisted-option")
};

pub static INVALID_DIRECTIVE: Rule = Rule {
    summary: "A directive holds a word that is no option, or a quotation mark that is never closed.",
    explanation: "sbatch refuses the script. Quote a value that holds spaces, put no space around \
                  `=`, and start a remark with `#`.",
    failing: job!("#SBATCH --job-name=first try"),
    passing: job!("#SBATCH --job-name=\"first try\""),
    ..Rule::error("invalid-directive")
};

pub static INVALID_OPTION_VALUE: Rule = Rule {
    summary: "An option lacks its value, or has one that Slurm cannot read.",
    explanation: "Slurm refuses the job, even if a later directive replaces the value. Times are \
                  `[days-]hours:minutes:seconds`; sizes are whole numbers with K, M, G or T.",
    failing: job!("#SBATCH --mem=1.5G"),
    passing: job!("#SBATCH --mem=1536M"),
    ..Rule::error("invalid-option-value")
};

pub static SUSPICIOUS_OPTION_VALUE: Rule = Rule {
    summary: "Slurm accepts a value, but does not read it as the author meant.",
    explanation: "`--output==log` writes to a file called `=log`, an option without its value \
                  swallows the next option, `~` is no home folder in a directive, and a misspelt \
                  mail type is dropped without a word.",
    failing: job!("#SBATCH --output==job.log"),
    passing: job!("#SBATCH --output=job.log"),
    ..Rule::warning("suspicious-option-value")
};

pub static UNEXPANDED_VARIABLE: Rule = Rule {
    summary: "A directive uses a shell variable, which Slurm takes as plain text.",
    explanation: "No shell reads `#SBATCH` lines. Give the option on the command line of sbatch, \
                  or in file names use Slurm's own patterns, such as `%j` and `%u`.",
    failing: job!("#SBATCH --output=job-$SLURM_JOB_ID.log"),
    passing: job!("#SBATCH --output=job-%j.log"),
    ..Rule::warning("unexpanded-variable")
};

pub static REPEATED_OPTION: Rule = Rule {
    summary: "A job gives an option twice, and only the last counts.",
    explanation: "Values are not combined: a second `--gres` or `--constraint` cancels the first. \
                  Join them in one option. To show alternatives, switch all but one off with \
                  `##SBATCH`, or leave out the `#!` line. A `#PBS` or `#BSUB` line counts as the \
                  last, wherever it stands.",
    failing: job!("#SBATCH --gres=gpu:1\n#SBATCH --gres=nvme:100"),
    passing: job!("#SBATCH --gres=gpu:1,nvme:100"),
    ..Rule::warning("repeated-option")
};

pub static INVALID_SCRIPT: Rule = Rule {
    summary: "A batch script does not start with `#!`, or has DOS line breaks.",
    explanation: "sbatch refuses such a file before it reads any option. Nothing may come before \
                  `#!`, not even a blank line or a byte-order mark.",
    failing: lint!("name = \"A\"\n", "#SBATCH --time=10\n"),
    passing: lint!("name = \"A\"\n", "#!/bin/bash\n#SBATCH --time=10\n"),
    ..Rule::error("invalid-script")
};

pub static DIRECTIVE_AFTER_COMMAND: Rule = Rule {
    summary: "A directive follows the script's first command, so sbatch never reads it.",
    explanation: "sbatch stops at the first line that is neither blank nor a comment. Move the \
                  directive above that line.",
    failing: job!("module load gcc\n#SBATCH --time=10"),
    passing: job!("#SBATCH --time=10\nmodule load gcc"),
    ..Rule::warning("directive-after-command")
};

pub static IGNORED_DIRECTIVE: Rule = Rule {
    summary: "A line looks like a directive, but sbatch takes it for a comment.",
    explanation: "Only `#SBATCH` in capitals at the very start of a line counts. To switch a \
                  directive off, write `##SBATCH`.",
    failing: job!("#SBATCH --nodes=1\n#Sbatch --time=10"),
    passing: job!("#SBATCH --nodes=1\n#SBATCH --time=10"),
    ..Rule::warning("ignored-directive")
};

pub static CONFLICTING_OPTIONS: Rule = Rule {
    summary: "Options exclude or contradict each other, or one needs another that is missing.",
    explanation: "Slurm refuses such a job on any cluster. For example, a job has only one of \
                  `--mem`, `--mem-per-cpu` and `--mem-per-gpu`, and at least one of its `--gpus` \
                  on each node.",
    failing: job!("#SBATCH --mem=4G\n#SBATCH --mem-per-cpu=1G"),
    passing: job!("#SBATCH --mem-per-cpu=1G"),
    ..Rule::error("conflicting-options")
};

pub static FEWER_TASKS_THAN_NODES: Rule = Rule {
    summary: "A job asks for more nodes than it has tasks, and gets fewer.",
    explanation: "`--ntasks` counts the tasks of the whole job, and Slurm gives it no more nodes \
                  than that. `--ntasks-per-node` is usually what was meant.",
    failing: job!("#SBATCH --nodes=4\n#SBATCH --ntasks=1"),
    passing: job!("#SBATCH --nodes=4\n#SBATCH --ntasks-per-node=1"),
    ..Rule::warning("fewer-tasks-than-nodes")
};

pub static UNKNOWN_PARTITION: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job names a partition that the cluster does not have.",
    explanation: "Names are case-sensitive. If the example is for another cluster, put \
                  `<!-- clusterdoc: cluster ID -->` before it. If the spec lists only some \
                  partitions, add `\"partitions\"` to its `partial`.",
    failing: job!(batch!(""), "#SBATCH --partition=bacth"),
    passing: job!(batch!(""), "#SBATCH --partition=batch"),
    ..Rule::error("unknown-partition")
};

pub static UNKNOWN_QOS: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job names a QoS that the cluster does not have.",
    explanation: "Either the example is out of date, or the spec lacks the QoS. If it lists only \
                  some, add `\"qos\"` to its `partial`.",
    failing: job!(batch!("\n[qos.long]"), "#SBATCH --qos=trial"),
    passing: job!(batch!("\n[qos.long]"), "#SBATCH --qos=long"),
    ..Rule::error("unknown-qos")
};

pub static UNKNOWN_SLURM_CLUSTER: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "`--clusters` names a Slurm cluster that none of the job's partitions belongs to.",
    explanation: "A partition's `cluster` in the spec is the name that `--clusters` takes for it.",
    failing: job!(batch!("cluster = \"serial\""), "#SBATCH --clusters=inter --partition=batch"),
    passing: job!(batch!("cluster = \"serial\""), "#SBATCH --clusters=serial --partition=batch"),
    ..Rule::error("unknown-slurm-cluster")
};

pub static UNKNOWN_FEATURE: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A constraint names a feature that no node has.",
    explanation: "One such name spoils the whole expression, even as an alternative behind `|`. \
                  Case matters. If the spec lists only some features, add `\"features\"` to its \
                  `partial`.",
    failing: job!(NODES, "#SBATCH --constraint='milan|rome'"),
    passing: job!(NODES, "#SBATCH --constraint=milan"),
    ..Rule::error("unknown-feature")
};

pub static UNKNOWN_GRES: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job asks for a generic resource, or a type of GPU, that no node has.",
    explanation: "Names and types are case-sensitive. If the spec lists only some, add `\"gpus\"` or \
                  `\"gres\"` to its `partial`.",
    failing: job!(NODES, "#SBATCH --gres=gpu:A100:1"),
    passing: job!(NODES, "#SBATCH --gres=gpu:a100:1"),
    ..Rule::error("unknown-gres")
};

pub static UNKNOWN_HOST: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "`--nodelist` or `--exclude` names a host that the cluster does not have.",
    explanation: "Slurm refuses the job, even if the host is only excluded. Leading zeros are part \
                  of a name.",
    failing: job!(NODES, "#SBATCH --exclude=n1"),
    passing: job!(NODES, "#SBATCH --exclude=n01"),
    ..Rule::error("unknown-host")
};

pub static UNKNOWN_LICENSE: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job asks for a licence that the cluster does not have.",
    explanation: "The names are those of `scheduler.licenses`. Licences of a remote server, written \
                  `name@server`, are not checked.",
    failing: job!(NODES, "#SBATCH --licenses=ansys:2"),
    passing: job!(NODES, "#SBATCH --licenses=matlab:2"),
    ..Rule::error("unknown-license")
};

pub static CLOSED_PARTITION: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job goes to a partition that starts no jobs for users.",
    explanation: "A partition that is down accepts the job and leaves it waiting for ever; one that \
                  is drained, inactive, disabled or for root only refuses it.",
    failing: job!(batch!("state = \"disabled\""), "#SBATCH --partition=batch"),
    passing: job!(batch!(""), "#SBATCH --partition=batch"),
    ..Rule::error("closed-partition")
};

pub static QOS_NOT_ALLOWED: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job's QoS cannot be used in its partition.",
    explanation: "A job without `--qos` has the default QoS, which the partition may not allow.",
    failing: job!(QOS_FOR_BATCH, "#SBATCH --partition=batch"),
    passing: job!(QOS_FOR_BATCH, "#SBATCH --partition=batch --qos=long"),
    ..Rule::error("qos-not-allowed")
};

pub static MISSING_REQUIRED_OPTION: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job lacks an option that the cluster, its partition or its QoS requires.",
    explanation: "`required_options` in the spec lists them, as `--mem` for any value or \
                  `--qos=large` for one. A fragment may leave them out, but not contradict them.",
    failing: job!(batch!("required_options = [\"--mem\"]"), "#SBATCH --time=10"),
    passing: job!(batch!("required_options = [\"--mem\"]"), "#SBATCH --time=10 --mem=1G"),
    ..Rule::error("missing-required-option")
};

pub static FORBIDDEN_OPTION: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job gives an option that the cluster, its partition or its QoS forbids.",
    explanation: "`forbidden_options` in the spec lists them, as `--mem` for any value or \
                  `--mem=0` for one. A sentence may still name such an option.",
    failing: job!(batch!("forbidden_options = [\"--mem\"]"), "#SBATCH --time=10 --mem=1G"),
    passing: job!(batch!("forbidden_options = [\"--mem\"]"), "#SBATCH --time=10"),
    ..Rule::error("forbidden-option")
};

pub static TIME_OVER_LIMIT: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job asks for more time than its partition or QoS allows.",
    explanation: "A QoS lifts a partition's limit only with `overrides_partition_time`. A job \
                  without `--time` gets the partition's default, which its QoS may not allow, and \
                  `--time=0` asks for no limit at all.",
    failing: job!(batch!("max_time = \"48 hours\""), "#SBATCH --time=72:00:00"),
    passing: job!(batch!("max_time = \"48 hours\""), "#SBATCH --time=48:00:00"),
    ..Rule::error("time-over-limit")
};

pub static NODES_OVER_LIMIT: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job needs more nodes than its partition or QoS allows.",
    explanation: "Both ends of a range such as `--nodes=2-16` must be within the partition's limit. \
                  Without `--nodes`, a job needs as many nodes as its tasks and GPUs fill.",
    failing: job!(batch!("max_nodes = 16"), "#SBATCH --nodes=32"),
    passing: job!(batch!("max_nodes = 16"), "#SBATCH --nodes=16"),
    ..Rule::error("nodes-over-limit")
};

pub static CPUS_OVER_LIMIT: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job needs more CPUs than its partition or QoS allows.",
    explanation: "What counts is what the job is given: all threads of each core that it uses, and \
                  every CPU of a node that it has to itself.",
    failing: job!(batch!("max_cpus = 64"), "#SBATCH --ntasks=16 --cpus-per-task=8"),
    passing: job!(batch!("max_cpus = 64"), "#SBATCH --ntasks=16 --cpus-per-task=4"),
    ..Rule::error("cpus-over-limit")
};

pub static MEMORY_OVER_LIMIT: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job needs more memory than its partition or QoS allows.",
    explanation: "Sizes are binary, default memory counts too, and `--mem=0` asks for all that a \
                  node has.",
    failing: job!(batch!("max_memory_per_node = \"120 GiB\""), "#SBATCH --mem=128G"),
    passing: job!(batch!("max_memory_per_node = \"120 GiB\""), "#SBATCH --mem=120G"),
    ..Rule::error("memory-over-limit")
};

pub static GRES_OVER_LIMIT: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job needs more GPUs or other generic resources than its partition or QoS allows.",
    explanation: "`--gres` and `--gpus-per-node` count once for each node. A limit for each user \
                  binds a single job too.",
    failing: job!(batch!("max_gpus = 4"), "#SBATCH --nodes=2 --gres=gpu:4"),
    passing: job!(batch!("max_gpus = 4"), "#SBATCH --nodes=2 --gres=gpu:2"),
    ..Rule::error("gres-over-limit")
};

pub static JOBS_OVER_LIMIT: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "An array has more tasks, or a higher index, than the cluster allows.",
    explanation: "Each task counts as a submitted job, however few run at once. The highest index \
                  is one less than `max_array_size`.",
    failing: job!(batch!("max_submitted_jobs_per_user = 100"), "#SBATCH --array=0-100%10"),
    passing: job!(batch!("max_submitted_jobs_per_user = 100"), "#SBATCH --array=1-100%10"),
    ..Rule::error("jobs-over-limit")
};

pub static BELOW_MINIMUM: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "A job asks for less than its partition or QoS demands.",
    explanation: "Centres keep small jobs out of partitions for large ones, and jobs without GPUs \
                  off GPU nodes. Ask for more, or choose another partition or QoS.",
    failing: job!(batch!("min_gpus = 1"), "#SBATCH --time=10"),
    passing: job!(batch!("min_gpus = 1"), "#SBATCH --time=10 --gpus=1"),
    ..Rule::error("below-minimum")
};

pub static EXCEEDS_HARDWARE: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "The nodes of a job's partition cannot hold it, even when all are free.",
    explanation: "A task never spans nodes. A CPU is a hardware thread, so `--hint=nomultithread` \
                  lowers what fits. Sizes are binary, and jobs get only a node's usable memory.",
    failing: job!(TWO_FABRICS, "#SBATCH --ntasks-per-node=24 --cpus-per-task=4"),
    passing: job!(TWO_FABRICS, "#SBATCH --ntasks-per-node=16 --cpus-per-task=4"),
    ..Rule::error("exceeds-hardware")
};

pub static UNSATISFIABLE_CONSTRAINT: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "Each feature of a constraint exists, but too few nodes of the partition meet it.",
    explanation: "`&` and `,` ask for features on the same node. Slurm reads from left to right, so \
                  `a|b&c` means `(a|b)&c`.",
    failing: job!(TWO_FABRICS, "#SBATCH --constraint='intel&hdr'"),
    passing: job!(TWO_FABRICS, "#SBATCH --constraint='intel&edr'"),
    ..Rule::error("unsatisfiable-constraint")
};

pub static UNJUDGED_JOB: Rule = Rule {
    properties: &[Property::NeedsSpec],
    summary: "`lint` found no error in a script, but could not judge all that it asks for.",
    explanation: "The spec lacks a name or a figure that the job depends on, so Slurm may still \
                  refuse it. The summary counts such a job as skipped, in scripts and in pages.",
    failing: lint!("name = \"A\"\n", "#!/bin/bash\n#SBATCH --qos=long\n"),
    passing: lint!("name = \"A\"\n\n[qos.long]\n", "#!/bin/bash\n#SBATCH --qos=long\n"),
    ..Rule::note("unjudged-job")
};
