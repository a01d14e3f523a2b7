use super::testing::{Files, options};
use super::*;

fn page(text: &str) -> Document {
    Files(&[]).parse(text, &Options::default())
}

fn place(span: &Span) -> String {
    format!("{}:{}:{} {}", span.path(), span.line(), span.column(), span.text())
}

fn code_lines(document: &Document) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    document.walk(|block| {
        if let BlockKind::Code(code) = &block.kind {
            lines.extend(code.placed_lines().map(|(text, span)| (text.to_owned(), place(span))));
        }
    });
    lines
}

fn findings(document: &Document) -> Vec<String> {
    let show = |d: &Diagnostic| format!("{}:{} {}", d.span.line(), d.span.column(), d.rule.name);
    document.diagnostics.iter().map(show).collect()
}

#[test]
fn code_in_containers_keeps_its_columns() {
    let document = page("=== \"A\"\n\n    1. > ```sh\n       >   ls\n       > ```\n");
    assert_eq!(code_lines(&document), [("  ls".into(), "page.md:4:10   ls".into())]);
}

#[test]
fn code_spans_targets_and_cells_have_their_places() {
    let document = page(
        "!!! note\n    ü ` -p x `\n    [a](b.md \"t\") [c]\n\nA | B\n-|-\n1 | *2*\n\n[c]: d.md\n",
    );
    let mut places = Vec::new();
    document.walk(|block| {
        for inline in block.runs().flatten() {
            if !matches!(inline.kind, InlineKind::Text(_)) {
                places.push(place(&inline.span));
            }
        }
    });
    assert_eq!(
        places,
        ["page.md:2:9 -p x", "page.md:3:9 b.md", "page.md:9:6 d.md", "page.md:7:5 *2*"]
    );
}

#[test]
fn lines_of_a_snippet_point_into_it() {
    let files = Files(&[("job.sh", "a\n# --8<-- [start:run]\n  b\n# --8<-- [end:run]\nc\n")]);
    let lines = |target: &str, settings: &str| {
        let text = format!("- x\n\n    ```\n    --8<-- \"{target}\"\n    ```\n");
        code_lines(&files.parse(&text, &options(settings)))
    };
    assert_eq!(lines("job.sh:run", ""), [("  b".into(), "job.sh:3:1   b".into())]);
    assert_eq!(
        lines("job.sh:run", "snippets.dedent = true"),
        [("b".into(), "job.sh:3:3 b".into())]
    );
    let texts = |target| lines(target, "").into_iter().map(|line| line.0).collect::<Vec<_>>();
    assert_eq!(texts("job.sh:5:5,:1"), ["c", "a"]);
    assert_eq!(texts("job.sh:-2"), ["c", ""]);
    assert_eq!(texts("job.sh"), ["a", "  b", "c", ""]);
}

