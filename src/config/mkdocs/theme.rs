//! The settings of Material for MkDocs.

mod features;
mod overrides;
mod privacy;

use html5gum::{Token, Tokenizer};
use serde_json::Value;

use super::ZENSICAL_FILE;
use super::translation::{MkdocsSetting, Translation};
use crate::markdown::icons;

pub fn translate(t: &mut Translation<'_>) {
    let theme = t.get("theme");
    t.set("theme.overrides", false, &theme);
    t.copy_text("theme.logo", &theme.get("logo"));
    t.copy_text("theme.favicon", &theme.get("favicon"));
    t.copy_text("theme.direction", &theme.get("direction"));
    t.copy_text("language", &theme.get("locale"));
    t.copy_text("language", &theme.get("language"));
    site_name(t);
    variant(t, &theme.get("variant"));
    features::translate(t, &theme);
    palette(t, &theme.get("palette"));
    chosen_icons(t, &theme.get("icon"));
    overrides::translate(t, &theme.get("custom_dir"));
    privacy::translate(t);

    for style in t.get("extra_css").items() {
        t.push("theme.extra_css", style.value.clone(), &style);
    }
    for script in ["extra.polyfills", "extra_javascript"].map(|key| t.get(key).items()).concat() {
        t.push("theme.extra_javascript", script.value.clone(), &script);
    }
    extra(t);
    unsupported(t, &theme);
}

/// Material prints the name as HTML, and our title is text.
fn site_name(t: &mut Translation<'_>) {
    let setting = t.get("site_name");
    let Some(html) = setting.text().filter(|name| name.contains(['&', '<'])) else { return };
    let mut text = String::new();
    for token in Tokenizer::new(html).flatten() {
        match token {
            Token::String(part) => text.push_str(&String::from_utf8_lossy(&part.value)),
            Token::StartTag(tag) if *tag.name == b"br" => text.push(' '),
            _ => {}
        }
    }
    if !text.trim().is_empty() {
        t.set("title", text.trim(), &setting);
    }
}

/// Zensical's own look has a header in the page's colours, and a site's logo is made for that.
fn variant(t: &mut Translation<'_>, setting: &MkdocsSetting<'_>) {
    let is_zensical = t.from.places.source().path == ZENSICAL_FILE;
    if setting.text().map_or(is_zensical, |name| name == "modern") {
        t.set("theme.plain_header", true, setting);
    }
}

/// The options of the plugin `glightbox`, and of Zensical's extension of that name.
pub fn zoom(t: &mut Translation<'_>, options: &MkdocsSetting<'_>) {
    t.set("theme.zoom.enabled", true, options);
    let automatic = options.get("auto");
    if *automatic.value == false {
        t.set("theme.zoom.manual", true, &automatic);
    }
    let same = "manual skip_classes auto_caption caption_position loop zoomable draggable effect \
                slide_effect shadow";
    for name in same.split_whitespace() {
        t.copy(&format!("theme.zoom.{name}"), &options.get(name));
    }
    for name in ["width", "height", "background"] {
        t.copy_text(&format!("theme.zoom.{name}"), &options.get(name));
    }
    t.copy("theme.zoom.touch_navigation", &options.get("touchNavigation"));
    // The images of the other scheme are always left out of a gallery.
    options.pass_over(["auto_themed"]);
}

/// The keys of `extra` that Material reads. As the rest is the site's own, any shape may be there.
fn extra(t: &mut Translation<'_>) {
    for (ours, theirs, keys, needed) in [
        ("theme.social", "extra.social", ["link", "icon", "name"], 1),
        ("theme.languages", "extra.alternate", ["link", "name", "lang"], 2),
    ] {
        for link in t.get(theirs).items() {
            let fields = keys.into_iter().filter_map(|key| Some((key, link.get(key).text()?)));
            let fields: Value = fields.collect();
            if keys[..needed].iter().all(|&key| fields[key].is_string()) {
                t.push(ours, fields, &link);
            }
        }
    }
    let homepage = t.get("extra.homepage");
    if let Some(address) = homepage.text() {
        t.set("theme.homepage", address, &homepage);
    }
    let statuses = t.get("extra.status");
    let named = statuses.named();
    if !named.is_empty() {
        let meanings = named.iter().map(|(name, meaning)| (*name, meaning.text().unwrap_or(name)));
        t.set("theme.statuses", meanings.collect::<Value>(), &statuses);
    }
}

