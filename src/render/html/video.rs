//! Writes an image that stands for a video as a player.

use base::url;

use super::{HtmlWriter, LinkKind};
use crate::markdown::{Inline, plain_text};

/// The page of another site's player has no size of its own.
const FRAME_STYLE: &str = "width:100%;aspect-ratio:16/9;border:0";

impl HtmlWriter<'_> {
    /// Says whether the image is one of a video's file, or has the mark.
    pub(super) fn video(&mut self, target: &str, image: &Inline) -> bool {
        let (settings, text) = (&self.options.videos, plain_text(&image.children));
        let kind = mime_guess::from_path(url::split_suffix(target).0).first();
        let is_file = kind.is_some_and(|kind| kind.type_() == "video");
        // An address of `data:` may be a picture, but must not become a page.
        let is_marked = !text.is_empty() && text == settings.mark && !target.starts_with("data:");
        if !is_file && !is_marked {
            return false;
        }
        let mut attributes = image.attributes.clone();
        let follows_settings = attributes.remove("disable-global-config").is_none();
        let is_frame = !is_file && !settings.only_files;
        let src = self.host.link(target, LinkKind::Image);
        let name = if is_marked || text.is_empty() { "Video" } else { &text };
        let mut own = vec![("src", &*src), (if is_frame { "title" } else { "aria-label" }, name)];
        if is_frame {
            own.extend([("loading", "lazy"), ("allowfullscreen", "")]);
        } else if follows_settings {
            let switches = [
                ("controls", settings.controls),
                ("autoplay", settings.autoplay),
                ("muted", settings.muted),
                ("loop", settings.repeat),
            ];
            own.extend(switches.iter().filter(|(_, is_on)| *is_on).map(|&(name, _)| (name, "")));
        }
        if follows_settings && is_marked && !settings.style.is_empty() {
            own.push(("style", &settings.style));
        } else if follows_settings && is_frame && attributes.get("width").is_none() {
            own.push(("style", FRAME_STYLE));
        }
        own.retain(|(name, _)| *name == "src" || attributes.get(name).is_none());
        let element = if is_frame { "iframe" } else { "video" };
        self.open_with(element, "", &attributes, &own);
        self.close(element);
        true
    }
}
