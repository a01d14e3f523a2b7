//! Small MkDocs sites, and their whole navigation as one line.

use std::collections::BTreeMap;

use crate::support::{Site, files_in};

/// A site with these settings, and with each of the `pages`, whose heading is its name.
pub fn mkdocs(settings: &str, pages: &str) -> Site {
    let site = Site::empty().file("mkdocs.yml", format!("site_name: Docs\n{settings}\n"));
    for page in pages.split_whitespace() {
        site.write(&format!("docs/{page}.md"), format!("# {}\n", page.rsplit('/').next().unwrap()));
    }
    site
}

/// Builds a site, and gives its navigation like `Home, Jobs(GPU, MPI)`. A section whose title leads
/// to a page of its own has a `+`. A site that `import mkdocs` has converted must have the same.
#[track_caller]
pub fn outline(site: &Site) -> String {
    let from_mkdocs = built_outline(site);
    if !site.path("site.toml").exists() {
        site.run(&["import", "mkdocs"]).exits(0);
        assert_eq!(built_outline(site), from_mkdocs, "after the import");
        std::fs::remove_file(site.path("site.toml")).unwrap();
    }
    from_mkdocs
}

/// The title of each entry in a list, and the id of its own list if it is a section.
type Lists = BTreeMap<String, Vec<(String, Option<String>)>>;

#[track_caller]
fn built_outline(site: &Site) -> String {
    site.run(&["build"]).exits(0);
    // A page shows only the sections that lead to it.
    let mut lists = Lists::new();
    for (_, bytes) in files_in(&site.path("public")).iter().filter(|it| it.0.ends_with(".html")) {
        let page = String::from_utf8_lossy(bytes);
        let Some((_, rest)) = page.split_once("id=\"cd-nav\"") else { continue };
        let (mut open, mut last) = (Vec::new(), String::new());
        let mut tags = rest[rest.find("<ul").unwrap()..].split('<').skip(1);
        while let Some(tag) = tags.next() {
            if tag.starts_with("ul") {
                lists.insert(last.clone(), Vec::new());
                open.push(last.clone());
            } else if tag.starts_with("/ul") && open.pop().is_some() && open.is_empty() {
                break;
            } else if tag.starts_with("li") {
                let section =
                    tag.split("data-section=\"").nth(1).and_then(|it| it.split('"').next());
                let mut title = tags.next().unwrap().split_once('>').unwrap().1.to_owned();
                title.extend((section.is_some() && !tag.contains("data-pageless")).then_some('+'));
                last = section.unwrap_or_default().to_owned();
                lists.get_mut(open.last().unwrap()).unwrap().push((title, section.map(Into::into)));
            }
        }
    }
    line(&lists, "")
}

fn line(lists: &Lists, id: &str) -> String {
    let entry = |(title, section): &(String, Option<String>)| match section {
        Some(id) => format!("{title}({})", line(lists, id)),
        None => title.clone(),
    };
    lists[id].iter().map(entry).collect::<Vec<_>>().join(", ")
}
