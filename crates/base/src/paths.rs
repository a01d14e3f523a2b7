//! Paths with `/` between their parts, worked on as text. Nothing here asks the file system.

/// Resolves `.` and `..` in a `/`-separated path by its text alone. Leading `..` are kept.
pub fn normalise(path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let lead = if path.starts_with('/') { "/" } else { "" };
    format!("{lead}{}", parts.join("/"))
}

/// `path` as seen from `folder`, normalised. Either may be empty.
pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() || path.starts_with('/') {
        normalise(path)
    } else {
        normalise(&format!("{folder}/{path}"))
    }
}

/// The folder part of a `/`-separated path, empty at the top.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folders that hold a path, from the nearest outwards, without the empty one at the top.
pub fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.rmatch_indices('/').map(|(slash, _)| &path[..slash])
}

/// A path that starts at the top of the site, whether or not it is typed with a `/`, normalised.
pub fn from_top(path: &str) -> String {
    normalise(path.trim_start_matches('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_joined_by_their_text() {
        assert_eq!(join("a/b", "../c/./d.md"), "a/c/d.md");
        assert_eq!(join("a", "../../x"), "../x");
        assert_eq!(join("", "./x/"), "x");
        assert_eq!(join("a", "/etc/x"), "/etc/x");
    }
}
