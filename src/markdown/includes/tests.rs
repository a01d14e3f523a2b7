//! Includes, from the text of a page to its lines and its tree.

use proptest::prelude::*;

use super::*;
use crate::markdown::testing::{Files, options};
use crate::markdown::{BlockKind, Document, InlineKind, walk_inlines};

const BOTH: &str = "includes.enabled = true\nshort_includes.enabled = true\n";
const FILES: Files<'_> = Files(&[
    ("a.md", "---\ntitle: A\n---\n\none\n"),
    ("parts.md", "zero<!--s-->one<!--e-->two<!--s-->three<!--e-->\n"),
    ("deep.md", "  one\n\n    two\n"),
    ("titles.md", "# One\n\n```\n# code\n```\n\n### Three\n"),
    ("nested.md", "## Two\n{% include-markdown 'titles.md' heading-offset=1 %}"),
    ("loop.md", "one {% include 'loop.md' %}"),
    ("circle.md", "one {!circle.md!}"),
    ("five.txt", "1\n2\n3\n4\n5\n"),
    ("sub/links.md", "[a](x.md#top) ![b](../y.png) [c](#z) [d](/w) [e](https://e.org) [f](v/)\n"),
    (
        "sub/more.md",
        "[a][x] <img src=\"i.png\">\n\n[x]: x.md\n\n{% include-markdown './in/b.md' %}",
    ),
    ("sub/in/b.md", "[b](x.md)"),
    ("n/10.txt", "ten\n"),
    ("n/9.txt", "nine!\n"),
    ("n/old/1.txt", "1\n"),
]);

/// The text that a page becomes, and its findings.
fn expanded(settings: &str, text: &str) -> (String, Vec<String>) {
    let included = expand(&Source::new("page.md", text), 0, &options(settings), &FILES);
    let line = |line: &IncludedLine| " ".repeat(line.pad) + &line.source.text[line.range.clone()];
    let lines: Vec<_> = included.lines.unwrap().iter().map(line).collect();
    let finding = |it: &Diagnostic| format!("{:?} {}", it.severity, it.rule.name);
    (lines.join("\n"), included.diagnostics.iter().map(finding).collect())
}

#[track_caller]
fn assert_all(settings: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(expanded(settings, text), ((*expected).to_owned(), Vec::new()), "{text}");
    }
}

fn levels(settings: &str, text: &str) -> Vec<u8> {
    FILES.parse(text, &options(settings)).headings.iter().map(|heading| heading.level).collect()
}

/// Each link's target, and the file and line of its place.
fn links(document: &Document) -> Vec<String> {
    let mut found = Vec::new();
    let mut add =
        |target: &str, at: &Span| found.push(format!("{target} {}:{}", at.path(), at.line()));
    document.walk(|block| {
        walk_inlines(&block.content, &mut |inline| match &inline.kind {
            InlineKind::Link(target) | InlineKind::Image(target) => add(target, &inline.span),
            InlineKind::Html(html) => html.links.iter().for_each(|it| add(&it.target, &it.span)),
            _ => {}
        });
    });
    found
}

#[test]
fn a_tag_brings_in_what_its_arguments_say() {
    assert_all(
        BOTH,
        &[
            ("{%\n  include-markdown \"a.md\"\n%}", "one"),
            ("{% include 'a.md' %}", "---\ntitle: A\n---\n\none"),
            ("{% include 'parts.md' start='<!--s-->' end='<!--e-->' %}", "onethree"),
            ("{% include 'parts.md' end='<!--s-->' %}", "zero"),
            ("{% include 'five.txt' start='3\\n' %}", "4\n5"),
            ("a {% include-markdown 'a.md' trailing-newlines=false %} b", "a one b"),
            ("{% include 'deep.md' dedent=true %}", "one\n\n  two"),
            ("  {% include 'five.txt' end='3' %}x", "  1\n  2\nx"),
            ("1. {% include-markdown 'five.txt' end='3' %}", "1. 1\n   2"),
            ("  {% include 'five.txt' end='3' preserve-includer-indent=false %}", "  1\n2"),
            ("{% include 'loop.md' recursive=false %}", "one {% include 'loop.md' %}"),
            (
                "{% include-markdown 'a.md' comments=true %}",
                "<!-- BEGIN INCLUDE a.md -->\none\n\n<!-- END INCLUDE -->",
            ),
            ("{% included 'a.md' %} {% include 'a.md'", "{% included 'a.md' %} {% include 'a.md'"),
        ],
    );
}

