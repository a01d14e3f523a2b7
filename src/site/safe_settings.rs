//! The settings that the theme prints on every page, as HTML or as links.

use base::diagnostic::Diagnostic;
use base::places::{Places, child_key};

use crate::config::Config;
use crate::markdown::markup::{self, Refusal, Use, runs_as_script};

/// Closes the HTML that the settings leave open, and removes each address that is a script.
pub fn make_safe(config: &mut Config, places: &Places, faults: &mut Vec<Diagnostic>) {
    for (key, html) in
        [("copyright", &mut config.copyright), ("announcement", &mut config.announcement)]
    {
        let Some(html) = html else { continue };
        let (closed, found) = markup::close(html, true);
        faults.extend(found.iter().map(|fault| fault.open.diagnostic(places.get(key))));
        *html = closed.into_owned();
    }
    let mut is_safe = |key: &str, address: &str, used_as| {
        let is_script = runs_as_script(address, used_as);
        faults.extend(is_script.then(|| Refusal::of_address(address).diagnostic(places.get(key))));
        !is_script
    };
    let theme = &mut config.theme;
    for (key, address, used_as) in [
        ("base_url", &mut config.base_url, Use::Link),
        ("repository.url", &mut config.repository.url, Use::Link),
        ("repository.edit_url", &mut config.repository.edit_url, Use::Link),
        ("theme.logo", &mut theme.logo, Use::Image),
        ("theme.favicon", &mut theme.favicon, Use::Image),
    ] {
        address.take_if(|address| !is_safe(key, address, used_as));
    }
    retain(&mut theme.social, "theme.social", |key, it| is_safe(key, &it.link, Use::Link));
    retain(&mut theme.extra_css, "theme.extra_css", |key, it| is_safe(key, it, Use::Link));
    retain(&mut theme.extra_javascript, "theme.extra_javascript", |key, it| {
        is_safe(key, it.path(), Use::Link)
    });
}

/// Keeps the items of the list at `key` that pass a test, which is given the key of each.
fn retain<T>(items: &mut Vec<T>, key: &str, mut passes: impl FnMut(&str, &T) -> bool) {
    let mut keys = (0..).map(|index: usize| child_key(key, index));
    items.retain(|item| keys.next().is_some_and(|key| passes(&key, item)));
}
