//! Links, fragments, images and redirects.

use crate::support::Site;

fn site() -> Site {
    Site::new()
        .page("guide/jobs.md", "# Jobs\n\n## Größe\n\n<a name=\"raw\"></a>\n")
        .page("img/rack 1.png", "png")
}

#[test]
fn every_way_to_write_a_link_becomes_a_relative_address() {
    for (typed, expected) in [
        ("[x](jobs.md#groe)", "../jobs/#groe"),
        ("[x](./jobs.md?a=1#raw)", "../jobs/?a=1#raw"),
        ("[x](../index.md)", "../../"),
        ("[x](../jobs/)", "../jobs/"),
        ("[x](../jobs)", "../jobs/"),
        ("[x](/guide/jobs/)", "../jobs/"),
        ("[x](/hpc/guide/jobs/#top)", "../jobs/#top"),
        ("[x](/guide/jobs.md)", "../jobs/"),
        ("[x](/search/?q=gpu)", "../../search/?q=gpu"),
        ("<a href=\"/guide/jobs/\">x</a>", "../jobs/"),
        ("![x](/img/rack%201.png)", "../../img/rack%201.png"),
        ("![x](<../img/rack 1.png>)", "../../img/rack%201.png"),
        ("<img src=\"../../img/rack 1.png\" alt=\"x\">", "../../img/rack%201.png"),
        ("[x](https://example.org/a.md)", "https://example.org/a.md"),
    ] {
        let site = site().page("guide/a.md", typed);
        site.run(&["build", "--strict", "--base-url", "https://example.org/hpc/"]).exits(0);
        let article = site.article("guide/a/");
        assert!(article.contains(&format!("=\"{expected}\"")), "{typed} gave {article}");
    }
}

#[test]
fn a_broken_link_is_a_warning_with_the_likely_target() {
    for (typed, rule, help) in [
        ("[x](job.md)", "broken-link", "`jobs.md`"),
        ("[x](../jobs.md)", "broken-link", "`jobs.md`"),
        ("[x](Jobs.md)", "broken-link", "`jobs.md`"),
        ("[x](jobs)", "broken-link", "`jobs.md`"),
        ("[x](www.example.org)", "broken-link", "https://www.example.org"),
        ("[x](desk@example.org)", "broken-link", "mailto:"),
        ("[x](/nowhere/)", "broken-link", "whole address"),
        ("[x][groee]", "broken-link", "`groe`"),
        ("[x](jobs.md#Groe)", "broken-fragment", "`#groe`"),
        ("[x](#nothing)", "broken-fragment", "headings"),
        ("![x](rack%201.png)", "missing-image", "`../img/rack%201.png`"),
        ("<img src=\"rack.png\">", "missing-image", "correct the path"),
    ] {
        let site = site().page("guide/a.md", format!("# A\n\n{typed}\n"));
        let found = site.check().exits(0).findings();
        assert_eq!(found.len(), 1, "{typed}");
        assert_eq!(
            (&found[0]["rule"], &found[0]["severity"], &found[0]["line"]),
            (&rule.into(), &"warning".into(), &3.into())
        );
        assert!(found[0]["help"].as_str().unwrap().contains(help), "{typed}: {}", found[0]);
        site.run(&["check", "--strict"]).exits(1);
    }
}

#[test]
fn rows_of_a_component_and_generated_files_can_be_linked_to() {
    let site = Site::birch().build();
    let page = site.article("birch/");
    let row = page.split("<tr id=\"").nth(1).unwrap().split('"').next().unwrap();
    let site = site.page("a.md", format!("[row](birch/index.md#{row}) [data](birch/cluster.json)"));
    assert_eq!(site.check().places(), [""; 0]);
}

#[test]
fn a_redirect_leads_to_a_page_a_section_or_another_site() {
    let redirects = "\"old/a.md\" = \"guide/jobs.md#groe\"\n\"older/\" = \"old/a.md\"\n\"b.html\" = \"https://example.org/?a&b\"\n";
    let site = site()
        .file("site.toml", format!("title = \"Docs\"\n[redirects]\n{redirects}"))
        .page("a.md", "[x](/older/)");
    site.run(&["build", "--strict"]).exits(0);
    for (path, target) in [
        ("old/a/index.html", "../../guide/jobs/#groe"),
        ("older/index.html", "../guide/jobs/#groe"),
        ("b.html", "https://example.org/?a&amp;b"),
    ] {
        assert!(
            site.read(&format!("public/{path}")).contains(&format!("content=\"0; url={target}\"")),
            "{path}"
        );
    }
}

#[test]
fn a_faulty_redirect_is_reported_and_left_out() {
    for (line, rule) in [
        ("\"a.md\" = \"gone.md\"", "broken-redirect"),
        ("\"a.md\" = \"a.md\"", "broken-redirect"),
        ("\"a.md\" = \"javascript:alert(1)\"", "broken-redirect"),
        ("\"guide/jobs.md\" = \"index.md\"", "broken-redirect"),
        ("\"../a.md\" = \"index.md\"", "forbidden-path"),
        ("\".git/a.md\" = \"index.md\"", "forbidden-path"),
    ] {
        let site = site().file("site.toml", format!("title = \"Docs\"\n[redirects]\n{line}\n"));
        assert_eq!(site.check().rules(), [rule], "{line}");
        site.run(&["build", "--allow-errors"]).exits(0);
        assert!(
            !site.path("public/a").exists()
                && !site.path("a").exists()
                && site.article("guide/jobs/").contains("Jobs")
        );
    }
}

#[test]
fn files_that_the_settings_name_must_exist() {
    let site = site().file("site.toml", "title = \"Docs\"\n[theme]\nlogo = \"logo.svg\"\nextra_css = [\"https://example.org/a.css\", \"a.css\"]\n");
    assert_eq!(
        site.check().places(),
        ["site.toml:3:8 missing-image", "site.toml:4:43 broken-link"]
    );
}

#[test]
fn without_directory_urls_a_page_is_an_html_file() {
    let site = site()
        .file("site.toml", "title = \"Docs\"\nurls.directories = false\n")
        .page("a.md", "[x](guide/jobs.md)")
        .build();
    assert!(site.read("public/a.html").contains("href=\"guide/jobs.html\">x"));
}
