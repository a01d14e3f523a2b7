//! Front matter for all the pages of a folder.

use super::outline::mkdocs;
use crate::support::{BIRCH, Site};

/// The front matter that templates get for `jobs/gpu.md`.
fn keys(meta: &str) -> String {
    let template = "{% for tag in page.meta.tags %}{{ tag }} {% endfor %}| {{ page.description }} | \
                    {% for key, value in page.meta.owner %}{{ key }}={{ value }} {% endfor %}";
    let site = Site::new()
        .file("site.toml", format!("title = \"Docs\"\n[meta]\nfile = \"meta.yml\"\n{meta}"))
        .file("templates/keys.html", template)
        .page("meta.yml", "tags: [All]\ndescription: Top\nowner: {team: Desk, room: 1}\n")
        .page("jobs/meta.yml", "tags: [Jobs]\ndescription: Near\ntemplate: keys.html\n")
        .page("jobs/gpu.md", "---\ntags: [GPU]\nowner: {room: 2}\n---\n")
        .build();
    assert!(!site.path("public/meta.yml").exists());
    site.read("public/jobs/gpu/index.html").trim().to_owned()
}

#[test]
fn the_nearest_value_wins_while_lists_and_tables_are_joined() {
    assert_eq!(keys(""), "All Jobs GPU | Near | room=2 team=Desk");
    assert_eq!(keys("merge = [\"tags\"]"), "All Jobs GPU | Near | room=2");
    assert_eq!(keys("merge = []"), "GPU | Near | room=2");
}

#[test]
fn both_plugins_give_pages_their_tags() {
    for plugin in ["meta: {meta_file: .keys}", "meta-manager: {meta_filename: .keys}"] {
        let site = mkdocs(&format!("plugins: [tags, {plugin}]"), "jobs/gpu jobs-old/mpi")
            .file("docs/jobs/.keys", "tags: [Slurm]")
            .file("docs/index.md", "<!-- material/tags -->\n");
        assert_eq!(site.check().rules(), [""; 0]);
        let listing = site.build().article("");
        assert!(listing.contains("jobs/gpu/") && !listing.contains("mpi"), "{listing}");
    }
}

#[test]
fn a_folder_can_name_the_cluster_of_its_pages() {
    let site = mkdocs("plugins: [meta]", "index")
        .file("docs/birch/cluster.toml", BIRCH)
        .file("docs/elm/cluster.toml", "name = \"Elm\"\n")
        .file("docs/jobs/.meta.yml", "cluster: elm\n")
        .file("docs/jobs/a.md", "On {{ cluster.name }}.\n")
        .build();
    assert!(site.article("jobs/a/").contains("On Elm."));
    site.write("docs/jobs/.meta.yml", "tags: []\ncluster: oak\n");
    assert!(site.check().places().iter().any(|at| at.starts_with("docs/jobs/.meta.yml:2:")));
}

#[test]
fn meta_files_withhold_too_and_one_that_git_ignores_does_nothing_else() {
    let site = Site::new()
        .file(
            "site.toml",
            "title = \"Docs\"\nmeta.file = \".meta.yml\"\nwithhold.drafts = [\"news\"]\n",
        )
        .file(".gitignore", ".meta.yml\n")
        .page(".meta.yml", "description: Private words\ndraft: true\n")
        .page("news/a.md", "# Soon\n")
        .build();
    assert!(
        !site.path("public/news").exists() && !site.read("public/index.html").contains("Private")
    );
}
