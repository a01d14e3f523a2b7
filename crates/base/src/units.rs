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
pub use measure::{Bandwidth, Frequency, Memory, Power, Storage};
pub use ratio::Ratio;
