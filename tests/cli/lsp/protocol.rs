//! The course of a session, and the ways in which editors name files and places.

use serde_json::{Value, json};

use super::editor::{Editor, place};
use crate::support::Site;

const PAGE: &str = "content/index.md";

#[test]
fn it_exits_with_success_only_after_a_shutdown() {
    let site = Site::new();
    for (shuts_down, says_exit, status) in [(true, true, 0), (false, true, 1), (false, false, 1)] {
        let mut editor = Editor::new(&site);
        editor.findings(PAGE, "# Home\n");
        if shuts_down {
            assert_eq!(editor.request("shutdown", Value::Null), json!({ "id": 1, "result": null }));
            assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
        }
        if says_exit {
            editor.notify("exit", Value::Null);
        }
        assert_eq!(editor.end(), Some(status));
    }
}

#[test]
fn a_bad_message_gets_an_error_and_the_session_goes_on() {
    let site = Site::new();
    let mut early = Editor::launch(&site);
    assert_eq!(early.request("textDocument/hover", json!({}))["error"]["code"], -32002);

    let mut editor = Editor::new(&site);
    assert_eq!(editor.request("initialize", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    assert_eq!(
        editor.request("textDocument/hover", json!({ "position": 1 }))["error"]["code"],
        -32602
    );
    editor.send("{ not JSON");
    assert!(editor.wait(|it| it["unread"].is_string()).to_string().contains("-32700"));
    editor.notify("textDocument/didChange", json!([]));
    editor.notify("$/cancelRequest", json!({ "id": 7 }));
    let far = json!({ "textDocument": { "uri": editor.uri(PAGE) }, "position": { "line": 99, "character": 99 } });
    assert_eq!(
        editor.request("textDocument/hover", far.clone()),
        json!({ "id": 1, "result": null })
    );
    assert_eq!(editor.places(PAGE, "[a](a.md)\n"), ["1:5 broken-link"]);
    assert_eq!(editor.request("textDocument/hover", far), json!({ "id": 1, "result": null }));
}

#[test]
fn columns_count_utf16_unless_another_unit_is_agreed() {
    let site = Site::new();
    for (offered, agreed, first, second) in [
        (json!(null), "utf-16", "1:10", "2:9"),
        (json!(["ebcdic", "utf-8", "utf-16"]), "utf-8", "1:15", "2:12"),
        (json!(["utf-32"]), "utf-32", "1:9", "2:8"),
    ] {
        let capabilities = json!({ "general": { "positionEncodings": offered } });
        let mut editor = Editor::with(&site, json!({ "capabilities": capabilities }));
        assert_eq!(editor.introduction["capabilities"]["positionEncoding"], agreed);
        let found = editor.places(PAGE, "\u{feff}😀ü [a](a.md)\r\n😀ü [b](b.md)\r\n");
        assert_eq!(found, [first, second].map(|at| format!("{at} broken-link")));
    }
}

#[test]
fn a_change_may_replace_a_range() {
    let site = Site::new();
    let mut editor = Editor::new(&site);
    editor.findings(PAGE, "# Home\r\n\r\n😀 [a](index.md)\r\n");
    let at = |character: u32| json!({ "line": 2, "character": character });
    let change = json!({ "range": { "start": at(7), "end": at(12) }, "text": "gone" });
    let item = json!({ "uri": editor.uri(PAGE), "version": 2 });
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": item, "contentChanges": [change] }),
    );
    let found = editor.wait(|it| it["params"]["version"] == 2)["params"]["diagnostics"][0].take();
    assert_eq!(place(&found), "3:8 broken-link");
    assert!(found["message"].as_str().unwrap().starts_with("`gone.md` is not"));
}

#[test]
fn an_address_may_be_escaped_or_not() {
    let site = Site::new().page("Jülich [1].md", "").page("index.md", "# Home\n");
    let mut editor = Editor::new(&site);
    let name = "content/J%C3%BClich%20%5B1%5D.md";
    assert_eq!(editor.places(name, "[a](a.md)\n"), ["1:5 broken-link"]);
    editor.close(name);
    editor.type_in("content/Jülich [1].md", "\n[a](a.md)\n");
    editor.comes_to(name, &["2:5 broken-link"]);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_reached_through_a_link_keeps_that_name() {
    let site = Site::empty().with_copy("tests/fixtures/birch", "real");
    std::os::unix::fs::symlink("real", site.path("linked")).unwrap();
    let mut editor = Editor::new(&site);
    let found = editor.findings("linked/content/birch/new.md", "```\nsrun -p debug -N 3 a\n```\n");
    let related = &found[0]["relatedInformation"][0]["location"]["uri"];
    assert_eq!(*related, editor.uri("linked/content/birch/cluster.toml"));
}

#[test]
fn outside_a_site_it_says_so_once() {
    let site = Site::empty();
    let mut editor = Editor::new(&site);
    assert_eq!(editor.places("a.md", "[a](gone.md)\n"), [""; 0]);
    assert_eq!(editor.ask("hover", "b.md", "{{ cluster.‸name }}"), Value::Null);
    let said = editor.said();
    assert!(matches!(&said[..], [only] if only.contains("there is no site.toml")), "{said:?}");

    site.write("site.toml", "title = 'Docs'\ncontent = '.'\n");
    assert_eq!(editor.places("a.md", "[a](gone.md)\n"), ["1:5 broken-link"]);
}

#[test]
fn with_broken_settings_it_says_why_and_goes_on_once_they_are_mended() {
    let site = Site::new().file("site.toml", "title = \"Docs\n");
    let mut editor = Editor::new(&site);
    assert_eq!(editor.places(PAGE, "[a](gone.md)\n"), [""; 0]);
    let said = editor.said();
    assert!(matches!(&said[..], [only] if only.contains("not checked: site.toml:1:")), "{said:?}");
    site.write("site.toml", "title = \"Docs\"\n");
    editor.comes_to(PAGE, &["1:5 broken-link"]);
}
