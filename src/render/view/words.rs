//! Figures and lists as they stand in a sentence.

use std::fmt::Display;

use base::text::capitalised;
use base::units::grouped;

/// `a`, `a and b`, `a, b and c`.
pub fn list<S: AsRef<str>>(items: &[S], last: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((end, start)) if !start.is_empty() => format!("{} {last} {end}", start.join(", ")),
        _ => items.concat(),
    }
}

/// A value in words. Empty if it is unknown.
pub fn text(value: &Option<impl Display>) -> String {
    value.as_ref().map(ToString::to_string).unwrap_or_default()
}

/// The `parts` that are not empty.
pub fn joined(parts: impl IntoIterator<Item = String>, between: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(between)
}

/// `4 × thing`, or whichever of the two is known.
pub fn times(count: Option<u64>, thing: &str) -> String {
    joined([text(&count.map(grouped)), thing.to_owned()], " × ")
}

/// `thing (detail)`, or the thing alone.
pub fn with_detail(thing: String, detail: &str) -> String {
    if detail.is_empty() { thing } else { format!("{thing} ({detail})") }
}

/// `max_cpus_per_user` as `Max CPUs per user`.
pub fn title(key: &str) -> String {
    let words = key.split('_').map(|word| match word {
        "cpu" => "CPU",
        "cpus" => "CPUs",
        "gpu" => "GPU",
        "gpus" => "GPUs",
        "qos" => "QoS",
        _ => word,
    });
    capitalised(&words.collect::<Vec<_>>().join(" "))
}
