//! The preview. Its behaviour in a browser is tested in `tests/browser/reload.test.js`.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::preview::{Preview, wait_for};
use crate::support::{BIRCH, Run, Site, files_in};
use crate::users::{OWNER, STRANGER, is_root, unprivileged};

fn save_by_rename(site: &Site, path: &str, text: &str) {
    site.write(&format!("{path}.tmp"), text);
    fs::rename(site.path(&format!("{path}.tmp")), site.path(path)).unwrap();
}

#[test]
fn every_kind_of_source_is_watched() {
    for args in [&[][..], &["--poll"]] {
        let site = Site::birch()
            .file("site.toml", "title = \"Docs\"\n[data]\nd = \"data/d.yml\"\n")
            .file("data/d.yml", "word: one\n")
            .page("index.md", "# Home\n\n{{ data.d.word }}\n\n--8<-- \"parts/a.md\"\n");
        let preview = Preview::of(&site, args);
        preview.settled();
        site.write("content/new/page.md", "# Fresh page\n");
        preview.shows("new/page/", "Fresh page");
        site.write("content/birch/cluster.toml", BIRCH.replace("30 minutes", "35 minutes"));
        preview.shows("birch/", "35 minutes");
        site.write("data/d.yml", "word: zebra\n");
        preview.shows("", "zebra");
        site.write("parts/a.md", "A late snippet.\n");
        preview.shows("", "A late snippet.");
        site.write("assets/own.css", "p { color: red }");
        preview.shows("assets/own.css", "red");
        site.write("templates/page.html", "<html><body>Own template</body></html>");
        preview.shows("", "Own template");
    }
}

#[test]
fn a_save_by_rename_is_seen_every_time() {
    let site = Site::new();
    let preview = Preview::of(&site, &[]);
    for title in ["First", "Second", "Third"] {
        save_by_rename(&site, "site.toml", &format!("title = \"{title}\"\n"));
        preview.shows("", title);
    }
}

#[test]
fn a_replaced_content_folder_is_watched_again() {
    let site = Site::new().file("other/index.md", "# Swapped\n");
    let preview = Preview::of(&site, &[]);
    preview.settled();
    fs::remove_dir_all(site.path("content")).unwrap();
    fs::rename(site.path("other"), site.path("content")).unwrap();
    preview.shows("", "Swapped");
    preview.settled();
    site.write("content/index.md", "# Edited\n");
    preview.shows("", "Edited");
}

#[test]
fn the_missing_target_of_a_link_and_each_link_on_the_way_are_watched() {
    let site = Site::new().file("other/b.md", "# Second\n").file("links/keep", "");
    symlink("../links/a.md", site.path("content/a.md")).unwrap();
    symlink("../shared/a.md", site.path("links/a.md")).unwrap();
    let preview = Preview::of(&site, &[]);
    preview.settled();
    site.write("shared/a.md", "# First\n");
    preview.shows("a/", "First");
    preview.settled();
    fs::remove_file(site.path("links/a.md")).unwrap();
    symlink("../other/b.md", site.path("links/a.md")).unwrap();
    preview.shows("a/", "Second");
}

#[test]
fn reading_building_and_an_editors_files_start_no_rebuild() {
    let site =
        Site::new().page("index.md", "--8<-- \"content/part.md\"\n").page("part.md", "one\n");
    let preview = Preview::of(&site, &[]);
    let before = preview.settled()["version"].as_u64().unwrap();
    site.run(&["build"]).exits(0);
    site.write("content/.part.md.swp", "x");
    symlink("nobody@host.1", site.path("content/.#part.md")).unwrap();
    // Events arrive in order, so once this one has been seen, those above have been too.
    save_by_rename(&site, "content/part.md", "zebra\n");
    preview.shows("", "zebra");
    assert_eq!(preview.settled()["version"], before + 1);
}

#[test]
fn a_page_is_shown_with_its_findings_and_recovers() {
    let site = Site::birch()
        .page("birch/job.md", "# Job\n\n```\n#!/bin/sh\n#SBATCH -p debug -t 3:00:00\n```\n");
    let preview = Preview::of(&site, &[]);
    let page = preview.get("birch/job/");
    assert_eq!((page.status, &page.state()["errors"]), (200, &1.into()));
    assert!(
        page.state()["findings"][0]["text"].as_str().unwrap().contains("content/birch/job.md:5:")
    );
    site.write("content/birch/cluster.toml", BIRCH.replace("30 minutes", "4 hours"));
    assert_eq!(preview.shows("birch/job/", "\"findings\":[]").state()["errors"], 0);
}

