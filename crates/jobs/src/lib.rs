//! A job, and the verdict that a cluster's scheduler would give it.
//!
//! This crate reads no file, prints nothing and starts no thread, so that it can run in a browser.

pub mod slurm;
