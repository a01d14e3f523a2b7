use proptest::prelude::*;

use super::*;
use crate::markdown::testing::{Files, options, soup};

/// Marks what passes through it, and knows the one reference `ref`.
struct Marking;

impl Host for Marking {
    fn link(&mut self, target: &str, _: LinkKind) -> String {
        target.replace(".md", "/")
    }

    fn reference(&mut self, id: &str) -> Option<String> {
        (id == "ref").then(|| "far/#ref".to_owned())
    }

    fn expansion(&mut self) -> String {
        "EXPANSION".to_owned()
    }

    fn highlight(&mut self, _: &str, code: &str) -> Arc<[String]> {
        code.lines().map(escape::html).collect()
    }
}

fn html(text: &str, settings: &str) -> String {
    let options = options(&format!("headings.permalink = ''\n{settings}"));
    render(&Files(&[("s", "- a\n\n```\nb\n")]).parse(text, &options), &options, &mut Marking)
}

/// Runs a file of cases: `%% name`, any `% setting` lines, the page, a line of `.`, and its HTML.
/// Line feeds in the HTML do not count, outside code.
fn run_cases(cases: &str) {
    let squeezed = |html: &str| {
        let parts = html.split("<code>").map(|part| match part.split_once("</code>") {
            Some((code, rest)) => format!("{code}</code>{}", rest.replace('\n', "")),
            None => part.replace('\n', ""),
        });
        parts.collect::<Vec<_>>().join("<code>")
    };
    let mut failures = String::new();
    for case in cases.split("%% ").skip(1) {
        let (name, rest) = case.split_once('\n').unwrap();
        let settings: Vec<_> = rest.lines().map_while(|line| line.strip_prefix("% ")).collect();
        let rest = rest.splitn(settings.len() + 1, '\n').last().unwrap();
        let (page, expected) = rest.split_once("\n.\n").unwrap();
        let actual = html(&page.replace('␣', "\u{a0}").replace('→', "\t"), &settings.join("\n"));
        if squeezed(&actual) != squeezed(expected) {
            failures += &format!("{name}:\n{actual}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn blocks_have_the_markup_of_material() {
    run_cases(include_str!("cases/blocks.txt"));
}

#[test]
fn text_has_the_markup_of_material() {
    run_cases(include_str!("cases/inline.txt"));
}

#[test]
fn pages_written_for_python_markdown_keep_their_content() {
    run_cases(include_str!("cases/tolerance.txt"));
}

/// Nested lists, quotations and code, indented as CommonMark wants.
fn commonmark() -> impl Strategy<Value = String> {
    let leaves = ["text *a* `b`", "two\nlines [c](d)", "```\n  code\n\n# x\n```", "***"];
    let leaf = proptest::sample::select(leaves.to_vec()).prop_map(str::to_owned);
    leaf.prop_recursive(4, 24, 3, |inner| {
        let markers = proptest::sample::select(vec!["- ", "1. ", "10) ", "+   ", "> "]);
        let parts = proptest::collection::vec(inner, 1..4);
        (markers, parts, any::<bool>()).prop_map(|(marker, parts, is_spaced)| {
            let indent = if marker == "> " { marker.to_owned() } else { " ".repeat(marker.len()) };
            let item =
                |part: &String| format!("{marker}{}", part.replace('\n', &format!("\n{indent}")));
            parts.iter().map(item).collect::<Vec<_>>().join(if is_spaced { "\n\n" } else { "\n" })
        })
    })
}

proptest! {
    #![proptest_config(base::seeded::config())]

    #[test]
    fn commonmark_blocks_are_read_as_pulldown_cmark_reads_them(page in commonmark()) {
        let mut expected = String::new();
        pulldown_cmark::html::push_html(&mut expected, pulldown_cmark::Parser::new(&page));
        let actual = html(&page, "")
            .replace("<div class=\"language-text highlight\">", "")
            .replace("</div>", "");
        prop_assert_eq!(actual.replace('\n', ""), expected.replace('\n', "").replace("<hr />", "<hr>"));
    }

    #[test]
    fn no_page_panics_or_loses_the_heading_before_it(pages in proptest::collection::vec(soup(), 8)) {
        for (page, settings) in pages.iter().zip(["", "dialect = 'mkdocs'"].iter().cycle()) {
            let settings = format!("maths = true\nsmart_punctuation = true\n{settings}");
            let html = html(&format!("# Z\n\n{page}"), &settings);
            prop_assert!(html.starts_with("<h1 id=\"z\">Z</h1>"), "{}", html);
        }
    }
}
