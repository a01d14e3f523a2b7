//! A change to a file, as a patch for `git apply` or `patch -p1`.

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag};

/// How many unchanged lines stand around each change.
const CONTEXT: usize = 3;

/// `path` starts at the top of the repository. Line ends and marks are kept, as git needs them.
pub fn of_file(path: &str, before: &[u8], after: &[u8]) -> Vec<u8> {
    let [before, after] = [before, after]
        .map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let [old, new] = ["a", "b"].map(|side| quoted(&format!("{side}/{path}")));
    // A tab tells `patch` where a name with a space ends.
    let end = if path.contains(' ') { "\t" } else { "" };
    let mut out = format!("diff --git {old} {new}\n--- {old}{end}\n+++ {new}{end}\n").into_bytes();
    let steps = similar::capture_diff_slices(Algorithm::Patience, &before, &after);
    for hunk in similar::group_diff_ops(steps, CONTEXT) {
        out.extend(format!("{}\n", UnifiedHunkHeader::new(&hunk)).bytes());
        for change in hunk.iter().flat_map(|step| step.iter_changes(&before, &after)) {
            out.push(match change.tag() {
                ChangeTag::Equal => b' ',
                ChangeTag::Delete => b'-',
                ChangeTag::Insert => b'+',
            });
            out.extend_from_slice(change.value());
            if !out.ends_with(b"\n") {
                out.extend_from_slice(b"\n\\ No newline at end of file\n");
            }
        }
    }
    out
}

/// A name as git writes it.
fn quoted(name: &str) -> String {
    let is_special = |c: char| c.is_ascii_control() || matches!(c, '"' | '\\');
    if !name.contains(is_special) {
        return name.to_owned();
    }
    let escaped = |c: char| if is_special(c) { format!("\\{:03o}", c as u32) } else { c.into() };
    format!("\"{}\"", name.chars().map(escaped).collect::<String>())
}
