//! What Slurm accepts.

pub static RULES: &[&crate::diagnostic::Rule] = &[];