#[test]
fn the_site_can_rename_the_tags_and_set_their_defaults() {
    let settings = "[includes]\nenabled = true\nopening_tag = '<<'\nclosing_tag = '>>'\n\
                    text_directive = 'paste'\nend = '3'\n";
    assert_all(
        settings,
        &[
            ("<<paste 'five.txt'>>{% include 'a.md' %}", "1\n2\n{% include 'a.md' %}"),
            ("<< paste 'five.txt' end='2' >>", "1"),
        ],
    );
    let excluding = "[includes]\nenabled = true\nexclude = ['pa*.md']";
    assert_all(excluding, &[("{% include 'a.md' %}", "{% include 'a.md' %}")]);
}

#[test]
fn a_pattern_brings_in_each_file_in_order() {
    assert_all(
        BOTH,
        &[
            ("{% include 'n/*.txt' %}", "ten\nnine!"),
            ("{% include 'n/*.txt' order='natural' %}", "nine!\nten"),
            ("{% include 'n/**/*.txt' order='-natural-name' %}", "ten\nnine!\n1"),
            ("{% include 'n/**' order='size' %}", "nine!\nten\n1"),
            ("{% include 'n/**' exclude='n/old' %}", "ten\nnine!"),
            ("{% include './n/{9,11}.txt' %}", "nine!"),
            ("{% include 'n/*' exclude='./n/1?.txt' %}", "nine!"),
        ],
    );
}

#[test]
fn a_short_include_brings_in_a_file_or_some_of_its_lines() {
    assert_all(
        BOTH,
        &[
            ("a {! n/9.txt !} b {!n/10.txt!}", "a nine! b ten"),
            ("{!five.txt!lines=5 1-2 4-9}", "5\n1\n2\n4\n5"),
        ],
    );
}

#[test]
fn what_cannot_be_included_is_reported_and_shows_no_tag() {
    for (text, shown, finding) in [
        ("{% include 'gone.md' %}", "", "Error missing-snippet"),
        ("{% include 'gone/*.md' %}", "", "Error missing-snippet"),
        ("{% include 'loop.md' %}", "one one ", "Error missing-snippet"),
        ("{% include 'n/9.txt' start='x' %}", "", "Warning missing-snippet"),
        ("{% include 'n/9.txt' start='x' end='y' %}", "nine!", "Warning missing-snippet"),
        ("a {% include 'https://example.org/a' %}", "a ", "Warning remote-snippet"),
        ("{% include a.md %}", "", "Error invalid-include"),
        ("{% include 'a.md' dedent=yes %}", "", "Error invalid-include"),
        ("{% include 'a.md' start='' %}", "", "Error invalid-include"),
        ("{% include 'a.md' order='best' %}", "", "Error invalid-include"),
        ("{% include 'n/9.txt' comments=true %}", "nine!", "Warning invalid-include"),
        ("{% include 'n/*' order='mtime' %}", "ten\nnine!", "Warning invalid-include"),
        ("{!gone.md!}", "", "Error missing-snippet"),
        ("{!circle.md!}", "one one", "Error missing-snippet"),
        ("{!https://example.org/a!}", "", "Warning remote-snippet"),
        ("{!five.txt!lines=2 7}", "2", "Warning invalid-include"),
    ] {
        assert_eq!(expanded(BOTH, text), (shown.to_owned(), vec![finding.to_owned()]), "{text}");
    }
}

