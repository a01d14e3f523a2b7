//! Page syntax, as an author meets it.

use crate::support::Site;

fn mkdocs(extensions: &str, page: &str) -> Site {
    let config = format!("site_name: Docs\nmarkdown_extensions:\n{extensions}");
    Site::empty().file("mkdocs.yml", config).file("docs/index.md", page)
}

#[test]
fn a_page_saved_on_windows_gives_the_same_html_and_places() {
    let page = "---\ntitle: GPUs\n---\n# Hi\n\n!!! note\n    ```sh\n    ls\n    ```\n\n    :material-chekc:\n";
    let plain = Site::new().page("a.md", page).build();
    let windows =
        Site::new().page("a.md", format!("\u{feff}{}", page.replace('\n', "\r\n"))).build();
    assert_eq!(windows.article("a/"), plain.article("a/"));
    assert_eq!(windows.check().places(), ["content/a.md:11:5 unknown-icon"]);
}

#[test]
fn code_is_never_taken_for_a_template() {
    let page =
        "## Quota {#quota}\n\n```text\necho ${#nodes[@]} {{x}} {{ site.nothing }} {% y\n```\n";
    let article = Site::new().page("a.md", page).build().article("a/");
    assert!(article.contains("<h2 id=\"quota\">Quota<"), "{article}");
    assert!(article.contains("echo ${#nodes[@]} {{x}} {{ site.nothing }} {% y"), "{article}");
}

#[test]
fn links_are_checked_against_the_ids_that_the_page_has() {
    let page = "## Limits\n## Limits\n## Limits 1\n## `sbatch` limits\n\n\
                [a](#limits) [b](#limits_1) [c](#limits-1) [d](#sbatch-limits)\n[e](#limits_2)\n";
    let site = Site::new().page("a.md", page);
    let lines: Vec<_> = site.check().findings().iter().map(|found| found["line"].clone()).collect();
    assert_eq!(lines, [7]);
}

#[test]
fn a_finding_in_a_snippet_points_to_the_snippet() {
    let site = Site::new()
        .page("a.md", "=== \"Job\"\n\n    ```bash\n    --8<-- \"jobs/run.sh\"\n    ```\n")
        .file("jobs/run.sh", "#!/bin/bash\n#SBATCH --hint=fast\nsrun ./a\n");
    let places = site.check().exits(1).places();
    assert!(matches!(&places[..], [one] if one.starts_with("jobs/run.sh:2:")), "{places:?}");
}

#[test]
fn a_snippet_cannot_come_from_outside_the_site_or_from_git() {
    let outside = Site::empty().file("secret.txt", "SECRET");
    let page =
        format!("--8<-- \"{}\"\n\n--8<-- \".git/config\"\n", outside.path("secret.txt").display());
    let site = Site::new().page("a.md", page).file(".git/config", "SECRET");
    assert_eq!(site.check().exits(1).rules(), ["forbidden-path", "forbidden-path"]);
    site.run(&["build", "--allow-errors"]).exits(0);
    assert!(!site.read("public/a/index.html").contains("SECRET"));
}

#[test]
fn values_are_printed_in_headings_cells_and_fences_that_ask() {
    let time = "{{ cluster.partitions.batch.max_time | slurm }}";
    let page = format!(
        "# On {{{{ cluster.name }}}}\n\nA | B\n-|-\nx | {time}\n\n```text values\n-t {time}\n```\n"
    );
    let article = Site::birch().page("birch/a.md", page).build().article("birch/a/");
    for expected in ["<h1 id=\"on-birch\">On Birch<", "<td>2-00:00:00</td>", "-t 2-00:00:00"] {
        assert!(article.contains(expected), "{expected} is not in {article}");
    }
}

#[test]
fn an_mkdocs_site_has_only_the_syntax_that_it_enables() {
    let article = mkdocs("  - admonition\n", "#Home\n\n!!! note\n    ==a==\n").build().article("");
    assert!(article.contains("<h1 id=\"home\">Home</h1>"), "{article}");
    assert!(article.contains("<p class=\"admonition-title\">Note</p>\n<p>==a==</p>"), "{article}");
}

#[test]
fn ids_follow_the_slug_function_of_mkdocs_yml() {
    let toc = "  - toc:\n      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}\n";
    let article = mkdocs(toc, "# Größe & Zeit\n").build().article("");
    assert!(article.contains("<h1 id=\"größe--zeit\">"), "{article}");
}

#[test]
fn a_missing_snippet_fails_an_mkdocs_site_only_with_check_paths() {
    let page = "# Home\n\n--8<-- \"gone.md\"\n";
    assert_eq!(
        mkdocs("  - pymdownx.snippets\n", page).check().exits(0).rules(),
        ["missing-snippet"]
    );
    mkdocs("  - pymdownx.snippets:\n      check_paths: true\n", page).check().exits(1);
}

#[test]
fn front_matter_that_mkdocs_lets_pass_is_only_a_warning() {
    let site = mkdocs("  - admonition\n", "---\ntitle: Slurm: a primer\n---\n# Home\n");
    assert_eq!(site.check().exits(0).rules(), ["invalid-syntax"]);
}

#[test]
fn a_table_needs_no_dashes_and_an_attribute_may_be_escaped() {
    let page =
        "| a | b |\n|:|:|\n\n| c | d |\n| | |\n\n[e](https://example.org){target=\\_blank}\n";
    let article = mkdocs("  - attr_list\n", page).build().article("");
    assert_eq!(article.matches("<table").count(), 2, "{article}");
    assert!(article.contains("target=\"_blank\""), "{article}");
}

#[test]
fn each_address_of_a_srcset_is_rewritten_and_checked() {
    let page = "<img alt=\"\" srcset=\"/x.png, /x.png 2x,\n/gone.png 3x\">\n";
    let site = Site::new().page("a.md", page).page("x.png", "").build();
    assert!(
        site.article("a/").contains("srcset=\"../x.png, ../x.png 2x,"),
        "{}",
        site.article("a/")
    );
    let lines: Vec<_> = site.check().findings().iter().map(|found| found["line"].clone()).collect();
    assert_eq!(lines, [2]);
}
