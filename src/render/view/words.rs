//! Figures and lists as they stand in a sentence.

use base::units::grouped;

/// `a`, `a and b`, `a, b and c`.
pub fn list<S: AsRef<str>>(items: &[S], last: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((end, start)) if !start.is_empty() => format!("{} {last} {end}", start.join(", ")),
        _ => items.concat(),
    }
}

/// `1 node`, `3,456 nodes`, `18 switches`.
pub fn count(number: u64, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(number))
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
    let text = words.collect::<Vec<_>>().join(" ");
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
