//! Files that lie among the pages by accident: ignored ones, backups, and copies of a spec.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::preview::{Preview, wait_for};
use crate::support::{Run, Site};
use crate::withhold::{SECRET, assert_no_secret};

const SPEC: &str = "name = \"C\"\n[partitions.open]\n[partitions.quokka]\nhidden = true\n";

fn git(site: &Site, args: &[&str]) {
    let mut command = Command::new("git");
    command
        .args(args)
        .current_dir(site.path(""))
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE");
    Run::of(command).exits(0);
}

fn repository(ignored: &str) -> Site {
    let site = Site::new().file(".gitignore", ignored);
    git(&site, &["init", "-q"]);
    site
}

#[test]
fn each_source_of_ignore_rules_counts_and_a_tracked_file_is_not_ignored() {
    let site = repository("*.pem\n!open.pem\nnotes/\n")
        .file(".git/info/exclude", "*.local\n")
        .file("home/git/ignore", "*.mine\n")
        .page("a/.gitignore", "*.txt\n")
        .page("index.md", "# Home\n\nSave it as `a/x.txt`.\n\n[TAGS]\n")
        .page("notes/a.md", "---\ntags: [A]\n---\n# Quokka\n\n[x](../x.pem)\n")
        .page("notes/cluster.toml", "name = \"Quokka\"\n")
        .file("key.pem", SECRET);
    for name in ["x.pem", "x.local", "x.mine", "a/x.txt"] {
        site.write(&format!("content/{name}"), SECRET);
    }
    symlink("../key.pem", site.path("content/link")).unwrap();
    let kept = ["open.pem", "x.txt", "tracked.pem", "notes/tracked.txt"];
    kept.iter().for_each(|name| site.write(&format!("content/{name}"), ""));
    git(&site, &["add", "-f", "content/tracked.pem", "content/notes/tracked.txt"]);
    let mut command = site.command(&["build", "--strict"]);
    command.env("HOME", site.path("home")).env("XDG_CONFIG_HOME", site.path("home"));
    assert!(Run::of(command).exits(0).stderr.contains("`content/x.pem`"));
    assert_no_secret(&site, "public");
    assert!(kept.iter().all(|name| site.path("public").join(name).exists()));
}

#[test]
fn an_ignored_file_is_published_if_the_site_refers_to_it() {
    let settings = "title = \"A\"\nbase_url = \"https://example.org/hpc/\"\npublish = [\"made/asked*\"]\n\
                    nav = [\"index.md\", \"made/nav.md\", \"apps\"]\ntheme.extra_css = [\"made/a.css\"]\n";
    let home = "[a](made/page.md) ![](made/a%20b.png) <a href=\"made/raw.zip\">b</a>\n\
                <https://example.org/hpc/made/whole.zip>\n\n\
                ```sh\nwget https://example.org/hpc/made/typed.zip; unzip typed.zip\n```\n";
    let site = repository("made/\napps/*.md\n")
        .file("site.toml", settings)
        .page("index.md", home)
        .page("made/page.md", "[a](deep.html)\n")
        .page("made/deep.html", "<img srcset='deep.png 2x' onclick='fetch(`a.json?t=${t}`)'>")
        .page("made/a.css", "@import 'b.css'; /* url(unused.png) */")
        .page("made/b.css", "a { background: url(font.woff?v=1) }")
        .page("made/unused.png", SECRET)
        .page("made/nav.md", "")
        .page("apps/one.md", "");
    let files = [
        "a b.png",
        "raw.zip",
        "whole.zip",
        "typed.zip",
        "a.json",
        "deep.png",
        "font.woff",
        "asked.zip",
    ];
    files.iter().for_each(|name| site.write(&format!("content/made/{name}"), ""));
    site.run(&["build", "--strict"]).exits(0);
    assert_no_secret(&site, "public");
    for name in files.iter().chain(&["page", "nav", "../apps/one"]) {
        assert!(site.path("public/made").join(name).exists(), "{name}");
    }
}

