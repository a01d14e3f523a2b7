//! Pictures drawn from a spec.
