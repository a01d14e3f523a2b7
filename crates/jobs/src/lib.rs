//! A job, and the verdict that a cluster's scheduler would give it.
//!
//! A [`Model`] is made from a cluster's spec. It takes a [`Submission`] or a whole batch script, and
//! gives a [`Verdict`]: each [`violation`] of the cluster's rules as data, and all findings of the
//! [`rules`] in words. Callers that judge jobs need nothing else, whichever scheduler the cluster
//! runs. [`slurm`] is public for those that deal in Slurm's own syntax: finding its examples in
//! pages, writing a script, and importing its settings.
//!
//! This crate reads no file, prints nothing and starts no thread, so that it can run in a browser.

pub mod amounts;
mod model;
pub mod rules;
pub mod slurm;
mod submission;
mod verdict;
pub mod violation;
mod wording;

pub use model::{Model, check_settings};
pub use submission::{Command, Form, OtherDirective, OtherScheduler, Reading, Submission, Word};
pub use verdict::Verdict;
