//! A value stays text wherever it is printed, and what is left open swallows nothing.

use crate::support::{Site, files_in};

const DATA: &str = r##"{
  "script": "javascript:alert(1)", "mixed": " \tJaVa\nScRiPt:alert(1)", "basic": "vbscript:alert(1)",
  "page": "data:text/html,alert(1)", "java": "java", "rest": "script:alert(1)",
  "pair": "R onclick=alert(1)", "call": "alert(1)", "css": "red;x:alert(1)",
  "entity": "&#106;avascript:a", "tail": "#106;avascript:a", "none": "", "dashes": "--",
  "series": "1, 2.5", "font": "\"Open Sans\", serif", "name": "Open MPI", "marks": "a\u0001b\u0002",
  "web": "https://example.org/?a=1&b=2", "ssh": "ssh://a.example.org", "mail": "a@example.org",
  "picture": "data:image/png;base64,AA==", "count": 4, "size": "50%", "quote": "it's </b>"
}"##;

fn with_data() -> Site {
    Site::new().file("site.toml", "title = \"Docs\"\ndata.d = \"d.json\"\n").file("d.json", DATA)
}

/// `text` with `{{ data.d.NAME }}` for each `$NAME`.
fn with_values(text: &str) -> String {
    regex::Regex::new(r"\$([a-z]+)").unwrap().replace_all(text, "{{ data.d.$1 }}").into_owned()
}

/// The same HTML in a page, in a component and in a template of the theme.
fn everywhere(html: &str) -> [Site; 3] {
    let html = format!("<div>{}</div>", with_values(html));
    let component = format!("{{% component own(@data) %}}{html}{{% endcomponent %}}");
    [
        with_data().page("index.md", format!("# A\n\n{html}\n")),
        with_data().file("templates/own.html", component).page("index.md", "{{ <own /> }}\n"),
        with_data().file("templates/partials/footer.html", html),
    ]
}

#[track_caller]
fn assert_refused(site: &Site, case: &str) {
    let rules = site.check().rules();
    assert!(!rules.is_empty() && rules.iter().all(|it| it == "unsafe-value"), "{case}: {rules:?}");
    site.run(&["build", "--allow-errors"]);
    assert!(site.path("public/index.html").exists(), "{case}");
    for (path, bytes) in files_in(&site.path("public")) {
        assert!(!String::from_utf8_lossy(&bytes).contains("alert(1)"), "{case} in {path}");
    }
}

#[test]
fn a_value_never_makes_a_markdown_link_a_script() {
    for page in [
        "[a]($script)",
        "[a](<$mixed>)",
        "[a]($java$rest)",
        "[a](&#106;ava$rest)",
        "![a]($page)",
        "[![a]($picture)]($basic)",
        "[a][b]\n\n[b]: $script",
        "Run <script>$call</script> now",
        "Open <a href=\"$script\">it</a>",
        "<div><script>\na();\n\n$call\n</script></div>",
    ] {
        assert_refused(&with_data().page("index.md", with_values(page)), page);
    }
}

#[test]
fn a_value_never_becomes_code_or_markup_in_html() {
    for html in [
        "<a HREF='$mixed'>a</a>",
        "<a href=$java$rest>a</a>",
        "<a href=\"&#106;ava$rest\">a</a>",
        "<form action=\"$script\"></form>",
        "<iframe src=\"$page\"></iframe>",
        "<iframe srcdoc=\"$call\"></iframe>",
        "<svg><a><set attributeName=\"href\" to=\"$script\"/></a></svg>",
        "<noscript><a href=\"$script\">a</a></noscript>",
        "<meta http-equiv=\"Refresh\" content=\"5; url=$script\">",
        "<a rel=\"icon\" href=\"$picture,$call\">a</a>",
        "<p $pair>a</p>",
        "<$pair>a",
        "<p onclick=\"$call\">a</p>",
        "<p style=\"color: $css\">a</p>",
        "<style>p { color: $css }</style>",
        "<script>let a = 'b', c = $call;</script>",
    ] {
        everywhere(html).iter().for_each(|site| assert_refused(site, html));
    }
    let page = with_values("<script src=\"$web\"></script>");
    assert_refused(&with_data().page("index.md", page), "a script's host");
}

