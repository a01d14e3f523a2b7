//! What a build does to its output folder, and what it never does.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::preview::wait_for;
use crate::support::{Run, Site, files_in};
use crate::users::unprivileged;

fn public(site: &Site) -> Vec<(String, Vec<u8>)> {
    files_in(&site.path("public"))
}

fn write_pages(site: &Site, word: &str) {
    for number in 0..150 {
        site.write(&format!("content/{}/{word}-{number}.md", number % 10), format!("# {word}\n"));
        site.write(&format!("content/{}/{number}.md", number % 10), format!("# {word} {number}\n"));
    }
}

/// Two sites that share half of their addresses, each built into its own `public`.
fn two_sites() -> [Site; 2] {
    ["old", "new"].map(|word| {
        let site = Site::new();
        write_pages(&site, word);
        site.build()
    })
}

fn build_into(site: &Site, out: &Site) -> Command {
    let mut command = site.command(&["build", "--out", out.path("public").to_str().unwrap()]);
    command.stderr(Stdio::null());
    command
}

#[test]
fn an_output_that_holds_or_lies_in_a_source_is_refused() {
    let site = Site::new().page("index.md", "--8<-- \"parts/a.md\"\n").file("parts/a.md", "A\n");
    symlink("content", site.path("link")).unwrap();
    let before = files_in(&site.path(""));
    for out in [
        ".",
        "..",
        "content",
        "content/out",
        "link/out",
        "new/../content",
        "templates",
        "assets/x",
        "parts",
        ".git/x",
    ] {
        assert!(
            site.run(&["build", "--out", out]).exits(2).stderr.contains("choose another `--out`"),
            "{out}"
        );
    }
    assert_eq!(files_in(&site.path("")), before);
}

#[test]
fn only_what_an_earlier_build_wrote_is_deleted() {
    let site = Site::new()
        .page("old.md", "# Zebra\n")
        .file("public/thesis.tex", "mine")
        .file("public/.git/HEAD", "mine")
        .build();
    site.write("public/old/notes.txt", "mine");
    fs::rename(site.path("content/old.md"), site.path("content/new.md")).unwrap();
    let site = site.build();
    for kept in ["thesis.tex", ".git/HEAD", "old/notes.txt"] {
        assert_eq!(site.read(&format!("public/{kept}")), "mine");
    }
    assert!(!site.path("public/old/index.html").exists());
    let mentions = |(_, bytes): &(String, Vec<u8>)| String::from_utf8_lossy(bytes).contains("old/");
    assert_eq!(public(&site).into_iter().find(mentions), None);
}

#[test]
fn a_file_that_no_build_wrote_is_not_replaced() {
    let site = Site::new().file("public/index.html", "mine");
    assert!(site.run(&["build"]).exits(2).stderr.contains("`index.html` is in the way"));
    assert_eq!(public(&site), [("index.html".to_owned(), b"mine".to_vec())]);
}

#[test]
fn a_file_may_become_a_folder_and_back() {
    let site = Site::new().page("a", "file").build();
    fs::remove_file(site.path("content/a")).unwrap();
    let site = site.page("a/b.md", "# B\n").build();
    assert!(site.article("a/b/").contains("B"));
    fs::remove_dir_all(site.path("content/a")).unwrap();
    assert_eq!(site.page("a", "again").build().read("public/a"), "again");
}

#[test]
fn neither_links_nor_a_forged_record_lead_out_of_the_output() {
    let outside = Site::empty().file("index.html", "theirs");
    let site = Site::new()
        .page("jobs.md", "# Jobs\n")
        .file("keep.txt", "mine")
        .file("public/.git/HEAD", "mine");
    let files = [
        "../keep.txt",
        ".git/HEAD",
        "gone/index.html",
        outside.path("index.html").to_str().unwrap(),
    ]
    .map(str::to_owned);
    site.write(
        "public/.clusterdoc-output.json",
        serde_json::json!({ "format": 1, "files": files }).to_string(),
    );
    symlink(outside.path(""), site.path("public/gone")).unwrap();
    symlink(outside.path(""), site.path("public/jobs")).unwrap();
    site.run(&["build"]).exits(2);
    fs::remove_file(site.path("public/jobs")).unwrap();
    let site = site.build();
    assert_eq!(
        [site.read("keep.txt"), site.read("public/.git/HEAD"), outside.read("index.html")],
        ["mine", "mine", "theirs"]
    );

    let linked = Site::new();
    symlink(outside.path(""), linked.path("public")).unwrap();
    assert!(linked.run(&["build"]).exits(2).stderr.contains("leaves the site"));
}

