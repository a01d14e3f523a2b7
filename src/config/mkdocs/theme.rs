//! The settings of Material for MkDocs.

use std::path::Path;

use base::paths;
use serde_json::Value;

use super::translation::{MkdocsSetting, Translation};
use crate::world::World;

pub fn translate(t: &mut Translation<'_>) {
    let theme = t.get("theme");
    t.set("theme.overrides", false, &theme);
    t.copy_text("theme.logo", &theme.get("logo"));
    t.copy_text("theme.favicon", &theme.get("favicon"));
    t.copy_text("language", &theme.get("locale"));
    t.copy_text("language", &theme.get("language"));
    let has_indexes =
        theme.get("features").items().iter().any(|f| f.text() == Some("navigation.indexes"));
    t.set("section_page", if has_indexes { "index" } else { "none" }, &theme);
    palette(t, &theme.get("palette"));
    custom_dir(t, &theme.get("custom_dir"));

    for style in t.get("extra_css").items() {
        t.push("theme.extra_css", style.value.clone(), &style);
    }
    for script in t.get("extra_javascript").items() {
        t.push("theme.extra_javascript", script.value.clone(), &script);
    }
    for link in t.get("extra.social").items() {
        let known = ["link", "icon", "name"].into_iter();
        let fields = known.filter_map(|key| Some((key, link.get(key).text()?)));
        if link.get("link").text().is_some() {
            t.push("theme.social", fields.collect::<Value>(), &link);
        }
    }
    unsupported(t);
}

/// Notes the settings of Material that have no equal here.
fn unsupported(t: &mut Translation<'_>) {
    let mut note = |key: &str, loss: &str, help: &str| {
        let setting = t.get(key);
        if !setting.items().is_empty() {
            t.note(&setting, format!("`{key}` does not carry over: {loss}"), help);
        }
    };
    let help = "add the provider's script to `extra_javascript`";
    note("extra.analytics", "no analytics script is added", help);
    let help = "build each language as a site of its own, and link them in `nav`";
    note("extra.alternate", "there is no language selector", help);
    let help = "build each version into a folder of its own, and link them in `nav`";
    note("extra.version", "there is no version selector", help);
    let help = "the theme sets no cookie; a script that does must ask by itself";
    note("extra.consent", "there is no cookie dialog", help);
    let help = "commit their output as ordinary files";
    note("extra_templates", "Jinja templates are not rendered", help);
}

fn palette(t: &mut Translation<'_>, palette: &MkdocsSetting<'_>) {
    let palettes = palette.items();
    for colour in ["primary", "accent"] {
        // `custom` leaves the colour to the site's own style sheet.
        let named = palettes.iter().map(|one| one.get(colour)).find(|c| c.text().is_some());
        if let Some(named) = named.filter(|colour| colour.text() != Some("custom")) {
            t.copy(&format!("theme.{colour}"), &named);
        }
    }
    if palettes.iter().all(|one| one.get("media").text().is_none()) {
        let scheme = palettes.first().and_then(|first| first.get("scheme").text());
        t.set("theme.scheme", if scheme == Some("slate") { "dark" } else { "light" }, palette);
    }
}

fn custom_dir(t: &mut Translation<'_>, setting: &MkdocsSetting<'_>) {
    let (Some(folder), world) = (setting.text(), t.from.world) else { return };
    let real = world.locate(folder);
    if real.is_err() && world.kind(&world.root().join(folder)).is_err() {
        t.note(setting, format!("the folder `{folder}` does not exist"), "remove `custom_dir`");
        return;
    }
    t.push("theme.static_folders", folder, setting);
    // If the site may not read it, the walk over the static folders reports why.
    let Ok(real) = real else { return };
    let main = world.read(&paths::join(folder, "main.html")).ok();
    if let Some(banner) = main.as_ref().and_then(|main| plain_announcement(&main.text)) {
        t.set("announcement", banner, setting);
    }
    if holds_html(world, &real) {
        let message =
            format!("the Jinja templates in `{folder}` are not used; its other files are");
        let help = "put a banner in `extra.clusterdoc.announcement`; for anything else, turn on \
                    `extra.clusterdoc.theme.overrides` and write Tera templates in `templates/`";
        t.note(setting, message, help);
    }
}

fn holds_html(world: &World, folder: &Path) -> bool {
    world.entries(folder).unwrap_or_default().iter().any(|entry| {
        let path = folder.join(&entry.name);
        path.extension().is_some_and(|ending| ending == "html")
            || (entry.kind.is_dir() && holds_html(world, &path))
    })
}

/// The `announce` block of a Material override, if it is HTML with no Jinja in it.
fn plain_announcement(template: &str) -> Option<&str> {
    let mut tags = template.split("{%").filter_map(|rest| rest.split_once("%}"));
    let words = |tag: &'_ str| tag.trim_matches(['-', '+']).split_whitespace().collect::<String>();
    let (_, body) = tags.find(|(tag, _)| words(tag) == "blockannounce")?;
    let ends_here = tags.next().is_some_and(|(tag, _)| words(tag).starts_with("endblock"));
    let body = body.trim();
    let is_comment = body.starts_with("<!--") && body.find("-->") == body.len().checked_sub(3);
    let is_plain = !body.is_empty() && !is_comment && !body.contains("{{") && !body.contains("{#");
    (ends_here && is_plain).then_some(body)
}

#[cfg(test)]
mod tests {
    use super::plain_announcement;

    #[test]
    fn only_a_banner_without_jinja_carries_over() {
        let block = |body| {
            format!("{{% extends 'base.html' %}}{{%- block announce %}}{body}{{% endblock %}}")
        };
        assert_eq!(plain_announcement(&block("\n <b>Down</b> today\n")), Some("<b>Down</b> today"));
        for body in ["{{ config.x }}", "a {% if x %}b{% endif %}", "<!-- nothing now -->", " "] {
            assert_eq!(plain_announcement(&block(body)), None, "{body}");
        }
    }
}
