//! The settings that the theme prints on every page, as HTML or as links.

use base::diagnostic::Diagnostic;
use base::places::{Places, child_key};

use crate::config::{Config, Theme};
use crate::markdown::markup::{self, Refusal, Use, runs_as_script};

/// Closes the HTML that the settings leave open, and removes each address that is a script.
pub fn make_safe(config: &mut Config, places: &Places, faults: &mut Vec<Diagnostic>) {
    for (key, html) in html_settings(config) {
        let (closed, found) = markup::close(html, true);
        faults.extend(found.iter().map(|fault| fault.open.diagnostic(places.get(&key))));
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
        ("theme.homepage", &mut theme.homepage, Use::Link),
        ("theme.logo", &mut theme.logo, Use::Image),
        ("theme.favicon", &mut theme.favicon, Use::Image),
    ] {
        address.take_if(|address| !is_safe(key, address, used_as));
    }
    retain(&mut theme.social, "theme.social", |key, it| is_safe(key, &it.link, Use::Link));
    retain(&mut theme.languages, "theme.languages", |key, it| is_safe(key, &it.link, Use::Link));
    retain(&mut theme.extra_css, "theme.extra_css", |key, it| is_safe(key, it, Use::Link));
    retain(&mut theme.extra_javascript, "theme.extra_javascript", |key, it| {
        is_safe(key, it.path(), Use::Link)
    });
}

/// The settings that are HTML, each with its key.
fn html_settings(config: &mut Config) -> impl Iterator<Item = (String, &mut String)> {
    let Theme { analytics, consent, .. } = &mut config.theme;
    let single = [
        ("copyright", config.copyright.as_mut()),
        ("announcement", config.announcement.as_mut()),
        ("theme.analytics.html", analytics.html.as_mut()),
        ("theme.consent.description", consent.as_mut().and_then(|it| it.description.as_mut())),
    ];
    let ratings = analytics.feedback.iter_mut().flat_map(|it| &mut it.ratings).enumerate();
    let notes = ratings.filter_map(|(index, rating)| {
        Some((format!("theme.analytics.feedback.ratings.{index}.note"), rating.note.as_mut()?))
    });
    single.into_iter().filter_map(|(key, html)| Some((key.to_owned(), html?))).chain(notes)
}

/// Keeps the items of the list at `key` that pass a test, which is given the key of each.
fn retain<T>(items: &mut Vec<T>, key: &str, mut passes: impl FnMut(&str, &T) -> bool) {
    let mut keys = (0..).map(|index: usize| child_key(key, index));
    items.retain(|item| keys.next().is_some_and(|key| passes(&key, item)));
}
