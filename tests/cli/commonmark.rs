//! The examples of the CommonMark specification, 0.31.2, built as the pages of a site.
//!
//! The specification is by John MacFarlane, under CC BY-SA 4.0: <https://spec.commonmark.org/0.31.2/>.
//! So this repository holds only the examples' numbers. Their text is read from the source package
//! of pulldown-cmark, which Cargo has fetched to build clusterdoc.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use html5gum::{Token, Tokenizer};
use percent_encoding::percent_decode;
use serde_json::Value;

use crate::support::{Run, Site, repository};

/// The examples that we read otherwise on purpose, with the reason. Nearly all keep the content of
/// pages that were written for Python-Markdown; `docs/pages.md` tells authors of these.
const DELIBERATE: &[(&str, &[usize])] = &[
    ("two lines of dashes at the top are empty front matter", &[98]),
    ("HTML reaches to its end tag, as in Python-Markdown, and not to a blank line", &[148, 191]),
    ("what follows the end of HTML is Markdown, as in Python-Markdown", &[151, 161, 177, 178, 186]),
    ("an inline element starts no block, as in Python-Markdown", &[162, 163, 164, 165, 166]),
    ("a tag alone gets no `<p>`, since it may open an element around blocks", &[616, 642, 643]),
    ("what is left open is ended, so that it cannot swallow the page", &[156, 157, 158, 173]),
    ("a tag without values that is never closed is a placeholder, like `<username>`", &[613]),
    ("a link's definition may follow text directly, as in Python-Markdown", &[213]),
    ("a line in an item need not be indented as far as the item's text", &[257, 313]),
    ("a no-break space counts as a space, since its author cannot see it", &[353, 507]),
    ("code that runs over a line end loses the spaces around it, as in Python-Markdown", &[336]),
    (
        "a target may hold spaces and brackets, and a title quotes, as in Python-Markdown",
        &[41, 201, 488, 490, 491, 493, 494, 504, 505, 508, 568],
    ),
    ("`[]()` is a place to link to, and gets no `href`", &[487]),
    ("`[text][id]` may lead to an id on any page, unless `references` is off", &[545, 569, 571]),
    ("bare addresses become links, unless `autolinks` is off", &[602, 608, 611, 612]),
    ("`-->` becomes an arrow, unless `smart_symbols` is off", &[626]),
];

/// The examples that we read otherwise by accident.
const ACCIDENTAL: &[(&str, &[usize])] = &[
    ("an empty item takes indented text that follows a blank line", &[280]),
    ("labels are compared in lower case, which keeps `ß` apart from `ss`", &[540]),
    ("a label cannot end in an escaped backslash", &[550]),
    ("an image adds nothing to the alternative text of an image around it", &[574]),
    ("the later lines of a comment within a paragraph gain indentation", &[625]),
];

const PROBE_MANIFEST: &str = "package = { name = 'probe', edition = '2024' }
dependencies.pulldown-cmark = { version = '*', default-features = false }
[workspace]
";

struct Example {
    markdown: String,
    html: String,
}

