//! A page is about one cluster, for its values, components, tables and scripts alike.

use crate::preview::Preview;
use crate::support::Site;

const LIMIT: &str = "Limit: {{ cluster.partitions.batch.max_time }}.\n";

fn spec(name: &str, hours: u32) -> String {
    format!("name = \"{name}\"\n\n[partitions.batch]\nmax_time = \"{hours} hours\"\n")
}

/// Birch allows 10 hours and is the site's cluster. Elm allows 5.
fn site() -> Site {
    Site::new()
        .file("site.toml", "title = \"Docs\"\ncluster = \"birch\"\n")
        .page("birch/cluster.toml", spec("Birch", 10))
        .page("elm/cluster.toml", spec("Elm", 5))
}

fn script(hours: u32) -> String {
    format!("```bash\n#!/bin/bash\n#SBATCH -p batch\n#SBATCH --time={hours}:00:00\nhostname\n```\n")
}

#[test]
fn a_name_in_the_path_decides_for_values_and_components_as_for_scripts_and_tables() {
    let table =
        |hours| format!("| Partition | Time limit |\n|---|---|\n| batch | {hours} hours |\n");
    let page =
        |hours| format!("{LIMIT}\n{{{{ <partitions /> }}}}\n\n{}\n{}", script(hours), table(hours));
    let site = site().page("guides/elm.md", page(5)).build();
    let article = site.article("guides/elm/");
    assert!(article.contains("Limit: 5 hours.") && !article.contains("10 hours"), "{article}");

    site.write("content/guides/elm.md", page(10));
    assert_eq!(site.check().rules(), ["time-over-limit", "table-mismatch"]);
}

#[test]
fn a_heading_names_another_cluster_for_its_blocks_but_not_for_values() {
    let site = site().page("guides/elm.md", format!("## On Birch\n\n{LIMIT}\n{}", script(10)));
    assert!(site.build().article("guides/elm/").contains("Limit: 5 hours."));
}

#[test]
fn of_several_clusters_a_value_takes_the_one_that_is_also_named_further_out() {
    let listed = |ids: &str| format!("---\ncluster: [{ids}]\n---\n{LIMIT}");
    let site = site()
        .page("oak/cluster.toml", spec("Oak", 1))
        .page("elm-and-birch.md", LIMIT)
        .page("elm/both.md", listed("birch, elm"))
        .page("birch/one.md", listed("elm"))
        .build();
    for (url, hours) in [("elm-and-birch/", 10), ("elm/both/", 5), ("birch/one/", 5)] {
        assert!(site.article(url).contains(&format!("Limit: {hours} hours.")), "{url}");
    }

    // Birch's limit would be the figure of a cluster that the page is not about.
    site.write("content/others.md", listed("elm, oak"));
    assert_eq!(site.check().rules(), ["undefined-value"]);
}

#[test]
fn the_preview_follows_a_new_alias_to_a_page_that_has_not_changed() {
    let site = site().page("guides/ulmus.md", script(10));
    let preview = Preview::of(&site, &[]);
    preview.settled();
    assert!(!preview.get("guides/ulmus/").text().contains("time-over-limit"));
    site.write("content/elm/cluster.toml", format!("aliases = [\"Ulmus\"]\n{}", spec("Elm", 5)));
    preview.shows("guides/ulmus/", "time-over-limit");
}
