//! Slurm's host lists.