#[test]
fn attributes_values_components_and_references_also_refer_to_files() {
    let home = "# Home\n\n![a](index.md){ data-src=\"made/lazy.png\" } [b][far]\n\n\
                Get {{ site.base_url }}made/value.zip or `https://example.org/made/code.zip`s.\n\n\
                <div markdown style=\"background: url(made/style.png)\">\n\nText\n\n</div>\n\n\
                {{ <get /> }}\n\n<!-- <a href=\"made/comment.zip\"> -->\n";
    let get = "{% component get() %}<a href=\"made/component.zip\">a</a>{% endcomponent %}";
    let site = repository("made/\n")
        .file("site.toml", "title = \"A\"\nbase_url = \"https://example.org/\"\n")
        .file("templates/components/get.html", get)
        .page("index.md", home)
        .page("made/page.md", "# Far\n")
        .page("made/comment.zip", SECRET);
    let files = ["lazy.png", "value.zip", "code.zip", "style.png", "component.zip"];
    files.iter().for_each(|name| site.write(&format!("content/made/{name}"), ""));
    site.run(&["build", "--strict"]).exits(0);
    assert_no_secret(&site, "public");
    for name in files.iter().chain(&["page"]) {
        assert!(site.path("public/made").join(name).exists(), "{name}");
    }
}

#[test]
fn an_ignored_page_needs_more_than_the_automatic_navigation_unless_it_is_the_home_page() {
    let site =
        repository("index.md\n*.local.md\n").page("a.md", "").page("a.local.md", SECRET).build();
    assert!(site.article("").contains("Home"));
    assert_no_secret(&site, "public");
}

#[test]
fn a_content_folder_that_is_generated_as_a_whole_is_published() {
    for ignored in ["content/\n*.pem\n", "content/*\n"] {
        let site = repository(ignored).page("a/b.md", "# B\n").page("x.pem", SECRET).build();
        assert!(site.path("public/a/b").exists());
        assert_no_secret(&site, "public");
    }
}

#[test]
fn a_link_to_a_generated_folder_refers_to_it() {
    let site = repository("build/\n*.pem\nmine\n")
        .file("build/api/a.md", "# A\n")
        .file("build/api/x.pem", SECRET)
        .file("build/notes/a.md", SECRET);
    symlink("../build/api", site.path("content/api")).unwrap();
    symlink("../build/notes", site.path("content/mine")).unwrap();
    let site = site.build();
    assert!(site.path("public/api/a").exists());
    assert_no_secret(&site, "public");
}

#[test]
fn a_private_key_is_known_in_its_usual_forms() {
    let site = Site::new()
        .page("a.ppk", "PuTTY-User-Key-File-3: ssh-rsa\nquokka\n")
        .page("b.json", "{\"id\": 1, \"private_key\": \"-----BEGIN PRIVATE KEY-----\\nquokka\"}")
        .page("c.yml", "key: |\n  -----BEGIN RSA PRIVATE KEY-----\n  quokka\n")
        .page("d.pem", "-----BEGIN PUBLIC KEY-----\n")
        .build();
    assert_no_secret(&site, "public");
    assert!(site.path("public/d.pem").exists());
}

#[test]
fn the_preview_publishes_an_ignored_file_once_it_is_linked() {
    let site = repository("*.zip\n").page("a.zip", "made");
    let preview = Preview::of(&site, &[]);
    preview.settled();
    assert_eq!(preview.get("a.zip").status, 404);
    site.write("content/index.md", "# Home\n\n[a](a.zip)\n");
    preview.shows("a.zip", "made");
    site.write("content/index.md", "# Home\n");
    wait_for(|| (preview.get("a.zip").status == 404).then_some(()).ok_or("its removal".into()));
    site.write(".gitignore", "");
    preview.shows("a.zip", "made");
}

