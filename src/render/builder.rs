//! The job builder's bounds.
