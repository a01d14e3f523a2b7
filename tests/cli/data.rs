//! Data files and `extra` give every value as it was typed, or a finding that names the cause.

use crate::support::Site;

fn with_data(name: &str, text: &str, page: &str) -> Site {
    Site::new()
        .file("site.toml", format!("title = \"A\"\ndata.d = \"{name}\"\n"))
        .file(name, text)
        .page("index.md", format!("# A\n\n{page}\n"))
}

/// The text of the paragraph below the heading.
fn printed(site: Site) -> String {
    let article = site.build().article("");
    article.split_once("<p>").unwrap().1.split_once("</p>").unwrap().0.replace("&quot;", "\"")
}

#[test]
fn a_table_has_its_header_and_every_row_however_it_is_saved() {
    let page = "{{ data.d | length }} {{ data.d[0].name }} {{ data.d[0].version }}";
    for text in [
        "Software list, May 2026\nname,version\nR,4.3\n",
        "Software list, May 2026\nname,version,note\nR,4.3,a\n",
        "Software\nExported,2026-05-01\nname,version\nR,4.3\n",
        "Software,\nname,version\nR,4.3\n",
        "# Made by a script\nname, version\nR, 4.3\n",
        "name, version\nR,4.3\n",
        "name,version\n\nR,4.3\n",
        "\"sep=;\"\nname;version\nR;4.3\n",
        "sep=;;\nname;version\nR;4.3\n",
        "name|version\nR|4.3\n",
        ",name,,version,\n,R,,4.3,\n",
        ",name,version\n0,R,4.3\n",
    ] {
        assert_eq!(printed(with_data("d.csv", text, page)), "1 R 4.3", "{text}");
    }
}

#[test]
fn quotes_in_tab_separated_cells_are_kept_unless_they_enclose_the_cell() {
    for (cells, expected) in [
        ("\"stats\" package\nb\tc", "2 \"stats\" package"),
        ("\"\nb\t\"", "2 \""),
        ("\"5 inch\nb\tc", "2 \"5 inch"),
        ("\"a \"\"b\"\"\"\nb\tc", "2 a \"b\""),
    ] {
        let text = format!("name\tnote\nR\t{cells}\n");
        let site = with_data("d.tsv", &text, "{{ data.d | length }} {{ data.d[0].note }}");
        assert_eq!(printed(site), expected);
    }
}

#[test]
fn a_file_that_would_lose_something_is_refused_with_the_cause() {
    for (name, text, line, cause) in [
        ("d.csv", "name,\nR,4.3\nGCC,13\n", 1, "column 2 has values, but no name"),
        ("d.csv", "name,,\nR,a,b\nGCC,c,d\n", 1, "column 2 has values, but no name"),
        ("d.csv", "name\nR,4.3\nGCC,13\n", 2, "2 cells, the header 1"),
        ("d.csv", "Our staff, May 2026\nname,room\nAda,west\n", 1, "could be a title"),
        ("d.csv", "name,note\nR,\"stats\" package\n", 2, "not closed at its end"),
        ("d.csv", "a,b\n\"x,1\n\"y\",2\n", 2, "not closed at its end"),
        ("d.csv", "```csv\na,b\n```\n", 1, "Markdown fence"),
        ("d.csv", "a,a\n1,2\n", 1, "two columns"),
        ("d.yml", "- {name: R}\n---\n- {name: Python}\n", 3, "second YAML document"),
        ("d.yml", "R: 1\nGCC: 2\nR: 3\n", 3, "`R` is given twice"),
        ("d.json", "{\"R\": {\"R\": 1},\n \"R\" : 2}", 2, "`R` is given twice"),
    ] {
        let findings = with_data(name, text, "").check().exits(1).findings();
        assert_eq!((findings.len(), &findings[0]["line"]), (1, &line.into()), "{text}");
        assert!(findings[0]["message"].as_str().unwrap().contains(cause), "{}", findings[0]);
    }
}

