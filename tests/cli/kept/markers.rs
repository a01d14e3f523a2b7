//! Markers that make no block, and arguments that make no table.

use super::{BEGIN, END, PAGE, block, site};

/// The page has these findings, and not even unsafe fixes change it.
#[track_caller]
fn is_left_alone(page: &str, expected: &[&str]) {
    let site = site(page);
    let places = site.check().places().into_iter().map(|it| it.replace(&format!("{PAGE}:"), ""));
    assert_eq!(Vec::from_iter(places), expected, "{page}");
    site.run(&["check", "--fix", "--unsafe-fixes", "--keep-tables"]);
    assert_eq!(site.read(PAGE), page);
}

#[test]
fn markers_that_are_no_pair_are_reported_and_eat_no_text() {
    let (begin, end) = (BEGIN.trim_end(), END.trim_end());
    let cases: [(String, &[&str]); 13] = [
        (format!("{BEGIN}Mine.\n"), &["1:1 invalid-block"]),
        (format!("Mine.\n{END}"), &["2:1 invalid-block"]),
        (format!("{BEGIN}Mine.\n{BEGIN}{END}"), &["3:1 invalid-block"]),
        (format!("{BEGIN}{BEGIN}{END}Mine.\n{END}"), &["2:1 invalid-block"]),
        (format!("{BEGIN}!!! note\n    {BEGIN}    {END}\n{END}"), &["3:5 invalid-block"]),
        (format!("{BEGIN}!!! note\n    {END}"), &["3:5 invalid-block"]),
        (format!("{begin}{END}"), &["1:1 invalid-block"]),
        (format!("See {begin} and {END}"), &["1:5 invalid-block", "1:66 invalid-block"]),
        (format!("{BEGIN}Mine. {end}\n\nMore.\n{END}"), &["2:7 invalid-block"]),
        (
            format!("<!-- clusterdoc: begn qos -->\nMine.\n{END}"),
            &["1:1 invalid-comment", "3:1 invalid-block"],
        ),
        (
            format!("{BEGIN}<!-- clusterdoc: edn -->\nMine.\n{END}"),
            &["2:1 invalid-block", "2:1 invalid-comment"],
        ),
        (format!("{BEGIN}<!-- clusterdocs end -->\nMine.\n{END}"), &["2:1 invalid-block"]),
        ("<!-- clusterdoc: checksum 12345678 -->\n".to_owned(), &["1:1 invalid-block"]),
    ];
    cases.iter().for_each(|(page, expected)| is_left_alone(page, expected));
}

#[test]
fn markers_in_code_are_text() {
    let page =
        format!("```markdown\n{BEGIN}{END}```\n\n    {BEGIN}\nWrite `{}`.\n", END.trim_end());
    is_left_alone(&page, &[]);
}

#[test]
fn a_call_that_makes_no_table_is_reported_at_its_place() {
    for (call, expected) in [
        ("", "1:1 invalid-component"),
        ("partition", "1:24 unknown-component"),
        ("node_diagram", "1:24 invalid-component"),
        ("qos colums=\"max_time\"", "1:28 invalid-component"),
        ("qos columns=max_time", "1:28 invalid-component"),
        ("qos columns=“max_time”", "1:28 invalid-component"),
        ("qos columns=\"max_time", "1:28 invalid-component"),
        ("qos columns={max_time}", "1:37 invalid-component"),
        ("qos rows=\"long\" rows=\"long\"", "1:40 invalid-component"),
        ("qos rows=\"lung\"", "1:24 invalid-component"),
        ("qos cluster=\"oak\"", "1:24 invalid-component"),
        ("data_table data={data.apps}", "1:46 undefined-value"),
    ] {
        is_left_alone(&block(call).replace(END, &format!("Mine.\n{END}")), &[expected]);
    }
}

#[test]
fn a_pair_is_typed_in_one_file() {
    let site = site(&format!("{BEGIN}\n--8<-- \"end.md\"\n")).file("end.md", END);
    assert_eq!(site.check().places(), ["end.md:1:1 invalid-block"]);
    site.write("site.toml", "title = 'Docs'\n[macros]\n");
    site.write(PAGE, block("{{ 'qos' }}"));
    assert_eq!(site.check().places(), [format!("{PAGE}:1:1 invalid-block")]);
    site.write(PAGE, format!("{{% for _ in [1, 2] %}}\n{BEGIN}{END}{{% endfor %}}\n"));
    assert_eq!(site.check().places(), [format!("{PAGE}:2:1 invalid-block")]);
}
