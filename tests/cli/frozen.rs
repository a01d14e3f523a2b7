//! What users stored with format 1 still opens whole.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Site, files_in, repository};

const FROZEN: &str = "tests/fixtures/format-1/site";

#[test]
fn the_frozen_site_builds_with_its_settings_and_its_baseline() {
    let site = Site::copy_of(FROZEN);
    assert_eq!(site.check().places(), ["pages/guide/jobs.md:8:12 missing-image"]);
    site.run(&["build", "--strict"]).exits(0);
    let home = site.read("public/index.html");
    for part in [
        "lang=\"en-GB\"",
        "<b>Monday</b>",
        "desk@example.org",
        "GROMACS on Cedar",
        "==as typed==",
        "Message Passing",
        "High-performance",
        "own.css",
        "example.org/chat",
    ] {
        assert!(home.contains(part), "{part} is not in:\n{home}");
    }
    assert!(site.read("public/old/index.html").contains("../guide/jobs/#größe_wählen"));
    assert!(site.article("guide/tags/").contains("id=\"tag:slurm\""));
}

#[test]
fn the_frozen_output_record_still_says_what_a_build_may_replace() {
    let site = Site::new()
        .file(
            "public/.clusterdoc-output.json",
            include_str!("../fixtures/format-1/output-record.json"),
        )
        .file("public/index.html", "old")
        .file("public/retired/index.html", "old")
        .file("public/CNAME", "mine")
        .build();
    assert!(
        site.article("").contains("Home")
            && !site.path("public/retired").exists()
            && site.path("public/CNAME").exists()
    );
}

#[test]
fn the_frozen_kept_blocks_are_known_to_be_as_fix_wrote_them() {
    let site = Site::copy_of("tests/fixtures/format-1/kept-blocks");
    // With other figures, each block is stale, and only its checksum makes the fix safe.
    site.write("content/cluster.toml", site.read("content/cluster.toml").replace("days", "hours"));
    assert_eq!(site.check().rules(), ["stale-block"; 4]);
    site.run(&["check", "--fix"]).exits(0);
    assert!(!site.read("content/index.md").contains("days"));
}

#[test]
fn a_newer_format_is_refused_by_name() {
    for file in ["site.toml", "content/a/cluster.toml"] {
        let run = Site::new().file(file, "format = 2\nfuture = true\n").check().exits(1);
        assert_eq!(run.places(), [format!("{file}:1:10 newer-format")]);
    }
    let site = Site::new().file("public/.clusterdoc-output.json", "{\"format\": 2}");
    assert!(site.run(&["build"]).exits(2).stderr.contains("has format 2"));
}

/// Adds each key of a schema, as `Type.key`, to `all`, and those that `value` has to `used`.
fn visit(
    root: &Value,
    schema: &Value,
    name: &str,
    value: &Value,
    all: &mut BTreeSet<String>,
    used: &mut BTreeSet<String>,
) {
    if let Some(name) = schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
        if !value.is_null() {
            visit(root, &root["definitions"][name], name, value, all, used);
        }
        return;
    }
    for choice in
        ["anyOf", "oneOf", "allOf"].iter().filter_map(|key| schema[key].as_array()).flatten()
    {
        visit(root, choice, name, value, all, used);
    }
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        all.insert(format!("{name}.{key}"));
        if let Some(value) = value.get(key) {
            used.insert(format!("{name}.{key}"));
            visit(root, inner, name, value, all, used);
        }
    }
    for item in value.as_array().into_iter().flatten() {
        visit(root, &schema["items"], name, item, all, used);
    }
    for item in value.as_object().into_iter().flat_map(|map| map.values()) {
        visit(root, &schema["additionalProperties"], name, item, all, used);
    }
}

#[test]
fn the_frozen_site_uses_every_key() {
    let files = files_in(&repository(FROZEN));
    for kind in ["site", "cluster"] {
        let schema: Value =
            serde_json::from_str(&Site::empty().run(&["schema", kind]).stdout).unwrap();
        let (mut all, mut used) = (BTreeSet::new(), BTreeSet::new());
        for (_, bytes) in files.iter().filter(|(path, _)| path.ends_with(&format!("{kind}.toml"))) {
            visit(&schema, &schema, kind, &toml::from_slice(bytes).unwrap(), &mut all, &mut used);
        }
        assert!(all.len() > 50);
        assert_eq!(all.difference(&used).collect::<Vec<_>>(), [""; 0], "add these to {FROZEN}");
    }
}
