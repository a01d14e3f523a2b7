//! The settings of MkDocs itself.

use base::url::{self, Base};
use serde_json::{Value, json};

use super::environment;
use super::translation::{MkdocsSetting, Translation};

pub fn translate(t: &mut Translation<'_>) {
    for (ours, theirs) in [
        ("title", "site_name"),
        ("description", "site_description"),
        ("base_url", "site_url"),
        ("copyright", "copyright"),
    ] {
        t.copy_text(ours, &t.get(theirs));
    }
    let docs = t.get("docs_dir");
    t.set("content", docs.text().unwrap_or("docs"), &docs);
    t.copy("urls.directories", &t.get("use_directory_urls"));
    // The preview watches whatever is read.
    t.get("watch").settle();
    if t.from.value["site_dir"] == "public" {
        t.get("site_dir").settle();
    }
    excluded_pages(t);
    nav(t);
    repository(t);
    validation(t);

    let extra = t.get("extra");
    if let Some(values) = extra.value.as_object() {
        // Any key may be a value for pages to print.
        extra.pass_over(values.keys().map(String::as_str));
        let mut values = values.clone();
        values.shift_remove("clusterdoc");
        // Material's own key often names a variable, whose absence only turns analytics off.
        if let Some(Value::Object(analytics)) = values.get_mut("analytics") {
            analytics.retain(|_, it| environment::stand_ins(&it.to_string()).next().is_none());
        }
        t.set("extra", values, &extra);
    }
}

fn excluded_pages(t: &mut Translation<'_>) {
    t.push("exclude", "/templates/", &t.get("docs_dir"));
    // Each is a list of its own, so a `!` in one brings back nothing that the other leaves out.
    for (ours, theirs) in [
        ("exclude", "exclude_docs"),
        ("withhold.patterns", "draft_docs"),
        ("navigation.exclude", "not_in_nav"),
    ] {
        let setting = t.get(theirs);
        for line in setting.items().iter().filter_map(MkdocsSetting::text).flat_map(str::lines) {
            let pattern = line.split(" #").next().unwrap_or(line).trim();
            if !pattern.is_empty() && !pattern.starts_with('#') {
                t.push(ours, pattern, &setting);
            }
        }
    }
}

fn nav(t: &mut Translation<'_>) {
    let nav = t.get("nav");
    if !nav.items().is_empty() {
        t.copy("nav", &nav);
        t.set("nav", nav_list(nav.value), &nav);
    }
}

/// MkDocs also takes a table in place of a list, and a section with nothing in it.
fn nav_list(list: &Value) -> Value {
    let titled = |(title, target): (&String, &Value)| match target {
        Value::Array(_) | Value::Object(_) | Value::Null => json!({ title: nav_list(target) }),
        _ => json!({ title: target }),
    };
    let entries = |item: &Value| match item {
        Value::Object(map) => map.iter().map(titled).collect(),
        Value::Null => Vec::new(),
        _ => vec![item.clone()],
    };
    match list {
        Value::Array(items) => items.iter().flat_map(entries).collect(),
        other => entries(other).into(),
    }
}

fn repository(t: &mut Translation<'_>) {
    let repository = t.get("repo_url");
    t.copy_text("repository.url", &repository);
    t.copy_text("repository.name", &t.get("repo_name"));
    let address = repository.text().unwrap_or("");
    let (template, uri) = (t.get("edit_uri_template"), t.get("edit_uri"));
    let path = match (template.text(), uri.value) {
        (Some(template), _) => template.replace("{path!q}", "{path}"),
        (_, Value::String(uri)) if uri.is_empty() => return,
        (_, Value::String(uri)) => format!("{}/{{path}}", uri.trim_end_matches('/')),
        _ => match default_edit_uri(address, "docs") {
            Some(uri) => format!("{uri}/{{path}}"),
            None => return,
        },
    };
    let edit_url = if url::is_external(&path) {
        path
    } else if address.is_empty() {
        return;
    } else if path.starts_with(['?', '#']) {
        format!("{address}{path}")
    } else if path.starts_with('/') {
        address.split('/').take(3).collect::<Vec<_>>().join("/") + &path
    } else {
        format!("{}/{path}", address.trim_end_matches('/'))
    };
    t.set("repository.edit_url", edit_url.replace("{path_noext!q}", "{path_noext}"), &uri);
}

/// Where the folder `docs` is edited within a repository, if its host is a well-known one.
pub fn default_edit_uri(repository: &str, docs: &str) -> Option<String> {
    match repository.split('/').nth(2)?.to_lowercase().as_str() {
        "github.com" | "gitlab.com" => Some(format!("edit/master/{docs}")),
        "bitbucket.org" => Some(format!("src/default/{docs}")),
        _ => None,
    }
}

fn validation<'a>(t: &mut Translation<'a>) {
    // Each of these may be written under `validation`, or one level further down.
    let find = |t: &Translation<'a>, group: &str, name: &str| {
        let keys = [format!("validation.{group}.{name}"), format!("validation.{name}")];
        keys.map(|key| t.get(&key)).into_iter().find(|setting| setting.text().is_some())
    };
    for (rule, group, name) in [
        ("broken-link", "links", "not_found"),
        ("broken-fragment", "links", "anchors"),
        ("broken-nav-entry", "nav", "not_found"),
    ] {
        if let Some(setting) = find(t, group, name).filter(|it| it.text() == Some("ignore")) {
            t.set(&format!("rules.{rule}"), "off", &setting);
        }
    }
    // MkDocs leaves `/x` alone. Unless the site has its host to itself, that may be someone else's.
    let absolute = find(t, "links", "absolute_links").and_then(|setting| setting.text());
    let site_url = t.get("site_url");
    let owns_host = site_url.text().and_then(Base::parse).is_some_and(|base| base.path() == "/");
    t.set("urls.shared_host", !owns_host && absolute != Some("relative_to_docs"), &site_url);
}