/// Notes the settings of Material that have no equal here.
fn unsupported(t: &mut Translation<'_>, theme: &MkdocsSetting<'_>) {
    let name = theme.get("name");
    if let Some(other) = name.text().or(theme.text()).filter(|name| *name != "material") {
        let message = format!("the theme `{other}` does not carry over: clusterdoc has its own");
        let help = "adapt it with `extra_css`, or with `extra.clusterdoc.theme`";
        t.note(&name, message, help);
    }
    let mut note = |key: &str, applies: fn(&Value) -> bool, loss: &str, help: &str| {
        let setting = t.get(key);
        if applies(setting.value) {
            t.note(&setting, format!("`{key}` does not carry over: {loss}"), help);
        }
    };
    let help = "copy the fonts into the site, and set `--md-text-font` and `--md-code-font` in \
                `extra_css`";
    note("theme.font", Value::is_object, "nothing is loaded from Google Fonts", help);
    let help = "build each version into a folder of its own, and link them in `nav`";
    note("extra.version", Value::is_object, "there is no version selector", help);
    note("extra.tags", Value::is_object, "tags have no icons", "style `.md-tag` in `extra_css`");
    let help = "put each marker in a comment";
    note("extra.annotate", Value::is_object, "markers count only in comments", help);
    let help = "remove it, unless other sites on the host must share the answer";
    note("extra.scope", Value::is_string, "each site asks for consent by itself", help);
    let help = "commit their output as ordinary files";
    let has_items = |list: &Value| list.as_array().is_some_and(|items| !items.is_empty());
    note("extra_templates", has_items, "Jinja templates are not rendered", help);
}

fn palette(t: &mut Translation<'_>, palette: &MkdocsSetting<'_>) {
    let palettes = palette.items();
    let each = |key| palettes.iter().map(|one| one.get(key)).collect::<Vec<_>>();
    for colour in ["primary", "accent"] {
        // `custom` leaves the colour to the site's own style sheet.
        let named = each(colour).into_iter().find(|colour| colour.text().is_some());
        if let Some(named) = named.filter(|colour| colour.text() != Some("custom")) {
            t.copy(&format!("theme.{colour}"), &named);
        }
    }
    // The header always has a switch.
    each("toggle");
    let (schemes, media) = (each("scheme"), each("media"));
    if media.iter().all(|media| media.text().is_none()) {
        let is_dark = schemes.first().and_then(MkdocsSetting::text) == Some("slate");
        t.set("theme.scheme", if is_dark { "dark" } else { "light" }, palette);
    }
    let mut light = None;
    for (scheme, media) in schemes.iter().zip(&media) {
        let Some(name) = scheme.text().filter(|name| *name != "slate") else { continue };
        let is_dark = media.text().is_some_and(|media| media.contains("dark"));
        if light.is_none() && !is_dark {
            light = Some(name);
            if name != "default" {
                t.set("theme.light_scheme", name.replace(' ', "-"), scheme);
            }
        } else if light != Some(name) && name != "default" {
            let message = format!("the scheme `{name}` is not offered: the dark one is `slate`");
            t.note(scheme, message, "write its colours for `[data-md-color-scheme=\"slate\"]`");
        }
    }
}

fn chosen_icons(t: &mut Translation<'_>, setting: &MkdocsSetting<'_>) {
    let single = [("logo", "logo"), ("repository", "repo")];
    let single = single.map(|(ours, theirs)| (ours.to_owned(), setting.get(theirs)));
    let admonitions = setting.get("admonition").named().into_iter();
    let admonitions = admonitions.map(|(kind, icon)| (format!("admonitions.{kind}"), icon));
    for (key, icon) in single.into_iter().chain(admonitions) {
        let Some(name) = icon.text() else { continue };
        if icons::svg(&name.replace('/', "-")).is_some() {
            t.set(&format!("theme.icons.{key}"), name, &icon);
        } else {
            let help = "see that its name is right, or choose one that is";
            t.note(&icon, format!("the icon `{name}` is not built in"), help);
        }
    }
}