#[test]
fn a_rebuild_leaves_unchanged_files_untouched() {
    let site = Site::birch().page("a.md", "# A\n\none\n").page("logo.png", [0, 1, 2]).build();
    let stamps = |site: &Site| -> Vec<_> {
        let stamp = |path: &str| {
            fs::metadata(site.path(&format!("public/{path}")))
                .map(|m| (m.ino(), m.modified().unwrap()))
        };
        public(site)
            .into_iter()
            .filter(|(path, _)| !path.starts_with("search/"))
            .map(|(path, _)| (stamp(&path).unwrap(), path))
            .collect()
    };
    let before = stamps(&site);
    let site = site.page("a.md", "# A\n\n*one*\n").build();
    let changed: Vec<String> = stamps(&site)
        .into_iter()
        .filter(|file| !before.contains(file))
        .map(|(_, path)| path)
        .collect();
    assert_eq!(changed, ["a/index.html"]);
}

#[test]
fn a_build_with_errors_changes_nothing_and_names_the_ways_forward() {
    let site = Site::new().build();
    let before = public(&site);
    site.write("content/index.md", "# Changed\n\n{{ site.titel }}\n");
    let stderr = site.run(&["build"]).exits(1).stderr;
    assert!(stderr.contains("--allow-errors") && stderr.contains("--write-baseline"));
    assert_eq!(public(&site), before);
    site.run(&["build", "--allow-errors"]).exits(0);
    assert!(site.article("").contains("Changed"));
}

#[test]
fn a_write_that_fails_changes_nothing() {
    let site = Site::new().build();
    let before = public(&site);
    let site = site.page("index.md", "# Changed\n").page("large.bin", vec![1; 4 << 20]);
    // With the signal ignored, a write past the limit fails as it does on a full disk.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1024; exec \"$0\" build",
        env!("CARGO_BIN_EXE_clusterdoc"),
    ]);
    limited.current_dir(site.path(""));
    assert!(Run::of(limited).exits(2).stderr.contains("large.bin"));
    assert_eq!(public(&site), before);
    assert!(site.build().article("").contains("Changed"));
}

#[test]
fn after_a_kill_every_file_is_whole_and_the_next_build_repairs_the_site() {
    let sites = two_sites();
    let whole = [public(&sites[0]), public(&sites[1])].concat();
    let out = Site::empty();
    let record = || fs::read(out.path("public/.clusterdoc-output.json")).ok();
    let is_staging = || {
        fs::read_dir(out.path("public"))
            .unwrap()
            .flatten()
            .any(|e| e.file_name().to_string_lossy().contains("staging"))
    };
    for round in 0..4 {
        assert!(build_into(&sites[0], &out).status().unwrap().success());
        assert_eq!(public(&out), public(&sites[0]));
        let before = record();
        let mut child = build_into(&sites[1], &out).spawn().unwrap();
        // Once while files are staged, once while they are moved into place.
        let is_due = || if round % 2 == 0 { is_staging() } else { record() != before };
        while !is_due() && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        for file in public(&out).iter().filter(|(path, _)| !path.starts_with(".clusterdoc-")) {
            assert!(whole.contains(file), "{} is not whole", file.0);
        }
    }
    assert!(build_into(&sites[1], &out).status().unwrap().success());
    assert_eq!(public(&out), public(&sites[1]));
}

#[test]
fn two_builds_at_once_do_not_mix() {
    let sites = two_sites();
    let out = Site::empty().file("public/.clusterdoc-lock", "");
    // Holding the lock until both wait for it makes them start together.
    let lock = fs::File::options().append(true).open(out.path("public/.clusterdoc-lock")).unwrap();
    lock.lock().unwrap();
    let children = sites.each_ref().map(|site| {
        let log = fs::File::create(site.path("log")).unwrap();
        build_into(site, &out).stderr(log).spawn().unwrap()
    });
    wait_for(|| {
        sites
            .iter()
            .all(|site| site.read("log").contains("Waiting"))
            .then_some(())
            .ok_or("both builds".to_owned())
    });
    drop(lock);
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    assert!(sites.iter().any(|site| public(site) == public(&out)));
}