#[test]
fn snippets_are_listed_escaped_searched_for_and_appended() {
    let files = Files(&[("x/a.md", "# A"), ("y/b.md", "# B"), ("y/terms.md", "*[QoS]: Quality")]);
    let settings = options("snippets = { paths = ['x', 'y'], append = ['terms.md'] }");
    let document =
        files.parse("--8<--\na.md\n; c.md\nb.md\n--8<--\n```\n;--8<-- \"a.md\"\n```", &settings);
    assert_eq!(document.headings.iter().map(|h| &h.id).collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(code_lines(&document)[0].0, "--8<-- \"a.md\"");
    assert_eq!(document.abbreviations["QoS"], "Quality");
    assert_eq!(findings(&document), [""; 0]);
}

#[test]
fn a_bad_snippet_is_reported_where_it_is_named() {
    let files = Files(&[("loop.md", "\n--8<-- 'loop.md'\n")]);
    for (target, expected) in [
        ("none.md", "1:9 missing-snippet"),
        ("loop.md", "2:9 missing-snippet"),
        ("loop.md:part", "1:9 missing-snippet"),
        ("loop.md:7:9", "1:9 missing-snippet"),
        ("https://example.org/a", "1:9 remote-snippet"),
    ] {
        let document = files.parse(&format!("--8<-- \"{target}\""), &Options::default());
        assert_eq!(findings(&document), [expected], "{target}");
    }
}

#[test]
fn values_are_printed_in_code_only_where_the_fence_asks() {
    let document =
        page("```\n{{ site.x }}\n```\n```sh values\n{{ site.x }} \\{{ site.x }} {{ y }}\n```");
    let texts: Vec<_> = code_lines(&document).into_iter().map(|line| line.0).collect();
    assert_eq!(texts, ["{{ site.x }}", "4 <GB> {{ site.x }} {{ y }}"]);
}

#[test]
fn a_checker_comment_covers_its_block_and_the_snippets_in_it() {
    let files = Files(&[("job.sh", "one\ntwo\n")]);
    let text =
        "<!-- clusterdoc: expect a, b -->\n<!-- why -->\n```\n--8<-- 'job.sh'\n```\n\nAfter.";
    let document = files.parse(text, &Options::default());
    let [_, comment] = &document.checker_comments[..] else {
        panic!("{:?}", document.checker_comments)
    };
    assert!(matches!(&comment.kind, Instruction::Expect(rule) if rule.text() == "b"));
    let BlockKind::Code(code) = &document.blocks[1].kind else { panic!("{:?}", document.blocks) };
    assert!(comment.covers(&code.lines[1]));
    assert!(!comment.covers(&document.blocks[2].span));
}

#[test]
fn front_matter_is_told_from_rules_and_prose() {
    for (text, title, blocks) in [
        ("---\ntitle: GPUs\n---\ntext", Some("GPUs"), 1),
        ("---\ntitle: GPUs\n...\n", Some("GPUs"), 0),
        ("Title: Many\n    GPUs\n\ntext", None, 2),
        ("---\n\ntext\n\n---\n", None, 3),
        ("Note: this is text", None, 1),
    ] {
        let document = page(text);
        assert_eq!(document.front_matter.get("title").and_then(Value::as_str), title, "{text}");
        assert_eq!(document.blocks.len(), blocks, "{text}");
    }
    assert_eq!(findings(&page("---\ntitle: a: b\n---\n")), ["2:9 invalid-syntax"]);
}

#[test]
fn heading_ids_differ_and_yield_to_those_of_the_author() {
    let text = "## Limits\n## Limits\n## Limits 1\n## `--mem` <size> :material-check: [^a]\n\
                ## Quota {#limits_1}\n## Using ${SCRATCH}\n\n[^a]: note";
    let ids: Vec<_> = page(text).headings.into_iter().map(|heading| heading.id).collect();
    assert_eq!(ids, ["limits", "limits_2", "limits-1", "-mem", "limits_1", "using-scratch"]);
}

#[test]
fn a_target_above_a_heading_stands_for_it() {
    let document =
        page("[](){#ref-a}\n[](){#ref-b}\n# Title\n\n[](){#ref-c}\n\ntext <a name=d></a>");
    let anchors: Vec<_> =
        document.anchors.iter().map(|a| (a.id.as_str(), a.kind.clone())).collect();
    let alias = AnchorKind::Target(Some("title".into()));
    let expected = [
        ("ref-a", alias.clone()),
        ("ref-b", alias),
        ("title", AnchorKind::Heading),
        ("ref-c", AnchorKind::Target(None)),
        ("d", AnchorKind::Other),
    ];
    assert_eq!(anchors, expected);
    assert_eq!(document.title().as_deref(), Some("Title"));
}

#[test]
fn slips_are_reported_and_their_lookalikes_are_not() {
    for (text, expected) in [
        ("!!! note\ntext", &["2:1 unindented-body"][..]),
        ("!!! note \"Only a title\"\n\ntext", &[]),
        ("a | b\n-|-|-\n", &["2:1 malformed-table"]),
        ("a | b\n-|-\n1 | `x|y` | |\n", &[]),
        ("<!-- clusterdoc: ignore -->", &["1:1 invalid-comment"]),
        ("<!-- clusterdoc is the generator -->", &[]),
        ("see {{ <partitions /> }}", &["1:5 misplaced-component"]),
        (":material-chekc: `:material-chekc:`", &["1:1 unknown-icon"]),
    ] {
        assert_eq!(findings(&page(text)), expected, "{text}");
    }
}

#[test]
fn a_site_adds_icons_of_its_own() {
    let files = Files(&[("icons/our/big-logo.svg", "<?xml?>\n<svg id=\"a\"></svg>\n")]);
    let document = files.parse(":our-big-logo:", &options("icon_paths = ['icons']"));
    let icon = &document.blocks[0].content[0].kind;
    assert!(
        matches!(icon, InlineKind::Icon(svg) if svg == "<svg aria-hidden=\"true\" id=\"a\"></svg>"),
        "{icon:?}"
    );
}

#[test]
fn each_limit_is_one_finding() {
    let bomb = "--8<-- 'b'\n".repeat(200);
    let files = Files(&[("a", &bomb.replace("'b'", "'c'")), ("b", "x"), ("c", &bomb)]);
    for text in [
        "> ".repeat(1000),
        "- ".repeat(1000) + "x",
        "<div markdown>".repeat(1000),
        "*".repeat(1000) + "x" + &"*".repeat(1000),
        "--8<-- 'a'".to_owned(),
        "x".repeat(3 << 20),
        "{{ site.".repeat(20_000),
    ] {
        let rules = findings(&files.parse(&text, &Options::default()));
        assert!(
            matches!(&rules[..], [one] if one.ends_with("limit-exceeded")),
            "{rules:?} {text:.20}"
        );
    }
}