#[test]
fn a_value_is_written_as_its_place_requires() {
    for (html, expected) in [
        ("<a href=\"$web\">", "<a href=\"https://example.org/?a=1&amp;b=2\">"),
        ("<a href=\"$ssh\" title=\"$script\">", "\"ssh://a.example.org\" title=\"javascript:"),
        ("<a href='mailto:$mail'>", "<a href='mailto:a@example.org'>"),
        ("<img src=\"$picture\">", "src=\"data:image/png;base64,AA==\""),
        ("<p title=$pair>", "<p title=R&#32;onclick&#61;alert(1)>"),
        ("<a href=\"//a/&$tail\">", "//a/&&#35;106;avascript:a"),
        ("<p style=\"width: $size\">", "<p style=\"width: 50%\">"),
        ("<script>f($count, '$quote')</script>", r"f(4, 'it\u0027s \u003c/b\u003e')"),
        ("<script>/[\"']/.test(\"$size\")</script>", r#".test("50\u0025")"#),
        ("<script>plot([$series])</script>", "plot([1, 2.5])"),
        ("<p style='font-family: $font'>", "font-family: &quot;Open Sans&quot;, serif'"),
        ("<script>f('?a&b$mail')</script>", "f('?a&ba@example.org')"),
        ("<p onclick=\"f('$quote')\">", r"f('it\u0027s \u003c/b\u003e')"),
        ("<!-- $dashes> -->", "<!-- &#45;&#45;> -->"),
        ("<$size of it", "<50% of it"),
    ] {
        for site in everywhere(html) {
            site.run(&["build", "--strict"]).exits(0);
            let page = site.read("public/index.html");
            assert!(page.contains(expected), "{html}: {page}");
        }
    }
    let page = with_values("<p title=$none id=a>b</p>\n\n[c](//d/$entity)");
    let article = with_data().page("index.md", page).build().article("");
    assert!(article.contains("title=\"\" id=a") && article.contains("&amp;#106;"), "{article}");
}

#[test]
fn no_setting_or_front_matter_makes_a_link_of_the_theme_a_script() {
    for setting in [
        "repository.url = $",
        "repository.edit_url = $",
        "theme.logo = $",
        "theme.social = [{ link = $ }]",
        "theme.extra_javascript = [$]",
        "nav = [\"index.md\", { Run = $ }]",
    ] {
        let settings = format!("title = \"A\"\n{}", setting.replace('$', "'JavaScript:alert(1)'"));
        assert_refused(&Site::new().file("site.toml", settings), setting);
    }
    let site = Site::new()
        .page("index.md", "---\nlink: javascript:alert(1)\n---\n")
        .file("templates/partials/footer.html", "\n<a href=\"{{ page.meta?.link or '' }}\">a</a>");
    assert_refused(&site, "front matter");
    assert_eq!(site.check().places(), ["templates/partials/footer.html:2:10 unsafe-value"]);
}

/// A site whose page calls a component with this markup, in which `box` prints its body.
fn with_component(html: &str) -> Site {
    let own = format!(
        "{{% component own(@data) %}}{}{{% endcomponent %}}\
         {{% component box() %}}{{{{ body }}}} {{{{ body | length }}}}{{% endcomponent %}}",
        with_values(html)
    );
    with_data().file("templates/own.html", own).page("index.md", "{{ <own /> }}\n")
}

#[test]
fn text_that_a_template_captures_or_writes_itself_is_what_it_seems() {
    for (html, expected) in [
        ("{% set a %}$name{% endset %}{{ a == 'Open MPI' }} {{ a | length }}", "true 8"),
        ("{% set a %}$name{% endset %}{% set b = {'Open MPI': 7} %}[{{ b[a] }}]", "[7]"),
        ("{% filter truncate(length=4) %}$name{% endfilter %}", "Open…"),
        ("{% <box> %}$name{% </box> %}", "Open MPI 8"),
        ("{% set a %}$marks{% endset %}<p title={{ a }}>", "title=a\u{fffd}b\u{fffd}>"),
        ("{% set a %}$pair{% endset %}<p title={{ a }}>", "title=R&#32;onclick&#61;alert(1)>"),
        ("<input {{ 'checked disabled' }} style=\"{{ 'top: 0' }}\">", "disabled style=\"top: 0\">"),
    ] {
        let site = with_component(html);
        site.run(&["build", "--strict"]).exits(0);
        assert!(site.article("").contains(expected), "{html}: {}", site.article(""));
    }
}

#[test]
fn a_value_in_captured_text_never_becomes_code() {
    for html in [
        "{% set a %}$script{% endset %}<a href=\"{{ a }}\">a</a>",
        "{% set a %}$mixed{% endset %}<a href=\"{{ a | trim }}\">{{ a | length }}</a>",
        "{% set a %}$script{% endset %}{% if a is starting_with(pat='j') %}<a href={{ a }}>{% endif %}",
        "{% set a %}$pair{% endset %}<p {{ a | replace(from='R', to='b') }}>{{ a | length }}",
        "{% <box> %}<a href=\"$java$rest\">a</a>{% </box> %}",
        "{% filter lower %}<script>$call</script>{% endfilter %}",
    ] {
        assert_refused(&with_component(html), html);
    }
}

#[test]
fn a_template_of_its_own_changes_nothing_else_in_a_site() {
    let plain = Site::birch().build();
    let custom = Site::birch().file("templates/unused.html", "a").build();
    assert!(files_in(&plain.path("public")) == files_in(&custom.path("public")));
}

/// Whether a browser would show the text `Last words`.
fn shows_the_end(page: &str) -> bool {
    let mut emitter = html5gum::DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut open = Vec::new();
    for token in html5gum::Tokenizer::new_with_emitter(page, emitter).flatten() {
        match token {
            html5gum::Token::StartTag(tag) => open.push(tag.name.to_vec()),
            html5gum::Token::EndTag(tag) => open.retain(|name| **name != **tag.name),
            html5gum::Token::String(text) if text.starts_with(b"Last words") => {
                let name =
                    |tag: &str| tag[1..].split([' ', '>']).next().unwrap().as_bytes().to_vec();
                return !UNCLOSED[..13].iter().any(|tag| open.contains(&name(tag)));
            }
            _ => {}
        }
    }
    false
}

const UNCLOSED: [&str; 15] = [
    "<iframe src=\"https://example.org/\">",
    "<iframe src=\"https://example.org/\"/>",
    "<script src=\"https://example.org/a.js\"/>",
    "<style media=\"print\">",
    "<textarea>",
    "<title lang=\"en\">",
    "<xmp>",
    "<noembed>",
    "<noframes>",
    "<noscript>",
    "<plaintext>",
    "<template id=\"a\">",
    "<select name=\"a\">",
    "<span class=\"a>b</span>",
    "<!-- private",
];

#[test]
fn what_a_page_leaves_open_is_reported_at_its_place_and_swallows_nothing() {
    let settings = [
        ("@", 1, 1),
        ("Text @ more", 1, 6),
        ("<div>@</div>", 1, 6),
        ("## Title @", 1, 10),
        ("| a |\n|---|\n| @ |", 3, 3),
        ("!!! note\n    @", 2, 5),
    ];
    for opening in UNCLOSED {
        let mut site = Site::new().file("part.md", opening);
        let rule = if opening.starts_with("<!") { "unclosed-comment" } else { "unclosed-html" };
        let mut expected = Vec::new();
        let end = "\n\nLast words\n\n<script>a()</script>\n\n<iframe title=\"a\"></iframe>\n";
        for (index, (around, line, column)) in settings.into_iter().enumerate() {
            site = site.page(&format!("{index}.md"), around.replace('@', opening) + end);
            expected.push(format!("content/{index}.md:{line}:{column} {rule}"));
        }
        site = site.page("6.md", format!("--8<-- \"part.md\"{end}"));
        expected.push(format!("part.md:1:1 {rule}"));
        assert_eq!(site.check().places(), expected, "{opening}");
        site.run(&["build", "--allow-errors"]);
        for index in 0..expected.len() {
            let page = site.read(&format!("public/{index}/index.html"));
            assert!(shows_the_end(&page), "{opening} in {index}: {page}");
        }
    }
}

#[test]
fn what_a_template_or_setting_leaves_open_is_reported_and_swallows_nothing() {
    for opening in UNCLOSED {
        let component = format!("{{% component own() %}}\n{opening}\n{{% endcomponent %}}");
        for (path, text, call) in [
            ("site.toml", format!("title = \"A\"\nannouncement = '{opening}'\n"), ""),
            ("templates/partials/head.html", format!("\n{opening}\n"), ""),
            ("templates/own.html", component, "{{ <own /> }}"),
        ] {
            let page = format!("# A\n\n{call}\n\nLast words\n\n<!-- a -->\n");
            let site = Site::new().file(path, text).page("index.md", page);
            let places = site.check().places();
            let is_placed = places.len() == 1 && places[0].starts_with(&format!("{path}:2:"));
            assert!(is_placed, "{opening}: {places:?}");
            site.run(&["build", "--allow-errors"]);
            assert!(shows_the_end(&site.read("public/index.html")), "{opening} in {path}");
        }
    }
}

#[test]
fn an_unclosed_comment_stops_the_build_unless_its_text_stays_hidden() {
    Site::new().page("a.md", "<!-- private\n\ntext\n").run(&["build"]).exits(1);
    let site = Site::new().page("index.md", "<!-- private\n\ntext\n\n<!-- other -->\n").build();
    assert_eq!(site.check().places(), ["content/index.md:1:1 unclosed-comment"]);
    assert!(site.article("").contains("<!-- private"));
}

const DIAGRAM: &str = "```mermaid\ngraph LR\nprivate --> private\n```";

#[test]
fn an_unclosed_comment_is_an_error_and_its_text_is_in_no_file() {
    let page = |text: &str| Site::new().page("index.md", format!("{text}\n\nLast words\n"));
    for site in [
        page("<!-- private\nprivate"),
        page(&format!("<!-- private\n\nprivate\n\n{DIAGRAM}")),
        page(&format!("<!-- private\n\n{DIAGRAM}\n\n<!-- other -->")),
        page("<!-- private\n\n```\n--> private\n```"),
        page("<div><!-- private\n<p>private</p>\n\nprivate\n</div>"),
        page(&format!("<div><!-- private\n\n{DIAGRAM}\n</div>")),
        page("").file("templates/partials/head.html", "<!-- private\n\n<meta name=private>\n"),
        page("").file("templates/partials/header.html", "<!-- private\nprivate\n"),
        page("").file("site.toml", "title = 'A'\ncopyright = \"B <!-- private\\nprivate\"\n"),
    ] {
        assert_eq!(site.check().exits(1).rules(), ["unclosed-comment"]);
        site.run(&["build", "--allow-errors"]);
        let html = site.read("public/index.html");
        assert!(shows_the_end(&html) && !html.contains("private"), "{html}");
    }
}

#[test]
fn an_arrow_in_a_fence_does_not_end_a_comment_and_one_in_a_sentence_is_reported() {
    let site = Site::new().page("index.md", format!("<!--\n{DIAGRAM}\n-->\n\nLast words\n"));
    site.run(&["build", "--strict"]).exits(0);
    assert!(site.article("").contains("private --&gt; private\n```\n-->"));
    let site = Site::new().page("index.md", "<!-- private\n\nChoose File --> Save.\n");
    assert_eq!(site.check().places(), ["content/index.md:1:1 unclosed-comment"]);
}

#[test]
fn a_bare_element_on_a_line_of_its_own_is_reported() {
    for name in ["script", "style", "textarea", "iframe"] {
        for page in ["@\na", "Text\n@\n", "- a\n\n    @\n", "<div>\n@\n</div>"] {
            let site = Site::new().page("index.md", page.replace('@', &format!("<{name}>")));
            assert_eq!(site.check().rules(), ["unclosed-html"], "{name} in {page}");
        }
    }
}

#[test]
fn placeholders_and_html_that_closes_later_raise_no_alarm() {
    let page = "Run sbatch <script> on <template>, not `<iframe>` or `<!--`.\n\n\
        ```html\n<script></script><template></template>\n```\n\n\
        <iframe title=\"a\">\n\nNo frames\n\n</iframe>\n\n\
        <div><!-- private\n\nnotes --><script>\na();\n\nb(1 < 2);\n</script></div>\n\nLast words\n";
    let site = Site::new().page("index.md", page);
    site.run(&["build", "--strict"]).exits(0);
    let article = site.article("");
    assert!(article.contains("sbatch &lt;script&gt; on &lt;template&gt;"), "{article}");
    assert!(article.contains("notes --><script>\na();\n\nb(1 < 2);"), "{article}");
}
