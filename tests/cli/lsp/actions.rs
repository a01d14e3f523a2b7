//! Fixes as code actions.

use serde_json::{Value, json};

use super::editor::{Editor, edited};
use crate::support::{BIRCH, Site};

const PAGE: &str = "content/birch/jobs.md";

fn actions(editor: &mut Editor, path: &str, marked: &str, only: &str) -> Vec<Value> {
    let context = json!({ "diagnostics": [], "only": [only] });
    editor.ask_with("codeAction", path, marked, context).as_array().unwrap().clone()
}

fn applied(editor: &Editor, path: &str, marked: &str, action: &Value) -> String {
    let edits = action["edit"]["changes"][editor.uri(path)].as_array().unwrap();
    edited(&marked.replace('‸', ""), edits)
}

#[test]
fn a_safe_fix_is_preferred_and_changes_nothing_else() {
    let site = Site::birch().page("data.md", "# Data\n");
    let mut editor = Editor::new(&site);
    let text = "\u{feff}😀 [a](../Da‸ta.md)\r\n\r\n[b](../DATA.md)\r\n";
    let [action] = &actions(&mut editor, PAGE, text, "quickfix")[..] else { panic!("not one") };
    assert_eq!(action["isPreferred"], true);
    assert_eq!(action["diagnostics"][0]["code"], "broken-link");
    let mended = "\u{feff}😀 [a](../data.md)\r\n\r\n[b](../DATA.md)\r\n";
    assert_eq!(applied(&editor, PAGE, text, action), mended);
}

#[test]
fn an_unsafe_fix_is_marked_and_is_not_among_all() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    let text = "Jobs in the `debug` partition may run for up to 4‸5 minutes.\n";
    let [action] = &actions(&mut editor, PAGE, text, "quickfix")[..] else { panic!("not one") };
    assert!(action["title"].as_str().unwrap().ends_with(" (unsafe)"));
    assert_eq!(action["isPreferred"], false);
    assert_eq!(applied(&editor, PAGE, text, action), text.replace("4‸5", "30"));
    assert_eq!(actions(&mut editor, PAGE, text, "source.fixAll"), [""; 0]);
}

#[test]
fn all_safe_fixes_together_are_what_the_command_writes() {
    let site = Site::birch().page("data.md", "# Data\n");
    let text = "‸[a](../Data.md)\r\n\r\n```bash\r\n#SBATCH –partiton=debug\r\n#SBATCH --time==5\r\n```\r\n\r\n😀 [b](../DATA.md)";
    let mut editor = Editor::new(&site);
    let action = actions(&mut editor, PAGE, text, "source.fixAll").remove(0);
    assert_eq!(action["kind"], "source.fixAll");
    let mended = applied(&editor, PAGE, text, &action);
    assert_eq!(editor.places(PAGE, &mended), [""; 0]);
    site.write(PAGE, text.replace('‸', ""));
    site.run(&["check", "--fix"]).exits(0);
    assert_eq!(mended, site.read(PAGE));
}

#[test]
fn a_script_is_mended_even_outside_a_site() {
    for site in [Site::birch(), Site::empty()] {
        let mut editor = Editor::new(&site);
        let text = "#!/bin/bash\n#SBATCH --time=‸=5\nsrun a\n";
        for kind in ["quickfix", "source.fixAll.clusterdoc"] {
            let action = actions(&mut editor, "job.sh", text, kind).remove(0);
            assert_eq!(applied(&editor, "job.sh", text, &action), text.replace("‸=", ""));
        }
    }
}

#[test]
fn an_edit_is_made_for_the_latest_text_and_names_its_version() {
    let site = Site::birch().page("data.md", "# Data\n");
    let capabilities = json!({ "workspace": { "workspaceEdit": { "documentChanges": true } } });
    let mut editor = Editor::with(&site, json!({ "capabilities": capabilities }));
    editor.findings(PAGE, "[a](../Data.md)\n");
    let text = "Moved [a](../Data.md)‸\n";
    let change =
        actions(&mut editor, PAGE, text, "quickfix")[0]["edit"]["documentChanges"][0].take();
    assert_eq!(change["textDocument"], json!({ "uri": editor.uri(PAGE), "version": 2 }));
    let edits = change["edits"].as_array().unwrap();
    assert_eq!(edited(&text.replace('‸', ""), edits), "Moved [a](../data.md)\n");
}

#[test]
fn a_typed_table_can_become_a_kept_block_and_a_stale_one_be_written_again() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    let table = "| Partition | Time limit |\n|---|---|\n| batch | 48 h |\n| debug | 30‸ min |\n| gpu | 1 day |\n";
    assert_eq!(editor.places(PAGE, &table.replace('‸', "")), [""; 0]);
    let above = format!("‸Text\n\n{}", table.replace('‸', ""));
    assert_eq!(actions(&mut editor, PAGE, &above, "refactor"), [""; 0]);
    let action = actions(&mut editor, PAGE, table, "refactor").remove(0);
    assert_eq!(action["title"], "Turn the table into a kept block (unsafe)");
    let kept = applied(&editor, PAGE, table, &action);
    assert!(kept.starts_with("<!-- clusterdoc: begin partitions "), "{kept}");
    assert_eq!(editor.places(PAGE, &kept), [""; 0]);

    editor.type_in("content/birch/cluster.toml", &BIRCH.replace("30 minutes", "20 minutes"));
    let stale = format!("‸{kept}");
    let action = actions(&mut editor, PAGE, &stale, "source.fixAll").remove(0);
    let written = applied(&editor, PAGE, &stale, &action);
    assert!(written.contains("20 minutes") && !written.contains("30 minutes"), "{written}");
}

#[test]
fn a_fix_keeps_the_line_ends_of_a_script() {
    let site = Site::birch();
    let mut editor = Editor::new(&site);
    let text = "#!/bin/bash\r\n#SBATCH --time=5\r\nsrun a ‸\\ \r\n  b\r\n";
    for kind in ["quickfix", "source.fixAll"] {
        let action = actions(&mut editor, "job.sh", text, kind).remove(0);
        assert_eq!(applied(&editor, "job.sh", text, &action), text.replace("‸\\ ", "\\"));
    }
}

#[test]
fn a_snippet_is_mended_in_its_own_file_as_the_command_mends_it() {
    let (part, text) =
        ("parts/job", "#!/bin/bash\r\n#SBATCH -J 😀 ‸--partiton=debug\r\nsrun a\r\n");
    let site = Site::birch().file(PAGE, "```bash\n--8<-- \"parts/job\"\n```\n");
    let site = site.file(part, text.replace('‸', ""));
    let mut editor = Editor::new(&site);
    let action = actions(&mut editor, part, text, "quickfix").remove(0);
    site.run(&["check", "--fix"]).exits(0);
    assert_eq!(applied(&editor, part, text, &action), site.read(part));
}
