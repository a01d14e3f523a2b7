//! Which bytes of which file a fix changes, and the patch that says so.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use super::{UNSAFE, fix, script};
use crate::support::{Run, Site, files_in};
use crate::users::unprivileged;

/// Ways in which people save a text.
pub(super) const SAVINGS: &[fn(&str) -> Vec<u8>] = &[
    |text| text.into(),
    |text| text.trim_end().into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| text.replacen('\n', "\r\n", 3).into(),
    |text| text.replace('\n', "\r").into(),
    |text| format!("\u{feff}{text}").into(),
    |text| marked_utf16(text).flat_map(u16::to_le_bytes).collect(),
    |text| marked_utf16(text).flat_map(u16::to_be_bytes).collect(),
];

fn marked_utf16(text: &str) -> impl Iterator<Item = u16> + use<> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().collect::<Vec<_>>().into_iter()
}

fn page(option: &str, link: &str) -> String {
    format!("# Jülich 😀  \n\n!!! note\n\n\t```bash\n\t#SBATCH {option}=4 \n\t```\n\n[x]({link})\n")
}

fn site_saved_in_every_way(option: &str, link: &str) -> Site {
    let site = Site::new();
    for (index, save) in SAVINGS.iter().enumerate() {
        site.write(&format!("content/my \"ü\" {index}.md"), save(&page(option, link)));
    }
    site.page("with space.md", page(option, link))
}

#[test]
fn no_other_byte_changes_however_the_file_was_saved() {
    let site = site_saved_in_every_way("–nodes", "Index.md");
    assert_eq!(fix(&site, &[]).exits(0).stdout, "");
    let expected = site_saved_in_every_way("--nodes", "index.md");
    assert_eq!(files_in(&site.path("")), files_in(&expected.path("")));
}

#[test]
fn the_patch_writes_nothing_and_git_makes_the_same_change_of_it() {
    let site = site_saved_in_every_way("–nodes", "Index.md");
    let before = files_in(&site.path(""));
    let output = site.command(&["check", "--diff"]).output().unwrap();
    assert_eq!((output.status.code(), before), (Some(1), files_in(&site.path(""))));

    let elsewhere = Site::empty().file("fixes.patch", output.stdout);
    let mut git = Command::new("git");
    git.arg("apply").arg(elsewhere.path("fixes.patch")).current_dir(site.path(""));
    Run::of(git).exits(0);
    let expected = site_saved_in_every_way("--nodes", "index.md");
    assert_eq!(files_in(&site.path("")), files_in(&expected.path("")));
    assert_eq!(site.run(&["check", "--diff"]).exits(0).stdout, "");
}

#[test]
fn a_patch_names_files_from_the_top_of_the_repository() {
    let site = Site::empty()
        .file(".git/HEAD", "")
        .file("doc/site.toml", "title = 'Docs'")
        .file("doc/content/index.md", "# Home\n\n[x](Index.md#home)\n");
    assert_eq!(
        site.run(&["check", "--root", "doc", "--diff"]).exits(1).stdout,
        "diff --git a/doc/content/index.md b/doc/content/index.md\n\
         --- a/doc/content/index.md\n+++ b/doc/content/index.md\n\
         @@ -1,3 +1,3 @@\n # Home\n \n-[x](Index.md#home)\n+[x](index.md#home)\n"
    );
}

#[test]
fn a_snippet_and_a_download_are_fixed_once_in_their_own_files_which_keep_their_modes() {
    let job = |option: &str| format!("#!/bin/bash\n#SBATCH {option}=4\nsrun ./solve\n");
    let page = "1. Run:\n\n    ```bash\n    --8<-- \"job.sh\"\n    ```\n\n[Another](other.sh)\n";
    let site = Site::new()
        .file("job.sh", job("--nodse"))
        .page("other.sh", job("--nodse"))
        .page("a.md", page)
        .page("b.md", page);
    fs::set_permissions(site.path("job.sh"), fs::Permissions::from_mode(0o750)).unwrap();
    assert!(fix(&site, &[]).exits(0).stderr.contains("Fixed 2 findings in 2 files."));
    assert_eq!(
        [site.read("job.sh"), site.read("content/other.sh")],
        [job("--nodes"), job("--nodes")]
    );
    assert_eq!(site.read("content/a.md"), page);
    assert_eq!(site.path("job.sh").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn a_file_with_two_names_is_fixed_once_and_its_link_stays_a_link() {
    let site = Site::new().page("a.md", script("#SBATCH --output==a"));
    symlink("a.md", site.path("content/b.md")).unwrap();
    assert_eq!(fix(&site, &[]).stdout, "");
    assert_eq!(site.read("content/a.md"), script("#SBATCH --output=a"));
    assert!(site.path("content/b.md").is_symlink());
}

#[test]
fn a_folder_that_may_only_be_read_is_not_written() {
    let outside = Site::empty().file("part.md", script("#SBATCH --nodse=4"));
    let site = Site::new();
    symlink(outside.path("part.md"), site.path("content/a.md")).unwrap();
    let run = fix(&site, &["--allow-read", outside.path("").to_str().unwrap()]).exits(1);
    assert_eq!(run.rules(), ["unknown-option"]);
    assert_eq!(outside.read("part.md"), script("#SBATCH --nodse=4"));
}

#[test]
fn what_a_template_has_printed_is_never_fixed_but_the_text_around_it_is() {
    let settings = "site_name: Docs\nplugins: [macros]\nextra: {option: --nodse, link: Index.md}\n";
    let printed = [
        script("#SBATCH {{ option }}=4"),
        script("#SBATCH --{{ 'nodse' }}=4"),
        "[x]({{ link }})\n".to_owned(),
        format!("{{% for n in [1, 2] %}}\n{}\n{{% endfor %}}\n", script("#SBATCH --nodse={{ n }}")),
        format!(
            "{{% macro job() %}}\n{}{{% endmacro %}}\n{{{{ job() }}}}\n",
            script("#SBATCH --nodse=4")
        ),
    ];
    let typed = |option: &str| {
        let job = script(&format!("#SBATCH {option}={{{{ 2 + 2 }}}}"));
        format!("{}\n{job}\n{{% if true %}}\n{job}{{% endif %}}\n", printed.join("\n"))
    };
    let site = Site::empty().file("mkdocs.yml", settings).file("docs/index.md", typed("--nodse"));
    let found = fix(&site, UNSAFE).findings();
    assert_eq!(site.read("docs/index.md"), typed("--nodes"));
    assert_eq!(found.iter().filter(|it| it["fix"].is_null()).count(), printed.len());
}

#[test]
fn nothing_is_written_if_one_of_the_files_is_read_only() {
    let faulty = script("#SBATCH --ntask=2");
    let site = Site::new().page("a.md", &faulty).page("b.md", &faulty);
    fs::set_permissions(site.path("content/b.md"), fs::Permissions::from_mode(0o444)).unwrap();
    for path in ["content", "content/a.md"] {
        fs::set_permissions(site.path(path), fs::Permissions::from_mode(0o777)).unwrap();
    }
    let files = files_in(&site.path("content"));
    let run = Run::of(unprivileged(&site, &["check", "--fix"])).exits(2);
    assert!(run.stderr.contains("b.md cannot be written: Permission denied"), "{run:?}");
    assert!(files == files_in(&site.path("content")), "a file has changed");
}
