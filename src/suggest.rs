//! Finds the name that the author probably meant.

/// The candidate nearest to `typed`, if it is near enough to be a slip: a difference of case, or
/// one edit in three characters. The first of several equally near candidates wins.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let tolerance = (typed.chars().count() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(typed.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// Help for a name that does not exist: the nearest candidate, else the first few of them.
pub fn help<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 12;
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(name) = closest(typed, candidates.iter().copied()) {
        return format!("did you mean `{name}`?");
    }
    let shown: Vec<String> = candidates.iter().take(SHOWN).map(|c| format!("`{c}`")).collect();
    match candidates.len() {
        0 => "there are none to choose from".to_owned(),
        n if n > SHOWN => format!("choose from {} and {} more", shown.join(", "), n - SHOWN),
        _ => format!("choose from {}", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_gets_its_neighbour_and_anything_else_the_list() {
        assert_eq!(help("bacth", ["debug", "batch"]), "did you mean `batch`?");
        assert_eq!(help("GPU", ["cpu", "gpu"]), "did you mean `gpu`?");
        assert_eq!(help("large", ["debug", "batch"]), "choose from `debug`, `batch`");
    }
}