#[test]
fn the_output_is_the_same_for_any_number_of_threads() {
    let site = Site::copy_of("tests/fixtures/format-1/site");
    write_pages(&site, "page");
    let [one, many] = ["1", "7"].map(|threads| {
        let mut command = site.command(&["build", "--out", threads]);
        command.env("RAYON_NUM_THREADS", threads);
        Run::of(command).exits(0);
        files_in(&site.path(threads))
    });
    assert!(one == many);
}

#[test]
fn two_sources_of_one_output_are_an_error_that_names_both() {
    for (first, second) in [("gpu.md", "gpu/index.md"), ("gpu.md", "gpu/index.html")] {
        let run = Site::new().page(first, "A").page(second, "B").check().exits(1);
        assert_eq!(run.rules(), ["duplicate-output"]);
        assert!(
            run.stdout.contains(&format!("content/{first}"))
                && run.stdout.contains(&format!("content/{second}"))
        );
    }
    for (first, second) in
        [("search.md", "a.md"), ("birch/cluster.json", "a.md"), ("gpu", "gpu.md")]
    {
        assert_eq!(
            Site::birch().page(first, "A").page(second, "B").check().exits(1).rules(),
            ["duplicate-output"],
            "{first}"
        );
    }
}

#[test]
fn an_index_page_wins_over_a_readme_and_a_sites_own_404_page_over_ours() {
    let site = Site::new()
        .page("README.md", "# Read me\n")
        .page("404.html", "mine")
        .page("a.md", "[home](README.md)");
    site.run(&["build", "--strict"]).exits(0);
    assert!(site.article("").contains("Home"));
    assert_eq!(site.read("public/404.html"), "mine");
}

#[test]
fn a_readme_that_gives_way_leaves_the_folders_of_the_navigation_whole() {
    let site = Site::new()
        .file("site.toml", "title = \"Docs\"\nnav = [\"hardware-guides\"]\n")
        .page("README.md", "# Read me\n")
        .page("hardware-guides/gpu.md", "# Accelerators\n")
        .build();
    assert!(site.read("public/index.html").contains("href=\"hardware-guides/gpu/\""));
}

#[test]
fn check_finds_a_template_that_fails_only_on_what_a_page_says() {
    let template = "{% if \"zebra\" in page.content %}{{ nothing }}{% endif %}";
    let site = Site::new().file("templates/page.html", template);
    site.check().exits(0);
    site.page("a.md", "A zebra.\n").check().exits(1);
}

#[test]
fn a_broken_template_removes_no_file_when_errors_are_allowed() {
    let site = Site::new().build();
    let paths = |site: &Site| public(site).into_iter().map(|(path, _)| path).collect::<Vec<_>>();
    let before = paths(&site);
    site.write("templates/404.html", "{% if %}");
    site.run(&["build", "--allow-errors"]).exits(0);
    assert_eq!(paths(&site), before);
}

#[test]
fn a_folder_that_cannot_be_written_leaves_the_whole_site_as_it_was() {
    let set_mode = |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode));
    // Each folder has a page that changes, goes or comes.
    for (folder, mode) in [("3/3", 0o555), ("5/old-5", 0o555), ("5/old-5", 0o000), ("7", 0o555)] {
        let site = Site::new().page("swap", "file").page("back/a.md", "# A\n");
        write_pages(&site, "old");
        let site = site.build();
        let before = public(&site);
        fs::remove_dir_all(site.path("content")).unwrap();
        let site = site.page("index.md", "# New\n").page("swap/a.md", "# A\n").page("back", "file");
        write_pages(&site, "new");

        let locked = site.path(&format!("public/{folder}"));
        set_mode(&locked, mode).unwrap();
        let stderr = Run::of(unprivileged(&site, &["build"])).exits(2).stderr;
        assert!(stderr.contains(&format!("public/{folder}/")), "{stderr}");
        set_mode(&locked, 0o755).unwrap();
        assert!(public(&site) == before, "{folder}");

        Run::of(unprivileged(&site, &["build"])).exits(0);
        assert!(site.article("3/3/").contains("new") && !site.path("public/5/old-5").exists());
    }
}