#[test]
fn an_ignored_dot_file_is_never_included() {
    for secret in [".env.yml", ".keys/a.yml"] {
        let machine = || repository(".env*\n.keys/\n").file(secret, "site_description: quokka\n");
        let linked = |link: &str| {
            let site = machine().file("templates/x.html", "");
            symlink(site.path(secret), site.path(link)).unwrap();
            site
        };
        let inheriting = machine().file("mkdocs.yml", format!("site_name: A\nINHERIT: {secret}\n"));
        std::fs::remove_file(inheriting.path("site.toml")).unwrap();
        for site in [
            machine().page("a.md", format!("--8<-- \"{secret}\"\n")),
            machine().file("site.toml", format!("title = \"A\"\ndata.d = \"{secret}\"\n")),
            linked("content/a.md"),
            linked("templates/base.html"),
            linked("part.txt").page("a.md", "--8<-- \"part.txt\"\n"),
            inheriting,
        ] {
            assert!(site.check().exits(1).rules().contains(&"forbidden-path".to_owned()));
            std::fs::create_dir(site.path("public")).unwrap();
            assert!(!site.run(&["build", "--allow-errors"]).stderr.contains(SECRET));
            assert_no_secret(&site, "public");
        }
    }
    let site = repository("made.txt\n").file(".ci.yml", "one\n").file("made.txt", "two\n");
    let site = site.page("a.md", "--8<-- \".ci.yml\"\n--8<-- \"made.txt\"\n").build();
    assert!(site.article("a/").contains("one") && site.article("a/").contains("two"));
}

#[test]
fn backups_slurm_output_and_the_baseline_are_not_published_by_accident() {
    let site = Site::new()
        .file("site.toml", "title = \"A\"\nbaseline = \"content/quokka.json\"\n")
        .page("index.md", "[The output](sample.txt)\n")
        .page("sample.txt", "PartitionName=open\n")
        .page("nodes.txt", "NodeName=quokka NodeAddr=192.0.2.1\n")
        .page("qos", "Name|Priority|MaxWall\nquokka|0|\n")
        .page("threshold", "");
    for name in ["index.md.save", "index.md.save.1", "job.sh.old", "a.md.2025", "logo.svg.BAK2"] {
        site.write(&format!("content/{name}"), SECRET);
    }
    site.run(&["check", "--write-baseline"]).exits(0);
    site.run(&["build", "--strict"]).exits(0);
    assert_no_secret(&site, "public");
    assert!(site.path("public/sample.txt").exists() && site.path("public/threshold").exists());
}

#[test]
fn a_copy_of_a_spec_is_known_by_its_content() {
    let utf16: Vec<u8> = SPEC.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let site = Site::new()
        .page("c/cluster.toml", SPEC)
        .page("index.md", "[a](a.txt)\n")
        .page("a.txt", SPEC)
        .page("d/image.png", SPEC)
        .file("assets/x", SPEC)
        .page(
            "broken",
            SPEC.replace("\"C\"", "\"C").replace("[partitions.open]", "[partitions.open"),
        )
        .page("older.toml", SPEC.replace("hidden = true", ""))
        .page("latin", [b"# J\xfclich\r\n", SPEC.replace('\n', "\r\n").as_bytes()].concat())
        .page("wide", utf16)
        .page("change.patch", "@@ -2 +2,3 @@\n+[partitions.quokka]\n+hidden = true\n")
        .page("pixi.toml", "[project]\nname = \"C\"\n[tasks.a]\nhidden = true\n[features]\n")
        .page("example.toml", "name = \"Example\"\n[partitions.batch]\n")
        .build();
    assert_no_secret(&site, "public");
    assert!(site.path("public/pixi.toml").exists() && site.path("public/example.toml").exists());
}

#[test]
fn no_page_snippet_or_data_shows_a_spec_that_hides_something() {
    let data = "title = \"A\"\ndata.d = \"copy.toml\"\n";
    for (path, text, rule) in [
        ("content/a.md", "```\n--8<-- \"content/c/cluster.toml\"\n```\n", "forbidden-path"),
        ("content/a.md", "--8<-- \"copy.toml:3:3\"\n", "forbidden-path"),
        ("site.toml", data, "forbidden-path"),
        ("content/copy.md", SPEC, "maybe-withheld"),
    ] {
        let site =
            Site::new().page("c/cluster.toml", SPEC).file("copy.toml", SPEC).file(path, text);
        assert_eq!(site.check().exits(1).rules(), [rule]);
        site.write("content/b.md", "{% for name in data.d.partitions %}{{ data.d.partitions }}\n");
        site.run(&["build", "--allow-errors"]).exits(0);
        assert_no_secret(&site, "public");
    }
}
