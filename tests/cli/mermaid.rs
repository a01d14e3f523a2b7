//! Which sites get Mermaid. `tests/browser/mermaid.test.js` has it draw.

use crate::blog::{all, mkdocs};
use crate::preview::Preview;
use crate::support::{Site, files_in};

const FOLDER: &str = "public/assets/clusterdoc/mermaid";
const FENCE: &str = "```mermaid\ngraph LR; A --> B\n```\n";

#[test]
fn it_is_published_only_with_a_diagram() {
    let on_page = |text: &str| Site::new().page("index.md", text);
    let component = "{% component flow() %}<div class=\"mermaid\">pie</div>{% endcomponent %}";
    for (site, expected) in [
        (on_page(FENCE), true),
        (on_page("<div class='wide mermaid'>\ngraph LR; A --> B\n</div>\n"), true),
        (Site::new().file("templates/components/flow.html", component), true),
        (mkdocs("plugins: [mermaid2]").file("docs/index.md", FENCE), true),
        (
            on_page(&format!("# Mermaid\n\n````\n{FENCE}````\n\n<p class=\"mermaids\">A</p>\n")),
            false,
        ),
    ] {
        assert_eq!(site.check().places(), [""; 0]);
        assert_eq!(site.build().path(FOLDER).exists(), expected);
    }
}

#[test]
fn every_module_that_it_imports_is_there_and_so_are_the_licences() {
    let site = Site::new().page("index.md", FENCE).build();
    let (files, mut imports) = (files_in(&site.path(FOLDER)), 0);
    for (path, bytes) in &files {
        for import in all(r#"(?:from|import\(?)"(\./[^"]+)""#, str::from_utf8(bytes).unwrap()) {
            let file = site.path(FOLDER).join(path).with_file_name(&import);
            assert!(file.is_file(), "{path} imports {import}");
            imports += 1;
        }
    }
    assert!(imports > files.len());
    assert!(site.read(&format!("{FOLDER}/LICENSES.txt")).contains("dompurify"));
}

#[test]
fn the_preview_serves_it_once_a_page_gets_a_diagram() {
    let (site, entry) = (Site::new(), "assets/clusterdoc/mermaid/mermaid.esm.min.js");
    let preview = Preview::of(&site, &[]);
    preview.settled();
    assert_eq!(preview.get(entry).status, 404);
    site.write("content/index.md", format!("# Home\n\n{FENCE}"));
    preview.shows("", "graph LR");
    assert_eq!(preview.get(entry).status, 200);
}