#[test]
fn the_last_good_site_stays_while_settings_or_templates_are_broken() {
    let site = Site::new().page("index.md", "# Kept\n");
    let preview = Preview::of(&site, &[]);
    preview.settled();
    let good = preview.get("").without_reload_script();
    for (path, broken) in [("site.toml", "title = \n"), ("templates/base.html", "{% if %}")] {
        site.write(path, broken);
        assert_eq!(preview.shows("", &format!("{path}:1:")).without_reload_script(), good);
        site.write("site.toml", "title = \"Docs\"\n");
        let _ = fs::remove_dir_all(site.path("templates"));
        preview.shows("", "\"findings\":[]");
    }
}

#[test]
fn a_site_that_starts_broken_appears_once_it_is_mended() {
    let site = Site::new().file("site.toml", "title = \n");
    let preview = Preview::of(&site, &[]);
    preview.shows("", "invalid-syntax");
    site.write("site.toml", "title = \"Mended\"\n");
    assert_eq!(preview.shows("", "Mended").status, 200);
}

#[test]
fn the_site_is_served_under_its_base_path_with_a_rooted_404_page() {
    let site = Site::new()
        .file("site.toml", "title = \"Docs\"\nbase_url = \"https://example.org/hpc/\"\n")
        .page("a b.md", "# A\n");
    let preview = Preview::of(&site, &[]);
    assert_eq!(preview.base, "/hpc/");
    for (path, to) in [("/", "/hpc/"), ("/hpc", "/hpc/"), ("/hpc/a%20b?x=1", "/hpc/a%20b/?x=1")] {
        let moved = preview.request(&format!("GET {path}"), "localhost");
        assert!(
            moved.status == 307 && moved.head.contains(&format!("location: {to}\r")),
            "{}",
            moved.head
        );
    }
    let missing = preview.get("no/such/page/");
    assert_eq!(missing.status, 404);
    assert!(missing.text().contains("href=\"/hpc/assets/"));
}

#[test]
fn only_the_built_site_is_served_and_only_to_its_own_names() {
    let site = Site::birch().file(".git/config", "secret").page(".env", "secret");
    let preview = Preview::of(&site, &[]);
    for path in [
        "../site.toml",
        "%2e%2e/site.toml",
        "site.toml",
        ".git/config",
        ".env",
        "index.md",
        "birch/cluster.toml",
    ] {
        assert_eq!(preview.get(path).status, 404, "{path}");
    }
    assert_eq!(preview.request("GET /", "docs.example.org").status, 403);
    assert_eq!(preview.request("GET /", "localhost:1234").status, 200);
    assert_eq!(preview.request("POST /", "localhost").status, 405);
    assert!(preview.host.starts_with("127.0.0.1:"));
}

#[test]
fn a_range_of_any_file_is_served() {
    let video: Vec<u8> = (0..3_000_000_u32).map(|at| (at % 251) as u8).collect();
    let site = Site::new().page("a.mp4", &video).page("empty.txt", "");
    let preview = Preview::of(&site, &[]);
    let ask = |line: &str, range: &str| {
        preview.request_with(line, "localhost", &format!("Range: {range}\r\n"))
    };
    for (range, part) in [
        ("bytes=0-0", 0..1),
        ("bytes=10-19", 10..20),
        ("bytes=5-", 5..video.len()),
        ("bytes=-7", video.len() - 7..video.len()),
        ("bytes=-9999999", 0..video.len()),
        ("bytes=1000000-9999999", 1_000_000..video.len()),
    ] {
        let answer = ask("GET /a.mp4", range);
        let told = format!("content-range: bytes {}-{}/3000000", part.start, part.end - 1);
        assert!(answer.status == 206 && answer.head.contains(&told), "{}", answer.head);
        assert!(answer.head.contains("video/mp4") && answer.body == video[part], "{range}");
    }
    for (path, range, size) in [
        ("a.mp4", "bytes=3000000-", 3_000_000),
        ("a.mp4", "bytes=-0", 3_000_000),
        ("empty.txt", "bytes=0-", 0),
    ] {
        let answer = ask(&format!("GET /{path}"), range);
        assert!(answer.status == 416 && answer.head.contains(&format!("bytes */{size}")));
    }
    for range in ["bytes=9-3", "lines=1-2", "bytes=0-1,5-6", "bytes=0-1\r\nIf-Range: \"old\""] {
        let answer = ask("GET /a.mp4", range);
        assert!(answer.status == 200 && answer.body == video, "{range}");
    }
    let head = ask("HEAD /a.mp4", "bytes=0-1").head;
    assert!(head.contains("accept-ranges: bytes") && head.contains("content-length: 3000000"));
    assert_eq!(ask("GET /", "bytes=0-8").text(), "<!doctype");
    assert_eq!(ask("GET /gone.mp4", "bytes=0-8").status, 404);
}

