//! The authors of a blog's posts, from its `.authors.yml`.

use base::diagnostic::Diagnostic;
use base::places::child_key;
use base::toml_file::INVALID_VALUE;
use base::{paths, suggest, yaml};
use indexmap::IndexMap;

use crate::config::{Blog, Config, UNSUPPORTED_SETTING};
use crate::markdown::markup::{Refusal, Use, runs_as_script};
use crate::world::{ReadError, World};

const KEYS: [&str; 5] = ["name", "description", "avatar", "slug", "url"];

/// By the ids that posts name them with.
pub type Authors = IndexMap<String, Author>;

pub struct Author {
    pub name: String,
    pub description: Option<String>,
    /// A published file or an address.
    pub avatar: Option<String>,
    /// Stands for the author in an address.
    pub slug: String,
    /// A path in the site or an address.
    pub url: Option<String>,
}

/// `None` if the blog has no file of authors, or it cannot be read.
pub fn read(
    world: &World,
    config: &Config,
    blog: &Blog,
    faults: &mut Vec<Diagnostic>,
) -> Option<Authors> {
    let path = paths::join(&config.content_folder(), &blog.authors_file());
    let read = match blog.authors.enabled.then(|| world.read(&path))? {
        Ok(file) => yaml::read(&file, 0..file.text.len()),
        Err(ReadError::Missing) => return None,
        Err(error) => Err(error.about_file(&path).into()),
    };
    let (value, places) = read.map_err(|fault| faults.push(*fault)).ok()?;
    let Some(listed) = value["authors"].as_object() else {
        if !value.is_null() && value.get("authors").is_none_or(|authors| !authors.is_null()) {
            let message = "this file has no table of `authors`";
            let fault = Diagnostic::new(&INVALID_VALUE, places.get("authors"), message);
            faults.push(fault.help("write each id below `authors:`, and its `name` below that"));
        }
        return None;
    };
    let mut authors = Authors::new();
    for (id, keys) in listed {
        let names = keys.as_object().into_iter().flat_map(|keys| keys.keys());
        for name in names.filter(|name| !KEYS.contains(&name.as_str())) {
            let at = places.get(&child_key(&child_key("authors", id), name));
            let note = Diagnostic::new(
                &UNSUPPORTED_SETTING,
                at,
                format!("the key `{name}` has no effect"),
            );
            faults.push(note.help(suggest::help(name, KEYS)));
        }
        let text = |key: &str| keys[key].as_str().filter(|it| !it.is_empty()).map(str::to_owned);
        let mut address = |key: &str, used_as: Use| {
            let address = text(key)?;
            if runs_as_script(&address, used_as) {
                let at = places.get(&child_key(&child_key("authors", id), key));
                faults.push(Refusal::of_address(&address).diagnostic(at));
                return None;
            }
            Some(address)
        };
        let author = Author {
            name: text("name").unwrap_or_else(|| id.clone()),
            description: text("description"),
            avatar: address("avatar", Use::Image),
            slug: text("slug").unwrap_or_else(|| id.clone()),
            url: address("url", Use::Link),
        };
        authors.insert(id.clone(), author);
    }
    Some(authors)
}