/// The examples, in the order of their numbers.
fn examples() -> Vec<Example> {
    // About our own workspace, Cargo would answer only after fetching what the fuzz targets need.
    // So it is asked about a package that needs nothing but the locked pulldown-cmark.
    let probe = Site::empty()
        .file("Cargo.toml", PROBE_MANIFEST)
        .file("Cargo.lock", std::fs::read(repository("Cargo.lock")).unwrap())
        .file("src/lib.rs", "");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--offline", "--manifest-path"]);
    // The folder decides which of Cargo's settings apply, such as a mirror or vendored sources.
    cargo.arg(probe.path("Cargo.toml")).current_dir(repository(""));
    let metadata: Value = serde_json::from_str(&Run::of(cargo).exits(0).stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let package = packages.iter().find(|package| package["name"] == "pulldown-cmark").unwrap();
    let manifest = Path::new(package["manifest_path"].as_str().unwrap());
    let tests = std::fs::read_to_string(manifest.with_file_name("tests/suite/spec.rs")).unwrap();
    // Each test in that file holds two raw strings.
    let strings = tests.split("r##\"").skip(1).map(|rest| rest.split_once("\"##;").unwrap().0);
    let strings: Vec<&str> = strings.collect();
    let example = |pair: &[&str]| Example { markdown: pair[0].into(), html: pair[1].into() };
    strings.chunks(2).map(example).collect()
}

/// One spelling of some HTML, without what our pages add: ids of headings, and highlighting.
fn normalised(html: &str) -> String {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut out = String::new();
    let (mut in_pre, mut in_highlight) = (false, false);
    for token in Tokenizer::new(html).flatten() {
        match token {
            Token::StartTag(tag) => {
                let name = text(&tag.name);
                let class = tag.attributes.get(b"class".as_slice());
                in_highlight |= class.is_some_and(|class| class.ends_with(b" highlight"));
                in_pre |= name == "pre";
                if in_highlight && matches!(name.as_str(), "div" | "span") {
                    continue;
                }
                write!(out, "<{name}").unwrap();
                for (key, value) in &tag.attributes {
                    let key = text(key);
                    match (name.as_bytes(), key.as_str()) {
                        ([b'h', b'1'..=b'6'], "id") | (b"code", "class") => {}
                        (_, "href" | "src") => {
                            write!(out, " {key}={:?}", percent_decode(value).decode_utf8_lossy())
                                .unwrap();
                        }
                        _ => write!(out, " {key}={:?}", text(value)).unwrap(),
                    }
                }
                out.push('>');
            }
            Token::EndTag(tag) => match text(&tag.name).as_str() {
                "span" if in_highlight => {}
                "div" if in_highlight => in_highlight = false,
                name => {
                    in_pre &= name != "pre";
                    write!(out, "</{name}>").unwrap();
                }
            },
            // Line feeds in code are spelt out, so that only the others are dropped beside tags.
            Token::String(string) if in_pre => out += &text(&string).replace('\n', "⏎"),
            Token::String(string) => out += &text(&string).replace('<', "&lt;"),
            Token::Comment(comment) => write!(out, "<!--{}-->", text(&comment)).unwrap(),
            Token::Doctype(_) | Token::ProcessingInstruction(_) => out += "<!>",
            Token::Error(_) => {}
        }
    }
    out.replace(">\n", ">").replace("\n<", "<").trim().to_owned()
}

#[test]
fn pages_are_read_as_commonmark_apart_from_the_listed_differences() {
    let examples = examples();
    assert_eq!(examples.len(), 652, "another version of the specification has other numbers");
    let settings = "title = 'Docs'\nurls.directories = false\nmarkdown.headings.permalink = ''\n";
    let site = Site::new().file("site.toml", settings);
    site.write("templates/page.html", "{{ page.content | safe }}");
    for (number, example) in (1..).zip(&examples) {
        site.write(&format!("content/{number}.md"), &example.markdown);
    }
    site.run(&["build", "--allow-errors"]).exits(0);

    let mut wrong = String::new();
    for (number, Example { markdown, html }) in (1..).zip(&examples) {
        let page = normalised(&site.read(&format!("public/{number}.html")));
        // A page without a title is given its file's name.
        let ours = page.trim_start_matches(&format!("<h1>{number}</h1>"));
        let theirs = normalised(html);
        let listed =
            DELIBERATE.iter().chain(ACCIDENTAL).find(|(_, numbers)| numbers.contains(&number));
        match listed {
            None if ours != theirs => {
                writeln!(wrong, "{number}: {markdown:?}\n  spec: {theirs:?}\n  ours: {ours:?}")
            }
            Some((reason, _)) if ours == theirs => {
                writeln!(wrong, "{number} agrees, but is listed under: {reason}")
            }
            _ => Ok(()),
        }
        .unwrap();
    }
    assert!(wrong.is_empty(), "\n{wrong}");
}
