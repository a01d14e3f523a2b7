//! Which pages get the script that enlarges images.

use serde_json::{Map, Value};

use crate::config::Theme;

/// The script's options as JSON, as a page's front matter changes them. `None` if it has no work.
pub fn options(theme: &Theme, meta: &Map<String, Value>, article: &str) -> Option<String> {
    let switch = |key: &str| meta.get(key).and_then(Value::as_bool);
    if !theme.zoom.enabled || switch("glightbox") == Some(false) {
        return None;
    }
    let mut zoom = theme.zoom.clone();
    zoom.manual = match (zoom.manual, switch("glightbox")) {
        (true, Some(true)) => false,
        (manual, _) => manual || switch("glightbox-manual") == Some(true),
    };
    zoom.auto_caption |= switch("glightbox.auto_caption") == Some(true);
    // The last of these is the class of a link that the author has made for the purpose.
    let signs = [if zoom.manual { "on-glb" } else { "<img" }, "glightbox"];
    let has_work = signs.iter().any(|sign| article.contains(sign));
    has_work.then(|| serde_json::to_string(&zoom).ok())?
}
