//! A cluster as templates see it.