#[test]
fn a_page_counts_the_findings_of_what_it_includes_and_no_others() {
    let parts = "--8<-- [start:a]\n[One](one.md)\n--8<-- [end:a]\n\n[Two](two.md)\n";
    let site = Site::new()
        .page("index.md", "# Home\n\n--8<-- \"parts.md:a\"\n\n[Script](job.sh)\n")
        .page("other.md", "--8<-- \"parts.md\"\n")
        .page("job.sh", "#!/bin/bash\n#SBATCH --hint=fast\nsrun a.out\n")
        .file("parts.md", parts);
    let preview = Preview::of(&site, &[]);
    preview.settled();
    let state = preview.get("").state();
    assert_eq!(state["here"], serde_json::json!({ "errors": 1, "warnings": 1 }));
    assert_eq!(state["old"], serde_json::json!({ "errors": 0, "warnings": 1 }));
}

#[test]
fn of_equal_findings_the_one_that_was_added_is_the_new_one() {
    let site = Site::new().page("a.md", "Old [link](gone.md).\n");
    let preview = Preview::of(&site, &[]);
    preview.settled();
    site.write("content/a.md", "Added [link](gone.md).\n\nOld [link](gone.md).\n");
    let findings = preview.shows("", "content/a.md:3:").state()["findings"].take();
    assert_eq!([&findings[0]["group"], &findings[1]["group"]], ["new", "old"]);
    assert!(findings[0]["text"].as_str().unwrap().contains("Added"));
}

/// The answer that a user gets from a preview.
fn asked_by(user: u32, preview: &Preview, path: &str, cookie: &str) -> String {
    let script = r#"exec 3<>"/dev/tcp/127.0.0.1/${0##*:}"
        printf 'GET /%s HTTP/1.0\r\nHost: localhost\r\nCookie: %s\r\n\r\n' "$1" "$2" >&3; cat <&3"#;
    let mut command = Command::new("bash");
    command.args(["-c", script, &preview.host, path, cookie]).current_dir("/").uid(user);
    Run::of(command).exits(0).stdout
}

#[test]
fn only_its_owner_and_those_with_the_key_can_read_a_preview() {
    let sites = [(); 2].map(|()| Site::new().page("draft.md", "# Zebra\n"));
    let local = Preview::start(unprivileged(&sites[0], &["serve", "--port", "0"]));
    let shared =
        Preview::start(unprivileged(&sites[1], &["serve", "--port", "0", "--host", "0.0.0.0"]));
    assert!(local.get("draft/").text().contains("Zebra"));
    assert!(local.query.is_empty() && shared.query.starts_with("?key="));
    if !is_root(&sites[0]) {
        return;
    }
    for preview in [&local, &shared] {
        assert!(asked_by(OWNER, preview, "draft/", "").contains("Zebra"));
        for path in ["draft/", "draft/?key=0", "no/page/", "sitemap.xml", ".clusterdoc-events"] {
            let answer = asked_by(STRANGER, preview, path, "");
            assert!(answer.contains(" 403 ") && !answer.contains("Zebra"), "{answer}");
        }
    }
    let first = asked_by(STRANGER, &shared, &shared.query, "");
    let cookie = first.split_once("set-cookie: ").unwrap().1.split(';').next().unwrap();
    assert!(first.contains(" 200 "));
    assert!(asked_by(STRANGER, &shared, "draft/", cookie).contains("Zebra"));
    assert!(asked_by(STRANGER, &local, "draft/", cookie).contains(" 403 "));
}

#[test]
fn a_named_port_that_is_taken_is_a_plain_error() {
    let site = Site::new();
    let preview = Preview::of(&site, &[]);
    let port = preview.host.rsplit(':').next().unwrap();
    let second = site.run(&["serve", "--port", port]).exits(2);
    assert!(
        second.stderr.contains(&format!("cannot listen on port {port}"))
            && second.stdout.is_empty()
    );
}

/// A seeded series of edits, renames and deletions.
struct Edits {
    site: Site,
    state: u64,
}

