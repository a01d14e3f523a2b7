//! Amounts of resources, in the units in which jobs are compared with limits: time in minutes,
//! memory in MiB, and everything else in pieces.

use base::units::{Amount, Duration, Limit, Memory, counted, grouped};
use spec::{Figure, GresName, Resource, Scope, Side, SpecLimit};

/// The minutes of a job that asks for unlimited time.
pub const UNLIMITED: u64 = u64::MAX;

/// The figure of a limit, even if it is approximate.
pub fn written(limit: &SpecLimit) -> Option<u64> {
    let (Limit::Exactly(figure) | Limit::About(figure)) = limit.value else { return None };
    Some(match figure {
        Figure::Count(count) | Figure::Amount(Amount(count)) => count,
        Figure::Time(time) => time.minutes(),
        Figure::Memory(memory) => memory.mib(),
    })
}

/// The amount past which a job is surely refused. That is a quarter beyond an approximate limit.
pub fn threshold(limit: &SpecLimit) -> Option<u64> {
    let amount = written(limit)?;
    Some(match (limit.value, limit.key.side) {
        (Limit::About(_), Side::Min) => amount - amount.div_ceil(4),
        (Limit::About(_), _) => amount.saturating_add(amount.div_ceil(4)),
        _ => amount,
    })
}

/// An amount in words, with its unit.
pub fn show(resource: &Resource, amount: u64) -> String {
    match resource {
        Resource::Time if amount == UNLIMITED => "unlimited time".to_owned(),
        Resource::Time if amount.is_multiple_of(60) && amount <= 100 * 60 => {
            counted(amount / 60, "hour")
        }
        Resource::Time => Duration::from_minutes(amount).to_string(),
        Resource::Nodes => counted(amount, "node"),
        Resource::Cpus => counted(amount, "CPU"),
        Resource::Memory => Memory::from_mib(amount).to_string(),
        Resource::Gpus => counted(amount, "GPU"),
        Resource::Gres(gres @ GresName { kind: Some(kind), .. }) if gres.is_gpu() => {
            counted(amount, &format!("`{kind}` GPU"))
        }
        Resource::Gres(gres) => format!("{} of `{gres}`", Amount(amount)),
        Resource::NodeMinutes => format!("{} node-minutes", grouped(amount)),
        Resource::CpuMinutes => format!("{} CPU-minutes", grouped(amount)),
        Resource::GpuMinutes => format!("{} GPU-minutes", grouped(amount)),
        Resource::SubmittedJobs => counted(amount, "submitted job"),
        Resource::RunningJobs => counted(amount, "running job"),
    }
}

/// A limit in words, with its unit.
pub fn show_limit(limit: &SpecLimit) -> String {
    let in_words = |figure| match figure {
        Figure::Count(count) | Figure::Amount(Amount(count)) => show(&limit.key.resource, count),
        Figure::Time(_) | Figure::Memory(_) => figure.to_string(),
    };
    limit.value.map(in_words).to_string()
}

/// The words that follow a limit to say what it is counted over.
pub fn per(scope: Scope) -> &'static str {
    match scope {
        Scope::Job => "",
        Scope::Node => " per node",
        Scope::Socket => " per socket",
        Scope::Core => " per core",
        Scope::Cpu => " per CPU",
        Scope::Gpu => " per GPU",
        Scope::User => " per user",
        Scope::Account => " per account",
        Scope::Total => " for all users",
    }
}
