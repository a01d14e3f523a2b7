//! A site cannot publish what lies outside it, whoever wrote it.

use std::os::unix::fs::symlink;

use crate::support::{Site, files_in};

const SECRET: &str = "hunter2";

/// A repository with a site in `repo/site`, and secrets in its `.git` and beside it.
fn machine() -> Site {
    Site::empty()
        .file("outside/secret.md", SECRET)
        .file("outside/secret.yml", format!("site_description: {SECRET}"))
        .file("repo/.git/config", SECRET)
        .file("repo/.git/secret.yml", format!("site_description: {SECRET}"))
        .file("repo/shared.md", "Shared text.\n")
        .file("repo/site/content/index.md", "# Home\n")
}

#[track_caller]
fn assert_refused(machine: &Site) {
    let check = machine.run(&["check", "--root", "repo/site", "--format", "json"]).exits(1);
    assert!(check.rules().contains(&"forbidden-path".to_owned()), "{}", check.stdout);
    let build = machine.run(&["build", "--root", "repo/site", "--allow-errors", "--out", "out"]);
    assert!(!format!("{}{}", check.stdout, build.stderr).contains(SECRET));
    if machine.path("out").exists() {
        assert!(
            files_in(&machine.path("out"))
                .iter()
                .all(|(_, bytes)| !String::from_utf8_lossy(bytes).contains(SECRET))
        );
    }
}

#[test]
fn snippets_and_settings_cannot_name_what_lies_outside_or_in_git() {
    for folder in ["../../outside", "../.git"] {
        for (file, text) in [
            ("content/a.md", "--8<-- \"@/secret.yml\"\n"),
            ("site.toml", "title = \"A\"\n[data]\nd = \"@/secret.yml\"\n"),
            ("site.toml", "title = \"A\"\ncontent = \"@\"\n"),
            ("site.toml", "title = \"A\"\nbaseline = \"@/secret.yml\"\n"),
            ("site.toml", "title = \"A\"\ntheme.static_folders = [\"@\"]\n"),
            ("mkdocs.yml", "site_name: A\ndocs_dir: content\nINHERIT: @/secret.yml\n"),
            ("mkdocs.yml", "site_name: A\ndocs_dir: content\ntheme:\n  custom_dir: @\n"),
        ] {
            let machine = machine();
            if file != "mkdocs.yml" {
                machine.write("repo/site/site.toml", "title = \"A\"\n");
            }
            machine.write(&format!("repo/site/{file}"), text.replace('@', folder));
            assert_refused(&machine);
        }
    }
}

#[test]
fn links_cannot_lead_outside_or_into_git() {
    for (target, link) in [
        ("outside/secret.md", "content/a.md"),
        ("outside/secret.md", "content/a.txt"),
        ("outside/secret.md", "content/cluster.toml"),
        ("outside", "content/folder"),
        ("outside", "assets"),
        ("outside", "templates"),
        ("repo/.git", "content/folder"),
        ("repo/.git/config", "content/a.txt"),
    ] {
        let machine = machine().file("repo/site/site.toml", "title = \"A\"\n");
        symlink(machine.path(target), machine.path(&format!("repo/site/{link}"))).unwrap();
        assert_refused(&machine);
    }
}

#[test]
fn no_pattern_brings_git_into_the_site() {
    let site = Site::new()
        .file("site.toml", "title = \"A\"\nexclude = [\"!.*\"]\n")
        .page(".git/config", SECRET)
        .page(".htaccess", "")
        .build();
    assert!(site.path("public/.htaccess").exists() && !site.path("public/.git").exists());
}

#[test]
fn the_repository_can_be_read_and_other_folders_when_the_command_allows() {
    let machine = machine().file("repo/site/site.toml", "title = \"A\"\n").file(
        "repo/site/content/index.md",
        "--8<-- \"../shared.md\"\n\n--8<-- \"../../outside/secret.md\"\n",
    );
    machine.run(&["build", "--root", "repo/site", "--allow-read", "outside"]).exits(0);
    let page = machine.read("repo/site/public/index.html");
    assert!(page.contains("Shared text.") && page.contains(SECRET));
}

#[test]
fn a_baseline_is_not_written_outside() {
    let machine = machine()
        .file("repo/site/site.toml", "title = \"A\"\nbaseline = \"../../outside/new.json\"\n");
    machine.run(&["check", "--root", "repo/site", "--write-baseline"]).exits(2);
    assert!(!machine.path("outside/new.json").exists());
}

#[test]
fn titles_and_tags_stay_text() {
    let title = "</title><script>alert(1)</script>";
    let site = Site::new()
        .file("site.toml", format!("title = \"{title}\"\nbase_url = \"https://example.org/\"\ntags.page = \"index.md\"\n"))
        .page("<script>alert(1)&.md", format!("---\ntitle: \"{title}\"\ntags: [\"{title}\"]\n---\n"))
        .build();
    for (path, bytes) in
        files_in(&site.path("public")).iter().filter(|(path, _)| path.ends_with("ml"))
    {
        assert!(!String::from_utf8_lossy(bytes).contains("<script>alert"), "{path}");
    }
}