impl Edits {
    fn below(&mut self, limit: u64) -> u64 {
        self.state = self
            .state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) % limit
    }

    fn page(&mut self) -> String {
        let folder = ["", "birch/", "guide/", "guide/deep/"][self.below(4) as usize];
        format!("content/{folder}{}.md", ["index", "a", "b", "c"][self.below(4) as usize])
    }

    fn text(&mut self) -> String {
        let parts = [
            format!("## Part {}", self.below(3)),
            format!("[link](a.md#part-{}) ![logo](/logo.svg)", self.below(3)),
            format!("[far][part-{}]", self.below(3)),
            format!("```bash\n#!/bin/sh\n#SBATCH -p debug -t {}\n```", 20 * (1 + self.below(3))),
            format!("```python\nword{} = 1\n```", self.below(9)),
            "{{ clusters.birch.partitions.debug.max_time }}".to_owned(),
            "{{ <partitions cluster=\"birch\" /> }}".to_owned(),
            "--8<-- \"parts/shared.md\"".to_owned(),
            "<!-- material/tags -->".to_owned(),
            "{{ data.words.first }} {{ site.title }}".to_owned(),
            "{++added++} [old](/job.sh.old)".to_owned(),
        ];
        let chosen: Vec<String> = parts.into_iter().filter(|_| self.below(2) == 0).collect();
        format!(
            "---\ntags: [t{}]\ndraft: {}\n---\n# Title {}\n\n{}\n",
            self.below(2),
            self.below(4) == 0,
            self.below(2),
            chosen.join("\n\n")
        )
    }

    fn settings(&mut self) -> String {
        let title = format!("title = \"Docs {}\"\n", self.below(2));
        let lines = [
            "cluster = \"birch\"\n",
            "nav = [\"a.md\", { Guide = \"guide\" }, \"birch\"]\n",
            "data.words = \"words.yml\"\n",
            "redirects = { \"gone.md\" = \"a.md\" }\n",
            "withhold.drafts = [\"guide\"]\n",
            "withhold.changes = \"accept\"\n",
            "withhold.meta_file = \".meta.yml\"\n",
            "withhold.unsearchable_outside_nav = true\n",
        ];
        lines.into_iter().filter(|_| self.below(3) > 0).fold(title, |all, line| all + line)
    }

    fn step(&mut self) {
        let (page, other, text, number) = (self.page(), self.page(), self.text(), self.below(4));
        let (kind, settings) = (self.below(22), self.settings());
        let site = &self.site;
        match kind {
            0 => drop(fs::remove_file(site.path(&page))),
            1 => drop(fs::rename(site.path(&page), site.path(&other))),
            2 => drop(fs::rename(
                site.path("content/guide"),
                site.path(&format!("content/moved{number}")),
            )),
            3 => site.write(
                "content/birch/cluster.toml",
                BIRCH.replace("30 minutes", &format!("{} minutes", 15 + 15 * number)),
            ),
            4 => site.write("parts/shared.md", format!("### Shared {number}\n")),
            5 | 8 | 9 => site.write("site.toml", settings),
            6 => site.write("content/logo.svg", format!("<svg id=\"{number}\"/>")),
            7 => save_by_rename(site, &page, &text),
            10 => drop(fs::remove_file(site.path("parts/shared.md"))),
            11 => site.write("words.yml", format!("first: word{number}\n")),
            12 => site.write("content/guide/.meta.yml", format!("draft: {}\n", number == 0)),
            13 => site.write(".gitignore", ["", "b.md", "*.svg", "deep/"][number as usize]),
            14 => site.write("content/job.sh.old", "srun a\n"),
            _ => site.write(&page, text),
        }
    }
}

#[test]
fn after_any_edits_the_preview_settles_on_a_cold_build() {
    let mut edits = Edits { site: Site::birch(), state: base::seeded::seed() };
    let preview = Preview::of(&edits.site, &[]);
    let mut ever = BTreeSet::new();
    for round in 0..40 {
        (0..=round % 4).for_each(|_| edits.step());
        let site = &edits.site;
        let out = Site::empty();
        site.run(&["build", "--allow-errors", "--out", out.path("").to_str().unwrap()]).exits(0);
        let mut cold = files_in(&out.path(""));
        cold.retain(|(path, _)| !path.starts_with('.'));
        ever.extend(cold.iter().map(|(path, _)| path.clone()));
        let mut found: Vec<String> = (site.check().findings().iter())
            .filter(|finding| finding["severity"] != "note")
            .map(|f| format!("{}[{}]: {}", f["severity"], f["rule"], f["message"]).replace('"', ""))
            .collect();
        found.sort();
        wait_for(|| {
            let state = preview.settled();
            let titles = state["findings"]
                .as_array()
                .unwrap()
                .iter()
                .map(|finding| finding["text"].as_str().unwrap().lines().next().unwrap());
            let mut shown: Vec<String> = titles.map(|title| title.replace('"', "")).collect();
            shown.sort();
            if shown != found {
                return Err(format!("round {round}: {found:#?}, not {shown:#?}"));
            }
            let differs = ever.iter().find(|path| {
                let (served, built) =
                    (preview.get(path), cold.iter().find(|(its, _)| its == *path));
                built.map_or(served.status != 404, |(_, bytes)| {
                    served.without_reload_script() != *bytes
                })
            });
            differs.map_or(Ok(()), |path| Err(format!("round {round}: {path}")))
        });
    }
}
