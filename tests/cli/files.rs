//! Files as people save them give the same site as clean ones.

use std::os::unix::fs::symlink;

use crate::support::{BIRCH, Site, files_in};

const PAGE: &str = "---\ntitle: GPUs\n---\n# Hi Jülich\n\n{{ data.d[0].name }} [x](gone.md)\n\n--8<-- \"part.md\"\n\n\
                    ```bash\n#!/bin/bash\n#SBATCH -p gpu -t 72:00:00\n```\n";

fn saved(save: impl Fn(&str) -> Vec<u8>) -> (Vec<String>, Vec<(String, Vec<u8>)>) {
    let site = [
        ("site.toml", "title = \"Größe\"\n[data]\nd = \"d.csv\"\ne = \"e.yml\"\nf = \"f.json\"\n"),
        ("d.csv", "name,size\nJülich,1\n"),
        ("e.yml", "a: 1\n"),
        ("f.json", "{}\n"),
        ("part.md", "A part.\n"),
        ("content/birch/cluster.toml", BIRCH),
        ("content/birch/index.md", PAGE),
    ];
    let site = site.iter().fold(Site::empty(), |site, (path, text)| site.file(path, save(text)));
    site.run(&["build", "--allow-errors"]).exits(0);
    (site.check().places(), files_in(&site.path("public")))
}

#[test]
fn marks_line_ends_and_utf16_change_neither_output_nor_places() {
    let clean = saved(|text| text.into());
    assert_eq!(
        clean.0,
        ["content/birch/index.md:6:26 broken-link", "content/birch/index.md:12:19 time-over-limit"]
    );
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert!(saved(|text| windows(text).into()) == clean);
    assert!(
        saved(|text| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect()) == clean
    );
    assert!(
        saved(|text| windows(text).encode_utf16().flat_map(u16::to_be_bytes).collect()) == clean
    );
    assert!(saved(|text| text.trim_end().into()) == clean);
}

#[test]
fn names_may_have_spaces_accents_and_capitals() {
    let site = Site::new()
        .page("Große Jobs/U\u{308}ber #1.MD", "# Über\n")
        .page("a.md", "[x](<Große Jobs/Über %231.MD>)");
    site.run(&["build", "--strict"]).exits(0);
    assert!(site.article("a/").contains("href=\"../Gro%C3%9Fe%20Jobs/U%CC%88ber%20%231/\""));
    assert!(site.article("Große Jobs/U\u{308}ber #1/").contains("Über"));
}

#[test]
fn stray_files_are_left_out_without_a_word() {
    let clean = files_in(&Site::birch().build().path("public"));
    let strays = [
        ".DS_Store",
        "._index.md",
        "index.md~",
        "#index.md#",
        ".index.md.swp",
        "Thumbs.db",
        "desktop.ini",
        "birch/cluster.toml.bak",
        "birch/cluster.toml.old",
        "birch/Cluster (1).toml",
        "__MACOSX/a.md",
        ".ipynb_checkpoints/a.md",
        "~$notes.docx",
    ];
    let site = strays.iter().fold(Site::birch(), |site, name| site.page(name, b"\0\xff"));
    symlink("someone@host.123", site.path("content/.#index.md")).unwrap();
    assert_eq!(site.check().places(), [""; 0]);
    assert!(files_in(&site.build().path("public")) == clean);
}

#[test]
fn a_dangling_or_looping_link_is_a_warning_that_names_it() {
    let site = Site::new().page("d/a.md", "# A\n");
    for (target, link) in [
        ("gone.md", "dangling.md"),
        ("..", "d/up"),
        ("self", "self"),
        ("..", "top"),
        ("d/a.md", "good.md"),
    ] {
        symlink(target, site.path(&format!("content/{link}"))).unwrap();
    }
    let expected = ["d/up", "dangling.md", "self", "top"]
        .map(|link| format!("content/{link}:1:1 broken-symlink"));
    assert_eq!(site.check().exits(0).places(), expected);
    assert!(site.build().article("good/").contains("A"));
}

#[test]
fn a_point_that_could_mark_thousands_is_refused() {
    let spec = "name = \"A\"\n[nodes.a]\nmemory = \"480.000 MB\"\n[partitions.p]\nmax_time = \"1.440 minutes\"\n\
                [filesystems.f]\ncapacity = \"1.536 PB\"\n";
    let run = Site::new().page("a/cluster.toml", spec).check().exits(1);
    assert_eq!(run.rules(), ["invalid-value"; 2]);
    assert!(run.stdout.contains("write `1440 minutes`"));
}

#[test]
fn links_that_multiply_folders_meet_a_limit() {
    let site = Site::new().file("d/22/a.txt", "");
    for level in 0..22 {
        std::fs::create_dir_all(site.path(&format!("d/{level}"))).unwrap();
        for name in ["a", "b"] {
            symlink(format!("../{}", level + 1), site.path(&format!("d/{level}/{name}"))).unwrap();
        }
    }
    symlink("../d/0", site.path("content/l")).unwrap();
    assert_eq!(site.check().exits(1).rules(), ["limit-exceeded"]);
}

#[test]
fn only_the_named_sections_of_a_snippet_count_towards_the_limit() {
    let section = |n| format!("--8<-- [start:s{n}]\ntext number {n}.\n--8<-- [end:s{n}]\n");
    let site = Site::new()
        .file("parts.md", (0..3000).map(section).collect::<String>())
        .page(
            "a.md",
            (0..3000).map(|n| format!("--8<-- \"parts.md:s{n}\"\n\n")).collect::<String>(),
        )
        .build();
    assert_eq!(site.article("a/").matches("<p>text number").count(), 3000);
}
