//! Finds the name that the author probably meant.

/// Comparing two names costs the product of their lengths.
const MAX_BYTES: usize = 256;

/// The candidate nearest to `typed`, if it is near enough to be a slip: a difference of case, or
/// one edit in three characters. The first of several equally near candidates wins.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > MAX_BYTES {
        return None;
    }
    let typed = typed.to_lowercase();
    let tolerance = (typed.chars().count() / 3).clamp(1, 4);
    let mut counts = [0; 128];
    typed.bytes().filter(u8::is_ascii).for_each(|byte| counts[usize::from(byte)] += 1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(typed.len()) <= tolerance)
        .filter(|candidate| unshared_letters(&counts, candidate) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// How many of a candidate's letters are not among those counted. Each takes an edit, and counting
/// them is far quicker than counting edits.
fn unshared_letters(counts: &[i16; 128], candidate: &str) -> usize {
    let mut left = *counts;
    let letters = candidate.bytes().filter(u8::is_ascii).map(|byte| byte.to_ascii_lowercase());
    let is_unshared = |&letter: &u8| {
        left[usize::from(letter)] -= 1;
        left[usize::from(letter)] < 0
    };
    letters.filter(is_unshared).count()
}

/// The path that `typed` probably stands for: the only one with its file name, else one in its
/// folder whose name is near.
pub fn closest_path<'a>(typed: &str, paths: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    fn split(path: &str) -> (&str, &str, &str) {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
        (folder, stem, ending)
    }
    let (folder, stem, ending) = split(typed);
    let (mut namesakes, mut neighbours) = (Vec::new(), Vec::new());
    for path in paths {
        let (its_folder, its_stem, its_ending) = split(path);
        if its_folder.eq_ignore_ascii_case(folder) {
            neighbours.push((its_stem, path));
        } else if its_stem.eq_ignore_ascii_case(stem) && (ending.is_empty() || its_ending == ending)
        {
            namesakes.push(path);
        }
    }
    neighbours.sort_unstable();
    let near = closest(stem, neighbours.iter().map(|(stem, _)| *stem));
    match (near, namesakes.as_slice()) {
        (near, [only]) if near.is_none_or(|near| !near.eq_ignore_ascii_case(stem)) => Some(only),
        (near, _) => neighbours.iter().find(|(stem, _)| Some(*stem) == near).map(|(_, path)| *path),
    }
}

/// Help that offers what was probably meant, or else gives other advice.
pub fn meant_or(meant: Option<&str>, advice: &str) -> String {
    meant.map_or_else(|| advice.to_owned(), |meant| format!("did you mean `{meant}`?"))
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
    fn a_path_gets_its_namesake_or_its_neighbour() {
        let paths = ["a/index.md", "a/jobs.md", "b/gpu.md", "b/index.md"];
        assert_eq!(closest_path("a/gpu.md", paths), Some("b/gpu.md"));
        assert_eq!(closest_path("a/job.md", paths), Some("a/jobs.md"));
        assert_eq!(closest_path("A/Jobs", paths), Some("a/jobs.md"));
        assert_eq!(closest_path("c/index.md", paths), None);
    }

    #[test]
    fn a_slip_gets_its_neighbour_and_anything_else_the_list() {
        assert_eq!(help("bacth", ["debug", "batch"]), "did you mean `batch`?");
        assert_eq!(help("GPU", ["cpu", "gpu"]), "did you mean `gpu`?");
        assert_eq!(help("large", ["debug", "batch"]), "choose from `debug`, `batch`");
    }
}
