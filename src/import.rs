//! Reads saved Slurm output.

pub static RULES: &[&crate::diagnostic::Rule] = &[];
