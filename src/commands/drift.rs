//! `clusterdoc drift`.
