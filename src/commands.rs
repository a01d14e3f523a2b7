//! The command line.

mod drift;
mod import_slurm;
mod lint;

pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::from(2)
}
