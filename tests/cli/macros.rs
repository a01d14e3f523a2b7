//! Pages that hold Jinja, for the plugins `macros` and `markdownextradata`.

mod faults;
mod safety;

use crate::preview::Preview;
use crate::support::{Site, files_in};

/// A site with these options of the plugin, and more settings after them.
fn macros(options: &str, settings: &str) -> Site {
    let settings = format!(
        "site_name: Docs\nmarkdown_extensions: [admonition, pymdownx.superfences, pymdownx.snippets]\n\
         plugins:\n  - macros: {{{options}}}\n{settings}\n"
    );
    Site::empty().file("mkdocs.yml", settings).file("docs/index.md", "# Home\n")
}

/// The words of a built page, with one space between them.
fn words(site: &Site, url: &str) -> String {
    let article = site.article(url);
    let parts = article.split('<').map(|part| part.split_once('>').map_or(part, |it| it.1));
    let text = base::escape::reversed(&parts.collect::<String>());
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Builds `text` as the page `a.md`. Returns its words, and the findings about it.
fn printed(site: &Site, text: &str) -> (String, Vec<String>) {
    site.write("docs/a.md", format!("---\ntitle: A\n---\n# _\n{text}\n"));
    site.run(&["build", "--allow-errors"]).exits(0);
    let mut places = site.check().places();
    places.retain(|place| !place.ends_with("unsupported-setting"));
    (words(site, "a/").trim_start_matches(['_', ' ', '¶']).to_owned(), places)
}

#[track_caller]
fn assert_prints(site: &Site, text: &str, expected: &str) {
    assert_eq!(printed(site, text), (expected.to_owned(), Vec::new()), "{text}");
}

/// Each case is a line of Jinja, and the line that MkDocs with the macros plugin made of it.
#[test]
fn jinja_prints_what_it_does_in_mkdocs() {
    let site = Site::copy_of("tests/fixtures/jinja").file("docs/index.md", "# Home\n");
    let cases = site.read("cases.txt");
    let cases: Vec<_> = cases.split("\n\n").map(|case| case.split_once('\n').unwrap()).collect();
    for (index, (jinja, _)) in cases.iter().enumerate() {
        site.write(&format!("docs/c{index}.md"), format!("```\nSTART{jinja}END\n```\n"));
    }
    site.run(&["build", "--strict"]).exits(0);
    assert!(cases.len() > 50);
    for (index, (jinja, expected)) in cases.iter().enumerate() {
        let words_of = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let page = words(&site, &format!("c{index}/"));
        let (_, ours) = page.rsplit_once("END").unwrap().0.split_once("START").unwrap();
        assert_eq!(words_of(ours), words_of(expected), "{jinja}");
    }
}

#[test]
fn a_page_knows_its_title_its_address_and_its_front_matter() {
    let settings = "site_url: https://example.org/hpc/\nextra: {name: Birch, gpu: true}\n\
                    nav: [index.md, {'Tools of {{ name }}': apps/b.md}, apps/a.md, apps/my_c.md]";
    let site = macros("", settings)
        .file(
            "docs/apps/a.md",
            "---\ntitle: Jobs on {{ name }}\ngpu: no\nword: 'no'\n---\n\
             {{ gpu }} {{ page.meta.word }} {{ page.meta.gone is defined }} {{ page.url }} \
             {{ page.file.src_path }} {{ page.file.name }} {{ page.abs_url }} {{ page.canonical_url }}\n",
        )
        .file("docs/apps/b.md", "# Own\n\n[{{ page.title[:5] }}]\n")
        .file("docs/apps/my_c.md", "[{{ page.title }}]\n")
        .build();
    let expected =
        "False no False apps/a/ apps/a.md a /hpc/apps/a/ https://example.org/hpc/apps/a/";
    assert!(words(&site, "apps/a/").ends_with(expected), "{}", words(&site, "apps/a/"));
    assert!(site.read("public/apps/a/index.html").contains("<title>Jobs on Birch"));
    assert!(words(&site, "apps/b/").ends_with("[Tools]"));
    assert!(words(&site, "apps/my_c/").ends_with("[My c]"));
    let home = site.read("public/index.html");
    assert!(home.contains("Tools of Birch") && !home.contains("{{"));
}

#[test]
fn files_give_variables_and_the_import_builds_the_same_site() {
    let options = "include_dir: parts, include_yaml: [a.yml, b.yml, {tools: tools.json}]";
    let site = macros(
        options,
        "site_author: Desk\nextra: {kept: extra, clusterdoc: {data: {apps: apps.csv}}}",
    )
    .file(
        "main.py",
        "def define_env(env):\n    env.variables.tools = load()\n    env.variables['apps'] = 1\n",
    )
    .file("a.yml", "\u{feff}limits: {hours: 1, open: yes}\r\nkept: file\r\n")
    .file("b.yml", "limits: {hours: 2}\n")
    .file("tools.json", "{\"tar\": [\"1.3\"]}")
    .file("apps.csv", "name,version\nmake,4.10\n")
    .file("parts/end.md", "by {{ config.site_author }}\r\n");
    let text =
        "{{ limits }} {{ kept }} {{ tools.tar[0] }} {{ apps[0].version }} {% include 'end.md' %}.";
    assert_prints(&site, text, "{'hours': 2, 'open': True} extra 1.3 4.10 by Desk.");
    site.run(&["import", "mkdocs"]).exits(0);
    std::fs::remove_file(site.path("main.py")).unwrap();
    site.run(&["build", "--strict", "--out", "again"]).exits(0);
    assert!(files_in(&site.path("public")) == files_in(&site.path("again")));
}

#[test]
fn markdownextradata_has_its_data_folders_and_the_settings_as_variables() {
    let site = |plugin: &str| {
        Site::empty()
            .file("mkdocs.yml", format!("site_name: Docs\nplugins: [{plugin}]\n"))
            .file("_data/site.yml", "name: Birch\n")
            .file("docs/_data/teams/desk.json", "{\"size\": 3}")
            .file("own/teams.yaml", "desk: {size: 4}\n")
    };
    let text =
        "{{ site_name }} {{ site.name }} {{ teams.desk.size }} {{ extra['teams'].desk.size }}";
    assert_prints(&site("markdownextradata"), text, "Docs Birch 3 3");
    let own = "{markdownextradata: {data: 'own,gone', jinja_options: {trim_blocks: true, lstrip_blocks: true}}}";
    assert_prints(&site(own), "a\n  {% if teams %}\n{{ teams.desk.size }}{% endif %}\nb", "a 4b");
}

#[test]
fn the_frozen_settings_of_macros_are_followed() {
    let site = Site::copy_of("tests/fixtures/format-1/site/with-macros")
        .file("variables.yml", "a: 1\n")
        .file("tools.json", "[2]")
        .file("_data/b.yml", "3\n")
        .file("parts/c.md", "4\n")
        .page(
            "index.md",
            "[[ a ]][[ tools[0] ]][[ b ]]{% include 'c.md' %}[[ gone ]] [[ site_author ]]\n",
        )
        .build();
    assert!(words(&site, "").ends_with("1234 The desk"), "{}", words(&site, ""));
}

#[test]
fn jinja_runs_after_include_markdown_and_before_tables_and_snippets() {
    let site = macros("", "  - include-markdown\n  - table-reader\nextra: {name: queues}")
        .file("docs/b.md", "# B\n")
        .file("docs/deep/part.txt", "# {{ own }}\n\n[B](../b.md) of {{ name }}\n")
        .file("queues.txt", "{{ name }}\n")
        .file("queues.csv", "Queue;Hours\nshort;2\n");
    let text = "{% set own = 'Part' %}\n{% include-markdown 'deep/part.txt' heading-offset=1 %}\n\n\
                --8<-- \"{{ name }}.txt\"\n\n!!! note\n\n\
                {{ read_csv(name ~ '.csv', sep=';') | add_indentation(spaces=4) }}\n";
    let (words, findings) = printed(&site, text);
    assert!(
        words.contains("B of queues {{ name }}") && findings.is_empty(),
        "{words} {findings:?}"
    );
    let article = site.article("a/");
    assert!(article.contains("<h2 id=\"part\"") && article.contains("href=\"../b/\""), "{article}");
    assert!(article.split_once("admonition").unwrap().1.contains(">short</td>"), "{article}");
}

#[test]
fn a_figure_keeps_its_spelling_and_counts_as_a_number() {
    let extra = "extra: {costs: [10.50, 2.50, 3], sizes: [{name: a, mem: 2.50}, {name: b, mem: 12}], \
                 versions: ['3.9', '3.10']}";
    let site = macros("", extra);
    for (text, expected) in [
        ("{{ costs | sort | join(' ') }}", "2.50 3 10.50"),
        ("{{ costs | sort(true) | join(' ') }}", "10.50 3 2.50"),
        ("{{ costs | min }} {{ costs | max }} {{ costs | sum }}", "2.50 10.50 16.0"),
        ("{{ costs | select('gt', 4) | join }} {{ costs[1] < costs[0] }}", "10.50 True"),
        ("{{ sizes | sort(attribute='mem') | map(attribute='name') | join }}", "ab"),
        ("{{ sizes | rejectattr('mem', 'gt', 5) | map(attribute='mem') | join }}", "2.50"),
        ("{{ sizes | sum(attribute='mem') }}", "14.5"),
        ("{{ versions | sort | join(' ') }} {{ '%s' % versions[1] }}", "3.10 3.9 3.10"),
    ] {
        assert_prints(&site, text, expected);
    }
}

#[test]
fn tables_are_text_to_jinja_and_no_other_call_reads_one() {
    let site = macros("", "  - table-reader").file("t.csv", "Queue,Hours\nshort,2\n");
    assert_prints(&site, "{{ read_csv('t.csv') | replace('short', 'long') }}", "QueueHours long2");
    let call = "{{ read_csv('gone.csv') }}";
    assert_prints(&site, &format!("`{{% raw %}}{call}{{% endraw %}}`"), call);
    assert_eq!(printed(&site, call), (String::new(), vec!["docs/a.md:5:1 missing-snippet".into()]));
    site.write("docs/a.md", format!("---\nrender_macros: false\n---\n# A\n`{call}`\n"));
    site.run(&["build", "--strict"]).exits(0);
    assert!(words(&site, "a/").ends_with(call));
}

#[test]
fn lines_keep_their_places_through_filters() {
    let site = macros("", "  - table-reader")
        .file(
            "docs/part.txt",
            "The first line of the part.\n\nSee [this]({{ 'gone.md' }}) and [that](lost.md).\n",
        )
        .file(
            "docs/m.txt",
            "{% macro m() %}\nThe first line of it.\n\n[A](gone.md)\n{% endmacro %}",
        )
        .file("t.csv", "Queue,Page\nshort,none\nlong,[B](gone.md)\n");
    let files_and_lines = |text: &str| {
        let places = printed(&site, &format!("!!! note\n\n    {text}")).1;
        Vec::from_iter(places.iter().map(|it| it.rsplit_once(':').unwrap().0.to_owned()))
    };
    assert_eq!(
        files_and_lines("{% filter indent(4) %}{% include 'part.txt' %}{% endfilter %}"),
        ["docs/part.txt:3", "docs/part.txt:3"]
    );
    assert_eq!(
        files_and_lines("{% from 'm.txt' import m %}{{ m() | trim | replace('A', 'B') | indent }}"),
        ["docs/m.txt:4"]
    );
    assert_eq!(files_and_lines("{{ read_csv('t.csv') | add_indentation(spaces=4) }}"), ["t.csv:3"]);
}

#[test]
fn a_page_that_names_its_cluster_still_prints_its_values() {
    let site = macros("", "")
        .file("docs/birch/cluster.toml", "name = \"Birch\"\n")
        .file("docs/oak/cluster.toml", "name = \"Oak\"\n")
        .file(
            "docs/a.md",
            "---\ncluster: oak\n---\n# A\n{{ cluster.name }} {{ cluster.upper() }}\n",
        );
    site.run(&["build", "--strict"]).exits(0);
    assert!(words(&site, "a/").ends_with("Oak OAK"));
    let (shown, findings) = printed(&site, "a {{- site.title }}");
    assert_eq!((&*shown, &*findings), ("a", &["docs/a.md:5:3 jinja-error".to_owned()][..]));
}

#[test]
fn config_has_what_mkdocs_fills_in() {
    let site = macros("", "repo_url: https://github.com/a/b\ntheme: material");
    let text = "{{ config.repo_name }} {{ config.edit_uri }} {{ config.theme.name }}";
    assert_prints(&site, text, "GitHub edit/master/docs/ material");
    let (_, findings) = printed(&site, "{% if not config.theme.features %}Text{% endif %}");
    assert_eq!(findings, ["docs/a.md:5:1 maybe-withheld"]);
}

#[test]
fn raw_tags_do_not_end_an_admonition() {
    let site = macros("", "");
    let text = "!!! example\n{% raw %}\n    ```yaml\n    key: {{ value }}\n    ```\n{% endraw %}";
    assert_prints(&site, text, "Example key: {{ value }}");
}

#[test]
fn our_own_values_are_printed_unless_the_page_has_a_variable_of_that_name() {
    let site = macros("", "extra: {desk: Desk}");
    let text = "{{ site.extra.desk }} {% for site in [{'extra': 1}] %}{{ site.extra }}{% endfor %}";
    assert_prints(&site, text, "Desk 1");
}

#[test]
fn git_and_now_come_from_the_last_commit() {
    for offset in ["Z", "+02:00"] {
        git_and_now_in(offset);
    }
}

fn git_and_now_in(offset: &str) {
    let (site, date) = (macros("", ""), format!("2021-03-04T05:06:07{offset}"));
    let (text, git) = ("{{ git.status }} {{ now().year }}", |args: &[&str]| {
        let mut command = std::process::Command::new("git");
        command.args(["-c", "user.name=Ada", "-c", "user.email=ada@example.org"]).args(args);
        command.env("GIT_COMMITTER_DATE", &date).current_dir(site.path(""));
        assert!(command.output().unwrap().status.success());
    });
    assert_eq!(printed(&site, text), ("False".into(), vec!["docs/a.md:5:18 needs-python".into()]));
    git(&["init"]);
    git(&["commit", "--allow-empty", "-m", "First"]);
    git(&["tag", "v1"]);
    let text = "{{ git.author }} {{ git.tag }} {{ git.message }} {{ now().strftime('%Y %H:%M') }}";
    assert_prints(&site, text, "Ada v1 First 2021 05:06");
    let text = "{{ now().date() < '2021-03-05' }} {{ '2021-03-05 08:30:00'.strftime('%H:%M') }}";
    assert_prints(&site, text, "True 08:30");
}

#[test]
fn the_preview_follows_included_files_and_variables() {
    let site = macros("include_dir: parts, include_yaml: [a.yml]", "")
        .file("a.yml", "hours: 2\n")
        .file("parts/a.md", "First {{ hours }}\n")
        .file("docs/a.md", "{% include 'a.md' %}\n");
    let preview = Preview::of(&site, &[]);
    preview.shows("a/", "First 2");
    site.write("parts/a.md", "Second {{ hours }}\n");
    preview.shows("a/", "Second 2");
    site.write("a.yml", "hours: 3\n");
    preview.shows("a/", "Second 3");
}

#[test]
fn a_key_with_underscores_between_its_digits_is_a_number() {
    let site = macros("", "extra: {released: {2_10_0: June}}");
    assert_prints(&site, "{{ released.2_10_0 }}", "June");
}

#[test]
fn markdown_goes_on_right_after_an_element() {
    let site = macros("", "").file("docs/box.html", "<div>\n<p>Box</p>\n</div>\n");
    printed(&site, "{% include 'box.html' -%}\n\n## Licences\n\n<div>a</div> *b*");
    let article = site.article("a/");
    assert!(
        article.contains("<h2 id=\"licences\">") && article.contains("<em>b</em>"),
        "{article}"
    );
}