#[test]
fn a_slip_of_syntax_is_named() {
    for (name, text, cause) in [
        ("d.json", "[1,\n]", "comma"),
        ("d.json", "[1, // one\n2]", "comments"),
        ("d.json", "[NaN]", "no such number"),
        ("d.json", "", "empty"),
        ("d.yml", "- a:\u{a0}1\n  b: 2\n", "no-break space"),
        ("d.yml", "- a: 1\n\tb: 2\n", "not tabs"),
        ("d.csv", "a\nb\0\n", "NUL"),
    ] {
        let finding = with_data(name, text, "").check().exits(1).findings()[0].to_string();
        assert!(finding.contains(cause), "{finding}");
    }
}

#[test]
fn figures_print_as_they_were_typed_in_every_format() {
    let list = "3.10, 4.0, 1.5, 12345678901234567890123, 1e3, 7";
    for (name, text) in [
        ("d.json", format!("{{\"v\": [{list}], \"w\": \"\\\" 1.10\"}}")),
        ("d.yml", format!("---\nv: [{list}]\n---\n")),
        ("d.toml", format!("v = [{list}]")),
    ] {
        assert_eq!(printed(with_data(name, &text, "{{ data.d.v }}")), list, "{name}");
    }
}

#[test]
fn a_figure_that_keeps_its_spelling_is_still_a_number_in_a_sum() {
    let page = "{{ data.d.a * 2 }} {{ data.d.b + 1 }} {{ data.d.a == \"2.50\" }}";
    assert_eq!(printed(with_data("d.json", "{\"a\": 2.50, \"b\": 4.0}", page)), "5 5 true");
}

#[test]
fn such_a_figure_is_a_number_in_a_template_too() {
    let own = "{% component own(rows) %}<p>{% for row in rows | sort(attribute='cost') %}\
        {% set cost = row.cost %}{{ cost }} {{ 2 * cost }} {{ cost > 3 }} {{ cost == 2.5 }}\
        {% if cost %} paid{% endif %}{% if row.absent %}?{% endif %};{% endfor %}</p>{% endcomponent %}";
    for (name, text) in [
        ("d.json", r#"{"v": [{"cost": 10.50}, {"cost": 2.50}, {"cost": 0.00}, {"cost": 4}]}"#),
        ("d.toml", "v = [{cost = 10.50}, {cost = 2.50}, {cost = 0.00}, {cost = 4}]"),
    ] {
        let site = with_data(name, text, "{{ <own rows={data.d.v} /> }}");
        assert_eq!(
            printed(site.file("templates/own.html", own)),
            "0.00 0.0 false false;2.50 5.0 false true paid;4 8 true false paid;10.50 21.0 true false paid;"
        );
    }
    let page = "{{ data.d | sort | join(sep=\" \") }}";
    assert_eq!(printed(with_data("d.json", "[10.50, 3, 2.50]", page)), "2.50 3 10.50");
}

#[test]
fn a_fault_after_a_sum_in_a_template_has_its_own_place() {
    let site =
        Site::new().file("templates/partials/head.html", "{{ root | length * 2 }}{{ absent }}");
    assert_eq!(site.check().places(), ["templates/partials/head.html:1:27 template-error"]);
}

#[test]
fn dates_times_and_versions_in_extra_print_as_they_were_typed() {
    let list = "2024-03-04, 08:30:00, 2024-03-04 08:30:00Z, 1.10, 2.0, 0o755, inf";
    let site = Site::new()
        .file("site.toml", format!("title = \"A\"\nextra.v = [{list}]\n"))
        .page("cluster.toml", format!("name = \"A\"\npartitions.b.extra.v = [{list}]\n"))
        .page("index.md", "# A\n\n{{ site.extra.v }}; {{ cluster.partitions.b.extra.v }}\n");
    assert_eq!(printed(site), format!("{list}; {list}"));
}

#[test]
fn a_table_of_data_shows_every_column_with_its_figures_as_typed() {
    let data = "- {name: R, limits: 4 GB, years: [2023, 2024], web: {port: 8080}}\n";
    let table = with_data("d.yml", data, "{{ <data_table data={data.d} /> }}").build().article("");
    for cell in [">4 GB<", ">2023, 2024<", ">port: 8080<"] {
        assert!(table.contains(cell), "{cell}: {table}");
    }
}

#[test]
fn a_value_from_an_empty_file_is_reported() {
    assert_eq!(with_data("d.yml", "", "{{ data.d.quota }}").check().rules(), ["undefined-value"]);
}
