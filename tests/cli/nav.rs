//! The navigation, tags and dates.

mod awesome_nav;
mod awesome_pages;
mod blog;
mod literate;
mod meta;
mod mkdocs;
mod outline;
mod redirects;

use std::process::Command;

use crate::support::Site;

/// The titles of the pages in reading order, found by following "next" from the home page.
fn reading_order(site: &Site) -> Vec<String> {
    let (mut folder, mut titles) = (site.path("public"), Vec::new());
    loop {
        let page = std::fs::read_to_string(folder.join("index.html")).unwrap();
        let Some((before, after)) = page.split_once("\" rel=\"next\"><small>Next</small> ") else {
            return titles;
        };
        folder.push(before.rsplit('"').next().unwrap());
        titles.push(after.split('<').next().unwrap().to_owned());
    }
}

fn pages() -> Site {
    Site::new()
        .page("zebra.md", "---\nweight: 1\n---\n# Zebra\n")
        .page("getting-help.md", "No heading.\n")
        .page("jobs/index.md", "# Running jobs\n")
        .page("jobs/arrays.md", "---\ntitle: Job arrays\n---\n# Other\n")
}

#[test]
fn without_nav_the_folders_and_weights_give_the_order() {
    assert_eq!(
        reading_order(&pages().build()),
        ["Zebra", "Getting help", "Running jobs", "Job arrays"]
    );
}

#[test]
fn nav_names_pages_sections_folders_and_addresses() {
    let nav = r#"nav = ["index.md", { Work = "jobs" }, { More = [{ Portal = "https://example.org/" }, { Help = "getting-help.md" }] }]"#;
    let site = pages().file("site.toml", format!("title = \"Docs\"\n{nav}\n")).build();
    assert_eq!(reading_order(&site), ["Work", "Job arrays", "Help"]);
    assert!(site.read("public/getting-help/index.html").contains("href=\"https://example.org/\""));
    assert!(site.article("zebra/").contains("Zebra"));
}

#[test]
fn an_entry_without_a_page_is_reported_at_its_place() {
    let site = pages().file(
        "site.toml",
        "title = \"Docs\"\nnav = [\n  { A = [{ \"B.c\" = \"arrays.md\" }] },\n]\n",
    );
    let run = site.check().exits(0);
    assert_eq!(run.places(), ["site.toml:3:20 broken-nav-entry"]);
    assert_eq!(run.findings()[0]["help"], "did you mean `jobs/arrays.md`?");
}

#[test]
fn generated_pages_join_a_navigation_that_does_not_name_them() {
    let site = Site::birch().file("site.toml", "title = \"Docs\"\nnav = [\"index.md\"]\n").build();
    assert_eq!(reading_order(&site)[0], "Birch");
    assert!(site.read("public/birch/index.html").contains("href=\"job-builder/\" rel=\"next\""));
}

#[test]
fn a_site_without_a_home_page_opens_on_its_first_page() {
    let site =
        Site::empty().file("site.toml", "title = \"Docs\"\n").page("b/a.md", "# A\n").build();
    assert!(site.read("public/index.html").contains("url=b/a/\""));
}

#[test]
fn a_listing_gathers_tagged_pages_and_tags_lead_to_it() {
    let site = Site::new()
        .page("a.md", "---\ntags: [Free software, GPU]\n---\n# Alpha\n")
        .page("b.md", "---\ntags: [Licensed]\n---\n# Beta\n")
        .page(
            "tags.md",
            "# Tags\n\n## Free\n\n<!-- material/tags { include: [Free software] } -->\n",
        );
    let site = site.page("c.md", "[x](tags.md#tag:free-software)");
    site.run(&["build", "--strict"]).exits(0);
    let listing = site.article("tags/");
    assert!(
        listing.contains("<h3 id=\"tag:free-software\">")
            && listing.contains("<a href=\"../a/\">Alpha</a>"),
        "{listing}"
    );
    assert!(!listing.contains("Beta") && !listing.contains("GPU"));
    assert!(site.read("public/a/index.html").contains("../tags/#tag:free-software"));
}

#[test]
fn a_page_shows_the_day_of_its_last_commit_that_counts() {
    let settings = "title = \"Docs\"\n[last_changed]\nenabled = true\nignored_commits_file = \"ignored\"\nexclude = [\"index.md\"]\n";
    let site = Site::new().file("site.toml", settings);
    assert_eq!(site.check().rules(), ["unsupported-setting"]);
    let git = |args: &[&str]| {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.org",
            "-c",
            "commit.gpgsign=false",
        ]);
        let output = git.args(args).current_dir(site.path("")).output().unwrap();
        assert!(output.status.success());
        output.stdout
    };
    git(&["init"]);
    for date in ["2024-01-02", "2025-03-04", "2026-05-06"] {
        site.write("content/Jülich a.md", date.replace('-', " "));
        git(&["add", "."]);
        git(&["commit", "-m", "Edit", "--date", &format!("{date}T12:00:00Z")]);
    }
    site.write("ignored", git(&["rev-parse", "HEAD"]));
    site.run(&["build"]).exits(0);
    assert!(site.read("public/Jülich a/index.html").contains("2025-03-04"));
    assert!(!site.read("public/index.html").contains("2024-01-02"));
}
