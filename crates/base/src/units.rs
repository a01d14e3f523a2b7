//! Times, sizes, speeds, dates and limits, as people type them.
//!
//! Each type parses its usual spellings with `FromStr`, and prints one that it reads back. A
//! spelling with two meanings is refused, never guessed. An error is `problem; advice`.

mod amount;
mod date;
mod decimal;
mod duration;
mod limit;
mod measure;
mod ratio;
#[cfg(test)]
mod tests;
pub mod text;

pub use amount::Amount;
pub use date::Date;
pub use decimal::{Decimal, grouped, parse_count};
pub use duration::Duration;
pub use limit::Limit;
pub use measure::{Bandwidth, Flops, Frequency, Memory, Power, Storage};
pub use ratio::Ratio;

/// A count with its noun, such as `1 node`, `3,456 nodes` or `18 switches`.
pub fn counted(count: u64, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(count))
}
