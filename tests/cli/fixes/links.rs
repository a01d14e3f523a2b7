//! Links whose targets have moved, or are spelt otherwise.

use super::{UNSAFE, fix};
use crate::support::Site;

fn site() -> Site {
    let settings = "title = 'Docs'\nbase_url = 'https://example.org/hpc/'\n\
                    exclude = ['draft/']\nredirects = { 'old/name.md' = 'run/jobs.md' }\n";
    Site::new()
        .file("site.toml", settings)
        .page("run/jobs.md", "# Jobs\n\n## Time limits\n\n## Slurm 24.05\n")
        .page("run/jülich.md", "# J\n")
        .page("run/my notes.md", "# Notes\n")
        .page("data/index.md", "# Data\n")
        .page("a/faq.md", "# A\n")
        .page("b/faq.md", "# B\n")
        .page("draft/jobs.md", "# Jobs to come\n")
        .page("img/rack.svg", "<svg/>")
}

#[test]
fn a_link_is_led_to_the_one_place_that_it_can_mean_in_its_own_manner() {
    for (typed, fixed) in [
        ("[x](jobs.md#time-limits \"Jobs\")", "[x](../run/jobs.md#time-limits \"Jobs\")"),
        ("[x](../Run/Jobs.md)", "[x](../run/jobs.md)"),
        ("[x](./FAQ.md)", "[x](./faq.md)"),
        ("[x](../run/Jülich.md)", "[x](../run/jülich.md)"),
        ("[x](my%20notes.md)", "[x](../run/my%20notes.md)"),
        ("[x](../data.md)", "[x](../data/index.md)"),
        ("[x](../old/name.md)", "[x](../run/jobs.md)"),
        ("[x](/jobs.md)", "[x](/run/jobs.md)"),
        ("[x](/hpc/jobs/)", "[x](/hpc/run/jobs/)"),
        ("<https://example.org/hpc/jobs/>", "<https://example.org/hpc/run/jobs/>"),
        ("[x][j] [y][j]\n\n[j]: jobs.md", "[x][j] [y][j]\n\n[j]: ../run/jobs.md"),
        ("![x](Rack.svg)", "![x](../img/rack.svg)"),
        ("<img alt=\"x\" src=\"rack.svg\">", "<img alt=\"x\" src=\"../../img/rack.svg\">"),
        ("[x](../run/jobs.md#Time Limits)", "[x](../run/jobs.md#time-limits)"),
        ("[x](jobs.md#slurm-24.05)", "[x](../run/jobs.md#slurm-2405)"),
    ] {
        let site = site().page("a/page.md", typed);
        let run = fix(&site, &[]);
        assert_eq!(site.read("content/a/page.md"), fixed);
        assert!(run.rules().iter().all(|rule| rule == "left-out"), "{run:?}");
    }
}

#[test]
fn a_link_that_might_mean_something_else_is_left_alone() {
    for typed in [
        "[x](../faq.md)",
        "[x](../run/job.md)",
        "[x](gone/index.md)",
        "[x](www.example.com/jobs.html)",
        "[x](../elsewhere/page.md)",
        "[x](../draft/jobs.md)",
        "![x](../img/rack.png)",
        "[x](../run/jobs.md#time-limit)",
        // The one page of that name lacks the section, so it is another page for both links.
        "[x](jobs.md) [y](jobs.md#accounting)",
    ] {
        let site = site().page("a/page.md", typed);
        let found = fix(&site, UNSAFE).findings();
        assert_eq!(site.read("content/a/page.md"), typed);
        assert!(found.iter().any(|it| it["file"] == "content/a/page.md"), "{typed}");
        assert!(found.iter().all(|it| it["fix"].is_null()), "{typed}");
    }
}

#[test]
fn a_link_in_an_included_file_starts_from_that_file() {
    let site = Site::empty()
        .file("mkdocs.yml", "site_name: Docs\nplugins: [include-markdown]\n")
        .file("docs/index.md", "{% include-markdown \"../parts/part.md\" %}\n")
        .file("docs/run/jobs.md", "# Jobs\n")
        .file("parts/part.md", "[x](../docs/jobs.md)\n");
    assert_eq!(fix(&site, &[]).stdout, "");
    assert_eq!(site.read("parts/part.md"), "[x](../docs/run/jobs.md)\n");
}

#[test]
fn a_snippets_link_is_not_fixed_for_one_page_at_the_cost_of_another() {
    let site = site()
        .file("part.md", "[x](jobs.md)\n")
        .page("run/a.md", "--8<-- \"part.md\"\n")
        .page("b.md", "--8<-- \"part.md\"\n");
    assert!(fix(&site, &[]).stderr.contains("part.md:1 is left to you"));
    assert_eq!(site.read("part.md"), "[x](jobs.md)\n");
}

#[test]
fn a_namesake_that_may_be_about_something_else_is_only_an_unsafe_fix() {
    for (typed, fixed) in [
        ("[x](apps/gromacs/install.md)", "[x](apps/lammps/install.md)"),
        ("[x](oak/login.md)", "[x](pine/login.md)"),
        ("[x](../../other/docs/jobs.md)", "[x](run/jobs.md)"),
    ] {
        let site = site()
            .page("apps/gromacs/index.md", "# GROMACS\n")
            .page("apps/lammps/install.md", "# Install LAMMPS\n")
            .page("oak/cluster.toml", "name = 'Oak'\n")
            .page("pine/cluster.toml", "name = 'Pine'\n")
            .page("pine/login.md", "# Log in\n")
            .page("page.md", typed);
        fix(&site, &[]);
        assert_eq!(site.read("content/page.md"), typed);
        fix(&site, UNSAFE);
        assert_eq!(site.read("content/page.md"), fixed);
    }
}
