//! The `clusterdoc` command.

use std::process::ExitCode;

// A build makes millions of small allocations on every core.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    clusterdoc::run()
}
