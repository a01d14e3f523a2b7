//! The small sites that illustrate the rules.

/// A page with one job script, beside a spec if its keys are given.
macro_rules! job {
    ($lines:literal) => {
        base::diagnostic::Example::site(&[(
            "content/job.md",
            concat!("# Job\n\n```bash\n#!/bin/bash\n", $lines, "\nsrun ./app\n```\n"),
        )])
    };
    ($spec:expr, $lines:literal) => {
        base::diagnostic::Example::site(&[
            ("content/a/cluster.toml", $spec),
            (
                "content/a/job.md",
                concat!("# Job\n\n```bash\n#!/bin/bash\n", $lines, "\nsrun ./app\n```\n"),
            ),
        ])
    };
}

pub(super) use job;

/// A spec with one partition, and further keys of that partition or further tables.
macro_rules! batch {
    ($keys:literal) => {
        concat!("name = \"A\"\n\n[partitions.batch]\ndefault = true\n", $keys, "\n")
    };
}

pub(super) use batch;
