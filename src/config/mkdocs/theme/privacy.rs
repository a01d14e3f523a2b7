//! `extra.analytics` and `extra.consent`.

use serde_json::{Value, json};

use super::overrides;
use crate::config::mkdocs::environment;
use crate::config::mkdocs::translation::{MkdocsSetting, Translation};

pub fn translate(t: &mut Translation<'_>) {
    let consent = t.get("extra.consent");
    let is_asked = !consent.value.is_null() && *consent.value != false;
    // Material sends nothing if its dialog has no box for it.
    let box_of_analytics = consent.value["cookies"].get("analytics");
    if box_of_analytics.is_none_or(|it| it.is_string() || it.is_object()) {
        analytics(t, &t.get("extra.analytics"));
    }
    if is_asked {
        dialog(t, &consent);
    }
}

/// A text or number. One from a variable that is not allowed counts as missing, and stops nothing.
fn text(setting: &MkdocsSetting<'_>) -> Option<String> {
    let text = match setting.value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => return None,
    };
    (!text.is_empty() && environment::stand_ins(&text).next().is_none()).then_some(text)
}

fn analytics(t: &mut Translation<'_>, setting: &MkdocsSetting<'_>) {
    if setting.value.is_null() {
        return;
    }
    let (provider, property) = (setting.get("provider"), setting.get("property"));
    let typed = json!([provider.value, property.value]).to_string();
    let found = match (environment::stand_ins(&typed).next(), text(&provider).as_deref()) {
        (Some(number), _) => Err(overrides::refusal(t, number)),
        (None, None) => Err("it names no `provider`".to_owned()),
        (None, Some(name)) => {
            let partial = format!("partials/integrations/analytics/{name}.html");
            match overrides::template(t, &partial) {
                Some(source) => overrides::printed(t, source).map(|html| ("html", html)),
                None if name == "google" => Ok(("google", text(&property).unwrap_or_default())),
                None => Err(format!("`custom_dir` has no `{partial}`")),
            }
        }
    };
    match found {
        Ok((_, value)) if value.trim().is_empty() => {}
        Ok((key, value)) => t.set(&format!("theme.analytics.{key}"), value.trim(), setting),
        Err(why) => {
            let help = "mend that, or put the provider's snippet in \
                        `extra.clusterdoc.theme.analytics.html`";
            t.note(setting, format!("`extra.analytics` is left out, as {why}"), help);
        }
    }
    // The provider's template may print any key.
    setting.settle();
    feedback(t, &setting.get("feedback"));
}

fn feedback(t: &mut Translation<'_>, setting: &MkdocsSetting<'_>) {
    let rating = |rating: &MkdocsSetting<'_>| {
        let [name, icon, data, note] =
            ["name", "icon", "data", "note"].map(|it| text(&rating.get(it)));
        let name = name.or_else(|| data.clone())?;
        Some(json!({ "name": name, "icon": icon, "data": data, "note": note }))
    };
    let ratings: Vec<Value> = setting.get("ratings").items().iter().filter_map(rating).collect();
    if !ratings.is_empty() {
        let title = text(&setting.get("title")).unwrap_or_default();
        t.set("theme.analytics.feedback", json!({ "title": title, "ratings": ratings }), setting);
    }
}

fn dialog(t: &mut Translation<'_>, setting: &MkdocsSetting<'_>) {
    t.set("theme.consent.actions", json!(["accept", "manage"]), setting);
    for key in ["title", "description"] {
        t.copy_text(&format!("theme.consent.{key}"), &setting.get(key));
    }
    let typed = setting.get("actions");
    let actions = typed.items().into_iter().filter_map(|action| action.text());
    let actions: Vec<&str> =
        actions.filter(|it| ["accept", "reject", "manage"].contains(it)).collect();
    if !actions.is_empty() {
        t.set("theme.consent.actions", actions, &typed);
    }
    for (id, cookie) in setting.get("cookies").named() {
        let (name, checked) = match cookie.value {
            Value::Object(_) => (cookie.get("name").text(), *cookie.get("checked").value == true),
            Value::String(_) => (cookie.text(), true),
            _ => continue,
        };
        // Material asks GitHub for the repository's stars, which this theme never does.
        if id != "github" {
            let entry = json!({ "id": id, "name": name.unwrap_or(id), "checked": checked });
            t.push("theme.consent.cookies", entry, &cookie);
        }
    }
}
