//! The built-in theme, with the site's own templates laid over it.

mod comments;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::source::Source;
use include_dir::{Dir, include_dir};

use super::File;
use crate::config::Config;
use crate::world::World;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");
static ASSETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// These fill the blocks of `page.html`. A site without a blog need not have those in its own.
const BLOG_TEMPLATES: [&str; 2] = ["blog.html", "blog-post.html"];

pub struct ThemeFiles {
    /// By their path in `templates/`.
    pub templates: BTreeMap<String, Arc<Source>>,
    /// The built-in assets by output path, `assets/…`. A file of the site's at that path wins.
    pub assets: BTreeMap<String, &'static [u8]>,
    /// The templates that differ from the built-in ones.
    pub own: BTreeMap<String, Arc<Source>>,
    /// The names of those that take the place of a built-in one.
    pub replaced: Vec<String>,
}

impl ThemeFiles {
    pub fn read(
        world: &World,
        config: &Config,
        own_templates: &[File],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut templates = BTreeMap::new();
        for (name, bytes) in embedded(&TEMPLATES) {
            if config.blog.is_empty() && BLOG_TEMPLATES.contains(&name.as_str()) {
                continue;
            }
            let text = String::from_utf8_lossy(bytes);
            templates.insert(name.clone(), Source::new(format!("templates/{name}"), text));
        }
        let (mut own, mut replaced) = (BTreeMap::new(), Vec::new());
        for file in own_templates {
            let Some(source) = file.read(world, diagnostics) else { continue };
            let built_in = templates.insert(file.path.clone(), Arc::clone(&source));
            if built_in.as_ref().is_none_or(|built_in| built_in.text != source.text) {
                replaced.extend(built_in.map(|_| file.path.clone()));
                own.insert(file.path.clone(), source);
            }
        }
        let assets = embedded(&ASSETS).into_iter();
        let assets = assets.map(|(name, bytes)| (format!("assets/{name}"), bytes)).collect();
        Self { templates, assets, own, replaced }
    }

    /// A built-in asset, as readers get it.
    pub fn asset(&self, path: &str) -> Option<Cow<'static, [u8]>> {
        let bytes = *self.assets.get(path)?;
        let is_code = ["assets/clusterdoc/js/", "assets/clusterdoc/css/"]
            .iter()
            .any(|folder| path.starts_with(folder) && !path.contains(".min."));
        Some(match is_code.then(|| str::from_utf8(bytes)) {
            Some(Ok(code)) => comments::remove(code).into_bytes().into(),
            _ => bytes.into(),
        })
    }
}

fn embedded(folder: &'static Dir<'static>) -> Vec<(String, &'static [u8])> {
    let name = |file: &include_dir::File<'_>| file.path().to_string_lossy().replace('\\', "/");
    let own = folder.files().map(|file| (name(file), file.contents()));
    let own = own.filter(|(name, _)| !base::paths::file_name(name).starts_with('.'));
    own.chain(folder.dirs().flat_map(embedded)).collect()
}
