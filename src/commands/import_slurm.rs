//! `clusterdoc import slurm`.
