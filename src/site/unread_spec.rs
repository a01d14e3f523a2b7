//! What can still be told of a spec that cannot be read: its cluster's names, and the pages that
//! it would have made. Whatever speaks of those is neither right nor wrong until it is mended.

use base::paths;
use base::url::Url;

use super::File;
use super::listing::LostSpec;
use super::spec_copies::searchable_text;
use crate::world::World;

/// The pages that a spec makes in its folder, unless the author has written them.
pub const SPEC_PAGES: [&str; 2] = ["index.md", "job-builder.md"];
/// The file that it makes there besides.
pub const SPEC_JSON: &str = "cluster.json";

#[derive(Hash)]
pub struct UnreadSpec {
    /// Its folder within the content folder.
    pub folder: String,
    /// Its path from the site's root.
    pub shown: String,
    /// The name of its folder, and what its lines seem to give as its id, name, aliases and systems.
    pub(super) names: Vec<String>,
}

impl UnreadSpec {
    pub(super) fn of(world: &World, file: &File) -> Self {
        let text = searchable_text(&world.read_bytes(&file.real).unwrap_or_default());
        Self::new(&file.path, &file.shown, &text)
    }

    pub(super) fn lost(spec: &LostSpec) -> Self {
        Self::new(&spec.path, &spec.shown, "")
    }

    fn new(path: &str, shown: &str, text: &str) -> Self {
        let folder = paths::parent(path).to_owned();
        let mut names = vec![paths::file_name(&folder).to_owned()];
        names.extend(names_in(text));
        Self { folder, shown: shown.to_owned(), names }
    }

    /// Whether it might have made what lies at a path or an address from the top of the site.
    pub(super) fn may_make(&self, path: &str) -> bool {
        let path = path.trim_matches('/');
        let is_page = |name: &&str| {
            let source = paths::join(&self.folder, name);
            let urls = [true, false].map(|directories| Url::of_page(&source, directories));
            let is_at =
                |url: &Url| url.as_str().trim_end_matches('/') == path || url.output_path() == path;
            source == path || urls.iter().any(is_at)
        };
        SPEC_PAGES.iter().any(is_page) || path == paths::join(&self.folder, SPEC_JSON)
    }

    /// Whether an entry of the navigation might have named one of its pages: by its path, by a
    /// folder above it, or by a pattern.
    pub(super) fn may_fill(&self, entry: &str) -> bool {
        let is_within = |outer: &str| {
            let outer = outer.trim_end_matches('/');
            self.folder == outer || paths::folders_above(&self.folder).any(|above| above == outer)
        };
        match entry.split_once(['*', '?', '[', '{']) {
            Some((start, _)) => paths::parent(start).is_empty() || is_within(paths::parent(start)),
            None => self.may_make(entry) || is_within(entry),
        }
    }
}

/// It goes by lines and needs no quotes, since the text may not be TOML.
fn names_in(text: &str) -> Vec<String> {
    let (mut names, mut table, mut is_in_list) = (Vec::new(), "", false);
    for line in text.split(['\n', '\r']).filter_map(|line| line.split('#').next()).map(str::trim) {
        let (key, value) = match line.split_once('=') {
            Some((key, value)) => (key.trim_matches(|c: char| !c.is_alphanumeric()), value),
            None if line.starts_with('[') => {
                (table, is_in_list) = (line.trim_start_matches(['[', ' ']), false);
                continue;
            }
            None if is_in_list => ("aliases", line),
            None => continue,
        };
        let is_system = table.starts_with("systems.") && table.matches('.').count() == 1;
        let is_list = table.is_empty() && key == "aliases";
        is_in_list = is_list && !value.contains(']');
        if is_list
            || (table.is_empty() && key == "id")
            || (key == "name" && (table.is_empty() || is_system))
        {
            let bare = |name: &str| name.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
            names.extend(value.split(|c| is_list && c == ',').map(bare));
        }
    }
    names
}
