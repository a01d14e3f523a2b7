//! `clusterdoc lint`.
