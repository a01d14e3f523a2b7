//! Runs libFuzzer on the target that `FUZZ_TARGET` names. Start it with `fuzz/run`.

#![no_main]
#![expect(clippy::disallowed_methods, reason = "the variable is no input of a site")]

use std::sync::LazyLock;

use clusterdoc::fuzz::Bench;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap_or_default());
static BENCH: LazyLock<Bench> = LazyLock::new(Bench::default);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| BENCH.run(&TARGET, &String::from_utf8_lossy(bytes)));
