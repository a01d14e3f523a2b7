//! The seed of every test that draws its cases at random.
//!
//! It is fixed, so that a run can be repeated. `PROPTEST_RNG_SEED=7 cargo test` tries another.

use proptest::test_runner::{Config, RngSeed};

pub fn seed() -> u64 {
    // proptest reads the variable itself.
    match Config::default().rng_seed {
        RngSeed::Fixed(seed) => seed,
        RngSeed::Random => 1,
    }
}

/// The settings for `#![proptest_config(…)]`.
pub fn config() -> Config {
    Config { rng_seed: RngSeed::Fixed(seed()), failure_persistence: None, ..Config::default() }
}