#[test]
fn headings_move_and_comments_in_code_do_not() {
    assert_eq!(levels(BOTH, "{% include-markdown 'nested.md' heading-offset=1 %}"), [3, 3, 5]);
    assert_eq!(levels(BOTH, "{% include-markdown 'titles.md' heading-offset=-1 %}"), [1, 2]);
    let inherited =
        "[short_includes]\nenabled = true\nheading_offset = 1\ninherit_heading_depth = true";
    assert_eq!(levels(inherited, "## Two\n\n{!titles.md!}\n"), [2, 4, 6]);
    let document = FILES.parse("{!titles.md!}", &options(inherited));
    let BlockKind::Code(code) = &document.blocks[1].kind else { panic!("no code") };
    assert_eq!(
        (code.text.as_str(), code.lines[0].path(), code.lines[0].line()),
        ("# code\n", "titles.md", 4)
    );
}

#[test]
fn links_lead_where_they_did_in_their_own_file() {
    let targets = |text: &str| links(&FILES.parse(text, &options(BOTH))).join(", ");
    assert_eq!(
        targets("{% include-markdown 'sub/links.md' %}").replace(" sub/links.md:1", ""),
        "sub/x.md#top, y.png, #z, /w, https://e.org, sub/v/"
    );
    assert_eq!(
        targets("{% include-markdown 'sub/more.md' %}"),
        "sub/x.md sub/more.md:3, sub/i.png sub/more.md:1, sub/in/x.md sub/in/b.md:1"
    );
    let as_typed = "{% include-markdown 'sub/in/b.md' rewrite-relative-urls=false %}\n\
                    {% include 'sub/in/b.md' %}\n{!sub/in/b.md!}";
    assert_eq!(targets(as_typed), ["x.md sub/in/b.md:1"; 3].join(", "));
    assert_eq!(
        targets("\nSee {% include-markdown 'sub/in/b.md' %} and also [this](x.md)."),
        "sub/in/x.md page.md:2, x.md page.md:2"
    );
}

#[test]
fn included_text_may_have_snippets() {
    let files = Files(&[("a.md", "--8<-- \"b.md\"\n"), ("b.md", "## From b\n")]);
    assert_eq!(files.parse("{% include 'a.md' %}", &options(BOTH)).headings[0].text, "From b");
}

#[test]
fn includes_that_multiply_or_nest_without_end_meet_a_limit() {
    for (copies, files, tag) in
        [(1, 20, "{% include 'N' %}"), (9, 9, "{% include 'N' %}"), (9, 9, "{!N!}")]
    {
        let text = |next: usize| tag.replace('N', &next.to_string()).repeat(copies);
        let mut all: Vec<_> = (0..files).map(|at| (at.to_string(), text(at + 1))).collect();
        all.push((files.to_string(), "end\n".to_owned()));
        let all: Vec<_> = all.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
        let faults = Files(&all).parse(&text(0), &options(BOTH)).diagnostics;
        assert_eq!(
            Vec::from_iter(faults.iter().map(|it| it.rule.name)),
            ["limit-exceeded"],
            "{tag}"
        );
    }
}

fn tag_soup() -> impl Strategy<Value = String> {
    const FRAGMENTS: &str = "{% include 'x' ¦{% include-markdown \"s/x\" ¦%}¦%}¦{!x!}¦{!s/x!lines=2-3}¦\
        start='ü' ¦end=\"\\n\" ¦dedent=true ¦comments=true ¦heading-offset=127 ¦trailing-newlines=false ¦\
        =¦'¦\\¦\n¦\n¦    ¦\t¦\u{a0}¦ü¦# ¦- ¦| ¦```¦[a](b)¦---\n¦--8<-- \"x\"";
    let fragments = proptest::sample::select(FRAGMENTS.split('¦').collect::<Vec<_>>());
    proptest::collection::vec(fragments, 0..16).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(base::seeded::config())]

    #[test]
    fn any_page_is_parsed_with_places_in_its_files(page in tag_soup(), x in tag_soup(), y in tag_soup()) {
        let document = Files(&[("x", &x), ("s/x", &y)]).parse(&page, &options(BOTH));
        document.walk(|block| assert!(["page.md", "x", "s/x"].contains(&block.span.path())));
    }
}
